/* Which routers can reach one another. */
#ifndef WEFT_NETWORK_COMPONENTS_H
#define WEFT_NETWORK_COMPONENTS_H

#include "network/network.h"

/** Numbers the strong, or else the weak, components under the channels between routers. Every other
 * vertex is a component by itself. O(V + E). */
weft_status router_components(const weft_network *network, bool strong, uint32_t *component_of,
                              weft_error *error);

/** Numbers the weak components under all the links. O(V + E). */
weft_status network_components(const weft_network *network, uint32_t *component_of,
                               weft_error *error);

#endif
