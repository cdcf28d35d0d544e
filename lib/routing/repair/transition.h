/* What the library alone may ask of a transition. */
#ifndef WEFT_ROUTING_REPAIR_TRANSITION_H
#define WEFT_ROUTING_REPAIR_TRANSITION_H

#include <glib.h>
#include <weft/transition.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(weft_transition, weft_transition_destroy)

/** weft_plan_transition(). With `spare_pairs` the result is NULL if it would interrupt a pair,
 * or is likely to. */
weft_status transition_plan(const weft_table *previous, const weft_table *table, bool spare_pairs,
                            const weft_context *context, weft_transition **transition,
                            weft_error *error);

/** A new table, and what was found on the way to it. */
typedef struct rerouting {
    weft_table *table;
    weft_transition *transition; /* to it; NULL unless one was planned in choosing it */
    weft_table *fresh;           /* NULL, or fresh routes that it was compared with and is not */
    unsigned fresh_vcs;          /* their budget */
} rerouting;

/** weft_reroute(). The caller clears `result`, which starts as zero, whatever the status. */
weft_status plan_rerouting(const weft_table *previous, const weft_route_options *options,
                           rerouting *result, weft_error *error);

void rerouting_clear(rerouting *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rerouting, rerouting_clear)

#endif
