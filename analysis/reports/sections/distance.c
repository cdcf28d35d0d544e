#include "analysis/reports/sections/section.h"

#include <inttypes.h>
#include <math.h>

static char *unreachable_text(const analysis *results)
{
    const weft_distances *distances = results->distances;
    return g_strdup_printf("%" PRIu64 " of %" PRIu64 " pairs have no path, such as %s to %s",
                           distances->unreachable, distances->pairs,
                           weft_vertex_name(results->network, distances->unreachable_from),
                           weft_vertex_name(results->network, distances->unreachable_to));
}

static weft_status run_distance(const weft_request *call, analysis *results, void **result,
                                weft_error *error)
{
    weft_distance_options options = WEFT_DISTANCE_OPTIONS_INIT;
    options.context = &call->context;
    TRY(weft_measure_distances(results->network, &options, &results->distances, error));
    *result = results->distances;
    if (results->distances->unreachable) {
        g_autofree char *detail = unreachable_text(results);
        section_warn(call, results, "is disconnected", detail);
    }
    return WEFT_OK;
}

static void set_distances(json_t *object, const weft_distances *distances, bool defined)
{
    set_figure(object, "diameter", defined ? (double)distances->diameter : NAN);
    set_figure(object, "mean_distance", defined ? distances->mean : NAN);
}

/* Figures over some of the pairs would flatter a broken network, so they have keys of their own. */
static void distance_to_json(const analysis *results, const void *result, json_t *object)
{
    (void)results;
    const weft_distances *distances = result;
    bool any_path = distances->unreachable < distances->pairs;
    set_distances(object, distances, any_path && !distances->unreachable);
    set_figure(object, "unreachable", (double)distances->unreachable);
    if (distances->unreachable) {
        json_t *reachable = json_object();
        set_distances(reachable, distances, any_path);
        json_object_set_new(object, "reachable", reachable);
    }
    json_t *histogram = json_array();
    for (uint32_t d = 0; any_path && d <= distances->diameter; d++)
        json_array_append_new(histogram, json_integer((json_int_t)distances->histogram[d]));
    json_object_set_new(object, "distance_histogram", histogram);
}

static void distance_to_text(const analysis *results, const void *result, GString *text)
{
    const weft_distances *distances = result;
    if (!distances->pairs)
        text_fact(text, "Distance", "%s", too_few_endpoints);
    if (distances->unreachable) {
        g_autofree char *detail = unreachable_text(results);
        text_fact(text, "Disconnected", "%s", detail);
    }
    if (distances->unreachable == distances->pairs)
        return;
    const char *scope = distances->unreachable ? ", over the pairs that have a path" : "";
    text_fact(text, "Diameter", "%u%s", distances->diameter, scope);
    text_fact(text, "Mean distance", "%.3f%s", distances->mean, scope);
}

static void destroy_distances(void *result)
{
    weft_distances_destroy(result);
}

const struct section distance_section = {
    .name = "distance",
    .summary = "Diameter, mean distance and the histogram",
    .run = run_distance,
    .to_json = distance_to_json,
    .to_text = distance_to_text,
    .destroy = destroy_distances,
};
