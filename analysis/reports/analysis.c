#include "analysis/reports/sections/section.h"
#include "base/lookup.h"

static const struct {
    weft_info info;
    analysis_section *run;
    bool always;        /* whatever --only says */
    bool of_components; /* it is repeated for each */
    bool runs_first;    /* it is quick, and reads a file whose mistakes should not wait */
} sections[] = {
    {{"counts", "Endpoints, routers, channels and radix; always given"},
     counts_section,
     .always = true,
     .of_components = true},
    {{"distance", "Diameter, mean distance and the histogram"},
     distance_section,
     .of_components = true},
    {{"diversity", "Shortest paths and link-disjoint paths per pair"}, diversity_section},
    {{"bisection", "Bisection bandwidth, as a proven interval with its cut"},
     bisection_section,
     .of_components = true},
    {{"throughput", "Throughput under the best routing, as a proven interval with its bottleneck"},
     throughput_section,
     .of_components = true},
    {{"resilience", "Edge connectivity, single points of failure, and decay as links fail"},
     resilience_section},
    {{"cost", "Switches and cables, with their price and power, or a chip's area and power"},
     cost_section,
     .runs_first = true},
    {{"components", "Each piece of a disconnected network; always given"},
     components_section,
     .always = true},
};

enum {
    SECTION_COUNT = G_N_ELEMENTS(sections)
};

static weft_info section_info(size_t index)
{
    return index < SECTION_COUNT ? sections[index].info : (weft_info){0};
}

const struct option analysis_options[] = {
    {"only", WEFT_OPTION_LIST, "NAME,...", "Run just these analyses", .choices = section_info},
    {0},
};

void say_too_few_endpoints(weft_report *part)
{
    report_say(part, "undefined: it needs at least two endpoints");
}

static bool is_chosen(const analysis *results, size_t section)
{
    return results->chosen >> section & 1;
}

/* Each analysis fills a section of its own, so that the order of the report need not be that of the
 * work. One that Ctrl-C stops leaves none. */
static weft_status run_section(const weft_request *call, analysis *results, size_t index,
                               GPtrArray *finished, weft_error *error)
{
    if (sections[index].run != counts_section && request_interrupted(call))
        return WEFT_OK;
    g_autoptr(weft_report) figures = report_create();
    weft_status status = sections[index].run(call, results, figures, error);
    if (status == WEFT_OK)
        finished->pdata[index] = g_steal_pointer(&figures);
    return status == WEFT_INTERRUPTED ? WEFT_OK : status;
}

static void report_interruption(weft_report *report, const analysis *results,
                                const GPtrArray *finished)
{
    report_say(REPORT_FLAG(report, true, "interrupted", "Interrupted", "Only after Ctrl-C"),
               "the figures and bounds above hold");
    weft_report *unfinished =
        REPORT_LIST(report, "unfinished", "unfinished", "The analyses that are then missing",
                    .detail = true, .quiet = true);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        if (is_chosen(results, i) && !finished->pdata[i] && !sections[i].always)
            report_text(unfinished, NULL, sections[i].info.name);
    }
}

static weft_status run_sections(const weft_request *call, analysis *results, weft_report *report,
                                weft_error *error)
{
    g_autoptr(GPtrArray) finished =
        g_ptr_array_new_with_free_func((GDestroyNotify)weft_report_destroy);
    g_ptr_array_set_size(finished, SECTION_COUNT);
    for (int first = 1; first >= 0; first--) {
        for (size_t i = 0; i < SECTION_COUNT; i++) {
            if (is_chosen(results, i) && sections[i].runs_first == first)
                TRY(run_section(call, results, i, finished, error));
        }
    }
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        /* The technology heads the figures that depend on it. */
        if (sections[i].run == cost_section)
            report_technology(report, weft_network_technology(results->network));
        if (finished->pdata[i])
            report_move_parts(report, finished->pdata[i]);
    }
    results->interrupted = request_interrupted(call);
    if (results->interrupted)
        report_interruption(report, results, finished);
    return WEFT_OK;
}

weft_status analysis_run(const weft_request *call, const weft_network *network, analysis *results,
                         weft_report *report, weft_error *error)
{
    g_auto(GStrv) only = option_items(call, "only");
    return analysis_run_only(call, network, (const char *const *)only, results, report, error);
}

weft_status analysis_run_only(const weft_request *call, const weft_network *network,
                              const char *const *only, analysis *results, weft_report *report,
                              weft_error *error)
{
    results->network = network;
    bool needs_pairs = !only;
    for (size_t i = 0; i < SECTION_COUNT; i++)
        results->chosen |= (unsigned)(!only || sections[i].always) << i;
    for (size_t i; only && *only; only++) {
        TRY(info_find(section_info, "analysis", *only, &i, error));
        results->chosen |= 1U << i;
        needs_pairs |= !sections[i].always && sections[i].run != cost_section;
    }
    if (needs_pairs && network->counts.endpoints < 2)
        context_warn(&call->context,
                     "%s has fewer than two endpoints: its distances, bisection and throughput are "
                     "undefined",
                     network->name);
    return run_sections(call, results, report, error);
}

/* The options are left out because they speak of the whole: its vertices, and files to write. */
weft_status analysis_run_component(const weft_request *call, const analysis *whole,
                                   const weft_network *component, weft_report *report,
                                   weft_error *error)
{
    g_autoptr(GPtrArray) no_options = g_ptr_array_new();
    weft_request plain = *call;
    plain.values = no_options;
    g_auto(analysis) results = {component};
    for (size_t i = 0; i < SECTION_COUNT; i++)
        results.chosen |= sections[i].of_components ? whole->chosen & 1U << i : 0;
    return run_sections(&plain, &results, report, error);
}

void analysis_clear(analysis *results)
{
    weft_distances_destroy(results->distances);
    weft_bisection_destroy(results->bisection);
    weft_traffic_destroy(results->traffic);
    *results = (analysis){0};
}
