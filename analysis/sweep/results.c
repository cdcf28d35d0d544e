#include "analysis/sweep/results.h"

#include "analysis/request/farm.h"

#include <string.h>

#define FIRST_KEYS "offered,accepted,latency,status,error"

enum {
    LONGEST_HEADINGS = 1 << 16
};

weft_status results_check_path(const char *path, weft_error *error)
{
    g_autoptr(FILE) stream = fopen(path, "re");
    g_autofree char *headings = g_malloc0(LONGEST_HEADINGS + 1);
    size_t length = stream ? fread(headings, 1, LONGEST_HEADINGS, stream) : 0;
    if (stream ? !length || strstr(headings, "," FIRST_KEYS)
               : !g_file_test(path, G_FILE_TEST_EXISTS))
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID,
                     "%s does not hold a sweep's results, so it is left alone" REMEDY
                     "remove it, or choose another -o",
                     path);
}

/* An object with every point's keys, in the order in which the plan first gives them. */
static json_t *gather_keys(const plan *planned)
{
    json_t *keys = json_object();
    g_auto(GStrv) first = g_strsplit(FIRST_KEYS, ",", -1);
    for (char **key = first; *key; key++)
        json_object_set_new(keys, *key, json_null());
    for (guint r = 0; r < planned->runs->len; r++) {
        const struct planned_run *run = planned->runs->pdata[r];
        g_autoptr(json_t) record = run->record ? json_loads(run->record, 0, NULL) : NULL;
        const json_t *points = json_object_get(record, "points");
        for (size_t i = 0; i < json_array_size(points); i++)
            json_object_update_missing(keys, json_array_get(points, i));
    }
    return keys;
}

static void end_line(GString *line, FILE *stream)
{
    line->str[line->len - 1] = '\n';
    fputs(line->str, stream);
}

static void write_headings(const plan *planned, json_t *keys, FILE *stream)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t c = 0; c < weft_csv_columns(planned->csv); c++)
        csv_append_cell(line, weft_csv_cell(planned->csv, WEFT_CSV_HEADINGS, c), ',');
    for (void *at = json_object_iter(keys); at; at = json_object_iter_next(keys, at)) {
        size_t column;
        if (g_str_equal(json_object_iter_key(at), "technology") &&
            weft_csv_find(planned->csv, "technology", &column, NULL) == WEFT_OK)
            g_string_append(line, "measured_");
        csv_append_cell(line, json_object_iter_key(at), ',');
    }
    end_line(line, stream);
}

static void write_point(const struct plan_row *row, const json_t *point, json_t *keys, FILE *stream)
{
    g_autoptr(GString) line = g_string_new(row->cells);
    for (void *at = json_object_iter(keys); at; at = json_object_iter_next(keys, at)) {
        const json_t *value = json_object_get(point, json_object_iter_key(at));
        char figure[64] = "";
        if (json_is_number(value) || json_is_boolean(value))
            json_dumpb(value, figure, sizeof figure - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        g_string_append(line, figure);
        csv_append_cell(line, json_is_string(value) ? json_string_value(value) : "", ',');
    }
    end_line(line, stream);
}

/* On one line, for the sake of grep and wc. An option goes by its heading in the plan, since a
 * spreadsheet takes leading dashes for a formula. */
static void write_failure(const struct plan_row *row, const char *message, json_t *keys,
                          FILE *stream)
{
    message += g_str_has_prefix(message, "--") ? 2 : 0;
    g_autofree char *first_line = g_utf8_make_valid(message, (gssize)strcspn(message, "\n"));
    g_autoptr(json_t) point = json_pack("{ss ss}", "status", "error", "error", first_line);
    write_point(row, point, keys, stream);
}

/* A row whose loads all fail in the same way is written once. */
static void write_row(const struct plan_row *row, json_t *keys, FILE *stream)
{
    if (row->mistake) {
        weft_error mistake;
        error_from_json(row->mistake, &mistake);
        write_failure(row, mistake.message, keys, stream);
    }
    g_autofree char *last_failure = NULL;
    for (guint r = 0; r < row->runs->len; r++) {
        const struct planned_run *run = row->runs->pdata[r];
        g_autoptr(json_t) record = run->record ? json_loads(run->record, 0, NULL) : NULL;
        const json_t *points = json_object_get(record, "points");
        for (size_t i = 0; i < json_array_size(points); i++)
            write_point(row, json_array_get(points, i), keys, stream);
        const char *failure = json_string_value(json_object_get(record, "error"));
        if (failure && g_strcmp0(failure, last_failure))
            write_failure(row, failure, keys, stream);
        g_free(last_failure);
        last_failure = g_strdup(failure);
    }
}

weft_status results_write(const plan *planned, const char *path, weft_error *error)
{
    g_autoptr(weft_output) output = weft_output_create();
    output_redirect(output, output_standard_stream(planned->context->output));
    FILE *stream;
    TRY(weft_output_open(output, path, &stream, error));
    g_autoptr(json_t) keys = gather_keys(planned);
    write_headings(planned, keys, stream);
    for (guint i = 0; i < planned->rows->len; i++)
        write_row(planned->rows->pdata[i], keys, stream);
    return weft_output_commit(output, error);
}
