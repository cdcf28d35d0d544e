/* What it takes to part a network's endpoints, and how it decays as links fail. A link is a two-way
 * link or a one-way channel. Hosts never forward, and service hosts do not count. */
#ifndef WEFT_RESILIENCE_H
#define WEFT_RESILIENCE_H

#include <weft/network.h>

/** The pieces that no link joins, whatever its direction. Only those that hold an endpoint are
 * counted. They are numbered from 0, those with most endpoints first. */
typedef struct weft_components {
    uint32_t count;
    /** By vertex; WEFT_NONE for one that has failed or is joined to no endpoint. */
    const uint32_t *component_of;
    /** Component i has the vertices members[first[i]..<first[i + 1]], in rising order. */
    const uint32_t *first, *members;
    /** By component. */
    const uint32_t *endpoints;
} weft_components;

/** O(V log V + E). */
WEFT_API weft_status weft_find_components(const weft_network *network, weft_components **components,
                                          weft_error *error);

WEFT_API void weft_components_destroy(weft_components *components);

/** Copies one component as a network of its own. Names and ports stay; vertices and endpoints are
 * numbered anew, in the same order. It has no description or fabric addresses. O(V + its E). */
WEFT_API weft_status weft_component_network(const weft_network *network,
                                            const weft_components *components, uint32_t index,
                                            const weft_context *context, weft_network **component,
                                            weft_error *error);

typedef struct weft_resilience_options {
    const weft_context *context;
    /** How many router-to-router links fail at each level, as weft_fault_options has it: "15" or
     * "1%". Ends with NULL. The default is 1%, 5%, 10% and 20%. */
    const char *const *failures;
    /** Trials at each level. With 0 there are WEFT_DEFAULT_TRIALS, or as many as a fixed amount of
     * work allows, which may be none. */
    uint32_t trials;
} weft_resilience_options;

#define WEFT_DEFAULT_TRIALS 10

#define WEFT_RESILIENCE_OPTIONS_INIT                                                               \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** The fewest links whose loss leaves some ordered pair without a path lies in this interval. Both
 * ends are WEFT_NONE if there is no pair. */
typedef struct weft_connectivity {
    uint32_t lower, upper;
} weft_connectivity;

/** The trials at one level. Trial i, from 0, fails the links that weft_network_fail() does with the
 * context's seed plus i. Endpoints that it cuts off count as having no path, not as failed. */
typedef struct weft_failure_level {
    const char *failures;
    uint32_t failed_links, trials;
    /** Trials in which every endpoint still reaches every other. */
    uint32_t connected_trials;
    /** The mean share of ordered pairs of endpoints that have a path. */
    double reachable_share;
    /** Over the connected trials; NAN and 0 if there are none. */
    double mean_diameter, mean_distance;
    uint32_t worst_diameter;
    /** Bounds on the mean bisection bandwidth of all the trials, from a quick search. */
    double bisection_lower_gbps, bisection_upper_gbps;
    /** The standard errors of those means; NAN from fewer than two trials. */
    double reachable_share_error, mean_diameter_error, bisection_lower_error, bisection_upper_error;
} weft_failure_level;

typedef struct weft_resilience {
    /** Over pairs of endpoints; and over pairs of routers, with the hosts left out. */
    weft_connectivity endpoint_connectivity, router_connectivity;
    /** Single points of failure: the routers, and the links, whose loss takes the last path from
     * some pair of other endpoints. A two-way link is given by the lower of its channels. */
    uint32_t critical_router_count, critical_link_count;
    const uint32_t *critical_routers, *critical_links;
    /** If false the search ended early: those listed are critical, but others may be. */
    bool critical_complete;
    /** Router-to-router links, which the trials draw from. Without any there are no levels. */
    uint32_t router_links;
    /** A level that had no trials is left out. */
    size_t level_count;
    const weft_failure_level *const *levels;
    /** The progress callback stopped the work. What is given holds all the same. */
    bool interrupted;
} weft_resilience;

/** WEFT_UNSUPPORTED with fewer than two endpoints. Takes a few searches of O(E log V), then a fixed
 * amount of work or the context's time limit, and whatever trials were asked for by number. */
WEFT_API weft_status weft_measure_resilience(const weft_network *network,
                                             const weft_resilience_options *options,
                                             weft_resilience **resilience, weft_error *error);

WEFT_API void weft_resilience_destroy(weft_resilience *resilience);

#endif
