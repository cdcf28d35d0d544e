/* What the library alone may do to an output. */
#ifndef WEFT_BASE_OUTPUT_H
#define WEFT_BASE_OUTPUT_H

#include <internal/output.h>

/** Whether a file has been opened for `path`, and is not yet committed. */
bool output_has(const weft_output *output, const char *path);

/** For a folder's rule: has the commit remove the regular file at `path`, unless it is an input or
 * the commit puts a new one in its place. */
void output_retire(weft_output *output, const char *path);

/** For a folder's rule: discards the file that was opened for `path`, if there is one. */
void output_withdraw(weft_output *output, const char *path);

#endif
