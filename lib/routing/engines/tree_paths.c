#include "routing/engines/tree_paths.h"

#include "base/error.h"
#include "base/search.h"
#include "network/pairing.h"

enum {
    EXPRESS_RATIO = 4
};

/* `parallel` counts links by neighbour, and is left all 0 again. */
static uint32_t add_links(struct tree_graph *graph, const uint32_t *ranks, uint32_t slot,
                          struct keyed *sorted, uint16_t *parallel)
{
    const dense_table *table = graph->table;
    uint32_t vertex = table->slots[slot].vertex, count = 0;
    double slowest = G_MAXDOUBLE;
    FOR_EACH_OUTPUT (c, table->network, vertex) {
        slowest = MIN(slowest, channel_gbps(table->network, c));
        const struct channel *channel = &table->network->channels[c];
        uint32_t to = table->slot_of[channel->to];
        bool between_hosts = ranks[vertex] == WEFT_NONE && ranks[channel->to] == WEFT_NONE;
        if (to != WEFT_NONE && to != slot && !between_hosts)
            sorted[count++] =
                (struct keyed){(uint64_t)parallel[to]++ << 32 | ranks[channel->to], c};
    }
    keyed_sort(sorted, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct channel *channel = &table->network->channels[sorted[i].value];
        uint32_t to = table->slot_of[channel->to];
        parallel[to] = 0;
        bool is_express = !is_router(table->network, vertex) &&
                          channel_gbps(table->network, sorted[i].value) >= EXPRESS_RATIO * slowest;
        graph->links[graph->first_link[slot] + i] = (struct tree_link){
            to, channel->from_port, ranks[channel->to] > ranks[vertex], is_express};
    }
    return count;
}

weft_status tree_graph_create(const dense_table *table, const uint32_t *ranks, pool *owner,
                              struct tree_graph *graph, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct keyed *sorted = pool_new(&scratch, struct keyed, MAX_PORT);
    uint16_t *parallel = pool_new(&scratch, uint16_t, table->slot_count);
    *graph = (struct tree_graph){table, pool_new(owner, uint32_t, table->slot_count + 1),
                                 pool_new(owner, struct tree_link, table->network->channel_count)};
    if (scratch.failed || owner->failed)
        return weft_out_of_memory(error);
    for (uint32_t slot = 0; slot < table->slot_count; slot++)
        graph->first_link[slot + 1] =
            graph->first_link[slot] + add_links(graph, ranks, slot, sorted, parallel);
    return WEFT_OK;
}

weft_status tree_paths_prepare(tree_paths *paths, const struct tree_graph *graph, weft_error *error)
{
    uint32_t slots = graph->table->slot_count;
    *paths = (tree_paths){0};
    paths->nodes = pool_new(&paths->memory, struct tree_node, slots);
    paths->order = pool_new(&paths->memory, uint32_t, slots);
    paths->ways = pool_new(&paths->memory, uint16_t, graph->first_link[slots] + 1);
    return paths->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

static bool forwards(const struct tree_graph *graph, uint32_t slot)
{
    return is_router(graph->table->network, graph->table->slots[slot].vertex);
}

static void plant(tree_paths *paths, const dense_table *table, uint32_t vertex)
{
    uint32_t slot = table->slot_of[vertex];
    if (slot != WEFT_NONE && paths->nodes[slot].distance) {
        paths->nodes[slot] = (struct tree_node){.can_descend = is_router(table->network, vertex)};
        paths->order[paths->order_count++] = slot;
    }
}

static void plant_destination(tree_paths *paths, const dense_table *table,
                              const struct address *address)
{
    const weft_network *network = table->network;
    uint32_t vertex = address->vertex;
    for (uint32_t slot = 0; slot < table->slot_count; slot++)
        paths->nodes[slot] = (struct tree_node){.distance = WEFT_NONE};
    paths->order_count = 0;
    if (is_router(network, vertex))
        plant(paths, table, vertex);
    for (uint32_t i = network->in_first[vertex];
         !is_router(network, vertex) && i < network->in_first[vertex + 1]; i++) {
        const struct channel *c = &network->channels[network->in_channels[i]];
        if (delivers(c, address))
            plant(paths, table, c->from);
    }
}

enum hops {
    HOPS_DOWN = 1,
    HOPS_UP = 2,
};

/* Breadth-first, backward: the hop into a slot goes down where the link out of it goes up. Returns
 * whether any hop was refused. */
static bool spread(tree_paths *paths, const struct tree_graph *graph, unsigned allowed)
{
    struct tree_node *nodes = paths->nodes;
    uint32_t count = paths->order_count;
    bool refused = false;
    for (uint32_t head = 0; head < count && count < graph->table->slot_count; head++) {
        uint32_t slot = paths->order[head], distance = nodes[slot].distance + 1;
        bool descends = allowed & HOPS_DOWN && nodes[slot].can_descend;
        const struct tree_link *at = graph->links + graph->first_link[slot];
        const struct tree_link *end =
            forwards(graph, slot) ? graph->links + graph->first_link[slot + 1] : at;
        for (; at < end; at++) {
            struct tree_node *from = &nodes[at->to];
            /* A hop up adds nothing to a slot that has been reached. */
            if (from->distance < distance + at->down)
                continue;
            struct tree_link link = *at;
            if (link.down ? !(allowed & HOPS_UP) : !descends) {
                refused = true;
            } else if (from->distance == WEFT_NONE) {
                *from = (struct tree_node){distance, .can_descend = !link.down};
                paths->order[count++] = link.to;
            } else if (from->distance == distance) {
                from->can_descend |= !link.down;
            }
        }
    }
    paths->order_count = count;
    return refused;
}

static bool any_stranded(const tree_paths *paths, const struct tree_graph *graph)
{
    if (paths->order_count == graph->table->slot_count)
        return false;
    for (uint32_t i = 0; i < paths->order_count; i++) {
        uint32_t slot = paths->order[i];
        for (uint32_t l = graph->first_link[slot]; l < graph->first_link[slot + 1]; l++) {
            if (paths->nodes[graph->links[l].to].distance == WEFT_NONE && forwards(graph, slot))
                return true;
        }
    }
    return false;
}

/* Far slots first, since they decide which of the nearer ones must keep going down. */
static void list_ways(tree_paths *paths, const struct tree_graph *graph, unsigned most)
{
    struct tree_node *nodes = paths->nodes;
    uint16_t *ways = paths->ways;
    uint32_t count = 0;
    for (uint32_t k = paths->order_count; k-- > 0 && nodes[paths->order[k]].distance;) {
        uint32_t slot = paths->order[k], first = count, nearer = nodes[slot].distance - 1;
        bool may_climb = !nodes[slot].must_descend, express = false;
        const struct tree_link *end = graph->links + graph->first_link[slot + 1];
        for (const struct tree_link *link = graph->links + graph->first_link[slot]; link < end;
             link++) {
            struct tree_node *next = &nodes[link->to];
            if (next->distance != nearer || !(link->down ? next->can_descend : may_climb))
                continue;
            if (link->is_express != express) {
                if (express)
                    continue;
                express = true;
                count = first;
            }
            if (link->down)
                next->must_descend = true;
            ways[count++] = link->port;
            if (count - first == most)
                break;
        }
        nodes[slot].first_way = first;
        nodes[slot].way_count = count - first;
    }
}

static gint compare_distances(gconstpointer left, gconstpointer right, gpointer data)
{
    const struct tree_node *nodes = data;
    uint32_t a = nodes[*(const uint32_t *)left].distance,
             b = nodes[*(const uint32_t *)right].distance;
    return THREE_WAY(a, b);
}

/* Shortest ways can leave the root of the order with none, since it can only go down. Then all that
 * can descend do so, however long that is, and the others climb to them. */
void tree_paths_find(tree_paths *paths, const struct tree_graph *graph,
                     const struct address *address, unsigned most)
{
    plant_destination(paths, graph->table, address);
    if (spread(paths, graph, HOPS_DOWN | HOPS_UP) && any_stranded(paths, graph)) {
        plant_destination(paths, graph->table, address);
        spread(paths, graph, HOPS_DOWN);
        for (uint32_t i = 0; i < paths->order_count; i++)
            paths->nodes[paths->order[i]].must_descend = true;
        spread(paths, graph, HOPS_UP);
        g_qsort_with_data(paths->order, (gint)paths->order_count, sizeof *paths->order,
                          compare_distances, paths->nodes);
    }
    list_ways(paths, graph, most);
}
