/* Units of measure, by the exact symbols that descriptions use. */
#ifndef WEFT_BASE_VALUES_UNITS_H
#define WEFT_BASE_VALUES_UNITS_H

#include "base/values/quantity.h"

struct unit_symbol {
    const char *symbol;
    enum dimension dimension;
    /* Its size as a fraction, since 0.001 has no exact double. */
    double times, over;
};

/** NULL past the last. */
const struct unit_symbol *unit_at(size_t index);

/** The unit with exactly this symbol, or NULL. Case matters: Gb/s is not GB/s. */
const struct unit_symbol *unit_find(const char *symbol, size_t length);

/** `amount` of `unit`, in the unit that its dimension is kept in. */
double unit_convert(const struct unit_symbol *unit, double amount);

/** Such as "a bandwidth". */
const char *dimension_name(enum dimension dimension);

/** The symbol of the unit that the dimension is kept in, but MB for a size; "" for a plain number.
 */
const char *dimension_symbol(enum dimension dimension);

#endif
