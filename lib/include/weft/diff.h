/* How the network that was built differs from the one that was designed. */
#ifndef WEFT_DIFF_H
#define WEFT_DIFF_H

#include <weft/network.h>

typedef struct weft_diff weft_diff;

typedef struct weft_diff_options {
    const weft_context *context;
    /** Compares only which vertices are neighbours, and by how many links. */
    bool ignore_ports;
    /** Vertices known to be the same, each as "DESIGNED=FOUND". Ends with NULL. */
    const char *const *pairs;
} weft_diff_options;

#define WEFT_DIFF_OPTIONS_INIT                                                                     \
    {                                                                                              \
        .context = NULL                                                                            \
    }

typedef enum weft_pairing {
    WEFT_UNPAIRED, /**< The vertex is missing or extra. */
    WEFT_PAIRED_BY_USER,
    WEFT_PAIRED_BY_GUID,
    WEFT_PAIRED_BY_NAME,
    WEFT_PAIRED_BY_BARE_NAME, /**< Without what firmware and drivers add to a name. */
    WEFT_PAIRED_BY_WIRING,    /**< It fits its paired neighbours better than any other. */
    WEFT_PAIRED_BY_GUESS,     /**< Another fits them as well. */
    WEFT_UNPAIRED_SERVICE,    /**< A service host that the design leaves out, which is no fault. */
} weft_pairing;

/** A vertex of each network, or WEFT_NONE. The adapters of one host all pair with that host. */
typedef struct weft_vertex_pair {
    weft_pairing how;
    uint32_t designed, found;
} weft_vertex_pair;

typedef enum weft_link_fault {
    WEFT_LINK_MISSING,
    WEFT_LINK_EXTRA,
    WEFT_LINK_MISCABLED,
    WEFT_LINK_SLOW,
} weft_link_fault;

/** A link of each network; the side that has none has `from` WEFT_NONE. In a slow link,
 * `designed.gbps` is the speed that was expected. */
typedef struct weft_link_difference {
    weft_link_fault fault;
    weft_channel designed, found;
    /** The labels of the ports at `from` and `to`, such as "swp7", where both networks come from
     * files that label ports; else NULL. They last as long as their network. */
    const char *designed_ports[2], *found_ports[2];
} weft_link_difference;

/** Pairs the vertices, then compares the links. WEFT_UNSUPPORTED if no vertex can be paired.
 * O(E log E), and for each vertex placed by wiring O(d^2 log d) at degree d, or O(d^3) without
 * ports. */
WEFT_API weft_status weft_network_diff(const weft_network *designed, const weft_network *found,
                                       const weft_diff_options *options, weft_diff **diff,
                                       weft_error *error);

WEFT_API void weft_diff_destroy(weft_diff *diff);

/** Every working vertex is in one of these. NULL past the end. */
WEFT_API const weft_vertex_pair *weft_diff_vertex(const weft_diff *diff, size_t index);

/** The links that differ. NULL past the end. */
WEFT_API const weft_link_difference *weft_diff_link(const weft_diff *diff, size_t index);

#endif
