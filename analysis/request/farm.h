/* Independent tasks, shared among threads or among the request's workers. Those are other
 * processes, so a task and its result are JSON, and a worker knows nothing but them and the
 * request.
 */
#ifndef WEFT_ANALYSIS_REQUEST_FARM_H
#define WEFT_ANALYSIS_REQUEST_FARM_H

#include "analysis/request/request.h"

/** Receives a result, which it borrows. Results come in any order, on the caller's thread. */
typedef weft_status farm_collector(void *data, size_t index, json_t *result, weft_error *error);

/** Gives each element of the array `tasks` to the command's `work`, starting them in order. Stops
 * at the first failure of `work` or `collect`, or at Ctrl-C. May be called several times. */
weft_status farm_run(const weft_request *call, const char *stage, const json_t *tasks,
                     farm_collector *collect, void *data, weft_error *error);

#endif
