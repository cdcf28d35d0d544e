#include "analysis/reports/sections/section.h"

enum {
    MOST_NAMES_SHOWN = 3,
    FEWEST_TRIALS = 5, /* whose standard error says anything */
};

const struct option trial_options[] = {
    {"failures", WEFT_OPTION_LIST, "N%,...", "Links to fail in the trials (default 1%,5%,10%,20%)"},
    {"trials", WEFT_OPTION_INTEGER, "N", "Trials for each of those (default 10, fewer if large)", 1,
     1e6, FIELD(weft_resilience_options, trials)},
    {0},
};

static weft_report *report_connectivity(weft_report *section, const struct figure *figure,
                                        weft_connectivity bounds, const char *between)
{
    weft_report *part = report_interval(section, figure, bounds.lower, bounds.upper);
    bool exact = bounds.lower == bounds.upper;
    report_exact(part, exact);
    if (bounds.upper == WEFT_NONE)
        return report_undefined(part);
    if (bounds.upper == 0)
        return report_say(part, "0: some %s have no path", between);
    return report_say(part, "%s must fail to separate two %s%s",
                      amount_of(bounds.lower, bounds.upper, figure, part->standing).text, between,
                      exact ? "" : "; --time-limit searches longer");
}

static void report_critical(weft_report *section, const weft_network *network,
                            const weft_resilience *found)
{
    uint32_t router_count = found->critical_router_count, link_count = found->critical_link_count;
    bool complete = found->critical_complete;
    weft_report *summary =
        REPORT_FLAG(section, complete, "resilience.critical_complete", "Single failures",
                    "False if the search for single points of failure ended early. Those listed "
                    "are critical, but others may be");
    if (complete && !router_count && !link_count)
        report_say(summary, "no one router or link can separate endpoints");
    else
        report_say(summary, "%s%s and %s can each separate endpoints%s",
                   complete ? "" : "at least ", AMOUNT(router_count, "router(s)"),
                   AMOUNT(link_count, "link(s)"),
                   complete ? "" : "; the search ended early, and --time-limit extends it");
    weft_report *routers = REPORT_LIST(
        section, "resilience.critical_routers", "routers",
        "Each takes the last path from some pair of other endpoints. `--fail` accepts the names",
        .detail = true, .quiet = true, .most = MOST_NAMES_SHOWN, .better = LESS_IS_BETTER,
        .row = "Critical routers");
    for (uint32_t i = 0; i < router_count; i++)
        report_text(routers, NULL, weft_vertex_name(network, found->critical_routers[i]));
    weft_report *links =
        REPORT_LIST(section, "resilience.critical_links", NULL, "The same for links",
                    .better = LESS_IS_BETTER, .row = "Critical links");
    routers->standing = links->standing = complete ? WEFT_STANDING_PLAIN : WEFT_STANDING_AT_LEAST;

    /* People get hosts' links apart, or they would bury the few between routers that matter most.
     */
    const struct figure *some = FIGURE(.detail = true, .quiet = true, .most = MOST_NAMES_SHOWN);
    weft_report *of_routers =
        report_name(report_add(section, some, WEFT_VALUE_LIST), NULL, "router links");
    weft_report *of_hosts =
        report_name(report_add(section, some, WEFT_VALUE_LIST), NULL, "host links");
    for (const uint32_t *c = found->critical_links; c < found->critical_links + link_count; c++) {
        const struct channel *link = &network->channels[*c];
        g_autofree char *name =
            g_strdup_printf("%s:%u", weft_vertex_name(network, link->from), link->from_port);
        report_text(links, NULL, name);
        report_text(joins_routers(network, *c) ? of_routers : of_hosts, NULL, name);
    }
}

/* Three standard errors. Trials that all agree can still miss a rare outcome: the rule of three
 * allows it a chance of 3 in `trials`, and it is taken to move the figure by a tenth. */
static double margin_of(double mean, double standard_error, double trials)
{
    return trials < FEWEST_TRIALS ? INFINITY : MAX(3 * standard_error, 3 / trials * 0.1 * mean);
}

static void set_margins(weft_report *mean, double standard_error, double trials)
{
    double margin = margin_of(mean->number, standard_error, trials);
    report_margins(mean, margin, margin);
}

#define LEVEL "resilience.random_failures[]."

static void report_mean_bisection(weft_report *row, const weft_failure_level *level)
{
    double lower = level->bisection_lower_gbps, upper = level->bisection_upper_gbps;
    weft_report *mean = REPORT_INTERVAL(
        row, lower, upper, LEVEL "mean_bisection", "mean bisection",
        "An [interval] for the mean over all trials. It comes from the cheapest search, so its "
        "ends may be far apart",
        "Gb/s", .better = MORE_IS_BETTER, .row = "Mean bisection");
    REPORT_NUMBER(mean, level->bisection_lower_error, LEVEL "mean_bisection.lower_error", NULL,
                  "The standard error of its lower end", "Gb/s");
    REPORT_NUMBER(mean, level->bisection_upper_error, LEVEL "mean_bisection.upper_error", NULL,
                  "The standard error of its upper end", "Gb/s");
    report_margins(mean, margin_of(lower, level->bisection_lower_error, level->trials),
                   margin_of(upper, level->bisection_upper_error, level->trials));
}

static void report_level(weft_report *row, const weft_failure_level *level)
{
    uint32_t connected = level->connected_trials;
    REPORT_TEXT(row, level->failures, LEVEL "failures", "failed", "The level, as it was given");
    REPORT_NUMBER(row, level->failed_links, LEVEL "failed_links", "links",
                  "The links that fail in each trial");
    REPORT_NUMBER(row, level->trials, LEVEL "trials", NULL, "The number of trials");
    report_remark(REPORT_NUMBER(row, connected, LEVEL "connected_trials", "connected",
                                "Trials in which every endpoint still reaches every other"),
                  " of %s", AMOUNT(level->trials, NULL));
    weft_report *share =
        REPORT_NUMBER(row, level->reachable_share, LEVEL "reachable_share", "pairs joined",
                      "The mean share of ordered pairs that have a path", "%",
                      .better = MORE_IS_BETTER, .row = "Share of pairs joined");
    /* Rounded down, so that 100% means every pair. */
    report_say(share, "%s",
               amount_of(share->number, share->number, share->figure, WEFT_STANDING_AT_LEAST).text);
    set_margins(share, level->reachable_share_error, level->trials);
    REPORT_NUMBER(row, level->reachable_share_error, LEVEL "reachable_share_error", NULL,
                  "Its standard error. Each such error is null from fewer than two trials");
    set_margins(REPORT_NUMBER(row, level->mean_diameter, LEVEL "mean_diameter", "mean diameter",
                              "Over the connected trials; null if there are none", .digits = 3,
                              .better = LESS_IS_BETTER, .row = "Mean diameter"),
                level->mean_diameter_error, connected);
    REPORT_NUMBER(row, level->mean_diameter_error, LEVEL "mean_diameter_error", NULL,
                  "Its standard error");
    REPORT_NUMBER(row, connected ? (double)level->worst_diameter : NAN, LEVEL "max_diameter",
                  "worst", "The greatest diameter in those trials");
    REPORT_NUMBER(row, level->mean_distance, LEVEL "mean_distance", NULL, "Over the same trials");
    report_mean_bisection(row, level);
}

static void report_trials(weft_report *section, const weft_resilience *found, bool trials_chosen)
{
    uint32_t trials = found->level_count ? found->levels[0]->trials : 0;
    weft_report *links =
        REPORT_NUMBER(section, found->router_links, "resilience.router_links", "Random failures",
                      "The links between routers, among which the random failures fall");
    if (!found->router_links)
        report_say(links, "no link joins two routers");
    else if (found->interrupted)
        report_say(links, "interrupted %s", trials ? "after these trials" : "before any trial");
    else if (!trials)
        report_say(links, "left out at this size; --trials N runs them");
    else if (trials < WEFT_DEFAULT_TRIALS && !trials_chosen)
        report_say(links, "only %s a level at this size; --trials N runs more",
                   AMOUNT(trials, "trial(s)"));
    else
        report_say(links, "%s a level, among the %s between routers", AMOUNT(trials, "trial(s)"),
                   AMOUNT(found->router_links, "link(s)"));
    weft_report *levels = REPORT_LIST(section, "resilience.random_failures", "",
                                      "An entry for each level of `--failures`", .detail = true);
    levels->hidden = !trials;
    for (size_t l = 0; l < found->level_count; l++) {
        weft_report *row = report_row(levels);
        report_level(row, found->levels[l]);
        if (l + 1 == found->level_count)
            report_qualify(row, ", %s failed", found->levels[l]->failures);
    }
}

weft_status resilience_section(const weft_request *call, analysis *results, weft_report *report,
                               weft_error *error)
{
    const weft_network *network = results->network;
    weft_report *section = REPORT_SECTION(report, "resilience", "",
                                          "Here a link is a two-way link or a one-way channel");
    if (network->counts.endpoints < 2) {
        say_too_few_endpoints(report_name(report_undefined(section), NULL, "Resilience"));
        return WEFT_OK;
    }
    g_auto(GStrv) levels = option_items(call, "failures");
    weft_resilience_options options = {&call->context, .failures = (const char *const *)levels};
    options_fill(call, trial_options, &options);
    g_autoptr(weft_resilience) found = NULL;
    TRY(weft_measure_resilience(network, &options, &found, error));

    report_connectivity(
        section,
        FIGURE("resilience.edge_connectivity", "Connectivity",
               "An [interval] for the fewest links whose loss leaves some endpoint without a path "
               "to another. A host with one port makes it 1",
               "link(s)", .quiet = true, .better = MORE_IS_BETTER, .row = "Edge connectivity"),
        found->endpoint_connectivity, "endpoints");
    report_connectivity(section,
                        FIGURE("resilience.router_edge_connectivity", "of routers",
                               "The same between routers, with the hosts left out. Null with "
                               "fewer than two routers",
                               "link(s)", .detail = true, .quiet = true, .better = MORE_IS_BETTER,
                               .row = "Router connectivity"),
                        found->router_connectivity, "routers")
        ->hidden = !network->counts.hosts && !network->counts.switches;
    report_critical(section, network, found);
    report_trials(section, found, options.trials > 0);
    REPORT_FLAG(section, found->interrupted, "resilience.interrupted", NULL,
                "Whether Ctrl-C ended the work. What is given holds");
    return WEFT_OK;
}
