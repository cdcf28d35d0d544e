#include "formats/csv/csv_record.h"

#include <csv.h>
#include <string.h>

void record_clear(struct record *record)
{
    g_free(record->text.items);
    g_free(record->cells.items);
}

const char *record_cell(const struct record *record, size_t place)
{
    return place < record->cells.count ? record->text.items + record->cells.items[place].text : "";
}

static bool has_open_bracket(const char *text)
{
    const char *bracket = strrchr(text, '[');
    return bracket && !strchr(bracket, ']');
}

static void add_cell(void *text, size_t length, void *data)
{
    struct record *record = data;
    if (!vector_reserve(&record->text, length + 1) ||
        !vector_push(&record->cells, (struct cell){record->text.count})) {
        record->out_of_memory = true;
        return;
    }
    char *copy = record->text.items + record->text.count;
    memcpy(copy, text, length);
    copy[length] = '\0';
    record->text.count += length + 1;
    record->open_bracket |= memchr(copy, '[', length) && has_open_bracket(copy);
}

static void end_record(int terminator, void *data)
{
    (void)terminator;
    ((struct record *)data)->complete = true;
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

const char *after_line(const char *at)
{
    at = strchrnul(at, '\n');
    return at + (*at != '\0');
}

/* libcsv does not say where a cell starts, so with `locate` it is fed a byte at a time. */
bool record_split(struct record *record, const char *start, char separator, bool locate)
{
    record->text.count = record->cells.count = 0;
    record->complete = record->open_bracket = false;
    record->start = record->end = start;
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, separator);
    while (!record->complete && !csv_error(&parser)) {
        size_t cells = record->cells.count;
        size_t length = locate ? *record->end != '\0' : after_line(record->end) - record->end;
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

/* Puts an unquoted n[0,0] together again. The cells' texts lie end to end, so restoring the comma
 * between two joins them. */
static void rejoin_indices(struct record *record)
{
    struct cell *cells = record->cells.items;
    size_t kept = 0;
    bool open = false;
    for (size_t i = 0; i < record->cells.count; i++) {
        char *text = record->text.items + cells[i].text;
        bool unquoted = *cells[i].start != '"';
        bool joined = open && unquoted && g_ascii_isdigit(text[*text == '-']);
        open = unquoted && (has_open_bracket(text) || (joined && !strchr(text, ']')));
        if (joined)
            text[-1] = ',';
        else
            cells[kept++] = cells[i];
    }
    record->cells.count = kept;
}

bool record_split_located(struct record *record, const char *start, char separator)
{
    bool ok = record_split(record, start, separator, true);
    if (ok && separator == ',')
        rejoin_indices(record);
    return ok;
}
