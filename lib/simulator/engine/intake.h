/* The sinks of a run with replies. A responder takes a request's tail only when it has room for the
 * request. Until then the tail stays in its VC's buffer, with whatever arrives behind it, and their
 * credits are not returned. */
#ifndef WEFT_SIMULATOR_ENGINE_INTAKE_H
#define WEFT_SIMULATOR_ENGINE_INTAKE_H

#include "simulator/engine/queue.h"
#include "simulator/engine/run.h"

/** Sets run->intake. False if memory ran out. */
bool intake_create(struct run *run);

/** Buffers this cycle's flits, and consumes those that it may. */
void intake_receive(struct run *run, const arrivals *flits);

/** Lets a responder that has made room take the requests that have waited longest. */
void intake_resume(struct run *run, uint32_t endpoint);

/** The buffer of an input VC of a sink. It is always empty in a run without replies. */
const struct queue *intake_buffer(const struct run *run, uint32_t input_vc);

#endif
