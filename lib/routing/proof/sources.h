/* Where routes start. Hosts with one way out are grouped by the router behind them, since most
 * tables treat them alike and one walk then serves for all. */
#ifndef WEFT_ROUTING_PROOF_SOURCES_H
#define WEFT_ROUTING_PROOF_SOURCES_H

#include "routing/table.h"

/** A sender, and the port on which its packets reach its group's vertex: 0 if it is that vertex. */
struct sender {
    uint32_t vertex;
    uint32_t in_port;
};

struct source_group {
    uint32_t vertex;
    uint32_t first, count; /* in `senders` */
};

typedef struct sources {
    /* The groups of endpoints come first; then those of service hosts and a fabric's switches. */
    uint32_t endpoint_groups, group_count;
    struct source_group *groups;
    struct sender *senders;
    uint32_t *group_of; /* by vertex; WEFT_NONE if it sends nothing */
    pool memory;
} sources;

weft_status sources_find(const weft_table *table, sources *found, weft_error *error);

void sources_clear(sources *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sources, sources_clear)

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
