/* Finding a CSV file's separator, its header, and the column and unit of each heading. */
#include "base/lookup.h"
#include "formats/csv/csv_reader.h"
#include "formats/formats.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TITLE_LINES = 200,
    LONGEST_HEADING = 80, /* of those that may end with a unit */
};

#define FILLERS " _-()[]"
#define NOT_A_UNIT "'%s' is not a unit of the column '%s'; correct it, or leave it out"

/* `b` ends at a `stop` or a NUL. */
static bool same_until(const char *a, const char *b, char stop)
{
    for (a += *a == '#';; a++, b++) {
        a += strspn(a, FILLERS);
        while (*b && *b != stop && strchr(FILLERS, *b))
            b++;
        if (!*b || *b == stop || g_ascii_tolower(*a) != g_ascii_tolower(*b))
            return !*a && (!*b || *b == stop);
    }
}

bool same_heading(const char *a, const char *b)
{
    return same_until(a, b + (*b == '#'), '\0');
}

static bool spells(const char *text, const struct csv_column *column)
{
    for (const char *alias = column->aliases; alias && *alias; alias += *alias == ' ') {
        if (same_until(text, alias, ' '))
            return true;
        alias = strchrnul(alias, ' ');
    }
    return same_heading(text, column->name);
}

/* How much one of the unit is; NAN if it is no unit of the dimension. */
static double unit_size(const char *unit, enum dimension dimension)
{
    g_autofree char *one = g_strconcat("1 ", unit, NULL);
    return *unit && dimension ? quantity_value(one, dimension) : NAN;
}

static char *without_brackets(const char *text)
{
    return g_strstrip(g_strdelimit(g_strdup(text), "()[]", ' '));
}

/* Whether the heading is a word and a unit that name the column, as "Length (ft)" names both length
 * and length_m. A unit alone, such as GB/s, must be more than a prefix. */
static bool spells_with_unit(const char *heading, const struct csv_column *column, char **unit)
{
    static const char *const own_units[DIMENSION_PRICE + 1] = {[DIMENSION_BANDWIDTH] = "gbps",
                                                               [DIMENSION_TIME] = "ns",
                                                               [DIMENSION_LENGTH] = "m",
                                                               [DIMENSION_POWER] = "watts",
                                                               [DIMENSION_ENERGY] = "pj/b"};
    if (!column->dimension || g_ascii_isdigit(*heading) || strlen(heading) > LONGEST_HEADING)
        return false;
    for (const char *at = heading; *at; at++) {
        bool starts_word = at == heading ? strlen(at) > 3
                                         : strchr(FILLERS, at[-1]) ||
                                               (g_ascii_islower(at[-1]) && g_ascii_isupper(*at));
        g_autofree char *symbol = starts_word ? without_brackets(at) : NULL;
        if (!symbol || isnan(unit_size(symbol, column->dimension)))
            continue;
        g_autofree char *word = g_strndup(heading, at - heading);
        if (g_str_has_suffix(word, " in "))
            word[strlen(word) - 3] = '\0';
        g_autofree char *in_own_unit = g_strconcat(word, own_units[column->dimension], NULL);
        if (spells(word, column) || spells(in_own_unit, column)) {
            *unit = g_steal_pointer(&symbol);
            return true;
        }
    }
    return false;
}

/* The first column that the heading names, or ABSENT. The caller frees `unit`. */
static size_t column_of(const csv_reader *reader, const char *heading, char **unit)
{
    /* This makes full-width brackets and no-break spaces plain. */
    g_autofree char *plain =
        g_str_is_ascii(heading) ? NULL : g_utf8_normalize(heading, -1, G_NORMALIZE_NFKC);
    heading = plain ? plain : heading;
    for (size_t c = 0; c < reader->column_count; c++) {
        if (spells_with_unit(heading, &reader->columns[c], unit) ||
            spells(heading, &reader->columns[c]))
            return c;
    }
    return ABSENT;
}

static void place_by_unit(csv_reader *reader, size_t c)
{
    struct csv_column loose = reader->columns[c];
    loose.aliases = loose.with_unit;
    struct csv_binding *place = &reader->places[c];
    for (size_t i = 0; loose.aliases && place->cell == ABSENT && i < reader->header.cells.count;
         i++) {
        if (spells_with_unit(record_cell(&reader->header, i), &loose, &place->unit))
            place->cell = i;
    }
}

static bool is_read(const csv_reader *reader, size_t cell)
{
    for (size_t c = 0; c < reader->column_count; c++) {
        if (reader->places[c].cell == cell)
            return true;
    }
    return false;
}

/* Takes a line as the header, and returns how many required columns it lacks. */
static size_t try_header(csv_reader *reader, const char *line, char separator)
{
    bool ok = record_split(&reader->header, line, separator, false);
    reader->notation.separator = separator;
    for (size_t c = 0; c < reader->column_count; c++) {
        g_free(reader->places[c].unit);
        reader->places[c] = (struct csv_binding){ABSENT};
    }
    for (size_t i = 0; ok && i < reader->header.cells.count; i++) {
        g_autofree char *unit = NULL;
        size_t c = column_of(reader, record_cell(&reader->header, i), &unit);
        if (c != ABSENT && reader->places[c].cell == ABSENT)
            reader->places[c] = (struct csv_binding){i, g_steal_pointer(&unit)};
    }
    size_t missing = 0;
    for (size_t c = 0; c < reader->column_count; c++) {
        place_by_unit(reader, c);
        missing += reader->places[c].cell == ABSENT && !reader->columns[c].optional;
    }
    return missing;
}

/* Takes the first line and separator that give the most required columns, and returns how many are
 * missing. Where no line has any, a comment that has them all is the header. */
static size_t find_header(csv_reader *reader, const struct csv_column *columns, size_t count)
{
    reader->columns = columns;
    reader->column_count = count;
    reader->places = g_new0(struct csv_binding, count);
    const char *line = reader->file->text, *header = line;
    size_t required = try_header(reader, "", ','), fewest = required;
    char separators[] = ",;\t|", best = ',';
    for (int i = 0; i < MOST_TITLE_LINES && *line && fewest; line = line_after(line)) {
        bool comment = is_comment(line);
        if (comment && (i || required < 2))
            continue;
        if (!comment && i++ == 0 && g_ascii_strncasecmp(line, "sep=", 4) == 0 && line[4] != '\n')
            separators[3] = line[4];
        for (const char *separator = separators; *separator; separator++) {
            size_t missing = try_header(reader, line, *separator);
            if (comment ? missing == 0 : missing < fewest) {
                fewest = comment ? fewest : missing;
                header = line;
                best = *separator;
            }
        }
    }
    return try_header(reader, header, best);
}

/* A column that is repeated, misspelt or in an unknown unit would otherwise pass for an extra one,
 * and be ignored. */
static weft_status check_heading(const csv_reader *reader, size_t cell, weft_error *error)
{
    const char *heading = record_cell(&reader->header, cell), *start = reader->header.start;
    g_autofree char *unit = NULL, *word = g_strndup(heading, strcspn(heading, "(["));
    size_t named = column_of(reader, heading, &unit);
    if (named != ABSENT)
        return fail_in_cell(reader, start, cell, error, "there are two columns named '%s'",
                            reader->columns[named].name);
    g_autofree char *small = g_ascii_strdown(heading, -1), *small_unit = NULL;
    if (column_of(reader, small, &small_unit) != ABSENT)
        return fail_in_cell(reader, start, cell, error,
                            "the letter case of '%s' leaves its unit in doubt" REMEDY
                            "write it as in Gb/s for bits, or GB/s for bytes",
                            heading);
    struct suggestion nearest = {.word = heading};
    for (size_t c = 0; c < reader->column_count; c++) {
        const struct csv_column *column = &reader->columns[c];
        if (reader->places[c].cell != ABSENT)
            continue;
        if ((column->dimension || !column->optional) && spells(word, column))
            return fail_in_cell(reader, start, cell, error, NOT_A_UNIT, heading + strlen(word),
                                column->name);
        suggestion_offer(&nearest, column->name);
    }
    if (nearest.best)
        return fail_in_cell(reader, start, cell, error,
                            "unknown column '%s'" REMEDY "did you mean '%s'?", heading,
                            nearest.best);
    return WEFT_OK;
}

static weft_status refuse_header(const csv_reader *reader, weft_error *error)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    for (size_t c = 0; c < reader->column_count; c++) {
        if (reader->places[c].cell == ABSENT && !reader->columns[c].optional)
            g_string_append_printf(missing, "%s'%s'", missing->len ? " or " : "",
                                   reader->columns[c].name);
    }
    return fail_in_cell(reader, reader->header.start, 0, error,
                        "there is no column %s" REMEDY "add it, or give a column that heading",
                        missing->str);
}

weft_status csv_reader_create(const text_file *file, const struct csv_column *columns, size_t count,
                              csv_reader **reader, weft_error *error)
{
    TRY(version_mark_check(file->path, file->text, error));
    g_autoptr(csv_reader) made = csv_reader_start(file);
    size_t missing = find_header(made, columns, count), column;
    if (made->header.out_of_memory)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < made->header.cells.count; i++) {
        if (!is_read(made, i))
            TRY(check_heading(made, i, error));
    }
    if (missing)
        return refuse_header(made, error);
    made->record.start = made->header.start;
    made->record.end = made->header.end;
    text_locate(file->text, made->header.start, &made->line, &column);
    *reader = g_steal_pointer(&made);
    return WEFT_OK;
}

const char *csv_find_header(const text_file *file, const struct csv_column *columns, size_t count)
{
    g_autoptr(csv_reader) reader = csv_reader_start(file);
    return find_header(reader, columns, count) ? NULL : reader->header.start;
}

/* Commas may be decimal marks or part of names, so any other separator wins if it splits as many of
 * the first lines. */
csv_reader *csv_reader_create_plain(const text_file *file)
{
    csv_reader *reader = csv_reader_start(file);
    struct csv_record *record = &reader->record;
    int most = 1;
    for (const char *separator = ",|;\t"; *separator; separator++) {
        int split = 0, lines = 0;
        for (const char *line = file->text; *line && lines < MOST_TITLE_LINES;
             line = line_after(line)) {
            if (is_comment(line))
                continue;
            lines++;
            split += record_split(record, line, *separator, false) && record->cells.count > 1;
        }
        if (split >= most) {
            most = split > 2 ? split - 1 : split;
            reader->notation.separator = *separator;
        }
    }
    record->start = record->end = file->text;
    return reader;
}

char *csv_extra_headings(const csv_reader *reader)
{
    GString *extra = g_string_new(NULL);
    for (size_t i = 0; i < reader->header.cells.count; i++) {
        const char *heading = record_cell(&reader->header, i);
        if (*heading && !is_read(reader, i))
            g_string_append_printf(extra, "%s'%s'", extra->len ? ", " : "", heading);
    }
    return g_string_free(extra, false);
}

/* Such a row has a unit in some column of quantities and a number in none, and nothing or a dash in
 * any other column that is required. */
static bool gives_units(const csv_reader *reader)
{
    bool any = false;
    for (size_t c = 0; c < reader->column_count; c++) {
        const struct csv_column *column = &reader->columns[c];
        g_autofree char *unit = without_brackets(csv_text(reader, c));
        if (!isnan(unit_size(unit, column->dimension)) ||
            ((column->dimension || !column->optional) && g_str_equal(unit, "-")))
            any = true;
        else if (column->dimension ? strpbrk(unit, "0123456789") != NULL
                                   : !column->optional && !quantity_is_absent(unit))
            return false;
    }
    return any;
}

weft_status csv_read_units(csv_reader *reader, bool *is_units, weft_error *error)
{
    *is_units = gives_units(reader);
    for (size_t c = 0; *is_units && c < reader->column_count; c++) {
        g_autofree char *unit = without_brackets(csv_text(reader, c));
        char **known = &reader->places[c].unit;
        double size = unit_size(unit, reader->columns[c].dimension);
        if (isnan(size) && reader->columns[c].dimension && !quantity_is_absent(unit))
            return csv_fail(reader, c, error, NOT_A_UNIT, unit, reader->columns[c].name);
        if (!isnan(size) && *known && size != unit_size(*known, reader->columns[c].dimension))
            return csv_fail(reader, c, error,
                            "the heading says %s and this row says %s" REMEDY "keep one", *known,
                            unit);
        if (!isnan(size) && !*known)
            *known = g_steal_pointer(&unit);
    }
    return WEFT_OK;
}
