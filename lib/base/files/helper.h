/* Running another program. */
#ifndef WEFT_BASE_FILES_HELPER_H
#define WEFT_BASE_FILES_HELPER_H

#include "base/owned.h"
#include <glib.h>
#include <stdio.h>
#include <weft/base.h>

/** An empty file with no name, which goes when it is closed. */
weft_status helper_scratch_file(FILE **file, weft_error *error);

/** Runs `words`, which ends with NULL, from PATH and without a shell. It reads the scratch file
 * `input` from its start, and what it prints is returned in `output`. A program that is missing or
 * fails is WEFT_SYSTEM, and the message names the Debian `package` that has it. Neither the program
 * nor any that it starts outlives the call. */
weft_status helper_run(const char *package, const char *const *words, FILE *input,
                       const weft_context *context, GBytes **output, weft_error *error);

/** The same, with `folder` as the program's working folder and its place for temporary files. */
weft_status helper_run_in(const char *folder, const char *package, const char *const *words,
                          FILE *input, const weft_context *context, GBytes **output,
                          weft_error *error);

#endif
