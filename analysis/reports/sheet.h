/* Text for people, in aligned columns. */
#ifndef WEFT_ANALYSIS_REPORTS_SHEET_H
#define WEFT_ANALYSIS_REPORTS_SHEET_H

#include <glib.h>

/** Appends a line with a label, then a value that lines up with the other facts'. */
void text_fact(GString *text, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);

/** Appends text as a cell of a CSV file, and the separator `after` it. */
void text_csv_cell(GString *text, const char *plain, char after);

/** "" for 1, else "s". */
const char *plural(guint64 count);

typedef struct sheet sheet;

/** `alignment` has an 'l' or an 'r' for each column, its last serving for any further ones. */
sheet *sheet_create(const char *alignment);
void sheet_destroy(sheet *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sheet, sheet_destroy)

/** Starts a row, with its cells parted by tabs. */
void sheet_row(sheet *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Adds a cell to the last row. */
void sheet_cell(sheet *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

void sheet_append_to(const sheet *table, GString *text);

#endif
