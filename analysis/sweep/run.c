#include "analysis/sweep/run.h"

#include "analysis/commands/commands.h"
#include "analysis/reports/json.h"
#include "analysis/sweep/cells.h"

#include <zlib.h>

struct observer {
    const weft_context *outer;
    json_t *files, *warnings;
};

static bool pass_progress(void *data, const char *stage, double fraction)
{
    const weft_context *outer = ((struct observer *)data)->outer;
    return outer->progress(outer->data, stage, fraction);
}

static void note_warning(void *data, const char *message)
{
    json_array_append_new(((struct observer *)data)->warnings, json_text(message));
}

static void note_file(void *data, const char *path, const void *bytes, size_t size)
{
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
    g_autofree char *name = g_utf8_make_valid(path, -1);
    json_object_set_new(((struct observer *)data)->files, name, json_string(digest));
}

/* The results repeat the plan's columns, so a key such as `cycles` has to give way. */
static bool is_plan_column(const char *key)
{
    const struct option *option;
    for (size_t i = 0; (option = plan_option(i)); i++) {
        if (g_str_equal(option->name, key))
            return true;
    }
    return false;
}

static void add_members(json_t *flat, const char *outer, json_t *object)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        g_autofree char *name = g_strconcat(outer, "_", key, NULL);
        json_object_set(flat, name, value);
    }
}

static json_t *flatten_point(json_t *point, json_t *saturation)
{
    json_t *flat = json_object(), *value;
    const char *key;
    json_object_foreach (point, key, value) {
        g_autofree char *name = g_strconcat(is_plan_column(key) ? "measured_" : "", key, NULL);
        if (json_is_object(value))
            add_members(flat, key, value);
        else if (!json_is_array(value) && !g_str_equal(key, "cycle") &&
                 !g_str_equal(key, "without_multicast"))
            json_object_set(flat, name, value);
    }
    add_members(flat, "saturation", saturation);
    return flat;
}

static weft_status simulate(weft_request *row, const weft_context *context, const json_t *words,
                            json_t *points, weft_error *error)
{
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        if (i + 1 == json_array_size(words)) {
            weft_request_add_argument(row, word);
        } else if (!g_str_equal(word, "--")) {
            g_auto(GStrv) parts = g_strsplit(word + strlen("--"), "=", 2);
            TRY(weft_request_set(row, parts[0], parts[1], error));
        }
    }
    TRY(request_start(row, context, error));
    TRY(simulate_command.run(row, error));
    const json_t *found = json_object_get(row->json, "points");
    if (!found)
        return weft_fail(error, WEFT_INVALID,
                         "only load may be a list" REMEDY "give each other value a row of its own");
    json_t *saturation = json_object_get(row->json, "saturation");
    for (size_t i = 0; i < MAX(json_array_size(found), 1); i++) {
        json_t *point = flatten_point(json_array_get(found, i), saturation);
        json_object_set(point, "technology", json_object_get(row->json, "technology"));
        json_array_append_new(points, point);
    }
    return WEFT_OK;
}

weft_status perform_run(const weft_request *call, const json_t *task, json_t **record,
                        weft_error *error)
{
    json_t *words = json_loads(json_string_value(task), 0, NULL), *points = json_array();
    struct observer observer = {&call->context, json_object(), json_array()};
    *record = json_pack("{so ss so so so}", "words", words, "weft", weft_version(), "files",
                        observer.files, "points", points, "warnings", observer.warnings);
    if (!*record)
        return weft_fail(error, WEFT_SYSTEM, "out of memory");
    g_autoptr(weft_request) row = request_create(&simulate_command);
    weft_context context = call->context;
    context.seed = 1;
    context.time_limit = 0;
    context.progress = pass_progress;
    context.warn = note_warning;
    context.read = note_file;
    context.data = &observer;
    weft_status status = simulate(row, &context, words, points, error);
    if (status == WEFT_OK || status == WEFT_INTERRUPTED)
        return status;
    const char *failure = status == WEFT_INFEASIBLE ? "infeasible"
                          : status == WEFT_SYSTEM   ? "system"
                                                    : "invalid";
    json_object_set_new(*record, "failure", json_string(failure));
    json_object_set_new(*record, "error", json_text(error->message));
    return WEFT_OK;
}

weft_status record_status(const json_t *record)
{
    const char *failure = json_string_value(json_object_get(record, "failure"));
    if (!failure)
        return WEFT_OK;
    return g_str_equal(failure, "infeasible") ? WEFT_INFEASIBLE
           : g_str_equal(failure, "system")   ? WEFT_SYSTEM
                                              : WEFT_INVALID;
}

/* Of the bytes that a reader is shown, which are uncompressed. Null for a pipe or a file that is
 * gone, which equals no digest. */
static json_t *digest_file(const char *path)
{
    gzFile stream = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? gzopen(path, "rbe") : NULL;
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    guchar bytes[1 << 14];
    int count;
    while ((count = gzread(stream, bytes, sizeof bytes)) > 0)
        g_checksum_update(digest, bytes, count);
    bool whole = gzclose(stream) == Z_OK && count == 0;
    return whole ? json_string(g_checksum_get_string(digest)) : json_null();
}

/* Bad input and a failure of the system may have been put right in ways that no digest shows. */
bool record_is_current(const json_t *record, json_t *digests)
{
    weft_status status = record_status(record);
    if ((status != WEFT_INFEASIBLE && !json_array_size(json_object_get(record, "points"))) ||
        g_strcmp0(json_string_value(json_object_get(record, "weft")), weft_version()))
        return false;
    const char *path;
    json_t *digest;
    json_object_foreach (json_object_get(record, "files"), path, digest) {
        if (!json_object_get(digests, path))
            json_object_set_new(digests, path, digest_file(path));
        if (!json_equal(digest, json_object_get(digests, path)))
            return false;
    }
    return true;
}
