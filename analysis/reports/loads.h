/* What a table carries, in reports. */
#ifndef WEFT_ANALYSIS_REPORTS_LOADS_H
#define WEFT_ANALYSIS_REPORTS_LOADS_H

#include "analysis/reports/network.h"

/** Adds the table's throughput and its busiest channels to a section. `traffic` is NULL for
 * uniform. */
weft_status report_loads(const weft_request *call, weft_report *section, const weft_table *table,
                         const weft_traffic *traffic, weft_error *error);

#endif
