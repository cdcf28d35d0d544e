/* The general engine. It leaves a network with one-way links between routers to one_way.c.
 *
 * Each VC has an order of the routers, and no route on it goes to a later router and then to an
 * earlier one, which leaves no room for a cycle. Ports depend on the destination alone and the
 * first router fixes the VC, so InfiniBand can express the result. */
#include "base/context.h"
#include "base/error.h"
#include "routing/engines/balance.h"
#include "routing/engines/engine.h"
#include "routing/engines/orders.h"

/* How far above the mean the busiest channel must be for a second try to be worth its time. */
static const double uneven = 1.5;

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
                                   unsigned attempt, struct balance_outcome *outcome,
                                   weft_table **table, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct router_orders orders = {CLAMP(options->vcs, 1, MAX_ORDERS)};
    TRY(choose_orders(network, random_stream(context_seed(options->context), attempt),
                      options->context, &scratch, &orders, error));
    struct balance_job job = {
        {.order_count = orders.count, .down = orders.down, .roots = orders.roots},
        options->traffic,
        .store = store_tree,
        .outcome = outcome};
    TRY(balance_routes(network, &job, options->context, table, error));
    (*table)->ranks = g_try_new(uint32_t, network->vertex_count + 1);
    if (!(*table)->ranks)
        return weft_out_of_memory(error);
    memcpy((*table)->ranks, orders.first_ranks, network->vertex_count * sizeof(uint32_t));
    return WEFT_OK;
}

/* Short routes are not always even ones, so a small network that comes out uneven tries again. */
static weft_status route_general(const weft_network *network, const weft_route_options *options,
                                 weft_table **table, weft_error *error)
{
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (joins_routers(network, c) && network->channels[c].reverse == WEFT_NONE)
            return route_one_way(network, options, table, error);
    }
    struct balance_outcome first, second;
    TRY(route_in_orders(network, options, 0, &first, table, error));
    if (first.has_work_to_spare && first.worst_load > uneven * first.fair_load) {
        g_autoptr(weft_table) other = NULL;
        TRY(route_in_orders(network, options, 1, &second, &other, error));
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
