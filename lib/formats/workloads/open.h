/* From what a user writes for JOB to jobs that have their endpoints. */
#ifndef WEFT_FORMATS_WORKLOADS_OPEN_H
#define WEFT_FORMATS_WORKLOADS_OPEN_H

#include "workload/job.h"

/** Opens each of `words`, a list that ends with NULL: a call such as allreduce(1 GB), a CSV file of
 * flows, or Chakra traces. The jobs get disjoint working endpoints by `placement`, which is
 * "consecutive" (or NULL), "random" (by the context's seed) or a file. Those that do not say how
 * many ranks they have share the endpoints that the others leave.
 *
 * `jobs` starts empty, and the caller clears it even after a failure. */
weft_status jobs_open(const weft_network *network, const char *const *words, const char *placement,
                      const weft_context *context, job_list *jobs, weft_error *error);

/** The same on one of several networks that are compared. If this one lacks the endpoints, that is
 * WEFT_INFEASIBLE. Jobs that do not say how many ranks they have fill at most `filled` endpoints,
 * so that they can be alike on all the networks. */
weft_status jobs_open_to_compare(const weft_network *network, const char *const *words,
                                 const char *placement, size_t filled, const weft_context *context,
                                 job_list *jobs, weft_error *error);

/** The calls that a JOB may be, for help. The name is NULL past the last. */
weft_info job_call_info(size_t index);

/** The same for the parameters of one of those calls. */
weft_info job_parameter_info(size_t call, size_t index);

#endif
