/* What was simulated. load_points.c has what was measured. */
#include "analysis/reports/simulation.h"

#include "analysis/reports/multicast.h"
#include "analysis/reports/protocol.h"
#include "analysis/reports/router.h"
#include "analysis/reports/routing.h"
#include "report/numbers.h"
#include "routing/protocol/protocol.h"
#include "routing/table.h"

#include <math.h>

#define FIGURE_GROUP "simulate"

weft_report *report_routing_section(weft_report *section, const scenario *scene,
                                    const weft_distances *distances)
{
    weft_report *routing =
        REPORT_SECTION(section, "routing", "", "The keys of [routing] and [proof]");
    report_routing(routing, scene->network, scene->table, distances);
    return routing;
}

/* No route is shorter than the shortest, so the mean hops equal the mean distance only if every
 * route is one. The margin is for rounding, and stays below one hop in all for up to 10^12 hops. */
static void report_routes(weft_report *section, const variant *run, const weft_distances *distances)
{
    const weft_verdict *verdict = weft_table_verdict(run->scenario->table);
    const weft_detours *detours = weft_table_detours(run->scenario->table);
    bool adaptive = detours ? weft_table_verdict(detours->direct)->adaptive : verdict->adaptive;
    weft_report *routing = report_routing_section(section, run->scenario, distances);
    report_show_only(routing, (const char *const[]){"engine", "detour", "protocol", "more_vcs",
                                                    "more_vcs_skipped", NULL});
    report_remark(report_find(routing, "engine"), ", %s, %s%s%s",
                  AMOUNT(verdict->vcs, "VC class(es)"),
                  adaptive  ? "adaptive by "
                  : detours ? "deterministic on each leg"
                            : "deterministic",
                  adaptive ? weft_simulator_get_setup(run->simulator)->selection : "",
                  verdict->deadlock_free == WEFT_PROVEN ? "" : "; NOT proven free of deadlock");
    verdict = weft_table_verdict(table_without_protocol(run->scenario->table));
    bool same_pairs = verdict->unreachable == distances->unreachable;
    bool minimal = same_pairs && !(verdict->mean_hops > distances->mean * (1 + 1e-12));
    double times = verdict->mean_hops / distances->mean;
    g_autofree char *length =
        !same_pairs ? g_strdup("not compared with the shortest, as some are missing")
        : times >= 1.0005 && isfinite(times) ? g_strdup_printf("%.3f times the shortest", times)
                                             : g_strdup("some are longer than the shortest");
    g_autofree char *longer = g_strdup_printf(
        "only the table's routes were used (%s); no Valiant or UGAL detours were added", length);
    REPORT_FLAG(routing, minimal && !detours, "routing.minimal", NULL,
                "Whether every route is a shortest one, with no detours");
    REPORT_TEXT(
        routing,
        detours   ? "packets could take detours, on which each leg is one of the table's routes"
        : minimal ? "only minimal routes were used, with no Valiant or UGAL detours"
                  : longer,
        "routing.note", "Routes", "Says which routes were used, and whether there were detours")
        ->hidden = detours;
    weft_report *spread =
        REPORT_FLAG(routing, run->simulation->ports_spread, "routing.ports_spread", "",
                    "Whether hosts chose a port at each end for every packet", .detail = true);
    if (run->simulation->ports_spread)
        report_say(spread,
                   "hosts spread their packets over their ports, each with its own address");
}

static weft_report *report_storage(weft_report *section, const weft_storage *storage)
{
    REPORT_NUMBER(section, (double)storage->buffer_bits, "setup.storage.buffer_bits", NULL,
                  "Data in flit buffers and queues", "bits");
    REPORT_NUMBER(section, (double)storage->routing_bits, "setup.storage.routing_bits", NULL,
                  "State that holds the output and the VC chosen for their packets", "bits");
    return report_say(section, "%s of buffers, %s of routing state",
                      AMOUNT((double)storage->buffer_bits, "bits"),
                      AMOUNT((double)storage->routing_bits, "bits"));
}

static void report_pipeline(weft_report *setup, const weft_router_spec *spec)
{
    g_autoptr(GString) more = g_string_new(NULL);
    if (spec->allocator && spec->allocator != weft_allocator_info(0).name)
        g_string_append_printf(more, ", %s", spec->allocator);
    if (spec->iterations > 1)
        g_string_append_printf(more, " with %u iterations", spec->iterations);
    if (spec->speedup > 1)
        g_string_append_printf(more, ", speed-up %g", spec->speedup);
    report_remark(report_find(setup, "router"), ", %s, %s%s%s%s", spec->switching,
                  AMOUNT(spec->router_cycles, "cycle(s)"), spec->lookahead ? ", lookahead" : "",
                  spec->speculative ? ", speculative" : "", more->str);
    REPORT_TEXT(setup, spec->switching, "setup.switching", NULL, "`wormhole` or `cut-through`");
    REPORT_TEXT(setup, spec->selection, "setup.select", NULL,
                "The rule that chooses among adaptive routes");
    REPORT_FLAG(setup, spec->lookahead, "setup.lookahead", NULL,
                "Whether routes are found a hop ahead");
    REPORT_FLAG(setup, spec->speculative, "setup.speculative", NULL,
                "Whether a VC and the switch are sought at once");
    REPORT_TEXT(setup, spec->allocator, "setup.allocator", NULL,
                "The switch allocator; null in a design where it cannot be chosen");
    REPORT_NUMBER(setup, spec->iterations, "setup.iterations", NULL, "Those of the allocator");
    REPORT_NUMBER(setup, spec->speedup, "setup.speedup", NULL,
                  "The steps that a router's stages take in a cycle");
}

static void report_setup(weft_report *section, const weft_router_spec *spec)
{
    weft_report *setup = REPORT_SECTION(section, "setup", "",
                                        "The options in force: the keys of [router], and these");
    report_router_spec(setup, spec);
    report_pipeline(setup, spec);
    REPORT_NUMBER(setup, spec->router_cycles, "setup.router_cycles", NULL,
                  "A head flit's time in an empty router", "cycle(s)");
    REPORT_NUMBER(setup, spec->router_delay, "setup.router_delay", NULL,
                  "The part of that which is added to the design's pipeline", "cycle(s)");
    REPORT_NUMBER(setup, spec->round_trip_flits, "setup.round_trip_flits", NULL,
                  "The buffer that would keep every channel busy from one VC", "flit(s)");
    REPORT_NUMBER(setup, spec->link_scale, "setup.link_scale", NULL,
                  "The factor on the bandwidth of channels between routers");
    REPORT_NUMBER(setup, spec->fastest_gbps, "setup.fastest_gbps", NULL,
                  "The bandwidth that the default clock and flit suit: the fastest channel's, in "
                  "any of the networks that were simulated together",
                  "Gb/s");
    report_storage(REPORT_SECTION(setup, "setup.storage", "storage", "In all the routers together",
                                  .detail = true),
                   spec->storage);
    report_storage(REPORT_SECTION(setup, "setup.baseline_storage", "if input-queued",
                                  "The same for input-queued routers with the same buffers",
                                  .detail = true),
                   spec->baseline_storage)
        ->hidden = spec->design == 0;
    report_remark(report_clock(setup, spec), ", so a load of 1 is %s",
                  AMOUNT(spec->clock_ghz * spec->flit_bits, "Gb/s"));
}

#define RANGE(least, most, in_unit)                                                                \
    amount_of(least, most, &(struct figure){.unit = (in_unit)}, WEFT_STANDING_PLAIN).text

static void report_links(weft_report *section, const variant *run)
{
    uint32_t channels = run->scenario->network->channel_count, with_energy = 0;
    double least = NAN, most = NAN;
    for (uint32_t c = 0; c < channels; c++) {
        double gbps = weft_simulator_channel_gbps(run->simulator, c);
        least = fmin(least, gbps);
        most = fmax(most, gbps);
        with_energy += !isnan(weft_simulator_channel_pj_per_bit(run->simulator, c));
    }
    weft_report *links = REPORT_SECTION(section, "links", "Links", "The channels, as simulated");
    report_say(links, "%s of %s", AMOUNT(channels, "channel(s)"), RANGE(least, most, "Gb/s"))
        ->hidden = !channels;
    REPORT_NUMBER(links, channels, "links.channels", NULL, "Each direction of a link is one");
    REPORT_NUMBER(links, least, "links.least_gbps", NULL, "The bandwidth of the slowest", "Gb/s");
    REPORT_NUMBER(links, most, "links.most_gbps", NULL, "The bandwidth of the fastest", "Gb/s");
    REPORT_NUMBER(links, with_energy, "links.channels_with_energy", "with an energy",
                  "Those that `link_watts` and `link_pj_per_bit` count",
                  "channel(s), and only those count below", .quiet = true);
}

static void report_budget(weft_report *section, const weft_budget *budget, double clock_ghz)
{
    weft_report *part = REPORT_SECTION(section, "budget", "Budget",
                                       "The wiring budget of `--equal`, or null", .quiet = true);
    if (!budget) {
        report_undefined(part);
        return;
    }
    if (budget->boards)
        report_say(part, "%s out of a board, over %s on the busiest of %u (%s)",
                   AMOUNT(budget->gbps, "Gb/s"), AMOUNT(budget->channels, "channel(s)"),
                   budget->boards, budget->grouping.summary);
    else
        report_say(part, "%s across the bisection, over %s between routers",
                   AMOUNT(budget->gbps, "Gb/s"), AMOUNT(budget->channels, "channel(s)"));
    REPORT_TEXT(part, budget->kind, "budget.kind", NULL, "`bisection` or `pins`");
    REPORT_NUMBER(part, budget->gbps, "budget.gbps", NULL,
                  "One way across the bisection, or out of the busiest board", "Gb/s");
    REPORT_NUMBER(part, budget->channels, "budget.channels", NULL,
                  "Those that cross the cut or leave the board");
    weft_report *scale =
        REPORT_NUMBER(part, budget->link_scale, "budget.link_scale", "link scale",
                      "The factor on channels between routers that spends the budget");
    scale->standing = budget->exact ? WEFT_STANDING_PLAIN : WEFT_STANDING_ESTIMATE;
    report_remark(scale, ", which gives links between routers %s (bits a cycle: %s)",
                  RANGE(budget->narrowest_gbps, budget->widest_gbps, "Gb/s"),
                  RANGE(budget->narrowest_gbps / clock_ghz, budget->widest_gbps / clock_ghz, NULL));
    REPORT_NUMBER(part, budget->narrowest_gbps, "budget.narrowest_gbps", NULL,
                  "The slowest of them, once scaled", "Gb/s");
    REPORT_NUMBER(part, budget->widest_gbps, "budget.widest_gbps", NULL, "The fastest", "Gb/s");
    REPORT_FLAG(part, budget->exact, "budget.exact", NULL,
                "False if the scale is an estimate, from the best cut found");
    report_remark(REPORT_NUMBER(part, budget->lower_gbps, "budget.lower_gbps", "bisection",
                                "Of the scaled network", "Gb/s",
                                .standing = WEFT_STANDING_AT_LEAST),
                  "; the scale comes from the best cut found")
        ->hidden = budget->exact;
    REPORT_NUMBER(part, budget->boards ? (double)budget->boards : NAN, "budget.boards", NULL,
                  "For pins: how many there are");
    REPORT_TEXT(part, budget->grouping.name, "budget.grouping", NULL,
                "For pins: how routers were put on them");
}

static void report_traffic(weft_report *section, const variant *run)
{
    const weft_simulation *simulation = run->simulation;
    bool trace = simulation->is_trace;
    weft_report *traffic = REPORT_SECTION(section, "traffic", "", "What was sent");
    weft_report *name = REPORT_TEXT(traffic, weft_traffic_name(run->options.traffic),
                                    "traffic.name", "Traffic", "The pattern or the file");
    if (trace)
        report_remark(name, ", a trace, run for %s",
                      AMOUNT((double)simulation->points[0]->cycles, "cycle(s)"));
    else
        report_remark(name, "%s, in packets of %s",
                      run->options.self_traffic ? " with self-traffic" : "",
                      RANGE(simulation->least_flits, simulation->most_flits, "flit(s)"));
    REPORT_FLAG(traffic, trace, "traffic.trace", NULL,
                "Whether it is a trace, which runs to its end as one point");
    REPORT_FLAG(traffic, run->options.self_traffic, "traffic.self_traffic", NULL,
                "Whether an endpoint may send to itself");
    REPORT_NUMBER(traffic, simulation->senders, "traffic.senders", "senders",
                  "The endpoints that send, each counted as the part of the load that it offers",
                  "at the whole load", .detail = true)
        ->hidden = trace || simulation->senders == run->scenario->network->counts.endpoints;
    REPORT_NUMBER(traffic, simulation->burst > 0 ? simulation->burst : NAN, "traffic.burst",
                  "bursts", "Their mean length, or null", "packet(s)", .detail = true,
                  .quiet = true);
    REPORT_NUMBER(traffic, simulation->least_flits, "traffic.least_flits", NULL,
                  "The shortest unicast packet", "flit(s)");
    REPORT_NUMBER(traffic, simulation->most_flits, "traffic.most_flits", NULL, "The longest",
                  "flit(s)");
    REPORT_NUMBER(traffic, simulation->full_load, "traffic.full_load", NULL,
                  "The highest load that may be offered");

    REPORT_NUMBER(section, trace ? NAN : (double)simulation->cycles, "cycles", "Measured",
                  "The length of the window. Null for a trace", "cycle(s)", .quiet = true);
    REPORT_NUMBER(section, trace ? NAN : (double)simulation->warmup, "warmup", "warm-up",
                  "The time before it", "cycle(s)", .detail = true)
        ->hidden = trace;
    weft_report *raised =
        REPORT_FLAG(section, simulation->lengthened, "lengthened", "",
                    "Whether the defaults of those two were raised", .detail = true);
    if (simulation->lengthened)
        report_say(raised, "the defaults were raised: packets are slow here");
}

static void report_bound(weft_report *section, const weft_table *table,
                         const weft_simulation *simulation)
{
    const weft_network *network = table->network;
    bool ugal = table->detours && g_str_equal(weft_table_detours(table)->policy, "ugal");
    weft_report *bound = REPORT_SECTION(section, "bound", "", "Null for a trace");
    if (simulation->is_trace) {
        report_undefined(bound);
        return;
    }
    bool estimate = simulation->bound_is_estimate,
         own_port = simulation->bound_channel == WEFT_NONE;
    g_autofree char *place =
        own_port ? g_strconcat("the own port of ",
                               weft_vertex_name(network, simulation->bound_vertex), NULL)
                 : channel_name(network, simulation->bound_channel);
    weft_report *load =
        REPORT_NUMBER(bound, simulation->bound, "bound.load", "Bound",
                      "The load at which the table's routes fill a channel", .headline = true);
    load->standing = estimate ? WEFT_STANDING_ESTIMATE : WEFT_STANDING_AT_MOST;
    report_remark(report_name(load, NULL, estimate ? "Limit" : NULL), ", the load that fills %s%s",
                  place,
                  !estimate ? ""
                  : ugal    ? " with the best even share of detours"
                            : " if alternatives share evenly");
    REPORT_FLAG(bound, estimate, "bound.estimate", NULL,
                "True for adaptive routes, whose alternatives are taken to share a flow evenly, "
                "and for UGAL");
    REPORT_VERTEX(bound, network, simulation->bound_vertex, "bound.vertex", NULL,
                  "Where that channel starts");
    weft_report *channel = REPORT_SECTION(bound, "bound.channel", NULL,
                                          "That [channel], or null for a node's own port");
    if (own_port)
        report_undefined(channel);
    else
        report_channel(channel, network, simulation->bound_channel);
}

static weft_status report_multicasts(weft_report *section, const variant *run, weft_error *error)
{
    const weft_router_spec *spec = weft_simulator_get_setup(run->simulator);
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(run->scenario->plan);
    weft_report *multicast = report_multicast_section(section, run->scenario->plan);
    report_show_only(multicast, (const char *const[]){"problem", NULL});
    report_say(multicast, "%s by %s, on %s with %s", AMOUNT(verdict->groups, "group(s)"),
               verdict->scheme, AMOUNT(verdict->vcs, "VC class(es)"),
               AMOUNT(verdict->ejection, "ejection channel(s)"));
    bool steady = run->options.multicast_rate > 0;
    weft_report *rate = REPORT_NUMBER(
        multicast, steady ? run->options.multicast_rate : NAN, "multicast.rate", "rate",
        "Null if every group sends once. With multicasts, `multicast` also has the keys of a "
        "[multicast plan] and of [multicast costs]",
        "a cycle in all");
    if (!steady)
        report_say(rate, "every group once, as the window opens");
    report_multicast_costs(multicast, run->simulation, spec->clock_ghz);
    report_note(multicast, "copied by", "%s",
                spec->replication ? spec->replication : "software alone");
    return report_router_price(multicast, run->scenario->table, &run->routers, error);
}

weft_status report_simulation(weft_report *section, const variant *run, weft_error *error)
{
    const weft_network *network = run->scenario->network;
    const weft_router_spec *spec = weft_simulator_get_setup(run->simulator);
    g_autoptr(weft_distances) distances = NULL;
    TRY(weft_measure_distances(network, &(weft_distance_options){run->options.context}, &distances,
                               error));
    report_network_name(section, network);
    REPORT_NUMBER(section, network->counts.endpoints, "endpoints", "Endpoints");
    report_technology(section, spec->technology);
    report_failed_endpoints(section, network);
    report_routes(section, run, distances);
    report_setup(section, spec);
    TRY(report_clock_check(section, run->scenario->table, &run->routers, error));
    report_links(section, run);
    report_budget(section, run->budget, spec->clock_ghz);
    report_traffic(section, run);
    if (run->scenario->table->protocol)
        report_exchange_setup(section, &run->simulation->exchanges);
    if (run->scenario->plan)
        TRY(report_multicasts(section, run, error));
    report_bound(section, run->scenario->table, run->simulation);
    report_load_points(section, run);
    return WEFT_OK;
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "multicast costs"

void report_multicast_costs(weft_report *section, const weft_simulation *simulation,
                            double clock_ghz)
{
    double startup = (double)simulation->startup, receive = (double)simulation->receive;
    report_remark(REPORT_NUMBER(section, startup, "startup", "start-up",
                                "Software's time to start a worm", "cycle(s)"),
                  " (%s) of software for each worm", AMOUNT(startup / clock_ghz, "ns"));
    report_remark(REPORT_NUMBER(section, receive, "receive", "receiving",
                                "A relay's time to receive a message", "cycle(s)"),
                  " (%s) of software at a relay", AMOUNT(receive / clock_ghz, "ns"));
    REPORT_NUMBER(section, simulation->header_flits, "header", "longest header",
                  "The most that a header added to a worm", "flit(s)", .quiet = true);
}

weft_status report_router_price(weft_report *section, const weft_table *table,
                                const weft_router_options *routers, weft_error *error)
{
    weft_router_options quiet = *routers;
    quiet.context = NULL;
    g_autoptr(weft_gates) gates = NULL;
    weft_status status = weft_estimate_gates(table, &quiet, &gates, error);
    weft_report *price =
        REPORT_SECTION(section, "gates", "",
                       "An estimate of the routers, or null if the gate model has no such design");
    if (status != WEFT_OK) {
        report_undefined(price);
        return status == WEFT_UNSUPPORTED ? WEFT_OK : status;
    }
    REPORT_TEXT(price, gates->replication, "gates.replication", NULL, "How they copy worms");
    REPORT_FLAG(price, gates->calibrated, "gates.calibrated", NULL,
                "False if the estimate is extrapolated");
    report_remark(REPORT_NUMBER(price, (double)gates->network_gates, "gates.network_gates", "gates",
                                "Of all the routers", "NAND2 equivalents",
                                .standing = WEFT_STANDING_ESTIMATE),
                  ", %s", gates->calibrated ? "calibrated" : "extrapolated");
    REPORT_NUMBER(price, (double)gates->multicast_gates, "gates.multicast_gates", "for multicast",
                  "The part of them that multicast adds", .standing = WEFT_STANDING_ESTIMATE,
                  .detail = true);
    return WEFT_OK;
}
