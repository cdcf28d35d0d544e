#include "analysis/bisection/graph.h"

#include "base/adjacency.h"
#include "base/search.h"

#include <math.h>
#include <stdlib.h>

/* The most units in all channels together. Sums of them are exact in a double. */
#define MOST_UNITS 0x1p50

struct cut_edge {
    uint32_t from, to;
    int64_t out, in;
};

/** Whether a product is a whole number, but for the error of writing decimals in binary. */
static bool is_whole(double value)
{
    return value >= 0.5 && fabs(value - round(value)) <= value * 0x1p-50;
}

/** Takes the largest multiple of times / over Gb/s that divides every bandwidth, if one does. */
static bool try_unit(struct cut_model *model, const weft_network *network, double times,
                     double over)
{
    int64_t divisor = 0;
    double total = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        double units = channel_gbps(network, c) * over / times;
        total += units;
        if (!is_whole(units) || total > MOST_UNITS)
            return false;
        divisor = greatest_common_divisor(llround(units), divisor);
    }
    model->gbps_times = times * (double)MAX(divisor, 1);
    model->gbps_over = over;
    model->commensurate = true;
    return true;
}

static void choose_unit(struct cut_model *model, const weft_network *network)
{
    for (int64_t over = 1; over <= 1000000000; over *= 10) {
        /* Rates after 64b/66b line coding, such as FDR's, come in elevenths. */
        if (try_unit(model, network, 1, (double)over) ||
            try_unit(model, network, 1, 11 * (double)over))
            return;
    }
    double slowest = INFINITY, total = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        slowest = fmin(slowest, channel_gbps(network, c));
        total += channel_gbps(network, c);
    }
    if (try_unit(model, network, slowest, 1))
        return;
    /* Dividing by a power of two is exact, so rounding down is safe. */
    model->gbps_times = ldexp(1, ilogb(total / MOST_UNITS) + 1);
    model->gbps_over = 1;
}

static int64_t channel_units(const struct cut_model *model, const weft_network *network,
                             uint32_t channel)
{
    double units = channel_gbps(network, channel) * model->gbps_over / model->gbps_times;
    return (int64_t)(model->commensurate ? round(units) : floor(units));
}

static int compare_edges(const void *left, const void *right)
{
    const struct cut_edge *a = left, *b = right;
    return THREE_WAY(a->to, b->to);
}

/** Lists each pair of neighbours once, from its lower vertex. Returns how many there are. */
static uint32_t merge_channels(const struct cut_model *model, const weft_network *network,
                               uint32_t *edge_to, struct cut_edge *edges)
{
    uint32_t count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint32_t start = count, outputs = out_degree(network, v);
        for (uint32_t i = 0, incident = incident_count(network, v); i < incident; i++) {
            uint32_t c = incident_channel(network, v, i), other = channel_other_end(network, c, v);
            if (other <= v)
                continue;
            if (edge_to[other] <= start) {
                edges[count++] = (struct cut_edge){.from = v, .to = other};
                edge_to[other] = count;
            }
            struct cut_edge *edge = &edges[edge_to[other] - 1];
            *(i < outputs ? &edge->out : &edge->in) += channel_units(model, network, c);
        }
        qsort(edges + start, count - start, sizeof *edges, compare_edges);
    }
    return count;
}

static bool is_eulerian(const struct cut_graph *graph)
{
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        int64_t surplus = 0;
        for (uint32_t a = graph->first[v]; a < graph->first[v + 1]; a++)
            surplus += graph->arcs[a].out - graph->arcs[a].in;
        if (surplus)
            return false;
    }
    return true;
}

static bool add_edges(struct cut_graph *graph, const struct cut_edge *edges, uint32_t count,
                      pool *memory)
{
    ADJACENCY(struct cut_arc) lists;
    BUILD_ADJACENCY (&lists, graph->vertex_count, memory) {
        for (const struct cut_edge *e = edges; e < edges + count; e++) {
            adjacency_add(
                &lists, e->from,
                (struct cut_arc){e->to, adjacency_next_place(&lists, e->to), e->out, e->in});
            adjacency_add(&lists, e->to,
                          (struct cut_arc){e->from, adjacency_next_place(&lists, e->from) - 1,
                                           e->in, e->out});
        }
    }
    graph->endpoints = pool_new(memory, uint32_t, graph->vertex_count);
    if (memory->failed)
        return false;
    graph->arc_count = 2 * count;
    graph->first = lists.first;
    graph->arcs = lists.items;
    graph->eulerian = is_eulerian(graph);
    return true;
}

static int compare_kinds(const void *left, const void *right)
{
    const struct pendant_kind *a = left, *b = right;
    return THREE_WAY(a->cost, b->cost);
}

static void find_pendants(struct cut_model *model)
{
    const struct cut_graph *whole = &model->whole;
    for (uint32_t v = 0; v < whole->vertex_count; v++) {
        const struct cut_arc *arc = &whole->arcs[whole->first[v]];
        model->pendant[v] =
            cut_degree(whole, v) == 1 && cut_degree(whole, arc->to) > 1 && arc->out && arc->in;
        if (!model->pendant[v])
            model->home[v] = model->core.vertex_count++;
    }
    uint32_t count = 0;
    for (uint32_t v = 0; v < whole->vertex_count; v++) {
        if (!model->pendant[v])
            continue;
        const struct cut_arc *arc = &whole->arcs[whole->first[v]];
        model->home[v] = model->home[arc->to];
        if (whole->endpoints[v])
            model->pendant_kinds[count++].cost = MIN(arc->out, arc->in);
    }
    struct pendant_kind *kinds = model->pendant_kinds;
    qsort(kinds, count, sizeof *kinds, compare_kinds);
    for (uint32_t k = 0; k < count; k++) {
        if (!k || kinds[model->pendant_kind_count - 1].cost != kinds[k].cost)
            kinds[model->pendant_kind_count++].cost = kinds[k].cost;
        kinds[model->pendant_kind_count - 1].count++;
    }
}

static bool fold_pendants(struct cut_model *model, struct cut_edge *edges, pool *memory)
{
    find_pendants(model);
    if (model->core.vertex_count == model->whole.vertex_count) {
        model->core = model->whole;
        return true;
    }
    uint32_t kept = 0;
    for (uint32_t e = 0; e < model->whole.arc_count / 2; e++) {
        uint32_t from = model->home[edges[e].from], to = model->home[edges[e].to];
        if (from != to)
            edges[kept++] = (struct cut_edge){from, to, edges[e].out, edges[e].in};
    }
    if (!add_edges(&model->core, edges, kept, memory))
        return false;
    for (uint32_t v = 0; v < model->whole.vertex_count; v++)
        model->core.endpoints[model->home[v]] += model->whole.endpoints[v];
    model->core.endpoint_count = model->whole.endpoint_count;
    return true;
}

bool cut_model_init(struct cut_model *model, const weft_network *network, pool *memory)
{
    g_auto(pool) scratch = {0};
    uint32_t *edge_to = pool_new(&scratch, uint32_t, network->vertex_count);
    struct cut_edge *edges = pool_new(&scratch, struct cut_edge, network->channel_count);
    *model = (struct cut_model){
        .whole.vertex_count = network->vertex_count,
        .whole.endpoint_count = network->counts.endpoints,
        .home = pool_new(memory, uint32_t, network->vertex_count),
        .pendant = pool_new(memory, bool, network->vertex_count),
        .pendant_kinds = pool_new(memory, struct pendant_kind, network->counts.endpoints),
    };
    if (scratch.failed || memory->failed)
        return false;
    choose_unit(model, network);
    if (!add_edges(&model->whole, edges, merge_channels(model, network, edge_to, edges), memory))
        return false;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        model->whole.endpoints[v] = is_endpoint(network, v);
    return fold_pendants(model, edges, memory);
}

int64_t cut_capacity(const struct cut_graph *graph, const bool *side)
{
    int64_t capacity = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        for (uint32_t a = graph->first[v]; side[v] && a < graph->first[v + 1]; a++)
            capacity += side[graph->arcs[a].to] ? 0 : graph->arcs[a].out;
    }
    return capacity;
}
