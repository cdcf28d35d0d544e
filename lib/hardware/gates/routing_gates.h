/* One copy of a routing circuit, in either form, counted as ANDs. */
#ifndef WEFT_HARDWARE_GATES_ROUTING_GATES_H
#define WEFT_HARDWARE_GATES_ROUTING_GATES_H

#include "hardware/circuits/routing_compiled.h"
#include "hardware/circuits/routing_rows.h"
#include "hardware/gates/logic_graph.h"

/** A graph whose inputs are the address and then the class. */
void start_routing_graph(logic_graph *graph, const struct circuit *circuit);

struct logic_size measure_cover(logic_graph *graph, const struct cover *cover, unsigned in_port);

struct logic_size measure_compiled(logic_graph *graph, const compiled_route *route, uint32_t vertex,
                                   unsigned in_port);

#endif
