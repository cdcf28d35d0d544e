#include "multicast/schemes/up_down.h"

#include "base/error.h"

#include <string.h>

/* How many outlying routers an island's middle is judged from. */
enum {
    LANDMARKS = 6
};

struct centre_search {
    const weft_network *network;
    uint32_t *queue; /* the island last searched, in the order reached */
    size_t size;
    uint32_t *distance; /* from where that search began */
    uint32_t *farthest; /* from any landmark so far */
};

static void search_from(struct centre_search *search, uint32_t start)
{
    const weft_network *network = search->network;
    while (search->size)
        search->distance[search->queue[--search->size]] = WEFT_NONE;
    search->queue[search->size++] = start;
    search->distance[start] = 0;
    for (size_t head = 0; head < search->size; head++) {
        FOR_EACH_OUTPUT (channel, network, search->queue[head]) {
            uint32_t to = network->channels[channel].to;
            if (!is_router(network, to) || search->distance[to] != WEFT_NONE)
                continue;
            search->distance[to] = search->distance[search->queue[head]] + 1;
            search->queue[search->size++] = to;
        }
    }
}

bool serves_endpoint(const weft_network *network, uint32_t router)
{
    FOR_EACH_OUTPUT (channel, network, router) {
        if (!is_router(network, network->channels[channel].to))
            return true;
    }
    return is_endpoint(network, router);
}

static uint32_t last_with_endpoint(const struct centre_search *search)
{
    size_t at = search->size - 1;
    while (at && !serves_endpoint(search->network, search->queue[at]))
        at--;
    return search->queue[at];
}

/* Takes the endpoints farthest from the middle so far as a landmark, and returns the router whose
 * farthest landmark is nearest. In a fat-tree that is a core switch. */
static uint32_t improve_middle(struct centre_search *search, uint32_t middle)
{
    search_from(search, middle);
    search_from(search, last_with_endpoint(search));
    for (size_t i = 0; i < search->size; i++) {
        uint32_t router = search->queue[i];
        search->farthest[router] = MAX(search->farthest[router], search->distance[router]);
    }
    for (size_t i = 0; i < search->size; i++) {
        if (search->farthest[search->queue[i]] < search->farthest[middle])
            middle = search->queue[i];
    }
    return middle;
}

static void order_island(struct centre_search *search, uint32_t router, struct up_down *order)
{
    uint32_t root = router;
    for (int i = 0; i < LANDMARKS; i++)
        root = improve_middle(search, root);
    search_from(search, root);
    for (uint32_t i = 0; i < search->size; i++) {
        order->rank[search->queue[i]] = i;
        order->root[search->queue[i]] = root;
    }
}

weft_status up_down_find(const weft_network *network, pool *owner, struct up_down *order,
                         weft_error *error)
{
    uint32_t count = network->vertex_count;
    g_auto(pool) scratch = {0};
    struct centre_search search = {
        .network = network,
        .queue = pool_new(&scratch, uint32_t, count),
        .distance = pool_new(&scratch, uint32_t, count),
        .farthest = pool_new(&scratch, uint32_t, count),
    };
    order->rank = pool_new(owner, uint32_t, count);
    order->root = pool_new(owner, uint32_t, count);
    if (scratch.failed || owner->failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < count; v++)
        search.distance[v] = order->rank[v] = order->root[v] = WEFT_NONE;
    for (uint32_t v = 0; v < count; v++) {
        if (is_router(network, v) && order->root[v] == WEFT_NONE)
            order_island(&search, v, order);
    }
    return WEFT_OK;
}

void up_down_adopt(const weft_network *network, const uint32_t *ranks, struct up_down *order)
{
    /* Until the last step, `rank` at an island's old root holds its earliest router. */
    uint32_t count = network->vertex_count, *earliest = order->rank;
    for (uint32_t v = 0; v < count; v++)
        earliest[v] = v;
    for (uint32_t v = 0; v < count; v++) {
        if (is_router(network, v) && ranks[v] < ranks[earliest[order->root[v]]])
            earliest[order->root[v]] = v;
    }
    for (uint32_t v = 0; v < count; v++) {
        if (is_router(network, v))
            order->root[v] = earliest[order->root[v]];
    }
    memcpy(order->rank, ranks, count * sizeof *ranks);
}
