#include "analysis/options/traffic.h"
#include "analysis/options/multicast.h"
#include "analysis/options/ranges.h"
#include "analysis/options/router.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LOADS = 1000
};

const struct option load_options[] = {
    {"load", WEFT_OPTION_TEXT, "LIST",
     "Flits a cycle from each endpoint: 0.1,0.2 or FIRST:LAST:STEP (simulate's default: five "
     "loads, and with --plot more near saturation)",
     .dimension = DIMENSION_SHARE},
    {"traffic", WEFT_OPTION_TEXT, "PATTERN|FILE", "A CSV matrix or trace, graph:FILE, or",
     .choices = weft_traffic_info},
    {"self-traffic", WEFT_OPTION_FLAG, NULL, "Let an endpoint send to itself",
     FIELD(weft_simulation_options, self_traffic)},
    {"senders", WEFT_OPTION_INTEGER, "N", "Only the first N endpoints send", 1, 0x1p32 - 1,
     FIELD(weft_simulation_options, senders)},
    {"burst", WEFT_OPTION_REAL, "PACKETS", "Send in bursts of this mean length", 1, 1e6,
     FIELD(weft_simulation_options, burst)},
    {"warmup", WEFT_OPTION_INTEGER, "CYCLES", "Cycles before measuring (default 5000)", 0, 1e12,
     FIELD(weft_simulation_options, warmup)},
    {"cycles", WEFT_OPTION_INTEGER, "CYCLES", "Cycles to measure (default 15000)", 1, 1e12,
     FIELD(weft_simulation_options, cycles)},
    {0},
};

const struct option search_options[] = {
    {"saturation", WEFT_OPTION_FLAG, NULL, "Search for the highest stable load",
     FIELD(weft_simulation_options, find_saturation)},
    {0},
};

const struct option exchange_options[] = {
    {"reply-packet", WEFT_OPTION_INTEGER, "FLITS",
     "Length of a reply (default: that of --packet, which is a request's)", 1, 1 << 20,
     FIELD(weft_simulation_options, exchanges.reply_flits)},
    {"outstanding", WEFT_OPTION_INTEGER, "N",
     "The most requests without a reply from one requester (default: no limit)", 1, 1 << 30,
     FIELD(weft_simulation_options, exchanges.outstanding)},
    {"service", WEFT_OPTION_INTEGER, "CYCLES",
     "From a request's arrival until its reply is ready (default 0)", 0, 1e9,
     FIELD(weft_simulation_options, exchanges.service)},
    {"responder-queue", WEFT_OPTION_INTEGER, "N",
     "Requests that a responder holds and serves at once (default: 4, and enough more to cover "
     "--service)",
     1, 1 << 30, FIELD(weft_simulation_options, exchanges.responder_queue)},
    {0},
};

const struct option multicast_traffic_options[] = {
    {"multicast-size", WEFT_OPTION_INTEGER, "K", "Multicast to random groups of K members", 1,
     1 << 26},
    {"multicast-largest", WEFT_OPTION_INTEGER, "K",
     "Mix the groups' sizes, evenly from --multicast-size up to K", 1, 1 << 26},
    {"multicast-groups", WEFT_OPTION_INTEGER, "N",
     "How many to draw (default: one from each endpoint, up to 1024)", 1, 1 << 24},
    {"multicast-rate", WEFT_OPTION_REAL, "R",
     "Multicasts a cycle in the whole network (default: every group once, together)", 1e-12, 1e6,
     FIELD(weft_simulation_options, multicast_rate)},
    {"classes", WEFT_OPTION_INTEGER, "MAX",
     "Plan multicast in this many VC classes, unicast's included", 1, 64},
    {0},
};

const struct option multicast_cost_options[] = {
    MESSAGE_COST_OPTIONS,
    {"header", WEFT_OPTION_INTEGER, "FLITS",
     "Flits added to a worm (default: what its header needs)", 0, 1 << 20,
     FIELD(weft_simulation_options, header_flits)},
    {0},
};

static weft_status refuse_load(const char *text, weft_error *error)
{
    return weft_fail(error, WEFT_INVALID,
                     "--load takes flits a cycle, above 0, as in 0.1,0.2 or 0.1:0.5:0.05; not '%s'",
                     text);
}

/* Rounded, so that 0.1 + 2 * 0.1 is the load that 0.3 is. */
static weft_status add_load(GArray *loads, double load, weft_error *error)
{
    if (loads->len == MOST_LOADS)
        return weft_fail(error, WEFT_LIMIT,
                         "--load lists more than %d loads" REMEDY "take longer steps", MOST_LOADS);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    load = g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.14g", load), NULL);
    g_array_append_val(loads, load);
    return WEFT_OK;
}

static weft_status add_range(GArray *loads, const char *text, bool from_zero, weft_error *error)
{
    struct value_range range;
    TRY(range_read(text, &range, error));
    double unit = 1;
    if (range.first < 0 || isnan(range_value(&range, 1)) ||
        (*range.unit && !quantity_convert(range.unit, DIMENSION_SHARE, &unit)))
        return refuse_load(text, error);
    for (size_t i = range.first == 0 && !from_zero; !isnan(range_value(&range, i)); i++)
        TRY(add_load(loads, range_value(&range, i) * unit, error));
    return WEFT_OK;
}

weft_status parse_loads(const char *list, bool from_zero, GArray *loads, weft_error *error)
{
    g_auto(GStrv) items = g_strsplit(*list ? list : " ", ",", -1);
    for (char **item = items; *item; item++) {
        double load = quantity_value(*item, DIMENSION_SHARE);
        if (strchr(*item, ':'))
            TRY(add_range(loads, *item, from_zero, error));
        else if (load > 0 || (load == 0 && from_zero))
            TRY(add_load(loads, load, error));
        else
            return refuse_load(g_strstrip(*item), error);
    }
    return WEFT_OK;
}

bool has_multicasts(const weft_request *call)
{
    return option_text(call, "groups") || option_text(call, "multicast-size");
}

weft_status check_multicast_options(const weft_request *call, weft_error *error)
{
    if (option_text(call, "groups") &&
        (option_text(call, "multicast-size") || option_text(call, "multicast-groups")))
        return weft_fail(error, WEFT_INVALID,
                         "--groups names the groups itself" REMEDY
                         "leave out --multicast-size and --multicast-groups");
    if (option_text(call, "multicast-largest") && !option_text(call, "multicast-size"))
        return weft_fail(error, WEFT_INVALID,
                         "--multicast-largest concerns random groups" REMEDY
                         "give the smallest with --multicast-size K, and no --groups");
    const struct option *lists[] = {multicast_traffic_options, multicast_cost_options,
                                    scheme_options};
    for (size_t i = 0; !has_multicasts(call) && i < G_N_ELEMENTS(lists); i++) {
        if (options_given(call, lists[i]))
            return weft_fail(error, WEFT_INVALID,
                             "--%s needs multicasts" REMEDY
                             "give --groups FILE or --multicast-size K",
                             options_given(call, lists[i]));
    }
    return WEFT_OK;
}

weft_status read_multicast_costs(const weft_request *call, const weft_simulator *simulator,
                                 weft_simulation_options *options, weft_error *error)
{
    double clock_ghz = weft_simulator_get_setup(simulator)->clock_ghz;
    options->multicast = true;
    options_fill(call, multicast_traffic_options, options);
    options_fill(call, multicast_cost_options, options);
    TRY(read_cycles(call, "startup", clock_ghz, &options->startup, error));
    return read_cycles(call, "receive", clock_ghz, &options->receive, error);
}
