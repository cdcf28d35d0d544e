/* Gate counts as JSON and text. */
#ifndef WEFT_ANALYSIS_REPORTS_GATES_H
#define WEFT_ANALYSIS_REPORTS_GATES_H

#include "analysis/request/request.h"

/** Adds the keys of `weft gates` to `object`. */
void gates_to_json(const weft_gates *gates, json_t *object);

/** Appends the totals and the router that they assume, as facts. */
void gates_to_text(const weft_gates *gates, GString *text);

/** Appends a table of the kinds of router and their parts. */
void gate_parts_to_text(const weft_gates *gates, GString *text);

/** The error of an estimate. */
double percent_over(double estimated, double measured);

/** The sizes of routers as hardware, which those two include. */
void spec_fill_json(json_t *object, const weft_router_spec *spec);
void spec_append_text(GString *text, const weft_router_spec *spec);

#endif
