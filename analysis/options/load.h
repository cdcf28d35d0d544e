/* The options that give a simulation its traffic, its loads and its length. */
#ifndef WEFT_ANALYSIS_OPTIONS_LOAD_H
#define WEFT_ANALYSIS_OPTIONS_LOAD_H

#include "analysis/request/request.h"

extern const struct option load_options[]; /* --load, --traffic, --warmup, --cycles, ... */

/** All but the traffic, which belongs to a network. The options borrow `loads`, an empty array of
 * doubles that this fills. */
weft_status read_load_options(const weft_request *call, GArray *loads,
                              weft_simulation_options *options, weft_error *error);

weft_status open_traffic(const weft_request *call, const weft_network *network,
                         weft_traffic **traffic, weft_error *error);

/** Appends the loads in a list such as "0.05, 0.1:0.5:0.1, 60%". A load of 0 needs `from_zero`. */
weft_status parse_loads(const char *list, bool from_zero, GArray *loads, weft_error *error);

#endif
