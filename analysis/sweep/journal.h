/* A sweep's finished runs, on disk: a line of JSON that names the format, then one for each run.
 * Lines are only ever added, so a kill can harm none but the last. */
#ifndef WEFT_ANALYSIS_SWEEP_JOURNAL_H
#define WEFT_ANALYSIS_SWEEP_JOURNAL_H

#include "analysis/sweep/plan.h"

typedef struct journal {
    char *path;
    FILE *stream; /* holds the lock; NULL if nothing is being saved */
    gint64 next_sync;
    size_t outdated; /* of the plan's runs, those saved from other files or another version */
} journal;

/** Opens or starts the journal beside `results`, and gives the plan's runs their saved records. */
weft_status journal_open(journal *saved, const char *results, plan *planned,
                         const weft_context *context, weft_error *error);
weft_status journal_append(journal *saved, const char *record, weft_error *error);
void journal_clear(journal *saved);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(journal, journal_clear)

#endif
