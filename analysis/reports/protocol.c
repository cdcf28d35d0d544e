#include "analysis/reports/protocol.h"

#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "routing"
#define ROUND_TRIPS "Round trip, in cycles from a request's issue to its reply's arrival"

void report_protocol(weft_report *section, const weft_table *table)
{
    const weft_protocol *protocol = weft_table_protocol(table);
    weft_report *part = REPORT_SECTION(
        section, "protocol", "Protocol",
        "Null without `--protocol`. With it, `vcs` and the [proof] cover requests and replies, and "
        "the only pairs are those from a requester to a responder and back",
        .quiet = true);
    if (!protocol) {
        report_undefined(part);
        return;
    }
    report_say(part, "%s, between %s and %s", protocol->name,
               AMOUNT(protocol->requesters, "requester(s)"),
               AMOUNT(protocol->responders, "responder(s)"));
    REPORT_TEXT(part, protocol->name, "protocol.name", NULL, "`request-reply`");
    REPORT_NUMBER(part, protocol->requesters, "protocol.requesters", NULL,
                  "Working endpoints that send requests");
    REPORT_NUMBER(part, protocol->responders, "protocol.responders", NULL,
                  "Those that answer them. An endpoint may be both");
    weft_report *offset =
        REPORT_NUMBER(part, protocol->reply_vc_offset, "protocol.reply_vc_offset", "classes",
                      "What replies add to the class that the routing gives. Requests add nothing");
    if (!protocol->reply_vc_offset)
        report_say(offset, "requests and replies share them");
    else
        report_say(offset, "replies %s: they add %u to the routing's",
                   protocol->separate ? "have their own" : "share some with requests",
                   protocol->reply_vc_offset);
    REPORT_FLAG(part, protocol->separate, "protocol.separate", NULL,
                "Whether no class carries both kinds");
    weft_report *needed = REPORT_NUMBER(
        part, protocol->needed_vcs ? (double)protocol->needed_vcs : NAN, "protocol.needed_vcs",
        "what to do",
        "The classes on which these routes are proven, whatever `--vcs` allows. Null if more would "
        "not help");
    needed->hidden = protocol->needed_vcs <= weft_table_verdict(table)->vcs;
    report_say(needed, "give --vcs %u, on which it is proven", protocol->needed_vcs);
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "simulate"

void report_exchange_setup(weft_report *section, const weft_exchange_setup *setup)
{
    weft_report *part = REPORT_SECTION(
        section, "exchanges", "Replies",
        "Only with `--protocol`. The traffic is then the requests, and so are the loads, "
        "`accepted` and the [latency] of each point; the bound and the channels count both kinds");
    report_say(part, "of %s, after %s of service", AMOUNT((double)setup->reply_flits, "flit(s)"),
               AMOUNT((double)setup->service, "cycle(s)"));
    REPORT_NUMBER(part, (double)setup->reply_flits, "exchanges.reply_packet", NULL,
                  "The length of a reply", "flit(s)");
    REPORT_NUMBER(part, (double)setup->service, "exchanges.service", NULL,
                  "From a request's arrival until its reply is ready", "cycle(s)");
    REPORT_NUMBER(part, (double)setup->responder_queue, "exchanges.responder_queue",
                  "a responder holds", "The most that a responder holds", "request(s)");
    weft_report *outstanding = REPORT_NUMBER(
        part, setup->outstanding ? (double)setup->outstanding : NAN, "exchanges.outstanding",
        "outstanding", "The most requests without a reply from one requester. Null for no limit",
        "request(s) from a requester");
    if (!setup->outstanding)
        report_say(outstanding, "as many as the network holds; --outstanding sets a limit");
}

static void report_pairs(weft_report *list, const weft_load_point *point)
{
    for (size_t i = 0; i < point->round_trip_count; i++) {
        const weft_round_trips *pair = &point->round_trips[i];
        weft_report *row = report_row(list);
        REPORT_TEXT(row, pair->requesters, "points[].round_trips[].requesters", "from",
                    "The requesters' array, or null for endpoints that are in none");
        REPORT_TEXT(row, pair->responders, "points[].round_trips[].responders", "to",
                    "The same for the responders");
        REPORT_NUMBER(row, pair->mean, "points[].round_trips[].round_trip", "mean",
                      "Their mean, in cycles");
        REPORT_NUMBER(row, pair->most, "points[].round_trips[].round_trip_max", "most",
                      "The longest, in cycles");
        REPORT_NUMBER(row, (double)pair->count, "points[].round_trips[].replies", "replies",
                      "Those measured");
    }
}

void report_round_trips(weft_report *row, const weft_load_point *point, double clock_ghz)
{
    const weft_latency *trip = point->round_trip;
    REPORT_NUMBER(row, trip->mean, "points[].round_trip", "mean",
                  "Only with `--protocol`, as are the other keys on replies: mean cycles from a "
                  "request's issue to its reply's tail, over the replies that arrived in the "
                  "window. A request is issued once it is created and `--outstanding` allows it",
                  .quiet = true, .table = ROUND_TRIPS);
    REPORT_NUMBER(row, trip->mean / clock_ghz, "points[].round_trip_ns", "mean",
                  "The same as a time", "ns", .quiet = true, .table = ROUND_TRIPS);
    REPORT_NUMBER(row, trip->margin, "points[].round_trip_margin", "95% +/-", "As `latency_margin`",
                  .digits = 2, .quiet = true, .table = ROUND_TRIPS);
    REPORT_NUMBER(row, trip->median, "points[].round_trip_median", "median", "In cycles",
                  .quiet = true, .table = ROUND_TRIPS);
    REPORT_NUMBER(row, trip->p99, "points[].round_trip_p99", "p99",
                  "The 99th percentile, in cycles", .quiet = true, .table = ROUND_TRIPS);
    REPORT_NUMBER(row, trip->most, "points[].round_trip_max", "most", "The longest, in cycles",
                  .quiet = true, .table = ROUND_TRIPS);
    REPORT_NUMBER(row, point->reply_latency->mean, "points[].reply_latency", "reply alone",
                  "Mean cycles from the end of service to the reply's tail", .quiet = true,
                  .table = ROUND_TRIPS);
    REPORT_NUMBER(row, (double)trip->packets, "points[].replies", "replies", "Those measured",
                  .quiet = true, .table = ROUND_TRIPS);
    report_pairs(REPORT_LIST(row, "points[].round_trips", NULL,
                             "The round trips between each pair of arrays that had any"),
                 point);
}

void explain_round_trips(weft_report *section, const weft_load_point *point)
{
    if (point->round_trip_count < 2)
        return;
    weft_report *list = REPORT_LIST(section, NULL, "Round trips by array", .most = 20);
    report_pairs(report_remark(list, " at %.4g, in cycles", point->offered), point);
}
