/* What a search may spend. Effort is counted in work, in units of the search's own, so that results
 * can be repeated. A caller's time limit takes the place of that count. */
#ifndef WEFT_BASE_EFFORT_H
#define WEFT_BASE_EFFORT_H

#include <math.h>
#include <weft/base.h>

/** One that ignores any time limit is written out: {.budget = N}, with a `context` and a `stage` if
 * it is to report progress. It belongs to one thread. */
struct effort {
    const weft_context *context;
    const char *stage;
    double budget, spent; /* for effort_spend() */

    double time_limit; /* in seconds; 0 if effort is counted in work */
    double deadline;   /* the share of the time limit by which this stage must end */
    int64_t start_time;

    bool interrupted; /* the caller asked to stop; it stays set */
};

/** Starts the clock, if the context has a time limit. */
struct effort effort_start(const weft_context *context, const char *stage);

/** Goes on to a stage that has a budget and a deadline of its own. */
void effort_next_stage(struct effort *effort, const char *stage, double budget, double deadline);

static inline bool effort_is_timed(const struct effort *effort)
{
    return effort->time_limit > 0;
}

/** The most work allowed to a step that has this budget: any amount, under a time limit. */
static inline double effort_limit(const struct effort *effort, double budget)
{
    return effort_is_timed(effort) ? INFINITY : budget;
}

/** Reports progress. False if the deadline has passed or the caller wants to stop. */
bool effort_continues(struct effort *effort, double fraction);

/** The same, and takes `work` from the budget. False, with nothing taken, if too little is left. */
static inline bool effort_spend(struct effort *effort, double work)
{
    double total = effort->spent + work;
    if (effort->context && !effort_continues(effort, total / effort->budget))
        return false;
    if (total > effort->budget && !effort_is_timed(effort))
        return false;
    effort->spent = total;
    return true;
}

#endif
