/* Detours, in reports. */
#ifndef WEFT_ANALYSIS_REPORTS_DETOURS_H
#define WEFT_ANALYSIS_REPORTS_DETOURS_H

#include "analysis/request/request.h"

/** Adds `detour`, which is null for a table without them. It is a part of report_routing(). */
void report_detours(weft_report *section, const weft_table *table);

/** Adds `worst_case`: what a table without detours carries of the network's worst traffic, as it is
 * and with them. That is null, with the reason, where it would take long. */
weft_status report_worst_case(const weft_request *call, weft_report *section,
                              const weft_table *table, weft_error *error);

/** For people, a table of the `routing.worst_case` of the families' best in a list of designs. */
void report_worst_cases(weft_report *report, const weft_report *designs);

#endif
