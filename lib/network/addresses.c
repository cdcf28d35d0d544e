/* Addresses, in order: endpoints, service hosts, and in a fabric also the hosts' further ports,
 * their LMC offsets, and the switches. */
#include "base/error.h"
#include "network/faults.h"
#include "network/parts.h"

static void number_endpoints(weft_network *network, bool service)
{
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        struct vertex *vertex = &network->vertices[v];
        if (vertex->kind == WEFT_SWITCH) {
            vertex->endpoint = WEFT_NONE;
        } else if (vertex->service == service) {
            vertex->endpoint = network->address_count++;
            network->addresses[vertex->endpoint] =
                (struct address){.vertex = v, .fabric_port = WEFT_NONE, .failed = vertex->failed};
        }
    }
}

static struct address port_address(const weft_network *network, uint32_t p, unsigned offset)
{
    const struct fabric_port *port = &network->fabric_ports[p];
    bool cut_off = port->port && channel_into_port(network, port->vertex, port->port) == WEFT_NONE;
    return (struct address){port->vertex, p, port->port, offset,
                            cut_off || network->vertices[port->vertex].failed};
}

/* A host's own number goes to its first port that works. If none does and the host has not failed,
 * the address stays alive, so that the host is reported as unreachable. */
static void add_host_ports(weft_network *network)
{
    for (uint32_t p = 0; p < network->fabric_port_count; p++) {
        const struct vertex *vertex = &network->vertices[network->fabric_ports[p].vertex];
        if (vertex->endpoint == WEFT_NONE)
            continue;
        struct address *own = &network->addresses[vertex->endpoint];
        struct address next = port_address(network, p, 0);
        if (own->fabric_port == WEFT_NONE) {
            *own = next;
            own->failed = vertex->failed;
            continue;
        }
        struct address first = port_address(network, own->fabric_port, 0);
        bool replace = first.failed && !next.failed;
        network->addresses[network->address_count++] = replace ? first : next;
        if (replace)
            *own = next;
    }
}

static void add_lids(weft_network *network, bool of_switches)
{
    for (uint32_t p = 0; p < network->fabric_port_count; p++) {
        const struct fabric_port *port = &network->fabric_ports[p];
        if ((network->vertices[port->vertex].kind == WEFT_SWITCH) != of_switches)
            continue;
        for (unsigned offset = !of_switches; offset < 1U << port->lmc; offset++)
            network->addresses[network->address_count++] = port_address(network, p, offset);
    }
}

weft_status assign_addresses(weft_network *network, weft_error *error)
{
    size_t most = network->vertex_count;
    for (uint32_t p = 0; p < network->fabric_port_count; p++)
        most += 1U << network->fabric_ports[p].lmc;
    network->addresses = pool_new(&network->memory, struct address, most);
    if (!network->addresses)
        return weft_out_of_memory(error);
    number_endpoints(network, false);
    network->endpoint_limit = network->address_count;
    number_endpoints(network, true);
    add_host_ports(network);
    add_lids(network, false);
    add_lids(network, true);
    return WEFT_OK;
}

weft_status weft_network_address_ports(const weft_network *network, weft_network **addressed,
                                       weft_error *error)
{
    *addressed = NULL;
    size_t count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        count += has_several_ports(network, v) ? in_degree(network, v) : 0;
    if (!count || hosts_pick_ports(network) || network->routes.data)
        return WEFT_OK;
    g_autoptr(weft_network) copy = NULL;
    TRY(network_fail_keeping_endpoints(network, NULL, &copy, error));
    struct address *addresses =
        pool_new(&copy->memory, struct address, copy->address_count + count);
    if (!addresses)
        return weft_out_of_memory(error);
    copy->addresses = memcpy(addresses, copy->addresses, copy->address_count * sizeof *addresses);
    /* Those of one switch come in a row, so that an engine deals them out over its links. */
    for (const struct channel *c = copy->channels; c < copy->channels + copy->channel_count; c++) {
        if (has_several_ports(copy, c->to))
            addresses[copy->address_count++] = (struct address){c->to, WEFT_NONE, c->to_port};
    }
    *addressed = g_steal_pointer(&copy);
    return WEFT_OK;
}
