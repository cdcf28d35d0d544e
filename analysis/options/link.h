/* The options that change a simulated network's links. */
#ifndef WEFT_ANALYSIS_OPTIONS_LINK_H
#define WEFT_ANALYSIS_OPTIONS_LINK_H

#include "analysis/request/request.h"

extern const struct option link_options[]; /* --link-gbps, --link-length, --equal, --budget, ... */

/** Sets the link figures of `options`. Under --equal that takes a search, whose result is stored in
 * `budget`; else that is NULL. Of several bandwidths, the caller sets one in `options` first. */
weft_status read_link_options(const weft_request *call, const weft_network *network,
                              weft_simulator_options *options, weft_budget **budget,
                              weft_error *error);

#endif
