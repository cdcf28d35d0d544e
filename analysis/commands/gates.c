#include "analysis/reports/gates.h"
#include "analysis/commands/commands.h"
#include "analysis/options/router.h"
#include "analysis/reports/routing.h"

static const struct option gates_options[] = {
    {"multicast-groups", WEFT_OPTION_INTEGER, "N", "Add multicast with room for N groups", 0,
     1 << 24, FIELD(weft_router_options, multicast_groups)},
    {"replication", WEFT_OPTION_TEXT, "DESIGN", "How routers copy multicast packets",
     .choices = weft_replication_info, FIELD(weft_router_options, replication)},
    {"ejection", WEFT_OPTION_INTEGER, "N", "Ejection channels, for forward-and-absorb (default 2)",
     1, 256, FIELD(weft_router_options, ejection)},
    {"barrier", WEFT_OPTION_FLAG, NULL, "Add a barrier unit to each router",
     FIELD(weft_router_options, barrier)},
    {"model", WEFT_OPTION_TEXT, "FILE", "Constants from 'weft calibrate' (default: OSU 0.18 µm)"},
    {0},
};

static weft_status count_gates(weft_request *call, const weft_network *network, weft_error *error)
{
    g_autoptr(weft_table) table = NULL;
    TRY(open_table(call, network, &table, error));
    weft_router_options options;
    TRY(read_hardware_options(call, &options, error));
    options_fill(call, gates_options, &options);
    if (option_text(call, "ejection") && g_strcmp0(options.replication, "forward-and-absorb"))
        return weft_fail(error, WEFT_INVALID,
                         "--ejection goes with --replication forward-and-absorb");
    g_autoptr(weft_gate_model) model = NULL;
    if (option_text(call, "model"))
        TRY(weft_gate_model_read(option_text(call, "model"), &call->context, &model, error));
    options.model = model;
    g_autoptr(weft_gates) gates = NULL;
    if (option_flag(call, "synthesize"))
        TRY(weft_synthesize_gates(table, &options, option_text(call, "liberty"), &gates, error));
    else
        TRY(weft_estimate_gates(table, &options, &gates, error));
    call->answer_is_no = !weft_table_verdict(table)->safe;
    report_routing_briefly(call->report, table);
    report_failed_endpoints(call->report, network);
    report_gates(call->report, gates);
    return WEFT_OK;
}

static weft_status run_gates(weft_request *call, weft_error *error)
{
    call->report_to_output = true;
    g_autoptr(weft_network) network = NULL;
    TRY(open_network(call, 0, &network, error));
    report_network_name(call->report, network);
    report_technology(call->report, weft_network_technology(network));
    weft_status status = count_gates(call, network, error);
    if (status == WEFT_INFEASIBLE) {
        report_undefined_keys(call->report,
                              (const char *[]){"engine", "safe", "network_gates", "routing", NULL});
        report_name(report_add(call->report, NULL, WEFT_VALUE_LIST), "routers", NULL);
    }
    return status;
}

const struct command gates_command = {
    .name = "gates",
    .arguments = "NET",
    .least_arguments = 1,
    .summary = "Estimate the routers' gate counts",
    .example = "'mesh(8, 8)' --vcs 2 --buffer 4 --flit-bits 32",
    .result = "[network], [gate count], and `engine`, `safe` and `more_vcs` of [routing]",
    .options = {router_options, vc_options, allocator_options, circuit_options, shuffle_options,
                port_options, protocol_options, gates_options, synthesis_options, engine_options,
                table_options, bandwidth_options, network_options},
    .run = run_gates,
};
