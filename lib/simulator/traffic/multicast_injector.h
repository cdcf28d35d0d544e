/* The endpoints' software in one run: it starts multicasts, relays them, and times them. */
#ifndef WEFT_SIMULATOR_TRAFFIC_MULTICAST_INJECTOR_H
#define WEFT_SIMULATOR_TRAFFIC_MULTICAST_INJECTOR_H

#include "simulator/engine/run.h"
#include "simulator/measurement/backlog.h"
#include "simulator/measurement/statistics.h"
#include "simulator/traffic/multicast_demand.h"

/** Set in the tag of every message that is part of a multicast. */
#define MULTICAST_TAG (UINT32_C(1) << 31)

struct multicast_injector {
    const multicast_demand *demand;
    uint64_t start, stop; /* the window; without a rate, every group sends at its start */
    bool closed;          /* no further multicast is drawn, but those under way are finished */
    struct histogram created, finished; /* the multicasts that were so in the window */
    uint64_t packets;                   /* sent or received, in the whole run */

    struct endpoint_processor *processors; /* by endpoint */
    VECTOR(struct multicast_message) transfers;
    VECTOR(uint64_t) reached; /* for each transfer, a bit for each stop */
    VECTOR(struct send_job) jobs;
    uint32_t spare_transfer, spare_job; /* lists of unused ones */
    uint32_t under_way;
    weft_error fault;
};

/** Test the pool's `failed` afterwards, and clear the injector before the pool. */
struct multicast_injector *multicast_injector_create(const multicast_demand *all, uint64_t start,
                                                     uint64_t stop, uint64_t seed, pool *owner);
void multicast_injector_clear(struct multicast_injector *injector);

/** As a workload's `take` and `deliver`. */
bool multicast_injector_take(struct multicast_injector *injector, uint32_t endpoint, uint64_t now,
                             struct message *message);
void multicast_injector_deliver(struct multicast_injector *injector, struct run *run,
                                const struct packet *packet);

/** Counts in each endpoint's backlog the multicasts created before `cycle`, which never falls, and
 * as cleared those that have finished, or else those begun. Returns how many were created in all.
 */
uint64_t multicast_injector_count(struct multicast_injector *injector,
                                  struct sender_backlog *backlogs, uint64_t cycle, bool finished);

/** Fails if an endpoint got a copy that was not its due or, once `drained`, if one is missing. */
weft_status multicast_injector_audit(const struct multicast_injector *injector, bool drained,
                                     weft_error *error);

#endif
