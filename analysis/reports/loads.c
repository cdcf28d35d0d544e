#include "analysis/reports/loads.h"

#include "routing/loads.h"

#include <math.h>

#define FIGURE_GROUP "routing"

enum {
    LISTED_CHANNELS = 10,
    SHOWN_CHANNELS = 3,
};

static void report_busiest(weft_report *section, const weft_network *network,
                           const weft_loads *loads)
{
    weft_report *list =
        REPORT_LIST(section, "busiest_channels", "busiest",
                    "The ten channels with the highest load over bandwidth, each a [channel]",
                    .detail = true, .quiet = true, .most = SHOWN_CHANNELS);
    uint32_t top[LISTED_CHANNELS + 1] = {0};
    uint32_t count =
        loads ? rank_channels(loads->use, network->channel_count, 0, top, LISTED_CHANNELS) : 0;
    for (uint32_t i = 0; i < MIN(count, LISTED_CHANNELS); i++) {
        weft_report *row = report_channel(report_row(list), network, top[i]);
        g_autofree char *name = channel_name(network, top[i]);
        report_say(row, "%s", name);
        REPORT_NUMBER(row, channel_gbps(network, top[i]), "busiest_channels[].gbps", NULL,
                      "Its bandwidth", "Gb/s");
        REPORT_NUMBER(row, loads->pairs[top[i]], "busiest_channels[].pairs", NULL,
                      "The pairs with traffic that are routed over it");
        REPORT_NUMBER(row, loads->use[top[i]], "busiest_channels[].use", NULL,
                      "The share of its bandwidth that is in use at `throughput_gbps`");
    }
}

weft_status report_loads(const weft_request *call, weft_report *section, const weft_table *table,
                         const weft_traffic *traffic, weft_error *error)
{
    g_autoptr(weft_loads) loads = NULL;
    if (table->network->counts.endpoints >= 2)
        TRY(weft_measure_loads(table, &(weft_load_options){&call->context, traffic}, &loads,
                               error));
    REPORT_NUMBER(section, loads ? loads->throughput_gbps : NAN, "throughput_gbps", "Throughput",
                  "The highest rate at which every endpoint can send on these tables",
                  "Gb/s an endpoint");
    report_busiest(section, table->network, loads);
    return WEFT_OK;
}
