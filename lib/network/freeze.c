/* Ordering and indexing what a builder gathered. */
#include "base/error.h"
#include "base/search.h"
#include "network/parts.h"
#include "network/technology.h"

#include <stdlib.h>
#include <string.h>

#define KEEP(network, vector)                                                                      \
    pool_copy(&(network)->memory, (vector).items, (vector).count, sizeof *(vector).items)

static int compare_channels(const void *left, const void *right)
{
    const struct channel *a = left, *b = right;
    ORDER_BY(a->from, b->from);
    return THREE_WAY(a->from_port, b->from_port);
}

static void keep_parts(network_builder *builder)
{
    weft_network *network = builder->network;
    network->vertex_count = builder->vertices.count;
    network->channel_count = builder->channels.count;
    network->counts.failed_channels = builder->failed_channels.count;
    network->cable_count = builder->cables.count;
    network->model_count = builder->models.count;
    network->array_count = builder->arrays.count;
    network->fabric_port_count = builder->fabric_ports.count;
    network->vertices = KEEP(network, builder->vertices);
    network->failed_channels = KEEP(network, builder->failed_channels);
    network->cables = KEEP(network, builder->cables);
    network->models = KEEP(network, builder->models);
    network->arrays = KEEP(network, builder->arrays);
    network->indices = KEEP(network, builder->indices);
    network->fabric_ports = KEEP(network, builder->fabric_ports);
    if (builder->fabric_nodes.count)
        network->fabric_nodes = KEEP(network, builder->fabric_nodes);
    if (builder->positions.count)
        network->positions = pool_new(&network->memory, struct position, network->vertex_count);
    for (uint32_t v = 0; network->positions && v < network->vertex_count; v++) {
        bool given = v < builder->positions.count;
        network->positions[v] = given ? builder->positions.items[v] : (struct position){NAN, NAN};
    }
}

static weft_status allocate_indexes(weft_network *network, weft_error *error)
{
    pool *memory = &network->memory;
    size_t vertices = network->vertex_count;
    network->port_first = pool_new(memory, size_t, vertices + 1);
    if (memory->failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < vertices; v++)
        network->port_first[v + 1] = network->port_first[v] + network->vertices[v].ports + 1;
    network->port_channels = pool_new(memory, uint32_t, network->port_first[vertices]);
    network->channels = pool_new(memory, struct channel, network->channel_count);
    network->in_channels = pool_new(memory, uint32_t, network->channel_count);
    network->out_first = pool_new(memory, uint32_t, vertices + 1);
    network->in_first = pool_new(memory, uint32_t, vertices + 1);
    return memory->failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* Leaves each channel's number in the slot of the port that it enters, or else leaves. */
static void fill_ports(weft_network *network, const struct channel *channels, bool inward)
{
    const size_t *first = network->port_first;
    uint32_t *slots =
        memset(network->port_channels, 0xff, first[network->vertex_count] * sizeof *slots);
    for (uint32_t c = 0; c < network->channel_count; c++)
        slots[inward ? first[channels[c].to] + channels[c].to_port
                     : first[channels[c].from] + channels[c].from_port] = c;
}

/* Lists the channels that are in the slots, by vertex and then by port. */
static void read_ports(const weft_network *network, uint32_t *first, uint32_t *listed)
{
    for (uint32_t v = 0, count = 0; v < network->vertex_count; v++) {
        for (size_t slot = network->port_first[v]; slot < network->port_first[v + 1]; slot++) {
            if (network->port_channels[slot] != WEFT_NONE)
                listed[count++] = network->port_channels[slot];
        }
        first[v + 1] = count;
    }
}

/* Both orders come from dropping each channel into its port's slot and reading the slots back. */
static void index_channels(weft_network *network, const struct channel *unordered)
{
    struct channel *channels = network->channels;
    uint32_t *order = network->in_channels; /* not yet in use */
    fill_ports(network, unordered, false);
    read_ports(network, network->out_first, order);
    for (uint32_t c = 0; c < network->channel_count; c++)
        channels[c] = unordered[order[c]];
    fill_ports(network, channels, true);
    read_ports(network, network->in_first, network->in_channels);
    fill_ports(network, channels, false);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t back = channel_from_port(network, channels[c].to, channels[c].to_port);
        if (!channels[c].one_way || (back != WEFT_NONE && channels[back].to == channels[c].from &&
                                     channels[back].to_port == channels[c].from_port))
            channels[c].reverse = back;
    }
}

static uint32_t connected_ports(const weft_network *network, uint32_t v)
{
    uint32_t count = out_degree(network, v);
    for (uint32_t i = network->in_first[v]; i < network->in_first[v + 1]; i++) {
        unsigned port = network->channels[network->in_channels[i]].to_port;
        count += channel_from_port(network, v, port) == WEFT_NONE;
    }
    return count;
}

static void count_parts(weft_network *network)
{
    weft_counts *counts = &network->counts;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        const struct vertex *vertex = &network->vertices[v];
        uint32_t *of_kind[] = {[WEFT_SWITCH] = &counts->switches,
                               [WEFT_HOST] = &counts->hosts,
                               [WEFT_NODE] = &counts->nodes};
        if (vertex->failed)
            counts->failed_vertices++;
        else if (vertex->service)
            counts->service_hosts++;
        else
            ++*of_kind[vertex->kind];
        counts->failed_endpoints +=
            vertex->failed && vertex->kind != WEFT_SWITCH && !vertex->service;
        if (is_router(network, v))
            counts->radix = MAX(counts->radix, connected_ports(network, v));
    }
    for (uint32_t c = 0; c < network->channel_count; c++)
        counts->router_channels += joins_routers(network, c);
    counts->vertices = network->vertex_count;
    counts->channels = network->channel_count;
    counts->routers = counts->switches + counts->nodes;
    counts->endpoints = counts->hosts + counts->nodes;
}

weft_status builder_freeze(network_builder *builder, weft_network **network, weft_error *error)
{
    weft_network *made = builder->network;
    if (!builder->vertices.count)
        return weft_fail(error, WEFT_INVALID, "the network has no vertices");
    if (builder->fabric_nodes.count && builder->fabric_nodes.count != builder->vertices.count)
        return weft_fail(error, WEFT_INVALID, "some vertices have a GUID and some have none");
    keep_parts(builder);
    TRY(allocate_indexes(made, error));
    index_channels(made, builder->channels.items);
    qsort(made->failed_channels, made->counts.failed_channels, sizeof(struct channel),
          compare_channels);
    qsort(made->fabric_ports, made->fabric_port_count, sizeof(struct fabric_port),
          fabric_port_compare);
    count_parts(made);
    if (!builder->has_technology)
        made->technology = made->fabric_nodes ? WEFT_CLUSTER : technology_of_lengths(made);
    TRY(assign_addresses(made, error));
    *network = g_steal_pointer(&builder->network);
    return WEFT_OK;
}
