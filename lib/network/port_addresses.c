/* Giving a designed network's hosts an address on each port, as those of a fabric have. */
#include "base/error.h"
#include "network/faults.h"

static size_t count_ports(const weft_network *network)
{
    size_t count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        count += has_several_ports(network, v) ? in_degree(network, v) : 0;
    return count;
}

weft_status weft_network_address_ports(const weft_network *network, weft_network **addressed,
                                       weft_error *error)
{
    *addressed = NULL;
    size_t count = hosts_pick_ports(network) || network->routes.data ? 0 : count_ports(network);
    if (!count)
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
