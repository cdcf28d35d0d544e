/* The multicasts of a simulation. A report without a plan gets nothing from these functions. */
#ifndef WEFT_ANALYSIS_REPORTS_MULTICAST_SIMULATION_H
#define WEFT_ANALYSIS_REPORTS_MULTICAST_SIMULATION_H

#include "analysis/reports/simulation.h"

/** Estimates the simulator's routers. Leaves `gates` NULL if the model has no such design. */
weft_status price_routers(const weft_table *table, const weft_router_options *routers,
                          weft_gates **gates, weft_error *error);

/** The estimate in brief; null for NULL. */
json_t *json_router_price(const weft_gates *gates);

/** Sets the costs in force: `startup`, `receive` and `header`. */
void multicast_costs_fill_json(const weft_simulation *simulation, json_t *object);

/** Each sets `multicast`: in the whole result, or in one of its points. */
void multicasts_fill_json(const struct simulation_report *report, json_t *object);
void multicast_point_fill_json(const struct simulation_report *report, const weft_load_point *point,
                               json_t *object);

/** Appends the plan, its costs and its routers, as facts. */
void multicasts_append_setup(const struct simulation_report *report, GString *text);

/** Appends tables of multicast latency, and of unicast's with and without the multicasts. */
void multicasts_append_latencies(const struct simulation_report *report, GString *text);

#endif
