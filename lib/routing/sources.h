/* Where routes start. Hosts with one way out are grouped by the router behind them, since most
 * tables treat them alike and one walk then serves for all. */
#ifndef WEFT_ROUTING_SOURCES_H
#define WEFT_ROUTING_SOURCES_H

#include "network/network.h"

enum {
    /* Loads are summed in integers, in this many parts of a pair, so that threads cannot change
     * them. It is 720720 * 4, which every number of alternatives up to 16 divides. */
    PAIR_PARTS = 2882880
};

/** A sender, and the port on which its packets reach its group's vertex: 0 if it is that vertex. */
struct route_source {
    uint32_t vertex;
    uint32_t in_port;
};

struct source_group {
    uint32_t vertex;
    uint32_t first, count; /* in `senders` */
};

typedef struct source_list {
    /* The groups of endpoints come first; then those of service hosts and a fabric's switches. */
    uint32_t endpoint_groups, group_count;
    struct source_group *groups;
    struct route_source *senders;
    uint32_t *group_of; /* by vertex; WEFT_NONE if it sends nothing */
} source_list;

/** Takes the arrays from `owner`. Unless `limit` is WEFT_NONE, the only senders are the endpoints
 * with numbers below it. O(V + E). */
weft_status sources_find(const weft_network *network, const bool *has_rules, uint32_t limit,
                         pool *owner, source_list *found, weft_error *error);

/** Those senders of `all` that pass a test, which only endpoints do. O(V). */
weft_status sources_select(const weft_network *network, const source_list *all,
                           bool (*passes)(const weft_network *network, uint32_t vertex),
                           pool *owner, source_list *found, weft_error *error);

/** A grouped host's own channel is on none of its group's routes. Sets its load to `pair` for each
 * other endpoint. */
void sources_load_own_channels(const weft_network *network, const source_list *from, uint64_t pair,
                               uint64_t *loads);

/** Whether a channel into the address's vertex is one that it may arrive on. */
static inline bool delivers(const struct channel *channel, const struct address *address)
{
    return channel->to == address->vertex && (!address->port || address->port == channel->to_port);
}

/** Whether the address is the first on a port of an endpoint, and is not the endpoint's own. */
static inline bool is_further_port(const weft_network *network, uint32_t address)
{
    const struct address *at = &network->addresses[address];
    return address >= network->endpoint_limit && !at->offset && is_endpoint(network, at->vertex);
}

#endif
