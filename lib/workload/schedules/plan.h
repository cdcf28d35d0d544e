/* What the planners of schedules share. */
#ifndef WEFT_WORKLOAD_SCHEDULES_PLAN_H
#define WEFT_WORKLOAD_SCHEDULES_PLAN_H

#include "workload/schedule.h"
#include "workload/schedules/patterns.h"

/** A schedule as its planner sees it. It is a result, whose pool holds all that it points to. */
struct plan {
    struct schedule schedule;
    enum collective_operation operation;
    double bytes;
    uint32_t *order;  /* the schedule's `vertices`, which start in order_by_region() */
    const void *data; /* the algorithm's */
};

/** Sets the schedule's `step`, `pieces` and any `data`, and may change the order. */
typedef weft_status planner(const struct schedule_setting *setting,
                            const struct collective_call *call, struct plan *plan,
                            weft_error *error);

planner plan_dissemination, plan_binomial, plan_recursive_doubling, plan_ring, plan_double_ring,
    plan_pairwise, plan_direct, plan_halving_doubling, plan_hierarchical, plan_chain,
    plan_double_tree, plan_forest, plan_in_network;

/** Whether an algorithm is likely enough to be the fastest, and quick enough to try unasked. */
typedef bool trial_test(const struct schedule_setting *setting, const struct collective_call *call);
trial_test hierarchical_is_worth_trying, forest_is_worth_trying;

/** A call's part of a job's budget of work. */
static inline double share_of(const struct collective_call *call, double budget)
{
    return budget / MAX(call->peers, 1);
}

/** WEFT_LIMIT if a step would have too many messages to time. */
weft_status check_at_once(const struct plan *plan, double messages, const char *remedy,
                          weft_error *error);

/** Empties a step, and returns `exists`. */
static inline bool step_begin(struct schedule_step *step, bool exists)
{
    step->transfers.count = 0;
    step->repeats = 1;
    return exists;
}

/** Adds a transfer of `count` pieces. */
static inline void step_send(struct schedule_step *step, const struct plan *plan, uint32_t from,
                             uint32_t to, uint64_t first, uint64_t count, bool adds)
{
    struct transfer transfer = {
        from,
        to,
        plan->bytes * (double)count / (double)plan->schedule.pieces,
        .adds = adds,
        .first_piece = first,
        .piece_count = count,
    };
    step->out_of_memory |= !vector_push(&step->transfers, transfer);
}

/** Turns a step that spreads data into the step that sums it, by running it backwards. */
static inline void step_reverse(struct schedule_step *step)
{
    for (size_t i = 0; i < step->transfers.count; i++) {
        struct transfer *transfer = &step->transfers.items[i];
        uint32_t from = transfer->from;
        transfer->from = transfer->to;
        transfer->to = from;
        transfer->adds = true;
    }
}

/* The order of the members. */

/** Sorts them so that those in one server, and those below one switch of each tier, are together.
 * O(n log n). False if memory ran out. */
bool order_by_region(const struct region_map *regions, uint32_t *vertices, uint32_t count);

/** Turns a cyclic order so that `first` leads. */
void order_rotate(uint32_t *vertices, uint32_t count, uint32_t first);

/** Replaces the plan's order by the one, of a few, in which the routes from each member to the next
 * load their busiest channel least. A root stays first. */
weft_status order_as_ring(const struct schedule_setting *setting,
                          const struct collective_call *call, struct plan *plan, weft_error *error);

typedef VECTOR(uint32_t) index_vector;

/** Appends the channels from one endpoint to another. Without a table, the widest path of one or
 * two hops stands for them, or else the slowest channel at each end. WEFT_INFEASIBLE if there is no
 * route. */
weft_status route_append(const struct schedule_setting *setting, uint32_t from, uint32_t to,
                         index_vector *channels, weft_error *error);

#endif
