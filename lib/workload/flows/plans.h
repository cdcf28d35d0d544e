/* Choosing a schedule for each collective, and timing it alone. */
#ifndef WEFT_WORKLOAD_FLOWS_PLANS_H
#define WEFT_WORKLOAD_FLOWS_PLANS_H

#include "workload/flows/simulation.h"

/** Start it as {0}. */
typedef struct plan_list {
    VECTOR(struct collective_plan *) plans;
    struct region_map *regions;
    size_t kept_uses;
    const char *untried; /* an algorithm that was too large to time, or NULL */
} plan_list;

/** Fills in the job's `plans`. Tasks with the same group, operation, root and size share one. */
weft_status plans_choose(plan_list *list, simulation *run, struct job_run *running,
                         weft_error *error);

void plan_list_clear(plan_list *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(plan_list, plan_list_clear)

/** Fills in the result's `deadlock_free` and `cycle`, for the paths of the jobs' messages and of
 * the plans' steps. Its work is counted, and past that a lack of cycles proves nothing. */
weft_status find_path_cycle(simulation *run, const struct job *jobs, size_t job_count,
                            const plan_list *list, struct workload_result *result,
                            weft_error *error);

#endif
