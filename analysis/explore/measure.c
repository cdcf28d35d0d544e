/* One task of a search: build a design and measure it. The task is "MEASUREMENTS NETWORK". The
 * result is JSON: the figures as an array, or a string that says why it cannot be built. */
#include "analysis/cost/catalogue.h"
#include "analysis/distance/distance.h"
#include "analysis/explore/explore.h"
#include "network/network.h"

#include <stdlib.h>
#include <weft/weft.h>

/* For the distances of one design, in visits to arcs. */
#define SCREEN_WORK 1e9

enum {
    MOST_EXTRA_VCS = 16,
};

struct design_task {
    const weft_explore_options *options;
    const weft_network *network;
    double figures[FIGURE_COUNT];
};

/* A vertex has the ports that it is priced for: its radix, or else its highest, used or not. */
static weft_status count_parts(struct design_task *subject, weft_error *error)
{
    weft_cost_options options = WEFT_COST_OPTIONS_INIT;
    options.context = subject->options->context;
    /* The search ranks by price, so it needs one even for a chip. */
    g_autoptr(weft_catalogue) examples = NULL;
    if (!subject->options->catalogue)
        TRY(catalogue_of_examples(&examples, error));
    options.catalogue = examples ? examples : subject->options->catalogue;
    g_autoptr(weft_cost) cost = NULL;
    TRY(weft_estimate_cost(subject->network, &options, &cost, error));
    double *figures = subject->figures;
    figures[FIGURE_ENDPOINTS] = subject->network->counts.endpoints;
    figures[FIGURE_ROUTERS] = subject->network->counts.routers;
    figures[FIGURE_NODES] = subject->network->counts.nodes;
    figures[FIGURE_TECHNOLOGY] = subject->network->technology;
    figures[FIGURE_PORTS] = 0;
    for (size_t i = 0; i < cost->item_count; i++)
        figures[FIGURE_PORTS] = fmax(figures[FIGURE_PORTS], cost->items[i]->ports);
    figures[FIGURE_PRICE] = cost->price->total;
    figures[FIGURE_FULL_PRICE] = cost->price->unknown ? NAN : cost->price->total;
    figures[FIGURE_EXAMPLE_PRICE] = cost->price->from_examples;
    return WEFT_OK;
}

/* No host sends faster than its links, and all the traffic, times the mean distance, must fit on
 * the channels between routers. */
static double throughput_ceiling(const weft_network *network, double mean_distance)
{
    double ceiling = INFINITY, between_routers = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        double sent = 0;
        FOR_EACH_OUTPUT (channel, network, v) {
            sent += channel_gbps(network, channel);
            between_routers += joins_routers(network, channel) ? channel_gbps(network, channel) : 0;
        }
        if (is_endpoint(network, v) && !is_router(network, v))
            ceiling = fmin(ceiling, sent);
    }
    if (mean_distance > 0)
        ceiling = fmin(ceiling, between_routers / (network->counts.endpoints * mean_distance));
    return ceiling;
}

static weft_status measure_distances(struct design_task *subject, bool at_any_cost,
                                     weft_error *error)
{
    double work = at_any_cost ? INFINITY : SCREEN_WORK * fmax(1, subject->options->effort);
    uint32_t least_diameter;
    g_autoptr(weft_distances) distances = NULL;
    TRY(distances_within(subject->network, subject->options->context,
                         (struct distance_budget){work, work}, &least_diameter, &distances, error));
    double *figures = subject->figures;
    figures[FIGURE_LEAST_DIAMETER] = least_diameter;
    if (!distances)
        return WEFT_OK;
    figures[FIGURE_UNREACHABLE] = (double)distances->unreachable;
    if (!distances->unreachable) {
        figures[FIGURE_LEAST_DIAMETER] = figures[FIGURE_DIAMETER] = distances->diameter;
        figures[FIGURE_CEILING] = throughput_ceiling(subject->network, distances->mean);
    }
    return WEFT_OK;
}

static weft_status bisect(struct design_task *subject, double effort, weft_error *error)
{
    weft_bisection_options options = WEFT_BISECTION_OPTIONS_INIT;
    options.context = subject->options->context;
    options.effort = effort;
    g_autoptr(weft_bisection) bisection = NULL;
    TRY(weft_bisect(subject->network, &options, &bisection, error));
    subject->figures[FIGURE_BISECTION_LOWER] = bisection->lower_gbps;
    subject->figures[FIGURE_BISECTION_UPPER] = bisection->upper_gbps;
    return bisection->interrupted ? weft_interrupted(error) : WEFT_OK;
}

/* A cheap cut is enough to rule a design out, and cheap bounds that meet cannot be bettered. */
static weft_status check_bisection(struct design_task *subject, bool in_full, weft_error *error)
{
    TRY(bisect(subject, 0, error));
    double upper = subject->figures[FIGURE_BISECTION_UPPER];
    bool missed = upper < subject->options->min_bisection_gbps;
    bool exact = subject->figures[FIGURE_BISECTION_LOWER] == upper;
    if ((missed && !in_full) || exact || subject->options->effort == 0)
        return WEFT_OK;
    return bisect(subject, subject->options->effort, error);
}

static weft_status check_vcs(struct design_task *subject, bool in_full, weft_error *error)
{
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.context = subject->options->context;
    options.vcs = subject->options->max_vcs;
    for (size_t last = options.vcs + (in_full ? MOST_EXTRA_VCS : 0); options.vcs <= last;) {
        g_autoptr(weft_table) table = NULL;
        weft_status status = weft_route(subject->network, &options, &table, error);
        if (status == WEFT_OK && weft_table_verdict(table)->safe)
            subject->figures[FIGURE_VCS] = weft_table_verdict(table)->vcs;
        if (status != WEFT_INFEASIBLE)
            return status == WEFT_SYSTEM || status == WEFT_INTERRUPTED ? status : WEFT_OK;
        subject->figures[FIGURE_LEAST_VCS] = (double)++options.vcs;
    }
    return WEFT_OK;
}

static weft_status bound_throughput(struct design_task *subject, weft_error *error)
{
    weft_throughput_options options = WEFT_THROUGHPUT_OPTIONS_INIT;
    options.context = subject->options->context;
    g_autoptr(weft_throughput) throughput = NULL;
    TRY(weft_bound_throughput(subject->network, &options, &throughput, error));
    subject->figures[FIGURE_THROUGHPUT_LOWER] = throughput->lower_gbps;
    subject->figures[FIGURE_THROUGHPUT_UPPER] = throughput->upper_gbps;
    return throughput->interrupted ? weft_interrupted(error) : WEFT_OK;
}

static weft_status measure(struct design_task *subject, unsigned wanted, weft_error *error)
{
    const weft_explore_options *options = subject->options;
    const double *figures = subject->figures;
    TRY(count_parts(subject, error));
    if (figures[FIGURE_ENDPOINTS] < 2)
        return WEFT_OK;
    bool right_size = !(constraints_missed(options, figures) & SIZE_CONSTRAINTS);
    if (wanted & MEASURE_DISTANCES || (wanted & MEASURE_SCREEN && right_size))
        TRY(measure_distances(subject, wanted & MEASURE_DISTANCES, error));

    bool in_full = wanted & MEASURE_SHORTFALL;
    if (wanted & MEASURE_CONSTRAINTS && options->min_bisection_gbps >= 0)
        TRY(check_bisection(subject, in_full, error));
    bool in_running = !(constraints_unmet(options, figures) & 1U << CONSTRAINT_BISECTION);
    if (wanted & MEASURE_CONSTRAINTS && options->max_vcs > 0 && (in_running || in_full))
        TRY(check_vcs(subject, in_full, error));
    if (wanted & MEASURE_THROUGHPUT && !(constraints_unmet(options, figures) & COSTLY_CONSTRAINTS))
        TRY(bound_throughput(subject, error));
    return WEFT_OK;
}

static weft_status write_result(json_t *value, char **result, weft_error *error)
{
    *result = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    json_decref(value);
    return *result ? WEFT_OK : weft_out_of_memory(error);
}

weft_status weft_explore_work(const weft_explore_options *options, const char *task, char **result,
                              weft_error *error)
{
    weft_explore_options settings =
        options ? *options : (weft_explore_options)WEFT_EXPLORE_OPTIONS_INIT;
    *result = NULL;
    char *name;
    unsigned wanted = strtoul(task, &name, 10);
    if (*name++ != ' ')
        return weft_fail(error, WEFT_INVALID, "this is not a task of weft_explore()");

    weft_open_options opening = WEFT_OPEN_OPTIONS_INIT;
    opening.context = settings.context;
    g_autoptr(weft_network) network = NULL;
    weft_error failure;
    weft_status status = weft_network_open(name, &opening, &network, &failure);
    if (wanted == MEASURE_SCREEN && (status == WEFT_INVALID || status == WEFT_LIMIT)) {
        g_autofree char *message = g_utf8_make_valid(failure.message, -1);
        return write_result(json_string(message), result, error);
    }
    if (status != WEFT_OK)
        return error_pass_on(error, &failure);

    struct design_task subject = {&settings, network};
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        subject.figures[i] = NAN;
    TRY(measure(&subject, wanted, error));
    json_t *figures = json_array();
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        json_array_append_new(figures, isfinite(subject.figures[i]) ? json_real(subject.figures[i])
                                                                    : json_null());
    return write_result(figures, result, error);
}
