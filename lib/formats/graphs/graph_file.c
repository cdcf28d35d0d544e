#include "formats/graphs/graph_file.h"

#include "base/limits.h"
#include "base/search.h"
#include "formats/scan.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 200
};

static weft_status check_extent(const weft_context *context, struct graph_extent extent,
                                weft_error *error)
{
    if (extent.depth > MAX_DEPTH)
        return weft_fail(error, WEFT_LIMIT, "this is nested more than %d deep", MAX_DEPTH);
    TRY(limit_check(context, LIMIT_VERTICES, extent.vertices, error));
    TRY(limit_check(context, LIMIT_CHANNELS, extent.edges, error));
    return limit_check(context, LIMIT_ATTRIBUTE_VALUES,
                       extent.keys * (extent.vertices + extent.edges), error);
}

weft_status graph_file_check_extent(const text_file *file, const char *at,
                                    const weft_context *context, struct graph_extent extent,
                                    weft_error *error)
{
    return file_blame(file, at, check_extent(context, extent, error), error);
}

weft_status graph_file_complain(const graph_file *source, const char *complaint, weft_error *error)
{
    const char *mention = strstr(complaint, "line "), *at = source->file->text;
    unsigned long line = mention ? strtoul(mention + strlen("line "), NULL, 10) : 1;
    for (; line > 1 && *line_after(at); line--)
        at = line_after(at);
    return file_fail(source->file, at + strspn(at, " \t"), error, "%s", complaint);
}

static char *one_line(const char *text)
{
    char *line = g_utf8_make_valid(text, -1);
    for (char *c = line; *c; c++) {
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    }
    return g_strstrip(line);
}

static char *plain_name(const graph_file *source, size_t vertex)
{
    g_autofree char *label = one_line(vertex_values(source, vertex)[VERTEX_LABEL]);
    return *label ? g_steal_pointer(&label) : one_line(vertex_values(source, vertex)[VERTEX_ID]);
}

/* A suffixed name must not be one that another vertex has, or has still to take. */
static char *suffixed_name(const listing *list, const name_table *plain, const char *name,
                           const char *id)
{
    g_autofree char *suffix = one_line(id);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s%s%s", name, *name ? " " : "", *suffix ? suffix : "unnamed");
    size_t stem = text->len;
    while (names_find(plain, text->str) != WEFT_NONE ||
           names_find(&list->names, text->str) != WEFT_NONE) {
        if (text->len > stem)
            g_string_append_c(text, '\'');
        else
            g_string_append_printf(text, " (%zu)", list->vertices.count);
    }
    return g_string_free(text, false);
}

static weft_status add_vertex(const graph_file *source, listing *list, const char *name,
                              weft_error *error)
{
    uint32_t vertex = list->vertices.count;
    const char *place = source->graph.vertices.places[vertex];
    TRY(listing_add_vertex(list, name, place, &vertex, error));
    size_t culprit;
    weft_status status =
        attributes_read_vertex(list, vertex, vertex_values(source, vertex), &culprit, error);
    if (status != WEFT_OK)
        error_prefix(error, "the vertex '%s': ", name);
    return file_blame(source->file, place, status, error);
}

static weft_status add_vertices(const graph_file *source, listing *list, weft_error *error)
{
    size_t count = source->graph.vertices.count;
    g_auto(name_table) plain = {0};
    g_auto(pool) scratch = {0};
    uint32_t *name_of = pool_new(&scratch, uint32_t, count);
    uint32_t *bearers = pool_new(&scratch, uint32_t, count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (size_t v = 0; v < count; v++) {
        g_autofree char *name = plain_name(source, v);
        TRY(names_intern(&plain, name, &name_of[v], NULL, error));
        bearers[name_of[v]]++;
    }
    for (size_t v = 0; v < count; v++) {
        const char *name = names_at(&plain, name_of[v]);
        g_autofree char *suffixed = NULL;
        if (bearers[name_of[v]] > 1 || !*name)
            suffixed = suffixed_name(list, &plain, name, vertex_values(source, v)[VERTEX_ID]);
        TRY(add_vertex(source, list, suffixed ? suffixed : name, error));
    }
    return WEFT_OK;
}

static weft_status add_link(const graph_file *source, listing *list, size_t index,
                            weft_error *error)
{
    struct listed_link link = {
        .place = source->graph.edges.places[index],
        .from = source->graph.ends[index].from,
        .to = source->graph.ends[index].to,
        .one_way = source->graph.directed,
    };
    const char **values = link_values(source, index);
    bool is_half = g_str_equal(values[LINK_DIRECTION], HALF_OF_LINK);
    if (is_half)
        values[LINK_DIRECTION] = "one-way";
    for (size_t k = LINK_BANDWIDTH; k < LINK_KEYS && !*values[LINK_GBPS]; k++) {
        if (attribute_is_bandwidth(values[k]))
            values[LINK_GBPS] = values[k];
    }
    size_t culprit;
    weft_status status = attributes_read_link(list, values, &link, &culprit, error);
    link.is_half = is_half;
    if (status == WEFT_OK)
        return listing_add_cable(list, &link, values[LINK_FROM_PORT], values[LINK_TO_PORT], error);
    error_prefix(error, "the link from '%s' to '%s': ", names_at(&list->names, link.from),
                 names_at(&list->names, link.to));
    return file_blame(source->file, link.place, status, error);
}

/* Brings the two halves of a link together, with the one from the lower end first. */
static int compare_halves(const void *left, const void *right)
{
    const struct listed_link *links[] = {left, right};
    uint64_t lower[2], from[2];
    for (size_t i = 0; i < 2; i++) {
        from[i] = (uint64_t)links[i]->from << 16 | links[i]->from_port;
        lower[i] = MIN(from[i], (uint64_t)links[i]->to << 16 | links[i]->to_port);
    }
    ORDER_BY(lower[0], lower[1]);
    return THREE_WAY(from[0], from[1]);
}

static bool are_halves(const struct listed_link *a, const struct listed_link *b)
{
    return a->is_half && b->is_half && a->from == b->to && a->from_port == b->to_port &&
           a->to == b->from && a->to_port == b->from_port && a->cable == b->cable;
}

/* A half whose other half was deleted or edited stays a one-way link. */
static void join_halves(listing *list)
{
    struct listed_link *links = list->links.items;
    size_t count = list->links.count, halves = 0;
    for (size_t i = 0; i < count; i++)
        halves += links[i].is_half;
    if (!halves)
        return;
    qsort(links, count, sizeof *links, compare_halves);
    list->links.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct listed_link link = links[i];
        if (i + 1 < count && are_halves(&link, &links[i + 1])) {
            link.one_way = false;
            i++;
        }
        links[list->links.count++] = link;
    }
}

static void warn_of_unread_bandwidths(const graph_file *source)
{
    for (size_t i = 0; i < source->graph.edges.count; i++) {
        const char **values = link_values(source, i);
        for (size_t k = LINK_BANDWIDTH; k < LINK_KEYS && !*values[LINK_GBPS]; k++) {
            if (!*values[k])
                continue;
            file_warn(source->file, source->graph.edges.places[i], source->context,
                      "ignoring the attribute '%s' and taking 100 Gb/s; if it is the link's "
                      "bandwidth, give it a unit or name it gbps",
                      link_attributes[k].key);
            return;
        }
    }
}

weft_status graph_file_make_network(const graph_file *source, enum vertex_order order,
                                    weft_network **network, weft_error *error)
{
    g_auto(listing) list = listing_start(source->file, source->context);
    list.has_roles = graph_file_apply_roles(source);
    TRY(add_vertices(source, &list, error));
    for (size_t i = 0; i < source->graph.edges.count; i++)
        TRY(add_link(source, &list, i, error));
    TRY(listing_number_ports(&list, error));
    join_halves(&list);
    warn_of_unread_bandwidths(source);
    return listing_make_network(&list, order, network, error);
}
