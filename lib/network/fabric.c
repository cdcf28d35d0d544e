/* Giving a network the GUIDs and LIDs of an InfiniBand fabric. */
#include "network/fabric.h"

#include "base/context.h"
#include "base/error.h"
#include "base/search.h"
#include "network/parts.h"

#include <stdlib.h>
#include <string.h>

static weft_status check_parts(const weft_network *network, weft_error *error)
{
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        const struct vertex *vertex = &network->vertices[v];
        if (vertex->kind == WEFT_NODE)
            return weft_fail(
                error, WEFT_UNSUPPORTED,
                "InfiniBand has only switches and hosts, but %s is a node, which is both" REMEDY
                "use switches with a host each, as in torus(4, 4, hosts = 1)",
                weft_vertex_name(network, v));
        if (vertex->ports > LAST_FABRIC_PORT)
            return weft_fail(error, WEFT_UNSUPPORTED, "InfiniBand allows %d ports, but %s has %u",
                             LAST_FABRIC_PORT, weft_vertex_name(network, v), vertex->ports);
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (channel->reverse == WEFT_NONE || channel->reverse == c)
            return weft_fail(
                error, WEFT_UNSUPPORTED,
                "InfiniBand has only two-way links, but the channel from %s to %s is one-way",
                weft_vertex_name(network, channel->from), weft_vertex_name(network, channel->to));
    }
    return WEFT_OK;
}

static weft_status add_nodes(network_builder *builder, const weft_network *network,
                             weft_error *error)
{
    uint64_t switches = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        const struct vertex *vertex = &network->vertices[v];
        bool is_switch = vertex->kind == WEFT_SWITCH;
        uint64_t guid = is_switch ? FIRST_SWITCH_GUID + switches++ * GUIDS_PER_NODE
                                  : FIRST_HOST_GUID + (uint64_t)vertex->endpoint * GUIDS_PER_NODE;
        const char *name = pool_string(&builder->network->memory, weft_vertex_name(network, v));
        struct fabric_node node = {guid, guid, .description = name};
        if (!name || !vector_push(&builder->fabric_nodes, node))
            return weft_out_of_memory(error);
        if (is_switch)
            TRY(builder_add_fabric_port(builder, &(struct fabric_port){guid, v}, error));
    }
    return WEFT_OK;
}

/* Failed links count, so that faults move no LID. */
static weft_status add_host_ports(network_builder *builder, const weft_network *network,
                                  weft_error *error)
{
    for (uint32_t i = 0; i < built_channel_count(network); i++) {
        const struct channel *c = built_channel(network, i);
        struct fabric_port port = {builder->fabric_nodes.items[c->from].guid + c->from_port,
                                   c->from, c->from_port};
        if (network->vertices[c->from].kind == WEFT_HOST)
            TRY(builder_add_fabric_port(builder, &port, error));
    }
    return WEFT_OK;
}

static int compare_guids(const void *left, const void *right)
{
    const struct fabric_port *a = left, *b = right;
    ORDER_BY(a->guid, b->guid);
    return fabric_port_compare(a, b);
}

/* Takes the 2^lmc LIDs from `first` if all are free. */
static bool claim(bool *taken, uint32_t first, unsigned lmc)
{
    uint32_t count = 1U << lmc;
    if (!first || first + count > LAST_UNICAST_LID + 1 || memchr(taken + first, true, count))
        return false;
    memset(taken + first, true, count);
    return true;
}

/* The planes of a port have its GUID and its LIDs. `ports` are in GUID order. */
static bool is_further_plane(const struct fabric_port *ports, const struct fabric_port *port)
{
    return port > ports && port->guid == port[-1].guid && port->vertex == port[-1].vertex;
}

/* In GUID order, first the LIDs that ports have, then the lowest free ones for the rest. A port's
 * LIDs start at a multiple of their number. */
weft_status fabric_assign_lids(struct fabric_port *ports, size_t count, uint32_t least,
                               size_t *assigned, weft_error *error)
{
    g_autofree bool *taken = g_new0(bool, LAST_UNICAST_LID + 1);
    if (count)
        qsort(ports, count, sizeof *ports, compare_guids);
    size_t needed = 0;
    for (size_t p = 0; p < count; p++) {
        if (is_further_plane(ports, &ports[p]))
            continue;
        needed += 1U << ports[p].lmc;
        if (!claim(taken, ports[p].lid, ports[p].lmc))
            ports[p].lid = 0;
    }
    uint32_t next[8]; /* by LMC */
    for (unsigned lmc = 0; lmc < G_N_ELEMENTS(next); lmc++)
        next[lmc] = (least + (1U << lmc) - 1) >> lmc << lmc;
    for (struct fabric_port *port = ports; port < ports + count; port++) {
        if (is_further_plane(ports, port)) {
            port->lid = port[-1].lid;
            port->lmc = port[-1].lmc;
        }
        if (port->lid)
            continue;
        uint32_t *lid = &next[port->lmc];
        while (*lid <= LAST_UNICAST_LID && !claim(taken, *lid, port->lmc))
            *lid += 1U << port->lmc;
        if (*lid > LAST_UNICAST_LID)
            return weft_fail(error, WEFT_UNSUPPORTED,
                             "an InfiniBand subnet has %d LIDs, too few for the %zu that this "
                             "network's switches and host ports need",
                             LAST_UNICAST_LID, needed);
        port->lid = *lid;
        ++*assigned;
    }
    return WEFT_OK;
}

weft_status weft_network_as_fabric(const weft_network *network, const weft_fabric_options *options,
                                   weft_network **fabric, weft_error *error)
{
    weft_fabric_options given = options ? *options : (weft_fabric_options)WEFT_FABRIC_OPTIONS_INIT;
    *fabric = NULL;
    TRY(check_parts(network, error));
    g_autoptr(network_builder) builder = builder_create(network->name, given.context);
    TRY(builder_add_network(builder, network, NULL, NULL, error));
    if (!network->fabric_nodes) {
        TRY(add_nodes(builder, network, error));
        TRY(add_host_ports(builder, network, error));
    }
    size_t assigned = 0;
    TRY(fabric_assign_lids(builder->fabric_ports.items, builder->fabric_ports.count, 0, &assigned,
                           error));
    if (network->fabric_nodes && assigned)
        context_warn(given.context,
                     "giving new LIDs to the ports that have none or share one (%zu in all)",
                     assigned);
    return builder_freeze(builder, fabric, error);
}
