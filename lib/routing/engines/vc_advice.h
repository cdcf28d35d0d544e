/* What more VC classes would carry on a network with faults. */
#ifndef WEFT_ROUTING_ENGINES_VC_ADVICE_H
#define WEFT_ROUTING_ENGINES_VC_ADVICE_H

#include "routing/table.h"

/** Fills in the advice of a checked table, if the `options` that made it ask for that. For a
 * `repaired` table, a gain that comes only from routing afresh does not count. */
weft_status advise_on_vcs(weft_table *table, const weft_route_options *options, bool repaired,
                          weft_error *error);

#endif
