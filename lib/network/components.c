#include "network/components.h"

#include "base/error.h"
#include "solvers/igraph.h"

static weft_status find_components(const weft_network *network, bool routers_only, bool strong,
                                   uint32_t *component_of, weft_error *error)
{
    g_autofree struct arc_ends *arcs = g_try_new(struct arc_ends, network->channel_count + 1);
    if (!arcs)
        return weft_out_of_memory(error);
    size_t count = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (routers_only ? joins_routers(network, c) : stands_for_cable(&network->channels[c]))
            arcs[count++] = (struct arc_ends){network->channels[c].from, network->channels[c].to};
    }
    return graph_components(network->vertex_count, arcs, count, strong, component_of, error);
}

weft_status router_components(const weft_network *network, bool strong, uint32_t *component_of,
                              weft_error *error)
{
    return find_components(network, true, strong, component_of, error);
}

weft_status network_components(const weft_network *network, uint32_t *component_of,
                               weft_error *error)
{
    return find_components(network, false, false, component_of, error);
}
