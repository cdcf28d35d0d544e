/* A plot of a CSV table's columns. */
#ifndef WEFT_ANALYSIS_PLOTS_TABLE_H
#define WEFT_ANALYSIS_PLOTS_TABLE_H

#include "analysis/plots/plots.h"

#define NO_COLUMN SIZE_MAX

/** Which rows are plotted, and what each column is for. */
typedef struct table_columns {
    const weft_csv *csv;
    GArray *rows;        /* of size_t, as are the next two */
    GArray *ys, *series; /* columns */
    size_t x, margin, upper, label, status;
    bool is_sweep;
} table_columns;

/** Reads the options that name columns, and fills in the defaults for a sweep's results. */
weft_status table_choose_columns(const weft_request *call, const weft_csv *csv,
                                 table_columns *chosen, weft_error *error);
void table_columns_clear(table_columns *chosen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table_columns, table_columns_clear)

static inline size_t index_at(const GArray *indices, guint place)
{
    return g_array_index(indices, size_t, place);
}

static inline const char *table_heading(const table_columns *chosen, size_t column)
{
    return weft_csv_cell(chosen->csv, WEFT_CSV_HEADINGS, column);
}

static inline bool row_has_status(const table_columns *chosen, size_t row, const char *status)
{
    return chosen->status != NO_COLUMN &&
           g_ascii_strcasecmp(weft_csv_cell(chosen->csv, row, chosen->status), status) == 0;
}

/** A column's heading, or for a sweep's figures their meaning and unit. */
const char *table_axis_label(const table_columns *chosen, size_t column);

extern const struct option table_plot_options[]; /* --x, --y, --series, --title, ... */

/** Plots the table that was read from `source` to `path`, through call->output, and says in
 * the report what was plotted. */
weft_status table_plot_write(weft_request *call, const weft_csv *csv, const char *source,
                             const char *path, weft_error *error);

#endif
