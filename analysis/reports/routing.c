#include "analysis/reports/routing.h"

#include "analysis/reports/detours.h"
#include "analysis/reports/protocol.h"
#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "routing"

enum {
    BINS = 10,
    BAR_WIDTH = 40,
};

void report_vc_advice(weft_report *section, const weft_table *table)
{
    const weft_vc_advice *advice = weft_table_vc_advice(table);
    weft_report *more = REPORT_SECTION(
        section, "more_vcs", "More classes",
        "With faults: a budget of VC classes that carries clearly more traffic, or null",
        .quiet = true);
    weft_report *skipped =
        REPORT_FLAG(section, advice->skipped, "more_vcs_skipped", "More classes",
                    "Whether the network was too large to try one", .quiet = true);
    if (advice->skipped)
        report_say(skipped, "not tried at this size; 'weft route --vcs N' tries N");
    if (!advice->vcs) {
        report_undefined(more);
        return;
    }
    double gain = advice->advised_gbps / advice->current_gbps;
    report_say(more, "%u VC classes would carry %.1f times as much, from 'weft route --vcs %u'",
               advice->vcs, gain, advice->vcs);
    REPORT_NUMBER(more, advice->vcs, "more_vcs.vcs", NULL, "The budget");
    REPORT_NUMBER(more, advice->advised_gbps, "more_vcs.throughput_gbps", "with those",
                  "The throughput of the tables for that budget", "Gb/s an endpoint");
    REPORT_NUMBER(more, advice->current_gbps, "more_vcs.current_gbps", "now",
                  "The same on these tables", "Gb/s an endpoint");
    REPORT_NUMBER(more, gain, "more_vcs.gain", NULL, "The ratio of the two");
}

static weft_report *report_losses(weft_report *section, const weft_network *network,
                                  const weft_verdict *verdict)
{
    static const weft_info causes[] = {
        [WEFT_NO_ROW] = {"no-row", "no route on"},
        [WEFT_DEAD_PORT] = {"dead-port", "sent to a port with no working link"},
        [WEFT_WRONG_HOST] = {"wrong-host", "handed to the wrong host or port"},
        [WEFT_LOOP] = {"loop", "loops"},
    };
    weft_report *losses =
        REPORT_LIST(section, "losses", "Routes that do not arrive",
                    "The first few routes that do not arrive", .quiet = true, .most = 10);
    losses->total = verdict->unreachable + verdict->other_unreachable;
    for (size_t i = 0; i < verdict->loss_count; i++) {
        const weft_loss *loss = &verdict->losses[i];
        weft_report *row = report_row(losses);
        REPORT_VERTEX(row, network, loss->source, "losses[].source", "from", "The sender");
        REPORT_VERTEX(row, network, loss->destination, "losses[].destination", "to",
                      "The receiver");
        REPORT_NUMBER(row, loss->address, "losses[].address", "address",
                      "The address that was sent to");
        REPORT_VERTEX(row, network, loss->at, "losses[].at", "at", "Where the route goes wrong");
        report_say(REPORT_TEXT(row, causes[loss->cause].name, "losses[].cause", "cause",
                               "`no-row`, `dead-port`, `wrong-host` or `loop`"),
                   "%s", causes[loss->cause].summary);
    }
    return losses;
}

/* Returns whether the wiring accounts for every route that does not arrive. */
static bool explain_missing_paths(weft_report *section, const weft_network *network,
                                  const weft_verdict *verdict, const weft_distances *distances)
{
    if (!distances || !distances->unreachable)
        return false;
    bool all = distances->unreachable == verdict->unreachable;
    report_evidence(section, "cause",
                    "the wiring has no path for %s%sthose, such as %s to %s, so no tables can help",
                    all ? "" : AMOUNT((double)distances->unreachable, NULL), all ? "" : " of ",
                    weft_vertex_name(network, distances->unreachable_from),
                    weft_vertex_name(network, distances->unreachable_to));
    if (weft_network_counts(network)->hosts)
        report_evidence(section, "",
                        "hosts do not forward packets; declare as 'node' any that should");
    report_evidence(section, "what to do",
                    "add or repair links, so that the parts are joined. To use the network as it "
                    "is,\nwrite its tables with --unsafe, and simulate a --traffic file of joined "
                    "pairs");
    return all && !verdict->other_unreachable;
}

static void report_arrival(weft_report *section, const weft_verdict *verdict)
{
    double pairs = (double)verdict->pairs, lost = (double)verdict->unreachable;
    REPORT_NUMBER(section, pairs, "pairs", NULL, "Ordered pairs of working endpoints");
    weft_report *arrival =
        REPORT_NUMBER(section, lost, "unreachable", "Arrival",
                      "Those pairs whose route does not arrive", .headline = true);
    arrival->standing = lost > 0 ? WEFT_STANDING_REFUTED : WEFT_STANDING_PROVEN;
    if (lost > 0)
        report_say(arrival, "%s of %s pairs do NOT arrive", AMOUNT(lost, NULL),
                   AMOUNT(pairs, NULL));
    else
        report_say(arrival, "all %s pairs arrive", AMOUNT(pairs, NULL));
    REPORT_NUMBER(section, (double)verdict->other_unreachable, "other_unreachable", "",
                  "A fabric's routes to or from switches and service hosts that do not arrive",
                  "of the fabric's other routes do NOT", .detail = true, .quiet = true);
    REPORT_NUMBER(section, (double)verdict->switch_unreachable, "switch_unreachable", NULL,
                  "Those of them that neither start nor end at an endpoint");
}

/* No routing can load its busiest channel less than the mean that shortest paths would give. */
static double load_bound(const weft_network *network, const weft_distances *distances)
{
    double hops = 0, channels = weft_network_counts(network)->router_channels;
    for (uint32_t distance = 1; distance <= distances->diameter; distance++)
        hops += (double)distances->histogram[distance] * distance;
    return channels ? hops / channels : 0;
}

static void report_lengths_and_loads(weft_report *section, const weft_network *network,
                                     const weft_verdict *verdict, const weft_distances *distances)
{
    REPORT_NUMBER(section, verdict->mean_hops, "mean_hops", "Mean hops",
                  "Channels between routers on the routes that arrive", .headline = true,
                  .better = LESS_IS_BETTER);
    if (distances) {
        double stretch = distances->mean > 0 ? verdict->mean_hops / distances->mean : 1;
        REPORT_NUMBER(section, verdict->unreachable ? NAN : stretch, "stretch", "stretch",
                      "`mean_hops` over the mean distance", "times the shortest", .detail = true,
                      .quiet = true);
    }
    REPORT_NUMBER(section, verdict->max_hops, "max_hops", "Max hops", .better = LESS_IS_BETTER);
    REPORT_NUMBER(section, verdict->max_load, "max_load", "Max load",
                  "The most pairs on one channel between routers. Adaptive alternatives share a "
                  "pair evenly",
                  "pair(s) on a channel", .better = LESS_IS_BETTER)
        ->hidden = verdict->unreachable;
    if (distances)
        REPORT_NUMBER(
            section, load_bound(network, distances), "load_bound", "Load bound",
            "The sum of all pairs' distances over the number of such channels. No routing "
            "has a lower `max_load`, and often none reaches this",
            "pair(s), under any routing", .standing = WEFT_STANDING_AT_LEAST,
            .better = LESS_IS_BETTER)
            ->hidden = verdict->unreachable;
}

static weft_report *report_engine(weft_report *section, const weft_table *table)
{
    weft_report *engine = REPORT_TEXT(section, weft_table_engine(table), "engine", "Routing",
                                      "What made the tables: an engine's name, `file` or `repair`",
                                      .better = NEITHER_IS_BETTER, .row = "Routing engine");
    REPORT_FLAG(section, weft_table_verdict(table)->safe, "safe", NULL,
                "Whether every route arrives, and the [proof] holds", .better = NEITHER_IS_BETTER,
                .row = "Proven safe");
    return engine;
}

void report_routing_briefly(weft_report *section, const weft_table *table)
{
    const weft_verdict *verdict = weft_table_verdict(table);
    report_remark(report_engine(section, table), ", %s%s", AMOUNT(verdict->vcs, "VC class(es)"),
                  verdict->safe ? "" : "; NOT SAFE: 'weft route' or 'weft verify' says why");
    report_vc_advice(section, table);
}

void report_routing(weft_report *section, const weft_network *network, const weft_table *table,
                    const weft_distances *distances)
{
    const weft_verdict *verdict = weft_table_verdict(table);
    report_engine(section, table);
    g_autoptr(GString) clauses = g_string_new(weft_table_reason(table));
    g_string_replace(clauses, "; ", "\n", 0);
    weft_report *reason = REPORT_TEXT(section, weft_table_reason(table), "reason", "",
                                      "Why that engine was used", .detail = true);
    if (clauses->len)
        report_say(reason, "%s", clauses->str);
    report_detours(section, table);
    report_protocol(section, table);
    /* The distances are those of all pairs. */
    if (weft_table_protocol(table) && network_has_roles(network))
        distances = NULL;
    REPORT_NUMBER(section, verdict->vcs, "vcs", "VC classes", .headline = true,
                  .better = LESS_IS_BETTER);
    REPORT_FLAG(section, verdict->adaptive, "adaptive", "Adaptive",
                "Whether a packet may have several ways on", .quiet = true);
    report_proof(section, verdict->deadlock_free, verdict->method, verdict->assumes);
    bool covered = verdict->all_deadlock_free == WEFT_PROVEN;
    weft_report *all =
        REPORT_VERDICT(section, verdict->all_deadlock_free, "all_deadlock_free", "",
                       "The verdict with a fabric's other routes too", .detail = true);
    report_say(all, "routes among switches and service hosts are %s",
               covered ? "covered too" : "not covered");
    all->hidden = verdict->deadlock_free != WEFT_PROVEN ||
                  (covered && !weft_network_counts(network)->service_hosts);
    report_arrival(section, verdict);
    bool explained = explain_missing_paths(section, network, verdict, distances);
    report_lengths_and_loads(section, network, verdict, distances);
    report_vc_advice(section, table);
    report_losses(section, network, verdict)->hidden = explained;
    report_cycle(section, network, verdict->cycle, verdict->cycle_length);
}

weft_report *report_load_histogram(weft_report *section, const weft_network *network,
                                   const weft_verdict *verdict)
{
    double width = floor(verdict->max_load / BINS) + 1;
    size_t counts[BINS] = {0}, most = 0;
    for (uint32_t c = 0; c < weft_network_counts(network)->channels; c++) {
        if (!joins_routers(network, c))
            continue;
        size_t count = ++counts[(size_t)(verdict->loads[c] / width)];
        most = MAX(most, count);
    }
    weft_report *bins = REPORT_LIST(section, "load_histogram", "Loads, in pairs on a channel",
                                    "Of the channels between routers", .quiet = true);
    bins->hidden = verdict->deadlock_free != WEFT_PROVEN || verdict->unreachable;
    for (size_t bin = 0; most && bin * width <= verdict->max_load; bin++) {
        weft_report *row = report_row(bins);
        row->hidden = !counts[bin];
        REPORT_NUMBER(row, bin * width, "load_histogram[].from", "at least",
                      "The least load in this bin");
        REPORT_NUMBER(row, (bin + 1) * width, "load_histogram[].below", "below",
                      "The least in the next");
        REPORT_NUMBER(row, counts[bin], "load_histogram[].channels", "channels",
                      "How many are in this bin");
        g_autofree char *bar = g_strnfill((counts[bin] * BAR_WIDTH + most - 1) / most, '#');
        report_note(row, "", "%s", bar);
    }
    return bins;
}
