#include "base/effort.h"

#include "base/context.h"

struct effort effort_start(const weft_context *context, const char *stage)
{
    return (struct effort){
        .context = context,
        .stage = stage,
        .time_limit = context ? context->time_limit : 0,
        .deadline = 1,
        .start_time = g_get_monotonic_time(),
    };
}

void effort_next_stage(struct effort *effort, const char *stage, double budget, double deadline)
{
    effort->stage = stage;
    effort->budget = budget;
    effort->spent = 0;
    effort->deadline = deadline;
}

bool effort_continues(struct effort *effort, double fraction)
{
    if (effort_is_timed(effort)) {
        double seconds = (double)(g_get_monotonic_time() - effort->start_time) / G_USEC_PER_SEC;
        fraction = seconds / effort->time_limit;
    }
    if (!effort->interrupted && !context_progress(effort->context, effort->stage, MIN(fraction, 1)))
        effort->interrupted = true;
    return !effort->interrupted && !(effort_is_timed(effort) && fraction > effort->deadline);
}
