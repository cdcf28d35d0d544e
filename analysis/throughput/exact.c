/* The linear program: minimise the congestion, with one commodity for each source. Neither half of
 * the solver's answer is trusted. Its flows are recounted, and its prices become weights. */
#include "analysis/throughput/throughput.h"
#include "solvers/linear_program.h"

#include <math.h>
#include <string.h>

enum {
    MOST_COLUMNS = 4200,
    MOST_STEPS = 20000,
};

static const weft_info solver_flows = {"linear-program", "the linear program's flows, recounted"};
static const weft_info solver_prices = {"linear-program", "the linear program's dual, recomputed"};

static bool may_use(const struct flow_graph *graph, uint32_t source, uint32_t arc)
{
    uint32_t tail = graph->tail[arc];
    return (tail == source || graph->forwards[tail]) && graph->out.items[arc].to != source;
}

/** One row limits all the arcs of an orbit together. */
static uint32_t row_of(const struct flow_graph *graph, uint32_t arc)
{
    return graph->orbits.generator_count ? graph->orbits.arcs.lowest[arc] : arc;
}

/* Column i * arcs + a is the flow of source i on it. */
static void formulate(struct flow_search *search, linear_program *program)
{
    const struct flow_graph *graph = &search->graph;
    double *wanted = search->paths.wanted, fastest = 0;
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        linear_add_row(program, -INFINITY, 0);
        fastest = MAX(fastest, graph->capacity[a]);
    }
    for (uint32_t i = 0; i < graph->source_count; i++) {
        uint32_t source = graph->sources[i], rows = program->rows.count;
        flow_graph_demands(graph, source, wanted);
        for (uint32_t v = 0; v < graph->vertex_count; v++)
            linear_add_row(program, v == source ? -INFINITY : wanted[v], INFINITY);
        for (uint32_t a = 0; a < graph->arc_count; a++) {
            struct linear_column flow = {.most = may_use(graph, source, a) ? INFINITY : 0};
            uint32_t column = linear_add_column(program, flow);
            linear_add_term(program, row_of(graph, a), column, 1);
            linear_add_term(program, rows + graph->out.items[a].to, column, 1);
            linear_add_term(program, rows + graph->tail[a], column, -1);
        }
    }
    uint32_t congestion = linear_add_column(program, (struct linear_column){0, INFINITY, 1});
    for (uint32_t a = 0; a < graph->arc_count; a++)
        linear_add_term(program, row_of(graph, a), congestion, -graph->capacity[a] / fastest);
}

/* What the flows fail to deliver is sent along fast paths, since even a rounding error can be more
 * than a slow arc carries. */
static void recount(struct flow_search *search, const double *flows)
{
    const struct flow_graph *graph = &search->graph;
    double *missing = search->paths.wanted;
    for (uint32_t a = 0; a < graph->arc_count; a++)
        search->weights[a] = 1 / graph->capacity[a];
    memset(search->load, 0, graph->arc_count * sizeof *search->load);
    for (uint32_t i = 0; i < graph->source_count; i++) {
        uint32_t source = graph->sources[i];
        paths_by_weight(&search->paths, source, search->weights);
        flow_graph_demands(graph, source, missing);
        for (uint32_t a = 0; a < graph->arc_count; a++) {
            double flow = may_use(graph, source, a) ? fmax(flows[i * graph->arc_count + a], 0) : 0;
            search->load[a] += flow;
            missing[graph->out.items[a].to] -= flow;
            missing[graph->tail[a]] += flow;
        }
        for (uint32_t v = 0; v < graph->vertex_count; v++)
            missing[v] = v == source ? 0 : fmax(missing[v], 0);
        paths_carry(&search->paths, search->load);
    }
    flow_graph_average(graph, search->load);
    search_offer_routing(search, search->load, &solver_flows);
}

static bool may_continue(void *data, uint64_t steps)
{
    struct flow_search *search = data;
    return search_continues(search, (double)steps / MOST_STEPS) && steps < MOST_STEPS;
}

static weft_status solve(struct flow_search *search, bool rational, weft_error *error)
{
    const struct flow_graph *graph = &search->graph;
    g_auto(linear_program) program = {0};
    formulate(search, &program);
    g_auto(pool) memory = {0};
    struct linear_search solution = {
        .may_continue = may_continue,
        .data = search,
        .values = pool_new(&memory, double, program.columns.count),
        .prices = pool_new(&memory, double, program.rows.count),
        .rational = rational,
    };
    if (memory.failed)
        return weft_out_of_memory(error);
    TRY(linear_minimise(&program, &solution, error));
    if (!solution.found)
        return WEFT_OK;
    for (uint32_t a = 0; a < graph->arc_count; a++)
        search->weights[a] = fmax(-solution.prices[row_of(graph, a)], 0);
    TRY(search_offer_weights(search, search->weights, &solver_prices, error));
    recount(search, solution.values);
    return WEFT_OK;
}

/* Where bandwidths span many decades, the solver's tolerances hide whole links. Rational arithmetic
 * then closes the gap. */
weft_status solve_flow_program(struct flow_search *search, weft_error *error)
{
    const struct flow_graph *graph = &search->graph;
    if ((double)graph->source_count * MAX(graph->arc_count, graph->vertex_count) > MOST_COLUMNS)
        return WEFT_OK;
    for (uint32_t i = 0; i < graph->source_count; i++) {
        if (search_check_stranded(search, graph->sources[i]))
            return WEFT_OK;
    }
    TRY(solve(search, false, error));
    if (search_gap(search) > EXACT_GAP / 2 && search_continues(search, 0))
        TRY(solve(search, true, error));
    return WEFT_OK;
}
