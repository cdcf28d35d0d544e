/* Collectives in time: closed forms, and what every member sees over back-to-back episodes. */
#include "simulator/collectives/collective.h"

#include "tests/support/support.h"

enum {
    EPISODES = 6,
    METHODS = 5,
};

typedef struct bench {
    weft_network *network;
    weft_table *table;
    weft_simulator *simulator;
} bench;

static void bench_clear(bench *set)
{
    weft_simulator_destroy(set->simulator);
    weft_table_destroy(set->table);
    weft_network_destroy(set->network);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench, bench_clear)

/* A cycle is a nanosecond. */
static bench bench_open(const char *call, size_t buffer, double gbps)
{
    bench set = {open_network(call)};
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.clock_ghz = 1;
    options.buffer_flits = buffer;
    options.link_gbps = gbps;
    assert_ok(weft_route(set.network, NULL, &set.table, &error));
    assert_ok(weft_simulator_create(set.table, &options, &set.simulator, &error));
    return set;
}

struct witness {
    struct episode_listener listener;
    const weft_collective *plan;
    size_t flits;
    const char *algorithm;
    int method;
    struct {
        uint64_t first_entry, last_entry, first_exit, last_exit, stays;
    } seen[METHODS][EPISODES];
};

static void note_stay(struct episode_listener *listener, const struct member_episode *part)
{
    struct witness *witness = (struct witness *)listener;
    witness->method += part->algorithm != witness->algorithm;
    witness->algorithm = part->algorithm;
    __auto_type seen = &witness->seen[witness->method][part->episode];
    bool first = !seen->stays++;
    seen->first_entry = first ? part->entered : MIN(seen->first_entry, part->entered);
    seen->first_exit = first ? part->left : MIN(seen->first_exit, part->left);
    seen->last_entry = MAX(seen->last_entry, part->entered);
    seen->last_exit = MAX(seen->last_exit, part->left);
    enum collective_operation operation = witness->plan->operation;
    for (uint32_t word = 0; operation != BARRIER && word < witness->flits; word++) {
        uint64_t sum = contribution(0, part->episode, word);
        for (uint32_t rank = 1; operation == ALLREDUCE && rank < witness->plan->summary.members;
             rank++)
            sum += contribution(rank, part->episode, word);
        g_assert_cmpuint(part->result[word], ==, sum);
    }
}

static void check_episodes(const bench *set, const weft_collective_options *planning,
                           struct random *random)
{
    g_autoptr(weft_collective) plan = NULL;
    g_autoptr(weft_collective_timing) timing = NULL;
    assert_ok(weft_collective_plan(set->network, planning, &plan, &error));
    g_assert_cmpint(plan->summary.deadlock_free, ==, WEFT_PROVEN);
    weft_collective_timing_options options = WEFT_COLLECTIVE_TIMING_OPTIONS_INIT;
    options.repeat = EPISODES;
    options.flits = plan->operation == BARRIER ? 1 : 1 + random_below(random, 20);
    options.skew_ns = random_below(random, 2) ? 3000 : 40;
    options.call_ns = options.write_ns = options.poll_ns = random_below(random, 3);
    options.send_ns = options.receive_ns = random_below(random, 3);
    struct witness witness = {{note_stay}, plan, options.flits, .method = -1};
    assert_ok(
        collective_simulate(plan, set->simulator, &options, &witness.listener, &timing, &error));
    g_assert_cmpint(witness.method, ==, plan->operation == BARRIER ? 4 : 1 + plan->operation);
    for (int method = 0; method <= witness.method; method++) {
        double total = 0;
        for (unsigned e = 0; e < EPISODES; e++) {
            __auto_type seen = &witness.seen[method][e];
            g_assert_cmpuint(seen->stays, ==, plan->summary.members);
            g_assert_true(plan->operation == BROADCAST || seen->first_exit >= seen->last_entry);
            total += (double)(seen->last_exit - seen->last_entry);
        }
        __auto_type start = &witness.seen[method][0];
        g_assert_cmpuint(start->last_entry, ==, witness.seen[0][0].last_entry);
        g_assert_true(plan->summary.members < 5 || start->first_entry < start->last_entry);
        g_assert_cmpfloat((method ? timing->algorithms[method - 1] : timing->hardware)->cycles, ==,
                          total / EPISODES);
    }
}

static void test_episodes(void)
{
    static const char *const calls[] = {"mesh(5, 3)",           "torus(4, 4)",
                                        "fat_tree(4)",          "mdce(2)",
                                        "hmdce(2, 2, ccc = 0)", "jellyfish(10, 3, 2)"};
    struct random random = {1};
    for (size_t c = 0; c < G_N_ELEMENTS(calls); c++) {
        g_auto(bench) set = bench_open(calls[c], c % 2 ? 1 : 8, c % 3 ? 0 : 25);
        uint32_t count = set.network->endpoint_limit;
        g_autofree uint32_t *members = g_new(uint32_t, count);
        for (uint32_t e = 0; e < count; e++)
            members[e] = weft_endpoint_vertex(set.network, e);
        for (unsigned trial = 0; trial < 27; trial++) {
            random_shuffle(&random, members, count, count);
            weft_collective_options options = WEFT_COLLECTIVE_OPTIONS_INIT;
            options.operation = weft_collective_operation_info(trial % 3).name;
            options.shape = weft_collective_shape_info(trial / 3 % 3).name;
            options.members = members;
            options.member_count = trial < 9 ? count : 1 + random_below(&random, MIN(count, 13));
            if (trial % 3 == BROADCAST && trial % 2)
                options.source = members[0];
            check_episodes(&set, &options, &random);
        }
    }
}

static weft_collective_timing *time_of(const bench *set, const char *operation, size_t flits)
{
    weft_collective_options planning = WEFT_COLLECTIVE_OPTIONS_INIT;
    weft_collective_timing_options options = WEFT_COLLECTIVE_TIMING_OPTIONS_INIT;
    planning.operation = operation;
    options.flits = flits;
    g_autoptr(weft_collective) plan = NULL;
    weft_collective_timing *timing;
    assert_ok(weft_collective_plan(set->network, &planning, &plan, &error));
    assert_ok(weft_collective_simulate(plan, set->simulator, &options, &timing, &error));
    return timing;
}

static double hardware_cycles(const char *call, size_t buffer, double gbps, const char *operation,
                              size_t flits)
{
    g_auto(bench) set = bench_open(call, buffer, gbps);
    g_autoptr(weft_collective_timing) timing = time_of(&set, operation, flits);
    return timing->hardware->cycles;
}

/* A flit takes 5R + 2 cycles through R routers, and a member pays 50 + 200 + 300. */
static void test_hardware_times(void)
{
    g_assert_cmpfloat(hardware_cycles("mesh(5, 5)", 8, 0, "barrier", 1), ==, 550 + 5 * 9 + 2);
    g_assert_cmpfloat(hardware_cycles("fat_tree(4)", 8, 0, "barrier", 1), ==, 550 + 5 * 5 + 2);
    g_assert_cmpfloat(hardware_cycles("mesh(5, 5)", 8, 0, "allreduce", 100), ==, 597 + 99);
    g_assert_cmpfloat(hardware_cycles("mesh(5, 5)", 8, 0, "broadcast", 100), ==, 577 + 99);
    /* With one slot, a flit for every credit's round trip of 8 cycles. */
    g_assert_cmpfloat(hardware_cycles("mesh(5, 5)", 1, 0, "broadcast", 10), ==, 577 + 9 * 8);
    /* At a quarter of the rate, 3 more cycles on each of two links, and 4 for each further flit. */
    g_assert_cmpfloat(hardware_cycles("crossbar(4)", 8, 16, "allreduce", 10), ==, 557 + 6 + 36);
}

static void test_software_times(void)
{
    g_auto(bench) set = bench_open("crossbar(16)", 8, 0);
    g_autoptr(weft_collective_timing) timing = time_of(&set, "barrier", 1);
    static const struct {
        const char *name;
        unsigned chain, messages;
    } expected[] = {
        {"dissemination", 4, 64},
        {"binomial", 8, 30},
        {"recursive-doubling", 4, 64},
        {"ring", 30, 30},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_assert_cmpstr(timing->algorithms[i]->algorithm, ==, expected[i].name);
        g_assert_cmpfloat(timing->algorithms[i]->cycles, ==, 50 + expected[i].chain * 1007);
        g_assert_cmpuint(timing->algorithms[i]->messages, ==, expected[i].messages);
    }
    g_assert_true(timing->software == timing->algorithms[0]);
    g_autoptr(weft_collective_timing) large = time_of(&set, "allreduce", 16384);
    g_assert_cmpstr(large->software->algorithm, ==, "ring");
}

static void test_long_ring_is_left_out(void)
{
    json_t *result = WEFT_JSON(0, "collective", "barrier", "leaf_spine(40, 1, 40)");
    assert_contains(string_at(result, "software.algorithms.3.left_out"), "--software");
    result = WEFT_JSON(0, "collective", "barrier", "leaf_spine(40, 1, 40)", "--software", "ring");
    g_assert_cmpfloat(number_at(result, "software.messages"), ==, 2 * 1599);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/collective/episodes", test_episodes);
    g_test_add_func("/collective/hardware-times", test_hardware_times);
    g_test_add_func("/collective/software-times", test_software_times);
    g_test_add_func("/collective/long-ring", test_long_ring_is_left_out);
    return g_test_run();
}
