/* What the user sees while work is under way: progress, warnings and errors. */
#ifndef WEFT_CLI_TERMINAL_H
#define WEFT_CLI_TERMINAL_H

#include <weft/base.h>

/** Sets the context's callbacks. */
void terminal_attach(weft_context *context);

/** Takes the progress line away, before other output. */
void terminal_clear(void);

void terminal_print_error(const weft_error *error);

#endif
