/* Following every route of a table: what arrives, what each channel carries, what depends on what.
 */
#ifndef WEFT_ROUTING_PROOF_SURVEY_H
#define WEFT_ROUTING_PROOF_SURVEY_H

#include "routing/proof/dependencies.h"
#include "routing/proof/trace.h"

/** Fills in the verdict's pairs, losses, hops, loads and VCs. Adds the dependencies of routes that
 * start or end at an endpoint to `covered`, and those of the others to `rest`.
 * O(addresses * vertices) for a deterministic table. */
weft_status survey_routes(weft_table *table, const sources *from, dependencies *covered,
                          dependencies *rest, const weft_context *context, weft_error *error);

/** How many of a trace's states, from the first, lie on routes that start or end at an endpoint. */
size_t covered_states(const trace *routes);

#endif
