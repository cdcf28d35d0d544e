/* The options that say which tree a collective has. */
#ifndef WEFT_ANALYSIS_OPTIONS_COLLECTIVE_H
#define WEFT_ANALYSIS_OPTIONS_COLLECTIVE_H

#include "analysis/options/members.h"

extern const struct option collective_options[]; /* --members, --root, --shape, --fan-in */
extern const struct option barrier_options[];    /* --barrier, which adds one to Verilog */

/** Plans as those and any --source say. `group`, which may be NULL, gives the members, and a
 * broadcast's source. */
weft_status plan_collective(const weft_request *call, const weft_network *network,
                            const char *operation, const weft_group *group, weft_collective **plan,
                            weft_error *error);

/** Leaves `plan` alone without --barrier. */
weft_status read_barrier_options(const weft_request *call, const weft_network *network,
                                 weft_collective **plan, weft_error *error);

#endif
