#include "analysis/commands/commands.h"
#include "analysis/options/multicast.h"
#include "analysis/options/workload.h"
#include "analysis/overlays/overlays.h"
#include "analysis/reports/network.h"
#include "analysis/request/destination.h"
#include "base/lookup.h"

#include <string.h>

#define FIGURE_GROUP "draw"

static const struct option draw_options[] = {
    {"format", WEFT_OPTION_TEXT, "FORMAT", "Write this format, whatever the file's extension",
     .choices = weft_drawing_format_info},
    {"layout", WEFT_OPTION_TEXT, "NAME", "Arrange it this way (default: the first that suits)",
     .choices = weft_drawing_layout_info, FIELD(weft_draw_options, layout)},
    {"unfold", WEFT_OPTION_FLAG, NULL, "Keep up to 4,096 routers apart, however dense the picture",
     FIELD(weft_draw_options, unfolded)},
    {0},
};

/* Settled first, since an overlay can take long to compute. */
static weft_status choose_format(const weft_request *call, const char *path, const char **format,
                                 weft_error *error)
{
    if (!path)
        return weft_fail(error, WEFT_INVALID, "draw needs -o FILE, as in: weft draw %s",
                         call->command->example);
    TRY(refuse_json_beside(call, "the drawing", error));
    const char *name = option_text(call, "format"), *dot = strrchr(path, '.');
    if (!name)
        name = is_standard_output(path) ? "svg" : dot ? dot + 1 : "";
    size_t index;
    weft_status status =
        info_find(weft_drawing_format_info, "extension or format", name, &index, error);
    if (status != WEFT_OK)
        error_prefix(error, "cannot tell how to draw %s: ", path);
    *format = weft_drawing_format_info(index).name;
    return status;
}

static weft_status run_draw(weft_request *call, weft_error *error)
{
    const char *path = option_text(call, "output");
    weft_draw_options options = {.context = &call->context};
    options_fill(call, draw_options, &options);
    TRY(choose_format(call, path, &options.format, error));
    g_autoptr(weft_network) network = NULL;
    TRY(open_network(call, 0, &network, error));
    g_auto(overlay) shown = {0};
    TRY(overlay_compute(call, network, &shown, &options, error));
    FILE *stream;
    TRY(weft_output_open(call->output, path, &stream, error));
    g_autoptr(weft_drawing) drawing = NULL;
    TRY(weft_draw(network, &options, stream, &drawing, error));
    if (is_standard_output(path))
        return WEFT_OK;

    weft_report *report = call->report;
    report_network_name(report, network);
    REPORT_TEXT(report, path, "file", "Diagram", "The file that was written");
    REPORT_TEXT(report, options.format, "format", NULL, "Its format");
    report_drawing(report, drawing);
    REPORT_TEXT(report, shown.name, "show", NULL, "The overlay's name, or null");
    REPORT_TEXT(report, shown.channel_legend, "legend", "Overlay",
                "What the overlay's lines mean, or null", .quiet = true);
    return WEFT_OK;
}

const struct command draw_command = {
    .name = "draw",
    .arguments = "NET",
    .least_arguments = 1,
    .summary = "Draw a network, and a result over it",
    .example = "'torus(6, 6)' -o torus.svg",
    .result = "[network] and [drawing]",
    .options = {draw_options, overlay_options, group_options, job_options, workload_options,
                budget_options, engine_options, table_options, network_options},
    .run = run_draw,
};
