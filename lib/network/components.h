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

/** A router itself, or the one on a host's lowest port; WEFT_NONE if it is linked to none. */
static inline uint32_t home_router(const weft_network *network, uint32_t vertex)
{
    if (is_router(network, vertex))
        return vertex;
    FOR_EACH_OUTPUT (c, network, vertex) {
        if (is_router(network, network->channels[c].to))
            return network->channels[c].to;
    }
    return WEFT_NONE;
}

#endif
