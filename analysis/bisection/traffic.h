/* Lower bounds from routing.
 *
 * A hub is a vertex that sends its weight to every endpoint and receives as much from each.
 * Whichever side of a bisection it is on, one of the two takes that weight across for each endpoint
 * of the other side. So the cut carries floor(N / 2) times the hubs' weight, less what was not
 * delivered, and has at least the capacity of the most congested channels that carry so much.
 *
 * Traffic may pass through hosts, as a cut may. On an Eulerian graph a cut is half of what crosses
 * it in both directions, so hubs only send, and use each link either way. */
#ifndef WEFT_ANALYSIS_BISECTION_TRAFFIC_H
#define WEFT_ANALYSIS_BISECTION_TRAFFIC_H

#include "analysis/bisection/graph.h"

#include <weft/base.h>

__extension__ typedef unsigned __int128 wide;

/* The hubs' weight times the number of endpoints stays below this. */
#define MOST_TRAFFIC (UINT64_C(1) << 60)

enum direction {
    OUTWARD,
    INWARD,
};

/** It stands for its whole orbit, which shares its weight. */
struct hub {
    uint32_t vertex;
    uint64_t weight;
    uint64_t undelivered; /* in the direction where that is more */
    /* By direction and arc; NULL if the traffic follows the preferences. */
    uint64_t *flows[2];
};

/** Amounts are integers and are conserved exactly, so the loads are those of a real routing. */
struct hub_traffic {
    struct hub *hubs;
    uint32_t hub_count;
    /* Every endpoint is a hub, and all have the same weight. */
    bool all_pairs;
    /* By arc. A shortest path's share is in proportion to the product of these. NULL stands for
     * the capacities. */
    double *preference;
    wide *loads; /* by class of arcs */
};

/** Links that are all equally congested. */
struct link_class {
    wide load;
    double capacity, congestion;
};

struct bisector;

static inline int direction_count(const struct cut_graph *graph)
{
    return graph->eulerian ? 1 : 2;
}

/** The arc that traffic uses where a search from its hub follows `arc`. */
static inline uint32_t arc_used(const struct cut_graph *graph, uint32_t arc, int direction)
{
    return direction == INWARD ? graph->arcs[arc].mate : arc;
}

/** In proportion to the capacity that traffic may use along an arc. */
static inline int64_t arc_width(const struct cut_graph *graph, uint32_t arc)
{
    return graph->arcs[arc].out + (graph->eulerian ? graph->arcs[arc].in : 0);
}

/** Spreads the traffic over shortest paths, and fills in the loads. If the search is stopped, the
 * hubs that are left lose their weight. O(hubs * E), shared among threads. */
weft_status traffic_spread(struct hub_traffic *traffic, struct bisector *search,
                           double progress_from, double progress_to, weft_error *error);

/** How much of the traffic every bisection carries. */
uint64_t traffic_crossing(const struct hub_traffic *traffic, const struct cut_model *model);

/** The bound that the loads prove, in the model's units. O(classes log classes). */
int64_t traffic_bound(const struct hub_traffic *traffic, const struct bisector *search);

#endif
