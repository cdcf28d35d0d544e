/* Each network gets a report of its own, and the table is made from those. */
#include "analysis/commands/commands.h"
#include "analysis/options/router.h"
#include "analysis/options/workload.h"
#include "analysis/page/page.h"
#include "analysis/plots/plots.h"
#include "analysis/reports/analysis.h"
#include "analysis/reports/comparison.h"
#include "analysis/reports/detours.h"
#include "analysis/reports/gates.h"
#include "analysis/reports/loads.h"
#include "analysis/reports/routing.h"
#include "analysis/reports/workload.h"
#include "base/lookup.h"
#include "report/render/render.h"

#define FIGURE_GROUP "compare"

static const struct option compare_options[] = {
    {"format", WEFT_OPTION_TEXT, "FORMAT",
     "How to write the table (default: by -o's extension, or text)",
     .choices = weft_report_format_info},
    {0},
};

/* --format also takes a form by its extension, as in "md". */
static weft_status choose_format(weft_request *call, weft_error *error)
{
    const char *name = option_text(call, "format");
    bool chosen = option_flag(call, "json") || option_text(call, "report");
    g_autofree char *extension = g_strconcat(".", name, NULL);
    const char *format = report_format_for_path(name ? extension : option_text(call, "output"));
    if (name && !format) {
        size_t index;
        TRY(info_find(weft_report_format_info, "format", name, &index, error));
        format = weft_report_format_info(index).name;
    }
    if (name && chosen && !g_str_equal(format, call->format))
        return weft_fail(error, WEFT_INVALID, "give either %s or --format %s",
                         option_flag(call, "json") ? "--json" : "--report", name);
    if (format && !chosen)
        call->format = format;
    return WEFT_OK;
}

static weft_status add_routing_and_gates(const weft_request *call, const analysis *results,
                                         weft_table **table, weft_report *report, weft_error *error)
{
    const struct figure *routing = FIGURE("networks[].routing", "",
                                          "Its [routing] and [proof]; null if none can be had. "
                                          "`--only` leaves it out",
                                          .apart = true);
    const struct figure *gates =
        FIGURE("networks[].gates", "", "Its [gate count], or null", .apart = true);
    report_add(report, routing, WEFT_VALUE_NONE);
    report_add(report, gates, WEFT_VALUE_NONE);
    TRY(open_table(call, results->network, table, error));
    weft_report *section = report_add(report, routing, WEFT_VALUE_SECTION);
    report_routing(section, results->network, *table, results->distances);
    TRY(report_loads_beside_optimum(call, section, *table, results, report, error));
    TRY(report_worst_case(call, section, *table, error));
    report_load_histogram(section, results->network, weft_table_verdict(*table))->hidden = true;

    weft_router_options options;
    TRY(read_hardware_options(call, &options, error));
    g_autoptr(weft_gates) estimate = NULL;
    TRY(weft_estimate_gates(*table, &options, &estimate, error));
    report_gates(report_add(report, gates, WEFT_VALUE_SECTION), estimate);
    return WEFT_OK;
}

static void report_interrupted(weft_report *report)
{
    REPORT_FLAG(report, true, "interrupted", NULL,
                "Only after Ctrl-C, here and in each network that is unfinished");
}

/* What keeps one network from being routed or priced becomes a note, and the rest go on. `page` is
 * NULL unless one is being made. */
static weft_status describe(const weft_request *call, const weft_network *network, unsigned index,
                            weft_report *report, GString *page, weft_error *error)
{
    g_auto(analysis) results = {0};
    g_autoptr(weft_table) table = NULL;
    TRY(analysis_run(call, network, &results, report, error));
    weft_status status = option_list(call, "only") || results.interrupted
                             ? WEFT_OK
                             : add_routing_and_gates(call, &results, &table, report, error);
    if (status == WEFT_INTERRUPTED)
        report_interrupted(report);
    else if (status == WEFT_INFEASIBLE || status == WEFT_UNSUPPORTED || status == WEFT_LIMIT)
        REPORT_TEXT(report, error->message, "networks[].error", NULL,
                    "Only where `routing` or `gates` is null: the reason");
    else
        TRY(status);
    if (!request_interrupted(call)) {
        status = report_given_jobs(call, report, network, table, weft_report_text(report, "error"),
                                   error);
        if (status != WEFT_INTERRUPTED)
            TRY(status);
    }
    const struct page_subject subject = {
        .network = network,
        .argument = call->arguments[index],
        .result = report,
        .known = {.cut = results.bisection, .table = table},
    };
    return page ? page_add_network(call, &subject, index, page, error) : WEFT_OK;
}

static weft_status run_compare(weft_request *call, weft_error *error)
{
    call->report_to_output = true;
    TRY(choose_format(call, error));
    TRY(plot_check(call, error));
    /* All are opened first, so that a mistake in the last does not wait for work on the others. */
    g_autoptr(GPtrArray) networks =
        g_ptr_array_new_with_free_func((GDestroyNotify)weft_network_destroy);
    for (int i = 0; i < call->argument_count; i++) {
        weft_network *network = NULL;
        TRY(open_clocked_network(call, i, &network, error));
        g_ptr_array_add(networks, network);
    }

    TRY(check_given_jobs(call, (const weft_network *const *)networks->pdata, networks->len, error));

    g_autoptr(GString) page = g_str_equal(call->format, "html") ? g_string_new(NULL) : NULL;
    weft_report *list = REPORT_LIST(call->report, "networks", NULL,
                                    "Each has the keys of [network] and [analysis]");
    for (guint i = 0; i < networks->len; i++)
        TRY(describe(call, networks->pdata[i], i, report_row(list), page, error));
    if (request_interrupted(call))
        report_interrupted(call->report);
    TRY(plot_write(call, call->report, error));
    /* --report csv gives every value, as it does for any command. */
    report_comparison(call->report, option_text(call, "format") || !option_text(call, "report"));
    if (option_list(call, "job"))
        report_workload_ranking(call->report, list, option_text(call, "fail-links"));
    return page ? page_of_comparison(call, page->str, error) : WEFT_OK;
}

const struct command compare_command = {
    .name = "compare",
    .arguments = "NET NET...",
    .least_arguments = 2,
    .most_arguments = G_MAXINT,
    .summary = "Show networks side by side: their analyses, routing and gate counts",
    .example = "'mesh(8, 8)' 'torus(8, 8)' 'hypercube(6)'",
    .result = "a [ranking], with `--job`",
    .options = {compare_options, job_options, workload_options, analysis_options,
                throughput_options, trial_options, catalogue_options, engine_options,
                router_options, vc_options, circuit_options, plot_options, bandwidth_options,
                network_options},
    .run = run_compare,
};
