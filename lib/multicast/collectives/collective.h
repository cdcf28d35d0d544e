/* A collective's trees, laid open for the rest of the library. */
#ifndef WEFT_MULTICAST_COLLECTIVES_COLLECTIVE_H
#define WEFT_MULTICAST_COLLECTIVES_COLLECTIVE_H

#include "network/network.h"

#include <weft/collective.h>

/** Routers combine the first three. The others exist only as schedules of messages. */
enum collective_operation {
    BARRIER,
    BROADCAST,
    ALLREDUCE,
    ALLGATHER,
    REDUCE_SCATTER,
    ALLTOALL,
    REDUCE,
    GATHER,
    SCATTER,
    COLLECTIVE_OPERATIONS,
};

typedef VECTOR(weft_collective_unit) unit_tree;

struct weft_collective {
    const weft_network *network;
    enum collective_operation operation;
    weft_collective_summary summary;
    uint32_t *members;  /* vertices, in order of endpoint */
    unit_tree trees[2]; /* by direction */
    pool memory;
};

/** The 32-bit words in a mask with a bit for each port of any router in the trees, port 0 too. */
size_t collective_mask_words(const weft_collective *plan);

/** Fills in the masks of a router's unit. Port p is bit p % 32 of word p / 32, and port 0 is a
 * node's own endpoint. The root's parent mask is empty. */
void collective_masks(const weft_collective *plan, weft_collective_direction direction, size_t unit,
                      size_t words, uint32_t *parent, uint32_t *children);

/** Sets the summary's proof, from the waits between the (channel, VC) buffers that the units name.
 * Linear in the trees and the network's turns. */
weft_status collective_prove(weft_collective *plan, const weft_context *context, weft_error *error);

#endif
