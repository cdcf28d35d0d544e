/* The one search for a cycle of waits, over resources of any kind. */
#ifndef WEFT_ROUTING_PROOF_CYCLE_H
#define WEFT_ROUTING_PROOF_CYCLE_H

#include "base/memory.h"

#include <weft/base.h>

/** Resources numbered from 0. `next` gives in turn those that the holder of one can wait for, and
 * WEFT_NONE after the last. *position starts at 0 and is its own to advance. */
struct wait_graph {
    uint32_t count;
    uint32_t (*next)(const void *data, uint32_t resource, uint32_t *position);
    const void *data;
    /* If not NULL, the only resources that wait for any, so that a sparse graph is searched fast.
     */
    const uint32_t *waiting;
    size_t waiting_count;
};

/** Resources of which each waits for the next, and the last for the first. */
typedef VECTOR(uint32_t) wait_cycle;

/** Leaves `cycle` empty if there is none; else finds a shortest one through some resource. Linear
 * in the graph's size. */
weft_status cycle_find(const struct wait_graph *graph, wait_cycle *cycle, weft_error *error);

#endif
