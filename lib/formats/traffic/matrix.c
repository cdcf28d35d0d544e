/* A traffic matrix as CSV: a list with the columns source, destination, rate and perhaps flits, or
 * a table with a row for each source and a column for each destination. */
#include "base/context.h"
#include "formats/formats.h"
#include "formats/traffic/files.h"

#include <math.h>
#include <string.h>

enum {
    SOURCE,
    DESTINATION,
    RATE,
    FLITS
};

static const struct csv_column list_columns[] = {
    {"source"},
    {"destination"},
    {"rate", .aliases = "rate_flits/cycle", .dimension = DIMENSION_BANDWIDTH},
    {"flits", .optional = true},
};

#define FORMS                                                                                      \
    "a list starts with the header source,destination,rate; a table has a row and a column "       \
    "for each endpoint, or names them; a trace starts with cycle,source,destination, and an "      \
    "edge list is given as graph:FILE"

struct matrix_reader {
    weft_traffic *traffic;
    const weft_context *context;
    csv_reader *csv;
    size_t failed_demands;

    /* Of a table. Without a header, row and column i are endpoint i. */
    bool has_header, has_row_names;
    uint32_t *destinations; /* by column */
    size_t column_count;
    bool *listed; /* by vertex: whether it has a column, or later a row */
};

/* A number whose mark is in doubt is one too. */
static bool is_number(const char *text)
{
    struct number number;
    return number_read(text, NULL, &number, NULL) != WEFT_OK ||
           (!isnan(number.value) && !*number.unit);
}

/* The first decimal mark settles what the later ones are. */
static weft_status read_rate(struct matrix_reader *reader, size_t column, double *rate,
                             weft_error *error)
{
    const char *text = csv_text(reader->csv, column);
    struct notation *notation = csv_notation(reader->csv);
    struct number number;
    TRY(csv_blame(reader->csv, column, number_read(text, notation, &number, error), error));
    *rate = number.value;
    if (*number.unit || !(*rate == 0 || (*rate >= 1e-30 && *rate <= 1e30)))
        return csv_fail(reader->csv, column, error,
                        "a rate must be 0 or a number from 1e-30 to 1e30, with no unit, not '%s'",
                        text);
    if (!notation->decimal_mark)
        notation->decimal_mark = number.decimal_mark;
    if (number.decimal_mark && number.decimal_mark != notation->decimal_mark)
        return csv_fail(reader->csv, column, error,
                        "'%s' has '%c' where an earlier rate has '%c'" REMEDY
                        "use one decimal mark",
                        text, number.decimal_mark, notation->decimal_mark);
    return WEFT_OK;
}

static weft_status add_demand(struct matrix_reader *reader, struct demand demand, weft_error *error)
{
    const weft_network *network = reader->traffic->network;
    if (demand.rate == 0)
        return WEFT_OK;
    if (!is_endpoint(network, demand.source) || !is_endpoint(network, demand.destination))
        reader->failed_demands++;
    else if (!vector_push(&reader->traffic->demands, demand))
        return weft_out_of_memory(error);
    return WEFT_OK;
}

static weft_status next_row(struct matrix_reader *reader, bool *found, weft_error *error)
{
    return csv_next_traffic(reader->csv, reader->traffic->network, reader->context, found, error);
}

/** Adds a row of a list, and keeps it apart too if the list gives lengths. */
static weft_status add_row(struct matrix_reader *reader, struct demand demand, weft_error *error)
{
    weft_traffic *traffic = reader->traffic;
    size_t before = traffic->demands.count;
    uint64_t flits = 0;
    if (demand.rate > 0 && *csv_text(reader->csv, FLITS))
        TRY(csv_integer(reader->csv, FLITS, 1, MAX_TRACE_FLITS, &flits, error));
    TRY(add_demand(reader, demand, error));
    if (csv_has_column(reader->csv, FLITS) && traffic->demands.count > before &&
        !vector_push(&traffic->sized, (struct sized_demand){demand, flits}))
        return weft_out_of_memory(error);
    return WEFT_OK;
}

static weft_status read_list(struct matrix_reader *reader, const text_file *file, weft_error *error)
{
    g_autofree char *extra = csv_extra_headings(reader->csv);
    if (*extra)
        file_warn(file, csv_place(reader->csv), reader->context,
                  "ignoring %s; a matrix has source, destination, rate and flits", extra);
    for (;;) {
        bool found;
        TRY(next_row(reader, &found, error));
        if (!found)
            return WEFT_OK;
        struct demand demand;
        TRY(csv_endpoint(reader->csv, SOURCE, reader->traffic->network, &demand.source, error));
        TRY(csv_endpoint(reader->csv, DESTINATION, reader->traffic->network, &demand.destination,
                         error));
        TRY(read_rate(reader, RATE, &demand.rate, error));
        TRY(add_row(reader, demand, error));
    }
}

/** Reads the name of a row or a column, which must be new. */
static weft_status read_label(struct matrix_reader *reader, size_t column, uint32_t *vertex,
                              weft_error *error)
{
    TRY(csv_endpoint(reader->csv, column, reader->traffic->network, vertex, error));
    if (reader->listed[*vertex])
        return csv_fail(reader->csv, column, error, "'%s' is named twice",
                        csv_text(reader->csv, column));
    reader->listed[*vertex] = true;
    return WEFT_OK;
}

/* A first row that starts with a number is data. So is one with an empty corner, if it has other
 * gaps and no names. A corner that names an endpoint heads a column. */
static void find_layout(struct matrix_reader *reader, size_t width)
{
    const char *corner = csv_text(reader->csv, 0);
    bool gaps = false, names = false;
    for (size_t c = 0; c < width; c++) {
        const char *text = csv_text(reader->csv, c);
        names |= *text && !is_number(text);
        gaps |= c && !*text;
    }
    reader->has_header = !is_number(corner) && (names || !gaps);
    uint32_t vertex;
    reader->has_row_names =
        reader->has_header &&
        (!*corner || weft_vertex_find(reader->traffic->network, corner, &vertex, NULL) != WEFT_OK);
}

static weft_status read_columns(struct matrix_reader *reader, weft_error *error)
{
    const weft_network *network = reader->traffic->network;
    size_t width = csv_width(reader->csv);
    find_layout(reader, width);
    if (!reader->has_header && width != network->endpoint_limit)
        return csv_fail(reader->csv, 0, error, "this row has %zu rates for %u endpoints; " FORMS,
                        width, network->endpoint_limit);
    for (size_t c = reader->has_row_names; c < width; c++) {
        uint32_t vertex = reader->has_header ? WEFT_NONE : network->addresses[c].vertex;
        if (reader->has_header && read_label(reader, c, &vertex, error) != WEFT_OK) {
            error_add_detail(error, FORMS);
            return WEFT_INVALID;
        }
        reader->destinations[reader->column_count++] = vertex;
    }
    memset(reader->listed, 0, network->vertex_count * sizeof *reader->listed);
    return WEFT_OK;
}

static weft_status read_table_row(struct matrix_reader *reader, size_t row, weft_error *error)
{
    size_t count = reader->column_count, first = reader->has_row_names;
    struct demand demand = {0};
    if (reader->has_row_names)
        TRY(read_label(reader, 0, &demand.source, error));
    else if (row < count)
        demand.source = reader->destinations[row];
    else
        return csv_fail(reader->csv, 0, error, "there are more rows than the %zu columns; " FORMS,
                        count);
    if (csv_width(reader->csv) > first + count)
        return csv_fail(reader->csv, first + count, error, "this row has more than %zu rates",
                        count);
    for (size_t c = 0; c < count; c++) {
        demand.destination = reader->destinations[c];
        /* Without names, an empty cell could not be told from a short row or a header's corner. */
        if (reader->has_row_names && !*csv_text(reader->csv, first + c))
            continue;
        TRY(read_rate(reader, first + c, &demand.rate, error));
        TRY(add_demand(reader, demand, error));
    }
    return WEFT_OK;
}

static weft_status read_table(struct matrix_reader *reader, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t vertices = reader->traffic->network->vertex_count; /* each has at most one column */
    reader->destinations = pool_new(&scratch, uint32_t, vertices);
    reader->listed = pool_new(&scratch, bool, vertices);
    if (scratch.failed)
        return weft_out_of_memory(error);
    bool found;
    do /* A row of one cell is a title. */
        TRY(next_row(reader, &found, error));
    while (found && csv_width(reader->csv) < 2);
    if (!found)
        return weft_fail_at(error, reader->traffic->name, 1, 1, "there is no traffic; " FORMS);
    TRY(read_columns(reader, error));
    if (reader->has_header)
        TRY(next_row(reader, &found, error));
    size_t rows = 0;
    while (found) {
        TRY(read_table_row(reader, rows++, error));
        TRY(next_row(reader, &found, error));
    }
    if (!reader->has_row_names && rows < reader->column_count)
        return weft_fail_at(error, reader->traffic->name, csv_line(reader->csv), 1,
                            "there are %zu rows for %zu columns; " FORMS, rows,
                            reader->column_count);
    return WEFT_OK;
}

static bool has_column(const text_file *file, size_t column)
{
    g_autoptr(csv_reader) csv = NULL;
    return csv_reader_create(file, &list_columns[column], 1, &csv, NULL) == WEFT_OK;
}

weft_status traffic_read_matrix(const text_file *file, weft_traffic *traffic,
                                const weft_context *context, weft_error *error)
{
    g_autoptr(csv_reader) csv = NULL;
    bool is_list = has_column(file, DESTINATION) || has_column(file, RATE) ||
                   csv_find_header(file, list_columns, G_N_ELEMENTS(list_columns));
    if (is_list)
        TRY(csv_reader_create(file, list_columns, G_N_ELEMENTS(list_columns), &csv, error));
    else
        csv = csv_reader_create_plain(file);
    struct matrix_reader reader = {traffic, context, csv};
    TRY(is_list ? read_list(&reader, file, error) : read_table(&reader, error));
    if (reader.failed_demands)
        context_warn(context, "%s: rates left out because an endpoint has failed: %zu",
                     traffic->name, reader.failed_demands);
    traffic->matrix_peak = traffic_normalise(traffic);
    if (traffic->matrix_peak == 0)
        return weft_fail_at(error, traffic->name, 1, 1,
                            "no endpoint sends to another" REMEDY "give at least one rate above 0");
    return WEFT_OK;
}
