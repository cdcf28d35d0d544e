/* The endpoints of a run. A source sends one packet at a time on each of its links, in the order in
 * which the workload hands them over. A host that needs several ports at once has a queue for each.
 * A sink consumes every flit as it arrives, unless the run has replies: see intake.h. */
#ifndef WEFT_SIMULATOR_ENGINE_ENDPOINTS_H
#define WEFT_SIMULATOR_ENGINE_ENDPOINTS_H

#include "simulator/engine/run.h"

/** Sets run->endpoints, with every working endpoint awake. False if memory ran out. */
bool endpoints_create(struct run *run);

/** Sets a region's `endpoints` from those of the whole run. False if memory ran out. */
bool endpoints_divide(struct run *region);

void endpoints_destroy(struct run *run);

/** Takes this cycle's flits and credits, and sends what can be sent. */
void endpoints_step(struct run *run, const arrivals *flits, const arrivals *credits);

/** The next cycle in which a source has work if nothing arrives, or NEVER. */
uint64_t endpoints_next_cycle(const struct run *run);

/** The same for the sources of replies alone, whose work may let stalled flits move. */
uint64_t endpoints_next_reply(const struct run *run);

/** Has a sink take a flit, return its credit, and deliver the packet if it is a tail. */
void endpoints_consume(struct run *run, struct arrival flit);

/** In a deadlock, the input VC whose flits must move before the endpoint can send a reply. */
uint32_t endpoints_reply_obstacle(const struct run *run, uint32_t endpoint);

#endif
