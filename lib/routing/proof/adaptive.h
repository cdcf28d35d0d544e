/* Deciding an adaptive table whose dependencies have a cycle, which its packets may be able to
 * leave. Both searches walk all routes up to a fixed number of times, and so may find nothing. */
#ifndef WEFT_ROUTING_PROOF_ADAPTIVE_H
#define WEFT_ROUTING_PROOF_ADAPTIVE_H

#include "routing/proof/sources.h"

/** Tries the escape-channel condition. If it holds, sets the table's `escape_ranks`, and narrows
 * its `dependencies` to those that lead into an escape. Every route must arrive. */
weft_status prove_by_escape(weft_table *table, const sources *from, const weft_context *context,
                            weft_error *error);

/** Looks for hops that can all be filled with packets whose every way on is among them. If it finds
 * some, sets `found`, and the verdict's cycle to one through them. */
weft_status find_trap(weft_table *table, const sources *from, const weft_context *context,
                      bool *found, weft_error *error);

#endif
