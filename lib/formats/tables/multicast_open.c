/* Multicast tables from a file: multicast.csv here, and InfiniBand's masks through mcfdbs.h. */
#include "base/context.h"
#include "base/values/spellings.h"
#include "formats/csv/csv.h"
#include "formats/infiniband/mcfdbs.h"
#include "formats/tables/network_mark.h"
#include "formats/tables/table_formats.h"

#include <weft/formats.h>

enum column {
    GROUP,
    STEP,
    WORM,
    ROUTER,
    IN_PORT,
    IN_VC,
    OUT_PORT,
    OUT_VC,
    COLUMN_COUNT,
};

static const struct csv_column columns[COLUMN_COUNT] = {
    {"group"}, {"step"}, {"worm"}, {"router"}, {"in_port"}, {"in_vc"}, {"out_port"}, {"out_vc"},
};

static weft_status read_row(const csv_reader *reader, const weft_network *network,
                            copy_table *copies, weft_error *error)
{
    static const uint64_t most[COLUMN_COUNT] = {
        [STEP] = INT32_MAX,    [WORM] = INT32_MAX,    [IN_PORT] = MAX_PORT,
        [IN_VC] = MAX_VCS - 1, [OUT_PORT] = MAX_PORT, [OUT_VC] = MAX_VCS - 1,
    };
    uint64_t cells[COLUMN_COUNT] = {0};
    uint32_t vertex;
    if (!*csv_text(reader, GROUP))
        return csv_fail(reader, GROUP, error,
                        "this row has no group" REMEDY "name it on every row");
    TRY(csv_vertex(reader, ROUTER, network, &vertex, error));
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        if (most[column])
            TRY(csv_integer(reader, column, column == STEP, most[column], &cells[column], error));
    }
    if (!cells[OUT_PORT] && network->vertices[vertex].kind == WEFT_SWITCH)
        return csv_fail(reader, OUT_PORT, error,
                        "'%s' is a switch, with no endpoint on port 0" REMEDY "name a host's port",
                        weft_vertex_name(network, vertex));
    struct copy_entry entry = {
        .group = names_add_typed(&copies->names, csv_text(reader, GROUP)),
        .step = cells[STEP],
        .worm = cells[WORM],
        .vertex = vertex,
        .in_port = cells[IN_PORT],
        .in_vc = cells[IN_VC],
        .out_port = cells[OUT_PORT],
        .out_vc = cells[OUT_VC],
    };
    if (entry.group == WEFT_NONE || !vector_push(&copies->entries, entry))
        return weft_out_of_memory(error);
    return WEFT_OK;
}

bool is_multicast_csv(const text_file *file)
{
    return csv_find_header(file, columns, COLUMN_COUNT);
}

/* Rows name their vertices and have no addresses, so they mean the same in any network. */
static weft_status check_mark(const text_file *file, const weft_network *network,
                              const weft_context *context, weft_error *error)
{
    network_mark mark;
    TRY(network_mark_find(file, &mark, error));
    if (mark.present && network_mark_fit(&mark, network) != FIT_EXACT)
        context_warn(context,
                     "%s was made for another network than %s, or for another wiring of it; its "
                     "rows are checked on this one",
                     file->path, network->name);
    return WEFT_OK;
}

static weft_status warn_of_twins(const text_file *file, const name_table *groups,
                                 const weft_context *context, weft_error *error)
{
    uint32_t twins[2];
    TRY(names_find_twins(groups, twins, error));
    if (twins[1] < groups->offsets.count)
        context_warn(context, "%s: '%s' and '%s' " TWINS_DIFFER "; reading them as two groups",
                     file->path, names_at(groups, twins[0]), names_at(groups, twins[1]));
    return WEFT_OK;
}

static weft_status read_csv(const text_file *file, const weft_network *network,
                            const weft_context *context, copy_table *copies, weft_error *error)
{
    g_autoptr(csv_reader) reader = NULL;
    TRY(csv_reader_create(file, columns, COLUMN_COUNT, &reader, error));
    TRY(check_mark(file, network, context, error));
    for (bool found;;) {
        TRY(csv_next(reader, &found, error));
        if (!found)
            return warn_of_twins(file, &copies->names, context, error);
        if (copies->entries.count % 4096 == 0 &&
            !context_progress(context, "reading multicast tables", csv_progress(reader)))
            return weft_interrupted(error);
        TRY(read_row(reader, network, copies, error));
    }
}

/* A design has the same vertices and ports as the fabric made from it, which has the GUIDs. */
static weft_status read_masks(const table_files *files, const weft_network *network,
                              const weft_context *context, copy_table *copies, weft_error *error)
{
    g_autoptr(weft_network) fabric = NULL;
    weft_fabric_options options = WEFT_FABRIC_OPTIONS_INIT;
    options.context = context;
    if (!network->fabric_nodes)
        TRY(weft_network_as_fabric(network, &options, &fabric, error));
    return mcfdbs_read(files, fabric ? fabric : network, context, copies, error);
}

weft_status weft_multicast_audit_file(const weft_table *table, const char *path,
                                      const weft_multicast_audit_options *options,
                                      weft_multicast_audit **audit, weft_error *error)
{
    weft_multicast_audit_options given =
        options ? *options : (weft_multicast_audit_options)WEFT_MULTICAST_AUDIT_OPTIONS_INIT;
    g_auto(table_files) files = {0};
    g_auto(copy_table) copies = {0};
    TRY(table_files_read(path, true, given.context, &files, error));
    if (!is_multicast_csv(files.items) && is_mcfdbs_text(files.items->text))
        TRY(read_masks(&files, table->network, given.context, &copies, error));
    else
        TRY(read_csv(files.items, table->network, given.context, &copies, error));
    return audit_copies(table, &copies, &given, audit, error);
}
