/* What the writers of networks share. They write what works, and leave out what has failed. */
#ifndef WEFT_FORMATS_WRITING_H
#define WEFT_FORMATS_WRITING_H

#include "base/error.h"
#include "formats/formats.h"
#include "network/cable.h"

/** What a format may have no place for. */
enum loss {
    LOSES_KINDS = 1 << 0,
    LOSES_SERVICE_HOSTS = 1 << 1,
    LOSES_BANDWIDTHS = 1 << 2,
    LOSES_DELAYS = 1 << 3,
    LOSES_CABLE_COSTS = 1 << 4,
    LOSES_VERTEX_COSTS = 1 << 5,
    LOSES_GUIDS = 1 << 6,
    LOSES_TECHNOLOGY = 1 << 7, /* where the lengths of the cables do not imply it */
    LOSES_ROLES = 1 << 8,      /* in every format that has any losses */
    LOSES_COSTS = LOSES_CABLE_COSTS | LOSES_VERTEX_COSTS,
};

/** One warning that lists those of `losses` which the network has, and one if anything in it has
 * failed. O(V + E). */
void warn_of_losses(const weft_network *network, const weft_write_options *options,
                    unsigned losses);

/** WEFT_UNSUPPORTED if some channel has none that runs back between the same ports. */
weft_status require_two_way(const weft_network *network, const char *what, weft_error *error);

bool has_one_way_cable(const weft_network *network);

/** Short text that reads back as the same double, in any locale. Returns `text`. */
const char *figure_text(double figure, char text[G_ASCII_DTOSTR_BUF_SIZE]);

/** For graphs/booksim.c, which has the reader and the descriptor. */
weft_status write_anynet(const weft_network *network, const weft_write_options *options,
                         FILE *stream, weft_error *error);

#endif
