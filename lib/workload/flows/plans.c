#include "workload/flows/plans.h"

#include "base/error.h"
#include "base/search.h"

enum {
    MOST_KEPT_USES = 1 << 24, /* by all plans; a plan without them is simulated every time */
    /* All of a job's calls together get this many times the exact work of one run. */
    PLANNING_RUNS = 4,
    /* An all-to-all with less work than this for each pair cannot stay exact, and samples sooner.
     */
    PAIR_WORK = 32,
    SOONER = 8,
};

/* A later candidate must be faster by more than rounding. */
#define FASTER (1 - 1e-9)

struct planner {
    plan_list *list;
    simulation *run;
    struct schedule_setting setting;
    struct collective_call call;
    uint64_t exact_work; /* for timing one algorithm */
};

static void plan_clear(struct collective_plan *plan)
{
    g_clear_pointer(&plan->schedule, schedule_destroy);
    g_clear_pointer(&plan->uses, g_free);
}

void plan_list_clear(plan_list *list)
{
    for (size_t i = 0; i < list->plans.count; i++) {
        plan_clear(list->plans.items[i]);
        g_free(list->plans.items[i]);
    }
    g_free(list->plans.items);
    g_clear_pointer(&list->regions, region_map_destroy);
}

static void keep_uses(const plan_list *list, const sharing *flows, struct collective_plan *plan)
{
    if (list->kept_uses + flows->used_count <= MOST_KEPT_USES)
        plan->uses = g_try_new(struct channel_use, flows->used_count + 1);
    plan->use_count = plan->uses ? flows->used_count : 0;
    for (uint32_t i = 0; i < plan->use_count; i++) {
        const struct shared_channel *channel = &flows->channels[flows->used[i]];
        plan->uses[i] = (struct channel_use){flows->used[i], channel->bytes, channel->peak};
    }
}

/* Replaces `best` if the algorithm is faster. */
static weft_status try_algorithm(const struct planner *planner, const char *algorithm,
                                 struct collective_plan *best, weft_error *error)
{
    g_autoptr(schedule_handle) schedule = NULL;
    TRY(schedule_plan(&planner->setting, &planner->call, algorithm, &schedule, error));
    struct collective_plan plan = {schedule, planner->call.operation};
    const struct collective_plan *plans[] = {&plan};
    struct task task = {.kind = TASK_COLLECTIVE, .repeats = 1};
    uint32_t no_waiters[2] = {0}, cause;
    struct job job = {.task_count = 1, .tasks = &task, .waiters = {no_waiters, no_waiters}};
    double start, end;
    simulation *run = planner->run;
    run->expected_seconds = run->cutoff = best->schedule ? best->seconds * FASTER : INFINITY;
    weft_status status =
        simulation_run(run, &(struct job_run){&job, plans, &start, &end, &cause}, 1, error);
    run->jobs = NULL;
    if (status != WEFT_OK || run->abandoned || run->latest >= run->cutoff)
        return status;
    plan_clear(best);
    *best = (struct collective_plan){g_steal_pointer(&schedule), plan.operation, run->latest,
                                     .shortcuts = run->shortcuts};
    keep_uses(planner->list, &run->flows, best);
    return WEFT_OK;
}

static weft_status choose_fastest(const struct planner *planner, const char *algorithm,
                                  struct collective_plan *best, weft_error *error)
{
    const char *names[MOST_CANDIDATES] = {algorithm};
    size_t count = algorithm ? 1 : schedule_candidates(&planner->setting, &planner->call, names);
    struct progress_span *progress = &planner->run->progress;
    progress->width /= (double)count;
    weft_error first = {0}, failure;
    for (size_t i = 0; i < count; i++) {
        weft_status status = try_algorithm(planner, names[i], best, &failure);
        progress->from += progress->width;
        if (status == WEFT_OK)
            continue;
        if (status != WEFT_INFEASIBLE && status != WEFT_LIMIT)
            return error_pass_on(error, &failure);
        if (status == WEFT_LIMIT)
            planner->list->untried = names[i];
        if (i == 0)
            first = failure;
    }
    planner->list->kept_uses += best->use_count;
    return best->schedule ? WEFT_OK : error_pass_on(error, &first);
}

static weft_status add_plan(struct planner *planner, const struct job *job, const struct task *task,
                            weft_error *error)
{
    uint32_t members = adjacency_count(&job->groups, task->group);
    g_autofree uint32_t *vertices = g_try_new(uint32_t, members);
    if (!vertices || !vector_reserve(&planner->list->plans, 1))
        return weft_out_of_memory(error);
    for (uint32_t i = 0; i < members; i++)
        vertices[i] = job->vertices[job->groups.items[job->groups.first[task->group] + i]];
    uint32_t root = collective_has_root(task->operation) ? job->vertices[task->source] : *vertices;
    planner->call = (struct collective_call){task->operation, vertices,           members, root,
                                             task->bytes,     planner->call.peers};
    struct collective_plan *plan = g_new0(struct collective_plan, 1);
    planner->list->plans.items[planner->list->plans.count++] = plan;
    bool hopeless = task->operation == ALLTOALL &&
                    (uint64_t)members * members * PAIR_WORK > planner->exact_work;
    planner->run->exact_work = planner->exact_work / (hopeless ? SOONER : 1);
    return choose_fastest(planner, job->algorithm, plan, error);
}

static int compare_calls(const void *left, const void *right)
{
    const struct task *a = *(const struct task *const *)left;
    const struct task *b = *(const struct task *const *)right;
    ORDER_BY(a->group, b->group);
    ORDER_BY(a->operation, b->operation);
    ORDER_BY(a->bytes, b->bytes);
    return collective_has_root(a->operation) ? THREE_WAY(a->source, b->source) : 0;
}

weft_status plans_choose(plan_list *list, simulation *run, struct job_run *running,
                         weft_error *error)
{
    const struct job *job = running->job;
    AUTO_VECTOR VECTOR(const struct task *) calls = {0};
    for (uint32_t t = 0; t < job->task_count; t++) {
        if (job->tasks[t].kind == TASK_COLLECTIVE && !vector_push(&calls, &job->tasks[t]))
            return weft_out_of_memory(error);
    }
    if (!calls.count)
        return WEFT_OK;
    if (!list->regions)
        TRY(region_map_find(run->paths.network, &list->regions, error));
    qsort(calls.items, calls.count, sizeof(const struct task *), compare_calls);
    uint32_t distinct = 1;
    for (size_t i = 1; i < calls.count; i++)
        distinct += compare_calls(&calls.items[i - 1], &calls.items[i]) != 0;
    struct planner planner = {list,
                              run,
                              {run->context, list->regions, run->paths.table,
                               run->paths.channel_seconds, run->paths.overhead_seconds},
                              {.peers = distinct}};
    uint64_t work = run->work_limit;
    planner.exact_work = CLAMP(work / distinct * PLANNING_RUNS, work / 64, work);
    for (size_t i = 0, done = 0; i < calls.count; i++) {
        if (i == 0 || compare_calls(&calls.items[i - 1], &calls.items[i]) != 0) {
            run->progress = (struct progress_span){"timing collectives", (double)done++ / distinct,
                                                   1.0 / distinct};
            TRY(add_plan(&planner, job, calls.items[i], error));
        }
        running->plans[calls.items[i] - job->tasks] = list->plans.items[list->plans.count - 1];
    }
    return WEFT_OK;
}
