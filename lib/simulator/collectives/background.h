/* Steady traffic that shares the network with a collective, and what becomes of it meanwhile. */
#ifndef WEFT_SIMULATOR_COLLECTIVES_BACKGROUND_H
#define WEFT_SIMULATOR_COLLECTIVES_BACKGROUND_H

#include "simulator/measurement/meter.h"
#include "simulator/traffic/offer.h"

#include <weft/collective.h>

/** What a run shows of the traffic in its window. */
struct traffic_figures {
    double accepted;
    /* Of the packets that were created in it, which is NAN unless all arrived; and of those that
     * were delivered in it. */
    double created_latency, delivered_latency;
};

typedef struct background_traffic {
    struct watcher watcher;
    const weft_context *context;
    traffic_offer *offer;
    /* The traffic by itself at each load, which gives the warm-up and says what is stable. */
    weft_simulation *alone;
    const weft_load_point *point; /* the one at hand */
    double progress;              /* to report */

    /* Of the last run. */
    const struct meter *meter;
    uint64_t flits; /* of the packets that were delivered in the window */
    uint64_t stop;
    struct traffic_figures figures;
} background_traffic;

/** Checks the traffic and simulates it alone. `made` starts zeroed. */
weft_status background_open(const weft_simulator *simulator, const weft_simulation_options *options,
                            const weft_context *context, background_traffic *made,
                            weft_error *error);

void background_clear(background_traffic *traffic);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(background_traffic, background_clear)

/** Starts a zeroed meter at the load at hand, with a window that opens after the warm-up. The
 * caller sets its `stop`, before the run gets there. `companion` may be NULL. */
weft_status background_start(background_traffic *traffic, struct workload *companion,
                             struct meter *meter, weft_error *error);

/** Runs on until the window's packets have arrived, drains and audits the network, and sets
 * `figures`. */
weft_status background_finish(background_traffic *traffic, struct meter *meter, weft_error *error);

/** After a run with a collective, runs the same packets without it, and fills in the traffic's
 * figures from both. */
weft_status background_compare(background_traffic *traffic, weft_collective_under_load *result,
                               weft_error *error);

#endif
