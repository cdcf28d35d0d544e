/* A router spec, in reports. Each of these adds its figures to a section. */
#ifndef WEFT_ANALYSIS_REPORTS_ROUTER_H
#define WEFT_ANALYSIS_REPORTS_ROUTER_H

#include "analysis/reports/network.h"

/** The design and its sizes, but not its technology or its clock. `queue` is undefined for a design
 * that has no queues. */
void report_router_spec(weft_report *section, const weft_router_spec *spec);

/** Adds `clock_ghz`, and lends it. */
weft_report *report_clock(weft_report *section, const weft_router_spec *spec);

/** Adds `clock_above_ghz`, from weft_check_clock(), as evidence for the figure above. */
weft_status report_clock_check(weft_report *section, const weft_table *table,
                               const weft_router_options *routers, weft_error *error);

#endif
