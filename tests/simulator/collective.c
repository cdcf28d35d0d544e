/* Collectives in time: closed forms, and what every member sees over back-to-back episodes. */
#include "simulator/collectives/collective.h"

#include "simulator/engine/circuits.h"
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

/* Each design, and then the input-queued one with each other way to allocate its switch. */
static const struct variant {
    const char *router, *allocator;
    double speedup;
    bool short_pipeline;
    unsigned cycles; /* in a router */
} variants[] = {
    {"input-queued", .cycles = 4},
    {"fully-buffered", .cycles = 5},
    {"shuffle", .cycles = 4},
    {"central-buffer", .cycles = 4},
    {"output-queued", .cycles = 4},
    {"input-queued", .short_pipeline = true, .cycles = 2},
    {"input-queued", "islip", .cycles = 4},
    {"input-queued", "wavefront", .cycles = 4},
    {"input-queued", .speedup = 2, .cycles = 2},
};

/* A cycle is a nanosecond. */
static bench bench_of(const char *call, const struct variant *variant, size_t buffer, double gbps)
{
    bench set = {open_network(call)};
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.router = variant->router;
    options.allocator = variant->allocator;
    options.speedup = variant->speedup ? variant->speedup : options.speedup;
    options.lookahead = options.speculative = variant->short_pipeline;
    options.clock_ghz = 1;
    options.buffer_flits = buffer;
    options.link_gbps = gbps;
    assert_ok(weft_route(set.network, NULL, &set.table, &error));
    assert_ok(weft_simulator_create(set.table, &options, &set.simulator, &error));
    return set;
}

static bench bench_open(const char *call, size_t buffer, double gbps)
{
    return bench_of(call, variants, buffer, gbps);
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
    for (const struct variant *v = variants; v < variants + G_N_ELEMENTS(variants); v++) {
        g_auto(bench) set = bench_of("mesh(5, 5)", v, 16, 0);
        g_autoptr(weft_collective_timing) timing = time_of(&set, "allreduce", 20);
        g_assert_cmpfloat(timing->hardware->cycles, ==, 550 + (v->cycles + 1) * 9 + 2 + 19);
    }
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

/* The library checks every result, and audits the flits and credits of every run. */
static weft_collective_timing *time_under(const bench *set, const weft_collective_options *planning,
                                          const char *pattern, double load, size_t flits)
{
    g_autoptr(weft_collective) plan = NULL;
    g_autoptr(weft_traffic) traffic = NULL;
    assert_ok(weft_collective_plan(set->network, planning, &plan, &error));
    assert_ok(weft_traffic_open(set->network, pattern, NULL, &traffic, &error));
    weft_simulation_options background = WEFT_SIMULATION_OPTIONS_INIT;
    background.traffic = traffic;
    background.loads = &load;
    background.load_count = 1;
    background.warmup = background.cycles = 300;
    weft_collective_timing_options options = WEFT_COLLECTIVE_TIMING_OPTIONS_INIT;
    options.background = &background;
    options.algorithm = "binomial";
    options.flits = flits;
    options.repeat = 2;
    options.call_ns = options.write_ns = options.poll_ns = options.send_ns = options.receive_ns = 0;
    weft_collective_timing *timing;
    assert_ok(weft_collective_simulate(plan, set->simulator, &options, &timing, &error));
    g_assert_true(timing->under_load[0]->idle == timing->hardware);
    g_assert_true(timing->under_load[1]->idle == timing->software);
    g_assert_null(timing->under_load[2]);
    return timing;
}

static void test_full_load(void)
{
    static const char *const calls[] = {"mesh(3, 3)", "fat_tree(4)", "mdce(2)", "torus(4, 3)"};
    for (unsigned trial = 0; trial < 2 * G_N_ELEMENTS(variants); trial++) {
        unsigned kind = trial / 2, mix = trial + kind;
        g_auto(bench) set =
            bench_of(calls[trial % 4], &variants[kind], mix % 2 ? 1 : 8, mix % 5 ? 0 : 25);
        weft_collective_options planning = WEFT_COLLECTIVE_OPTIONS_INIT;
        planning.operation = weft_collective_operation_info(trial % 3).name;
        planning.shape = weft_collective_shape_info(kind % 3).name;
        g_autoptr(weft_collective_timing) timing =
            time_under(&set, &planning, "uniform", 1, trial % 3 == BARRIER ? 1 : 6);
        for (unsigned method = 0; method < 2; method++) {
            const weft_collective_under_load *point = timing->under_load[method];
            g_assert_cmpfloat(point->accepted, >, 0);
        }
        /* Software may starve, but hardware has its turns. */
        const weft_collective_under_load *hardware = timing->under_load[0];
        g_assert_cmpfloat(hardware->time->cycles, <=, 3 * hardware->idle->cycles);
    }
}

/* Hosts 0 and 1 of a crossbar reduce, while one host sends packets to another. */
static weft_collective_timing *time_beside(const struct variant *variant, const char *matrix,
                                           double load)
{
    g_auto(bench) set = bench_of("crossbar(4)", variant, 128, 0);
    weft_collective_options planning = WEFT_COLLECTIVE_OPTIONS_INIT;
    planning.operation = "allreduce";
    planning.members =
        (uint32_t[]){weft_endpoint_vertex(set.network, 0), weft_endpoint_vertex(set.network, 1)};
    planning.member_count = 2;
    return time_under(&set, &planning, scratch_file("matrix.csv", matrix), load, 500);
}

static void test_sharing_a_link(void)
{
    static const char same[] = "source,destination,rate\n0,1,1\n",
                      others[] = "source,destination,rate\n2,3,1\n";
    for (const struct variant *v = variants; v < variants + G_N_ELEMENTS(variants); v++) {
        /* If both want all of a link, each gets half. */
        g_autoptr(weft_collective_timing) full = time_beside(v, same, 1);
        const weft_collective_under_load *point = full->under_load[0];
        g_assert_cmpfloat_with_epsilon(point->time->cycles, 2 * 500, 60);
        g_assert_cmpfloat_with_epsilon(point->accepted, 0.5, 0.03);
        g_assert_cmpfloat(point->accepted_alone, >, 0.9);
        g_assert_cmpfloat(full->under_load[1]->accepted, <, full->under_load[1]->accepted_alone);

        /* If the packets want less, and buffers smooth their bursts, it gets all the rest. */
        g_autoptr(weft_collective_timing) light = time_beside(v, same, 0.25);
        point = light->under_load[0];
        g_assert_cmpfloat_with_epsilon(point->time->cycles * (1 - point->accepted), 500, 30);
        g_autoptr(weft_collective_timing) apart = time_beside(v, others, 0.25);
        for (unsigned method = 0; method < 2; method++) {
            point = light->under_load[method];
            g_assert_cmpfloat(point->time->cycles, >, 1.1 * point->idle->cycles);
            g_assert_cmpfloat(point->latency, >, point->latency_alone);
            point = apart->under_load[method];
            g_assert_cmpfloat(point->time->cycles, ==, point->idle->cycles);
            g_assert_cmpfloat(point->latency, ==, point->latency_alone);
            g_assert_cmpfloat(point->accepted, ==, point->accepted_alone);
        }
    }
}

/* A circuit on every link, each as busy as it can be. */
struct flood {
    struct circuit_user user;
    struct run *run;
    uint64_t written[64], read[64];
};

static void flood_has_read(struct circuit_user *user, uint32_t circuit, uint64_t word)
{
    struct flood *flood = (struct flood *)user;
    g_assert_cmpuint(word, ==, flood->read[circuit]++);
    circuits_set_alarm(flood->run, flood->run->now + 1, 2 * circuit);
}

static void flood_has_written(struct circuit_user *user, uint32_t circuit)
{
    struct flood *flood = (struct flood *)user;
    flood->written[circuit]++;
    circuits_set_alarm(flood->run, flood->run->now + 1, 2 * circuit + 1);
}

static void flood_wake(struct circuit_user *user, uint32_t subject)
{
    struct flood *flood = (struct flood *)user;
    if (subject % 2)
        circuit_write(flood->run, subject / 2, flood->written[subject / 2]);
    else
        circuit_read(flood->run, subject / 2);
}

/* A credit goes back for each flit that leaves an input, so no link may bring two in a cycle. */
static void check_credits_due(const struct run *run)
{
    static const enum arrival_kind kinds[] = {ROUTER_CREDITS, SOURCE_CREDITS, CIRCUIT_CREDITS};
    uint32_t bits = run->simulator->vc_bits, first_circuit = run->simulator->link_count << bits;
    bool seen[64] = {0};
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        const arrivals *due = &run->wheel[wheel_list(run->now, kinds[k]) & run->wheel_mask];
        FOR_EACH_ARRIVAL (credit, due) {
            uint32_t link =
                credit->vc < first_circuit ? credit->vc >> bits : credit->vc - first_circuit;
            g_assert_false(seen[link]);
            seen[link] = true;
        }
    }
}

static void check_ports(const struct variant *variant)
{
    g_auto(bench) set = bench_of("mesh(3, 3)", variant, 8, 0);
    uint32_t links = set.simulator->link_count, outputs[64];
    for (uint32_t link = 0; link < links; link++)
        outputs[link] = link;
    struct flood flood = {{flood_has_read, flood_has_written, flood_wake, outputs, links, 1000}};
    g_autoptr(traffic_offer) offer = NULL;
    assert_ok(offer_create(set.simulator, &(weft_simulation_options){0}, &offer, &error));
    g_autofree struct workload *workload = offer_workload(offer, 1, 1);
    workload->open_loop = false;
    workload->circuits = &flood.user;
    assert_ok(run_create(set.simulator, workload, 4, 1, &flood.run, &error));
    g_autoptr(simulator_run) run = flood.run;
    for (uint32_t subject = 0; subject < 2 * links; subject++)
        circuits_set_alarm(run, 0, subject);
    bool reads_many = g_str_equal(variant->router, "output-queued");
    while (run->now < 600) {
        uint64_t before[64];
        for (uint32_t link = 0; link < links; link++)
            before[link] = run->transmitters[link].flits + flood.written[link];
        g_assert_cmpint(run_advance(run, run->now + 1), ==, RUN_PAUSED);
        for (uint32_t link = 0; link < links; link++)
            g_assert_cmpuint(run->transmitters[link].flits + flood.written[link], <=,
                             before[link] + 1);
        if (!reads_many)
            check_credits_due(run);
    }
    assert_ok(run_audit(run, &error));
    for (uint32_t link = 0; link < links; link++) {
        g_assert_cmpuint(flood.read[link], >, 600 / 2 - 10);
        g_assert_cmpuint(run->transmitters[link].flits, >, 0);
    }
}

/* Links and the switch's inputs serve a flit a cycle, of which circuits can count on half. */
static void test_ports_are_shared(void)
{
    for (size_t v = 0; v < G_N_ELEMENTS(variants); v++) {
        if (!variants[v].speedup)
            check_ports(&variants[v]);
    }
}

/* Along a line each router halves the share of those behind it, so the far end hardly sends. */
static void test_starved_software(void)
{
    g_autoptr(GString) matrix = g_string_new("source,destination,rate\n");
    for (unsigned source = 1; source < 20; source++)
        g_string_append_printf(matrix, "%u,0,1\n", source);
    json_t *result = WEFT_JSON(0, "collective", "barrier", "mesh(20, 1)", "--technology=chip",
                               "--load=1", "--warmup=500", "--cycles=500", "--traffic",
                               scratch_file("line.csv", matrix->str));
    g_assert_cmpfloat(number_at(result, "background.points.0.slowdown"), <, 1.5);
    assert_contains(string_at(result, "background.points.1.left_out"), "starved");
}

static void test_background_options(void)
{
#define REDUCE "collective", "allreduce", "mesh(3, 3)", "--technology=chip", "--flits=64"
    json_t *idle = WEFT_JSON(0, REDUCE);
    json_t *loaded = WEFT_JSON(0, REDUCE, "--load=0.3", "--warmup=500", "--cycles=2000");
    g_assert_null(json_object_get(idle, "background"));
    g_assert_true(
        json_equal(json_object_get(idle, "hardware"), json_object_get(loaded, "hardware")));
    g_assert_cmpfloat(number_at(loaded, "background.points.0.idle_cycles"), ==,
                      number_at(idle, "hardware.cycles"));
    g_assert_cmpfloat(number_at(loaded, "background.points.0.slowdown"), >, 1);
    g_assert_cmpstr(string_at(loaded, "background.points.1.algorithm"), ==,
                    string_at(idle, "software.algorithm"));
    g_assert_cmpfloat_with_epsilon(number_at(loaded, "background.points.1.accepted_alone"), 0.3,
                                   0.06);
    assert_exits(WEFT(REDUCE, "--traffic=transpose"), 2, "--load");
    assert_exits(WEFT(REDUCE, "--load=3"), 2, "at most 1");
    const char *trace = scratch_file("trace.csv", "cycle,source,destination\n0,0,1\n");
    assert_exits(WEFT(REDUCE, "--load=0.1", "--traffic", trace), 2, "a trace has none");
#undef REDUCE
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/collective/episodes", test_episodes);
    g_test_add_func("/collective/hardware-times", test_hardware_times);
    g_test_add_func("/collective/software-times", test_software_times);
    g_test_add_func("/collective/long-ring", test_long_ring_is_left_out);
    g_test_add_func("/collective/full-load", test_full_load);
    g_test_add_func("/collective/sharing-a-link", test_sharing_a_link);
    g_test_add_func("/collective/ports-are-shared", test_ports_are_shared);
    g_test_add_func("/collective/starved-software", test_starved_software);
    g_test_add_func("/collective/background-options", test_background_options);
    return g_test_run();
}
