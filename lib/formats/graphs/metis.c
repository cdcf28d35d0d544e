/* METIS and Chaco graphs: "V E [fmt [ncon]]", then a line of neighbours for each vertex. */
#include "formats/graphs/arcs.h"

struct metis_header {
    uint32_t vertices, links;
    uint64_t leading; /* a vertex's size and weights, which stand before its neighbours */
    bool has_link_weights;
};

static weft_status read_header(const text_file *file, const char *line, struct metis_header *header,
                               weft_error *error)
{
    const char *at = line;
    uint32_t format = 0, constraints = 1;
    bool has_counts = scan_decimal(&at, &header->vertices) && scan_decimal(&at, &header->links);
    if (has_counts && scan_decimal(&at, &format))
        scan_decimal(&at, &constraints);
    if (!has_counts || !row_ends(at) || format > 111 || format / 10 % 10 > 1 || format % 10 > 1)
        return file_fail(file, line, error,
                         "expected the counts of vertices and links, and perhaps fmt and ncon, as "
                         "in '7 11' or '7 11 011 2'");
    header->leading = format / 100 + (uint64_t)(format / 10 % 10) * MAX(constraints, 1);
    header->has_link_weights = format % 10;
    return WEFT_OK;
}

static weft_status skip_weight(const text_file *file, const char **at, weft_error *error)
{
    struct span weight;
    if (!field_next(at, ' ', &weight) || isnan(field_value(weight)))
        return file_fail(file, *at, error, "expected a weight, since the first line's fmt has one");
    return WEFT_OK;
}

static weft_status read_neighbours(listing *list, const struct metis_header *header, const char *at,
                                   uint32_t vertex, uint32_t first, weft_error *error)
{
    for (uint64_t i = 0; i < header->leading; i++)
        TRY(skip_weight(list->file, &at, error));
    for (struct span field; field_next(&at, ' ', &field);) {
        uint32_t number;
        if (!field_is_number(field, &number) || number - first >= header->vertices ||
            number - first == vertex)
            return listing_fail(list, field.text, error,
                                "expected a neighbour of vertex %u: another number from %u to %u",
                                vertex + first, first, header->vertices - 1 + first);
        TRY(arcs_add(list, vertex, number - first, field.text, error));
        if (header->has_link_weights)
            TRY(skip_weight(list->file, &at, error));
    }
    return WEFT_OK;
}

/* A blank line is a vertex without neighbours. */
static const char *skip_comments(const char *line)
{
    for (const char *at = line; !scan_end(&at) && row_ends(at);)
        at = line = line_after(line);
    return line;
}

static weft_status read_vertices(listing *list, const struct metis_header *header, const char *line,
                                 uint32_t first, weft_error *error)
{
    for (uint32_t v = 0; v < header->vertices; v++) {
        line = skip_comments(line);
        if (!*line)
            return listing_fail(list, line, error,
                                "the file is cut short: it has lines for %u of its %u vertices", v,
                                header->vertices);
        TRY(listing_add_numbered(list, first + v, 1, line, error));
        TRY(read_neighbours(list, header, line, v, first, error));
        line = line_after(line);
    }
    line = row_next(line, &(struct text_row){0});
    if (*line)
        return listing_fail(
            list, line, error,
            "this line comes after the last of the %u vertices; a blank line counts "
            "as a vertex",
            header->vertices);
    return WEFT_OK;
}

weft_status metis_read_lists(listing *list, uint32_t first, weft_error *error)
{
    struct metis_header header;
    const char *line = row_next(list->file->text, &(struct text_row){0});
    TRY(read_header(list->file, line, &header, error));
    TRY(read_vertices(list, &header, line_after(line), first, error));
    if (list->links.count != 2 * (uint64_t)header.links)
        return listing_fail(list, line, error,
                            "%u links, each listed at both ends, make %" G_GUINT64_FORMAT
                            " neighbours, but the file has %zu",
                            header.links, 2 * (guint64)header.links, list->links.count);
    const struct listed_link *lone = arcs_join(list);
    if (lone)
        return listing_fail(list, lone->place, error,
                            "vertex %u does not list %u in return" REMEDY
                            "list each link at both ends",
                            lone->to + first, lone->from + first);
    if (header.leading || header.has_link_weights)
        listing_warn(
            list, line,
            "ignoring the weights, which could mean many things; to give bandwidths, use a "
            "CSV file with the header from,to,gbps");
    return WEFT_OK;
}

enum lists_fit metis_lists_fit(const text_file *file, uint32_t first)
{
    g_auto(listing) list = listing_start(file, NULL);
    if (metis_read_lists(&list, first, NULL) != WEFT_OK || !list.links.count)
        return LISTS_DO_NOT_FIT;
    if (list.vertices.count == 3) /* a triangle is the same either way */
        return LISTS_FIT;
    struct text_row row;
    for (const char *line = row_next(file->text, &row); *line;
         line = row_next(line_after(line), &row)) {
        if (row.count != 2)
            return LISTS_FIT;
    }
    return LISTS_OR_EDGES_FIT;
}

static weft_status read_metis(const text_file *file, const weft_open_options *options,
                              weft_network **network, weft_error *error)
{
    g_auto(listing) list = listing_start(file, options->context);
    TRY(metis_read_lists(&list, 1, error));
    return listing_make_network(&list, ORDER_OF_FILE, network, error);
}

/* Other formats are saved as .graph too, so that extension only settles a doubt. */
static bool recognise(const text_file *file)
{
    enum lists_fit fit = metis_lists_fit(file, 1);
    return fit == LISTS_FIT || (fit == LISTS_OR_EDGES_FIT && file_has_extension(file, ".graph"));
}

const struct network_format metis_format = {
    .name = "metis",
    .summary = "A graph as METIS and Chaco read it",
    .extensions = {".metis", ".mgraph", ".chaco"},
    .recognise = recognise,
    .read = read_metis,
};
