/* routes.csv. docs/reference/table-files.md says what a row means. */
#include "base/context.h"
#include "formats/csv/csv.h"
#include "formats/tables/network_mark.h"
#include "formats/tables/table_formats.h"
#include "formats/tables/table_match.h"
#include "routing/protocol/protocol.h"

enum column {
    ROUTER,
    IN_PORT,
    IN_VC,
    FIRST,
    LAST,
    STRIDE,
    OUT_PORT,
    OUT_VC,
    ESCAPE,
    MADE_FOR,
    REPLY_VC_OFFSET,
    COLUMN_COUNT,
};

static const struct csv_column columns[COLUMN_COUNT] = {
    {"router"},
    {"in_port"},
    {"in_vc"},
    {"first"},
    {"last"},
    {"stride"},
    {"out_port"},
    {"out_vc"},
    {"escape", true},
    {MARK_COLUMN, true},
    {"reply_vc_offset", true},
};

static weft_status read_or_any(const csv_reader *reader, enum column column, unsigned most,
                               uint16_t *value, weft_error *error)
{
    uint64_t number = WEFT_ANY;
    const char *text = csv_text(reader, column);
    if (!g_str_equal(text, "*") && csv_integer(reader, column, 0, most, &number, NULL) != WEFT_OK)
        return csv_fail(reader, column, error, "%s must be * or a number from 0 to %u, not '%s'",
                        columns[column].name, most, text);
    *value = number;
    return WEFT_OK;
}

static weft_status read_address(const csv_reader *reader, enum column column,
                                const network_match *match, uint32_t *address, weft_error *error)
{
    uint64_t number;
    TRY(csv_integer(reader, column, 0, UINT32_MAX, &number, error));
    if (number >= match->address_count)
        return csv_fail(reader, column, error,
                        "there is no address %s: %s has %u, numbered from 0; is the table for "
                        "another network?",
                        csv_text(reader, column), match->original->name, match->address_count);
    *address = number;
    return WEFT_OK;
}

static weft_status read_escape(const csv_reader *reader, bool *escape, weft_error *error)
{
    const char *text = csv_text(reader, ESCAPE);
    uint64_t number = g_ascii_strcasecmp(text, "true") == 0;
    if (*text && !number && g_ascii_strcasecmp(text, "false") != 0)
        TRY(csv_integer(reader, ESCAPE, 0, 1, &number, error));
    *escape = number;
    return WEFT_OK;
}

static weft_status read_row(const csv_reader *reader, const network_match *match, weft_row *row,
                            weft_error *error)
{
    uint64_t stride, port;
    TRY(csv_vertex(reader, ROUTER, match->original, &row->vertex, error));
    TRY(read_or_any(reader, IN_PORT, MAX_PORT, &row->in_port, error));
    TRY(read_or_any(reader, IN_VC, MAX_VCS - 1, &row->in_vc, error));
    TRY(read_address(reader, FIRST, match, &row->first, error));
    TRY(read_address(reader, LAST, match, &row->last, error));
    if (row->last < row->first)
        return csv_fail(reader, LAST, error, "last, %u, is below first, %u", row->last, row->first);
    TRY(csv_integer(reader, STRIDE, 1, UINT32_MAX, &stride, error));
    TRY(csv_integer(reader, OUT_PORT, 0, MAX_PORT, &port, error));
    TRY(read_or_any(reader, OUT_VC, MAX_VCS - 1, &row->out.vc, error));
    row->stride = stride;
    row->out.port = port;
    return read_escape(reader, &row->out.escape, error);
}

bool is_table_csv(const text_file *file)
{
    return csv_find_header(file, columns, COLUMN_COUNT);
}

weft_status table_read_csv(const text_file *file, const weft_network *network, bool may_grow,
                           const weft_context *context, weft_table **table, weft_error *error)
{
    g_autoptr(csv_reader) reader = NULL;
    g_auto(network_match) match = {.may_grow = may_grow};
    TRY(csv_reader_create(file, columns, COLUMN_COUNT, &reader, error));
    TRY(network_match_table(file, csv_has_column(reader, MADE_FOR), network, context, &match,
                            error));
    AUTO_VECTOR VECTOR(weft_row) rows = {0};
    for (size_t count = 1;; count++) {
        bool found;
        TRY(csv_next(reader, &found, error));
        if (!found)
            break;
        if (count % 4096 == 0 && !context_progress(context, "reading", csv_progress(reader)))
            return weft_interrupted(error);
        weft_row row;
        TRY(read_row(reader, &match, &row, error));
        row.vertex = match.vertices[row.vertex];
        bool works = row.vertex != WEFT_NONE && !network->vertices[row.vertex].failed;
        if (works && !vector_push(&rows, row))
            return weft_out_of_memory(error);
    }
    return table_from_rows(network, rows.items, rows.count, match.addresses, match.address_count,
                           context, table, error);
}

struct csv_table_writer {
    const weft_network *network;
    network_mark mark; /* until the first row has taken it */
    FILE *stream;
    const weft_protocol *protocol;
};

/* A large table has tens of millions of numbers, and printf would take most of the time. */
static char *put_number(char *at, uint32_t number)
{
    *at++ = ',';
    char *end = at + 1;
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > at; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

static char *put_or_any(char *at, unsigned number)
{
    return number == WEFT_ANY ? g_stpcpy(at, ",*") : put_number(at, number);
}

static void write_row(void *data, const weft_row *row)
{
    struct csv_table_writer *writer = data;
    char line[COLUMN_COUNT * sizeof ",4294967295"];
    char *at = put_or_any(line, row->in_port);
    at = put_or_any(at, row->in_vc);
    at = put_number(at, row->first);
    at = put_number(at, row->last);
    at = put_number(at, row->stride);
    at = put_number(at, row->out.port);
    at = put_or_any(at, row->out.vc);
    at = put_number(at, row->out.escape);
    *at++ = ',';
    csv_write_text(writer->stream, weft_vertex_name(writer->network, row->vertex));
    fwrite(line, 1, at - line, writer->stream);
    if (writer->mark.present)
        network_mark_write(&writer->mark, writer->stream);
    writer->mark.present = false;
    if (writer->protocol)
        fwrite(line, 1, put_number(line, writer->protocol->reply_vc_offset) - line, writer->stream);
    putc_unlocked('\n', writer->stream);
}

static weft_status write_table(const weft_table *table,
                               const weft_table_write_options *options G_GNUC_UNUSED,
                               weft_output *output, const char *path, weft_error *error)
{
    struct csv_table_writer writer = {table->network, network_mark_of(table->network),
                                      .protocol = table->protocol};
    size_t count = table->protocol ? COLUMN_COUNT : REPLY_VC_OFFSET;
    TRY(weft_output_open(output, path, &writer.stream, error));
    for (size_t c = 0; c < count; c++)
        fprintf(writer.stream, "%s%c", columns[c].name, c + 1 < count ? ',' : '\n');
    return weft_table_visit(table, write_row, &writer, error);
}

const struct table_format csv_table_format = {
    .name = "csv",
    .summary = "Rows of address ranges, which Weft reads back",
    .write = write_table,
    .ending = ".csv",
};
