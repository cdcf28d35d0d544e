/* Multicast in the simulator: closed forms at zero load, and the proofs' verdicts under load. */
#include "../support/support.h"
#include "multicast/plan.h"

#include <math.h>

enum {
    STARTUP = 50,
    RECEIVE = 30,
    FLITS = 4,
};

struct design {
    const char *network, *scheme, *router, *switching;
    bool tokens;
    size_t ejection, classes, vcs, packet, buffer, delay;
};

typedef struct bench {
    weft_network *network;
    weft_table *table;
    weft_groups *groups;
    weft_multicast *plan;
    weft_simulator *simulator;
    weft_simulation *simulation;
} bench;

static void bench_clear(bench *b)
{
    weft_simulation_destroy(b->simulation);
    weft_simulator_destroy(b->simulator);
    weft_multicast_destroy(b->plan);
    weft_groups_destroy(b->groups);
    weft_table_destroy(b->table);
    weft_network_destroy(b->network);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench, bench_clear)

static bench open_bench(const char *network)
{
    bench b = {open_network(network)};
    assert_ok(weft_route(b.network, NULL, &b.table, &error));
    b.groups = weft_groups_create(b.network);
    return b;
}

/* Endpoint numbers. A source of "" makes a shared group. */
static void add_group(bench *b, const char *source, const char *members)
{
    g_auto(GStrv) names = g_strsplit(members, " ", -1);
    uint32_t vertices[16], count = 0;
    for (; names[count]; count++)
        vertices[count] = vertex_named(b->network, names[count]);
    uint32_t from = *source ? vertex_named(b->network, source) : WEFT_NONE;
    assert_ok(weft_groups_add(b->groups, members, from, vertices, count, &error));
}

/* Returns whether the plan is proven. */
static bool build_routers(bench *b, const struct design *design)
{
    weft_multicast_options planning = WEFT_MULTICAST_OPTIONS_INIT;
    planning.scheme = design->scheme;
    planning.switching = design->switching;
    planning.tokens = design->tokens;
    planning.ejection = design->ejection;
    planning.vcs = design->classes;
    assert_ok(weft_multicast_plan(b->table, b->groups, &planning, &b->plan, &error));
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(b->plan);
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.multicast = b->plan;
    options.router = design->router;
    options.vcs = design->vcs == SIZE_MAX ? MAX(verdict->vcs, verdict->ejection) : design->vcs;
    options.packet_flits = design->packet;
    options.buffer_flits = design->buffer ? design->buffer : options.buffer_flits;
    options.router_delay = design->delay;
    weft_error refusal;
    if (!verdict->safe) {
        g_assert_cmpint(weft_simulator_create(b->table, &options, &b->simulator, &refusal), ==,
                        WEFT_INFEASIBLE);
        assert_contains(refusal.remedy, "--unsafe");
        assert_contains(verdict->problem, refusal.cause);
        g_assert_null(strstr(refusal.cause, "--"));
    }
    options.unsafe = !verdict->safe;
    assert_ok(weft_simulator_create(b->table, &options, &b->simulator, &error));
    return verdict->safe;
}

static weft_simulation_options multicasts(double rate, uint64_t startup, uint64_t cycles)
{
    weft_simulation_options options = WEFT_SIMULATION_OPTIONS_INIT;
    options.multicast = true;
    options.multicast_rate = rate;
    options.startup = startup;
    options.receive = startup ? RECEIVE : 0;
    options.warmup = cycles / 3;
    options.cycles = cycles;
    return options;
}

static const weft_load_point *run(bench *b, weft_simulation_options options, double load)
{
    options.loads = &load;
    options.load_count = 1;
    g_clear_pointer(&b->simulation, weft_simulation_destroy);
    assert_ok(weft_simulate(b->simulator, &options, &b->simulation, &error));
    return b->simulation->points[0];
}

static double lone_latency(struct design design, const char *source, const char *members)
{
    g_auto(bench) b = open_bench(design.network);
    add_group(&b, source, members);
    g_assert_true(build_routers(&b, &design));
    const weft_load_point *point = run(&b, multicasts(0, STARTUP, 1), 0);
    g_assert_cmpint(point->status, ==, WEFT_STABLE);
    g_assert_cmpuint(point->multicast_latency->packets, ==, 1);
    return point->multicast_latency->mean;
}

/* A unicast packet's time through so many routers. */
static double trip(unsigned routers)
{
    return 5 * routers + 1 + FLITS;
}

static void test_trees_at_zero_load(void)
{
    struct design design = {"fat_tree(4)", "tree"};
    g_assert_cmpfloat(lone_latency(design, "0", "1 15"), ==, STARTUP + trip(5));
    g_assert_cmpfloat(lone_latency(design, "", "0 1 15"), ==, STARTUP + trip(5));
    design.delay = 7;
    g_assert_cmpfloat(lone_latency(design, "0", "1 15"), ==, STARTUP + trip(5) + 5 * 7);
    /* The one router that branches stores the packet, which takes a cycle. */
    design = (struct design){"fat_tree(4)", "tree", "central-buffer"};
    g_assert_cmpfloat(lone_latency(design, "0", "1 15"), ==, STARTUP + trip(5) + 1);
    /* So does taking a token. */
    design = (struct design){"fat_tree(4)", "tree", .tokens = true};
    g_assert_cmpfloat(lone_latency(design, "0", "8 15"), ==, STARTUP + trip(5) + 1);
}

static void test_paths_at_zero_load(void)
{
    /* Each of the two members on the way takes a cycle, to claim its ejection channel. */
    struct design design = {"mesh(6, 6)", "dual-path"};
    g_assert_cmpfloat(lone_latency(design, "n[0,0]", "n[2,0] n[3,0] n[5,0]"), ==,
                      STARTUP + trip(6) + 2);
    g_assert_cmpfloat(lone_latency(design, "n[2,0]", "n[0,0] n[4,0]"), ==, 2 * STARTUP + trip(3));
    /* Along the row to a relay, and then up its column. */
    design.scheme = "two-phase";
    g_assert_cmpfloat(lone_latency(design, "n[0,0]", "n[3,0] n[3,4] n[4,4]"), ==,
                      2 * STARTUP + RECEIVE + trip(5) + 1 + trip(5));
}

static void test_software_at_zero_load(void)
{
    /* These four hosts are on one switch. */
    g_assert_cmpfloat(lone_latency((struct design){"fat_tree(8)", "unicast"}, "0", "1 2 3"), ==,
                      3 * STARTUP + trip(1));
    g_assert_cmpfloat(lone_latency((struct design){"fat_tree(8)", "binomial"}, "0", "1 2 3"), ==,
                      2 * (STARTUP + trip(1)) + RECEIVE);
}

static void test_headers(void)
{
    /* 63 addresses of 6 bits fill 6 flits of 64. */
    g_auto(bench) path = open_bench("mesh(8, 8)");
    assert_ok(weft_groups_add_broadcast(path.groups, "all", 0, &error));
    build_routers(&path, &(struct design){.scheme = "dual-path", .buffer = 16});
    weft_simulation_options options = multicasts(0, STARTUP, 1);
    double listed = run(&path, options, 0)->multicast_latency->mean;
    g_assert_cmpuint(path.simulation->header_flits, ==, 5);
    options.header_flits = 0;
    g_assert_cmpfloat(run(&path, options, 0)->multicast_latency->mean, ==, listed - 5);

    struct outcome refusal = WEFT("simulate", "mesh(4, 4)", "--multicast-size", "3", "--packet",
                                  "8", "--flit-bits", "8");
    assert_exits(refusal, 2, "--buffer 9");
}

/* One source with a fixed start-up is an M/D/1 queue, whose mean wait is S ρ / 2(1 - ρ). */
static void test_a_source_is_a_queue(void)
{
    g_auto(bench) b = open_bench("fat_tree(8)");
    add_group(&b, "0", "1 2");
    build_routers(&b, &(struct design){.scheme = "tree"});
    const weft_load_point *point = run(&b, multicasts(0.5 / STARTUP, STARTUP, 1000000), 0);
    g_assert_cmpint(point->status, ==, WEFT_STABLE);
    g_assert_cmpfloat_with_epsilon(point->multicast_latency->mean, 1.5 * STARTUP + trip(1), 2.5);
    g_assert_cmpfloat_with_epsilon(point->multicast_accepted * STARTUP, 0.5, 0.02);
    point = run(&b, multicasts(1.2 / STARTUP, STARTUP, 100000), 0);
    g_assert_cmpint(point->status, ==, WEFT_SATURATED);
    g_assert_cmpfloat_with_epsilon(point->multicast_accepted * STARTUP, 1, 0.01);
}

/* Three members can start more than one could. */
static void test_any_member_sends(void)
{
    g_auto(bench) b = open_bench("torus(4, 4)");
    add_group(&b, "", "0 6 11");
    g_assert_true(build_routers(&b, &(struct design){.scheme = "tree"}));
    const weft_load_point *point = run(&b, multicasts(2.0 / STARTUP, STARTUP, 60000), 0);
    g_assert_cmpint(point->status, ==, WEFT_STABLE);
    g_assert_cmpfloat_with_epsilon(point->multicast_accepted * STARTUP, 2, 0.15);
}

static void test_effect_on_unicast(void)
{
    g_auto(bench) b = open_bench("mesh(4, 4)");
    assert_ok(weft_groups_add_random(b.groups, 16, 8, 1, &error));
    build_routers(&b, &(struct design){.scheme = "tree"});
    weft_simulation_options options = multicasts(0.1, 10, 3000);
    const weft_load_point *point = run(&b, options, 0.2);
    weft_latency with = *point->latency, without = *point->without_multicast->latency;
    g_assert_cmpint(point->status, ==, WEFT_STABLE);
    g_assert_cmpfloat_with_epsilon(point->accepted, 0.2, 0.015);
    g_assert_cmpuint(with.packets, ==, without.packets);
    g_assert_cmpfloat(with.mean, >, without.mean + 1);
    options.multicast = false;
    g_assert_cmpfloat(run(&b, options, 0.2)->latency->mean, ==, without.mean);
}

static void test_copies_are_checked(void)
{
    g_auto(bench) b = open_bench("fat_tree(4)");
    add_group(&b, "0", "1 2 3");
    build_routers(&b, &(struct design){.scheme = "unicast"});
    weft_simulation_options options = multicasts(0, STARTUP, 1);
    b.plan->worms.items[2] = b.plan->worms.items[1];
    assert_fails(weft_simulate(b.simulator, &options, &b.simulation, &error), WEFT_SYSTEM,
                 "a copy too many");
    b.plan->worms.count--;
    assert_fails(weft_simulate(b.simulator, &options, &b.simulation, &error), WEFT_SYSTEM,
                 "missed a member");
}

static weft_load_status overload(const struct design *design, uint64_t seed, bool proven)
{
    g_auto(bench) b = open_bench(design->network);
    uint32_t endpoints = weft_network_counts(b.network)->endpoints;
    assert_ok(weft_groups_add_random(b.groups, endpoints, endpoints / 2, seed, &error));
    assert_ok(weft_groups_add_random(b.groups, endpoints, 3, seed + 100, &error));
    if (proven && g_str_equal(design->scheme, "tree") && !design->tokens && !design->switching &&
        !strstr(design->network, "kautz")) {
        add_group(&b, "", "0 3 5 7");
        add_group(&b, "", "1 2 6");
    }
    g_assert_cmpint(build_routers(&b, design), ==, proven);
    const weft_load_point *point = run(&b, multicasts(endpoints / 8.0, 0, proven ? 600 : 15000), 1);
    if (proven)
        g_assert_cmpuint(point->multicast_latency->packets, >, 0);
    return point->status;
}

/* The simulation itself fails unless every member gets one copy and the network empties. */
static void test_proven_plans_drain(void)
{
    static const char *const networks[] = {"mesh(4, 4)",  "torus(4, 4)",  "ring(8)",
                                           "fat_tree(4)", "hypercube(4)", "kautz(2, 3)"};
    for (size_t n = 0; n < G_N_ELEMENTS(networks); n++) {
        const struct design designs[] = {
            {networks[n], "tree", .vcs = SIZE_MAX, .buffer = 4},
            {networks[n], "tree", "central-buffer", .vcs = SIZE_MAX, .buffer = 4},
            {networks[n], "tree", "fully-buffered", .vcs = SIZE_MAX, .buffer = 4},
            {networks[n], "tree", "fully-buffered", .packet = 8},
            {networks[n], "unicast", .vcs = SIZE_MAX, .buffer = 2},
            {networks[n], "binomial", .vcs = SIZE_MAX, .buffer = 2},
        };
        for (size_t d = 0; d < G_N_ELEMENTS(designs); d++)
            g_assert_cmpint(overload(&designs[d], n, true), ==, WEFT_SATURATED);
    }
    static const struct design wormholes[] = {
        {"mesh(5, 4)", "dual-path"},
        {"mesh(5, 4)", "multi-path"},
        {"mesh(5, 4)", "column-path"},
        {"mesh(5, 4)", "two-phase"},
        {"fat_tree(4)", "tree", .tokens = true},
        {"fat_tree(4)", "path"},
        {"mesh(3, 3, hosts = 2)", "path"},
        {"kautz(2, 3)", "path"},
    };
    for (size_t i = 0; i < 3 * G_N_ELEMENTS(wormholes); i++) {
        struct design design = wormholes[i / 3];
        design.vcs = i % 3 ? SIZE_MAX : 0;
        design.packet = 8;
        design.buffer = 2;
        g_assert_cmpint(overload(&design, i, true), ==, WEFT_SATURATED);
    }
}

static void test_refused_plans_deadlock(void)
{
    static const struct design designs[] = {
        {"mesh(4, 4)", "tree", .switching = "wormhole", .vcs = 1, .packet = 8, .buffer = 2},
        {"mesh(4, 4)", "dual-path", .ejection = 1, .vcs = 2, .packet = 8, .buffer = 2},
        {"mesh(8, 8)", "dual-path", .classes = 1, .vcs = 2, .packet = 16, .buffer = 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++)
        g_assert_cmpint(overload(&designs[i], 1, false), ==, WEFT_DEADLOCK);
}

#define HEAVY_LOAD                                                                                 \
    "simulate", "mesh(8, 8)", "--multicast-size", "3", "--vcs", "2", "--multicast-rate", "1",      \
        "--startup", "0", "--load", "0.5", "--packet", "16", "--buffer", "2", "--warmup", "500",   \
        "--cycles", "2000"

static void test_command_deadlocks(void)
{
    static const char *const setups[][3] = {{"tree", "--switching", "wormhole"},
                                            {"dual-path", "--ejection", "1"},
                                            {"dual-path", "--classes", "1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(setups); i++) {
        const char *const *words = setups[i];
        json_t *refusal = WEFT_JSON(1, HEAVY_LOAD, "--scheme", words[0], words[1], words[2]);
        g_assert_true(json_is_false(json_at(refusal, "multicast.deadlock_free")));
        g_assert_cmpuint(json_array_size(json_at(refusal, "points")), ==, 0);
        json_t *result =
            WEFT_JSON(1, HEAVY_LOAD, "--scheme", words[0], words[1], words[2], "--unsafe");
        g_assert_cmpstr(string_at(result, "points.0.status"), ==, "deadlock");
        g_assert_cmpstr(string_at(result, "points.0.without_multicast.status"), !=, "deadlock");
        assert_contains(WEFT(HEAVY_LOAD, "--scheme", words[0], words[1], words[2], "--unsafe").out,
                        "DEADLOCK");
    }
    json_t *safe = WEFT_JSON(0, HEAVY_LOAD, "--scheme", "dual-path");
    g_assert_cmpstr(string_at(safe, "points.0.status"), ==, "saturated");
    g_assert_cmpfloat(number_at(safe, "multicast.gates.multicast_gates"), >, 0);
}

static void test_command_options(void)
{
    json_t *result = WEFT_JSON(0, "simulate", "ring(4)", "--multicast-size", "2", "--load", "0",
                               "--clock", "2GHz", "--startup", "1.5us", "--receive", "7");
    g_assert_cmpfloat(number_at(result, "multicast.startup"), ==, 3000);
    g_assert_cmpfloat(number_at(result, "multicast.receive"), ==, 7);
    g_assert_cmpfloat(number_at(result, "points.0.multicast.count"), ==, 4);
    assert_contains(WEFT("simulate", "ring(4)", "--scheme", "tree").err, "--multicast-size");
    assert_contains(WEFT("simulate", "ring(4)", "--multicast-size", "4").err, "from 1 to 3");
    assert_contains(
        WEFT("simulate", "ring(4)", "--multicast-size", "2", "--startup", "2 weeks").err, "200ns");
}

/* Every host is two channels from every other, and `unicast` sends a packet to each member. */
static void test_mixed_sizes(void)
{
    scratch_file("star.weft",
                 "network star { switch s\n host h[8]\n for i in 0..<8 { h[i] -- s } }\n");
    json_t *result =
        WEFT_JSON(0, "simulate", "star.weft", "--multicast-size=2", "--multicast-largest=6",
                  "--multicast-groups=100", "--scheme=unicast", "--load=0", "--startup=5");
    g_assert_cmpfloat(number_at(result, "multicast.startups"), ==, 6);
    g_assert_cmpfloat_with_epsilon(number_at(result, "multicast.channels"), 100 * 4 * 2, 100);
    g_assert_cmpfloat(number_at(result, "points.0.multicast.count"), ==, 100);
    assert_exits(WEFT("simulate", "star.weft", "--multicast-largest=6"), 2, "--multicast-size");
}

static void test_all_schemes(void)
{
    json_t *result = WEFT_JSON(0, "multicast", "fat_tree(8)", "--source", "0", "--to", "1", "2",
                               "3", "--scheme", "all", "--startup", "50", "--receive", "30");
    json_t *schemes = json_at(result, "schemes"), *skipped = json_at(result, "skipped"), *entry;
    size_t count = 0, i;
    while (weft_scheme_info(count).name)
        count++;
    g_assert_cmpuint(json_array_size(schemes), ==, 4);
    g_assert_cmpuint(json_array_size(skipped), ==, count - 4);
    assert_contains(string_at(skipped, "0.reason"), "mesh");
    json_array_foreach (schemes, i, entry) {
        double steps = number_at(entry, "steps");
        /* A path worm takes the channels to its three hosts in three cycles. */
        bool path = g_str_equal(string_at(entry, "scheme"), "path");
        g_assert_cmpfloat(number_at(entry, "latency"), ==,
                          number_at(entry, "startups") * STARTUP + steps * trip(1) +
                              (steps - 1) * RECEIVE + (path ? 2 : 0));
        g_assert_cmpint(number_at(entry, "gates.multicast_gates") > 0, ==,
                        path || g_str_equal(string_at(entry, "scheme"), "tree"));
    }
}

static double added_gates(const char *design, const char *option, const char *value)
{
    json_t *plain = WEFT_JSON(0, "gates", "mesh(3, 3)");
    json_t *result = WEFT_JSON(0, "gates", "mesh(3, 3)", "--multicast-groups", "4", "--replication",
                               design, option, value);
    double added = number_at(result, "multicast_gates");
    g_assert_cmpfloat(number_at(result, "network_gates"), ==,
                      number_at(plain, "network_gates") + added);
    return added;
}

static void test_gates(void)
{
    g_assert_cmpfloat(added_gates("forward-and-absorb", "--ejection", "3"), >,
                      added_gates("forward-and-absorb", "--ejection", "2"));
    g_assert_cmpfloat(added_gates("token-serialised", "--packet", "64"), >,
                      added_gates("unprotected-wormhole", "--packet", "64"));
    /* A flip-flop is four gates. */
    g_assert_cmpfloat(added_gates("central-buffer", "--queue", "64"), >,
                      added_gates("central-buffer", "--queue", "32") + 9 * 32 * 64 * 4);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/multicast/trees-at-zero-load", test_trees_at_zero_load);
    g_test_add_func("/multicast/software-at-zero-load", test_software_at_zero_load);
    g_test_add_func("/multicast/a-source-is-a-queue", test_a_source_is_a_queue);
    g_test_add_func("/multicast/any-member-sends", test_any_member_sends);
    g_test_add_func("/multicast/effect-on-unicast", test_effect_on_unicast);
    g_test_add_func("/multicast/paths-at-zero-load", test_paths_at_zero_load);
    g_test_add_func("/multicast/copies-are-checked", test_copies_are_checked);
    g_test_add_func("/multicast/headers", test_headers);
    g_test_add_func("/multicast/proven-plans-drain", test_proven_plans_drain);
    g_test_add_func("/multicast/refused-plans-deadlock", test_refused_plans_deadlock);
    g_test_add_func("/multicast/command-deadlocks", test_command_deadlocks);
    g_test_add_func("/multicast/command-options", test_command_options);
    g_test_add_func("/multicast/all-schemes", test_all_schemes);
    g_test_add_func("/multicast/gates", test_gates);
    g_test_add_func("/multicast/mixed-sizes", test_mixed_sizes);
    return g_test_run();
}
