#include "base/limits.h"

#include "base/error.h"

#include <inttypes.h>

/* `most` is what the data structures can index, whatever the scale. */
static const struct {
    const char *what;
    uint64_t value, most;
} limits[] = {
    [LIMIT_VERTICES] = {"vertices", 1U << 22, 1U << 28},
    [LIMIT_CHANNELS] = {"channels", 1U << 25, INT32_MAX},
    [LIMIT_STEPS] = {"evaluation steps", 1U << 30, INT64_MAX},
    [LIMIT_TABLE_BYTES] = {"bytes of routing table", 1U << 31, INT64_MAX},
    [LIMIT_FILE_BYTES] = {"bytes in a file", 1U << 30, INT64_MAX},
    /* These take about 80 bytes for each switch and LID. */
    [LIMIT_DUMP_BYTES] = {"bytes in a dump of tables", UINT64_C(1) << 34, INT64_MAX},
    [LIMIT_PORTS] = {"ports on all vertices together", 1U << 25, UINT64_C(1) << 33},
    [LIMIT_IDLE_STEPS] = {"evaluation steps without a new vertex or link", 1U << 27, INT64_MAX},
    [LIMIT_ATTRIBUTE_VALUES] = {"attribute values (keys times nodes and edges)", 1U << 26,
                                INT64_MAX},
    /* Together these keep a SimGrid platform to about 2 GB. */
    [LIMIT_LISTED_ROUTES] = {"routes", 1U << 22, INT64_MAX},
    [LIMIT_LISTED_HOPS] = {"links on all routes together", 1U << 25, INT64_MAX},
    [LIMIT_LISTED_PAIRS] = {"pairs of a requester and a responder", 1U << 24, 1U << 30},
    [LIMIT_TASKS] = {"messages, computations and collectives in a job", 1U << 23, 1U << 29},
    [LIMIT_TASK_WAITS] = {"dependencies in a job", 1U << 25, 1U << 30},
    /* These take about 40 bytes each. */
    [LIMIT_FLOW_CHANNELS] = {"channels on the paths of all messages under way", 1U << 25,
                             INT32_MAX},
    /* Past this a run is not refused, but becomes an estimate. */
    [LIMIT_EXACT_FLOW_WORK] = {"steps of sharing channels exactly", 1U << 28, UINT64_C(1) << 56},
};

/* A fuzzer must reach each limit in a fraction of a second. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define DIVISOR 4096
#else
#define DIVISOR 1
#endif

uint64_t limit_value(const weft_context *context, enum limit limit)
{
    uint64_t scale = context ? MAX(context->limit_scale, 1) : 1;
    return MIN(limits[limit].value / DIVISOR * scale, limits[limit].most);
}

weft_status limit_check(const weft_context *context, enum limit limit, uint64_t amount,
                        weft_error *error)
{
    uint64_t value = limit_value(context, limit);
    if (amount <= value)
        return WEFT_OK;
    return weft_fail(
        error, WEFT_LIMIT, "over the limit of %" PRIu64 " %s%s", value, limits[limit].what,
        amount <= limits[limit].most ? REMEDY "--limit-scale N raises it N times" : "");
}
