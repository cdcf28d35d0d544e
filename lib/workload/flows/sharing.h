/* Max-min fair rates of flows that come and go.
 *
 * It keeps no clock of its own, so flows that share no channel may be at different times. */
#ifndef WEFT_WORKLOAD_FLOWS_SHARING_H
#define WEFT_WORKLOAD_FLOWS_SHARING_H

#include "routing/shortest_paths.h"
#include "workload/flows/queue.h"

struct shared_flow {
    double rate;   /* bytes a second; 0 until it is first solved */
    double finish; /* at that rate; while the rate is 0, its bytes */
    const struct path_share *shares;
    uint32_t share_count;
    uint32_t bottleneck;  /* the channel that limits it; WEFT_NONE while its rate is 0 */
    uint32_t generation;  /* of this slot */
    uint32_t owner, part; /* the caller's numbers; a free slot's `owner` is the next free one */
};

/** A flow on a channel. It has left if its slot's generation has moved on. */
struct crossing {
    uint32_t flow, generation;
    double weight;
};

/** All that the innermost loop reads and writes of a channel, in an array of its own. */
struct channel_room {
    double room;  /* the bandwidth less its flows' rates; it may be negative during a solution */
    double alarm; /* the channel is queued when its room falls below this */
};

struct shared_channel {
    VECTOR(struct crossing) crossings;
    double level;      /* the rate of the flows that it limits; infinite if there are none */
    double new_weight; /* of the flows that have no rate yet */
    uint32_t flows, new_flows;
    bool used, touched;
    double bandwidth, peak; /* bytes a second */
    double bytes;           /* the caller's to count */
};

struct departure {
    double time;
    uint32_t owner, part;
};

typedef struct sharing {
    VECTOR(struct shared_flow) flows;
    uint32_t free_flow, channel_count;
    struct channel_room *rooms;
    struct shared_channel *channels;
    struct channel_queue pending;  /* the channels to settle, lowest level first */
    struct channel_queue finishes; /* by the first finish among the flows that a channel limits */
    uint32_t *touched, touched_count; /* those whose peak may have risen */
    uint32_t *used, used_count;       /* the channels that have been used since the last reset */
    VECTOR(struct departure) departures;
    double ceiling; /* above any flow's rate */
    uint64_t work;  /* visits of a flow on a channel */
    bool exhausted;
    pool memory;
} sharing;

weft_status sharing_prepare(sharing *state, const weft_network *network, weft_error *error);

/** Forgets all flows, bytes and peaks. Linear in the channels that were used. */
void sharing_reset(sharing *state);

/** The channel, once it is listed in `used`. */
static inline struct shared_channel *sharing_use(sharing *state, uint32_t channel)
{
    struct shared_channel *shared = &state->channels[channel];
    if (!shared->used)
        state->used[state->used_count++] = channel;
    shared->used = true;
    return shared;
}

/** Starts a flow of more than 0 bytes over at least one channel. `shares` must last until it has
 * left. Solve before the next sharing_finish(). Sets `exhausted` if memory runs out. */
void sharing_add(sharing *state, const struct path_share *shares, uint32_t share_count,
                 double bytes, uint32_t owner, uint32_t part);

/** Takes out the flows that finish by this time, and lists them in `departures`. */
void sharing_finish(sharing *state, double time);

/** Gives every flow its max-min fair rate from `now` on. It visits only the flows on channels whose
 * share changes, and the channels of those. */
void sharing_solve(sharing *state, double now);

void sharing_clear(sharing *state);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sharing, sharing_clear)

#endif
