/* Automorphisms of a directed graph, and the orbits of the group that they generate.
 *
 * Each automorphism is checked against every vertex and arc, so members of an orbit are truly
 * alike. The group may be less than the whole: an automorphism that is missed only costs time. */
#ifndef WEFT_NETWORK_SYMMETRY_ORBITS_H
#define WEFT_NETWORK_SYMMETRY_ORBITS_H

#include "base/effort.h"
#include "network/network.h"

enum {
    MOST_GENERATORS = 32
};

struct labelled_arc {
    uint32_t from, to;
    uint64_t label;
};

/** An automorphism keeps every label. No two arcs have the same `from` and `to`. */
struct labelled_graph {
    uint32_t vertex_count, arc_count;
    uint64_t *labels; /* by vertex */
    struct labelled_arc *arcs;
};

/** An orbit is named by its lowest member. */
struct orbit_partition {
    uint32_t *lowest; /* by member */
    uint32_t *size;   /* by member: that of its orbit if it is the lowest, else 0 */
};

struct orbits {
    uint32_t generator_count;
    const uint32_t *generators[MOST_GENERATORS]; /* the image of each vertex */
    struct orbit_partition vertices, arcs;
};

/** Room for a graph that the caller fills in. Test `memory->failed` afterwards. */
struct labelled_graph labelled_graph_new(uint32_t vertex_count, uint32_t arc_count, pool *memory);

/** Makes a few dozen random guesses at most, each O(E log^2 V). Starts none once it has visited
 * `most_work` arcs or `effort` has ended. False if memory ran out. */
bool orbits_find(struct orbits *orbits, const struct labelled_graph *graph, uint64_t seed,
                 struct effort *effort, double most_work, pool *memory);

#endif
