/* What the flow model's tests and its benchmark share. */
#ifndef WEFT_TESTS_WORKLOAD_FLOW_SUPPORT_H
#define WEFT_TESTS_WORKLOAD_FLOW_SUPPORT_H

#include "tests/support/support.h"
#include "workload/jobs/builder.h"
#include "workload/run.h"

#include <math.h>

#define assert_near(a, b, share)                                                                   \
    g_assert_cmpfloat_with_epsilon(a, b, (share)*fabs((double)(b)) + 1e-300)

/** Freezes and clears the builder. Rank r of the job is endpoint r. All that these functions return
 * lasts until the test ends. */
struct job *job_on_endpoints(job_builder *builder, const weft_network *network);

/** Messages of 1 to 100 MB between random pairs of different endpoints, all from time 0. */
struct job *random_flows(const weft_network *network, uint32_t count, uint64_t seed);

weft_table *routed(const char *network);

workload_result *run_jobs(const weft_table *table, const struct job *jobs, size_t count,
                          struct workload_options options);

/** What simgrid_flows.py prints for the job's messages; or NULL, with the test skipped. */
json_t *simgrid_flows(const char *call, const weft_network *network, const struct job *job);

#endif
