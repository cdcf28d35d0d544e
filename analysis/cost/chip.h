/* The area and power of routers and wires on a chip, from the gate model and example figures. */
#ifndef WEFT_ANALYSIS_COST_CHIP_H
#define WEFT_ANALYSIS_COST_CHIP_H

#include "network/network.h"

#include <weft/cost.h>

/** Fills in `chip` but for its wires' power, and gives each vertex its router's watts at full load.
 * O(V log V + E). */
weft_status chip_price_routers(const weft_network *network, const weft_router_options *routers,
                               weft_chip_cost *chip, double *watts, weft_error *error);

/** The energy of a wire that states none. */
double chip_wire_pj_per_bit(const struct cable *cable);

#endif
