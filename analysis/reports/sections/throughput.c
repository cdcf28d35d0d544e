#include "analysis/diagnosis/limiters.h"
#include "analysis/reports/loads.h"
#include "analysis/reports/sections/section.h"
#include "network/traffic/traffic.h"

enum {
    LISTED_BOTTLENECKS = 64,
    SHOWN_BOTTLENECKS = 3,
};

/* A channel is a bottleneck if its share is at least this part of the greatest. */
#define BOTTLENECK_LEVEL 0.01

const struct option throughput_options[] = {
    {"traffic", WEFT_OPTION_TEXT, "PATTERN|FILE", "The traffic for throughput: a CSV matrix, or",
     .choices = weft_traffic_info},
    {0},
};

weft_status open_given_traffic(const weft_request *call, const weft_network *network,
                               weft_traffic **traffic, weft_error *error)
{
    const char *name = option_text(call, "traffic");
    if (!name)
        return WEFT_OK;
    return weft_traffic_open(network, name, &(weft_traffic_options){&call->context}, traffic,
                             error);
}

static void report_bottlenecks(weft_report *section, const weft_network *network,
                               const double *share)
{
    uint32_t worst[LISTED_BOTTLENECKS + 1] = {0};
    uint32_t count =
        rank_channels(share, network->counts.channels, BOTTLENECK_LEVEL, worst, LISTED_BOTTLENECKS);
    REPORT_NUMBER(section, count, "throughput.bottleneck_channels", NULL,
                  "How many channels have at least 1% of the greatest `share`");
    weft_report *list = REPORT_LIST(section, "throughput.bottlenecks", "bottleneck",
                                    "The first 64 of those, greatest share first, each a [channel]",
                                    .quiet = true, .most = SHOWN_BOTTLENECKS);
    list->total = count;
    for (uint32_t i = 0; i < MIN(count, LISTED_BOTTLENECKS); i++) {
        weft_report *row = report_channel(report_row(list), network, worst[i]);
        g_autofree char *name = channel_name(network, worst[i]);
        report_say(row, "%s", name);
        REPORT_NUMBER(row, weft_network_channel(network, worst[i]).gbps,
                      "throughput.bottlenecks[].gbps", NULL, "Its bandwidth", "Gb/s");
        REPORT_NUMBER(row, share[worst[i]], "throughput.bottlenecks[].share", NULL,
                      "Its part in the argument for the upper bound, which cannot rise unless a "
                      "channel with a share gets faster or a link is added");
    }
}

static void report_traffic(weft_report *section, const weft_traffic *traffic,
                           const weft_throughput *found)
{
    weft_report *name = REPORT_TEXT(section, weft_traffic_name(traffic), "throughput.traffic",
                                    "traffic", "The pattern or file");
    double peak = weft_traffic_matrix_peak(traffic);
    if (peak > 0) {
        report_remark(section, "; that is the rate from the busiest sender");
        REPORT_NUMBER(section, peak, "throughput.matrix_peak", NULL,
                      "Only for a file: the most that one endpoint sends, in the file's unit");
    }
    if (weft_traffic_unit(traffic))
        report_remark(name, ", with rates in proportion to its %s", weft_traffic_unit(traffic));
    else if (peak > 0)
        report_remark(name, ", whose rates as Gb/s fit %s times",
                      amount_of(found->lower_gbps / peak, found->upper_gbps / peak,
                                &(struct figure){0}, section->standing)
                          .text);
    else
        report_remark(name, ", under the best possible routing");
}

static weft_status report_limiting_endpoints(const weft_request *call, weft_report *section,
                                             const analysis *results, const weft_throughput *found,
                                             weft_error *error)
{
    struct limiters limiters = {0};
    if (!results->traffic->demands.count && !found->interrupted)
        TRY(limiters_of_network(results->network, found, &call->context, &limiters, error));
    report_limiters(REPORT_SECTION(section, "throughput.limited_by", "held down by",
                                   "The few [limiting endpoints] that hold down the rate of "
                                   "uniform traffic, or null",
                                   .quiet = true),
                    results->network, &limiters);
    return WEFT_OK;
}

weft_status throughput_section(const weft_request *call, analysis *results, weft_report *report,
                               weft_error *error)
{
    const weft_network *network = results->network;
    g_autoptr(weft_throughput) found = NULL;
    if (network->counts.endpoints >= 2) {
        const char *name = option_text(call, "traffic");
        TRY(weft_traffic_open(network, name ? name : "uniform",
                              &(weft_traffic_options){&call->context}, &results->traffic, error));
        weft_throughput_options options = {&call->context, .traffic = results->traffic};
        TRY(weft_bound_throughput(network, &options, &found, error));
    }
    weft_report *section = REPORT_INTERVAL(
        report, found ? found->lower_gbps : NAN, found ? found->upper_gbps : NAN, "throughput",
        "Throughput",
        "An [interval] for the highest rate at which every endpoint can send, under the best "
        "possible routing; with a file of traffic, the busiest sender's. Its ends are rounded "
        "outward to ten digits, and are `exact` if they agree to seven",
        "Gb/s an endpoint", .headline = true, .better = MORE_IS_BETTER);
    report_exact(section, found && found->exact);
    if (!found) {
        say_too_few_endpoints(section);
        return WEFT_OK;
    }
    report_traffic(section, results->traffic, found);
    TRY(report_limiting_endpoints(call, section, results, found, error));
    REPORT_INFO(section, found->upper_method, "throughput.upper_method", "upper bound",
                "The argument that no routing carries more");
    REPORT_INFO(section, found->lower_method, "throughput.lower_method", "lower bound",
                "The routing that carries the lower bound");
    REPORT_FLAG(section, found->interrupted, "throughput.interrupted", NULL,
                "Whether Ctrl-C ended the search");
    if (found->interrupted && !found->exact)
        report_remark(section, " when interrupted%s", section->remark ? section->remark : "");
    report_bottlenecks(section, network, found->bottleneck_share);
    if (found->stranded_source != WEFT_NONE) {
        report_hide_parts(report_say(section, "0 Gb/s"));
        report_remark(section, ": there is no path from %s to %s",
                      weft_vertex_name(network, found->stranded_source),
                      weft_vertex_name(network, found->stranded_destination));
        context_warn(&call->context, "%s has a throughput of 0%s", network->name, section->remark);
    }
    return WEFT_OK;
}
