/* A multicast plan and its proof, in reports. */
#ifndef WEFT_ANALYSIS_REPORTS_MULTICAST_H
#define WEFT_ANALYSIS_REPORTS_MULTICAST_H

#include "analysis/reports/proof.h"

/** Adds the plan's figures, its proof and any counter-example to a section. */
void report_multicast(weft_report *section, const weft_multicast *plan);

/** Adds those as `multicast` to another command's result, where people get a summary of them. */
weft_report *report_multicast_section(weft_report *parent, const weft_multicast *plan);

#endif
