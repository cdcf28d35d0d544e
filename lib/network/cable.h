/* What follows from a cable's figures. */
#ifndef WEFT_NETWORK_CABLE_H
#define WEFT_NETWORK_CABLE_H

#include "network/network.h"

#define MIN_GBPS 1e-6
#define MAX_GBPS 1e6

enum {
    MAX_LANES = 65535,
    NS_PER_METRE = 5,
};

/** What was said of a cable's width: NAN, or 0 lanes, where nothing was. */
struct cable_width {
    double gbps, lane_gbps;
    uint32_t lanes;
};

weft_status cable_check_gbps(double gbps, weft_error *error);

/** Sets the bandwidth and the lanes. Any two figures give the third, and all three must agree. One
 * alone is completed by the lanes that the cable has already. */
weft_status cable_set_width(struct cable *cable, struct cable_width given, weft_error *error);

bool cable_has_no_figures(const struct cable *cable);

/** For a cable that was given no name: "25 Gb/s". */
char *cable_name_by_bandwidth(double gbps);

/** The latency, else 5 ns a metre, else 0; plus the conversion at both ends together. */
double cable_delay_ns(const struct cable *cable);

#endif
