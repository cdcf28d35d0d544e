/* A network in several pieces: each piece's counts, and the figures of the largest. */
#include "analysis/reports/sections/section.h"

enum {
    MOST_ANALYSED = 8
};

struct pieces {
    weft_components *components;
    uint32_t analysed;
    weft_network *networks[MOST_ANALYSED];
    analysis figures[MOST_ANALYSED];
};

static weft_status analyse_pieces(const weft_request *call, const analysis *whole,
                                  struct pieces *pieces, weft_error *error)
{
    const weft_components *components = pieces->components;
    for (uint32_t i = 0; i < MIN(components->count, MOST_ANALYSED); i++) {
        if (components->endpoints[i] < 2)
            break;
        TRY(weft_component_network(whole->network, components, i, &call->context,
                                   &pieces->networks[i], error));
        pieces->analysed++;
        TRY(analysis_run_component(call, whole, pieces->networks[i], &pieces->figures[i], error));
    }
    return WEFT_OK;
}

static weft_status run_components(const weft_request *call, analysis *results, void **result,
                                  weft_error *error)
{
    if (results->distances && !results->distances->unreachable)
        return WEFT_OK;
    g_autoptr(weft_components) components = NULL;
    TRY(weft_find_components(results->network, &components, error));
    if (components->count < 2)
        return WEFT_OK;
    g_autofree char *what = g_strdup_printf("has %u components", components->count);
    section_warn(call, results, what, "it is analysed as a whole, and then by component");
    struct pieces *pieces = *result = g_new0(struct pieces, 1);
    pieces->components = g_steal_pointer(&components);
    return analyse_pieces(call, results, pieces, error);
}

static const char *first_vertex(const analysis *results, const weft_components *components,
                                uint32_t index)
{
    return weft_vertex_name(results->network, components->members[components->first[index]]);
}

static void components_to_json(const analysis *results, const void *result, json_t *object)
{
    const struct pieces *pieces = result;
    if (!pieces)
        return;
    const weft_components *components = pieces->components;
    json_t *list = json_array();
    for (uint32_t i = 0; i < components->count; i++) {
        json_t *entry = json_object();
        json_object_set_new(entry, "first_vertex", json_text(first_vertex(results, components, i)));
        set_figure(entry, "vertices", components->first[i + 1] - components->first[i]);
        set_figure(entry, "endpoints", components->endpoints[i]);
        if (i < pieces->analysed)
            analysis_to_json(&pieces->figures[i], entry);
        json_array_append_new(list, entry);
    }
    json_object_set_new(object, "components", list);
}

static void components_to_text(const analysis *results, const void *result, GString *text)
{
    const struct pieces *pieces = result;
    if (!pieces)
        return;
    const weft_components *components = pieces->components;
    uint32_t others = components->count - pieces->analysed;
    text_fact(text, "Components", "%u, which no link joins; the figures above are of the whole",
              components->count);
    if (others) {
        uint32_t most = components->endpoints[pieces->analysed];
        text_fact(text, "  not analysed", "%u with %s%u endpoint%s, such as that of %s", others,
                  most > 1 ? "at most " : "", most, plural(most),
                  first_vertex(results, components, pieces->analysed));
    }
    for (uint32_t i = 0; i < pieces->analysed; i++) {
        g_string_append_c(text, '\n');
        analysis_to_text(&pieces->figures[i], text);
        text_fact(text, "First vertex", "%s", first_vertex(results, components, i));
    }
}

static void destroy_components(void *result)
{
    struct pieces *pieces = result;
    for (uint32_t i = 0; i < pieces->analysed; i++) {
        analysis_clear(&pieces->figures[i]);
        weft_network_destroy(pieces->networks[i]);
    }
    weft_components_destroy(pieces->components);
    g_free(pieces);
}

const struct section components_section = {
    .name = "components",
    .summary = "Each piece of a disconnected network; always given",
    .always = true,
    .whole_only = true,
    .run = run_components,
    .to_json = components_to_json,
    .to_text = components_to_text,
    .destroy = destroy_components,
};
