/* A multicast plan's latency in an empty network, and the schemes side by side. */
#ifndef WEFT_ANALYSIS_REPORTS_SCHEMES_H
#define WEFT_ANALYSIS_REPORTS_SCHEMES_H

#include "analysis/request/request.h"

/** Adds a safe plan's latency to `report`. A large plan is simulated only if an option asks for it.
 * With a NULL report, this only refuses routers that do not fit the plan. */
weft_status time_plan(const weft_request *call, const weft_multicast *plan, weft_report *report,
                      weft_error *error);

/** Plans and simulates every scheme, and makes that the call's result. */
weft_status compare_schemes(weft_request *call, const weft_table *table, const weft_groups *groups,
                            weft_error *error);

#endif
