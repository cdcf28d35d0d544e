/* Breadth-first search that counts pairs of endpoints by distance. */
#ifndef WEFT_ANALYSIS_DISTANCE_SEARCH_H
#define WEFT_ANALYSIS_DISTANCE_SEARCH_H

#include "analysis/distance/graph.h"

/** One thread's state. */
struct distance_search {
    const struct distance_graph *graph;
    /* Of all its searches so far, with each endpoint paired with itself too. */
    uint64_t *histogram;
    uint64_t pairs;

    bool avx2; /* the processor has it */
    uint32_t *queue;
    const struct source_class **visited_by;

    union source_set *seen, *arrived;
    /* By arc of `in`: where its vertex's set starts, which saves a multiplication. */
    uint32_t *set_words;
    uint64_t *awake, *settled; /* a bit for each vertex */
};

/** Sets `memory->failed` if memory ran out. */
void distance_search_init(struct distance_search *search, const struct distance_graph *graph,
                          pool *memory);

/** Afterwards `visited_by` is `source` at each vertex that it reaches. Once for a source. O(E). */
void distance_search_source(struct distance_search *search, const struct source_class *source);

/** About how many times distance_search_batch() visits each arc, if one source's search is so deep.
 */
double distance_batch_sweeps(const struct source_batch *batch, uint32_t depth, bool two_way);

/** O(E * min(sources, diameter)), and about O(E * radius) on a two-way graph. */
void distance_search_batch(struct distance_search *search, const struct source_batch *batch);

#endif
