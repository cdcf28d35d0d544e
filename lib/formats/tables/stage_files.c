/* The files of a transition's stages. Their folder has a list of them, by which a later run tells
 * its predecessor's files, which it replaces or removes, from those of the user. */
#include "base/error.h"
#include "base/files/output.h"
#include "formats/tables/table_formats.h"

#include <glib/gstdio.h>
#include <string.h>
#include <weft/transition.h>

#define LIST_FILE "order.txt"
#define LIST_HEADING "# Stages written by Weft. Load these in order, and then the final tables.\n"

/* What InfiniBand's formats put in a stage's folder. */
static const char *const folder_files[] = {
    "lfts", "guid2lid", "qos-options.conf", "qos-policy.conf", "subnet.lst",
    "fdbs", "mcfdbs",   "path.sl",          "sl2vl",           NULL};

/* NULL beside standard output, a pipe or a device. */
static char *stage_folder(const struct table_format *format, const char *path)
{
    GStatBuf status;
    if (is_standard_output(path) || !*path)
        return NULL;
    if (format->needs_fabric)
        return g_build_filename(path, "stages", NULL);
    bool is_special = g_stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    return is_special ? NULL : g_strconcat(path, ".stages", NULL);
}

static char *stage_name(const struct table_format *format, size_t index)
{
    return g_strdup_printf("%02zu%s", index + 1, format->needs_fabric ? "" : format->ending);
}

char *weft_transition_path(const weft_transition *transition, size_t index, const char *name,
                           const char *path)
{
    const struct table_format *format;
    if (index >= transition->stage_count || table_format_find(name, &format, NULL) != WEFT_OK)
        return NULL;
    if (index + 1 == transition->stage_count)
        return g_strdup(path);
    g_autofree char *folder = stage_folder(format, path), *file = stage_name(format, index);
    return folder ? g_build_filename(folder, file, NULL) : NULL;
}

/* The list's lines, or NULL if the folder has none that Weft wrote. */
static char **read_list(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, LIST_FILE, NULL);
    g_auto(text_file) file = {0};
    if (!text_file_peek(path, &file) || !g_str_has_prefix(file.text, LIST_HEADING))
        return NULL;
    return g_strsplit(file.text + strlen(LIST_HEADING), "\n", -1);
}

static bool is_stage_name(const char *name)
{
    return g_regex_match_simple("^[0-9]+(\\.[a-z]+)?$", name, 0, 0);
}

static weft_status settle_file(weft_output *output, const char *path, bool is_own,
                               weft_error *error)
{
    bool present =
        g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    if (present && output_has(output, path) &&
        (!is_own || g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
        return weft_fail(error, WEFT_INVALID,
                         "a stage would replace %s, which Weft did not write" REMEDY
                         "move it away, or give -o another name",
                         path);
    if (is_own)
        output_retire(output, path);
    return WEFT_OK;
}

static weft_status settle_stages(weft_output *output, const char *folder, void *data G_GNUC_UNUSED,
                                 weft_error *error)
{
    g_auto(GStrv) listed = read_list(folder);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool is_stage = is_stage_name(name);
        bool is_own = listed && (g_str_equal(name, LIST_FILE) ||
                                 (is_stage && g_strv_contains((const char *const *)listed, name)));
        TRY(settle_file(output, path, is_own, error));
        for (const char *const *file = folder_files; is_stage && *file; file++) {
            g_autofree char *inner = g_build_filename(path, *file, NULL);
            TRY(settle_file(output, inner, is_own, error));
        }
    }
    return WEFT_OK;
}

void retire_stages(const struct table_format *format, weft_output *output, const char *path)
{
    g_autofree char *folder = stage_folder(format, path);
    g_auto(GStrv) listed = folder ? read_list(folder) : NULL;
    if (listed)
        output_add_rule(output, folder, settle_stages, NULL);
}

static void advise(const weft_transition *transition, const struct table_format *format,
                   const char *path, FILE *stream)
{
    fprintf(stream, "%s the %zu stages in this order, and let each finish before the next\n",
            format->verb ? format->verb : "Load", transition->stage_count);
    for (size_t i = 0; i < transition->stage_count; i++) {
        const weft_table *stage = transition->stages[i];
        g_autofree char *place = weft_transition_path(transition, i, format->name, path);
        if (format->command)
            format->command(stage, transition->vcs, place, stream);
        else
            fprintf(stream, "  %s\n", place);
    }
    if (format->needs_fabric && transition->vcs > 1)
        fputs(
            "Service levels may change, so after each stage every sender must fetch its path\n"
            "records again before the next is loaded. A sender whose route a stage withdraws must\n"
            "stop using it until a later stage gives it a new record: the proof does not cover\n"
            "its old service level.\n",
            stream);
    if (format->caveats)
        format->caveats(transition->stages[0], transition->vcs, stream);
}

weft_status weft_transition_write(const weft_transition *transition,
                                  const weft_table_write_options *options, weft_output *output,
                                  const char *path, weft_error *error)
{
    size_t last = transition->stage_count - 1;
    weft_table_write_options given =
        options ? *options : (weft_table_write_options)WEFT_TABLE_WRITE_OPTIONS_INIT;
    /* Senders use the levels of the table before until they have fetched new records. */
    given.lanes = transition->vcs;
    if (!last)
        return weft_table_write(transition->stages[0], &given, output, path, error);
    const struct table_format *format;
    TRY(table_format_find(given.format, &format, error));
    g_autofree char *folder = stage_folder(format, path);
    if (!folder)
        return weft_fail(error, WEFT_INVALID,
                         "the transition has %zu stages" REMEDY "give them a file with -o",
                         transition->stage_count);
    FILE *advice = g_steal_pointer(&given.advice), *list;
    TRY(weft_table_write(transition->stages[last], &given, output, path, error));
    g_autofree char *list_path = g_build_filename(folder, LIST_FILE, NULL);
    TRY(weft_output_open(output, list_path, &list, error));
    output_add_rule(output, folder, settle_stages, NULL);
    fputs(LIST_HEADING, list);
    given.unsafe = true;
    given.multicast = NULL;
    for (size_t i = 0; i < last; i++) {
        g_autofree char *name = stage_name(format, i);
        g_autofree char *place = g_build_filename(folder, name, NULL);
        TRY(weft_table_write(transition->stages[i], &given, output, place, error));
        fprintf(list, "%s\n", name);
    }
    if (advice)
        advise(transition, format, path, advice);
    return WEFT_OK;
}
