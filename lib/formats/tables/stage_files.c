/* The files of a transition's stages. Their folder has a list of them with their checksums, by
 * which a later run tells its predecessor's files, which it replaces or removes, from those that
 * the user made or edited. */
#include "base/error.h"
#include "base/files/output.h"
#include "formats/tables/table_formats.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/transition.h>

#define LIST_FILE "order.txt"
#define LIST_HEADING "# Stages written by Weft. Load these in order, and then the final tables.\n"
#define CHECKSUM_MARK "# checksum "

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

static int compare_lines(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Of the file at `path`, which stands for `name`; NULL if it cannot be read. It guards against
 * mistakes, not forgery. OpenSM writes guid2lid back in an order of its own, which is no edit. */
static char *checksum_of(const char *path, const char *name)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    if (!file)
        return NULL;
    size_t length = g_mapped_file_get_length(file);
    const char *bytes = length ? g_mapped_file_get_contents(file) : "";
    if (!g_str_has_suffix(name, "guid2lid"))
        return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)bytes, length);
    g_autofree char *text = g_strndup(bytes, length);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    qsort(lines, g_strv_length(lines), sizeof *lines, compare_lines);
    g_autofree char *sorted = g_strjoinv("\n", lines);
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, sorted, -1);
}

/* The list's last line, which covers the others. */
static char *closing_line(const char *text, size_t length)
{
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, (gssize)length);
    return g_strconcat(CHECKSUM_MARK LIST_FILE " ", sum, "\n", NULL);
}

static void list_checksums(weft_output *output, const char *folder, const char *stage,
                           bool is_folder, GString *list)
{
    for (size_t i = 0; is_folder ? folder_files[i] != NULL : i == 0; i++) {
        g_autofree char *name = g_build_filename(stage, is_folder ? folder_files[i] : NULL, NULL);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const char *draft = output_draft(output, path);
        g_autofree char *sum = draft ? checksum_of(draft, name) : NULL;
        if (sum)
            g_string_append_printf(list, CHECKSUM_MARK "%s %s\n", name, sum);
    }
}

/* The list's text, or NULL if the folder has none that Weft began. */
static char *read_list(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, LIST_FILE, NULL), *text = NULL;
    bool is_own = g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                  g_file_get_contents(path, &text, NULL, NULL) &&
                  g_str_has_prefix(text, LIST_HEADING);
    return is_own ? g_steal_pointer(&text) : NULL;
}

/* `noted` is the list's line for the file, and `sum` the checksum in it. */
static bool is_as_written(const char *path, const char *name, const char *list, const char *noted,
                          const char *sum)
{
    bool is_list = g_str_equal(name, LIST_FILE);
    g_autofree char *found =
        is_list ? closing_line(list, noted + 1 - list) : checksum_of(path, name);
    return found && (is_list ? g_str_equal(noted + 1, found) : g_str_has_prefix(sum, found));
}

static weft_status settle_file(weft_output *output, const char *folder, const char *name,
                               const char *list, weft_error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *start = g_strconcat("\n" CHECKSUM_MARK, name, " ", NULL);
    bool is_link = g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    if (!is_link && !g_file_test(path, G_FILE_TEST_EXISTS))
        return WEFT_OK;
    const char *noted = list && !is_link ? strstr(list, start) : NULL;
    if (!noted && output_has(output, path))
        return weft_fail(error, WEFT_INVALID,
                         "a stage would replace %s, which Weft did not write" REMEDY
                         "move it away, or give -o another name",
                         path);
    if (noted && !is_as_written(path, name, list, noted, noted + strlen(start)))
        return weft_fail(error, WEFT_INVALID,
                         "%s has been changed since Weft wrote it, and would be lost" REMEDY
                         "move it away, or give -o another name",
                         path);
    if (noted)
        output_retire(output, path);
    return WEFT_OK;
}

static weft_status settle_stages(weft_output *output, const char *folder, void *data G_GNUC_UNUSED,
                                 weft_error *error)
{
    g_autofree char *list = read_list(folder);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        TRY(settle_file(output, folder, name, list, error));
        for (const char *const *file = folder_files; *file; file++) {
            g_autofree char *inner = g_build_filename(name, *file, NULL);
            TRY(settle_file(output, folder, inner, list, error));
        }
    }
    return WEFT_OK;
}

void retire_stages(const struct table_format *format, weft_output *output, const char *path)
{
    g_autofree char *folder = stage_folder(format, path);
    g_autofree char *list = folder ? read_list(folder) : NULL;
    if (list)
        output_add_rule(output, folder, settle_stages, NULL);
}

/* Steps are numbered if one of them is not a stage. */
static void advise(const weft_transition *transition, const struct table_format *format,
                   const char *path, FILE *stream)
{
    size_t count = transition->stage_count, refresh = transition->refresh_after;
    const char *verb = format->verb ? format->verb : "Load";
    if (refresh)
        fprintf(stream, "Take these %zu steps in order, and let each finish before the next\n",
                count + 1);
    else
        fprintf(stream, "%s the %zu stages in this order, and let each finish before the next\n",
                verb, count);
    for (size_t i = 0, step = 1; i < count; i++) {
        g_autofree char *place = weft_transition_path(transition, i, format->name, path);
        if (refresh)
            fprintf(stream, "%zu. %s stage %zu%s\n", step++, verb, i + 1,
                    i + 1 == refresh ? ", which changes service levels and no port" : "");
        if (format->command)
            format->command(transition->stages[i], transition->vcs, place, stream);
        else
            fprintf(stream, "  %s\n", place);
        if (i + 1 == refresh)
            fprintf(stream,
                    "%zu. Have every sender fetch its path records again, and reopen its "
                    "connections\n  Senders may do so in any order, and meanwhile use either "
                    "level.\n",
                    step++);
    }
    if (format->needs_fabric && transition->vcs > 1 && !refresh)
        fputs("Every sender keeps its service level, so none needs a new path record.\n", stream);
    if (format->caveats)
        format->caveats(transition->stages[0], transition->vcs, stream);
}

static weft_status write_stages(const weft_transition *transition, weft_table_write_options given,
                                const struct table_format *format, weft_output *output,
                                const char *folder, weft_error *error)
{
    FILE *stream;
    g_autofree char *list_path = g_build_filename(folder, LIST_FILE, NULL);
    TRY(weft_output_open(output, list_path, &stream, error));
    output_add_rule(output, folder, settle_stages, NULL);
    g_autoptr(GString) list = g_string_new(LIST_HEADING), sums = g_string_new(NULL);
    given.unsafe = true;
    given.multicast = NULL;
    for (size_t i = 0; i + 1 < transition->stage_count; i++) {
        g_autofree char *name = stage_name(format, i);
        g_autofree char *place = g_build_filename(folder, name, NULL);
        TRY(weft_table_write(transition->stages[i], &given, output, place, error));
        list_checksums(output, folder, name, format->needs_fabric, sums);
        g_string_append_printf(list, "%s\n", name);
        if (i + 1 == transition->refresh_after)
            g_string_append(list, "# Here every sender must fetch its path records again.\n");
    }
    g_string_append(list, sums->str);
    g_autofree char *closing = closing_line(list->str, list->len);
    fprintf(stream, "%s%s", list->str, closing);
    return WEFT_OK;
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
    if (!last && !transition->refresh_after)
        return weft_table_write(transition->stages[0], &given, output, path, error);
    const struct table_format *format;
    TRY(table_format_find(given.format, &format, error));
    g_autofree char *folder = stage_folder(format, path);
    if (last && !folder)
        return weft_fail(error, WEFT_INVALID,
                         "the transition has %zu stages" REMEDY "give them a file with -o",
                         transition->stage_count);
    FILE *advice = g_steal_pointer(&given.advice);
    TRY(weft_table_write(transition->stages[last], &given, output, path, error));
    if (last)
        TRY(write_stages(transition, given, format, output, folder, error));
    if (advice)
        advise(transition, format, path, advice);
    return WEFT_OK;
}
