/* A simulation of one network, as JSON, as text and as a table of its channels. */
#ifndef WEFT_ANALYSIS_REPORTS_SIMULATION_H
#define WEFT_ANALYSIS_REPORTS_SIMULATION_H

#include "analysis/request/request.h"

struct simulation_report {
    const weft_network *network;
    const weft_table *table;
    const weft_distances *distances;
    const weft_simulator *simulator;
    const weft_budget *budget; /* NULL unless links were fitted to one */
    const weft_simulator_setup *setup;
    const weft_simulation_options *options; /* with its traffic */
    const weft_simulation *simulation;
    const weft_multicast *plan; /* NULL without multicasts */
    const weft_gates *gates;    /* of their routers, or NULL */
    double reached_ghz;         /* from weft_check_clock() */
};

enum {
    BUSIEST_CHANNELS = 5
};

void simulation_to_json(const struct simulation_report *report, json_t *object);
void simulation_to_text(const struct simulation_report *report, GString *text);

/** Sets `latency` and its kin, in cycles and in ns. */
void latency_fill_json(json_t *object, const weft_latency *latency, double clock_ghz);

/** The header of a CSV file, and then a row for each point and channel. */
void write_channel_header(FILE *stream);
void write_channel_rows(const struct simulation_report *report, FILE *stream);

/** "stable", "undecided", "saturated" or "deadlock". */
const char *load_status_name(weft_load_status status);

/** Finds the channels in most use, the busiest first, and returns how many there are. */
size_t find_busiest_channels(const weft_network *network, const weft_load_point *point,
                             uint32_t channels[BUSIEST_CHANNELS]);

/** Says how the routes compare with the shortest, and that nothing spreads load over longer ones.
 */
char *describe_routes(const struct simulation_report *report);

#endif
