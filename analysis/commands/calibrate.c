#include "analysis/commands/commands.h"
#include "analysis/reports/gates.h"

#define FIGURE_GROUP "calibrate"

static const struct option calibrate_options[] = {
    {"liberty", WEFT_OPTION_TEXT, "FILE", "The library of cells (default: OSU 0.18 µm)",
     FIELD(weft_calibration_options, liberty)},
    {"quick", WEFT_OPTION_FLAG, NULL, "Fit to three small routers, in seconds and not minutes",
     FIELD(weft_calibration_options, quick)},
    {0},
};

static void report_samples(weft_report *report, const weft_gate_model *model)
{
    weft_report *samples = REPORT_LIST(report, "samples", "The routers of the fit");
    const weft_gate_sample *s;
    for (size_t i = 0; (s = weft_gate_model_sample(model, i)); i++) {
        weft_report *row = report_row(samples);
        REPORT_NUMBER(row, s->ports, "samples[].ports", "ports");
        REPORT_NUMBER(row, s->vcs, "samples[].vcs", "VCs");
        REPORT_NUMBER(row, s->buffer_flits, "samples[].buffer", "buffer", .unit = "flit(s)");
        REPORT_NUMBER(row, s->flit_bits, "samples[].flit_bits", "bits", "Data bits in a flit");
        REPORT_NUMBER(row, (double)s->measured_gates, "samples[].measured_gates", "gates",
                      "By Yosys");
        REPORT_NUMBER(row, (double)s->estimated_gates, "samples[].estimated_gates", "fitted",
                      "By the model");
        REPORT_DEVIATION(row, s->estimated_gates, s->measured_gates, NULL);
        REPORT_NUMBER(row, s->measured_ns, "samples[].measured_ns", "ns",
                      "The critical path, by Yosys", .digits = 3);
        REPORT_NUMBER(row, s->estimated_ns, "samples[].estimated_ns", "fitted", "By the model",
                      .digits = 3);
        REPORT_DEVIATION(row, s->estimated_ns, s->measured_ns, NULL);
    }
    report_paragraph(report, "To use the model, or to test it on other routers:\n  weft gates NET "
                             "--model FILE [--synthesize]");
}

static weft_status run_calibrate(weft_request *call, weft_error *error)
{
    const char *path = option_text(call, "output");
    if (!path)
        return weft_fail(error, WEFT_INVALID, "calibrate needs -o FILE, for the model");
    FILE *stream;
    TRY(weft_output_open(call->output, path, &stream, error));
    weft_calibration_options options = {.context = &call->context};
    options_fill(call, calibrate_options, &options);
    g_autoptr(weft_gate_model) model = NULL;
    TRY(weft_gate_model_fit(&options, &model, error));
    report_samples(call->report, model);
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
