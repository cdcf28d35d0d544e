/* A simulation, for people. */
#include "analysis/reports/legacy.h"
#include "analysis/reports/links.h"
#include "analysis/reports/multicast_simulation.h"
#include "analysis/reports/sheet.h"
#include "analysis/reports/simulation.h"

#include <inttypes.h>
#include <math.h>

#define LEAST_PLAIN_LOAD 1e-4

static void append_routing(const struct simulation_report *report, GString *text)
{
    const weft_verdict *verdict = weft_table_verdict(report->table);
    g_autofree char *routes = describe_routes(report);
    text_fact(text, "Routing", "%s, %u VC class%s, %s%s%s", weft_table_engine(report->table),
              verdict->vcs, verdict->vcs == 1 ? "" : "es",
              verdict->adaptive ? "adaptive by " : "deterministic",
              verdict->adaptive ? report->setup->selection : "",
              verdict->deadlock_free == WEFT_PROVEN ? "" : "; NOT proven free of deadlock");
    text_fact(text, "", "%s", routes);
    if (report->simulation->ports_spread)
        text_fact(text, "",
                  "hosts spread their packets over their ports, each with its own address");
}

static void append_routers(const weft_simulator_setup *setup, GString *text)
{
    const weft_storage *own = setup->storage, *baseline = setup->baseline_storage;
    text_fact(text, "Routers", "%s, %s, %u cycle%s%s%s", setup->router, setup->switching,
              setup->router_cycles, plural(setup->router_cycles),
              setup->lookahead ? ", lookahead" : "", setup->speculative ? ", speculative" : "");
    LEGACY(NULL, text, report_router_spec, setup);
    text_fact(text, "  storage", "%" PRIu64 " buffer bits, %" PRIu64 " routing-state bits",
              own->buffer_bits, own->routing_bits);
    if (!g_str_equal(setup->router, weft_router_info(0).name))
        text_fact(text, "  baseline", "%" PRIu64 " and %" PRIu64 " if %s", baseline->buffer_bits,
                  baseline->routing_bits, weft_router_info(0).name);
    text_fact(text, "Clock", "%.6g GHz with %u-bit flits, so a load of 1 is %.6g Gb/s",
              setup->clock_ghz, setup->flit_bits, setup->clock_ghz * setup->flit_bits);
}

static void append_traffic(const struct simulation_report *report, GString *text)
{
    const weft_simulation_options *options = report->options;
    const weft_simulation *simulation = report->simulation;
    g_autoptr(GString) line = g_string_new(weft_traffic_name(options->traffic));
    if (simulation->is_trace) {
        text_fact(text, "Traffic", "%s, a trace, run for %" PRIu64 " cycles", line->str,
                  simulation->points[0]->cycles);
        return;
    }
    g_string_append(line, options->self_traffic ? " with self-traffic, " : ", ");
    if (simulation->least_flits < simulation->most_flits)
        g_string_append_printf(line, "%u- to ", simulation->least_flits);
    g_string_append_printf(line, "%u-flit packets", simulation->most_flits);
    if (simulation->burst > 0)
        g_string_append_printf(line, " in bursts of %g", simulation->burst);
    if (simulation->senders != weft_network_counts(report->network)->endpoints)
        g_string_append_printf(line, ", as much as %.6g full senders", simulation->senders);
    text_fact(text, "Traffic", "%s", line->str);
    text_fact(text, "Measured", "%" PRIu64 " cycles, after a warm-up of %" PRIu64 "%s",
              simulation->cycles, simulation->warmup,
              simulation->lengthened ? " (the defaults were raised: packets are slow here)" : "");
}

static void append_bound(const struct simulation_report *report, GString *text)
{
    const weft_simulation *simulation = report->simulation;
    g_autofree char *place =
        simulation->bound_channel == WEFT_NONE
            ? g_strconcat("the own port of ",
                          weft_vertex_name(report->network, simulation->bound_vertex), NULL)
            : channel_name(report->network, simulation->bound_channel);
    if (simulation->bound_is_estimate)
        text_fact(text, "Estimated limit", "%.4g, which fills %s if alternatives share evenly",
                  simulation->bound, place);
    else
        text_fact(text, "Bound", "%.4g, the load that fills %s", simulation->bound, place);
}

static void append_saturation(const weft_simulation *simulation, GString *text)
{
    const weft_saturation *found = simulation->saturation;
    if (!found->stable)
        text_fact(text, "Saturation", "no load was stable, down to %.4g", found->unstable->offered);
    else if (!found->unstable)
        text_fact(text, "Saturation",
                  "no backlog was seen to grow up to %.4g, the highest possible",
                  found->stable->offered);
    else
        text_fact(text, "Saturation", "stable at %.4g (%.0f%% of the %s), %s at %.4g",
                  found->stable->offered, 100 * found->stable->offered / simulation->bound,
                  simulation->bound_is_estimate ? "estimate" : "bound",
                  load_status_name(found->unstable->status), found->unstable->offered);
    if (found->stable && found->precision > 0)
        text_fact(text, "",
                  "that load held for %" PRIu64 " cycles, and the knee is within %.1f%% of it%s",
                  found->stable->judged_cycles, ceil(1000 * found->precision) / 10,
                  found->precision > 0.03 ? "; more --cycles would narrow this" : "");
    text_fact(text, "", "%.4g is accepted when %.4g is offered", found->full->accepted,
              found->full->offered);
}

static void add_figure(sheet *table, int decimals, double figure)
{
    if (isnan(figure))
        sheet_cell(table, "-");
    else
        sheet_cell(table, "%.*f", decimals, figure);
}

/* A sparse trace's load would be a row of zeros. */
static void add_load(sheet *table, int decimals, double load)
{
    if (load > 0 && load < LEAST_PLAIN_LOAD)
        sheet_cell(table, "%.2e", load);
    else
        add_figure(table, decimals, load);
}

static void start_row(sheet *table, const char *mark, int decimals, double offered)
{
    if (offered > 0 && offered < LEAST_PLAIN_LOAD)
        sheet_row(table, "%s%.2e", mark, offered);
    else
        sheet_row(table, "%s%.*f", mark, decimals, offered);
}

/* Enough for three digits of the lowest load that is written plainly. */
static int load_decimals(const weft_simulation *simulation)
{
    double lowest = 0.01;
    for (size_t i = 0; i < simulation->point_count; i++)
        lowest = simulation->points[i]->offered > 0 ? MIN(lowest, simulation->points[i]->offered)
                                                    : lowest;
    return (int)(2 - floor(log10(MAX(lowest, LEAST_PLAIN_LOAD))));
}

static void append_doubts(const weft_simulation *simulation, GString *text)
{
    bool undecided = false;
    for (size_t i = 0; i < simulation->point_count; i++) {
        const weft_load_point *point = simulation->points[i];
        undecided |= point->status == WEFT_UNDECIDED;
        if (point->resolution > 0.01)
            g_string_append_printf(text,
                                   "At %.4g no backlog grew, but the run could miss an overload of "
                                   "up to %.0f%%.\n",
                                   point->offered, ceil(100 * point->resolution));
    }
    if (undecided)
        g_string_append(text, "Undecided: so near saturation that the backlog neither settled nor "
                              "grew. More --cycles may tell.\n");
}

static void append_loads(const struct simulation_report *report, GString *text)
{
    const weft_simulation *simulation = report->simulation;
    int decimals = load_decimals(simulation);
    g_autoptr(sheet) table = sheet_create("rlrrrrl");
    sheet_row(table, "offered\tstatus\taccepted\tin all\tGb/s in all\tworst\tat");
    for (size_t i = 0; i < simulation->point_count; i++) {
        const weft_load_point *point = simulation->points[i];
        double gbps = point->total_accepted * report->setup->flit_bits * report->setup->clock_ghz;
        start_row(table, "", decimals, point->offered);
        sheet_cell(table, "%s", load_status_name(point->status));
        add_load(table, decimals, point->accepted);
        add_load(table, decimals - 2, point->total_accepted);
        sheet_cell(table, gbps > 0 && gbps < 1 ? "%.3g" : "%.1f", gbps);
        add_load(table, decimals, point->worst_accepted);
        if (point->worst_sender != WEFT_NONE)
            sheet_cell(table, "%s", weft_vertex_name(report->network, point->worst_sender));
    }
    g_string_append(text, "\nLoad, in flits a cycle from an endpoint:\n");
    sheet_append_to(table, text);
    append_doubts(simulation, text);
}

static void append_latencies(const struct simulation_report *report, GString *text)
{
    const weft_simulation *simulation = report->simulation;
    int decimals = load_decimals(simulation);
    bool saturated = false;
    g_autoptr(sheet) table = sheet_create("r");
    sheet_row(table,
              "offered\tmean\t95%% +/-\tmedian\tp99\tmean ns\tmedian ns\tp99 ns\thops\tpackets");
    for (size_t i = 0; i < simulation->point_count; i++) {
        const weft_load_point *point = simulation->points[i];
        const weft_latency *latency = point->latency;
        saturated |= point->status == WEFT_SATURATED;
        start_row(table, point->status == WEFT_SATURATED ? "*" : "", decimals, point->offered);
        add_figure(table, 2, latency->mean);
        add_figure(table, 2, latency->margin);
        add_figure(table, 0, latency->median);
        add_figure(table, 0, latency->p99);
        add_figure(table, 1, latency->mean / report->setup->clock_ghz);
        add_figure(table, 1, latency->median / report->setup->clock_ghz);
        add_figure(table, 1, latency->p99 / report->setup->clock_ghz);
        add_figure(table, 2, point->mean_hops);
        sheet_cell(table, "%" PRIu64, latency->packets);
    }
    g_string_append(text, "\nLatency, in cycles from a packet's creation to its tail's arrival:\n");
    sheet_append_to(table, text);
    if (saturated)
        g_string_append(text, "* Saturated: of the packets that were delivered. It grows with the "
                              "length of the run.\n");
}

/* The highest stable load shows best what limits the network. */
static const weft_load_point *telling_point(const weft_simulation *simulation)
{
    const weft_load_point *best = simulation->points[0];
    for (size_t i = 1; i < simulation->point_count; i++) {
        const weft_load_point *point = simulation->points[i];
        if (point->status < best->status ||
            (point->status == best->status && point->offered > best->offered))
            best = point;
    }
    return best;
}

static void append_busiest(const struct simulation_report *report, GString *text)
{
    const weft_load_point *point = telling_point(report->simulation);
    uint32_t channels[BUSIEST_CHANNELS];
    size_t count = find_busiest_channels(report->network, point, channels);
    if (!count)
        return;
    g_autoptr(sheet) table = sheet_create("lrl");
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = channel_name(report->network, channels[i]);
        double percent = 100 * point->channel_use[channels[i]];
        sheet_row(table, percent < 0.1 ? "\t%.2g%%\t%s" : "\t%.1f%%\t%s", percent, name);
    }
    g_string_append_printf(text, "\nBusiest channels at %.4g:\n", point->offered);
    sheet_append_to(table, text);
}

static void append_deadlock(const struct simulation_report *report, GString *text)
{
    for (size_t i = 0; i < report->simulation->point_count; i++) {
        const weft_load_point *point = report->simulation->points[i];
        if (point->status != WEFT_DEADLOCK)
            continue;
        g_string_append_printf(text, "\nDEADLOCK at a load of %.4g.", point->offered);
        if (!point->cycle_length)
            g_string_append(text, " The worms wait for one another inside a router.\n");
        text_cycle(text, report->network, point->cycle, point->cycle_length);
        return;
    }
}

void simulation_to_text(const struct simulation_report *report, GString *text)
{
    uint32_t endpoints = weft_network_counts(report->network)->endpoints;
    text_fact(text, "Network", "%s, %u endpoint%s", weft_network_name(report->network), endpoints,
              plural(endpoints));
    technology_append_text(text, report->setup->technology);
    failed_endpoints_append_text(text, report->network);
    append_routing(report, text);
    vc_advice_append_text(text, report->table);
    append_routers(report->setup, text);
    clock_check_append_text(text, report->reached_ghz);
    links_append_text(report, text);
    append_traffic(report, text);
    if (!report->simulation->is_trace)
        append_bound(report, text);
    if (report->simulation->saturation)
        append_saturation(report->simulation, text);
    multicasts_append_setup(report, text);
    if (report->simulation->point_count > 1 || report->simulation->points[0]->offered > 0) {
        append_loads(report, text);
        append_latencies(report, text);
    }
    multicasts_append_latencies(report, text);
    energy_append_text(report, text);
    append_busiest(report, text);
    append_deadlock(report, text);
}
