/* A routing and its proof, in reports. Each of these adds its figures to a section. */
#ifndef WEFT_ANALYSIS_REPORTS_ROUTING_H
#define WEFT_ANALYSIS_REPORTS_ROUTING_H

#include "analysis/reports/proof.h"

/** `distances` may be NULL, which leaves out the figures that compare the routes with them. */
void report_routing(weft_report *section, const weft_network *network, const weft_table *table,
                    const weft_distances *distances);

/** Only its engine, whether it is safe, and what more classes would carry. */
void report_routing_briefly(weft_report *section, const weft_table *table);

/** What more VC classes would carry. It is a part of report_routing(). */
void report_vc_advice(weft_report *section, const weft_table *table);

/** How many channels between routers carry each range of loads. */
weft_report *report_load_histogram(weft_report *section, const weft_network *network,
                                   const weft_verdict *verdict);

#endif
