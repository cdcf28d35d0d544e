/* Searching the parameters of families and descriptions for the networks worth building. */
#ifndef WEFT_EXPLORE_H
#define WEFT_EXPLORE_H

#include <weft/cost.h>

/** Has weft_explore_work() do each task, wherever it likes, and stores each result as a string from
 * malloc(). The library frees whatever is stored, even after a failure. */
typedef weft_status weft_explore_distributor(void *data, const char *stage,
                                             const char *const *tasks, size_t count, char **results,
                                             weft_error *error);

typedef struct weft_explore_options {
    const weft_context *context;
    /** The least endpoints, from 2 up, and the most ports on any vertex, connected or not. */
    uint32_t endpoints, radix;
    /** Further constraints, each of which is absent if negative. */
    double min_bisection_gbps, max_price;
    int32_t max_diameter, max_vcs;
    /** NULL for the built-in examples. */
    const weft_catalogue *catalogue;
    /** Descriptions to search, as "my.weft" or "my.weft:cluster". Ends with NULL. */
    const char *const *files;
    /** Ends with NULL. NULL itself stands for every family. */
    const char *const *families;
    /** As for weft_bisect(). Above 1 it also admits designs that take longer to measure. */
    double effort;
    /** With NULL the tasks are done one after another, each on the context's threads. */
    weft_explore_distributor *distribute;
    void *data;
} weft_explore_options;

#define WEFT_EXPLORE_OPTIONS_INIT                                                                  \
    {                                                                                              \
        .min_bisection_gbps = -1, .max_price = -1, .max_diameter = -1, .max_vcs = -1, .effort = 1  \
    }

/** A connected network that is proven to meet every constraint. */
typedef struct weft_design {
    /** A name for weft_network_open(), and the family or file that proposed it. */
    const char *network, *family;
    /** Designs are compared only if they agree in both of these: a node's own port is unlimited,
     * and a price with parts left out is only a lower bound. */
    bool has_nodes, lacks_prices;
    /** A chip has no price, so the search prices its parts as a cluster's, to rank it. */
    weft_technology technology;
    /** No design is proven to be at least as good in price, throughput and diameter, and better in
     * one. It is `contested` if the throughput intervals leave room for that all the same. */
    bool pareto, contested;
    /** Of its family, it has the highest proven throughput, and is the cheapest that has. */
    bool family_best;
    uint32_t endpoints, routers, diameter;
    double price, price_from_examples;
    double throughput_lower_gbps, throughput_upper_gbps;
    /** NAN unless the bisection was constrained. */
    double bisection_lower_gbps, bisection_upper_gbps;
    /** The classes of a proven routing; 0 if there was no constraint to route for. */
    uint32_t vcs;
} weft_design;

/** How many proposals were left out for one reason. */
typedef struct weft_omission {
    weft_info reason;
    size_t count;
    /** They might meet the constraints, but that is not proven. */
    bool undecided;
} weft_omission;

/** A constraint, the nearest value that some proposal is proven to meet, and that proposal. */
typedef struct weft_relaxation {
    /** "endpoints", "radix", "max-price", "max-diameter", "min-bisection" or "max-vcs". */
    const char *constraint;
    double value;
    const char *network;
} weft_relaxation;

typedef struct weft_exploration {
    /** Each proposal is among the designs or counted in one omission. */
    size_t proposed;
    /** The fronts and the families' best. Those that compare are together, cheapest first. */
    size_t design_count;
    const weft_design *const *designs;
    size_t omission_count;
    const weft_omission *const *omissions;
    /** The families and files of which nothing is proven to fit. Ends with NULL. */
    const char *const *unmatched;
    /** Only where there are no designs. Any one will do, unless they are needed `together`. */
    size_t relaxation_count;
    const weft_relaxation *const *relaxations;
    bool together;
} weft_exploration;

/** Builds every call that the descriptions' explore blocks propose, and bounds the throughput of
 * those that cheaper bounds do not rule out. That nothing fits is a result, not a failure. The cost
 * is that of building, weft_measure_distances() and at worst weft_bound_throughput() for each
 * proposal, with weft_bisect() and weft_route() if they are constrained. */
WEFT_API weft_status weft_explore(const weft_explore_options *options,
                                  weft_exploration **exploration, weft_error *error);

WEFT_API void weft_exploration_destroy(weft_exploration *exploration);

/** Does one task for a distributor, given the same constraints, catalogue, effort and seed. Tasks
 * and results are text whose form may change between releases. The caller frees the result with
 * free(). It holds one network in memory, and may run on any number of threads at once. */
WEFT_API weft_status weft_explore_work(const weft_explore_options *options, const char *task,
                                       char **result, weft_error *error);

#endif
