/* A network's counts and analyses, as JSON and as lines of a summary. */
#ifndef WEFT_ANALYSIS_REPORTS_ANALYSIS_H
#define WEFT_ANALYSIS_REPORTS_ANALYSIS_H

#include "analysis/request/request.h"

extern const struct option analysis_options[];       /* --only */
extern const struct option bisection_options[];      /* --effort, --certificate */
extern const struct option trial_and_cost_options[]; /* --trials, --failures, --catalogue */
extern const struct option throughput_options[];     /* --traffic */

enum {
    MAX_SECTIONS = 16
};

/** Start it as {0}. A result is NULL if it was not asked for or does not apply. */
typedef struct analysis {
    const weft_network *network;
    unsigned chosen, finished; /* a bit for each analysis */
    bool interrupted;
    void *of_section[MAX_SECTIONS];
    weft_distances *distances; /* one of those, which the routing report needs too */
    weft_bisection *bisection; /* and one that a page shows */
} analysis;

void analysis_clear(analysis *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(analysis, analysis_clear)

/** Runs what --only names, or every analysis. Warns if some endpoints cannot reach others. After
 * Ctrl-C it succeeds with `interrupted` set, and with what it has. */
weft_status analysis_run(const weft_request *call, const weft_network *network, analysis *results,
                         weft_error *error);

/** The same, with `only` in place of the words of --only. */
weft_status analysis_run_only(const weft_request *call, const weft_network *network,
                              const char *const *only, analysis *results, weft_error *error);

/** Adds the keys of `weft analyze` to an object. */
void analysis_to_json(const analysis *results, json_t *object);

/** Appends facts, starting with the network's name and counts. */
void analysis_to_text(const analysis *results, GString *text);

/** Appends only the main facts, without the indented lines that explain them. */
void analysis_summarise(const analysis *results, GString *text);

/** "800 Gb/s" or "25.6 to 51.2 Tb/s", with the ends rounded outward. The caller frees it. */
char *bandwidth_text(double lower_gbps, double upper_gbps);

#endif
