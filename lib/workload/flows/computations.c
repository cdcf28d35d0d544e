/* Computations, which use no channel. A rank has two processors: its own, and its host's. */
#include "base/search.h"
#include "workload/flows/simulation.h"

/* Tasks that have yet to end hold the time at which they will in `ends`. */
static void start_computation(simulation *run, uint32_t number)
{
    struct job_run *running = &run->jobs[run->tasks.items[number].job];
    uint32_t t = number - running->first_task;
    const struct task *task = &running->job->tasks[t];
    uint32_t *last = &running->last_computations[task->source * PROCESSORS + task->on_host];
    bool is_busy =
        *last != WEFT_NONE && running->ends[*last] > running->starts[t] * (1 + SAME_TIME);
    if (is_busy && run->serial_compute) {
        running->starts[t] = running->ends[*last];
        running->causes[t] = *last;
    }
    running->overlaps += is_busy && !run->serial_compute;
    running->ends[t] = running->starts[t] + task->seconds;
    if (*last == WEFT_NONE || running->ends[t] > running->ends[*last])
        *last = t;
    simulation_post(run, running->ends[t], TASK_ENDS, number);
}

void computations_start(simulation *run)
{
    qsort(run->computing.items, run->computing.count, sizeof(uint32_t), compare_uint32);
    for (size_t i = 0; i < run->computing.count; i++)
        start_computation(run, run->computing.items[i]);
    run->computing.count = 0;
}
