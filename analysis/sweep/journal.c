#include "analysis/sweep/journal.h"

#include "analysis/sweep/run.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define FORMAT "{\"format\":\"weft-sweep-journal\","
static const char first_line[] = FORMAT "\"version\":1}";

static weft_status cannot_write(const journal *saved, weft_error *error)
{
    return weft_fail(error, errno == ENOTDIR || errno == EISDIR ? WEFT_INVALID : WEFT_SYSTEM,
                     "cannot write %s: %s", saved->path, g_strerror(errno));
}

void journal_clear(journal *saved)
{
    if (saved->stream) {
        fdatasync(fileno(saved->stream));
        fclose(saved->stream);
    }
    g_free(saved->path);
}

/* Writing outlasts the process. Syncing, which outlasts the machine, is too slow for every run. */
weft_status journal_append(journal *saved, const char *record, weft_error *error)
{
    if (!saved->stream)
        return WEFT_OK;
    if (fprintf(saved->stream, "%s\n", record) < 0 || fflush(saved->stream) != 0)
        return cannot_write(saved, error);
    if (g_get_monotonic_time() < saved->next_sync)
        return WEFT_OK;
    if (fdatasync(fileno(saved->stream)) != 0)
        return cannot_write(saved, error);
    saved->next_sync = g_get_monotonic_time() + G_USEC_PER_SEC;
    return WEFT_OK;
}

static weft_status lock(const journal *saved, const char *results, const weft_context *context,
                        weft_error *error)
{
    if (flock(fileno(saved->stream), LOCK_EX | LOCK_NB) == 0)
        return WEFT_OK;
    if (errno == EWOULDBLOCK)
        return weft_fail(error, WEFT_INVALID,
                         "another sweep is writing %s" REMEDY "wait for it, or choose another -o",
                         results);
    context_warn(context, "this file system has no locks, so make sure that no other sweep "
                          "writes the same results");
    return WEFT_OK;
}

/* `whole` is false if the file is new, or was cut short within this line. */
static weft_status read_first_line(const journal *saved, bool *whole, weft_error *error)
{
    char line[sizeof first_line + 1] = "";
    size_t length = fread(line, 1, sizeof first_line, saved->stream);
    *whole = length == sizeof first_line;
    if (memcmp(line, first_line, length - *whole) == 0 && (!*whole || line[length - 1] == '\n'))
        return WEFT_OK;
    return weft_fail(
        error, WEFT_INVALID, "%s is %s" REMEDY "move it away, or choose another -o", saved->path,
        g_str_has_prefix(line, FORMAT) ? "in a later Weft's format" : "not a sweep's journal");
}

static void restore(plan *planned, const char *line, json_t *digests, GHashTable *outdated)
{
    g_autoptr(json_t) record = json_loads(line, 0, NULL);
    g_autofree char *words = json_dumps(json_object_get(record, "words"), JSON_COMPACT);
    struct planned_run *run = words ? g_hash_table_lookup(planned->run_by_words, words) : NULL;
    if (run && !run->record && record_is_current(record, digests)) {
        run->record = g_strdup(line);
        g_hash_table_remove(outdated, run);
    } else if (run && !run->record) {
        g_hash_table_add(outdated, run);
    }
}

/* Returns the bytes in whole lines. */
static off_t read_records(journal *saved, plan *planned)
{
    g_autoptr(GHashTable) outdated = g_hash_table_new(NULL, NULL);
    g_autoptr(json_t) digests = json_object();
    g_autofree char *line = NULL;
    size_t capacity = 0;
    off_t bytes = 0;
    ssize_t length;
    while ((length = getline(&line, &capacity, saved->stream)) > 0 && line[length - 1] == '\n') {
        restore(planned, line, digests, outdated);
        bytes += length;
    }
    saved->outdated = g_hash_table_size(outdated);
    return bytes;
}

weft_status journal_open(journal *saved, const char *results, plan *planned,
                         const weft_context *context, weft_error *error)
{
    saved->path = g_strconcat(results, ".journal", NULL);
    TRY(output_check_path(context->output, saved->path, error));
    TRY(output_reserve(context->output, saved->path, error));
    g_autofree char *folder = g_path_get_dirname(results);
    if (g_mkdir_with_parents(folder, 0777) != 0 || !(saved->stream = fopen(saved->path, "a+e")))
        return cannot_write(saved, error);
    TRY(lock(saved, results, context, error));
    bool started;
    TRY(read_first_line(saved, &started, error));
    off_t kept = started ? (off_t)sizeof first_line + read_records(saved, planned) : 0;
    if (ferror(saved->stream))
        return weft_fail(error, WEFT_SYSTEM, "cannot read %s", saved->path);
    if (ftruncate(fileno(saved->stream), kept) != 0 || fseeko(saved->stream, 0, SEEK_END) != 0)
        return cannot_write(saved, error);
    return started ? WEFT_OK : journal_append(saved, first_line, error);
}
