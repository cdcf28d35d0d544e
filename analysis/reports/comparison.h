/* Networks side by side. Each of these reads `networks` in a report, and adds to that report. */
#ifndef WEFT_ANALYSIS_REPORTS_COMPARISON_H
#define WEFT_ANALYSIS_REPORTS_COMPARISON_H

#include "report/report.h"

/** What a reader must know to weigh the rows. */
void report_comparison_notes(weft_report *report);

/** A row for each figure that is marked `better`, with the best in each; then the notes. With
 * `as_sheet`, that table is also the report's whole CSV. */
void report_comparison(weft_report *report, bool as_sheet);

#endif
