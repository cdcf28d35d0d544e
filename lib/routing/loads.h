/* What the channels carry of any traffic under a routing function. */
#ifndef WEFT_ROUTING_LOADS_H
#define WEFT_ROUTING_LOADS_H

#include "base/random.h"
#include "routing/table.h"

#include <weft/loads.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(weft_loads, weft_loads_destroy)

/** Packets that are at a vertex. `in_port` is 0 at their source. */
struct flow {
    uint32_t vertex, in_port;
    struct packet_header header;
    double rate;
};

struct routed_traffic {
    /* What each working endpoint with a number below `sender_limit` sends to each other one. */
    double pair_rate;
    uint32_t sender_limit;
    /* Flows besides, none of them at its destination yet. They are used up. Flows to one address
     * share the work of following it if they are next to each other. */
    struct flow *flows;
    size_t flow_count;
    /* Adaptive alternatives share a flow evenly, and a flow that does not arrive carries nothing.
     * With `random`, each listed flow must arrive, and takes one alternative as a whole. */
    struct random *random;

    /* For a table with detours. `any_admissible` stands for all the above: each channel then gets
     * a bound on what Valiant's routing loads it with if no endpoint sends or receives more than 1.
     */
    bool any_admissible;
    double *detoured; /* unless NULL, gains the rate that takes a detour */
};

/** Adds to `loads`, by channel, in the unit of the rates. The table must be checked. Costs at most
 * a walk of the routes to each address that gets something; O(E) for a `pair_rate` between all
 * endpoints, and O(flows * hops) with `random`. Under detours, flows are at their source or first
 * router and are always split, and any that are listed cost a walk of the whole table. */
weft_status routing_loads(const weft_table *table, const struct routed_traffic *traffic,
                          const weft_context *context, double *loads, weft_error *error);

typedef bool channel_filter(const weft_network *network, uint32_t channel);

/** The highest load for each Gb/s among the channels that pass the filter, or all for NULL. */
double highest_load(const weft_network *network, const double *loads, channel_filter *filter);

/** The rate at which that load fills its channel. It has twelve digits, so that a full link of 100
 * Gb/s gives 100. */
double rate_that_fills(double load_per_gbps);

#endif
