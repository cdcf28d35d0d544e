/* A whole CSV file in memory, for callers that learn its columns from it. */
#include "base/lookup.h"
#include "formats/csv/csv_reader.h"
#include "formats/formats.h"

#include "formats/csv/csv_table.h"
#include <math.h>
#include <string.h>

struct csv_row {
    const char *start;
    size_t line;
    size_t first, count; /* of its cells, which go up to the last that is not empty */
};

struct weft_csv {
    char *path;
    text_file file;
    csv_reader *reader;
    GStringChunk *text;
    VECTOR(const char *) cells;
    VECTOR(struct csv_row) rows; /* the headings first */
    VECTOR(size_t) places;       /* of each column among a row's cells */
    size_t total_rows;           /* that start with a word such as Total */
    bool last_is_total;
};

#define fail_at(csv, row, column, error, ...)                                                      \
    fail_in_cell((csv)->reader, row_at(csv, row)->start, (csv)->places.items[column], error,       \
                 __VA_ARGS__)

static const struct csv_row *row_at(const weft_csv *csv, size_t row)
{
    return &csv->rows.items[row == WEFT_CSV_HEADINGS ? 0 : row + 1];
}

static const char *text_at(const weft_csv *csv, const struct csv_row *row, size_t place)
{
    return place < row->count ? csv->cells.items[row->first + place] : "";
}

static weft_status add_row(weft_csv *csv, weft_error *error)
{
    const csv_reader *reader = csv->reader;
    struct csv_row row = {csv_place(reader), csv_line(reader), csv->cells.count};
    for (size_t i = 0, width = csv_width(reader); i < width; i++) {
        g_autofree char *text = csv_trimmed(reader, i);
        if (!vector_push(&csv->cells, g_string_chunk_insert(csv->text, text)) ||
            (*text && !csv->rows.count && !vector_push(&csv->places, i)))
            return weft_out_of_memory(error);
        if (*text && csv->rows.count && !*text_at(csv, csv->rows.items, i))
            return csv_fail(reader, i, error,
                            "'%s' is under no heading" REMEDY
                            "name its column, or put quotes round a cell that holds the separator",
                            text);
        row.count = *text ? i + 1 : row.count;
    }
    csv->last_is_total = csv_says_total(reader);
    csv->total_rows += csv->last_is_total;
    return !row.count || vector_push(&csv->rows, row) ? WEFT_OK : weft_out_of_memory(error);
}

/* The line with the key heading, and its separator. */
static weft_status skip_titles(csv_reader *reader, const char *key, weft_error *error)
{
    g_autoptr(csv_reader) finder = NULL;
    struct csv_column column = {key};
    TRY(csv_reader_create(reader->file, &column, 1, &finder, error));
    reader->notation = finder->notation;
    reader->record.start = reader->record.end = csv_place(finder);
    reader->line = csv_line(finder);
    return WEFT_OK;
}

static weft_status read_rows(weft_csv *csv, const char *key, const weft_context *context,
                             weft_error *error)
{
    TRY(text_file_read(csv->path, context, &csv->file, error));
    TRY(version_mark_check(csv->path, csv->file.text, error));
    csv_reader *reader = csv->reader = csv_reader_create_plain(&csv->file);
    if (key)
        TRY(skip_titles(reader, key, error));
    reader->notation.decimal_mark = reader->notation.separator == ';' ? ',' : '\0';
    reader->brackets = "";
    for (bool found;;) {
        TRY(csv_next_row(reader, &found, error));
        if (!found)
            break;
        if (csv->rows.count || g_ascii_strncasecmp(csv_place(reader), "sep=", 4) != 0)
            TRY(add_row(csv, error));
        if (!csv->rows.count || reader->header.start)
            continue;
        record_split(&reader->header, csv_place(reader), reader->notation.separator, false);
        /* A column with no heading may be there to hold a call's second half, so joining would
         * shift the cells after it. */
        reader->brackets = csv->places.count == csv->rows.items[0].count ? "([" : "";
    }
    return csv->rows.count ? WEFT_OK : weft_fail_at(error, csv->path, 1, 1, "the file is empty");
}

weft_status weft_csv_open(const char *path, const char *key, const weft_context *context,
                          weft_csv **csv, weft_error *error)
{
    *csv = g_new0(weft_csv, 1);
    (*csv)->path = g_strdup(g_str_equal(path, "-") ? "/dev/stdin" : path);
    (*csv)->text = g_string_chunk_new(1 << 16);
    weft_status status = read_rows(*csv, key, context, error);
    if (status != WEFT_OK)
        g_clear_pointer(csv, weft_csv_destroy);
    return status;
}

void weft_csv_destroy(weft_csv *csv)
{
    if (!csv)
        return;
    csv_reader_destroy(csv->reader);
    text_file_clear(&csv->file);
    g_string_chunk_free(csv->text);
    g_free(csv->cells.items);
    g_free(csv->rows.items);
    g_free(csv->places.items);
    g_free(csv->path);
    g_free(csv);
}

size_t weft_csv_rows(const weft_csv *csv)
{
    return csv->rows.count - 1;
}

bool weft_csv_ends_with_totals(const weft_csv *csv)
{
    return weft_csv_rows(csv) > 1 && csv->last_is_total && csv->total_rows == 1;
}

size_t weft_csv_columns(const weft_csv *csv)
{
    return csv->places.count;
}

const char *weft_csv_cell(const weft_csv *csv, size_t row, size_t column)
{
    return text_at(csv, row_at(csv, row), csv->places.items[column]);
}

void weft_csv_locate(const weft_csv *csv, size_t row, size_t column, size_t *line,
                     size_t *character)
{
    const struct csv_row *at = row_at(csv, row);
    text_locate(at->start, csv_cell_start(csv->reader, at->start, csv->places.items[column]), line,
                character);
    *line += at->line - 1;
}

/* 100,200,400 may be a list, and so may 25,50 where commas separate the cells. */
static bool may_be_list(const weft_csv *csv, const char *cell, struct number number)
{
    if (number.decimal_mark != ',')
        return !number.decimal_mark && strchr(cell, ',');
    return csv->reader->notation.separator == ',' && fabs(number.value) >= 1 &&
           strchr(cell, ',')[1 + strspn(strchr(cell, ',') + 1, "0")];
}

weft_status weft_csv_number(const weft_csv *csv, size_t row, size_t column, double *value,
                            weft_error *error)
{
    const char *cell = weft_csv_cell(csv, row, column);
    struct number number;
    *value = NAN;
    if (!*cell)
        return WEFT_OK;
    if (number_read(cell, &csv->reader->notation, &number, NULL) == WEFT_OK &&
        !isnan(number.value) && !may_be_list(csv, cell, number) &&
        (!*number.unit || quantity_convert(number.unit, DIMENSION_SHARE, &number.value))) {
        *value = number.value;
        return WEFT_OK;
    }
    if (!error)
        return WEFT_INVALID;
    return fail_at(csv, row, column, error, "%s must be one number, such as 1500 or 1.5, not '%s'",
                   weft_csv_cell(csv, WEFT_CSV_HEADINGS, column), cell);
}

weft_status weft_csv_find(const weft_csv *csv, const char *heading, size_t *column,
                          weft_error *error)
{
    struct suggestion nearest = {.word = heading};
    for (*column = 0; *column < csv->places.count; ++*column) {
        const char *candidate = weft_csv_cell(csv, WEFT_CSV_HEADINGS, *column);
        if (same_heading(candidate, heading))
            return WEFT_OK;
        suggestion_offer(&nearest, candidate);
    }
    if (!nearest.best)
        return fail_at(csv, WEFT_CSV_HEADINGS, 0, error, "there is no column '%s'", heading);
    return fail_at(csv, WEFT_CSV_HEADINGS, 0, error,
                   "there is no column '%s'" REMEDY "did you mean '%s'?", heading, nearest.best);
}

weft_status weft_csv_identify(const weft_csv *csv, size_t column, const char *const *names,
                              size_t *index, weft_error *error)
{
    struct suggestion nearest = {.word = weft_csv_cell(csv, WEFT_CSV_HEADINGS, column)};
    for (*index = 0; names[*index]; ++*index) {
        /* GBps is bytes, and so no spelling of gbps. */
        if (same_heading(nearest.word, names[*index]) && !strstr(nearest.word, "Bps"))
            return WEFT_OK;
        suggestion_offer(&nearest, names[*index]);
    }
    if (!nearest.best)
        return fail_at(csv, WEFT_CSV_HEADINGS, column, error, "unknown column '%s'", nearest.word);
    return fail_at(csv, WEFT_CSV_HEADINGS, column, error,
                   "unknown column '%s'" REMEDY "did you mean '%s'?", nearest.word, nearest.best);
}

void csv_append_cell(GString *line, const char *text, char after)
{
    char first = text[strspn(text, " '")];
    g_autoptr(GString) cell = g_string_new(first && strchr("=+-@\t\r\n", first) ? "'" : "");
    g_string_append(cell, text);
    g_string_replace(cell, "\"", "\"\"", 0);
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    g_string_append_printf(line, "%s%s%s%c", quote, cell->str, quote, after);
}
