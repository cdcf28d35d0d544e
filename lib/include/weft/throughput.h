/* Throughput under the best possible routing, as an interval with evidence for each end. */
#ifndef WEFT_THROUGHPUT_H
#define WEFT_THROUGHPUT_H

#include <weft/traffic.h>

typedef struct weft_throughput_options {
    const weft_context *context;
    const weft_traffic *traffic; /**< NULL is uniform. */
} weft_throughput_options;

#define WEFT_THROUGHPUT_OPTIONS_INIT                                                               \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** The throughput is the highest rate at which every endpoint can send at once. Under a matrix it
 * is the rate of the busiest sender, with the others in proportion. */
typedef struct weft_throughput {
    /** Some routing carries the lower rate, and none carries more than the upper. */
    double lower_gbps, upper_gbps;
    /** The ends agree to seven digits. They may still differ, being rounded outward. */
    bool exact;
    /** The progress callback stopped the search. The interval holds all the same. */
    bool interrupted;
    weft_info lower_method, upper_method;
    /** Two vertices with traffic and no path, which make the throughput 0; or WEFT_NONE. */
    uint32_t stranded_source, stranded_destination;
    /** By channel: its part in the argument for `upper_gbps`, which is its dual weight times its
     * bandwidth. The shares add up to 1, unless the throughput is 0. */
    const double *bottleneck_share;
} weft_throughput;

/** Bounds the throughput. WEFT_UNSUPPORTED with fewer than two endpoints. Takes O(E log V) plus at
 * most a fixed amount of work, or the context's time limit. */
WEFT_API weft_status weft_bound_throughput(const weft_network *network,
                                           const weft_throughput_options *options,
                                           weft_throughput **throughput, weft_error *error);

WEFT_API void weft_throughput_destroy(weft_throughput *throughput);

#endif
