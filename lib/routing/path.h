/* One route, hop by hop. */
#ifndef WEFT_ROUTING_PATH_H
#define WEFT_ROUTING_PATH_H

#include "routing/table.h"

/** weft_table_path(), for giving each of many pairs one fixed route of an adaptive table. It takes
 * the least used of any alternatives, by the caller's count of the routes on each channel. */
weft_status spread_path(const weft_table *table, uint32_t source, uint32_t address,
                        const uint64_t *uses, weft_hop *hops, size_t capacity, size_t *count,
                        weft_error *error);

#endif
