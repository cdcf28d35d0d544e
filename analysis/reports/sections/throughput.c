#include "analysis/reports/sections/section.h"

#include <math.h>

enum {
    LISTED_BOTTLENECKS = 64,
    SHOWN_BOTTLENECKS = 3,
};

/* A channel is a bottleneck if its share is at least this part of the greatest. */
#define BOTTLENECK_LEVEL 0.01

struct findings {
    weft_traffic *traffic;
    weft_throughput *throughput;
    uint32_t bottleneck_count;
    uint32_t bottlenecks[LISTED_BOTTLENECKS + 1]; /* channels, greatest share first */
};

const struct option throughput_options[] = {
    {"traffic", WEFT_OPTION_TEXT, "PATTERN|FILE", "The traffic for throughput: a CSV matrix, or",
     .choices = weft_traffic_info},
    {0},
};

static void find_bottlenecks(struct findings *found, uint32_t channels)
{
    const double *share = found->throughput->bottleneck_share;
    double greatest = 0;
    for (uint32_t c = 0; c < channels; c++)
        greatest = MAX(greatest, share[c]);
    for (uint32_t c = 0; greatest > 0 && c < channels; c++) {
        if (share[c] < greatest * BOTTLENECK_LEVEL)
            continue;
        uint32_t place = MIN(found->bottleneck_count, LISTED_BOTTLENECKS);
        for (; place && share[found->bottlenecks[place - 1]] < share[c]; place--)
            found->bottlenecks[place] = found->bottlenecks[place - 1];
        found->bottlenecks[place] = c;
        found->bottleneck_count++;
    }
}

static char *stranded_text(const weft_network *network, const weft_throughput *throughput)
{
    return g_strdup_printf("there is no path from %s to %s",
                           weft_vertex_name(network, throughput->stranded_source),
                           weft_vertex_name(network, throughput->stranded_destination));
}

static weft_status run_throughput(const weft_request *call, analysis *results, void **result,
                                  weft_error *error)
{
    const weft_network *network = results->network;
    if (weft_network_counts(network)->endpoints < 2)
        return WEFT_OK;
    struct findings *found = *result = g_new0(struct findings, 1);
    const char *name = option_text(call, "traffic");
    weft_traffic_options opening = WEFT_TRAFFIC_OPTIONS_INIT;
    opening.context = &call->context;
    TRY(weft_traffic_open(network, name ? name : "uniform", &opening, &found->traffic, error));

    weft_throughput_options options = WEFT_THROUGHPUT_OPTIONS_INIT;
    options.context = &call->context;
    options.traffic = found->traffic;
    TRY(weft_bound_throughput(network, &options, &found->throughput, error));
    find_bottlenecks(found, weft_network_counts(network)->channels);
    if (found->throughput->stranded_source != WEFT_NONE) {
        g_autofree char *reason = stranded_text(network, found->throughput);
        section_warn(call, results, "has a throughput of 0", reason);
    }
    return WEFT_OK;
}

static json_t *bottlenecks_json(const weft_network *network, const struct findings *found)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < MIN(found->bottleneck_count, LISTED_BOTTLENECKS); i++) {
        weft_channel channel = weft_network_channel(network, found->bottlenecks[i]);
        json_t *entry = json_object();
        json_array_append_new(list, entry);
        json_object_set_new(entry, "from", json_vertex(network, channel.from));
        set_figure(entry, "from_port", channel.from_port);
        json_object_set_new(entry, "to", json_vertex(network, channel.to));
        set_figure(entry, "to_port", channel.to_port);
        set_figure(entry, "gbps", channel.gbps);
        set_figure(entry, "share", found->throughput->bottleneck_share[found->bottlenecks[i]]);
    }
    return list;
}

static void throughput_to_json(const analysis *results, const void *result, json_t *object)
{
    const struct findings *found = result;
    const weft_throughput *throughput = found ? found->throughput : NULL;
    json_t *entry = json_object();
    json_object_set_new(object, "throughput", entry);
    set_figure(entry, "lower_gbps", throughput ? throughput->lower_gbps : NAN);
    set_figure(entry, "upper_gbps", throughput ? throughput->upper_gbps : NAN);
    json_object_set_new(entry, "exact", json_boolean(throughput && throughput->exact));
    if (!throughput)
        return;
    json_object_set_new(entry, "traffic", json_text(weft_traffic_name(found->traffic)));
    if (weft_traffic_matrix_peak(found->traffic) > 0)
        set_figure(entry, "matrix_peak", weft_traffic_matrix_peak(found->traffic));
    json_object_set_new(entry, "lower_method", json_text(throughput->lower_method.name));
    json_object_set_new(entry, "upper_method", json_text(throughput->upper_method.name));
    json_object_set_new(entry, "interrupted", json_boolean(throughput->interrupted));
    set_figure(entry, "bottleneck_channels", found->bottleneck_count);
    json_object_set_new(entry, "bottlenecks", bottlenecks_json(results->network, found));
}

/** To five digits, rounded outward; or to six, if exact. */
static char *interval_text(double lower, double upper, bool exact)
{
    if (exact)
        return g_strdup_printf("%.6g", upper);
    double low = lower > 0 ? pow(10, 4 - floor(log10(lower))) : 1;
    double high = pow(10, 4 - floor(log10(upper)));
    return g_strdup_printf("%.8g to %.8g", floor(lower * low) / low, ceil(upper * high) / high);
}

static void bottlenecks_to_text(const weft_network *network, const struct findings *found,
                                GString *text)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(found->bottleneck_count, SHOWN_BOTTLENECKS); i++) {
        weft_channel channel = weft_network_channel(network, found->bottlenecks[i]);
        g_string_append_printf(names, "%s%s:%u -> %s", i ? ", " : "",
                               weft_vertex_name(network, channel.from), channel.from_port,
                               weft_vertex_name(network, channel.to));
    }
    if (found->bottleneck_count > SHOWN_BOTTLENECKS)
        g_string_append_printf(names, " and %u more", found->bottleneck_count - SHOWN_BOTTLENECKS);
    text_fact(text, "  bottleneck", "%s", names->str);
}

static void throughput_to_text(const analysis *results, const void *result, GString *text)
{
    const struct findings *found = result;
    if (!found) {
        text_fact(text, "Throughput", "%s", too_few_endpoints);
        return;
    }
    const weft_throughput *throughput = found->throughput;
    if (throughput->stranded_source != WEFT_NONE) {
        g_autofree char *reason = stranded_text(results->network, throughput);
        text_fact(text, "Throughput", "0 Gb/s: %s", reason);
        return;
    }
    double lower = throughput->lower_gbps, upper = throughput->upper_gbps;
    double peak = weft_traffic_matrix_peak(found->traffic);
    g_autofree char *rate = interval_text(lower, upper, throughput->exact);
    const char *unsettled = throughput->interrupted ? "bounds when interrupted" : "proven bounds";
    text_fact(text, "Throughput", "%s Gb/s %s, %s", rate,
              peak > 0 ? "from the busiest sender" : "an endpoint",
              throughput->exact ? "exact" : unsettled);
    const char *unit = weft_traffic_unit(found->traffic);
    if (unit) {
        text_fact(text, "  traffic", "%s, with rates in proportion to its %s",
                  weft_traffic_name(found->traffic), unit);
    } else if (peak > 0) {
        g_autofree char *scale = interval_text(lower / peak, upper / peak, throughput->exact);
        text_fact(text, "  traffic", "%s, whose rates as Gb/s fit %s times",
                  weft_traffic_name(found->traffic), scale);
    } else {
        text_fact(text, "  traffic", "%s, under the best possible routing",
                  weft_traffic_name(found->traffic));
    }
    text_fact(text, "  upper bound", "%s", throughput->upper_method.summary);
    text_fact(text, "  lower bound", "%s", throughput->lower_method.summary);
    bottlenecks_to_text(results->network, found, text);
}

static void destroy_throughput(void *result)
{
    struct findings *found = result;
    weft_throughput_destroy(found->throughput);
    weft_traffic_destroy(found->traffic);
    g_free(found);
}

const struct section throughput_section = {
    .name = "throughput",
    .summary = "Throughput under the best routing, as a proven interval with its bottleneck",
    .run = run_throughput,
    .to_json = throughput_to_json,
    .to_text = throughput_to_text,
    .destroy = destroy_throughput,
};
