/* What a simulation measured. A point's figures are also the columns of a sweep, in this order. */
#include "analysis/reports/simulation.h"

#include "analysis/reports/protocol.h"
#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "latency"
#define LATENCIES "Latency, in cycles from a packet's creation to its tail's arrival"

enum {
    BUSIEST_CHANNELS = 5
};

static const char *const status_names[] = {
    [WEFT_STABLE] = "stable",
    [WEFT_UNDECIDED] = "undecided",
    [WEFT_SATURATED] = "saturated",
    [WEFT_DEADLOCK] = "deadlock",
};

static void report_latency(weft_report *section, const weft_latency *latency, double ghz)
{
    REPORT_NUMBER(
        section, latency->mean, "latency", "mean",
        "Mean cycles from a packet's creation to its tail's arrival, the wait at its source "
        "included. Past saturation it grows with the length of the run",
        .quiet = true, .table = LATENCIES);
    REPORT_NUMBER(section, latency->mean / ghz, "latency_ns", "mean", "The same as a time", "ns",
                  .quiet = true, .table = LATENCIES);
    REPORT_NUMBER(section, latency->margin, "latency_margin", "95% +/-",
                  "Half the width of the mean's 95% confidence interval, in cycles. Null for a "
                  "trace, and unless the load is stable",
                  .digits = 2, .quiet = true, .table = LATENCIES);
    REPORT_NUMBER(section, latency->margin / ghz, "latency_margin_ns", NULL, "The same as a time",
                  "ns");
    REPORT_NUMBER(section, latency->median, "latency_median", "median",
                  "In cycles. Percentiles are by nearest rank: exact below 4,096 cycles, and at "
                  "most 0.05% low above",
                  .quiet = true, .table = LATENCIES);
    REPORT_NUMBER(section, latency->median / ghz, "latency_median_ns", NULL, "The same as a time",
                  "ns");
    REPORT_NUMBER(section, latency->p99, "latency_p99", "p99", "The 99th percentile, in cycles",
                  .quiet = true, .table = LATENCIES);
    REPORT_NUMBER(section, latency->p99 / ghz, "latency_p99_ns", "p99", "The same as a time", "ns",
                  .quiet = true, .table = LATENCIES);
    REPORT_NUMBER(section, latency->most, "latency_max", "most", "The longest, in cycles",
                  .quiet = true, .table = LATENCIES);
    REPORT_NUMBER(section, latency->most / ghz, "latency_max_ns", NULL, "The same as a time", "ns");
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "simulate"

/* Fills a list with the channels in most use, the busiest first. */
static void report_busiest(weft_report *list, const weft_network *network, const double *use)
{
    uint32_t channels[BUSIEST_CHANNELS + 1] = {0};
    uint32_t count = rank_channels(use, network->channel_count, 0, channels, BUSIEST_CHANNELS);
    for (uint32_t i = 0; i < MIN(count, BUSIEST_CHANNELS); i++)
        REPORT_NUMBER(report_channel(report_row(list), network, channels[i]), use[channels[i]],
                      "points[].busiest_channels[].use", "use",
                      "The share of the window for which it was sending", "%", 3);
}

static void report_channel_use(weft_report *row, const weft_network *network,
                               const weft_load_point *point)
{
    uint32_t channels = network->channel_count;
    double sum = 0, most = NAN;
    for (uint32_t c = 0; c < channels; c++) {
        sum += point->channel_use[c];
        most = fmax(most, point->channel_use[c]);
    }
    REPORT_NUMBER(row, channels ? sum / channels : NAN, "points[].mean_channel_use", NULL,
                  "The share of the window for which a channel was sending, on average");
    REPORT_NUMBER(row, most, "points[].max_channel_use", NULL, "The same for the busiest");
    report_busiest(
        REPORT_LIST(row, "points[].busiest_channels", NULL, "The five busiest, each a [channel]"),
        network, point->channel_use);
    REPORT_NUMBER(row, point->link_watts, "points[].link_watts", "watts",
                  "The links' energy over the window's time. Null if no cable gives an energy", "W",
                  .table = "Energy of the links")
        ->hidden = isnan(point->link_watts);
    REPORT_NUMBER(row, point->link_pj_per_bit, "points[].link_pj_per_bit", "pJ a delivered bit",
                  "The same energy over the bits delivered", .quiet = true,
                  .table = "Energy of the links");
}

static void report_multicasts(weft_report *row, const weft_load_point *point, double ghz)
{
    weft_report *multicast =
        REPORT_SECTION(row, "points[].multicast", "",
                       "Only with multicasts: their [latency], to the last member. The point's own "
                       "is then of unicast alone",
                       .table = "Multicast latency, in cycles from creation to the last member's "
                                "tail, at each unicast load");
    REPORT_NUMBER(multicast, (double)point->multicast_latency->packets, "points[].multicast.count",
                  "multicasts", "Those measured");
    REPORT_NUMBER(multicast, point->multicast_accepted, "points[].multicast.accepted", NULL,
                  "Multicasts finished in a cycle. Null without a rate");
    report_latency(multicast, point->multicast_latency, ghz);

    const weft_load_point *alone = point->without_multicast;
    weft_report *without = REPORT_SECTION(
        row, "points[].without_multicast", "",
        "The [latency] of the same unicast packets in a run without the multicasts, or null",
        .table = "Unicast latency without the multicasts, in cycles");
    if (!alone) {
        report_undefined(without);
        return;
    }
    REPORT_TEXT(without, status_names[alone->status], "points[].without_multicast.status",
                "status");
    REPORT_NUMBER(without, alone->accepted, "points[].without_multicast.accepted", NULL,
                  "As for the point");
    report_latency(without, alone->latency, ghz);
    if (point->status == WEFT_STABLE && alone->status == WEFT_STABLE)
        REPORT_NUMBER(without, point->latency->mean / alone->latency->mean - 1, NULL,
                      "multicasts add", .unit = "%", .digits = 2);
}

static void report_point(weft_report *row, const variant *run, const weft_load_point *point)
{
    const weft_network *network = run->scenario->network;
    const weft_router_spec *spec = weft_simulator_get_setup(run->simulator);
    double flit_gbps = spec->flit_bits * spec->clock_ghz;
    REPORT_NUMBER(row, point->offered, "points[].offered", "offered",
                  "The load, in flits a cycle from an endpoint; under a matrix, from the busiest. "
                  "For a trace, the mean until its last packet is created");
    REPORT_TEXT(row, status_names[point->status], "points[].status", "status",
                "`stable`, `undecided`, `saturated` or `deadlock`. A trace is finite, so it is "
                "`stable` unless it deadlocks");
    REPORT_NUMBER(row, point->accepted, "points[].accepted", "accepted",
                  "Flits delivered in a cycle, over `traffic.senders`. In a stable network it "
                  "equals `offered`, but for chance");
    REPORT_NUMBER(row, point->resolution, "points[].resolution", NULL,
                  "For a stable load, an estimate of the overload that the run could have missed, "
                  "as a share of the load");
    report_latency(row, point->latency, spec->clock_ghz);
    REPORT_NUMBER(row, point->accepted * flit_gbps, "points[].accepted_gbps", NULL,
                  "`accepted` as a bandwidth", "Gb/s");
    REPORT_NUMBER(row, point->total_accepted, "points[].total_accepted", "in all",
                  "Flits delivered in a cycle by the whole network");
    REPORT_NUMBER(row, point->total_accepted * flit_gbps, "points[].total_accepted_gbps", "in all",
                  "The same as a bandwidth", "Gb/s");
    REPORT_VERTEX(row, network, point->worst_sender, "points[].worst_endpoint", "worst sender",
                  "The sender that fell furthest short of its load. Null for a trace",
                  .quiet = true);
    REPORT_NUMBER(row, point->worst_offered, "points[].worst_offered", NULL, "Its load");
    REPORT_NUMBER(row, point->worst_accepted, "points[].worst_accepted", "its accepted",
                  "What was delivered of that")
        ->hidden = point->worst_sender == WEFT_NONE;
    REPORT_NUMBER(row, point->mean_hops, "points[].mean_hops", "hops",
                  "Channels between routers that a measured packet crossed", .digits = 3,
                  .quiet = true, .table = LATENCIES);
    REPORT_NUMBER(row, point->detour_share, "points[].detour_share", "detoured",
                  "The share of those packets whose intermediate was neither the source's nor the "
                  "destination's. Null without `--detour`",
                  "%", 3, .table = LATENCIES)
        ->hidden = isnan(point->detour_share);
    REPORT_NUMBER(row, (double)point->latency->packets, "points[].packets", "packets",
                  "Those measured", .quiet = true, .table = LATENCIES);
    REPORT_TEXT(row, point->latency->packets ? status_names[point->status] : NULL, NULL, "status",
                .quiet = true, .table = LATENCIES);
    REPORT_NUMBER(row, (double)point->cycles, "points[].cycles", NULL,
                  "The length of the window, or of a trace's whole run", "cycle(s)");
    REPORT_NUMBER(row, point->judged_cycles ? (double)point->judged_cycles : NAN,
                  "points[].judged_cycles", NULL, "The span on which the status was judged",
                  "cycle(s)");
    if (point->round_trip)
        report_round_trips(row, point, spec->clock_ghz);
    report_channel_use(row, network, point);
    if (run->scenario->plan)
        report_multicasts(row, point, spec->clock_ghz);
    report_cycle(row, network, point->cycle, point->cycle_length)->hidden = true;
}

static void report_saturation(weft_report *section, const weft_simulation *simulation)
{
    const weft_saturation *found = simulation->saturation;
    double stable = found->stable ? found->stable->offered : NAN;
    double unstable = found->unstable ? found->unstable->offered : NAN;
    weft_report *search = REPORT_SECTION(section, "saturation", "", "Only with `--saturation`");
    weft_report *load = REPORT_NUMBER(search, stable, "saturation.load", "Saturation",
                                      "The highest load found stable, or null", .headline = true);
    if (!found->stable)
        report_say(load, "no load was stable, down to %.4g", unstable);
    else if (!found->unstable)
        report_say(load, "no backlog was seen to grow up to %.4g, the highest possible", stable);
    else
        report_say(load, "stable at %.4g (%.0f%% of the %s), %s at %.4g", stable,
                   100 * stable / simulation->bound,
                   simulation->bound_is_estimate ? "estimate" : "bound",
                   status_names[found->unstable->status], unstable);
    REPORT_NUMBER(search, unstable, "saturation.unstable_load", NULL,
                  "The lowest load found to saturate or deadlock, or null");
    weft_report *precision =
        REPORT_NUMBER(search, found->precision, "saturation.precision", "",
                      "How far the knee may lie from `load`, as a share of it", .detail = true);
    if (found->stable && found->precision > 0)
        report_say(precision, "that load held for %s, and the knee is within %.1f%% of it%s",
                   AMOUNT((double)found->stable->judged_cycles, "cycle(s)"),
                   ceil(1000 * found->precision) / 10,
                   found->precision > 0.03 ? "; more --cycles would narrow this" : "");
    REPORT_NUMBER(search, simulation->bound, "saturation.bound", NULL, "The same as `bound.load`");
    report_remark(REPORT_NUMBER(search, found->full->accepted, "saturation.accepted_at_full_load",
                                "accepted",
                                "This is not the knee. It is lower where congestion spreads, and "
                                "higher where some senders miss the bottleneck",
                                .detail = true),
                  " when %.4g is offered", found->full->offered);
}

/* For people: the caveats of the tables, and the channels of one load. The highest stable load
 * shows best what limits the network. */
static void explain_points(weft_report *section, const weft_network *network,
                           const weft_simulation *simulation)
{
    const weft_load_point *telling = simulation->points[0],
                          *first_with[G_N_ELEMENTS(status_names)] = {0};
    for (size_t i = 0; i < simulation->point_count; i++) {
        const weft_load_point *point = simulation->points[i];
        if (!first_with[point->status])
            first_with[point->status] = point;
        if (point->status < telling->status ||
            (point->status == telling->status && point->offered > telling->offered))
            telling = point;
        if (point->resolution > 0.01)
            report_paragraph(
                section,
                "At %.4g no backlog grew, but the run could miss an overload of up to %.0f%%.",
                point->offered, ceil(100 * point->resolution));
    }
    if (first_with[WEFT_UNDECIDED])
        report_paragraph(section, "Undecided: so near saturation that the backlog neither settled "
                                  "nor grew. More --cycles may tell.");
    if (first_with[WEFT_SATURATED])
        report_paragraph(section, "Saturated: the latency is of the packets that were delivered, "
                                  "and grows with the length of the run.");
    explain_round_trips(section, telling);
    weft_report *busiest = REPORT_LIST(section, NULL, "Busiest channels", .quiet = true);
    report_busiest(report_remark(busiest, " at %.4g", telling->offered), network,
                   telling->channel_use);
    const weft_load_point *stuck = first_with[WEFT_DEADLOCK];
    if (!stuck)
        return;
    report_paragraph(section, "DEADLOCK at a load of %.4g.%s", stuck->offered,
                     stuck->cycle_length ? "" : " The worms wait for one another inside a router.");
    report_cycle(REPORT_SECTION(section, NULL, ""), network, stuck->cycle, stuck->cycle_length);
}

void report_load_points(weft_report *section, const variant *run)
{
    if (run && run->simulation->saturation)
        report_saturation(section, run->simulation);
    weft_report *points = REPORT_LIST(
        section, "points", "Load, in flits a cycle from an endpoint",
        "The loads asked for, and then those of a search. Each also has the keys of [latency], "
        "and the `cycle` of a [proof], which is empty unless it deadlocked",
        .quiet = true);
    if (!run)
        return;
    for (size_t i = 0; i < run->simulation->point_count; i++)
        report_point(report_row(points), run, run->simulation->points[i]);
    explain_points(section, run->scenario->network, run->simulation);
}
