/* The fat-tree engine, on perfect trees and on untidy ones. */
#include "base/random.h"
#include "network/builder.h"
#include "tests/routing/compare.h"

/* The same network as a fabric, with its vertices and every router's ports shuffled. */
static weft_network *scramble(const weft_network *network, uint64_t seed)
{
    struct random random = {seed};
    g_autoptr(network_builder) builder = builder_create("scrambled", NULL);
    g_autofree uint32_t *order = g_new(uint32_t, network->vertex_count + network->channel_count);
    g_autofree uint32_t *renamed = g_new0(uint32_t, network->vertex_count);
    for (uint32_t v = 0; v < network->vertex_count; v++)
        order[v] = v;
    random_shuffle(&random, order, network->vertex_count, network->vertex_count);
    for (uint32_t i = 0; i < network->vertex_count; i++) {
        struct vertex_spec vertex = {
            weft_vertex_name(network, order[i]), weft_vertex_kind(network, order[i]),
            network->vertices[order[i]].service, .fabric = &(struct fabric_node){.guid = i + 1}};
        assert_ok(builder_add_vertex(builder, &vertex, &renamed[order[i]], &error));
        for (unsigned port = 0; port <= out_degree(network, order[i]); port++) {
            if ((vertex.kind == WEFT_SWITCH) == (port == 0))
                assert_ok(builder_add_fabric_port(
                    builder, &(struct fabric_port){.vertex = i, .port = port}, &error));
        }
    }
    for (uint32_t c = 0; c < network->channel_count; c++)
        order[c] = c;
    random_shuffle(&random, order, network->channel_count, network->channel_count);
    for (uint32_t i = 0; i < network->channel_count; i++) {
        const struct channel *c = &network->channels[order[i]];
        struct link_spec link = {renamed[c->from], renamed[c->to]};
        if (order[i] < c->reverse)
            assert_ok(builder_add_link(builder, &link, &error));
    }
    weft_network *scrambled;
    assert_ok(builder_freeze(builder, &scrambled, &error));
    return scrambled;
}

/* The busiest channel of a perfect tree carries its share of what must cross its level. */
static void test_perfect_trees_are_optimal(void)
{
    static const struct {
        const char *call;
        double load;
    } trees[] = {
        {"fat_tree(8)", 128 - 4},
        {"fat_tree(6, levels = 2)", 18 - 3},
        {"kary_tree(3, 4)", 81 - 3},
        {"leaf_spine(5, 2, 8, links = 2)", 8 * 32 / 4.0},
        {"pgft([4, 3, 5], [1, 2, 2], [1, 2, 1])", 12 * 48 / 4.0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(trees); i++) {
        g_autoptr(weft_network) tidy = open_network(trees[i].call);
        g_autoptr(weft_network) fabric = scramble(tidy, i);
        g_autoptr(weft_table) table = route_with(fabric, NULL, 0);
        const weft_verdict *verdict = weft_table_verdict(table);
        g_assert_cmpstr(weft_table_engine(table), ==, "fat-tree");
        g_assert_null(strstr(weft_table_reason(table), "general"));
        g_assert_true(verdict->safe);
        g_assert_cmpint(verdict->all_deadlock_free, ==, WEFT_PROVEN);
        g_assert_cmpfloat(verdict->max_load, ==, trees[i].load);
        assert_walker_agrees(table);
    }
}

/* A leaf that has lost one of 6 upward links must put 6 * 426 / 5 pairs on one of the others. */
static void test_missing_cables_cost_little(void)
{
    g_autoptr(weft_network) whole = open_network("fat_tree(12)");
    g_autoptr(weft_network) damaged = damage(whole, "6", 1);
    g_autoptr(weft_table) table = route_with(damaged, NULL, 0);
    g_assert_cmpstr(weft_table_engine(table), ==, "fat-tree");
    g_assert_true(weft_table_verdict(table)->safe);
    g_assert_cmpfloat(weft_table_verdict(table)->max_load, <=, 1.02 * 6 * 426 / 5);
}

static const char untidy[] =
    "network untidy() {\n"
    "    switch leaf[3, 3]\n switch spine[3, 2]\n switch core[4]\n"
    "    host h[p in 0..<3, l in 0..<3, 4 + (p + l) % 3]\n"
    "    host twin[3]\n host high[2]\n host adder[4] { service = true }\n"
    "    for p in 0..<3, l in 0..<3, i in 0..<4 + (p + l) % 3 { h[p, l, i] -- leaf[p, l] }\n"
    "    for p in 0..<3, l in 0..<3, s in 0..<2, _ in 0..<2 { leaf[p, l] -- spine[p, s] }\n"
    "    for p in 0..<3, s in 0..<2, c in 0..<4 if c / 2 == s || p == 1 { spine[p, s] -- core[c] "
    "}\n"
    "    for p in 0..<3, k in 0..<2 { twin[p] -- leaf[(p + k) % 3, k] }\n"
    "    high[0] -- core[0]\n high[1] -- core[3]\n leaf[0, 0] -- leaf[2, 2]\n"
    "    for c in 0..<4 { adder[c] -- core[c] }\n"
    "}\n";

/* Whatever has a path must be routed, however little of the tree is left. */
static void test_untidy_trees(void)
{
    g_autoptr(weft_network) design = compile_network(untidy);
    for (uint64_t seed = 0; seed < 60; seed++) {
        g_autoptr(weft_network) fabric = scramble(design, seed);
        g_autofree char *links = g_strdup_printf("%u", (unsigned)seed / 2);
        g_autoptr(weft_network) network = damage(seed % 2 ? fabric : design, links, seed);
        g_autoptr(weft_table) table = route_with(network, "fat-tree", 0);
        const weft_verdict *verdict = weft_table_verdict(table);
        g_assert_cmpint(verdict->all_deadlock_free, ==, WEFT_PROVEN);
        g_assert_cmpuint(verdict->vcs, ==, 1);
        g_assert_cmpuint(verdict->other_unreachable, ==, 0);
        g_autoptr(weft_table) shortest = route_with(network, "shortest", 0);
        g_assert_cmpuint(verdict->unreachable, ==, weft_table_verdict(shortest)->unreachable);
        assert_walker_agrees(table);
    }
}

static void test_speeds_are_weighed(void)
{
    g_autoptr(weft_network) network =
        compile_network("cable slow { bandwidth = 25 Gb/s }\n"
                        "network mixed() {\n switch leaf[4]\n switch spine[2]\n host h[4, 10]\n"
                        " for l in 0..<4, i in 0..<10 { h[l, i] -- leaf[l] }\n"
                        " for l in 0..<4 { leaf[l] -- spine[0] }\n for l in 0..<4 { leaf[l] -- "
                        "spine[1] : slow }\n}");
    static const char *const engines[] = {"fat-tree", "general"};
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        g_autoptr(weft_table) table = route_with(network, engines[i], 0);
        /* A leaf's 300 pairs share 125 Gb/s; an even split would put 6 on each slow Gb/s. */
        for (uint32_t c = 0; c < network->channel_count; c++)
            g_assert_cmpfloat(weft_table_verdict(table)->loads[c] / channel_gbps(network, c), <=,
                              i ? 3.6 : 2.6);
    }
}

static void test_refuses_what_is_no_tree(void)
{
    g_autoptr(weft_network) network = open_network("torus(4, 4, hosts = 2)");
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.engine = "fat-tree";
    weft_table *table;
    assert_fails(weft_route(network, &options, &table, &error), WEFT_INFEASIBLE, "levels");
}

static void test_real_fabrics_need_one_vc(void)
{
    static const char *const dumps[] = {
        "ndr-40-switches.out", "selene-compute.txt",   "mixed-speeds",
        "chassis-lmc.topo",    "inline-warnings.topo", "plafrim.txt",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(dumps); i++) {
        g_autofree char *name = g_build_filename("infiniband", dumps[i], NULL);
        const char *path = sample_path(name);
        if (!path)
            return;
        g_autoptr(weft_network) network = open_network(path);
        g_autoptr(weft_table) table = route_with(network, NULL, 0);
        g_assert_true(weft_table_verdict(table)->safe);
        g_assert_cmpint(weft_table_verdict(table)->all_deadlock_free, ==, WEFT_PROVEN);
        g_assert_cmpuint(weft_table_verdict(table)->vcs, ==, 1);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/fat-tree/perfect", test_perfect_trees_are_optimal);
    g_test_add_func("/fat-tree/missing-cables", test_missing_cables_cost_little);
    g_test_add_func("/fat-tree/untidy", test_untidy_trees);
    g_test_add_func("/fat-tree/speeds", test_speeds_are_weighed);
    g_test_add_func("/fat-tree/no-tree", test_refuses_what_is_no_tree);
    g_test_add_func("/fat-tree/real", test_real_fabrics_need_one_vc);
    return g_test_run();
}
