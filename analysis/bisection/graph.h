/* A network reduced to what cuts depend on. Capacities are integers, so cuts compare exactly. */
#ifndef WEFT_ANALYSIS_BISECTION_GRAPH_H
#define WEFT_ANALYSIS_BISECTION_GRAPH_H

#include "network/network.h"

/** All the channels between a vertex and one neighbour. */
struct cut_arc {
    uint32_t to;
    uint32_t mate;   /* the same pair, as the neighbour lists it */
    int64_t out, in; /* capacity to and from the neighbour */
};

struct cut_graph {
    uint32_t vertex_count, arc_count;
    uint32_t *first; /* the arcs of v are first[v]..<first[v + 1], by neighbour */
    struct cut_arc *arcs;
    uint32_t *endpoints; /* how many each vertex stands for */
    uint32_t endpoint_count;
    /* Each vertex's capacity in equals its capacity out, so a cut carries the same either way. */
    bool eulerian;
};

/** Pendant endpoints that all cost the same to part from their neighbours. */
struct pendant_kind {
    int64_t cost;
    uint32_t count;
};

struct cut_model {
    /* A unit of capacity is `gbps_times / gbps_over` Gb/s. Unless `commensurate`, capacities were
     * rounded down to whole units. */
    double gbps_times, gbps_over;
    bool commensurate;

    /* Its vertices are the network's. */
    struct cut_graph whole;
    /* The same with each pendant, such as a host with one link, folded into its neighbour. */
    struct cut_graph core;
    uint32_t *home; /* by vertex of `whole`: its vertex in `core` */
    bool *pendant;
    struct pendant_kind *pendant_kinds; /* cheapest first */
    uint32_t pendant_kind_count;
};

/** False if memory ran out. O(V + E log E). */
bool cut_model_init(struct cut_model *model, const weft_network *network, pool *memory);

/** The capacity that leads out of the marked vertices. O(E). */
int64_t cut_capacity(const struct cut_graph *graph, const bool *side);

/** Room to refine splits of any graph that has at most so many vertices. */
struct refiner *refiner_new(uint32_t vertex_count, pool *memory);

/** Moves vertices across, first to even out the endpoints and then to lower the capacity that leads
 * out of `side`. The result is a bisection if no vertex stands for several endpoints. O(E log V).
 */
void refine_cut(struct refiner *work, const struct cut_graph *graph, bool *side);

static inline int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static inline uint32_t cut_degree(const struct cut_graph *graph, uint32_t vertex)
{
    return graph->first[vertex + 1] - graph->first[vertex];
}

static inline double graph_size(const struct cut_graph *graph)
{
    return (double)graph->vertex_count + graph->arc_count;
}

/** How many endpoints must cross for a side that has `endpoints` of them to be a half. */
static inline uint32_t cut_imbalance(const struct cut_graph *graph, uint32_t endpoints)
{
    uint32_t smaller = MIN(endpoints, graph->endpoint_count - endpoints);
    return graph->endpoint_count / 2 - smaller;
}

#endif
