#include "routing/engines/balance.h"

#include "base/context.h"
#include "base/error.h"
#include "base/random.h"
#include "routing/engines/demands.h"
#include "routing/engines/refine.h"
#include "routing/loads.h"

#include <math.h>

enum {
    MOST_ROUNDS = 6,
    MOST_ROUNDS_IF_SHORTEST = 4,
    SAMPLED_TREES = 16,
};

/* Rounds after the first are allowed this many arcs in all, and this many remembered nodes. */
static const double most_work = 6e8, most_remembered = 6.4e7;

/* While a matrix is balanced, this share of it is added as uniform traffic, which keeps the routes
 * that it leaves out from gathering on a few channels. */
static const double background = 0.01;

/* A channel is starved if it carries this many times the fair load. */
static const double starved_load = 3;

struct balancer {
    dense_table *table;
    const struct balance_job *job;
    search_graph graph;
    uint32_t *supply; /* by node: endpoints whose routes start there */
    struct demands demands;
    double each_pair;    /* the uniform traffic that the loads count */
    double listed_share; /* 1 if they count the listed demands, or else 0 */
    refiner refiner;
    double *flows; /* by node */
    double *loads;
    double *superseded_loads; /* the part of those that goes to addresses on no one port */
    double hop_cost, most_penalty;
    double fair_load; /* per Gb/s, were all channels used alike */
    uint32_t *turns;  /* the endpoints, then their further ports, in the order of routing */
    uint32_t port_count;
    uint32_t *tree; /* a tree's arcs, nearest the destination first, ending with WEFT_NONE */
};

static void set_load(struct balancer *b, uint32_t channel, double load)
{
    double strain = load / (b->fair_load * channel_gbps(b->table->network, channel));
    double cube = strain * strain * strain;
    b->loads[channel] = load;
    b->graph.costs[channel] = b->hop_cost + MIN(cube * cube, b->most_penalty);
}

static void add_load(struct balancer *b, uint32_t channel, double pairs)
{
    set_load(b, channel, b->loads[channel] + pairs);
}

static void supersede_load(struct balancer *b, uint32_t channel, double pairs)
{
    b->superseded_loads[channel] += pairs;
}

/* Finds a tree's flows, and hands any `add` those on each of its channels, `times` times. */
static inline void load_tree(struct balancer *b, uint32_t address, const uint32_t *tree, int times,
                             void (*add)(struct balancer *b, uint32_t channel, double pairs))
{
    for (uint32_t node = 0; node < b->graph.node_count; node++)
        b->flows[node] = b->supply[node] * b->each_pair;
    FOR_EACH_ADJACENT (demand, &b->demands.listed, b->table->network->addresses[address].vertex)
        b->flows[(size_t)demand->slot * b->graph.rules.phase_count] +=
            b->listed_share * demand->pairs;
    size_t count = 0;
    while (tree[count] != WEFT_NONE)
        count++;
    while (count-- > 0) {
        const struct search_arc *arc = &b->graph.arcs[tree[count]];
        double flow = b->flows[arc->from];
        b->flows[arc->to] += flow;
        if (add && flow > 0)
            add(b, arc->channel, times * flow);
    }
}

/* Estimates the hops of all pairs from a few trees in the idle network. */
static void estimate_fair_load(struct balancer *b)
{
    const weft_network *network = b->table->network;
    uint32_t samples = MIN(SAMPLED_TREES, network->endpoint_limit);
    double hops = 1, gbps = 0, fastest = 0;
    b->fair_load = 1;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        set_load(b, c, 0);
        gbps += joins_routers(network, c) ? channel_gbps(network, c) : 0;
        fastest = MAX(fastest, joins_routers(network, c) ? channel_gbps(network, c) : 0);
    }
    for (uint32_t i = 0; i < samples; i++) {
        search_tree(&b->graph, b->turns[i]);
        for (uint32_t k = 0; k < b->graph.order_count; k++) {
            uint32_t node = b->graph.order[k];
            hops += b->supply[node] * b->graph.nodes[node].cost / b->hop_cost;
        }
    }
    if (samples && gbps > 0)
        b->fair_load = MAX(b->demands.mean_pair * hops * network->endpoint_limit / samples / gbps,
                           b->demands.heaviest / (2 * fastest));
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
    b->flows = pool_new(memory, double, nodes);
    b->loads = pool_new(memory, double, network->channel_count);
    b->superseded_loads = pool_new(memory, double, network->channel_count);
    TRY(demands_find(b->table, b->job->traffic, memory, &b->demands, error));
    b->each_pair = MAX(b->demands.each_pair, background * b->demands.mean_pair);
    b->listed_share = 1;
    b->refiner = (refiner){&b->graph, b->loads, b->flows};
    refiner_allocate(&b->refiner, memory);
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
    return highest_load(b->table->network, b->loads, joins_routers);
}

/* Leaves out a few starved channels, beside which the others would not seem worth evening out. The
 * peaks of a matrix are the very thing to lower. */
static double usual_worst_load(const struct balancer *b)
{
    const weft_network *network = b->table->network;
    uint32_t channels = 0, starved = 0;
    double usual = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (!joins_routers(network, c))
            continue;
        double load = b->loads[c] / channel_gbps(network, c);
        channels++;
        if (load > starved_load * b->fair_load)
            starved++;
        else
            usual = MAX(usual, load);
    }
    bool stand_apart = 50 * starved <= channels && 2 * usual < worst_load(b);
    return !b->job->traffic && stand_apart && usual > 0 ? usual : worst_load(b);
}

/* Addresses that are balanced together. */
struct batch {
    const uint32_t *addresses;
    size_t count;
    uint32_t *trees; /* one for each; NULL if there is no room to remember them */
};

static uint32_t *tree_in(const struct balancer *b, const struct batch *batch, size_t i)
{
    return batch->trees ? batch->trees + i * (b->graph.node_count + 1) : b->tree;
}

static weft_status finish_tree(struct balancer *b, uint32_t address, const uint32_t *tree,
                               weft_error *error)
{
    if (is_superseded(b, address))
        load_tree(b, address, tree, 1, supersede_load);
    return store(b, address, error);
}

/* Routes the addresses, and then rips up and regrows each one's tree. */
static weft_status grow_in_rounds(struct balancer *b, const struct batch *batch, unsigned rounds,
                                  const weft_context *context, weft_error *error)
{
    size_t steps = batch->count * rounds;
    for (size_t step = 0; step < steps; step++) {
        uint32_t address = batch->addresses[step % batch->count];
        uint32_t *tree = tree_in(b, batch, step % batch->count);
        if (!context_progress(context, "routing", (double)step / (double)steps))
            return weft_interrupted(error);
        if (b->table->network->addresses[address].failed)
            continue;
        if (step >= batch->count)
            load_tree(b, address, tree, -1, add_load);
        search_tree(&b->graph, address);
        search_record(&b->graph, tree);
        load_tree(b, address, tree, 1, add_load);
        if (!batch->trees)
            TRY(finish_tree(b, address, tree, error));
    }
    return WEFT_OK;
}

static void fix_listed_routes(struct balancer *b, uint32_t address)
{
    const search_graph *graph = &b->graph;
    bool *fixed = b->refiner.fixed;
    memset(fixed, 0, graph->node_count * sizeof *fixed);
    FOR_EACH_ADJACENT (demand, &b->demands.listed, b->table->network->addresses[address].vertex) {
        uint32_t node = demand->slot * graph->rules.phase_count;
        while (!fixed[node] && graph->nodes[node].via != WEFT_NONE) {
            fixed[node] = true;
            node = graph->arcs[graph->nodes[node].via].to;
        }
    }
}

/* Demands that the loads do not count keep their routes. The rest then starts far from even, which
 * the power of a first round mends soonest. */
static weft_status refine_in_rounds(struct balancer *b, const struct batch *batch, unsigned rounds,
                                    const weft_context *context, weft_error *error)
{
    size_t moves = 1;
    b->refiner.least_flow = b->each_pair;
    for (unsigned round = 0; round < rounds && moves && worst_load(b) > 0; round++) {
        refiner_aim(&b->refiner, usual_worst_load(b), worst_load(b), b->listed_share ? round : 0);
        moves = 0;
        for (size_t i = 0; i < batch->count; i++) {
            uint32_t address = batch->addresses[i], *tree = tree_in(b, batch, i);
            if (!context_progress(context, "evening loads",
                                  (round + (double)i / (double)batch->count) / rounds))
                return weft_interrupted(error);
            if (b->table->network->addresses[address].failed)
                continue;
            search_restore(&b->graph, address, tree);
            load_tree(b, address, tree, 0, NULL);
            if (!b->listed_share)
                fix_listed_routes(b, address);
            moves += refine_tree(&b->refiner);
            search_record(&b->graph, tree);
        }
    }
    for (uint32_t c = 0; c < b->table->network->channel_count; c++)
        set_load(b, c, b->loads[c]);
    return WEFT_OK;
}

static void load_batch(struct balancer *b, const struct batch *batch, int times)
{
    for (size_t i = 0; i < batch->count; i++) {
        if (!b->table->network->addresses[batch->addresses[i]].failed)
            load_tree(b, batch->addresses[i], tree_in(b, batch, i), times, add_load);
    }
}

/* Counts uniform traffic alone for a while, in which the other loads are set aside. */
static weft_status refine_pairs_left_out(struct balancer *b, const struct batch *batch,
                                         unsigned rounds, const weft_context *context,
                                         weft_error *error)
{
    size_t size = b->table->network->channel_count * sizeof *b->loads;
    g_auto(pool) scratch = {0};
    load_batch(b, batch, -1);
    double *others = pool_copy(&scratch, b->loads, size, 1);
    if (scratch.failed)
        return weft_out_of_memory(error);
    memset(b->loads, 0, size);
    b->listed_share = 0;
    load_batch(b, batch, 1);
    TRY(refine_in_rounds(b, batch, rounds, context, error));
    memset(b->refiner.fixed, 0, b->graph.node_count * sizeof *b->refiner.fixed);
    b->listed_share = 1;
    for (uint32_t c = 0; c < b->table->network->channel_count; c++)
        set_load(b, c, others[c]);
    load_batch(b, batch, 1);
    return WEFT_OK;
}

/* Grows the trees, and improves them for as long as work allows. A round of refining gains more
 * than a third round of growing, but it may lengthen routes. */
static weft_status route_in_rounds(struct balancer *b, const uint32_t *addresses, size_t count,
                                   const weft_context *context, weft_error *error)
{
    unsigned rounds = count_rounds(&b->graph, count);
    if (rounds == 1)
        return grow_in_rounds(b, &(struct batch){addresses, count}, 1, context, error);
    g_autofree uint32_t *trees = g_try_new(uint32_t, count * (b->graph.node_count + 1) + 1);
    if (!trees)
        return weft_out_of_memory(error);
    struct batch batch = {addresses, count, trees};
    unsigned growing = b->job->shortest ? MIN(rounds, MOST_ROUNDS_IF_SHORTEST) : 1 + (rounds > 3);
    TRY(grow_in_rounds(b, &batch, growing, context, error));
    if (!b->job->shortest)
        TRY(refine_in_rounds(b, &batch, rounds - growing, context, error));
    if (!b->job->shortest && demands_leave_pairs_out(&b->demands))
        TRY(refine_pairs_left_out(b, &batch, rounds, context, error));
    for (size_t i = 0; i < count; i++) {
        if (b->table->network->addresses[addresses[i]].failed)
            continue;
        search_restore(&b->graph, addresses[i], tree_in(b, &batch, i));
        TRY(finish_tree(b, addresses[i], tree_in(b, &batch, i), error));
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
            search_record(&b->graph, b->tree);
            load_tree(b, address, b->tree, 1, add_load);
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
