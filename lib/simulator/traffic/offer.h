/* Traffic as the endpoints offer it to a simulator: when each sends, and to whom. */
#ifndef WEFT_SIMULATOR_TRAFFIC_OFFER_H
#define WEFT_SIMULATOR_TRAFFIC_OFFER_H

#include "simulator/engine/workload.h"
#include "simulator/simulator.h"

#include <weft/traffic.h>

struct offer_settings {
    const weft_traffic *traffic; /* NULL is uniform */
    bool self_traffic;           /* an endpoint may send to itself */
    size_t senders;              /* only the first so many working endpoints send; 0 is all */
    double burst;                /* the mean packets in a burst; 0 is Bernoulli injection */
};

/** Read-only, and shared by the runs at every load. */
struct offer {
    /* By endpoint: the part of the load that it offers, from 0 if it is silent to 1. */
    const double *shares;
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
};

weft_status offer_create(const weft_simulator *simulator, const struct offer_settings *settings,
                         const weft_context *context, struct offer **offer, weft_error *error);
void offer_destroy(struct offer *offer);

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
