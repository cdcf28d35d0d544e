#include "formats/csv/csv_reader.h"
#include "formats/formats.h"

#include <csv.h>
#include <string.h>

csv_reader *csv_reader_start(const text_file *file)
{
    csv_reader *reader = g_new(csv_reader, 1);
    *reader = (csv_reader){file, .notation.separator = ',', .brackets = "[", .line = 1};
    return reader;
}

void csv_reader_destroy(csv_reader *reader)
{
    if (!reader)
        return;
    record_clear(&reader->header);
    record_clear(&reader->record);
    for (size_t c = 0; c < reader->column_count; c++)
        g_free(reader->places[c].unit);
    g_free(reader->places);
    g_free(reader);
}

const char *csv_cell_start(const csv_reader *reader, const char *record, size_t cell)
{
    __attribute__((cleanup(record_clear))) struct csv_record again = {0};
    record_split_located(&again, record, reader->notation.separator,
                         record == reader->header.start ? "" : reader->brackets);
    return cell < again.cells.count ? again.cells.items[cell].start : record;
}

static size_t place_of(const csv_reader *reader, size_t column)
{
    return reader->columns ? reader->places[column].cell : column;
}

static size_t columns_read(const csv_reader *reader)
{
    return reader->columns ? reader->column_count
                           : MAX(reader->record.cells.count, reader->header.cells.count);
}

static size_t first_filled(const struct csv_record *record, size_t from)
{
    while (from < record->cells.count && !*record_cell(record, from))
        from++;
    return from;
}

/* A spreadsheet saves a comment as a first cell, in quotes if it has a comma. A repeat of the
 * header must have the header's own words, since another alias, such as node1, may be a name. */
static bool holds_data(const csv_reader *reader)
{
    const struct csv_record *record = &reader->record;
    if (first_filled(record, is_comment(record_cell(record, 0))) >= record->cells.count)
        return false;
    for (size_t c = 0; reader->header.cells.count && c < columns_read(reader); c++) {
        if (!same_heading(csv_text(reader, c), csv_heading(reader, c)))
            return true;
    }
    return !reader->header.cells.count;
}

static weft_status read_record(csv_reader *reader, weft_error *error)
{
    struct csv_record *record = &reader->record;
    bool ok = record_split(record, record->start, reader->notation.separator, false);
    if (ok && record->open_bracket)
        ok = record_split_located(record, record->start, reader->notation.separator,
                                  reader->brackets);
    if (record->out_of_memory)
        return weft_out_of_memory(error);
    if (!ok)
        return file_fail(reader->file, record->end, error,
                         "unbalanced quotes" REMEDY
                         "put the whole cell in quotes, and double any inside it");
    size_t width = reader->header.cells.count, extra = first_filled(record, width);
    if (reader->columns && extra < record->cells.count)
        return fail_in_cell(reader, record->start, extra, error,
                            "this row has more cells than the header's %zu" REMEDY
                            "put quotes round a name that holds the separator",
                            width);
    return WEFT_OK;
}

weft_status csv_next_row(csv_reader *reader, bool *found, weft_error *error)
{
    struct csv_record *record = &reader->record;
    *found = false;
    while (!*found && *record->end) {
        for (; record->start < record->end; record->start = line_after(record->start))
            reader->line++;
        if (is_comment(record->start)) {
            record->end = line_after(record->start);
            continue;
        }
        TRY(read_record(reader, error));
        *found = holds_data(reader);
    }
    return WEFT_OK;
}

weft_status csv_next(csv_reader *reader, bool *found, weft_error *error)
{
    bool is_first = reader->record.start == reader->header.start, is_units = false;
    TRY(csv_next_row(reader, found, error));
    if (*found && is_first)
        TRY(csv_read_units(reader, &is_units, error));
    if (is_units)
        TRY(csv_next_row(reader, found, error));
    /* A failed lookup would otherwise pass for a name. */
    for (size_t c = 0; *found && c < columns_read(reader); c++) {
        if (is_formula_error(csv_text(reader, c)))
            return csv_fail(reader, c, error,
                            "%s is a spreadsheet's error" REMEDY "correct the formula",
                            csv_text(reader, c));
    }
    return WEFT_OK;
}

bool csv_says_total(const csv_reader *reader)
{
    const char *label = record_cell(&reader->record, first_filled(&reader->record, 0));
    return strchr("gst", g_ascii_tolower(*label)) &&
           (g_ascii_strncasecmp(label, "sum", 3) == 0 || strcasestr(label, "total")) &&
           g_regex_match_simple("^((grand |sub-?)?totals?([ :].*)?|sum ?:?)$", label,
                                G_REGEX_CASELESS, 0);
}

size_t csv_width(const csv_reader *reader)
{
    size_t width = reader->record.cells.count;
    while (width && !*record_cell(&reader->record, width - 1))
        width--;
    return width;
}

bool csv_has_column(const csv_reader *reader, size_t column)
{
    return place_of(reader, column) != ABSENT;
}

/* Whether a spreadsheet would run the text as a formula. Apostrophes count too, so that text which
 * already starts with them reads back the same. */
static bool needs_apostrophe(const char *text)
{
    text += strspn(text, "' \t");
    return *text && strchr("=+-@", *text);
}

const char *csv_text(const csv_reader *reader, size_t column)
{
    const char *text = record_cell(&reader->record, place_of(reader, column));
    return text + (*text == '\'' && needs_apostrophe(text));
}

char *csv_trimmed(const csv_reader *reader, size_t column)
{
    const char *start = csv_text(reader, column), *end = start + strlen(start);
    while (start < end && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_strndup(start, end - start);
}

const char *csv_heading(const csv_reader *reader, size_t column)
{
    return record_cell(&reader->header, place_of(reader, column));
}

const char *csv_place(const csv_reader *reader)
{
    return reader->record.start;
}

size_t csv_line(const csv_reader *reader)
{
    return reader->line;
}

double csv_progress(const csv_reader *reader)
{
    return (double)(reader->record.end - reader->file->text) / (double)reader->file->length;
}

void csv_locate(const csv_reader *reader, size_t column, weft_error *error)
{
    file_locate(reader->file, csv_cell_start(reader, csv_place(reader), place_of(reader, column)),
                error);
}

weft_status csv_blame(const csv_reader *reader, size_t column, weft_status status,
                      weft_error *error)
{
    if (status != WEFT_OK)
        csv_locate(reader, column, error);
    return status;
}

static void write_cell(FILE *stream, const char *text, bool read_again)
{
    g_autofree char *guarded = needs_apostrophe(text) ? g_strconcat("'", text, NULL) : NULL;
    if (guarded)
        text = guarded;
    if (strpbrk(text, ",;\"\t\n\r") || (read_again && (guarded || strpbrk(text, "#[ "))))
        csv_fwrite(stream, text, strlen(text));
    else
        fputs(text, stream);
}

void csv_write_text(FILE *stream, const char *text)
{
    write_cell(stream, text, true);
}

void csv_write_words(FILE *stream, const char *text)
{
    write_cell(stream, text, false);
}
