/* Adding VCs to given paths until they cannot deadlock. */
#ifndef WEFT_ROUTING_ENGINES_VC_ASSIGNMENT_H
#define WEFT_ROUTING_ENGINES_VC_ASSIGNMENT_H

#include "routing/table.h"

/** Replaces a table that keeps every packet on VC 0 by one with the same paths and acyclic
 * dependencies, unless it has those already. WEFT_INFEASIBLE, with the table unchanged, if that
 * would take more than `most` VCs. Each VC costs one walk of all routes. */
weft_status assign_vcs(weft_table **table, unsigned most, const weft_context *context,
                       weft_error *error);

#endif
