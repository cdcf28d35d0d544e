/* The checker and the loads need nothing of a routing but its choices. */
#include "routing/loads.h"
#include "tests/support/support.h"

enum {
    RING = 7
};

/* Always onward round a ring, with no table. With a dateline, packets go to VC 1 as they leave the
 * last node. */
struct onward {
    routing_function function;
    struct rule_case ways[RING];
};

static struct choices onward_choices(const routing_function *function, uint32_t vertex,
                                     unsigned in_port, struct packet_header header)
{
    (void)in_port;
    (void)header;
    return (struct choices){&((const struct onward *)function)->ways[vertex], 1};
}

static void onward_init(struct onward *route, const weft_network *ring, bool dateline)
{
    static const struct routing_methods methods = {onward_choices};
    assert_ok(routing_function_init(&route->function, &methods, ring, NULL, &error));
    route->function.vc_limit = 1 + dateline;
    for (uint32_t c = 0; c < ring->channel_count; c++) {
        const struct channel *channel = &ring->channels[c];
        if (channel->to == (channel->from + 1) % RING)
            route->ways[channel->from].out =
                (weft_choice){channel->from_port, dateline && !channel->to ? 1 : WEFT_ANY};
    }
}

static void test_function_without_a_table(void)
{
    g_autoptr(weft_network) ring = open_network("ring(7)");
    for (int dateline = 0; dateline < 2; dateline++) {
        struct onward route;
        g_auto(routing_proof) proof = {0};
        onward_init(&route, ring, dateline);
        assert_ok(routing_prove(&route.function, WEFT_NONE, NULL, &proof, &error));
        g_assert_cmpint(proof.verdict.deadlock_free, ==, dateline ? WEFT_PROVEN : WEFT_REFUTED);
        g_assert_cmpuint(proof.verdict.cycle_length, ==, dateline ? 0 : RING);
        g_assert_cmpuint(proof.verdict.unreachable, ==, 0);
        g_assert_cmpuint(proof.verdict.max_hops, ==, RING - 1);
        g_assert_cmpfloat(proof.verdict.max_load, ==, RING * (RING - 1) / 2.0);
        g_assert_cmpint(proof_has_steady_vcs(&proof), ==, !dateline);
        pool_clear(&route.function.memory);
    }
}

/* One pair, along every one of its routes in turn. */
static void walk(const weft_table *table, struct flow at, double *loads)
{
    const weft_network *network = table->network;
    weft_choice ways[16];
    if (at.vertex == network->addresses[at.header.address].vertex)
        return;
    size_t count = weft_table_lookup(table, at.vertex, at.in_port, at.header.vc, at.header.address,
                                     ways, G_N_ELEMENTS(ways));
    g_assert_true(count >= 1 && count <= G_N_ELEMENTS(ways));
    for (size_t i = 0; i < count; i++) {
        uint32_t c = channel_from_port(network, at.vertex, ways[i].port);
        struct flow next = {network->channels[c].to,
                            network->channels[c].to_port,
                            {at.header.address, ways[i].vc},
                            at.rate / (double)count};
        loads[c] += next.rate;
        walk(table, next, loads);
    }
}

static void assert_loads(const weft_table *table, uint32_t sender_limit, struct random *whole)
{
    const weft_network *network = table->network;
    g_autofree double *expected = g_new0(double, network->channel_count);
    g_autofree double *found = g_new0(double, network->channel_count);
    uint32_t endpoints = network->endpoint_limit;
    struct random random = {sender_limit};
    struct flow flows[40];
    for (size_t i = 0; i < G_N_ELEMENTS(flows); i++) {
        uint32_t to = i / 4 % endpoints,
                 from = (to + 1 + random_below(&random, endpoints - 1)) % endpoints;
        flows[i] = (struct flow){network->addresses[from].vertex, 0, {to}, 1.0 / (double)(1 + i)};
        walk(table, flows[i], expected);
    }
    for (uint32_t pair = 0; pair < MIN(sender_limit, endpoints) * endpoints; pair++)
        walk(table,
             (struct flow){network->addresses[pair / endpoints].vertex, 0, {pair % endpoints}, 0.3},
             expected);
    struct routed_traffic traffic = {0.3, sender_limit, flows, G_N_ELEMENTS(flows), whole};
    assert_ok(routing_loads(table, &traffic, NULL, found, &error));
    /* The checker splits a pair in whole PAIR_PARTS. */
    double tolerance = table->proof.verdict.adaptive && sender_limit == WEFT_NONE ? 1e-4 : 1e-11;
    for (uint32_t c = 0; c < network->channel_count; c++)
        g_assert_cmpfloat_with_epsilon(found[c], expected[c], tolerance);
}

static void test_loads_of_any_traffic(void)
{
    static const char *const cases[][2] = {{"fat_tree(4)"},
                                           {"torus(4, 5)"},
                                           {"dragonfly(2, 4, 2)"},
                                           {"mdce(2)"},
                                           {"mesh(3, 4)", "adaptive"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(weft_network) network = open_network(cases[i][0]);
        g_autoptr(weft_table) table = NULL;
        assert_ok(weft_route(network, &(weft_route_options){.route = cases[i][1]}, &table, &error));
        g_assert_cmpint(table->proof.verdict.adaptive, ==, cases[i][1] != NULL);
        assert_loads(table, WEFT_NONE, NULL);
        assert_loads(table, 5, NULL);
        if (!table->proof.verdict.adaptive)
            assert_loads(table, 0, &(struct random){1});
    }
}

static void test_flows_without_a_rate(void)
{
    g_autoptr(weft_network) network = open_network("torus(3, 3)");
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    g_autofree double *loads = g_new0(double, network->channel_count);
    struct flow idle = {network->addresses[0].vertex, 0, {4}, 0};
    struct routed_traffic traffic = {.flows = &idle, .flow_count = 1};
    assert_ok(routing_loads(table, &traffic, NULL, loads, &error));
    for (uint32_t c = 0; c < network->channel_count; c++)
        g_assert_true(loads[c] == 0);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/function/without-a-table", test_function_without_a_table);
    g_test_add_func("/function/loads", test_loads_of_any_traffic);
    g_test_add_func("/function/flows-without-a-rate", test_flows_without_a_rate);
    return g_test_run();
}
