/* Bisection bandwidth, as an interval with evidence for each end. */
#ifndef WEFT_BISECTION_H
#define WEFT_BISECTION_H

#include <stdio.h>
#include <weft/network.h>

typedef struct weft_bisection_options {
    const weft_context *context;
    /** Multiplies the work allowed. 1 is the default; 0 gives a cheap cut and the cheapest bounds.
     */
    double effort;
    /** If not NULL, receives the cut and the evidence for the lower bound, as JSON. The caller
     * checks the stream for errors. */
    FILE *certificate;
} weft_bisection_options;

#define WEFT_BISECTION_OPTIONS_INIT                                                                \
    {                                                                                              \
        .effort = 1                                                                                \
    }

/** The bisection bandwidth is the least one-way capacity from one side to the other, over all
 * splits of the vertices that leave the sides' endpoint counts at most 1 apart. */
typedef struct weft_bisection {
    /** It lies in this interval, whose ends are equal if `exact`. */
    double lower_gbps, upper_gbps;
    bool exact;
    /** The progress callback stopped the search. The interval holds all the same. */
    bool interrupted;
    /** The argument behind `lower_gbps`, and how the cut was found. */
    weft_info lower_method, upper_method;
    /** By vertex. The channels that lead out of the marked vertices carry `upper_gbps`. */
    const bool *side;
    uint32_t side_endpoints, cut_channels;
} weft_bisection;

/** Bounds the bisection bandwidth. WEFT_UNSUPPORTED with fewer than two endpoints. The problem is
 * NP-hard, so the search takes O(E log V) plus a fixed amount of work, or the context's time limit.
 */
WEFT_API weft_status weft_bisect(const weft_network *network, const weft_bisection_options *options,
                                 weft_bisection **bisection, weft_error *error);

WEFT_API void weft_bisection_destroy(weft_bisection *bisection);

#endif
