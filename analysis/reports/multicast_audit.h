/* What `verify` says of multicast tables. */
#ifndef WEFT_ANALYSIS_REPORTS_MULTICAST_AUDIT_H
#define WEFT_ANALYSIS_REPORTS_MULTICAST_AUDIT_H

#include "analysis/request/request.h"

/** Adds to the report on the unicast routes, whose verdict then covers both. `groups_path` may be
 * NULL. */
void report_multicast_audit(weft_request *call, const weft_network *network,
                            const weft_multicast_audit *audit, const char *path,
                            const char *groups_path);

#endif
