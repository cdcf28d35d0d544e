#include "formats/csv/csv.h"

#include "base/lookup.h"
#include "base/version_mark.h"
#include "formats/csv/csv_record.h"

#include <csv.h>
#include <string.h>

enum {
    MOST_TITLE_LINES = 200
};

#define ABSENT SIZE_MAX

struct csv_reader {
    const text_file *file;
    const struct csv_column *columns;
    size_t column_count;
    size_t *places;         /* each column's cell, or ABSENT */
    const char **spellings; /* the name or alias by which the header has each column */
    size_t width;           /* cells in the header */
    char separator;
    struct record record;
    size_t line;
};

static void locate(const csv_reader *reader, const char *at, weft_error *error)
{
    size_t line, column;
    text_locate(reader->file->text, at, &line, &column);
    error_prefix(error, "%s:%zu:%zu: ", reader->file->path, line, column);
}

static void locate_cell(const csv_reader *reader, size_t place, weft_error *error)
{
    __attribute__((cleanup(record_clear))) struct record again = {0};
    record_split_located(&again, reader->record.start, reader->separator);
    locate(reader, place < again.cells.count ? again.cells.items[place].start : again.start, error);
}

#define fail_in_cell(reader, place, error, ...)                                                    \
    (error_set(error, WEFT_INVALID, __VA_ARGS__), locate_cell(reader, place, error), WEFT_INVALID)

/* "In Port", "in-port" and "InPort" all spell in_port. `name` may end at a space. */
static bool spells(const char *text, const char *name)
{
    for (;; text++, name++) {
        text += strspn(text, " _-()");
        name += *name == '_';
        if (g_ascii_tolower(*text) != *name || !*name)
            return !*text && (!*name || *name == ' ');
    }
}

/* The name or alias of the column that `text` spells, or NULL. */
static const char *spelling_of(const char *text, const struct csv_column *column)
{
    for (const char *alias = column->aliases; alias && *alias; alias += *alias == ' ') {
        if (spells(text, alias))
            return alias;
        alias = strchrnul(alias, ' ');
    }
    return spells(text, column->name) ? column->name : NULL;
}

/* Returns how many required columns the record names. */
static size_t place_columns(csv_reader *reader)
{
    size_t found = 0;
    for (size_t c = 0; c < reader->column_count; c++) {
        reader->places[c] = ABSENT;
        for (size_t i = reader->record.cells.count; i-- > 0;) {
            if (spelling_of(record_cell(&reader->record, i), &reader->columns[c]))
                reader->places[c] = i;
        }
        found += reader->places[c] != ABSENT && !reader->columns[c].optional;
    }
    return found;
}

/* A column that is repeated or misspelt would otherwise pass for an extra one, and be ignored. */
static weft_status check_heading(const csv_reader *reader, size_t place, weft_error *error)
{
    struct suggestion nearest = {.word = record_cell(&reader->record, place)};
    for (size_t c = 0; c < reader->column_count; c++) {
        const char *name = reader->columns[c].name;
        if (reader->places[c] == place)
            return WEFT_OK;
        if (spelling_of(nearest.word, &reader->columns[c]))
            return fail_in_cell(reader, place, error, "there are two columns named '%s'", name);
        if (reader->places[c] == ABSENT)
            suggestion_offer(&nearest, name);
    }
    if (nearest.best)
        return fail_in_cell(reader, place, error, "unknown column '%s'; did you mean '%s'?",
                            nearest.word, nearest.best);
    return WEFT_OK;
}

static weft_status check_header(const csv_reader *reader, weft_error *error)
{
    for (size_t i = 0; i < reader->width; i++)
        TRY(check_heading(reader, i, error));
    for (size_t c = 0; c < reader->column_count; c++) {
        if (reader->places[c] != ABSENT || reader->columns[c].optional)
            continue;
        g_autoptr(GString) header = g_string_new(NULL);
        for (size_t i = 0; i < reader->column_count; i++)
            g_string_append_printf(header, "%s%s", i ? "," : "", reader->columns[i].name);
        return fail_in_cell(reader, 0, error, "there is no column '%s'; the header should have %s",
                            reader->columns[c].name, header->str);
    }
    return WEFT_OK;
}

/* The first line and separator that give the most required columns. */
static const char *find_header(csv_reader *reader)
{
    size_t required = 0, best = 0;
    for (size_t c = 0; c < reader->column_count; c++)
        required += !reader->columns[c].optional;
    char separators[] = ",;\t|";
    const char *line = reader->file->text, *header = line;
    for (int i = 0; i < MOST_TITLE_LINES && *line && best < required; line = after_line(line)) {
        if (is_comment(line))
            continue;
        if (i++ == 0 && g_ascii_strncasecmp(line, "sep=", 4) == 0 && line[4] != '\n')
            separators[3] = line[4];
        for (const char *separator = separators; *separator; separator++) {
            bool ok = record_split(&reader->record, line, *separator, false);
            size_t found = ok ? place_columns(reader) : 0;
            if (found > best) {
                best = found;
                header = line;
                reader->separator = *separator;
            }
        }
    }
    return header;
}

weft_status csv_reader_create(const text_file *file, const struct csv_column *columns, size_t count,
                              csv_reader **reader, weft_error *error)
{
    TRY(version_mark_check(file->path, file->text, error));
    g_autoptr(csv_reader) made = g_new(csv_reader, 1);
    *made = (csv_reader){file, columns, count, g_new0(size_t, count), .separator = ','};
    const char *header = find_header(made);
    record_split(&made->record, header, made->separator, false);
    if (made->record.out_of_memory)
        return weft_out_of_memory(error);
    place_columns(made);
    made->spellings = g_new(const char *, count);
    for (size_t c = 0; c < count; c++)
        made->spellings[c] = spelling_of(csv_text(made, c), &columns[c]);
    made->width = made->record.cells.count;
    TRY(check_header(made, error));
    size_t column;
    text_locate(file->text, header, &made->line, &column);
    *reader = g_steal_pointer(&made);
    return WEFT_OK;
}

/* Commas may be decimal marks or part of names, so any other separator wins if it parts as many of
 * the first lines. */
static char find_separator(struct record *record, const char *text)
{
    char best = ',';
    int most = 1;
    for (const char *separator = ",|;\t"; *separator; separator++) {
        int parted = 0, lines = 0;
        for (const char *line = text; *line && lines < MOST_TITLE_LINES; line = after_line(line)) {
            if (is_comment(line))
                continue;
            lines++;
            parted += record_split(record, line, *separator, false) && record->cells.count > 1;
        }
        if (parted >= most) {
            most = parted > 2 ? parted - 1 : parted;
            best = *separator;
        }
    }
    return best;
}

csv_reader *csv_reader_create_plain(const text_file *file)
{
    csv_reader *reader = g_new(csv_reader, 1);
    *reader = (csv_reader){file, .width = SIZE_MAX, .line = 1};
    reader->separator = find_separator(&reader->record, file->text);
    reader->record.start = reader->record.end = file->text;
    return reader;
}

const char *csv_find_header(const text_file *file, const struct csv_column *columns, size_t count)
{
    g_autoptr(csv_reader) reader = g_new(csv_reader, 1);
    *reader = (csv_reader){file, columns, count, g_new0(size_t, count), .separator = ','};
    const char *header = find_header(reader);
    record_split(&reader->record, header, reader->separator, false);
    size_t found = place_columns(reader);
    for (size_t c = 0; c < count; c++)
        found += columns[c].optional;
    return found == count ? header : NULL;
}

char *csv_extra_headings(const csv_reader *reader)
{
    GString *extra = g_string_new(NULL);
    for (size_t i = 0; i < reader->width; i++) {
        const char *heading = record_cell(&reader->record, i);
        bool used = !*heading;
        for (size_t c = 0; c < reader->column_count; c++)
            used |= reader->places[c] == i;
        if (!used)
            g_string_append_printf(extra, "%s'%s'", extra->len ? ", " : "", heading);
    }
    return g_string_free(extra, false);
}

void csv_reader_destroy(csv_reader *reader)
{
    if (!reader)
        return;
    record_clear(&reader->record);
    g_free(reader->places);
    g_free(reader->spellings);
    g_free(reader);
}

static size_t first_filled(const struct record *record, size_t from)
{
    while (from < record->cells.count && !*record_cell(record, from))
        from++;
    return from;
}

/* A spreadsheet saves a comment as a first cell, in quotes if it has a comma. A repeat of the
 * header must have the header's own words, since another alias, such as node1, may be a name. */
static bool holds_data(const csv_reader *reader)
{
    const struct record *record = &reader->record;
    if (first_filled(record, is_comment(record_cell(record, 0))) >= record->cells.count)
        return false;
    for (size_t c = 0; c < reader->column_count; c++) {
        if (csv_has_column(reader, c) && !spells(csv_text(reader, c), reader->spellings[c]))
            return true;
    }
    return !reader->columns;
}

static weft_status read_record(csv_reader *reader, weft_error *error)
{
    struct record *record = &reader->record;
    bool ok = record_split(record, record->start, reader->separator, false);
    if (ok && record->open_bracket)
        ok = record_split_located(record, record->start, reader->separator);
    if (record->out_of_memory)
        return weft_out_of_memory(error);
    if (!ok) {
        error_set(error, WEFT_INVALID,
                  "unbalanced quotes; put the whole cell in quotes, and double any inside it");
        locate(reader, record->end, error);
        return WEFT_INVALID;
    }
    size_t extra = first_filled(record, reader->width);
    if (extra < record->cells.count)
        return fail_in_cell(reader, extra, error,
                            "this row has more cells than the header's %zu; put quotes round a "
                            "name that holds the separator",
                            reader->width);
    return WEFT_OK;
}

static bool is_read(const csv_reader *reader, size_t place)
{
    for (size_t c = 0; c < reader->column_count; c++) {
        if (reader->places[c] == place)
            return true;
    }
    return !reader->columns;
}

/* A failed lookup would otherwise pass for a name. */
static weft_status check_formulas(const csv_reader *reader, weft_error *error)
{
    for (size_t i = 0; i < reader->record.cells.count; i++) {
        const char *text = record_cell(&reader->record, i);
        if (is_formula_error(text) && is_read(reader, i))
            return fail_in_cell(reader, i, error,
                                "%s is a spreadsheet's error; correct the formula", text);
    }
    return WEFT_OK;
}

weft_status csv_next(csv_reader *reader, bool *found, weft_error *error)
{
    struct record *record = &reader->record;
    *found = false;
    while (!*found && *record->end) {
        for (; record->start < record->end; record->start = after_line(record->start))
            reader->line++;
        if (is_comment(record->start)) {
            record->end = after_line(record->start);
            continue;
        }
        TRY(read_record(reader, error));
        *found = holds_data(reader);
    }
    return *found ? check_formulas(reader, error) : WEFT_OK;
}

static size_t place_of(const csv_reader *reader, size_t column)
{
    return reader->columns ? reader->places[column] : column;
}

size_t csv_width(const csv_reader *reader)
{
    size_t width = reader->record.cells.count;
    while (width && !*record_cell(&reader->record, width - 1))
        width--;
    return width;
}

char csv_separator(const csv_reader *reader)
{
    return reader->separator;
}

bool csv_has_column(const csv_reader *reader, size_t column)
{
    return place_of(reader, column) != ABSENT;
}

/* Apostrophes count too, so that text which already starts with them reads back the same. */
bool csv_needs_apostrophe(const char *text)
{
    text += strspn(text, "' \t");
    return *text && strchr("=+-@", *text);
}

const char *csv_text(const csv_reader *reader, size_t column)
{
    const char *text = record_cell(&reader->record, place_of(reader, column));
    return text + (*text == '\'' && csv_needs_apostrophe(text));
}

const char *csv_column_name(const csv_reader *reader, size_t column)
{
    return reader->columns ? reader->columns[column].name : "this cell";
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
    locate_cell(reader, place_of(reader, column), error);
}

void csv_write_text(FILE *stream, const char *text)
{
    g_autofree char *guarded = csv_needs_apostrophe(text) ? g_strconcat("'", text, NULL) : NULL;
    if (guarded)
        text = guarded;
    if (guarded || strpbrk(text, ",;\"#[ \t\n\r"))
        csv_fwrite(stream, text, strlen(text));
    else
        fputs(text, stream);
}
