/* weft multicast: plans groups, proves them together with unicast, and writes their tables. */
#include "analysis/reports/multicast.h"

#include "analysis/commands/commands.h"
#include "analysis/options/members.h"
#include "analysis/options/multicast.h"
#include "analysis/options/multicast_traffic.h"
#include "analysis/options/router.h"
#include "analysis/reports/routing.h"
#include "analysis/reports/schemes.h"
#include "analysis/reports/worms.h"
#include "analysis/request/destination.h"
#include "multicast/plan.h"

#include <limits.h>

static const struct option options[] = {
    {"source", WEFT_OPTION_TEXT, "V", "The vertex that sends, by name or endpoint number"},
    {"to", WEFT_OPTION_LIST, "V...",
     "Those that receive: names, endpoint numbers, or ranges as 0-15"},
    {"broadcast", WEFT_OPTION_FLAG, NULL, "Send to every other working endpoint"},
    {"format", WEFT_OPTION_TEXT, "FORMAT", "Write the tables, to -o or else to standard output",
     .choices = weft_multicast_writer_info},
    {0},
};

static weft_status check_usage(const weft_request *call, weft_error *error)
{
    bool source = option_text(call, "source"), to = option_list(call, "to");
    bool broadcast = option_flag(call, "broadcast"), file = option_text(call, "groups");
    TRY(check_further_members(call, "to", error));
    if (file && (source || to || broadcast))
        return weft_fail(error, WEFT_INVALID,
                         "--groups names the sources and members itself" REMEDY
                         "leave out --source, --to and --broadcast");
    if (!file && (!source || to == broadcast))
        return weft_fail(error, WEFT_INVALID,
                         "multicast needs --source with either --to or --broadcast, or else "
                         "--groups FILE, as in: weft multicast %s",
                         call->command->example);
    return WEFT_OK;
}

static weft_status add_named_group(const weft_request *call, const weft_network *network,
                                   weft_groups *groups, weft_error *error)
{
    uint32_t source;
    TRY(weft_vertex_find(network, option_text(call, "source"), &source, error));
    if (option_flag(call, "broadcast"))
        return weft_groups_add_broadcast(groups, "broadcast", source, error);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    TRY(read_members(call, "to", network, members, error));
    return weft_groups_add(groups, "0", source, &g_array_index(members, uint32_t, 0), members->len,
                           error);
}

static weft_status report_plan(weft_request *call, const weft_multicast *plan, weft_error *error)
{
    report_multicast(call->report, plan);
    report_failed_endpoints(call->report, plan->network);
    report_vc_advice(call->report, plan->table);
    if (report_needs_all_keys(call))
        report_worms(call->report, plan);
    if (plan->problem) {
        report_show_only(call->report, (const char *const[]){"cycle", NULL});
        return error_pass_on(error, plan->problem);
    }
    TRY(report_latency(call, plan, error));
    report_worm_summary(call->report, plan);
    return WEFT_OK;
}

static weft_status deliver_plan(weft_request *call, const weft_multicast *plan, weft_error *error)
{
    if (!tables_are_printed(call))
        TRY(report_plan(call, plan, error));
    else if (plan->problem)
        return error_pass_on(error, plan->problem);
    else
        TRY(check_timing_options(call, plan, error));
    call->report_to_output = !table_format(call);
    if (call->report_to_output)
        return WEFT_OK;
    FILE *stream;
    TRY(weft_output_open(call->output, option_text(call, "output"), &stream, error));
    weft_table_write_options writing = WEFT_TABLE_WRITE_OPTIONS_INIT;
    writing.format = table_format(call);
    return weft_multicast_write(plan, &writing, stream, error);
}

static weft_status run(weft_request *call, weft_error *error)
{
    g_autoptr(weft_network) network = NULL;
    g_autoptr(weft_groups) groups = NULL;
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_multicast) plan = NULL;
    TRY(check_usage(call, error));
    if (tables_are_printed(call))
        TRY(refuse_json_beside(call, "the table", error));
    TRY(open_network(call, 0, &network, error));
    if (option_text(call, "groups")) {
        TRY(open_groups(call, network, &groups, error));
    } else {
        groups = weft_groups_create(network);
        TRY(add_named_group(call, network, groups, error));
    }
    TRY(open_table(call, network, &table, error));
    if (!g_strcmp0(option_text(call, "scheme"), "all"))
        return compare_schemes(call, table, groups, error);
    TRY(plan_multicast(call, table, groups, &plan, error));
    return deliver_plan(call, plan, error);
}

const struct command multicast_command = {
    .name = "multicast",
    .arguments = "NET",
    .least_arguments = 1,
    .most_arguments = INT_MAX,
    .summary = "Plan multicast and prove it deadlock-free together with unicast",
    .example = "'mesh(6, 6)' --source 'n[3,2]' --to 'n[0,0]' 'n[4,5]' 'n[5,1]'",
    .result = "[multicast plan], the technology and failed endpoints of [network], and `more_vcs` of [routing]",
    .options = {options, scheme_options, proof_options, group_options, multicast_cost_options,
                router_options, delay_options, bandwidth_options, network_options, engine_options,
                table_options},
    .run = run,
};
