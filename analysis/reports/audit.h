/* The full report on a table, as `route` and `verify` give it. */
#ifndef WEFT_ANALYSIS_REPORTS_AUDIT_H
#define WEFT_ANALYSIS_REPORTS_AUDIT_H

#include "analysis/reports/routing.h"

extern const struct option audit_options[]; /* --shifts, --certificate */

/** Fills in the call's report and its answer, and writes any certificate. `traffic` is NULL for
 * uniform. */
weft_status audit_table(weft_request *call, const weft_network *network, const weft_table *table,
                        const weft_traffic *traffic, weft_error *error);

/** Fills in the section `multicast` of a report from audit_table(), and makes that report's verdict
 * cover both kinds of traffic. `groups_path` may be NULL. */
void report_multicast_audit(weft_report *report, const weft_table *table,
                            const weft_network *network, const weft_multicast_audit *audit,
                            const char *path, const char *groups_path);

#endif
