/* Link widths under equal bisections and equal pins. */
#include "tests/support/support.h"

#include <math.h>

static weft_status try_fit(weft_network *given, weft_budget_options options, weft_budget *result,
                           weft_error *error)
{
    g_autoptr(weft_network) network = given;
    weft_budget *budget;
    weft_status status = weft_fit_budget(network, &options, &budget, error);
    *result = budget ? *budget : (weft_budget){0};
    weft_budget_destroy(budget);
    return status;
}

static weft_budget_options asking(const char *kind, double gbps, size_t board)
{
    return (weft_budget_options){NULL, kind, gbps, board};
}

static weft_budget fit(const char *name, const char *kind, double gbps, size_t board)
{
    g_test_message("%s, equal %s, boards of %zu", name, kind, board);
    weft_budget budget;
    assert_ok(try_fit(open_network(name), asking(kind, gbps, board), &budget, &error));
    return budget;
}

static void assert_spends(weft_budget budget, double gbps, unsigned channels)
{
    g_assert_cmpfloat_with_epsilon(budget.gbps, gbps, 1e-9);
    g_assert_cmpuint(budget.channels, ==, channels);
    g_assert_cmpfloat_with_epsilon(budget.link_scale, gbps / channels / 100, 1e-9);
    g_assert_cmpfloat_with_epsilon(budget.widest_gbps, gbps / channels, 1e-9);
    g_assert_true(budget.exact);
}

static void test_bisections(void)
{
    assert_spends(fit("mesh(8, 8)", "bisection", 0, 0), 800, 8);
    assert_spends(fit("torus(8, 8)", "bisection", 0, 0), 800, 16);
    assert_spends(fit("hypercube(6)", "bisection", 0, 0), 800, 32);
    assert_spends(fit("ring(64)", "bisection", 0, 0), 800, 2);
    assert_spends(fit("ring(64)", "bisection", 50, 0), 50, 2);
    assert_spends(fit("kary_tree(4, 3)", "bisection", 0, 0), 800, 32);
    g_assert_true(fit("dragonfly(4, 2, 2)", "bisection", 0, 0).exact);
}

/* Two switches of four hosts each, joined by one link. */
static weft_network *dumbbell(const char *trunk, unsigned left)
{
    g_autofree char *text = g_strdup_printf(
        "cable trunk { bandwidth = %s }\nnetwork dumbbell() {\nswitch s[2]\nhost h[8]\n"
        "for i in 0..<8 { h[i] -- s[i < %u ? 0 : 1] }\ns[0] -- s[1] : trunk\n}",
        trunk, left);
    return compile_network(text);
}

static void test_host_links_in_the_cut(void)
{
    /* At first it is cheaper to cut four hosts off than the trunk. */
    weft_budget budget;
    assert_ok(try_fit(dumbbell("10 Tb/s", 4), asking("bisection", 300, 0), &budget, &error));
    g_assert_cmpfloat_with_epsilon(budget.widest_gbps, 300, 1e-9);
    g_assert_true(budget.exact);
    /* With five hosts on one side, the link of one of them is cut beside the trunk. */
    assert_ok(try_fit(dumbbell("100 Gb/s", 5), asking("bisection", 350, 0), &budget, &error));
    g_assert_cmpfloat_with_epsilon(budget.widest_gbps, 250, 1e-9);
    g_assert_true(budget.exact);
    assert_fails(try_fit(dumbbell("100 Gb/s", 4), asking("bisection", 500, 0), &budget, &error),
                 WEFT_UNSUPPORTED, "bisection of 400 Gb/s that cuts no link between routers");
    assert_fails(try_fit(dumbbell("100 Gb/s", 6), asking("bisection", 150, 0), &budget, &error),
                 WEFT_UNSUPPORTED, "links to hosts alone");
}

static void test_pins_of_routers(void)
{
    assert_spends(fit("mesh(8, 8)", "pins", 0, 0), 400, 4);
    assert_spends(fit("torus(4, 4, 4)", "pins", 0, 0), 400, 6);
    assert_spends(fit("hypercube(6)", "pins", 0, 0), 400, 6);
    assert_spends(fit("mdce(2)", "pins", 0, 0), 400, 3);
    assert_spends(fit("kary_tree(4, 3)", "pins", 0, 0), 400, 8);
}

static void test_pins_of_boards(void)
{
    assert_spends(fit("mesh(32, 32)", "pins", 0, 16), 1600, 16);
    assert_spends(fit("mesh(10, 10)", "pins", 0, 4), 800, 8);
    assert_spends(fit("mesh(12, 12)", "pins", 0, 16), 1600, 16);
    assert_spends(fit("mesh(8, 8)", "pins", 0, 16), 800, 8);
    assert_spends(fit("mesh(8, 8)", "pins", 0, 32), 800, 8);
    assert_spends(fit("torus(16, 16)", "pins", 0, 16), 1600, 16);
    assert_spends(fit("hypercube(8)", "pins", 0, 16), 1600, 16 * 4);
    /* Only the outer network's three channels leave a cluster, in each lane. */
    weft_budget clusters = fit("hmdce(2, 2)", "pins", 3000, 32);
    assert_spends(clusters, 3000, 3);
    g_assert_cmpuint(clusters.boards, ==, 32);
    assert_spends(fit("hmdce(2, 2, lanes = 4)", "pins", 3000, 32), 3000, 12);
    g_assert_cmpuint(fit("ring(10)", "pins", 0, 4).boards, ==, 3);
}

/* Four cliques of four in a ring, whose members are numbered in turn. */
static void test_boards_without_indices(void)
{
    weft_network *network =
        compile_network("network cliques() {\nnode n[16]\n"
                        "for a in 0..<16, b in 0..<a if a % 4 == b % 4 { n[a] -- n[b] }\n"
                        "for c in 0..<4 { n[c] -- n[4 + (c + 1) % 4] }\n}");
    weft_budget budget;
    assert_ok(try_fit(network, asking("pins", 800, 4), &budget, &error));
    assert_spends(budget, 800, 2);
    g_assert_cmpstr(budget.grouping.name, ==, "partition");
}

static void test_refusals(void)
{
    static const struct {
        const char *network, *kind;
        double gbps;
        size_t board;
        weft_status status;
        const char *message;
    } cases[] = {
        {"crossbar(8)", "bisection", 0, 0, WEFT_UNSUPPORTED, "no links between routers"},
        {"ring(8)", "pins", 0, 8, WEFT_UNSUPPORTED, "smaller boards"},
        {"kary_tree(4, 2)", "pins", 0, 2, WEFT_UNSUPPORTED, "larger boards"},
        {"ring(8)", "bisection", 0, 2, WEFT_INVALID, "only for equal pins"},
        {"ring(8)", "wires", 0, 0, WEFT_INVALID, "bisection"},
        {"ring(8)", "pins", NAN, 0, WEFT_INVALID, "must be between"},
        {"ring(8)", "pins", 1e300, 0, WEFT_INVALID, "must be between"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        weft_budget budget;
        weft_budget_options options = asking(cases[i].kind, cases[i].gbps, cases[i].board);
        assert_fails(try_fit(open_network(cases[i].network), options, &budget, &error),
                     cases[i].status, cases[i].message);
    }
    g_assert_cmpint(WEFT("simulate", "ring(4)", "--budget", "100").status, ==, 2);
    g_assert_cmpint(WEFT("simulate", "ring(4)", "--board", "2").status, ==, 2);
}

/* Under bit-complement every packet crosses the bisection of a mesh or a hypercube. */
static void test_simulation_keeps_the_budget(void)
{
    json_t *result = WEFT_JSON(0, "simulate", "mesh(4, 4)", "hypercube(4)", "--equal", "bisection",
                               "--traffic", "bit-complement", "--load", "1", "--cycles", "3000");
    g_assert_cmpfloat(number_at(result, "networks.0.budget.widest_gbps"), ==, 100);
    g_assert_cmpfloat(number_at(result, "networks.1.budget.widest_gbps"), ==, 50);
    g_assert_cmpfloat_with_epsilon(number_at(result, "networks.0.bound.load"), 0.5, 1e-9);
    g_assert_cmpfloat_with_epsilon(number_at(result, "networks.1.points.0.total_accepted_gbps"),
                                   2 * 400, 8);
    assert_contains(WEFT("simulate", "hypercube(4)", "--equal", "pins", "--budget", "200", "--load",
                         "0.1", "--cycles", "100")
                        .out,
                    "0.5, which gives links between routers 50 Gb/s");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/budget/bisections", test_bisections);
    g_test_add_func("/budget/host-links-in-the-cut", test_host_links_in_the_cut);
    g_test_add_func("/budget/pins-of-routers", test_pins_of_routers);
    g_test_add_func("/budget/pins-of-boards", test_pins_of_boards);
    g_test_add_func("/budget/boards-without-indices", test_boards_without_indices);
    g_test_add_func("/budget/refusals", test_refusals);
    g_test_add_func("/budget/simulation-keeps-the-budget", test_simulation_keeps_the_budget);
    return g_test_run();
}
