/* Collectives in the flow model, against closed forms and against their messages one by one. */
#include "analysis/workload/timing.h"
#include "formats/workloads/open.h"
#include "routing/table.h"
#include "tests/workload/flow_support.h"
#include "workload/flows/paths.h"
#include "workload/schedule.h"

static struct job *one_collective(const weft_table *table, enum collective_operation operation,
                                  double bytes, uint32_t ranks, const char *algorithm)
{
    job_builder builder = {0};
    uint32_t group = job_add_strided_group(&builder, 0, 1, ranks);
    job_add_task(&builder, (struct task){TASK_COLLECTIVE, operation, .group = group, .repeats = 1,
                                         .bytes = bytes});
    struct job *job = job_on_endpoints(&builder, table->network);
    job->algorithm = algorithm;
    return job;
}

/* Among 16 hosts on one switch, each step costs the overhead and its bytes at 12.5 GB/s. */
static void test_closed_forms(void)
{
    const weft_table *table = routed("crossbar(16)");
    const struct {
        enum collective_operation operation;
        const char *algorithm;
        double steps, buffers;
    } cases[] = {
        {ALLREDUCE, "ring", 30, 30.0 / 16},
        {ALLREDUCE, "halving-doubling", 8, 30.0 / 16},
        {ALLREDUCE, "recursive-doubling", 4, 4},
        {ALLREDUCE, "direct", 2, 30.0 / 16},
        {ALLREDUCE, "tree", 8, 8},
        {ALLGATHER, "ring", 15, 15.0 / 16},
        {ALLGATHER, "double-ring", 15, 15.0 / 16},
        {REDUCE_SCATTER, "halving-doubling", 4, 15.0 / 16},
        {ALLTOALL, "direct", 1, 15.0 / 16},
        {ALLTOALL, "pairwise", 15, 15.0 / 16},
        {BROADCAST, "tree", 4, 4},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct job *job =
            one_collective(table, cases[i].operation, 1e8, 16, cases[i].algorithm);
        const workload_result *result =
            run_jobs(table, job, 1, (struct workload_options){.overhead_seconds = 1e-5});
        assert_near(result->seconds, cases[i].steps * 1e-5 + cases[i].buffers * 1e8 / 12.5e9, 1e-9);
    }
}

static void test_default_is_fastest(void)
{
    const char *networks[] = {"torus(3, 4)", "leaf_spine(4, 1, 3)"};
    const char *algorithms[] = {"ring", "halving-doubling", "direct", "tree"};
    struct workload_options options = {.overhead_seconds = -1};
    for (size_t i = 0; i < 4; i++) {
        const weft_table *table = routed(networks[i % 2]);
        struct job *job = one_collective(table, ALLREDUCE, i < 2 ? 100 : 1e8, 12, NULL);
        const workload_result *best = run_jobs(table, job, 1, options);
        job->algorithm = best->jobs->algorithm;
        assert_near(run_jobs(table, job, 1, options)->seconds, best->seconds, 1e-12);
        for (size_t a = 0; a < G_N_ELEMENTS(algorithms); a++) {
            job->algorithm = algorithms[a];
            g_assert_cmpfloat(run_jobs(table, job, 1, options)->seconds, >=,
                              best->seconds * (1 - 1e-9));
        }
    }
}

/* Lists the messages, of which the first wait for `after`. Returns a task that ends with the last.
 */
static uint32_t list_strand(job_builder *builder, const weft_network *network,
                            const struct schedule *schedule, uint32_t strand, uint32_t after)
{
    struct schedule_step step = {0};
    for (uint32_t index = 0; schedule->step(schedule, strand, index, &step); index++) {
        for (uint64_t turn = 0; turn < step.repeats && step.transfers.count; turn++) {
            uint32_t join = job_add_task(builder, (struct task){TASK_COMPUTE});
            for (size_t i = 0; i < step.transfers.count; i++) {
                const struct transfer *transfer = &step.transfers.items[i];
                uint32_t message = job_add_task(
                    builder,
                    (struct task){
                        TASK_MESSAGE, .parallelism = PARALLEL_DATA,
                        .source = network->vertices[schedule->vertices[transfer->from]].endpoint,
                        .destination = network->vertices[schedule->vertices[transfer->to]].endpoint,
                        .bytes = transfer->bytes});
                job_add_wait(builder, message, after);
                job_add_wait(builder, join, message);
            }
            after = join;
        }
    }
    g_free(step.transfers.items);
    return after;
}

static uint32_t list_collective(job_builder *builder, const struct schedule_setting *setting,
                                const struct job *job, const struct task *task, uint32_t after)
{
    uint32_t vertices[64], members = 0;
    FOR_EACH_ADJACENT (rank, &job->groups, task->group)
        vertices[members++] = job->vertices[*rank];
    struct collective_call call = {task->operation, vertices, members, vertices[0], task->bytes};
    g_autoptr(schedule_handle) schedule = NULL;
    assert_ok(schedule_plan(setting, &call, job->algorithm, &schedule, &error));
    for (uint32_t turn = 0; turn < task->repeats; turn++) {
        uint32_t join = job_add_task(builder, (struct task){TASK_COMPUTE});
        for (uint32_t s = 0; s < schedule->strands; s++)
            job_add_wait(builder, join,
                         list_strand(builder, setting->regions->network, schedule, s, after));
        after = join;
    }
    return after;
}

/* The same job, whose tasks must be independent, with every message of its collectives listed.
 * `ends` gets the task that ends with each of the job's. */
static struct job *listed(const weft_table *table, const struct job *job,
                          const struct workload_options *options, uint32_t *ends)
{
    g_autoptr(region_map) regions = NULL;
    flow_paths paths = {0};
    assert_ok(region_map_find(table->network, &regions, &error));
    assert_ok(flow_paths_prepare(&paths, table->network, table, options, &error));
    struct schedule_setting setting = {NULL, regions, paths.table, paths.channel_seconds,
                                       paths.overhead_seconds};
    job_builder builder = {0};
    for (uint32_t t = 0; t < job->task_count; t++) {
        struct task task = job->tasks[t];
        if (task.kind == TASK_COLLECTIVE)
            task = (struct task){TASK_COMPUTE, .start_seconds = task.start_seconds};
        ends[t] = job_add_task(&builder, task);
        if (job->tasks[t].kind == TASK_COLLECTIVE)
            ends[t] = list_collective(&builder, &setting, job, &job->tasks[t], ends[t]);
    }
    flow_paths_clear(&paths);
    return job_on_endpoints(&builder, table->network);
}

enum {
    MIXED_TASKS = 8
};

/* Three collectives on random groups, which may overlap, and messages that cut across them. */
static struct job *mixed_job(const weft_network *network, struct random *random)
{
    uint32_t ranks[64], count = network->endpoint_limit;
    for (uint32_t r = 0; r < count; r++)
        ranks[r] = r;
    job_builder builder = {0};
    for (int t = 0; t < MIXED_TASKS; t++) {
        random_shuffle(random, ranks, count, count);
        struct task task = {TASK_MESSAGE, .parallelism = PARALLEL_DATA, .source = ranks[0],
                            .destination = ranks[1]};
        task.bytes = 1e5 + (double)random_below(random, 1000000);
        task.start_seconds = (double)random_below(random, 100000) * 1e-8;
        if (t < 3) {
            task.kind = TASK_COLLECTIVE;
            task.operation = t ? ALLREDUCE : ALLGATHER;
            task.group = job_add_group(&builder, ranks, 2 + random_below(random, 8));
            task.repeats = 1 + random_below(random, 3);
        }
        job_add_task(&builder, task);
    }
    return job_on_endpoints(&builder, network);
}

/* Listed messages never sleep, so this checks that sleeping and waking change nothing. */
static void test_same_as_listed_messages(void)
{
    const weft_table *tables[] = {routed("leaf_spine(4, 2, 4)"), routed("torus(4, 4)"),
                                  routed("gpu_cluster(3, gpus = 4)")};
    const char *algorithms[] = {"ring", "double-ring", "ring", "halving-doubling", "direct"};
    for (uint64_t seed = 0; seed < (g_test_thorough() ? 9000 : 90); seed++) {
        const weft_table *table = tables[seed % 3];
        struct job *job = mixed_job(table->network, &(struct random){seed});
        job->algorithm = algorithms[seed % 5];
        struct workload_options options = {.multipath = seed / 3 % 3,
                                           .overhead_seconds = seed % 2 ? 0 : 1.2345e-6};
        uint32_t ends[MIXED_TASKS] = {0};
        const workload_result *fast = run_jobs(table, job, 1, options);
        const workload_result *slow =
            run_jobs(table, listed(table, job, &options, ends), 1, options);
        g_assert_null(fast->estimate);
        for (uint32_t t = 0; t < MIXED_TASKS; t++)
            assert_near(fast->jobs->ends[t], slow->jobs->ends[ends[t]], 1e-7);
        for (uint32_t c = 0; c < table->network->channel_count; c++)
            assert_near(fast->channel_bytes[c], slow->channel_bytes[c], 1e-9);
    }
}

/* Its 2,046 steps have two million messages, and the result would be an estimate long before. */
static void test_a_repeated_step_is_solved_once(void)
{
    const weft_table *table = routed("crossbar(1024)");
    const struct job *job = one_collective(table, ALLREDUCE, 1e9, 1024, "ring");
    const workload_result *result =
        run_jobs(table, job, 1, (struct workload_options){.exact_work = 1 << 20});
    g_assert_null(result->estimate);
    assert_near(result->seconds, 2046 * 1e9 / 1024 / 12.5e9, 1e-12);
}

static void assert_estimated(const weft_table *table, const struct job *jobs, size_t count,
                             const char *reason)
{
    struct workload_options options = {.multipath = MULTIPATH_ECMP, .overhead_seconds = -1};
    options.times_only = true;
    const workload_result *exact = run_jobs(table, jobs, count, options);
    options.exact_work = 1000;
    const workload_result *rough = run_jobs(table, jobs, count, options);
    g_assert_null(exact->estimate);
    g_assert_nonnull(rough->estimate);
    assert_contains(rough->estimate, reason);
    for (size_t j = 0; j < count; j++)
        assert_near(rough->jobs[j].seconds, exact->jobs[j].seconds, 0.1);
}

static void test_estimates(void)
{
    const weft_table *table = routed("leaf_spine(16, 4, 8)");
    assert_estimated(table, one_collective(table, ALLTOALL, 1e8, 128, "pairwise"), 1, "all-to-all");
    assert_estimated(table, one_collective(table, ALLTOALL, 1e8, 64, "direct"), 1,
                     "close together");
    struct job rings[2];
    for (uint32_t j = 0; j < 2; j++) {
        rings[j] = *one_collective(table, ALLREDUCE, j ? 1e8 : 1.37e8, 64, "ring");
        for (uint32_t r = 0; r < 64; r++)
            rings[j].vertices[r] = table->network->addresses[2 * r + j].vertex;
    }
    assert_estimated(table, rings, 2, "repeats of a step");
    for (uint32_t j = 0; j < 2; j++) {
        rings[j].algorithm = "halving-doubling";
        rings[j].tasks->repeats = 24;
    }
    assert_estimated(table, rings, 2, "repeats of a step");
}

/* One spine makes the exact time nearly the bound, so a sample of the steps may fall below it. */
static void test_estimate_and_bound(void)
{
    unsigned raised = 0;
    for (unsigned hosts = 53; hosts < 57; hosts++) {
        g_autofree char *call = g_strdup_printf("leaf_spine(2, 1, %u)", hosts);
        const weft_table *table = routed(call);
        g_auto(workload_timing) timing = {table->network, table, .options.run.exact_work = 1};
        const char *words[] = {"alltoall(1 GB, algorithm = pairwise)", NULL};
        assert_ok(jobs_open(table->network, words, NULL, NULL, &timing.jobs, &error));
        assert_ok(workload_time(&timing, &error));
        double bound = timing.findings->bound.seconds;
        g_assert_cmpfloat(timing.result->seconds, >=, bound);
        g_assert_cmpfloat(timing.result->jobs->alone_seconds, >=, bound);
        raised +=
            run_jobs(table, timing.jobs.items, 1, timing.options.run)->seconds < bound * 0.9999;
    }
    g_assert_cmpuint(raised, >, 0);
}

/* Repeats that contend are too costly to spray unasked. */
static void test_contended_effort(void)
{
    const weft_table *table = routed("leaf_spine(4, 2, 4)");
    const weft_context context = {.seed = 1};
    const char *words[] = {"training(tensor = 4, layers = 8, algorithm = ring)", NULL};
    for (unsigned effort = 1; effort <= 2; effort++) {
        g_auto(workload_timing) timing = {table->network, table,
                                          .options = {.run.exact_work = 1, .effort = effort}};
        assert_ok(jobs_open(table->network, words, "random", &context, &timing.jobs, &error));
        assert_ok(workload_time(&timing, &error));
        g_assert_nonnull(timing.result->estimate);
        g_assert_cmpint(isnan(timing.findings->sprayed_seconds) != 0, ==, effort == 1);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/repeats/closed-forms", test_closed_forms);
    g_test_add_func("/repeats/default-is-fastest", test_default_is_fastest);
    g_test_add_func("/repeats/same-as-listed-messages", test_same_as_listed_messages);
    g_test_add_func("/repeats/a-repeated-step-is-solved-once", test_a_repeated_step_is_solved_once);
    g_test_add_func("/repeats/estimates", test_estimates);
    g_test_add_func("/repeats/estimate-and-bound", test_estimate_and_bound);
    g_test_add_func("/repeats/contended-effort", test_contended_effort);
    return g_test_run();
}
