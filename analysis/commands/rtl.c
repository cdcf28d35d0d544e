/* weft rtl: the network as Verilog. */
#include "analysis/commands/commands.h"
#include "analysis/options/barrier.h"
#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/reports/gates.h"
#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/multicast.h"
#include "analysis/reports/sheet.h"
#include "analysis/reports/technology.h"
#include "analysis/request/destination.h"

#include <limits.h>

static const struct option rtl_options[] = {
    {"only", WEFT_OPTION_TEXT, "VERTEX", "Write this one router, without the network around it"},
    {"unsafe", WEFT_OPTION_FLAG, NULL, "Accept a routing that is not proven safe"},
    {0},
};

static void report(weft_request *call, const weft_network *network, const weft_table *table,
                   const weft_rtl_options *options, const weft_router_spec *spec)
{
    const char *folder = option_text(call, "output");
    bool safe = weft_table_verdict(table)->safe;
    g_autofree char *top = options->only == WEFT_NONE
                               ? g_strdup("weft_network")
                               : g_strdup_printf("weft_router_%u", options->only);
    json_object_set_new(call->json, "engine", json_text(weft_table_engine(table)));
    json_object_set_new(call->json, "safe", json_boolean(safe));
    json_object_set_new(call->json, "folder", json_text(folder));
    json_object_set_new(call->json, "top", json_text(top));
    text_fact(call->text, "Network", "%s", weft_network_name(network));
    technology_append_text(call->text, spec->technology);
    spec_fill_json(call->json, spec);
    if (!option_flag(call, "synthesize"))
        spec_append_text(call->text, spec);
    text_fact(call->text, "Routing", "%s, %s", weft_table_engine(table),
              safe ? "proven deadlock-free" : "NOT SAFE");
    if (safe)
        text_conditions(call->text, weft_table_verdict(table)->assumes);
    json_object_set_new(call->json, "assumes", json_conditions(weft_table_verdict(table)->assumes));
    legacy_failed_endpoints(call, network);
    legacy_vc_advice(call, table);
    text_fact(call->text, "Verilog", "in %s, with top module %s", folder, top);
    text_fact(call->text, "Test it",
              "there, with: iverilog -g2005 -o sim *.v test/weft_network_tb.v && vvp sim");
}

static weft_status add_multicast(weft_request *call, const weft_network *network,
                                 const weft_table *table, weft_groups **groups,
                                 weft_multicast **plan, weft_error *error)
{
    if (!option_text(call, "groups")) {
        if (option_text(call, "scheme") || option_integer(call, "ejection", 0) ||
            option_flag(call, "tokens"))
            return weft_fail(error, WEFT_INVALID,
                             "--scheme, --ejection and --tokens are for multicast" REMEDY
                             "name its groups with --groups FILE");
        return WEFT_OK;
    }
    TRY(open_groups(call, network, groups, error));
    return plan_multicast(call, table, *groups, plan, error);
}

static void report_multicast(weft_request *call, const weft_network *network,
                             const weft_table *table, const weft_multicast *plan)
{
    json_t *multicast = json_object();
    multicast_fill_json(multicast, plan, network, table);
    json_object_set_new(call->json, "multicast", multicast);
    multicast_append_text(call->text, plan);
    text_fact(call->text, "Worms", "their addresses are in weft_worms.vh");
}

static weft_status synthesize(weft_request *call, const weft_table *table,
                              const weft_rtl_options *options, weft_error *error)
{
    if (options->multicast || options->barrier || options->only != WEFT_NONE)
        return weft_fail(error, WEFT_INVALID,
                         "--synthesize measures a whole network's unicast routers; it does not "
                         "go with --groups, --barrier or --only");
    g_autoptr(weft_gates) gates = NULL;
    TRY(weft_synthesize_gates(table, options->hardware, option_text(call, "liberty"), &gates,
                              error));
    json_t *object = json_object();
    gates_to_json(gates, object);
    json_object_set_new(call->json, "gates", object);
    gates_to_text(gates, call->text);
    gate_parts_to_text(gates, call->text);
    return WEFT_OK;
}

static weft_status run(weft_request *call, weft_error *error)
{
    const char *folder = option_text(call, "output");
    if (is_standard_output(folder) || !*folder)
        return weft_fail(error, WEFT_INVALID,
                         "rtl writes several files" REMEDY "name a folder with -o");
    g_autoptr(weft_network) network = NULL;
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_collective) barrier = NULL;
    TRY(open_network(call, 0, &network, error));
    json_object_set_new(call->json, "network", json_text(weft_network_name(network)));
    technology_fill_json(call->json, weft_network_technology(network));
    weft_router_options hardware;
    TRY(read_hardware_options(call, &hardware, error));
    weft_rtl_options options = WEFT_RTL_OPTIONS_INIT;
    options.context = &call->context;
    options.hardware = &hardware;
    options.unsafe = option_flag(call, "unsafe");
    if (option_text(call, "only"))
        TRY(weft_vertex_find(network, option_text(call, "only"), &options.only, error));
    TRY(read_barrier_options(call, network, &barrier, error));
    options.barrier = barrier;
    TRY(open_table(call, network, &table, error));
    g_autoptr(weft_groups) groups = NULL;
    g_autoptr(weft_multicast) plan = NULL;
    TRY(add_multicast(call, network, table, &groups, &plan, error));
    options.multicast = plan;
    TRY(weft_rtl_write(table, &options, folder, call->output, error));
    weft_router_spec spec;
    TRY(weft_rtl_get_spec(table, &options, &spec, error));
    report(call, network, table, &options, &spec);
    if (plan)
        report_multicast(call, network, table, plan);
    if (barrier)
        report_barrier(call, network, barrier);
    return option_flag(call, "synthesize") ? synthesize(call, table, &options, error) : WEFT_OK;
}

const struct command rtl_command = {
    .name = "rtl",
    .arguments = "NET",
    .least_arguments = 1,
    .most_arguments = INT_MAX,
    .summary = "Write the network as Verilog, with a test bench",
    .example = "'mesh(4, 4)' --vcs 2 --buffer 4 --flit-bits 32 -o rtl",
    .options = {router_options, vc_options, circuit_options, shuffle_options, rtl_options,
                synthesis_options, group_options, scheme_options, barrier_options, engine_options,
                table_options, bandwidth_options, network_options},
    .run = run,
};
