/* weft collective: embeds a tree in the routers, and times it against software. */

#include "analysis/commands/commands.h"
#include "analysis/options/multicast.h"
#include "analysis/options/router.h"
#include "analysis/options/traffic.h"
#include "analysis/reports/router.h"
#include "analysis/reports/routing.h"
#include "analysis/request/destination.h"
#include "report/numbers.h"

#include <math.h>

static const struct option own_options[] = {
    GROUP_OPTION,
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
    {"repeat", WEFT_OPTION_INTEGER, "N", "Operations, back to back (default 1)", 1, 100000,
     FIELD(weft_collective_timing_options, repeat)},
    {"skew", WEFT_OPTION_TEXT, "TIME", "Members enter at random within this: cycles, or as 2us"},
    {"call-cost", WEFT_OPTION_TEXT, "TIME",
     "To enter, in hardware and software (default 50ns; on a chip, 1)"},
    {"write-cost", WEFT_OPTION_TEXT, "TIME",
     "Hardware's time to write to the unit (default 200ns; on a chip, 2)"},
    {"poll-cost", WEFT_OPTION_TEXT, "TIME",
     "Hardware's time to see the result (default 300ns; on a chip, 2)"},
    MESSAGE_COST_OPTIONS,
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
    if (options_given(call, load_options) && !option_text(call, "load"))
        return weft_fail(error, WEFT_INVALID,
                         "--%s describes background traffic, which needs a load" REMEDY
                         "give --load, as in --load 0.2",
                         options_given(call, load_options));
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
    return plan_collective(call, network, call->arguments[0], weft_groups_at(groups, index), plan,
                           error);
}

struct timed_collective {
    const weft_network *network;
    const weft_collective *plan;
    const weft_table *table;
    const weft_router_options *routers;
    const weft_simulator_setup *setup;
    const weft_collective_timing_options *options;
    const weft_collective_timing *timing;
    bool fan_in_limited;
};

#define FIGURE_GROUP "collective unit"

static void report_units(weft_report *list, const struct timed_collective *timed,
                         weft_collective_direction direction)
{
    const weft_collective_unit *unit;
    for (size_t u = 0; (unit = weft_collective_unit_at(timed->plan, direction, u)); u++) {
        if (unit->is_member)
            continue;
        const weft_collective_unit *parent =
            weft_collective_unit_at(timed->plan, direction, unit->parent);
        weft_report *row = report_row(list);
        REPORT_VERTEX(row, timed->network, unit->vertex, "router", NULL, "The router that has it");
        REPORT_NUMBER(row, unit->number, "unit", NULL,
                      "Its number in that router. Always 0 in a least-depth tree");
        REPORT_VERTEX(row, timed->network, parent ? parent->vertex : WEFT_NONE, "parent", NULL,
                      "Its parent's router. Null at the root, as are the next two");
        REPORT_NUMBER(row, parent ? (double)parent->number : NAN, "parent_unit", NULL,
                      "The parent's number there");
        REPORT_NUMBER(row, parent ? (double)unit->port : NAN, "parent_port", NULL,
                      "Its own port toward the parent");
        REPORT_NUMBER(row, unit->vc, "vc", NULL,
                      "The VC between the two, counted from the first that unicast does not use");
        weft_report *ports = REPORT_LIST(row, "child_ports", NULL, "Its port toward each child");
        for (uint32_t i = 0; i < unit->child_count; i++)
            report_number(
                ports, NULL,
                weft_collective_unit_at(timed->plan, direction, unit->children[i])->port_at_parent);
        REPORT_NUMBER(row, unit->depth, "depth", NULL, "Hops between it and the root");
    }
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "collective time"

static void report_time(weft_report *section, const struct timed_collective *timed,
                        const weft_collective_time *time)
{
    REPORT_TEXT(section, time->algorithm, "algorithm", "Method", "Its name, or `hardware`");
    REPORT_NUMBER(section, time->cycles, "cycles", "Cycles",
                  "From the last member's entry to the last one's exit, as a mean over the "
                  "operations");
    if (!time->left_out)
        REPORT_NUMBER(section, time->most_cycles, "most_cycles", "Longest", "The slowest of them",
                      "cycle(s)");
    REPORT_NUMBER(section, time->cycles / timed->setup->clock_ghz, "ns", "Time", "The mean again",
                  "ns");
    if (time->left_out)
        REPORT_TEXT(section, time->left_out, "left_out", "Left out",
                    "Only if the algorithm was not simulated: why");
    else if (time != timed->timing->hardware)
        REPORT_NUMBER(section, time->messages, "messages", "Messages", "Only in software");
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "collective under load"

static void report_point(weft_report *row, const struct timed_collective *timed,
                         const weft_collective_under_load *point)
{
    const weft_collective_time *time = point->time;
    REPORT_NUMBER(row, point->offered, "offered", "Load", "Flits a cycle from each sender");
    REPORT_TEXT(row, time->algorithm, "algorithm", "Method", "Its name, or `hardware`");
    REPORT_NUMBER(row, time->cycles, "cycles", "Cycles",
                  "The operation's mean time under that load, or null if it was left out");
    REPORT_TEXT(row, time->left_out, "left_out", NULL, "Null, or why it has no time");
    REPORT_NUMBER(row, time->left_out ? NAN : (double)time->most_cycles, "most_cycles", NULL,
                  "Its longest", "cycle(s)");
    REPORT_NUMBER(row, time->cycles / timed->setup->clock_ghz, "ns", NULL, "The mean again", "ns");
    REPORT_NUMBER(row, point->idle->cycles, "idle_cycles", "if idle",
                  "The mean on an idle network");
    REPORT_NUMBER(row, time->cycles / point->idle->cycles, "slowdown", NULL,
                  "`cycles` over `idle_cycles`");
    REPORT_NUMBER(row, point->window, "window_cycles", NULL,
                  "From the end of the warm-up to the last exit. The traffic is measured in it");
    REPORT_NUMBER(row, point->latency, "latency", "Packet latency",
                  "The traffic's mean, in cycles. Null if the window has no packet");
    REPORT_NUMBER(row, point->latency_alone, "latency_alone", "if alone",
                  "The same in a run without the collective");
    REPORT_NUMBER(row, point->accepted, "accepted", "Accepted",
                  "The traffic's flits that arrived, in a cycle and for each sender");
    REPORT_NUMBER(row, point->accepted_alone, "accepted_alone", "if alone",
                  "The same in a run without the collective");
    REPORT_FLAG(row, point->status == WEFT_STABLE, "stable", NULL,
                "Whether `weft simulate` finds that load stable without the collective");
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "collective"

static void report_background(weft_report *report, const struct timed_collective *timed)
{
    const weft_collective_timing *timing = timed->timing;
    weft_report *section = REPORT_SECTION(report, "background", "", "Only with --load");
    weft_report *name =
        REPORT_TEXT(section, weft_traffic_name(timed->options->background->traffic),
                    "background.traffic", "Background", "The pattern or the file", .apart = true);
    report_remark(name, ", in packets of %s, after a warm-up of %s",
                  AMOUNT(timed->setup->packet_flits, "flit(s)"),
                  AMOUNT((double)timing->warmup, "cycle(s)"));
    REPORT_NUMBER(section, timed->setup->packet_flits, "background.packet_flits", NULL,
                  "As for --packet", "flit(s)");
    REPORT_NUMBER(section, (double)timing->warmup, "background.warmup", NULL,
                  "The traffic runs for so long before the members begin", "cycle(s)");
    weft_report *points = REPORT_LIST(section, "background.points",
                                      "The operation and the traffic, together and apart",
                                      "A [collective under load] for each load and method");
    double unstable = INFINITY;
    for (const weft_collective_under_load *const *point = timing->under_load; *point; point++) {
        report_point(report_row(points), timed, *point);
        if ((*point)->time->left_out)
            report_paragraph(section, "At a load of %g, %s had not ended after %s: %s.",
                             (*point)->offered, (*point)->time->algorithm,
                             AMOUNT((double)(*point)->window, "cycle(s)"),
                             (*point)->time->left_out);
        if ((*point)->status != WEFT_STABLE)
            unstable = fmin(unstable, (*point)->offered);
    }
    if (isfinite(unstable))
        report_paragraph(section,
                         "A load of %g is not stable even without the collective, so the packets' "
                         "latency there depends on the length of the run.",
                         unstable);
}

static void report_hardware(weft_report *report, const struct timed_collective *timed)
{
    const weft_collective_summary *summary = weft_collective_get_summary(timed->plan);
    weft_report *hardware = REPORT_SECTION(report, "hardware", "Tree",
                                           "The trees in the routers, and their [collective time]");
    report_say(hardware, "%s%s", summary->shape,
               timed->fan_in_limited ? " within the fan-in (a heuristic)" : "");
    report_time(hardware, timed, timed->timing->hardware);
    report_hide_parts(hardware);
    REPORT_TEXT(hardware, summary->shape, "hardware.shape", NULL, "As for --shape");
    REPORT_VERTEX(hardware, timed->network, summary->root, "hardware.root", "root",
                  "The router at the top");
    REPORT_NUMBER(hardware, summary->routers, "hardware.routers", "routers", "Those with a unit");
    report_remark(REPORT_NUMBER(hardware, summary->most_children, "hardware.most_children",
                                "most children",
                                "Of one unit. Unlike --fan-in, it counts endpoints"),
                  " of one unit, endpoints included");
    report_remark(REPORT_NUMBER(hardware, summary->depth, "hardware.depth", "depth",
                                "Hops between routers, from the farthest member to the root"),
                  " (%u inward, %u outward)", summary->inward_depth, summary->outward_depth);
    REPORT_NUMBER(hardware, summary->inward_depth, "hardware.inward_depth", NULL,
                  "That of the tree that combines");
    REPORT_NUMBER(hardware, summary->outward_depth, "hardware.outward_depth", NULL,
                  "That of the tree that copies back");
    report_remark(REPORT_NUMBER(hardware, summary->least_depth, "hardware.least_depth",
                                "least depth",
                                "A lower bound on the depth of any tree at this root"),
                  " for any tree at this root");
    REPORT_NUMBER(hardware, summary->vcs, "hardware.vcs", "VCs", .unit = "beside unicast's");
}

static void report_costs(weft_report *report, const struct timed_collective *timed)
{
    const weft_collective_timing *timing = timed->timing;
    weft_report *costs = REPORT_SECTION(report, "costs_ns", "Costs", "Before rounding to cycles");
    report_say(costs, "call %s; write %s and poll %s; each message %s to start, %s to receive",
               AMOUNT(timing->call_ns, "ns"), AMOUNT(timing->write_ns, "ns"),
               AMOUNT(timing->poll_ns, "ns"), AMOUNT(timing->send_ns, "ns"),
               AMOUNT(timing->receive_ns, "ns"));
    REPORT_NUMBER(costs, timing->call_ns, "costs_ns.call", NULL, "To enter", "ns");
    REPORT_NUMBER(costs, timing->write_ns, "costs_ns.write", NULL, "To write to the unit", "ns");
    REPORT_NUMBER(costs, timing->poll_ns, "costs_ns.poll", NULL, "To see the result", "ns");
    REPORT_NUMBER(costs, timing->send_ns, "costs_ns.startup", NULL, "To start a message", "ns");
    REPORT_NUMBER(costs, timing->receive_ns, "costs_ns.receive", NULL, "To receive one", "ns");
    REPORT_NUMBER(report, timed->options->repeat, "repeat", "Simulated", "Operations, back to back",
                  "operation(s)");
    report_remark(REPORT_NUMBER(report, timed->options->flits, "flits", "payload",
                                .unit = "flit(s)", .detail = true),
                  " of %s", AMOUNT(timed->setup->flit_bits, "bit(s)"));
    REPORT_NUMBER(report, timed->setup->flit_bits, "flit_bits", NULL, "Data bits in a flit");
    REPORT_NUMBER(report, timed->options->skew_ns, "skew_ns", "skew",
                  "Members enter at random within this", "ns", .detail = true, .quiet = true);
    REPORT_TEXT(report, weft_table_engine(timed->table), "engine", "routed by",
                "The routing of software's messages", .detail = true);
}

static void report_software(weft_report *report, const struct timed_collective *timed)
{
    const weft_collective_timing *timing = timed->timing;
    weft_report *software =
        REPORT_SECTION(report, "software", NULL, "The [collective time] of the fastest algorithm");
    report_time(software, timed, timing->software);
    weft_report *algorithms = REPORT_LIST(software, "software.algorithms", NULL, "That of each");
    weft_report *all = REPORT_LIST(report, NULL, "From the last entry to the last exit");
    report_time(report_row(all), timed, timing->hardware);
    for (const weft_collective_time *const *time = timing->algorithms; *time; time++) {
        report_time(report_row(algorithms), timed, *time);
        report_time(report_row(all), timed, *time);
    }
    report_remark(REPORT_NUMBER(report, timing->software->cycles / timing->hardware->cycles,
                                "speedup", "Best software",
                                "The fastest algorithm's time over hardware's",
                                "times hardware's time", .digits = 3, .apart = true),
                  ", by %s", timing->software->algorithm);
}

static weft_status report_collective(weft_report *report, const struct timed_collective *timed,
                                     bool with_units, weft_error *error)
{
    const weft_collective_summary *summary = weft_collective_get_summary(timed->plan);
    report_network_name(report, timed->network);
    report_technology(report, timed->setup->technology);
    report_failed_endpoints(report, timed->network);
    REPORT_TEXT(report, summary->operation, "operation", "Operation",
                "`barrier`, `broadcast` or `allreduce`");
    REPORT_NUMBER(report, summary->members, "members", "Members", .unit = "endpoint(s)");
    REPORT_VERTEX(report, timed->network, summary->source, "source", "Source",
                  "A broadcast's sender, or null", .quiet = true);
    report_hardware(report, timed);
    report_proof(report, summary->deadlock_free, summary->method, summary->assumes);
    report_vc_advice(report, timed->table);
    report_costs(report, timed);
    report_clock(report, timed->setup);
    TRY(report_clock_check(report, timed->table, timed->routers, error));
    report_software(report, timed);
    if (timed->timing->under_load)
        report_background(report, timed);
    if (!with_units)
        return WEFT_OK;
    report_units(
        REPORT_LIST(report, "inward", NULL, "Each [collective unit] of the tree that combines"),
        timed, WEFT_INWARD);
    report_units(
        REPORT_LIST(report, "outward", NULL, "Each of the tree that copies the result back"), timed,
        WEFT_OUTWARD);
    return WEFT_OK;
}

/* The options borrow `loads` and `traffic`. */
static weft_status read_background(const weft_request *call, const weft_network *network,
                                   GArray *loads, weft_traffic **traffic,
                                   weft_simulation_options *options, weft_error *error)
{
    const char *name = option_text(call, "traffic");
    TRY(parse_loads(option_text(call, "load"), false, loads, error));
    TRY(weft_traffic_open(network, name ? name : "uniform", &(weft_traffic_options){&call->context},
                          traffic, error));
    options_fill(call, load_options, options);
    options->traffic = *traffic;
    options->loads = (const double *)(void *)loads->data;
    options->load_count = loads->len;
    return WEFT_OK;
}

static weft_status simulate(weft_request *call, const weft_network *network,
                            const weft_collective *plan, weft_error *error)
{
    g_autoptr(weft_budget) budget = NULL;
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_simulator) simulator = NULL;
    g_autoptr(weft_collective_timing) timing = NULL;
    weft_simulator_options routers;
    TRY(read_router_options(call, &routers, error));
    TRY(read_link_options(call, network, &routers, &budget, error));
    TRY(open_table(call, network, &table, error));
    TRY(weft_simulator_create(table, &routers, &simulator, error));
    const weft_simulator_setup *setup = weft_simulator_get_setup(simulator);
    weft_collective_timing_options options = WEFT_COLLECTIVE_TIMING_OPTIONS_INIT;
    options.context = &call->context;
    options_fill(call, timing_options, &options);
    TRY(read_nanoseconds(call, "skew", setup->clock_ghz, &options.skew_ns, error));
    TRY(read_nanoseconds(call, "call-cost", setup->clock_ghz, &options.call_ns, error));
    TRY(read_nanoseconds(call, "write-cost", setup->clock_ghz, &options.write_ns, error));
    TRY(read_nanoseconds(call, "poll-cost", setup->clock_ghz, &options.poll_ns, error));
    TRY(read_nanoseconds(call, "startup", setup->clock_ghz, &options.send_ns, error));
    TRY(read_nanoseconds(call, "receive", setup->clock_ghz, &options.receive_ns, error));
    g_autoptr(GArray) loads = g_array_new(false, false, sizeof(double));
    g_autoptr(weft_traffic) traffic = NULL;
    weft_simulation_options background = WEFT_SIMULATION_OPTIONS_INIT;
    if (option_text(call, "load")) {
        TRY(read_background(call, network, loads, &traffic, &background, error));
        options.background = &background;
    }
    TRY(weft_collective_simulate(plan, simulator, &options, &timing, error));
    struct timed_collective timed = {
        .network = network,
        .plan = plan,
        .table = table,
        .routers = &routers,
        .setup = setup,
        .options = &options,
        .timing = timing,
        .fan_in_limited = option_integer(call, "fan-in", 0) != 0,
    };
    return report_collective(call->report, &timed, report_needs_all_keys(call), error);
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
        weft_table_write_options writing = table_writing(call);
        TRY(weft_output_open(call->output, option_text(call, "output"), &stream, error));
        TRY(weft_collective_write(plan, &writing, stream, error));
    }
    return tables_are_printed(call) ? WEFT_OK : simulate(call, network, plan, error);
}

const struct command collective_command = {
    .name = "collective",
    .arguments = "barrier|broadcast|allreduce NET",
    .least_arguments = 2,
    .most_arguments = G_MAXINT,
    .summary = "Combine a barrier, broadcast or allreduce in the routers, and time it",
    .example = "barrier 'mesh(8, 8)'",
    .result = "[network], [proof], the clock of [router], and `more_vcs` of [routing]",
    .options = {collective_options, group_options, own_options, timing_options, load_options,
                router_options, vc_options, delay_options, pipeline_options, allocator_options,
                link_options, engine_options, table_options, network_options},
    .run = run,
};
