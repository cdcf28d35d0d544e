#include "tests/studies/results.h"

#include "formats/csv/csv.h"

#include <string.h>

static void assert_same_header(const char *path, const char *other)
{
    const char *text = file_text(path), *expected = file_text(other);
    g_assert_cmpmem(text, strcspn(text, "\n"), expected, strcspn(expected, "\n"));
}

void run_small_study(const char *name)
{
    g_autofree char *stem = g_build_filename(source_path("examples/studies"), name, NULL);
    g_autofree char *script = g_strconcat(stem, ".py", NULL);
    struct outcome outcome = RUN(g_getenv("WEFT_PYTHON"), script, ".", "--small");
    if (outcome.status != 0)
        g_error("%s exited with %d:\n%s", script, outcome.status, outcome.err);

    g_autoptr(GDir) kept = g_dir_open(stem, 0, NULL);
    g_assert_nonnull(kept);
    for (const char *file; (file = g_dir_read_name(kept));) {
        g_autofree char *path = g_build_filename(stem, file, NULL);
        if (g_str_has_suffix(file, ".csv"))
            assert_same_header(scratch_path(file), path);
        if (g_str_has_suffix(file, ".svg"))
            assert_contains(file_text(scratch_path(file)), "</svg>");
    }
}

/* The conditions' columns come first in the reader. */
static bool meets(const csv_reader *reader, const char *const *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!g_str_equal(csv_text(reader, i), values[i]))
            return false;
    return true;
}

const char *study_text(const char *table, const char *where, const char *column)
{
    g_auto(GStrv) words = g_strsplit_set(where, "=;", -1);
    size_t count = g_strv_length(words) / 2;
    g_autofree struct csv_column *columns = g_new0(struct csv_column, count + 1);
    g_autofree const char **values = g_new0(const char *, count);
    for (size_t i = 0; i < count; i++) {
        columns[i].name = words[2 * i];
        values[i] = words[2 * i + 1];
    }
    columns[count].name = column;

    g_autofree char *name = g_strconcat(table, ".csv", NULL);
    g_auto(text_file) file = {0};
    assert_ok(text_file_read(scratch_path(name), NULL, &file, &error));
    g_autoptr(csv_reader) reader = NULL;
    assert_ok(csv_reader_create(&file, columns, count + 1, &reader, &error));
    char *cell = NULL;
    unsigned rows = 0;
    for (bool found = true; found;) {
        assert_ok(csv_next(reader, &found, &error));
        if (found && meets(reader, values, count) && rows++ == 0)
            cell = g_strdup(csv_text(reader, count));
    }
    if (rows != 1)
        g_error("%s has %u rows with %s", name, rows, where);
    g_test_queue_free(cell);
    return cell;
}

double study_number(const char *table, const char *where, const char *column)
{
    const char *text = study_text(table, where, column);
    char *end;
    double number = g_ascii_strtod(text, &end);
    if (end == text || *end)
        g_error("%s has \"%s\" as the %s of %s", table, text, column, where);
    return number;
}
