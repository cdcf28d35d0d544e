#include "analysis/reports/sections/section.h"

#include <math.h>

const struct option bisection_options[] = {
    {"effort", WEFT_OPTION_REAL, "X", "Do X times the default work (0 for the cheapest bounds)", 0,
     1e6},
    {"certificate", WEFT_OPTION_TEXT, "FILE",
     "Write the bisection's cut and proof, to be rechecked"},
    {0},
};

static weft_status run_bisection(const weft_request *call, analysis *results, void **result,
                                 weft_error *error)
{
    const char *certificate = option_text(call, "certificate");
    if (weft_network_counts(results->network)->endpoints < 2 && !certificate)
        return WEFT_OK;
    weft_bisection_options options = WEFT_BISECTION_OPTIONS_INIT;
    options.context = &call->context;
    options.effort = option_real(call, "effort", options.effort);
    if (certificate)
        TRY(weft_output_open(call->output, certificate, &options.certificate, error));
    weft_bisection *bisection;
    TRY(weft_bisect(results->network, &options, &bisection, error));
    if (certificate && bisection->interrupted)
        section_warn(call, results, "gets no certificate", "the search was interrupted");
    *result = results->bisection = bisection;
    return WEFT_OK;
}

static void bisection_to_json(const analysis *results, const void *result, json_t *object)
{
    const weft_bisection *bisection = result;
    json_t *entry = json_object(), *side = json_array();
    json_object_set_new(object, "bisection", entry);
    set_figure(entry, "lower_gbps", bisection ? bisection->lower_gbps : NAN);
    set_figure(entry, "upper_gbps", bisection ? bisection->upper_gbps : NAN);
    json_object_set_new(entry, "exact", json_boolean(bisection && bisection->exact));
    if (bisection) {
        json_object_set_new(entry, "lower_method", json_text(bisection->lower_method.name));
        json_object_set_new(entry, "upper_method", json_text(bisection->upper_method.name));
        json_object_set_new(entry, "interrupted", json_boolean(bisection->interrupted));
        set_figure(entry, "cut_channels", bisection->cut_channels);
        set_figure(entry, "side_endpoints", bisection->side_endpoints);
    }
    for (uint32_t v = 0; bisection && v < weft_network_counts(results->network)->vertices; v++) {
        if (bisection->side[v])
            json_array_append_new(side, json_vertex(results->network, v));
    }
    json_object_set_new(entry, "side", side);
}

static void bisection_to_text(const analysis *results, const void *result, GString *text)
{
    (void)results;
    const weft_bisection *bisection = result;
    if (!bisection) {
        text_fact(text, "Bisection", "%s", too_few_endpoints);
        return;
    }
    g_autofree char *bandwidth = bandwidth_text(bisection->lower_gbps, bisection->upper_gbps);
    const char *unsettled = bisection->interrupted ? "bounds when interrupted" : "proven bounds";
    text_fact(text, "Bisection", "%s, %s", bandwidth, bisection->exact ? "exact" : unsettled);
    text_fact(text, "  upper bound", "a cut of %u channel%s: %s", bisection->cut_channels,
              plural(bisection->cut_channels), bisection->upper_method.summary);
    text_fact(text, "  lower bound", "%s", bisection->lower_method.summary);
}

static void destroy_bisection(void *result)
{
    weft_bisection_destroy(result);
}

const struct section bisection_section = {
    .name = "bisection",
    .summary = "Bisection bandwidth, as a proven interval with its cut",
    .run = run_bisection,
    .to_json = bisection_to_json,
    .to_text = bisection_to_text,
    .destroy = destroy_bisection,
};
