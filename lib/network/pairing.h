/* Which vertices of two networks are the same, going by their GUIDs and names. */
#ifndef WEFT_NETWORK_PAIRING_H
#define WEFT_NETWORK_PAIRING_H

#include "network/network.h"

/* A GUID from a maker starts with its 24-bit number. Smaller ones are counted out by a simulator,
 * and shift when a node is removed, so names come before them. */
#define LEAST_MAKERS_GUID (UINT64_C(1) << 40)

/** `forward` is by vertex of `then`, and `back` by vertex of `now`; WEFT_NONE where unpaired. */
struct pairing {
    const weft_network *then, *now;
    uint32_t *forward, *back;
};

/** Leaves every vertex unpaired. */
void pairing_reset(struct pairing *pairing);

/** Pairs vertices that share a node's or a port's GUID of at least `least`. O(V log V). */
weft_status pair_by_guid(struct pairing *pairing, uint64_t least, weft_error *error);

/** O(V). */
void pair_by_name(struct pairing *pairing);

/** An entry of a sorted index. */
struct keyed {
    uint64_t key; /* first, so that an entry compares as its key */
    uint32_t value;
};

/** By key, then by value. */
void keyed_sort(struct keyed *index, size_t count);

/** The place of the first entry whose key is not below `key`. */
size_t keyed_search(const struct keyed *index, size_t count, uint64_t key);

/** The least value with this key, or WEFT_NONE. */
uint32_t keyed_find(const struct keyed *index, size_t count, uint64_t key);

#endif
