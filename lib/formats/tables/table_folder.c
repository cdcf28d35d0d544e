/* Opening tables from files and folders, and keeping those of different networks apart. */
#include "base/context.h"
#include "base/error.h"
#include "base/files/output.h"
#include "base/limits.h"
#include "formats/formats.h"
#include "formats/infiniband/forwarding.h"
#include "formats/infiniband/mcfdbs.h"
#include "formats/tables/network_mark.h"
#include "formats/tables/table_formats.h"

#include <math.h>
#include <string.h>
#include <weft/formats.h>

static const char *const unicast_names[] = {"routes.csv", "lfts",        "opensm-lfts.dump",
                                            "fdbs",       "opensm.fdbs", NULL};
static const char *const multicast_names[] = {"multicast.csv", "mcfdbs", "opensm.mcfdbs", NULL};

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool holds_unicast(const text_file *file)
{
    return is_table_csv(file) ||
           file_matches(file, "^[ \t]*(Unicast lids \\[|dump_ucast_routes: Switch)");
}

static bool holds_multicast(const text_file *file)
{
    return is_multicast_csv(file) ||
           file_matches(file, "^[ \t]*(Multicast mlids \\[|LID +: Out Port\\(s\\))");
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static bool is_usual_name(const char *name)
{
    return g_strv_contains(unicast_names, name) || g_strv_contains(multicast_names, name);
}

/* Hidden files include those that a run is still writing. */
static weft_status list_other_names(const char *folder, GPtrArray *names, weft_error *error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &failure);
    if (!listing)
        return weft_fail(error, WEFT_INVALID, "%s", failure->message);
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (*name != '.' && !is_usual_name(name))
            g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, compare_names);
    return WEFT_OK;
}

/* The first 64 KiB may end within the first of many tables. */
static uint64_t sole_switch(const text_file *start, bool multicast)
{
    uint64_t (*find)(const text_file *) = multicast ? mcfdbs_sole_switch : forwarding_sole_switch;
    g_auto(text_file) whole = {0};
    if (!find(start) || text_file_read_tables(start->path, NULL, &whole, NULL) != WEFT_OK)
        return 0;
    return find(&whole);
}

/* Files that hold one switch's table each are the `parts` of a table, unless all are for the same
 * switch. */
static weft_status find_others(const char *folder, bool multicast, GPtrArray *wholes,
                               GPtrArray *parts, weft_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    TRY(list_other_names(folder, names, error));
    uint64_t last = 0;
    bool several = false;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_auto(text_file) file = {0};
        if (!text_file_peek(path, &file) || !(multicast ? holds_multicast : holds_unicast)(&file))
            continue;
        uint64_t guid = sole_switch(&file, multicast);
        several |= guid && last && guid != last;
        last = guid ? guid : last;
        g_ptr_array_add(guid ? parts : wholes, g_steal_pointer(&path));
    }
    while (!several && parts->len)
        g_ptr_array_add(wholes, g_ptr_array_steal_index(parts, 0));
    return WEFT_OK;
}

weft_status tables_find(const char *folder, bool multicast, GPtrArray *paths, weft_error *error)
{
    for (const char *const *name = multicast ? multicast_names : unicast_names; *name; name++) {
        if (has_file(folder, *name))
            g_ptr_array_add(paths, g_build_filename(folder, *name, NULL));
    }
    guint usual = paths->len;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    TRY(find_others(folder, multicast, paths, parts, error));
    if (parts->len)
        g_ptr_array_insert(paths, (gint)usual, g_strdup(folder));
    return WEFT_OK;
}

static bool is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

weft_status table_files_read(const char *path, bool multicast, const weft_context *context,
                             table_files *files, weft_error *error)
{
    g_autoptr(GPtrArray) wholes = g_ptr_array_new_with_free_func(g_free);
    *files = (table_files){path, .names = g_ptr_array_new_with_free_func(g_free)};
    if (is_folder(path))
        TRY(find_others(path, multicast, wholes, files->names, error));
    if (!files->names->len)
        g_ptr_array_add(files->names, g_strdup(path));
    files->items = g_new0(text_file, files->names->len);
    for (size_t bytes = 0; files->count < files->names->len;) {
        const char *name = files->names->pdata[files->count];
        text_file *file = &files->items[files->count++];
        TRY(text_file_read_tables(name, context, file, error));
        bytes += file->length;
        TRY(limit_check(context, LIMIT_DUMP_BYTES, bytes, error));
    }
    if (files->count == 1)
        files->path = files->items->path;
    return WEFT_OK;
}

void table_files_clear(table_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        text_file_clear(&files->items[i]);
    g_free(files->items);
    g_clear_pointer(&files->names, g_ptr_array_unref);
    *files = (table_files){0};
}

static void name_source(weft_table *table, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    g_autofree char *remark = table->reason;
    table->engine = "file";
    table->reason = g_strconcat("read from ", valid_name, remark ? "; " : NULL, remark, NULL);
}

enum table_purpose {
    FOR_USE,
    FOR_AUDIT,  /* see table_read_forwarding() */
    FOR_REPAIR, /* the network may have new vertices */
};

/* `folder`, which may be NULL, has the LIDs and service levels. */
static weft_status table_open_file(const weft_network *network, const char *path,
                                   const char *folder, enum table_purpose purpose,
                                   const weft_context *context, weft_table **table,
                                   weft_error *error)
{
    g_auto(table_files) files = {0};
    g_autoptr(weft_table) made = NULL;
    TRY(table_files_read(path, false, context, &files, error));
    if (is_forwarding_text(files.items->text)) {
        TRY(table_read_forwarding(&files, folder, purpose == FOR_AUDIT, network, context, &made,
                                  error));
    } else {
        TRY(table_read_csv(files.items, network, purpose == FOR_REPAIR, context, &made, error));
        table_files_clear(&files);
        TRY(table_check(made, context, error));
    }
    name_source(made, path);
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}

static bool has_same_entries(const weft_table *a, const weft_table *b, uint32_t address)
{
    for (uint32_t v = 0; v < a->network->vertex_count; v++) {
        weft_choice first = {0}, second = {0};
        if (is_router(a->network, v) && weft_table_lookup(a, v, 0, 0, address, &first, 1) &&
            weft_table_lookup(b, v, 0, 0, address, &second, 1) && first.port != second.port)
            return false;
    }
    return true;
}

/* Formats differ in the addresses and unused entries that they hold, so this compares what all
 * have: the ports toward the endpoints, and what the routes load and prove. */
static bool route_alike(const weft_table *a, const weft_table *b)
{
    const weft_verdict *x = &a->proof.verdict, *y = &b->proof.verdict;
    if (x->vcs != y->vcs || x->adaptive != y->adaptive || x->unreachable != y->unreachable ||
        x->deadlock_free != y->deadlock_free)
        return false;
    for (uint32_t c = 0; c < a->network->channel_count; c++) {
        if (joins_routers(a->network, c) && fabs(x->loads[c] - y->loads[c]) > 1e-9 * x->loads[c])
            return false;
    }
    for (uint32_t e = 0; e < a->network->endpoint_limit; e++) {
        if (!has_same_entries(a, b, e))
            return false;
    }
    return true;
}

/* A folder stands for one table only if the files with the usual names route alike. */
static weft_status table_open_path(const weft_network *network, const char *path,
                                   enum table_purpose purpose, const weft_context *context,
                                   weft_table **table, weft_error *error)
{
    *table = NULL;
    if (!is_folder(path))
        return table_open_file(network, path, NULL, purpose, context, table, error);
    const char *folder = path;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    TRY(tables_find(folder, false, paths, error));
    g_autofree char *first = paths->len ? g_path_get_basename(paths->pdata[0]) : g_strdup("");
    if (!is_usual_name(first) && !(paths->len && g_str_equal(paths->pdata[0], folder)))
        return weft_fail(error, WEFT_INVALID,
                         "%s has no routes.csv, lfts, opensm-lfts.dump, fdbs or opensm.fdbs, nor a "
                         "file for each switch" REMEDY "name the tables' file",
                         folder);
    g_autoptr(weft_table) chosen = NULL;
    TRY(table_open_file(network, paths->pdata[0], folder, purpose, context, &chosen, error));
    const weft_context aside = context_aside(context);
    for (guint i = 1; i < paths->len; i++) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]);
        bool in_parts = g_str_equal(paths->pdata[i], folder);
        if (!is_usual_name(name) && !in_parts) {
            context_warn(context, "using %s in %s, and not %s; name that file to use it", first,
                         folder, name);
            continue;
        }
        g_autoptr(weft_table) other = NULL;
        TRY(table_open_file(network, paths->pdata[i], folder, purpose, &aside, &other, error));
        if (!route_alike(chosen, other))
            return weft_fail(error, WEFT_INVALID,
                             "%s holds different tables in %s and %s" REMEDY
                             "name the file that you mean, or move the other away",
                             folder, first, in_parts ? "the files for each switch" : name);
    }
    *table = g_steal_pointer(&chosen);
    return WEFT_OK;
}

weft_status weft_table_open(const weft_network *network, const char *path,
                            const weft_context *context, weft_table **table, weft_error *error)
{
    return table_open_path(network, path, FOR_USE, context, table, error);
}

weft_status table_open_for_repair(const weft_network *network, const char *path,
                                  const weft_context *context, weft_table **table,
                                  weft_error *error)
{
    return table_open_path(network, path, FOR_REPAIR, context, table, error);
}

weft_status table_open_for_audit(const weft_network *network, const char *path, const char *folder,
                                 const weft_context *context, weft_table **table, weft_error *error)
{
    if (!folder && is_folder(path))
        return weft_table_open(network, path, context, table, error);
    return table_open_file(network, path, folder, FOR_AUDIT, context, table, error);
}

/* Forwarding tables do not name their network, so they count as its own if their routes arrive. */
static weft_status forwarding_fits(const weft_table *table, const char *path,
                                   const weft_context *context, bool *fits, weft_error *error)
{
    g_autoptr(weft_table) other = NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    TRY(table_open_file(table->network, path, folder, FOR_USE, context, &other, error));
    *fits = other->proof.verdict.unreachable <= table->proof.verdict.unreachable;
    return WEFT_OK;
}

static weft_status build_fits(const weft_table *table, const char *path,
                              const weft_context *context, bool *fits, weft_error *error)
{
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.context = context;
    g_autoptr(weft_network) built = NULL;
    TRY(weft_network_open(path, &options, &built, error));
    network_mark mark = network_mark_of(built);
    *fits = network_mark_fit(&mark, table->network) == FIT_EXACT;
    return WEFT_OK;
}

/* What a run leaves in a folder: a file that shows it was there, and one that tells its network. */
static const struct folder_writer {
    const char *format, *sign, *witness;
    weft_status (*fits)(const weft_table *table, const char *path, const weft_context *context,
                        bool *fits, weft_error *error);
} writers[] = {
    {"csv", "report.html", "network.json", build_fits},
    {"opensm", "guid2lid", "lfts", forwarding_fits},
    {"ibdmchk", "subnet.lst", "fdbs", forwarding_fits},
};

weft_status table_claim_folder(const weft_table *table, const char *format, const char *folder,
                               const weft_context *context, weft_output *output, weft_error *error)
{
    const weft_context aside = context_aside(context);
    for (const struct folder_writer *w = writers; w < writers + G_N_ELEMENTS(writers); w++) {
        if (g_str_equal(w->format, format))
            continue;
        g_autofree char *path = g_build_filename(folder, w->witness, NULL);
        output_watch(output, path);
        if (!has_file(folder, w->sign) || !has_file(folder, w->witness))
            continue;
        bool fits = false;
        weft_status status = w->fits(table, path, &aside, &fits, error);
        if (status == WEFT_SYSTEM || status == WEFT_INTERRUPTED)
            return status;
        if (!fits)
            return weft_fail(error, WEFT_INVALID,
                             "%s holds the files of an earlier run, whose %s does not fit %s" REMEDY
                             "remove them, or choose another folder",
                             folder, w->witness, table->network->name);
    }
    return WEFT_OK;
}
