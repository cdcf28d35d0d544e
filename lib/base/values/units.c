#include "base/values/units.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static const struct unit_symbol units[] = {
    {"b/s", DIMENSION_BANDWIDTH, 1, 1e9},  {"kb/s", DIMENSION_BANDWIDTH, 1, 1e6},
    {"Mb/s", DIMENSION_BANDWIDTH, 1, 1e3}, {"Gb/s", DIMENSION_BANDWIDTH, 1, 1},
    {"Tb/s", DIMENSION_BANDWIDTH, 1e3, 1}, {"kbps", DIMENSION_BANDWIDTH, 1, 1e6},
    {"Mbps", DIMENSION_BANDWIDTH, 1, 1e3}, {"Gbps", DIMENSION_BANDWIDTH, 1, 1},
    {"Tbps", DIMENSION_BANDWIDTH, 1e3, 1}, {"B/s", DIMENSION_BANDWIDTH, 8, 1e9},
    {"kB/s", DIMENSION_BANDWIDTH, 8, 1e6}, {"MB/s", DIMENSION_BANDWIDTH, 8, 1e3},
    {"GB/s", DIMENSION_BANDWIDTH, 8, 1},   {"TB/s", DIMENSION_BANDWIDTH, 8e3, 1},
    {"ps", DIMENSION_TIME, 1, 1e3},        {"ns", DIMENSION_TIME, 1, 1},
    {"us", DIMENSION_TIME, 1e3, 1},        {"\u00b5s", DIMENSION_TIME, 1e3, 1}, /* the micro sign */
    {"\u03bcs", DIMENSION_TIME, 1e3, 1}, /* the Greek letter */
    {"ms", DIMENSION_TIME, 1e6, 1},        {"s", DIMENSION_TIME, 1e9, 1},
    {"um", DIMENSION_LENGTH, 1, 1e6},      {"\u00b5m", DIMENSION_LENGTH, 1, 1e6},
    {"\u03bcm", DIMENSION_LENGTH, 1, 1e6}, {"mm", DIMENSION_LENGTH, 1, 1e3},
    {"cm", DIMENSION_LENGTH, 1, 1e2},      {"m", DIMENSION_LENGTH, 1, 1},
    {"km", DIMENSION_LENGTH, 1e3, 1},      {"mW", DIMENSION_POWER, 1, 1e3},
    {"W", DIMENSION_POWER, 1, 1},          {"kW", DIMENSION_POWER, 1e3, 1},
    {"MW", DIMENSION_POWER, 1e6, 1},       {"fJ/b", DIMENSION_ENERGY, 1, 1e3},
    {"pJ/b", DIMENSION_ENERGY, 1, 1},      {"nJ/b", DIMENSION_ENERGY, 1e3, 1},
    {"fJ/bit", DIMENSION_ENERGY, 1, 1e3},  {"pJ/bit", DIMENSION_ENERGY, 1, 1},
    {"nJ/bit", DIMENSION_ENERGY, 1e3, 1},
};

/* Files and options may also have these. */
static const struct unit_symbol other_units[] = {
    {"ft", DIMENSION_LENGTH, 0.3048, 1},
    {"feet", DIMENSION_LENGTH, 0.3048, 1},
    {"in", DIMENSION_LENGTH, 0.0254, 1},
    {"inches", DIMENSION_LENGTH, 0.0254, 1},
    {"mi", DIMENSION_LENGTH, 1609.344, 1},
    {"miles", DIMENSION_LENGTH, 1609.344, 1},
    {"meter", DIMENSION_LENGTH, 1, 1},
    {"metre", DIMENSION_LENGTH, 1, 1},
    {"meters", DIMENSION_LENGTH, 1, 1},
    {"metres", DIMENSION_LENGTH, 1, 1},
    {"centimeters", DIMENSION_LENGTH, 1, 1e2},
    {"kilometers", DIMENSION_LENGTH, 1e3, 1},
    {"nsec", DIMENSION_TIME, 1, 1},
    {"usec", DIMENSION_TIME, 1e3, 1},
    {"msec", DIMENSION_TIME, 1e6, 1},
    {"sec", DIMENSION_TIME, 1e9, 1},
    {"seconds", DIMENSION_TIME, 1e9, 1},
    {"watts", DIMENSION_POWER, 1, 1},
    {"Hz", DIMENSION_FREQUENCY, 1, 1e9},
    {"kHz", DIMENSION_FREQUENCY, 1, 1e6},
    {"MHz", DIMENSION_FREQUENCY, 1, 1e3},
    {"GHz", DIMENSION_FREQUENCY, 1, 1},
    {"%", DIMENSION_SHARE, 1, 100},
};

static const struct {
    const char *name, *symbol;
} dimensions[] = {
    [DIMENSION_NONE] = {"a number", ""},
    [DIMENSION_BANDWIDTH] = {"a bandwidth", "Gb/s"},
    [DIMENSION_TIME] = {"a time", "ns"},
    [DIMENSION_LENGTH] = {"a length", "m"},
    [DIMENSION_POWER] = {"a power", "W"},
    [DIMENSION_ENERGY] = {"an energy per bit", "pJ/b"},
    [DIMENSION_FREQUENCY] = {"a frequency", "GHz"},
    [DIMENSION_SIZE] = {"a size in bytes", "MB"},
    [DIMENSION_SHARE] = {"a number", ""},
    [DIMENSION_PRICE] = {"a number", ""},
};

const struct unit_symbol *unit_at(size_t index)
{
    return index < G_N_ELEMENTS(units) ? &units[index] : NULL;
}

const struct unit_symbol *unit_find(const char *symbol, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (strlen(units[i].symbol) == length && memcmp(units[i].symbol, symbol, length) == 0)
            return &units[i];
    }
    return NULL;
}

double unit_convert(const struct unit_symbol *unit, double amount)
{
    return amount * unit->times / unit->over;
}

/* The length of a symbol without the end that 10 Gigabit Ethernet and 100G-SR4 have. */
static size_t without_medium(const char *symbol)
{
    const char *end = symbol + strcspn(symbol, " -");
    bool is_medium = *end == '-' ? g_ascii_isalpha(end[1]) : g_str_equal(end, " ethernet");
    return is_medium ? (size_t)(end - symbol) : strlen(symbol);
}

/* A prefix, and then bits, bytes or Ethernet: 400G, 25GbE, 50 GBps, 100GBASE-SR4, 1000BASE-T. A
 * capital B means bytes only among small letters, so GB and GB/S are neither. */
static bool convert_bandwidth(const char *symbol, double *amount)
{
    static const char *const bits[] = {"bps", "b/s", "b/sec", "bit/s", "bits/s", "bit/sec", NULL};
    static const char *const after_prefix[] = {"",       "b", "be",  "ig", "ige",
                                               "igabit", "e", "bit", NULL};
    static const char *const bytes[] = {"Bps",    "B/s",     "B/sec",   "Byte/s",
                                        "byte/s", "Bytes/s", "bytes/s", NULL};
    g_autofree char *small = g_ascii_strdown(symbol, -1);
    small[without_medium(small)] = '\0';
    const char *prefixes = "kmgt", *prefix = *small ? strchr(prefixes, *small) : NULL;
    int power = prefix ? (int)(prefix - prefixes) + 1 : 0;
    bool binary = prefix && symbol[1] == 'i' && symbol[2] == 'B';
    const char *rest = symbol + !!prefix + binary, *lower = small + (rest - symbol);
    if (g_strv_contains(bytes, rest))
        *amount *= binary ? 8 * pow(1.024, power) : 8;
    else if (g_str_has_prefix(lower, "base"))
        power = prefix ? power : 2;
    else if ((*rest == 'B' && !g_str_equal(lower, "be") && !g_str_equal(lower, "bit") &&
              !g_str_equal(rest, "BPS")) ||
             !(g_strv_contains(bits, lower) || (prefix && g_strv_contains(after_prefix, lower))))
        return false;
    *amount = power > 3 ? *amount * 1e3 : *amount / pow(1e3, 3 - power);
    return true;
}

/* A prefix and then B, iB or bytes. A small b may mean bits, and a prefix alone either base. */
static bool convert_size(const char *symbol, double *amount)
{
    const char *prefixes = "kmgt";
    const char *prefix = *symbol ? strchr(prefixes, g_ascii_tolower(*symbol)) : NULL;
    bool binary = prefix && g_ascii_tolower(symbol[1]) == 'i';
    const char *rest = symbol + !!prefix + binary;
    if (!g_str_equal(rest, "B") && g_ascii_strcasecmp(rest, "byte") != 0 &&
        g_ascii_strcasecmp(rest, "bytes") != 0)
        return false;
    *amount *= pow(binary ? 1024 : 1000, prefix ? (double)(prefix - prefixes) + 1 : 0);
    return true;
}

/* Letter case counts only where it tells two units apart, as in mW and MW. */
bool quantity_convert(const char *symbol, enum dimension dimension, double *amount)
{
    if (dimension == DIMENSION_BANDWIDTH)
        return convert_bandwidth(symbol, amount);
    if (dimension == DIMENSION_SIZE)
        return convert_size(symbol, amount);
    const struct unit_symbol *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(units) + G_N_ELEMENTS(other_units); i++) {
        const struct unit_symbol *unit =
            unit_at(i) ? unit_at(i) : &other_units[i - G_N_ELEMENTS(units)];
        if (unit->dimension != dimension || g_ascii_strcasecmp(unit->symbol, symbol) != 0)
            continue;
        found = unit;
        matches = g_str_equal(unit->symbol, symbol) ? 1 : matches + 1;
        if (g_str_equal(unit->symbol, symbol))
            break;
    }
    if (matches == 1)
        *amount = unit_convert(found, *amount);
    return matches == 1;
}

const char *dimension_name(enum dimension dimension)
{
    return dimensions[dimension].name;
}

const char *dimension_symbol(enum dimension dimension)
{
    return dimensions[dimension].symbol;
}
