/* The places at which routes start, for searches that follow routes one by one. */
#ifndef WEFT_ROUTING_REPAIR_STARTS_H
#define WEFT_ROUTING_REPAIR_STARTS_H

#include "routing/function.h"

/** A packet at a vertex. `held.channel` is WEFT_NONE where its route starts. */
struct packet_position {
    uint32_t vertex, in_port;
    weft_hop held;
};

/** Senders whose routes are alike. */
struct route_start {
    struct packet_position at;
    uint32_t only_sender; /* WEFT_NONE if there are several */
    uint32_t pairs;
    bool for_endpoint;
    uint32_t next_here; /* the next start at the same vertex, or WEFT_NONE */
};

/** The endpoints' starts come first. */
typedef struct start_list {
    struct route_start *items;
    uint32_t count;
    uint32_t *first_at; /* by vertex; WEFT_NONE if it has none */
} start_list;

/** Senders at a vertex are told apart if the function reads the input port there. Takes the arrays
 * from `owner`. O(V + E). */
weft_status starts_find(const routing_function *function, pool *owner, start_list *starts,
                        weft_error *error);

static inline bool start_sends_to(const struct route_start *start, const struct address *address)
{
    return start->at.vertex != address->vertex && start->only_sender != address->vertex;
}

/** Whether the proof of deadlock freedom covers the route: it starts or ends at an endpoint. */
static inline bool start_is_covered(const weft_network *network, const struct route_start *start,
                                    uint32_t address)
{
    return start->for_endpoint || is_endpoint(network, network->addresses[address].vertex);
}

static inline struct packet_position position_beyond(const weft_network *network, weft_hop hop)
{
    const struct channel *channel = &network->channels[hop.channel];
    return (struct packet_position){channel->to, channel->to_port, hop};
}

#endif
