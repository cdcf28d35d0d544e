/* Running placed jobs together in the flow model.
 *
 * A message waits for the software's overhead, is transferred, and arrives after its path's delay.
 * While it is transferred it is a flow, and flows share the channels max-min fairly. */
#ifndef WEFT_WORKLOAD_RUN_H
#define WEFT_WORKLOAD_RUN_H

#include "workload/job.h"

#include <weft/routing.h>

enum multipath {
    MULTIPATH_TABLE, /* the table's route; adaptive alternatives share a flow evenly */
    MULTIPATH_ECMP,  /* one shortest path for each flow, by a hash of the seed */
    MULTIPATH_SPRAY, /* all shortest paths evenly */
};

struct workload_options {
    const weft_context *context;
    enum multipath multipath;
    uint64_t seed;           /* of ECMP's hash */
    double overhead_seconds; /* for each message; negative for the technology's */
    uint64_t exact_work;     /* before a run may become an estimate; 0 for the context's limit */
    bool times_only;         /* leaves out `alone_seconds` and the search for a deadlock */
    bool serial_compute;     /* each processor runs one computation at a time */
};

struct job_times {
    double seconds, alone_seconds; /* when its last task ends, with the other jobs and without */
    double *starts, *ends;         /* by task */
    const char **algorithms;       /* by task; NULL unless it is a collective */
    const char *algorithm;         /* of the collective with the most bytes; NULL if it has none */

    /* The critical path, in order of time: the task that ends last, the one whose end let that
     * start, and so on. Its computation, its communication of each parallelism, and the wait for
     * its first task's start time add up to `seconds`. */
    uint32_t *critical_tasks, critical_count;
    double compute_seconds, exposed_seconds[PARALLELISMS], idle_seconds;
};

struct workload_result {
    double seconds;          /* when the last job ends */
    double overhead_seconds; /* as it was applied */
    struct job_times *jobs;

    double *channel_bytes; /* by channel */
    double *channel_peaks; /* by channel: the highest share of its bandwidth in use, 0 to 1 */

    /* NULL if the times are exact in the model. Otherwise they are estimates, and this sentence
     * says why. */
    const char *estimate;
    /* NULL, or a sentence on the algorithms that were too large to try for the fastest. */
    const char *untried;

    /* Of the paths that ECMP or spraying gave these jobs, on one lossless VC. Each channel of the
     * cycle waits for the next, and the last for the first. Under a table, see its verdict. */
    weft_proof deadlock_free;
    uint32_t *cycle, cycle_length;
};

/** The jobs must be placed. `table` is needed only for MULTIPATH_TABLE, and `network` is then its
 * network. A pair without a route is WEFT_INFEASIBLE. Free the result with result_destroy(). */
weft_status workload_run(const weft_network *network, const weft_table *table,
                         const struct job *jobs, size_t job_count,
                         const struct workload_options *options, struct workload_result **result,
                         weft_error *error);

typedef struct workload_result workload_result;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(workload_result, result_destroy)

#endif
