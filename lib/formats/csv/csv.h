/* CSV files as people and spreadsheets save them, read a record at a time by column name:
 *
 *     g_autoptr(csv_reader) reader = NULL;
 *     TRY(csv_reader_create(&file, columns, G_N_ELEMENTS(columns), &reader, error));
 *     for (bool found; ; ) {
 *         TRY(csv_next(reader, &found, error));
 *         if (!found)
 *             break;
 *         TRY(csv_integer(reader, GROUP, 0, UINT32_MAX, &group, error));
 *     }
 *
 * A `column` below is an index into the caller's list, wherever the file has it. */
#ifndef WEFT_FORMATS_CSV_H
#define WEFT_FORMATS_CSV_H

#include "base/error.h"
#include "base/files/text.h"

#include "base/values/quantity.h"
#include <stdio.h>
#include <weft/network.h>

struct csv_column {
    const char *name; /* in lower case */
    bool optional;
    const char *aliases;      /* other names for it, separated by spaces; may be NULL */
    enum dimension dimension; /* with one, its heading or a row below that may give a unit */
    const char *with_unit; /* names for it only before a unit, and if no other heading names it */
};

typedef struct csv_reader csv_reader;

/** Finds the header, which is the first line that names every required column, and with it the
 * separator. Borrows `file` and `columns`. */
weft_status csv_reader_create(const text_file *file, const struct csv_column *columns, size_t count,
                              csv_reader **reader, weft_error *error);
/** A reader for a file with no fixed header. Every row is a record, and a `column` is a cell's
 * place in it, counting from 0. Borrows `file`. */
csv_reader *csv_reader_create_plain(const text_file *file);
void csv_reader_destroy(csv_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(csv_reader, csv_reader_destroy)

/** Makes CSV of a file whose cells are separated by blanks, and leaves any other alone. Every byte
 * keeps its line and column. */
void csv_separate_blanks(text_file *file);

/** The first line near the top that names every required column, or NULL. */
const char *csv_find_header(const text_file *file, const struct csv_column *columns, size_t count);

/** The headings that name no column, each in quotes; "" if none. The caller frees it. */
char *csv_extra_headings(const csv_reader *reader);

/** Moves to the next record, past comments, blank rows, repeats of the header and a row of units.
 */
weft_status csv_next(csv_reader *reader, bool *found, weft_error *error);

/** Whether the record starts with a word such as Total. The caller knows if that can be a name. */
bool csv_says_total(const csv_reader *reader);

bool csv_has_column(const csv_reader *reader, size_t column);

/** The heading as the file has it, or "". */
const char *csv_heading(const csv_reader *reader, size_t column);

/** The cell, or "" if the record or the file has none. Valid until csv_next(). */
const char *csv_text(const csv_reader *reader, size_t column);

/** The same without any space round it, even in quotes or a no-break space. The caller frees it. */
char *csv_trimmed(const csv_reader *reader, size_t column);

/** The unit that the header gives a column, or NULL. */
const char *csv_unit(const csv_reader *reader, size_t column);

/** A quantity of the column's dimension; NAN for an empty cell or n/a. A bare number is in `unit`,
 * or if that is NULL or empty in the header's. */
weft_status csv_quantity(csv_reader *reader, size_t column, const char *unit, double *value,
                         weft_error *error);

/** How the file's numbers are read, for a caller that knows more of it. */
struct notation *csv_notation(csv_reader *reader);

/** A whole number from `least` to `most`. */
weft_status csv_integer(const csv_reader *reader, size_t column, uint64_t least, uint64_t most,
                        uint64_t *value, weft_error *error);

/** The vertex that the cell names, as weft_vertex_find() has it. */
weft_status csv_vertex(const csv_reader *reader, size_t column, const weft_network *network,
                       uint32_t *vertex, weft_error *error);

/** The cells of the record, up to the last that is not empty. */
size_t csv_width(const csv_reader *reader);

/** The byte of the file at which the record starts. */
const char *csv_place(const csv_reader *reader);

/** The line on which the record starts. */
size_t csv_line(const csv_reader *reader);

/** The share of the file that has been read. */
double csv_progress(const csv_reader *reader);

/** Gives `error` the cell's place. */
void csv_locate(const csv_reader *reader, size_t column, weft_error *error);

/** Passes on a status from a layer that knows nothing of the file, adding the cell's place. */
weft_status csv_blame(const csv_reader *reader, size_t column, weft_status status,
                      weft_error *error);

/** Bad input in a cell. */
#define csv_fail(reader, column, error, ...)                                                       \
    (error_set(error, WEFT_INVALID, __VA_ARGS__), csv_locate(reader, column, error), WEFT_INVALID)

/** Writes one cell of text, quoted if need be. Text that a spreadsheet would run as a formula gets
 * an apostrophe before it, which csv_text() takes off again. */
void csv_write_text(FILE *stream, const char *text);

/** The same for a file that Weft does not read again, where a blank needs no quotes. */
void csv_write_words(FILE *stream, const char *text);

#endif
