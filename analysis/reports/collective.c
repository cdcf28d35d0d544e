#include "analysis/reports/collective.h"

#include "analysis/reports/router.h"
#include "analysis/reports/routing.h"
#include "report/numbers.h"

#include <math.h>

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
        REPORT_VERTEX(row, timed->network, unit->vertex, "router", NULL);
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
            report_number(ports, NULL,
                          weft_collective_unit_at(timed->plan, direction, unit->children[i])
                              ->port_at_parent);
        REPORT_NUMBER(row, unit->depth, "depth", NULL, "Hops between it and the root");
    }
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "collective time"

static void report_time(weft_report *section, const struct timed_collective *timed,
                        const weft_collective_time *time)
{
    REPORT_TEXT(section, time->algorithm, "algorithm", "Method");
    REPORT_NUMBER(section, time->cycles, "cycles", "Cycles",
                  "From the last member's entry to the last one's exit, as a mean over the "
                  "operations");
    if (!time->left_out)
        REPORT_NUMBER(section, time->most_cycles, "most_cycles", "Longest", "The slowest of them",
                      "cycle(s)");
    REPORT_NUMBER(section, time->cycles / timed->setup->clock_ghz, "ns", "Time",
                  "The mean again", "ns");
    if (time->left_out)
        REPORT_TEXT(section, time->left_out, "left_out", "Left out",
                    "Only if the algorithm was not simulated: why");
    else if (time != timed->timing->hardware)
        REPORT_NUMBER(section, time->messages, "messages", "Messages", "Only in software");
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "collective"

static void report_hardware(weft_report *report, const struct timed_collective *timed)
{
    const weft_collective_summary *summary = weft_collective_get_summary(timed->plan);
    weft_report *hardware = REPORT_SECTION(report, "hardware", "Tree",
                                           "The trees in the routers, and their [collective time]");
    report_say(hardware, "%s%s", summary->shape,
               timed->fan_in_limited ? " within the fan-in (a heuristic)" : "");
    report_time(hardware, timed, timed->timing->hardware);
    report_show_only(hardware, (const char *const[]){NULL});
    REPORT_TEXT(hardware, summary->shape, "hardware.shape", NULL);
    REPORT_VERTEX(hardware, timed->network, summary->root, "hardware.root", "root");
    REPORT_NUMBER(hardware, summary->routers, "hardware.routers", "routers", "Those with a unit");
    REPORT_NUMBER(hardware, summary->most_children, "hardware.most_children", "most children",
                  "Unlike --fan-in, it counts endpoints", "of one unit, endpoints included");
    report_remark(REPORT_NUMBER(hardware, summary->depth, "hardware.depth", "depth",
                                "Hops between routers, from the farthest member to the root"),
                  " (%u inward, %u outward)", summary->inward_depth, summary->outward_depth);
    REPORT_NUMBER(hardware, summary->inward_depth, "hardware.inward_depth", NULL);
    REPORT_NUMBER(hardware, summary->outward_depth, "hardware.outward_depth", NULL);
    REPORT_NUMBER(hardware, summary->least_depth, "hardware.least_depth", "least depth",
                  "A lower bound on the depth", "for any tree at this root");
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
    REPORT_NUMBER(report, timed->options->repeat, "repeat", "Simulated",
                  "Operations, back to back", "operation(s)");
    report_remark(REPORT_NUMBER(report, timed->options->flits, "flits", "payload",
                                .unit = "flit(s)", .detail = true),
                  " of %s", AMOUNT(timed->setup->flit_bits, "bit(s)"));
    REPORT_NUMBER(report, timed->setup->flit_bits, "flit_bits", NULL, "Data bits in a flit");
    REPORT_NUMBER(report, timed->options->skew_ns, "skew_ns", "skew",
                  "Members enter at random within this", "ns", .detail = true, .quiet = true);
    REPORT_TEXT(report, weft_table_engine(timed->table), "engine", "routed by",
                "The routing of software's messages", .detail = true);
    report_clock(report, timed->setup);
    report_clock_check(report, timed->reached_ghz);
}

static void report_software(weft_report *report, const struct timed_collective *timed)
{
    const weft_collective_timing *timing = timed->timing;
    weft_report *software = REPORT_SECTION(report, "software", NULL,
                                           "The [collective time] of the fastest algorithm");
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

void report_collective(weft_report *report, const struct timed_collective *timed, bool with_units)
{
    const weft_collective_summary *summary = weft_collective_get_summary(timed->plan);
    report_network_name(report, timed->network);
    report_technology(report, timed->setup->technology);
    report_failed_endpoints(report, timed->network);
    REPORT_TEXT(report, summary->operation, "operation", "Operation");
    REPORT_NUMBER(report, summary->members, "members", "Members", .unit = "endpoint(s)");
    REPORT_VERTEX(report, timed->network, summary->source, "source", "Source",
                  "A broadcast's sender, or null", .quiet = true);
    report_hardware(report, timed);
    report_proof(report, summary->deadlock_free, summary->method, summary->assumes);
    report_vc_advice(report, timed->table);
    report_costs(report, timed);
    report_software(report, timed);
    if (!with_units)
        return;
    report_units(REPORT_LIST(report, "inward", NULL, "Each [collective unit] of the tree that combines"),
                 timed, WEFT_INWARD);
    report_units(REPORT_LIST(report, "outward", NULL, "Each of the tree that copies the result back"),
                 timed, WEFT_OUTWARD);
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "rtl"

void report_barrier(weft_report *report, const weft_network *network, const weft_collective *plan)
{
    const weft_collective_summary *summary = weft_collective_get_summary(plan);
    weft_report *barrier = REPORT_SECTION(report, "barrier", "Barrier", "Only with --barrier");
    report_say(barrier, "see weft_barrier.h and test/weft_barrier_tb.v");
    REPORT_NUMBER(barrier, summary->members, "barrier.members", "members");
    REPORT_VERTEX(barrier, network, summary->root, "barrier.root", "root");
    REPORT_NUMBER(barrier, summary->inward_depth, "barrier.inward_depth", NULL,
                  "Hops between routers, from the farthest member to the root");
    REPORT_NUMBER(barrier, summary->outward_depth, "barrier.outward_depth", NULL, "And back");
}
