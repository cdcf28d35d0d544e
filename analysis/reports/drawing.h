/* How a network was drawn. */
#ifndef WEFT_ANALYSIS_REPORTS_DRAWING_H
#define WEFT_ANALYSIS_REPORTS_DRAWING_H

#include "analysis/request/request.h"

void report_drawing(weft_report *section, const weft_drawing *drawing);

#endif
