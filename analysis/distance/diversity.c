/* Path diversity: how many shortest paths, and how many link-disjoint paths, join a pair. */
#include "analysis/distance/transit.h"
#include "base/context.h"
#include "base/error.h"
#include "base/random.h"

#include <math.h>
#include <string.h>
#include <weft/distances.h>

/* Budgets are in units of transit_size(). */
#define SEARCH_BUDGET 4e7
#define FLOW_BUDGET 6e5

enum {
    LEAST_SAMPLE = 4,
    MOST_SAMPLED_PAIRS = 256,
};

struct path_search {
    uint32_t *queue, *depth;
    double *paths;
};

/* `mean` holds the sum until finish_counts(). */
static void count_pair(weft_path_counts *counts, double paths)
{
    if (paths == 0)
        return;
    counts->least = counts->pairs ? MIN(counts->least, paths) : paths;
    counts->most = MAX(counts->most, paths);
    counts->mean += paths;
    counts->pairs++;
}

static void finish_counts(weft_path_counts *counts)
{
    if (counts->pairs)
        counts->mean /= (double)counts->pairs;
    else
        counts->least = counts->mean = counts->most = NAN;
}

static void search_from(const transit_graph *graph, uint32_t source, struct path_search *search)
{
    uint32_t *depth = search->depth, queued = 1;
    double *paths = search->paths;
    memset(paths, 0, graph->vertex_count * sizeof *paths);
    memset(depth, 0, graph->vertex_count * sizeof *depth);
    search->queue[0] = source;
    depth[source] = 1;
    paths[source] = 1;
    for (uint32_t i = 0; i < queued; i++) {
        uint32_t v = search->queue[i], next = depth[v] + 1;
        for (uint32_t a = graph->first[v]; a < graph->first[v + 1]; a++) {
            uint32_t to = graph->arcs[a].to;
            if (!depth[to]) {
                depth[to] = next;
                search->queue[queued++] = to;
            }
            if (depth[to] == next)
                paths[to] += paths[v];
        }
    }
}

static weft_status count_shortest(const transit_graph *graph, const weft_context *context,
                                  weft_path_counts *counts, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t terminals = graph->terminal_count, *order = pool_new(&scratch, uint32_t, terminals);
    struct path_search search = {pool_new(&scratch, uint32_t, graph->vertex_count),
                                 pool_new(&scratch, uint32_t, graph->vertex_count),
                                 pool_new(&scratch, double, graph->vertex_count)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    uint32_t sources = MIN(terminals, MAX(LEAST_SAMPLE, SEARCH_BUDGET / transit_size(graph)));
    for (uint32_t t = 0; t < terminals; t++)
        order[t] = t;
    struct random random = random_stream(context_seed(context), 0);
    counts->sampled = sources < terminals;
    random_shuffle(&random, order, terminals, counts->sampled ? sources : 0);
    for (uint32_t s = 0; s < sources; s++) {
        if (!context_progress(context, "shortest paths", (double)s / sources))
            return weft_interrupted(error);
        search_from(graph, graph->terminals[order[s]].sender, &search);
        for (uint32_t t = 0; t < terminals; t++) {
            if (t != order[s])
                count_pair(counts, search.paths[graph->terminals[t].receiver]);
        }
    }
    finish_counts(counts);
    return WEFT_OK;
}

/** The one router that all of a host's links join, or WEFT_NONE. */
static uint32_t sole_router(const transit_graph *graph, struct terminal_ends host)
{
    if (!transit_degree(graph, host.sender, false) || !transit_degree(graph, host.receiver, true))
        return WEFT_NONE;
    uint32_t router = transit_neighbour(graph, host.sender, 0, false);
    for (int backward = 0; backward < 2; backward++) {
        uint32_t end = backward ? host.receiver : host.sender;
        for (uint32_t i = 0; i < transit_degree(graph, end, backward); i++) {
            if (transit_neighbour(graph, end, i, backward) != router)
                return WEFT_NONE;
        }
    }
    return router < graph->router_count ? router : WEFT_NONE;
}

static uint32_t list_stand_ins(const transit_graph *graph, bool *listed, struct terminal_ends *ends)
{
    uint32_t count = 0;
    for (uint32_t t = 0; t < graph->terminal_count; t++) {
        struct terminal_ends end = graph->terminals[t];
        uint32_t router = end.sender == end.receiver ? WEFT_NONE : sole_router(graph, end);
        if (router != WEFT_NONE)
            end = (struct terminal_ends){router, router};
        if (!listed[end.sender])
            ends[count++] = end;
        listed[end.sender] = true;
    }
    return count;
}

static weft_status count_disjoint(const transit_graph *graph, const weft_context *context,
                                  weft_path_counts *counts, weft_error *error)
{
    g_auto(pool) scratch = {0};
    bool *listed = pool_new(&scratch, bool, graph->vertex_count);
    struct terminal_ends *ends = pool_new(&scratch, struct terminal_ends, graph->terminal_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    g_autoptr(digraph) solver = NULL;
    TRY(digraph_create(graph->vertex_count, graph->arcs, graph->arc_count, &solver, error));

    uint64_t count = list_stand_ins(graph, listed, ends), pairs = count ? count * (count - 1) : 0;
    uint64_t affordable = MAX(LEAST_SAMPLE, FLOW_BUDGET / transit_size(graph));
    counts->sampled = pairs > affordable;
    uint64_t flows = counts->sampled ? MIN(affordable, MOST_SAMPLED_PAIRS) : pairs;
    struct random random = random_stream(context_seed(context), 1);
    for (uint64_t i = 0; i < flows; i++) {
        if (!context_progress(context, "disjoint paths", (double)i / (double)flows))
            return weft_interrupted(error);
        uint64_t pair = counts->sampled ? random_below(&random, pairs) : i;
        uint64_t from = pair % count, to = (from + 1 + pair / count) % count;
        uint32_t paths;
        TRY(digraph_disjoint_paths(solver, ends[from].sender, ends[to].receiver, &paths, error));
        count_pair(counts, paths);
    }
    finish_counts(counts);
    return WEFT_OK;
}

weft_status weft_measure_diversity(const weft_network *network,
                                   const weft_diversity_options *options,
                                   weft_diversity **diversity, weft_error *error)
{
    weft_diversity_options settings =
        options ? *options : (weft_diversity_options)WEFT_DIVERSITY_OPTIONS_INIT;
    *diversity = NULL;
    g_auto(transit_graph) graph = {0};
    if (!transit_graph_init(&graph, network, NULL, 0, false))
        return weft_out_of_memory(error);
    weft_path_counts counts[2] = {0};
    TRY(count_shortest(&graph, settings.context, &counts[0], error));
    TRY(count_disjoint(&graph, settings.context, &counts[1], error));
    *diversity = g_malloc(sizeof **diversity + sizeof counts);
    const weft_path_counts *kept = memcpy(*diversity + 1, counts, sizeof counts);
    **diversity = (weft_diversity){&kept[0], &kept[1]};
    return WEFT_OK;
}

void weft_diversity_destroy(weft_diversity *diversity)
{
    g_free(diversity);
}
