/* The bisection as an integer program, which asks for a cut smaller than the best one known.
 *
 * Column v is 1 if vertex v of the core is inside. Pendant endpoints with the same neighbour and
 * capacities are interchangeable, so one column counts how many of such a bundle are inside. */
#include "analysis/bisection/bisection.h"
#include "base/error.h"
#include "solvers/linear_program.h"

#include <math.h>

/* Work is counted in rows, once for each step of the solver. */
#define SOLVER_WORK 1.2e7

/* Its search grows exponentially with the links of the cut, and seldom ends for a wide one. */
#define WIDE_CUT_WORK 1e6

enum {
    MOST_NARROW_LINKS = 26,
    MOST_EDGES = 400,
    MOST_EDGES_WITH_TIME_LIMIT = 4000,
    /* With more units, one of them would be lost in the solver's tolerances. A larger cut is
     * counted in steps of several units, and rounding each capacity down leaves a lower bound. */
    MOST_CAPACITY = 10000,
};

struct pendant_set {
    uint32_t home, size;
    int64_t out, in;
};

struct cut_program {
    struct bisector *search;
    linear_program *program;
    int64_t step; /* units of capacity in one of the solver's */
    double budget;
    uint32_t balance_row, cost_row;
    uint32_t *bundle_of; /* by pendant endpoint */
    struct pendant_set *bundles;
    uint32_t bundle_count;
};

static bool is_bundled(const struct cut_model *model, uint32_t vertex)
{
    return model->pendant[vertex] && model->whole.endpoints[vertex];
}

/** False if there are more than `most`. */
static bool find_bundles(struct cut_program *work, uint32_t most)
{
    const struct cut_model *model = &work->search->model;
    for (uint32_t v = 0; v < model->whole.vertex_count; v++) {
        if (!is_bundled(model, v))
            continue;
        const struct cut_arc *arc = &model->whole.arcs[model->whole.first[v]];
        struct pendant_set *bundle = work->bundles, *end = bundle + work->bundle_count;
        while (bundle < end &&
               (bundle->home != model->home[v] || bundle->out != arc->out || bundle->in != arc->in))
            bundle++;
        if (bundle == end && work->bundle_count++ == most)
            return false;
        *bundle = (struct pendant_set){model->home[v], bundle->size + 1, arc->out, arc->in};
        work->bundle_of[v] = bundle - work->bundles;
    }
    return true;
}

/** Makes the cut pay `capacity` for each unit by which a * column_a exceeds b * column_b. */
static void charge(struct cut_program *work, int64_t capacity, double a, uint32_t column_a,
                   double b, uint32_t column_b)
{
    /* A capacity that alone rules a cut out need not be any larger. */
    int64_t steps = MIN(capacity, 2 * work->search->upper) / work->step;
    if (!steps)
        return;
    double cost = (double)steps;
    uint32_t excess =
        linear_add_column(work->program, (struct linear_column){0, INFINITY, .cost = cost});
    uint32_t row = linear_add_row(work->program, 0, INFINITY);
    linear_add_term(work->program, row, excess, 1);
    linear_add_term(work->program, row, column_a, -a);
    linear_add_term(work->program, row, column_b, b);
    linear_add_term(work->program, work->cost_row, excess, cost);
}

static void add_vertices(struct cut_program *work)
{
    const struct cut_model *model = &work->search->model;
    for (uint32_t v = 0; v < model->core.vertex_count; v++) {
        /* Where a cut equals its opposite, one vertex can be taken to be inside. */
        double least = v == 0 && model->whole.eulerian;
        linear_add_column(work->program, (struct linear_column){least, 1, .integer = true});
    }
    for (uint32_t b = 0; b < work->bundle_count; b++) {
        struct linear_column inside = {0, work->bundles[b].size, .integer = true};
        linear_add_term(work->program, work->balance_row, linear_add_column(work->program, inside),
                        1);
    }
    for (uint32_t v = 0; v < model->whole.vertex_count; v++) {
        if (model->whole.endpoints[v] && !model->pendant[v])
            linear_add_term(work->program, work->balance_row, model->home[v], 1);
    }
}

static void formulate(struct cut_program *work)
{
    const struct cut_graph *core = &work->search->model.core;
    uint32_t half = core->endpoint_count / 2;
    work->balance_row = linear_add_row(work->program, half, core->endpoint_count - half);
    int64_t known = work->search->upper / work->step;
    work->cost_row = linear_add_row(work->program, -INFINITY, (double)known - 0.75);
    add_vertices(work);
    for (uint32_t v = 0; v < core->vertex_count; v++) {
        for (uint32_t a = core->first[v]; a < core->first[v + 1]; a++)
            charge(work, core->arcs[a].out, 1, v, 1, core->arcs[a].to);
    }
    for (uint32_t b = 0; b < work->bundle_count; b++) {
        const struct pendant_set *bundle = &work->bundles[b];
        charge(work, bundle->out, 1, core->vertex_count + b, bundle->size, bundle->home);
        charge(work, bundle->in, bundle->size, bundle->home, 1, core->vertex_count + b);
    }
}

static bool may_continue(void *data, uint64_t steps)
{
    struct cut_program *work = data;
    return bisector_affords(work->search, (double)(steps * work->program->rows.count),
                            work->budget);
}

static void read_split(const struct cut_program *work, double *values, bool *side)
{
    const struct cut_model *model = &work->search->model;
    double *inside = values + model->core.vertex_count;
    for (uint32_t v = 0; v < model->whole.vertex_count; v++)
        side[v] =
            (is_bundled(model, v) ? inside[work->bundle_of[v]]-- : values[model->home[v]]) > 0.5;
}

static weft_status solve(struct cut_program *work, pool *memory, weft_error *error)
{
    struct bisector *search = work->search;
    formulate(work);
    struct linear_search outcome = {
        .may_continue = may_continue,
        .data = work,
        .values = pool_new(memory, double, work->program->columns.count),
    };
    if (memory->failed)
        return weft_out_of_memory(error);
    TRY(linear_minimise(work->program, &outcome, error));
    int64_t known = search->upper / work->step;
    double optimum = (double)known;
    if (outcome.found) {
        optimum = 0;
        for (size_t i = 0; i < work->program->columns.count; i++)
            optimum += outcome.values[i] * work->program->columns.items[i].cost;
        read_split(work, outcome.values, search->guess);
        bisector_offer_cut(search, search->guess);
    }
    /* The solver is believed only if its optimum is a cut that has been counted here, less what the
     * rounding to steps can take off. */
    int64_t bound = llround(optimum) * work->step;
    int64_t rounding = (work->step - 1) * search->model.whole.arc_count;
    if (outcome.complete && bound <= search->upper && bound + rounding >= search->upper)
        bisector_offer_bound(search, bound);
    return WEFT_OK;
}

static uint32_t count_cut_links(const struct bisector *search)
{
    const struct cut_graph *graph = &search->model.whole;
    uint32_t links = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        for (uint32_t a = graph->first[v]; search->side[v] && a < graph->first[v + 1]; a++)
            links += !search->side[graph->arcs[a].to] && graph->arcs[a].out;
    }
    return links;
}

static weft_status solve_if_small(struct bisector *search, weft_error *error)
{
    const struct cut_model *model = &search->model;
    uint32_t most = effort_is_timed(&search->effort) ? MOST_EDGES_WITH_TIME_LIMIT : MOST_EDGES;
    uint32_t edges = MAX(model->core.arc_count / 2, model->core.vertex_count);
    if (edges > most)
        return WEFT_OK;
    g_auto(pool) memory = {0};
    g_auto(linear_program) program = {0};
    struct cut_program work = {
        .search = search,
        .program = &program,
        .step = MAX((search->upper + MOST_CAPACITY - 1) / MOST_CAPACITY, 1),
        .budget = count_cut_links(search) <= MOST_NARROW_LINKS ? SOLVER_WORK : WIDE_CUT_WORK,
        .bundle_of = pool_new(&memory, uint32_t, model->whole.vertex_count),
        .bundles = pool_new(&memory, struct pendant_set, most),
    };
    if (memory.failed)
        return weft_out_of_memory(error);
    return find_bundles(&work, most - edges) ? solve(&work, &memory, error) : WEFT_OK;
}

const struct bisection_method integer_program_bound = {
    .info = {"integer-program", "GLPK's branch and bound, which rests on that solver"},
    .deadline = 1,
    .costly = true,
    .run = solve_if_small,
};
