/* The general engine's orders of the routers, one for each VC. Orders from different roots differ
 * widely in the detours that they force, alone and in combination, so many are tried. */
#ifndef WEFT_ROUTING_ENGINES_ORDERS_H
#define WEFT_ROUTING_ENGINES_ORDERS_H

#include "base/random.h"
#include "network/network.h"

struct router_orders {
    unsigned count;
    uint16_t *down, *roots; /* as struct search_rules takes them */
    uint32_t *first_ranks;  /* by vertex, in the first order */
};

/** Fills in `count` orders, with arrays from `owner`. Costs a fraction of a round of routing, or a
 * few milliseconds if that is more. */
weft_status choose_orders(const weft_network *network, struct random random,
                          const weft_context *context, pool *owner, struct router_orders *orders,
                          weft_error *error);

#endif
