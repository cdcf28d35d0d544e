#include "analysis/commands/commands.h"
#include "analysis/plots/plots.h"
#include "analysis/reports/analysis.h"

static const struct option analyze_options[] = {
    {"effort", WEFT_OPTION_REAL, "X", "Do X times the default work (0 for the cheapest bounds)", 0,
     1e6},
    {"certificate", WEFT_OPTION_TEXT, "FILE",
     "Write the bisection's cut and proof, to be rechecked"},
    {0},
};

static weft_status run_analyze(weft_request *call, weft_error *error)
{
    g_autoptr(weft_network) network = NULL;
    g_auto(analysis) results = {0};
    call->report_to_output = true;
    TRY(plot_check(call, error));
    TRY(open_network(call, 0, &network, error));
    TRY(analysis_run(call, network, &results, call->report, error));
    if (option_text(call, "certificate") && !weft_report_find(call->report, "bisection"))
        return weft_fail(error, WEFT_INVALID, "--certificate needs bisection among --only");
    return plot_write(call, call->report, error);
}

const struct command analyze_command = {
    .name = "analyze",
    .arguments = "NET",
    .least_arguments = 1,
    .summary = "Measure a network's distances, bisection, throughput, resilience and cost",
    .example = "'torus(8, 8)' --only distance",
    .result = "[network] and [analysis]",
    .options = {analysis_options, analyze_options, throughput_options, trial_options,
                catalogue_options, plot_options, bandwidth_options, network_options},
    .run = run_analyze,
};
