#include "formats/infiniband/link_speed.h"

#include "formats/scan.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static const unsigned widths[] = {1, 2, 4, 8, 12};

/* Up to QDR a lane is coded 8b/10b; FDR signals at 14.0625 Gb/s, coded 64b/66b. */
static const struct {
    const char *name;
    double lane_gbps;
    const char *rate, *signalling; /* as subnet.lst and iblinkinfo give a lane's Gb/s */
} generations[] = {
    {"SDR", 2, "2.5", "2.5"},
    {"DDR", 4, "5", "5.0"},
    {"QDR", 8, "10", "10.0"},
    {"FDR10", 10, "FDR10", "10.3125"},
    {"FDR", 14.0625 * 64 / 66, "14", "14.0625"},
    {"EDR", 25, "25", "25.78125"},
    {"HDR", 50, "50", "53.125"},
    {"NDR", 100, "100", "106.25"},
    {"XDR", 200, "200", "212.5"},
};

#define WIDTH_COUNT G_N_ELEMENTS(widths)
G_STATIC_ASSERT(LINK_SPEED_COUNT == 1 + WIDTH_COUNT * G_N_ELEMENTS(generations));

unsigned link_speed_find(unsigned lanes, const char *generation, size_t length)
{
    for (unsigned i = 0; i + 1 < LINK_SPEED_COUNT; i++) {
        const char *name = generations[i / WIDTH_COUNT].name;
        if (widths[i % WIDTH_COUNT] == lanes && strlen(name) == length &&
            g_ascii_strncasecmp(name, generation, length) == 0)
            return i + 1;
    }
    return 0;
}

/* Versions differ in the decimals that they print. */
static bool has_whole_part(const char *rate, uint32_t whole)
{
    uint32_t own;
    return scan_decimal(&rate, &own) && own == whole;
}

unsigned link_speed_scan_rate(const char **at, unsigned lanes)
{
    uint32_t rate;
    struct span name;
    if (!scan_decimal(at, &rate))
        return scan_word(at, &name) ? link_speed_find(lanes, name.text, name.length) : 0;
    if (**at != '.' && rate == 2) /* only the start of a rate */
        return 0;
    if (**at == '.')
        *at += 1 + strspn(*at + 1, G_CSET_DIGITS);
    if (scan_literal(at, "Gbps") && scan_literal(at, "(") && scan_word(at, &name))
        return link_speed_find(lanes, name.text, name.length);
    for (size_t g = 0; g < G_N_ELEMENTS(generations); g++) {
        if (has_whole_part(generations[g].rate, rate) ||
            has_whole_part(generations[g].signalling, rate))
            return link_speed_find(lanes, generations[g].name, strlen(generations[g].name));
    }
    return 0;
}

unsigned link_speed_nearest(double gbps, const char *cable_name)
{
    unsigned best = 0;
    double least = INFINITY;
    for (unsigned speed = 1; speed < LINK_SPEED_COUNT; speed++) {
        char name[LINK_SPEED_NAME_SIZE];
        double miss = fabs(link_speed_gbps(speed) - gbps);
        if (miss == 0 && g_str_equal(link_speed_name(speed, name), cable_name))
            return speed;
        if (miss < least || (miss == least && link_speed_lanes(speed) == 4)) {
            least = miss;
            best = speed;
        }
    }
    return best;
}

unsigned link_speed_lanes(unsigned speed)
{
    return widths[(speed - 1) % WIDTH_COUNT];
}

const char *link_speed_rate(unsigned speed)
{
    return generations[(speed - 1) / WIDTH_COUNT].rate;
}

double link_speed_gbps(unsigned speed)
{
    return link_speed_lanes(speed) * generations[(speed - 1) / WIDTH_COUNT].lane_gbps;
}

const char *link_speed_name(unsigned speed, char name[LINK_SPEED_NAME_SIZE])
{
    g_snprintf(name, LINK_SPEED_NAME_SIZE, "%ux%s", link_speed_lanes(speed),
               generations[(speed - 1) / WIDTH_COUNT].name);
    return name;
}
