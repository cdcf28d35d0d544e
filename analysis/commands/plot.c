#include "analysis/commands/commands.h"
#include "analysis/plots/table.h"
#include "analysis/request/destination.h"

static const struct option table_plot_options[] = {
    {"x", WEFT_OPTION_TEXT, "COLUMN", "What goes along the x axis (a sweep's default: offered)"},
    {"y", WEFT_OPTION_LIST, "COLUMN", "What goes up; may be repeated (a sweep's default: latency)"},
    {"series", WEFT_OPTION_LIST, "COLUMN",
     "A series for each value; may be repeated (a sweep's default: what its plan varies)"},
    {"where", WEFT_OPTION_LIST, "COLUMN=VALUE", "Plot only these rows; may be repeated"},
    {"margin", WEFT_OPTION_TEXT, "COLUMN", "Draw whiskers this far to either side of y"},
    {"upper", WEFT_OPTION_TEXT, "COLUMN", "Take y as a lower bound, and draw whiskers up to this"},
    {"label", WEFT_OPTION_TEXT, "COLUMN", "Write this beside each point"},
    {"style", WEFT_OPTION_TEXT, "STYLE", "How to draw (default: lines, or bars if x is text)",
     .choices = table_style_info},
    {"log-x", WEFT_OPTION_FLAG, NULL, "Make the x axis logarithmic"},
    {"log-y", WEFT_OPTION_FLAG, NULL, "Make the y axis logarithmic"},
    {"title", WEFT_OPTION_TEXT, "TEXT", "Write this above the plot"},
    {"x-label", WEFT_OPTION_TEXT, "TEXT", "Name the x axis (default: by its column)"},
    {"y-label", WEFT_OPTION_TEXT, "TEXT", "Name the y axis (default: by its column)"},
    {"note", WEFT_OPTION_TEXT, "TEXT", "Write this in small print under the plot"},
    {0},
};

/* The row with x's heading ends any titles. A file without it is read from its first row, so that
 * the message can say which columns it has; a pipe cannot be read twice, and so has no titles. */
static weft_status open_csv(const weft_request *call, weft_csv **csv, weft_error *error)
{
    const char *path = call->arguments[0], *x = option_text(call, "x");
    g_autofree char *key = g_ascii_strdown(x ? x : "offered", -1);
    weft_csv_options options = WEFT_CSV_OPTIONS_INIT;
    options.context = &call->context;
    options.key = key;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(path, "/dev/") &&
        weft_csv_open(path, &options, csv, error) == WEFT_OK)
        return WEFT_OK;
    options.key = NULL;
    return weft_csv_open(path, &options, csv, error);
}

static weft_status run_plot(weft_request *call, weft_error *error)
{
    const char *path = option_text(call, "output"), *format;
    if (!path)
        return weft_fail(error, WEFT_INVALID,
                         "plot needs -o FILE, ending in .svg, .png, .pdf or .gp");
    if (is_standard_output(path))
        TRY(refuse_json_beside(call, "the plot", error));
    TRY(plot_format(path, &format, error));

    g_autoptr(weft_csv) csv = NULL;
    TRY(open_csv(call, &csv, error));
    return table_plot_write(call, csv, call->arguments[0], path, error);
}

const struct command plot_command = {
    .name = "plot",
    .arguments = "TABLE.csv",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Plot a sweep's results, or any CSV table",
    .example = "results.csv -o latency.svg",
    .options = {table_plot_options},
    .run = run_plot,
};
