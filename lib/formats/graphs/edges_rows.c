/* Splitting the lines of an edge list into fields. */
#include "formats/graphs/edges.h"

#include "base/values/quantity.h"
#include <math.h>
#include <string.h>

enum {
    MOST_DIGITS = 9
};

static const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

bool row_ends(const char *at)
{
    at = skip_blanks(at);
    return !*at || *at == '\n' || *at == '#' || *at == '%' || (at[0] == '/' && at[1] == '/');
}

const char *field_end(const char *start, char separator)
{
    const char *at = start;
    bool quoted = false;
    for (int depth = 0; *at && *at != '\n'; at++) {
        if (*at == '"')
            quoted = !quoted && (at == start || strchr("\" \t", at[-1]));
        if (quoted)
            continue;
        depth +=
            (*at == '(' || *at == '[' || *at == '{') - (*at == ')' || *at == ']' || *at == '}');
        bool blank = *at == ' ' || *at == '\t';
        if (depth <= 0 && (*at == separator || (blank && separator == ' ') ||
                           (blank && at[1] != ' ' && at[1] != '\t' && row_ends(at + 1)) ||
                           (*at == '#' && at > start && g_ascii_isdigit(*start))))
            break;
    }
    return at;
}

bool field_next(const char **at, char separator, struct span *field)
{
    const char *start = skip_blanks(*at);
    *field = (struct span){start, 0};
    if (row_ends(start))
        return false;
    const char *end = field_end(start, separator), *last = end;
    while (last > start && g_ascii_isspace(last[-1]))
        last--;
    field->length = last - start;
    *at = end + (*end == separator);
    return true;
}

struct text_row row_split_at(const char *at, char separator)
{
    struct text_row row = {.separator = separator};
    for (size_t i = 0; i < MOST_FIELDS && field_next(&at, separator, &row.fields[i]); i++)
        row.count = row.fields[i].length ? i + 1 : row.count;
    return row;
}

double field_value(struct span field)
{
    if (field.length == 1 && g_ascii_isdigit(*field.text))
        return *field.text - '0';
    g_autofree char *text = field_text(field);
    struct number number;
    return number_read(text, NULL, &number, NULL) == WEFT_OK && !*number.unit ? number.value : NAN;
}

bool field_is_number(struct span field, uint32_t *number)
{
    *number = 0;
    for (size_t i = 0; i < field.length; i++) {
        if (!g_ascii_isdigit(field.text[i]))
            return false;
        *number = *number * 10 + (field.text[i] - '0');
    }
    return field.length && field.length <= MOST_DIGITS;
}

/* Such as 7 or, on a grid, 3,4. */
static bool is_coordinate(struct span field)
{
    return field.length && strspn(field.text, "0123456789,") >= field.length &&
           field.text[0] != ',' && field.text[field.length - 1] != ',';
}

/* Nearly every line of a large file is two numbers and nothing else. */
static bool split_two_numbers(const char *at, struct text_row *row)
{
    for (size_t i = 0; i < 2; i++) {
        const char *start = at;
        while (*at >= '0' && *at <= '9')
            at++;
        row->fields[i] = (struct span){start, at - start};
        if (at == start || (i ? *at != '\n' : *at != ' ' && *at != '\t'))
            return false;
        at++;
    }
    row->count = 2;
    row->separator = ' ';
    return true;
}

void row_split(const char *line, struct text_row *row)
{
    if (split_two_numbers(line, row))
        return;
    *row = row_split_at(line, ' ');
    if (row->count >= 2 && is_coordinate(row->fields[0]) && is_coordinate(row->fields[1]))
        return;
    size_t length = strchrnul(line, '\n') - line;
    for (const char *separator = ";\t|,"; *separator && row->count; separator++) {
        if (!memchr(line, *separator, length))
            continue;
        struct text_row parted = row_split_at(line, *separator);
        bool only_separators = !parted.count;
        if (parted.count >= 2 || only_separators) {
            *row = parted;
            return;
        }
    }
}

char *field_text(struct span field)
{
    if (field.length < 2 || field.text[0] != '"' || field.text[field.length - 1] != '"')
        return g_strndup(field.text, field.length);
    GString *text = g_string_new_len(field.text + 1, (gssize)field.length - 2);
    g_string_replace(text, "\"\"", "\"", 0);
    return g_string_free(text, false);
}

static bool field_matches(struct span field, const char *pattern)
{
    g_autofree char *text = field_text(field);
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* A number, or the attributes in braces that NetworkX writes. */
static bool is_weight(struct span field)
{
    return field.text[0] == '{' || strspn(field.text, "0123456789.,eE+-\"") >= field.length;
}

bool field_is_connector(struct span field)
{
    return strspn(field.text, "-<>=:") >= field.length;
}

bool row_is_link(const struct text_row *row)
{
    return (row->count == 2 || (row->count == 3 && is_weight(row->fields[2]))) &&
           row->fields[0].length && row->fields[1].length && !field_is_connector(row->fields[1]);
}

bool row_is_blank_separated_link(const struct text_row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        const struct span *field = &row->fields[i];
        if (!field->length || field->text[0] == ',' || field->text[field->length - 1] == ',')
            return false;
    }
    return row_is_link(row);
}

const char *row_next(const char *line, struct text_row *row)
{
    for (row->count = 0; *line; line = line_after(line)) {
        row_split(line, row);
        if (row->count)
            break;
    }
    return line;
}

bool row_is_header(const struct text_row *row)
{
    return row->count >= 2 &&
           field_matches(row->fields[0], "^(source|src|from|tail|(node|vertex) ?_?[1a])$") &&
           field_matches(row->fields[1],
                         "^(target|dst|dest|destination|to|head|(node|vertex) ?_?[2b])$");
}

bool field_starts_with_digit(struct span field)
{
    return g_ascii_isdigit(field.text[field.text[0] == '"']);
}

bool row_may_be_either(const struct text_row *row)
{
    const char *pattern = "^(device|node|vertex|name|switch|host|end|side)[ _-]?[12abz]$";
    return row_is_link(row) && field_matches(row->fields[0], pattern) &&
           field_matches(row->fields[1], pattern);
}

bool same_field(struct span a, struct span b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

/* A line with the same two names in the same order may be a repeat of a header. */
static bool shares_a_name(const text_file *file, const struct text_row *row)
{
    struct text_row other;
    for (const char *line = row_next(file->text, &other); *line;
         line = row_next(line_after(line), &other)) {
        if (!row_is_link(&other))
            continue;
        if (same_field(row->fields[0], other.fields[0]) !=
                same_field(row->fields[1], other.fields[1]) ||
            same_field(row->fields[0], other.fields[1]) ||
            same_field(row->fields[1], other.fields[0]))
            return true;
    }
    return false;
}

bool line_mimics_header(const text_file *file, const char *line)
{
    struct text_row row;
    row_split(line, &row);
    return row_may_be_either(&row) && shares_a_name(file, &row);
}

bool edges_start_at_once(const text_file *file)
{
    struct text_row row;
    uint32_t number;
    row_next(file->text, &row);
    if (!row_is_link(&row))
        return false;
    return (field_is_number(row.fields[0], &number) && field_is_number(row.fields[1], &number)) ||
           shares_a_name(file, &row);
}
