/* What InfiniBand allows, and the addresses that Weft gives where there are none. */
#ifndef WEFT_NETWORK_FABRIC_H
#define WEFT_NETWORK_FABRIC_H

#include "network/network.h"

enum {
    LAST_FABRIC_PORT = 254,
    LAST_UNICAST_LID = 0xbfff,
    GUIDS_PER_NODE = 256,
};

/* Below 2^40, where no maker's GUIDs lie. */
#define FIRST_HOST_GUID UINT64_C(0x1000000000)
#define FIRST_SWITCH_GUID UINT64_C(0x2000000000)

/** Sorts the ports by GUID, and gives the lowest free LIDs from `least` up to those that have none
 * or share one. It adds their number to `assigned`. */
weft_status fabric_assign_lids(struct fabric_port *ports, size_t count, uint32_t least,
                               size_t *assigned, weft_error *error);

#endif
