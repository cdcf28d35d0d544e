/* An up/down order of a two-way network's routers. A link leads up if it goes to an earlier router.
 * Paths that never go up after going down have no cycle of dependencies among them. */
#ifndef WEFT_MULTICAST_SCHEMES_UP_DOWN_H
#define WEFT_MULTICAST_SCHEMES_UP_DOWN_H

#include "network/network.h"

/** Each island, a set of routers joined to one another, is in breadth-first order from a root near
 * the middle of its endpoints. Both arrays are by vertex, and WEFT_NONE except at routers. */
struct up_down {
    uint32_t *rank;
    uint32_t *root;
};

/** O(V + E). */
weft_status up_down_find(const weft_network *network, pool *owner, struct up_down *order,
                         weft_error *error);

/** Whether a router is an endpoint itself or has a host. */
bool serves_endpoint(const weft_network *network, uint32_t router);

/** Puts another order in place of the one found. Each router but the first of its island must have
 * an earlier neighbour in it. O(V). */
void up_down_adopt(const weft_network *network, const uint32_t *ranks, struct up_down *order);

#endif
