#include "analysis/overlays/kind.h"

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
    {"groups", WEFT_OPTION_TEXT, "FILE", "Take a tree's members from CSV: group,source,member"},
    {"group", WEFT_OPTION_TEXT, "NAME", "Which of the file's groups (default: the first)"},
    {"scheme", WEFT_OPTION_TEXT, "NAME", "Plan the multicast this way",
     .choices = weft_scheme_info},
    {0},
};

static weft_status find_kind(const char *name, const struct overlay_kind **kind, weft_error *error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        *kind = kinds[i];
        if (g_ascii_strcasecmp(name, kinds[i]->info.name) == 0)
            return WEFT_OK;
        g_string_append_printf(known, "%s%s", i ? ", " : "", kinds[i]->info.name);
    }
    return weft_fail(error, WEFT_INVALID, "cannot show '%s'" REMEDY "choose from %s", name,
                     known->str);
}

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
    const struct overlay_kind *kind;
    TRY(find_kind(name, &kind, error));
    shown->name = kind->info.name;
    shown->marks = g_try_new0(uint8_t, weft_network_counts(network)->vertices + 1);
    shown->values = g_try_new0(double, weft_network_counts(network)->channels + 1);
    if (!shown->marks || !shown->values)
        return weft_fail(error, WEFT_SYSTEM, "out of memory");
    g_autoptr(weft_table) table = NULL;
    if (!known->table && g_strv_contains(kind->options, "engine"))
        TRY(open_table(call, network, &table, error));
    struct subject subject = {call, network, table ? table : known->table, known};
    return kind->show(&subject, shown, error);
}

weft_status overlay_compute(const weft_request *call, const weft_network *network, overlay *shown,
                            weft_draw_options *options, weft_error *error)
{
    const struct overlay_kind *kind = NULL;
    if (option_text(call, "show"))
        TRY(find_kind(option_text(call, "show"), &kind, error));
    TRY(refuse_unread(call, kind, error));
    if (!kind)
        return WEFT_OK;
    TRY(overlay_named(call, network, kind->info.name, &(struct overlay_results){0}, shown, error));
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
