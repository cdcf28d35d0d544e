/* Packets that take detours, through every design of router. */
#include "tests/support/support.h"

#include <math.h>

/* Every run ends by draining the network, so a deadlock shows however short the window is. */
static void flood(const weft_table *table, const char *router)
{
    weft_router_options routers = WEFT_ROUTER_OPTIONS_INIT;
    routers.router = router;
    routers.vcs = weft_table_verdict(table)->vcs;
    weft_simulation_options options = WEFT_SIMULATION_OPTIONS_INIT;
    options.loads = &(double){1};
    options.load_count = 1;
    options.warmup = 100;
    options.cycles = 200;
    g_autoptr(weft_simulator) simulator = NULL;
    g_autoptr(weft_simulation) simulation = NULL;
    assert_ok(weft_simulator_create(table, &routers, &simulator, &error));
    assert_ok(weft_simulate(simulator, &options, &simulation, &error));
    g_assert_cmpint(simulation->points[0]->status, !=, WEFT_DEADLOCK);
    g_assert_cmpfloat(simulation->points[0]->accepted, >, 0);
    if (g_str_equal(weft_table_detours(table)->policy, "valiant"))
        g_assert_cmpfloat(simulation->points[0]->detour_share, >, 0.25);
}

static void test_no_deadlock_at_full_load(void)
{
    static const struct {
        const char *network, *route, *faults;
    } samples[] = {
        {"torus(4, 4)"},
        {"torus(4, 4)", .faults = "5"},
        {"dragonfly(1, 3, 1, detour_by_group = true)"},
        {"de_bruijn(2, 4)"},
        {"jellyfish(10, 3, 2, seed = 4)"},
        {"leaf_spine(4, 2, 2)", "any_up"},
        {"rail_cluster(4, 2, 2, 2)"},
        {"mesh(4, 4)", "adaptive"},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(samples); i++) {
        const char *route = samples[i / 2].route;
        g_autoptr(weft_network) whole = open_network(samples[i / 2].network), network = NULL;
        g_autoptr(weft_table) table = NULL;
        assert_ok(weft_network_fail(
            whole, &(weft_fault_options){.random_links = samples[i / 2].faults}, &network, &error));
        assert_ok(weft_route_with_detours(network, &(weft_route_options){.route = route},
                                          weft_detour_info(i % 2).name, &table, &error));
        /* Only the first design keeps a packet free to take an escape. */
        size_t designs = g_strcmp0(route, "adaptive") ? SIZE_MAX : 1;
        for (size_t d = 0; d < designs && weft_router_info(d).name; d++) {
            g_test_message("%s, %s", network->name, weft_router_info(d).name);
            flood(table, weft_router_info(d).name);
        }
    }
}

static json_t *simulate(const char *network, const char *detour, const char *traffic,
                        const char *load)
{
    return WEFT_JSON(0, "simulate", network, detour, traffic, load, "--vcs=8", "--warmup=500",
                     "--cycles=2000");
}

/* All the hosts of a router send to the next, which the direct link holds to a load of 1 / 4. */
static void test_worst_traffic(void)
{
    const char *clique = "hyperx(8, hosts = 4)";
    json_t *valiant = simulate(clique, "--detour=valiant", "--traffic=worst", "--load=0.4");
    json_t *ugal = simulate(clique, "--detour=ugal", "--traffic=worst", "--load=0.4");
    g_assert_cmpfloat(number_at(valiant, "points.0.accepted"), >, 0.38);
    g_assert_cmpfloat(number_at(ugal, "points.0.accepted"), >, 0.38);
    g_assert_cmpfloat_with_epsilon(number_at(valiant, "points.0.detour_share"), 6.0 / 8, 0.02);
    g_assert_cmpfloat_with_epsilon(number_at(valiant, "points.0.mean_hops"), 2 * 7.0 / 8, 0.02);
    g_assert_cmpfloat(number_at(ugal, "points.0.detour_share"), >, 1 - 0.25 / 0.4);
    g_assert_cmpfloat_with_epsilon(number_at(valiant, "bound.load"), 1, 1e-9);
    g_assert_true(json_is_true(json_at(ugal, "bound.estimate")));
}

static void test_ugal_goes_directly_when_idle(void)
{
    const char *dragonfly = "dragonfly(2, 4, 2)";
    json_t *direct = simulate(dragonfly, "--seed=1", "--traffic=uniform", "--load=0.1");
    json_t *ugal = simulate(dragonfly, "--detour=ugal", "--traffic=uniform", "--load=0.1");
    g_assert_true(json_is_null(json_at(direct, "points.0.detour_share")));
    g_assert_cmpfloat(number_at(ugal, "points.0.latency"), <,
                      1.05 * number_at(direct, "points.0.latency"));
}

/* The busiest channel is as full as the load is near its bound. The hosts here have two ports, each
 * with an address, and the planes are not joined. */
static void test_bound_follows_detours(void)
{
    scratch_file("planes.weft", "network planes { switch s[2, 4]; host h[4, 2]\n"
                                "  for p in 0..<2, i in 0..<4 {\n"
                                "    if i < 3 { s[p, i] -- s[p, i + 1] }\n"
                                "    for k in 0..<2 { h[i, k] -- s[p, i] } } }");
    json_t *run = WEFT_JSON(0, "simulate", "planes.weft", "--detour=valiant", "--load=0.3",
                            "--warmup=500", "--cycles=20000");
    g_assert_true(json_is_true(json_at(run, "routing.ports_spread")));
    g_assert_cmpfloat(number_at(run, "routing.detour.intermediates"), ==, 8);
    /* Of 8 hosts' traffic, 6 / 7 draws; each leg crosses the middle with 1 / 4, on one of 2 planes.
     */
    g_assert_cmpfloat_with_epsilon(number_at(run, "bound.load"), 7.0 / 12, 1e-9);
    g_assert_cmpfloat_with_epsilon(number_at(run, "points.0.busiest_channels.0.use"), 0.3 * 12 / 7,
                                   0.04);
}

static void test_tables_from_a_file(void)
{
    assert_exits(WEFT("route", "mesh(3, 3)", "-o", "routes.csv"), 0, "");
    json_t *run = WEFT_JSON(0, "simulate", "mesh(3, 3)", "--tables=routes.csv", "--detour=valiant",
                            "--load=0.1", "--cycles=500", "--self-traffic");
    g_assert_cmpfloat(number_at(run, "routing.vcs"), ==, 2);
    g_assert_cmpfloat(number_at(run, "points.0.detour_share"), >, 0.5);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/detours/full-load", test_no_deadlock_at_full_load);
    g_test_add_func("/detours/worst-traffic", test_worst_traffic);
    g_test_add_func("/detours/idle", test_ugal_goes_directly_when_idle);
    g_test_add_func("/detours/bound", test_bound_follows_detours);
    g_test_add_func("/detours/tables", test_tables_from_a_file);
    return g_test_run();
}
