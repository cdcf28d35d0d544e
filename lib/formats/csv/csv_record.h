/* Cutting one CSV record into cells. */
#ifndef WEFT_FORMATS_CSV_RECORD_H
#define WEFT_FORMATS_CSV_RECORD_H

#include "base/memory.h"
#include "formats/scan.h"

struct csv_cell {
    size_t text;       /* where it starts in the record's `text` */
    const char *start; /* in the file; set only when the record is split with `locate` */
};

struct csv_record {
    const char *start, *end;
    VECTOR(char) text;
    VECTOR(struct csv_cell) cells;
    bool complete, out_of_memory;
    bool open_bracket; /* some cell opens a bracket that it does not close */
};

/** Returns false if the quotes are wrong, with `end` at the place. */
bool record_split(struct csv_record *record, const char *start, char separator, bool locate);

/** The same with `locate`. Unquoted commas within `brackets`, of which there are [ and (, stay in
 * their cell, as in n[0,0] or mesh(8, 8). */
bool record_split_located(struct csv_record *record, const char *start, char separator,
                          const char *brackets);

/** A cell's text; empty past the last. */
const char *record_cell(const struct csv_record *record, size_t place);

/** Whether a cell, or a line's first, is a formula's error such as #REF!. */
bool is_formula_error(const char *text);

/** A # starts a comment, except in such an error or in a number such as #12. */
bool is_comment(const char *text);

void record_clear(struct csv_record *record);

#endif
