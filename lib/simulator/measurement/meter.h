/* A run with a stopwatch: it stands between the run and its workload, and times the packets. */
#ifndef WEFT_SIMULATOR_MEASUREMENT_METER_H
#define WEFT_SIMULATOR_MEASUREMENT_METER_H

#include "simulator/engine/run.h"
#include "simulator/measurement/statistics.h"
#include "simulator/traffic/exchanges.h"
#include "simulator/traffic/multicast_injector.h"

/** Told often how far a run has come. Returns false to stop it. */
struct watcher {
    bool (*watch)(struct watcher *watcher, uint64_t cycle);
    struct crew *crew; /* NULL, or threads that may help with the run */
};

struct sample {
    struct histogram latencies;
    uint64_t hops, detours;
};

struct meter {
    struct workload workload; /* what the run sees */
    struct workload *source;
    struct watcher *watcher;
    struct run *run;
    enum run_end end;
    uint64_t now;
    bool closed; /* the sources have been stopped */
    bool interrupted;

    uint64_t start, stop;             /* the window */
    struct sample created, delivered; /* the packets that were so in the window */
    uint64_t arrived;                 /* packets, in the whole run */
    uint64_t *taken_flits;            /* by endpoint */
    uint64_t last_arrival;

    /* NULL, or what shares the sources with unicast. The figures above leave its packets out. */
    struct multicast_injector *injector;
    /* Or else a collective does, whose tags lack MULTICAST_TAG. The meter does not own it. */
    struct workload *companion;
    bool *sent_worm; /* by endpoint: its last packet was one, so unicast has the next turn */
    uint64_t worms_taken;
    uint64_t *arrived_flits; /* by source */

    /* NULL, or what answers the source's packets. The figures above leave the replies out. */
    struct exchanges *exchanges;

    /* Told of each packet, if it is set. */
    void (*listen)(void *data, const struct packet *packet, uint64_t now);
    void *listener;
    pool memory;
};

/** Sets up a meter that is zeroed but for its `source` and any `injector` or `exchanges`, which it
 * then owns, `watcher`, window and listener. It must not move afterwards. */
weft_status meter_start(struct meter *meter, const weft_simulator *simulator, uint32_t longest,
                        uint64_t seed, weft_error *error);

void meter_clear(struct meter *meter);

/** Simulates the cycles before `until`, unless the run ends first. */
weft_status meter_advance(struct meter *meter, uint64_t until, weft_error *error);

/** Goes on until a histogram, of its own or of its injector's, has `count` samples, or until that
 * cycle. */
weft_status meter_await(struct meter *meter, const struct histogram *histogram, uint64_t count,
                        uint64_t until, weft_error *error);

/** By endpoint, the flits of its unicast packets that have arrived. */
static inline const uint64_t *meter_delivered_from(const struct meter *meter)
{
    return meter->arrived_flits ? meter->arrived_flits : meter->run->delivered_from;
}

/** Stops the sources, lets the network empty or lock, and audits it. */
weft_status meter_drain(struct meter *meter, weft_error *error);

#endif
