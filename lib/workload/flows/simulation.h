/* The state of one run in the flow model, shared by the files that advance it.
 *
 * A task that communicates runs as strands: one for a message, and one for each of a schedule's.
 * A strand waits for the overhead, launches its step's flows, and goes on when all have arrived.
 *
 * Whatever repeats while it has its channels to itself is skipped: it claims the channels, and no
 * flows stand for it until the skip ends. A launch on a claimed channel first resumes it at
 * the start of its current repetition. That is in the past, so its events come first in the queue,
 * and they can touch nothing but the channels that it had claimed. */
#ifndef WEFT_WORKLOAD_FLOWS_SIMULATION_H
#define WEFT_WORKLOAD_FLOWS_SIMULATION_H

#include "workload/flows/paths.h"
#include "workload/flows/sharing.h"
#include "workload/schedule.h"

/* Times that differ by less than this share differ only by rounding. */
#define SAME_TIME 0x1p-45

enum {
    PROCESSORS = 2 /* of a rank, by a task's `on_host` */
};

/** The ways in which a run may depart from the model, once it has used up its exact work. */
enum shortcut {
    MERGED_STEPS = 1,
    SAMPLED_STEPS = 2,
    GROUPED_FINISHES = 4,
};

struct channel_use {
    uint32_t channel;
    double bytes, peak;
};

/** A collective's schedule, and what it does when it runs once and alone. */
struct collective_plan {
    struct schedule *schedule;
    enum collective_operation operation;
    double seconds;
    struct channel_use *uses; /* NULL if they are not known */
    uint32_t use_count;
    unsigned shortcuts;
};

struct job_run {
    const struct job *job;
    const struct collective_plan **plans; /* by task */
    double *starts, *ends;                /* by task */
    uint32_t *causes;                     /* by task: the one whose end started it, or WEFT_NONE */
    uint32_t *last_computations;          /* by rank and processor: the one that ends last so far */
    uint32_t overlaps;                    /* computations that started on a busy processor */
    uint32_t first_task;                  /* its place in the simulation's `tasks` */
};

struct task_run {
    uint32_t job;
    uint32_t awaited; /* tasks that have yet to end; once it runs, its strands */
    uint32_t repeats; /* that have yet to end */
    uint32_t merged;  /* how many of those the one under way stands for */
};

struct step_message {
    size_t first_share;
    uint32_t share_count; /* 0 if it needs no flow */
    double bytes, delay;
};

struct strand {
    uint32_t task, number;
    uint32_t next_step;
    VECTOR(struct step_message) messages;
    share_list shares;
    uint64_t repeats, repeats_left; /* of the step; those left include the one under way */
    /* One launch stands for `merged` repeats of the step, and each of those for `weight` steps: its
     * like neighbours, and its own in further repetitions of the task. Both are 1 if exact. */
    uint32_t merged;
    double weight;
    uint32_t flying;
    double launched, arrival;

    /* Strands that were launched together and share channels form a cohort, which is a tree. */
    uint64_t batch; /* of its last launch; 0 if that tells nothing of the next */
    uint32_t parent;
    uint32_t size, returned, first_returned; /* at the root */
    bool disturbed;                          /* at the root: it met a flow from outside */
    bool skipping;
    uint32_t next; /* among those that returned, in a skip, or in the free list */
};

struct skip {
    uint32_t task;         /* that is skipped as a whole, or WEFT_NONE */
    uint32_t first_strand; /* of the cohort that skips otherwise; in a free slot, the next free */
    double start, period, end; /* `end` is NAN in a free slot */
    uint64_t periods;
};

struct channel_mark {
    uint64_t batch; /* of the last launch on it */
    uint32_t strand;
    uint32_t claim; /* a skip's number plus 1, or 0 */
};

enum event_kind {
    TASK_STARTS,
    TASK_RESUMES,
    TASK_ENDS,
    STRAND_LAUNCHES,
    STRAND_ARRIVES,
    SKIP_ENDS,
};

/** What the progress of a run is a part of. */
struct progress_span {
    const char *stage;
    double from, width;
};

typedef struct simulation {
    const weft_context *context;
    uint64_t work_limit; /* from which `exact_work` is set */
    bool serial_compute;
    flow_paths paths;
    sharing flows;
    struct channel_mark *marks;
    double *step_bytes; /* by channel; all 0 between uses */
    struct schedule_step step;

    /* The caller's, for the next run. */
    struct progress_span progress;
    double expected_seconds; /* for progress; may be infinite */
    double cutoff;           /* the run is abandoned once it is sure to take longer */
    uint64_t exact_work;

    struct job_run *jobs;
    VECTOR(struct task_run) tasks;
    VECTOR(struct strand) strands;
    VECTOR(struct skip) skips;
    uint32_t free_strand, free_skip;
    VECTOR(struct heap_entry) events;
    VECTOR(uint32_t) launching, computing;
    double now, latest, last_launch; /* `now` is behind `latest` while a resumed skip catches up */
    uint64_t batch, share_count, polled_work;
    size_t tasks_ended;
    uint32_t grain; /* the most steps that one launch may stand for */
    unsigned shortcuts;
    bool abandoned, exhausted;
    pool memory;
} simulation;

static inline uint64_t simulation_work(const simulation *run)
{
    return run->flows.work + run->paths.work;
}

static inline const struct collective_plan *plan_of(const simulation *run, uint32_t task)
{
    const struct job_run *job = &run->jobs[run->tasks.items[task].job];
    return job->plans[task - job->first_task];
}

/* events.c */

weft_status simulation_prepare(simulation *run, const weft_network *network,
                               const weft_table *table, const struct workload_options *options,
                               weft_error *error);

/** Runs the jobs from time 0, and fills in their tasks' times. `flows` then has the channels' bytes
 * and peaks, and `latest` is the end, unless the run was `abandoned`. */
weft_status simulation_run(simulation *run, struct job_run *jobs, size_t job_count,
                           weft_error *error);

/** Now and then reports progress, and coarsens the grain as the work grows. */
weft_status simulation_poll(simulation *run, weft_error *error);

void simulation_post(simulation *run, double time, enum event_kind kind, uint32_t subject);

void simulation_clear(simulation *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(simulation, simulation_clear)

/* computations.c */

/** Starts the tasks in `computing`, which are ready at one moment, in the order of their numbers.
 */
void computations_start(simulation *run);

/* strands.c */

/** Starts a message, or one repetition of a collective. */
weft_status strands_start(simulation *run, uint32_t task, weft_error *error);

/** Goes on after the messages of a launch have all arrived. */
weft_status strand_advance(simulation *run, uint32_t number, weft_error *error);

/** Launches the strands in `launching`, unless they are skipped or wait for a resumed skip. */
void strands_launch(simulation *run);

/** Adds the bytes of this many launches to the channels. */
void strand_count_bytes(simulation *run, const struct strand *strand, double launches);

/* skips.c */

/** Whether all that is left of a collective could be slept through. */
bool skip_task(simulation *run, uint32_t task);

/** Takes out of `launching` the cohorts that are back where they were, and skips their repeats. */
void skip_cohorts(simulation *run);

/** Notes that a strand is about to start a flow on a channel. */
void cohort_meet(simulation *run, uint32_t strand, uint32_t channel);

/** Resumes whatever has claimed a channel of those in `launching`. Returns whether any had. */
bool skips_interrupt(simulation *run);

/** Ends a skip, unless it has been interrupted since it was to end at this time. */
void skip_end(simulation *run, uint32_t number, double time);

#endif
