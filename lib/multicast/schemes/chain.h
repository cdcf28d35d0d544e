/* The order in which a binomial tree lines up a group, so that the worms of a step keep apart.
 *
 * Each worm of a step stays within a stretch of the chain that no other has. That keeps their
 * channels disjoint on a mesh routed in dimension order, if the chain is in that order too, and on
 * a tree of switches with shortest routes, if it starts at the source and keeps pods together. */
#ifndef WEFT_MULTICAST_SCHEMES_CHAIN_H
#define WEFT_MULTICAST_SCHEMES_CHAIN_H

#include "multicast/plan.h"
#include "network/grid.h"
#include "network/levels.h"

struct chain_order {
    const weft_table *table;
    struct grid grid;
    uint32_t *dimensions; /* of a grid, in the order that routes take them */
    uint32_t height;      /* of a tree of switches, else 0 */
    uint32_t *pods;       /* [level - 1][vertex] */
};

typedef VECTOR(uint32_t) vertex_list;

/** O((V + E) * (rank + height)). */
weft_status chain_order_find(const weft_table *table, pool *owner, struct chain_order *order,
                             weft_error *error);

/** Sorts `chain`, which includes the source. On a network that is neither a grid nor a tree,
 * members whose routes from the source begin alike are kept together. */
weft_status chain_sort(const struct chain_order *order, uint32_t source, vertex_list *chain,
                       weft_error *error);

#endif
