/* A plan: its rows, and the runs of `weft simulate` that they ask for. */
#ifndef WEFT_ANALYSIS_SWEEP_PLAN_H
#define WEFT_ANALYSIS_SWEEP_PLAN_H

#include "analysis/request/request.h"

/** The most runs in a plan, before --limit-scale. */
enum {
    MOST_RUNS = 100000
};

/** One call of simulate. Rows that ask for the same call share it. */
struct planned_run {
    char *words; /* as a JSON array, in a fixed order, so that it identifies the run */
    /** NULL until the run is over, and then what perform_run() gave, as compact JSON. Parsed, a
     * large plan's would take ten times the memory. */
    char *record;
    json_t *failure; /* the record's `fields`, unless it came from the journal */
};

struct plan_row {
    char *cells;     /* as the results repeat them, each with its comma */
    GPtrArray *runs; /* one for each load; borrowed */
    json_t *mistake; /* why it has no runs, from error_to_json(); or NULL */
    size_t column;   /* of the mistake, or else of the network */
};

typedef struct plan {
    const char *path;
    const weft_context *context;
    weft_csv *csv;
    GPtrArray *rows;
    GPtrArray *runs;
    GHashTable *run_by_words;
} plan;

/** A mistake in the shape of the file is an error. One in a cell is only its row's. */
weft_status plan_read(const weft_request *call, plan *into, weft_error *error);
void plan_clear(plan *planned);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(plan, plan_clear)

/** Gives the caller a row's error, or with the status WEFT_OK a warning, at its place in the plan.
 */
void plan_remark(const plan *planned, size_t row, weft_error *remark);

#endif
