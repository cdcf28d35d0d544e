/* Each network becomes a JSON object, and the tables are views of those objects. */
#include "analysis/commands/commands.h"
#include "analysis/options/router.h"
#include "analysis/page/page.h"
#include "analysis/plots/plots.h"
#include "analysis/reports/analysis.h"
#include "analysis/reports/audit.h"
#include "analysis/reports/comparison.h"
#include "analysis/reports/drawing.h"
#include "analysis/reports/gates.h"
#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"

#include <limits.h>

static const struct option compare_options[] = {
    {"format", WEFT_OPTION_TEXT, "FORMAT",
     "How to write the table (default: by -o's extension, or text)",
     .choices = comparison_format_info},
    {0},
};

/* One network while it is being described. */
typedef struct entry {
    json_t *object;
    weft_report *facts;
    analysis results;
    weft_table *table;
} entry;

static void entry_clear(entry *e)
{
    weft_table_destroy(e->table);
    analysis_clear(&e->results);
    weft_report_destroy(e->facts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(entry, entry_clear)

static weft_status add_routing_and_gates(const weft_request *call, entry *e, weft_error *error)
{
    const analysis *results = &e->results;
    json_t *object = e->object;
    json_object_set_new(object, "routing", json_null());
    json_object_set_new(object, "gates", json_null());
    TRY(open_table(call, results->network, &e->table, error));
    const weft_table *table = e->table;
    json_t *routing = json_object();
    json_object_set_new(object, "routing", routing);
    routing_fill_json(routing, results->network, table, results->distances);
    json_object_set_new(routing, "load_histogram",
                        json_load_histogram(results->network, weft_table_verdict(table)));
    report_routing(report_row(e->facts), results->network, table, results->distances);

    weft_router_options options;
    TRY(read_hardware_options(call, &options, error));
    g_autoptr(weft_gates) gates = NULL;
    TRY(weft_estimate_gates(table, &options, &gates, error));
    json_t *estimate = json_object();
    json_object_set_new(object, "gates", estimate);
    gates_to_json(gates, estimate);
    report_gates(report_row(e->facts), gates);
    return WEFT_OK;
}

/** What keeps one network from being routed or priced becomes a note, and the rest go on. */
static weft_status describe(const weft_request *call, const weft_network *network, entry *e,
                            weft_error *error)
{
    json_t *object = e->object;
    TRY(analysis_run(call, network, &e->results, e->facts, error));
    legacy_add(e->facts, object, NULL);
    if (option_list(call, "only") || e->results.interrupted)
        return WEFT_OK;

    weft_status status = add_routing_and_gates(call, e, error);
    if (status == WEFT_INTERRUPTED) {
        json_object_set_new(object, "interrupted", json_true());
        return WEFT_OK;
    }
    if (status != WEFT_INFEASIBLE && status != WEFT_UNSUPPORTED && status != WEFT_LIMIT)
        return status;
    json_object_set_new(object, "error", json_text(error->message));
    return WEFT_OK;
}

static weft_status add_to_page(const weft_request *call, const entry *e, unsigned index,
                               GString *sections, weft_error *error)
{
    const struct page_subject subject = {e->results.network,
                                         call->arguments[index],
                                         e->facts,
                                         {.cut = e->results.bisection, .table = e->table}};
    return page_add_network(call, &subject, index, sections, error);
}

static weft_status run_compare(weft_request *call, weft_error *error)
{
    call->report_to_output = true;
    const struct comparison_format *format;
    TRY(comparison_choose_format(call, &format, error));
    TRY(plot_check(call, error));
    /* All are opened first, so that a mistake in the last does not wait for work on the others. */
    g_autoptr(GPtrArray) networks =
        g_ptr_array_new_with_free_func((GDestroyNotify)weft_network_destroy);
    for (int i = 0; i < call->argument_count; i++) {
        weft_network *network = NULL;
        TRY(open_clocked_network(call, i, &network, error));
        g_ptr_array_add(networks, network);
    }

    bool as_page = comparison_is_page(format) && !option_flag(call, "json");
    g_autoptr(GString) sections = g_string_new(NULL);
    json_t *objects = json_array();
    json_object_set_new(call->json, "networks", objects);
    for (guint i = 0; i < networks->len; i++) {
        g_auto(entry) e = {json_object(), report_create()};
        json_array_append_new(objects, e.object);
        TRY(describe(call, networks->pdata[i], &e, error));
        if (as_page)
            TRY(add_to_page(call, &e, i, sections, error));
    }
    if (request_interrupted(call))
        json_object_set_new(call->json, "interrupted", json_true());
    TRY(plot_write(call, call->json, error));
    comparison_write(call->json, format, call->text);
    if (!as_page)
        return WEFT_OK;
    g_autoptr(weft_report) table = report_create();
    report_text(table, NULL, call->text->str)->verbatim = true;
    g_ptr_array_add(call->report->parts, report_name(legacy_tree(objects), "networks", NULL));
    call->format = "html";
    return page_of_comparison(call, table, sections->str, error);
}

const struct command compare_command = {
    .name = "compare",
    .arguments = "NET NET...",
    .least_arguments = 2,
    .most_arguments = INT_MAX,
    .summary = "Show networks side by side: their analyses, routing and gate counts",
    .example = "'mesh(8, 8)' 'torus(8, 8)' 'hypercube(6)'",
    .options = {compare_options, analysis_options, throughput_options, trial_options,
                catalogue_options, engine_options, router_options, vc_options, circuit_options,
                plot_options, bandwidth_options, network_options},
    .run = run_compare,
};
