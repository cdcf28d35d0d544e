/* Ranges of numbers in options: 2:8, 0.1:0.5:0.1, 1%:5%:2% or 2:64:x2. */
#ifndef WEFT_ANALYSIS_OPTIONS_RANGES_H
#define WEFT_ANALYSIS_OPTIONS_RANGES_H

#include "analysis/request/request.h"

struct value_range {
    double first, last, step;
    bool multiplies;
    char unit[32]; /* of its values */
};

/** Whichever of the numbers have a unit must agree on it, and it holds for the others. Only a
 * number beside a percentage is a share by itself, so 0.1:50%:0.1 is 10%:50%:10%. */
weft_status range_read(const char *text, struct value_range *range, weft_error *error);

/** NAN beyond the last. */
double range_value(const struct value_range *range, size_t index);

#endif
