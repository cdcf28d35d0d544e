/* Traffic between hubs and endpoints, spread over shortest paths. */
#include "analysis/bisection/bisection.h"
#include "base/context.h"
#include "base/error.h"

#include <omp.h>
#include <stdatomic.h>
#include <string.h>

/* Keeps the weight of the paths to a vertex clear of underflow. */
#define LEAST_WEIGHT 1e-100

/* Visits to arcs that are worth a thread, and that pass between reports of progress. */
#define WORK_PER_CHUNK 200000

struct path_visit {
    uint32_t level;     /* from 1; 0 if not reached */
    uint32_t first_arc; /* the one that reached it */
    double weight;      /* of the shortest paths to it */
    int64_t amount;     /* that must arrive here and has no arc yet */
};

/** An arc on a shortest path, with the weight of the paths that end with it. */
struct path_arc {
    uint32_t from, arc;
    double weight;
};

/** One thread's state. */
struct spreader {
    const struct cut_graph *graph;
    const double *preference;
    struct path_visit *visits;
    uint32_t *queue;
    struct path_arc *steps;
    uint64_t *loads;
};

/** Lists the arcs on shortest paths from `source`, nearest first, and returns their number. Weights
 * are rescaled at each level, since the number of paths can exceed any double. */
static uint32_t find_paths(struct spreader *work, uint32_t source, int direction)
{
    const struct cut_graph *graph = work->graph;
    struct path_visit *visits = work->visits;
    memset(visits, 0, graph->vertex_count * sizeof *visits);
    visits[source] = (struct path_visit){.level = 1, .weight = 1};
    work->queue[0] = source;
    uint32_t queued = 1, steps = 0;
    for (uint32_t i = 0, level = 2; i < queued; level++) {
        double heaviest = 0;
        for (uint32_t j = i; j < queued; j++)
            heaviest = MAX(heaviest, visits[work->queue[j]].weight);
        for (uint32_t level_end = queued; i < level_end; i++) {
            uint32_t v = work->queue[i];
            double weight = MAX(visits[v].weight / heaviest, LEAST_WEIGHT);
            for (uint32_t a = graph->first[v], end = graph->first[v + 1]; a < end; a++) {
                struct path_visit *next = &visits[graph->arcs[a].to];
                if (next->level && next->level != level)
                    continue;
                double preference = work->preference[arc_used(graph, a, direction)];
                if (preference == 0)
                    continue;
                if (!next->level) {
                    *next = (struct path_visit){.level = level, .first_arc = a};
                    work->queue[queued++] = graph->arcs[a].to;
                }
                work->steps[steps] = (struct path_arc){v, a, weight * preference};
                next->weight += work->steps[steps++].weight;
            }
        }
    }
    return steps;
}

/** Adds one direction of a hub's traffic to the loads. Returns how much of it has no path. */
static uint64_t spread(struct spreader *work, const struct hub *hub, int direction)
{
    const struct cut_graph *graph = work->graph;
    uint32_t steps = find_paths(work, hub->vertex, direction);
    uint64_t undelivered = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        work->visits[v].amount = (int64_t)(hub->weight * graph->endpoints[v]);
        undelivered += work->visits[v].level ? 0 : work->visits[v].amount;
    }
    /* Farthest first, each arc takes its share of what is left, and the last one all of it. */
    while (steps-- > 0) {
        const struct path_arc *step = &work->steps[steps];
        struct path_visit *to = &work->visits[graph->arcs[step->arc].to];
        int64_t amount = to->amount;
        if (step->arc != to->first_arc && step->weight < to->weight)
            amount = MIN(amount, (int64_t)((double)amount * (step->weight / to->weight)));
        to->weight -= step->weight;
        to->amount -= amount;
        work->visits[step->from].amount += amount;
        work->loads[arc_used(graph, step->arc, direction)] += amount;
    }
    return undelivered;
}

static void spread_hub(struct spreader *work, struct hub *hub)
{
    uint64_t outward = spread(work, hub, OUTWARD);
    uint64_t inward = work->graph->eulerian ? 0 : spread(work, hub, INWARD);
    hub->undelivered = MAX(outward, inward);
}

static struct spreader *create_spreaders(const struct cut_graph *graph, const double *preference,
                                         int count, pool *memory)
{
    double *widths = pool_new(memory, double, preference ? 0 : graph->arc_count);
    struct spreader *spreaders = pool_new(memory, struct spreader, count);
    for (uint32_t a = 0; a < graph->arc_count && !preference && !memory->failed; a++)
        widths[a] = (double)arc_width(graph, a);
    for (int t = 0; t < count && !memory->failed; t++) {
        spreaders[t] = (struct spreader){
            .graph = graph,
            .preference = preference ? preference : widths,
            .visits = pool_new(memory, struct path_visit, graph->vertex_count),
            .queue = pool_new(memory, uint32_t, graph->vertex_count),
            .steps = pool_new(memory, struct path_arc, graph->arc_count / 2),
            .loads = pool_new(memory, uint64_t, graph->arc_count),
        };
    }
    return spreaders;
}

weft_status traffic_spread(struct hub_traffic *traffic, struct bisector *search,
                           double progress_from, double progress_to, weft_error *error)
{
    const struct cut_graph *graph = &search->model.core;
    uint32_t chunk = WORK_PER_CHUNK / (graph->vertex_count + graph->arc_count) + 1;
    int threads = MIN(context_threads(search->context), (int)(traffic->hub_count / chunk) + 1);
    g_auto(pool) memory = {0};
    struct spreader *spreaders = create_spreaders(graph, traffic->preference, threads, &memory);
    if (memory.failed)
        return weft_out_of_memory(error);

    atomic_bool stopped = false;
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (uint32_t first = 0; first < traffic->hub_count; first += chunk) {
        int thread = omp_get_thread_num();
        double done = (progress_to - progress_from) * first / traffic->hub_count;
        if (thread == 0 && !bisector_continues(search, progress_from + done))
            stopped = true;
        for (uint32_t h = first; h < MIN(first + chunk, traffic->hub_count); h++) {
            if (stopped)
                traffic->hubs[h] = (struct hub){0};
            else
                spread_hub(&spreaders[thread], &traffic->hubs[h]);
        }
    }
    traffic->all_pairs &= !stopped;
    memset(traffic->loads, 0, search->symmetry.class_count * sizeof *traffic->loads);
    for (int t = 0; t < threads; t++) {
        for (uint32_t a = 0; a < graph->arc_count; a++)
            traffic->loads[search->symmetry.class_of[a]] += spreaders[t].loads[a];
    }
    return WEFT_OK;
}
