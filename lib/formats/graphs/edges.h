/* The lines of edge lists, adjacency lists and matrices. */
#ifndef WEFT_FORMATS_EDGES_H
#define WEFT_FORMATS_EDGES_H

#include "formats/graphs/listing.h"
#include "formats/scan.h"

enum {
    MOST_FIELDS = 4
};

/** The first fields of a line. A blank line or a comment has none. */
struct text_row {
    struct span fields[MOST_FIELDS];
    size_t count;
    char separator;
};

/** Fields are separated by a semicolon, a tab, a bar or a comma if the line has one, else by
 * blanks.
 */
void row_split(const char *line, struct text_row *row);

/** A `separator` of ' ' is any run of blanks. */
struct text_row row_split_at(const char *at, char separator);

/** Whether only blanks or a comment are left of the line. */
bool row_ends(const char *at);

/** Separators do not count inside quotes, brackets or braces. Quotes open at the start of a word,
 * and a quote inside them is doubled. */
const char *field_end(const char *start, char separator);

/** Takes the next field of a line, without its padding. At the end of the line the field is empty,
 * and the result false. */
bool field_next(const char **at, char separator, struct span *field);

/** The first line at or after `line` that has fields, or the end of the file. */
const char *row_next(const char *line, struct text_row *row);

/** Two names, and perhaps a weight. */
bool row_is_link(const struct text_row *row);

/** The same of a row split at blanks, unless a name starts or ends with a comma, as in "3, 7". */
bool row_is_blank_separated_link(const struct text_row *row);

/** Such as "source target". */
bool row_is_header(const struct text_row *row);

/** Such as "node1 node2", which may be a header or a link. */
bool row_may_be_either(const struct text_row *row);

/** Whether the line may be either, and is a link because another link has one of its names. */
bool line_mimics_header(const text_file *file, const char *line);

bool same_field(struct span a, struct span b);

bool field_is_number(struct span field, uint32_t *number);

/** NAN unless the field is a finite number. */
double field_value(struct span field);

/** Such as the middle of "0 -> 1". */
bool field_is_connector(struct span field);

bool field_starts_with_digit(struct span field);

/** Without its quotes. The caller frees it. */
char *field_text(struct span field);

/** "V", "V E" or Matrix Market's "V V E", where E lines follow. Gives V, or 0 if it is no such
 * line. A line of two numbers must also exceed every vertex of the link after it. */
uint32_t announced_vertices(const char *line);

/** Whether the file starts with a link: of two numbers, or with a name that another link has. */
bool edges_start_at_once(const text_file *file);

/** For a file that no reader recognises: what it resembles and what to do about it, or NULL. */
const char *file_looks_like(const text_file *file);

/** Refuses a title, from `title` up to `end`, that gives the roles of vertices. */
weft_status edges_check_title(const text_file *file, const char *title, const char *end,
                              weft_error *error);

/** Refuses links that are more likely settings, roles or the rows of a matrix. */
weft_status edges_check_links(const listing *list, bool has_words, weft_error *error);

#endif
