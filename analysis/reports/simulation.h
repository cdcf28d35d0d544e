/* A simulation, in reports. Each of these adds its figures to a section. */
#ifndef WEFT_ANALYSIS_REPORTS_SIMULATION_H
#define WEFT_ANALYSIS_REPORTS_SIMULATION_H

#include "analysis/options/scenario.h"
#include "analysis/reports/proof.h"

/** All of a variant that has been simulated. Measures the network's distances, in O(V E). */
weft_status report_simulation(weft_report *section, const variant *run, weft_error *error);

/** The part of it that was measured: `points`, and any `saturation`. NULL gives no points. */
void report_load_points(weft_report *section, const variant *run);

/** Adds `routing`, and lends it. */
weft_report *report_routing_section(weft_report *section, const scenario *scene,
                                    const weft_distances *distances);

/** Adds `startup`, `receive` and `header`: the costs of multicast that were in force. */
void report_multicast_costs(weft_report *section, const weft_simulation *simulation,
                            double clock_ghz);

/** Estimates routers that have a multicast plan, and adds `gates`. That is undefined if the model
 * has no such design. */
weft_status report_router_price(weft_report *section, const weft_table *table,
                                const weft_router_options *routers, weft_error *error);

#endif
