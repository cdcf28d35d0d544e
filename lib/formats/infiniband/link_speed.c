#include "formats/infiniband/link_speed.h"

#include <glib.h>
#include <string.h>

static const unsigned widths[] = {1, 2, 4, 8, 12};

/* Up to QDR a lane is coded 8b/10b; FDR signals at 14.0625 Gb/s, coded 64b/66b. */
static const struct {
    const char *name;
    double lane_gbps;
} generations[] = {
    {"SDR", 2},  {"DDR", 4},  {"QDR", 8},   {"FDR10", 10}, {"FDR", 14.0625 * 64 / 66},
    {"EDR", 25}, {"HDR", 50}, {"NDR", 100}, {"XDR", 200},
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

double link_speed_gbps(unsigned speed)
{
    return widths[(speed - 1) % WIDTH_COUNT] * generations[(speed - 1) / WIDTH_COUNT].lane_gbps;
}

const char *link_speed_name(unsigned speed, char name[LINK_SPEED_NAME_SIZE])
{
    g_snprintf(name, LINK_SPEED_NAME_SIZE, "%ux%s", widths[(speed - 1) % WIDTH_COUNT],
               generations[(speed - 1) / WIDTH_COUNT].name);
    return name;
}
