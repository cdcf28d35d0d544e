/* One route, hop by hop. */
#include "routing/path.h"

#include "base/error.h"
#include "routing/proof/sources.h"

static uint64_t uses_of(const struct route_spread *spread, const weft_network *network,
                        uint32_t vertex, weft_choice choice)
{
    uint32_t channel = channel_from_port(network, vertex, choice.port);
    return channel == WEFT_NONE ? UINT64_MAX : spread->uses[channel];
}

static bool choose(const weft_table *table, uint32_t vertex, unsigned in_port, unsigned in_vc,
                   uint32_t address, struct route_spread *spread, weft_choice *choice)
{
    if (!spread)
        return weft_table_lookup(table, vertex, in_port, in_vc, address, choice, 1);
    size_t ways = weft_table_lookup(table, vertex, in_port, in_vc, address, spread->choices,
                                    G_N_ELEMENTS(spread->choices));
    *choice = spread->choices[0];
    for (size_t i = 1; i < MIN(ways, G_N_ELEMENTS(spread->choices)); i++) {
        if (uses_of(spread, table->network, vertex, spread->choices[i]) <
            uses_of(spread, table->network, vertex, *choice))
            *choice = spread->choices[i];
    }
    return ways;
}

static weft_status next_hop(const weft_table *table, uint32_t vertex, unsigned in_port,
                            uint32_t address, struct route_spread *spread, weft_hop *hop,
                            weft_error *error)
{
    const weft_network *network = table->network;
    const char *name = weft_vertex_name(network, vertex);
    weft_choice choice;
    if (!choose(table, vertex, in_port, hop->vc, address, spread, &choice))
        return weft_fail(error, WEFT_INFEASIBLE, "%s has no route to %s", name,
                         weft_vertex_name(network, network->addresses[address].vertex));
    *hop = (weft_hop){channel_from_port(network, vertex, choice.port), choice.vc};
    if (hop->channel == WEFT_NONE)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the route leaves %s by port %u, which has no working link", name,
                         choice.port);
    return WEFT_OK;
}

weft_status spread_path(const weft_table *table, uint32_t source, uint32_t address,
                        struct route_spread *spread, weft_hop *hops, size_t capacity, size_t *count,
                        weft_error *error)
{
    const weft_network *network = table->network;
    *count = 0;
    if (source >= network->address_count || address >= network->address_count)
        return weft_fail(error, WEFT_INVALID, "%s has no address %u", network->name,
                         MAX(source, address));
    const struct address *destination = &network->addresses[address];
    uint32_t vertex = network->addresses[source].vertex, in_port = 0;
    if (network->vertices[vertex].failed || destination->failed)
        return weft_fail(
            error, WEFT_INFEASIBLE, "%s has failed",
            weft_vertex_name(network, destination->failed ? destination->vertex : vertex));
    /* A loop is found by remembering the hop at each power of two, after Brent. */
    weft_hop hop = {WEFT_NONE, 0}, landmark = hop;
    for (bool arrived = vertex == destination->vertex; !arrived;) {
        TRY(next_hop(table, vertex, in_port, address, spread, &hop, error));
        if (hop.channel == landmark.channel && hop.vc == landmark.vc)
            return weft_fail(error, WEFT_INFEASIBLE, "the route loops through %s",
                             weft_vertex_name(network, vertex));
        if (*count < capacity)
            hops[*count] = hop;
        ++*count;
        if ((*count & (*count - 1)) == 0)
            landmark = hop;
        const struct channel *channel = &network->channels[hop.channel];
        vertex = channel->to;
        in_port = channel->to_port;
        arrived = delivers(channel, destination);
        if (!arrived && !is_router(network, vertex))
            return weft_fail(error, WEFT_INFEASIBLE, "the route ends at port %u of %s", in_port,
                             weft_vertex_name(network, vertex));
    }
    return WEFT_OK;
}

weft_status weft_table_path(const weft_table *table, uint32_t source, uint32_t address,
                            weft_hop *hops, size_t capacity, size_t *count, weft_error *error)
{
    return spread_path(table, source, address, NULL, hops, capacity, count, error);
}
