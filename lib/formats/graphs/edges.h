/* The lines of an edge list. */
#ifndef WEFT_FORMATS_EDGES_H
#define WEFT_FORMATS_EDGES_H

#include "base/text.h"
#include "formats/scan.h"

enum {
    MOST_FIELDS = 4
};

/** The first fields of a line. A blank line or a comment has none. */
struct row {
    struct span fields[MOST_FIELDS];
    size_t count;
};

/** Fields are parted by a semicolon, a tab, a bar or a comma if the line has one, else by blanks.
 */
void row_split(const char *line, struct row *row);

/** The first line at or after `line` that has fields, or the end of the file. */
const char *row_next(const char *line, struct row *row);

/** Two names, and perhaps a weight. */
bool row_is_link(const struct row *row);

/** Such as "source target". */
bool row_is_header(const struct row *row);

/** Such as "node1 node2", which may be a header or a link. */
bool row_may_be_either(const struct row *row);

/** Whether the line may be either, and is a link because another link has one of its names. */
bool line_mimics_header(const text_file *file, const char *line);

bool field_is_number(struct span field, uint32_t *number);
bool field_starts_with_digit(struct span field);

/** Without its quotes. The caller frees it. */
char *field_text(struct span field);

/** "V", "V E" or Matrix Market's "V V E", where E lines follow. Gives V, or 0 if it is no such
 * line. A line of two numbers must also exceed every vertex of the link after it. */
uint32_t announced_vertices(const char *line);

/** Whether the file starts with a link: of two numbers, or with a name that another link has. */
bool edges_start_at_once(const text_file *file);

#endif
