/* A table in a file names the vertices and addresses of the network it was made for. This maps them
 * to those of the network as it is now, with the help of a network.json beside the table. */
#ifndef WEFT_FORMATS_TABLE_MATCH_H
#define WEFT_FORMATS_TABLE_MATCH_H

#include "base/files/text.h"
#include "network/network.h"

typedef struct network_match {
    bool may_grow; /* set by the caller */
    /* The network that the file speaks of: `recorded` if there is one, else the present one. */
    const weft_network *original;
    weft_network *recorded;
    uint32_t address_count;
    /* By the original's numbers; WEFT_NONE for what is gone. */
    uint32_t *vertices, *addresses;
    pool memory;
} network_match;

/** Matches `network` to the network.json beside `file` if the table's mark shows that to be its
 * own, and otherwise to itself; WEFT_INVALID if the mark fits neither. A table without the mark's
 * column takes any network.json on trust. Vertices may have gone since, up to half of them; one
 * of another kind is WEFT_INVALID, and so is a new one unless `may_grow` is set. O(V log V + E log
 * E). */
weft_status network_match_table(const text_file *file, bool has_mark_column,
                                const weft_network *network, const weft_context *context,
                                network_match *match, weft_error *error);

void network_match_clear(network_match *match);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(network_match, network_match_clear)

#endif
