/* The library's search runs on the farm. So does the full analysis of what it finds, which the
 * tables do without: bisections would take most of their time. */
#include "analysis/commands/commands.h"
#include "analysis/options/workload.h"
#include "analysis/plots/plots.h"
#include "analysis/reports/analysis.h"
#include "analysis/reports/detours.h"
#include "analysis/reports/exploration.h"
#include "analysis/reports/loads.h"
#include "analysis/reports/routing.h"
#include "analysis/reports/workload.h"
#include "analysis/request/destination.h"
#include "analysis/request/farm.h"
#include "routing/engines/engine.h"
#include "routing/program/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIGURE_GROUP "explore"

/* Threads are limited so that the designs in memory at once have about this many endpoints. */
enum {
    ENDPOINTS_AT_ONCE = 400000
};

/* For routing one design, in units of routing_work(): a few seconds. */
static const double most_routing_work = 5e7;

/* The same where it is routed only to show people its worst traffic: a fraction of a second. A
 * description's route needs no search, so there the size of the table counts instead. */
static const double most_quick_work = 5e6, most_quick_entries = 1.2e6;

static const struct option explore_options[] = {
    {"endpoints", WEFT_OPTION_INTEGER, "N", "The least endpoints (required)", 2, 1 << 28,
     FIELD(weft_explore_options, endpoints)},
    {"radix", WEFT_OPTION_INTEGER, "R", "The most ports on any vertex (required)", 1, 65534,
     FIELD(weft_explore_options, radix)},
    {"min-bisection", WEFT_OPTION_REAL, "GBPS", "The least bisection bandwidth", 0, 1e15,
     FIELD(weft_explore_options, min_bisection_gbps)},
    {"max-diameter", WEFT_OPTION_INTEGER, "N", "The greatest diameter", 0, 1e9,
     FIELD(weft_explore_options, max_diameter)},
    {"max-vcs", WEFT_OPTION_INTEGER, "N", "The most VC classes for a deadlock-free routing", 1, 255,
     FIELD(weft_explore_options, max_vcs)},
    {"max-price", WEFT_OPTION_REAL, "PRICE", "The budget, in the catalogue's currency", 0, 1e18,
     FIELD(weft_explore_options, max_price)},
    {"families", WEFT_OPTION_LIST, "NAME,...",
     "Search just these families, or 'none', beside the files"},
    {"effort", WEFT_OPTION_REAL, "X", "Do X times the default work on bisections and large designs",
     0, 1e6, FIELD(weft_explore_options, effort)},
    {0},
};

static weft_status read_options(const weft_request *call, weft_explore_options *options,
                                weft_catalogue **catalogue, weft_error *error)
{
    TRY(open_catalogue(call, catalogue, error));
    options->context = &call->context;
    options->catalogue = *catalogue;
    options_fill(call, explore_options, options);
    if (!options->endpoints || !options->radix)
        return weft_fail(error, WEFT_INVALID,
                         "explore needs --endpoints and --radix, as in: weft explore %s",
                         call->command->example);
    return WEFT_OK;
}

/* NULL stands for every family. */
static GStrv read_families(const weft_request *call)
{
    g_auto(GStrv) names = option_items(call, "families");
    if (!names)
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **name = names; *name; name++) {
        if (**name && g_ascii_strcasecmp(*name, "none") != 0)
            g_strv_builder_add(builder, *name);
    }
    return g_strv_builder_end(builder);
}

static weft_status route_design(const weft_request *call, const weft_network *network,
                                weft_table **table, weft_error *error)
{
    weft_explore_options options = WEFT_EXPLORE_OPTIONS_INIT;
    options_fill(call, explore_options, &options);
    double effort = routing_work(network) / most_routing_work;
    if (effort > MAX(options.effort, 1))
        return weft_fail(error, WEFT_LIMIT,
                         "it is too large to route within the search" REMEDY
                         "use 'weft route', or --effort %.0f",
                         ceil(effort));
    return weft_route(network,
                      &(weft_route_options){&call->context, .vcs = MAX(options.max_vcs, 0)}, table,
                      error);
}

static weft_report *add_routing_section(weft_report *report)
{
    return REPORT_SECTION(
        report, "designs[].routing", "",
        "Its [routing] and [proof], within `--max-vcs`; null if it was not routed");
}

/* What keeps a design from being routed is a part of its result. */
static weft_status add_routing(const weft_request *call, const analysis *results,
                               weft_report *report, weft_error *error)
{
    g_autoptr(weft_table) table = NULL;
    weft_status status = route_design(call, results->network, &table, error);
    weft_report *section = add_routing_section(report);
    if (status == WEFT_INFEASIBLE || status == WEFT_UNSUPPORTED || status == WEFT_LIMIT) {
        report_undefined(section);
        REPORT_TEXT(report, error->message, "designs[].routing_error", NULL,
                    "Only where `routing` is null: the reason");
    } else {
        TRY(status);
        report_routing(section, results->network, table, results->distances);
        TRY(report_loads_beside_optimum(call, section, table, results, report, error));
        TRY(report_worst_case(call, section, table, error));
    }
    return report_given_jobs(call, report, results->network, table,
                             weft_report_text(report, "routing_error"), error);
}

static weft_status analyse_design(const weft_request *call, const json_t *task, json_t **result,
                                  weft_error *error)
{
    const char *name = json_string_value(json_object_get(task, "network"));
    g_autoptr(weft_network) network = NULL;
    g_autoptr(weft_report) report = report_create();
    g_auto(analysis) results = {0};
    TRY(weft_network_open(name, &(weft_open_options){&call->context}, &network, error));
    TRY(analysis_run_only(call, network,
                          (const char *[]){"distance", "bisection", "throughput", "cost", NULL},
                          &results, report, error));
    if (results.interrupted)
        return weft_interrupted(error);
    if (json_is_true(json_object_get(task, "route")))
        TRY(add_routing(call, &results, report, error));
    *result = report_pack(report);
    return WEFT_OK;
}

/* Routes a design for the figures of its worst traffic alone, unless that would take long. */
static weft_status add_worst_case(const weft_request *call, const char *name, weft_report *report,
                                  weft_error *error)
{
    g_autoptr(weft_network) network = NULL;
    g_autoptr(weft_table) table = NULL;
    TRY(weft_network_open(name, &(weft_open_options){&call->context}, &network, error));
    weft_explore_options options = WEFT_EXPLORE_OPTIONS_INIT;
    options_fill(call, explore_options, &options);
    double effort = route_program_at(network, 0) ? (double)network->address_count *
                                                       network->counts.routers / most_quick_entries
                                                 : routing_work(network) / most_quick_work;
    if (effort > MAX(options.effort, 1))
        return WEFT_OK;
    weft_status status = route_design(call, network, &table, error);
    if (status == WEFT_INFEASIBLE || status == WEFT_UNSUPPORTED || status == WEFT_LIMIT)
        return WEFT_OK;
    TRY(status);
    return report_worst_case(call, add_routing_section(report), table, error);
}

/* `name` is NULL for a design that is passed over. */
static weft_status try_worst_traffic(const weft_request *call, const char *name, json_t **result,
                                     weft_error *error)
{
    g_autoptr(weft_report) report = report_create();
    if (name)
        TRY(add_worst_case(call, name, report, error));
    *result = report_pack(report);
    return WEFT_OK;
}

/* A task is one of the library's, as a string, or an object that names a design to analyse. What
 * would be a warning about one network is told once, in the report. */
static weft_status work_on_design(const weft_request *call, const json_t *task, json_t **result,
                                  weft_error *error)
{
    weft_request quiet = *call;
    quiet.context.warn = NULL;
    if (json_object_get(task, "worst"))
        return try_worst_traffic(&quiet, json_string_value(json_object_get(task, "worst")), result,
                                 error);
    if (json_is_object(task))
        return analyse_design(&quiet, task, result, error);
    weft_explore_options options = WEFT_EXPLORE_OPTIONS_INIT;
    g_autoptr(weft_catalogue) catalogue = NULL;
    TRY(read_options(&quiet, &options, &catalogue, error));
    char *text;
    TRY(weft_explore_work(&options, json_string_value(task), &text, error));
    *result = json_string(text);
    free(text);
    return WEFT_OK;
}

static weft_status farm_out(const weft_request *call, const char *stage, const json_t *tasks,
                            farm_collector *collect, void *data, weft_error *error)
{
    weft_request limited = *call;
    unsigned threads = call->context.threads ? call->context.threads : g_get_num_processors();
    limited.context.threads =
        CLAMP(ENDPOINTS_AT_ONCE / option_integer(call, "endpoints", 1), 1, threads);
    return farm_run(&limited, stage, tasks, collect, data, error);
}

static weft_status collect_text(void *data, size_t index, json_t *result, weft_error *error)
{
    char **results = data;
    results[index] = strdup(json_string_value(result));
    return results[index] ? WEFT_OK : weft_out_of_memory(error);
}

static weft_status distribute(void *data, const char *stage, const char *const *tasks, size_t count,
                              char **results, weft_error *error)
{
    g_autoptr(json_t) list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_string(tasks[i]));
    return farm_out(data, stage, list, collect_text, (void *)results, error);
}

static weft_status collect_analysis(void *designs, size_t index, json_t *result,
                                    G_GNUC_UNUSED weft_error *error)
{
    report_unpack((weft_report *)weft_report_at(designs, index), result);
    return WEFT_OK;
}

static weft_status analyse_designs(const weft_request *call, const weft_exploration *found,
                                   weft_error *error)
{
    bool route = report_needs_all_keys(call) || option_list(call, "job");
    g_autoptr(json_t) tasks = json_array();
    for (size_t i = 0; i < found->design_count; i++)
        json_array_append_new(
            tasks, json_pack("{sssb}", "network", found->designs[i]->network, "route", route));
    return farm_out(call, "analysing designs", tasks, collect_analysis,
                    report_find(call->report, "designs"), error);
}

/* People get it for the families' best, which are routed now unless all the designs have been. */
static weft_status show_worst_traffic(const weft_request *call, const weft_exploration *found,
                                      weft_error *error)
{
    weft_report *designs = report_find(call->report, "designs");
    g_autoptr(json_t) tasks = json_array();
    for (size_t i = 0; i < found->design_count; i++)
        json_array_append_new(
            tasks, json_pack("{ss?}", "worst",
                             found->designs[i]->family_best ? found->designs[i]->network : NULL));
    if (!report_needs_all_keys(call) && !option_list(call, "job"))
        TRY(farm_out(call, "trying the worst traffic", tasks, collect_analysis, designs, error));
    report_worst_cases(call->report, designs);
    return WEFT_OK;
}

/* Designs are in order of kind, so the first and last tell whether there are both. */
static weft_status plot_designs(const weft_request *call, const weft_exploration *found,
                                weft_error *error)
{
    bool mixed = found->designs[0]->has_nodes != found->designs[found->design_count - 1]->has_nodes;
    if (mixed && option_text(call, "plot"))
        context_warn(&call->context,
                     "the plot mixes hosts with nodes, whose own ports are unlimited; "
                     "each kind has its own front");
    return plot_write(call, call->report, error);
}

static void rank_designs(weft_report *report)
{
    weft_report *designs = report_find(report, "designs");
    g_ptr_array_sort(designs->parts, compare_workload_times);
    report_workload_ranking(report, designs, false);
    report_note(report, "Timed", "the designs shown, and none of those that were left out");
}

static weft_status run_explore(weft_request *call, weft_error *error)
{
    call->report_to_output = true;
    weft_explore_options options = WEFT_EXPLORE_OPTIONS_INIT;
    g_autoptr(weft_catalogue) catalogue = NULL;
    TRY(read_options(call, &options, &catalogue, error));
    TRY(plot_check(call, error));
    TRY(check_given_jobs(call, NULL, 0, error));
    g_auto(GStrv) families = read_families(call);
    options.files = (const char *const *)call->arguments;
    options.families = (const char *const *)families;
    options.distribute = distribute;
    options.data = call;

    g_autoptr(weft_exploration) found = NULL;
    TRY(weft_explore(&options, &found, error));
    report_exploration(call->report, found);
    if (!found->design_count) {
        g_autofree char *reason = exploration_explain(found);
        return weft_fail(error, WEFT_INFEASIBLE, "%s", reason);
    }
    if (report_needs_all_keys(call) || option_text(call, "plot") || option_list(call, "job"))
        TRY(analyse_designs(call, found, error));
    TRY(show_worst_traffic(call, found, error));
    if (option_list(call, "job"))
        rank_designs(call->report);
    return plot_designs(call, found, error);
}

const struct command explore_command = {
    .name = "explore",
    .arguments = "[FILE.weft...]",
    .most_arguments = G_MAXINT,
    .summary = "Search the families and your descriptions for the networks worth building",
    .example = "--endpoints 16 --radix 6 --families mesh,torus,leaf_spine",
    .result = "a [ranking], with `--job`, which also puts `designs` in that order",
    .options = {explore_options, job_options, workload_options, catalogue_options, plot_options},
    .run = run_explore,
    .work = work_on_design,
};
