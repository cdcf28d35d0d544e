/* One analysis as `analyze`, `compare` and `build` run and show it. reports/analysis.c lists them.
 */
#ifndef WEFT_ANALYSIS_REPORTS_SECTIONS_SECTION_H
#define WEFT_ANALYSIS_REPORTS_SECTIONS_SECTION_H

#include "analysis/reports/analysis.h"
#include "analysis/reports/json.h"
#include "analysis/reports/sheet.h"

struct section {
    const char *name;
    const char *summary;
    bool always;     /* whatever --only says */
    bool whole_only; /* not repeated for each component */
    bool detailed;   /* left out of a summary */
    bool runs_first; /* it is quick, and reads a file whose mistakes should not wait */
    /** Leaves `result` NULL where the analysis does not apply. */
    weft_status (*run)(const weft_request *call, analysis *results, void **result,
                       weft_error *error);
    void (*to_json)(const analysis *results, const void *result, json_t *object);
    void (*to_text)(const analysis *results, const void *result, GString *text);
    void (*destroy)(void *result);
};

extern const struct section counts_section;
extern const struct section components_section;
extern const struct section cost_section;
extern const struct section resilience_section;
extern const struct section diversity_section;
extern const struct section distance_section;
extern const struct section bisection_section;
extern const struct section throughput_section;

extern const char too_few_endpoints[];

void set_figure(json_t *object, const char *key, double value);

/** Runs the analyses chosen for `whole` on one of its components, with their default options. */
weft_status analysis_run_component(const weft_request *call, const analysis *whole,
                                   const weft_network *component, analysis *results,
                                   weft_error *error);

/** Warns that the network is or has `what`. */
void section_warn(const weft_request *call, const analysis *results, const char *what,
                  const char *detail);

#endif
