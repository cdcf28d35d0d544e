/* Jobs that were run on a network, with what explains their times: the least times, the other
 * algorithms and paths, other sizes, and other seeds of ECMP's hash. */
#ifndef WEFT_ANALYSIS_WORKLOAD_TIMING_H
#define WEFT_ANALYSIS_WORKLOAD_TIMING_H

#include "network/network.h"
#include "workload/bound.h"
#include "workload/run.h"

struct timing_options {
    struct workload_options run;
    unsigned seeds; /* under ECMP, how many to try, the run's own among them */
    double effort;  /* scales the most ranks of a job whose alternatives are timed */
    bool sizes;     /* whether to time each single collective at other sizes */
};

struct algorithm_time {
    const char *algorithm;
    double seconds;       /* NAN if it was left out */
    const char *left_out; /* why, or NULL */
};

/** A job that is one collective, run alone at one size. */
struct size_time {
    double bytes, bound_seconds, endpoint_sum_seconds;
    struct algorithm_time own;         /* by the job's algorithm, or else the fastest */
    struct algorithm_time *algorithms; /* ends with one that has no name; NULL if not timed */
};

/** The time is the least time multiplied by three factors. One that is not known is NAN, and is
 * then a part of `schedule`. */
struct time_factors {
    double schedule, routing, sharing;
};

struct job_findings {
    struct time_bound bound;
    double least_seconds; /* the higher of the bounds that hold for the algorithm that was used */
    struct time_factors factors;
    bool too_large; /* to be timed by every algorithm */
    double sprayed_seconds;
    struct algorithm_time *algorithms; /* as in size_time */
    struct size_time *sizes;
    size_t size_count;
    double *seed_seconds; /* for each seed, beside the other jobs; NULL except under ECMP */
};

typedef struct workload_timing {
    const weft_network *network;
    const weft_table *table; /* NULL under ECMP and spraying */
    job_list jobs;
    struct timing_options options;
    workload_result *result;
    struct job_findings *findings; /* by job */
    double *seed_seconds;          /* when the last job ends */
    pool memory;
} workload_timing;

/** Fills in the rest, given the network, the table, the jobs and the options. Beyond the run itself
 * it costs one for each further seed, and on a small job one for each algorithm and size. */
weft_status workload_time(workload_timing *timing, weft_error *error);

void workload_timing_clear(workload_timing *timing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(workload_timing, workload_timing_clear)

/** The task of a job that is a single collective, and otherwise NULL. */
static inline const struct task *sole_collective(const struct job *job)
{
    return job->task_count == 1 && job->tasks->kind == TASK_COLLECTIVE ? job->tasks : NULL;
}

/** What most likely keeps a job from being faster. */
weft_info likely_limit(const workload_timing *timing, size_t job);

/** The least --effort at which all of a job's alternatives are timed. */
double effort_for_alternatives(const workload_timing *timing, const struct job *job);

/** The mean share of each channel's bandwidth that was in use. The caller frees it. */
double *channel_uses(const workload_timing *timing);

/** A word for what a task does, such as "computation", "tensor" or "allreduce". */
const char *task_activity(const struct task *task);

#endif
