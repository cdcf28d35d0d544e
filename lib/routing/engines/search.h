/* The graph in which the engines look for routes, and the cheapest legal tree to an address in it.
 *
 * A node is one of the table's slots in one phase of a route. There are two ways to keep routes
 * free of deadlock. With phases, the arcs themselves leave no room for a cycle. With orders of the
 * routers, a route is legal if, in some order, it never goes down (to a later router) and then up.
 */
#ifndef WEFT_ROUTING_ENGINES_SEARCH_H
#define WEFT_ROUTING_ENGINES_SEARCH_H

#include "routing/dense/dense.h"

enum {
    MAX_ORDERS = 16,
    MAX_PHASES = 16,
};

struct search_arc {
    uint32_t from, to, channel;
    uint16_t down; /* the orders in which it leads down */
};

/** All NULL or 0 allows every route. */
struct search_rules {
    /* By channel, the phases that may use it. A route never returns to an earlier phase, except by
     * a channel with none, which starts it afresh. */
    unsigned phase_count;
    const uint16_t *phases;
    /* By channel, the orders in which it leads down; by vertex, those in which it comes first among
     * the routers that it is connected to. */
    unsigned order_count;
    const uint16_t *down, *roots;
};

struct search_node {
    double cost;
    uint32_t via;             /* an arc; WEFT_NONE where the route ends or leaves for the host */
    uint32_t pin;             /* the only arc that it may take, or WEFT_NONE */
    uint16_t legal, all_down; /* the orders that allow its route, and in which that only descends */
    uint16_t exit_port;       /* to the destination, if that is a host */
    bool settled, turned_away; /* the latter by an arc that no order allowed */
};

typedef struct search_graph {
    const dense_table *table;
    struct search_rules rules;
    uint32_t node_count; /* node = slot * phase_count + phase */
    uint32_t *first_arc; /* arcs, by the node that they enter */
    struct search_arc *arcs;
    /* For the caller to set: each channel's cost, and a number above 0 that none is below. */
    double *costs;
    double least_cost;

    /* The last tree. `order` lists its nodes, each after the one that it leads to. */
    struct search_node *nodes;
    uint32_t *order;
    uint32_t order_count;

    uint32_t *safe_via;
    uint32_t *frontier; /* reached, but not yet settled */
    uint32_t frontier_count;
} search_graph;

weft_status search_prepare(search_graph *graph, const dense_table *table, struct search_rules rules,
                           pool *owner, weft_error *error);

/** Grows a tree that takes in every node with a route to the address. Nearly O(E), times the few
 * attempts that orders may need. */
void search_tree(search_graph *graph, uint32_t address);

/** Lists the last tree's arcs in its order, and then WEFT_NONE: at most `node_count` + 1 items. */
void search_record(const search_graph *graph, uint32_t *arcs);

/** Makes a recorded tree the last one again, without its costs. O(nodes). */
void search_restore(search_graph *graph, uint32_t address, const uint32_t *arcs);

/** The orders that allow a route which takes the arc, and then the last tree. */
static inline uint16_t search_allows(const search_graph *graph, const struct search_arc *arc)
{
    const struct search_node *next = &graph->nodes[arc->to];
    return (next->all_down & arc->down) | (next->legal & ~arc->down);
}

/** Makes a node of the last tree leave by this arc, which must close no loop. False, with the tree
 * unchanged, if some route through the node would be legal in no order. */
bool search_redirect(search_graph *graph, uint32_t arc);

/** Brings `order` up to date after search_redirect(). O(nodes). */
void search_reorder(search_graph *graph);

static inline uint32_t node_vertex(const search_graph *graph, uint32_t node)
{
    return graph->table->slots[node / graph->rules.phase_count].vertex;
}

/** The port by which a node of the last tree leaves; 0 at the destination itself. */
static inline unsigned node_port(const search_graph *graph, uint32_t node)
{
    const struct search_node *n = &graph->nodes[node];
    if (n->via == WEFT_NONE)
        return n->exit_port;
    return graph->table->network->channels[graph->arcs[n->via].channel].from_port;
}

#endif
