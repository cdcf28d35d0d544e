/* Splitting routers into two halves with little bandwidth between them. */
#ifndef WEFT_NETWORK_HALVES_H
#define WEFT_NETWORK_HALVES_H

#include "network/pairing.h"

/** Sets each router's `key` to its side, 0 or 1, by METIS; the balance is not exact. `places` and
 * `weights` are by vertex: its place in `routers` or else WEFT_NONE, and what it counts for. */
weft_status routers_halve(const weft_network *network, struct keyed *routers, uint32_t count,
                          const uint32_t *places, const uint32_t *weights, weft_error *error);

#endif
