/* Where -o sends a command's data, and in what format. */
#ifndef WEFT_ANALYSIS_REQUEST_DESTINATION_H
#define WEFT_ANALYSIS_REQUEST_DESTINATION_H

#include "analysis/request/request.h"

/** Whether the report is to be JSON or CSV, which have only the figures with keys. */
bool report_is_for_programs(const weft_request *call);

/** Whether anyone can see the figures that have no label. If not, long lists of them can be
 * skipped. */
bool report_needs_all_keys(const weft_request *call);

/** --format, or else what the ending of -o names. NULL where -o is for the report, not for tables.
 */
const char *table_format(const weft_request *call);

extern const struct option unsafe_options[]; /* --unsafe, where it is about writing tables */

/** What table_format() and unsafe_options say. */
weft_table_write_options table_writing(const weft_request *call);

/** Whether tables go to standard output, so that the report cannot. */
bool tables_are_printed(const weft_request *call);

/** Refuses --json and --report unless -o gives a file to `what`, the command's data. */
weft_status refuse_json_beside(const weft_request *call, const char *what, weft_error *error);

#endif
