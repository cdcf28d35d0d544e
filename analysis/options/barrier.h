/* The options that add a barrier to a network's Verilog. */
#ifndef WEFT_ANALYSIS_OPTIONS_BARRIER_H
#define WEFT_ANALYSIS_OPTIONS_BARRIER_H

#include "analysis/reports/collective.h"
#include "analysis/request/request.h"

extern const struct option barrier_options[];

/** Leaves `plan` alone without --barrier. Arguments after the first are further members. */
weft_status read_barrier_options(const weft_request *call, const weft_network *network,
                                 weft_collective **plan, weft_error *error);

void report_barrier(weft_request *call, const weft_network *network, const weft_collective *plan);

#endif
