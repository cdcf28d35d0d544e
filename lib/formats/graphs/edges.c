/* Edge lists: the two ends of a link on each line. The format has no standard, so
 * docs/reference/graph-files.md gives a rule for each thing that a file may mean in two ways, and
 * the reader warns when it applies one. */
#include "formats/graphs/edges.h"

#include "formats/graphs/arcs.h"
#include "formats/writing.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINES_TO_RECOGNISE = 20
};

typedef struct edge_reader {
    listing list;
    /* One more than the vertex that a number names, which saves hashing it; 0 if not known. */
    uint32_t *vertex_of;
    size_t number_limit;
    bool has_words; /* some name does not start with a digit */
    size_t columns;
    bool warned_of_weights;
    bool by_blanks; /* commas are parts of names */
} edge_reader;

static void reader_clear(edge_reader *reader)
{
    listing_clear(&reader->list);
    g_free(reader->vertex_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(edge_reader, reader_clear)

static weft_status find_vertex(edge_reader *reader, struct span field, uint32_t *vertex,
                               weft_error *error)
{
    uint32_t number;
    bool direct = field_is_number(field, &number) && number < reader->number_limit;
    if (direct && reader->vertex_of[number]) {
        *vertex = reader->vertex_of[number] - 1;
        return WEFT_OK;
    }
    g_autofree char *name = field_text(field);
    reader->has_words |= !g_ascii_isdigit(*name);
    TRY(listing_mention(&reader->list, name, field.text, vertex, error));
    if (direct)
        reader->vertex_of[number] = *vertex + 1;
    return WEFT_OK;
}

static weft_status check_columns(edge_reader *reader, const struct text_row *row, weft_error *error)
{
    const text_file *file = reader->list.file;
    if (!row_is_link(row))
        return file_fail(
            file, row->fields[row->count > 2 ? row->count - 1 : 0].text, error,
            "expected the two ends of a link, as in '3 7', and at most a weight after them" REMEDY
            "put # before a title, and quotes round a name with spaces");
    if (reader->columns && reader->columns != row->count)
        return file_fail(file, row->fields[0].text, error,
                         "this line has %zu columns and those above it have %zu; an edge list "
                         "has one link on each line",
                         row->count, reader->columns);
    reader->columns = row->count;
    if (row->count == 3 && !reader->warned_of_weights &&
        !g_str_has_prefix(row->fields[2].text, "{}")) {
        reader->warned_of_weights = true;
        file_warn(file, row->fields[2].text, reader->list.context,
                  "ignoring the third column, which could mean many things; to give bandwidths, "
                  "use a CSV file with the header from,to,gbps");
    }
    return WEFT_OK;
}

static weft_status read_links(edge_reader *reader, const char *line, weft_error *error)
{
    struct text_row row;
    while (*line) {
        if (reader->by_blanks)
            row = row_split_at(line, ' ');
        else
            row_split(line, &row);
        if (row.count) {
            struct listed_link link = {row.fields[0].text};
            TRY(check_columns(reader, &row, error));
            TRY(find_vertex(reader, row.fields[0], &link.from, error));
            TRY(find_vertex(reader, row.fields[1], &link.to, error));
            TRY(listing_add_link(&reader->list, &link, error));
            line = row.fields[1].text + row.fields[1].length;
        }
        line = *line == '\n' ? line + 1 : line_after(line);
    }
    return WEFT_OK;
}

/* What stands above the links. */
struct preamble {
    const char *header_end; /* the start of the file if there is no header */
    const char *title;      /* a line of words, which is a title if the links are all numbers */
    const char *body;
};

static struct preamble find_preamble(const text_file *file)
{
    struct preamble preamble = {.header_end = file->text};
    struct text_row row;
    const char *line = row_next(file->text, &row);
    bool after_link = false; /* or after a header, which looks like one */
    for (int i = 0; i < LINES_TO_RECOGNISE && *line && !field_starts_with_digit(row.fields[0]);
         i++) {
        bool is_link = row_may_be_either(&row) && (after_link || line_mimics_header(file, line));
        after_link |= row_is_link(&row);
        if (row_is_header(&row) && !is_link)
            preamble = (struct preamble){.header_end = line_after(line)};
        else if (!preamble.title)
            preamble.title = line;
        line = row_next(line_after(line), &row);
    }
    preamble.body = line;
    return preamble;
}

static size_t count_rows(const char *line, size_t most)
{
    struct text_row row;
    size_t count = 0;
    for (line = row_next(line, &row); *line && count <= most; count++)
        line = row_next(line_after(line), &row);
    return count;
}

uint32_t announced_vertices(const char *line)
{
    struct text_row row, next;
    uint32_t numbers[MOST_FIELDS] = {0}, end;
    row_split(line, &row);
    for (size_t i = 0; i < row.count; i++) {
        if (!field_is_number(row.fields[i], &numbers[i]))
            return 0;
    }
    if (row.count <= 1)
        return numbers[0];
    if (row.count > 2 && (row.count > 3 || numbers[0] != numbers[1]))
        return 0;
    row_next(line_after(line), &next);
    for (size_t i = 0; i < MIN(next.count, 2); i++) {
        if (!field_is_number(next.fields[i], &end) || end > numbers[0])
            return 0;
    }
    uint32_t links = numbers[row.count - 1];
    return links && count_rows(line_after(line), links) == links ? numbers[0] : 0;
}

static bool has_comma(struct span field)
{
    return memchr(field.text, ',', field.length);
}

/* "a,1 b" is split at the comma, unless the file uses blanks, as a line shows that has no comma
 * or is like "a,1 b,2". */
static bool has_commas_in_names(const char *line)
{
    if (!strchr(line, ','))
        return false;
    struct text_row row;
    bool uses_blanks = false, has_commas = false;
    for (line = row_next(line, &row); *line; line = row_next(line_after(line), &row)) {
        struct text_row words = row_split_at(line, ' ');
        if (!row_is_blank_separated_link(&words) || !strchr(" ,", row.separator))
            return false;
        has_commas |= row.separator == ',';
        uses_blanks |= row.separator == ' ' || (!row_is_link(&row) && has_comma(words.fields[0]) &&
                                                has_comma(words.fields[1]));
    }
    return uses_blanks && has_commas;
}

static weft_status read_from(edge_reader *reader, const char *line, weft_error *error)
{
    const text_file *file = reader->list.file;
    const weft_context *context = reader->list.context;
    bool warned = reader->warned_of_weights;
    reader_clear(reader);
    *reader = (edge_reader){listing_start(file, context), .number_limit = file->length,
                            .warned_of_weights = warned, .by_blanks = has_commas_in_names(line)};
    reader->vertex_of = g_try_new0(uint32_t, reader->number_limit);
    return reader->vertex_of ? read_links(reader, line, error) : weft_out_of_memory(error);
}

static bool names_are_within(const listing *list, uint32_t most)
{
    for (uint32_t v = 0; v < list->vertices.count; v++) {
        if (strtoull(names_at(&list->names, v), NULL, 10) > most)
            return false;
    }
    return list->vertices.count <= most;
}

static weft_status read_body(edge_reader *reader, const char *body, weft_error *error)
{
    uint32_t announced = announced_vertices(body);
    if (!announced)
        return read_from(reader, body, error);
    TRY(read_from(reader, line_after(body), error));
    const listing *list = &reader->list;
    struct text_row row;
    row_split(body, &row);
    if ((announced != list->links.count || row.count > 1) && !names_are_within(list, announced))
        return read_from(reader, body, error);
    listing_warn(list, body,
                 "reading this line as a count and not as a link; below it are %zu links among %zu "
                 "vertices",
                 list->links.count, list->vertices.count);
    return WEFT_OK;
}

/* A title of two words among names that are words too can be told only by its standing apart. */
static void warn_if_first_stands_apart(const listing *list)
{
    const struct listed_link *links = list->links.items;
    for (size_t i = 1; i < list->links.count; i++) {
        if (MIN(links[i].from, links[i].to) <= links[0].to)
            return;
    }
    if (list->links.count > 1)
        listing_warn(list, links[0].place,
                     "reading this line as a link, though no other line has its names; if it is a "
                     "title, put # before it");
}

/* The lines above the first number are links after all if one has a name of the links below. */
static bool title_names_a_vertex(const listing *list, const struct preamble *preamble)
{
    struct text_row row;
    for (const char *line = preamble->title; line < preamble->body;
         line = row_next(line_after(line), &row)) {
        row_split(line, &row);
        g_autofree char *name = row_is_link(&row) ? field_text(row.fields[1]) : NULL;
        if (name && names_find(&list->names, name) != WEFT_NONE) {
            listing_warn(list, line,
                         "reading this line as a link; if it is a title, put # before it");
            return true;
        }
    }
    return false;
}

static weft_status read_edges(const text_file *file, const weft_open_options *options,
                              weft_network **network, weft_error *error)
{
    g_auto(edge_reader) reader = {.list = {file, options->context}};
    if (matrix_market_format.recognise(file))
        return file_fail(file, file->text, error,
                         "this is a matrix in Matrix Market's format" REMEDY
                         "give --from matrix-market");
    struct preamble preamble = find_preamble(file);
    if (preamble.title && *preamble.body)
        TRY(edges_check_title(file, preamble.title, preamble.body, error));
    TRY(read_body(&reader, preamble.body, error));
    if (preamble.title && (reader.has_words || !reader.list.links.count ||
                           title_names_a_vertex(&reader.list, &preamble)))
        TRY(read_from(&reader, preamble.header_end, error));
    else if (preamble.title)
        file_warn(file, preamble.title, options->context,
                  "reading this line as a title, since the links below it join numbers");
    bool is_declared = options->format || file_is_named_for(file, &edges_format) ||
                       preamble.header_end != file->text;
    if (!is_declared)
        TRY(edges_check_links(&reader.list, reader.has_words, error));
    if (reader.has_words)
        warn_if_first_stands_apart(&reader.list);
    TRY(listing_settle_repeats(&reader.list, error));
    return listing_make_network(&reader.list, ORDER_OF_NAMES, network, error);
}

/* Two words alone are more likely a note than a network. */
static bool recognise(const text_file *file)
{
    if (metis_lists_fit(file, 1) || metis_lists_fit(file, 0))
        return false;
    if (has_commas_in_names(file->text))
        return true;
    struct preamble preamble = find_preamble(file);
    struct text_row row;
    const char *line = row_next(preamble.body, &row);
    if (!*line || !field_starts_with_digit(row.fields[0]))
        line = row_next(preamble.header_end, &row);
    else if (announced_vertices(line))
        line = row_next(line_after(line), &row);
    bool numeric = *line && field_starts_with_digit(row.fields[0]);
    int links = 0;
    for (; *line && links < LINES_TO_RECOGNISE; links++) {
        if (!row_is_link(&row) || memchr(row.fields[0].text, '=', row.fields[0].length))
            return links > 2;
        line = row_next(line_after(line), &row);
    }
    return numeric || links > 1;
}

/* Quotes are for names that would be split, taken for a comment, or lose their leading zeros. */
static bool needs_quotes(const char *name, const char *other)
{
    struct text_row row;
    uint32_t number;
    g_autofree char *line = g_strconcat(name, " ", other, NULL);
    row_split(line, &row);
    return row.count != 2 || !row_is_link(&row) || row.fields[0].length != strlen(name) ||
           row.fields[1].length != strlen(other) || strpbrk(line, "\"#;|{") || strchr(name, ' ') ||
           (name[0] == '0' && name[1] && field_is_number(row.fields[0], &number));
}

static void write_link(FILE *stream, const char *from, const char *to)
{
    if (!needs_quotes(from, to) && !needs_quotes(to, from)) {
        fprintf(stream, "%s %s\n", from, to);
        return;
    }
    for (size_t end = 0; end < 2; end++) {
        g_autoptr(GString) quoted = g_string_new(end ? to : from);
        g_string_replace(quoted, "\"", "\"\"", 0);
        fprintf(stream, "\"%s\"%c", quoted->str, end ? '\n' : ' ');
    }
}

static weft_status write_edges(const weft_network *network, const weft_write_options *options,
                               FILE *stream, weft_error *error)
{
    TRY(require_two_way(network, "an edge list", error));
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!network->vertices[v].failed && !out_degree(network, v))
            return weft_fail(error, WEFT_UNSUPPORTED,
                             "an edge list has no place for %s, which has no link" REMEDY
                             "try --format dot, graphml or cables",
                             weft_vertex_name(network, v));
    }
    warn_of_losses(network, options,
                   LOSES_KINDS | LOSES_BANDWIDTHS | LOSES_DELAYS | LOSES_COSTS | LOSES_GUIDS |
                       LOSES_TECHNOLOGY);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (leaves_lower_end(channel))
            write_link(stream, weft_vertex_name(network, channel->from),
                       weft_vertex_name(network, channel->to));
    }
    return WEFT_OK;
}

const struct network_format edges_format = {
    .name = "edges",
    .summary = "An edge list: the two ends of a link on each line",
    .extensions = {".edges", ".edgelist", ".el", ".ncol"},
    .recognise = recognise,
    .read = read_edges,
    .write = write_edges,
};
