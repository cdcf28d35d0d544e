#include "workload/regions.h"

#include "base/error.h"
#include "base/sets.h"
#include "network/components.h"
#include "network/halves.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TIERS = 6
};

/* The new layer's forest of sets: a copy of `finer`, or else each vertex alone. */
static uint32_t *begin_layer(struct region_map *regions, const uint32_t *finer)
{
    uint32_t count = regions->network->vertex_count;
    pool *memory = result_pool(regions);
    struct region_layer *layer = &regions->layers[regions->layer_count];
    *layer =
        (struct region_layer){pool_new(memory, uint32_t, count), pool_new(memory, double, count),
                              pool_new(memory, double, count)};
    for (uint32_t v = 0; v < count && !memory->failed; v++)
        layer->region[v] = finer ? finer[v] : v;
    return memory->failed ? NULL : layer->region;
}

static void end_layer(struct region_map *regions)
{
    const weft_network *network = regions->network;
    struct region_layer *layer = &regions->layers[regions->layer_count++];
    for (uint32_t v = 0; v < network->vertex_count; v++)
        layer->region[v] = set_find(layer->region, v);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t from = layer->region[network->channels[c].from];
        uint32_t to = layer->region[network->channels[c].to];
        if (from != to) {
            layer->out_gbps[from] += channel_gbps(network, c);
            layer->in_gbps[to] += channel_gbps(network, c);
        }
    }
}

/* Failed channels count towards the slowest, so a GPU that has lost its network port stays in its
 * server. */
bool servers_find(const weft_network *network, uint32_t *server_of)
{
    g_autofree double *slowest = g_try_new(double, network->vertex_count + 1);
    if (!slowest)
        return false;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        slowest[v] = INFINITY;
        server_of[v] = v;
    }
    for (uint32_t c = 0; c < built_channel_count(network); c++) {
        const struct channel *channel = built_channel(network, c);
        if (is_endpoint(network, channel->from))
            slowest[channel->from] =
                fmin(slowest[channel->from], network->cables[channel->cable].gbps);
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (channel_gbps(network, c) > slowest[network->channels[c].from])
            set_join(server_of, network->channels[c].from, network->channels[c].to);
    }
    for (uint32_t v = 0; v < network->vertex_count; v++)
        server_of[v] = set_find(server_of, v);
    return true;
}

static bool add_servers(struct region_map *regions)
{
    uint32_t *sets = begin_layer(regions, NULL);
    if (!sets || !servers_find(regions->network, sets))
        return false;
    end_layer(regions);
    return true;
}

/* A vertex's height is its distance from the nearest endpoint. Returns the greatest. */
static uint32_t find_heights(const weft_network *network, uint32_t *heights, uint32_t *queue)
{
    uint32_t count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        heights[v] = is_endpoint(network, v) ? 0 : WEFT_NONE;
        if (!heights[v])
            queue[count++] = v;
    }
    for (uint32_t head = 0; head < count; head++) {
        FOR_EACH_OUTPUT (c, network, queue[head]) {
            uint32_t to = network->channels[c].to;
            if (heights[to] == WEFT_NONE && is_router(network, to))
                heights[queue[count++] = to] = heights[queue[head]] + 1;
        }
    }
    return count ? heights[queue[count - 1]] : 0;
}

/* Links within a tier join nothing, so a dragonfly's routers and groups stay apart. */
static bool add_tiers(struct region_map *regions, pool *scratch)
{
    const weft_network *network = regions->network;
    uint32_t *heights = pool_new(scratch, uint32_t, network->vertex_count);
    uint32_t *queue = pool_new(scratch, uint32_t, network->vertex_count);
    if (scratch->failed)
        return false;
    uint32_t top = find_heights(network, heights, queue);
    for (uint32_t tier = 1; tier <= CLAMP(top, 1, MOST_TIERS); tier++) {
        uint32_t *sets = begin_layer(regions, regions->layers[regions->layer_count - 1].region);
        if (!sets)
            return false;
        for (uint32_t c = 0; c < network->channel_count; c++) {
            uint32_t from = network->channels[c].from, to = network->channels[c].to;
            if (!joins_routers(network, c) ||
                (heights[from] != heights[to] && MAX(heights[from], heights[to]) <= tier))
                set_join(sets, from, to);
        }
        end_layer(regions);
    }
    return true;
}

/* `upper` is by router. A host goes with its nearest. */
static bool add_halves(struct region_map *regions, const bool *upper)
{
    uint32_t *sets = begin_layer(regions, NULL), lowest[2] = {WEFT_NONE, WEFT_NONE};
    if (!sets)
        return false;
    for (uint32_t v = 0; v < regions->network->vertex_count; v++) {
        uint32_t router = home_router(regions->network, v);
        bool side = router != WEFT_NONE && upper[router];
        sets[v] = lowest[side] = MIN(lowest[side], v);
    }
    end_layer(regions);
    return true;
}

static bool halve_grid(struct region_map *regions, pool *scratch)
{
    const weft_network *network = regions->network;
    const struct grid *grid = &regions->grid;
    bool *upper = pool_new(scratch, bool, network->vertex_count), fits = upper;
    for (uint32_t d = 0; fits && d < grid->rank && regions->layer_count < MOST_LAYERS; d++) {
        for (uint32_t v = 0; v < network->vertex_count; v++)
            upper[v] = is_router(network, v) &&
                       grid_coordinate(grid, network, v, d) >= grid->sides[d].length / 2;
        fits = add_halves(regions, upper);
    }
    return fits;
}

/* A tree's top tier holds it all, and its tiers' borders are its narrow places. */
static weft_status halve_unless_tree(struct region_map *regions, pool *scratch, weft_error *error)
{
    const weft_network *network = regions->network;
    const struct region_layer *top = &regions->layers[regions->layer_count - 1];
    uint32_t vertices = network->vertex_count, count = 0;
    struct keyed *routers = pool_new(scratch, struct keyed, vertices);
    uint32_t *places = pool_new(scratch, uint32_t, vertices);
    uint32_t *endpoints = pool_new(scratch, uint32_t, vertices);
    bool *upper = pool_new(scratch, bool, vertices), is_tree = true;
    if (scratch->failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < vertices; v++) {
        is_tree &= top->out_gbps[v] == 0;
        places[v] = is_router(network, v) ? count : WEFT_NONE;
        if (is_router(network, v))
            routers[count++].value = v;
        if (is_endpoint(network, v) && home_router(network, v) != WEFT_NONE)
            endpoints[home_router(network, v)]++;
    }
    if (is_tree || count < 4)
        return WEFT_OK;
    TRY(routers_halve(network, routers, count, places, endpoints, error));
    for (uint32_t i = 0; i < count; i++)
        upper[routers[i].value] = routers[i].key;
    return add_halves(regions, upper) ? WEFT_OK : weft_out_of_memory(error);
}

weft_status region_map_find(const weft_network *network, struct region_map **regions,
                            weft_error *error)
{
    g_auto(pool) scratch = {0};
    g_autoptr(region_map) made = result_new(struct region_map);
    made->network = network;
    TRY(grid_recognise(network, result_pool(made), &made->grid, error));
    if (!begin_layer(made, NULL))
        return weft_out_of_memory(error);
    end_layer(made);
    if (!add_servers(made) || !add_tiers(made, &scratch))
        return weft_out_of_memory(error);
    made->nested = made->layer_count;
    if (!made->grid.rank)
        TRY(halve_unless_tree(made, &scratch, error));
    else if (!halve_grid(made, &scratch))
        return weft_out_of_memory(error);
    *regions = g_steal_pointer(&made);
    return WEFT_OK;
}

void region_map_destroy(struct region_map *regions)
{
    result_destroy(regions);
}
