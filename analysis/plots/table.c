/* Reads the chosen cells as points, sorts them into series, and plots them. */
#include "analysis/plots/table.h"

#include "base/lookup.h"
#include "base/names.h"
#include "base/search.h"
#include "report/numbers.h"

#include <math.h>
#include <string.h>

#define FIGURE_GROUP "plot"

struct table_point {
    guint series, order;
    double x, y, spread; /* the last is the margin or the upper bound */
    const char *label, *flag;
};

typedef struct table_reading {
    const table_columns *chosen;
    enum plot_style style;
    bool x_is_text;
    name_table series_keys, categories;
    GPtrArray *series_names;
    VECTOR(struct table_point) points;
    guint failed_rows, empty_values;
} table_reading;

static weft_info table_style_info(size_t index)
{
    static const weft_info styles[] = {
        [PLOT_LINES] = {"lines", "Points joined from left to right"},
        [PLOT_POINTS] = {"points", "Points alone"},
        [PLOT_BARS] = {"bars", "Evenly spaced bars, in the table's order"},
    };
    return index < G_N_ELEMENTS(styles) ? styles[index] : (weft_info){0};
}

#define SETTING(member) FIELD(struct plot_settings, member)

const struct option table_plot_options[] = {
    {"x", WEFT_OPTION_TEXT, "COLUMN", "What goes along the x axis (a sweep's default: offered)"},
    {"y", WEFT_OPTION_LIST, "COLUMN", "What goes up; may be repeated (a sweep's default: latency)"},
    {"series", WEFT_OPTION_LIST, "COLUMN",
     "A series for each value; may be repeated (a sweep's default: what its plan varies)"},
    SERIES_NAME_OPTION,
    {"where", WEFT_OPTION_LIST, "COLUMN=VALUE", "Plot only these rows; may be repeated"},
    {"margin", WEFT_OPTION_TEXT, "COLUMN", "Draw whiskers this far to either side of y"},
    {"upper", WEFT_OPTION_TEXT, "COLUMN", "Take y as a lower bound, and draw whiskers up to this"},
    {"label", WEFT_OPTION_TEXT, "COLUMN", "Write this beside each point"},
    {"style", WEFT_OPTION_TEXT, "STYLE", "How to draw (default: lines, or bars if x is text)",
     .choices = table_style_info},
    {"log-x", WEFT_OPTION_FLAG, NULL, "Make the x axis logarithmic", SETTING(log_x)},
    {"log-y", WEFT_OPTION_FLAG, NULL, "Make the y axis logarithmic", SETTING(log_y)},
    {"title", WEFT_OPTION_TEXT, "TEXT", "Write this above the plot", SETTING(title)},
    {"x-label", WEFT_OPTION_TEXT, "TEXT", "Name the x axis (default: by its column)",
     SETTING(x_label)},
    {"y-label", WEFT_OPTION_TEXT, "TEXT", "Name the y axis (default: by its column)",
     SETTING(y_label)},
    {"note", WEFT_OPTION_TEXT, "TEXT", "Write this in small print under the plot", SETTING(note)},
    {0},
};

static void reading_clear(table_reading *reading)
{
    names_clear(&reading->series_keys);
    names_clear(&reading->categories);
    g_ptr_array_unref(reading->series_names);
    g_free(reading->points.items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table_reading, reading_clear)

/* One number makes a column numeric, so that a slip among numbers is an error and not a name. */
static bool has_number(const table_columns *chosen, size_t column)
{
    for (guint i = 0; i < chosen->rows->len; i++) {
        double value;
        if (weft_csv_number(chosen->csv, index_at(chosen->rows, i), column, &value, NULL) ==
                WEFT_OK &&
            !isnan(value))
            return true;
    }
    return false;
}

static weft_status choose_style(const weft_request *call, table_reading *reading, weft_error *error)
{
    const char *name = option_text(call, "style");
    bool numeric = has_number(reading->chosen, reading->chosen->x);
    size_t style = numeric ? PLOT_LINES : PLOT_BARS;
    if (name)
        TRY(info_find(table_style_info, "style", name, &style, error));
    reading->style = style;
    reading->x_is_text = !numeric || style == PLOT_BARS;
    if (reading->x_is_text && option_flag(call, "log-x"))
        return weft_fail(error, WEFT_INVALID,
                         "--log-x needs numbers in --x, and lines or points for a style");
    return WEFT_OK;
}

/* A name speaks for itself, but a number or a "yes" needs its heading. */
static weft_status find_series(table_reading *reading, size_t row, size_t y, uint32_t *series,
                               weft_error *error)
{
    static const char *const flags[] = {"yes", "no", "true", "false", "on", "off", "y", "n", NULL};
    const table_columns *chosen = reading->chosen;
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(chosen->ys->len > 1 ? table_heading(chosen, y) : "");
    g_string_printf(key, "%zu", y);
    for (guint i = 0; i < chosen->series->len; i++) {
        const char *cell = weft_csv_cell(chosen->csv, row, index_at(chosen->series, i));
        g_autofree char *lower = g_ascii_strdown(cell, -1);
        g_string_append_printf(key, " %zu:%s", strlen(cell), cell);
        g_string_append(name, name->len ? ", " : "");
        if (strchr("+-.0123456789", *cell) || g_strv_contains(flags, lower))
            g_string_append_printf(name, "%s ", table_heading(chosen, index_at(chosen->series, i)));
        g_string_append(name, *cell ? cell : "unset");
    }
    TRY(names_intern(&reading->series_keys, key->str, series, NULL, error));
    if (*series == reading->series_names->len)
        g_ptr_array_add(reading->series_names, g_strdup(name->str));
    return WEFT_OK;
}

/* A deadlocked run has no figures, and a saturated one no latency but what its length made it. A
 * search's figures are not those of the row's own load. */
static void respect_status(const table_columns *chosen, size_t row, size_t y,
                           struct table_point *point)
{
    g_autofree char *heading = g_ascii_strdown(table_heading(chosen, y), -1);
    bool deadlock = row_has_status(chosen, row, "deadlock");
    bool undecided = row_has_status(chosen, row, "undecided");
    if (g_str_has_prefix(heading, "saturation") ||
        (!deadlock && !undecided && !row_has_status(chosen, row, "saturated")))
        return;
    point->flag = deadlock ? "deadlock" : undecided ? "undecided" : "saturated";
    if (deadlock || strstr(heading, "latency"))
        point->y = NAN;
}

static weft_status read_point(table_reading *reading, size_t row, size_t y, weft_error *error)
{
    const table_columns *chosen = reading->chosen;
    const weft_csv *csv = chosen->csv;
    const char *x_cell = weft_csv_cell(csv, row, chosen->x);
    struct table_point point = {.order = reading->points.count, .x = NAN, .spread = NAN};
    if (!reading->x_is_text) {
        TRY(weft_csv_number(csv, row, chosen->x, &point.x, error));
    } else if (*x_cell) {
        uint32_t category;
        TRY(names_intern(&reading->categories, x_cell, &category, NULL, error));
        point.x = category;
    }
    TRY(weft_csv_number(csv, row, y, &point.y, error));
    size_t spread = chosen->margin != NO_COLUMN ? chosen->margin : chosen->upper;
    if (spread != NO_COLUMN)
        TRY(weft_csv_number(csv, row, spread, &point.spread, error));
    if (chosen->label != NO_COLUMN)
        point.label = weft_csv_cell(csv, row, chosen->label);
    respect_status(chosen, row, y, &point);
    if (isnan(point.x) || (isnan(point.y) && !point.flag)) {
        reading->empty_values++;
        return WEFT_OK;
    }
    TRY(find_series(reading, row, y, &point.series, error));
    return vector_push(&reading->points, point) ? WEFT_OK : weft_out_of_memory(error);
}

static int compare_points(const void *first, const void *second)
{
    const struct table_point *a = first, *b = second;
    ORDER_BY(a->series, b->series);
    ORDER_BY(a->x, b->x);
    return THREE_WAY(a->order, b->order);
}

static weft_status read_points(const char *path, table_reading *reading, weft_error *error)
{
    const table_columns *chosen = reading->chosen;
    for (guint i = 0; i < chosen->rows->len; i++) {
        size_t row = index_at(chosen->rows, i);
        bool failed = row_has_status(chosen, row, "error");
        reading->failed_rows += failed;
        for (guint y = 0; y < chosen->ys->len && !failed; y++)
            TRY(read_point(reading, row, index_at(chosen->ys, y), error));
        if (reading->series_names->len > PLOT_MAX_SERIES)
            return weft_fail(error, WEFT_LIMIT,
                             "%s has more than %d series, too many to tell apart" REMEDY
                             "choose rows with --where, or fewer columns with --series",
                             path, PLOT_MAX_SERIES);
    }
    if (!reading->points.count)
        return weft_fail(error, WEFT_INVALID, "no row of %s has values for both '%s' and '%s'",
                         path, table_heading(chosen, chosen->x),
                         table_heading(chosen, index_at(chosen->ys, 0)));
    qsort(reading->points.items, reading->points.count, sizeof(struct table_point), compare_points);
    return WEFT_OK;
}

static weft_status rename_series(const weft_request *call, table_reading *reading,
                                 weft_error *error)
{
    const char *const *names = option_list(call, "series-name");
    GPtrArray *own = reading->series_names;
    if (names && g_strv_length((char **)names) != own->len)
        return weft_fail(error, WEFT_INVALID,
                         "the plot has %u series" REMEDY "give --series-name once for each",
                         own->len);
    for (guint i = 0; names && i < own->len; i++) {
        g_free(own->pdata[i]);
        own->pdata[i] = g_strdup(names[i]);
    }
    return WEFT_OK;
}

/* Such points would make a line zigzag, or one bar hide another. */
static bool has_clash(const table_reading *reading)
{
    const struct table_point *points = reading->points.items;
    for (guint i = 1; i < reading->points.count && reading->style != PLOT_POINTS; i++) {
        const struct table_point *a = &points[i - 1], *b = &points[i];
        if (a->series == b->series && a->x == b->x && (a->y < b->y || a->y > b->y))
            return true;
    }
    return false;
}

static void note_omission(const weft_request *call, plot_data *plot, guint count, const char *what)
{
    if (!count)
        return;
    plot_add_note(plot, "Left out: %s.", AMOUNT(count, what));
    context_warn(&call->context, "Left out: %s.", AMOUNT(count, what));
}

static plot_data *start_plot(const weft_request *call, const table_reading *reading)
{
    const table_columns *chosen = reading->chosen;
    struct plot_settings settings = {
        .x_label = table_axis_label(chosen, chosen->x),
        .y_label = chosen->ys->len == 1 ? table_axis_label(chosen, index_at(chosen->ys, 0)) : NULL,
    };
    options_fill(call, table_plot_options, &settings);
    plot_data *plot = plot_create(&settings);
    if (chosen->margin != NO_COLUMN && !option_text(call, "margin"))
        plot_add_note(plot, "Whiskers are 95%% confidence intervals.");
    note_omission(call, plot, reading->failed_rows, "row(s) that failed");
    note_omission(call, plot, reading->empty_values, "point(s) with an empty cell");
    for (guint i = 0; i < reading->categories.offsets.count; i++)
        plot_name_x(plot, i, names_at(&reading->categories, i));
    return plot;
}

static void add_points(plot_data *plot, const table_reading *reading, weft_report *names)
{
    const struct table_point *points = reading->points.items;
    for (const struct table_point *point = points; point < points + reading->points.count;
         point++) {
        if (point == points || point->series != point[-1].series) {
            const char *name = reading->series_names->pdata[point->series];
            plot_add_series(plot, name, reading->style);
            report_text(names, NULL, name);
        }
        if (reading->chosen->margin != NO_COLUMN)
            plot_add_estimate(plot, point->x, point->y, point->spread);
        else
            plot_add_point(plot, point->x, point->y,
                           isnan(point->spread) ? point->y : point->spread, point->label);
        plot_flag_point(plot, point->flag);
    }
}

weft_status table_plot_write(weft_request *call, const weft_csv *csv, const char *source,
                             const char *path, weft_error *error)
{
    const char *format;
    TRY(plot_format(path, &format, error));
    g_auto(table_columns) chosen = {0};
    TRY(table_choose_columns(call, csv, &chosen, error));
    g_auto(table_reading) reading = {&chosen,
                                     .series_names = g_ptr_array_new_with_free_func(g_free)};
    TRY(choose_style(call, &reading, error));
    TRY(read_points(source, &reading, error));
    TRY(rename_series(call, &reading, error));
    if (has_clash(&reading))
        context_warn(&call->context, "a series has several values at one x; separate them with "
                                     "--series or --where, or use --style points");
    g_autoptr(plot_data) plot = start_plot(call, &reading);
    weft_report *report = call->report;
    REPORT_NUMBER(report, reading.points.count, "points", "Plotted", .unit = "point(s)");
    weft_report *names = REPORT_LIST(report, "series", "Series", "Their names in the plot's key");
    add_points(plot, &reading, names);
    names->hidden = weft_report_count(names) == 1;
    REPORT_NUMBER(report, reading.failed_rows, "failed_rows", NULL,
                  "Rows that are left out because their `status` is `error`");
    REPORT_NUMBER(report, reading.empty_values, "empty_values", NULL,
                  "Points that are left out because a cell is empty");
    FILE *stream;
    TRY(weft_output_open(call->output, path, &stream, error));
    return plot_render(plot, format, &call->context, stream, error);
}
