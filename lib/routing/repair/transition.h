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

#endif
