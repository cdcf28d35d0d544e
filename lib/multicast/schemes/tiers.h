/* The up/down order of a tree of switches, for shared trees and for worms with tokens.
 *
 * A router's tier is its level in the tree. Where faults have left no router above all endpoints,
 * the few routers on the way from one root to those that it lacks are lifted above the top level.
 * There is a token for each connected set of the routers at or below a tier. These sets nest. */
#ifndef WEFT_MULTICAST_SCHEMES_TIERS_H
#define WEFT_MULTICAST_SCHEMES_TIERS_H

#include "base/adjacency.h"
#include "multicast/schemes/tree.h"

struct tiers {
    uint32_t *of;      /* by vertex; 0 unless it is a router */
    adjacency ways_up; /* by vertex: its channels to a higher tier */
    uint32_t token_count;
    uint32_t *token_of; /* by router: the set that it is in, at its own tier */
    uint32_t *parents;  /* by token: a later one, or WEFT_NONE */
};

/** Leaves `of` NULL unless the network is a two-way tree of switches. Depends on the network alone.
 * O((V + E) * height + V log V). */
weft_status tiers_find(const weft_network *network, pool *owner, struct tiers *tiers,
                       weft_error *error);

#endif
