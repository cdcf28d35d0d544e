/* What a network is made of: nothing in particular, wires on a chip, or cables in a machine room.
 */
#ifndef WEFT_NETWORK_TECHNOLOGY_H
#define WEFT_NETWORK_TECHNOLOGY_H

#include "network/network.h"

weft_status technology_find(const char *name, weft_technology *technology, weft_error *error);

/** What the lengths of the cables imply. A fabric is a cluster whatever they are. O(E). */
weft_technology technology_of_lengths(const weft_network *network);

#endif
