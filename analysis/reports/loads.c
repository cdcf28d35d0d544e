#include "analysis/reports/loads.h"

#include "analysis/diagnosis/causes.h"
#include "analysis/diagnosis/limiters.h"
#include "network/traffic/traffic.h"
#include "report/layout.h"
#include "report/numbers.h"

#include <math.h>

enum {
    LISTED_CHANNELS = 10,
    SHOWN_CHANNELS = 3,
};

#define FIGURE_GROUP "limiting endpoints"

void report_limiters(weft_report *section, const weft_network *network,
                     const struct limiters *limiters)
{
    if (!limiters->count) {
        report_undefined(section);
        return;
    }
    weft_report *names =
        REPORT_LIST(section, "endpoints", NULL,
                    "At most a tenth of the endpoints, and at most 100, by name", .most = 3);
    for (uint32_t i = 0; i < limiters->count; i++)
        report_text(names, NULL, weft_vertex_name(network, limiters->vertices[i]));
    weft_report *others = REPORT_NUMBER(
        section, limiters->others_gbps, "others_gbps", NULL,
        "The rate at which all the others can send to each other, which is at least a quarter "
        "higher. In an [analysis] it is a lower bound",
        "Gb/s", 4);
    others->standing = limiters->exact ? WEFT_STANDING_PLAIN : WEFT_STANDING_AT_LEAST;
    g_autofree char *listed = layout_value(names), *rate = layout_value(others);
    report_say(section, "%s, without which the others reach %s%s:\n%s",
               AMOUNT(limiters->count, "endpoint(s)"), limiters->exact ? "" : "at least ", rate,
               listed);
}

#undef FIGURE_GROUP
#define FIGURE_GROUP "routing"

static void report_busy_channel(weft_report *row, const weft_network *network,
                                const struct channel_use *loads, uint32_t channel, weft_info cause)
{
    report_channel(row, network, channel);
    REPORT_NUMBER(row, channel_gbps(network, channel), "busiest_channels[].gbps", NULL,
                  "Its bandwidth", "Gb/s");
    if (loads->pairs)
        REPORT_NUMBER(row, loads->pairs[channel], "busiest_channels[].pairs", NULL,
                      "The pairs with traffic that are routed over it. Not in [timed jobs]");
    REPORT_NUMBER(row, loads->use[channel], "busiest_channels[].use", NULL,
                  "The share of its bandwidth that is in use at `throughput_gbps`, so 1 for the "
                  "first. In [timed jobs], the mean share until the last job ends");
    if (loads->bytes) {
        REPORT_NUMBER(row, loads->peaks[channel], "busiest_channels[].peak_use", NULL,
                      "Only in [timed jobs]: the highest share at any time");
        REPORT_NUMBER(row, loads->bytes[channel], "busiest_channels[].bytes", NULL,
                      "Only there: the data that it carried", "B");
    }
    REPORT_TEXT(row, cause.name, "busiest_channels[].cause", NULL,
                "The likely cause: `slow-link`, `host-link`, `host-port`, `failed-neighbour`, "
                "`thin-bundle`, `uneven-tables` or `cut`");
}

/* People get a line for each of the first few, and one more wherever the cause changes. */
weft_status report_busiest(weft_report *section, const weft_network *network,
                           const struct channel_use *loads, weft_error *error)
{
    weft_report *list =
        REPORT_LIST(section, "busiest_channels", NULL,
                    "The ten channels with the highest load over bandwidth, each a [channel]");
    if (!loads->use)
        return WEFT_OK;
    uint32_t top[LISTED_CHANNELS + 1] = {0};
    weft_info causes[LISTED_CHANNELS];
    uint32_t count = rank_channels(loads->use, network->channel_count, 0, top, LISTED_CHANNELS);
    count = MIN(count, LISTED_CHANNELS);
    TRY(find_likely_causes(network, loads->use, top, count, causes, error));
    for (uint32_t i = 0; i < count; i++)
        report_busy_channel(report_row(list), network, loads, top[i], causes[i]);
    uint32_t shown = loads->shown ? MIN(count, SHOWN_CHANNELS) : 0;
    for (uint32_t i = 0; i < shown; i++) {
        g_autofree char *name = channel_name(network, top[i]);
        bool follows_cause = i && !g_str_equal(causes[i - 1].name, causes[i].name);
        report_evidence(section,
                        !i              ? "busiest"
                        : follows_cause ? "next"
                                        : "",
                        "%s: %.0f%% of %s, %s", name, 100 * loads->use[top[i]],
                        AMOUNT(channel_gbps(network, top[i]), "Gb/s"),
                        loads->bytes ? AMOUNT(loads->bytes[top[i]], "B")
                                     : AMOUNT(loads->pairs[top[i]], "pair(s)"));
        if (i + 1 == shown || !g_str_equal(causes[i].name, causes[i + 1].name))
            report_evidence(section, "likely cause", "%s",
                            loads->bytes && g_str_equal(causes[i].name, "uneven-tables")
                                ? "other paths have room"
                                : causes[i].summary);
    }
    return WEFT_OK;
}

static void report_rate(weft_report *section, const weft_loads *loads, const weft_traffic *traffic,
                        const weft_detours *detours)
{
    weft_report *rate = REPORT_NUMBER(
        section, loads ? loads->throughput_gbps : NAN, "throughput_gbps", "Tables carry",
        "The highest rate at which every endpoint can send on these tables; with a file of "
        "traffic, the busiest sender's. Hosts' links count. 0 if some of the traffic does not "
        "arrive",
        "Gb/s an endpoint", 4, .headline = true);
    rate->hidden = !loads || !loads->arrives;
    REPORT_TEXT(section, traffic ? weft_traffic_name(traffic) : "uniform", "throughput_traffic",
                NULL, "The pattern or file that this rate is for");
    if (traffic && weft_traffic_matrix_peak(traffic) > 0)
        report_remark(rate, ", from the busiest sender of %s", weft_traffic_name(traffic));
    else
        report_remark(rate, ", of %s traffic", traffic ? weft_traffic_name(traffic) : "uniform");
    if (detours && g_str_equal(detours->policy, "ugal"))
        rate->standing = WEFT_STANDING_ESTIMATE;
    REPORT_NUMBER(section, loads && detours ? loads->detour_share : NAN, "detour_share", "detoured",
                  "The share of that traffic whose intermediate is neither the source's nor the "
                  "destination's. Null without `--detour`",
                  "%", 3, .detail = true)
        ->hidden = !loads || !detours;
}

weft_status report_loads(const weft_request *call, weft_report *section, const weft_table *table,
                         const weft_traffic *traffic, weft_error *error)
{
    g_autoptr(weft_loads) loads = NULL;
    struct limiters limiters = {0};
    if (table->network->counts.endpoints >= 2)
        TRY(weft_measure_loads(table, &(weft_load_options){&call->context, traffic}, &loads,
                               error));
    if (loads && !weft_table_detours(table) && (!traffic || !traffic->demands.count))
        TRY(limiters_of_table(table, loads, &call->context, &limiters, error));
    report_rate(section, loads, traffic, weft_table_detours(table));
    report_limiters(REPORT_SECTION(section, "limited_by", "held down by",
                                   "The few [limiting endpoints] that hold down the rate of "
                                   "uniform traffic, or null",
                                   .detail = true, .quiet = true),
                    table->network, &limiters);
    struct channel_use use = {0};
    if (loads)
        use = (struct channel_use){loads->use, loads->pairs, .shown = loads->arrives};
    return report_busiest(section, table->network, &use, error);
}

/* Makes the last part of an interval its first piece of evidence. */
static void put_first(weft_report *interval)
{
    GPtrArray *parts = interval->parts;
    g_ptr_array_insert(parts, 2, g_ptr_array_steal_index(parts, parts->len - 1));
}

weft_status report_loads_beside_optimum(const weft_request *call, weft_report *section,
                                        const weft_table *table, const analysis *results,
                                        weft_report *report, weft_error *error)
{
    TRY(report_loads(call, section, table, results->traffic, error));
    weft_report *optimum = report_find(report, "throughput");
    double gbps = weft_report_number(section, "throughput_gbps");
    double share = gbps / weft_report_number(optimum, "lower_gbps");
    REPORT_NUMBER(section, share, "share_of_optimal", NULL,
                  "In `build`, `compare` and `explore`: `throughput_gbps` over the lower bound of "
                  "the [analysis]'s `throughput`. It can pass 1 where that is not exact");
    if (!isfinite(share) || !weft_table_verdict(table)->safe)
        return WEFT_OK;
    /* An exact optimum is still rounded down, after ten digits. */
    share = round(share * 1e7) / 1e7;
    weft_report *part =
        REPORT_NUMBER(optimum, share, NULL, "share", .unit = "%", .digits = 3,
                      .better = NEITHER_IS_BETTER, .row = "Tables' share of the optimum");
    part->hidden = true;
    put_first(optimum);
    g_autofree char *percent = layout_value(part);
    report_remark(REPORT_NUMBER(optimum, gbps, NULL, "on the tables", .unit = "Gb/s", .digits = 4,
                                .better = MORE_IS_BETTER, .row = "Throughput on the tables"),
                  ", which is %s of %s", percent,
                  weft_report_flag(optimum, "exact") ? "that optimum" : "the lower bound");
    put_first(optimum);
    return WEFT_OK;
}
