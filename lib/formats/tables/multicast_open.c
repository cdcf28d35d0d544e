/* Multicast tables from a file: multicast.csv here, and InfiniBand's masks through mcfdbs.h. */
#include "base/context.h"
#include "base/lookup.h"
#include "base/values/spellings.h"
#include "formats/csv/csv.h"
#include "formats/infiniband/mcfdbs.h"
#include "formats/tables/network_mark.h"
#include "formats/tables/table_formats.h"
#include "multicast/schemes/paths.h"

#include <weft/formats.h>

enum multicast_column {
    GROUP,
    STEP,
    WORM,
    ROUTER,
    IN_PORT,
    IN_VC,
    OUT_PORT,
    OUT_VC,
    TOKEN,
    SCHEME,
    SWITCHING,
    EJECTION,
    EJECTION_CLASSES,
    COLUMN_COUNT,
};

static const struct csv_column columns[COLUMN_COUNT] = {
    {"group"},
    {"step"},
    {"worm"},
    {"router"},
    {"in_port"},
    {"in_vc"},
    {"out_port"},
    {"out_vc"},
    {"token", true},
    {"scheme", true},
    {"switching", true},
    {"ejection", true},
    {"ejection_classes", true},
};

/* A token is written as its path from a root, so any cells make a forest. `tokens` numbers them by
 * their parent and last name. */
static weft_status read_token(const csv_reader *reader, name_table *tokens, copy_table *copies,
                              uint32_t *token, weft_error *error)
{
    *token = WEFT_NONE;
    if (!*csv_text(reader, TOKEN))
        return WEFT_OK;
    g_auto(GStrv) path = g_strsplit(csv_text(reader, TOKEN), "/", 0);
    for (char **name = path; *name; name++) {
        if (!*g_strstrip(*name))
            return csv_fail(reader, TOKEN, error,
                            "a token has no name" REMEDY "write its path from a root, as in t8/t2");
        uint32_t parent = *token;
        g_autofree char *key = g_strdup_printf("%u/%s", parent, *name);
        *token = names_add(tokens, key);
        if (*token == WEFT_NONE ||
            (*token == copies->token_parents.count && !vector_push(&copies->token_parents, parent)))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}

/* Leaves `index` past the end of every list if the cell is empty. */
static weft_status read_choice(const csv_reader *reader, size_t column, weft_info (*list)(size_t),
                               const char *what, size_t *index, weft_error *error)
{
    *index = SIZE_MAX;
    if (!*csv_text(reader, column) ||
        info_find(list, what, csv_text(reader, column), index, error) == WEFT_OK)
        return WEFT_OK;
    csv_locate(reader, column, error);
    return WEFT_INVALID;
}

static bool says_anything(const struct stated_routers *routers)
{
    return routers->scheme || routers->switching || routers->ejection;
}

/* Any row may say, so that a spreadsheet can sort them. Sets `differ` if an earlier row has said
 * otherwise. */
static weft_status read_routers(const csv_reader *reader, struct stated_routers *routers,
                                bool *differ, weft_error *error)
{
    size_t scheme, switching;
    uint64_t ejection = 0, classes = 0;
    TRY(read_choice(reader, SCHEME, weft_scheme_info, "scheme", &scheme, error));
    TRY(read_choice(reader, SWITCHING, weft_switching_info, "switching mode", &switching, error));
    if (*csv_text(reader, EJECTION))
        TRY(csv_integer(reader, EJECTION, 1, MAX_VCS, &ejection, error));
    if (*csv_text(reader, EJECTION_CLASSES))
        TRY(csv_integer(reader, EJECTION_CLASSES, 1, MAX(ejection, 1), &classes, error));
    struct stated_routers row = {multicast_scheme_at(scheme), weft_switching_info(switching).name,
                                 classes ? MAX(ejection, 1) : ejection, classes};
    bool paths = row.scheme && row.scheme->kind == PATH_WORMS;
    if (classes && (!paths || classes > (row.scheme->path ? row.scheme->path->most_ejection : 1)))
        return csv_fail(reader, EJECTION_CLASSES, error,
                        "this row names no path scheme that has %u ejection classes",
                        row.ejection_classes);
    if (!says_anything(&row))
        return WEFT_OK;
    *differ |=
        says_anything(routers) &&
        (row.scheme != routers->scheme || row.switching != routers->switching ||
         row.ejection != routers->ejection || row.ejection_classes != routers->ejection_classes);
    *routers = row;
    return WEFT_OK;
}

static weft_status read_row(const csv_reader *reader, const weft_network *network,
                            name_table *tokens, copy_table *copies, weft_error *error)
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
    struct copy_rule rule = {
        .group = names_add_typed(&copies->names, csv_text(reader, GROUP)),
        .step = cells[STEP],
        .worm = cells[WORM],
        .vertex = vertex,
        .in_port = cells[IN_PORT],
        .in_vc = cells[IN_VC],
        .out_port = cells[OUT_PORT],
        .out_vc = cells[OUT_VC],
    };
    TRY(read_token(reader, tokens, copies, &rule.token, error));
    if (rule.group == WEFT_NONE || !vector_push(&copies->rules, rule))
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
    g_auto(name_table) tokens = {0};
    bool routers_differ = false;
    for (bool found;;) {
        TRY(csv_next(reader, &found, error));
        if (!found)
            break;
        if (copies->rules.count % 4096 == 0 &&
            !context_progress(context, "reading multicast tables", csv_progress(reader)))
            return weft_interrupted(error);
        TRY(read_row(reader, network, &tokens, copies, error));
        /* Most rows have only the required cells, which are never empty. */
        if (csv_width(reader) > OUT_VC + 1)
            TRY(read_routers(reader, &copies->routers, &routers_differ, error));
    }
    if (routers_differ) {
        context_warn(context,
                     "%s has rows that were planned for different routers; they are checked as "
                     "rows that name no scheme, switching or ejection channels",
                     file->path);
        copies->routers = (struct stated_routers){0};
    }
    return warn_of_twins(file, &copies->names, context, error);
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
    TRY(table_require_plain(table, "the proof of multicast cannot", error));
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
