#include "workload/jobs/builder.h"

#include "base/error.h"

uint32_t job_add_task(job_builder *builder, struct task task)
{
    uint32_t number = builder->tasks.count;
    task.repeats = MAX(task.repeats, 1);
    builder->failed |= number == WEFT_NONE || !vector_push(&builder->tasks, task);
    return number;
}

void job_add_wait(job_builder *builder, uint32_t task, uint32_t awaited)
{
    if (awaited != WEFT_NONE)
        builder->failed |= !vector_push(&builder->waits, (struct task_wait){task, awaited});
}

static uint32_t end_group(job_builder *builder)
{
    uint32_t number = builder->group_ends.count;
    builder->failed |= !vector_push(&builder->group_ends, builder->members.count);
    return number;
}

uint32_t job_add_group(job_builder *builder, const uint32_t *ranks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        builder->failed |= !vector_push(&builder->members, ranks[i]);
    return end_group(builder);
}

uint32_t job_add_strided_group(job_builder *builder, uint32_t first, uint32_t stride,
                               uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        builder->failed |= !vector_push(&builder->members, first + i * stride);
    return end_group(builder);
}

static uint32_t next_awaited(const void *data, uint32_t task, uint32_t *position)
{
    const adjacency *awaited = data;
    return *position < adjacency_count(awaited, task)
               ? awaited->items[awaited->first[task] + (*position)++]
               : WEFT_NONE;
}

static weft_status refuse_cycle(const job_builder *builder, wait_cycle *cycle, weft_error *error)
{
    g_auto(pool) scratch = {0};
    adjacency awaited = {0};
    BUILD_ADJACENCY (&awaited, builder->tasks.count, &scratch) {
        for (size_t w = 0; w < builder->waits.count; w++)
            adjacency_add(&awaited, builder->waits.items[w].task, builder->waits.items[w].awaited);
    }
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(cycle_find(&(struct wait_graph){builder->tasks.count, next_awaited, &awaited}, cycle,
                   error));
    return cycle->count ? weft_fail(error, WEFT_INVALID, "the job has a cycle of dependencies")
                        : WEFT_OK;
}

weft_status job_freeze(const job_builder *builder, struct job *job, wait_cycle *cycle,
                       weft_error *error)
{
    if (builder->failed)
        return weft_out_of_memory(error);
    AUTO_VECTOR wait_cycle unwanted = {0};
    TRY(refuse_cycle(builder, cycle ? cycle : &unwanted, error));
    job->task_count = builder->tasks.count;
    job->tasks = pool_copy(&job->memory, builder->tasks.items, job->task_count, sizeof *job->tasks);
    BUILD_ADJACENCY (&job->waiters, job->task_count, &job->memory) {
        for (size_t w = 0; w < builder->waits.count; w++)
            adjacency_add(&job->waiters, builder->waits.items[w].awaited,
                          builder->waits.items[w].task);
    }
    job->group_count = builder->group_ends.count;
    BUILD_ADJACENCY (&job->groups, job->group_count, &job->memory) {
        for (size_t g = 0, m = 0; g < job->group_count; g++) {
            for (; m < builder->group_ends.items[g]; m++)
                adjacency_add(&job->groups, g, builder->members.items[m]);
        }
    }
    return job->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

void job_builder_clear(job_builder *builder)
{
    g_free(builder->tasks.items);
    g_free(builder->waits.items);
    g_free(builder->members.items);
    g_free(builder->group_ends.items);
    *builder = (job_builder){0};
}

weft_status job_make_collective(enum collective_operation operation, double bytes, uint32_t ranks,
                                uint32_t root, struct job *job, weft_error *error)
{
    g_auto(job_builder) builder = {0};
    job_add_task(&builder, (struct task){TASK_COLLECTIVE, operation, .source = root,
                                         .group = job_add_strided_group(&builder, 0, 1, ranks),
                                         .bytes = bytes});
    job->ranks = ranks;
    return job_freeze(&builder, job, NULL, error);
}

void job_clear(struct job *job)
{
    pool_clear(&job->memory);
    *job = (struct job){0};
}

void job_list_clear(job_list *jobs)
{
    for (size_t j = 0; j < jobs->count; j++)
        job_clear(&jobs->items[j]);
    g_free(jobs->items);
    *jobs = (job_list){0};
}
