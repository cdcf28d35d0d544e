#include "analysis/commands/commands.h"
#include "analysis/plots/plots.h"
#include "analysis/reports/analysis.h"

static weft_status run_analyze(weft_request *call, weft_error *error)
{
    g_autoptr(weft_network) network = NULL;
    g_auto(analysis) results = {0};
    call->report_to_output = true;
    TRY(plot_check(call, error));
    TRY(open_network(call, 0, &network, error));
    TRY(analysis_run(call, network, &results, error));
    analysis_to_json(&results, call->json);
    if (option_text(call, "certificate") && !json_object_get(call->json, "bisection"))
        return weft_fail(error, WEFT_INVALID, "--certificate needs bisection among --only");
    analysis_to_text(&results, call->text);
    return plot_write(call, call->json, error);
}

const struct command analyze_command = {
    .name = "analyze",
    .arguments = "NET",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Measure a network's distances, bisection, throughput, resilience and cost",
    .example = "'torus(8, 8)' --only distance",
    .options = {analysis_options, bisection_options, throughput_options, trial_and_cost_options,
                plot_options, bandwidth_options, network_options},
    .run = run_analyze,
};
