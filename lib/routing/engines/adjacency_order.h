/* Orders of the routers by maximum adjacency: next comes the router best linked to those already
 * placed. Every router but the root then has several ways up, and few turns are forbidden. */
#ifndef WEFT_ROUTING_ENGINES_ADJACENCY_ORDER_H
#define WEFT_ROUTING_ENGINES_ADJACENCY_ORDER_H

#include "base/heap.h"
#include "base/random.h"
#include "network/network.h"

typedef struct adjacency_order {
    const weft_network *network;
    /* For the caller to set. A tie goes to the router reached last, or with `random` to any; giving
     * it to the one reached first is five times worse on a torus. */
    struct random *random;
    const uint32_t *component_of; /* if not NULL, channels between components do not count */
    bool inward;                  /* counts channels to the placed routers, not those from them */

    uint32_t *ranks; /* by vertex; WEFT_NONE until it is placed */
    uint32_t placed;
    double *ties; /* by vertex: Gb/s to the routers placed so far */
    struct heap heap;
} adjacency_order;

/** Takes its arrays from `memory`, which the caller checks. */
adjacency_order adjacency_order_create(const weft_network *network, pool *memory);

/** Starts a new order, with no router placed. */
void adjacency_order_restart(adjacency_order *order);

/** Places `root`, and then every router that it reaches. O(E log E). */
void adjacency_order_grow(adjacency_order *order, uint32_t root);

#endif
