/* Gate counts, in reports. Each of these adds its figures to a section. */
#ifndef WEFT_ANALYSIS_REPORTS_GATES_H
#define WEFT_ANALYSIS_REPORTS_GATES_H

#include "analysis/reports/router.h"

void report_gates(weft_report *section, const weft_gates *gates);

/** The routers as hardware, which report_gates() includes. */
void report_hardware(weft_report *section, const weft_router_spec *spec);

/** How far an estimate is from a measurement, for people. */
#define REPORT_DEVIATION(parent, estimated, measured, ...)                                         \
    report_say(REPORT_NUMBER(parent, 0, NULL, "error", __VA_ARGS__), "%+.1f%%",                    \
               100 * ((double)(estimated) / (double)(measured)-1))

#endif
