/* The options that give a simulation its traffic, its loads and its length. */
#ifndef WEFT_ANALYSIS_OPTIONS_LOAD_H
#define WEFT_ANALYSIS_OPTIONS_LOAD_H

#include "analysis/request/request.h"

extern const struct option load_options[]; /* --load, --traffic, --warmup, --cycles, ... */

/** Appends the loads in a list such as "0.05, 0.1:0.5:0.1, 60%". A load of 0 needs `from_zero`. */
weft_status parse_loads(const char *list, bool from_zero, GArray *loads, weft_error *error);

#endif
