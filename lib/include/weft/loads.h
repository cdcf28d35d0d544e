/* What routing tables carry: their throughput for some traffic, and the load on each channel. */
#ifndef WEFT_LOADS_H
#define WEFT_LOADS_H

#include <weft/routing.h>
#include <weft/traffic.h>

typedef struct weft_load_options {
    const weft_context *context;
    const weft_traffic *traffic; /**< NULL is uniform. */
} weft_load_options;

#define WEFT_LOAD_OPTIONS_INIT                                                                     \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** A pair's traffic follows the table from its source to the destination's own address, so a host
 * with several ports uses just those that these routes take. Adaptive alternatives share evenly. */
typedef struct weft_loads {
    /** The highest rate at which every endpoint can send, or under a matrix the busiest sender, as
     * in weft_bound_throughput(). Hosts' links count. 0 if some of the traffic does not arrive. */
    double throughput_gbps;
    /** Whether all of it arrives. If not, the arrays are of the part that does. */
    bool arrives;
    /** By channel: the Gb/s on it for each Gb/s of that rate. */
    const double *load;
    /** By channel: its load over its bandwidth, as a share of the highest. That is how much of the
     * bandwidth is in use at `throughput_gbps`. */
    const double *use;
    /** By channel: the pairs with traffic that are routed over it. */
    const double *pairs;
    /** The share of the traffic that takes a detour. Under UGAL all these figures are estimates,
     * for the least share of detours that carries the most. */
    double detour_share;
} weft_loads;

/** WEFT_UNSUPPORTED if no endpoint sends to another. O(channels) for uniform traffic, and otherwise
 * up to three walks of the routes in use. */
WEFT_API weft_status weft_measure_loads(const weft_table *table, const weft_load_options *options,
                                        weft_loads **loads, weft_error *error);

WEFT_API void weft_loads_destroy(weft_loads *loads);

#endif
