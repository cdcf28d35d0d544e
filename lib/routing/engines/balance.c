#include "routing/engines/balance.h"

#include "base/context.h"
#include "base/error.h"
#include "base/random.h"

#include <math.h>

enum {
    MOST_ROUNDS = 4,
    SAMPLED_TREES = 16,
};

/* Rounds after the first are allowed this many arcs in all, and this many remembered nodes. */
static const double most_work = 6e8, most_remembered = 6.4e7;

struct balancer {
    dense_table *table;
    const struct balance_job *job;
    search_graph graph;
    uint32_t *supply; /* by node: endpoints whose routes start there */
    uint32_t *flows;  /* by node; all 0 between uses */
    int64_t *loads;
    int64_t *superseded_loads; /* the part of those that goes to addresses on no one port */
    double hop_cost, most_penalty;
    double fair_load; /* per Gb/s, were all channels used alike */
    uint32_t *turns;  /* the endpoints, then their further ports, in the order of routing */
    uint32_t port_count;
    uint32_t *tree; /* a tree's arcs, nearest the destination first, ending with WEFT_NONE */
};

static void set_load(struct balancer *b, uint32_t channel, int64_t load)
{
    double strain = (double)load / (b->fair_load * channel_gbps(b->table->network, channel));
    double cube = strain * strain * strain;
    b->loads[channel] = load;
    b->graph.costs[channel] = b->hop_cost + MIN(cube * cube, b->most_penalty);
}

static void record_tree(const struct balancer *b, uint32_t *tree)
{
    for (uint32_t i = 0; i < b->graph.order_count; i++) {
        uint32_t via = b->graph.nodes[b->graph.order[i]].via;
        if (via != WEFT_NONE)
            *tree++ = via;
    }
    *tree = WEFT_NONE;
}

static void add_load(struct balancer *b, uint32_t channel, int64_t pairs)
{
    set_load(b, channel, b->loads[channel] + pairs);
}

static void supersede_load(struct balancer *b, uint32_t channel, int64_t pairs)
{
    b->superseded_loads[channel] += pairs;
}

/* Hands `add` a tree's pairs on each of its channels, `times` times. */
static inline void load_tree(struct balancer *b, const uint32_t *tree, int times,
                             void (*add)(struct balancer *b, uint32_t channel, int64_t pairs))
{
    size_t count = 0;
    while (tree[count] != WEFT_NONE)
        count++;
    while (count-- > 0) {
        const struct search_arc *arc = &b->graph.arcs[tree[count]];
        uint32_t flow = b->flows[arc->from] + b->supply[arc->from];
        b->flows[arc->to] += flow;
        if (flow)
            add(b, arc->channel, (int64_t)times * flow);
    }
    memset(b->flows, 0, b->graph.node_count * sizeof *b->flows);
}

/* Estimates the hops of all pairs from a few trees in the idle network. */
static void estimate_fair_load(struct balancer *b)
{
    const weft_network *network = b->table->network;
    uint32_t samples = MIN(SAMPLED_TREES, network->endpoint_limit);
    double hops = 1, gbps = 0;
    b->fair_load = 1;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        set_load(b, c, 0);
        gbps += joins_routers(network, c) ? channel_gbps(network, c) : 0;
    }
    for (uint32_t i = 0; i < samples; i++) {
        search_tree(&b->graph, b->turns[i]);
        for (uint32_t k = 0; k < b->graph.order_count; k++) {
            uint32_t node = b->graph.order[k];
            hops += b->supply[node] * b->graph.nodes[node].cost / b->hop_cost;
        }
    }
    if (samples && gbps > 0)
        b->fair_load = hops * network->endpoint_limit / samples / gbps;
}

static void count_supply(struct balancer *b)
{
    const source_list *from = &b->table->function.sources;
    for (uint32_t g = 0; g < from->endpoint_groups; g++) {
        uint32_t slot = b->table->slot_of[from->groups[g].vertex];
        if (slot != WEFT_NONE)
            b->supply[slot * b->graph.rules.phase_count] = from->groups[g].count;
    }
}

static double work_of_round(const search_graph *graph, size_t addresses)
{
    size_t nodes = graph->node_count;
    return (double)addresses * (double)(graph->first_arc[nodes] + 8 * nodes + 1);
}

static unsigned count_rounds(const search_graph *graph, size_t addresses)
{
    if ((double)addresses * graph->node_count > most_remembered)
        return 1;
    return (unsigned)MIN(1 + most_work / (work_of_round(graph, addresses) + 1), MOST_ROUNDS);
}

static weft_status prepare(struct balancer *b, pool *memory, const weft_context *context,
                           weft_error *error)
{
    const weft_network *network = b->table->network;
    TRY(search_prepare(&b->graph, b->table, b->job->rules, memory, error));
    size_t nodes = b->graph.node_count, endpoints = network->endpoint_limit;
    b->graph.least_cost = b->hop_cost = b->job->shortest ? 0x1p32 : 1;
    b->most_penalty = b->job->shortest ? b->hop_cost / (double)(nodes + 1) : INFINITY;
    b->supply = pool_new(memory, uint32_t, nodes);
    b->flows = pool_new(memory, uint32_t, nodes);
    b->loads = pool_new(memory, int64_t, network->channel_count);
    b->superseded_loads = pool_new(memory, int64_t, network->channel_count);
    b->turns = pool_new(memory, uint32_t, network->address_count);
    b->tree = pool_new(memory, uint32_t, nodes + 1);
    if (memory->failed)
        return weft_out_of_memory(error);
    for (uint32_t e = 0; e < endpoints; e++)
        b->turns[e] = e;
    random_shuffle(&(struct random){context_seed(context)}, b->turns, endpoints, endpoints);
    for (uint32_t a = endpoints; a < network->address_count; a++) {
        if (is_further_port(network, a))
            b->turns[endpoints + b->port_count++] = a;
    }
    random_shuffle(&(struct random){context_seed(context)}, b->turns + endpoints, b->port_count,
                   b->port_count);
    count_supply(b);
    estimate_fair_load(b);
    return WEFT_OK;
}

static weft_status store(struct balancer *b, uint32_t address, weft_error *error)
{
    if (b->job->store)
        return b->job->store(b->table, &b->graph, address, error);
    for (uint32_t i = 0; i < b->graph.order_count; i++)
        dense_set(b->table, address, b->graph.order[i], node_port(&b->graph, b->graph.order[i]));
    return WEFT_OK;
}

/* Whether senders use the addresses of the host's ports in place of this one. */
static bool is_superseded(const struct balancer *b, uint32_t address)
{
    const struct address *at = &b->table->network->addresses[address];
    return b->port_count && !at->port && has_several_ports(b->table->network, at->vertex);
}

static double worst_load(const struct balancer *b)
{
    const weft_network *network = b->table->network;
    double worst = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (joins_routers(network, c))
            worst = MAX(worst, (double)b->loads[c] / channel_gbps(network, c));
    }
    return worst;
}

/* Routes the addresses, and then rips up and regrows each one's tree for as long as work allows. */
static weft_status route_in_rounds(struct balancer *b, const uint32_t *addresses, size_t count,
                                   const weft_context *context, weft_error *error)
{
    size_t steps = count * count_rounds(&b->graph, count), size = b->graph.node_count + 1;
    g_autofree uint32_t *trees = steps > count ? g_try_new(uint32_t, count * size) : NULL;
    if (steps > count && !trees)
        return weft_out_of_memory(error);
    for (size_t step = 0; step < steps; step++) {
        uint32_t address = addresses[step % count];
        uint32_t *tree = trees ? trees + step % count * size : b->tree;
        if (!context_progress(context, "routing", (double)step / (double)steps))
            return weft_interrupted(error);
        if (b->table->network->addresses[address].failed)
            continue;
        if (step >= count)
            load_tree(b, tree, -1, add_load);
        search_tree(&b->graph, address);
        record_tree(b, tree);
        load_tree(b, tree, 1, add_load);
        if (step + count < steps)
            continue;
        if (is_superseded(b, address))
            load_tree(b, tree, 1, supersede_load);
        TRY(store(b, address, error));
    }
    return WEFT_OK;
}

/* Packets that are spread over a host's ports go to the ports' addresses. An own address that is on
 * no one port then carries nothing, so its load is taken off first. */
static weft_status route_further_ports(struct balancer *b, const weft_context *context,
                                       weft_error *error)
{
    const weft_network *network = b->table->network;
    if (!b->port_count)
        return WEFT_OK;
    uint32_t endpoints = network->endpoint_limit, carrying = endpoints + b->port_count;
    for (uint32_t e = 0; e < endpoints; e++)
        carrying -= is_superseded(b, e);
    b->fair_load *= (double)carrying / endpoints;
    for (uint32_t c = 0; c < network->channel_count; c++)
        set_load(b, c, b->loads[c] - b->superseded_loads[c]);
    return route_in_rounds(b, b->turns + endpoints, b->port_count, context, error);
}

/* A port's further LIDs carry data and so add to the load; management traffic does not. */
static weft_status route_other_addresses(struct balancer *b, const weft_context *context,
                                         weft_error *error)
{
    const weft_network *network = b->table->network;
    for (uint32_t address = network->endpoint_limit; address < network->address_count; address++) {
        if (!context_progress(context, "routing", 1))
            return weft_interrupted(error);
        if (network->addresses[address].failed || is_further_port(network, address))
            continue;
        search_tree(&b->graph, address);
        if (is_endpoint(network, network->addresses[address].vertex)) {
            record_tree(b, b->tree);
            load_tree(b, b->tree, 1, add_load);
        }
        TRY(store(b, address, error));
    }
    return WEFT_OK;
}

weft_status balance_routes(const weft_network *network, const struct balance_job *job,
                           const weft_context *context, weft_table **table, weft_error *error)
{
    TRY(table_create(network, NULL, context, table, error));
    struct balancer b = {.table = table_dense(*table), .job = job};
    g_auto(pool) scratch = {0};
    TRY(prepare(&b, &scratch, context, error));
    TRY(route_in_rounds(&b, b.turns, network->endpoint_limit, context, error));
    if (job->outcome)
        *job->outcome = (struct balance_outcome){
            worst_load(&b), b.fair_load,
            2 * MOST_ROUNDS * work_of_round(&b.graph, network->endpoint_limit) <= most_work};
    TRY(route_further_ports(&b, context, error));
    return route_other_addresses(&b, context, error);
}
