/* The command line and its help, both from the library's tables of commands and options. */
#ifndef WEFT_CLI_COMMAND_LINE_H
#define WEFT_CLI_COMMAND_LINE_H

#include <weft/commands.h>

/** `name` is NULL if there is no such command. */
weft_command command_named(const char *name);

/** The command's own options, then the common ones, then --help, and then one with no name. The
 * caller frees them. */
weft_option *command_line_options(const char *command);

/** Reads a command's name and the words after it. Leaves `request` NULL if they ask for help. */
weft_status command_line_parse(char **words, weft_request **request, weft_error *error);

void print_overview(FILE *stream);
void print_help(weft_command command);

#endif
