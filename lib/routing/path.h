/* One route, hop by hop. */
#ifndef WEFT_ROUTING_PATH_H
#define WEFT_ROUTING_PATH_H

#include "routing/table.h"

/** For giving each of many pairs one fixed route of an adaptive table. */
struct route_spread {
    uint64_t *uses;            /* by channel: the routes so far, which the caller counts */
    weft_choice choices[4096]; /* scratch */
};

/** weft_table_path(), but with a `spread` it takes the least used of any alternatives. */
weft_status spread_path(const weft_table *table, uint32_t source, uint32_t address,
                        struct route_spread *spread, weft_hop *hops, size_t capacity, size_t *count,
                        weft_error *error);

#endif
