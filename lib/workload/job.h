/* A job: messages, computations and collectives among ranks, and what each must wait for. */
#ifndef WEFT_WORKLOAD_JOB_H
#define WEFT_WORKLOAD_JOB_H

#include "base/adjacency.h"
#include "multicast/collectives/collective.h"

enum task_kind {
    TASK_MESSAGE,
    TASK_COMPUTE, /* takes `seconds` and uses no channel; with 0 it only joins what it waits for */
    TASK_COLLECTIVE,
};

/** The parallelism that a training step's communication serves. */
enum parallelism {
    PARALLEL_NONE,
    PARALLEL_TENSOR,
    PARALLEL_PIPELINE,
    PARALLEL_DATA,
    PARALLEL_EXPERT,
    PARALLELISMS,
};

/** A task starts when all that it waits for have ended, and not before `start_seconds`. */
struct task {
    uint8_t kind;        /* a task_kind */
    uint8_t operation;   /* of a collective: a collective_operation */
    uint8_t parallelism; /* a parallelism */
    bool on_host;        /* of a computation: it runs on the rank's CPU, and not its accelerator */
    /* Ranks. A collective's `source` is its root, if it has one. */
    uint32_t source, destination;
    uint32_t group;   /* of a collective */
    uint32_t repeats; /* of a collective: it runs this many times back to back; at least 1 */
    double bytes;     /* of a collective: the whole buffer at one rank */
    double seconds, start_seconds;
};

struct job {
    const char *name;      /* as the user gave it */
    const char *algorithm; /* for its collectives; NULL is the fastest */
    const char *sizes;     /* of a training step: its degrees and model, in words; else NULL */
    uint32_t tensor;       /* of a training step: the ranks in a tensor group; else 0 */
    uint32_t ranks;
    uint32_t *vertices; /* by rank; NULL until it is placed, unless the job names its endpoints */

    uint32_t task_count;
    struct task *tasks;
    const char **ids;  /* by task, as the user named them; may be NULL */
    adjacency waiters; /* by task: those that wait for it. It has no cycle */

    uint32_t group_count;
    adjacency groups; /* each one's ranks */

    pool memory;
};

typedef VECTOR(struct job) job_list;

void job_clear(struct job *job);
void job_list_clear(job_list *jobs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job_list, job_list_clear)

#endif
