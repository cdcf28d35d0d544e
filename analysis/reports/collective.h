/* A collective's trees and times, in reports. */
#ifndef WEFT_ANALYSIS_REPORTS_COLLECTIVE_H
#define WEFT_ANALYSIS_REPORTS_COLLECTIVE_H

#include "analysis/request/request.h"

struct timed_collective {
    const weft_network *network;
    const weft_collective *plan;
    const weft_table *table;
    const weft_simulator_setup *setup;
    const weft_collective_timing_options *options;
    const weft_collective_timing *timing;
    bool fan_in_limited;
    double reached_ghz; /* from weft_check_clock() */
};

void report_collective(weft_report *report, const struct timed_collective *timed, bool with_units);

/** Adds `barrier`: the one that a network's Verilog has. */
void report_barrier(weft_report *report, const weft_network *network, const weft_collective *plan);

#endif
