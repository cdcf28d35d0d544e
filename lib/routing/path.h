/* One route, hop by hop. */
#ifndef WEFT_ROUTING_PATH_H
#define WEFT_ROUTING_PATH_H

#include "routing/table.h"

/** weft_table_path(), for giving each of many pairs one fixed route of an adaptive table. It takes
 * the least used of any alternatives, by the caller's count of the routes on each channel. */
weft_status spread_path(const weft_table *table, uint32_t source, uint32_t address,
                        const uint64_t *uses, weft_hop *hops, size_t capacity, size_t *count,
                        weft_error *error);

/** The router-to-router hops that follow `first` on the way to an address, by the first of any
 * alternatives. WEFT_NONE if the route does not arrive. */
uint32_t route_hops_after(const routing_function *function, weft_hop first, uint32_t address);

/** Fills `distances`, by vertex, with the fewest channels to an address through routers, whatever
 * the routing; WEFT_NONE where there is no path. `queue` is scratch by vertex. O(E). */
void distances_to_address(const weft_network *network, const struct address *address,
                          uint32_t *distances, uint32_t *queue);

#endif
