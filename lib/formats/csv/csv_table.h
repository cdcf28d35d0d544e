/* Tables with a row of headings, in CSV files as people and spreadsheets save them. */
#ifndef WEFT_FORMATS_CSV_CSV_TABLE_H
#define WEFT_FORMATS_CSV_CSV_TABLE_H

#include <glib.h>
#include <weft/base.h>

typedef struct weft_csv weft_csv;

/** Reads a file whose cells are separated by commas, semicolons, tabs or bars; "-" is standard
 * input. Leaves out comments, empty rows, repeats of the headings and columns with no heading,
 * which must be empty. A call such as mesh(8, 8) is one cell even without quotes. O(bytes).
 *
 * `key` is a heading, in lower case, that the file must have; lines above the first with it are
 * titles. With NULL, the first row has the headings. */
weft_status weft_csv_open(const char *path, const char *key, const weft_context *context,
                          weft_csv **csv, weft_error *error);
void weft_csv_destroy(weft_csv *csv);

/** Rows and columns count from 0, and this stands for the row of headings. */
#define WEFT_CSV_HEADINGS SIZE_MAX

size_t weft_csv_rows(const weft_csv *csv);
size_t weft_csv_columns(const weft_csv *csv);

/** Whether the last row, and no other, starts with a word such as Total. */
bool weft_csv_ends_with_totals(const weft_csv *csv);

/** A cell without the space round it, and without an apostrophe that keeps it from being a formula.
 */
const char *weft_csv_cell(const weft_csv *csv, size_t row, size_t column);

/** Where a cell starts in the file, from 1. O(bytes in its row). */
void weft_csv_locate(const weft_csv *csv, size_t row, size_t column, size_t *line,
                     size_t *character);

/** A cell as a number, with a decimal point or comma, an exponent or a percent sign; NAN if it is
 * empty. Anything else is WEFT_INVALID, and so is 1,500 where it may not mean 1.5. */
weft_status weft_csv_number(const weft_csv *csv, size_t row, size_t column, double *value,
                            weft_error *error);

/** The first column with this heading. Letter case, spaces, dashes and underscores do not count.
 * If there is none, WEFT_INVALID with the nearest. */
weft_status weft_csv_find(const weft_csv *csv, const char *heading, size_t *column,
                          weft_error *error);

/** The reverse: which of `names`, a list that ends with NULL, a column is headed by. */
weft_status weft_csv_identify(const weft_csv *csv, size_t column, const char *const *names,
                              size_t *index, weft_error *error);

/** Appends a cell of text and then `after`, a comma or a newline. Text that a spreadsheet would run
 * as a formula gets an apostrophe. Unlike csv_write_text(), it quotes no more than a spreadsheet
 * needs. */
void csv_append_cell(GString *line, const char *text, char after);

#endif
