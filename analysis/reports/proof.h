/* The verdict of any proof of deadlock freedom, and its evidence. */
#ifndef WEFT_ANALYSIS_REPORTS_PROOF_H
#define WEFT_ANALYSIS_REPORTS_PROOF_H

#include "analysis/reports/network.h"

/** A flag that is undefined where there is neither a proof nor a counter-example. */
#define REPORT_VERDICT(parent, proof, ...) report_verdict(parent, FIGURE(__VA_ARGS__), proof)
weft_report *report_verdict(weft_report *parent, const struct figure *figure, weft_proof proof);

/** Adds `deadlock_free`, `method` and `assumes`. The conditions end with NULL, and go wherever the
 * word "proven" does. */
void report_proof(weft_report *section, weft_proof proof, const char *method,
                  const char *const *conditions);

/** Adds `cycle`: packets that wait for one another. */
weft_report *report_cycle(weft_report *section, const weft_network *network, const weft_wait *waits,
                          size_t length);

#endif
