#include "analysis/reports/multicast.h"

#include "multicast/plan.h"
#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "multicast plan"

static void report_resources(weft_report *section, const weft_multicast *plan)
{
    weft_report *cycle = REPORT_LIST(
        section, "cycle", "The cycle",
        "If refuted, what packets can hold while each waits for the next", .quiet = true);
    report_remark(cycle, ". Each of these can be held by a packet that waits for the next, and the "
                         "last for the first");
    for (size_t i = 0; i < plan->verdict.cycle_length; i++) {
        const weft_resource *held = &plan->verdict.cycle[i];
        const struct channel *channel =
            held->hop.channel == WEFT_NONE ? NULL : &plan->network->channels[held->hop.channel];
        weft_report *row = report_row(cycle);
        REPORT_VERTEX(row, plan->network, held->vertex, "cycle[].from", "From",
                      "The vertex that the channel leaves");
        REPORT_NUMBER(row, channel ? channel->from_port : 0, "cycle[].port", "Port",
                      "Port 0 is an ejection channel");
        REPORT_NUMBER(row, channel ? held->hop.vc : held->ejection, "cycle[].vc", "VC",
                      "The VC class, or the class of an ejection channel");
        REPORT_TEXT(row,
                    channel ? weft_vertex_name(plan->network, channel->to)
                            : "its endpoint, by an ejection channel",
                    NULL, "To");
    }
}

void report_multicast(weft_report *section, const weft_multicast *plan)
{
    const weft_multicast_verdict *verdict = &plan->verdict;
    bool shared = verdict->shared_vc != WEFT_NONE;
    REPORT_TEXT(section, verdict->scheme, "scheme", "Scheme", "As for --scheme");
    REPORT_NUMBER(section, verdict->groups, "groups", "Groups", "How many there are");
    REPORT_NUMBER(section, verdict->steps, "steps", "Steps",
                  "Rounds, each of which waits for the one before");
    REPORT_NUMBER(section, verdict->startups, "startups", "Start-ups",
                  "The longest chain of worms that are started one after another");
    REPORT_NUMBER(section, verdict->channels, "channels", "Channels",
                  "The hops of all worms. Hosts' channels count");
    REPORT_NUMBER(section, verdict->longest, "longest", "Longest path",
                  "The most hops from a worm's sender to a member", "hop(s)");
    REPORT_NUMBER(section, verdict->least_trees, "least_trees", NULL,
                  "How many rooted trees are proven to have the fewest channels within the legal "
                  "turns");
    REPORT_NUMBER(section, verdict->vcs, "vcs", "VC classes", "Those needed, unicast's included");
    weft_report *shared_vc = REPORT_NUMBER(
        section, shared ? (double)verdict->shared_vc : NAN, "shared_vc", "Shared groups",
        "The class that they travel on, if there are any", .quiet = true);
    if (shared)
        report_say(shared_vc, "on VC %u, %s", verdict->shared_vc,
                   verdict->shared_vc < unicast_vcs(plan->table)
                       ? "which unicast uses too"
                       : "a further class, since they could deadlock with unicast on its own");
    REPORT_TEXT(section, verdict->switching, "switching", "Switching",
                "The switching mode that the proof assumes");
    REPORT_NUMBER(section, verdict->ejection, "ejection", NULL,
                  "The channels from a router to its own endpoint that the proof assumes");
    REPORT_TEXT(section, weft_table_engine(plan->table), "engine", "Unicast engine",
                "That of the routes with which the plan is proven");
    REPORT_NUMBER(section, verdict->unreachable, "unreachable", "Unreachable",
                  "Members that get no copy", "member(s)", .quiet = true);
    REPORT_TEXT(section, verdict->problem, "problem", "NOT SAFE",
                "The first reason why the plan is not safe, or null", .quiet = true,
                .headline = true);
    report_proof(section, verdict->deadlock_free, verdict->method, verdict->assumes);
    report_resources(section, plan);
}

weft_report *report_multicast_section(weft_report *parent, const weft_multicast *plan)
{
    const weft_multicast_verdict *verdict = &plan->verdict;
    weft_report *section =
        REPORT_SECTION(parent, "multicast", "Multicast",
                       "Where another command plans multicast: the keys above", .apart = true);
    report_multicast(section, plan);
    report_say(section, "%s by %s, over %s; longest path %s", AMOUNT(verdict->groups, "group(s)"),
               verdict->scheme, AMOUNT(verdict->channels, "channel(s)"),
               AMOUNT(verdict->longest, "hop(s)"));
    report_show_only(section,
                     (const char *const[]){"shared_vc", "unreachable", "problem", "deadlock_free",
                                           "method", "assumes", "cycle", NULL});
    return section;
}
