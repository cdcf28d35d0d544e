/* weft export: a network as a file. */
#include "commands.h"
#include "destination.h"
#include "json.h"
#include "sheet.h"

static const struct option options[] = {
    {"format", OPTION_TEXT, "FORMAT", "What to write (default: by the extension of -o, else json)",
     .choices = weft_writer_info},
    {"vcs", OPTION_INTEGER, "MAX", "Route within this many VC classes, as `route` does", 1, 256},
    {0},
};

static bool chooses_routes(const struct invocation *call)
{
    return option_text(call, "engine") || option_text(call, "route") ||
           option_text(call, "tables") || option_integer(call, "vcs", 0);
}

static weft_status choose_format(const struct invocation *call, const char **format,
                                 weft_error *error)
{
    const char *path = option_text(call, "output");
    *format = option_text(call, "format");
    if (*format)
        return WEFT_OK;
    g_autofree char *name = g_path_get_basename(path ? path : "-");
    *format = strchr(name, '.') ? weft_writer_for_path(name) : "json";
    if (!*format)
        return command_fail(
            error, WEFT_INVALID,
            "cannot tell the format from the name %s" REMEDY "choose one with --format", path);
    return WEFT_OK;
}

static weft_status run(struct invocation *call, weft_error *error)
{
    const char *format, *path = option_text(call, "output");
    TRY(choose_format(call, &format, error));
    if (is_standard_output(path) && g_ascii_strcasecmp(format, "json") != 0)
        TRY(refuse_json_beside(call, "the network", error));
    g_autoptr(weft_network) network = NULL;
    TRY(open_network(call, call->arguments[0], &network, error));
    weft_write_options writing = WEFT_WRITE_OPTIONS_INIT;
    writing.context = &call->context;
    writing.format = format;
    g_autoptr(weft_table) table = NULL;
    if (chooses_routes(call)) {
        TRY(weft_writer_check_routes(network, &writing, error));
        TRY(open_table(call, network, option_integer(call, "vcs", 0), &table, error));
    }
    writing.table = table;
    FILE *stream;
    TRY(weft_output_open(call->output, path, &stream, error));
    TRY(weft_network_write(network, &writing, stream, error));
    if (stream == stdout)
        return WEFT_OK;
    json_object_set_new(call->json, "format", json_text(format));
    json_object_set_new(call->json, "file", json_text(path));
    text_fact(call->text, "Wrote", "%s", path);
    return WEFT_OK;
}

const struct command export_command = {
    .name = "export",
    .arguments = "NET",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Write a network as a file",
    .example = "'torus(8, 8)' --format json -o network.json",
    .options = {options, engine_options, table_options, network_options},
    .run = run,
};
