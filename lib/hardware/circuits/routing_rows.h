/* The table form of a routing circuit: a vertex's rows as patterns of address bits. */
#ifndef WEFT_HARDWARE_CIRCUITS_ROUTING_ROWS_H
#define WEFT_HARDWARE_CIRCUITS_ROUTING_ROWS_H

#include "hardware/circuits/circuit.h"

#include <stdio.h>

/** The addresses that equal `value` in all but the `free` bits. */
struct pattern {
    const struct rule *rule;
    uint32_t value, free;
    uint32_t rank; /* of the rule, as in a rule_range */
};

/** A row that is too long to list, and whose stride is no power of two. */
struct progression {
    const struct rule *rule;
    uint32_t first, last, stride;
};

/** No address is in two patterns or progressions. Those in none get the rule `usual`. */
struct cover {
    const struct circuit *circuit;
    uint32_t vertex;
    uint64_t rows;
    const struct rule *usual;
    VECTOR(struct pattern) patterns; /* in order of rule */
    VECTOR(struct progression) progressions;
};

/** Whether a vertex has routing circuits at all. */
static inline bool has_routing_circuit(const weft_table *table, uint32_t vertex)
{
    const weft_network *network = table->network;
    bool sends = is_endpoint(network, vertex) && out_degree(network, vertex);
    return table->function->has_rules[vertex] && (sends || circuit_has_router(network, vertex));
}

/** A router has a copy of its circuit at each input, and a host has one. */
static inline uint32_t circuit_copies(const weft_network *network, uint32_t vertex)
{
    return is_router(network, vertex) ? circuit_inputs(network, vertex) : 1;
}

static inline unsigned circuit_copy_port(const weft_network *network, uint32_t vertex,
                                         uint32_t copy)
{
    return is_router(network, vertex) ? circuit_input_port(network, vertex, copy) : 0;
}

/** Calls `visit` for each vertex with circuits, in order, or for `only` unless that is WEFT_NONE.
 * O(addresses * routers). */
weft_status visit_covers(const struct circuit *circuit, uint32_t only,
                         void (*visit)(void *data, const struct cover *cover), void *data,
                         weft_error *error);

/** What a circuit makes of the choices: the escape alone if there is one, and output 0 if there is
 * no route. Of several ways, a packet takes number (address + vertex) % count. */
struct choices circuit_ways(struct choices ways);

/** The way for an address. Its port is the hardware's output, and its VC may be WEFT_ANY. */
weft_choice way_for(const struct circuit *circuit, uint32_t vertex, struct choices ways,
                    uint32_t address);

/** Starts the module `weft_FORM_V`. Both forms have the same ports. */
void write_circuit_header(FILE *stream, const struct circuit *circuit, const char *form,
                          uint32_t vertex);

/** The module `weft_table_V`, as a visitor whose data is a FILE. */
void write_cover(void *stream, const struct cover *cover);

#endif
