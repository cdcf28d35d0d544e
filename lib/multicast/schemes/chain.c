#include "multicast/schemes/chain.h"

#include "base/error.h"
#include "base/search.h"
#include "multicast/schemes/route.h"
#include "network/components.h"

/* A vertex, and where its key lies in a list of numbers. Keys compare as words do. */
struct keyed_vertex {
    uint32_t vertex;
    size_t first, length;
};

/* Reads the order of the dimensions from the route between the first and the last endpoint, which
 * lie in opposite corners. Those that it does not cross come last. */
static weft_status find_dimensions(struct chain_order *order, pool *owner, weft_error *error)
{
    const weft_network *network = order->table->network;
    uint32_t rank = order->grid.rank, first = WEFT_NONE, last = WEFT_NONE, count = 0;
    bool *listed = pool_new(owner, bool, rank);
    order->dimensions = pool_new(owner, uint32_t, rank);
    if (owner->failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_endpoint(network, v)) {
            first = MIN(first, v);
            last = v;
        }
    }
    AUTO_VECTOR hop_list route = {0};
    if (first != last)
        TRY(route_between(order->table, first, last, &route, error));
    for (size_t i = 0; i < route.count; i++) {
        const struct channel *c = &network->channels[route.items[i].channel];
        for (uint32_t d = 0; d < rank && joins_routers(network, route.items[i].channel); d++) {
            if (listed[d] || vertex_index(network, c->from)[d] == vertex_index(network, c->to)[d])
                continue;
            listed[d] = true;
            order->dimensions[count++] = d;
        }
    }
    for (uint32_t d = 0; d < rank; d++) {
        if (!listed[d])
            order->dimensions[count++] = d;
    }
    return WEFT_OK;
}

weft_status chain_order_find(const weft_table *table, pool *owner, struct chain_order *order,
                             weft_error *error)
{
    const weft_network *network = table->network;
    *order = (struct chain_order){table};
    TRY(grid_recognise(network, owner, &order->grid, error));
    if (order->grid.rank)
        return find_dimensions(order, owner, error);
    struct tree_levels levels;
    TRY(tree_levels_find(network, owner, &levels, error));
    order->height = levels.height;
    order->pods = pool_new(owner, uint32_t, (size_t)levels.height * network->vertex_count);
    if (!order->pods)
        return weft_out_of_memory(error);
    for (uint32_t level = 1; level <= levels.height; level++)
        tree_levels_pods(network, &levels, level,
                         order->pods + (size_t)(level - 1) * network->vertex_count);
    return WEFT_OK;
}

/* A terminal node counts as part of its leaf, as a host does. */
static uint32_t pod_of(const struct chain_order *order, uint32_t level, uint32_t vertex)
{
    const weft_network *network = order->table->network;
    if (!is_router(network, vertex) || out_degree(network, vertex) == 1)
        vertex =
            out_degree(network, vertex) ? network->channels[network->out_first[vertex]].to : vertex;
    return order->pods[(size_t)(level - 1) * network->vertex_count + vertex];
}

static weft_status append_key(const struct chain_order *order, uint32_t source, uint32_t vertex,
                              vertex_list *keys, weft_error *error)
{
    const weft_network *network = order->table->network;
    AUTO_VECTOR hop_list route = {0};
    if (!order->grid.rank && !order->height)
        TRY(route_between(order->table, source, vertex, &route, error));
    if (!vector_reserve(keys, order->grid.rank + order->height + route.count + 1))
        return weft_out_of_memory(error);
    uint32_t router = home_router(network, vertex);
    for (uint32_t i = 0; i < order->grid.rank && router != WEFT_NONE; i++)
        keys->items[keys->count++] =
            grid_coordinate(&order->grid, network, router, order->dimensions[i]);
    for (uint32_t level = order->height; level >= 1; level--) {
        uint32_t pod = pod_of(order, level, vertex);
        keys->items[keys->count++] = pod == pod_of(order, level, source) ? 0 : pod + 1;
    }
    for (size_t i = 0; i < route.count; i++)
        keys->items[keys->count++] = route.items[i].channel + 1;
    keys->items[keys->count++] = vertex == source || route.count ? 0 : vertex + 1;
    return WEFT_OK;
}

static gint compare_keys(gconstpointer left, gconstpointer right, gpointer data)
{
    const struct keyed_vertex *a = left, *b = right;
    const uint32_t *keys = data;
    for (size_t i = 0; i < MIN(a->length, b->length); i++)
        ORDER_BY(keys[a->first + i], keys[b->first + i]);
    return THREE_WAY(a->length, b->length);
}

weft_status chain_sort(const struct chain_order *order, uint32_t source, vertex_list *chain,
                       weft_error *error)
{
    g_auto(pool) scratch = {0};
    AUTO_VECTOR vertex_list keys = {0};
    struct keyed_vertex *keyed = pool_new(&scratch, struct keyed_vertex, chain->count);
    if (!keyed)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < chain->count; i++) {
        size_t first = keys.count;
        TRY(append_key(order, source, chain->items[i], &keys, error));
        keyed[i] = (struct keyed_vertex){chain->items[i], first, keys.count - first};
    }
    g_qsort_with_data(keyed, (gint)chain->count, sizeof *keyed, compare_keys, keys.items);
    for (size_t i = 0; i < chain->count; i++)
        chain->items[i] = keyed[i].vertex;
    return WEFT_OK;
}
