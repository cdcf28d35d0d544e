/* Distances between all pairs of endpoints: shares the batches among threads and adds them up. */
#include "analysis/distance/distance.h"

#include "analysis/distance/search.h"
#include "base/context.h"
#include "base/error.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>

/* Finding the orbits takes about as long as this many sweeps over the arcs, for 512 sources each.
 */
#define SWEEPS_WORTH_FOLDING 1500
/* The most visits to arcs that it may take. */
#define SYMMETRY_WORK 2e8

struct survey {
    const weft_network *network;
    const weft_context *context;
    struct distance_graph graph;
    struct distance_budget budget;
    uint32_t depth; /* of the search from one source */
    int thread_count;
    struct distance_search *searches; /* by thread */
    uint64_t *batch_pairs;
};

static bool measure_depth(struct survey *survey)
{
    const struct distance_graph *graph = &survey->graph;
    g_auto(pool) scratch = {0};
    struct distance_search search;
    distance_search_init(&search, graph, &scratch);
    if (scratch.failed)
        return false;
    if (graph->source_count)
        distance_search_source(&search, &graph->sources[0]);
    for (uint32_t d = 0; d <= graph->vertex_count; d++)
        survey->depth = search.histogram[d] ? d : survey->depth;
    return true;
}

static bool choose_sources(struct survey *survey)
{
    struct distance_graph *graph = &survey->graph;
    if (!distance_graph_init(graph, survey->network) || !measure_depth(survey))
        return false;
    double sweeps = graph->source_count * fmin(1, (double)survey->depth / BATCH_SOURCES);
    bool folds = sweeps > SWEEPS_WORTH_FOLDING ||
                 sweeps * graph->out.first[graph->vertex_count] > survey->budget.plain_work;
    if (folds && !distance_graph_fold(graph, survey->context, SYMMETRY_WORK))
        return false;
    return distance_graph_batch(graph);
}

static bool is_affordable(const struct survey *survey)
{
    const struct distance_graph *graph = &survey->graph;
    bool two_way = network_is_two_way(survey->network);
    double sweeps = 0;
    for (uint32_t b = 0; b < graph->batch_count; b++)
        sweeps += distance_batch_sweeps(&graph->batches[b], survey->depth, two_way);
    return sweeps * graph->out.first[graph->vertex_count] <= survey->budget.most_work;
}

static bool prepare(struct survey *survey)
{
    struct distance_graph *graph = &survey->graph;
    survey->thread_count = MAX(1, MIN(context_threads(survey->context), (int)graph->batch_count));
    survey->searches = pool_new(&graph->memory, struct distance_search, survey->thread_count);
    survey->batch_pairs = pool_new(&graph->memory, uint64_t, graph->batch_count);
    for (int t = 0; t < survey->thread_count && !graph->memory.failed; t++)
        distance_search_init(&survey->searches[t], graph, &graph->memory);
    return !graph->memory.failed;
}

/** False if it was interrupted. */
static bool search_batches(struct survey *survey)
{
    const struct distance_graph *graph = &survey->graph;
    atomic_bool stopped = false;
#pragma omp parallel num_threads(survey->thread_count)
    {
        JOIN_TEAM;
        /* A copy, so that threads do not write to one cache line. */
        struct distance_search search = survey->searches[omp_get_thread_num()];
#pragma omp for schedule(dynamic)
        for (uint32_t b = 0; b < graph->batch_count; b++) {
            if (!context_progress(survey->context, "distances", (double)b / graph->batch_count))
                stopped = true;
            if (stopped)
                continue;
            search.pairs = 0;
            distance_search_batch(&search, &graph->batches[b]);
            survey->batch_pairs[b] = search.pairs;
        }
    }
    return !stopped;
}

static weft_distances *summarise(const struct survey *survey)
{
    uint64_t endpoints = survey->network->counts.endpoints;
    uint64_t *histogram = survey->searches[0].histogram;
    weft_distances summary = {
        .pairs = endpoints * (endpoints - 1),
        .unreachable_from = WEFT_NONE,
        .unreachable_to = WEFT_NONE,
    };
    uint64_t reachable = 0;
    double hops = 0;
    for (uint32_t d = 0; d <= survey->graph.vertex_count; d++) {
        for (int t = 1; t < survey->thread_count; t++)
            histogram[d] += survey->searches[t].histogram[d];
        if (d == 0)
            histogram[d] -= endpoints;
        if (histogram[d])
            summary.diameter = d;
        reachable += histogram[d];
        hops += (double)histogram[d] * d;
    }
    summary.unreachable = summary.pairs - reachable;
    summary.mean = reachable ? hops / (double)reachable : NAN;

    size_t bytes = ((size_t)summary.diameter + 1) * sizeof *histogram;
    weft_distances *distances = g_try_malloc(sizeof summary + bytes);
    if (distances) {
        *distances = summary;
        distances->histogram = memcpy(distances + 1, histogram, bytes);
    }
    return distances;
}

static bool reaches_all(const struct survey *survey, uint32_t batch)
{
    const struct batch *b = &survey->graph.batches[batch];
    uint64_t senders = 0;
    for (uint32_t s = b->first; s < b->first + b->count; s++)
        senders += survey->graph.sources[s].endpoints;
    return survey->batch_pairs[batch] == senders * survey->network->counts.endpoints;
}

/* Repeats, a source at a time, the first batch that fell short. */
static void find_unreachable_pair(const struct survey *survey, weft_distances *distances)
{
    const struct distance_graph *graph = &survey->graph;
    struct distance_search *search = &survey->searches[0];
    uint32_t batch = 0;
    while (reaches_all(survey, batch))
        batch++;
    memset(search->visited_by, 0, graph->vertex_count * sizeof *search->visited_by);
    for (uint32_t s = graph->batches[batch].first; s < graph->source_count; s++) {
        const struct source *source = &graph->sources[s];
        distance_search_source(search, source);
        for (uint32_t v = 0; v < survey->network->vertex_count; v++) {
            if (is_endpoint(survey->network, v) && search->visited_by[graph->place[v]] != source) {
                distances->unreachable_from = source->vertex;
                distances->unreachable_to = v;
                return;
            }
        }
    }
}

static weft_status measure(struct survey *survey, weft_distances **distances, weft_error *error)
{
    if (!choose_sources(survey))
        return weft_out_of_memory(error);
    if (!is_affordable(survey))
        return WEFT_OK;
    if (!prepare(survey))
        return weft_out_of_memory(error);
    if (!search_batches(survey))
        return weft_interrupted(error);
    *distances = summarise(survey);
    if (!*distances)
        return weft_out_of_memory(error);
    if ((*distances)->unreachable)
        find_unreachable_pair(survey, *distances);
    return WEFT_OK;
}

weft_status distances_within(const weft_network *network, const weft_context *context,
                             struct distance_budget budget, uint32_t *least_diameter,
                             weft_distances **distances, weft_error *error)
{
    struct survey survey = {.network = network, .context = context, .budget = budget};
    *distances = NULL;
    weft_status status = measure(&survey, distances, error);
    *least_diameter = survey.depth;
    pool_clear(&survey.graph.memory);
    return status;
}

weft_status weft_measure_distances(const weft_network *network,
                                   const weft_distance_options *options, weft_distances **distances,
                                   weft_error *error)
{
    weft_distance_options settings =
        options ? *options : (weft_distance_options)WEFT_DISTANCE_OPTIONS_INIT;
    uint32_t least_diameter;
    return distances_within(network, settings.context, (struct distance_budget){INFINITY, INFINITY},
                            &least_diameter, distances, error);
}

void weft_distances_destroy(weft_distances *distances)
{
    g_free(distances);
}
