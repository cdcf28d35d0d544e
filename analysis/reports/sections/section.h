/* The analyses that `analyze`, `compare` and `build` run. reports/analysis.c lists them. */
#ifndef WEFT_ANALYSIS_REPORTS_SECTIONS_SECTION_H
#define WEFT_ANALYSIS_REPORTS_SECTIONS_SECTION_H

#include "analysis/reports/analysis.h"
#include "analysis/reports/network.h"
#include "report/numbers.h"

#include <math.h>

#define FIGURE_GROUP "analysis"

/** Runs one analysis of `results->network`, and adds its figures to `report`. */
typedef weft_status analysis_section(const weft_request *call, analysis *results,
                                     weft_report *report, weft_error *error);

analysis_section counts_section, distance_section, diversity_section, bisection_section,
    throughput_section, resilience_section, cost_section, components_section;

/** Says why a figure about pairs has no value. */
void say_too_few_endpoints(weft_report *part);

/** Runs the analyses chosen for `whole` on one of its components, with their default options. */
weft_status analysis_run_component(const weft_request *call, const analysis *whole,
                                   const weft_network *component, weft_report *report,
                                   weft_error *error);

#endif
