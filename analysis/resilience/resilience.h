/* The stages of weft_measure_resilience(). */
#ifndef WEFT_ANALYSIS_RESILIENCE_RESILIENCE_H
#define WEFT_ANALYSIS_RESILIENCE_RESILIENCE_H

#include "analysis/distance/transit.h"
#include "base/effort.h"

#include <weft/resilience.h>

/** What a search for single points of failure among a graph's terminals found. */
struct weak_points {
    /* By vertex and by channel of the network. Either may be NULL. */
    bool *routers, *links;
    bool any_link;
    bool parted;   /* some pair has no path to begin with */
    bool complete; /* nothing else is critical, and `parted` is settled */
};

/** Adds to `found`, whose `complete` it only ever clears. */
weft_status find_weak_points(const transit_graph *graph, struct effort *effort,
                             struct weak_points *found, weft_error *error);

/** `graph` has the routers alone, and `weak` is what find_weak_points() made of it. */
weft_status bound_router_connectivity(const transit_graph *graph, const struct weak_points *weak,
                                      struct effort *effort, weft_connectivity *bounds,
                                      weft_error *error);

weft_status bound_endpoint_connectivity(const transit_graph *graph, const struct weak_points *weak,
                                        weft_connectivity routers, struct effort *effort,
                                        weft_connectivity *bounds, weft_error *error);

/** Refuses a level that is not a count or a share of this network's links. */
weft_status check_failure_levels(const weft_network *network, const char *const *failures,
                                 const weft_context *context, weft_error *error);

/** Fills in the levels of `result`, from its pool. */
weft_status run_failure_trials(const weft_network *network, const weft_resilience_options *options,
                               struct effort *effort, weft_resilience *result, weft_error *error);

#endif
