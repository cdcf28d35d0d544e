/* A whole grid's routing in dimension order, with its loads counted in closed form. */
#include "network/grid.h"
#include "analysis/throughput/throughput.h"

#include <math.h>

/** Whether the graph is all routers, each with the same uniform traffic, and nothing has failed. */
static bool is_homogeneous(const struct flow_graph *graph)
{
    const weft_counts *counts = &graph->network->counts;
    bool same =
        !graph->traffic->demands.count && !counts->failed_channels && !counts->failed_vertices;
    for (uint32_t v = 0; same && v < graph->vertex_count; v++)
        same = graph->forwards[v] && graph->endpoints[v] == graph->endpoints[0];
    return same;
}

/** The ordered pairs of a line that use its channel after position `low`, in one direction. Round a
 * ring they go the shorter way, and split where the ways tie. */
static double pairs_on_line(const struct grid_side *side, uint32_t low)
{
    double length = side->length;
    if (side->wraps)
        return floor(length / 2) * ceil(length / 2) / 2;
    return (low + 1) * (length - 1 - low);
}

/* In dimension order, each pair of positions on a line of k routers stands for V / k pairs. */
weft_status route_by_dimension(struct flow_search *search, weft_error *error)
{
    static const weft_info method = {"dimension-order", "shortest paths in dimension order"};
    const struct flow_graph *graph = &search->graph;
    if (!is_homogeneous(graph))
        return WEFT_OK;
    g_auto(pool) memory = {0};
    struct grid grid;
    TRY(grid_recognise(graph->network, &memory, &grid, error));
    if (!grid.rank || !grid.two_way)
        return WEFT_OK;
    double each = graph->pair_rate * graph->endpoints[0] * graph->endpoints[0];
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        uint32_t tail = graph->original[graph->tail[a]];
        uint32_t head = graph->original[graph->out.items[a].to];
        for (uint32_t d = 0; d < grid.rank; d++) {
            uint32_t from = grid_coordinate(&grid, graph->network, tail, d);
            uint32_t to = grid_coordinate(&grid, graph->network, head, d);
            if (from != to)
                search->load[a] = pairs_on_line(&grid.sides[d], MIN(from, to)) * each *
                                  graph->vertex_count / grid.sides[d].length;
        }
    }
    search_offer_routing(search, search->load, &method);
    return WEFT_OK;
}
