/* The notes beneath a comparison. */
#include "analysis/reports/comparison.h"
#include "report/layout.h"

#include <string.h>
#include <weft/resilience.h>

#define FIGURE_GROUP "compare"

#define ADD_NOTE(notes, network, format, ...)                                                      \
    report_note(notes, NULL, "%s: " format, weft_report_text(network, "network"), ##__VA_ARGS__)

static void add_network_notes(weft_report *notes, const weft_report *network)
{
    bool interrupted = weft_report_flag(network, "interrupted");
    if (interrupted)
        ADD_NOTE(notes, network, "interrupted; the figures and bounds shown hold");
    if (weft_report_number(network, "unreachable") > 0)
        ADD_NOTE(notes, network, "disconnected, so it has no diameter or mean distance");
    double trials = weft_report_number(network, "resilience.random_failures.0.trials");
    trials = trials > 0 ? trials : 0;
    if (!interrupted && weft_report_number(network, "resilience.router_links") > 0 &&
        trials < WEFT_DEFAULT_TRIALS)
        ADD_NOTE(notes, network, "%.0f trial%s of random failures; --trials N runs more", trials,
                 trials == 1 ? "" : "s");
    double examples = weft_report_number(network, "cost.price_from_examples");
    if (examples > 0 && examples < weft_report_number(network, "price"))
        ADD_NOTE(notes, network, "%.12g of its price comes from example figures", examples);
    weft_report failed = *weft_report_find(network, "failed_endpoints");
    failed.figure = FIGURE(.most = 4);
    g_autofree char *names = layout_value(&failed);
    if (weft_report_count(&failed))
        ADD_NOTE(notes, network, "the figures leave out its failed endpoints: %s", names);
    const weft_report *advice = weft_report_find(network, "routing.more_vcs");
    if (weft_report_count(advice))
        ADD_NOTE(notes, network, "%.0f VC classes would carry %.1f times as much",
                 weft_report_number(advice, "vcs"), weft_report_number(advice, "gain"));
    if (weft_report_flag(network, "routing.safe") &&
        weft_report_text(network, "routing.worst_case_error"))
        ADD_NOTE(notes, network, "%s", weft_report_text(network, "routing.worst_case_error"));
    if (weft_report_text(network, "error"))
        ADD_NOTE(notes, network, "%s", weft_report_text(network, "error"));
}

/* Each condition of any network's proof, once. */
static void add_conditions_note(weft_report *notes, const weft_report *networks)
{
    g_autoptr(GString) all = g_string_new(NULL);
    FOR_EACH_PART (network, networks) {
        FOR_EACH_PART (condition, weft_report_find(network, "routing.assumes")) {
            if (weft_report_flag(network, "routing.safe") && !strstr(all->str, condition->text))
                g_string_append_printf(all, "%s%s", all->len ? "; " : "", condition->text);
        }
    }
    if (all->len)
        report_note(notes, NULL, "The proofs assume that %s.", all->str);
}

void report_comparison_notes(weft_report *report)
{
    const weft_report *networks = weft_report_find(report, "networks");
    weft_report *notes = REPORT_LIST(report, "notes", "Notes",
                                     "What bears on the comparison, such as a mix of nodes and "
                                     "hosts, and the conditions of the proofs",
                                     .quiet = true, .unrolled = true);
    bool nodes = false, hosts = false, examples = false, mixed = false;
    FOR_EACH_PART (network, networks) {
        nodes |= weft_report_number(network, "nodes") > 0;
        hosts |= weft_report_number(network, "hosts") > 0;
        examples |= weft_report_number(network, "cost.price_from_examples") > 0;
        mixed |= !g_str_equal(weft_report_text(network, "technology"),
                              weft_report_text(networks, "0.technology"));
    }
    if (mixed)
        report_text(notes, NULL,
                    "These networks are of different technologies, so their routers and costs are "
                    "not alike; --technology gives them all one.");
    if (nodes && hosts)
        report_text(notes, NULL,
                    "These networks mix nodes with hosts. A node's own port is unlimited, while a "
                    "host's links limit its throughput and count as cables.");
    FOR_EACH_PART (network, networks) {
        add_network_notes(notes, network);
        if (examples && weft_report_number(network, "price") >= 0 &&
            weft_report_number(network, "cost.price_from_examples") == 0)
            ADD_NOTE(notes, network, "none of its price comes from example figures");
    }
    add_conditions_note(notes, networks);
}
