/* The options that place jobs and time them. */
#ifndef WEFT_ANALYSIS_OPTIONS_WORKLOAD_H
#define WEFT_ANALYSIS_OPTIONS_WORKLOAD_H

#include "analysis/request/request.h"
#include "analysis/workload/timing.h"

extern const struct option job_options[];      /* --job */
extern const struct option workload_options[]; /* --placement, --multipath, --overhead, --seeds */

weft_info multipath_info(size_t index);

/** Also refuses options that contradict each other, and those that need a --job that is absent. */
weft_status read_timing_options(const weft_request *call, struct timing_options *options,
                                weft_error *error);

/** Starts a timing: reads its options, and opens and places the jobs, which end with NULL. */
weft_status open_jobs(const weft_request *call, const weft_network *network,
                      const char *const *words, workload_timing *timing, weft_error *error);

/** The same for --job, on one of several networks. One that is too small is WEFT_INFEASIBLE. */
weft_status open_compared_jobs(const weft_request *call, const weft_network *network,
                               workload_timing *timing, weft_error *error);

/** Finds mistakes in --job and its options before any long work. A job that merely does not fit a
 * network is none. */
weft_status check_given_jobs(const weft_request *call, const weft_network *const *networks,
                             size_t count, weft_error *error);

/** Finishes a timing. `table` may be NULL where the options choose other paths. One that is not
 * proven safe is WEFT_INFEASIBLE without --unsafe. */
weft_status time_jobs(const weft_request *call, const weft_table *table, workload_timing *timing,
                      weft_error *error);

#endif
