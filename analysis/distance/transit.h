/* A network as a plain directed graph whose paths are just those that packets may take. A router is
 * one vertex. A host is two, one that only sends and one that only receives. */
#ifndef WEFT_ANALYSIS_DISTANCE_TRANSIT_H
#define WEFT_ANALYSIS_DISTANCE_TRANSIT_H

#include "base/adjacency.h"
#include "network/network.h"
#include "solvers/igraph.h"

/** An endpoint or, in a graph of the routers alone, a router. */
struct terminal_ends {
    uint32_t sender, receiver;
};

typedef struct transit_graph {
    const weft_network *network;
    /* The routers come first. */
    uint32_t vertex_count, router_count;
    uint32_t *origin; /* by vertex: the network's */

    /* Arcs first[v]..<first[v + 1] leave v. */
    uint32_t arc_count;
    struct arc_ends *arcs;
    uint32_t *first;
    adjacency entering; /* the arcs into each vertex */

    uint32_t link_count;
    uint32_t *link;         /* by arc */
    uint32_t *link_channel; /* by link, rising: its channel, or the lower of its two */
    bool two_way;           /* every link is */

    uint32_t terminal_count;
    struct terminal_ends *terminals;
    pool memory;
} transit_graph;

/** `members` are whole components, in rising order; NULL stands for every vertex. False if memory
 * ran out. O(V + E log V) in the members. */
bool transit_graph_init(transit_graph *graph, const weft_network *network, const uint32_t *members,
                        uint32_t member_count, bool routers_only);

void transit_graph_clear(transit_graph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(transit_graph, transit_graph_clear)

/** The arcs that leave a vertex or, `backward`, that enter it. */
static inline uint32_t transit_degree(const transit_graph *graph, uint32_t vertex, bool backward)
{
    const uint32_t *first = backward ? graph->entering.first : graph->first;
    return first[vertex + 1] - first[vertex];
}

static inline uint32_t transit_arc(const transit_graph *graph, uint32_t vertex, uint32_t index,
                                   bool backward)
{
    return backward ? graph->entering.items[graph->entering.first[vertex] + index]
                    : graph->first[vertex] + index;
}

static inline uint32_t transit_neighbour(const transit_graph *graph, uint32_t vertex,
                                         uint32_t index, bool backward)
{
    const struct arc_ends *arc = &graph->arcs[transit_arc(graph, vertex, index, backward)];
    return backward ? arc->from : arc->to;
}

/** What one search or flow costs, in the units that budgets are stated in. */
static inline double transit_size(const transit_graph *graph)
{
    return 32.0 + graph->vertex_count + graph->arc_count;
}

#endif
