/* A collective's trees and times, as the commands show them. */
#ifndef WEFT_ANALYSIS_REPORTS_COLLECTIVE_H
#define WEFT_ANALYSIS_REPORTS_COLLECTIVE_H

#include "analysis/request/request.h"

struct collective_report {
    const weft_network *network;
    const weft_collective *plan;
    const weft_table *table;
    const weft_simulator_setup *setup;
    const weft_collective_timing_options *options;
    const weft_collective_timing *timing;
    bool fan_in_limited;
    double reached_ghz; /* from weft_check_clock() */
};

void collective_fill_json(json_t *object, const struct collective_report *report);
void collective_append_text(GString *text, const struct collective_report *report);

#endif
