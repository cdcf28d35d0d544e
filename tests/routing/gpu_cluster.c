/* gpu_cluster: its parts against NVIDIA's SuperPOD table, and the rule that a route passes through
 * a GPU only where it must, with faults too. */
#include "network/network.h"
#include "routing/table.h"
#include "tests/support/support.h"

static unsigned count_named(const weft_network *network, const char *prefix)
{
    unsigned count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        count += g_str_has_prefix(weft_vertex_name(network, v), prefix);
    return count;
}

static unsigned count_cables(const weft_network *network, const char *from, const char *to)
{
    unsigned count = 0;
    for (uint32_t c = 0; c < network->channel_count; c++)
        count += g_str_has_prefix(weft_vertex_name(network, network->channels[c].from), from) &&
                 g_str_has_prefix(weft_vertex_name(network, network->channels[c].to), to);
    return count;
}

static void test_superpod(void)
{
    static const unsigned table[][5] = {{128, 32, 16, 0, 1024},
                                        {256, 64, 32, 0, 2048},
                                        {512, 128, 128, 64, 4096},
                                        {1024, 256, 256, 128, 8192},
                                        {2048, 512, 512, 256, 16384}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        const unsigned *row = table[i];
        g_autofree char *call = g_strdup_printf("gpu_cluster(%u)", row[0]);
        g_autoptr(weft_network) network = open_network(call);
        g_assert_cmpuint(count_named(network, "leaf["), ==, row[1]);
        g_assert_cmpuint(count_named(network, "spine["), ==, row[2]);
        g_assert_cmpuint(count_named(network, "core["), ==, row[3]);
        g_assert_cmpuint(count_cables(network, "gpu[", "leaf["), ==, row[4]);
        g_assert_cmpuint(count_cables(network, "leaf[", "spine["), ==, row[4]);
        g_assert_cmpuint(count_cables(network, "spine[", "core["), ==, row[3] ? row[4] : 0);
        g_assert_cmpuint(count_cables(network, "gpu[", "inner["), ==, row[4]);
    }
    g_autoptr(weft_network) tapered = open_network("gpu_cluster(128, taper = 4)");
    g_assert_cmpuint(count_cables(tapered, "leaf[", "spine["), ==, 256);
}

/* Follows one route, adds it to `loads` if there are any, and counts the GPUs on the way. */
static unsigned gpus_passed(const weft_table *table, uint32_t from, uint32_t to, unsigned *loads)
{
    const weft_network *network = table->network;
    struct packet_header header = {to};
    unsigned passed = 0, port = 0;
    for (uint32_t at = network->addresses[from].vertex; at != network->addresses[to].vertex;) {
        weft_hop hop = routing_next_hop(table->function, at, port, header);
        passed += port && is_endpoint(network, at);
        if (loads)
            loads[hop.channel]++;
        header.vc = hop.vc;
        at = network->channels[hop.channel].to;
        port = network->channels[hop.channel].to_port;
    }
    return passed;
}

/* By relaxation: the fewest GPUs on any path to each vertex, counting the source. */
static unsigned *fewest_gpus(const weft_network *network, uint32_t source)
{
    unsigned *fewest = g_new0(unsigned, network->vertex_count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t c = 0; c < network->channel_count; c++) {
            uint32_t from = network->channels[c].from, to = network->channels[c].to;
            unsigned cost = from == source ? 1 : fewest[from] + is_endpoint(network, from);
            if ((from == source || fewest[from]) && (!fewest[to] || cost < fewest[to])) {
                fewest[to] = cost;
                changed = true;
            }
        }
    }
    return fewest;
}

static weft_table *check_routes(const weft_network *network, const char *engine)
{
    weft_table *table;
    assert_ok(weft_route(network, &(weft_route_options){.engine = engine}, &table, &error));
    g_assert_true(weft_table_verdict(table)->safe);
    for (uint32_t from = 0; from < network->endpoint_limit; from++) {
        g_autofree unsigned *fewest = fewest_gpus(network, network->addresses[from].vertex);
        for (uint32_t to = 0; !network->addresses[from].failed && to < network->endpoint_limit;
             to++) {
            if (to != from && !network->addresses[to].failed)
                g_assert_cmpuint(gpus_passed(table, from, to, NULL), ==,
                                 fewest[network->addresses[to].vertex] - 1);
        }
    }
    return table;
}

static void test_any_size(void)
{
    static const unsigned sizes[][3] = {{1, 8, 64}, {4, 8, 64}, {3, 1, 8},  {8, 2, 8}, {9, 3, 8},
                                        {19, 3, 7}, {35, 2, 8}, {17, 1, 6}, {2, 1, 2}};
    for (size_t i = 0; i < 3 * G_N_ELEMENTS(sizes); i++) {
        const unsigned *size = sizes[i / 3];
        const char *more[] = {"", ", taper = 1.5", ", rail_only = true"};
        g_autofree char *call =
            g_strdup_printf("gpu_cluster(%u, %u, %u%s)", size[0], size[1], size[2], more[i % 3]);
        g_autoptr(weft_network) network = open_network(call);
        g_autoptr(weft_table) table = check_routes(network, "described");
        g_assert_cmpuint(network->counts.endpoints, ==, (uint64_t)size[0] * size[1]);
        g_assert_cmpuint(weft_table_verdict(table)->vcs, ==, 1);
    }
}

static void test_shifts_share_nothing(void)
{
    static const char *const calls[] = {"gpu_cluster(8, 2, 8)", "gpu_cluster(32, 2, 8)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(weft_network) network = open_network(calls[i]);
        g_autoptr(weft_table) table = check_routes(network, "described");
        uint32_t count = network->endpoint_limit;
        for (uint32_t shift = 1; shift < count; shift++) {
            g_autofree unsigned *loads = g_new0(unsigned, network->channel_count);
            for (uint32_t from = 0; from < count; from++)
                gpus_passed(table, from, (from + shift) % count, loads);
            for (uint32_t c = 0; c < network->channel_count; c++)
                g_assert_cmpuint(loads[c], <=, 1);
        }
    }
}

static void test_faults(void)
{
    static const char *const calls[] = {"gpu_cluster(20, 3, 12)",
                                        "gpu_cluster(20, 3, 12, rail_only = true)",
                                        "gpu_cluster(12, 4, rail_only = true)"};
    for (size_t i = 0; i < 3 * G_N_ELEMENTS(calls); i++) {
        g_autoptr(weft_network) intact = open_network(calls[i / 3]);
        g_autoptr(weft_network) network = NULL;
        weft_fault_options faults = WEFT_FAULT_OPTIONS_INIT;
        faults.random_links = (const char *[]){"1%", "4%", "10%"}[i % 3];
        assert_ok(weft_network_fail(intact, &faults, &network, &error));
        g_autoptr(weft_table) table = check_routes(network, NULL);
        g_assert_cmpint(g_str_equal(table->engine, "rails"), ==, i >= 3);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/gpu-cluster/superpod", test_superpod);
    g_test_add_func("/gpu-cluster/any-size", test_any_size);
    g_test_add_func("/gpu-cluster/shifts-share-nothing", test_shifts_share_nothing);
    g_test_add_func("/gpu-cluster/faults", test_faults);
    return g_test_run();
}
