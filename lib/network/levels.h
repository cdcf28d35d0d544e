/* The levels of a tree or a fat-tree, from the graph alone. */
#ifndef WEFT_NETWORK_LEVELS_H
#define WEFT_NETWORK_LEVELS_H

#include "network/network.h"

struct tree_levels {
    /* The highest level; 0 if the network is not a tree. */
    uint32_t height;
    /* By vertex: 0 for a terminal, 1 for a leaf, and one more for each link upward. Terminals
     * are the hosts or, in a network with none, the nodes that have a single link. Where there
     * are terminals this is set even if the network is not a tree, and else it is NULL. */
    uint32_t *of;
    /* Channels between routers of one level. A proper tree has none. */
    uint32_t sideways;
};

/** Terminals may hang from any level, and a router with none takes the level of those that are
 * cabled like it. It is a tree if at most an eighth of the channels between routers run sideways
 * and at most a quarter of the terminals are on routers, other than leaves, that have no parent.
 * Failed vertices and links count, so faults never change the answer. `of` is allocated from
 * `owner`. O((V + E) * height) on a perfect tree, and up to leaves / 64 times that on others. */
weft_status tree_levels_find(const weft_network *network, pool *owner, struct tree_levels *levels,
                             weft_error *error);

/** Joins the vertices of levels `low` to `high` along the links that change level, and with
 * `sideways` along the others too. Sets part[v] to the lowest vertex of its part, or to v if it is
 * in none, and returns the number of parts. Nearly O(V + E). */
uint32_t tree_levels_band(const weft_network *network, const struct tree_levels *levels,
                          uint32_t low, uint32_t high, bool sideways, uint32_t *part);

/** A pod is a connected part of the routers of levels 1 to `top`. */
static inline void tree_levels_pods(const weft_network *network, const struct tree_levels *levels,
                                    uint32_t top, uint32_t *pod)
{
    tree_levels_band(network, levels, 1, top, true, pod);
}

#endif
