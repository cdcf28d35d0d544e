/* Distances between endpoints. Service hosts and failed vertices are not endpoints. */
#ifndef WEFT_DISTANCES_H
#define WEFT_DISTANCES_H

#include <weft/network.h>

typedef struct weft_distance_options {
    const weft_context *context;
} weft_distance_options;

#define WEFT_DISTANCE_OPTIONS_INIT                                                                 \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** A distance is the number of router-to-router channels on a shortest path from one endpoint to
 * another. Hosts never forward. */
typedef struct weft_distances {
    /** Ordered pairs of distinct endpoints, and those of them that have no path. */
    uint64_t pairs, unreachable;
    /** The vertices of one pair that has no path, or WEFT_NONE. */
    uint32_t unreachable_from, unreachable_to;
    /** Over the pairs that have a path; 0 and NAN if none has. */
    uint32_t diameter;
    double mean;
    /** How many pairs lie at each distance from 0 to `diameter`. */
    const uint64_t *histogram;
} weft_distances;

/** Measures every pair exactly. O(V * E) at worst, and O(V * E * diameter / 512) if that is less.
 */
WEFT_API weft_status weft_measure_distances(const weft_network *network,
                                            const weft_distance_options *options,
                                            weft_distances **distances, weft_error *error);

WEFT_API void weft_distances_destroy(weft_distances *distances);

typedef struct weft_diversity_options {
    const weft_context *context;
} weft_diversity_options;

#define WEFT_DIVERSITY_OPTIONS_INIT                                                                \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** How many paths of some kind join an ordered pair, over the pairs that have any. */
typedef struct weft_path_counts {
    /** The pairs measured that have a path. The figures are NAN if there are none. */
    uint64_t pairs;
    /** They are a random sample, so `least` may be too high and `most` too low. */
    bool sampled;
    double least, mean, most;
} weft_path_counts;

/** Parallel links make different paths. */
typedef struct weft_diversity {
    /** Paths of fewest channels from one endpoint to another. Infinite beyond about 1e308. */
    const weft_path_counts *shortest;
    /** The most paths of any length that share no link. Hosts whose links all join one router are
     * stood for, together, by that router: their own links would hide the rest of the network. */
    const weft_path_counts *disjoint;
} weft_diversity;

/** Measures every pair if a fixed amount of work allows it, and else a sample drawn from the
 * context's seed, which costs at least a few searches and maximum flows. */
WEFT_API weft_status weft_measure_diversity(const weft_network *network,
                                            const weft_diversity_options *options,
                                            weft_diversity **diversity, weft_error *error);

WEFT_API void weft_diversity_destroy(weft_diversity *diversity);

#endif
