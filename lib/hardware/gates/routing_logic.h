/* The area and delay of routing circuits, estimated without synthesis. */
#ifndef WEFT_HARDWARE_GATES_ROUTING_LOGIC_H
#define WEFT_HARDWARE_GATES_ROUTING_LOGIC_H

#include <weft/hardware.h>

/** A vertex's channels, as its hardware has them. */
struct port_count {
    uint32_t inputs, outputs;
};

/** Sets logic[v] for every vertex, hosts too, with all its copies counted. `form` is the option
 * `routing`; the whole network takes one form. Among many like vertices only a sample is worked
 * out. O(addresses * routers). */
weft_status price_routing_logic(const weft_table *table, const char *form,
                                weft_routing_logic *logic, weft_error *error);

/** The same for one vertex alone, which is always worked out. The benchmark checks this one. */
weft_status price_vertex_routing(const weft_table *table, uint32_t vertex,
                                 weft_routing_logic *logic, weft_error *error);

#endif
