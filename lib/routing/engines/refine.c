#include "routing/engines/refine.h"

enum {
    /* The power is 2 to one of these. A low one spreads the load widely, and so makes room for a
     * high one to lower the peaks. */
    FIRST_SQUARINGS = 4,
    MOST_SQUARINGS = 7,
};

/* The price of a hop over an idle channel, where that of the busiest is 1. */
static const double hop_price = 0.001;

/* The strain of the busiest starved channel, so that the throughput of all comes first. */
static const double starved_strain = 2;

static inline double penalty(const refiner *r, double strain)
{
    double power = strain;
    for (unsigned i = 0; i < r->squarings; i++)
        power *= power;
    return hop_price * strain + power * r->one_over_power;
}

/* The derivative of the penalty. */
static inline double slope(const refiner *r, double strain)
{
    double product = strain;
    for (unsigned i = 1; i < r->squarings; i++) {
        strain *= strain;
        product *= strain;
    }
    return hop_price + product;
}

static void set_load(refiner *r, uint32_t channel, double load)
{
    struct refined_channel *c = &r->channels[channel];
    r->loads[channel] = load;
    c->price = c->scale * slope(r, load * c->scale);
}

static inline double rise(const refiner *r, uint32_t channel, double flow)
{
    double scale = r->channels[channel].scale, load = r->loads[channel];
    return penalty(r, (load + flow) * scale) - penalty(r, load * scale);
}

void refiner_allocate(refiner *r, pool *memory)
{
    r->channels = pool_new(memory, struct refined_channel, r->graph->table->network->channel_count);
    r->fixed = pool_new(memory, bool, r->graph->node_count);
    r->nodes = pool_new(memory, struct refined_node, r->graph->node_count);
}

void refiner_aim(refiner *r, double usual_load, double worst_load, unsigned round)
{
    const weft_network *network = r->graph->table->network;
    r->squarings = MIN(FIRST_SQUARINGS + round, MOST_SQUARINGS);
    r->one_over_power = 1.0 / (1U << r->squarings);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        double gbps = channel_gbps(network, c), own = r->loads[c] / gbps;
        r->channels[c].scale = own > usual_load && joins_routers(network, c)
                                   ? MAX(1, starved_strain * own / worst_load) / r->loads[c]
                                   : 1 / (usual_load * gbps);
        set_load(r, c, r->loads[c]);
    }
}

/* Marks a node's route with what is saved by taking the flow off it. Returns the whole saving. */
static double mark_route(refiner *r, uint32_t node, double flow)
{
    const search_graph *graph = r->graph;
    double saving = 0;
    r->mark++;
    for (;;) {
        r->nodes[node].mark = r->mark;
        r->nodes[node].saving = saving;
        if (graph->nodes[node].via == WEFT_NONE)
            return saving;
        const struct search_arc *arc = &graph->arcs[graph->nodes[node].via];
        saving -= rise(r, arc->channel, -MIN(flow, r->flows[node]));
        node = arc->to;
    }
}

/* The new route is priced as far as it differs from the old. One that leads back through the mover
 * saves nothing there, and so is refused. */
static bool is_worthwhile(refiner *r, const struct search_arc *arc, double flow, double cost)
{
    const search_graph *graph = r->graph;
    double saving = mark_route(r, arc->from, flow);
    while (r->nodes[arc->to].mark != r->mark && graph->nodes[arc->to].via != WEFT_NONE &&
           cost < saving) {
        arc = &graph->arcs[graph->nodes[arc->to].via];
        cost += rise(r, arc->channel, flow);
    }
    if (r->nodes[arc->to].mark == r->mark)
        saving = r->nodes[arc->to].saving;
    return cost < saving * (1 - 1e-6);
}

static void add_flow(refiner *r, uint32_t via, double flow)
{
    for (const struct search_arc *arc; via != WEFT_NONE; via = r->graph->nodes[arc->to].via) {
        arc = &r->graph->arcs[via];
        set_load(r, arc->channel, r->loads[arc->channel] + flow);
        r->flows[arc->to] += flow;
    }
}

static void price_route(refiner *r, uint32_t node)
{
    uint32_t via = r->graph->nodes[node].via;
    const struct search_arc *arc = via == WEFT_NONE ? NULL : &r->graph->arcs[via];
    r->nodes[node].price = arc ? r->channels[arc->channel].price + r->nodes[arc->to].price : 0;
}

static bool try_arc(refiner *r, uint32_t a)
{
    search_graph *graph = r->graph;
    const struct search_arc *arc = &graph->arcs[a];
    uint32_t before = graph->nodes[arc->from].via;
    if (before == a || before == WEFT_NONE || r->fixed[arc->from] || !search_allows(graph, arc))
        return false;
    double flow = MAX(r->flows[arc->from], r->least_flow), cost = rise(r, arc->channel, flow);
    if (cost >= flow * (r->nodes[arc->from].price - r->nodes[arc->to].price) ||
        !is_worthwhile(r, arc, flow, cost) || !search_redirect(graph, a))
        return false;
    add_flow(r, before, -r->flows[arc->from]);
    add_flow(r, a, r->flows[arc->from]);
    price_route(r, arc->from);
    return true;
}

/* The penalty is convex, so a move can gain only if it does at the present prices. That test
 * dismisses nearly every arc. */
size_t refine_tree(refiner *r)
{
    search_graph *graph = r->graph;
    size_t moves = 0;
    for (uint32_t k = 0; k < graph->order_count; k++)
        price_route(r, graph->order[k]);
    for (uint32_t k = 0; k < graph->order_count; k++) {
        uint32_t node = graph->order[k];
        price_route(r, node);
        double price = r->nodes[node].price;
        for (uint32_t a = graph->first_arc[node]; a < graph->first_arc[node + 1]; a++) {
            const struct search_arc *arc = &graph->arcs[a];
            if (price + r->channels[arc->channel].price < r->nodes[arc->from].price)
                moves += try_arc(r, a);
        }
    }
    if (moves)
        search_reorder(graph);
    return moves;
}
