#include "analysis/workload/timing.h"

#include "base/context.h"
#include "base/error.h"

#include <math.h>

enum {
    /* For each unit of effort, the most ranks that are timed by every algorithm, and sprayed. */
    RANKS_FOR_ALGORITHMS = 512,
    RANKS_FOR_SPRAYING = 4096,
    EFFORT_WHEN_CONTENDED = 2,
};

/* A factor below this is not worth blaming. */
static const double slight = 1.1;

/* Powers of ten, which go on to the job's own size if that is larger. */
static const double least_size = 1e3, most_size = 1e9;

/* Collectives that meet one another too often to be timed exactly cost far more when sprayed. */
static double least_effort(const workload_timing *timing, const struct job *job)
{
    return timing->result->estimate && !sole_collective(job) ? EFFORT_WHEN_CONTENDED : 0;
}

double effort_for_alternatives(const workload_timing *timing, const struct job *job)
{
    return fmax((double)job->ranks / RANKS_FOR_ALGORITHMS, least_effort(timing, job));
}

/* A further run gives no warnings, since the first has given them. */
static weft_status run_again(const workload_timing *timing, const struct job *jobs, size_t count,
                             struct workload_options options, workload_result **result,
                             weft_error *error)
{
    weft_context quiet = context_aside(options.context);
    options.context = &quiet;
    options.times_only = true;
    return workload_run(timing->network, timing->table, jobs, count, &options, result, error);
}

/* A sample of steps can miss the slow ones, and the job's bound is then the better estimate. */
static void raise_estimate(workload_result *result, size_t job, double bound)
{
    if (!result->estimate)
        return;
    result->jobs[job].seconds = fmax(result->jobs[job].seconds, bound);
    result->jobs[job].alone_seconds = fmax(result->jobs[job].alone_seconds, bound);
    result->seconds = fmax(result->seconds, bound);
}

/* What keeps a variation of a job from running is a part of its result. */
static weft_status time_alone(workload_timing *timing, const struct job *job, double bound,
                              enum multipath multipath, struct algorithm_time *time,
                              weft_error *error)
{
    struct workload_options options = timing->options.run;
    options.multipath = multipath;
    g_autoptr(workload_result) result = NULL;
    weft_error refusal;
    weft_status status = run_again(timing, job, 1, options, &result, &refusal);
    if (status == WEFT_OK)
        raise_estimate(result, 0, bound);
    if (status == WEFT_OK)
        *time = (struct algorithm_time){pool_string(&timing->memory, result->jobs->algorithm),
                                        result->seconds};
    else if (status == WEFT_INFEASIBLE || status == WEFT_LIMIT || status == WEFT_UNSUPPORTED)
        *time = (struct algorithm_time){job->algorithm, NAN,
                                        pool_string(&timing->memory, refusal.message)};
    else
        return error_pass_on(error, &refusal);
    return timing->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

static weft_status time_algorithms(workload_timing *timing, struct job job, double bound,
                                   struct algorithm_time **times, weft_error *error)
{
    size_t count = 0;
    while (schedule_algorithm_info(count).name)
        count++;
    struct algorithm_time *next = *times =
        pool_new(&timing->memory, struct algorithm_time, count + 1);
    if (!next)
        return weft_out_of_memory(error);
    for (size_t i = 0; (job.algorithm = schedule_algorithm_info(i).name); i++) {
        if (schedule_check_algorithm(job.algorithm, job.tasks->operation, NULL) != WEFT_OK ||
            schedule_algorithm_is_alias(i))
            continue;
        TRY(time_alone(timing, &job, bound, timing->options.run.multipath, next, error));
        next++->algorithm = job.algorithm;
    }
    return WEFT_OK;
}

/* A schedule can meet its bound exactly, and rounding may then put the two in the wrong order. */
static double round_down_to(double bound, double seconds)
{
    return seconds < bound && bound <= seconds * (1 + 1e-9) ? seconds : bound;
}

static weft_status time_sizes(workload_timing *timing, const struct region_map *regions,
                              struct job job, struct job_findings *found, weft_error *error)
{
    struct task task = *job.tasks;
    job.tasks = &task;
    found->size_count = 1 + (size_t)ceil(log10(fmax(task.bytes, most_size) / least_size) - 1e-9);
    found->sizes = pool_new(&timing->memory, struct size_time, found->size_count);
    if (!found->sizes)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < found->size_count; i++) {
        struct size_time *size = &found->sizes[i];
        struct time_bound bound;
        size->bytes = task.bytes = least_size * pow(10, (double)i);
        TRY(job_bound(regions, &job, timing->options.run.context, &bound, error));
        TRY(time_alone(timing, &job, bound.seconds, timing->options.run.multipath, &size->own,
                       error));
        size->bound_seconds = round_down_to(bound.seconds, size->own.seconds);
        size->endpoint_sum_seconds = bound.endpoint_sum_seconds;
        if (!found->too_large)
            TRY(time_algorithms(timing, job, bound.seconds, &size->algorithms, error));
    }
    return WEFT_OK;
}

double *channel_uses(const workload_timing *timing)
{
    const weft_network *network = timing->network;
    double *uses = g_new0(double, network->channel_count + 1), seconds = timing->result->seconds;
    for (uint32_t c = 0; seconds > 0 && c < network->channel_count; c++)
        uses[c] = 8e-9 * timing->result->channel_bytes[c] / channel_gbps(network, c) / seconds;
    return uses;
}

/* A sprayed flow has thousands of channels, which matters only where there are many such flows. */
static bool can_afford_spraying(const workload_timing *timing, const struct job *job)
{
    double effort = timing->options.effort;
    if (effort < least_effort(timing, job))
        return false;
    bool has_few_flows = sole_collective(job) && job->tasks->operation != ALLTOALL;
    return job->ranks <= effort * RANKS_FOR_SPRAYING || (has_few_flows && effort >= 1);
}

/* With fixed messages, the routes are to blame for what the busiest channel needs beyond the least
 * time. A collective's messages depend on its algorithm, so there it is what spraying would gain.
 */
static weft_status weigh_routing(workload_timing *timing, size_t index, weft_error *error)
{
    const struct job *job = &timing->jobs.items[index];
    const struct job_times *times = &timing->result->jobs[index];
    struct job_findings *found = &timing->findings[index];
    if (!times->algorithm && timing->jobs.count == 1) {
        g_autofree double *uses = channel_uses(timing);
        double busiest = 0;
        for (uint32_t c = 0; c < timing->network->channel_count; c++)
            busiest = fmax(busiest, uses[c]);
        found->factors.routing = fmax(1, busiest * times->seconds / found->least_seconds);
    } else if (timing->options.run.multipath == MULTIPATH_SPRAY) {
        found->factors.routing = 1;
    } else if (can_afford_spraying(timing, job) &&
               times->alone_seconds > slight * found->least_seconds) {
        struct algorithm_time sprayed = {0};
        struct job same = *job;
        same.algorithm = sole_collective(job) ? times->algorithm : job->algorithm;
        TRY(time_alone(timing, &same, found->bound.seconds, MULTIPATH_SPRAY, &sprayed, error));
        found->sprayed_seconds = sprayed.seconds;
        if (!sprayed.left_out)
            found->factors.routing = fmax(1, times->alone_seconds / sprayed.seconds);
    }
    return WEFT_OK;
}

static weft_status explain_job(workload_timing *timing, const struct region_map *regions,
                               size_t index, weft_error *error)
{
    const struct job *job = &timing->jobs.items[index];
    const struct job_times *times = &timing->result->jobs[index];
    struct job_findings *found = &timing->findings[index];
    struct time_bound *bound = &found->bound;
    TRY(job_bound(regions, job, timing->options.run.context, bound, error));
    raise_estimate(timing->result, index, bound->seconds);
    double quickest = fmin(times->seconds, times->alone_seconds);
    bound->seconds = round_down_to(bound->seconds, quickest);
    bound->endpoint_sum_seconds = round_down_to(bound->endpoint_sum_seconds, quickest);
    bool routers_add = !g_strcmp0(job->algorithm, "in-network");
    found->least_seconds = routers_add ? bound->seconds : bound->endpoint_sum_seconds;
    found->too_large = effort_for_alternatives(timing, job) > timing->options.effort;
    found->sprayed_seconds = NAN;
    found->factors = (struct time_factors){NAN, NAN, times->seconds / times->alone_seconds};
    if (found->least_seconds > 0) {
        TRY(weigh_routing(timing, index, error));
        found->factors.schedule =
            times->alone_seconds / found->least_seconds / fmax(found->factors.routing, 1);
    }
    if (sole_collective(job) && !found->too_large)
        TRY(time_algorithms(timing, *job, bound->seconds, &found->algorithms, error));
    if (sole_collective(job) && timing->options.sizes)
        TRY(time_sizes(timing, regions, *job, found, error));
    return WEFT_OK;
}

static weft_status try_seeds(workload_timing *timing, weft_error *error)
{
    unsigned seeds = timing->options.seeds;
    timing->seed_seconds = pool_new(&timing->memory, double, seeds);
    for (size_t j = 0; j < timing->jobs.count; j++)
        timing->findings[j].seed_seconds = pool_new(&timing->memory, double, seeds);
    if (timing->memory.failed)
        return weft_out_of_memory(error);
    struct workload_options options = timing->options.run;
    for (unsigned s = 0; s < seeds; s++, options.seed++) {
        g_autoptr(workload_result) other = NULL;
        if (s)
            TRY(run_again(timing, timing->jobs.items, timing->jobs.count, options, &other, error));
        workload_result *result = s ? other : timing->result;
        for (size_t j = 0; j < timing->jobs.count; j++) {
            raise_estimate(result, j, timing->findings[j].bound.seconds);
            timing->findings[j].seed_seconds[s] = result->jobs[j].seconds;
        }
        timing->seed_seconds[s] = result->seconds;
    }
    return WEFT_OK;
}

weft_status workload_time(workload_timing *timing, weft_error *error)
{
    TRY(workload_run(timing->network, timing->table, timing->jobs.items, timing->jobs.count,
                     &timing->options.run, &timing->result, error));
    g_autoptr(region_map) regions = NULL;
    TRY(region_map_find(timing->network, &regions, error));
    timing->findings = pool_new(&timing->memory, struct job_findings, timing->jobs.count);
    if (!timing->findings)
        return weft_out_of_memory(error);
    for (size_t j = 0; j < timing->jobs.count; j++)
        TRY(explain_job(timing, regions, j, error));
    return timing->options.run.multipath == MULTIPATH_ECMP ? try_seeds(timing, error) : WEFT_OK;
}

weft_info likely_limit(const workload_timing *timing, size_t job)
{
    const struct job_times *times = &timing->result->jobs[job];
    const struct job_findings *found = &timing->findings[job];
    struct time_factors factors = found->factors;
    double worst = fmax(factors.sharing, fmax(factors.routing, factors.schedule));
    if (times->seconds > 0 && times->seconds <= slight * times->compute_seconds)
        return (weft_info){"computation", "the computation, which hides nearly all communication"};
    if (worst > slight && factors.sharing == worst)
        return (weft_info){"sharing", "the other jobs, which share its channels"};
    if (found->least_seconds == 0)
        return (weft_info){"delay", "delays alone, since no data has to cross any cut"};
    if (worst <= slight)
        return (weft_info){"network", "the network: other routes or algorithms can gain little"};
    if (factors.routing == worst)
        return (weft_info){"routing", "the routing, which crowds some channels"};
    if (isnan(factors.routing))
        return (weft_info){"unknown", "the algorithm or the routing"};
    if (times->algorithm)
        return (weft_info){"algorithm",
                           "the algorithm: what it sends, and the delays of its steps"};
    return (weft_info){"schedule", "the order of its messages, and their delays"};
}

const char *task_activity(const struct task *task)
{
    static const char *const names[PARALLELISMS] = {
        [PARALLEL_NONE] = "communication", [PARALLEL_TENSOR] = "tensor",
        [PARALLEL_PIPELINE] = "pipeline",  [PARALLEL_DATA] = "data",
        [PARALLEL_EXPERT] = "expert",
    };
    if (task->kind == TASK_COMPUTE)
        return "computation";
    if (task->kind == TASK_COLLECTIVE && task->parallelism == PARALLEL_NONE)
        return collective_name(task->operation);
    return names[task->parallelism];
}

void workload_timing_clear(workload_timing *timing)
{
    job_list_clear(&timing->jobs);
    result_destroy(timing->result);
    pool_clear(&timing->memory);
}
