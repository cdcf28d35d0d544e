#include "analysis/commands/commands.h"
#include "analysis/plots/table.h"
#include "analysis/request/destination.h"

/* The row with x's heading ends any titles. A file without it is read from its first row, so that
 * the message can say which columns it has; a pipe cannot be read twice, and so has no titles. */
static weft_status open_csv(const weft_request *call, weft_csv **csv, weft_error *error)
{
    const char *path = call->arguments[0], *x = option_text(call, "x");
    g_autofree char *key = g_ascii_strdown(x ? x : "offered", -1);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(path, "/dev/") &&
        weft_csv_open(path, key, &call->context, csv, error) == WEFT_OK)
        return WEFT_OK;
    return weft_csv_open(path, NULL, &call->context, csv, error);
}

static weft_status run_plot(weft_request *call, weft_error *error)
{
    const char *path = option_text(call, "output"), *format;
    if (!path)
        return weft_fail(error, WEFT_INVALID,
                         "plot needs -o FILE, ending in .svg, .png, .pdf or .gp");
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
    .summary = "Plot a sweep's results, or any CSV table",
    .example = "results.csv -o latency.svg",
    .options = {table_plot_options},
    .run = run_plot,
};
