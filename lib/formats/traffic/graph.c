/* An edge list as traffic: each edge is an update for the endpoint that owns its destination.
 * Unlike a network's list, this one has directions, and its order, repeats and loops all count. */
#include "base/context.h"
#include "formats/formats.h"
#include "formats/graphs/edges.h"
#include "formats/traffic/files.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TITLE_LINES = 20,
    EDGES_BETWEEN_REPORTS = 1 << 16,
};

#define FORM                                                                                       \
    "expected the two ends of an edge, as in '3 7', and at most a weight and a time after them; "  \
    "put # before a title, and quotes round a name with spaces"

struct update_reader {
    const text_file *file;
    weft_traffic *traffic;
    const weft_context *context;

    struct text_row header;     /* with no fields if there is none */
    size_t source, destination; /* their columns */

    /* The rest is of one pass, which reads either numbers or names. */
    bool by_name;
    name_table *names;
    const char *first_name, *first_number;
    double highest; /* of the numbers */
    size_t columns, edges;
};

/** Takes the line as the header, if it names the two ends in any of its columns. */
static bool try_header(struct update_reader *reader, const char *line, const struct text_row *row)
{
    for (size_t source = 0; source < row->count; source++) {
        for (size_t destination = 0; destination < row->count; destination++) {
            struct text_row ends = {{row->fields[source], row->fields[destination]}, 2};
            if (!row_is_header(&ends) || line_mimics_header(reader->file, line))
                continue;
            reader->header = *row;
            reader->source = source;
            reader->destination = destination;
            return true;
        }
    }
    return false;
}

/** Returns the first line after the header. If there is none, that is the first of all, and
 * `numbers` is set to where the lines of words end. */
static const char *find_start(struct update_reader *reader, const char **numbers)
{
    struct text_row row;
    const char *first = row_next(reader->file->text, &row), *line = first;
    *numbers = first;
    for (int i = 0; i < MOST_TITLE_LINES && *line; i++) {
        if (try_header(reader, line, &row))
            return *numbers = row_next(line_after(line), &row);
        if (field_starts_with_digit(row.fields[!row.fields[0].length])) {
            *numbers = line;
            break;
        }
        line = row_next(line_after(line), &row);
    }
    return first;
}

static struct span unquoted(struct span field)
{
    bool quoted = field.length > 2 && field.text[0] == '"' && field.text[field.length - 1] == '"';
    return quoted ? (struct span){field.text + 1, field.length - 2} : field;
}

/** A field such as -3, 7.0 or 1e+05; else NAN. It is -1 if a point in it may mark thousands. */
static double decimal_value(struct span field)
{
    if (!field.length || strspn(field.text, "0123456789.eE+-") < field.length)
        return NAN;
    g_autofree char *text = g_strndup(field.text, field.length);
    struct number number;
    if (number_read(text, &(struct notation){.doubts_point = true}, &number, NULL) != WEFT_OK)
        return -1;
    /* With several points it is a name, such as an IP address. */
    return *number.unit || strchr(text, '.') != strrchr(text, '.') ? NAN : number.value;
}

/** Whether the field is a whole number, of any length. If so, gives its owner. */
static bool own_number(struct update_reader *reader, struct span field, uint32_t *owner)
{
    uint32_t endpoints = reader->traffic->network->endpoint_limit;
    uint64_t number = 0;
    size_t digits = 0;
    for (; digits < field.length && g_ascii_isdigit(field.text[digits]); digits++) {
        if (number >> 60) {
            number %= endpoints;
            reader->highest = INFINITY;
        }
        number = number * 10 + (field.text[digits] - '0');
    }
    if (digits < field.length) {
        double value = decimal_value(field);
        if (!(value >= 0 && value < 0x1p53 && value == floor(value)))
            return false;
        number = (uint64_t)value;
    }
    reader->highest = MAX(reader->highest, (double)number);
    *owner = number % endpoints;
    return true;
}

/** In a pass for numbers, a name just sets `first_name`. */
static weft_status find_owner(struct update_reader *reader, struct span field, uint32_t *owner,
                              weft_error *error)
{
    if (own_number(reader, unquoted(field), owner)) {
        reader->first_number = reader->first_number ? reader->first_number : field.text;
    } else if (!reader->by_name && !isnan(decimal_value(unquoted(field)))) {
        return file_fail(
            reader->file, field.text, error,
            "a vertex is a name, or a whole number from 0 up in plain digits, not '%.*s'",
            (int)MIN(field.length, 40), field.text);
    } else if (!reader->first_name) {
        reader->first_name = field.text;
    }
    if (!reader->by_name)
        return WEFT_OK;
    g_autofree char *name = field_text(field);
    uint32_t number = names_add(reader->names, name);
    *owner = number % reader->traffic->network->endpoint_limit;
    return number == WEFT_NONE ? weft_out_of_memory(error) : WEFT_OK;
}

/* Four columns must all be numbers and be all that there is, or else the line may be an arc of
 * DIMACS, which starts with a letter, or a list of neighbours. */
static bool is_edge(const struct update_reader *reader, const struct text_row *row)
{
    if (reader->header.count)
        return row->count > MAX(reader->source, reader->destination) &&
               row->fields[reader->source].length && row->fields[reader->destination].length;
    if (row->count < MOST_FIELDS)
        return row_is_link(row);
    for (size_t i = 0; i < MOST_FIELDS; i++) {
        if (isnan(decimal_value(unquoted(row->fields[i]))))
            return false;
    }
    struct text_row rest;
    row_split(row->fields[MOST_FIELDS - 1].text, &rest);
    return rest.count == 1;
}

static bool repeats_header(const struct update_reader *reader, const struct text_row *row)
{
    for (size_t i = 0; i < reader->header.count && row->count == reader->header.count; i++) {
        if (!same_field(row->fields[i], reader->header.fields[i]))
            return false;
    }
    return row->count == reader->header.count;
}

static weft_status read_edge(struct update_reader *reader, const struct text_row *row,
                             weft_error *error)
{
    const weft_network *network = reader->traffic->network;
    if (reader->header.count && row->count > reader->header.count)
        return file_fail(reader->file, row->fields[reader->header.count].text, error,
                         "this line has more columns than the header's %zu" REMEDY
                         "name them all, and put quotes round a name that holds the separator",
                         reader->header.count);
    if (!is_edge(reader, row))
        return file_fail(reader->file, row->fields[0].text, error, FORM);
    if (reader->edges++ && reader->columns != row->count && !reader->header.count)
        return file_fail(reader->file, row->fields[0].text, error,
                         "this line has %zu columns and those above it have %zu; an edge list has "
                         "one edge on each line",
                         row->count, reader->columns);
    reader->columns = row->count;
    uint32_t owner = 0;
    TRY(find_owner(reader, row->fields[reader->source], &owner, error));
    TRY(find_owner(reader, row->fields[reader->destination], &owner, error));
    const struct address *address = &network->addresses[owner];
    if (!address->failed && !vector_push(&reader->traffic->updates, address->vertex))
        return weft_out_of_memory(error);
    return WEFT_OK;
}

/** Starts afresh from a line. A pass for numbers ends at the first name. */
static weft_status read_pass(struct update_reader *reader, const char *line, bool by_name,
                             weft_error *error)
{
    const text_file *file = reader->file;
    reader->by_name = by_name;
    reader->first_name = reader->first_number = NULL;
    reader->edges = reader->traffic->updates.count = 0;
    struct text_row row;
    for (line = row_next(line, &row); *line && (by_name || !reader->first_name);
         line = row_next(line_after(line), &row)) {
        if (reader->edges % EDGES_BETWEEN_REPORTS == 0 &&
            !context_progress(reader->context, "reading traffic",
                              (double)(line - file->text) / (double)file->length))
            return weft_interrupted(error);
        if (!repeats_header(reader, &row))
            TRY(read_edge(reader, &row, error));
    }
    return WEFT_OK;
}

/** The first line may give the counts of vertices and edges. */
static weft_status read_numbers(struct update_reader *reader, const char *line, weft_error *error)
{
    uint32_t vertices = reader->header.count ? 0 : announced_vertices(line);
    if (!vertices)
        return read_pass(reader, line, false, error);
    struct text_row row;
    row_split(line, &row);
    TRY(read_pass(reader, line_after(line), false, error));
    if (reader->first_name || (row.count > 1 && reader->highest > vertices))
        return read_pass(reader, line, false, error);
    file_warn(reader->file, line, reader->context,
              "reading this line as a count and not as an edge; below it are %zu edges",
              reader->edges);
    return WEFT_OK;
}

static weft_status read_updates(struct update_reader *reader, weft_error *error)
{
    const char *numbers, *start = find_start(reader, &numbers);
    TRY(read_numbers(reader, numbers, error));
    if (!reader->first_name) {
        if (numbers != start)
            file_warn(reader->file, start, reader->context,
                      "reading this line as a title, since the edges below it join numbers");
        return WEFT_OK;
    }
    TRY(read_pass(reader, start, true, error));
    if (reader->first_number)
        file_warn(reader->file, reader->first_name, reader->context,
                  "this is not a number, so the numbers too are names, which get their owners in "
                  "order of appearance; if it is no edge, put # before it");
    return WEFT_OK;
}

weft_status traffic_read_graph(const text_file *file, weft_traffic *traffic,
                               const weft_context *context, weft_error *error)
{
    uint32_t endpoints = traffic->network->counts.endpoints;
    if (endpoints < 2)
        return weft_fail(error, WEFT_UNSUPPORTED, "traffic needs at least two endpoints");
    g_auto(name_table) names = {0};
    struct update_reader reader = {file, traffic, context, .destination = 1, .names = &names};
    TRY(read_updates(&reader, error));
    if (!traffic->updates.count)
        return file_fail(file, file->text, error, "%s",
                         reader.edges ? "the owner of every destination has failed; fail fewer"
                                      : "there are no edges; put one on each line, as in '3 7'");
    if (traffic->updates.count < reader.edges)
        context_warn(context, "%s: updates left out because their owner has failed: %zu",
                     file->path, reader.edges - traffic->updates.count);
    if (!traffic_deal_updates(traffic, endpoints, &traffic->demands))
        return weft_out_of_memory(error);
    traffic->matrix_peak = traffic_normalise(traffic);
    return WEFT_OK;
}
