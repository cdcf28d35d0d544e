/* What the library alone may do to an output. */
#ifndef WEFT_BASE_FILES_OUTPUT_H
#define WEFT_BASE_FILES_OUTPUT_H

#include <weft/output.h>

/** Whether weft_output_open() takes `path`, which may be NULL, for standard output. */
bool is_standard_output(const char *path);

/** Says that `path`, which may be NULL, will be written, so that reading it is refused before any
 * work is done. WEFT_INVALID if it is reserved already. */
weft_status output_reserve(weft_output *output, const char *path, weft_error *error);

/** Keeps an input from being replaced or removed; WEFT_INVALID if it is reserved or open for
 * writing. Reading a file calls this for the context's `output`. Threads may do so together. */
weft_status output_protect(weft_output *output, const char *path, weft_error *error);
bool output_protects(weft_output *output, const char *path);

/** Refuses `path` as weft_output_open() would, if it is an input or another output. */
weft_status output_check_path(weft_output *output, const char *path, weft_error *error);

/** Looks at what a folder holds while no other run can change it. A failure stops the commit before
 * any file has moved. */
typedef weft_status output_rule(weft_output *output, const char *folder, void *data,
                                weft_error *error);

/** Has the commit apply a rule. `data`, which may be NULL, is then released with g_free(). */
void output_add_rule(weft_output *output, const char *folder, output_rule *apply, void *data);

/** Applies a rule now, so that a run need not do its work first and be refused after. */
weft_status output_try_rule(weft_output *output, const char *folder, output_rule *apply, void *data,
                            weft_error *error);

/** Has the commit fail unless `path` is still as it is now, present or absent. */
void output_watch(weft_output *output, const char *path);

/** Drops whatever was not committed, and keeps protecting the inputs. */
void output_discard(weft_output *output);

/** Names the first file to which a write has failed, and the reason. A writer knows neither. */
weft_status output_check(const weft_output *output, weft_error *error);

/** The stream that stands for standard output, and whether it has been opened. */
void output_redirect(weft_output *output, FILE *stream);
FILE *output_standard_stream(const weft_output *output);
bool output_used_standard_stream(const weft_output *output);

/** Whether a file has been opened for `path`, and is not yet committed. */
bool output_has(const weft_output *output, const char *path);

/** The hidden file that holds what has been written for `path` so far; NULL unless output_has(). */
const char *output_draft(weft_output *output, const char *path);

/** For a folder's rule: has the commit remove the regular file at `path`, unless it is an input or
 * the commit puts a new one in its place. */
void output_retire(weft_output *output, const char *path);

/** For a folder's rule: discards the file that was opened for `path`, if there is one. */
void output_withdraw(weft_output *output, const char *path);

#endif
