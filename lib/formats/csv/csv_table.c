/* A whole CSV file in memory, for callers that learn its columns from it. */
#include "base/context.h"
#include "base/lookup.h"
#include "base/version_mark.h"
#include "formats/csv/csv.h"
#include "formats/csv/csv_record.h"

#include <internal/csv.h>
#include <math.h>
#include <string.h>

struct row {
    const char *start;
    size_t line;
    size_t first, count; /* of its cells, which go up to the last that is not empty */
};

struct weft_csv {
    char *path;
    text_file file;
    char separator;
    VECTOR(char) text;
    VECTOR(struct cell) cells;
    VECTOR(struct row) rows; /* the headings first */
    VECTOR(size_t) places;   /* of each column among a row's cells */
};

#define fail_in_cell(csv, row, place, error, ...)                                                  \
    (error_set(error, WEFT_INVALID, __VA_ARGS__), prefix_place(csv, row, place, error),            \
     WEFT_INVALID)

static const struct row *row_at(const weft_csv *csv, size_t row)
{
    return &csv->rows.items[row == WEFT_CSV_HEADINGS ? 0 : row + 1];
}

static const char *text_at(const weft_csv *csv, const struct row *row, size_t place)
{
    return place < row->count ? csv->text.items + csv->cells.items[row->first + place].text : "";
}

static void locate(const weft_csv *csv, const struct row *row, size_t place, size_t *line,
                   size_t *character)
{
    const char *at = place < row->count ? csv->cells.items[row->first + place].start : row->start;
    text_locate(row->start, at, line, character);
    *line += row->line - 1;
}

static void prefix_place(const weft_csv *csv, const struct row *row, size_t place,
                         weft_error *error)
{
    size_t line, character;
    locate(csv, row, place, &line, &character);
    error_prefix(error, "%s:%zu:%zu: ", csv->path, line, character);
}

/* How many cells from `first` on are the pieces of one whose brackets held commas. */
static size_t count_pieces(const struct record *record, size_t first)
{
    ptrdiff_t depth = 0;
    for (size_t i = first; i < record->cells.count && *record->cells.items[i].start != '"'; i++) {
        for (const char *c = record_cell(record, i); *c; c++)
            depth += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
        if (depth <= 0)
            return i - first + 1;
    }
    return 0;
}

/* Spreadsheets and word processors leave no-break spaces, which do not show. */
static void trim(GString *cell)
{
    const char *start = cell->str, *end = start + cell->len;
    while (start < end && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    start += *start == '\'' && csv_needs_apostrophe(start);
    g_string_truncate(cell, end - cell->str);
    g_string_erase(cell, 0, start - cell->str);
}

static bool add_cell(weft_csv *csv, const GString *cell, const char *start)
{
    if (!vector_reserve(&csv->text, cell->len + 1) ||
        !vector_push(&csv->cells, (struct cell){csv->text.count, start}))
        return false;
    memcpy(csv->text.items + csv->text.count, cell->str, cell->len + 1);
    csv->text.count += cell->len + 1;
    return true;
}

/* A column with no heading may be there to hold a call's second half, so joining would shift the
 * cells after it. */
static bool may_join(const weft_csv *csv)
{
    return csv->separator == ',' && csv->rows.count &&
           csv->places.count == csv->rows.items[0].count;
}

static bool add_cells(weft_csv *csv, const struct record *record, struct row *row)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    bool joining = may_join(csv);
    for (size_t i = 0, pieces = 1; i < record->cells.count; i += MAX(pieces, 1)) {
        const struct cell *cells = record->cells.items + i;
        pieces = joining ? count_pieces(record, i) : 1;
        joining &= pieces || *cells->start == '"';
        g_string_assign(cell, record_cell(record, i));
        for (size_t j = 1; j < pieces; j++)
            g_string_append_printf(cell, ",%s%s", cells[j].start[-1] == ' ' ? " " : "",
                                   record_cell(record, i + j));
        trim(cell);
        if (!add_cell(csv, cell, cells->start))
            return false;
        if (cell->len)
            row->count = csv->cells.count - row->first;
    }
    csv->cells.count = row->first + row->count;
    return true;
}

/* A spreadsheet saves a comment as a first cell, in quotes if it has a comma. */
static bool holds_data(const weft_csv *csv, const struct row *row)
{
    if (row->count <= is_comment(text_at(csv, row, 0)))
        return false;
    if (!csv->rows.count)
        return g_ascii_strncasecmp(row->start, "sep=", 4) != 0;
    for (size_t i = 0; i < MAX(row->count, csv->rows.items[0].count); i++) {
        if (!g_str_equal(text_at(csv, row, i), text_at(csv, csv->rows.items, i)))
            return true;
    }
    return false;
}

static weft_status add_row(weft_csv *csv, const struct record *record, size_t line,
                           weft_error *error)
{
    struct row row = {record->start, line, csv->cells.count};
    if (!add_cells(csv, record, &row))
        return weft_out_of_memory(error);
    if (!holds_data(csv, &row))
        return WEFT_OK;
    if (!vector_push(&csv->rows, row))
        return weft_out_of_memory(error);
    for (size_t i = 0; i < row.count; i++) {
        if (!*text_at(csv, &row, i))
            continue;
        if (csv->rows.count == 1 && !vector_push(&csv->places, i))
            return weft_out_of_memory(error);
        if (!*text_at(csv, csv->rows.items, i))
            return fail_in_cell(csv, &row, i, error,
                                "'%s' is under no heading; name its column, or put quotes round a "
                                "cell that holds the separator",
                                text_at(csv, &row, i));
    }
    return WEFT_OK;
}

static weft_status read_rows(weft_csv *csv, const char *at, size_t line, weft_error *error)
{
    __attribute__((cleanup(record_clear))) struct record record = {0};
    while (*at) {
        if (is_comment(at)) {
            record.end = after_line(at);
        } else if (record_split(&record, at, csv->separator, true) && !record.out_of_memory) {
            TRY(add_row(csv, &record, line, error));
        } else if (record.out_of_memory) {
            return weft_out_of_memory(error);
        } else {
            size_t character;
            text_locate(csv->file.text, record.end, &line, &character);
            return weft_fail_at(error, csv->path, line, character,
                                "unbalanced quotes; put the whole cell in quotes, and double any "
                                "inside it");
        }
        for (; at < record.end; at = after_line(at))
            line++;
    }
    return csv->rows.count ? WEFT_OK : weft_fail_at(error, csv->path, 1, 1, "the file is empty");
}

weft_status weft_csv_open(const char *path, const weft_csv_options *options, weft_csv **csv,
                          weft_error *error)
{
    weft_csv_options given = WEFT_CSV_OPTIONS_INIT;
    options_merge(&given, sizeof given, options);
    weft_csv *made = g_new0(weft_csv, 1);
    made->path = g_strdup(g_str_equal(path, "-") ? "/dev/stdin" : path);
    struct csv_column key = {given.key};
    g_autoptr(csv_reader) reader = NULL;
    weft_status status = text_file_read(made->path, given.context, &made->file, error);
    if (status == WEFT_OK)
        status = version_mark_check(made->path, made->file.text, error);
    if (status == WEFT_OK && given.key)
        status = csv_reader_create(&made->file, &key, 1, &reader, error);
    else if (status == WEFT_OK)
        reader = csv_reader_create_plain(&made->file);
    if (status == WEFT_OK) {
        made->separator = csv_separator(reader);
        status = read_rows(made, csv_place(reader), csv_line(reader), error);
    }
    if (status != WEFT_OK)
        g_clear_pointer(&made, weft_csv_destroy);
    *csv = made;
    return status;
}

void weft_csv_destroy(weft_csv *csv)
{
    if (!csv)
        return;
    text_file_clear(&csv->file);
    g_free(csv->text.items);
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
    locate(csv, row_at(csv, row), csv->places.items[column], line, character);
}

/* Files with a decimal comma are the ones that semicolons part, so there 1.500 may be thousands.
 * Where commas part the cells, 25,50 may be a list. */
static bool is_in_doubt(const char *text, char separator)
{
    text += strspn(text, "'+-");
    size_t digits = strspn(text, "0123456789");
    if (!digits || *text == '0' || text[digits] != (separator == ';' ? '.' : ','))
        return false;
    const char *rest = text + digits + 1;
    return (digits <= 3 && strspn(rest, "0123456789") == 3 && !rest[3]) ||
           (separator == ',' && rest[strspn(rest, "0")]);
}

weft_status weft_csv_number(const weft_csv *csv, size_t row, size_t column, double *value,
                            weft_error *error)
{
    const char *cell = weft_csv_cell(csv, row, column);
    *value = NAN;
    if (!*cell)
        return WEFT_OK;
    g_autofree char *text = g_strdelimit(g_strdup(cell + (*cell == '\'')), ",", '.');
    char *end;
    double amount = g_ascii_strtod(text, &end);
    bool digits = end != text && isfinite(amount) && !strpbrk(text, "xX");
    while (g_unichar_isspace(g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    bool percent = *end == '%';
    if (!digits || end[percent] || is_in_doubt(cell, csv->separator))
        return fail_in_cell(csv, row_at(csv, row), csv->places.items[column], error,
                            "%s must be one number, such as 1500 or 1.5, not '%s'",
                            weft_csv_cell(csv, WEFT_CSV_HEADINGS, column), cell);
    *value = percent ? amount / 100 : amount;
    return WEFT_OK;
}

static bool same_heading(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " _-()");
        b += strspn(b, " _-()");
        if (g_ascii_tolower(*a) != g_ascii_tolower(*b) || !*a)
            return !*a && !*b;
    }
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
        return fail_in_cell(csv, csv->rows.items, 0, error, "there is no column '%s'", heading);
    return fail_in_cell(csv, csv->rows.items, 0, error,
                        "there is no column '%s'; did you mean '%s'?", heading, nearest.best);
}

weft_status weft_csv_identify(const weft_csv *csv, size_t column, const char *const *names,
                              size_t *index, weft_error *error)
{
    struct suggestion nearest = {.word = weft_csv_cell(csv, WEFT_CSV_HEADINGS, column)};
    for (*index = 0; names[*index]; ++*index) {
        if (same_heading(nearest.word, names[*index]))
            return WEFT_OK;
        suggestion_offer(&nearest, names[*index]);
    }
    size_t place = csv->places.items[column];
    if (!nearest.best)
        return fail_in_cell(csv, csv->rows.items, place, error, "unknown column '%s'",
                            nearest.word);
    return fail_in_cell(csv, csv->rows.items, place, error,
                        "unknown column '%s'; did you mean '%s'?", nearest.word, nearest.best);
}
