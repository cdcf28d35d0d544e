/* What a design search found, in a report. */
#ifndef WEFT_ANALYSIS_REPORTS_EXPLORATION_H
#define WEFT_ANALYSIS_REPORTS_EXPLORATION_H

#include "analysis/request/request.h"

/** Each section in `designs` is left for the caller to add the keys of `analyze` to. */
void report_exploration(weft_report *report, const weft_exploration *found);

/** Why nothing fits, and what would. The caller frees it. */
char *exploration_explain(const weft_exploration *found);

#endif
