#include "analysis/reports/worms.h"

#include "multicast/plan.h"

#include <math.h>

#define FIGURE_GROUP "multicast"

enum {
    MOST_ROWS = 40
};

static void report_worm_hop(weft_report *row, const weft_network *network, const weft_worm_hop *hop)
{
    const struct channel *channel = &network->channels[hop->hop.channel];
    REPORT_NUMBER(row, hop->after == WEFT_NONE ? NAN : (double)hop->after, "worms[].hops[].after",
                  "After", "The index of the hop that feeds this one, or null at the source");
    REPORT_VERTEX(row, network, channel->from, "worms[].hops[].from", "From");
    REPORT_NUMBER(row, channel->from_port, "worms[].hops[].port", "Port");
    REPORT_NUMBER(row, hop->hop.vc, "worms[].hops[].vc", "VC");
}

void report_worms(weft_report *report, const weft_multicast *plan)
{
    const weft_network *network = plan->network;
    weft_report *worms = REPORT_LIST(report, "worms", NULL,
                                     "A worm is one packet with all the copies that routers make of it");
    for (const weft_worm *worm; (worm = weft_multicast_worm(plan, weft_report_count(worms)));) {
        weft_report *row = report_row(worms);
        REPORT_TEXT(row, worm_group(plan, worm)->name, "worms[].group", NULL);
        REPORT_FLAG(row, is_shared(worm_group(plan, worm)), "worms[].shared", NULL,
                    "Whether any member of the group may send");
        REPORT_NUMBER(row, worm->step, "worms[].step", NULL, "Its round, from 1");
        REPORT_VERTEX(row, network, worm->source, "worms[].source", NULL,
                      "Its sender. In a shared group, the member with the longest way to another");
        weft_report *delivers = REPORT_LIST(row, "worms[].delivers", NULL, "Those that take a copy");
        weft_report *hops = REPORT_LIST(row, "worms[].hops", NULL);
        for (const weft_worm_hop *hop = worm->hops; hop < worm->hops + worm->hop_count; hop++) {
            report_worm_hop(report_row(hops), network, hop);
            if (hop->delivers)
                report_text(delivers, NULL,
                            weft_vertex_name(network, network->channels[hop->hop.channel].to));
        }
    }
}

static void report_hops(weft_report *report, const weft_network *network, const weft_worm *worm)
{
    weft_report *hops = REPORT_LIST(report, NULL, "");
    for (size_t i = 0; i < worm->hop_count; i++) {
        weft_report *row = report_row(hops);
        REPORT_NUMBER(row, i, NULL, "Hop");
        report_worm_hop(row, network, &worm->hops[i]);
        REPORT_VERTEX(row, network, network->channels[worm->hops[i].hop.channel].to, NULL, "To");
        REPORT_FLAG(row, worm->hops[i].delivers, NULL, "Delivers");
    }
}

static void report_groups(weft_report *report, const weft_multicast *plan)
{
    weft_report *groups = REPORT_LIST(report, NULL, "");
    groups->total = plan->verdict.groups;
    for (size_t g = 0, w = 0; g < MIN(plan->verdict.groups, MOST_ROWS); g++) {
        const weft_group *group = weft_groups_at(plan->groups, g);
        size_t channels = 0;
        for (; w < plan->worms.count && plan->worms.items[w].group == g; w++)
            channels += plan->worms.items[w].hop_count;
        weft_report *row = report_row(groups);
        REPORT_TEXT(row, group->name, NULL, "Group");
        REPORT_TEXT(row, is_shared(group) ? "any member" : weft_vertex_name(plan->network, group->source), NULL, "Source");
        REPORT_NUMBER(row, group->member_count, NULL, "Members");
        REPORT_NUMBER(row, channels, NULL, "Channels");
    }
}

void report_worm_summary(weft_report *report, const weft_multicast *plan)
{
    const weft_multicast_verdict *verdict = &plan->verdict;
    if (verdict->groups == 1 && verdict->worms == 1 && verdict->channels <= MOST_ROWS)
        report_hops(report, plan->network, plan->worms.items);
    else
        report_groups(report, plan);
}
