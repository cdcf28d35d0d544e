/* The endpoints that have failed, whether by name or because faults cut them off. */
#ifndef WEFT_CLI_REPORTS_FAULTS_H
#define WEFT_CLI_REPORTS_FAULTS_H

#include "command.h"

void failed_endpoints_fill_json(json_t *object, const weft_network *network);

/** Appends nothing if there are none. */
void failed_endpoints_append_text(GString *text, const weft_network *network);

/** Both, in the command's result. */
void report_failed_endpoints(struct invocation *call, const weft_network *network);

#endif
