/* Every job is made here, so that none has a cycle of waits. */
#ifndef WEFT_WORKLOAD_JOBS_BUILDER_H
#define WEFT_WORKLOAD_JOBS_BUILDER_H

#include "routing/proof/cycle.h"
#include "workload/job.h"

struct task_wait {
    uint32_t task, awaited;
};

/** Start it as {0}. If memory runs out, job_freeze() says so. */
typedef struct job_builder {
    VECTOR(struct task) tasks;
    VECTOR(struct task_wait) waits;
    VECTOR(uint32_t) members;
    VECTOR(size_t) group_ends; /* in `members` */
    bool failed;
} job_builder;

/** Returns the task's number. */
uint32_t job_add_task(job_builder *builder, struct task task);

/** Either task may be one that is added later. To wait for WEFT_NONE is not to wait. */
void job_add_wait(job_builder *builder, uint32_t task, uint32_t awaited);

/** Returns the number of a new group of ranks. */
uint32_t job_add_group(job_builder *builder, const uint32_t *ranks, uint32_t count);

/** The same for the ranks first, first + stride and so on. */
uint32_t job_add_strided_group(job_builder *builder, uint32_t first, uint32_t stride,
                               uint32_t count);

/** Fills in the job's tasks, waiters and groups, in linear time. A cycle is WEFT_INVALID; then
 * `cycle`, unless it is NULL, has tasks of which each waits for the next, for a better message. */
weft_status job_freeze(const job_builder *builder, struct job *job, wait_cycle *cycle,
                       weft_error *error);

void job_builder_clear(job_builder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job_builder, job_builder_clear)

/** Makes a job of one collective among all its ranks. */
weft_status job_make_collective(enum collective_operation operation, double bytes, uint32_t ranks,
                                uint32_t root, struct job *job, weft_error *error);

#endif
