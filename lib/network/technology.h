/* What a network is made of: nothing in particular, wires on a chip, or cables in a machine room.
 */
#ifndef WEFT_NETWORK_TECHNOLOGY_H
#define WEFT_NETWORK_TECHNOLOGY_H

#include "network/network.h"

weft_status technology_find(const char *name, weft_technology *technology, weft_error *error);

/** What the network's GUIDs and the lengths of its cables imply. O(E). */
weft_technology technology_implied(const weft_network *network);

/** The same from the lengths alone, as if the network were no fabric. */
weft_technology technology_of_lengths(const weft_network *network);

#endif
