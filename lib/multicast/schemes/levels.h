/* The turns that multicast may take beside a table's routes.
 *
 * A hop's level is the length of the longest chain of unicast dependencies that ends in it. Every
 * unicast route climbs through the levels, so any number of trees that also climb add no cycle,
 * whatever their sources and members. That allows all of unicast's own turns, and also those that
 * it happens not to use, such as from a fat-tree's core down to any leaf. */
#ifndef WEFT_MULTICAST_SCHEMES_LEVELS_H
#define WEFT_MULTICAST_SCHEMES_LEVELS_H

#include "routing/table.h"

#define LEVEL_SOURCE 0U /* below every hop */
#define LEVEL_FROM_HOST 1U
#define LEVEL_TO_HOST (UINT32_MAX - 1)
#define LEVEL_NEVER UINT32_MAX /* above every hop */

struct hop_levels {
    unsigned vcs;
    uint32_t *of; /* [channel][vc] */
};

/** For a table whose dependencies are acyclic. Linear in the number of turns, times VCs squared. */
weft_status levels_find(const weft_table *table, pool *owner, struct hop_levels *levels,
                        weft_error *error);

static inline uint32_t hop_level(const struct hop_levels *levels, weft_hop hop)
{
    return levels->of[(size_t)hop.channel * levels->vcs + hop.vc];
}

/** The highest level of a channel that is below `bound`, or LEVEL_SOURCE if there is none. */
uint32_t level_below(const struct hop_levels *levels, uint32_t channel, uint32_t bound);

/** The hop on a channel with the lowest level above `level`. There must be one. */
weft_hop hop_above(const struct hop_levels *levels, uint32_t channel, uint32_t level);

#endif
