/* Independent tasks, shared among threads or among the request's workers. Those are other
 * processes, so a task and its result are JSON, and a worker knows nothing but them and the
 * request.
 */
#ifndef WEFT_ANALYSIS_REQUEST_FARM_H
#define WEFT_ANALYSIS_REQUEST_FARM_H

#include "analysis/request/request.h"

/** A place for what neighbouring tasks would each make alike. A task that is an object may have
 * "slots", an array of keys, and its `call` then has one of these for each. That is the one which
 * the task before it in the same process had, if their keys there are equal, and otherwise it is
 * empty. Its value is destroyed once no task has it. */
struct farm_slot {
    GMutex lock; /* of the next two */
    void *value;
    GDestroyNotify destroy;
    json_int_t key;
};

/** An error with all its fields, as it travels between processes. */
json_t *error_to_json(const weft_error *error);
void error_from_json(json_t *fields, weft_error *error);

/** Receives a result, which it borrows. Results come in any order, on the caller's thread. */
typedef weft_status farm_collector(void *data, size_t index, json_t *result, weft_error *error);

/** Gives each element of the array `tasks` to the command's `work`, starting them in order. Stops
 * at the first failure of `work` or `collect`, or at Ctrl-C. May be called several times. */
weft_status farm_run(const weft_request *call, const char *stage, const json_t *tasks,
                     farm_collector *collect, void *data, weft_error *error);

#endif
