/* A loop is found by remembering the hop at each power of two, after Brent. */
#include "routing/path.h"

#include "base/error.h"

static uint64_t uses_of(const uint64_t *uses, const weft_network *network, uint32_t vertex,
                        weft_choice choice)
{
    uint32_t channel = channel_from_port(network, vertex, choice.port);
    return channel == WEFT_NONE ? UINT64_MAX : uses[channel];
}

static weft_status next_hop(const weft_table *table, uint32_t vertex, unsigned in_port,
                            uint32_t address, const uint64_t *uses, weft_hop *hop,
                            weft_error *error)
{
    const weft_network *network = table->network;
    const char *name = weft_vertex_name(network, vertex);
    struct choices ways =
        routing_choices(table->function, vertex, in_port, (struct packet_header){address, hop->vc});
    if (!ways.count)
        return weft_fail(error, WEFT_INFEASIBLE, "%s has no route to %s", name,
                         weft_vertex_name(network, network->addresses[address].vertex));
    weft_choice choice = ways.cases->out;
    for (size_t i = 1; uses && i < ways.count; i++) {
        if (uses_of(uses, network, vertex, ways.cases[i].out) <
            uses_of(uses, network, vertex, choice))
            choice = ways.cases[i].out;
    }
    *hop = choice_hop(network, vertex, choice, hop->vc);
    if (hop->channel == WEFT_NONE)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the route leaves %s by port %u, which has no working link", name,
                         choice.port);
    return WEFT_OK;
}

weft_status spread_path(const weft_table *table, uint32_t source, uint32_t address,
                        const uint64_t *uses, weft_hop *hops, size_t capacity, size_t *count,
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
    weft_hop hop = {WEFT_NONE, 0}, landmark = hop;
    for (bool arrived = vertex == destination->vertex; !arrived;) {
        TRY(next_hop(table, vertex, in_port, address, uses, &hop, error));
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

uint32_t route_hops_after(const routing_function *function, weft_hop first, uint32_t address)
{
    const weft_network *network = function->network;
    uint32_t hops = 0;
    for (weft_hop hop = first, landmark = first;;) {
        const struct channel *channel = &network->channels[hop.channel];
        if (delivers(channel, &network->addresses[address]))
            return hops;
        if (!is_router(network, channel->to))
            return WEFT_NONE;
        hop = routing_next_hop(function, channel->to, channel->to_port,
                               (struct packet_header){address, hop.vc});
        if (hop.channel == WEFT_NONE || (hop.channel == landmark.channel && hop.vc == landmark.vc))
            return WEFT_NONE;
        hops += is_router(network, network->channels[hop.channel].to);
        if ((hops & (hops - 1)) == 0)
            landmark = hop;
    }
}

void distances_to_address(const weft_network *network, const struct address *address,
                          uint32_t *distances, uint32_t *queue)
{
    memset(distances, 0xff, network->vertex_count * sizeof *distances);
    distances[queue[0] = address->vertex] = 0;
    for (uint32_t head = 0, count = 1; head < count; head++) {
        uint32_t vertex = queue[head];
        for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
            const struct channel *c = &network->channels[network->in_channels[i]];
            if (distances[c->from] != WEFT_NONE || (!head && !delivers(c, address)))
                continue;
            distances[c->from] = distances[vertex] + 1;
            if (is_router(network, c->from))
                queue[count++] = c->from;
        }
    }
}
