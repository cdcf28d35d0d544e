/* weft simulate: its verdicts, its figures against the files it writes, and its refusals. */
#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>

#define SHORT "--warmup", "500", "--cycles", "2000"
#define BRIEF "--warmup", "500", "--cycles", "500"
#define SIMULATE(...) WEFT_JSON(0, "simulate", __VA_ARGS__)

/* Two switches of four hosts, joined by one cable. */
static const char *dumbbell(const char *name, const char *cable)
{
    g_autofree char *text = g_strdup_printf("cable far { %s }\n"
                                            "network dumbbell() {\n"
                                            "    switch s[2]\n"
                                            "    host h[2, 4]\n"
                                            "    for i in 0..<2, j in 0..<4 { h[i, j] -- s[i] }\n"
                                            "    s[0] -- s[1] : far\n"
                                            "}\n",
                                            cable);
    return scratch_file(name, text);
}

static void assert_statuses(json_t *result, const char *expected)
{
    g_autoptr(GString) found = g_string_new(NULL);
    json_t *points = json_at(result, "points");
    for (size_t i = 0; i < json_array_size(points); i++)
        g_string_append_printf(found, "%s%s", i ? " " : "",
                               string_at(json_array_get(points, i), "status"));
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_saturation_is_judged(void)
{
    json_t *uniform = SIMULATE("mesh(8, 8)", "--load", "0.35,0.45", SHORT);
    assert_statuses(uniform, "stable saturated");
    g_assert_cmpfloat(number_at(uniform, "bound.load"), >, 0.45);
    g_assert_cmpfloat_with_epsilon(number_at(uniform, "points.0.accepted"), 0.35, 0.01);
    g_assert_cmpfloat(number_at(uniform, "points.1.latency"), >, 100);
    g_assert_true(json_is_null(json_at(uniform, "points.1.latency_margin")));

    json_t *transpose = SIMULATE("mesh(8, 8)", "--traffic", "transpose", "--load", "0.13,0.16");
    assert_statuses(transpose, "stable saturated");
    g_assert_cmpfloat_with_epsilon(number_at(transpose, "bound.load"), 1.0 / 7, 1e-9);
    g_assert_cmpfloat(number_at(transpose, "points.1.accepted"), >, 0.15);
    g_assert_cmpfloat(number_at(transpose, "points.1.worst_accepted"), <, 0.13);
    assert_statuses(
        SIMULATE("mesh(8, 8)", "--load", "0.35,0.45", "--warmup", "0", "--cycles", "500"),
        "stable saturated");
    assert_statuses(SIMULATE("torus(4, 4)", "--load", "1", SHORT), "saturated");
}

static void test_no_false_alarms(void)
{
    const char *lengths[][2] = {{"0", "1"}, {"0", "40"}, {"0", "400"}, {"30", "30"}, {"300", "90"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++)
        assert_statuses(SIMULATE("mesh(4, 4)", "--load", "0.0001,0.05,0.5", "--warmup",
                                 lengths[i][0], "--cycles", lengths[i][1]),
                        "stable stable stable");
    assert_statuses(SIMULATE("mesh(4, 4)", "--load", "0.05,0.4", "--burst", "20", SHORT),
                    "stable stable");
    json_t *rare = SIMULATE("mesh(4, 4)", "--load", "1e-9", "--cycles", "100000000000");
    assert_statuses(rare, "stable");
    g_assert_cmpfloat_with_epsilon(number_at(rare, "points.0.packets"), 400, 80);
}

/* 32 flits cross in a round trip of 3,129 cycles, and 4/7 of four hosts' load needs the cable: the
 * knee is at 0.0045, a hundredth of the bound. */
static void test_long_links(void)
{
    const char *network = dumbbell("long.weft", "bandwidth = 100 Gb/s, latency = 1 us");
    json_t *result = SIMULATE(network, "--load", "0.002,0.005", "--buffer", "8");
    assert_statuses(result, "stable saturated");
    g_assert_true(json_is_true(json_at(result, "lengthened")));
    g_assert_cmpfloat(number_at(result, "warmup"), >, 5 * 1563);
    assert_contains(WEFT("simulate", network, "--load", "0.002").out, "defaults were raised");

    struct outcome early = WEFT("simulate", network, "--load", "0.3", "--buffer", "4096",
                                "--warmup", "100", "--cycles", "1000", "--json");
    assert_statuses(outcome_json(early, 0), "stable");
    assert_contains(early.err, "before the network has filled");
}

static void test_deep_buffers_do_not_hide_a_backlog(void)
{
    assert_statuses(SIMULATE("crossbar(16)", "--vcs", "1", "--buffer", "100000", "--packet", "1",
                             "--lookahead", "--speculative", "--load", "0.55,0.7", SHORT),
                    "stable saturated");
}

static void test_deadlock_and_refusals(void)
{
    json_t *locked = WEFT_JSON(1, "simulate", "ring(8)", "--engine", "shortest", "--vcs", "1",
                               "--load", "1", "--unsafe");
    assert_statuses(locked, "deadlock");
    json_t *cycle = json_at(locked, "points.0.cycle");
    g_assert_cmpuint(json_array_size(cycle), ==, 8);
    for (size_t i = 0; i < 8; i++)
        g_assert_cmpstr(string_at(json_array_get(cycle, i), "to"), ==,
                        string_at(json_array_get(cycle, (i + 1) % 8), "from"));
    assert_contains(
        WEFT("simulate", "ring(8)", "--engine", "shortest", "--vcs", "1", "--load", "1", "--unsafe")
            .out,
        "waits for the next line's");

    json_t *unproven = WEFT_JSON(1, "simulate", "ring(8)", "--engine", "shortest");
    assert_contains(string_at(unproven, "error"), "--unsafe");
    g_assert_cmpuint(json_array_size(json_at(unproven, "routing.cycle")), ==, 8);
    json_t *few = WEFT_JSON(1, "simulate", "torus(8, 8)", "--vcs", "1");
    g_assert_cmpfloat(number_at(few, "routing.vcs"), ==, 2);
    assert_statuses(few, "");
    json_t *misfit = WEFT_JSON(1, "simulate", "fat_tree(4)", "ring(4)", "--engine", "fat-tree");
    g_assert_cmpstr(string_at(misfit, "network"), ==, "ring(4)");
    assert_statuses(misfit, "");
}

static void test_points_stand_alone(void)
{
#define SEARCH "simulate", "mesh(3, 3)", "--load", "0.1:0.9:0.2", "--saturation", "--json", BRIEF
    struct outcome one = WEFT(SEARCH, "--threads", "1");
    g_assert_cmpstr(one.out, ==, WEFT(SEARCH, "--threads", "3").out);
    json_t *point = json_at(outcome_json(one, 0), "points.1");
    g_assert_true(
        json_equal(point, json_at(SIMULATE("mesh(3, 3)", "--load", "30%", BRIEF), "points.0")));
    g_assert_false(json_equal(
        point, json_at(SIMULATE("mesh(3, 3)", "--load", "0.3", "--seed", "2", BRIEF), "points.0")));
}

/* A cell counted from the row's end, since names before it may hold commas. */
static double cell_from_end(const char *row, unsigned place)
{
    g_auto(GStrv) cells = g_strsplit(row, ",", -1);
    return g_ascii_strtod(cells[g_strv_length(cells) - 1 - place], NULL);
}

static void test_figures_match_the_packets(void)
{
    json_t *point = json_at(SIMULATE("mesh(3, 3)", "--load", "0.4", "--packet", "1", "--clock",
                                     "500 MHz", SHORT, "--packets", "packets.csv"),
                            "points.0");
    g_auto(GStrv) rows = g_strsplit(file_text(scratch_path("packets.csv")), "\n", -1);
    double median = number_at(point, "latency_median");
    double packets = 0, latency = 0, hops = 0, accepted = 0, below = 0, up_to = 0, sent[9] = {0};
    for (char **row = rows + 1; **row; row++) {
        double delivered = cell_from_end(*row, 0), created = cell_from_end(*row, 1);
        bool in_window = delivered >= 500 && delivered < 2500;
        accepted += in_window;
        sent[(int)cell_from_end(*row, 5)] += in_window;
        if (created < 500 || created >= 2500)
            continue;
        packets++;
        latency += delivered - created;
        hops += cell_from_end(*row, 2);
        below += delivered - created < median;
        up_to += delivered - created <= median;
    }
    double least = INFINITY;
    for (size_t e = 0; e < G_N_ELEMENTS(sent); e++)
        least = fmin(least, sent[e]);
    g_assert_cmpfloat(number_at(point, "packets"), ==, packets);
    g_assert_cmpfloat_with_epsilon(number_at(point, "latency"), latency / packets, 1e-9);
    g_assert_cmpfloat_with_epsilon(number_at(point, "latency_ns"), 2 * latency / packets, 1e-9);
    g_assert_cmpfloat_with_epsilon(number_at(point, "mean_hops"), hops / packets, 1e-9);
    g_assert_cmpfloat_with_epsilon(number_at(point, "accepted"), accepted / 9 / 2000, 1e-9);
    g_assert_cmpfloat_with_epsilon(number_at(point, "total_accepted_gbps"), accepted / 2000 * 32,
                                   1e-9);
    g_assert_cmpfloat_with_epsilon(number_at(point, "worst_accepted"), least / 2000, 1e-9);
    g_assert_true(below < packets / 2 && up_to >= packets / 2);
}

/* The cable has a quarter of the hosts' rate, and carries 4/7 of what four of them send. */
static void test_use_is_of_a_channels_own_rate(void)
{
    json_t *result = SIMULATE(dumbbell("slow.weft", "bandwidth = 25 Gb/s"), "--load", "0.07",
                              "--channels", "channels.csv");
    double use = number_at(result, "points.0.busiest_channels.0.use");
    g_assert_cmpfloat_with_epsilon(use, 0.07 * 4 * 4 / 7 * 4, 0.07);
    g_assert_true(g_str_has_prefix(string_at(result, "points.0.busiest_channels.0.to"), "s["));
    g_assert_true(g_str_has_prefix(string_at(result, "bound.channel.from"), "s["));
    g_auto(GStrv) rows = g_strsplit(file_text(scratch_path("channels.csv")), "\n", -1);
    g_assert_cmpuint(g_strv_length(rows), ==, 1 + 18 + 1);
    double most = 0;
    for (char **row = rows + 1; **row; row++) {
        double cycles = cell_from_end(*row, 1) * 100 / cell_from_end(*row, 2);
        g_assert_cmpfloat_with_epsilon(cell_from_end(*row, 0), cycles / 15000, 1e-5);
        most = fmax(most, cell_from_end(*row, 0));
    }
    g_assert_cmpfloat_with_epsilon(most, use, 1e-5);
}

/* A packet alone takes 5 cycles a router, 1 more, and its length. */
static void test_trace(void)
{
    scratch_file("trace.csv", "cycle,source,destination,flits\n0,0,2,4\n900000000000,1,0,1\n");
    json_t *result = SIMULATE("mesh(3)", "--traffic", "trace.csv");
    assert_statuses(result, "stable");
    g_assert_cmpfloat(number_at(result, "points.0.latency"), ==, 16);
    const char *text = WEFT("simulate", "mesh(3)", "--traffic", "trace.csv").out;
    assert_contains(text, "e-12  stable");
    g_assert_null(strstr(text, "0.0000"));
    g_assert_cmpstr(WEFT("simulate", "mesh(3)", "--traffic", "trace.csv", "--packets", "-").out, ==,
                    "network,offered,message,source,destination,flits,hops,created,delivered\n"
                    "mesh(3),,0,0,2,4,2,0,20\n"
                    "mesh(3),,1,1,0,1,1,900000000000,900000000012\n");
    g_assert_cmpint(WEFT("simulate", "mesh(3)", "--traffic", "trace.csv", "--saturation").status,
                    ==, 2);
}

/* A node's own link has as long a round trip, but is no channel. */
static void test_short_buffers_name_a_channel(void)
{
    const char *warning = WEFT("simulate", "mesh(2)", "--buffer", "1", "--load", "0.1", SHORT).err;
    assert_contains(warning, "a buffer of 1 flit is");
    assert_contains(warning, "on 2 of 2 channels. From n[0] to n[1] that is 6 flits");
}

static void test_several_networks_share_a_clock(void)
{
    json_t *result = SIMULATE("ring(4)", dumbbell("fast.weft", "bandwidth = 400 Gb/s"), SHORT);
    g_assert_null(json_object_get(result, "points"));
    g_assert_cmpfloat(number_at(result, "networks.0.setup.clock_ghz"), ==, 6.25);
    g_assert_cmpfloat(number_at(result, "networks.1.setup.clock_ghz"), ==, 6.25);
    g_assert_cmpuint(json_array_size(json_at(result, "networks.1.points")), ==, 5);
}

static void test_minimal_routes_are_declared(void)
{
    json_t *shortest = SIMULATE("torus(5, 3)", "--route", "either_way", "--load", "0.1", SHORT);
    g_assert_true(json_is_true(json_at(shortest, "routing.minimal")));
    assert_contains(string_at(shortest, "routing.note"), "only minimal");
    /* Its routes cross one link between groups even where a path over two is shorter. */
    json_t *nearly = SIMULATE("dragonfly(2, 4, 2)", "--load", "0.1", SHORT);
    g_assert_true(json_is_false(json_at(nearly, "routing.minimal")));
    assert_contains(string_at(nearly, "routing.note"), "times the shortest); no Valiant or UGAL");
    /* Always the same way round. */
    scratch_file("round.weft", "network round() {\n"
                               "    node n[6] { port next, back }\n"
                               "    for i in 0..<6 { n[i].next -- n[(i + 1) % 6].back }\n"
                               "    route clockwise(at: n, to: n) { send next }\n"
                               "}\n");
    json_t *longer = SIMULATE("round.weft", "--load", "0.1", SHORT);
    g_assert_true(json_is_false(json_at(longer, "routing.minimal")));
    assert_contains(string_at(longer, "routing.note"), "1.667 times the shortest");
}

static void test_bad_input(void)
{
    static const char *const cases[][3] = {
        {"--load", "", "above 0"},
        {"--load", "0", "above 0"},
        {"--load", "0,5", "above 0"},
        {"--load", "1.5", "not 1.5"},
        {"--load", "inf", "'inf'"},
        {"--load", "0.1;0.2", "0.1;0.2"},
        {"--load", "nan", "'nan'"},
        {"--load", "0.1,,0.2", "not ''"},
        {"--load", "0.1:0.5", "FIRST:LAST:STEP"},
        {"--load", "0.5:0.1:0.1", "rising"},
        {"--load", "0.1:0.1:0.5", "the order is"},
        {"--load", "0:1:1e-9", "1000 loads"},
        {"--clock", "fast", "2GHz"},
        {"--clock", "2e9", "2GHz"},
        {"--clock", "800", "800MHz"},
        {"--clock", "0GHz", "2GHz"},
        {"--cycles", "0", "from 1"},
        {"--router", "magic", "choose from"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome = WEFT("simulate", "ring(4)", cases[i][0], cases[i][1]);
        g_assert_cmpint(outcome.status, ==, 2);
        g_assert_cmpstr(outcome.out, ==, "");
        assert_contains(outcome.err, cases[i][2]);
    }
    assert_contains(WEFT("simulate", "ring(4)", "--packets", "a", "--channels", "a").err,
                    "of their own");
}

static bool stop_at_fifty(void *data, const char *stage, double fraction)
{
    (void)stage;
    g_assert_true(fraction >= 0 && fraction <= 1);
    return ++*(unsigned *)data < 50;
}

/* Whichever thread has the run that would never end, the caller's own must stop it. */
static void test_a_run_can_be_stopped(void)
{
    g_autoptr(weft_network) network = open_network("ring(4)");
    weft_table *table = NULL;
    weft_simulator *simulator = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    assert_ok(weft_simulator_create(table, NULL, &simulator, &error));
    for (unsigned order = 0; order < 2; order++) {
        unsigned calls = 0;
        weft_context context = WEFT_CONTEXT_INIT;
        context.threads = 2;
        context.progress = stop_at_fifty;
        context.data = &calls;
        weft_simulation_options options = WEFT_SIMULATION_OPTIONS_INIT;
        options.context = &context;
        const double loads[] = {0.5, 1e-18, 0.5};
        options.loads = loads + order;
        options.load_count = 2;
        options.cycles = 1000000000000;
        weft_simulation *simulation = NULL;
        weft_error stopped;
        g_assert_cmpint(weft_simulate(simulator, &options, &simulation, &stopped), ==,
                        WEFT_INTERRUPTED);
        assert_contains(stopped.message, "interrupted");
        g_assert_cmpstr(stopped.cause, ==, "interrupted");
        g_assert_null(simulation);
    }
    weft_simulator_destroy(simulator);
    weft_table_destroy(table);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/simulate/saturation", test_saturation_is_judged);
    g_test_add_func("/simulate/no-false-alarms", test_no_false_alarms);
    g_test_add_func("/simulate/long-links", test_long_links);
    g_test_add_func("/simulate/deep-buffers", test_deep_buffers_do_not_hide_a_backlog);
    g_test_add_func("/simulate/deadlock", test_deadlock_and_refusals);
    g_test_add_func("/simulate/points-stand-alone", test_points_stand_alone);
    g_test_add_func("/simulate/packets", test_figures_match_the_packets);
    g_test_add_func("/simulate/channels", test_use_is_of_a_channels_own_rate);
    g_test_add_func("/simulate/trace", test_trace);
    g_test_add_func("/simulate/short-buffers", test_short_buffers_name_a_channel);
    g_test_add_func("/simulate/several-networks", test_several_networks_share_a_clock);
    g_test_add_func("/simulate/minimal-routes", test_minimal_routes_are_declared);
    g_test_add_func("/simulate/bad-input", test_bad_input);
    g_test_add_func("/simulate/stop", test_a_run_can_be_stopped);
    return g_test_run();
}
