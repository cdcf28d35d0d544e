#include "analysis/reports/sections/section.h"

#include <inttypes.h>

static weft_status run_diversity(const weft_request *call, analysis *results, void **result,
                                 weft_error *error)
{
    weft_diversity_options options = WEFT_DIVERSITY_OPTIONS_INIT;
    options.context = &call->context;
    weft_diversity *diversity;
    TRY(weft_measure_diversity(results->network, &options, &diversity, error));
    *result = diversity;
    return WEFT_OK;
}

static json_t *path_counts_json(const weft_path_counts *counts)
{
    json_t *entry = json_object();
    set_figure(entry, "min", counts->least);
    set_figure(entry, "mean", counts->mean);
    set_figure(entry, "max", counts->most);
    set_figure(entry, "pairs", (double)counts->pairs);
    json_object_set_new(entry, "sampled", json_boolean(counts->sampled));
    return entry;
}

static void diversity_to_json(G_GNUC_UNUSED const analysis *results, const void *result,
                              json_t *object)
{
    const weft_diversity *diversity = result;
    json_object_set_new(object, "shortest_paths", path_counts_json(diversity->shortest));
    json_object_set_new(object, "disjoint_paths", path_counts_json(diversity->disjoint));
}

static void path_counts_text(GString *text, const char *label, const weft_path_counts *counts,
                             const char *between)
{
    if (!counts->pairs)
        return;
    g_autofree char *range = counts->least == counts->most
                                 ? g_strdup_printf("%.6g", counts->least)
                                 : g_strdup_printf("%.6g to %.6g, mean %.4g,", counts->least,
                                                   counts->most, counts->mean);
    if (counts->sampled)
        text_fact(text, label, "%s %s, in a sample of %" PRIu64, range, between, counts->pairs);
    else
        text_fact(text, label, "%s %s", range, between);
}

static void diversity_to_text(const analysis *results, const void *result, GString *text)
{
    const weft_diversity *diversity = result;
    path_counts_text(text, "Shortest paths", diversity->shortest, "per pair");
    path_counts_text(text, "Disjoint paths", diversity->disjoint,
                     weft_network_counts(results->network)->hosts
                         ? "per pair, taking a host with one router as that router"
                         : "per pair");
}

static void destroy_diversity(void *result)
{
    weft_diversity_destroy(result);
}

const struct section diversity_section = {
    .name = "diversity",
    .summary = "Shortest paths and link-disjoint paths per pair",
    .whole_only = true,
    .detailed = true,
    .run = run_diversity,
    .to_json = diversity_to_json,
    .to_text = diversity_to_text,
    .destroy = destroy_diversity,
};
