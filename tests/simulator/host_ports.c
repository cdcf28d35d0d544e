/* Hosts with several ports, loaded beyond what one of them carries. */
#include "tests/support/support.h"

#define SHORT "--warmup", "1000", "--cycles", "6000"
#define SIMULATE(...) WEFT_JSON(0, "simulate", __VA_ARGS__)

static void write_networks(void)
{
    scratch_file("n.weft",
                 "cable slow { bandwidth = 25 Gb/s }\n"
                 "network planes() {\n"
                 "    switch s[2]\n"
                 "    host h[6]\n"
                 "    for i in 0..<6, j in 0..<2 { h[i] -- s[j] }\n"
                 "}\n"
                 "network bonded() {\n"
                 "    switch s\n"
                 "    host h[6]\n"
                 "    for i in 0..<6, j in 0..<2 { h[i] -- s }\n"
                 "}\n"
                 "network paired() {\n"
                 "    switch leaf[4]\n"
                 "    switch spine[4]\n"
                 "    host h[2, 4]\n"
                 "    for i in 0..<2, j in 0..<4, k in 0..<2 { h[i, j] -- leaf[2 * i + k] }\n"
                 "    for i in 0..<4, j in 0..<4 { leaf[i] -- spine[j] }\n"
                 "}\n"
                 "network unequal() {\n"
                 "    switch s\n"
                 "    host h[6]\n"
                 "    for i in 0..<6 { h[i] -- s }\n"
                 "    for i in 0..<6 { h[i] -- s : slow }\n"
                 "}\n");
}

/* Every channel to or from a host is busy for this share of the time. */
static void assert_host_channels(const char *path, double use, unsigned expected)
{
    g_auto(GStrv) rows = g_strsplit(file_text(scratch_path(path)), "\n", -1);
    unsigned count = 0;
    for (char **row = rows + 1; **row; row++) {
        if (!strstr(*row, "h["))
            continue;
        count++;
        g_assert_cmpfloat_with_epsilon(g_ascii_strtod(strrchr(*row, ',') + 1, NULL), use, 0.12);
    }
    g_assert_cmpuint(count, ==, expected);
}

static void check_both_ports(const char *network, const char *traffic, unsigned hosts)
{
    json_t *result = SIMULATE(network, "--traffic", traffic, "--load", "1.2", "--packet", "2",
                              "--flit-bits", "64", "--channels", "use.csv", SHORT);
    g_assert_cmpstr(string_at(result, "points.0.status"), ==, "stable");
    g_assert_cmpstr(string_at(result, "routing.engine"), ==, "fat-tree");
    g_assert_cmpfloat_with_epsilon(number_at(result, "points.0.accepted"), 1.2, 0.03);
    g_assert_cmpfloat(number_at(result, "bound.load"), >,
                      g_str_has_suffix(network, ".net") ? 1.7 : 1.999);
    g_assert_cmpfloat(number_at(result, "bound.load"), <, 2 + 1e-9);
    assert_host_channels("use.csv", 0.6, 4 * hosts);
}

static void test_all_ports_carry_traffic(void)
{
    write_networks();
    const char *networks[] = {"n.weft:planes()", "n.weft:bonded()", "n.weft:paired()"};
    for (size_t i = 0; i < G_N_ELEMENTS(networks); i++) {
        unsigned hosts = i == 2 ? 8 : 6;
        g_autofree char *dump = g_strdup_printf("%zu.net", i);
        assert_exits(WEFT("export", networks[i], "--format", "ibnetdiscover", "-o", dump), 0, "");
        check_both_ports(networks[i], "uniform", hosts);
        check_both_ports(networks[i], "neighbour", hosts);
        check_both_ports(dump, "uniform", hosts);
    }
}

/* Each leaf has as many links up as down, so only the hosts' two ports limit the load. */
static void test_trees_carry_all_ports(void)
{
    scratch_file("t.weft", "network tree(pair: int, planes: int, n: int) {\n"
                           "    host h[6 * n]\n"
                           "    switch leaf[6, pair]\n"
                           "    switch spine[planes, 2 * n / pair]\n"
                           "    for i in 0..<6 * n, p in 0..<2 { h[i] -- leaf[i / n, p % pair] }\n"
                           "    for i in 0..<6, p in 0..<pair, k in 0..<2 * n / pair {\n"
                           "        leaf[i, p] -- spine[p % planes, k]\n"
                           "    }\n"
                           "}\n");
    const char *designs[] = {"t.weft:tree(1, 1, 4)", "t.weft:tree(2, 1, 4)",
                             "t.weft:tree(2, 2, 4)", "t.weft:tree(1, 1, 3)",
                             "t.weft:tree(2, 1, 6)", "t.weft:tree(2, 1, 5)"};
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        assert_exits(WEFT("export", designs[i], "--format", "ibnetdiscover", "-o", "t.net"), 0, "");
        const char *forms[] = {designs[i], "t.net"};
        for (size_t k = 0; k < G_N_ELEMENTS(forms); k++) {
            json_t *tree = SIMULATE(forms[k], "--load", "0.1", "--cycles", "10");
            g_assert_cmpfloat_with_epsilon(number_at(tree, "bound.load"), 2, 1e-9);
            json_t *damaged =
                SIMULATE(forms[k], "--fail", "spine[0,0]:1", "--load", "0.1", "--cycles", "10");
            g_assert_cmpfloat(number_at(damaged, "bound.load"), >, 1.4);
            json_t *general =
                SIMULATE(forms[k], "--engine", "general", "--load", "0.1", "--cycles", "10");
            g_test_message("%s: %g", forms[k], number_at(general, "bound.load"));
            if (i == 1 || i == 4)
                g_assert_cmpfloat(number_at(general, "bound.load"), >, 1.55);
        }
    }
}

static void test_ports_share_by_their_rates(void)
{
    write_networks();
    json_t *result = SIMULATE("n.weft:unequal()", "--load", "0.625", "--channels", "use.csv");
    g_assert_cmpfloat_with_epsilon(number_at(result, "bound.load"), 1.25, 1e-9);
    g_assert_cmpfloat_with_epsilon(number_at(result, "traffic.full_load"), 1.25, 1e-9);
    assert_host_channels("use.csv", 0.5, 24);
}

static void test_loads_follow_the_ports(void)
{
    write_networks();
    json_t *defaults = SIMULATE("n.weft:planes()", "--cycles", "300");
    g_assert_cmpfloat(number_at(defaults, "points.4.offered"), ==, 1.8);
    json_t *search =
        SIMULATE("n.weft:planes()", "--saturation", "--warmup", "200", "--cycles", "400");
    g_assert_cmpfloat(number_at(search, "saturation.load"), >, 1.2);
    g_assert_cmpfloat(number_at(search, "saturation.accepted_at_full_load"), >, 1.2);
    assert_exits(WEFT("simulate", "n.weft:planes()", "--load", "2.1"), 2, "at most 2 flits");
    assert_exits(WEFT("simulate", "n.weft:planes()", "--load", "1.1", "--fail", "s[0]"), 2,
                 "at most 1 flit");
}

/* Its own route deals each host's destinations out over the rails. */
static void test_a_route_may_choose_the_ports(void)
{
    const char *ways[][2] = {{"--packet", "1"}, {"--packet", "4"}, {"--burst", "2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        json_t *result =
            SIMULATE("rail_cluster(1, 17, 4, 0)", "--load", "2.1", ways[i][0], ways[i][1], SHORT);
        g_assert_cmpstr(string_at(result, "points.0.status"), ==, "stable");
        g_assert_cmpfloat_with_epsilon(number_at(result, "points.0.accepted"), 2.1, 0.05);
        g_assert_true(json_is_false(json_at(result, "routing.ports_spread")));
    }
}

static void test_sweeps(void)
{
    write_networks();
    assert_exits(WEFT("plan", "n.weft:planes()", "--load", "0.6:1.2:0.6", "--cycles", "2000", "-o",
                      "plan.csv"),
                 0, "");
    assert_exits(WEFT("sweep", "plan.csv", "-o", "results.csv"), 0, "");
    assert_contains(file_text(scratch_path("results.csv")), ",1.2,1.");
    scratch_file("doubt.csv", "network,load\nn.weft:planes(),\"1,2\"\n");
    g_assert_cmpint(WEFT("sweep", "doubt.csv", "-o", "none.csv").status, ==, 2);
}

/* Routes from the ports that no row names need their VCs too. */
static void test_on_one_way_rings(void)
{
    for (unsigned seed = 0; seed < 24; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        int count = g_rand_int_range(random, 3, 6);
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "network sample() {\nswitch r[%d]\nhost h[3]\n", count);
        for (int r = 0; r < count; r++)
            g_string_append_printf(text, "r[%d] -> r[%d]\n", r, (r + 1) % count);
        for (int link = 0; link < 5; link++)
            g_string_append_printf(text, "h[%d] -- r[%d]\n", link % 3,
                                   g_rand_int_range(random, 0, count));
        g_string_append(text, "}\n");
        g_autoptr(weft_network) given = compile_network(text->str), addressed = NULL;
        assert_ok(weft_network_address_ports(given, &addressed, &error));
        g_autoptr(weft_table) table = NULL;
        assert_ok(weft_route(addressed, NULL, &table, &error));
        g_assert_true(weft_table_verdict(table)->safe);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/host-ports/all-carry-traffic", test_all_ports_carry_traffic);
    g_test_add_func("/host-ports/rates", test_ports_share_by_their_rates);
    g_test_add_func("/host-ports/loads", test_loads_follow_the_ports);
    g_test_add_func("/host-ports/own-route", test_a_route_may_choose_the_ports);
    g_test_add_func("/host-ports/sweeps", test_sweeps);
    g_test_add_func("/host-ports/trees", test_trees_carry_all_ports);
    g_test_add_func("/host-ports/one-way-rings", test_on_one_way_rings);
    return g_test_run();
}
