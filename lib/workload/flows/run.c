/* A workload from start to end: its plans, each job alone, all together, and what follows. */
#include "workload/run.h"

#include "base/context.h"
#include "base/error.h"
#include "workload/flows/plans.h"

enum {
    /* Jobs without collectives have no steps to merge or sample, and stay exact for longer. */
    MESSAGE_WORK_FACTOR = 16
};

static double last_end(const struct job_run *running, uint32_t *last)
{
    *last = WEFT_NONE;
    for (uint32_t t = 0; t < running->job->task_count; t++) {
        if (*last == WEFT_NONE || running->ends[t] > running->ends[*last])
            *last = t;
    }
    return *last == WEFT_NONE ? 0 : running->ends[*last];
}

static void follow_critical_path(const struct job_run *running, struct job_times *times,
                                 pool *memory)
{
    uint32_t last;
    times->seconds = last_end(running, &last);
    for (uint32_t t = last; t != WEFT_NONE; t = running->causes[t])
        times->critical_count++;
    times->critical_tasks = pool_new(memory, uint32_t, times->critical_count);
    for (uint32_t t = last, i = times->critical_count; i && !memory->failed;
         t = running->causes[t]) {
        const struct task *task = &running->job->tasks[t];
        double *sum = task->kind == TASK_COMPUTE ? &times->compute_seconds
                                                 : &times->exposed_seconds[task->parallelism];
        *sum += times->ends[t] - times->starts[t];
        times->critical_tasks[--i] = t;
        times->idle_seconds = times->starts[t];
    }
}

static void name_algorithms(const struct job_run *running, struct job_times *times, pool *memory)
{
    double most = -1;
    for (uint32_t t = 0; t < running->job->task_count && !memory->failed; t++) {
        if (!running->plans[t])
            continue;
        times->algorithms[t] = g_intern_string(running->plans[t]->schedule->algorithm);
        if (running->job->tasks[t].bytes > most) {
            most = running->job->tasks[t].bytes;
            times->algorithm = times->algorithms[t];
        }
    }
}

static const char *explain_estimate(unsigned shortcuts, pool *memory)
{
    static const char *const phrases[] = {
        "several repeats of a step or a collective were sent as one",
        "some steps of an all-to-all stood for their neighbours",
        "rates were solved once for flows that finish close together",
    };
    if (!shortcuts)
        return NULL;
    g_autoptr(GString) text = g_string_new("The exact times would take too much work, so ");
    for (unsigned i = 0; i < G_N_ELEMENTS(phrases); i++) {
        if (shortcuts >> i & 1)
            g_string_append_printf(text, "%s%s", phrases[i], shortcuts >> (i + 1) ? ", and " : "");
    }
    g_string_append(text, ". --limit-scale N allows N times the work.");
    return pool_string(memory, text->str);
}

static weft_status run_jobs(simulation *run, struct job_run *jobs, size_t count,
                            unsigned *shortcuts, weft_error *error)
{
    bool collectives = false;
    for (size_t j = 0; j < count; j++) {
        for (uint32_t t = 0; t < jobs[j].job->task_count; t++)
            collectives |= jobs[j].plans[t] != NULL;
    }
    run->cutoff = INFINITY;
    run->exact_work = run->work_limit * (collectives ? 1 : MESSAGE_WORK_FACTOR);
    TRY(simulation_run(run, jobs, count, error));
    *shortcuts |= run->shortcuts;
    return WEFT_OK;
}

static weft_status time_jobs(simulation *run, struct job_run *jobs, size_t count, bool alone,
                             struct workload_result *result, weft_error *error)
{
    pool *memory = result_pool(result);
    unsigned shortcuts = 0;
    double longest = 0;
    run->expected_seconds = INFINITY;
    for (size_t j = 0; alone && count > 1 && j < count; j++) {
        run->progress = (struct progress_span){"running each job alone", (double)j / (double)count,
                                               1 / (double)count};
        TRY(run_jobs(run, &jobs[j], 1, &shortcuts, error));
        result->jobs[j].alone_seconds = run->latest;
        longest = fmax(longest, run->latest);
    }
    run->expected_seconds = longest > 0 ? longest * (double)count : INFINITY;
    run->progress = (struct progress_span){"running jobs", 0, 1};
    TRY(run_jobs(run, jobs, count, &shortcuts, error));
    for (size_t j = 0; j < count; j++) {
        follow_critical_path(&jobs[j], &result->jobs[j], memory);
        name_algorithms(&jobs[j], &result->jobs[j], memory);
        if (jobs[j].overlaps)
            context_warn(run->context,
                         "%s: computations that overlap another of their rank: %u; "
                         "--serial-compute runs them in turn",
                         jobs[j].job->name, jobs[j].overlaps);
        result->seconds = fmax(result->seconds, result->jobs[j].seconds);
    }
    if (count == 1)
        result->jobs->alone_seconds = result->seconds;
    for (uint32_t c = 0; c < run->flows.channel_count; c++) {
        const struct shared_channel *channel = &run->flows.channels[c];
        result->channel_bytes[c] = channel->bytes;
        result->channel_peaks[c] = channel->peak / channel->bandwidth;
    }
    result->estimate = explain_estimate(shortcuts, memory);
    return WEFT_OK;
}

static struct job_run *allocate(const weft_network *network, const struct job *jobs, size_t count,
                                struct workload_result *result, pool *scratch)
{
    pool *memory = result_pool(result);
    struct job_run *runs = pool_new(scratch, struct job_run, count);
    result->jobs = pool_new(memory, struct job_times, count);
    result->channel_bytes = pool_new(memory, double, network->channel_count);
    result->channel_peaks = pool_new(memory, double, network->channel_count);
    for (size_t j = 0; j < count && runs && result->jobs; j++) {
        uint32_t tasks = jobs[j].task_count;
        struct job_times *times = &result->jobs[j];
        times->starts = pool_new(memory, double, tasks);
        times->ends = pool_new(memory, double, tasks);
        times->algorithms = pool_new(memory, const char *, tasks);
        runs[j] = (struct job_run){&jobs[j],
                                   pool_new(scratch, const struct collective_plan *, tasks),
                                   times->starts,
                                   times->ends,
                                   pool_new(scratch, uint32_t, tasks),
                                   pool_new(scratch, uint32_t, (size_t)jobs[j].ranks * PROCESSORS)};
    }
    return memory->failed || scratch->failed ? NULL : runs;
}

weft_status workload_run(const weft_network *network, const weft_table *table,
                         const struct job *jobs, size_t job_count,
                         const struct workload_options *options, struct workload_result **result,
                         weft_error *error)
{
    g_autoptr(workload_result) made = result_new(struct workload_result);
    g_auto(pool) scratch = {0};
    g_auto(simulation) run = {0};
    g_auto(plan_list) plans = {0};
    struct job_run *runs = allocate(network, jobs, job_count, made, &scratch);
    if (!runs)
        return weft_out_of_memory(error);
    TRY(simulation_prepare(&run, network, table, options, error));
    made->overhead_seconds = run.paths.overhead_seconds;
    for (size_t j = 0; j < job_count; j++)
        TRY(plans_choose(&plans, &run, &runs[j], error));
    TRY(time_jobs(&run, runs, job_count, !options->times_only, made, error));
    if (options->multipath != MULTIPATH_TABLE && !options->times_only)
        TRY(find_path_cycle(&run, jobs, job_count, &plans, made, error));
    if (plans.untried) {
        g_autofree char *text = g_strdup_printf(
            "The algorithm \"%s\" is too large to time here, and was not tried.", plans.untried);
        made->untried = pool_string(result_pool(made), text);
    }
    if (result_pool(made)->failed)
        return weft_out_of_memory(error);
    *result = g_steal_pointer(&made);
    return WEFT_OK;
}
