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

/** What the link carries each way once line coding is taken off. */
double link_speed_gbps(unsigned speed);

/** Stores a name such as "4xHDR", and returns it. */
const char *link_speed_name(unsigned speed, char name[LINK_SPEED_NAME_SIZE]);

#endif
