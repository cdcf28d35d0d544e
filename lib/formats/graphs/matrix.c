/* Adjacency matrices. Whether the rows and columns have names follows from the shape. */
#include "formats/graphs/arcs.h"

struct matrix_shape {
    char separator;
    size_t size;
    const char *heading; /* the name of the first column, or NULL */
    const char *body;
    bool has_row_names;
};

static const char *next_row(const char *line)
{
    return row_next(line_after(line), &(struct text_row){0});
}

/* Up to the last cell that is not empty. */
static size_t row_width(const char *at, char separator)
{
    size_t width = 0, count = 0;
    for (struct span cell; field_next(&at, separator, &cell);) {
        count++;
        width = cell.length ? count : width;
    }
    return width;
}

/* Named rows and columns make a square too, whose corner is no number or is left out. */
static bool find_shape(const text_file *file, struct matrix_shape *shape)
{
    const char *top = row_next(file->text, &(struct text_row){0}), *second = next_row(top);
    *shape = (struct matrix_shape){' ', .body = top};
    for (const char *separator = ",;\t"; *separator; separator++) {
        if (*field_end(second, *separator) == *separator &&
            !row_ends(field_end(second, *separator)))
            shape->separator = *separator;
    }
    size_t top_width = row_width(top, shape->separator), rows = 1;
    size_t width = row_width(second, shape->separator);
    for (const char *line = second; *line && rows <= width + 1; line = next_row(line))
        rows++;
    struct span corner = {top};
    const char *after_corner = top;
    field_next(&after_corner, shape->separator, &corner);
    if (rows == width + 1 || (rows == width && (top_width < width || isnan(field_value(corner))))) {
        shape->heading = rows == top_width ? after_corner : top;
        shape->body = second;
        rows--;
    }
    shape->has_row_names = rows + 1 == width;
    shape->size = rows;
    return rows && (rows == width || shape->has_row_names);
}

static weft_status add_named(listing *list, struct span cell, weft_error *error)
{
    g_autofree char *name = field_text(cell);
    uint32_t vertex, count = list->vertices.count;
    TRY(listing_add_vertex(list, name, cell.text, &vertex, error));
    if (vertex < count)
        return listing_fail(
            list, cell.text, error,
            "'%s' names two vertices" REMEDY "if it is an entry, the matrix is not square", name);
    return WEFT_OK;
}

static weft_status add_vertices(listing *list, const struct matrix_shape *shape, weft_error *error)
{
    if (!shape->heading && !shape->has_row_names)
        return listing_add_numbered(list, 0, shape->size, shape->body, error);
    if (shape->heading && row_width(shape->heading, shape->separator) != shape->size)
        return listing_fail(list, shape->heading, error,
                            "expected the names of %zu columns" REMEDY "put # before a title",
                            shape->size);
    const char *at = shape->heading ? shape->heading : shape->body;
    for (size_t v = 0; v < shape->size; v++) {
        struct span cell = {at};
        field_next(&at, shape->separator, &cell);
        TRY(add_named(list, cell, error));
        at = shape->heading ? at : next_row(at);
    }
    return WEFT_OK;
}

static weft_status read_row(listing *list, const struct matrix_shape *shape, const char *at,
                            uint32_t row, bool *has_row, weft_error *error)
{
    size_t width = row_width(at, shape->separator);
    if (width != shape->size + shape->has_row_names)
        return listing_fail(list, at, error, "this row has %zu cells, and should have %zu", width,
                            shape->size + shape->has_row_names);
    struct span cell;
    if (shape->has_row_names && field_next(&at, shape->separator, &cell)) {
        g_autofree char *name = field_text(cell);
        row = names_find(&list->names, name);
        if (row == WEFT_NONE || has_row[row])
            return listing_fail(list, cell.text, error,
                                "'%s' %s; each column's name must start one row", name,
                                row == WEFT_NONE ? "names no column" : "has a row already");
        has_row[row] = true;
    }
    for (uint32_t column = 0; column < shape->size; column++) {
        bool is_arc;
        field_next(&at, shape->separator, &cell);
        TRY(arcs_read_entry(list, cell, &is_arc, error));
        if (is_arc)
            TRY(arcs_add(list, row, column, cell.text, error));
    }
    return WEFT_OK;
}

static weft_status list_matrix(listing *list, weft_error *error)
{
    struct matrix_shape shape;
    if (!find_shape(list->file, &shape))
        return listing_fail(list, shape.body, error,
                            "an adjacency matrix has as many rows as columns, and this has not");
    TRY(add_vertices(list, &shape, error));
    g_autofree bool *has_row = g_new0(bool, shape.size);
    const char *line = shape.body;
    for (uint32_t row = 0; row < shape.size; row++, line = next_row(line))
        TRY(read_row(list, &shape, line, row, has_row, error));
    return WEFT_OK;
}

static weft_status read_matrix(const text_file *file, const weft_open_options *options,
                               weft_network **network, weft_error *error)
{
    g_auto(listing) list = listing_start(file, options->context);
    TRY(list_matrix(&list, error));
    return arcs_make_network(&list, network, error);
}

/* Such a row near the top shows a matrix that has a fault, which its reader can name. */
#define BINARY_ROW "\\A(?:.*+\\n){0,4}(?![#%])(?:[^,;\\s]*+[,;\\h]++)?[01](?:[,;\\h]++[01]){3,}+$"
/* So does an empty corner above a row that has a name and then numbers. */
#define NAMED_ROWS                                                                                 \
    "\\A(?:.*+\\n){0,4}[,;\\t][^,;\\s].*+\\n(?:.*+\\n)?[^,;\\t\\n]++(?:[,;\\t][\\d.]++){3,}+$"

/* Lists of links or of neighbours may be square too, but then have numbers above 1, and some on the
 * diagonal. */
static bool recognise(const text_file *file)
{
    g_auto(listing) list = listing_start(file, NULL);
    if (list_matrix(&list, NULL) != WEFT_OK)
        return file_matches(file, BINARY_ROW) || file_matches(file, NAMED_ROWS);
    bool has_loop = false;
    for (size_t i = 0; i < list.links.count; i++)
        has_loop |= list.links.items[i].from == list.links.items[i].to;
    if (list.vertices.count > 3)
        return !has_loop || !list.has_weights;
    return list.vertices.count == 3 && !has_loop;
}

const struct network_format matrix_format = {
    .name = "matrix",
    .summary = "An adjacency matrix, with or without names",
    .extensions = {".csv"},
    .recognise = recognise,
    .read = read_matrix,
};
