#include "routing/dense/forest.h"

#include "base/error.h"

/* Depths that are no numbers of channels. */
#define LOST (UINT32_MAX - 1)
#define UNKNOWN UINT32_MAX

enum {
    /* With more VCs, most nodes are on no route, and a trace is quicker. */
    MOST_LAYERS = 8
};

static size_t node_count(const forest_map *map)
{
    return ((size_t)map->table->slot_count + 1) * map->layers;
}

static struct port_step step_for(const dense_table *table, uint32_t slot, uint32_t entry,
                                 unsigned vc)
{
    const weft_network *network = table->network;
    struct choices ways = rule_choices(dense_rule(table, slot, entry), 0, vc);
    if (ways.count > 1 || ways.reads_port)
        return (struct port_step){WEFT_NONE, WEFT_NONE};
    weft_choice out = ways.count ? ways.cases->out : (weft_choice){0, WEFT_ANY};
    uint32_t c = channel_from_port(network, table->slots[slot].vertex, out.port);
    bool onward = c != WEFT_NONE && is_router(network, network->channels[c].to);
    uint32_t next = onward ? table->slot_of[network->channels[c].to] : table->slot_count;
    return (struct port_step){c,
                              (out.vc == WEFT_ANY ? vc : out.vc) * (table->slot_count + 1) + next};
}

static bool map_steps(forest_map *map, pool *owner)
{
    const dense_table *table = map->table;
    uint32_t slots = table->slot_count;
    for (uint32_t slot = 0; slot < slots; slot++)
        map->first_step[slot + 1] = map->first_step[slot] + dense_entry_limit(table, slot);
    map->steps = pool_new(owner, struct port_step, (size_t)map->first_step[slots] * map->layers);
    struct port_step *step = map->steps;
    struct node_kind *kind = map->kinds;
    for (unsigned vc = 0; map->steps && vc < map->layers; vc++) {
        for (uint32_t slot = 0; slot < slots; slot++) {
            *kind++ = (struct node_kind){vc, is_router(table->network, table->slots[slot].vertex)};
            for (uint32_t entry = 0; entry < dense_entry_limit(table, slot); entry++)
                *step++ = step_for(table, slot, entry, vc);
        }
        *kind++ = (struct node_kind){vc, .is_exit = true};
    }
    return map->steps != NULL;
}

static void map_group(forest_map *map, const source_list *from, uint32_t g)
{
    const weft_network *network = map->table->network;
    const struct source_group *group = &from->groups[g];
    uint32_t slot = map->table->slot_of[group->vertex];
    map->complete &= slot != WEFT_NONE;
    if (slot == WEFT_NONE)
        return;
    if (g >= from->endpoint_groups) {
        map->senders[slot] |= SENDS_OTHER;
        return;
    }
    map->supply[slot] = group->count;
    for (uint32_t i = 0; i < group->count; i++)
        map->start_of[from->senders[group->first + i].vertex] = slot;
    if (!hosts_pick_ports(network) || is_router(network, group->vertex))
        return;
    FOR_EACH_OUTPUT (c, network, group->vertex) {
        if (is_router(network, network->channels[c].to))
            map->senders[map->table->slot_of[network->channels[c].to]] |= SENDS_FOR_ENDPOINT;
    }
}

weft_status forest_map_create(const routing_function *function, const source_list *from,
                              forest_map *map, pool *owner, weft_error *error)
{
    const weft_network *network = function->network;
    const dense_table *table = function_as_dense(function);
    bool layered = function->vc_limit <= MOST_LAYERS;
    *map = (forest_map){table, layered ? function->vc_limit : 1, .complete = table && layered};
    if (!table)
        return WEFT_OK;
    map->first_step = pool_new(owner, uint32_t, table->slot_count + 1);
    map->supply = pool_new(owner, uint32_t, table->slot_count);
    map->senders = pool_new(owner, uint8_t, table->slot_count);
    map->kinds = pool_new(owner, struct node_kind, node_count(map));
    map->start_of = pool_new(owner, uint32_t, network->vertex_count);
    if (owner->failed || !map_steps(map, owner))
        return weft_out_of_memory(error);
    memset(map->start_of, 0xff, network->vertex_count * sizeof *map->start_of);
    for (uint32_t g = 0; g < from->group_count; g++)
        map_group(map, from, g);
    return WEFT_OK;
}

weft_status forest_prepare(forest *routes, const forest_map *map, pool *owner, weft_error *error)
{
    size_t count = map->complete ? node_count(map) : 0;
    *routes = (forest){0};
    routes->nodes = pool_new(owner, struct forest_node, count);
    routes->order = pool_new(owner, uint32_t, count);
    routes->chain = pool_new(owner, uint32_t, count);
    return owner->failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* The hot loops work on local copies, which their stores cannot change. */
static bool read_layer(struct forest_node *nodes, const forest_map *shared, uint32_t address,
                       unsigned vc)
{
    const forest_map map = *shared;
    const dense_table table = *map.table;
    const struct address *to = &table.network->addresses[address];
    uint32_t slots = table.slot_count;
    const struct port_step *steps = map.steps + (size_t)vc * map.first_step[slots];
    for (size_t slot = 0; slot < slots; slot++) {
        struct port_step step = steps[map.first_step[slot] + dense_entry(&table, address, slot)];
        if (step.next == WEFT_NONE)
            return false;
        nodes[slot] = (struct forest_node){step, UNKNOWN, vc ? 0 : map.supply[slot],
                                           vc ? 0 : map.senders[slot]};
        if (G_UNLIKELY(map.kinds[step.next].is_exit) &&
            (step.channel == WEFT_NONE || !delivers(&table.network->channels[step.channel], to)))
            nodes[slot].depth = LOST;
    }
    nodes[slots] = (struct forest_node){.step.channel = WEFT_NONE};
    if (vc == 0 && map.start_of[to->vertex] != WEFT_NONE)
        nodes[map.start_of[to->vertex]].flow--;
    if (table.slot_of[to->vertex] != WEFT_NONE)
        nodes[table.slot_of[to->vertex]] = nodes[slots];
    return true;
}

/* A node counts as lost while it is on the chain, so a loop ends there and stays lost. Returns the
 * new end of the order. */
static uint32_t *follow_chain(struct forest_node *nodes, uint32_t slot, uint32_t *chain,
                              uint32_t *end)
{
    uint32_t *link = chain;
    for (; nodes[slot].depth == UNKNOWN; slot = nodes[slot].step.next) {
        nodes[slot].depth = LOST;
        *link++ = slot;
    }
    for (uint32_t depth = nodes[slot].depth; link > chain && depth != LOST;) {
        slot = *end++ = *--link;
        nodes[slot].depth = ++depth;
    }
    return end;
}

bool forest_follow(forest *routes, const forest_map *map, uint32_t address)
{
    if (!map->complete)
        return false;
    struct forest_node *nodes = routes->nodes;
    uint32_t slots = map->table->slot_count, *order = routes->order, *end = order;
    for (unsigned vc = 0; vc < map->layers; vc++) {
        if (!read_layer(nodes + (size_t)vc * (slots + 1), map, address, vc))
            return false;
    }
    for (uint32_t slot = 0; slot < slots; slot++) {
        struct forest_node *node = &nodes[slot];
        if (node->depth < LOST)
            continue;
        if (node->depth == UNKNOWN && nodes[node->step.next].depth < LOST) {
            node->depth = nodes[node->step.next].depth + 1;
            *end++ = slot;
            continue;
        }
        end = follow_chain(nodes, slot, routes->chain, end);
        if (node->depth == LOST && (node->flow || node->others))
            return false;
    }
    routes->order_count = end - order;
    while (end > order) {
        const struct forest_node node = nodes[*--end];
        nodes[node.step.next].flow += node.flow;
        nodes[node.step.next].others |= node.others;
    }
    return true;
}
