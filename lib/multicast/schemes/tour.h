/* An order of the routers and the channels between them, on any network.
 *
 * A depth-first search enters and leaves each router once. A channel to a router that is entered
 * later is an advance, and its time is that of the entry. Any other has the time at which its own
 * router is left. Worms that take channels in order of time, and deliver only after an advance,
 * cannot wait for each other in a cycle.
 *
 * On a two-way network the search keeps to shortest paths from its root. Every router can then
 * reach all later ones, in at most twice the diameter. Otherwise it goes as deep as it can, since
 * there may be no way back up. */
#ifndef WEFT_MULTICAST_SCHEMES_TOUR_H
#define WEFT_MULTICAST_SCHEMES_TOUR_H

#include "network/network.h"

struct tour {
    const weft_network *network;
    uint32_t *entered, *left; /* by vertex: times from 1, or 0 unless it is a router */
};

/** O(V + E). */
weft_status tour_find(const weft_network *network, pool *owner, struct tour *tour,
                      weft_error *error);

static inline bool tour_advances(const struct tour *tour, uint32_t channel)
{
    const struct channel *c = &tour->network->channels[channel];
    return tour->entered[c->to] > tour->entered[c->from];
}

/** For a channel that joins routers. */
static inline uint32_t tour_time(const struct tour *tour, uint32_t channel)
{
    const struct channel *c = &tour->network->channels[channel];
    return tour_advances(tour, channel) ? tour->entered[c->to] : tour->left[c->from];
}

#endif
