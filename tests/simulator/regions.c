/* A run that is divided into regions is the same run. */
#include "simulator/engine/regions.h"
#include "simulator/engine/crew.h"
#include "tests/simulator/script.h"

enum {
    ROUNDS = 3,
    PAUSE_CYCLES = 41,
    SILENCE = 100000,
};

static void *help(void *crew)
{
    while (crew_help(crew, 1000))
        continue;
    return NULL;
}

/* Every endpoint sends a few packets at once, and one more follows after a long silence. */
static struct script *draw_script(const weft_network *network, uint32_t flits)
{
    struct script *script = script_create(network);
    struct random random = {1};
    uint32_t endpoints = network->endpoint_limit;
    for (uint32_t i = 0; i < ROUNDS * endpoints; i++)
        script_add(script, i / endpoints * 5, i % endpoints, random_below(&random, endpoints),
                   1 + random_below(&random, flits));
    script_add(script, SILENCE, 0, endpoints - 1, 1);
    return script;
}

/* Audits it at each pause. */
static enum run_end finish(struct run *run, bool helped)
{
    struct crew crew;
    crew_init(&crew);
    GThread *helper = helped ? g_thread_new("helper", help, &crew) : NULL;
    run->crew = helped ? &crew : NULL;
    enum run_end end = RUN_PAUSED;
    for (uint64_t pause = PAUSE_CYCLES; end == RUN_PAUSED; pause *= 3) {
        end = run_advance(run, pause);
        assert_ok(run_audit(run, &error));
    }
    crew_dismiss(&crew);
    if (helper)
        g_thread_join(helper);
    crew_clear(&crew);
    run->crew = NULL;
    return end;
}

/* The second run is divided, and has a helper. So is the first, without one, if routes are random,
 * since each region draws its own. */
static void assert_same(const weft_table *table, const weft_simulator_options *options,
                        enum run_end expected)
{
    const weft_network *network = table->network;
    g_autoptr(weft_simulator) simulator = NULL;
    assert_ok(weft_simulator_create(table, options, &simulator, &error));
    g_autoptr(test_script) one = draw_script(network, simulator->setup.packet_flits);
    g_autoptr(test_script) other = draw_script(network, simulator->setup.packet_flits);
    one->workload.open_loop = weft_table_verdict(table)->adaptive;
    other->workload.open_loop = true;
    g_autoptr(simulator_run) first = script_start(one, simulator, 1);
    g_autoptr(simulator_run) second = script_start(other, simulator, 1);
    g_assert_nonnull(run_region(second, 1));
    g_assert_cmpint(finish(first, false), ==, expected);
    g_assert_cmpint(finish(second, true), ==, expected);
    g_assert_cmpuint(first->now, ==, second->now);
    for (uint32_t i = 0; i < one->entries->len; i++) {
        g_assert_cmpuint(script_entry(one, i)->arrived, ==, script_entry(other, i)->arrived);
        g_assert_cmpuint(script_entry(one, i)->hops, ==, script_entry(other, i)->hops);
    }
    size_t size = network->endpoint_limit * sizeof(uint64_t);
    g_assert_cmpmem(first->delivered_from, size, second->delivered_from, size);
    if (expected != RUN_DEADLOCK)
        return;
    g_autofree weft_wait *cycle = NULL, *same = NULL;
    size_t length, same_length;
    assert_ok(run_find_deadlock(first, &cycle, &length, &error));
    assert_ok(run_find_deadlock(second, &same, &same_length, &error));
    g_assert_cmpuint(length, ==, same_length);
    for (size_t i = 0; i < length; i++) {
        g_assert_cmpuint(cycle[i].hop.channel, ==, same[i].hop.channel);
        g_assert_cmpuint(cycle[i].source, ==, same[i].source);
    }
}

static void test_routers(void)
{
    g_autoptr(weft_network) network = open_network("fat_tree(12)");
    g_autoptr(weft_table) table = proven_table(network, NULL);
    static const char *const routers[] = {"input-queued", "fully-buffered", "output-queued",
                                          "shuffle"};
    for (size_t i = 0; i < G_N_ELEMENTS(routers); i++) {
        weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
        options.router = routers[i];
        options.buffer_flits = 3;
        assert_same(table, &options, RUN_FINISHED);
        options.link_scale = 0.3;
        options.link_length_m = 2;
        options.router_delay = 5;
        assert_same(table, &options, RUN_FINISHED);
    }
}

static void test_allocators(void)
{
    g_autoptr(weft_network) network = open_network("mesh(20, 20)");
    g_autoptr(weft_table) table = proven_table(network, NULL);
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    for (size_t i = 0; (options.allocator = weft_allocator_info(i).name); i++) {
        options.speedup = 1 + (double)i / 2;
        assert_same(table, &options, RUN_FINISHED);
    }
}

static void test_adaptive(void)
{
    g_autoptr(weft_network) network = open_network("mesh(20, 20)");
    g_autoptr(weft_table) table = proven_table(network, "adaptive");
    assert_same(table, NULL, RUN_FINISHED);
}

static void test_deadlock(void)
{
    g_autoptr(weft_network) network = open_network("ring(520)");
    weft_route_options shortest = WEFT_ROUTE_OPTIONS_INIT;
    shortest.engine = "shortest";
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, &shortest, &table, &error));
    weft_simulator_options options = WEFT_SIMULATOR_OPTIONS_INIT;
    options.unsafe = true;
    options.vcs = options.buffer_flits = 1;
    options.packet_flits = 16;
    assert_same(table, &options, RUN_DEADLOCK);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/regions/routers", test_routers);
    g_test_add_func("/regions/allocators", test_allocators);
    g_test_add_func("/regions/adaptive", test_adaptive);
    g_test_add_func("/regions/deadlock", test_deadlock);
    return g_test_run();
}
