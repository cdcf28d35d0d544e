/* The hardware between the routers: weft_source, weft_sink and weft_link. */
#ifndef WEFT_HARDWARE_GATES_SURROUNDINGS_H
#define WEFT_HARDWARE_GATES_SURROUNDINGS_H

#include "hardware/circuits/circuit.h"
#include "hardware/gates/router.h"

/** Adds to shares[v] what router v is charged with: the ports of its own endpoint and of the hosts
 * on it, and the stages of the links that leave it or those hosts. A host on several routers counts
 * at the first. `logic` is by vertex. O(vertices + channels). */
void price_surroundings(const struct circuit *circuit, const weft_routing_logic *logic,
                        bool has_sram, struct link_hardware *shares);

#endif
