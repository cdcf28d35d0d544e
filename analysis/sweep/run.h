/* One run of a sweep, done by `weft simulate` itself. */
#ifndef WEFT_ANALYSIS_SWEEP_RUN_H
#define WEFT_ANALYSIS_SWEEP_RUN_H

#include "analysis/request/request.h"

/** A command's `work`. The task is a run's words, as a string. The record has:
 *
 *     words     that string, parsed
 *     weft      the version
 *     files     the SHA-256 of each file that was read, by path
 *     points    their scalar keys, with nested ones as outer_inner
 *     warnings
 *     failure   "infeasible", "invalid" or "system", with `error`, if simulate failed
 */
weft_status perform_run(const weft_request *call, const json_t *task, json_t **record,
                        weft_error *error);

/** The status with which the run's simulate ended. */
weft_status record_status(const json_t *record);

/** Whether doing the run again would give this record. `digests` remembers the files looked at. */
bool record_is_current(const json_t *record, json_t *digests);

#endif
