/* Adjacency lists. A line is a vertex and its neighbours, as NetworkX and the House of Graphs write
 * it, or else the lines follow their counts and list only neighbours, as in METIS but from 0. */
#include "formats/graphs/arcs.h"

#include <string.h>

/* "V E", then V lines that hold 2E fields in all. */
static bool starts_with_counts(const text_file *file)
{
    struct text_row row;
    uint32_t vertices, links;
    const char *line = row_next(file->text, &row);
    if (row.count != 2 || !field_is_number(row.fields[0], &vertices) ||
        !field_is_number(row.fields[1], &links))
        return false;
    uint64_t lines = 0, filled = 0, fields = 0;
    for (line = line_after(line); *line; line = line_after(line), lines++) {
        filled += !row_ends(line);
        for (struct span field; field_next(&line, ' ', &field);)
            fields++;
    }
    return links && ((filled == vertices && fields >= 2 * filled) ||
                     (filled <= vertices && vertices <= lines && fields == 2 * (uint64_t)links));
}

/* Commas may stand between the names, and a semicolon after them. */
static bool next_name(const char **at, struct span *name)
{
    *at += strspn(*at, " \t,;");
    if (!field_next(at, ' ', name))
        return false;
    const char *comma = field_end(name->text, ',');
    *at = MIN(*at, comma);
    name->length = MIN(name->length, (size_t)(comma - name->text));
    name->length -= name->length && name->text[name->length - 1] == ';';
    return true;
}

static weft_status find_vertex(listing *list, struct span field, uint32_t *vertex,
                               weft_error *error)
{
    if (!field.length || *field.text == '{' || *field.text == '[' || field_is_connector(field))
        return listing_fail(list, field.text, error,
                            "expected a vertex and its neighbours, as in '1 2 5' or '1: 2 5'");
    g_autofree char *name = field_text(field);
    return listing_add_vertex(list, name, field.text, vertex, error);
}

/* "1:2" is the vertex 1 and a neighbour, but "a:b" is one name. */
static bool next_head(const char **at, struct span *head)
{
    if (!next_name(at, head))
        return false;
    size_t digits = strspn(head->text, "0123456789");
    size_t colon = digits && head->text[digits] == ':' ? digits : MAX(head->length, 1) - 1;
    if (head->text[colon] == ':') {
        head->length = colon;
        *at = head->text + colon;
    }
    scan_literal(at, ":");
    return true;
}

static weft_status read_lines(listing *list, weft_error *error)
{
    g_auto(name_table) heads = {0};
    for (const char *at = list->file->text; *at; at = line_after(at)) {
        struct span name;
        uint32_t from, to;
        if (!next_head(&at, &name))
            continue;
        TRY(find_vertex(list, name, &from, error));
        bool is_new;
        TRY(names_intern(&heads, names_at(&list->names, from), NULL, &is_new, error));
        if (!is_new)
            return listing_fail(list, name.text, error,
                                "'%s' has a line already" REMEDY
                                "start each line with another vertex, and keep one graph in a file",
                                names_at(&list->names, from));
        while (next_name(&at, &name)) {
            TRY(find_vertex(list, name, &to, error));
            TRY(arcs_add(list, from, to, name.text, error));
        }
    }
    return WEFT_OK;
}

static weft_status read_adjacency(const text_file *file, const weft_open_options *options,
                                  weft_network **network, weft_error *error)
{
    g_auto(listing) list = listing_start(file, options->context);
    if (starts_with_counts(file)) {
        TRY(metis_read_lists(&list, metis_lists_fit(file, 1) ? 1 : 0, error));
        return listing_make_network(&list, ORDER_OF_FILE, network, error);
    }
    TRY(read_lines(&list, error));
    size_t arcs = list.links.count;
    const struct listed_link *lone = arcs_join(&list);
    if (list.links.count == arcs) {
        for (size_t i = 0; i < arcs; i++)
            list.links.items[i].one_way = false;
    } else if (lone) {
        arcs_warn_of_one_way(&list, lone);
    }
    return listing_make_network(&list, ORDER_OF_NAMES, network, error);
}

/* NetworkX heads its lists with the time. */
static bool recognise(const text_file *file)
{
    return file_matches(file, "\\A#.*\\n# GMT ") ||
           file_matches(file,
                        "\\A(?:\\s|#.*+)*+\\d+ ?:[\\d \\t,;]*+\\n\\s*\\d+ ?:[\\d \\t,;]*+$") ||
           metis_lists_fit(file, 0) == LISTS_FIT;
}

const struct network_format adjacency_format = {
    .name = "adjacency",
    .summary = "An adjacency list: a vertex and its neighbours on each line",
    .extensions = {".adjlist"},
    .recognise = recognise,
    .read = read_adjacency,
};
