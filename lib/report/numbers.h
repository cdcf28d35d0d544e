/* Numbers for people: grouped digits, a fitting unit, and no more precision than a figure has. */
#ifndef WEFT_REPORT_NUMBERS_H
#define WEFT_REPORT_NUMBERS_H

#include "report/report.h"

/** Returned by value, so that a call can stand among printf()'s arguments. */
struct amount {
    char value[96], unit[96];
    char text[200]; /* both */
};

/** The figure gives the unit and the digits. `lower` and `upper` are equal unless they are the ends
 * of an interval. */
struct amount amount_of(double lower, double upper, const struct figure *figure,
                        weft_standing standing);

/** The same in the unit that suits `size`, so that several can share one. */
struct amount amount_in_unit_of(double size, double lower, double upper,
                                const struct figure *figure, weft_standing standing);

/** A plain number, as in "1,024" or "2.133", with a unit as a figure has it, or NULL. */
#define AMOUNT(number, in_unit)                                                                    \
    amount_of(number, number, &(struct figure){.unit = (in_unit)}, WEFT_STANDING_PLAIN).text

/** With just so many decimals, for a column. */
struct amount amount_fixed(double value, int decimals);

/** The "Gb/s" of "Gb/s an endpoint". NULL for a unit that only says what is counted, or for none.
 */
const char *unit_symbol(const char *unit);

/** Spells out the "(s)" in a unit, for one or for several. */
struct amount amount_unit(const char *unit, bool one);

#endif
