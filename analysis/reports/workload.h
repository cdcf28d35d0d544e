/* Timed jobs, in reports. */
#ifndef WEFT_ANALYSIS_REPORTS_WORKLOAD_H
#define WEFT_ANALYSIS_REPORTS_WORKLOAD_H

#include "analysis/reports/network.h"
#include "analysis/workload/timing.h"

/** Adds the paths, the times of the jobs and the busiest channels to a section. */
weft_status report_workload(weft_report *section, const workload_timing *timing, weft_error *error);

/** Adds one job's figures to a section. It is a part of report_workload(). */
void report_job(weft_report *section, const workload_timing *timing, size_t index);

/** Adds the least, the median and the most of the times under ECMP's seeds, if there are any. */
void report_spread(weft_report *section, const double *seconds, unsigned count);

/** Adds when some of the ranks computed and communicated. */
void report_timeline(weft_report *section, const workload_timing *timing);

/** Adds `workload` to the section of one of several networks: the times of the jobs that --job
 * names, or else why there are none. `table` is NULL if the network has not been routed, and then
 * `unrouted`, unless that is NULL too, says why it cannot be. */
weft_status report_given_jobs(const weft_request *call, weft_report *section,
                              const weft_network *network, const weft_table *table,
                              const char *unrouted, weft_error *error);

/** Ranks a list of such sections by their time, in each of them and in a table in `report`. */
void report_workload_ranking(weft_report *report, const weft_report *networks, bool random_faults);

/** Orders such sections by their time, with those that have none last. */
int compare_workload_times(const void *left, const void *right);

#endif
