/* Who sends what in each of a plan's groups, and what that costs in software. */
#ifndef WEFT_SIMULATOR_TRAFFIC_MULTICAST_DEMAND_H
#define WEFT_SIMULATOR_TRAFFIC_MULTICAST_DEMAND_H

#include "base/adjacency.h"
#include "multicast/plan.h"
#include "simulator/simulator.h"

#include <weft/simulation.h>

/** An endpoint that has a group's message in the end: its source, a member or a relay. */
struct group_stop {
    uint32_t endpoint;          /* first, as the key of a search */
    uint32_t first_worm, worms; /* in `worm_order`: those that it starts */
};

/** A group that an endpoint may send to. */
struct sendable_group {
    uint32_t group;
    double weight; /* its share of all multicasts, added to that of the endpoint's earlier ones */
};

/** Read-only, and shared by the runs at every load. */
typedef struct multicast_demand {
    const weft_simulator *simulator;
    double rate; /* 0 if every group sends once */
    uint64_t startup, receive;

    struct group_stop *stops; /* group by group, in order of endpoint */
    size_t *first_stop;       /* by group, and one more */
    uint32_t *worm_order;
    uint32_t *flits; /* by worm, its header included */
    uint32_t longest, most_stops;

    ADJACENCY(struct sendable_group) sendable; /* by endpoint */
    uint32_t senders, groups;                  /* those that are in it */
} multicast_demand;

/** From the simulator's plan. O(n log n) for n members and hops. */
weft_status multicast_demand_build(multicast_demand *made, const weft_simulator *simulator,
                                   const weft_simulation_options *options, pool *owner,
                                   weft_error *error);

/** The vertex that one of UNICAST_WORMS is for. */
static inline uint32_t worm_destination(const weft_multicast *plan, const weft_worm *worm)
{
    return plan->network->channels[worm->hops[worm->hop_count - 1].hop.channel].to;
}

/** Every member of a shared group has its one tree to send. */
static inline bool any_member_sends(const weft_multicast *plan, const weft_group *group)
{
    return is_shared(group) && plan->scheme->kind == TREE_WORMS;
}

/** NULL if the endpoint has no part in the group. */
const struct group_stop *multicast_demand_stop(const multicast_demand *all, uint32_t group,
                                               uint32_t endpoint);

/** An estimate of the slowest multicast's cycles in an empty network, where a unicast packet takes
 * `crossing`. */
double multicast_demand_cycles(const multicast_demand *all, double crossing);

#endif
