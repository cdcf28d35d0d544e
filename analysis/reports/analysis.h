/* A network's counts and analyses, in reports. */
#ifndef WEFT_ANALYSIS_REPORTS_ANALYSIS_H
#define WEFT_ANALYSIS_REPORTS_ANALYSIS_H

#include "analysis/request/request.h"

extern const struct option analysis_options[];   /* --only */
extern const struct option throughput_options[]; /* --traffic */
extern const struct option trial_options[];      /* --failures, --trials */
extern const struct option catalogue_options[];  /* --catalogue */

/** What later stages need of the analyses. Start it as {0}. A result is NULL if it was not asked
 * for or does not apply. */
typedef struct analysis {
    const weft_network *network;
    unsigned chosen; /* a bit for each analysis */
    bool interrupted;
    weft_distances *distances;
    weft_bisection *bisection;
    weft_traffic *traffic; /* that the throughput is for */
} analysis;

void analysis_clear(analysis *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(analysis, analysis_clear)

/** Runs what --only names, or every analysis, and adds the figures of `weft analyze` to `report`.
 * After Ctrl-C it succeeds with `interrupted` set, and with what it has. */
weft_status analysis_run(const weft_request *call, const weft_network *network, analysis *results,
                         weft_report *report, weft_error *error);

/** The same for the analyses in `only`, which ends with NULL. */
weft_status analysis_run_only(const weft_request *call, const weft_network *network,
                              const char *const *only, analysis *results, weft_report *report,
                              weft_error *error);

/** Opens --traffic. Without that option it leaves `traffic` alone. */
weft_status open_given_traffic(const weft_request *call, const weft_network *network,
                               weft_traffic **traffic, weft_error *error);

/** Opens --catalogue. Without that option it leaves `catalogue` alone. */
weft_status open_catalogue(const weft_request *call, weft_catalogue **catalogue, weft_error *error);

#endif
