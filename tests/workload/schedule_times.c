/* Schedules in the flow model: their closed forms, and their distance from the least times. */
#include "tests/workload/networks.h"
#include "workload/bound.h"
#include "workload/jobs/builder.h"
#include "workload/run.h"

#include <math.h>

static double time_job(const weft_network *network, const weft_table *table, const struct job *job,
                       struct workload_options options)
{
    g_autoptr(workload_result) result = NULL;
    options.times_only = true;
    assert_ok(workload_run(network, options.multipath == MULTIPATH_TABLE ? table : NULL, job, 1,
                           &options, &result, &error));
    return result->seconds;
}

static struct time_bound bound_job(const weft_network *network, const struct job *job)
{
    g_autoptr(region_map) regions = NULL;
    struct time_bound bound;
    assert_ok(region_map_find(network, &regions, &error));
    assert_ok(job_bound(regions, job, NULL, &bound, &error));
    return bound;
}

/* A buffer takes a second on a link of the crossbar. */
static const double buffer_bytes = 12.5e9, overhead = 1e-3;

static double on_crossbar(const weft_table *table, uint32_t ranks, const char *algorithm,
                          enum collective_operation operation, const weft_network *network)
{
    uint32_t vertices[16];
    list_endpoints(network, NULL, vertices);
    struct job job = {0};
    assert_ok(job_make_collective(operation, buffer_bytes, ranks, ranks / 2, &job, &error));
    job.vertices = vertices;
    job.algorithm = algorithm;
    double seconds =
        time_job(network, table, &job, (struct workload_options){.overhead_seconds = overhead});
    job_clear(&job);
    return seconds;
}

/* The best of 1, 2, 4 and so on chunks, in a pipeline whose last step sends `last` of a chunk. */
static double pipelined(double levels, double last)
{
    double best = INFINITY;
    for (unsigned chunks = 1; chunks <= 4096; chunks *= 2)
        best = fmin(best, (chunks + levels - 1) * overhead + (chunks + levels - 2 + last) / chunks);
    return best;
}

static void assert_closed_forms(const weft_network *network, const weft_table *table,
                                uint32_t ranks)
{
    double n = ranks, a = overhead, up = ceil(log2(n)), down = floor(log2(n)), p = exp2(down);
    double in_turn = (n - 1) * (a + 1 / n), at_once = a + (n - 1) / n, whole = a + 1;
    double halving = down * a + (p - 1) / p, if_power = n == p ? halving : NAN;
    const struct {
        const char *algorithm;
        enum collective_operation operation;
        double seconds;
    } forms[] = {
        {"ring", ALLREDUCE, 2 * in_turn},
        {"ring", ALLGATHER, in_turn},
        {"ring", REDUCE_SCATTER, in_turn},
        {"ring", BROADCAST, (n - 1) * whole},
        {"ring", REDUCE, (n - 1) * whole},
        {"double-ring", ALLREDUCE, 2 * in_turn},
        {"pairwise", ALLTOALL, in_turn},
        {"pairwise", ALLREDUCE, 2 * in_turn},
        {"direct", ALLTOALL, at_once},
        {"direct", ALLREDUCE, 2 * at_once},
        {"direct", GATHER, at_once},
        {"direct", BROADCAST, a + n - 1},
        {"hierarchical", ALLREDUCE, 2 * at_once},
        {"hierarchical", ALLTOALL, at_once},
        {"tree", BROADCAST, up * whole},
        {"tree", ALLREDUCE, 2 * up * whole},
        {"tree", SCATTER, if_power},
        {"tree", ALLGATHER, if_power + up * whole},
        {"halving-doubling", ALLREDUCE, 2 * halving + (n > p) * 2 * whole},
        {"halving-doubling", ALLGATHER, if_power},
        {"halving-doubling", REDUCE_SCATTER, if_power},
        {"halving-doubling", BROADCAST, 2 * halving + (n > p) * whole},
        {"recursive-doubling", ALLREDUCE, (down + (n > p) * 2) * whole},
        {"dissemination", BARRIER, up * a},
        {"chain", BROADCAST, pipelined(n - 1, 1)},
        {"chain", REDUCE, pipelined(n - 1, 1)},
        {"double-tree", BROADCAST, ranks == 3 ? pipelined(2, 0.5) : NAN},
        {"in-network", ALLREDUCE, whole},
        {"in-network", BROADCAST, whole},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        double seconds = on_crossbar(table, ranks, forms[i].algorithm, forms[i].operation, network);
        if (!isnan(forms[i].seconds) && !(fabs(seconds - forms[i].seconds) < 1e-9))
            g_error("%s %s on %u ranks takes %.9g s, not %.9g", forms[i].algorithm,
                    collective_name(forms[i].operation), ranks, seconds, forms[i].seconds);
    }
    g_assert_cmpfloat(on_crossbar(table, ranks, "double-tree", BROADCAST, network), <,
                      pipelined(up + 1, 1));
}

static void test_closed_forms(void)
{
    g_autoptr(weft_network) network = open_network("crossbar(16)");
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    const uint32_t sizes[] = {2, 3, 8, 13, 16};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        assert_closed_forms(network, table, sizes[i]);
}

/* With the technology's own overhead and delays. */
static void assert_near_the_bound(weft_network *given, enum collective_operation operation)
{
    g_autoptr(weft_network) network = given;
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    uint32_t vertices[64];
    struct job job = {0};
    assert_ok(job_make_collective(operation, 1 << 30,
                                  list_endpoints(network, &(struct random){1}, vertices), 0, &job,
                                  &error));
    job.vertices = vertices;
    double seconds =
        time_job(network, table, &job, (struct workload_options){.overhead_seconds = -1});
    double ratio = seconds / bound_job(network, &job).seconds;
    g_test_message("%s: %.3f times the bound", network->name, ratio);
    g_assert_cmpfloat(ratio, >, 1 - 1e-9);
    g_assert_cmpfloat(ratio, <, 1.1);
    job_clear(&job);
}

static void test_allgather_near_its_bound(void)
{
    const char *names[] = {"mesh(5, 5)", "torus(4, 4)", "torus(8, 8)", "gpu_cluster(4)"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_near_the_bound(open_network(names[i]), ALLGATHER);
    assert_near_the_bound(gpu_servers(4), ALLGATHER);
    assert_near_the_bound(gpu_servers(2), REDUCE_SCATTER);
    assert_near_the_bound(open_network("kautz(2, 3)"), REDUCE_SCATTER);
}

static void assert_not_below(double seconds, struct time_bound bound, const char *algorithm)
{
    g_assert_cmpfloat(bound.endpoint_sum_seconds, >=, bound.seconds);
    bool routers_add = g_strcmp0(algorithm, "in-network") == 0;
    g_assert_cmpfloat(seconds * (1 + 1e-9), >=,
                      routers_add ? bound.seconds : bound.endpoint_sum_seconds);
}

static void try_each_algorithm(const weft_network *network, const weft_table *table,
                               struct job placed, struct random *random)
{
    enum collective_operation operation = 1 + random_below(random, COLLECTIVE_OPERATIONS - 1);
    struct job job = {0};
    assert_ok(job_make_collective(operation, 1e6, placed.ranks, 1, &job, &error));
    job.vertices = placed.vertices;
    struct time_bound bound = bound_job(network, &job);
    g_assert_cmpint(bound.reason, ==, BOUND_CUT);
    for (size_t i = 0; (job.algorithm = schedule_algorithm_info(i).name); i++) {
        struct workload_options options = {NULL, random_below(random, 3), i};
        if (schedule_check_algorithm(job.algorithm, operation, NULL) == WEFT_OK)
            assert_not_below(time_job(network, table, &job, options), bound, job.algorithm);
    }
    job_clear(&job);
}

static void try_mixed_job(const weft_network *network, const weft_table *table, struct job job,
                          struct random *random)
{
    g_auto(job_builder) builder = {0};
    job_add_strided_group(&builder, 0, 1, job.ranks);
    job_add_strided_group(&builder, 0, 1, 2);
    for (uint32_t t = 0; t < 8; t++) {
        struct task task = {random_below(random, 3), .repeats = 1 + t % 2, .group = t / 2 % 2};
        task.operation = random_below(random, COLLECTIVE_OPERATIONS);
        task.source = random_below(random, task.kind == TASK_MESSAGE ? job.ranks : 2);
        task.destination = random_below(random, job.ranks);
        task.bytes = task.kind == TASK_COMPUTE ? 0 : 1e4 * (double)random_below(random, 9);
        task.seconds = task.kind == TASK_COMPUTE ? 1e-5 : 0;
        task.start_seconds = t % 3 ? 0 : 1e-6 * t;
        job_add_wait(&builder, job_add_task(&builder, task),
                     t && random_below(random, 2) ? random_below(random, t) : WEFT_NONE);
    }
    assert_ok(job_freeze(&builder, &job, NULL, &error));
    struct workload_options options = {NULL, random_below(random, 3)};
    assert_not_below(time_job(network, table, &job, options), bound_job(network, &job), NULL);
    job_clear(&job);
}

static weft_network *damaged(const char *name, uint64_t seed)
{
    g_autoptr(weft_network) intact = open_network(name);
    weft_context context = WEFT_CONTEXT_INIT;
    context.seed = seed;
    weft_network *network = NULL;
    assert_ok(weft_network_fail(intact, &(weft_fault_options){&context, .random_links = "1"},
                                &network, &error));
    return network;
}

static void test_never_below_the_bound(void)
{
    const char *names[] = {"mesh(3, 4)", "fat_tree(4)", "gpu_cluster(4, gpus = 2, radix = 4)",
                           "torus(3, 3)"};
    struct random random = {18};
    for (unsigned trial = 0; trial < 60; trial++) {
        g_autoptr(weft_network) network = trial % 5
                                              ? random_network(&random, 3 + trial % 4, trial % 7)
                                              : damaged(names[trial / 5 % 4], trial);
        g_autoptr(weft_table) table = NULL;
        assert_ok(weft_route(network, NULL, &table, &error));
        uint32_t vertices[16], count = list_endpoints(network, &random, vertices);
        struct job placed = {.ranks = 2 + random_below(&random, count - 1), .vertices = vertices};
        for (int again = 0; again < 3; again++)
            try_each_algorithm(network, table, placed, &random);
        try_mixed_job(network, table, placed, &random);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/schedule-times/closed-forms", test_closed_forms);
    g_test_add_func("/schedule-times/allgather-near-its-bound", test_allgather_near_its_bound);
    g_test_add_func("/schedule-times/never-below-the-bound", test_never_below_the_bound);
    return g_test_run();
}
