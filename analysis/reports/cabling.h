/* The audit of cables, in reports. */
#ifndef WEFT_ANALYSIS_REPORTS_CABLING_H
#define WEFT_ANALYSIS_REPORTS_CABLING_H

#include "analysis/reports/network.h"

/** Audits the network, and adds the section `cabling`. */
weft_status report_cabling(weft_report *report, const weft_network *network, weft_error *error);

#endif
