/* The arcs of a labelled graph, listed at both their ends. */
#ifndef WEFT_NETWORK_SYMMETRY_NEIGHBOURS_H
#define WEFT_NETWORK_SYMMETRY_NEIGHBOURS_H

#include "base/adjacency.h"
#include "base/random.h"
#include "network/symmetry/orbits.h"

struct labelled_neighbour {
    uint32_t vertex; /* first, so that a neighbour compares as its vertex */
    uint32_t arc;    /* the one to it, or WEFT_NONE if there is only one from it */
    uint64_t key;    /* a hash of the labels both ways */
};

/** By vertex, in rising order. */
typedef ADJACENCY(struct labelled_neighbour) neighbour_lists;

/** False if memory ran out. O(V + E). */
bool neighbours_init(neighbour_lists *neighbours, const struct labelled_graph *graph, pool *memory);

/** WEFT_NONE if there is no such arc. O(log V). */
uint32_t neighbours_find_arc(const neighbour_lists *neighbours, uint32_t from, uint32_t to);

static inline uint64_t scramble(uint64_t value)
{
    return random_next(&(struct random){value});
}

#endif
