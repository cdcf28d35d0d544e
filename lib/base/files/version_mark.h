/* The version of a description or a CSV file. It is 1 unless the first line is `# weft-version N`.
 * Weft writes no such line until one of these formats changes, and then an older Weft can tell. */
#ifndef WEFT_BASE_FILES_VERSION_MARK_H
#define WEFT_BASE_FILES_VERSION_MARK_H

#include <weft/base.h>

/** WEFT_INVALID if the text is marked with any version but 1. */
weft_status version_mark_check(const char *path, const char *text, weft_error *error);

#endif
