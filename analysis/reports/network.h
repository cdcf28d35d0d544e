/* Networks, and their vertices and channels, in reports. */
#ifndef WEFT_ANALYSIS_REPORTS_NETWORK_H
#define WEFT_ANALYSIS_REPORTS_NETWORK_H

#include "analysis/request/request.h"
#include "network/network.h"

/** A vertex's name as a text, which is undefined for WEFT_NONE. */
#define REPORT_VERTEX(parent, network, vertex, ...)                                                \
    REPORT_TEXT(parent, (vertex) == WEFT_NONE ? NULL : weft_vertex_name(network, vertex),          \
                __VA_ARGS__)

/* Each of these adds its figures to a section. */

void report_network_name(weft_report *section, const weft_network *network);
weft_report *report_technology(weft_report *section, weft_technology technology);
void report_failed_endpoints(weft_report *section, const weft_network *network);

/** The vertices and ports at its two ends. Returns `section`. */
weft_report *report_channel(weft_report *section, const weft_network *network, uint32_t channel);

/** The same, and its VC. */
weft_report *report_hop(weft_report *section, const weft_network *network, weft_hop hop);

/** The same for a router's ejection channel, as port 0 at both ends, with its class as the VC. */
void report_ejection_channel(weft_report *section, const weft_network *network, uint32_t router,
                             unsigned ejection_class);

/** Counts the channels whose value is above 0 and at least `level` times the greatest. Lists the
 * first `most` of them by insertion, greatest first, in `top`, which has room for one more. */
uint32_t rank_channels(const double *values, uint32_t channels, double level, uint32_t *top,
                       uint32_t most);

/** "a:1 -> b:2". The caller frees it. */
char *channel_name(const weft_network *network, uint32_t channel);

/** How a network was drawn. */
void report_drawing(weft_report *section, const weft_drawing *drawing);

#endif
