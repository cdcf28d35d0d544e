/* The bounds of traffic.h that use shortest paths. They differ in their hubs and preferences. */
#include "analysis/bisection/bisection.h"
#include "base/context.h"
#include "base/error.h"
#include "base/random.h"

#include <math.h>

/* Work is counted in vertices and arcs of the core, once for each hub and direction. */
#define ROUTING_WORK 4e8
#define EVENING_WORK 1e8

/* Of the toll that evening puts on an arc. */
#define MOMENTUM 0.85
#define MOST_TOLL 60

enum {
    MOST_ROUNDS = 600,
    /* Evening ends after this many rounds in a row that gain under 0.01%. */
    PATIENCE = 30,
};

static double work_per_hub(const struct cut_graph *graph)
{
    return graph_size(graph) * direction_count(graph);
}

/** Makes a hub of each orbit whose vertices have a share, with a weight in proportion. */
static bool choose_hubs(struct hub_traffic *traffic, const struct bisector *search,
                        const uint32_t *shares, pool *memory)
{
    const struct cut_graph *graph = &search->model.core;
    *traffic = (struct hub_traffic){
        .hubs = pool_new(memory, struct hub, graph->vertex_count),
        .loads = pool_new(memory, wide, search->symmetry.class_count),
        .all_pairs = shares == graph->endpoints,
    };
    if (memory->failed)
        return false;
    uint64_t total = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        total += shares[v];
    uint64_t quantum = MAX(1, MOST_TRAFFIC / graph->endpoint_count / MAX(total, 1));
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        uint64_t weight = quantum * shares[v] * search->symmetry.orbits.vertices.size[v];
        if (weight)
            traffic->hubs[traffic->hub_count++] = (struct hub){v, weight};
    }
    return true;
}

static uint32_t affordable_hubs(const struct bisector *search)
{
    double count = bisector_budget(search, ROUTING_WORK) / work_per_hub(&search->model.core);
    return (uint32_t)MIN(count + 1, UINT32_MAX);
}

static void sample_hubs(struct hub_traffic *traffic, const struct bisector *search, uint32_t count)
{
    struct random random = random_stream(context_seed(search->context), 1);
    count = MIN(count, traffic->hub_count);
    for (uint32_t h = 0; h < count; h++) {
        struct hub *other = &traffic->hubs[h + random_below(&random, traffic->hub_count - h)];
        struct hub chosen = *other;
        *other = traffic->hubs[h];
        traffic->hubs[h] = chosen;
    }
    traffic->hub_count = count;
    traffic->all_pairs = false;
}

/** Routes the traffic and offers its bound. */
static weft_status try_traffic(struct hub_traffic *traffic, struct bisector *search,
                               double progress_from, double progress_to, weft_error *error)
{
    bool all_pairs = traffic->all_pairs;
    TRY(traffic_spread(traffic, search, progress_from, progress_to, error));
    if (!bisector_offer_bound(search, traffic_bound(traffic, search)))
        return WEFT_OK;
    if (all_pairs && !traffic->all_pairs)
        search->lower_method = &sampled_pairs_bound;
    struct cut_evidence *evidence = &search->evidence;
    evidence->traffic = (struct hub_traffic){
        .hubs = pool_copy(&evidence->memory, traffic->hubs, traffic->hub_count, sizeof(struct hub)),
        .hub_count = traffic->hub_count,
        .all_pairs = traffic->all_pairs,
    };
    if (traffic->preference)
        evidence->traffic.preference = pool_copy(&evidence->memory, traffic->preference,
                                                 search->model.core.arc_count, sizeof(double));
    return evidence->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

/** Routes from as many of the hubs as the effort allows. */
static weft_status try_sample(struct bisector *search, const uint32_t *shares, weft_error *error)
{
    g_auto(pool) memory = {0};
    struct hub_traffic traffic;
    if (!choose_hubs(&traffic, search, shares, &memory))
        return weft_out_of_memory(error);
    sample_hubs(&traffic, search, affordable_hubs(search));
    return try_traffic(&traffic, search, 0, 1, error);
}

/** Sets `top` to 1 for the vertices farthest from any endpoint, if any have none, else to 0. */
static void mark_top_level(const struct cut_graph *graph, uint32_t *top, uint32_t *queue)
{
    uint32_t *level = top, queued = 0, highest = 2;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        level[v] = graph->endpoints[v] > 0;
        if (level[v])
            queue[queued++] = v;
    }
    for (uint32_t i = 0; i < queued; i++) {
        for (uint32_t a = graph->first[queue[i]]; a < graph->first[queue[i] + 1]; a++) {
            uint32_t to = graph->arcs[a].to;
            if (!level[to]) {
                highest = level[to] = level[queue[i]] + 1;
                queue[queued++] = to;
            }
        }
    }
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        top[v] = level[v] == highest;
}

/* With every pair routed by way of the top switches, a pair's share of an upward channel depends on
 * its source alone, and of a downward one on its destination. So these are the loads of any
 * permutation, and one of those sends floor(N / 2) endpoints' whole traffic across the cut. */
static weft_status route_worst_permutation(struct bisector *search, weft_error *error)
{
    const struct cut_graph *graph = &search->model.core;
    g_auto(pool) memory = {0};
    uint32_t *top = pool_new(&memory, uint32_t, graph->vertex_count);
    uint32_t *queue = pool_new(&memory, uint32_t, graph->vertex_count);
    if (memory.failed)
        return weft_out_of_memory(error);
    mark_top_level(graph, top, queue);
    return try_sample(search, top, error);
}

const struct bisection_method worst_permutation_bound = {
    .info = {"worst-permutation", "the worst permutation, routed by way of the top switches"},
    .deadline = 1,
    .run = route_worst_permutation,
};

static weft_status route_all_pairs(struct bisector *search, weft_error *error)
{
    g_auto(pool) memory = {0};
    struct hub_traffic traffic;
    if (!choose_hubs(&traffic, search, search->model.core.endpoints, &memory))
        return weft_out_of_memory(error);
    if (traffic.hub_count > affordable_hubs(search))
        return WEFT_OK;
    search->all_pairs_routed = true;
    return try_traffic(&traffic, search, 0, 1, error);
}

const struct bisection_method all_pairs_bound = {
    .info = {"all-pairs", "all pairs, routed evenly over their shortest paths"},
    .deadline = 1,
    .run = route_all_pairs,
};

static weft_status route_sampled_pairs(struct bisector *search, weft_error *error)
{
    return search->all_pairs_routed ? WEFT_OK
                                    : try_sample(search, search->model.core.endpoints, error);
}

const struct bisection_method sampled_pairs_bound = {
    .info = {"sampled-pairs", "a sample of the endpoints, routed to and from all the others"},
    .deadline = 1,
    .run = route_sampled_pairs,
};

/* Evening is gradient ascent, with momentum, on a toll for each class of arcs. A toll rises while
 * its class is more congested than a routing that proved the best cut least could let it be. */
struct toll_ascent {
    struct bisector *search;
    struct hub_traffic traffic;
    double *toll, *velocity;
    double step;
};

static double congestion(const struct toll_ascent *work, uint32_t class)
{
    wide load = work->traffic.loads[class];
    return load ? 2 * (double)load / (double)work->search->symmetry.class_capacity[class] : 0;
}

/** The capacity of the classes, each weighted by the square of its excess over `target`. */
static double overload(const struct toll_ascent *work, double target)
{
    const struct core_symmetry *symmetry = &work->search->symmetry;
    double sum = 0;
    for (uint32_t c = 0; c < symmetry->class_count; c++) {
        double excess = MAX(congestion(work, c) / target - 1, 0);
        sum += excess * excess * (double)symmetry->class_capacity[c];
    }
    return sum;
}

/** About e to the power of minus `toll`, but the same with every maths library. */
static double discount(double toll)
{
    double factor = 1 / (1 + toll / 256);
    for (int i = 0; i < 8; i++)
        factor *= factor;
    return factor;
}

static void adjust_tolls(struct toll_ascent *work, double target, double momentum)
{
    const struct core_symmetry *symmetry = &work->search->symmetry;
    const struct cut_graph *graph = &work->search->model.core;
    for (uint32_t c = 0; c < symmetry->class_count; c++) {
        double busy = congestion(work, c), excess = 2 * (busy - target) / (busy + target);
        double toll = work->toll[c] + momentum * work->velocity[c] + work->step * excess;
        toll = CLAMP(toll, 0, MOST_TOLL);
        work->velocity[c] = toll - work->toll[c];
        work->toll[c] = toll;
    }
    for (uint32_t a = 0; a < graph->arc_count; a++)
        work->traffic.preference[a] =
            (double)arc_width(graph, a) * discount(work->toll[symmetry->class_of[a]]);
}

static weft_status even_out(struct toll_ascent *work, double rounds, weft_error *error)
{
    struct bisector *search = work->search;
    double previous = INFINITY, best = INFINITY, allowed = bisector_budget(search, rounds);
    adjust_tolls(work, 1, 0);
    for (int round = 0, idle = 0; idle < PATIENCE && bisector_affords(search, round + 1, rounds);
         round++) {
        TRY(try_traffic(&work->traffic, search, round / allowed, (round + 1) / allowed, error));
        double target =
            (double)traffic_crossing(&work->traffic, &search->model) / (double)search->upper;
        double excess = target > 0 ? overload(work, target) : 0;
        if (excess == 0)
            break;
        idle = excess < best * 0.9999 ? 0 : idle + 1;
        best = idle ? best : excess;
        work->step = excess > previous ? work->step * 0.7 : MIN(work->step * 1.03, 4);
        adjust_tolls(work, target, excess > previous ? 0 : MOMENTUM);
        previous = excess;
    }
    return WEFT_OK;
}

static weft_status route_evened_pairs(struct bisector *search, weft_error *error)
{
    const struct cut_graph *graph = &search->model.core;
    g_auto(pool) memory = {0};
    struct toll_ascent work = {
        .search = search,
        .toll = pool_new(&memory, double, search->symmetry.class_count),
        .velocity = pool_new(&memory, double, search->symmetry.class_count),
        .step = 0.5,
    };
    double *preference = pool_new(&memory, double, graph->arc_count);
    if (!choose_hubs(&work.traffic, search, graph->endpoints, &memory))
        return weft_out_of_memory(error);
    work.traffic.preference = preference;
    /* Sorting the classes costs about as much as routing from a few more hubs. */
    double rounds = EVENING_WORK / (work_per_hub(graph) * (work.traffic.hub_count + 8));
    if (search->symmetry.class_count < 2 || !bisector_affords(search, 2, rounds))
        return WEFT_OK;
    return even_out(&work, MIN(rounds, MOST_ROUNDS), error);
}

const struct bisection_method evened_pairs_bound = {
    .info = {"evened-pairs", "all pairs, routed over shortest paths with the loads evened out"},
    .deadline = 0.4,
    .costly = true,
    .run = route_evened_pairs,
};
