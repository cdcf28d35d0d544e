/* weft collective: embeds a tree in the routers, and times it against software. */
#include "analysis/reports/collective.h"

#include "analysis/commands/commands.h"
#include "analysis/options/link.h"
#include "analysis/options/members.h"
#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/reports/multicast.h"
#include "analysis/request/destination.h"

#include <limits.h>

static const struct option tree_options[] = {
    {"members", WEFT_OPTION_LIST, "V...",
     "Names, endpoint numbers, or ranges as 0-15 (default: all)"},
    {"groups", WEFT_OPTION_TEXT, "FILE", "Take the members from CSV: group,source,member"},
    {"group", WEFT_OPTION_TEXT, "NAME", "Which group, if the file has several"},
    {"source", WEFT_OPTION_TEXT, "V", "A broadcast's sender (default: the nearest to the root)"},
    {"root", WEFT_OPTION_TEXT, "V", "The router at the top (default: one of least depth)"},
    {"shape", WEFT_OPTION_TEXT, "NAME", "The tree", .choices = weft_collective_shape_info},
    {"fan-in", WEFT_OPTION_INTEGER, "N", "The most routers that are children of one router", 1,
     65535},
    {"format", WEFT_OPTION_TEXT, "FORMAT", "Write the port masks, to -o or else to standard output",
     .choices = weft_collective_writer_info},
    {0},
};

static const struct option timing_options[] = {
    {"software", WEFT_OPTION_TEXT, "NAME", "Compare with this algorithm alone",
     .choices = weft_collective_algorithm_info},
    {"flits", WEFT_OPTION_INTEGER, "N", "Payload of a broadcast or an allreduce (default 1)", 1,
     65536},
    {"repeat", WEFT_OPTION_INTEGER, "N", "Operations, back to back (default 1)", 1, 100000},
    {"skew", WEFT_OPTION_TEXT, "TIME", "Members enter at random within this: cycles, or as 2us"},
    {"call-cost", WEFT_OPTION_TEXT, "TIME",
     "To enter, in hardware and software (default 50ns; on a chip, 1)"},
    {"write-cost", WEFT_OPTION_TEXT, "TIME",
     "Hardware's time to write to the unit (default 200ns; on a chip, 2)"},
    {"poll-cost", WEFT_OPTION_TEXT, "TIME",
     "Hardware's time to see the result (default 300ns; on a chip, 2)"},
    {"startup", WEFT_OPTION_TEXT, "TIME",
     "Software's time to start a message (default 500ns; on a chip, 4)"},
    {"receive", WEFT_OPTION_TEXT, "TIME",
     "Software's time to receive one (default 500ns; on a chip, 4)"},
    {0},
};

static weft_status check_usage(const weft_request *call, weft_error *error)
{
    bool members = option_list(call, "members"), file = option_text(call, "groups");
    if (call->argument_count > 2 && !members)
        return weft_fail(error, WEFT_INVALID,
                         "unexpected argument '%s'" REMEDY
                         "put quotes round a call, and --members before the members",
                         call->arguments[2]);
    if (members && file)
        return weft_fail(error, WEFT_INVALID, "give --members or --groups, not both");
    if (option_text(call, "group") && !file)
        return weft_fail(error, WEFT_INVALID, "--group names a group in --groups FILE");
    if (tables_are_printed(call))
        TRY(refuse_json_beside(call, "the masks", error));
    for (size_t i = 0; weft_collective_operation_info(i).name; i++) {
        if (g_ascii_strcasecmp(call->arguments[0], weft_collective_operation_info(i).name) == 0)
            return WEFT_OK;
    }
    return weft_fail(error, WEFT_INVALID,
                     "the operation comes first, and is barrier, broadcast or allreduce, not '%s'",
                     call->arguments[0]);
}

static weft_status add_group(const weft_request *call, const weft_network *network, GArray *members,
                             uint32_t *source, weft_error *error)
{
    g_autoptr(weft_groups) groups = NULL;
    const char *path = option_text(call, "groups"), *name = option_text(call, "group");
    TRY(weft_groups_open(network, path, &call->context, &groups, error));
    if (!name && weft_groups_at(groups, 1))
        return weft_fail(error, WEFT_INVALID,
                         "%s has several groups" REMEDY "choose one, as in --group '%s'", path,
                         weft_groups_at(groups, 0)->name);
    size_t index;
    TRY(choose_group(call, groups, &index, error));
    append_group_members(weft_groups_at(groups, index), members);
    if (g_ascii_strcasecmp(call->arguments[0], "broadcast") == 0)
        *source = weft_groups_at(groups, index)->source;
    return WEFT_OK;
}

static weft_status plan_trees(const weft_request *call, const weft_network *network,
                              weft_collective **plan, weft_error *error)
{
    weft_collective_options options = WEFT_COLLECTIVE_OPTIONS_INIT;
    options.context = &call->context;
    options.operation = call->arguments[0];
    options.shape = option_text(call, "shape");
    options.fan_in = option_integer(call, "fan-in", 0);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    if (option_text(call, "groups"))
        TRY(add_group(call, network, members, &options.source, error));
    if (option_list(call, "members")) {
        /* In "--members A B C" only A is the option's value; B and C arrive as arguments. */
        TRY(find_members(network, option_list(call, "members"), members, error));
        TRY(find_members(network, (const char *const *)call->arguments + 2, members, error));
    }
    options.members = members->len ? &g_array_index(members, uint32_t, 0) : NULL;
    options.member_count = members->len;
    if (option_text(call, "source"))
        TRY(weft_vertex_find(network, option_text(call, "source"), &options.source, error));
    if (option_text(call, "root"))
        TRY(weft_vertex_find(network, option_text(call, "root"), &options.root, error));
    return weft_collective_plan(network, &options, plan, error);
}

static weft_status read_timing_options(const weft_request *call, double clock_ghz,
                                       weft_collective_timing_options *options, weft_error *error)
{
    *options = (weft_collective_timing_options)WEFT_COLLECTIVE_TIMING_OPTIONS_INIT;
    options->context = &call->context;
    options->algorithm = option_text(call, "software");
    options->flits = option_integer(call, "flits", options->flits);
    options->repeat = option_integer(call, "repeat", options->repeat);
    TRY(read_nanoseconds(call, "skew", clock_ghz, &options->skew_ns, error));
    TRY(read_nanoseconds(call, "call-cost", clock_ghz, &options->call_ns, error));
    TRY(read_nanoseconds(call, "write-cost", clock_ghz, &options->write_ns, error));
    TRY(read_nanoseconds(call, "poll-cost", clock_ghz, &options->poll_ns, error));
    TRY(read_nanoseconds(call, "startup", clock_ghz, &options->send_ns, error));
    return read_nanoseconds(call, "receive", clock_ghz, &options->receive_ns, error);
}

static weft_status simulate(weft_request *call, const weft_network *network,
                            const weft_collective *plan, weft_error *error)
{
    g_autoptr(weft_budget) budget = NULL;
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_simulator) simulator = NULL;
    g_autoptr(weft_collective_timing) timing = NULL;
    weft_simulator_options routers;
    weft_collective_timing_options options;
    TRY(read_router_options(call, &routers, error));
    TRY(read_link_options(call, network, &routers, &budget, error));
    TRY(open_table(call, network, &table, error));
    TRY(weft_simulator_create(table, &routers, &simulator, error));
    TRY(read_timing_options(call, weft_simulator_get_setup(simulator)->clock_ghz, &options, error));
    TRY(weft_collective_simulate(plan, simulator, &options, &timing, error));
    struct collective_report report = {
        .network = network,
        .plan = plan,
        .table = table,
        .setup = weft_simulator_get_setup(simulator),
        .options = &options,
        .timing = timing,
        .fan_in_limited = option_integer(call, "fan-in", 0) != 0,
    };
    TRY(weft_check_clock(table, &routers, &report.reached_ghz, error));
    if (option_flag(call, "json"))
        collective_fill_json(call->json, &report);
    collective_append_text(call->text, &report);
    return WEFT_OK;
}

static weft_status run(weft_request *call, weft_error *error)
{
    g_autoptr(weft_network) network = NULL;
    g_autoptr(weft_collective) plan = NULL;
    TRY(check_usage(call, error));
    TRY(open_network(call, 1, &network, error));
    TRY(plan_trees(call, network, &plan, error));
    call->answer_is_no = weft_collective_get_summary(plan)->deadlock_free != WEFT_PROVEN;
    call->report_to_output = !table_format(call);
    if (table_format(call)) {
        FILE *stream;
        weft_table_write_options writing = WEFT_TABLE_WRITE_OPTIONS_INIT;
        writing.format = table_format(call);
        TRY(weft_output_open(call->output, option_text(call, "output"), &stream, error));
        TRY(weft_collective_write(plan, &writing, stream, error));
    }
    return tables_are_printed(call) ? WEFT_OK : simulate(call, network, plan, error);
}

const struct command collective_command = {
    .name = "collective",
    .arguments = "barrier|broadcast|allreduce NET",
    .least_arguments = 2,
    .most_arguments = INT_MAX,
    .summary = "Combine a barrier, broadcast or allreduce in the routers, and time it",
    .example = "barrier 'mesh(8, 8)'",
    .options = {tree_options, timing_options, router_options, vc_options, delay_options,
                pipeline_options, link_options, engine_options, table_options, network_options},
    .run = run,
};
