/* The state that the files of this folder share. csv_header.c finds the header and its columns,
 * csv.c walks the rows, and csv_values.c and csv_table.c read their cells. */
#ifndef WEFT_FORMATS_CSV_READER_H
#define WEFT_FORMATS_CSV_READER_H

#include "formats/csv/csv.h"
#include "formats/csv/csv_record.h"

#define ABSENT SIZE_MAX

struct csv_binding {
    size_t cell; /* or ABSENT */
    char *unit;  /* of the column's bare numbers, or NULL */
};

struct csv_reader {
    const text_file *file;
    const struct csv_column *columns; /* NULL if a column is a cell's place */
    size_t column_count;
    struct csv_binding *places;
    struct notation notation; /* has the separator */
    const char *brackets;     /* those that keep the commas within them in one cell */
    struct csv_record header; /* with no cells if there is none */
    struct csv_record record;
    size_t line;
};

/** A reader at the start of the file, with commas for its separator. */
csv_reader *csv_reader_start(const text_file *file);

/** As csv_next(), but a spreadsheet's error is text like any other. */
weft_status csv_next_row(csv_reader *reader, bool *found, weft_error *error);

/** Where a cell starts in the record that starts at `record`. O(bytes in the record). */
const char *csv_cell_start(const csv_reader *reader, const char *record, size_t cell);

/** Bad input in a cell of the record that starts at `record`. */
#define fail_in_cell(reader, record, cell, error, ...)                                             \
    file_fail((reader)->file, csv_cell_start(reader, record, cell), error, __VA_ARGS__)

/** "In Port", "in-port" and "InPort" are the same. */
bool same_heading(const char *a, const char *b);

/** Takes the row below the header, if it gives the columns' units. */
weft_status csv_read_units(csv_reader *reader, bool *is_units, weft_error *error);

#endif
