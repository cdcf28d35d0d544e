/* weft export: a network as a file. */
#include "analysis/commands/commands.h"
#include "analysis/request/destination.h"

#define FIGURE_GROUP "export"

static const struct option options[] = {
    {"format", WEFT_OPTION_TEXT, "FORMAT",
     "What to write (default: by the extension of -o, else json)", .choices = weft_writer_info},
    {0},
};

static weft_status choose_format(const weft_request *call, const char **format, weft_error *error)
{
    const char *path = option_text(call, "output");
    *format = option_text(call, "format");
    if (*format)
        return WEFT_OK;
    g_autofree char *name = g_path_get_basename(path ? path : "-");
    *format = strchr(name, '.') ? weft_writer_for_path(name) : "json";
    if (!*format)
        return weft_fail(
            error, WEFT_INVALID,
            "cannot tell the format from the name %s" REMEDY "choose one with --format", path);
    return WEFT_OK;
}

static weft_status run(weft_request *call, weft_error *error)
{
    const char *format, *path = option_text(call, "output");
    TRY(choose_format(call, &format, error));
    if (g_ascii_strcasecmp(format, "json") != 0)
        TRY(refuse_json_beside(call, "the network", error));
    g_autoptr(weft_network) network = NULL;
    TRY(open_network(call, 0, &network, error));
    weft_write_options writing = {&call->context, .format = format};
    g_autoptr(weft_table) table = NULL;
    if (options_given(call, engine_options) || options_given(call, table_options) ||
        options_given(call, budget_options)) {
        TRY(weft_writer_check_routes(network, &writing, error));
        TRY(open_table(call, network, &table, error));
    }
    writing.table = table;
    FILE *stream;
    TRY(weft_output_open(call->output, path, &stream, error));
    TRY(weft_network_write(network, &writing, stream, error));
    REPORT_TEXT(call->report, path, "file", "Wrote", "The file that was written");
    REPORT_TEXT(call->report, format, "format", NULL, "Its format");
    return WEFT_OK;
}

const struct command export_command = {
    .name = "export",
    .arguments = "NET",
    .least_arguments = 1,
    .summary = "Write a network as a file",
    .example = "'torus(8, 8)' --format json -o network.json",
    .options = {options, budget_options, engine_options, table_options, network_options},
    .run = run,
};
