/* How a sweep's runs share their networks and tables, so that each is compiled, routed and proven
 * once in a process. Runs that can share are started one after another, and meet in a farm's slots.
 * So memory holds only what the runs in hand use. */
#ifndef WEFT_ANALYSIS_SWEEP_SHARING_H
#define WEFT_ANALYSIS_SWEEP_SHARING_H

#include "analysis/sweep/plan.h"

/** What a run's record keeps of its context's callbacks, and that context's `data`. */
struct run_log {
    const weft_request *task;
    json_t *files, *warnings;
};

/** Sorts planned runs so that those which can share are neighbours, and makes a task of each, with
 * its `words`. O(n log n). */
json_t *sharing_order(GPtrArray *runs);

/* These lend what open_simulated_network() and open_table() would give for `run`, until the task
 * ends. Whichever run did the work, each gets its failure, and its files and warnings in `log`. */
weft_status share_network(const weft_request *run, struct run_log *log,
                          const weft_network **network, weft_error *error);
weft_status share_table(const weft_request *run, struct run_log *log, const weft_network *network,
                        const weft_table **table, weft_error *error);

#endif
