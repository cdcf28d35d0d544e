/* weft multicast: plans groups, proves them together with unicast, and writes their tables. */
#include "analysis/reports/multicast.h"

#include "analysis/commands/commands.h"
#include "analysis/options/members.h"
#include "analysis/options/multicast.h"
#include "analysis/options/multicast_traffic.h"
#include "analysis/options/router.h"
#include "analysis/reports/json.h"
#include "analysis/reports/legacy.h"
#include "analysis/reports/schemes.h"
#include "analysis/reports/sheet.h"
#include "analysis/request/destination.h"

#include <limits.h>

/* The text lists no more groups than this, and the hops of one group only if they are this few. */
enum {
    MOST_LINES = 40
};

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
    if (call->argument_count > 1 && !to)
        return weft_fail(error, WEFT_INVALID,
                         "unexpected argument '%s'" REMEDY
                         "put quotes round a call, and --to before the destinations",
                         call->arguments[1]);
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

/* In "--to A B C" only A is the option's value; B and C arrive as arguments after NET. */
static weft_status add_named_group(const weft_request *call, const weft_network *network,
                                   weft_groups *groups, weft_error *error)
{
    uint32_t source;
    TRY(weft_vertex_find(network, option_text(call, "source"), &source, error));
    if (option_flag(call, "broadcast"))
        return weft_groups_add_broadcast(groups, "broadcast", source, error);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    TRY(find_members(network, option_list(call, "to"), members, error));
    TRY(find_members(network, (const char *const *)call->arguments + 1, members, error));
    return weft_groups_add(groups, "0", source, &g_array_index(members, uint32_t, 0), members->len,
                           error);
}

static json_t *worm_json(const weft_network *network, const weft_group *group,
                         const weft_worm *worm)
{
    json_t *delivers = json_array(), *hops = json_array();
    for (size_t i = 0; i < worm->hop_count; i++) {
        const weft_worm_hop *hop = &worm->hops[i];
        weft_channel channel = weft_network_channel(network, hop->hop.channel);
        json_t *after = hop->after == WEFT_NONE ? json_null() : json_integer(hop->after);
        json_array_append_new(
            hops, json_pack("{so si si so}", "from", json_vertex(network, channel.from), "port",
                            (int)channel.from_port, "vc", (int)hop->hop.vc, "after", after));
        if (hop->delivers)
            json_array_append_new(delivers, json_vertex(network, channel.to));
    }
    return json_pack("{so sb si so so so}", "group", json_text(group->name), "shared",
                     group->source == WEFT_NONE, "step", (int)worm->step, "source",
                     json_vertex(network, worm->source), "delivers", delivers, "hops", hops);
}

static json_t *worms_json(const weft_network *network, const weft_groups *groups,
                          const weft_multicast *plan)
{
    json_t *worms = json_array();
    const weft_worm *worm;
    for (size_t w = 0; (worm = weft_multicast_worm(plan, w)); w++)
        json_array_append_new(worms, worm_json(network, weft_groups_at(groups, worm->group), worm));
    return worms;
}

static void append_hops(const weft_network *network, const weft_worm *worm, GString *text)
{
    g_autoptr(sheet) table = sheet_create("rrlrrl");
    sheet_row(table, "Hop\tAfter\tFrom\tPort\tVC\tTo");
    for (size_t i = 0; i < worm->hop_count; i++) {
        const weft_worm_hop *hop = &worm->hops[i];
        weft_channel channel = weft_network_channel(network, hop->hop.channel);
        sheet_row(table, "%zu", i);
        if (hop->after == WEFT_NONE)
            sheet_cell(table, "-");
        else
            sheet_cell(table, "%u", hop->after);
        sheet_cell(table, "%s", weft_vertex_name(network, channel.from));
        sheet_cell(table, "%u", channel.from_port);
        sheet_cell(table, "%u", hop->hop.vc);
        sheet_cell(table, "%s", weft_vertex_name(network, channel.to));
        sheet_cell(table, "%s", hop->delivers ? "delivers" : "");
    }
    sheet_append_to(table, text);
}

static void append_groups(const weft_network *network, const weft_groups *groups,
                          const weft_multicast *plan, GString *text)
{
    g_autoptr(sheet) table = sheet_create("llr");
    sheet_row(table, "Group\tSource\tMembers\tChannels");
    size_t count = weft_multicast_get_verdict(plan)->groups, w = 0;
    for (size_t g = 0; g < MIN(count, MOST_LINES); g++) {
        const weft_group *group = weft_groups_at(groups, g);
        const weft_worm *worm;
        size_t channels = 0;
        for (; (worm = weft_multicast_worm(plan, w)) && worm->group == g; w++)
            channels += worm->hop_count;
        g_autofree char *name = g_strdelimit(g_strdup(group->name), "\t\n", ' ');
        sheet_row(table, "%s", name);
        sheet_cell(table, "%s",
                   group->source == WEFT_NONE ? "any member"
                                              : weft_vertex_name(network, group->source));
        sheet_cell(table, "%zu", group->member_count);
        sheet_cell(table, "%zu", channels);
    }
    sheet_append_to(table, text);
    if (count > MOST_LINES)
        g_string_append_printf(text, "and %zu more; --json gives them all\n", count - MOST_LINES);
}

static void append_details(const weft_network *network, const weft_table *table,
                           const weft_groups *groups, const weft_multicast *plan, GString *text)
{
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    text_fact(text, "Unicast engine", "%s", weft_table_engine(table));
    if (verdict->shared_vc != WEFT_NONE)
        text_fact(text, "Shared groups", "on VC %u, %s", verdict->shared_vc,
                  verdict->shared_vc < MAX(weft_table_verdict(table)->vcs, 1)
                      ? "which unicast uses too"
                      : "a further class, since they could deadlock with unicast on its own");
    failed_endpoints_append_text(text, network);
    vc_advice_append_text(text, table);
    g_string_append_c(text, '\n');
    if (verdict->groups == 1 && verdict->worms == 1 && verdict->channels <= MOST_LINES)
        append_hops(network, weft_multicast_worm(plan, 0), text);
    else
        append_groups(network, groups, plan, text);
}

static weft_status report(weft_request *call, const weft_network *network, const weft_table *table,
                          const weft_groups *groups, const weft_multicast *plan, weft_error *error)
{
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    if (option_flag(call, "json")) {
        multicast_fill_json(call->json, plan, network, table);
        json_object_set_new(call->json, "worms", worms_json(network, groups, plan));
        failed_endpoints_fill_json(call->json, network);
        vc_advice_fill_json(call->json, table);
    }
    if (!verdict->safe) {
        if (!tables_are_printed(call))
            multicast_append_text(call->text, plan);
        return weft_fail(error, WEFT_INFEASIBLE, "%s", verdict->problem);
    }
    if (tables_are_printed(call)) {
        TRY(check_timing_options(call, table, plan, error));
    } else {
        multicast_append_text(call->text, plan);
        TRY(report_latency(call, network, table, plan, error));
        append_details(network, table, groups, plan, call->text);
    }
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
        return compare_schemes(call, network, table, groups, error);
    TRY(plan_multicast(call, table, groups, &plan, error));
    return report(call, network, table, groups, plan, error);
}

const struct command multicast_command = {
    .name = "multicast",
    .arguments = "NET",
    .least_arguments = 1,
    .most_arguments = INT_MAX,
    .summary = "Plan multicast and prove it deadlock-free together with unicast",
    .example = "'mesh(6, 6)' --source 'n[3,2]' --to 'n[0,0]' 'n[4,5]' 'n[5,1]'",
    .options = {options, scheme_options, proof_options, group_options, multicast_cost_options,
                router_options, delay_options, bandwidth_options, network_options, engine_options,
                table_options},
    .run = run,
};
