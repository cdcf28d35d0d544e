/* The lists and ranges from which `weft plan` makes rows. Each function appends strings that the
 * array owns, and fails rather than let it hold more than `most`. */
#ifndef WEFT_ANALYSIS_SWEEP_LISTS_H
#define WEFT_ANALYSIS_SWEEP_LISTS_H

#include "analysis/request/request.h"

/** Items separated by commas, other than those in brackets or written \, and among them any
 * `ranges`: 2:5, 0.1:0.5:0.1, 1%:5%:2% or 2:64:x2. */
weft_status expand_list(const char *list, bool ranges, size_t most, GPtrArray *values,
                        weft_error *error);

/** The text with each choice from each {LIST} in it. A lone {NAME} is left as it is. */
weft_status expand_braces(const char *text, size_t most, GPtrArray *values, weft_error *error);

weft_status refuse_rows(size_t most, weft_error *error);

#endif
