/* A network and its traffic, reduced to what throughput depends on. Parallel channels become one
 * arc, and a pendant, which is a host cabled to one router alone, is folded into that router.
 *
 * Demands are those of a rate of 1 Gb/s, so a routing's congestion, its greatest load over
 * capacity, is the reciprocal of the rate that it carries. */
#ifndef WEFT_ANALYSIS_THROUGHPUT_GRAPH_H
#define WEFT_ANALYSIS_THROUGHPUT_GRAPH_H

#include "base/adjacency.h"
#include "network/symmetry/orbits.h"
#include "network/traffic/traffic.h"

struct flow_hop {
    uint32_t to, arc;
};

typedef ADJACENCY(struct flow_hop) flow_adjacency;

struct flow_graph {
    const weft_network *network;
    const weft_traffic *traffic;

    uint32_t vertex_count, arc_count;
    uint32_t *original; /* each vertex's number in the network */
    bool *forwards;
    flow_adjacency out, in; /* hop a of `out` is arc a, in order of port */
    uint32_t *tail;
    double *capacity;

    uint32_t *home;   /* by vertex of the network; WEFT_NONE if it takes no part */
    uint32_t *arc_of; /* by channel; WEFT_NONE if in no arc */
    /* By channel: the rate at which a pendant fills it, whatever the routing; else INFINITY. */
    double *pendant_gbps;

    /* There is `pair_rate` between any two endpoints, and the rest is listed. */
    uint32_t *endpoints; /* how many each vertex stands for */
    double pair_rate;
    size_t demand_count;
    ADJACENCY(struct demand) demands; /* by source */

    double *sent, *received; /* to and from other vertices */
    uint32_t source_count, *sources;
    /* If there are generators, `sources` has just the lowest of each orbit, which sends for all. */
    struct orbits orbits;
};

/** False if memory ran out. O(V + E + demands). */
bool flow_graph_init(struct flow_graph *graph, const weft_network *network,
                     const weft_traffic *traffic, pool *memory);

/** Fills in what each other vertex is to receive from `source`. O(V + its demands). */
void flow_graph_demands(const struct flow_graph *graph, uint32_t source, double *wanted);

/** Gives each arc the mean value of its orbit. Of loads from `sources`, this makes the loads of a
 * routing from every source. O(E). */
void flow_graph_average(const struct flow_graph *graph, double *values);

/** The first endpoint of the network that a vertex stands for. O(V). */
uint32_t flow_graph_endpoint(const struct flow_graph *graph, uint32_t vertex);

#endif
