/* Putting the members in an order that suits the network. */
#include "base/effort.h"
#include "base/error.h"
#include "base/search.h"
#include "network/components.h"
#include "routing/table.h"
#include "workload/schedules/plan.h"

#include <math.h>

/* Channels that the searches for nearest members may follow, in one job. */
#define WALK_BUDGET 2e7

struct sort_key {
    uint32_t regions[MOST_LAYERS]; /* the widest first */
    uint32_t endpoint, vertex;
};

static int compare_keys(const void *left, const void *right)
{
    const struct sort_key *a = left, *b = right;
    for (uint32_t i = 0; i < MOST_LAYERS; i++)
        ORDER_BY(a->regions[i], b->regions[i]);
    return THREE_WAY(a->endpoint, b->endpoint);
}

typedef void key_maker(const struct region_map *regions, struct sort_key *key);

static bool sort_members(const struct region_map *regions, key_maker *make, uint32_t *vertices,
                         uint32_t count)
{
    g_autofree struct sort_key *keys = g_try_new0(struct sort_key, count);
    if (!keys)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        keys[i].vertex = vertices[i];
        keys[i].endpoint = regions->network->vertices[vertices[i]].endpoint;
        make(regions, &keys[i]);
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = keys[i].vertex;
    return true;
}

static void key_of_regions(const struct region_map *regions, struct sort_key *key)
{
    for (uint32_t layer = LAYER_SERVERS; layer < regions->nested; layer++)
        key->regions[regions->nested - 1 - layer] = regions->layers[layer].region[key->vertex];
}

bool order_by_region(const struct region_map *regions, uint32_t *vertices, uint32_t count)
{
    return sort_members(regions, key_of_regions, vertices, count);
}

/* The place on a path that sweeps each row of the grid, and the next one backwards. */
static void key_of_sweep(const struct region_map *regions, struct sort_key *key)
{
    uint32_t router = home_router(regions->network, key->vertex), place = 0;
    for (uint32_t d = 0; d < regions->grid.rank && router != WEFT_NONE; d++) {
        uint32_t length = regions->grid.sides[d].length;
        uint32_t coordinate = grid_coordinate(&regions->grid, regions->network, router, d);
        place = place * length + (place % 2 ? length - 1 - coordinate : coordinate);
    }
    key->regions[0] = place;
}

static void reverse(uint32_t *items, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        uint32_t item = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = item;
    }
}

void order_rotate(uint32_t *vertices, uint32_t count, uint32_t first)
{
    uint32_t place = 0;
    while (place < count && vertices[place] != first)
        place++;
    reverse(vertices, place);
    reverse(vertices + place, count - place);
    reverse(vertices, count);
}

static weft_status guess_route(const weft_network *network, uint32_t from, uint32_t to,
                               index_vector *channels, weft_error *error)
{
    uint32_t best[2] = {WEFT_NONE, WEFT_NONE};
    double best_rank = -INFINITY;
    FOR_EACH_OUTPUT (out, network, from) {
        for (uint32_t i = network->in_first[to]; i < network->in_first[to + 1]; i++) {
            uint32_t in = network->in_channels[i], middle = network->channels[out].to;
            double a = channel_gbps(network, out), b = channel_gbps(network, in);
            bool meet = middle == network->channels[in].from && is_router(network, middle);
            double rank = in == out ? INFINITY : meet ? fmin(a, b) : -a - b;
            if (rank > best_rank) {
                best_rank = rank;
                best[0] = out;
                best[1] = in;
            }
        }
    }
    if (best[0] == WEFT_NONE)
        return weft_fail(error, WEFT_INFEASIBLE, "%s has no route to %s",
                         weft_vertex_name(network, from), weft_vertex_name(network, to));
    bool fits =
        vector_push(channels, best[0]) && (best[1] == best[0] || vector_push(channels, best[1]));
    return fits ? WEFT_OK : weft_out_of_memory(error);
}

weft_status route_append(const struct schedule_setting *setting, uint32_t from, uint32_t to,
                         index_vector *channels, weft_error *error)
{
    const weft_network *network = setting->regions->network;
    if (!setting->table)
        return guess_route(network, from, to, channels, error);
    weft_hop few[64], *hops = few;
    g_autofree weft_hop *many = NULL;
    size_t count = 0;
    uint32_t source = network->vertices[from].endpoint, address = network->vertices[to].endpoint;
    TRY(weft_table_path(setting->table, source, address, few, G_N_ELEMENTS(few), &count, error));
    if (count > G_N_ELEMENTS(few)) {
        if (!(hops = many = g_try_new(weft_hop, count)))
            return weft_out_of_memory(error);
        TRY(weft_table_path(setting->table, source, address, many, count, &count, error));
    }
    if (!vector_reserve(channels, count))
        return weft_out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        channels->items[channels->count++] = hops[i].channel;
    return WEFT_OK;
}

struct ring_cost {
    double load; /* the most messages for each Gb/s on a channel; infinite if one has no route */
    size_t hops;
    bool shares; /* two messages use one channel */
};

static weft_status cost_of_ring(const struct schedule_setting *setting, const uint32_t *order,
                                uint32_t count, struct ring_cost *cost, weft_error *error)
{
    AUTO_VECTOR index_vector channels = {0};
    *cost = (struct ring_cost){INFINITY, SIZE_MAX, true};
    for (uint32_t i = 0; i < count; i++) {
        weft_status status =
            route_append(setting, order[i], order[(i + 1) % count], &channels, NULL);
        if (status != WEFT_OK)
            return status == WEFT_SYSTEM ? weft_out_of_memory(error) : WEFT_OK;
    }
    *cost = (struct ring_cost){.hops = channels.count};
    if (channels.count)
        qsort(channels.items, channels.count, sizeof *channels.items, compare_uint32);
    for (size_t i = 0, uses = 0; i < channels.count; i++) {
        uses = i && channels.items[i] == channels.items[i - 1] ? uses + 1 : 1;
        cost->shares |= uses > 1;
        cost->load = fmax(
            cost->load, (double)uses / channel_gbps(setting->regions->network, channels.items[i]));
    }
    return WEFT_OK;
}

struct walk {
    const weft_network *network;
    bool *waiting;          /* by vertex: a member that is not yet in the order */
    uint32_t *seen, *queue; /* `seen` holds the number of the last search that reached a vertex */
    struct effort effort;
};

/* WEFT_NONE if there is none, or the budget is spent. */
static uint32_t nearest_waiting(struct walk *walk, uint32_t start, uint32_t search)
{
    const weft_network *network = walk->network;
    walk->seen[walk->queue[0] = start] = search;
    for (uint32_t head = 0, count = 1; head < count; head++) {
        if (!effort_spend(&walk->effort, out_degree(network, walk->queue[head])))
            break;
        FOR_EACH_OUTPUT (c, network, walk->queue[head]) {
            uint32_t to = network->channels[c].to;
            if (walk->waiting[to])
                return to;
            if (walk->seen[to] != search && is_router(network, to))
                walk->seen[walk->queue[count++] = to] = search;
        }
    }
    return WEFT_NONE;
}

/* Goes on from each member to the nearest that is left. Any that it does not reach come last. */
static bool order_by_walk(const weft_network *network, const struct collective_call *call,
                          const uint32_t *members, uint32_t *order)
{
    g_auto(pool) scratch = {0};
    struct walk walk = {network,
                        pool_new(&scratch, bool, network->vertex_count),
                        pool_new(&scratch, uint32_t, network->vertex_count),
                        pool_new(&scratch, uint32_t, network->vertex_count),
                        {.budget = share_of(call, WALK_BUDGET)}};
    if (scratch.failed)
        return false;
    for (uint32_t i = 0; i < call->members; i++)
        walk.waiting[members[i]] = true;
    for (uint32_t count = 0, left = 0; count < call->members; count++) {
        uint32_t next = count ? nearest_waiting(&walk, order[count - 1], count) : WEFT_NONE;
        while (!walk.waiting[members[left]])
            left++;
        order[count] = next == WEFT_NONE ? members[left] : next;
        walk.waiting[order[count]] = false;
    }
    return true;
}

static weft_status keep_if_better(const struct schedule_setting *setting, const uint32_t *order,
                                  struct plan *plan, struct ring_cost *best, weft_error *error)
{
    struct ring_cost cost;
    TRY(cost_of_ring(setting, order, plan->schedule.members, &cost, error));
    if (cost.load < best->load || (cost.load == best->load && cost.hops < best->hops)) {
        *best = cost;
        memcpy(plan->order, order, plan->schedule.members * sizeof *order);
    }
    return WEFT_OK;
}

weft_status order_as_ring(const struct schedule_setting *setting,
                          const struct collective_call *call, struct plan *plan, weft_error *error)
{
    const struct region_map *regions = setting->regions;
    g_auto(pool) scratch = {0};
    uint32_t count = call->members, first = plan->order[0];
    uint32_t *other = pool_copy(&scratch, plan->order, count, sizeof *other);
    if (!other || (regions->grid.rank && !sort_members(regions, key_of_sweep, other, count)))
        return weft_out_of_memory(error);
    if (setting->table) {
        struct ring_cost best;
        TRY(cost_of_ring(setting, plan->order, count, &best, error));
        if (regions->grid.rank)
            TRY(keep_if_better(setting, other, plan, &best, error));
        if (best.shares) {
            if (!order_by_walk(regions->network, call, plan->order, other))
                return weft_out_of_memory(error);
            TRY(keep_if_better(setting, other, plan, &best, error));
        }
    } else {
        memcpy(plan->order, other, count * sizeof *other);
    }
    order_rotate(plan->order, count, first);
    return WEFT_OK;
}
