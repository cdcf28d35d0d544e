/* Limits on input, so that a mistake is refused at once instead of exhausting the machine. */
#ifndef WEFT_BASE_LIMITS_H
#define WEFT_BASE_LIMITS_H

#include <weft/base.h>

enum limit {
    LIMIT_VERTICES,
    LIMIT_CHANNELS,
    LIMIT_STEPS,
    LIMIT_TABLE_BYTES,
    LIMIT_FILE_BYTES,
    LIMIT_DUMP_BYTES,
    LIMIT_PORTS,
    LIMIT_IDLE_STEPS,
    LIMIT_ATTRIBUTE_VALUES,
    LIMIT_LISTED_ROUTES,
    LIMIT_LISTED_HOPS,
    LIMIT_LISTED_PAIRS,
    LIMIT_TASKS,
    LIMIT_TASK_WAITS,
    LIMIT_FLOW_CHANNELS,
    LIMIT_EXACT_FLOW_WORK,
};

/** The limit, times the context's scale. */
uint64_t limit_value(const weft_context *context, enum limit limit);

/** WEFT_LIMIT, with advice, if `amount` is over the limit. */
weft_status limit_check(const weft_context *context, enum limit limit, uint64_t amount,
                        weft_error *error);

#endif
