/* The table's route between two members of a group. */
#ifndef WEFT_MULTICAST_SCHEMES_ROUTE_H
#define WEFT_MULTICAST_SCHEMES_ROUTE_H

#include "routing/proof/dependencies.h"
#include "routing/table.h"

/** Between two hosts or nodes, to the first address of `to`, by the first of any alternatives.
 * Leaves `route` empty if it does not arrive. */
weft_status route_between(const weft_table *table, uint32_t from, uint32_t to, hop_list *route,
                          weft_error *error);

#endif
