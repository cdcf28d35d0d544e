/* What a packet carries under a routing with detours. */
#ifndef WEFT_ROUTING_DETOURS_HEADER_H
#define WEFT_ROUTING_DETOURS_HEADER_H

#include <stdbool.h>
#include <stdint.h>

enum detour_leg {
    LEG_DIRECT, /* the table's own route from the source, on the table's own classes */
    LEG_FIRST,
    LEG_SECOND,
};

/** All zero is the direct route. */
struct detour_header {
    uint32_t via; /* on the first leg, its place among the vias */
    uint8_t leg;
    bool starts; /* the leg starts at the router where the packet is */
    bool raised; /* it is on the second leg's classes */
    bool taken;  /* the intermediate is neither the source's nor the destination's */
};

#endif
