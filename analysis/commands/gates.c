#include "analysis/reports/gates.h"
#include "analysis/commands/commands.h"
#include "analysis/options/router.h"
#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/sheet.h"
#include "analysis/reports/technology.h"

static const struct option gates_options[] = {
    {"multicast-groups", WEFT_OPTION_INTEGER, "N", "Add multicast with room for N groups", 0,
     1 << 24},
    {"replication", WEFT_OPTION_TEXT, "DESIGN", "How routers copy multicast packets",
     .choices = weft_replication_info},
    {"ejection", WEFT_OPTION_INTEGER, "N", "Ejection channels, for forward-and-absorb (default 2)",
     1, 256},
    {"barrier", WEFT_OPTION_FLAG, NULL, "Add a barrier unit to each router"},
    {"model", WEFT_OPTION_TEXT, "FILE", "Constants from 'weft calibrate' (default: OSU 0.18 µm)"},
    {0},
};

static weft_status read_multicast(const weft_request *call, weft_hardware_options *options,
                                  weft_error *error)
{
    const char *design = options->replication = option_text(call, "replication");
    if (option_text(call, "ejection") && g_strcmp0(design, "forward-and-absorb"))
        return weft_fail(error, WEFT_INVALID,
                         "--ejection goes with --replication forward-and-absorb");
    options->multicast_groups = option_integer(call, "multicast-groups", 0);
    options->ejection = option_integer(call, "ejection", options->ejection);
    return WEFT_OK;
}

static weft_status price(const weft_request *call, const weft_table *table,
                         weft_hardware_options options, weft_gates **gates, weft_error *error)
{
    const char *liberty = option_text(call, "liberty"), *path = option_text(call, "model");
    bool synthesize = option_flag(call, "synthesize");
    g_autoptr(weft_gate_model) model = NULL;
    if (path)
        TRY(weft_gate_model_read(path, &call->context, &model, error));
    options.model = model;
    return synthesize ? weft_synthesize_gates(table, &options, liberty, gates, error)
                      : weft_estimate_gates(table, &options, gates, error);
}

/* What a refusal prints: the keys that scripts rely on, without values. */
static void start_result(const weft_network *network, json_t *result)
{
    json_object_set_new(result, "network", json_text(weft_network_name(network)));
    technology_fill_json(result, weft_network_technology(network));
    json_object_set_new(result, "engine", json_null());
    json_object_set_new(result, "safe", json_null());
    json_object_set_new(result, "network_gates", json_null());
    json_object_set_new(result, "routers", json_array());
    json_object_set_new(result, "routing", json_null());
}

static weft_status run_gates(weft_request *call, weft_error *error)
{
    call->report_to_output = true;
    g_autoptr(weft_network) network = NULL;
    TRY(open_network(call, 0, &network, error));
    start_result(network, call->json);
    g_autoptr(weft_table) table = NULL;
    TRY(open_table(call, network, &table, error));
    weft_router_options options;
    TRY(read_hardware_options(call, &options, error));
    options.barrier = option_flag(call, "barrier");
    TRY(read_multicast(call, &options, error));
    g_autoptr(weft_gates) gates = NULL;
    TRY(price(call, table, options, &gates, error));

    bool safe = weft_table_verdict(table)->safe;
    call->answer_is_no = !safe;
    json_object_set_new(call->json, "engine", json_text(weft_table_engine(table)));
    json_object_set_new(call->json, "safe", json_boolean(safe));
    gates_to_json(gates, call->json);
    text_fact(call->text, "Network", "%s", weft_network_name(network));
    technology_append_text(call->text, gates->spec->technology);
    text_fact(call->text, "Routing", "%s, %u VC class%s%s", weft_table_engine(table),
              gates->classes, gates->classes == 1 ? "" : "es",
              safe ? "" : "; NOT SAFE: 'weft route' or 'weft verify' says why");
    legacy_failed_endpoints(call, network);
    legacy_vc_advice(call, table);
    gates_to_text(gates, call->text);
    gate_parts_to_text(gates, call->text);
    return WEFT_OK;
}

const struct command gates_command = {
    .name = "gates",
    .arguments = "NET",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Estimate the routers' gate counts",
    .example = "'mesh(8, 8)' --vcs 2 --buffer 4 --flit-bits 32",
    .options = {router_options, vc_options, circuit_options, shuffle_options, gates_options,
                synthesis_options, engine_options, table_options, bandwidth_options,
                network_options},
    .run = run_gates,
};
