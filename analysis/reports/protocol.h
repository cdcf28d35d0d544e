/* Requests and replies: how they share the classes, and what a simulation measured of them. */
#ifndef WEFT_ANALYSIS_REPORTS_PROTOCOL_H
#define WEFT_ANALYSIS_REPORTS_PROTOCOL_H

#include "analysis/reports/network.h"

/** Adds the section `protocol`, which is null for a table without one. */
void report_protocol(weft_report *section, const weft_table *table);

/** Adds the section `exchanges`, for a simulation with a protocol. */
void report_exchange_setup(weft_report *section, const weft_exchange_setup *setup);

/** Adds to a point of such a simulation. */
void report_round_trips(weft_report *row, const weft_load_point *point, double clock_ghz);

/** For people: a point's round trips by pair of arrays, if there are several pairs. */
void explain_round_trips(weft_report *section, const weft_load_point *point);

#endif
