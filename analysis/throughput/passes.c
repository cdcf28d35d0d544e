/* Passes over every source, on threads. Each block is summed by one thread in a fixed order. */
#include "analysis/throughput/throughput.h"
#include "base/parallel.h"

#include <math.h>
#include <string.h>

/* In units of pass_work(): the most for the one pass that gives a routing, and for any other. */
#define MOST_PASS_WORK 5e9
#define MOST_SPARE_PASS_WORK 1e8

enum {
    MOST_BLOCKS = 128,
    MOST_BLOCK_LOADS = 1 << 23,
    PROBES = 8,
};

const weft_info distance_bound = {"distance", "shortest paths would fill every channel"};

struct source_pass {
    struct flow_search *search;
    const double *weights; /* to find the cost under these, and not to route */
    double costs[MOST_BLOCKS];
    uint32_t stranded[MOST_BLOCKS]; /* one more than a source that lacks a path */
};

struct pass_worker {
    pool memory;
    struct paths paths;
};

static uint32_t count_blocks(const struct flow_graph *graph)
{
    uint32_t fitting = CLAMP(MOST_BLOCK_LOADS / (graph->arc_count + 1), 1, MOST_BLOCKS);
    return MIN(graph->source_count, fitting);
}

static weft_status start_worker(void *data, void *state, weft_error *error)
{
    struct pass_worker *worker = state;
    paths_init(&worker->paths, &((struct source_pass *)data)->search->graph, &worker->memory);
    return worker->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

static void finish_worker(void *data G_GNUC_UNUSED, void *state)
{
    pool_clear(&((struct pass_worker *)state)->memory);
}

static weft_status pass_block(void *data, void *state, size_t block,
                              weft_error *error G_GNUC_UNUSED)
{
    struct source_pass *pass = data;
    const struct flow_graph *graph = &pass->search->graph;
    struct paths *paths = &((struct pass_worker *)state)->paths;
    for (uint32_t i = block; i < graph->source_count; i += count_blocks(graph)) {
        uint32_t source = graph->sources[i];
        if (pass->weights)
            paths_by_weight(paths, source, pass->weights);
        else
            paths_by_hops(paths, &graph->out, source);
        flow_graph_demands(graph, source, paths->wanted);
        if (paths_stranded(paths) != WEFT_NONE) {
            pass->stranded[block] = source + 1;
            break;
        }
        pass->costs[block] += paths_cost(paths);
        if (!pass->weights)
            paths_carry(paths, pass->search->block_loads + block * graph->arc_count);
    }
    if (!pass->weights)
        flow_graph_average(graph, pass->search->block_loads + block * graph->arc_count);
    return WEFT_OK;
}

/** `cost` is left 0 if the pass was stopped or some traffic has no path. */
static weft_status run_pass(struct source_pass *pass, double *cost, weft_error *error)
{
    struct flow_search *search = pass->search;
    struct parallel_job job = {
        .item_count = count_blocks(&search->graph),
        .data = pass,
        .worker_size = sizeof(struct pass_worker),
        .start = start_worker,
        .step = pass_block,
        .finish = finish_worker,
    };
    weft_context context = search_context(search);
    *cost = 0;
    weft_status status = parallel_run(&job, &context, error);
    if (status != WEFT_OK)
        return status == WEFT_INTERRUPTED ? WEFT_OK : status;
    for (size_t b = 0; b < job.item_count; b++) {
        if (pass->stranded[b] && search_check_stranded(search, pass->stranded[b] - 1))
            return WEFT_OK;
    }
    for (size_t b = 0; b < job.item_count; b++)
        *cost += pass->costs[b];
    return WEFT_OK;
}

weft_status search_offer_weights(struct flow_search *search, double *weights,
                                 const weft_info *method, weft_error *error)
{
    flow_graph_average(&search->graph, weights);
    double cost;
    TRY(run_pass(&(struct source_pass){.search = search, .weights = weights}, &cost, error));
    search_offer_cost(search, weights, cost, method);
    return WEFT_OK;
}

void search_sum_blocks(struct flow_search *search)
{
    size_t arcs = search->graph.arc_count;
    memset(search->load, 0, arcs * sizeof *search->load);
    for (size_t b = 0; b < search->block_count; b++) {
        for (size_t a = 0; a < arcs; a++)
            search->load[a] += search->block_loads[b * arcs + a];
    }
}

/* An optimal routing's busiest arcs often prove it so. */
static weft_status offer_busiest(struct flow_search *search, double congestion, weft_error *error)
{
    static const weft_info busiest = {"busiest", "the traffic cannot avoid the busiest channels"};
    const struct flow_graph *graph = &search->graph;
    uint32_t first = 0;
    for (uint32_t a = graph->arc_count; a-- > 0;) {
        search->weights[a] = search->load[a] >= graph->capacity[a] * congestion * (1 - 1e-9);
        first = search->weights[a] > 0 ? a : first;
    }
    search_offer_divide(search, first);
    bool affordable = pass_work(graph) <= effort_limit(&search->effort, MOST_SPARE_PASS_WORK);
    if (!affordable || !search_continues(search, 0))
        return WEFT_OK;
    return search_offer_weights(search, search->weights, &busiest, error);
}

/* Judged by a few searches, since one ends as soon as it has reached every vertex. */
bool search_affords_even_split(struct flow_search *search)
{
    const struct flow_graph *graph = &search->graph;
    if (pass_work(graph) <= effort_limit(&search->effort, MOST_PASS_WORK))
        return true;
    double work = 0;
    for (uint64_t i = 0; i < PROBES; i++) {
        paths_by_hops(&search->paths, &graph->out,
                      graph->sources[i * graph->source_count / PROBES]);
        work += search->paths.arcs_visited + 4.0 * graph->vertex_count;
    }
    return work / PROBES * graph->source_count <= MOST_PASS_WORK;
}

/** Leaves the routing in the blocks, if it is complete. */
weft_status route_by_even_split(struct flow_search *search, weft_error *error)
{
    static const weft_info method = {"even-split", "an even split over all shortest paths"};
    const struct flow_graph *graph = &search->graph;
    if (!search_affords_even_split(search))
        return WEFT_OK;
    search->block_loads =
        pool_new(search->memory, double, (size_t)count_blocks(graph) * graph->arc_count);
    if (!search->block_loads)
        return weft_out_of_memory(error);
    double hops;
    TRY(run_pass(&(struct source_pass){.search = search}, &hops, error));
    search->block_count = hops > 0 ? count_blocks(graph) : 0;
    if (!search->block_count)
        return WEFT_OK;

    for (uint32_t a = 0; a < graph->arc_count; a++)
        search->weights[a] = 1;
    search_offer_cost(search, search->weights, hops, &distance_bound);
    search_sum_blocks(search);
    double congestion = search_offer_routing(search, search->load, &method);
    return search_continues(search, 0) ? offer_busiest(search, congestion, error) : WEFT_OK;
}
