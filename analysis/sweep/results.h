/* The results of a sweep, as CSV. */
#ifndef WEFT_ANALYSIS_SWEEP_RESULTS_H
#define WEFT_ANALYSIS_SWEEP_RESULTS_H

#include "analysis/sweep/plan.h"

/** Refuses a path at which there is a file other than earlier results. */
weft_status results_check_path(const char *path, weft_error *error);

/** Replaces the file, all at once, with the rows that are finished. */
weft_status results_write(const plan *planned, const char *path, weft_error *error);

#endif
