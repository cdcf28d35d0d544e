/* weft rtl: the network as Verilog. */
#include "analysis/commands/commands.h"
#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/reports/gates.h"
#include "analysis/reports/multicast.h"
#include "analysis/reports/routing.h"
#include "analysis/request/destination.h"

#define FIGURE_GROUP "rtl"

static const struct option rtl_options[] = {
    {"only", WEFT_OPTION_TEXT, "VERTEX", "Write this one router, without the network around it"},
    {"barrier", WEFT_OPTION_FLAG, NULL, "Add barrier units, their registers and a C header"},
    {0},
};

static void report_verilog(weft_request *call, const weft_network *network, const weft_table *table,
                           const weft_rtl_options *options, const weft_router_spec *spec)
{
    weft_report *report = call->report;
    const weft_verdict *verdict = weft_table_verdict(table);
    report_hardware(report, spec);
    report_routing_briefly(report, table);
    report_proof(report, verdict->deadlock_free, verdict->method, verdict->assumes);
    report_failed_endpoints(report, network);
    g_autofree char *top = options->only == WEFT_NONE
                               ? g_strdup("weft_network")
                               : g_strdup_printf("weft_router_%u", options->only);
    REPORT_TEXT(report, option_text(call, "output"), "folder", "Verilog", "Where the files are");
    REPORT_TEXT(report, top, "top", "top module", .detail = true);
    report_note(report, "Test it",
                "there, with: iverilog -g2005 -o sim *.v test/weft_network_tb.v && vvp sim");
}

static weft_status add_multicast(weft_request *call, const weft_network *network,
                                 const weft_table *table, weft_groups **groups,
                                 weft_multicast **plan, weft_error *error)
{
    if (!option_text(call, "groups")) {
        if (options_given(call, scheme_options))
            return weft_fail(error, WEFT_INVALID,
                             "--scheme, --ejection and --tokens are for multicast" REMEDY
                             "name its groups with --groups FILE");
        return WEFT_OK;
    }
    TRY(open_groups(call, network, groups, error));
    return plan_multicast(call, table, *groups, plan, error);
}

static void report_barrier(weft_report *report, const weft_network *network,
                           const weft_collective *plan)
{
    const weft_collective_summary *summary = weft_collective_get_summary(plan);
    weft_report *barrier = REPORT_SECTION(report, "barrier", "Barrier", "Only with --barrier");
    report_say(barrier, "see weft_barrier.h and test/weft_barrier_tb.v");
    REPORT_NUMBER(barrier, summary->members, "barrier.members", "members", "How many take part");
    REPORT_VERTEX(barrier, network, summary->root, "barrier.root", "root", "The router at the top");
    REPORT_NUMBER(barrier, summary->inward_depth, "barrier.inward_depth", NULL,
                  "Hops between routers, from the farthest member to the root");
    REPORT_NUMBER(barrier, summary->outward_depth, "barrier.outward_depth", NULL,
                  "The same on the way back");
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
    report_gates(REPORT_SECTION(call->report, "gates", "", "With --synthesize: the [gate count]",
                                .apart = true),
                 gates);
    return WEFT_OK;
}

static weft_status find_lone_router(weft_request *call, const weft_network *network,
                                    weft_rtl_options *options, weft_error *error)
{
    const char *name = option_text(call, "only"), *port = options->hardware->port;
    if (!name)
        return WEFT_OK;
    if (option_text(call, "protocol") || (port && g_ascii_strcasecmp(port, weft_port_info(0).name)))
        return weft_fail(error, WEFT_INVALID,
                         "a lone router has no endpoint ports" REMEDY
                         "leave out --only, or --port and --protocol");
    return weft_vertex_find(network, name, &options->only, error);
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
    report_network_name(call->report, network);
    report_technology(call->report, weft_network_technology(network));
    weft_router_options hardware;
    TRY(read_hardware_options(call, &hardware, error));
    weft_rtl_options options = WEFT_RTL_OPTIONS_INIT;
    options.context = &call->context;
    options.hardware = &hardware;
    options.unsafe = option_flag(call, "unsafe");
    TRY(find_lone_router(call, network, &options, error));
    TRY(check_further_members(call, "members", error));
    if (option_flag(call, "barrier"))
        TRY(plan_collective(call, network, "barrier", NULL, &barrier, error));
    else if (options_given(call, collective_options))
        return weft_fail(error, WEFT_INVALID,
                         "--members, --root, --shape and --fan-in need --barrier");
    options.barrier = barrier;
    TRY(open_table(call, network, &table, error));
    g_autoptr(weft_groups) groups = NULL;
    g_autoptr(weft_multicast) plan = NULL;
    TRY(add_multicast(call, network, table, &groups, &plan, error));
    options.multicast = plan;
    TRY(weft_rtl_write(table, &options, folder, call->output, error));
    weft_router_spec spec;
    TRY(weft_rtl_get_spec(table, &options, &spec, error));
    report_verilog(call, network, table, &options, &spec);
    if (plan) {
        report_multicast_section(call->report, plan);
        report_note(call->report, "Worms", "their addresses are in weft_worms.vh");
    }
    if (barrier)
        report_barrier(call->report, network, barrier);
    return option_flag(call, "synthesize") ? synthesize(call, table, &options, error) : WEFT_OK;
}

const struct command rtl_command = {
    .name = "rtl",
    .arguments = "NET",
    .least_arguments = 1,
    .most_arguments = G_MAXINT,
    .summary = "Write the network as Verilog, with a test bench",
    .example = "'mesh(4, 4)' --vcs 2 --buffer 4 --flit-bits 32 -o rtl",
    .result = "[network], [hardware], [proof], and `engine`, `safe` and `more_vcs` of [routing]",
    .options = {router_options, vc_options, allocator_options, circuit_options, shuffle_options,
                port_options, protocol_options, rtl_options, unsafe_options, synthesis_options,
                group_options, scheme_options, collective_options, engine_options, table_options,
                bandwidth_options, network_options},
    .run = run,
};
