/* Multicast as the commands show it. */
#ifndef WEFT_ANALYSIS_REPORTS_MULTICAST_H
#define WEFT_ANALYSIS_REPORTS_MULTICAST_H

#include "analysis/request/request.h"

/** Sets every key of `weft multicast` but `worms`. */
void multicast_fill_json(json_t *object, const weft_multicast *plan, const weft_network *network,
                         const weft_table *table);

/** Appends two lines: the plan's size, and its proof. */
void multicast_append_text(GString *text, const weft_multicast *plan);

/** Appends the counter-example as a table, if there is one. */
void multicast_append_cycle(GString *text, const weft_multicast *plan, const weft_network *network);

#endif
