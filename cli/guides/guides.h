/* The parts of the man page, the completion script and the reference that the tables supply. */
#ifndef WEFT_CLI_GUIDES_H
#define WEFT_CLI_GUIDES_H

#include "../command_line.h"

#include <glib.h>
#include <weft/families.h>

/** `families` holds a weft_family for each that is built in. */
void print_manual_tables(const GPtrArray *families);
void print_completion_tables(const GPtrArray *families);
void print_reference_tables(void);

#endif
