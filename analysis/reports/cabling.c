#include "analysis/reports/cabling.h"

#include "analysis/diagnosis/cabling.h"
#include "report/numbers.h"

#define FIGURE_GROUP "cable audit"

enum {
    LISTED = 1000,
    SHOWN = 5,
};

/* People get a line for each finding, in place of the list's rows. */
#define FINDING_LINES(section, label, count)                                                       \
    ({                                                                                             \
        weft_report *lines =                                                                       \
            REPORT_LIST(section, NULL, label, .quiet = true, .unrolled = true, .most = SHOWN);     \
        lines->total = count;                                                                      \
        lines;                                                                                     \
    })

static void report_slow_links(weft_report *section, const weft_network *network,
                              const shortfall_list *links)
{
    weft_report *list = REPORT_LIST(section, "cabling.slow_links", NULL,
                                    "Links that are slower than the others of their bundle or at "
                                    "their ends, each as a [channel]");
    weft_report *shown = FINDING_LINES(section, "slow link", links->count);
    for (size_t i = 0; i < MIN(links->count, LISTED); i++) {
        struct shortfall slow = links->items[i];
        weft_report *row = report_channel(report_row(list), network, slow.subject);
        REPORT_NUMBER(row, slow.value, "cabling.slow_links[].gbps", NULL, "Its bandwidth", "Gb/s");
        REPORT_NUMBER(row, slow.usual, "cabling.slow_links[].usual_gbps", NULL,
                      "That of the others", "Gb/s");
        g_autofree char *name = channel_name(network, slow.subject);
        const struct cable *cable = &network->cables[network->channels[slow.subject].cable];
        g_autofree char *kind = g_str_has_suffix(cable->name, "b/s")
                                    ? g_strdup("")
                                    : g_strdup_printf(" (%s)", cable->name);
        report_note(shown, NULL, "%s has %s%s, among links of %s", name, AMOUNT(slow.value, "Gb/s"),
                    kind, AMOUNT(slow.usual, "Gb/s"));
    }
}

static void report_thin_bundles(weft_report *section, const weft_network *network,
                                const shortfall_list *bundles)
{
    weft_report *list = REPORT_LIST(section, "cabling.thin_bundles", NULL,
                                    "Pairs of routers with fewer links than the pairs beside them");
    weft_report *shown = FINDING_LINES(section, "thin bundle", bundles->count);
    for (size_t i = 0; i < MIN(bundles->count, LISTED); i++) {
        struct shortfall thin = bundles->items[i];
        const struct channel *c = &network->channels[thin.subject];
        weft_report *row = report_row(list);
        REPORT_VERTEX(row, network, c->from, "cabling.thin_bundles[].from", NULL, "One router");
        REPORT_VERTEX(row, network, c->to, "cabling.thin_bundles[].to", NULL, "The other");
        REPORT_NUMBER(row, thin.value, "cabling.thin_bundles[].links", NULL, "Its working links");
        REPORT_NUMBER(row, thin.usual, "cabling.thin_bundles[].usual_links", NULL,
                      "Those of its siblings");
        report_note(shown, NULL, "%s to %s has %s, among bundles of %s",
                    weft_vertex_name(network, c->from), weft_vertex_name(network, c->to),
                    AMOUNT(thin.value, "link(s)"), AMOUNT(thin.usual, NULL));
    }
}

static void report_thin_switches(weft_report *section, const weft_network *network,
                                 const shortfall_list *switches)
{
    weft_report *list = REPORT_LIST(section, "cabling.thin_switches", NULL,
                                    "In a tree: leaves and other switches with fewer uplinks than "
                                    "their siblings, unless thin bundles account for that");
    weft_report *shown = FINDING_LINES(section, "few uplinks", switches->count);
    for (size_t i = 0; i < MIN(switches->count, LISTED); i++) {
        struct shortfall thin = switches->items[i];
        weft_report *row = report_row(list);
        REPORT_VERTEX(row, network, thin.subject, "cabling.thin_switches[].vertex", NULL,
                      "The switch");
        REPORT_NUMBER(row, thin.value, "cabling.thin_switches[].links", NULL,
                      "Its working uplinks");
        REPORT_NUMBER(row, thin.usual, "cabling.thin_switches[].usual_links", NULL,
                      "Those of its siblings");
        report_note(shown, NULL, "%s has %s, where its siblings have %s",
                    weft_vertex_name(network, thin.subject), AMOUNT(thin.value, "uplink(s)"),
                    AMOUNT(thin.usual, NULL));
    }
}

static void report_bad_lids(weft_report *section, const weft_network *network, const cabling *found)
{
    weft_report *list = REPORT_LIST(section, "cabling.invalid_lids", NULL,
                                    "In a fabric: the ports with no valid LID");
    weft_report *shown = FINDING_LINES(section, "no valid LID", found->bad_lids.count);
    for (size_t i = 0; i < MIN(found->bad_lids.count, LISTED); i++) {
        const struct fabric_port *port = &network->fabric_ports[found->bad_lids.items[i]];
        const char *name = weft_vertex_name(network, port->vertex);
        weft_report *row = report_row(list);
        REPORT_TEXT(row, name, "cabling.invalid_lids[].vertex", NULL, "The host or switch");
        REPORT_NUMBER(row, port->port, "cabling.invalid_lids[].port", NULL,
                      "Its port; 0 on a switch");
        REPORT_NUMBER(row, port->lid, "cabling.invalid_lids[].lid", NULL,
                      "0 if it has none, or else a LID that another port has too");
        if (port->lid)
            report_note(shown, NULL, "%s:%u shares LID %u with another port", name, port->port,
                        port->lid);
        else
            report_note(shown, NULL, "%s:%u has none", name, port->port);
    }
}

weft_status report_cabling(weft_report *report, const weft_network *network, weft_error *error)
{
    g_auto(cabling) found = {0};
    TRY(cabling_audit(network, &found, error));
    size_t count = found.slow_links.count + found.thin_bundles.count + found.thin_switches.count +
                   found.bad_lids.count;
    weft_report *section =
        REPORT_SECTION(report, "cabling", "Cable audit",
                       "Cables and ports that look faulty. They do not affect the exit status",
                       .headline = true, .apart = true);
    report_say(section, "%s", count ? AMOUNT((double)count, "finding(s)") : "nothing found");
    /* A design is seldom at fault, so only of a fabric is a clean result news. */
    section->hidden = !count && !network->fabric_nodes;
    REPORT_NUMBER(section, (double)count, "cabling.findings", NULL,
                  "How many there are of all four kinds. Each list has the worst 1,000");
    report_slow_links(section, network, &found.slow_links);
    report_thin_bundles(section, network, &found.thin_bundles);
    report_thin_switches(section, network, &found.thin_switches);
    report_bad_lids(section, network, &found);
    return WEFT_OK;
}
