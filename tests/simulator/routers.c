/* What sets the routers with buffers inside the switch apart. */
#include "simulator/engine/run.h"
#include "tests/simulator/rmat.h"
#include "tests/support/support.h"

#include <math.h>

/** The first `senders` endpoints each have `each` packets ready at cycle 0. Packet i is sent by
 * endpoint i % senders, so a row of `destinations` is what they all show together. */
typedef struct flood {
    struct workload workload;
    uint32_t senders, each, flits;
    uint32_t *destinations, *sent;
    uint64_t *arrivals;
    uint64_t ended;  /* the last arrival */
    double accepted; /* flits a cycle in all, between the two cycles given to run_flood() */
} flood;

static bool take(struct workload *workload, uint32_t endpoint, uint64_t now,
                 struct message *message)
{
    (void)now;
    flood *self = (flood *)workload;
    message->created = NEVER;
    if (endpoint >= self->senders || self->sent[endpoint] == self->each)
        return false;
    uint32_t index = self->sent[endpoint]++ * self->senders + endpoint;
    *message = (struct message){0, self->destinations[index], self->flits, index};
    return true;
}

static void deliver(struct workload *workload, const struct packet *packet, uint64_t now)
{
    flood *self = (flood *)workload;
    self->arrivals[packet->message.tag] = self->ended = now;
}

/* To destinations drawn evenly from the first `receivers`. */
static flood *flood_create(uint32_t senders, uint32_t each, uint32_t receivers)
{
    flood *self = g_new(flood, 1);
    size_t count = (size_t)senders * each;
    *self = (flood){{take, deliver},
                    senders,
                    each,
                    .destinations = g_new(uint32_t, count),
                    .sent = g_new(uint32_t, senders),
                    .arrivals = g_new(uint64_t, count)};
    struct random random = {1};
    for (size_t i = 0; i < count; i++)
        self->destinations[i] = random_below(&random, receivers);
    return self;
}

static void flood_destroy(flood *self)
{
    g_free(self->destinations);
    g_free(self->sent);
    g_free(self->arrivals);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(flood, flood_destroy)

static weft_simulator_options options_for(const char *router, size_t queue_depth)
{
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.router = router;
    options.queue_depth = queue_depth;
    return options;
}

/* With `until` NEVER, runs until all has arrived. */
static void run_flood(flood *self, const char *name, weft_simulator_options options, uint64_t from,
                      uint64_t until)
{
    g_autoptr(weft_network) network = open_network(name);
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_simulator) simulator = NULL;
    g_autoptr(simulator_run) run = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    assert_ok(weft_simulator_create(table, &options, &simulator, &error));
    self->flits = simulator->setup.packet_flits;
    memset(self->sent, 0, self->senders * sizeof *self->sent);
    assert_ok(run_create(simulator, &self->workload, self->flits, 1, &run, &error));
    g_assert_cmpint(run_advance(run, from), ==, RUN_PAUSED);
    uint64_t before = run->flits_delivered;
    g_assert_cmpint(run_advance(run, until), ==, until == NEVER ? RUN_FINISHED : RUN_PAUSED);
    assert_ok(run_audit(run, &error));
    self->accepted = (double)(run->flits_delivered - before) / (until - from);
}

static uint64_t time_flood(flood *self, const char *name, weft_simulator_options options)
{
    run_flood(self, name, options, 0, NEVER);
    return self->ended;
}

/* Flits a cycle for each endpoint, under uniform traffic at full load. */
static double accepted(const char *name, uint32_t endpoints, weft_simulator_options options,
                       uint64_t cycles)
{
    g_autoptr(flood) self = flood_create(endpoints, 2 * cycles + 1, endpoints);
    run_flood(self, name, options, cycles, 2 * cycles);
    return self->accepted / endpoints;
}

static const struct {
    const char *name;
    unsigned cycles;
} routers[] = {{"fully-buffered", 5}, {"output-queued", 4}, {"shuffle", 4}};

/* Seven links, two more for the endpoints, and eight routers. */
static void test_zero_load(void)
{
    for (size_t r = 0; r < G_N_ELEMENTS(routers); r++) {
        weft_simulator_options options = options_for(routers[r].name, SIZE_MAX);
        g_autoptr(flood) self = flood_create(1, 1, 1);
        self->destinations[0] = 7;
        for (options.packet_flits = 1; options.packet_flits <= 8; options.packet_flits++) {
            g_assert_cmpuint(time_flood(self, "mesh(8, 1)", options), ==,
                             1 + 9 + 8 * routers[r].cycles + options.packet_flits - 1);
        }
    }
}

/* Eight senders keep one link full, and finish together. */
static void test_shared_output(void)
{
    for (size_t r = 0; r < G_N_ELEMENTS(routers); r++) {
        for (size_t depth = 8; depth <= 64; depth *= 8) {
            weft_simulator_options options = options_for(routers[r].name, depth);
            options.packet_flits = 4;
            g_autoptr(flood) self = flood_create(8, 200, 1);
            uint64_t ended = time_flood(self, "crossbar(8)", options);
            g_assert_cmpuint(ended, ==, 3 + routers[r].cycles + 8 * 200 * 4 - 1);
            for (uint32_t i = 8 * 199; i < 8 * 200; i++)
                g_assert_cmpfloat(self->arrivals[i], >, 0.97 * ended);
        }
    }
}

/* A crosspoint's credit is back after 4 cycles, so a shallower one slows a lone packet. */
static void test_crosspoint_credits(void)
{
    for (size_t depth = 1; depth <= 5; depth++) {
        weft_simulator_options options = options_for("fully-buffered", depth);
        options.packet_flits = 2000;
        g_autoptr(flood) self = flood_create(1, 1, 1);
        run_flood(self, "crossbar(2)", options, 200, 1400);
        g_assert_cmpfloat_with_epsilon(self->accepted, MIN(depth / 4.0, 1), 1e-9);
    }
}

static void test_fat_tree(void)
{
    weft_simulator_options options = options_for("fully-buffered", SIZE_MAX);
    options.vcs = 3;
    options.buffer_flits = 128;
    g_assert_cmpfloat(accepted("fat_tree(16, 2)", 128, options, 1500), >, 0.95);
    options.router = "input-queued";
    g_assert_cmpfloat(accepted("fat_tree(16, 2)", 128, options, 500), <, 0.8);
}

/* With one VC, where a FIFO switch gives 0.59 at best. */
static void test_ideal_switch(void)
{
    weft_simulator_options options = options_for("output-queued", SIZE_MAX);
    options.vcs = options.packet_flits = 1;
    for (options.buffer_flits = 6; options.buffer_flits <= 60; options.buffer_flits *= 10)
        g_assert_cmpfloat(accepted("crossbar(64)", 64, options, 1000), >, 0.97);
}

/* Each output is a queue that serves a packet a cycle, so its arrivals decide when it ends. */
static uint64_t ideal_time(const flood *self, uint32_t lanes)
{
    g_autofree uint64_t *busy_until = g_new0(uint64_t, lanes);
    uint64_t last = 0;
    for (uint32_t i = 0; i < self->senders * self->each; i++) {
        uint64_t *lane = &busy_until[self->destinations[i]];
        *lane = MAX(*lane, i / self->senders) + 1;
        last = MAX(last, *lane);
    }
    return last;
}

enum {
    SENDERS = 8,
    LANES = 16,
    /* What a lone flit takes through one switch, less its own cycle. */
    PIPELINE = 6,
};

static void test_unfilled_queues(void)
{
    g_autoptr(flood) self = flood_create(LANES, 500, LANES);
    weft_simulator_options options = options_for("shuffle", SIZE_MAX);
    options.packet_flits = 1;
    g_assert_cmpuint(time_flood(self, "crossbar(16)", options), ==,
                     ideal_time(self, LANES) + PIPELINE);
    options.router = "output-queued";
    g_assert_cmpuint(time_flood(self, "crossbar(16)", options), ==,
                     ideal_time(self, LANES) + PIPELINE);
}

static double shuffled_a_cycle(flood *self, size_t depth)
{
    return (double)SENDERS * self->each /
           (time_flood(self, "crossbar(16)", options_for("shuffle", depth)) - PIPELINE);
}

/* A lane takes its part of a batch once the entry `depth` before it has gone, and the next batch
 * forms in the cycle after the last lane has. */
static uint64_t batched_time(const flood *self, uint32_t depth)
{
    g_autofree uint64_t *gone_at = g_new0(uint64_t, (size_t)LANES * (depth + self->each));
    uint32_t entries[LANES] = {0};
    uint64_t formed = 0, last = 0;
    for (uint32_t row = 0; row < self->each; row++) {
        uint32_t tuples[LANES] = {0};
        for (uint32_t i = 0; i < SENDERS; i++)
            tuples[self->destinations[row * SENDERS + i]]++;
        uint64_t all_taken = formed;
        for (uint32_t lane = 0; lane < LANES; lane++) {
            if (!tuples[lane])
                continue;
            uint64_t *window = &gone_at[lane * (depth + self->each) + entries[lane]++];
            uint64_t taken = MAX(formed, window[0]);
            window[depth] = MAX(taken, window[depth - 1]) + tuples[lane];
            all_taken = MAX(all_taken, taken);
            last = MAX(last, window[depth]);
        }
        formed = all_taken + 1;
    }
    return last;
}

static void test_shuffle_with_queues(void)
{
    g_autoptr(flood) self = flood_create(SENDERS, 4000, LANES);
    g_assert_cmpfloat(shuffled_a_cycle(self, SIZE_MAX), >, 7.8);
    for (uint32_t depth = 1; depth <= 3; depth++) {
        weft_simulator_options options = options_for("shuffle", depth);
        options.vcs = 1;
        g_assert_cmpuint(time_flood(self, "crossbar(16)", options), ==,
                         batched_time(self, depth) + PIPELINE);
    }
}

/* A batch takes as many cycles as its fullest lane has tuples. With one VC, a batch is a row. */
static void test_shuffle_without_queues(void)
{
    g_autoptr(flood) self = flood_create(SENDERS, 4000, LANES);
    uint64_t cycles = 0;
    for (uint32_t row = 0; row < self->each; row++) {
        uint32_t tuples[LANES] = {0}, most = 0;
        for (uint32_t i = row * SENDERS; i < (row + 1) * SENDERS; i++) {
            tuples[self->destinations[i]]++;
            most = MAX(most, tuples[self->destinations[i]]);
        }
        cycles += most;
    }
    weft_simulator_options options = options_for("shuffle", 0);
    options.vcs = 1;
    g_assert_cmpuint(time_flood(self, "crossbar(16)", options), ==, cycles + PIPELINE);
    g_assert_cmpfloat_with_epsilon(shuffled_a_cycle(self, 0), 3.88, 0.05);
}

/* All but the last sender start by filling lane 0. That one is held up although its own lane is
 * idle: it cannot be more than the queue's depth ahead of the batch that lane 0 is handing on. */
static void test_full_lane_stalls_batch(void)
{
    g_autoptr(flood) self = flood_create(SENDERS, 100, 1);
    for (uint32_t row = 0; row < self->each; row++)
        self->destinations[row * SENDERS + SENDERS - 1] = 1;
    time_flood(self, "crossbar(16)", options_for("shuffle", 10));
    g_assert_cmpfloat_with_epsilon(self->arrivals[SENDERS * self->each - 1],
                                   (self->each - 10) * (SENDERS - 1), 2 * SENDERS);
}

/* No switch can finish before the hottest lane does. */
static void test_skewed_graph(void)
{
    g_autoptr(flood) self = flood_create(SENDERS, 2000, 1);
    struct random random = {1};
    uint32_t tuples[LANES] = {0}, hottest = 0;
    for (uint32_t i = 0; i < SENDERS * self->each; i++) {
        uint32_t lane = self->destinations[i] = rmat_edge(&random, 12).to % LANES;
        tuples[lane]++;
        hottest = MAX(hottest, tuples[lane]);
    }
    double ceiling = (double)SENDERS * self->each / hottest;
    g_assert_cmpfloat_with_epsilon(ceiling, 1 / pow(0.76, 4), 0.1);
    double with_queues = shuffled_a_cycle(self, SIZE_MAX);
    g_assert_cmpfloat(with_queues, <=, ceiling);
    g_assert_cmpfloat(with_queues, >, 0.99 * ceiling);
    g_assert_cmpfloat(shuffled_a_cycle(self, 0), <, 0.92 * ceiling);
}

/* 16 ports, each with 4 VCs of 8 flits of 64 bits. */
static void test_storage(void)
{
    static const struct {
        const char *router;
        size_t depth, flits;
    } cases[] = {
        {"fully-buffered", SIZE_MAX, 16 * 16 * 4 * 8},
        {"output-queued", 100, 16 * 100},
        {"shuffle", SIZE_MAX, 16 * 128 * 16},
        {"shuffle", 0, 16 * 4},
    };
    g_autoptr(weft_network) network = open_network("crossbar(16)");
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        weft_simulator_options options = options_for(cases[i].router, cases[i].depth);
        g_autoptr(weft_simulator) simulator = NULL;
        assert_ok(weft_simulator_create(table, &options, &simulator, &error));
        g_assert_cmpuint(simulator->storage.buffer_bits, ==, (16 * 4 * 8 + cases[i].flits) * 64);
        g_assert_cmpuint(simulator->storage.routing_bits, ==, 64 * 4 + 64 * 6);
    }
}

static void test_too_many_crosspoints(void)
{
    g_autoptr(weft_network) network = open_network("crossbar(1500)");
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_simulator) simulator = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    weft_simulator_options options = options_for("fully-buffered", SIZE_MAX);
    options.vcs = 64;
    assert_fails(weft_simulator_create(table, &options, &simulator, &error), WEFT_LIMIT,
                 "144000000 crosspoint buffers");
}

/* The two share only their arbiters. */
static void test_unicast_among_forks(void)
{
    for (unsigned variant = 0; variant < 8; variant++) {
        g_autoptr(flood) plain = flood_create(16, 40, 16), forked = flood_create(16, 40, 16);
        weft_simulator_options options = options_for("input-queued", SIZE_MAX);
        options.packet_flits = 1 + variant % 5;
        options.lookahead = variant & 1;
        options.speculative = variant & 2;
        options.switching = variant & 4 ? "cut-through" : "wormhole";
        options.vcs = 2 + variant % 3;
        options.router_delay = variant / 6;
        run_flood(plain, "torus(4, 4)", options, 0, NEVER);
        options.router = "central-buffer";
        run_flood(forked, "torus(4, 4)", options, 0, NEVER);
        size_t size = sizeof *plain->arrivals * 16 * 40;
        g_assert_cmpmem(plain->arrivals, size, forked->arrivals, size);
    }
}

static weft_simulator_options allocating(const char *allocator, size_t vcs, double speedup)
{
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.allocator = allocator;
    options.vcs = vcs;
    options.speedup = speedup;
    options.packet_flits = 1;
    options.lookahead = options.speculative = true;
    return options;
}

/* With one queue at each input, two ports carry 3/4 of a flit in each step (Karol, Hluchyj and
 * Morgan). Any number carry over half, so twice the speed fills the links. */
static void test_head_of_line(void)
{
    weft_simulator_options options = allocating(NULL, 1, 1);
    options.buffer_flits = 256;
    g_assert_cmpfloat_with_epsilon(accepted("crossbar(2)", 2, options, 8000), 0.75, 0.01);
    options.speedup = 1.2;
    g_assert_cmpfloat_with_epsilon(accepted("crossbar(2)", 2, options, 8000), 0.9, 0.015);
    options.speedup = 2;
    g_assert_cmpfloat(accepted("crossbar(8)", 8, options, 2000), >, 0.97);

    /* A packet that holds an output's only VC has no rival for the switch. */
    options.speculative = false;
    double separable = accepted("crossbar(8)", 8, options, 500);
    for (size_t i = 0; (options.allocator = weft_allocator_info(i).name); i++)
        g_assert_cmpfloat(accepted("crossbar(8)", 8, options, 500), ==, separable);
}

/* Enough VCs stand for a queue to each output. iSLIP's arbiters then fall out of step with each
 * other, and it carries everything in one iteration (McKeown), as any maximal matching does. */
static void test_many_queues(void)
{
    g_assert_cmpfloat(accepted("crossbar(4)", 4, allocating("islip", 64, 1), 2000), >, 0.95);
    g_assert_cmpfloat(accepted("crossbar(4)", 4, allocating("wavefront", 64, 1), 2000), >, 0.95);
    weft_simulator_options options = allocating("islip", 8, 1);
    double once = accepted("crossbar(16)", 16, options, 1000);
    options.iterations = 4;
    g_assert_cmpfloat(accepted("crossbar(16)", 16, options, 1000), >, once + 0.05);
}

/* The stages take less time, but a link still carries a flit a cycle. */
static void test_speedup_at_zero_load(void)
{
    g_autoptr(flood) self = flood_create(1, 1, 1);
    self->destinations[0] = 7;
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    for (unsigned speedup = 1; speedup <= 4; speedup *= 2) {
        options.speedup = speedup;
        g_assert_cmpuint(time_flood(self, "mesh(8, 1)", options), ==, 1 + 9 + 8 * 4 / speedup + 3);
    }
}

static void test_allocators_refused(void)
{
    g_autoptr(weft_network) network = open_network("mesh(2, 2)");
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    static const struct {
        const char *router, *allocator;
        size_t iterations;
        double speedup;
        const char *message;
    } cases[] = {
        {"fully-buffered", "islip", .message = "--allocator does not apply to fully-buffered"},
        {"central-buffer", .speedup = 2, .message = "--speedup does not apply to central-buffer"},
        {NULL, "wavefront", 2, .message = "the wavefront allocator does not iterate"},
        {.speedup = 1.234, .message = "at most two decimals"},
        {.speedup = 0.5, .message = "from 1 to 16"},
        {.allocator = "maximal", .message = "allocator"},
    };
    weft_error error;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        weft_simulator_options options = options_for(cases[i].router, SIZE_MAX);
        options.allocator = cases[i].allocator;
        options.iterations = cases[i].iterations;
        options.speedup = cases[i].speedup;
        g_autoptr(weft_simulator) simulator = NULL;
        g_assert_cmpint(weft_simulator_create(table, &options, &simulator, &error), !=, WEFT_OK);
        assert_contains(error.message, cases[i].message);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/routers/zero-load", test_zero_load);
    g_test_add_func("/routers/shared-output", test_shared_output);
    g_test_add_func("/routers/unfilled-queues", test_unfilled_queues);
    g_test_add_func("/routers/storage", test_storage);
    g_test_add_func("/routers/fully-buffered/credits", test_crosspoint_credits);
    g_test_add_func("/routers/fully-buffered/fat-tree", test_fat_tree);
    g_test_add_func("/routers/fully-buffered/limit", test_too_many_crosspoints);
    g_test_add_func("/routers/output-queued/one-switch", test_ideal_switch);
    g_test_add_func("/routers/shuffle/with-queues", test_shuffle_with_queues);
    g_test_add_func("/routers/shuffle/without-queues", test_shuffle_without_queues);
    g_test_add_func("/routers/shuffle/lockstep", test_full_lane_stalls_batch);
    g_test_add_func("/routers/shuffle/skewed-graph", test_skewed_graph);
    g_test_add_func("/routers/central-buffer/unicast", test_unicast_among_forks);
    g_test_add_func("/routers/allocators/head-of-line", test_head_of_line);
    g_test_add_func("/routers/allocators/many-queues", test_many_queues);
    g_test_add_func("/routers/allocators/zero-load", test_speedup_at_zero_load);
    g_test_add_func("/routers/allocators/refused", test_allocators_refused);
    return g_test_run();
}
