#include "analysis/options/load.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LOADS = 1000
};

const struct option load_options[] = {
    {"load", WEFT_OPTION_TEXT, "LIST",
     "Flits a cycle from each endpoint: 0.1,0.2 or FIRST:LAST:STEP (default: five loads)",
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
    {"saturation", WEFT_OPTION_FLAG, NULL, "Search for the highest stable load",
     FIELD(weft_simulation_options, find_saturation)},
    {0},
};

static double parse_load(const char *text)
{
    double load = quantity_value(text, DIMENSION_SHARE);
    return load >= 0 ? load : NAN;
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

static weft_status add_range(GArray *loads, const char *range, bool from_zero, weft_error *error)
{
    g_auto(GStrv) parts = g_strsplit(range, ":", -1);
    bool whole = g_strv_length(parts) == 3;
    double first = whole ? parse_load(parts[0]) : NAN, last = whole ? parse_load(parts[1]) : NAN;
    double step = whole ? parse_load(parts[2]) : NAN;
    if (!(step > 0 && first <= last && last > 0))
        return weft_fail(error, WEFT_INVALID,
                         "a range of loads is FIRST:LAST:STEP, rising, as in "
                         "0.1:0.5:0.05; not '%s'",
                         range);
    /* FIRST:STEP:LAST is common elsewhere, and would pass here for a range of one load. */
    if (first + step > last * (1 + 1e-12))
        return weft_fail(error, WEFT_INVALID,
                         "the step of '%s' is longer than the range; the order is "
                         "FIRST:LAST:STEP",
                         range);
    for (unsigned i = first == 0 && !from_zero; first + i * step <= last * (1 + 1e-12); i++)
        TRY(add_load(loads, MIN(first + i * step, last), error));
    return WEFT_OK;
}

weft_status parse_loads(const char *list, bool from_zero, GArray *loads, weft_error *error)
{
    g_auto(GStrv) items = g_strsplit(*list ? list : " ", ",", -1);
    for (char **item = items; *item; item++) {
        double load = parse_load(*item);
        if (strchr(*item, ':'))
            TRY(add_range(loads, *item, from_zero, error));
        else if (load > 0 || (load == 0 && from_zero))
            TRY(add_load(loads, load, error));
        else
            return weft_fail(error, WEFT_INVALID,
                             "--load takes flits a cycle, above 0, as in 0.1,0.2 "
                             "or 0.1:0.5:0.05; not '%s'",
                             g_strstrip(*item));
    }
    return WEFT_OK;
}
