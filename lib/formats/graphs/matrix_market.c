/* Matrix Market, as NIST defines it, read as an adjacency matrix. */
#include "formats/graphs/arcs.h"

/* The Network Repository starts its files with a single %. */
#define BANNER "(?i)% ?MatrixMarket"

struct market_header {
    bool is_array, is_mirrored, is_skew;
    unsigned values; /* in an entry */
    uint32_t size;
    uint64_t entries;
};

static weft_status read_banner(const text_file *file, struct market_header *layout,
                               weft_error *error)
{
    g_autoptr(GRegex) banner = g_regex_new(BANNER "\\h+matrix\\h+(?:coordinate|(array))\\h+"
                                                  "(?:real|double|integer|(complex)|(pattern))\\h+"
                                                  "(general|symmetric|hermitian|skew-symmetric)\\b",
                                           G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(banner, file->text, 0, &match))
        return file_fail(file, file->text, error,
                         "expected a first line such as '%%%%MatrixMarket matrix coordinate "
                         "pattern symmetric'");
    g_auto(GStrv) words = g_match_info_fetch_all(match);
    *layout = (struct market_header){
        .is_array = *words[1],
        .is_mirrored = g_ascii_strcasecmp(words[4], "general") != 0,
        .is_skew = g_ascii_strcasecmp(words[4], "skew-symmetric") == 0,
        .values = 1 + !!*words[2] - (*words[3] && !*words[1]),
    };
    return WEFT_OK;
}

static weft_status read_sizes(const text_file *file, const char *line, struct market_header *layout,
                              weft_error *error)
{
    const char *at = line;
    uint32_t columns, entries = 0;
    if (!scan_decimal(&at, &layout->size) || !scan_decimal(&at, &columns) ||
        !(layout->is_array || scan_decimal(&at, &entries)) || !row_ends(at))
        return file_fail(file, at, error, "expected the counts of rows%s",
                         layout->is_array ? " and columns" : ", columns and entries");
    if (columns != layout->size)
        return file_fail(file, line, error,
                         "an adjacency matrix is square, but this has %u rows and %u columns",
                         layout->size, columns);
    uint64_t size = columns, triangle = size * (layout->is_skew ? size - 1 : size + 1) / 2;
    layout->entries = !layout->is_array ? entries : layout->is_mirrored ? triangle : size * size;
    return WEFT_OK;
}

static weft_status read_index(const listing *list, const char **at, uint32_t *vertex,
                              weft_error *error)
{
    struct span field = {*at};
    if (!field_next(at, ' ', &field) || !field_is_number(field, vertex) ||
        --*vertex >= list->vertices.count)
        return listing_fail(list, field.text, error,
                            "expected a row and a column, each from 1 to %zu",
                            list->vertices.count);
    return WEFT_OK;
}

static weft_status read_entry(listing *list, const struct market_header *layout, const char *line,
                              uint32_t row, uint32_t column, weft_error *error)
{
    const char *at = line;
    if (!layout->is_array) {
        TRY(read_index(list, &at, &row, error));
        TRY(read_index(list, &at, &column, error));
    }
    bool is_arc = !layout->values;
    for (unsigned i = 0; i < layout->values; i++) {
        struct span value = {at};
        bool is_nonzero;
        field_next(&at, ' ', &value);
        TRY(arcs_read_entry(list, value, &is_nonzero, error));
        is_arc |= is_nonzero;
    }
    if (!row_ends(at))
        return listing_fail(list, at, error, "this entry has more than the first line says");
    if (is_arc)
        TRY(arcs_add(list, row, column, line, error));
    return is_arc && layout->is_mirrored ? arcs_add(list, column, row, line, error) : WEFT_OK;
}

/* An array runs down each column in turn, from the diagonal if it is mirrored. */
static weft_status read_entries(listing *list, const struct market_header *layout, const char *line,
                                weft_error *error)
{
    struct text_row fields;
    uint32_t row = layout->is_skew, column = 0;
    for (uint64_t i = 0; i < layout->entries; i++) {
        line = row_next(line_after(line), &fields);
        if (!*line)
            return listing_fail(list, line, error,
                                "the file is cut short: it has %" G_GUINT64_FORMAT
                                " of its %" G_GUINT64_FORMAT " entries",
                                i, layout->entries);
        TRY(read_entry(list, layout, line, row, column, error));
        if (++row == layout->size) {
            column++;
            row = layout->is_mirrored ? column + layout->is_skew : 0;
        }
    }
    line = row_next(line_after(line), &fields);
    if (*line)
        return listing_fail(list, line, error,
                            "this line comes after the last of the %" G_GUINT64_FORMAT " entries",
                            layout->entries);
    return WEFT_OK;
}

static weft_status read_matrix_market(const text_file *file, const weft_open_options *options,
                                      weft_network **network, weft_error *error)
{
    struct market_header layout;
    TRY(read_banner(file, &layout, error));
    const char *line = row_next(file->text, &(struct text_row){0});
    TRY(read_sizes(file, line, &layout, error));
    g_auto(listing) list = listing_start(file, options->context);
    TRY(listing_add_numbered(&list, 1, layout.size, line, error));
    TRY(read_entries(&list, &layout, line, error));
    arcs_drop_repeats(&list);
    return arcs_make_network(&list, network, error);
}

static bool recognise(const text_file *file)
{
    return file_matches(file, BANNER);
}

const struct network_format matrix_market_format = {
    .name = "matrix-market",
    .summary = "An adjacency matrix in Matrix Market's format",
    .recognise = recognise,
    .read = read_matrix_market,
};
