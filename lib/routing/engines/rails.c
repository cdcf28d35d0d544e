/* The engine for servers whose nodes join networks of switches that nothing else joins, as the GPUs
 * of a rail-only cluster do.
 *
 * An island is a connected set of switches: a rail, or the inside of a server. The islands are
 * routed with the nodes as hosts. A packet whose destination is not on its island then follows that
 * island's route to a relay, a node that is one island nearer. So every route passes through as few
 * nodes as it can. VCs are added if the relays close a cycle. */
#include "base/error.h"
#include "base/parallel.h"
#include "network/components.h"
#include "network/parts.h"
#include "routing/dense/dense.h"
#include "routing/engines/engine.h"

struct rail_routing {
    const weft_network *network;
    dense_table *table;
    const routing_function *within; /* the routes of each island */
    uint32_t *island_of;            /* by vertex; a node is an island by itself */
};

/* A search from one destination, in which the steps go from nodes to islands and back. */
struct relay_search {
    uint32_t *steps;  /* by island; 0 until it is reached, and 1 at the destination */
    uint32_t *relays; /* by island of switches: the node that its packets make for */
    uint32_t *queue;  /* vertices */
    bool *queued;
    pool memory;
};

/* Every endpoint is a node on switches alone, with one link that is faster than its others. */
static bool has_rails(const weft_network *network)
{
    if (network->fabric_nodes || !network->counts.nodes || !network_is_two_way(network))
        return false;
    g_autofree double *fastest = g_new0(double, network->vertex_count);
    g_autofree double *second = g_new0(double, network->vertex_count);
    for (uint32_t i = 0; i < built_channel_count(network); i++) {
        const struct channel *c = built_channel(network, i);
        double gbps = network->cables[c->cable].gbps;
        if (network->vertices[c->from].kind == WEFT_SWITCH)
            continue;
        if (network->vertices[c->to].kind != WEFT_SWITCH)
            return false;
        second[c->from] = MAX(second[c->from], MIN(gbps, fastest[c->from]));
        fastest[c->from] = MAX(fastest[c->from], gbps);
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        weft_kind kind = network->vertices[v].kind;
        if (kind == WEFT_HOST || (kind == WEFT_NODE && !(second[v] && second[v] < fastest[v])))
            return false;
    }
    return true;
}

static weft_status with_nodes_as_hosts(const weft_network *network, const weft_context *context,
                                       weft_network **copy, weft_error *error)
{
    g_autoptr(network_builder) builder = builder_create(network->name, context);
    TRY(builder_add_network(builder, network, NULL, NULL, error));
    for (size_t v = 0; v < builder->vertices.count; v++) {
        if (builder->vertices.items[v].kind == WEFT_NODE)
            builder->vertices.items[v].kind = WEFT_HOST;
    }
    return builder_freeze(builder, copy, error);
}

/* The queue holds nodes in order of their steps. An island's switches are searched as soon as it is
 * reached, so its relay is the first node that reaches it. Each address starts at another of a
 * switch's ports, so that equally good relays take turns. O(E). */
static void find_relays(const struct rail_routing *rails, struct relay_search *search,
                        uint32_t address)
{
    const weft_network *network = rails->network;
    const uint32_t *island_of = rails->island_of;
    uint32_t *nodes = search->queue, *switches = search->queue + network->vertex_count, count = 1;
    memset(search->steps, 0, network->vertex_count * sizeof *search->steps);
    memset(search->queued, 0, network->vertex_count * sizeof *search->queued);
    nodes[0] = network->addresses[address].vertex;
    search->queued[nodes[0]] = true;
    search->steps[island_of[nodes[0]]] = 1;
    for (uint32_t n = 0; n < count; n++) {
        uint32_t steps = search->steps[island_of[nodes[n]]], found = 1;
        switches[0] = nodes[n];
        for (uint32_t s = 0; s < found; s++) {
            uint32_t first = network->out_first[switches[s]];
            uint32_t degree = out_degree(network, switches[s]);
            for (uint32_t i = 0, k = degree ? address % degree : 0; i < degree; i++) {
                uint32_t to = network->channels[first + k].to;
                k = k + 1 == degree ? 0 : k + 1;
                if (search->queued[to])
                    continue;
                bool is_switch = network->vertices[to].kind == WEFT_SWITCH;
                search->queued[to] = true;
                search->steps[island_of[to]] = steps + (is_switch ? 1 : 2);
                search->relays[island_of[to]] = nodes[n];
                *(is_switch ? &switches[found++] : &nodes[count++]) = to;
            }
        }
    }
}

/* The fastest link to an island that is nearer, so that a packet changes rails in its own server.
 */
static unsigned port_of_node(const struct rail_routing *rails, const struct relay_search *search,
                             uint32_t node)
{
    const weft_network *network = rails->network;
    uint32_t best = WEFT_NONE, steps = search->steps[rails->island_of[node]];
    FOR_EACH_OUTPUT (c, network, node) {
        if (search->steps[rails->island_of[network->channels[c].to]] < steps &&
            (best == WEFT_NONE || channel_gbps(network, c) > channel_gbps(network, best)))
            best = c;
    }
    return best == WEFT_NONE ? 0 : network->channels[best].from_port;
}

static unsigned port_of_switch(const struct rail_routing *rails, const struct relay_search *search,
                               uint32_t vertex)
{
    uint32_t relay = search->relays[rails->island_of[vertex]];
    struct packet_header header = {rails->network->vertices[relay].endpoint};
    struct choices ways = routing_choices(rails->within, vertex, 0, header);
    return ways.count ? ways.cases->out.port : 0;
}

static weft_status fill_address(void *data, void *state, size_t address,
                                weft_error *error G_GNUC_UNUSED)
{
    const struct rail_routing *rails = data;
    struct relay_search *search = state;
    if (rails->network->addresses[address].failed)
        return WEFT_OK;
    find_relays(rails, search, address);
    for (uint32_t slot = 0; slot < rails->table->slot_count; slot++) {
        uint32_t v = rails->table->slots[slot].vertex;
        bool is_switch = rails->network->vertices[v].kind == WEFT_SWITCH;
        if (search->queued[v])
            dense_set(rails->table, address, slot,
                      is_switch ? port_of_switch(rails, search, v)
                                : port_of_node(rails, search, v));
    }
    return WEFT_OK;
}

static weft_status start_worker(void *data, void *state, weft_error *error)
{
    size_t vertices = ((const struct rail_routing *)data)->network->vertex_count;
    struct relay_search *search = state;
    search->steps = pool_new(&search->memory, uint32_t, vertices);
    search->relays = pool_new(&search->memory, uint32_t, vertices);
    search->queue = pool_new(&search->memory, uint32_t, 2 * vertices);
    search->queued = pool_new(&search->memory, bool, vertices);
    return search->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

static void finish_worker(void *data G_GNUC_UNUSED, void *state)
{
    pool_clear(&((struct relay_search *)state)->memory);
}

static weft_status fill_table(const weft_network *network, const weft_context *context,
                              weft_table **table, weft_error *error)
{
    g_autoptr(weft_network) apart = NULL;
    g_autoptr(weft_table) within = NULL;
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.context = context;
    TRY(with_nodes_as_hosts(network, context, &apart, error));
    TRY(fat_tree_engine.route(apart, &options, &within, error));
    g_autofree uint32_t *island_of = g_try_new(uint32_t, network->vertex_count);
    if (!island_of)
        return weft_out_of_memory(error);
    TRY(router_components(apart, false, island_of, error));
    TRY(table_create(network, NULL, context, table, error));
    struct rail_routing rails = {network, table_dense(*table), within->function, island_of};
    struct parallel_job job = {
        "routing",    network->address_count, &rails,       sizeof(struct relay_search),
        start_worker, fill_address,           finish_worker};
    return parallel_run(&job, context, error);
}

static weft_status route_rails(const weft_network *network, const weft_route_options *options,
                               weft_table **table, weft_error *error)
{
    if (!has_rails(network))
        return weft_fail(error, WEFT_INFEASIBLE,
                         "its endpoints are not nodes that each have a fast link inside a server "
                         "and a slower one to a rail");
    if (options->traffic)
        return weft_fail(error, WEFT_INFEASIBLE, "routes along rails follow no given traffic");
    TRY(fill_table(network, options->context, table, error));
    TRY(table_check(*table, options->context, error));
    size_t most = options->vcs ? options->vcs : options->physical_vcs;
    if ((*table)->proof.verdict.deadlock_free != WEFT_PROVEN)
        TRY(assign_vcs(table, most ? MIN(most, MAX_VCS) : MAX_VCS, options->context, error));
    (*table)->reason =
        g_strdup_printf("routes each rail as a tree, and passes through as few nodes as it can%s",
                        (*table)->function->vc_limit > 1 ? ", with VCs added" : "");
    return WEFT_OK;
}

const struct engine rails_engine = {
    .name = "rails",
    .summary = "Routes a rail-only cluster, passing through as few nodes as it can",
    .automatic = true,
    .is_meant_for = has_rails,
    .route = route_rails,
};
