/* Traffic as the endpoints offer it to a simulator: when each sends, and to whom. */
#ifndef WEFT_SIMULATOR_TRAFFIC_OFFER_H
#define WEFT_SIMULATOR_TRAFFIC_OFFER_H

#include "base/adjacency.h"
#include "network/traffic/traffic.h"
#include "simulator/engine/workload.h"
#include "simulator/simulator.h"

#include <weft/simulation.h>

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

/** Read-only, and shared by the runs at every load. */
typedef struct offer {
    const weft_simulator *simulator;
    bool self_traffic;
    double burst; /* the mean packets in a burst; 0 is Bernoulli injection */

    /* By endpoint: the part of the load that it offers, from 0 if it is silent to 1. */
    double *shares;
    uint32_t shortest, longest; /* flits in a message */
    /* The length of the message that an average flit is in, at the sender where that is greatest.
     */
    double clump;
    double full_load; /* 1, or what the ports of a sender whose share is 1 carry, if that is more */
    /* A trace has its own times, whatever the load, and ends. The tag of each of its messages is
     * that message's place in the file, from 0. */
    bool is_trace;

    /* From offer_find_bound(). */
    bool ports_as_listed; /* see host_ports.h */
    double bound;
    uint32_t bound_output;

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
} traffic_offer;

weft_status offer_create(const weft_simulator *simulator, const weft_simulation_options *options,
                         struct offer **made, weft_error *error);
void offer_destroy(struct offer *offer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(traffic_offer, offer_destroy)

/** Fails unless every route that the offer's packets may take arrives. */
weft_status offer_check_arrival(const struct offer *offer, weft_error *error);

/** A workload at `load` flits a cycle from an endpoint whose share is 1. Each endpoint has a random
 * stream of its own, so what it sends does not depend on the network's state. NULL if memory ran
 * out; free it with g_free(). */
struct workload *offer_workload(const struct offer *offer, double load, uint64_t seed);

/** The highest load that the table's routes could carry: that at which the first channel, or port
 * of an endpoint, would be full. Sets `output` to that one. Where routes are adaptive, alternatives
 * are taken to share a flow evenly, and the figure is then not a bound. Routes that do not arrive
 * carry nothing. */
weft_status offer_capacity(const struct offer *offer, const weft_context *context, double *load,
                           uint32_t *output, weft_error *error);

/** Sets the offer's bound to its capacity. Where hosts spread their packets over their ports, it
 * sets `ports_as_listed` too if the routes then carry more. An engine balances only the ports that
 * it lists, but may list one for all of a pair's addresses. */
weft_status offer_find_bound(struct offer *offer, const weft_context *context, weft_error *error);

#endif
