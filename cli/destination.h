/* Where -o sends a command's data, and in what format. */
#ifndef WEFT_CLI_DESTINATION_H
#define WEFT_CLI_DESTINATION_H

#include "command.h"

/** Whether weft_output_open() takes `path`, which may be NULL, for standard output. */
bool is_standard_output(const char *path);

/** Makes the run's output protect whatever the run reads. It also reserves the files that the
 * options name, so that a clash is refused before the work, and not only when the file is opened.
 */
weft_status reserve_outputs(struct invocation *call, weft_error *error);

/** --format, or else what the ending of -o names. NULL where -o is for the report, not for tables.
 */
const char *table_format(const struct invocation *call);

/** Whether tables go to standard output, so that the report cannot. */
bool tables_are_printed(const struct invocation *call);

/** Refuses --json where `what`, the command's data, takes standard output. */
weft_status refuse_json_beside(const struct invocation *call, const char *what, weft_error *error);

#endif
