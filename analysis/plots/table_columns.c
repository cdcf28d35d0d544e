/* A sweep's results are known by their headings: the plan's columns, then `offered` and the rest.
 */
#include "analysis/plots/table.h"

#include "analysis/commands/commands.h"

#include "base/values/quantity.h"
#include <math.h>
#include <string.h>

static const struct {
    const char *heading, *label, *margin;
} sweep_figures[] = {
    {"offered", OFFERED_AXIS},
    {"accepted", ACCEPTED_AXIS},
    {"accepted_gbps", "Accepted load (Gb/s per endpoint)"},
    {"total_accepted_gbps", "Accepted load (Gb/s in all)"},
    {"saturation_load", "Highest stable load (flits per endpoint per cycle)"},
    {"latency", LATENCY_AXIS, "latency_margin"},
    {"latency_ns", "Mean packet latency (ns)", "latency_margin_ns"},
    {"latency_median", "Median packet latency (cycles)"},
    {"latency_p99", "99th percentile of latency (cycles)"},
    {"link-gbps", LINK_AXIS},
    {"buffer", "Depth of a VC's buffer (flits)"},
    {"packet", "Packet length (flits)"},
    {"vcs", "Virtual channels"},
};

static size_t column_of(const weft_csv *csv, const char *heading)
{
    size_t column;
    return heading && weft_csv_find(csv, heading, &column, NULL) == WEFT_OK ? column : NO_COLUMN;
}

const char *table_axis_label(const table_columns *chosen, size_t column)
{
    for (size_t i = 0; chosen->is_sweep && i < G_N_ELEMENTS(sweep_figures); i++) {
        if (column_of(chosen->csv, sweep_figures[i].heading) == column)
            return sweep_figures[i].label;
    }
    return table_heading(chosen, column);
}

static weft_status find_column(const weft_request *call, const weft_csv *csv, const char *option,
                               size_t *column, weft_error *error)
{
    const char *heading = option_text(call, option);
    *column = NO_COLUMN;
    return heading ? weft_csv_find(csv, heading, column, error) : WEFT_OK;
}

static weft_status find_columns(const weft_request *call, const weft_csv *csv, const char *option,
                                GArray *columns, weft_error *error)
{
    for (const char *const *heading = option_list(call, option); heading && *heading; heading++) {
        size_t column;
        TRY(weft_csv_find(csv, *heading, &column, error));
        g_array_append_val(columns, column);
    }
    return WEFT_OK;
}

/* A spreadsheet may have saved 0.10 as 0.1. */
static bool cell_is(const weft_csv *csv, size_t row, size_t column, const char *text)
{
    double wanted = quantity_value(text, DIMENSION_SHARE), value;
    return g_str_equal(weft_csv_cell(csv, row, column), text) ||
           (!isnan(wanted) && weft_csv_number(csv, row, column, &value, NULL) == WEFT_OK &&
            value == wanted);
}

static weft_status keep_rows_where(table_columns *chosen, const char *condition, weft_error *error)
{
    g_auto(GStrv) sides = g_strsplit(condition, "=", 2);
    if (g_strv_length(sides) != 2)
        return weft_fail(error, WEFT_INVALID, "--where takes COLUMN=VALUE, not '%s'", condition);
    size_t column;
    TRY(weft_csv_find(chosen->csv, g_strstrip(sides[0]), &column, error));
    guint kept = 0;
    for (guint i = 0; i < chosen->rows->len; i++) {
        if (cell_is(chosen->csv, index_at(chosen->rows, i), column, g_strstrip(sides[1])))
            g_array_index(chosen->rows, size_t, kept++) = index_at(chosen->rows, i);
    }
    g_array_set_size(chosen->rows, kept);
    return kept ? WEFT_OK : weft_fail(error, WEFT_INVALID, "--where '%s' leaves no row", condition);
}

/* Rows that failed are not plotted, so they make no difference. */
static bool varies(const table_columns *chosen, size_t column)
{
    const char *first = NULL;
    for (guint i = 0; i < chosen->rows->len; i++) {
        size_t row = index_at(chosen->rows, i);
        const char *cell = weft_csv_cell(chosen->csv, row, column);
        if (row_has_status(chosen, row, "error"))
            continue;
        if (first && !g_str_equal(first, cell))
            return true;
        first = cell;
    }
    return false;
}

/* Among results, `packets` is a count and not the option. */
static bool names_option(const weft_csv *csv, size_t column)
{
    for (size_t i = 0; i < G_N_ELEMENTS(simulate_command.options); i++) {
        const struct option *option = simulate_command.options[i];
        for (; option && option->name; option++) {
            if (column_of(csv, option->name) == column && !g_str_equal(option->name, "packets"))
                return true;
        }
    }
    return column == column_of(csv, "network") || column == column_of(csv, "seed");
}

/* Other headings than options count only while the columns keep a sweep's order. */
static bool is_setting(const table_columns *chosen, size_t column)
{
    size_t offered = column_of(chosen->csv, "offered");
    bool in_order = offered < column_of(chosen->csv, "latency") && offered < chosen->status;
    return names_option(chosen->csv, column) ||
           (in_order && column < offered &&
            !g_regex_match_simple("(?i)^((note|comment|label)s?([^a-z]|$)|(id|name|accepted)$)",
                                  table_heading(chosen, column), 0, 0));
}

/* The plan's `load` may be a range, so `offered` stands for it. */
static void choose_sweep_series(table_columns *chosen)
{
    const weft_csv *csv = chosen->csv;
    size_t offered = column_of(csv, "offered"), load = column_of(csv, "load");
    bool along_load = chosen->x == load || !is_setting(chosen, chosen->x);
    bool of_search = g_str_has_prefix(table_heading(chosen, index_at(chosen->ys, 0)), "saturation");
    for (size_t column = 0; column < weft_csv_columns(csv); column++) {
        bool parts = column == offered ? !along_load && !of_search : is_setting(chosen, column);
        if (parts && column != chosen->x && column != load && varies(chosen, column))
            g_array_append_val(chosen->series, column);
    }
}

static void choose_sweep_defaults(table_columns *chosen)
{
    const weft_csv *csv = chosen->csv;
    size_t latency = column_of(csv, "latency");
    if (chosen->x == NO_COLUMN)
        chosen->x = column_of(csv, "offered");
    if (!chosen->ys->len)
        g_array_append_val(chosen->ys, latency);
    bool plain = chosen->ys->len == 1 && chosen->margin == NO_COLUMN &&
                 chosen->upper == NO_COLUMN && chosen->label == NO_COLUMN;
    for (size_t i = 0; plain && i < G_N_ELEMENTS(sweep_figures); i++) {
        if (column_of(csv, sweep_figures[i].heading) == index_at(chosen->ys, 0))
            chosen->margin = column_of(csv, sweep_figures[i].margin);
    }
    if (!chosen->series->len)
        choose_sweep_series(chosen);
}

static weft_status check_choice(const table_columns *chosen, weft_error *error)
{
    if (chosen->x == NO_COLUMN || !chosen->ys->len) {
        g_autoptr(GString) headings = g_string_new(NULL);
        for (size_t c = 0; c < weft_csv_columns(chosen->csv); c++)
            g_string_append_printf(headings, "%s%s", c ? ", " : "", table_heading(chosen, c));
        return weft_fail(error, WEFT_INVALID, "give --x and --y, from the columns %s",
                         headings->str);
    }
    if (chosen->margin != NO_COLUMN && (chosen->upper != NO_COLUMN || chosen->label != NO_COLUMN))
        return weft_fail(error, WEFT_INVALID, "--margin goes with neither --upper nor --label");
    if (chosen->ys->len > 1 && (chosen->margin != NO_COLUMN || chosen->upper != NO_COLUMN))
        return weft_fail(error, WEFT_INVALID, "--margin and --upper go with one --y");
    return WEFT_OK;
}

/* Totals would pass for one more point, unless x names them as a bar of their own. */
static void leave_out_totals(const weft_request *call, table_columns *chosen)
{
    size_t last = weft_csv_rows(chosen->csv) - 1;
    if (!weft_csv_ends_with_totals(chosen->csv) || chosen->rows->len < 2 ||
        index_at(chosen->rows, chosen->rows->len - 1) != last ||
        weft_csv_number(chosen->csv, last, chosen->x, &(double){0}, NULL) != WEFT_OK)
        return;
    g_array_set_size(chosen->rows, chosen->rows->len - 1);
    context_warn(&call->context, "leaving out the last row, which has totals");
}

weft_status table_choose_columns(const weft_request *call, const weft_csv *csv,
                                 table_columns *chosen, weft_error *error)
{
    *chosen = (table_columns){
        .csv = csv,
        .rows = g_array_new(false, false, sizeof(size_t)),
        .ys = g_array_new(false, false, sizeof(size_t)),
        .series = g_array_new(false, false, sizeof(size_t)),
        .status = column_of(csv, "status"),
    };
    chosen->is_sweep = chosen->status != NO_COLUMN && column_of(csv, "offered") != NO_COLUMN &&
                       column_of(csv, "latency") != NO_COLUMN;
    for (size_t row = 0; row < weft_csv_rows(csv); row++)
        g_array_append_val(chosen->rows, row);
    for (const char *const *where = option_list(call, "where"); where && *where; where++)
        TRY(keep_rows_where(chosen, *where, error));
    TRY(find_column(call, csv, "x", &chosen->x, error));
    TRY(find_columns(call, csv, "y", chosen->ys, error));
    TRY(find_columns(call, csv, "series", chosen->series, error));
    TRY(find_column(call, csv, "margin", &chosen->margin, error));
    TRY(find_column(call, csv, "upper", &chosen->upper, error));
    TRY(find_column(call, csv, "label", &chosen->label, error));
    if (chosen->is_sweep)
        choose_sweep_defaults(chosen);
    TRY(check_choice(chosen, error));
    leave_out_totals(call, chosen);
    return WEFT_OK;
}

void table_columns_clear(table_columns *chosen)
{
    g_clear_pointer(&chosen->rows, g_array_unref);
    g_clear_pointer(&chosen->ys, g_array_unref);
    g_clear_pointer(&chosen->series, g_array_unref);
}
