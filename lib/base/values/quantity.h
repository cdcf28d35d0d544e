/* The one parser of numbers and units as people write them, in files and in options. */
#ifndef WEFT_BASE_VALUES_QUANTITY_H
#define WEFT_BASE_VALUES_QUANTITY_H

#include <weft/base.h>

/** Quantities are kept in Gb/s, ns, m, W, pJ/b, GHz and bytes. */
enum dimension {
    DIMENSION_NONE,
    DIMENSION_BANDWIDTH,
    DIMENSION_TIME,
    DIMENSION_LENGTH,
    DIMENSION_POWER,
    DIMENSION_ENERGY, /* per bit */
    DIMENSION_FREQUENCY,
    DIMENSION_SIZE,
    DIMENSION_SHARE, /* a number, perhaps in percent */
    DIMENSION_PRICE, /* a number, perhaps with a currency */
};

/** What is known of how a file writes its numbers. All zeros, or NULL, for nothing. */
struct notation {
    char separator;    /* of its cells */
    char decimal_mark; /* if the caller knows it */
    bool doubts_point; /* whatever the separator */
    char currency[8];  /* the first that was read, which all later prices must share */
};

struct number {
    double value;
    char decimal_mark; /* or 0 */
    const char *unit;  /* the rest of the text, after any space */
};

/** Reads the decimal number that starts the text, which may have a spreadsheet's apostrophe before
 * it. Its value is NAN if there is none.
 *
 * A point or a comma is a decimal mark, unless the number shows that it groups thousands, as in
 * 1,200.50 and 1.200.000. That leaves a lone mark before three digits, as in 1,500. There:
 * - the notation's decimal mark is one;
 * - with a currency it groups thousands, if it is the usual mark for that: a point between
 *   semicolons, and otherwise a comma;
 * - without one, a point is a decimal mark, except between semicolons;
 * - anything else is WEFT_INVALID. */
weft_status number_read(const char *text, const struct notation *notation, struct number *number,
                        weft_error *error);

/** A whole number, exactly. 3.0, 3,00 and 3E+00 are 3, but 3.000 and 1.23E+03 are in doubt. */
bool number_read_whole(const char *text, uint64_t *value);

/** Reads a number, with or without a unit of the dimension. Only a plain number or a share may be
 * negative. `name` is for messages. */
weft_status quantity_read(const char *name, const char *text, enum dimension dimension,
                          struct notation *notation, double *value, weft_error *error);

/** The same for an option or an item of a list, where a comma is never part of a number. NAN if the
 * text is anything else. */
double quantity_value(const char *text, enum dimension dimension);

/** Converts an amount in the unit that `symbol` spells, such as GB/s, 'gbit/s', GBASE-SR4 or feet.
 * False if it spells no unit of the dimension. */
bool quantity_convert(const char *symbol, enum dimension dimension, double *amount);

/** Whether the text is empty, or says that there is no value, as n/a does. */
bool quantity_is_absent(const char *text);

#endif
