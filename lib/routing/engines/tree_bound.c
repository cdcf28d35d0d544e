/* How lightly any routing could load a tree. */
#include "base/error.h"
#include "base/sets.h"
#include "routing/engines/fat_tree.h"

#include <math.h>
#include <string.h>

/* A set of routers. */
struct router_set {
    /* The channels into it from other routers. */
    double gbps, most_gbps;
    uint32_t channels;
    uint32_t feeder;       /* the router that they all come from, or WEFT_NONE */
    uint32_t destinations; /* endpoints whose own address is reached from no other part */
    uint32_t senders;      /* endpoints that are in it, or have a link to it */
    uint32_t last_sender;  /* plus one */
};

static void add_sender(struct router_set *part, uint32_t vertex)
{
    part->senders += part->last_sender != vertex + 1;
    part->last_sender = vertex + 1;
}

static void add_endpoint(const weft_network *network, const struct address *address,
                         const uint32_t *part_of, struct router_set *parts)
{
    uint32_t vertex = address->vertex, last = WEFT_NONE;
    if (is_router(network, vertex)) {
        add_sender(&parts[part_of[vertex]], vertex);
        parts[part_of[vertex]].destinations++;
        return;
    }
    FOR_EACH_OUTPUT (c, network, vertex)
        add_sender(&parts[part_of[network->channels[c].to]], vertex);
    for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
        const struct channel *channel = &network->channels[network->in_channels[i]];
        if (!delivers(channel, address))
            continue;
        if (last != WEFT_NONE && last != part_of[channel->from])
            return;
        last = part_of[channel->from];
    }
    if (last != WEFT_NONE)
        parts[last].destinations++;
}

static void add_channel(struct router_set *part, uint32_t from, double gbps)
{
    part->feeder = !part->channels++ || part->feeder == from ? from : WEFT_NONE;
    part->gbps += gbps;
    part->most_gbps = MAX(part->most_gbps, gbps);
}

/* One router cannot split a destination over its parallel links. */
static double bound_of_part(const struct router_set *part, uint32_t endpoints)
{
    if (!part->channels)
        return 0;
    double shared = part->destinations / part->gbps;
    double whole = ceil((double)part->destinations / part->channels) / part->most_gbps;
    return (endpoints - part->senders) * (part->feeder == WEFT_NONE ? shared : MAX(shared, whole));
}

static double bound_of_parts(const weft_network *network, uint32_t *part_of,
                             struct router_set *parts)
{
    for (uint32_t v = 0; v < network->vertex_count; v++)
        part_of[v] = set_find(part_of, v);
    memset(parts, 0, network->vertex_count * sizeof *parts);
    for (uint32_t a = 0; a < network->endpoint_limit; a++) {
        if (!network->addresses[a].failed)
            add_endpoint(network, &network->addresses[a], part_of, parts);
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (joins_routers(network, c) && part_of[channel->from] != part_of[channel->to])
            add_channel(&parts[part_of[channel->to]], channel->from, channel_gbps(network, c));
    }
    double bound = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        bound = fmax(bound, bound_of_part(&parts[v], network->counts.endpoints));
    return bound;
}

/* Links within the top level are left out, so that they can be the cut, as in a Dragonfly+. */
static void find_pods(const weft_network *network, const struct tree_levels *levels, uint32_t top,
                      uint32_t *part_of)
{
    tree_levels_pods(network, levels, top - 1, part_of);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        uint32_t from = levels->of[channel->from];
        if (from && from < top && levels->of[channel->to] == top)
            set_join(part_of, channel->from, channel->to);
    }
}

/* No one leaf of a rail-optimised pod must take a host's traffic, but together they must. */
static void join_through_hosts(const weft_network *network, uint32_t *part_of)
{
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (!is_router(network, network->channels[c].from))
            set_join(part_of, network->channels[c].from, network->channels[c].to);
    }
}

weft_status tree_load_bound(const weft_network *network, const struct tree_levels *levels,
                            double *bound, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t *part_of = pool_new(&scratch, uint32_t, network->vertex_count);
    struct router_set *parts = pool_new(&scratch, struct router_set, network->vertex_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    *bound = 0;
    for (uint32_t top = 1; top <= levels->height; top++) {
        find_pods(network, levels, top, part_of);
        *bound = fmax(*bound, bound_of_parts(network, part_of, parts));
        join_through_hosts(network, part_of);
        *bound = fmax(*bound, bound_of_parts(network, part_of, parts));
    }
    return WEFT_OK;
}
