#include "routing/engines/adjacency_order.h"

adjacency_order adjacency_order_create(const weft_network *network, pool *memory)
{
    return (adjacency_order){
        .network = network,
        .ranks = pool_new(memory, uint32_t, network->vertex_count),
        .ties = pool_new(memory, double, network->vertex_count),
        .heap.entries = pool_new(memory, struct heap_entry, network->channel_count + 2),
    };
}

void adjacency_order_restart(adjacency_order *order)
{
    memset(order->ranks, 0xff, order->network->vertex_count * sizeof *order->ranks);
    memset(order->ties, 0, order->network->vertex_count * sizeof *order->ties);
    order->placed = 0;
}

static void tie_neighbours(adjacency_order *order, uint32_t vertex)
{
    const weft_network *network = order->network;
    const uint32_t *first = order->inward ? network->in_first : network->out_first;
    for (uint32_t i = first[vertex]; i < first[vertex + 1]; i++) {
        uint32_t c = order->inward ? network->in_channels[i] : i;
        uint32_t next = order->inward ? network->channels[c].from : network->channels[c].to;
        if (!is_router(network, next) || order->ranks[next] != WEFT_NONE ||
            (order->component_of && order->component_of[next] != order->component_of[vertex]))
            continue;
        order->ties[next] += channel_gbps(network, c);
        uint32_t favour = order->random ? random_next(order->random) >> 44 : order->placed;
        heap_push(&order->heap, -order->ties[next] * (1 + favour * 0x1p-40), next);
    }
}

void adjacency_order_grow(adjacency_order *order, uint32_t root)
{
    heap_push(&order->heap, 0, root);
    while (order->heap.count) {
        uint32_t vertex = heap_pop(&order->heap).item;
        if (order->ranks[vertex] != WEFT_NONE)
            continue;
        order->ranks[vertex] = order->placed++;
        tie_neighbours(order, vertex);
    }
}
