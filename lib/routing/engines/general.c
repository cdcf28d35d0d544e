/* The general engine. It leaves a network with one-way links between routers to one_way.c.
 *
 * Each VC has an order of the routers, and no route on it goes to a later router and then to an
 * earlier one, which leaves no room for a cycle. Ports depend on the destination alone and the
 * first router fixes the VC, so InfiniBand can express the result. */
#include "base/context.h"
#include "base/error.h"
#include "routing/engines/adjacency_order.h"
#include "routing/engines/balance.h"
#include "routing/engines/engine.h"

/* How far above the mean the busiest channel must be for a second try to be worth its time. */
static const double uneven = 1.5;

struct up_down_orders {
    adjacency_order routers;
    struct random random;
    uint32_t *candidates; /* for the root */
};

static void add_order(struct up_down_orders *o, uint16_t order, uint16_t *down, uint16_t *roots)
{
    const weft_network *network = o->routers.network;
    const uint32_t *ranks = o->routers.ranks;
    adjacency_order_restart(&o->routers);
    uint32_t *candidates = o->candidates;
    random_shuffle(&o->random, candidates, network->vertex_count, network->vertex_count);
    for (uint32_t i = 0; i < network->vertex_count; i++) {
        if (is_router(network, candidates[i]) && ranks[candidates[i]] == WEFT_NONE) {
            roots[candidates[i]] |= order;
            adjacency_order_grow(&o->routers, candidates[i]);
        }
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (joins_routers(network, c) && ranks[channel->to] > ranks[channel->from])
            down[c] |= order;
    }
}

/* Packets start on VC 0 and the router moves them to the first VC that allows their route. One that
 * passes through on VC 0 is left alone, since VC 0 then allows this router's route too. */
static weft_status store_tree(dense_table *table, search_graph *graph, uint32_t address,
                              weft_error *error)
{
    for (uint32_t i = 0; i < graph->order_count; i++) {
        uint32_t node = graph->order[i], vertex = node_vertex(graph, node);
        uint32_t entry = node_port(graph, node), vc = __builtin_ctz(graph->nodes[node].legal);
        struct rule_case cases[] = {{WEFT_ANY, 0, {entry, vc}},
                                    {WEFT_ANY, WEFT_ANY, {entry, WEFT_ANY}}};
        if (vc && is_router(table->network, vertex))
            TRY(dense_intern(table, vertex, cases, G_N_ELEMENTS(cases), &entry, error));
        dense_set(table, address, node, entry);
    }
    return WEFT_OK;
}

static weft_status route_in_orders(const weft_network *network, const weft_route_options *options,
                                   bool at_random, struct balance_outcome *outcome,
                                   weft_table **table, weft_error *error)
{
    uint32_t vertices = network->vertex_count;
    unsigned orders = CLAMP(options->vcs, 1, MAX_ORDERS);
    g_auto(pool) scratch = {0};
    struct up_down_orders o = {
        .routers = adjacency_order_create(network, &scratch),
        .random = random_stream(context_seed(options->context), at_random),
        .candidates = pool_new(&scratch, uint32_t, vertices),
    };
    o.routers.random = at_random ? &o.random : NULL;
    uint16_t *down = pool_new(&scratch, uint16_t, network->channel_count);
    uint16_t *roots = pool_new(&scratch, uint16_t, vertices);
    g_autofree uint32_t *first_ranks = g_try_new(uint32_t, vertices + 1);
    if (scratch.failed || !first_ranks)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < vertices; v++)
        o.candidates[v] = v;
    add_order(&o, 1, down, roots);
    memcpy(first_ranks, o.routers.ranks, vertices * sizeof *first_ranks);
    for (unsigned i = 1; i < orders; i++)
        add_order(&o, 1U << i, down, roots);
    struct balance_job job = {{.order_count = orders, .down = down, .roots = roots},
                              .store = store_tree,
                              .outcome = outcome};
    TRY(balance_routes(network, &job, options->context, table, error));
    (*table)->ranks = g_steal_pointer(&first_ranks);
    return WEFT_OK;
}

/* Each way of breaking ties is clearly better on some networks, so a small one that comes out
 * uneven tries both. */
static weft_status route_general(const weft_network *network, const weft_route_options *options,
                                 weft_table **table, weft_error *error)
{
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (joins_routers(network, c) && network->channels[c].reverse == WEFT_NONE)
            return route_one_way(network, options, table, error);
    }
    struct balance_outcome first, second;
    TRY(route_in_orders(network, options, false, &first, table, error));
    if (first.has_work_to_spare && first.worst_load > uneven * first.fair_load) {
        g_autoptr(weft_table) other = NULL;
        TRY(route_in_orders(network, options, true, &second, &other, error));
        if (second.worst_load < first.worst_load) {
            weft_table_destroy(*table);
            *table = g_steal_pointer(&other);
        }
    }
    (*table)->reason = g_strdup("balances routes that go up, then down, an order of the routers");
    return WEFT_OK;
}

const struct engine general_engine = {
    .name = "general",
    .summary = "Balances any network, and cannot deadlock",
    .automatic = true,
    .spends_vcs = true,
    .route = route_general,
};
