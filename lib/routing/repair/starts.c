#include "routing/repair/starts.h"

#include "base/error.h"

static void add_start(start_list *starts, struct route_start start)
{
    start.at.held.channel = WEFT_NONE;
    start.next_here = starts->first_at[start.at.vertex];
    starts->first_at[start.at.vertex] = starts->count;
    starts->items[starts->count++] = start;
}

/* An InfiniBand host may send from any of its ports. */
static void add_group(const routing_function *function, uint32_t index, start_list *starts)
{
    const weft_network *network = function->network;
    const source_list *from = &function->sources;
    const struct source_group *group = &from->groups[index];
    bool endpoints = index < from->endpoint_groups;
    uint32_t alike = function->reads_port[group->vertex] ? 1 : group->count;
    for (uint32_t s = group->first; s < group->first + group->count; s += alike)
        add_start(starts, (struct route_start){{group->vertex, from->senders[s].in_port},
                                               alike == 1 ? from->senders[s].vertex : WEFT_NONE,
                                               endpoints ? alike : 0,
                                               endpoints});
    if (!hosts_pick_ports(network) || !endpoints || is_router(network, group->vertex))
        return;
    FOR_EACH_OUTPUT (c, network, group->vertex) {
        if (is_router(network, network->channels[c].to))
            add_start(starts, (struct route_start){position_beyond(network, (weft_hop){c}),
                                                   group->vertex, 0, true});
    }
}

weft_status starts_find(const routing_function *function, pool *owner, start_list *starts,
                        weft_error *error)
{
    const weft_network *network = function->network;
    size_t most = network->vertex_count;
    most += hosts_pick_ports(network) ? network->channel_count : 0;
    *starts = (start_list){pool_new(owner, struct route_start, most),
                           .first_at = pool_new(owner, uint32_t, network->vertex_count)};
    if (owner->failed)
        return weft_out_of_memory(error);
    memset(starts->first_at, 0xff, network->vertex_count * sizeof *starts->first_at);
    for (uint32_t g = 0; g < function->sources.group_count; g++)
        add_group(function, g, starts);
    return WEFT_OK;
}
