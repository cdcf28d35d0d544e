/* One run of a sweep, done in the steps of `weft simulate`. */
#ifndef WEFT_ANALYSIS_SWEEP_RUN_H
#define WEFT_ANALYSIS_SWEEP_RUN_H

#include "analysis/request/request.h"

/** A command's `work`. The task is one from sharing_order(). The record has:
 *
 *     words     the task's, parsed
 *     weft      the version
 *     files     the SHA-256 of each file that was read, by path
 *     points    their scalar keys, with nested ones as outer_inner
 *     warnings
 *     failure   "infeasible", "invalid" or "system", with `error`, if simulate failed
 *     fields    that error's, from error_to_json(). The journal leaves them out
 */
weft_status perform_run(const weft_request *call, const json_t *task, json_t **record,
                        weft_error *error);

/** The status with which the run's simulate ended. */
weft_status record_status(const json_t *record);

/** Whether doing the run again would give this record. `digests` remembers the files looked at. */
bool record_is_current(const json_t *record, json_t *digests);

#endif
