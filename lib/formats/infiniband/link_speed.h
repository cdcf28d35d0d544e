/* The widths and speeds of InfiniBand links. */
#ifndef WEFT_FORMATS_LINK_SPEED_H
#define WEFT_FORMATS_LINK_SPEED_H

#include <stdbool.h>
#include <stddef.h>

/** Speeds are numbered from 1 to below this. 0 is one that is not known. */
enum {
    LINK_SPEED_COUNT = 46,
    LINK_SPEED_NAME_SIZE = 12,
};

/** The speed with this many lanes and this generation, such as "HDR"; or 0. */
unsigned link_speed_find(unsigned lanes, const char *generation, size_t length);

/** Takes a lane's signalling rate in Gb/s, such as "25" or "25.78125", or a generation's name.
 * Returns the speed with this many such lanes, or 0. */
unsigned link_speed_scan_rate(const char **at, unsigned lanes);

/** The speed whose bandwidth is nearest. A cable's name settles a tie, such as that of 2xHDR and
 * 4xEDR; then four lanes do. */
unsigned link_speed_nearest(double gbps, const char *cable_name);

unsigned link_speed_lanes(unsigned speed);

/** A lane's rate as subnet.lst gives it, such as "2.5", "FDR10" or "50". */
const char *link_speed_rate(unsigned speed);

/** What the link carries each way once line coding is taken off. */
double link_speed_gbps(unsigned speed);

/** Stores a name such as "4xHDR", and returns it. */
const char *link_speed_name(unsigned speed, char name[LINK_SPEED_NAME_SIZE]);

#endif
