/* The cell in which a CSV table says which network it was made for. Its digests ignore faults,
 * cables and the order of a file's lines, and must stay the same in every release. */
#ifndef WEFT_FORMATS_NETWORK_MARK_H
#define WEFT_FORMATS_NETWORK_MARK_H

#include "base/files/text.h"
#include "network/network.h"

#include <stdio.h>

#define MARK_COLUMN "made_for"

typedef struct network_mark {
    bool present;
    uint32_t address_count;
    uint64_t wiring; /* the vertices' names and kinds, and the ports that each channel joins */
    uint64_t names;  /* what each address stands for, by name */
    uint64_t guids;  /* the same by makers' GUIDs; equal to `names` if there are none */
} network_mark;

/** How well a network answers to a mark, worst first. */
typedef enum mark_fit {
    FIT_NONE,
    FIT_ADDRESSES, /* The table's addresses mean the same in it. It may have more. */
    FIT_EXACT,     /* It also has the same vertices and wiring. */
} mark_fit;

/** O(V + E), as is network_mark_fit(). */
network_mark network_mark_of(const weft_network *network);

mark_fit network_mark_fit(const network_mark *mark, const weft_network *network);

/** Whether the table's addresses stand for these of the network, which are as many. */
bool network_mark_fits_addresses(const network_mark *mark, const weft_network *network,
                                 const uint32_t *addresses);

void network_mark_write(const network_mark *mark, FILE *stream);

/** Looks in every row, since a spreadsheet may have sorted them. WEFT_INVALID if there are two
 * marks whose addresses differ. */
weft_status network_mark_find(const text_file *file, network_mark *mark, weft_error *error);

#endif
