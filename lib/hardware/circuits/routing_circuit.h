/* Routing functions as combinational logic.
 *
 * Each input of a router has a copy, and so has a host that the table has entries for. It turns an
 * endpoint's number and the class that the packet came in into an output, as circuit.h numbers
 * them, and a class. A node's own number gives output 0. Any other value gives some known answer,
 * since body flits pass through too. */
#ifndef WEFT_HARDWARE_CIRCUITS_ROUTING_CIRCUIT_H
#define WEFT_HARDWARE_CIRCUITS_ROUTING_CIRCUIT_H

#include "hardware/circuits/routing_compiled.h"

/** Settles the form, by the circuit's options. `*compiled` borrows the circuit, and here and below
 * is NULL for tables. */
weft_status choose_routing_form(const struct circuit *circuit, compiled_route **compiled,
                                weft_error *error);

/** The modules that the instances need: at every vertex, or at `only` unless that is WEFT_NONE. */
weft_status routing_circuits_write(const struct circuit *circuit, const compiled_route *compiled,
                                   uint32_t only, FILE *stream, weft_error *error);

/** Verilog expressions. The classes have index_bits(classes), and `output` index_bits(outputs). */
struct routing_wires {
    const char *instance;
    const char *address, *in_class;
    const char *output, *out_class;
};

/** One instance, for packets that come in on `in_port`, which is 0 at a host. */
void routing_circuit_instantiate(const compiled_route *compiled, uint32_t vertex, unsigned in_port,
                                 const struct routing_wires *wires, FILE *stream);

#endif
