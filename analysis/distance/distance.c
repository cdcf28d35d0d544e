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

struct distance_job {
    const weft_network *network;
    const weft_context *context;
    struct distance_graph graph;
    struct distance_budget budget;
    uint32_t depth; /* of the search from one source */
    int thread_count;
    struct distance_search *searches; /* by thread */
    uint64_t *batch_pairs;
};

static bool measure_depth(struct distance_job *job)
{
    const struct distance_graph *graph = &job->graph;
    g_auto(pool) scratch = {0};
    struct distance_search search;
    distance_search_init(&search, graph, &scratch);
    if (scratch.failed)
        return false;
    if (graph->source_count)
        distance_search_source(&search, &graph->sources[0]);
    for (uint32_t d = 0; d <= graph->vertex_count; d++)
        job->depth = search.histogram[d] ? d : job->depth;
    return true;
}

static bool is_affordable(const struct distance_job *job)
{
    const struct distance_graph *graph = &job->graph;
    bool two_way = network_is_two_way(job->network);
    double sweeps = 0;
    for (uint32_t b = 0; b < graph->batch_count; b++)
        sweeps += distance_batch_sweeps(&graph->batches[b], job->depth, two_way);
    return sweeps * graph->out.first[graph->vertex_count] <= job->budget.most_work;
}

/** False if it was interrupted. */
static bool search_batches(struct distance_job *job)
{
    const struct distance_graph *graph = &job->graph;
    atomic_bool stopped = false;
#pragma omp parallel num_threads(job->thread_count)
    {
        JOIN_TEAM;
        /* A copy, so that threads do not write to one cache line. */
        struct distance_search search = job->searches[omp_get_thread_num()];
#pragma omp for schedule(dynamic)
        for (uint32_t b = 0; b < graph->batch_count; b++) {
            if (!context_progress(job->context, "distances", (double)b / graph->batch_count))
                stopped = true;
            if (stopped)
                continue;
            search.pairs = 0;
            distance_search_batch(&search, &graph->batches[b]);
            job->batch_pairs[b] = search.pairs;
        }
    }
    return !stopped;
}

static weft_distances *summarise(const struct distance_job *job)
{
    uint64_t endpoints = job->network->counts.endpoints;
    uint64_t *histogram = job->searches[0].histogram;
    weft_distances summary = {
        .pairs = endpoints * (endpoints - 1),
        .unreachable_from = WEFT_NONE,
        .unreachable_to = WEFT_NONE,
    };
    uint64_t reachable = 0;
    double hops = 0;
    for (uint32_t d = 0; d <= job->graph.vertex_count; d++) {
        for (int t = 1; t < job->thread_count; t++)
            histogram[d] += job->searches[t].histogram[d];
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

static bool reaches_all(const struct distance_job *job, uint32_t batch)
{
    const struct source_batch *b = &job->graph.batches[batch];
    uint64_t senders = 0;
    for (uint32_t s = b->first; s < b->first + b->count; s++)
        senders += job->graph.sources[s].endpoints;
    return job->batch_pairs[batch] == senders * job->network->counts.endpoints;
}

/* Repeats, a source at a time, the first batch that fell short. */
static void find_unreachable_pair(const struct distance_job *job, weft_distances *distances)
{
    const struct distance_graph *graph = &job->graph;
    struct distance_search *search = &job->searches[0];
    uint32_t batch = 0;
    while (reaches_all(job, batch))
        batch++;
    memset(search->visited_by, 0, graph->vertex_count * sizeof *search->visited_by);
    for (uint32_t s = graph->batches[batch].first; s < graph->source_count; s++) {
        const struct source_class *source = &graph->sources[s];
        distance_search_source(search, source);
        for (uint32_t v = 0; v < job->network->vertex_count; v++) {
            if (is_endpoint(job->network, v) && search->visited_by[graph->place[v]] != source) {
                distances->unreachable_from = source->vertex;
                distances->unreachable_to = v;
                return;
            }
        }
    }
}

static weft_status measure(struct distance_job *job, weft_distances **distances, weft_error *error)
{
    struct distance_graph *graph = &job->graph;
    if (!distance_graph_init(graph, job->network) || !measure_depth(job))
        return weft_out_of_memory(error);
    double sweeps = graph->source_count * fmin(1, (double)job->depth / BATCH_SOURCES);
    bool folds = sweeps > SWEEPS_WORTH_FOLDING ||
                 sweeps * graph->out.first[graph->vertex_count] > job->budget.plain_work;
    if ((folds && !distance_graph_fold(graph, job->context, SYMMETRY_WORK)) ||
        !distance_graph_batch(graph))
        return weft_out_of_memory(error);
    if (!is_affordable(job))
        return WEFT_OK;

    job->thread_count = MAX(1, MIN(context_threads(job->context), (int)graph->batch_count));
    job->searches = pool_new(&graph->memory, struct distance_search, job->thread_count);
    job->batch_pairs = pool_new(&graph->memory, uint64_t, graph->batch_count);
    for (int t = 0; t < job->thread_count && !graph->memory.failed; t++)
        distance_search_init(&job->searches[t], graph, &graph->memory);
    if (graph->memory.failed)
        return weft_out_of_memory(error);
    if (!search_batches(job))
        return weft_interrupted(error);
    *distances = summarise(job);
    if (!*distances)
        return weft_out_of_memory(error);
    if ((*distances)->unreachable)
        find_unreachable_pair(job, *distances);
    return WEFT_OK;
}

weft_status distances_within(const weft_network *network, const weft_context *context,
                             struct distance_budget budget, uint32_t *least_diameter,
                             weft_distances **distances, weft_error *error)
{
    struct distance_job job = {.network = network, .context = context, .budget = budget};
    *distances = NULL;
    weft_status status = measure(&job, distances, error);
    *least_diameter = job.depth;
    pool_clear(&job.graph.memory);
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
