/* One packet's way, hop by hop. */
#include "base/error.h"
#include "routing/detours/detours.h"

struct detour_header detour_draw(const struct detours *detours, uint32_t vertex, uint32_t address,
                                 struct random *random)
{
    const struct station *station = &detours->stations[detours->station_of[vertex]];
    uint32_t via = detours->vias.first[station->island] +
                   random_below(random, adjacency_count(&detours->vias, station->island));
    uint32_t zone = detours->vias.items[via].zone;
    if (zone == station->zone)
        return (struct detour_header){.leg = LEG_SECOND, .starts = true};
    return (struct detour_header){via, LEG_FIRST, .starts = true,
                                  .taken =
                                      zone != zone_of_address(detours, address, station->island)};
}

void detour_advance(const struct detours *detours, struct detour_header *header, uint32_t vertex)
{
    header->starts = header->leg == LEG_FIRST &&
                     zone_at(detours, vertex) == detours->vias.items[header->via].zone;
    if (!header->starts)
        return;
    header->leg = LEG_SECOND;
    header->raised = true;
}

bool has_one_leg(const struct detours *detours, const struct journey *at)
{
    if (at->detour.leg != LEG_FIRST)
        return true;
    const weft_network *network = detours->network;
    const struct station *end = &detours->stations[detours->vias.items[at->detour.via].zone];
    if (at->detour.taken || end->column != WEFT_NONE)
        return false;
    if (end->vertex == network->addresses[at->header.address].vertex)
        return true;
    struct choices ways = routing_choices(detours->function, end->vertex, end->entry,
                                          (struct packet_header){at->header.address});
    return ways.count == 1 &&
           !joins_routers(network, channel_from_port(network, end->vertex, ways.cases->out.port));
}

struct leg_choices detour_choices(const struct detours *detours, const struct journey *at)
{
    unsigned offset = at->detour.raised ? detours->summary.vc_offset : 0;
    struct packet_header header = {at->header.address,
                                   at->detour.starts ? 0 : at->header.vc - offset};
    uint32_t in_port = at->in_port;
    if (at->detour.starts)
        in_port = detours->stations[detours->station_of[at->vertex]].entry;
    if (at->detour.leg == LEG_FIRST)
        header.address = detours->vias.items[at->detour.via].address;
    return (struct leg_choices){routing_choices(detours->function, at->vertex, in_port, header),
                                header.vc, offset};
}

weft_hop detour_take_hop(const struct detours *detours, struct journey *at)
{
    struct leg_choices leg = detour_choices(detours, at);
    weft_hop hop = choice_hop(detours->network, at->vertex, leg.ways.cases->out, leg.vc);
    const struct channel *channel = &detours->network->channels[hop.channel];
    at->vertex = channel->to;
    at->in_port = channel->to_port;
    at->header.vc = hop.vc += leg.offset;
    detour_advance(detours, &at->detour, at->vertex);
    return hop;
}

weft_status detour_path(const weft_table *table, uint32_t source, uint32_t address,
                        struct random *random, hop_list *hops, uint32_t *intermediate,
                        weft_error *error)
{
    const struct detours *detours = table->detours;
    const weft_network *network = table->network;
    size_t direct_count;
    *intermediate = WEFT_NONE;
    TRY(weft_table_path(table, source, address, NULL, 0, &direct_count, error));
    struct journey at = {network->addresses[source].vertex, 0, {address}};
    for (bool drawn = false; !journey_is_over(network, &at);) {
        if (!drawn && is_router(network, at.vertex) && detours_apply(detours, at.vertex, address))
            at.detour = detour_draw(detours, at.vertex, address, random);
        drawn = is_router(network, at.vertex);
        if (!vector_push(hops, detour_take_hop(detours, &at)))
            return weft_out_of_memory(error);
        if (at.detour.starts && at.detour.taken)
            *intermediate = at.vertex;
    }
    return WEFT_OK;
}
