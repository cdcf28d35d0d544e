/* A routing table as a header for C99 or C++: its rows, and a function that searches them. */
#include "base/c_string.h"
#include "base/error.h"
#include "formats/tables/table_formats.h"
#include "routing/protocol/protocol.h"

static const char declarations[] =
    "/* As an input, matches any. As an output VC, keeps the packet's. */\n"
    "#define WEFT_ROUTES_ANY 0xffff\n"
    "\n"
    "struct weft_routes_choice {\n"
    "    uint16_t port, vc;\n"
    "    uint8_t escape;\n"
    "};\n"
    "\n"
    "/* Applies to the addresses first, first + stride, ... up to last. */\n"
    "struct weft_routes_row {\n"
    "    uint16_t in_port, in_vc;\n"
    "    uint32_t first, last, stride;\n"
    "    struct weft_routes_choice out;\n"
    "};\n"
    "\n"
    "struct weft_routes_vertex {\n"
    "    const char *name;\n"
    "    int32_t address;    /* -1 on a switch */\n"
    "    uint16_t only_port; /* of a host with one way out, which needs no rows; else 0 */\n"
    "    size_t first_row, row_count;\n"
    "};\n"
    "\n";

static const char lookup[] =
    "/* The ways on from a vertex for a packet to `address`. A packet starts on port 0, VC 0.\n"
    " * Stores at most `capacity` and returns how many there are: 0 for no route, several for\n"
    " * adaptive alternatives. Linear in the vertex's rows. */\n"
    "static inline size_t weft_routes_lookup(uint32_t vertex, unsigned in_port, unsigned in_vc,\n"
    "                                        uint32_t address, struct weft_routes_choice "
    "*choices,\n"
    "                                        size_t capacity)\n"
    "{\n"
    "    if (vertex >= WEFT_ROUTES_VERTICES)\n"
    "        return 0;\n"
    "    const struct weft_routes_vertex *at = &weft_routes_vertices[vertex];\n"
    "    size_t count = 0;\n"
    "    int best = 0;\n"
    "    for (size_t i = 0; i < at->row_count; i++) {\n"
    "        const struct weft_routes_row *row = &weft_routes_rows[at->first_row + i];\n"
    "        int by_port = row->in_port != WEFT_ROUTES_ANY, by_vc = row->in_vc != "
    "WEFT_ROUTES_ANY;\n"
    "        int rank = 2 * by_port + by_vc;\n"
    "        if (rank < best || (by_port && row->in_port != in_port) ||\n"
    "            (by_vc && row->in_vc != in_vc) || address < row->first || address > row->last ||\n"
    "            (address - row->first) % row->stride != 0)\n"
    "            continue;\n"
    "        if (rank > best)\n"
    "            count = 0;\n"
    "        best = rank;\n"
    "        if (count < capacity) {\n"
    "            choices[count] = row->out;\n"
    "            if (row->out.vc == WEFT_ROUTES_ANY)\n"
    "                choices[count].vc = (uint16_t)in_vc;\n"
    "        }\n"
    "        count++;\n"
    "    }\n"
    "    if (count > 0 || at->only_port == 0)\n"
    "        return count;\n"
    "    if (capacity > 0) {\n"
    "        choices[0].port = at->only_port;\n"
    "        choices[0].vc = (uint16_t)in_vc;\n"
    "        choices[0].escape = 0;\n"
    "    }\n"
    "    return 1;\n"
    "}\n";

struct row_range {
    size_t first, count;
};

struct c_table_writer {
    FILE *stream;
    struct row_range *ranges; /* by vertex */
    size_t rows;
};

static void write_or_any(FILE *stream, unsigned value)
{
    fprintf(stream, value == WEFT_ANY ? "%#x, " : "%u, ", value);
}

static void write_row(void *data, const weft_row *row)
{
    struct c_table_writer *writer = data;
    struct row_range *range = &writer->ranges[row->vertex];
    if (!range->count++)
        range->first = writer->rows;
    writer->rows++;
    fputs("    {", writer->stream);
    write_or_any(writer->stream, row->in_port);
    write_or_any(writer->stream, row->in_vc);
    fprintf(writer->stream, "%u, %u, %u, {%u, ", row->first, row->last, row->stride, row->out.port);
    write_or_any(writer->stream, row->out.vc);
    fprintf(writer->stream, "%d}},\n", row->out.escape);
}

static void write_head(FILE *stream, const weft_table *table)
{
    fprintf(stream,
            "/* A routing table written by Weft.\n * %s */\n"
            "#ifndef WEFT_ROUTES_H\n#define WEFT_ROUTES_H\n\n"
            "#include <stddef.h>\n#include <stdint.h>\n\n"
            "#define WEFT_ROUTES_NETWORK ",
            table_standing(table));
    write_c_string(stream, table->network->name);
    fprintf(stream,
            "\n#define WEFT_ROUTES_VERTICES %u\n#define WEFT_ROUTES_ADDRESSES %u\n"
            "#define WEFT_ROUTES_VCS %u\n",
            table->network->vertex_count, table->network->address_count, table->proof.verdict.vcs);
    if (table->protocol)
        fprintf(stream, "#define WEFT_ROUTES_REPLY_VC_OFFSET %u\n",
                weft_table_protocol(table)->reply_vc_offset);
    fprintf(stream, "\n%s", declarations);
}

static void write_vertices(const struct c_table_writer *writer, const weft_network *network)
{
    fputs("static const struct weft_routes_vertex weft_routes_vertices[] = {\n", writer->stream);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        bool one_way_out = !is_router(network, v) && out_degree(network, v) == 1;
        uint32_t endpoint = network->vertices[v].endpoint;
        fputs("    {", writer->stream);
        write_c_string(writer->stream, weft_vertex_name(network, v));
        fprintf(writer->stream, ", %d, %d, %zu, %zu},\n",
                endpoint == WEFT_NONE ? -1 : (int)endpoint,
                one_way_out ? network->channels[network->out_first[v]].from_port : 0,
                writer->ranges[v].first, writer->ranges[v].count);
    }
    fputs("};\n\n", writer->stream);
}

static weft_status write_table(const weft_table *table,
                               const weft_table_write_options *options G_GNUC_UNUSED,
                               weft_output *output, const char *path, weft_error *error)
{
    g_autofree struct row_range *ranges =
        g_try_new0(struct row_range, table->network->vertex_count);
    if (!ranges)
        return weft_out_of_memory(error);
    struct c_table_writer writer = {.ranges = ranges};
    TRY(weft_output_open(output, path, &writer.stream, error));
    write_head(writer.stream, table);
    fputs("static const struct weft_routes_row weft_routes_rows[] = {\n", writer.stream);
    TRY(weft_table_visit(table, write_row, &writer, error));
    if (!writer.rows)
        fputs("    {0, 0, 0, 0, 1, {0, 0, 0}}, /* unused: C has no empty arrays */\n",
              writer.stream);
    fputs("};\n\n", writer.stream);
    write_vertices(&writer, table->network);
    fprintf(writer.stream, "%s\n#endif\n", lookup);
    return WEFT_OK;
}

const struct table_format c_table_format = {
    .name = "c",
    .summary = "A C header with the rows and a lookup function",
    .write = write_table,
    .ending = ".h",
};
