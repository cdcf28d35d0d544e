/* Traffic: which endpoints send to which, and in what proportions. */
#ifndef WEFT_TRAFFIC_H
#define WEFT_TRAFFIC_H

#include <weft/network.h>

/** Belongs to the network that it was opened for, which must outlive it. */
typedef struct weft_traffic weft_traffic;

typedef struct weft_traffic_options {
    const weft_context *context; /**< Its seed draws a random permutation. */
} weft_traffic_options;

#define WEFT_TRAFFIC_OPTIONS_INIT                                                                  \
    {                                                                                              \
        .context = NULL                                                                            \
    }

/** The named patterns. */
WEFT_API weft_info weft_traffic_info(size_t index);

/** Makes the pattern with this name, reads the edge list of "graph:FILE", or else reads a CSV
 * matrix or trace from the file with the name; see docs/reference/traffic.md. WEFT_UNSUPPORTED,
 * with the reason, if the pattern does not apply to the network. O(R log R) for R endpoints or
 * rows, except that the longest matching of N endpoints takes O(N * E + N^3). */
WEFT_API weft_status weft_traffic_open(const weft_network *network, const char *name,
                                       const weft_traffic_options *options, weft_traffic **traffic,
                                       weft_error *error);

WEFT_API void weft_traffic_destroy(weft_traffic *traffic);

/** The pattern's name, or the file's. */
WEFT_API const char *weft_traffic_name(const weft_traffic *traffic);

/** The most that one endpoint of a matrix sends to the others, in the file's own unit: for a
 * trace flits, or packets if it gives no lengths, and for a graph updates. 0 for a pattern. */
WEFT_API double weft_traffic_matrix_peak(const weft_traffic *traffic);

/** What a trace or a graph counts: "flits", "packets" or "updates". NULL for a pattern, and for a
 * matrix, whose file gives no unit. */
WEFT_API const char *weft_traffic_unit(const weft_traffic *traffic);

#endif
