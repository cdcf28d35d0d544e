/* Whether an estimate lies within what its model was fitted to. */
#ifndef WEFT_HARDWARE_GATES_FITTED_RANGE_H
#define WEFT_HARDWARE_GATES_FITTED_RANGE_H

#include "hardware/gates/router.h"

/** A list of what lies outside, in a network with these routers, or NULL if nothing does. Free it
 * with g_free(). */
char *describe_outside(const weft_gate_model *model, const struct router_sizes *largest,
                       const struct router_sizes *smallest);

#endif
