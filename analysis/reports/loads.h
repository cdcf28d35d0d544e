/* What a table carries, in reports. */
#ifndef WEFT_ANALYSIS_REPORTS_LOADS_H
#define WEFT_ANALYSIS_REPORTS_LOADS_H

#include "analysis/reports/analysis.h"
#include "analysis/reports/network.h"

struct limiters;

/** Arrays by channel. Either `pairs` is given, or `bytes` and `peaks` are. */
struct channel_use {
    const double *use; /* shares of the bandwidth; NULL if nothing is sent */
    const double *pairs, *bytes, *peaks;
    bool shown; /* to people */
};

/** Adds `busiest_channels` to a section. */
weft_status report_busiest(weft_report *section, const weft_network *network,
                           const struct channel_use *loads, weft_error *error);

/** Adds the table's throughput and its busiest channels to a section. `traffic` is NULL for
 * uniform. */
weft_status report_loads(const weft_request *call, weft_report *section, const weft_table *table,
                         const weft_traffic *traffic, weft_error *error);

/** The same for the traffic of an analysis, with the share of its optimum. `report` is the one that
 * has the analysis, where people then get the two side by side. */
weft_status report_loads_beside_optimum(const weft_request *call, weft_report *section,
                                        const weft_table *table, const analysis *results,
                                        weft_report *report, weft_error *error);

/** Fills in a section, or makes it undefined if there are none. */
void report_limiters(weft_report *section, const weft_network *network,
                     const struct limiters *limiters);

#endif
