/* Where legs can start and end, from the wiring and the description alone. */
#include "base/error.h"
#include "network/components.h"
#include "network/marks.h"
#include "routing/detours/detours.h"

/* The table is known to have routes from a host with one way out, so such a host is preferred.
 * WEFT_NONE if the vertex is no station. */
static uint32_t find_entry(const routing_function *function, uint32_t vertex)
{
    const weft_network *network = function->network;
    if (!is_router(network, vertex))
        return WEFT_NONE;
    if (is_endpoint(network, vertex))
        return 0;
    uint32_t entry = WEFT_NONE;
    for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
        const struct channel *c = &network->channels[network->in_channels[i]];
        if (!is_endpoint(network, c->from) || is_router(network, c->from))
            continue;
        if (!function->has_rules[c->from])
            return c->to_port;
        entry = MIN(entry, c->to_port);
    }
    return entry;
}

static weft_status list_stations(struct detours *detours, weft_error *error)
{
    const weft_network *network = detours->network;
    g_auto(pool) scratch = {0};
    uint32_t *component_of = pool_new(&scratch, uint32_t, network->vertex_count);
    if (!component_of)
        return weft_out_of_memory(error);
    TRY(router_components(network, true, component_of, error));
    ADJACENCY(struct station) found;
    BUILD_ADJACENCY (&found, network->vertex_count, &scratch) {
        for (uint32_t v = 0; v < network->vertex_count; v++) {
            uint32_t entry = find_entry(detours->function, v);
            if (entry != WEFT_NONE)
                adjacency_add(&found, component_of[v], (struct station){v, entry});
        }
    }
    if (scratch.failed)
        return weft_out_of_memory(error);
    uint32_t most = found.first[network->vertex_count];
    detours->stations = pool_new(&detours->memory, struct station, most);
    detours->first_station = pool_new(&detours->memory, uint32_t, most + 1);
    detours->station_of = pool_new(&detours->memory, uint32_t, network->vertex_count);
    if (detours->memory.failed)
        return weft_out_of_memory(error);
    memset(detours->station_of, 0xff, network->vertex_count * sizeof *detours->station_of);
    for (uint32_t component = 0; component < network->vertex_count; component++) {
        if (adjacency_count(&found, component) < 2)
            continue;
        FOR_EACH_ADJACENT (station, &found, component) {
            uint32_t number = detours->station_of[station->vertex] = detours->station_count++;
            detours->stations[number] = (struct station){station->vertex, station->entry,
                                                         detours->island_count, number, WEFT_NONE};
        }
        detours->first_station[++detours->island_count] = detours->station_count;
    }
    return WEFT_OK;
}

/* Until the zones are settled, `zone` leads towards the lowest station. */
static uint32_t lowest_in_zone(struct station *stations, uint32_t station)
{
    while (stations[station].zone != station)
        station = stations[station].zone = stations[stations[station].zone].zone;
    return station;
}

static void merge_zones(struct station *stations, uint32_t a, uint32_t b)
{
    if (a == WEFT_NONE || b == WEFT_NONE || stations[a].island != stations[b].island ||
        stations[a].zone == WEFT_NONE || stations[b].zone == WEFT_NONE)
        return;
    a = lowest_in_zone(stations, a);
    b = lowest_in_zone(stations, b);
    stations[MAX(a, b)].zone = MIN(a, b);
}

/* The station that can deliver to a host's address by its i-th channel in, or WEFT_NONE. */
static uint32_t station_before(const struct detours *detours, const struct address *at, uint32_t i)
{
    const weft_network *network = detours->network;
    const struct channel *c =
        &network->channels[network->in_channels[network->in_first[at->vertex] + i]];
    return delivers(c, at) ? detours->station_of[c->from] : WEFT_NONE;
}

/* Where a host has an address for each port, one for any port would only blur the zones. */
static bool may_be_via(const weft_network *network, uint32_t address)
{
    const struct address *at = &network->addresses[address];
    return is_destination(network, address) &&
           (at->port || !hosts_pick_ports(network) || !has_several_ports(network, at->vertex));
}

/* A leg to a host's address for any port may end at any of its routers, which so form one zone.
 * `latest` is scratch by island. */
static void merge_at_hosts(struct detours *detours, uint32_t *latest)
{
    const weft_network *network = detours->network;
    for (uint32_t a = 0; a < network->address_count; a++) {
        const struct address *at = &network->addresses[a];
        if (!may_be_via(network, a) || is_router(network, at->vertex))
            continue;
        for (int merging = 0; merging < 2; merging++) {
            for (uint32_t i = 0; i < in_degree(network, at->vertex); i++) {
                uint32_t station = station_before(detours, at, i);
                if (station == WEFT_NONE || detours->stations[station].zone == WEFT_NONE)
                    continue;
                if (merging)
                    merge_zones(detours->stations, station,
                                latest[detours->stations[station].island]);
                else
                    latest[detours->stations[station].island] = station;
            }
        }
    }
}

/* `latest` is scratch by vertex. An island's stations are together, so one of them is the latest of
 * its group when the next comes. */
static void merge_as_described(struct detours *detours, const uint32_t *group_of, uint32_t *latest)
{
    memset(latest, 0xff, detours->network->vertex_count * sizeof *latest);
    for (uint32_t s = 0; s < detours->station_count; s++) {
        uint32_t group = group_of[detours->stations[s].vertex];
        if (group == WEFT_NONE) {
            detours->stations[s].zone = WEFT_NONE;
            continue;
        }
        merge_zones(detours->stations, s, latest[group]);
        latest[group] = s;
    }
}

weft_status detours_find_stations(struct detours *detours, weft_error *error)
{
    TRY(list_stations(detours, error));
    g_autofree uint32_t *latest = g_try_new0(uint32_t, detours->network->vertex_count + 1);
    if (!latest)
        return weft_out_of_memory(error);
    const uint32_t *group_of = network_marks(detours->network).intermediate_of;
    detours->summary.described = group_of;
    if (group_of)
        merge_as_described(detours, group_of, latest);
    merge_at_hosts(detours, latest);
    struct station *stations = detours->stations;
    BUILD_ADJACENCY (&detours->zones, detours->station_count, &detours->memory) {
        for (uint32_t s = 0; s < detours->station_count; s++) {
            if (stations[s].zone == WEFT_NONE)
                continue;
            stations[s].zone = lowest_in_zone(stations, s);
            adjacency_add(&detours->zones, stations[s].zone, s);
        }
    }
    if (detours->memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t s = 0; s < detours->station_count; s++) {
        if (stations[s].zone != WEFT_NONE && adjacency_count(&detours->zones, stations[s].zone) > 1)
            stations[s].column = detours->column_count++;
    }
    return WEFT_OK;
}

bool is_destination(const weft_network *network, uint32_t address)
{
    const struct address *at = &network->addresses[address];
    return !at->failed && !at->offset && is_endpoint(network, at->vertex);
}

static uint32_t zone_on_island(const struct detours *detours, uint32_t station, uint32_t island)
{
    bool there = station != WEFT_NONE && detours->stations[station].island == island;
    return there ? detours->stations[station].zone : WEFT_NONE;
}

uint32_t zone_of_address(const struct detours *detours, uint32_t address, uint32_t island)
{
    const weft_network *network = detours->network;
    const struct address *at = &network->addresses[address];
    if (!may_be_via(network, address))
        return WEFT_NONE;
    if (is_router(network, at->vertex))
        return zone_on_island(detours, detours->station_of[at->vertex], island);
    uint32_t zone = WEFT_NONE;
    for (uint32_t i = 0; zone == WEFT_NONE && i < in_degree(network, at->vertex); i++)
        zone = zone_on_island(detours, station_before(detours, at, i), island);
    return zone;
}

bool detours_apply(const struct detours *detours, uint32_t vertex, uint32_t address)
{
    const weft_network *network = detours->network;
    const struct address *at = &network->addresses[address];
    uint32_t station = detours->station_of[vertex];
    if (station == WEFT_NONE || at->vertex == vertex ||
        !(*address_use(detours, address, detours->stations[station].island) & ADDRESS_SERVED))
        return false;
    for (uint32_t i = 0; !is_router(network, at->vertex) && i < in_degree(network, at->vertex);
         i++) {
        if (station_before(detours, at, i) == station)
            return false;
    }
    return true;
}
