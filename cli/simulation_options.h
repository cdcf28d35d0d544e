/* The options that set up a simulator. */
#ifndef WEFT_CLI_SIMULATION_OPTIONS_H
#define WEFT_CLI_SIMULATION_OPTIONS_H

#include "command.h"

extern const struct option router_options[]; /* --router, --vcs, --buffer, --clock, ... */

weft_status read_router_options(const struct invocation *call, weft_simulator_options *options,
                                weft_error *error);

/** A unit, and how many of it make the one that the value is kept in. */
struct suffix {
    const char *symbol;
    double divisor;
};

/** NAN unless the text is a number with one of these after it, in any letter case. */
double parse_quantity(const char *text, const struct suffix *suffixes);

/** Reads a time, as cycles or with a unit. Leaves `ns` alone if the option was not given. */
weft_status read_nanoseconds(const struct invocation *call, const char *name, double clock_ghz,
                             double *ns, weft_error *error);

/** The same, rounded up to whole cycles. */
weft_status read_cycles(const struct invocation *call, const char *name, double clock_ghz,
                        uint64_t *cycles, weft_error *error);

#endif
