/* The options that a plan may set, and their values as a spreadsheet spells them. */
#ifndef WEFT_ANALYSIS_SWEEP_CELLS_H
#define WEFT_ANALYSIS_SWEEP_CELLS_H

#include "analysis/request/request.h"

/** simulate's options, less those that write files, and then --seed. NULL past the last. */
const struct option *plan_option(size_t index);
const struct option *plan_option_named(const char *name);

/** The options of simulate that a plan may not set. */
extern const char *const unplanned_options[];

/** Spells a cell, which is not empty, as the command line would; a flag as "true" or "false". The
 * caller frees `word`. The error does not give the place. */
weft_status read_cell(const weft_csv *csv, size_t row, size_t column, const struct option *option,
                      char **word, weft_error *error);

/** To 14 figures, which hides the rounding in 0.1 + 0.2. The caller frees it. */
char *spell_number(double value);

#endif
