/* The paths of flows, against the tables and against every shortest path listed one by one. */
#include "workload/flows/paths.h"

#include "routing/table.h"
#include "tests/workload/flow_support.h"

/* Host `both` has two ports, and would be a short cut if it forwarded. Two links are parallel. */
static const char *const detour =
    "network detour() { switch s[5]  host h[2]  host both  host apart\n"
    "  h[0] -- s[0]  h[1] -- s[3]  both -- s[0]  both -- s[3]  apart -- s[4]\n"
    "  s[0] -- s[1]  s[0] -- s[1]  s[1] -- s[2]  s[2] -- s[3] }\n";

/* Counts the walks of exactly this length, and adds those over each channel to `uses`. */
static double count_walks(const weft_network *network, uint32_t from, uint32_t to, unsigned length,
                          double *uses)
{
    double walks = 0;
    FOR_EACH_OUTPUT (c, network, from) {
        uint32_t next = network->channels[c].to;
        double over = length == 1 ? next == to : 0;
        if (length > 1 && is_router(network, next))
            over = count_walks(network, next, to, length - 1, uses);
        uses[c] += over;
        walks += over;
    }
    return walks;
}

static void add_path(flow_paths *paths, uint32_t from, uint32_t to, uint32_t label, double times,
                     double *sums)
{
    AUTO_VECTOR share_list shares = {0};
    assert_ok(flow_path(paths, from, to, label, &shares, &error));
    g_autofree double *surplus = g_new0(double, paths->network->vertex_count);
    for (const struct path_share *s = shares.items; s < shares.items + shares.count; s++) {
        g_assert_true(paths->multipath != MULTIPATH_ECMP || s->weight == 1);
        sums[s->channel] += s->weight * times;
        surplus[paths->network->channels[s->channel].from] -= s->weight;
        surplus[paths->network->channels[s->channel].to] += s->weight;
    }
    for (uint32_t v = 0; v < paths->network->vertex_count; v++)
        g_assert_cmpfloat_with_epsilon(surplus[v], (v == to) - (v == from), 1e-12);
}

static void assert_even_over_shortest(const weft_network *network, uint32_t from, uint32_t to)
{
    g_autofree double *uses = g_new0(double, network->channel_count);
    double walks = 0;
    for (unsigned length = 1; walks == 0; length++)
        walks = count_walks(network, from, to, length, uses);
    for (enum multipath way = MULTIPATH_ECMP; way <= MULTIPATH_SPRAY; way++) {
        g_autofree double *sums = g_new0(double, network->channel_count);
        flow_paths paths = {0};
        assert_ok(flow_paths_prepare(&paths, network, NULL,
                                     &(struct workload_options){.multipath = way}, &error));
        uint32_t draws = way == MULTIPATH_ECMP ? 1000 : 1;
        for (uint32_t label = 1; label <= draws; label++)
            add_path(&paths, from, to, label, 1.0 / draws, sums);
        for (uint32_t c = 0; c < network->channel_count; c++)
            g_assert_cmpfloat_with_epsilon(sums[c], uses[c] / walks,
                                           draws > 1 && uses[c] > 0 ? 0.07 : 1e-12);
        flow_paths_clear(&paths);
    }
}

static void test_all_shortest_paths(void)
{
    const char *calls[] = {"mesh(4, 3)", "torus(4, 4)", "fat_tree(4)", "kautz(2, 3)", "ccc(3)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(weft_network) network = open_network(calls[i]);
        for (uint32_t e = 1; e < network->endpoint_limit; e++)
            assert_even_over_shortest(network, network->addresses[0].vertex,
                                      network->addresses[e].vertex);
    }
    g_autoptr(weft_network) network = compile_network(detour);
    assert_even_over_shortest(network, vertex_named(network, "h[0]"),
                              vertex_named(network, "h[1]"));
    assert_even_over_shortest(network, vertex_named(network, "both"),
                              vertex_named(network, "h[1]"));
}

static void test_tables(void)
{
    const char *cases[][2] = {{"fat_tree(4)"}, {"torus(4, 3)"}, {"mesh(4, 3)", "west_first"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(weft_network) network = open_network(cases[i][0]);
        g_autoptr(weft_table) table = NULL;
        weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
        options.route = cases[i][1];
        assert_ok(weft_route(network, &options, &table, &error));
        g_assert_cmpint(weft_table_verdict(table)->adaptive, ==, options.route != NULL);
        g_autofree double *sums = g_new0(double, network->channel_count);
        flow_paths paths = {0};
        assert_ok(
            flow_paths_prepare(&paths, network, table, &(struct workload_options){0}, &error));
        for (uint32_t a = 0; a < network->endpoint_limit; a++) {
            for (uint32_t b = 0; b < network->endpoint_limit; b++)
                add_path(&paths, network->addresses[a].vertex, network->addresses[b].vertex, 0, 1,
                         sums);
        }
        flow_paths_clear(&paths);
        for (uint32_t c = 0; c < network->channel_count; c++)
            assert_near(sums[c], weft_table_verdict(table)->loads[c], 1e-5);
    }
}

static void test_unreachable(void)
{
    const weft_table *table = routed(scratch_file("detour.weft", detour));
    job_builder builder = {0};
    job_add_task(&builder, (struct task){.source = 0, .destination = 3, .bytes = 1});
    const struct job *job = job_on_endpoints(&builder, table->network);
    for (enum multipath way = 0; way <= MULTIPATH_SPRAY; way++) {
        workload_result *result = NULL;
        assert_fails(workload_run(table->network, table, job, 1,
                                  &(struct workload_options){.multipath = way}, &result, &error),
                     WEFT_INFEASIBLE, "h[0] cannot send to apart");
    }
}

static void test_seeds(void)
{
    const weft_table *table = routed("fat_tree(4)");
    const struct job *job = random_flows(table->network, 40, 1);
    const double *bytes[3];
    for (uint64_t i = 0; i < 3; i++) {
        struct workload_options options = {.multipath = MULTIPATH_ECMP, .seed = i / 2};
        bytes[i] = run_jobs(table, job, 1, options)->channel_bytes;
    }
    size_t size = table->network->channel_count * sizeof(double);
    g_assert_cmpmem(bytes[0], size, bytes[1], size);
    g_assert_cmpint(memcmp(bytes[0], bytes[2], size), !=, 0);
}

/* Round a ring, messages that go two hops close a cycle, unless one of them is missing. */
static void test_deadlock(void)
{
    const weft_table *ring = routed("ring(5)"), *tree = routed("fat_tree(4)");
    for (enum multipath way = MULTIPATH_ECMP; way <= MULTIPATH_SPRAY; way++) {
        struct workload_options options = {.multipath = way};
        for (uint32_t senders = 4; senders <= 5; senders++) {
            job_builder builder = {0};
            for (uint32_t i = 0; i < senders; i++)
                job_add_task(&builder,
                             (struct task){.source = i, .destination = (i + 2) % 5, .bytes = 1});
            const workload_result *result =
                run_jobs(ring, job_on_endpoints(&builder, ring->network), 1, options);
            g_assert_cmpint(result->deadlock_free, ==, senders == 5 ? WEFT_REFUTED : WEFT_PROVEN);
            g_assert_cmpuint(result->cycle_length, ==, senders == 5 ? 5 : 0);
            for (uint32_t i = 0; i < result->cycle_length; i++)
                g_assert_cmpuint(ring->network->channels[result->cycle[i]].to, ==,
                                 ring->network->channels[result->cycle[(i + 1) % 5]].from);
        }
        const struct job *job = random_flows(tree->network, 200, 1);
        g_assert_cmpint(run_jobs(tree, job, 1, options)->deadlock_free, ==, WEFT_PROVEN);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/paths/all-shortest-paths", test_all_shortest_paths);
    g_test_add_func("/paths/tables", test_tables);
    g_test_add_func("/paths/unreachable", test_unreachable);
    g_test_add_func("/paths/seeds", test_seeds);
    g_test_add_func("/paths/deadlock", test_deadlock);
    return g_test_run();
}
