/* The flow model beside SimGrid, and on large jobs. It fails if a target is missed. */
#include "formats/workloads/open.h"
#include "routing/table.h"
#include "tests/bench/measure.h"
#include "tests/workload/flow_support.h"

/* Each side's time is that of the simulation alone, after the network is loaded and routed. */
static void beside_simgrid(void)
{
    const weft_table *table = routed("fat_tree(8)");
    const struct job *job = random_flows(table->network, 4000, 1);
    const workload_result *result = NULL;
    double seconds[5], worst = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(seconds); i++) {
        double start = processor_seconds();
        result = run_jobs(table, job, 1, (struct workload_options){0});
        seconds[i] = processor_seconds() - start;
    }
    double own = median(seconds, G_N_ELEMENTS(seconds));
    printf("4,000 flows on fat_tree(8): %.3f s\n", own);
    json_t *peer = simgrid_flows("fat_tree(8)", table->network, job);
    if (!peer)
        return;
    for (uint32_t f = 0; f < job->task_count; f++) {
        double end = json_number_value(json_array_get(json_at(peer, "ends"), f));
        worst = fmax(worst, fabs(result->jobs->ends[f] / end - 1));
    }
    double other = number_at(peer, "processor_seconds");
    printf("SimGrid: %.2f s, %.0f times as long. End times differ by at most %.1g of their value\n",
           other, other / own, worst);
    if (other < 30 * own || worst > 1e-6)
        g_test_fail();
}

#define RING(size, ranks) "allreduce(" size ", ranks = " #ranks ", algorithm = \"ring\")"

static struct run measure(const char *label, const char *const *words)
{
    struct run run;
    g_autoptr(json_t) result = measure_weft(&run, words);
    printf("%6.1f s %5ld MiB  %s%s\n", run.seconds, run.peak_mib, label,
           json_is_string(json_object_get(result, "estimate")) ? " (an estimate)" : "");
    fflush(stdout);
    if (run.peak_mib > 2048)
        g_test_fail();
    return run;
}
#define MEASURE(label, ...) measure(label, (const char *[]){__VA_ARGS__, NULL})

/* Whole commands, routing included. */
static void large_jobs(void)
{
    const char *large = "gpu_cluster(2048)", *medium = "gpu_cluster(512)";
    struct run route = MEASURE("Routing 16,384 GPUs", "route", large);
    if (MEASURE("Ring allreduce", "workload", large, RING("1 GB", 16384)).seconds >
        10 * route.seconds)
        g_test_fail();
    MEASURE("Training step", "workload", large, "training(tensor = 8, pipeline = 16, data = 128)");
    MEASURE("Fastest allreduce on 4,096 GPUs", "workload", medium, "allreduce(1 GB)");
    MEASURE("Fastest all-to-all", "workload", medium, "alltoall(1 GB)");
    MEASURE("Two scattered rings", "workload", medium, RING("1 GB", 2048), RING("700 MB", 2048),
            "--placement", "random");
}

/* With a low limit on exact work, jobs that are small enough to run exactly are estimated too. */
static void compare_estimate(const weft_table *table, const char *first, const char *second)
{
    g_auto(job_list) jobs = {0};
    assert_ok(jobs_open(table->network, (const char *[]){first, second, NULL}, "random", NULL,
                        &jobs, &error));
    struct workload_options options = {
        .multipath = MULTIPATH_ECMP, .overhead_seconds = -1, .times_only = true};
    options.exact_work = UINT64_C(1) << 40;
    const workload_result *exact = run_jobs(table, jobs.items, jobs.count, options);
    options.exact_work = 1 << 20;
    const workload_result *rough = run_jobs(table, jobs.items, jobs.count, options);
    if (exact->estimate || !rough->estimate)
        g_test_fail();
    printf("%+6.2f%% %s %s\n", 100 * (rough->seconds / exact->seconds - 1), first,
           second ? second : "");
    fflush(stdout);
}

static void estimates(void)
{
    const weft_table *table = routed("gpu_cluster(64)");
    compare_estimate(table, RING("1 GB", 256), RING("700 MB", 256));
    compare_estimate(table, "alltoall(1 GB, algorithm = \"pairwise\")", NULL);
    compare_estimate(table, "alltoall(1 GB, ranks = 192, algorithm = \"direct\")", NULL);
    compare_estimate(table, "training(tensor = 8, pipeline = 2, data = 4)", NULL);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/simgrid", beside_simgrid);
    g_test_add_func("/large", large_jobs);
    g_test_add_func("/estimates", estimates);
    return g_test_run();
}
