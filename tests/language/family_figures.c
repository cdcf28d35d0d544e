/* Families against their closed forms, measured by igraph, and their routes through the checker. */
#include "routing/table.h"
#include "tests/support/igraph_peer.h"
#include "tests/support/support.h"

struct figures {
    unsigned endpoints, routers;
    unsigned channels, degree; /* between routers: in all, and the most out of one */
    unsigned diameter;         /* between routers; 0 if there is no closed form */
};

static unsigned power(unsigned base, unsigned exponent)
{
    return exponent ? base * power(base, exponent - 1) : 1;
}

static weft_network *G_GNUC_PRINTF(1, 2) open_call(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *call = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_test_message("%s", call);
    return open_network(call);
}

/* Hosts are left in it, with no edges. */
static igraph_t router_graph(const weft_network *network)
{
    igraph_vector_int_t edges;
    igraph_vector_int_init(&edges, 0);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (joins_routers(network, c)) {
            igraph_vector_int_push_back(&edges, network->channels[c].from);
            igraph_vector_int_push_back(&edges, network->channels[c].to);
        }
    }
    igraph_t graph;
    igraph_create(&graph, &edges, network->vertex_count, IGRAPH_DIRECTED);
    igraph_vector_int_destroy(&edges);
    return graph;
}

/* Destroys the network. */
static void check_figures(weft_network *network, struct figures expected)
{
    igraph_t graph = router_graph(network);
    igraph_integer_t degree, components;
    igraph_maxdegree(&graph, &degree, igraph_vss_all(), IGRAPH_OUT, IGRAPH_LOOPS);
    double diameter = peer_diameter(&graph);
    igraph_connected_components(&graph, NULL, NULL, &components, IGRAPH_STRONG);
    g_assert_cmpuint(network->counts.endpoints, ==, expected.endpoints);
    g_assert_cmpuint(network->counts.routers, ==, expected.routers);
    g_assert_cmpint(igraph_ecount(&graph), ==, expected.channels);
    g_assert_cmpint(degree, ==, expected.degree);
    g_assert_cmpint(components, ==, 1 + network->vertex_count - expected.routers);
    if (expected.diameter)
        g_assert_cmpfloat(diameter, ==, expected.diameter);
    igraph_destroy(&graph);
    weft_network_destroy(network);
}

/* Each of the routers has `hosts` hosts, or is an endpoint itself. */
static struct figures regular(unsigned routers, unsigned hosts, unsigned degree, unsigned diameter)
{
    return (struct figures){routers * MAX(hosts, 1), routers, routers * degree, degree, diameter};
}

static void test_cubes(void)
{
    check_figures(open_call("ccc(2)"), regular(8, 0, 2, 4));
    for (unsigned n = 3; n <= 7; n++)
        check_figures(open_call("ccc(%u)", n),
                      regular(n << n, 0, 3, n == 3 ? 6 : 2 * n + n / 2 - 2));
    for (unsigned n = 2; n <= 7; n++)
        check_figures(open_call("butterfly(%u)", n), regular(n << n, 0, 4, 3 * n / 2));
}

static void test_grids(void)
{
    for (unsigned a = 2; a <= 6; a++) {
        check_figures(open_call("twisted_torus(%u, %u)", 2 * a, a), regular(2 * a * a, 0, 4, a));
        check_figures(open_call("twisted_torus(%u, %u, %u, hosts = 2)", 2 * a, a, a),
                      regular(2 * a * a * a, 2, 6, 3 * a / 2));
        check_figures(open_call("twisted_torus(%u, %u, twist = [0])", 2 * a, a),
                      regular(2 * a * a, 0, 4, a + a / 2));
        check_figures(open_call("hyperx(%u, 3, 2)", a), regular(6 * a, 0, a + 2, 3));
        check_figures(open_call("hyperx(%u, 4, hosts = 3, links = [2, 3])", a),
                      regular(4 * a, 3, 2 * (a - 1) + 9, 2));
    }
}

/* TPU v4's k x k x 2k and k x 2k x 2k, with the odd side in each place. */
static void test_twists_in_any_order(void)
{
    static const char *const others[] = {"1, 2", "0, 2", "0, 1"};
    for (unsigned k = 2; k <= 5; k++) {
        for (unsigned odd = 0; odd < 3; odd++) {
            unsigned x = k << (odd == 0), y = k << (odd == 1), z = k << (odd == 2);
            check_figures(open_call("twisted_torus(%u, %u, %u, along = [%u])", x, y, z, odd),
                          regular(2 * k * k * k, 0, 6, 3 * k / 2));
            check_figures(open_call("twisted_torus(%u, %u, %u, along = [%s])", 3 * k - x, 3 * k - y,
                                    3 * k - z, others[odd]),
                          regular(4 * k * k * k, 0, 6, 3 * k / 2));
        }
    }
}

/* Destroys both. */
static void assert_isomorphic(weft_network *network, igraph_t *peer)
{
    igraph_t graph = router_graph(network);
    igraph_bool_t same;
    igraph_simplify(peer, false, true, NULL);
    igraph_isomorphic(&graph, peer, &same);
    g_assert_true(same);
    igraph_destroy(&graph);
    igraph_destroy(peer);
    weft_network_destroy(network);
}

static void test_shifts(void)
{
    for (unsigned k = 2; k <= 4; k++) {
        for (unsigned n = 1; n <= 4; n++) {
            struct figures de_bruijn = regular(power(k, n), 2, k, n);
            de_bruijn.channels -= k;
            de_bruijn.degree -= n == 1;
            check_figures(open_call("de_bruijn(%u, %u, 2)", k, n), de_bruijn);
            check_figures(open_call("kautz(%u, %u, 2)", k, n),
                          regular((k + 1) * power(k, n - 1), 2, k, n));
            igraph_t peer;
            igraph_de_bruijn(&peer, k, n);
            assert_isomorphic(open_call("de_bruijn(%u, %u)", k, n), &peer);
            igraph_kautz(&peer, k, n - 1);
            assert_isomorphic(open_call("kautz(%u, %u)", k, n), &peer);
        }
    }
}

static void test_groups(void)
{
    for (unsigned h = 1; h <= 4; h++) {
        unsigned a = 2 * h, groups = h * h + 1, leaves = groups * h;
        check_figures(open_call("dragonfly(%u, %u, %u)", h, a, h),
                      regular(a * (a * h + 1), h, a - 1 + h, 3));
        check_figures(open_call("dragonfly_plus(%u, %u, %u, %u)", h, h, h, h),
                      (struct figures){leaves * h, 2 * leaves, 3 * leaves * h, 2 * h, 0});
        check_figures(open_call("rail_cluster(%u, 5, 4, 3, links = 2)", h),
                      (struct figures){5 * h, 4 * h + 3, 2 * 4 * h * 6, 8 * h, 2});
    }
}

static void test_diameter_two(void)
{
    static const unsigned orders[] = {2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 19, 23, 25, 27};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        unsigned q = orders[i];
        int delta = q % 4 == 3 ? -1 : (int)q % 4;
        if (q > 2)
            check_figures(open_call("slim_fly(%u, 0)", q),
                          regular(2 * q * q, 0, (3 * (int)q - delta) / 2, 2));
        struct figures polar_fly = regular(q * q + q + 1, 1, q + 1, 2);
        polar_fly.channels -= q + 1;
        check_figures(open_call("polar_fly(%u, 1)", q), polar_fly);
    }
}

/* The only graph of degree 7 and girth 5 on 50 vertices. */
static void test_hoffman_singleton(void)
{
    g_autoptr(weft_network) network = open_network("slim_fly(5, 0)");
    igraph_t graph = router_graph(network);
    igraph_real_t girth;
    igraph_to_undirected(&graph, IGRAPH_TO_UNDIRECTED_COLLAPSE, NULL);
    igraph_girth(&graph, &girth, NULL);
    g_assert_cmpint(igraph_ecount(&graph), ==, 175);
    g_assert_cmpfloat(girth, ==, 5);
    igraph_destroy(&graph);
}

static void test_random(void)
{
    check_figures(open_call("jellyfish(2, 1, 3)"), regular(2, 3, 1, 1));
    check_figures(open_call("jellyfish(31, 2, 0)"), regular(31, 0, 2, 15));
    check_figures(open_call("jellyfish(41, 30, 2)"), regular(41, 2, 30, 2));
    check_figures(open_call("jellyfish(500, 9, 4, seed = 7)"), regular(500, 4, 9, 0));
    check_figures(open_call("xpander(5, 1, 0)"), regular(6, 0, 5, 1));
    check_figures(open_call("xpander(7, 30, 4)"), regular(240, 4, 7, 0));
}

static weft_table *described_table(const weft_network *network)
{
    weft_table *table;
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    assert_ok(weft_route(network, &options, &table, &error));
    g_assert_cmpstr(weft_table_engine(table), ==, "described");
    g_assert_true(weft_table_verdict(table)->safe);
    return table;
}

static void test_routes(void)
{
    static const struct {
        const char *call;
        unsigned vcs, max_hops;
        double imbalance; /* the most that the worst channel may have, over the mean */
    } routes[] = {
        {"ccc(2)", 2, 4, 1.5},
        {"ccc(4)", 4, 9, 1.3},
        {"ccc(5)", 4, 11, 1.3},
        {"butterfly(2)", 3, 3, 1.8},
        {"butterfly(4)", 3, 6, 1.3},
        {"butterfly(5)", 3, 7, 1.3},
        {"de_bruijn(2, 6)", 4, 6, 1.5},
        {"de_bruijn(3, 3, hosts = 2)", 2, 3, 1.5},
        {"kautz(3, 1)", 1, 1, 1},
        {"kautz(3, 3)", 2, 3, 1.2},
        {"kautz(2, 5, hosts = 2)", 3, 5, 1.4},
        {"twisted_torus(12, 6)", 2, 6, 1.2},
        {"twisted_torus(8, 4, 4, hosts = 2)", 2, 6, 1.2},
        {"twisted_torus(7, 3, 2, twist = [2, -1])", 2, 4, 1.5},
        {"twisted_torus(4, 4, 8, along = [2])", 2, 6, 1.2},
        {"twisted_torus(4, 8, 8, along = [1, 2])", 2, 6, 1.2},
        {"twisted_torus(6, 3, 6, hosts = 2, along = [0, 2])", 2, 4, 1.2},
        {"hyperx(4, 4, 4)", 1, 3, 1},
        {"hyperx(4, 2, hosts = 4, links = [1, 2])", 1, 2, 1},
        {"dragonfly(0, 1, 3)", 1, 1, 1},
        {"dragonfly(2, 4, 2)", 2, 3, 1.1},
        {"dragonfly_plus(3, 3, 3, 3)", 1, 3, 1.1},
        {"dragonfly_plus(4, 4, 4, 4, links = 4)", 1, 3, 1.1},
        {"slim_fly(5, 2)", 2, 2, 1},
        {"slim_fly(7, 0)", 2, 2, 1.2},
        {"slim_fly(8, 0)", 2, 2, 1.2},
        {"slim_fly(9, 0)", 2, 2, 1.2},
        {"polar_fly(2, 0)", 2, 2, 1.1},
        {"polar_fly(8, 0)", 2, 2, 1.1},
        {"polar_fly(9, 2)", 2, 2, 1.1},
        {"rail_cluster(1, 8, 4, 0)", 1, 0, 1},
        {"rail_cluster(4, 8, 4, 4, links = 2)", 1, 2, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        g_autoptr(weft_network) network = open_call("%s", routes[i].call);
        g_autoptr(weft_table) table = described_table(network);
        const weft_verdict *verdict = weft_table_verdict(table);
        double channels = 0, hops = verdict->mean_hops * (double)verdict->pairs;
        for (uint32_t c = 0; c < network->channel_count; c++)
            channels += joins_routers(network, c);
        g_assert_false(verdict->adaptive);
        g_assert_cmpuint(verdict->vcs, ==, routes[i].vcs);
        g_assert_cmpuint(verdict->max_hops, ==, routes[i].max_hops);
        g_assert_cmpfloat(verdict->max_load * channels, <=, routes[i].imbalance * hops + 1e-3);
    }
}

static void test_shortest_routes(void)
{
    static const char *const calls[] = {"de_bruijn(3, 4)",
                                        "kautz(2, 5)",
                                        "twisted_torus(10, 5)",
                                        "twisted_torus(8, 4, 4)",
                                        "hyperx(3, 4, 2)",
                                        "slim_fly(4, 0)",
                                        "slim_fly(7, 0)",
                                        "polar_fly(5, 0)",
                                        "twisted_torus(4, 8, 4, along = [1])",
                                        "twisted_torus(8, 4, 8, along = [0, 2])"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(weft_network) network = open_call("%s", calls[i]);
        g_autoptr(weft_table) table = described_table(network);
        igraph_t graph = router_graph(network);
        double mean = peer_mean_distance(&graph);
        igraph_destroy(&graph);
        g_assert_cmpfloat_with_epsilon(weft_table_verdict(table)->mean_hops, mean, 1e-9);
    }
}

static void test_examples_are_safe(void)
{
    json_t *tapered = WEFT_JSON(0, "route", source_path("examples/tapered.weft"), "-D",
                                "down=[4, 3, 2]", "-D", "up=[2, 2]");
    json_t *grid = WEFT_JSON(0, "route", source_path("examples/grid_of.weft"), "-D", "shape=4,3,2");
    json_t *results[] = {tapered, grid};
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        g_assert_cmpstr(string_at(results[i], "engine"), ==, "described");
        g_assert_true(json_is_true(json_at(results[i], "safe")));
        g_assert_cmpfloat(number_at(results[i], "vcs"), ==, 1);
    }
    g_assert_true(json_is_true(json_at(tapered, "adaptive")));
    g_assert_cmpfloat(number_at(tapered, "max_hops"), ==, 4);
    g_assert_cmpfloat(number_at(grid, "max_hops"), ==, 3 + 2 + 1);
}

static void test_refusals(void)
{
    static const struct {
        const char *call, *message;
    } refused[] = {
        {"ccc(1)", "at least 2"},
        {"slim_fly(6, 1)", "a prime or a power of one"},
        {"slim_fly(2, 1)", "from 3 up"},
        {"polar_fly(10, 1)", "a prime or a power of one"},
        {"jellyfish(7, 3, 1)", "make one of them even"},
        {"jellyfish(8, 8, 1)", "at most 7"},
        {"jellyfish(8, 1, 1)", "too low to connect"},
        {"twisted_torus()", "at least 2 sides"},
        {"twisted_torus(8, 4, twist = [1, 2])", "each dimension after the first"},
        {"twisted_torus(8, 4, along = [2])", "dimensions 0 to 1"},
        {"twisted_torus(8, 4, along = [0, 1])", "some but not all"},
        {"twisted_torus(4, 8, 6, along = [1, 2])", "must be equal"},
        {"hyperx(4, 4, links = [2])", "each of the 2 dimensions"},
        {"dragonfly_plus(2, 2, 2, 2, links = 3)", "must divide the 4 global links"},
        {"rail_cluster(2, 4, 4, 0)", "at least 1 spine"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        struct outcome outcome = WEFT("route", refused[i].call);
        g_assert_cmpint(outcome.status, ==, 2);
        assert_contains(outcome.err, refused[i].message);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/family-figures/cubes", test_cubes);
    g_test_add_func("/family-figures/grids", test_grids);
    g_test_add_func("/family-figures/twists-in-any-order", test_twists_in_any_order);
    g_test_add_func("/family-figures/shifts", test_shifts);
    g_test_add_func("/family-figures/groups", test_groups);
    g_test_add_func("/family-figures/diameter-two", test_diameter_two);
    g_test_add_func("/family-figures/hoffman-singleton", test_hoffman_singleton);
    g_test_add_func("/family-figures/random", test_random);
    g_test_add_func("/family-figures/routes", test_routes);
    g_test_add_func("/family-figures/shortest-routes", test_shortest_routes);
    g_test_add_func("/family-figures/examples-are-safe", test_examples_are_safe);
    g_test_add_func("/family-figures/refusals", test_refusals);
    return g_test_run();
}
