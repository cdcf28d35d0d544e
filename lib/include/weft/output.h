/* Files that replace earlier ones together, or not at all. */
#ifndef WEFT_OUTPUT_H
#define WEFT_OUTPUT_H

#include <stdio.h>
#include <weft/base.h>

typedef struct weft_output weft_output;

WEFT_API weft_output *weft_output_create(void);

/** Starts a file that will appear at `path` on commit, making the folders that lead to it. The
 * stream belongs to `output`. NULL and "-" mean standard output, which, like a pipe or a device,
 * is written to directly. WEFT_INVALID if the file is, by any spelling of its path, already open in
 * `output`, or was read with a context that names `output`. */
WEFT_API weft_status weft_output_open(weft_output *output, const char *path, FILE **stream,
                                      weft_error *error);

/** Moves every file into place, provided that all of them were written whole. Several files
 * move under a lock on their folders, so that two commits to one folder take turns. */
WEFT_API weft_status weft_output_commit(weft_output *output, weft_error *error);

/** Discards whatever was not committed, and the folders that were made for it. */
WEFT_API void weft_output_destroy(weft_output *output);

/** For a process that is about to end in the middle of its work, and safe in a signal handler.
 * Removes the uncommitted files of every output and every scratch folder, and kills the helper
 * programs. Files being moved into place get there first. The caller must then end the process:
 * any thread that goes on to use an output or a helper waits for ever. */
WEFT_API void weft_abandon(void);

#endif
