/* Many look-ups in a routing function at once. Most rules are just a port, and in a large table
 * each costs a cache miss; one short loop over many lets the processor wait for those together. */
#ifndef WEFT_ROUTING_PLAIN_PORTS_H
#define WEFT_ROUTING_PLAIN_PORTS_H

#include "routing/function.h"

struct port_query {
    uint32_t vertex, address; /* the vertex has rules */
    uint32_t port;
};

/** Sets each `port` to the one by which every packet for that address leaves the vertex, on the VC
 * that it came in. It is 0 where routing_choices() must be asked. O(count). */
void routing_plain_ports(const routing_function *function, struct port_query *queries,
                         size_t count);

#endif
