/* The lines of multicast forwarding tables, in two dialects:
 *
 *     Switch 0x20                                          OpenSM and ibdiagnet
 *     LID    : Out Port(s)
 *     0xC000 : 0x001  0x003
 *
 *     Multicast mlids [0xc000-0xc3ff] of switch Lid 2 guid 0x20 (sw):    ibroute -M, dump_fts -M
 *          Ports: 0 1 2 3
 *      MLid
 *     0xc000        x   x
 *     1 valid mlids dumped
 */
#include "base/context.h"
#include "base/error.h"
#include "formats/infiniband/forwarding.h"
#include "formats/infiniband/mcfdbs.h"

#include <string.h>

enum {
    PORT_0_COLUMN = 12,
    PORT_WIDTH = sizeof "0x001" - 1,
};

struct mask_reader {
    const text_file *file;
    const weft_network *fabric;
    copy_table *copies;
    GHashTable *switches; /* from a node's or port's GUID to its vertex, plus one */
    bool *has_table;
    uint32_t *last_table; /* by multicast LID: the latest that had it, counting from 1 */
    uint32_t tables, unknown;
    uint32_t vertex; /* whose table is open, or WEFT_NONE */
    bool is_grid, is_aligned, is_open;
};

/* The GUID in a switch's heading. `is_grid` tells the dialect. */
static bool scan_heading(const char *at, uint64_t *guid, bool *is_grid)
{
    *is_grid = scan_literal(&at, "Multicast") && scan_literal(&at, "mlids");
    if (*is_grid) {
        at = memmem(at, line_end(at) - at, "guid", strlen("guid"));
        return at && scan_literal(&at, "guid") && scan_hex(&at, guid);
    }
    return scan_literal(&at, "Switch") && scan_literal(&(const char *){at}, "0x") &&
           scan_hex(&at, guid) && *at != ',' && *at != ';';
}

bool is_mcfdbs_text(const char *text)
{
    uint64_t guid;
    bool is_grid;
    for (const char *at = text; *at; at = line_after(at)) {
        if (scan_heading(at, &guid, &is_grid))
            return true;
    }
    return !text[strspn(text, " \t\n")] || strstr(text, "Out Port(s)");
}

uint64_t mcfdbs_sole_switch(const text_file *file)
{
    uint64_t sole = 0, guid;
    bool is_grid;
    for (const char *at = file->text; *at; at = line_after(at)) {
        if (!scan_heading(at, &guid, &is_grid))
            continue;
        if (sole && guid != sole)
            return 0;
        sole = guid;
    }
    return sole;
}

static weft_status check_closed(const struct mask_reader *reader, const char *at, weft_error *error)
{
    if (reader->is_open && reader->is_grid)
        return file_fail(
            reader->file, at, error,
            "the tables are cut short: the one above lacks its line 'mlids dumped'" REMEDY
            "dump them again");
    return WEFT_OK;
}

static weft_status open_table(struct mask_reader *reader, const char *at, uint64_t guid,
                              bool is_grid, weft_error *error)
{
    TRY(check_closed(reader, at, error));
    reader->vertex = GPOINTER_TO_UINT(g_hash_table_lookup(reader->switches, &guid)) - 1;
    reader->tables++;
    reader->unknown += reader->vertex == WEFT_NONE;
    reader->is_grid = is_grid;
    reader->is_open = true;
    reader->is_aligned = false;
    if (reader->vertex == WEFT_NONE)
        return WEFT_OK;
    if (reader->has_table[reader->vertex])
        return file_fail(reader->file, at, error,
                         "'%s' has a multicast table above" REMEDY "keep one for each switch",
                         weft_vertex_name(reader->fabric, reader->vertex));
    reader->has_table[reader->vertex] = true;
    return WEFT_OK;
}

static weft_status add_port(struct mask_reader *reader, unsigned mlid, unsigned port,
                            weft_error *error)
{
    char name[sizeof "0xFFFF"];
    g_snprintf(name, sizeof name, MLID_FORMAT, mlid);
    if (reader->vertex == WEFT_NONE)
        return WEFT_OK;
    struct copy_rule rule = {
        .group = names_add(&reader->copies->names, name),
        .step = 1,
        .vertex = reader->vertex,
        .in_port = WEFT_ANY,
        .out_port = port,
        .token = WEFT_NONE,
    };
    if (rule.group == WEFT_NONE || !vector_push(&reader->copies->rules, rule))
        return weft_out_of_memory(error);
    return WEFT_OK;
}

static weft_status read_list(struct mask_reader *reader, unsigned mlid, const char *at,
                             weft_error *error)
{
    scan_literal(&at, ":");
    while (!scan_end(&at) && *at != '#') {
        const char *start = at;
        uint64_t port;
        if (!scan_literal(&(const char *){at}, "0x") || !scan_hex(&at, &port) || port >= NO_PATH ||
            (!*at && at - start < PORT_WIDTH))
            return file_fail(reader->file, start, error,
                             "%sexpected a port in hexadecimal, from 0x000 to 0x0FE",
                             *line_end(at) ? "" : "the tables may be cut short: ");
        TRY(add_port(reader, mlid, port, error));
    }
    return WEFT_OK;
}

/* Only its column says which port a mark stands for, so blanks must be as they were printed. */
static weft_status read_grid(struct mask_reader *reader, unsigned mlid, const char *start,
                             const char *at, weft_error *error)
{
    for (; *at && *at != '\n'; at++) {
        ptrdiff_t column = at - start - PORT_0_COLUMN;
        if (*at == ' ')
            continue;
        if (!reader->is_aligned || g_ascii_tolower(*at) != 'x' || column < 0 || column % 2 ||
            column / 2 >= NO_PATH)
            return file_fail(reader->file, at, error,
                             "expected an x under a port's number" REMEDY
                             "dump the tables without -n, and keep their blanks as they are");
        TRY(add_port(reader, mlid, column / 2, error));
    }
    return WEFT_OK;
}

static weft_status read_entry(struct mask_reader *reader, const char *start, weft_error *error)
{
    const char *at = start;
    uint64_t mlid;
    bool has_lid = scan_hex(&at, &mlid);
    if (!*at || !has_lid)
        return file_fail(reader->file, start, error, "expected a multicast LID and its ports");
    if (mlid < FIRST_MLID || mlid > UINT16_MAX)
        return WEFT_OK;
    if (!reader->is_open)
        return file_fail(reader->file, start, error,
                         "the tables are cut short: this entry has no line above it that names its "
                         "switch");
    if (reader->last_table[mlid - FIRST_MLID] == reader->tables)
        return file_fail(reader->file, start, error,
                         "this switch has an entry for " MLID_FORMAT " above; keep one",
                         (unsigned)mlid);
    reader->last_table[mlid - FIRST_MLID] = reader->tables;
    return reader->is_grid ? read_grid(reader, mlid, start, at, error)
                           : read_list(reader, mlid, at, error);
}

static weft_status read_line(struct mask_reader *reader, const char *start, weft_error *error)
{
    const char *at = start;
    uint64_t guid;
    uint32_t count;
    bool is_grid;
    if (scan_heading(start, &guid, &is_grid))
        return open_table(reader, start, guid, is_grid, error);
    if (scan_literal(&at, "0x"))
        return read_entry(reader, at - 2, error);
    if (scan_literal(&at, "Ports:")) {
        reader->is_aligned = at - start >= PORT_0_COLUMN - 1 && g_str_has_prefix(at, " 0 1");
    } else if (scan_decimal(&at, &count)) {
        scan_literal(&at, "valid");
        reader->is_open &= !scan_literal(&at, "mlids");
    }
    return WEFT_OK;
}

static void index_switches(const weft_network *fabric, GHashTable *switches)
{
    for (uint32_t p = 0; p < fabric->fabric_port_count; p++) {
        struct fabric_port *port = &fabric->fabric_ports[p];
        void *vertex = GUINT_TO_POINTER(port->vertex + 1);
        if (port->port)
            continue;
        g_hash_table_insert(switches, &port->guid, vertex);
        g_hash_table_insert(switches, &fabric->fabric_nodes[port->vertex].guid, vertex);
    }
}

static weft_status read_file(struct mask_reader *reader, const weft_context *context,
                             weft_error *error)
{
    const text_file *file = reader->file;
    size_t lines = 0;
    reader->is_open = false;
    for (const char *at = file->text; *at; at = line_after(at)) {
        if (lines++ % 4096 == 0 &&
            !context_progress(context, "reading masks", (double)(at - file->text) / file->length))
            return weft_interrupted(error);
        TRY(read_line(reader, at, error));
    }
    return check_closed(reader, file->text + file->length, error);
}

weft_status mcfdbs_read(const table_files *files, const weft_network *fabric,
                        const weft_context *context, copy_table *copies, weft_error *error)
{
    g_auto(pool) scratch = {0};
    g_autoptr(GHashTable) switches = g_hash_table_new(g_int64_hash, g_int64_equal);
    struct mask_reader reader = {NULL,
                                 fabric,
                                 copies,
                                 switches,
                                 pool_new(&scratch, bool, fabric->vertex_count),
                                 pool_new(&scratch, uint32_t, MLID_COUNT + 1)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    index_switches(fabric, switches);
    copies->masks = true;
    for (size_t i = 0; i < files->count; i++) {
        reader.file = &files->items[i];
        TRY(read_file(&reader, context, error));
    }
    if (reader.unknown * 2 > reader.tables)
        return weft_fail(
            error, WEFT_INVALID,
            "%s: these tables are for another fabric: %s lacks %u of their %u switches",
            files->path, fabric->name, reader.unknown, reader.tables);
    if (reader.unknown)
        context_warn(context, "%s lacks %u of the switches in %s, whose tables are left out",
                     fabric->name, reader.unknown, files->path);
    return WEFT_OK;
}
