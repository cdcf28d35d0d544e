/* What a table and a multicast plan ask of the routers. */
#ifndef WEFT_MULTICAST_NEEDS_H
#define WEFT_MULTICAST_NEEDS_H

#include "router/spec.h"

#include <weft/multicast.h>

/** `plan` may be NULL. Fails if it was made for another table. */
weft_status router_needs_of(const weft_table *table, const weft_multicast *plan,
                            struct router_needs *needs, weft_error *error);

#endif
