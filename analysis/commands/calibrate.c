#include "analysis/commands/commands.h"
#include "analysis/reports/gates.h"
#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"
#include "analysis/request/destination.h"

#include <inttypes.h>

static const struct option calibrate_options[] = {
    {"liberty", WEFT_OPTION_TEXT, "FILE", "The library of cells (default: OSU 0.18 µm)"},
    {"quick", WEFT_OPTION_FLAG, NULL, "Fit to three small routers, in seconds and not minutes"},
    {0},
};

static void report_samples(const weft_gate_model *model, weft_request *call)
{
    json_t *samples = json_array();
    json_object_set_new(call->json, "samples", samples);
    g_autoptr(sheet) table = sheet_create("r");
    sheet_row(table, "ports\tVCs\tbuffer\tbits\tgates\tfitted\terror\tns\tfitted\terror");
    const weft_gate_sample *s;
    for (size_t i = 0; (s = weft_gate_model_sample(model, i)); i++) {
        json_array_append_new(samples, json_pack("{si si si si sI sI sf sf}", "ports", s->ports,
                                                 "vcs", s->vcs, "buffer", s->buffer_flits,
                                                 "flit_bits", s->flit_bits, "measured_gates",
                                                 (json_int_t)s->measured_gates, "estimated_gates",
                                                 (json_int_t)s->estimated_gates, "measured_ns",
                                                 s->measured_ns, "estimated_ns", s->estimated_ns));
        sheet_row(table, "%u\t%u\t%u\t%u\t%" PRIu64 "\t%" PRIu64 "\t%+.1f%%\t%.2f\t%.2f\t%+.1f%%",
                  s->ports, s->vcs, s->buffer_flits, s->flit_bits, s->measured_gates,
                  s->estimated_gates, percent_over(s->estimated_gates, s->measured_gates),
                  s->measured_ns, s->estimated_ns, percent_over(s->estimated_ns, s->measured_ns));
    }
    sheet_append_to(table, call->text);
    g_string_append(call->text, "\nThese are the routers of the fit. To use the model, or to test "
                                "it on others:\n  weft gates NET --model FILE [--synthesize]\n");
}

static weft_status run_calibrate(weft_request *call, weft_error *error)
{
    const char *path = option_text(call, "output");
    if (!path)
        return weft_fail(error, WEFT_INVALID, "calibrate needs -o FILE, for the model");
    FILE *stream;
    TRY(weft_output_open(call->output, path, &stream, error));
    weft_calibration_options options = WEFT_CALIBRATION_OPTIONS_INIT;
    options.context = &call->context;
    options.liberty = option_text(call, "liberty");
    options.quick = option_flag(call, "quick");
    g_autoptr(weft_gate_model) model = NULL;
    TRY(weft_gate_model_fit(&options, &model, error));
    if (!is_standard_output(path))
        report_samples(model, call);
    return weft_gate_model_write(model, stream, error);
}

const struct command calibrate_command = {
    .name = "calibrate",
    .arguments = "",
    .summary = "Fit the gate model to a library of cells, with Yosys",
    .example = "--quick -o model.json",
    .options = {calibrate_options},
    .run = run_calibrate,
};
