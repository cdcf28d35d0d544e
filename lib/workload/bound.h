/* Proven least times of collectives and jobs, under any schedule and routing. They count bandwidth,
 * computation and start times, and no latency. */
#ifndef WEFT_WORKLOAD_BOUND_H
#define WEFT_WORKLOAD_BOUND_H

#include "workload/job.h"
#include "workload/regions.h"
#include "workload/schedule.h"

enum {
    CUT_NAMES = 4
};

/** A set of vertices, and the data that must cross its border in one direction. */
struct bound_cut {
    bool inward;
    uint32_t ranks;            /* inside it */
    uint32_t named[CUT_NAMES]; /* the vertices of the first of those */
    uint32_t channels;         /* that cross in that direction; 0 if there is no cut */
    double gbps, bytes;
};

enum bound_reason {
    BOUND_NONE, /* nothing forces any time, and `seconds` is 0 */
    BOUND_CUT,  /* `seconds` is the cut's bytes over its bandwidth */
    /* Of tasks that wait for each other. `cut` is that of its longest transfer, or one that all the
     * transfers after it share. */
    BOUND_CHAIN,
};

struct time_bound {
    /* It holds even if routers copy and add data. */
    double seconds;
    enum bound_reason reason;
    struct bound_cut cut;
    bool tightest; /* no cut gives more; known only of a single collective */
    /* At least `seconds`. It holds if only ranks add data, as in every algorithm but "in-network".
     * It is greater only where there is an allreduce. */
    double endpoint_sum_seconds;
};

/** Tries the regions' borders, and then maximum flows within a counted budget. */
weft_status collective_bound(const struct region_map *regions, const struct collective_call *call,
                             const weft_context *context, struct time_bound *bound,
                             weft_error *error);

/** For a placed job that runs alone, and so also beside others. Sorts its tasks, and is linear
 * in their members, besides a counted budget of maximum flows. */
weft_status job_bound(const struct region_map *regions, const struct job *job,
                      const weft_context *context, struct time_bound *bound, weft_error *error);

#endif
