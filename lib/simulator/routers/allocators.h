/* The switch allocators that see every request of an input, and not just the one that it picks. */
#ifndef WEFT_SIMULATOR_ROUTERS_ALLOCATORS_H
#define WEFT_SIMULATOR_ROUTERS_ALLOCATORS_H

#include "simulator/routers/input_queued.h"

/** For a run, or for a region, which shares the arbiters of its `whole`. NULL if memory ran out. */
struct matcher *matcher_create(struct run *run, const struct matcher *whole);

/** Matches the busy inputs to outputs, and leaves their bids and the outputs' arbiters as the
 * separable allocator would: a winner's rank is its output's `best`. Guesses get only what the
 * other requests leave. O(requests * iterations), and for a wavefront the largest radix too. */
void matcher_allocate(const struct run *run, struct routers *all);

#endif
