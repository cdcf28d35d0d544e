/* The commands that give a page's results again. */
#ifndef WEFT_ANALYSIS_PAGE_REPRODUCE_H
#define WEFT_ANALYSIS_PAGE_REPRODUCE_H

#include "analysis/request/request.h"

/** The options of `call` that bear on results and mean the same to `command`, quoted for a shell,
 * each after a space. The caller frees it. */
char *reproduce_options(const weft_request *call, const struct command *command);

/** One word for a shell. The caller frees it. */
char *shell_word(const char *word);

/** A whole command line, with `ending` after the options. The caller frees it. */
char *reproduce_command(const weft_request *call, const struct command *command,
                        const char *const *arguments, const char *ending);

#endif
