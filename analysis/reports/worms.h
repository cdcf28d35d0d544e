/* A multicast plan's worms, in reports. */
#ifndef WEFT_ANALYSIS_REPORTS_WORMS_H
#define WEFT_ANALYSIS_REPORTS_WORMS_H

#include "analysis/reports/network.h"

/** Adds `worms`, with every hop, for programs. */
void report_worms(weft_report *report, const weft_multicast *plan);

/** Adds a table for people: the hops of a plan's only worm if they are few, or else its groups. */
void report_worm_summary(weft_report *report, const weft_multicast *plan);

#endif
