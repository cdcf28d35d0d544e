#include "analysis/commands/commands.h"
#include "analysis/overlays/overlays.h"
#include "analysis/reports/drawing.h"
#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"
#include "analysis/request/destination.h"

#include <string.h>

static const struct option draw_options[] = {
    {"format", WEFT_OPTION_TEXT, "FORMAT", "Write this format, whatever the file's extension",
     .choices = weft_drawing_format_info},
    {"layout", WEFT_OPTION_TEXT, "NAME", "Arrange it this way (default: the first that suits)",
     .choices = weft_drawing_layout_info},
    {"unfold", WEFT_OPTION_FLAG, NULL, "Keep up to 4,096 routers apart, however dense the picture"},
    {0},
};

/* Settled first, since an overlay can take long to compute. */
static weft_status choose_format(const weft_request *call, const char *path, const char **format,
                                 weft_error *error)
{
    if (!path)
        return weft_fail(error, WEFT_INVALID, "draw needs -o FILE, as in: weft draw %s",
                         call->command->example);
    if (is_standard_output(path))
        TRY(refuse_json_beside(call, "the drawing", error));
    const char *name = option_text(call, "format"), *dot = strrchr(path, '.');
    if (!name)
        name = is_standard_output(path) ? "svg" : dot ? dot + 1 : "";
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; (*format = weft_drawing_format_info(i).name); i++) {
        if (g_ascii_strcasecmp(name, *format) == 0)
            return WEFT_OK;
        g_string_append_printf(known, "%s%s", i ? ", " : "", *format);
    }
    return weft_fail(error, WEFT_INVALID,
                     "cannot tell how to draw %s; its extension, or --format, must be one of %s",
                     path, known->str);
}

static weft_status run_draw(weft_request *call, weft_error *error)
{
    const char *path = option_text(call, "output");
    weft_draw_options options = WEFT_DRAW_OPTIONS_INIT;
    options.context = &call->context;
    options.layout = option_text(call, "layout");
    options.unfolded = option_flag(call, "unfold");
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

    json_object_set_new(call->json, "network", json_text(weft_network_name(network)));
    json_object_set_new(call->json, "file", json_text(path));
    json_object_set_new(call->json, "format", json_string(options.format));
    json_object_set_new(call->json, "show", json_text(shown.name));
    json_object_set_new(call->json, "legend", json_text(shown.channel_legend));
    drawing_to_json(drawing, call->json);
    drawing_to_text(drawing, path, call->text);
    if (shown.channel_legend)
        text_fact(call->text, "Overlay", "%s", shown.channel_legend);
    return WEFT_OK;
}

const struct command draw_command = {
    .name = "draw",
    .arguments = "NET",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Draw a network, and a result over it",
    .example = "'torus(6, 6)' -o torus.svg",
    .options = {draw_options, overlay_options, budget_options, engine_options, table_options,
                network_options},
    .run = run_draw,
};
