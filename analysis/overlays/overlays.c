#include "analysis/overlays/kind.h"
#include "base/lookup.h"

static const struct overlay_kind *const kinds[] = {
    &cut_overlay,       &load_overlay,    &route_overlay,
    &multicast_overlay, &barrier_overlay, &cycle_overlay,
};

static weft_info overlay_info(size_t index)
{
    return index < G_N_ELEMENTS(kinds) ? kinds[index]->info : (weft_info){0};
}

const struct option overlay_options[] = {
    {"show", WEFT_OPTION_TEXT, "WHAT", "Lay a result over the diagram", .choices = overlay_info},
    {"source", WEFT_OPTION_TEXT, "VERTEX", "Where the route or tree starts (default: endpoint 0)"},
    {"to", WEFT_OPTION_LIST, "VERTEX",
     "Where it ends; for a tree, repeat it or give a range as 0-15"},
    {"group", WEFT_OPTION_TEXT, "NAME", "Which group of --groups (default: the first)"},
    {"scheme", WEFT_OPTION_TEXT, "NAME", "Plan the multicast this way",
     .choices = weft_scheme_info},
    {0},
};

/* The routing options are harmless where no routing is shown; these would mislead. */
static weft_status refuse_unread(const weft_request *call, const struct overlay_kind *kind,
                                 weft_error *error)
{
    static const char *const names[] = {"source", "to", "scheme", "groups", "group"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!option_text(call, names[i]) || (kind && g_strv_contains(kind->options, names[i])))
            continue;
        g_autoptr(GString) readers = g_string_new(NULL);
        for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
            if (g_strv_contains(kinds[k]->options, names[i]))
                g_string_append_printf(readers, "%s%s", readers->len ? " or " : "",
                                       kinds[k]->info.name);
        }
        return weft_fail(error, WEFT_INVALID, "--%s needs --show %s", names[i], readers->str);
    }
    if (option_text(call, "group") && !option_text(call, "groups"))
        return weft_fail(error, WEFT_INVALID, "--group names a group in --groups FILE");
    if (option_text(call, "groups") && (option_text(call, "source") || option_text(call, "to")))
        return weft_fail(error, WEFT_INVALID, "give --groups, or --source and --to, not both");
    return WEFT_OK;
}

weft_status overlay_named(const weft_request *call, const weft_network *network, const char *name,
                          const struct overlay_results *known, overlay *shown, weft_error *error)
{
    size_t index;
    TRY(info_find(overlay_info, "overlay", name, &index, error));
    const struct overlay_kind *kind = kinds[index];
    shown->name = kind->info.name;
    shown->marks = g_try_new0(uint8_t, weft_network_counts(network)->vertices + 1);
    shown->values = g_try_new0(double, weft_network_counts(network)->channels + 1);
    if (!shown->marks || !shown->values)
        return weft_out_of_memory(error);
    g_autoptr(weft_table) table = NULL;
    if (!known->table && kind->needs_routes)
        TRY(open_table(call, network, &table, error));
    struct overlay_input input = {call, network, table ? table : known->table, known};
    return kind->show(&input, shown, error);
}

weft_status overlay_compute(const weft_request *call, const weft_network *network, overlay *shown,
                            weft_draw_options *options, weft_error *error)
{
    const char *name = option_text(call, "show");
    if (!name)
        return refuse_unread(call, NULL, error);
    size_t index;
    TRY(info_find(overlay_info, "overlay", name, &index, error));
    TRY(refuse_unread(call, kinds[index], error));
    TRY(overlay_named(call, network, name, &(struct overlay_results){0}, shown, error));
    options->vertex_marks = shown->marks;
    options->vertex_legend = (const char *const *)shown->vertex_legend;
    options->channel_values = shown->values;
    options->channel_legend = shown->channel_legend;
    options->graded = shown->graded;
    return WEFT_OK;
}

void overlay_clear(overlay *shown)
{
    g_free(shown->marks);
    g_free(shown->values);
    for (size_t i = 0; i < WEFT_DRAW_MARKS; i++)
        g_free(shown->vertex_legend[i]);
    g_free(shown->channel_legend);
}

weft_status find_endpoint(const weft_network *network, const char *name, uint32_t *vertex,
                          weft_error *error)
{
    TRY(weft_vertex_find(network, name, vertex, error));
    uint32_t endpoint = weft_vertex_endpoint(network, *vertex);
    if (endpoint == WEFT_NONE)
        return weft_fail(error, WEFT_INVALID, "%s is a switch" REMEDY "name a host or a node",
                         name);
    if (weft_endpoint_vertex(network, endpoint) == WEFT_NONE)
        return weft_fail(error, WEFT_INVALID, "%s has failed" REMEDY "name a working endpoint",
                         name);
    return WEFT_OK;
}

weft_status find_source(const struct overlay_input *input, uint32_t *source, weft_error *error)
{
    const char *name = option_text(input->call, "source");
    if (name)
        return find_endpoint(input->network, name, source, error);
    for (uint32_t e = 0; e < weft_network_counts(input->network)->vertices; e++) {
        *source = weft_endpoint_vertex(input->network, e);
        if (*source != WEFT_NONE)
            return WEFT_OK;
    }
    return weft_fail(error, WEFT_UNSUPPORTED, "the network has no endpoints");
}
