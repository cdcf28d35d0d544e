/* Groups of routers that belong together. Names propose them, and the links decide: routers whose
 * names agree but for the last index, or that are in one copy of a `use`. Where names say nothing,
 * the groups are what the links in triangles hold together. */
#ifndef WEFT_DRAWING_CLUSTERS_H
#define WEFT_DRAWING_CLUSTERS_H

#include "network/network.h"

enum {
    MAX_PARTITIONS = 24
};

struct partition {
    uint32_t groups;
    uint32_t *first;    /* by router: the lowest of its group */
    const char **names; /* by the lowest router of a group */
    bool of_copies;
    /* Whether its groups are drawn; and if so, whether one-way channels join the parts of each,
     * which are the groups of the tier before, into a ring. */
    bool is_tier, of_rings;
};

struct clusters {
    /* Ever coarser, from single routers to the whole. 0 of them if there are no clusters. */
    size_t count;
    struct partition partitions[MAX_PARTITIONS];
    bool searched, has_rings;
    /* Rings; or groups that are all joined to each other, by fewer links than they have routers. */
    bool pronounced;
};

/** Failed vertices and links count. O(V + E log E) for each index in a name. If `owner` fails,
 * there are none. */
void clusters_find(const weft_network *network, pool *owner, struct clusters *clusters);

/** The pairs of different groups that a channel joins. Running out of memory fails `owner`. */
size_t count_joined_pairs(const weft_network *network, const uint32_t *first, pool *owner);

/** Unlike is_router(), these hold for failed vertices too. */
static inline bool built_as_router(const weft_network *network, uint32_t vertex)
{
    return network->vertices[vertex].kind != WEFT_HOST;
}

static inline bool built_between_routers(const weft_network *network, const struct channel *channel)
{
    return built_as_router(network, channel->from) && built_as_router(network, channel->to);
}

#endif
