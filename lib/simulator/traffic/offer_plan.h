/* An offer laid open. offer.c makes one, injection.c draws packets from it, and capacity.c finds
 * what the routes could carry of it. */
#ifndef WEFT_SIMULATOR_TRAFFIC_OFFER_PLAN_H
#define WEFT_SIMULATOR_TRAFFIC_OFFER_PLAN_H

#include "base/adjacency.h"
#include "network/traffic/traffic.h"
#include "simulator/traffic/offer.h"

/** One of a sender's equally likely draws, by Walker's alias method: it is `own` with the
 * chance `keep`, and otherwise `alias`. Either's destination may be SPREAD. */
struct draw {
    double keep;
    struct packet_kind {
        uint32_t destination; /* an endpoint */
        uint32_t flits;
    } own, alias;
};

/** Stands for a destination that is drawn evenly. */
#define SPREAD WEFT_NONE

struct offer_plan {
    struct offer offer;
    const weft_simulator *simulator;
    bool self_traffic;
    double burst;

    /* The working endpoints, in order. The first `senders` of them may send. */
    uint32_t working_count, senders;
    uint32_t *working;
    uint32_t *rank_of; /* by working endpoint: its place among them */

    /* In flits a cycle at load 1: what each sender spreads evenly, and what it sends besides. A
     * sender's demands are together. */
    double spread;
    demand_list demands;
    double *mean_flits; /* by endpoint, in one of its packets */

    /* By endpoint. Just one of these is built. */
    ADJACENCY(struct draw) draws;
    adjacency updates; /* endpoints, in the order of sending */
    ADJACENCY(struct timed_packet) trace;

    pool memory;
};

static inline const struct offer_plan *plan_of(const struct offer *offer)
{
    return (const struct offer_plan *)offer;
}

static inline bool plan_may_send(const struct offer_plan *plan, uint32_t vertex)
{
    return plan->rank_of[plan->simulator->network->vertices[vertex].endpoint] < plan->senders;
}

#endif
