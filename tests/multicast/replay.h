/* A second opinion on multicast tables, from the CSV text and the public API alone. */
#ifndef WEFT_TESTS_MULTICAST_REPLAY_H
#define WEFT_TESTS_MULTICAST_REPLAY_H

#include "tests/support/support.h"

struct replay {
    /** Whether each member got exactly one copy from each sender, only relays got any other, no
     * worm took a hop twice or was dropped, and every row was used. */
    bool exact;
    /** Whether the packets' dependencies and those of every unicast route have no cycle. */
    bool acyclic;
    /** Summed over the groups, the hops of one sending. */
    uint64_t channels;
    unsigned longest, vcs;
};

/** Sends a packet from every sender of every group through the rows of `csv`. */
struct replay replay(const weft_network *network, const weft_table *table,
                     const weft_groups *groups, const char *csv);

/** The ejection channel that a packet takes after a hop: classes[channel], or the only
 * one if `classes` is NULL. */
struct ejection {
    const uint8_t *classes;
};

/** The same for wormhole routers, where a worm that delivers on its way holds an ejection channel
 * and then the channel to each host, while it waits for its next hop. It is not exact if it
 * branches between routers. */
struct replay replay_ejecting(const weft_network *network, const weft_table *table,
                              const weft_groups *groups, const char *csv,
                              const struct ejection *ejection);

#endif
