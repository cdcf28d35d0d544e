/* Reading a caller's context. Every function here accepts a NULL context. */
#ifndef WEFT_BASE_CONTEXT_H
#define WEFT_BASE_CONTEXT_H

#include <glib.h>
#include <weft/base.h>

/** A copy for reading a file that is only looked at: it gives no warning, and is no input. */
weft_context context_aside(const weft_context *context);

uint64_t context_seed(const weft_context *context);

/** How often this thread has called context_seed(). Work on one thread that leaves this unchanged
 * would give the same result with any seed. */
uint64_t context_seed_reads(void);

/** How many threads to give an OpenMP region. */
int context_threads(const weft_context *context);

bool context_join_team(void);
void context_leave_team(const bool *earlier);

/** Stands first in a parallel region, so that only the caller's own thread reports progress. */
#define JOIN_TEAM                                                                                  \
    __attribute__((cleanup(context_leave_team), unused)) bool assisted = context_join_team()

/** Reports progress, and returns false if the work should stop. A team's other threads get true. */
bool context_progress(const weft_context *context, const char *stage, double fraction);

void context_warn(const weft_context *context, const char *format, ...) G_GNUC_PRINTF(2, 3);

void context_notice(const weft_context *context, const weft_error *notice);

#endif
