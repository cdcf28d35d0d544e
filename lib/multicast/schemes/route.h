/* The table's route between two members of a group. */
#ifndef WEFT_MULTICAST_SCHEMES_ROUTE_H
#define WEFT_MULTICAST_SCHEMES_ROUTE_H

#include "routing/proof/dependencies.h"
#include "routing/table.h"

static inline bool same_hop(weft_hop a, weft_hop b)
{
    return a.channel == b.channel && a.vc == b.vc;
}

/** Between two hosts or nodes, to the first address of `to`, by the first of any alternatives.
 * Leaves `route` empty if it does not arrive. */
weft_status route_between(const weft_table *table, uint32_t from, uint32_t to, hop_list *route,
                          weft_error *error);

/** Whether unicast's proof covers that route. It leaves out those among service hosts. */
static inline bool route_is_covered(const weft_network *network, uint32_t from, uint32_t to)
{
    return !network->vertices[from].service || !network->vertices[to].service;
}

#endif
