/* Reweighted routing: block Frank-Wolfe descent on the sum over arcs of use^(power + 1), where use
 * is load over capacity. A block's sources take the lightest paths under the sum's gradient, and
 * the block moves as far toward those as helps. The power rises as the descent settles, so that the
 * sum comes to stand for the greatest use. The weights, averaged, give the dual bound. */
#include "analysis/throughput/throughput.h"

#include <math.h>
#include <string.h>

enum {
    FIRST_SQUARINGS = 3,
    MOST_SQUARINGS = 13,
    MOST_ROUNDS = 10000, /* rounding_error() allows for this many */
    CUT_TRIALS = 8,
    HEAP_WORK = 24, /* for each vertex of a search, in arcs */
};

#define MOST_WORK 6e8
#define FIRST_GAP 0.005
#define LAST_GAP 0.02
#define TIMED_GAP 1e-5
/* Keeps weights clear of the subnormal numbers, and makes idle arcs prefer short paths. */
#define LEAST_WEIGHT 1e-9

static const weft_info reweighted = {"reweighted",
                                     "a routing improved by reweighting the channels"};
static const weft_info dual = {"dual", "shortest paths under the reweighting's channel weights"};

/** An arc's use, and how a full step would change it, as shares of the congestion. */
struct arc_shift {
    double use, change;
};

struct descent {
    struct flow_search *search;
    unsigned squarings; /* the power is 2^squarings */
    double congestion, work;
    double *target, *mean_weights; /* by arc */
    struct arc_shift *shifts;
    /* Over a round, two reasons for the gap: what better paths would save, and what a higher power
     * would. */
    double detours, softness;
};

static inline double raised(double share, unsigned squarings)
{
    for (unsigned i = 0; i < squarings; i++)
        share *= share;
    return share;
}

/** The share of the congestion below which an arc's weight is negligible. */
static double idle_share(unsigned squarings)
{
    double share = LEAST_WEIGHT;
    for (unsigned i = 0; i < squarings; i++)
        share = sqrt(share);
    return share;
}

/** Returns the weights' total cost for the present loads. */
static double set_weights(struct descent *descent)
{
    struct flow_search *search = descent->search;
    const struct flow_graph *graph = &search->graph;
    double *weights = search->weights, congestion = 0, supply = 0, cost = 0;
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        weights[a] = search->load[a] / graph->capacity[a];
        congestion = MAX(congestion, weights[a]);
    }
    double idle = idle_share(descent->squarings), scale = 1 / congestion;
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        double share = weights[a] * scale;
        weights[a] = share > idle ? raised(share, descent->squarings) : LEAST_WEIGHT;
        supply += weights[a];
    }
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        weights[a] /= graph->capacity[a] * supply;
        descent->mean_weights[a] += weights[a];
        cost += weights[a] * search->load[a];
    }
    descent->congestion = congestion;
    return cost;
}

static double slope(struct descent *descent, size_t count, double step)
{
    double idle = idle_share(descent->squarings), sum = 0;
    for (size_t i = 0; i < count; i++) {
        double share = descent->shifts[i].use + step * descent->shifts[i].change;
        if (share > idle)
            sum += descent->shifts[i].change * raised(share, descent->squarings);
    }
    descent->work += 2.0 * count;
    return sum;
}

/** How far to move from `present` toward the target: to near where the slope turns upward. */
static double best_step(struct descent *descent, const double *present)
{
    const struct flow_graph *graph = &descent->search->graph;
    double idle = idle_share(descent->squarings);
    size_t count = 0;
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        double scale = 1 / (graph->capacity[a] * descent->congestion);
        struct arc_shift shift = {descent->search->load[a] * scale,
                                  (descent->target[a] - present[a]) * scale};
        descent->shifts[count] = shift;
        count += shift.change != 0 && shift.use + MAX(shift.change, 0) > idle;
    }
    double low = 1, high = 1;
    while (slope(descent, count, low) > 0) {
        high = low;
        low /= 4;
        if (low < 1e-7)
            return 0;
    }
    for (int i = 0; i < 3 && low < high; i++) {
        double middle = sqrt(low * high);
        *(slope(descent, count, middle) > 0 ? &high : &low) = middle;
    }
    return sqrt(low * high);
}

static double search_work(const struct flow_graph *graph)
{
    return graph->arc_count + (double)HEAP_WORK * graph->vertex_count;
}

static void improve_block(struct descent *descent, uint32_t block)
{
    struct flow_search *search = descent->search;
    const struct flow_graph *graph = &search->graph;
    double *present = search->block_loads + (size_t)block * graph->arc_count;
    double cost = set_weights(descent);
    descent->softness += (1 - cost / descent->congestion) / search->block_count;
    memset(descent->target, 0, graph->arc_count * sizeof *descent->target);
    for (uint32_t i = block; i < graph->source_count; i += search->block_count) {
        paths_by_weight(&search->paths, graph->sources[i], search->weights);
        flow_graph_demands(graph, graph->sources[i], search->paths.wanted);
        paths_carry(&search->paths, descent->target);
        descent->work += search_work(graph);
    }
    flow_graph_average(graph, descent->target);
    double step = best_step(descent, present), saving = 0;
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        saving += search->weights[a] * (present[a] - descent->target[a]);
        double mixed = (1 - step) * present[a] + step * descent->target[a];
        search->load[a] += mixed - present[a];
        present[a] = mixed < 1e-200 ? 0 : mixed;
    }
    descent->detours += saving / descent->congestion;
    descent->work += 6.0 * graph->arc_count;
}

/** The more work has been done, the wider a gap will do. */
static bool is_close(const struct descent *descent)
{
    double spent = descent->work / MOST_WORK;
    double enough = FIRST_GAP + (LAST_GAP - FIRST_GAP) * MIN(spent * spent, 1);
    return search_gap(descent->search) <=
           (effort_is_timed(&descent->search->effort) ? TIMED_GAP : enough);
}

static bool goes_on(struct descent *descent)
{
    struct flow_search *search = descent->search;
    if (!search_continues(search, descent->work / MOST_WORK))
        return false;
    return !is_close(descent) && descent->work < effort_limit(&search->effort, MOST_WORK);
}

/* The running loads have gathered rounding errors, so the bound comes from a fresh sum. */
static void run_round(struct descent *descent)
{
    struct flow_search *search = descent->search;
    descent->detours = descent->softness = 0;
    for (uint32_t b = 0; b < search->block_count && goes_on(descent); b++)
        improve_block(descent, b);
    search_sum_blocks(search);
    search_offer_routing(search, search->load, &reweighted);
    if (descent->softness > 0.75 * descent->detours && descent->squarings < MOST_SQUARINGS)
        descent->squarings++;
}

/** The heaviest of every CUT_TRIALS-th arc, from `first` on. */
static uint32_t heavy_arc(const struct descent *descent, uint32_t first)
{
    uint32_t count = descent->search->graph.arc_count, heaviest = first % count;
    for (uint32_t a = heaviest; a < count; a += CUT_TRIALS)
        heaviest = descent->mean_weights[a] > descent->mean_weights[heaviest] ? a : heaviest;
    return heaviest;
}

static weft_status check_weights(struct descent *descent, uint32_t round, weft_error *error)
{
    struct flow_search *search = descent->search;
    const struct flow_graph *graph = &search->graph;
    for (uint32_t i = 0; i < CUT_TRIALS; i++) {
        uint32_t root =
            graph->sources[(i * graph->source_count / CUT_TRIALS + round) % graph->source_count];
        search_offer_balls(search, descent->mean_weights, root);
        search_offer_divide(search, heavy_arc(descent, i));
    }
    if (!is_close(descent))
        TRY(search_offer_weights(search, descent->mean_weights, &dual, error));
    descent->work += (graph->source_count + 2 * CUT_TRIALS) * search_work(graph);
    /* Earlier rounds fade, since their weights were further from the best. */
    for (uint32_t a = 0; a < graph->arc_count; a++)
        descent->mean_weights[a] /= 4;
    return WEFT_OK;
}

weft_status route_by_reweighting(struct flow_search *search, weft_error *error)
{
    const struct flow_graph *graph = &search->graph;
    bool affordable =
        graph->source_count * search_work(graph) < effort_limit(&search->effort, MOST_WORK);
    if (!search->block_count || !affordable)
        return WEFT_OK;
    g_auto(pool) memory = {0};
    struct descent descent = {
        .search = search,
        .squarings = FIRST_SQUARINGS,
        .target = pool_new(&memory, double, graph->arc_count),
        .mean_weights = pool_new(&memory, double, graph->arc_count),
        .shifts = pool_new(&memory, struct arc_shift, graph->arc_count),
    };
    if (memory.failed)
        return weft_out_of_memory(error);
    search_sum_blocks(search);
    for (uint32_t round = 1, next_check = 2; round <= MOST_ROUNDS && goes_on(&descent); round++) {
        run_round(&descent);
        if (round == next_check || !goes_on(&descent)) {
            TRY(check_weights(&descent, round, error));
            next_check += 3 + round / 4;
        }
    }
    return WEFT_OK;
}
