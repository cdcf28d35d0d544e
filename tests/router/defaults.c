/* What each technology fills in, against the physics of its links. */
#include "tests/support/support.h"

#include <math.h>

static const char *tree(const char *cable)
{
    g_autofree char *text = g_strdup_printf("cable c { %s }\n"
                                            "network t() { use leaf_spine(4, 4, 4) : c }",
                                            cable);
    return scratch_file("tree.weft", text);
}

#define FIBRE "bandwidth = 400 Gb/s, length = 30 m"
#define WIRE "bandwidth = 128 Gb/s, length = 2 mm"

static void test_nonblocking_trees_carry_their_load(void)
{
    static const char *const cables[] = {FIBRE, "bandwidth = 32 Gb/s, length = 3 m",
                                         "bandwidth = 800 Gb/s, length = 500 m"};
    for (size_t i = 0; i < G_N_ELEMENTS(cables); i++) {
        struct outcome run = WEFT("simulate", tree(cables[i]), "--load", "0.9", "--json");
        json_t *result = outcome_json(run, 0);
        g_assert_cmpstr(run.err, ==, "");
        g_assert_cmpfloat(number_at(result, "bound.load"), ==, 1);
        g_assert_cmpstr(string_at(result, "points.0.status"), ==, "stable");
        g_assert_cmpfloat_with_epsilon(number_at(result, "points.0.accepted"), 0.9, 0.03);
    }
    json_t *deep = WEFT_JSON(0, "simulate", "fat_tree(4)", "--technology=cluster", "--load=0.9");
    g_assert_cmpstr(string_at(deep, "points.0.status"), ==, "stable");
}

/* Four cables, three switches of 130 ns, and 4,096 bytes on the wire; each rounded up to a cycle.
 */
static void test_latency_of_a_cluster(void)
{
    scratch_file("one.csv", "cycle,source,destination\n0,0,15\n");
    static const double rates[] = {10, 56, 100, 400, 1600};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        g_autofree char *cable = g_strdup_printf("bandwidth = %g Gb/s, length = 30 m", rates[i]);
        json_t *result = WEFT_JSON(0, "simulate", tree(cable), "--traffic", "one.csv");
        double least = 4 * 150 + 3 * 130 + 4096 * 8 / rates[i];
        double cycle = 1 / number_at(result, "setup.clock_ghz");
        g_assert_cmpfloat(cycle, <=, 130.0 / 5);
        g_assert_cmpfloat(number_at(result, "points.0.latency_ns"), >=, least);
        g_assert_cmpfloat(number_at(result, "points.0.latency_ns"), <=, least + 7 * cycle);
    }
}

/* At 1 GHz the far link takes 50 cycles, so a credit is back after 2 * (50 + 2). */
static void test_buffers_by_channel(void)
{
    const char *row = scratch_file(
        "row.weft", "network t() { node n[3]  n[0] -- n[1]  n[1] -- n[2] { latency = 50 ns } }");
    scratch_file("long.csv", "cycle,source,destination,flits\n0,0,2,5000\n");
    struct outcome run =
        WEFT("simulate", row, "--clock=1", "--vcs=1", "--traffic=long.csv", "--json");
    json_t *result = outcome_json(run, 0);
    g_assert_cmpstr(run.err, ==, "");
    g_assert_cmpfloat(number_at(result, "setup.least_buffer"), ==, 8);
    g_assert_cmpfloat(number_at(result, "setup.buffer"), ==, 104);
    g_assert_cmpfloat(number_at(result, "setup.storage.buffer_bits"), ==, (5 * 8 + 2 * 104) * 64);
    g_assert_cmpfloat(number_at(result, "points.0.latency"), <, 5000 + 80);
    json_t *gates = WEFT_JSON(0, "gates", row, "--clock=1", "--vcs=1");
    g_assert_cmpfloat(number_at(gates, "buffer_bits"), ==, (5 * 8 + 2 * 104) * 65);
    assert_contains(WEFT("simulate", row, "--clock=1", "--buffer=8", "--load=0.01").err,
                    "--buffer 104");
}

static void test_one_spec(void)
{
    static const char *const keys[] = {"router",    "vcs",    "buffer",   "least_buffer",
                                       "flit_bits", "packet", "clock_ghz"};
    static const char *const cables[] = {FIBRE, WIRE, "latency = 20 ns"};
    static const char *const options[] = {"--seed=1",        "--router=input-queued",
                                          "--flit-bits=512", "--clock=1",
                                          "--packet=2",      "--buffer=5"};
    for (size_t i = 0; i < G_N_ELEMENTS(cables) * G_N_ELEMENTS(options); i++) {
        const char *network = tree(cables[i / G_N_ELEMENTS(options)]);
        const char *option = options[i % G_N_ELEMENTS(options)];
        json_t *simulated = WEFT_JSON(0, "simulate", network, option, "--load=0.01", "--cycles=9");
        json_t *priced = WEFT_JSON(0, "gates", network, option);
        json_t *written = WEFT_JSON(0, "rtl", network, option, "-o", "rtl");
        for (size_t k = 0; k < G_N_ELEMENTS(keys); k++) {
            json_t *figure = json_at(json_at(simulated, "setup"), keys[k]);
            g_assert_true(json_equal(figure, json_at(priced, keys[k])));
            g_assert_true(json_equal(figure, json_at(written, keys[k])));
        }
    }
}

static void test_options_win(void)
{
#define TEXTBOOK "--router=input-queued", "--vcs=4", "--buffer=8", "--packet=4", "--flit-bits=64"
    const char *network = tree("bandwidth = 100 Gb/s, length = 0.5 m");
    json_t *spelt_out =
        WEFT_JSON(0, "simulate", network, TEXTBOOK, "--router-delay=0", "--load=0.3");
    json_t *ideal =
        WEFT_JSON(0, "simulate", network, "--technology=ideal", "--buffer=8", "--load=0.3");
    g_assert_true(json_equal(json_at(spelt_out, "points"), json_at(ideal, "points")));
    json_t *cluster = WEFT_JSON(0, "gates", network, TEXTBOOK);
    ideal = WEFT_JSON(0, "gates", network, "--technology=ideal", "--buffer=8");
    g_assert_cmpfloat(number_at(ideal, "parts.links"), >, 0);
    g_assert_cmpfloat(number_at(cluster, "network_gates"), ==,
                      number_at(ideal, "network_gates") - number_at(ideal, "parts.links"));
}

static void test_another_design_is_announced(void)
{
    struct outcome run = WEFT("simulate", tree(FIBRE), "--lookahead", "--load=0.1");
    assert_contains(run.out, "Router           input-queued");
    assert_contains(run.out, "in place of a cluster's usual switch");
}

static void test_links_keep_up_with_the_clock(void)
{
    json_t *plain = WEFT_JSON(0, "simulate", "mesh(4, 4)", "--load=0.3");
    json_t *fast =
        WEFT_JSON(0, "simulate", "mesh(4, 4)", "--load=0.3", "--flit-bits=128", "--clock=2GHz");
    g_assert_cmpfloat(number_at(fast, "points.0.latency"), ==,
                      number_at(plain, "points.0.latency"));
    g_assert_cmpfloat(number_at(fast, "links.least_gbps"), ==, 256);
    json_t *built =
        WEFT_JSON(0, "build", "ring(8)", "--flit-bits=128", "--clock=2GHz", "-o", "out");
    json_t *compared =
        WEFT_JSON(0, "compare", "ring(8)", tree(WIRE), "--flit-bits=128", "--clock=2GHz");
    g_assert_cmpfloat(number_at(built, "bisection.upper_gbps"), ==, 2 * 256);
    g_assert_cmpfloat(number_at(compared, "networks.0.bisection.upper_gbps"), ==, 2 * 256);
    g_assert_cmpfloat(number_at(compared, "networks.1.bisection.upper_gbps"), ==, 8 * 128);
    /* A budget states the bandwidths, even where it leaves them as they were. */
    json_t *equal =
        WEFT_JSON(0, "simulate", "mesh(4, 4)", "--load=0.1", "--clock=4GHz", "--equal=bisection");
    g_assert_cmpfloat(number_at(equal, "links.most_gbps"), ==, 100);
}

static void test_networks_share_a_load(void)
{
    json_t *both = WEFT_JSON(0, "simulate", "ring(3)", tree(FIBRE), "--load=0.01", "--cycles=99");
    for (size_t i = 0; i < 2; i++) {
        json_t *setup = json_at(json_array_get(json_at(both, "networks"), i), "setup");
        g_assert_cmpfloat(number_at(setup, "clock_ghz") * number_at(setup, "flit_bits"), ==, 400);
    }
    g_assert_cmpfloat(number_at(both, "networks.0.links.most_gbps"), ==, 100);
}

static void test_clock_is_checked(void)
{
    double ghz = 1 / number_at(WEFT_JSON(0, "gates", "mesh(3, 3)"), "delay_ns");
    g_autofree char *above = g_strdup_printf("%f", ghz * 1.01);
    g_autofree char *below = g_strdup_printf("%f", ghz * 0.99);
    json_t *result = WEFT_JSON(0, "simulate", "mesh(3, 3)", "--load=0.1", "--clock", above);
    g_assert_cmpfloat_with_epsilon(number_at(result, "clock_above_ghz"), ghz, 1e-9);
    result = WEFT_JSON(0, "simulate", "mesh(3, 3)", "--load=0.1", "--clock", below);
    g_assert_true(json_is_null(json_at(result, "clock_above_ghz")));
    assert_contains(WEFT("simulate", "ring(3)", "--load=0.1", "--clock=2").out, "clock is above");
    assert_contains(WEFT("collective", "barrier", "ring(3)", "--clock=2").out, "clock is above");
    assert_contains(WEFT("multicast", "ring(3)", "--source=0", "--broadcast").out,
                    "clock is above");
}

static void test_software_costs(void)
{
    json_t *chip = WEFT_JSON(0, "multicast", tree(WIRE), "--source=0", "--broadcast");
    g_assert_cmpfloat(number_at(chip, "costs.startup"), ==, 4);
    json_t *barrier = WEFT_JSON(0, "collective", "barrier", tree(WIRE), "--poll-cost=100ns");
    g_assert_cmpfloat(number_at(barrier, "costs_ns.startup"), ==, 4 / 2.0);
    g_assert_cmpfloat(number_at(barrier, "costs_ns.poll"), ==, 100);
    json_t *cluster = WEFT_JSON(0, "collective", "barrier", tree(FIBRE));
    g_assert_cmpfloat(number_at(cluster, "costs_ns.startup"), ==, 500);
}

/* A row writes all its crosspoints at once, so 15 copies take no longer than one packet. */
static void test_switches_copy_in_parallel(void)
{
    scratch_file("one.csv", "cycle,source,destination\n0,0,15\n");
    json_t *packet = WEFT_JSON(0, "simulate", tree(FIBRE), "--traffic=one.csv");
    json_t *all =
        WEFT_JSON(0, "multicast", tree(FIBRE), "--source=0", "--broadcast", "--startup=0");
    g_assert_cmpfloat(number_at(all, "latency"), ==, number_at(packet, "points.0.latency"));
    assert_exits(WEFT("multicast", tree(FIBRE), "--source=0", "--broadcast", "--queue=15"), 2,
                 "give --queue 16");
}

/* The routers stream the payload once, at the links' rate. */
static void test_allreduce_over_long_cables(void)
{
    json_t *result = WEFT_JSON(0, "collective", "allreduce", tree(FIBRE), "--flits=4096");
    double on_the_wire = 4096 * number_at(result, "flit_bits") / 400;
    g_assert_cmpfloat(number_at(result, "hardware.ns"), <, 1.15 * on_the_wire);
    g_assert_cmpfloat(number_at(result, "software.ns"), >, 1.8 * on_the_wire);
    assert_exits(WEFT("collective", "allreduce", "fat_tree(24)", "--flits=65536"), 2,
                 "a payload of 65536 flits");
}

static void test_cables_are_not_gates(void)
{
    json_t *near = WEFT_JSON(0, "gates", tree(FIBRE));
    json_t *far = WEFT_JSON(0, "gates", tree("bandwidth = 400 Gb/s, length = 300 m"));
    g_assert_cmpfloat(number_at(far, "parts.links"), ==, 0);
    g_assert_cmpfloat(number_at(far, "network_gates"), <, 1.02 * number_at(near, "network_gates"));
    /* 64 channels, each with two VCs that hold the further 2 * 270 m of fibre at 400 Gb/s. */
    g_assert_cmpfloat_with_epsilon((number_at(far, "sram_bits") - number_at(near, "sram_bits")) /
                                       (64 * 2 * 2 * 270 * 5 * 400),
                                   1, 0.01);
}

static void test_cost_of_a_chip(void)
{
    json_t *cost = WEFT_JSON(0, "analyze", tree(WIRE), "--only=cost");
    json_t *gates = WEFT_JSON(0, "gates", tree(WIRE));
    double count = number_at(gates, "network_gates"), wires = 64 * 128e9 * 2 * 0.1e-12;
    g_assert_true(json_is_null(json_at(cost, "price")));
    g_assert_cmpfloat_with_epsilon(number_at(cost, "cost.chip.router_mm2") / count, 0.8e-6, 1e-8);
    g_assert_cmpfloat_with_epsilon(number_at(cost, "cost.chip.wire_mm2"), 64 * 64 * 2 * 0.3e-3,
                                   1e-9);
    g_assert_cmpfloat_with_epsilon(number_at(cost, "watts"),
                                   wires + count * (0.2e-15 * 2e9 + 20e-9), 0.01);
    g_assert_null(strstr(WEFT("build", tree(WIRE), "-o", "out").out, "Price"));
    assert_contains(file_text(scratch_path("out/report.html")), "mm²");

    json_t *damaged = WEFT_JSON(0, "analyze", tree(WIRE), "--only=cost", "--fail=spine[0]");
    g_assert_true(json_equal(json_at(damaged, "area_mm2"), json_at(cost, "area_mm2")));
    json_t *narrow = WEFT_JSON(0, "build", tree(WIRE), "--vcs=1", "-o", "narrow");
    g_assert_cmpfloat(number_at(narrow, "cost.chip.router_mm2"), <, 0.4 * count * 0.8e-6);
    scratch_file("prices.csv", "kind,price,watts\nswitch,2,1\n");
    json_t *listed = WEFT_JSON(0, "analyze", tree(WIRE), "--only=cost", "--catalogue=prices.csv");
    g_assert_cmpfloat(number_at(listed, "price"), ==, 8 * 2);
    g_assert_cmpfloat_with_epsilon(number_at(listed, "watts"), 8 + wires, 1e-9);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/defaults/nonblocking-trees", test_nonblocking_trees_carry_their_load);
    g_test_add_func("/defaults/latency-of-a-cluster", test_latency_of_a_cluster);
    g_test_add_func("/defaults/buffers-by-channel", test_buffers_by_channel);
    g_test_add_func("/defaults/one-spec", test_one_spec);
    g_test_add_func("/defaults/options-win", test_options_win);
    g_test_add_func("/defaults/another-design", test_another_design_is_announced);
    g_test_add_func("/defaults/links-keep-up", test_links_keep_up_with_the_clock);
    g_test_add_func("/defaults/networks-share-a-load", test_networks_share_a_load);
    g_test_add_func("/defaults/clock-is-checked", test_clock_is_checked);
    g_test_add_func("/defaults/software-costs", test_software_costs);
    g_test_add_func("/defaults/switches-copy", test_switches_copy_in_parallel);
    g_test_add_func("/defaults/allreduce", test_allreduce_over_long_cables);
    g_test_add_func("/defaults/cables-are-not-gates", test_cables_are_not_gates);
    g_test_add_func("/defaults/cost-of-a-chip", test_cost_of_a_chip);
    return g_test_run();
}
