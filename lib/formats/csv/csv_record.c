#include "formats/csv/csv_record.h"

#include <csv.h>
#include <string.h>

void record_clear(struct csv_record *record)
{
    g_free(record->text.items);
    g_free(record->cells.items);
}

const char *record_cell(const struct csv_record *record, size_t place)
{
    return place < record->cells.count ? record->text.items + record->cells.items[place].text : "";
}

/* How many of `brackets` the text opens, less those that it closes. */
static ptrdiff_t depth_of(const char *text, const char *brackets)
{
    ptrdiff_t depth = 0;
    for (; (text = strpbrk(text, "([])")); text++) {
        bool opens = *text == '(' || *text == '[';
        if (strchr(brackets, *text == '(' || *text == ')' ? '(' : '['))
            depth += opens ? 1 : -1;
    }
    return depth;
}

static bool add_text(struct csv_record *record, const char *text, size_t length)
{
    if (!vector_reserve(&record->text, length + 1))
        return false;
    memcpy(record->text.items + record->text.count, text, length);
    record->text.count += length + 1;
    record->text.items[record->text.count - 1] = '\0';
    return true;
}

static void add_cell(void *text, size_t length, void *data)
{
    struct csv_record *record = data;
    struct csv_cell cell = {record->text.count};
    if (add_text(record, text, length) && vector_push(&record->cells, cell))
        record->open_bracket |= depth_of(record->text.items + cell.text, "([") > 0;
    else
        record->out_of_memory = true;
}

static void end_record(int terminator, void *data)
{
    (void)terminator;
    ((struct csv_record *)data)->complete = true;
}

static size_t cell_length(const char *text)
{
    return strcspn(text, ",;|\t\n");
}

bool is_formula_error(const char *text)
{
    static const char *const errors[] = {"#N/A",  "#REF!",  "#VALUE!", "#NAME?", "#DIV/0!",
                                         "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"};
    for (size_t i = 0; *text == '#' && i < G_N_ELEMENTS(errors); i++) {
        if (cell_length(text) == strlen(errors[i]) && g_str_has_prefix(text, errors[i]))
            return true;
    }
    return false;
}

bool is_comment(const char *text)
{
    text += strspn(text, " \t");
    if (*text != '#' || is_formula_error(text))
        return false;
    size_t digits = strspn(text + 1, "0123456789");
    return !digits || digits != cell_length(text + 1);
}

/* libcsv does not say where a cell starts, so with `locate` it is fed a byte at a time. */
bool record_split(struct csv_record *record, const char *start, char separator, bool locate)
{
    record->text.count = record->cells.count = 0;
    record->complete = record->open_bracket = false;
    record->start = record->end = start;
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, separator);
    while (!record->complete && !csv_error(&parser)) {
        size_t cells = record->cells.count;
        size_t length = locate ? *record->end != '\0' : line_after(record->end) - record->end;
        csv_set_blk_size(&parser, MAX(csv_get_buffer_size(&parser), 128));
        if (length)
            record->end += csv_parse(&parser, record->end, length, add_cell, end_record, record);
        else if (csv_fini(&parser, add_cell, end_record, record) == 0)
            record->complete = true;
        else
            record->end = start;
        if (locate && record->cells.count > cells) {
            record->cells.items[cells].start = start + strspn(start, " ");
            start = record->end;
        }
    }
    record->out_of_memory |= csv_error(&parser) > CSV_EPARSE;
    csv_free(&parser);
    return record->complete;
}

/* How many unquoted cells from `first` on close the brackets that it opens; 0 if none do. */
static size_t count_pieces(const struct csv_record *record, size_t first, const char *brackets)
{
    ptrdiff_t depth = 0;
    for (size_t i = first; i < record->cells.count && *record->cells.items[i].start != '"'; i++) {
        depth += depth_of(record_cell(record, i), brackets);
        if (depth <= 0)
            return i - first + 1;
    }
    return 0;
}

/* The joined text goes at the end of the record's. A call keeps the space after a comma, and an
 * index loses it. */
static void join_cells(struct csv_record *record, size_t first, size_t pieces)
{
    g_autoptr(GString) text = g_string_new(record_cell(record, first));
    bool is_call = strchr(text->str, '(');
    for (size_t i = first + 1; i < first + pieces; i++)
        g_string_append_printf(text, ",%s%s",
                               is_call && record->cells.items[i].start[-1] == ' ' ? " " : "",
                               record_cell(record, i));
    record->cells.items[first].text = record->text.count;
    record->out_of_memory |= !add_text(record, text->str, text->len);
}

bool record_split_located(struct csv_record *record, const char *start, char separator,
                          const char *brackets)
{
    bool ok = record_split(record, start, separator, true), joining = ok && separator == ',';
    size_t kept = 0;
    for (size_t i = 0, pieces; i < record->cells.count; i += MAX(pieces, 1)) {
        pieces = joining ? count_pieces(record, i, brackets) : 1;
        joining &= pieces || *record->cells.items[i].start == '"';
        if (pieces > 1)
            join_cells(record, i, pieces);
        if (record->out_of_memory)
            return false;
        record->cells.items[kept++] = record->cells.items[i];
    }
    record->cells.count = kept;
    return ok;
}
