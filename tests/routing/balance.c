/* How near the engines come to the optimum, under uniform traffic, shifts and matrices. */
#include "routing/loads.h"
#include "tests/routing/compare.h"

static double throughput(const weft_table *table, const weft_traffic *traffic)
{
    g_autoptr(weft_loads) loads = NULL;
    assert_ok(weft_measure_loads(table, &(weft_load_options){NULL, traffic}, &loads, &error));
    return loads->throughput_gbps;
}

static uint32_t worst_shift(const weft_table *table)
{
    g_autoptr(weft_shifts) shifts = NULL;
    assert_ok(weft_measure_shifts(table, &(weft_shift_options){NULL, SIZE_MAX}, &shifts, &error));
    return shifts->max_flows;
}

/* What a leaf exchanges with the others shares the links that it has left. */
static double load_of_weakest_leaf(const weft_network *network)
{
    double highest = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        double hosts = 0, links = 0;
        FOR_EACH_OUTPUT (c, network, v) {
            hosts += !is_router(network, network->channels[c].to);
            links += joins_routers(network, c);
        }
        if (links > 0)
            highest = MAX(highest, hosts * (network->counts.endpoints - hosts) / links);
    }
    return highest;
}

static void test_damaged_trees_keep_shifts_apart(void)
{
    g_autoptr(weft_network) whole = open_network("fat_tree(12)");
    for (uint64_t seed = 1; seed <= 4; seed++) {
        g_autoptr(weft_network) network = damage(whole, "1%", seed);
        g_autoptr(weft_table) table = route_with(network, NULL, 0);
        g_assert_true(weft_table_verdict(table)->safe);
        g_assert_cmpuint(worst_shift(table), <=, 3);
        g_assert_cmpfloat(0.95 * weft_table_verdict(table)->max_load, <=,
                          load_of_weakest_leaf(network));
    }
}

static void test_switches_in_servers_spoil_no_shift(void)
{
    g_autoptr(weft_network) network = compile_network(
        "network rails() {\n host gpu[32, 4]\n switch inner[32]\n switch leaf[4, 4]\n"
        " switch spine[8]\n"
        " for s in 0..<32, r in 0..<4 { gpu[s, r] -- inner[s] }\n"
        " for s in 0..<32, r in 0..<4 { gpu[s, r] -- leaf[s / 8, r] }\n"
        " for u in 0..<4, r in 0..<4, k in 0..<8 { leaf[u, r] -- spine[k] }\n}");
    g_autoptr(weft_table) table = route_with(network, NULL, 0);
    g_assert_true(weft_table_verdict(table)->safe);
    g_assert_cmpuint(worst_shift(table), ==, 1);
}

/* Tables with one way for each pair, against the best routing that splits flows at will. */
static void test_general_engine_nears_the_optimum(void)
{
    static const struct {
        const char *call, *vcs;
        double least_share;
    } cases[] = {
        {"torus(6, 6, 4)", "2", 0.95},
        {"dragonfly(3, 6, 3)", "2", 0.92},
        {"jellyfish(64, 6, 4)", "1", 0.75},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        const char *call = cases[i / 2].call, *seed = i % 2 ? "1" : "2";
        json_t *best = WEFT_JSON(0, "analyze", call, "--fail-links", "1", "--seed", seed, "--only",
                                 "throughput");
        json_t *ours = WEFT_JSON(0, "route", call, "--fail-links", "1", "--seed", seed, "--engine",
                                 "general", "--vcs", cases[i / 2].vcs);
        double share =
            number_at(ours, "throughput_gbps") / number_at(best, "throughput.lower_gbps");
        g_test_message("%s: %.3f", call, share);
        g_assert_cmpfloat(share, >=, cases[i / 2].least_share);
    }
}

/* Each host of one leaf sends to the first host of another leaf. Turns by destination send them all
 * up one link, though there is a link for each. */
static void test_matrix_gets_links_of_its_own(void)
{
    g_autoptr(weft_network) network = open_network("leaf_spine(5, 4, 4)");
    const char *path = scratch_file("flows.csv", "source,destination,rate\n"
                                                 "0,4,1\n1,8,1\n2,12,1\n3,16,1\n");
    g_autoptr(weft_traffic) traffic = NULL;
    assert_ok(weft_traffic_open(network, path, NULL, &traffic, &error));
    g_autoptr(weft_table) usual = route_with(network, NULL, 0);
    g_assert_cmpfloat(throughput(usual, traffic), ==, 25);
    static const char *const engines[] = {NULL, "fat-tree", "general", "shortest"};
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        weft_route_options options = {.engine = engines[i], .traffic = traffic};
        g_autoptr(weft_table) table = NULL;
        assert_ok(weft_route(network, &options, &table, &error));
        g_assert_true(weft_table_verdict(table)->safe);
        g_assert_cmpfloat(throughput(table, traffic), ==, 100);
        assert_contains(weft_table_reason(table), "; balanced for the traffic");
        assert_walker_agrees(table);
        if (i < 3)
            g_assert_cmpfloat(throughput(table, NULL), >=, 0.85 * throughput(usual, NULL));
    }
    g_autoptr(weft_network) other = open_network("ring(4)");
    weft_table *refused;
    assert_fails(weft_route(other, &(weft_route_options){.traffic = traffic}, &refused, &error),
                 WEFT_INVALID, "another network");
}

/* Dimension order sends 7 of a transpose's flows over one link of the mesh. */
static void test_pattern_replaces_a_family_route(void)
{
    json_t *named =
        WEFT_JSON(0, "route", "mesh(8, 8)", "--traffic", "transpose", "--engine", "described");
    g_assert_cmpfloat_with_epsilon(number_at(named, "throughput_gbps"), 100.0 / 7, 1e-6);
    assert_contains(string_at(named, "reason"), "not balanced for the traffic");
    json_t *chosen = WEFT_JSON(0, "route", "mesh(8, 8)", "--traffic", "transpose");
    g_assert_cmpfloat(number_at(chosen, "throughput_gbps"), >, 33);
    g_assert_cmpfloat(number_at(chosen, "vcs"), ==, 1);
    g_assert_cmpfloat(number_at(chosen, "unreachable"), ==, 0);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/balance/damaged-trees", test_damaged_trees_keep_shifts_apart);
    g_test_add_func("/balance/switches-in-servers", test_switches_in_servers_spoil_no_shift);
    g_test_add_func("/balance/general", test_general_engine_nears_the_optimum);
    g_test_add_func("/balance/matrix", test_matrix_gets_links_of_its_own);
    g_test_add_func("/balance/pattern", test_pattern_replaces_a_family_route);
    return g_test_run();
}
