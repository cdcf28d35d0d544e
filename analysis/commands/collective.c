/* weft collective: embeds a tree in the routers, and times it against software. */
#include "analysis/reports/collective.h"

#include "analysis/commands/commands.h"
#include "analysis/options/link.h"
#include "analysis/options/collective.h"
#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/request/destination.h"

#include <limits.h>

static const struct option own_options[] = {
    {"group", WEFT_OPTION_TEXT, "NAME", "Which of --groups has the members, if there are several"},
    {"source", WEFT_OPTION_TEXT, "V", "A broadcast's sender (default: the nearest to the root)"},
    {"format", WEFT_OPTION_TEXT, "FORMAT", "Write the port masks, to -o or else to standard output",
     .choices = weft_collective_writer_info},
    {0},
};

static const struct option timing_options[] = {
    {"software", WEFT_OPTION_TEXT, "NAME", "Compare with this algorithm alone",
     .choices = weft_collective_algorithm_info, FIELD(weft_collective_timing_options, algorithm)},
    {"flits", WEFT_OPTION_INTEGER, "N", "Payload of a broadcast or an allreduce (default 1)", 1,
     65536, FIELD(weft_collective_timing_options, flits)},
    {"repeat", WEFT_OPTION_INTEGER, "N", "Operations, back to back (default 1)", 1, 100000, FIELD(weft_collective_timing_options, repeat)},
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
    TRY(check_further_members(call, "members", error));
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

static weft_status plan_trees(const weft_request *call, const weft_network *network,
                              weft_collective **plan, weft_error *error)
{
    const char *path = option_text(call, "groups");
    if (!path)
        return plan_collective(call, network, call->arguments[0], NULL, plan, error);
    g_autoptr(weft_groups) groups = NULL;
    TRY(open_groups(call, network, &groups, error));
    if (!option_text(call, "group") && weft_groups_at(groups, 1))
        return weft_fail(error, WEFT_INVALID,
                         "%s has several groups" REMEDY "choose one, as in --group '%s'", path,
                         weft_groups_at(groups, 0)->name);
    size_t index;
    TRY(choose_group(call, groups, &index, error));
    return plan_collective(call, network, call->arguments[0], weft_groups_at(groups, index), plan, error);
}

static weft_status read_timing_options(const weft_request *call, double clock_ghz,
                                       weft_collective_timing_options *options, weft_error *error)
{
    *options = (weft_collective_timing_options)WEFT_COLLECTIVE_TIMING_OPTIONS_INIT;
    options->context = &call->context;
    options_fill(call, timing_options, options);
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
    struct timed_collective timed = {
        .network = network,
        .plan = plan,
        .table = table,
        .setup = weft_simulator_get_setup(simulator),
        .options = &options,
        .timing = timing,
        .fan_in_limited = option_integer(call, "fan-in", 0) != 0,
    };
    TRY(weft_check_clock(table, &routers, &timed.reached_ghz, error));
    report_collective(call->report, &timed, report_needs_all_keys(call));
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
    .result = "[network], [proof], the clock of [router], and `more_vcs` of [routing]",
    .options = {collective_options, group_options, own_options, timing_options, router_options, vc_options, delay_options,
                pipeline_options, link_options, engine_options, table_options, network_options},
    .run = run,
};
