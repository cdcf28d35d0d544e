/* Multicast tables from a file, in the report on the unicast tables that they go with. */
#ifndef WEFT_ANALYSIS_REPORTS_MULTICAST_AUDIT_H
#define WEFT_ANALYSIS_REPORTS_MULTICAST_AUDIT_H

#include "analysis/request/request.h"

/** Fills in the section `multicast` of a report from audit_table(), and makes that report's verdict
 * cover both kinds of traffic. `groups_path` may be NULL. */
void report_multicast_audit(weft_report *report, const weft_table *table, const weft_network *network,
                            const weft_multicast_audit *audit, const char *path,
                            const char *groups_path);

#endif
