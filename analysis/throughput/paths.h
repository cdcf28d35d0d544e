/* Shortest paths from one vertex, and traffic sent along them. Only the root and the vertices that
 * forward are passed through. */
#ifndef WEFT_ANALYSIS_THROUGHPUT_PATHS_H
#define WEFT_ANALYSIS_THROUGHPUT_PATHS_H

#include "analysis/throughput/graph.h"
#include "base/heap.h"

struct path_step {
    uint32_t from, to, arc;
};

struct paths {
    const struct flow_graph *graph;
    double *distance; /* INFINITY where not reached */
    uint32_t reached, *order;
    uint32_t arcs_visited; /* by paths_by_hops() */
    /* The arcs of the paths, each after all those that lead to it. */
    uint32_t step_count;
    struct path_step *steps;
    double *feed;   /* by vertex: the capacity of the steps into it */
    double *wanted; /* by vertex: what it is to receive; the caller fills it */
    uint32_t *parent_arc;
    struct heap heap;
};

/** Test `memory->failed` afterwards. */
void paths_init(struct paths *paths, const struct flow_graph *graph, pool *memory);

/** All the paths with fewest hops. O(E). */
void paths_by_hops(struct paths *paths, const flow_adjacency *hops, uint32_t root);

/** A tree of the lightest paths. O(E log V). */
void paths_by_weight(struct paths *paths, uint32_t root, const double *weights);

/** A vertex that wants traffic and was not reached, or WEFT_NONE. */
uint32_t paths_stranded(const struct paths *paths);

/** The sum of what is wanted times its distance. */
double paths_cost(const struct paths *paths);

/** Adds the traffic to `load`, by arc, and uses `wanted` up. Where paths meet, their last arcs
 * share the traffic by capacity. */
void paths_carry(struct paths *paths, double *load);

#endif
