#include "routing/engines/search.h"

#include "base/error.h"

#include <math.h>

/* The phase in which a route that is in `phase` crosses a channel: the earliest that it can. */
static unsigned phase_across(const struct search_rules *rules, uint32_t channel, unsigned phase)
{
    if (!rules->phases || !rules->phases[channel])
        return 0;
    unsigned later = rules->phases[channel] >> phase << phase;
    return later ? (unsigned)__builtin_ctz(later) : WEFT_NONE;
}

static void add_arcs_into(search_graph *graph, uint32_t node, uint32_t *count)
{
    const weft_network *network = graph->table->network;
    const struct search_rules *rules = &graph->rules;
    uint32_t vertex = node_vertex(graph, node);
    if (!is_router(network, vertex))
        return;
    for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
        uint32_t c = network->in_channels[i], from = network->channels[c].from;
        uint32_t slot = graph->table->slot_of[from];
        for (unsigned p = 0; slot != WEFT_NONE && from != vertex && p < rules->phase_count; p++) {
            if (phase_across(rules, c, p) == node % rules->phase_count)
                graph->arcs[(*count)++] = (struct search_arc){slot * rules->phase_count + p, node,
                                                              c, rules->down ? rules->down[c] : 0};
        }
    }
}

weft_status search_prepare(search_graph *graph, const dense_table *table, struct search_rules rules,
                           pool *owner, weft_error *error)
{
    rules.phase_count = MAX(rules.phase_count, 1);
    rules.order_count = MAX(rules.order_count, 1);
    size_t nodes = (size_t)table->slot_count * rules.phase_count;
    size_t arcs = (size_t)table->network->channel_count * rules.phase_count;
    *graph = (search_graph){.table = table, .rules = rules, .node_count = nodes};
    graph->first_arc = pool_new(owner, uint32_t, nodes + 1);
    graph->arcs = pool_new(owner, struct search_arc, arcs);
    graph->costs = pool_new(owner, double, table->network->channel_count);
    graph->nodes = pool_new(owner, struct search_node, nodes);
    graph->order = pool_new(owner, uint32_t, nodes + 1);
    graph->safe_via = pool_new(owner, uint32_t, nodes);
    graph->frontier = pool_new(owner, uint32_t, nodes + 1);
    if (owner->failed)
        return weft_out_of_memory(error);
    uint32_t count = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        add_arcs_into(graph, node, &count);
        graph->first_arc[node + 1] = count;
    }
    return WEFT_OK;
}

static void plant(search_graph *graph, uint32_t vertex, unsigned exit_port, uint16_t orders)
{
    uint32_t slot = graph->table->slot_of[vertex], phases = graph->rules.phase_count;
    for (uint32_t p = 0; slot != WEFT_NONE && p < phases; p++) {
        struct search_node *node = &graph->nodes[slot * phases + p];
        if (node->cost == 0)
            continue;
        *node = (struct search_node){0, WEFT_NONE, WEFT_NONE, orders, orders, exit_port};
        graph->frontier[graph->frontier_count++] = slot * phases + p;
    }
}

static void plant_destination(search_graph *graph, const struct address *address, uint16_t orders)
{
    const weft_network *network = graph->table->network;
    uint32_t vertex = address->vertex;
    plant(graph, vertex, 0, orders);
    if (is_router(network, vertex))
        return;
    for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
        const struct channel *c = &network->channels[network->in_channels[i]];
        if (delivers(c, address))
            plant(graph, c->from, c->from_port, orders);
    }
}

/* `climbing` is the orders in which a route may begin by going up. */
static inline void relax_arcs(search_graph *graph, uint32_t node, uint16_t climbing)
{
    const struct search_node here = graph->nodes[node];
    for (uint32_t a = graph->first_arc[node]; a < graph->first_arc[node + 1]; a++) {
        const struct search_arc *arc = &graph->arcs[a];
        struct search_node *from = &graph->nodes[arc->from];
        double cost = here.cost + graph->costs[arc->channel];
        if (cost >= from->cost || (from->pin != WEFT_NONE && from->pin != a))
            continue;
        uint16_t all_down = here.all_down & arc->down;
        uint16_t legal = all_down | (here.legal & ~arc->down & climbing);
        if (!legal) {
            from->turned_away = true;
            continue;
        }
        graph->frontier[graph->frontier_count] = arc->from;
        graph->frontier_count += from->via == WEFT_NONE;
        from->cost = cost;
        from->via = a;
        from->legal = legal;
        from->all_down = all_down;
    }
}

/* Nodes within one least cost of the cheapest cannot improve on one another, so they are settled
 * together and no heap is needed. */
static void settle_cheapest(search_graph *graph)
{
    double cheapest = INFINITY;
    for (uint32_t i = 0; i < graph->frontier_count; i++)
        cheapest = MIN(cheapest, graph->nodes[graph->frontier[i]].cost);
    uint32_t left = 0, settled = graph->order_count;
    for (uint32_t i = 0; i < graph->frontier_count; i++) {
        uint32_t node = graph->frontier[i];
        bool done = graph->nodes[node].cost <= cheapest + graph->least_cost;
        graph->nodes[node].settled = done;
        graph->order[settled] = graph->frontier[left] = node;
        settled += done;
        left += !done;
    }
    graph->order_count = settled;
    graph->frontier_count = left;
}

/* Dijkstra's algorithm, backward from the destination. */
static void grow(search_graph *graph, const struct address *address, uint16_t orders,
                 uint16_t climbing)
{
    for (uint32_t n = 0; n < graph->node_count; n++)
        graph->nodes[n] = (struct search_node){INFINITY, WEFT_NONE, graph->nodes[n].pin};
    graph->order_count = 0;
    plant_destination(graph, address, orders);
    for (uint32_t next = 0; graph->frontier_count;) {
        settle_cheapest(graph);
        for (; next < graph->order_count; next++)
            relax_arcs(graph, graph->order[next], climbing);
    }
}

static void unpin_all(search_graph *graph)
{
    for (uint32_t n = 0; n < graph->node_count; n++)
        graph->nodes[n].pin = WEFT_NONE;
}

static void remember_tree(search_graph *graph)
{
    for (uint32_t n = 0; n < graph->node_count; n++)
        graph->safe_via[n] = graph->nodes[n].via;
}

static void pin_safe_route(search_graph *graph, uint32_t node)
{
    while (graph->safe_via[node] != WEFT_NONE && graph->nodes[node].pin == WEFT_NONE) {
        graph->nodes[node].pin = graph->safe_via[node];
        node = graph->arcs[graph->safe_via[node]].to;
    }
}

/* Within one order, a tree takes in everything once it has the root: any other router has an
 * earlier neighbour, and may go up to it whatever that one does next. The root can only go down. */
static void grow_in_one_order(search_graph *graph, const struct address *address, uint16_t order)
{
    grow(graph, address, order, 0);
    remember_tree(graph);
    for (uint32_t n = 0; n < graph->node_count; n++) {
        if (graph->rules.roots[node_vertex(graph, n)] & order)
            pin_safe_route(graph, n);
    }
    grow(graph, address, order, order);
}

static uint32_t next_stranded(const search_graph *graph, uint32_t node)
{
    while (node < graph->node_count &&
           (graph->nodes[node].settled || !graph->nodes[node].turned_away))
        node++;
    return node;
}

static bool pin_stranded(search_graph *graph)
{
    uint32_t first = next_stranded(graph, 0);
    for (uint32_t n = first; n < graph->node_count; n = next_stranded(graph, n + 1))
        pin_safe_route(graph, n);
    return first < graph->node_count;
}

/* The cheapest routes of some nodes can leave another with no legal one. Such a node is pinned to
 * its route in a tree that is legal in a single order, and the rest regrown, until none is left
 * out. */
void search_tree(search_graph *graph, uint32_t address)
{
    const struct address *to = &graph->table->network->addresses[address];
    uint16_t all = (1U << graph->rules.order_count) - 1;
    unpin_all(graph);
    /* With a single order the root is nearly always stranded, so a first try would be wasted. */
    if (graph->rules.roots && all == 1) {
        grow_in_one_order(graph, to, all);
        return;
    }
    grow(graph, to, all, all);
    if (next_stranded(graph, 0) == graph->node_count)
        return;
    grow_in_one_order(graph, to, 1U << address % graph->rules.order_count);
    remember_tree(graph);
    unpin_all(graph);
    do
        grow(graph, to, all, all);
    while (pin_stranded(graph));
}

void search_record(const search_graph *graph, uint32_t *arcs)
{
    for (uint32_t i = 0; i < graph->order_count; i++) {
        uint32_t via = graph->nodes[graph->order[i]].via;
        if (via != WEFT_NONE)
            *arcs++ = via;
    }
    *arcs = WEFT_NONE;
}

/* Works out a node's orders from those of the next. Returns whether they changed. */
static inline bool inherit_orders(search_graph *graph, const struct search_arc *arc)
{
    struct search_node *node = &graph->nodes[arc->from];
    uint16_t legal = search_allows(graph, arc),
             all_down = graph->nodes[arc->to].all_down & arc->down;
    bool changed = legal != node->legal || all_down != node->all_down;
    node->legal = legal;
    node->all_down = all_down;
    return changed;
}

void search_restore(search_graph *graph, uint32_t address, const uint32_t *arcs)
{
    for (uint32_t n = 0; n < graph->node_count; n++)
        graph->nodes[n] = (struct search_node){INFINITY, WEFT_NONE, WEFT_NONE};
    plant_destination(graph, &graph->table->network->addresses[address],
                      (1U << graph->rules.order_count) - 1);
    uint32_t count = graph->frontier_count;
    memcpy(graph->order, graph->frontier, count * sizeof *graph->order);
    for (; *arcs != WEFT_NONE; arcs++) {
        const struct search_arc *arc = &graph->arcs[*arcs];
        graph->nodes[arc->from].via = *arcs;
        inherit_orders(graph, arc);
        graph->order[count++] = arc->from;
    }
    graph->order_count = count;
    graph->frontier_count = 0;
}

/* Sets the arc, and passes its orders up the tree for as far as they change anything. Stops at the
 * first node that is left with none. */
static bool pass_on_orders(search_graph *graph, uint32_t via)
{
    uint32_t *waiting = graph->frontier, count = 0;
    graph->nodes[graph->arcs[via].from].via = via;
    for (waiting[count++] = via; count;) {
        const struct search_arc *arc = &graph->arcs[waiting[--count]];
        if (!inherit_orders(graph, arc))
            continue;
        if (!graph->nodes[arc->from].legal)
            return false;
        for (uint32_t a = graph->first_arc[arc->from]; a < graph->first_arc[arc->from + 1]; a++) {
            waiting[count] = a;
            count += graph->nodes[graph->arcs[a].from].via == a;
        }
    }
    return true;
}

bool search_redirect(search_graph *graph, uint32_t arc)
{
    uint32_t before = graph->nodes[graph->arcs[arc].from].via;
    if (pass_on_orders(graph, arc))
        return true;
    pass_on_orders(graph, before);
    return false;
}

void search_reorder(search_graph *graph)
{
    uint32_t *old = graph->safe_via, *chain = graph->frontier, count = 0;
    for (uint32_t k = 0; k < graph->order_count; k++)
        graph->nodes[old[k] = graph->order[k]].settled = false;
    for (uint32_t k = 0; k < graph->order_count; k++) {
        uint32_t length = 0;
        for (uint32_t node = old[k]; !graph->nodes[node].settled;) {
            graph->nodes[chain[length++] = node].settled = true;
            if (graph->nodes[node].via != WEFT_NONE)
                node = graph->arcs[graph->nodes[node].via].to;
        }
        while (length)
            graph->order[count++] = chain[--length];
    }
}
