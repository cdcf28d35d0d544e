/* Tables whose cells are separated by blanks, as NumPy, MATLAB and printf() write them. */
#include "formats/csv/csv.h"
#include "formats/csv/csv_record.h"

#include <string.h>

enum {
    MOST_HEADINGS_IN_COMMENT = 4 /* a longer one is prose */
};

/* Counts the gaps between a line's words, outside quotes and brackets, and may end each with a tab.
 * Returns SIZE_MAX, and goes no further, at any other separator. */
static size_t walk_gaps(char *line, bool mark)
{
    size_t gaps = 0;
    char closer = '\0';
    for (char *c = line + strspn(line, "# "); *c && *c != '\n'; c++) {
        if (closer || *c == '"' || *c == '[') {
            closer = *c == closer ? '\0' : closer ? closer : *c == '[' ? ']' : '"';
        } else if (strchr(",;|\t", *c)) {
            return SIZE_MAX;
        } else if (*c == ' ' && !strchr(" \n", c[1])) {
            gaps++;
            *c = mark ? '\t' : ' ';
        }
    }
    return gaps;
}

/* Titles have blanks too, so the last row decides, if most rows agree with it. */
void csv_separate_blanks(text_file *file)
{
    ptrdiff_t lead = 0;
    bool last = false;
    for (char *line = file->text; *line; line = (char *)line_after(line)) {
        size_t gaps = is_comment(line) ? 0 : walk_gaps(line, false);
        last = gaps ? gaps != SIZE_MAX : last;
        lead += !gaps ? 0 : last ? 1 : -1;
    }
    for (char *line = file->text; last && lead > 0 && *line; line = (char *)line_after(line)) {
        if (walk_gaps(line, false) < (is_comment(line) ? MOST_HEADINGS_IN_COMMENT : SIZE_MAX))
            walk_gaps(line, true);
    }
}
