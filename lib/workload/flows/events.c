/* The event loop, and the tasks of jobs as they start and end. */
#include "base/context.h"
#include "base/error.h"
#include "base/limits.h"
#include "workload/flows/simulation.h"

enum {
    SUBJECT_BITS = 29, /* of an event; its kind is above them */
    POLL_WORK = 1 << 16,
    EVENT_WORK = 8,
    /* Past the exact work, the grain doubles this often in as much work again. */
    DOUBLINGS = 16,
    MOST_DOUBLINGS = 20,
};

/* Finishes are grouped within this share of the time since the last launch, for each unit of grain
 * and at most. */
#define FINISH_WINDOW 0.002
#define WIDEST_WINDOW 0.05

weft_status simulation_prepare(simulation *run, const weft_network *network,
                               const weft_table *table, const struct workload_options *options,
                               weft_error *error)
{
    run->context = options->context;
    run->serial_compute = options->serial_compute;
    run->work_limit = options->exact_work ? options->exact_work
                                          : limit_value(run->context, LIMIT_EXACT_FLOW_WORK);
    run->marks = pool_new(&run->memory, struct channel_mark, network->channel_count);
    run->step_bytes = pool_new(&run->memory, double, network->channel_count);
    if (run->memory.failed)
        return weft_out_of_memory(error);
    TRY(flow_paths_prepare(&run->paths, network, table, options, error));
    return sharing_prepare(&run->flows, network, error);
}

static void drop_strands(simulation *run)
{
    for (size_t i = 0; i < run->strands.count; i++) {
        g_free(run->strands.items[i].messages.items);
        g_free(run->strands.items[i].shares.items);
    }
    run->strands.count = 0;
}

void simulation_clear(simulation *run)
{
    drop_strands(run);
    g_free(run->step.transfers.items);
    g_free(run->tasks.items);
    g_free(run->strands.items);
    g_free(run->skips.items);
    g_free(run->events.items);
    g_free(run->launching.items);
    g_free(run->computing.items);
    flow_paths_clear(&run->paths);
    sharing_clear(&run->flows);
    pool_clear(&run->memory);
}

static void reset(simulation *run)
{
    for (uint32_t i = 0; i < run->flows.used_count; i++)
        run->marks[run->flows.used[i]].claim = 0;
    sharing_reset(&run->flows);
    drop_strands(run);
    run->tasks.count = run->skips.count = run->events.count = run->launching.count = 0;
    run->free_strand = run->free_skip = WEFT_NONE;
    run->now = run->latest = run->last_launch = 0;
    run->share_count = run->polled_work = run->paths.work = run->tasks_ended = run->shortcuts = 0;
    run->grain = 1;
    run->abandoned = false;
}

void simulation_post(simulation *run, double time, enum event_kind kind, uint32_t subject)
{
    if (subject >> SUBJECT_BITS || !vector_reserve(&run->events, 1)) {
        run->exhausted = true;
        return;
    }
    struct heap heap = {run->events.items, run->events.count++};
    heap_push(&heap, time, (uint32_t)kind << SUBJECT_BITS | subject);
}

static double next_event_time(const simulation *run)
{
    return run->events.count ? run->events.items[0].key : INFINITY;
}

weft_status simulation_poll(simulation *run, weft_error *error)
{
    uint64_t work = simulation_work(run);
    if (run->exhausted || run->flows.exhausted)
        return weft_out_of_memory(error);
    if (work < run->polled_work)
        return WEFT_OK;
    run->polled_work = work + MIN(POLL_WORK, run->exact_work);
    if (work > run->exact_work)
        run->grain =
            2U << MIN((work - run->exact_work) / (run->exact_work / DOUBLINGS + 1), MOST_DOUBLINGS);
    double done = fmax((double)run->tasks_ended / (double)run->tasks.count,
                       fmin(run->latest, run->expected_seconds) / (run->expected_seconds + 1e-30));
    if (run->tasks.count == 1 && run->expected_seconds == INFINITY) /* only its work is known */
        done = (double)work / (double)(work + run->exact_work);
    return context_progress(run->context, run->progress.stage,
                            run->progress.from + run->progress.width * done)
               ? WEFT_OK
               : weft_interrupted(error);
}

static weft_status add_job(simulation *run, uint32_t number, weft_error *error)
{
    struct job_run *running = &run->jobs[number];
    const struct job *job = running->job;
    if (!vector_reserve(&run->tasks, job->task_count + 1))
        return weft_out_of_memory(error);
    running->first_task = run->tasks.count;
    running->overlaps = 0;
    for (size_t i = 0; i < (size_t)job->ranks * PROCESSORS; i++)
        running->last_computations[i] = WEFT_NONE;
    struct task_run *tasks = run->tasks.items + run->tasks.count;
    run->tasks.count += job->task_count;
    for (uint32_t t = 0; t < job->task_count; t++) {
        tasks[t] = (struct task_run){number};
        running->causes[t] = WEFT_NONE;
    }
    for (uint32_t t = 0; t < job->task_count; t++) {
        FOR_EACH_ADJACENT (waiter, &job->waiters, t)
            tasks[*waiter].awaited++;
    }
    for (uint32_t t = 0; t < job->task_count; t++) {
        if (!tasks[t].awaited)
            simulation_post(run, job->tasks[t].start_seconds, TASK_STARTS, running->first_task + t);
    }
    return WEFT_OK;
}

static weft_status start_task(simulation *run, uint32_t number, double time, weft_error *error)
{
    const struct job_run *running = &run->jobs[run->tasks.items[number].job];
    const struct task *task = &running->job->tasks[number - running->first_task];
    running->starts[number - running->first_task] = time;
    if (task->kind == TASK_COMPUTE) {
        if (task->seconds > 0)
            run->exhausted |= !vector_push(&run->computing, number);
        else
            simulation_post(run, time, TASK_ENDS, number);
        return WEFT_OK;
    }
    bool collective = task->kind == TASK_COLLECTIVE;
    run->tasks.items[number].repeats = collective ? MAX(task->repeats, 1) : 1;
    return collective && skip_task(run, number) ? WEFT_OK : strands_start(run, number, error);
}

static void end_task(simulation *run, uint32_t number)
{
    const struct job_run *running = &run->jobs[run->tasks.items[number].job];
    uint32_t task = number - running->first_task;
    running->ends[task] = run->latest;
    run->tasks_ended++;
    FOR_EACH_ADJACENT (waiter, &running->job->waiters, task) {
        if (--run->tasks.items[running->first_task + *waiter].awaited)
            continue;
        double earliest = running->job->tasks[*waiter].start_seconds;
        if (earliest <= run->latest)
            running->causes[*waiter] = task;
        simulation_post(run, fmax(earliest, run->latest), TASK_STARTS,
                        running->first_task + *waiter);
    }
}

static void move_to(simulation *run, double time)
{
    run->now = MAX(run->now, time);
    run->latest = MAX(run->latest, time);
}

static weft_status handle_event(simulation *run, weft_error *error)
{
    struct heap heap = {run->events.items, run->events.count--};
    struct heap_entry event = heap_pop(&heap);
    uint32_t subject = event.item & ((1U << SUBJECT_BITS) - 1);
    move_to(run, event.key);
    run->flows.work += EVENT_WORK;
    switch ((enum event_kind)(event.item >> SUBJECT_BITS)) {
    case TASK_STARTS:
        return start_task(run, subject, event.key, error);
    case TASK_RESUMES:
        return strands_start(run, subject, error);
    case STRAND_ARRIVES:
        return strand_advance(run, subject, error);
    case TASK_ENDS:
        end_task(run, subject);
        break;
    case STRAND_LAUNCHES:
        run->exhausted |= !vector_push(&run->launching, subject);
        break;
    case SKIP_ENDS:
        skip_end(run, subject, event.key);
        break;
    }
    return WEFT_OK;
}

/* With a coarse grain, flows that finish soon after these leave too, at their present rates. The
 * others get their bandwidth only after the last has left, so no channel carries too much. */
static void finish_flows(simulation *run, double until)
{
    double horizon = until;
    if (run->grain > 1 && queue_least(&run->flows.finishes) <= until) {
        double window = fmin(FINISH_WINDOW * run->grain, WIDEST_WINDOW);
        horizon = fmin(run->now + window * (run->now - run->last_launch), next_event_time(run));
    }
    sharing_finish(&run->flows, fmax(horizon, until));
    const struct departure *departures = run->flows.departures.items;
    for (size_t i = 0; i < run->flows.departures.count; i++)
        move_to(run, departures[i].time);
    if (run->now > until)
        run->shortcuts |= GROUPED_FINISHES;
    for (size_t i = 0; i < run->flows.departures.count; i++) {
        struct strand *strand = &run->strands.items[departures[i].owner];
        double arrival = departures[i].time + strand->messages.items[departures[i].part].delay *
                                                  strand->merged * strand->weight;
        strand->arrival = MAX(strand->arrival, arrival);
        if (--strand->flying == 0)
            simulation_post(run, fmax(strand->arrival, run->now), STRAND_ARRIVES,
                            departures[i].owner);
    }
}

weft_status simulation_run(simulation *run, struct job_run *jobs, size_t job_count,
                           weft_error *error)
{
    reset(run);
    run->jobs = jobs;
    for (uint32_t j = 0; j < job_count; j++)
        TRY(add_job(run, j, error));
    while (run->tasks_ended < run->tasks.count) {
        TRY(simulation_poll(run, error));
        run->now = fmin(next_event_time(run), queue_least(&run->flows.finishes));
        run->abandoned |= run->now > run->cutoff;
        if (run->abandoned)
            return WEFT_OK;
        if (!(run->now < 1e100))
            return weft_fail(error, WEFT_LIMIT, "the jobs would take over 1e100 seconds");
        double until = run->now * (1 + SAME_TIME);
        finish_flows(run, until);
        while (next_event_time(run) <= until && !run->abandoned)
            TRY(handle_event(run, error));
        if (run->computing.count)
            computations_start(run);
        if (run->launching.count && !run->abandoned)
            strands_launch(run);
        if (!run->flows.exhausted)
            sharing_solve(&run->flows, run->now);
    }
    return WEFT_OK;
}
