/* Upper bounds from cuts: the traffic that leaves a set of vertices must fit on the arcs that do.
 * This is the dual bound with weight 1 on those arcs, and it needs no search for paths. */
#include "analysis/throughput/throughput.h"
#include "network/grid.h"

#include <math.h>
#include <string.h>

static const weft_info cut_bound = {"cut", "the traffic across a cut fills its channels"};

/** Counts the cut out of the vertices whose rank is, or else is not, at most `last`. */
static void offer_cut(struct flow_search *search, const uint32_t *rank, uint32_t last, bool outward)
{
    const struct flow_graph *graph = &search->graph;
    double inside = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        inside += rank[v] <= last ? graph->endpoints[v] : 0;
    double crossing = inside * (graph->network->counts.endpoints - inside) * graph->pair_rate;
    for (size_t i = 0; i < graph->demand_count; i++) {
        const struct demand *demand = &graph->demands.items[i];
        if ((rank[demand->source] <= last) == outward &&
            (rank[demand->destination] <= last) != outward)
            crossing += demand->rate;
    }
    for (uint32_t a = 0; a < graph->arc_count; a++)
        search->cut_weights[a] = (rank[graph->tail[a]] <= last) == outward &&
                                 (rank[graph->out.items[a].to] <= last) != outward;
    search_offer_cost(search, search->cut_weights, crossing, &cut_bound);
}

static void tally_changes(const struct flow_graph *graph, const uint32_t *rank,
                          struct cut_change *changes)
{
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        changes[rank[v]].endpoints += graph->endpoints[v];
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        uint32_t from = rank[graph->tail[a]], to = rank[graph->out.items[a].to];
        changes[MIN(from, to)].capacity[from < to] += graph->capacity[a];
        changes[MAX(from, to)].capacity[from < to] -= graph->capacity[a];
    }
    for (size_t i = 0; i < graph->demand_count; i++) {
        uint32_t from = rank[graph->demands.items[i].source],
                 to = rank[graph->demands.items[i].destination];
        changes[MIN(from, to)].traffic[from < to] += graph->demands.items[i].rate;
        changes[MAX(from, to)].traffic[from < to] -= graph->demands.items[i].rate;
    }
}

/** Offers the tightest of the cuts between lower and higher ranks. O(V + E + demands). */
static void sweep(struct flow_search *search, uint32_t rank_count)
{
    const struct flow_graph *graph = &search->graph;
    struct cut_change *changes = memset(search->changes, 0, rank_count * sizeof *changes);
    tally_changes(graph, search->rank, changes);
    struct cut_change cut = {0};
    double best = search->upper;
    uint32_t best_last = WEFT_NONE;
    bool best_outward = false;
    for (uint32_t last = 0; last + 1 < rank_count; last++) {
        cut.endpoints += changes[last].endpoints;
        double pairs = cut.endpoints * (graph->network->counts.endpoints - cut.endpoints);
        for (int outward = 1; outward >= 0; outward--) {
            cut.capacity[outward] += changes[last].capacity[outward];
            cut.traffic[outward] += changes[last].traffic[outward];
            double crossing = cut.traffic[outward] + pairs * graph->pair_rate;
            /* An empty cut, but for rounding, is for search_check_stranded() to find. */
            if (crossing > 1e-9 && cut.capacity[outward] > 1e-9 &&
                cut.capacity[outward] < best * crossing) {
                best = cut.capacity[outward] / crossing;
                best_last = last;
                best_outward = outward;
            }
        }
    }
    if (best_last != WEFT_NONE)
        offer_cut(search, search->rank, best_last, best_outward);
}

void search_offer_balls(struct flow_search *search, const double *weights, uint32_t root)
{
    const struct flow_graph *graph = &search->graph;
    struct paths *paths = &search->paths;
    uint32_t *rank = search->rank;
    paths_by_weight(paths, root, weights);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        rank[v] = paths->reached;
    for (uint32_t i = 0; i < paths->reached; i++) {
        uint32_t v = paths->order[i];
        rank[v] = i && !graph->forwards[v] ? rank[graph->tail[paths->parent_arc[v]]] : i;
    }
    sweep(search, paths->reached + 1);
}

void search_offer_divide(struct flow_search *search, uint32_t arc)
{
    const struct flow_graph *graph = &search->graph;
    const double *distance = search->paths.distance;
    uint32_t *rank = search->rank;
    paths_by_hops(&search->paths, &graph->out, graph->tail[arc]);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        rank[v] = fmin(distance[v], graph->vertex_count);
    paths_by_hops(&search->paths, &graph->out, graph->out.items[arc].to);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        rank[v] = (rank[v] >= distance[v]) + (rank[v] > distance[v]);
    sweep(search, 3);
}

weft_status cut_along_grid(struct flow_search *search, weft_error *error)
{
    const struct flow_graph *graph = &search->graph;
    g_auto(pool) memory = {0};
    struct grid grid;
    TRY(grid_recognise(graph->network, &memory, &grid, error));
    uint32_t *rank = memset(search->rank, 0, graph->vertex_count * sizeof *rank);
    for (uint32_t d = 0; d < grid.rank; d++) {
        for (uint32_t v = 0; v < graph->vertex_count; v++) {
            if (graph->forwards[v])
                rank[v] = grid_coordinate(&grid, graph->network, graph->original[v], d);
        }
        for (uint32_t a = 0; a < graph->arc_count; a++) {
            if (!graph->forwards[graph->tail[a]])
                rank[graph->tail[a]] = rank[graph->out.items[a].to];
        }
        sweep(search, MAX(grid.sides[d].length, graph->vertex_count));
    }
    return WEFT_OK;
}

static double vertex_limit(const struct flow_graph *graph, uint32_t vertex, bool outward)
{
    const flow_adjacency *hops = outward ? &graph->out : &graph->in;
    double capacity = 0, traffic = outward ? graph->sent[vertex] : graph->received[vertex];
    for (uint32_t h = hops->first[vertex]; h < hops->first[vertex + 1]; h++)
        capacity += graph->capacity[hops->items[h].arc];
    return traffic > 0 ? capacity / traffic : INFINITY;
}

static uint32_t a_sender_to(const struct flow_graph *graph, uint32_t vertex)
{
    for (size_t i = 0; i < graph->demand_count; i++) {
        if (graph->demands.items[i].destination == vertex)
            return graph->demands.items[i].source;
    }
    return graph->sources[graph->sources[0] == vertex];
}

/* Takes all the vertices that tie, so that the bottleneck names them all. Their arcs in one
 * direction are distinct, and the traffic of each must pay for one of its own. */
weft_status cut_at_vertices(struct flow_search *search, weft_error *error G_GNUC_UNUSED)
{
    static const weft_info full = {"vertex", "the links of one vertex are full"};
    const struct flow_graph *graph = &search->graph;
    if (!graph->source_count || search_check_stranded(search, graph->sources[0]))
        return WEFT_OK;
    for (int outward = 1; outward >= 0; outward--) {
        const flow_adjacency *hops = outward ? &graph->out : &graph->in;
        double least = INFINITY, traffic = 0;
        for (uint32_t v = 0; v < graph->vertex_count; v++) {
            least = fmin(least, vertex_limit(graph, v, outward));
            if (least == 0 && search_check_stranded(search, outward ? v : a_sender_to(graph, v)))
                return WEFT_OK;
        }
        for (uint32_t v = 0; v < graph->vertex_count; v++) {
            bool ties = vertex_limit(graph, v, outward) <= least;
            traffic += ties ? (outward ? graph->sent : graph->received)[v] : 0;
            for (uint32_t h = hops->first[v]; h < hops->first[v + 1]; h++)
                search->weights[hops->items[h].arc] = ties;
        }
        search_offer_cost(search, search->weights, traffic, &full);
    }
    return WEFT_OK;
}
