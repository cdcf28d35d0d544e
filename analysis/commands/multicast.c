/* weft multicast: plans groups, proves them together with unicast, and writes their tables. */
#include "analysis/reports/multicast.h"

#include "analysis/commands/commands.h"
#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/options/traffic.h"
#include "analysis/reports/routing.h"
#include "analysis/reports/schemes.h"
#include "analysis/request/destination.h"
#include "multicast/plan.h"
#include "network/short_names.h"

#include <math.h>

#define FIGURE_GROUP "multicast"

enum {
    MOST_ROWS = 40
};

static const struct option options[] = {
    {"source", WEFT_OPTION_TEXT, "V", "The vertex that sends, by name or endpoint number"},
    {"to", WEFT_OPTION_LIST, "V...",
     "Those that receive: names, endpoint numbers, or ranges as 0-15"},
    {"broadcast", WEFT_OPTION_FLAG, NULL, "Send to every other working endpoint"},
    {"format", WEFT_OPTION_TEXT, "FORMAT", "Write the tables, to -o or else to standard output",
     .choices = weft_multicast_writer_info},
    {"switching", WEFT_OPTION_TEXT, "NAME", "When a packet may move on (default: the scheme's own)",
     .choices = weft_switching_info},
    {"vcs", WEFT_OPTION_INTEGER, "MAX", "Use at most this many VC classes, unicast's included", 1,
     256},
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
    TRY(vertex_find_typed(network, option_text(call, "source"), &source, error));
    if (option_flag(call, "broadcast"))
        return weft_groups_add_broadcast(groups, "broadcast", source, error);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    TRY(read_members(call, "to", network, members, error));
    return weft_groups_add(groups, "0", source, &g_array_index(members, uint32_t, 0), members->len,
                           error);
}

static void report_worm_hop(weft_report *row, const weft_network *network, const weft_worm_hop *hop)
{
    const struct channel *channel = &network->channels[hop->hop.channel];
    REPORT_NUMBER(row, hop->after == WEFT_NONE ? NAN : (double)hop->after, "worms[].hops[].after",
                  "After", "The index of the hop that feeds this one, or null at the source");
    REPORT_VERTEX(row, network, channel->from, "worms[].hops[].from", "From",
                  "The vertex it leaves");
    REPORT_NUMBER(row, channel->from_port, "worms[].hops[].port", "Port", "Its port there");
    REPORT_NUMBER(row, hop->hop.vc, "worms[].hops[].vc", "VC");
}

static void report_worms(weft_report *report, const weft_multicast *plan)
{
    const weft_network *network = plan->network;
    weft_report *worms = REPORT_LIST(
        report, "worms", NULL, "A worm is one packet with all the copies that routers make of it");
    for (const weft_worm *worm; (worm = weft_multicast_worm(plan, weft_report_count(worms)));) {
        weft_report *row = report_row(worms);
        REPORT_TEXT(row, worm_group(plan, worm)->name, "worms[].group", NULL, "Its group's name");
        REPORT_FLAG(row, is_shared(worm_group(plan, worm)), "worms[].shared", NULL,
                    "Whether any member of the group may send");
        REPORT_NUMBER(row, worm->step, "worms[].step", NULL, "Its round, from 1");
        REPORT_VERTEX(row, network, worm->source, "worms[].source", NULL,
                      "Its sender. In a shared group, the member with the longest way to another");
        weft_report *delivers =
            REPORT_LIST(row, "worms[].delivers", NULL, "Those that take a copy");
        weft_report *hops = REPORT_LIST(row, "worms[].hops", NULL, "The channels that it takes");
        for (const weft_worm_hop *hop = worm->hops; hop < worm->hops + worm->hop_count; hop++) {
            report_worm_hop(report_row(hops), network, hop);
            if (hop->delivers)
                report_text(delivers, NULL,
                            weft_vertex_name(network, network->channels[hop->hop.channel].to));
        }
    }
}

static void report_hops(weft_report *report, const weft_network *network, const weft_worm *worm)
{
    weft_report *hops = REPORT_LIST(report, NULL, "");
    for (size_t i = 0; i < worm->hop_count; i++) {
        weft_report *row = report_row(hops);
        REPORT_NUMBER(row, i, NULL, "Hop");
        report_worm_hop(row, network, &worm->hops[i]);
        REPORT_VERTEX(row, network, network->channels[worm->hops[i].hop.channel].to, NULL, "To");
        REPORT_FLAG(row, worm->hops[i].delivers, NULL, "Delivers");
    }
}

static void report_groups(weft_report *report, const weft_multicast *plan)
{
    weft_report *groups = REPORT_LIST(report, NULL, "");
    groups->total = plan->verdict.groups;
    for (size_t g = 0, w = 0; g < MIN(plan->verdict.groups, MOST_ROWS); g++) {
        const weft_group *group = weft_groups_at(plan->groups, g);
        size_t channels = 0;
        for (; w < plan->worms.count && plan->worms.items[w].group == g; w++)
            channels += plan->worms.items[w].hop_count;
        weft_report *row = report_row(groups);
        REPORT_TEXT(row, group->name, NULL, "Group");
        REPORT_TEXT(
            row, is_shared(group) ? "any member" : weft_vertex_name(plan->network, group->source),
            NULL, "Source");
        REPORT_NUMBER(row, group->member_count, NULL, "Members");
        REPORT_NUMBER(row, channels, NULL, "Channels");
    }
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
    TRY(time_plan(call, plan, call->report, error));
    if (plan->verdict.groups == 1 && plan->verdict.worms == 1 &&
        plan->verdict.channels <= MOST_ROWS)
        report_hops(call->report, plan->network, plan->worms.items);
    else
        report_groups(call->report, plan);
    return WEFT_OK;
}

static weft_status deliver_plan(weft_request *call, const weft_multicast *plan, weft_error *error)
{
    if (!tables_are_printed(call))
        TRY(report_plan(call, plan, error));
    else if (plan->problem)
        return error_pass_on(error, plan->problem);
    else
        TRY(time_plan(call, plan, NULL, error));
    call->report_to_output = !table_format(call);
    if (call->report_to_output)
        return WEFT_OK;
    FILE *stream;
    TRY(weft_output_open(call->output, option_text(call, "output"), &stream, error));
    weft_table_write_options writing = table_writing(call);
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
    .most_arguments = G_MAXINT,
    .summary = "Plan multicast and prove it deadlock-free together with unicast",
    .example = "'mesh(6, 6)' --source 'n[3,2]' --to 'n[0,0]' 'n[4,5]' 'n[5,1]'",
    .result = "[multicast plan], the technology and failed endpoints of [network], and `more_vcs` "
              "of [routing]",
    .options = {options, scheme_options, group_options, multicast_cost_options, router_options,
                delay_options, bandwidth_options, network_options, engine_options, table_options},
    .run = run,
};
