/* A collective as the messages that an algorithm sends. The flow model and the flit simulator both
 * run these schedules. */
#ifndef WEFT_WORKLOAD_SCHEDULE_H
#define WEFT_WORKLOAD_SCHEDULE_H

#include "base/memory.h"
#include "multicast/collectives/collective.h"

/** A message between two members, which go by their place in the schedule's `vertices`. */
struct transfer {
    uint32_t from, to;
    double bytes;
    /* Where routers combine or copy the data, the channels of that tree, each of which carries
     * `bytes`, and the time to cross it. Otherwise NULL, and the message follows the routing. */
    const uint32_t *channels;
    uint32_t channel_count;
    double tree_seconds;
};

/** Messages that start together. The next step of the strand starts when all have arrived. */
struct schedule_step {
    VECTOR(struct transfer) transfers;
    uint64_t repeats; /* this many steps in a row send the same amounts between the same members */
};

/** Strands run side by side and never wait for each other, as two rings in opposite directions do.
 * Steps are made when asked for, since a large collective has too many messages to list. */
struct schedule {
    const char *algorithm;
    const uint32_t *vertices; /* the members, in the order that the algorithm chose */
    uint32_t members, strands;
    /** Replaces `step` by the one with this index, counting a repeated step once. Returns false
     * past the strand's last. */
    bool (*step)(const struct schedule *schedule, uint32_t strand, uint32_t index,
                 struct schedule_step *step);
};

#endif
