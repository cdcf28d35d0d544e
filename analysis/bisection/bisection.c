#include "analysis/bisection/bisection.h"

#include "base/error.h"

#include <string.h>

/* The share of the default work that the cheap methods get at effort 0. */
#define LEAST_EFFORT 0.02

enum {
    /* Beyond these, bounds are not rounded up to a sum of capacities. */
    MOST_SUM = 1 << 18,
    MOST_CAPACITIES = 16,
};

/* Cheapest first. Each is tried until the bounds meet. */
static const struct bisection_method *const methods[] = {
    &endpoint_order_cut,    &coordinate_cuts,     &symmetry_search,    &worst_permutation_bound,
    &all_pairs_bound,       &sampled_pairs_bound, &metis_cuts,         &evened_pairs_bound,
    &shaken_cuts,           &spectral_bound,      &packed_trees_bound, &enumeration_bound,
    &integer_program_bound,
};

static const struct bisection_method trivial_bound = {
    .info = {"trivial", "no cut carries less than nothing"},
};

void bisector_offer_cut(struct bisector *search, const bool *side)
{
    const struct cut_graph *graph = &search->model.whole;
    uint32_t endpoints = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        endpoints += side[v] ? graph->endpoints[v] : 0;
    int64_t capacity = cut_capacity(graph, side);
    if (cut_imbalance(graph, endpoints) || capacity >= search->upper)
        return;
    search->upper = capacity;
    search->upper_method = search->running;
    memcpy(search->side, side, graph->vertex_count * sizeof *side);
}

/* On a two-way graph a cut is the sum of its side's degrees, less twice the edges within. */
static bool cuts_are_even(const struct cut_graph *graph)
{
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        int64_t degree = 0;
        for (uint32_t a = graph->first[v]; a < graph->first[v + 1]; a++) {
            if (graph->arcs[a].out != graph->arcs[a].in)
                return false;
            degree += graph->arcs[a].out;
        }
        if (degree % 2)
            return false;
    }
    return true;
}

/** Stores the different capacities and returns their number, or 0 if there are too many. */
static size_t list_capacities(const struct cut_graph *graph, int64_t *capacities)
{
    size_t count = 0;
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        size_t i = 0;
        while (i < count && capacities[i] != graph->arcs[a].out)
            i++;
        if (i == MOST_CAPACITIES)
            return 0;
        if (i == count)
            capacities[count++] = graph->arcs[a].out;
    }
    return count;
}

/** The next value that a cut can have: a sum of capacities, and even if every cut is. */
static int64_t round_up_to_cut(const struct cut_graph *graph, int64_t bound, int64_t upper)
{
    int64_t step = cuts_are_even(graph) ? 2 : 1;
    bound += bound % step;
    int64_t capacities[MOST_CAPACITIES];
    size_t count = upper <= MOST_SUM ? list_capacities(graph, capacities) : 0;
    if (!count)
        return bound;
    g_autofree bool *is_sum = g_new0(bool, upper + 1);
    is_sum[0] = true;
    for (int64_t value = 1; value <= upper; value++) {
        for (size_t i = 0; i < count && !is_sum[value]; i++)
            is_sum[value] = capacities[i] <= value && is_sum[value - capacities[i]];
    }
    while (bound < upper && !is_sum[bound])
        bound += step;
    return bound;
}

bool bisector_offer_bound(struct bisector *search, int64_t bound)
{
    if (bound <= search->lower)
        return false;
    search->lower = round_up_to_cut(&search->model.whole, bound, search->upper);
    search->lower_method = search->running;
    pool_clear(&search->evidence.memory);
    search->evidence = (struct cut_evidence){0};
    return true;
}

bool bisector_continues(struct bisector *search, double fraction)
{
    return effort_continues(&search->effort, fraction) && search->lower < search->upper;
}

double bisector_budget(const struct bisector *search, double work)
{
    return work * MAX(search->budget_scale, LEAST_EFFORT);
}

bool bisector_affords(struct bisector *search, double work, double budget)
{
    budget = bisector_budget(search, budget);
    return bisector_continues(search, work / budget) &&
           work <= effort_limit(&search->effort, budget);
}

static weft_status run_methods(struct bisector *search, weft_error *error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        search->running = methods[i];
        search->effort.deadline = methods[i]->deadline;
        if (methods[i]->costly && search->budget_scale == 0)
            continue;
        /* However soon the search stops, there is a cut to show, and orbits for the bounds. */
        if (i == 0 || methods[i] == &symmetry_search || bisector_continues(search, 0))
            TRY(methods[i]->run(search, error));
    }
    if (search->lower > search->upper)
        return weft_fail(error, WEFT_SYSTEM, "internal error: the %s bound exceeds a known cut",
                         search->lower_method->info.name);
    return WEFT_OK;
}

static double units_to_gbps(const struct cut_model *model, int64_t units)
{
    return (double)units * model->gbps_times / model->gbps_over;
}

/** Counts the cut again, on the network's own channels. */
static weft_status conclude(const struct bisector *search, FILE *certificate,
                            weft_bisection **result, weft_error *error)
{
    const weft_network *network = search->network;
    weft_bisection *bisection = *result =
        g_try_malloc(sizeof *bisection + network->vertex_count * sizeof(bool));
    if (!bisection)
        return weft_out_of_memory(error);
    bool *side = (bool *)(bisection + 1);
    *bisection = (weft_bisection){
        .interrupted = search->effort.interrupted,
        .lower_method = search->lower_method->info,
        .upper_method = search->upper_method->info,
        .side = side,
    };
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        side[v] = search->side[v] && !network->vertices[v].failed;
        bisection->side_endpoints += side[v] && is_endpoint(network, v);
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (side[network->channels[c].from] && !side[network->channels[c].to]) {
            bisection->cut_channels++;
            bisection->upper_gbps += channel_gbps(network, c);
        }
    }
    if (search->model.commensurate)
        bisection->upper_gbps = units_to_gbps(&search->model, search->upper);
    bisection->lower_gbps = units_to_gbps(&search->model, search->lower);
    bisection->exact = bisection->lower_gbps == bisection->upper_gbps;
    if (certificate)
        certificate_write(search, bisection, certificate);
    return WEFT_OK;
}

bool bisector_prepare(struct bisector *search)
{
    uint32_t vertices = search->network->vertex_count;
    search->side = pool_new(search->memory, bool, vertices);
    search->guess = pool_new(search->memory, bool, vertices);
    search->core_guess = pool_new(search->memory, bool, vertices);
    search->refiner = refiner_new(vertices, search->memory);
    return cut_model_init(&search->model, search->network, search->memory);
}

weft_status weft_bisect(const weft_network *network, const weft_bisection_options *options,
                        weft_bisection **bisection, weft_error *error)
{
    weft_bisection_options settings =
        options ? *options : (weft_bisection_options)WEFT_BISECTION_OPTIONS_INIT;
    *bisection = NULL;
    if (network->counts.endpoints < 2)
        return weft_fail(error, WEFT_UNSUPPORTED, "a bisection needs at least two endpoints");
    if (!(settings.effort >= 0))
        return weft_fail(error, WEFT_INVALID, "the effort must be 0 or more");

    g_auto(pool) memory = {0};
    struct bisector search = {
        .network = network,
        .context = settings.context,
        .memory = &memory,
        .upper = INT64_MAX,
        .lower_method = &trivial_bound,
        .effort = effort_start(settings.context, "bisection"),
        .budget_scale = settings.effort,
    };
    if (!bisector_prepare(&search))
        return weft_out_of_memory(error);
    weft_status status = run_methods(&search, error);
    if (status == WEFT_OK)
        status = conclude(&search, settings.certificate, bisection, error);
    pool_clear(&search.evidence.memory);
    return status;
}

void weft_bisection_destroy(weft_bisection *bisection)
{
    g_free(bisection);
}
