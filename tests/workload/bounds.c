/* Least times, against ForestColl's table and against every cut of small networks. */
#include "tests/workload/networks.h"
#include "workload/bound.h"
#include "workload/jobs/builder.h"

#include <math.h>

static struct time_bound bound_of_all(weft_network *network, enum collective_operation operation)
{
    g_autoptr(weft_network) owned = network;
    g_autoptr(region_map) regions = NULL;
    assert_ok(region_map_find(owned, &regions, &error));
    uint32_t vertices[64];
    struct collective_call call = {operation, vertices, list_endpoints(owned, NULL, vertices),
                                   .bytes = 1e9};
    struct time_bound bound;
    assert_ok(collective_bound(regions, &call, NULL, &bound, &error));
    return bound;
}

static void assert_rate(struct time_bound bound, double gigabytes_a_second)
{
    g_assert_cmpfloat_with_epsilon(1 / bound.seconds, gigabytes_a_second, 6e-4);
    g_assert_cmpfloat_with_epsilon(bound.cut.bytes * 8e-9 / bound.cut.gbps, bound.seconds, 1e-12);
}

static void test_forestcoll_table(void)
{
    const double rates[] = {342.857, 346.667, 266.667, 228.571};
    for (enum collective_operation operation = ALLGATHER; operation <= REDUCE_SCATTER;
         operation++) {
        for (unsigned i = 0; i < 4; i++)
            assert_rate(bound_of_all(gpu_servers(1U << i), operation), rates[i]);
        /* The table's links have 50 GB/s, which is four times the default. */
        assert_rate(bound_of_all(open_network("mesh(5, 5)"), operation), 104.167 / 4);
        assert_rate(bound_of_all(open_network("torus(4, 4)"), operation), 213.333 / 4);
    }
    struct time_bound bound = bound_of_all(gpu_servers(4), ALLGATHER);
    g_assert_true(bound.tightest && bound.cut.inward);
    g_assert_cmpuint(bound.cut.ranks, ==, 8);
    g_assert_cmpuint(bound.cut.channels, ==, 8);
}

static void test_closed_forms(void)
{
    struct time_bound bound = bound_of_all(open_network("crossbar(8)"), ALLREDUCE);
    assert_rate(bound, 12.5);
    g_assert_cmpfloat_with_epsilon(bound.endpoint_sum_seconds, 2 * 7.0 / 8 / 12.5, 1e-12);
    /* Half of the nodes send half of their buffers over 16 channels. */
    assert_rate(bound_of_all(open_network("torus(8, 8)"), ALLTOALL), 16 * 12.5 / 16);
    g_assert_cmpint(bound_of_all(open_network("ring(5)"), BARRIER).reason, ==, BOUND_NONE);
}

/* From the operations' definitions: the shares that the set has, or helps to sum, and that some
 * member outside it needs. */
static double shares_leaving(const struct collective_call *call, uint32_t set)
{
    uint32_t inside = 0, outside = 0;
    for (uint32_t m = 0; m < call->members; m++)
        ++*(set >> call->vertices[m] & 1 ? &inside : &outside);
    bool root = set >> call->root & 1;
    const double shares[COLLECTIVE_OPERATIONS] = {
        [ALLREDUCE] = call->members,      [BROADCAST] = root * call->members,
        [REDUCE] = !root * call->members, [ALLGATHER] = inside,
        [GATHER] = !root * inside,        [REDUCE_SCATTER] = outside,
        [SCATTER] = root * outside,       [ALLTOALL] = inside * outside,
    };
    return inside && outside ? shares[call->operation] : 0;
}

static double by_every_cut(const weft_network *network, const struct collective_call *call)
{
    uint32_t relays = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        relays |= (uint32_t)is_router(network, v) << v;
    for (uint32_t m = 0; m < call->members; m++)
        relays |= 1U << call->vertices[m];
    double most = 0;
    for (uint32_t set = relays; set; set = (set - 1) & relays) {
        double gbps = 0, shares = shares_leaving(call, set);
        for (uint32_t c = 0; c < network->channel_count; c++) {
            if (set >> network->channels[c].from & (relays & ~set) >> network->channels[c].to & 1)
                gbps += channel_gbps(network, c);
        }
        most = shares ? fmax(most, shares * call->bytes / call->members * 8e-9 / gbps) : most;
    }
    return most;
}

static void test_every_cut(void)
{
    struct random random = {18};
    for (unsigned trial = 0; trial < 60; trial++) {
        g_autoptr(weft_network) network = random_network(&random, 3 + trial % 4, trial % 5);
        g_autoptr(region_map) regions = NULL;
        assert_ok(region_map_find(network, &regions, &error));
        uint32_t vertices[16], count = list_endpoints(network, &random, vertices);
        struct collective_call call = {0, vertices, count - trial % 2, vertices[1], 1e9};
        for (call.operation = BROADCAST; call.operation < COLLECTIVE_OPERATIONS; call.operation++) {
            struct time_bound bound;
            assert_ok(collective_bound(regions, &call, NULL, &bound, &error));
            double truth = by_every_cut(network, &call);
            g_assert_cmpint(bound.tightest, ==, call.operation != ALLTOALL);
            g_assert_cmpfloat(bound.seconds, <=, truth * (1 + 1e-12));
            g_assert_cmpfloat(bound.seconds, >, bound.tightest ? truth * (1 - 1e-6) : 0);
            assert_rate(bound, 1 / bound.seconds);
        }
    }
}

static struct time_bound bound_on_a_crossbar(const job_builder *builder)
{
    g_autoptr(weft_network) network = open_network("crossbar(4)");
    g_autoptr(region_map) regions = NULL;
    assert_ok(region_map_find(network, &regions, &error));
    uint32_t vertices[4];
    struct job job = {.ranks = list_endpoints(network, NULL, vertices), .vertices = vertices};
    assert_ok(job_freeze(builder, &job, NULL, &error));
    struct time_bound bound;
    assert_ok(job_bound(regions, &job, NULL, &bound, &error));
    job_clear(&job);
    return bound;
}

/* A link carries 12.5 GB in a second. */
static void test_jobs(void)
{
    g_auto(job_builder) builder = {0};
    job_add_task(&builder,
                 (struct task){TASK_MESSAGE, .source = 1, .destination = 1, .bytes = 1e9});
    g_assert_cmpint(bound_on_a_crossbar(&builder).reason, ==, BOUND_NONE);

    for (uint32_t source = 1; source < 4; source++)
        job_add_task(&builder, (struct task){TASK_MESSAGE, .source = source, .bytes = 12.5e9});
    uint32_t group = job_add_strided_group(&builder, 0, 1, 4);
    uint32_t gather =
        job_add_task(&builder, (struct task){TASK_COLLECTIVE, ALLGATHER, .group = group,
                                             .repeats = 2, .bytes = 12.5e9});
    struct time_bound bound = bound_on_a_crossbar(&builder);
    g_assert_true(bound.reason == BOUND_CUT && bound.cut.inward && !bound.tightest);
    g_assert_cmpfloat_with_epsilon(bound.seconds, 3 + 2 * 0.75, 1e-12);

    uint32_t compute =
        job_add_task(&builder, (struct task){TASK_COMPUTE, .seconds = 2, .start_seconds = 0.5});
    job_add_wait(&builder, 1, compute);
    job_add_wait(&builder, gather, 1);
    bound = bound_on_a_crossbar(&builder);
    g_assert_cmpint(bound.reason, ==, BOUND_CHAIN);
    g_assert_cmpfloat_with_epsilon(bound.seconds, 0.5 + 2 + 1 + 2 * 0.75, 1e-12);
    g_assert_cmpfloat_with_epsilon(bound.cut.bytes, 2 * 0.75 * 12.5e9, 1);

    /* The other two messages to rank 0 now wait for the computation too, and share its link. */
    job_add_wait(&builder, 2, compute);
    job_add_wait(&builder, 3, compute);
    bound = bound_on_a_crossbar(&builder);
    g_assert_cmpint(bound.reason, ==, BOUND_CHAIN);
    g_assert_cmpfloat_with_epsilon(bound.seconds, 0.5 + 2 + 3 + 2 * 0.75, 1e-12);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/bounds/forestcoll-table", test_forestcoll_table);
    g_test_add_func("/bounds/closed-forms", test_closed_forms);
    g_test_add_func("/bounds/every-cut", test_every_cut);
    g_test_add_func("/bounds/jobs", test_jobs);
    return g_test_run();
}
