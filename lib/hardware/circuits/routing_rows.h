/* The table form of a routing circuit: a vertex's rows as patterns of address bits. */
#ifndef WEFT_HARDWARE_CIRCUITS_ROUTING_ROWS_H
#define WEFT_HARDWARE_CIRCUITS_ROUTING_ROWS_H

#include "hardware/circuits/circuit.h"

#include <stdio.h>

/** Stands for a table entry where the address is the node's own. */
#define OWN_ENTRY UINT32_MAX

/** The addresses that equal `value` in all but the `free` bits. */
struct pattern {
    uint32_t entry, value, free;
};

/** A row that is too long to list, and whose stride is no power of two. */
struct progression {
    uint32_t entry, first, last, stride;
};

/** No address is in two patterns or progressions. Those in none get the entry `usual`. */
struct cover {
    const struct circuit *circuit;
    uint32_t vertex;
    uint64_t rows;
    uint32_t usual;
    VECTOR(struct pattern) patterns; /* in order of entry */
    VECTOR(struct progression) progressions;
};

/** What an entry does with packets from one input. Of several ways, a packet takes number
 * (address + vertex) % count. */
struct entry_ways {
    const struct rule_case *cases; /* NULL if the entry is just `port` */
    size_t count;
    unsigned port;
};

/** Whether a vertex has routing circuits at all. */
static inline bool has_routing_circuit(const weft_table *table, uint32_t vertex)
{
    const weft_network *network = table->network;
    bool sends = is_endpoint(network, vertex) && out_degree(network, vertex);
    return table->slot_of[vertex] != WEFT_NONE && (sends || circuit_has_router(network, vertex));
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

/** NULL where the entry is just a port, or the address is the node's own. */
static inline const struct rule *entry_rule(const weft_table *table, uint32_t vertex,
                                            uint32_t entry)
{
    return entry == OWN_ENTRY ? NULL : table_rule(table, table->slot_of[vertex], entry);
}

/** The escape alone, if there is one. `in_port` and `in_class` may be WEFT_ANY. */
struct entry_ways entry_ways(const weft_table *table, uint32_t vertex, uint32_t entry,
                             unsigned in_port, unsigned in_class);

/** The way for an address. Its port is the hardware's output, and its VC may be WEFT_ANY. */
weft_choice way_for(const struct circuit *circuit, uint32_t vertex, struct entry_ways ways,
                    uint32_t address);

/** Whether any of the vertex's entries has an exception for an input port. */
bool reads_in_port(const struct cover *cover);

/** Starts the module `weft_FORM_V`. Both forms have the same ports. */
void write_circuit_header(FILE *stream, const struct circuit *circuit, const char *form,
                          uint32_t vertex);

/** The module `weft_table_V`. */
void write_cover(FILE *stream, const struct cover *cover);

#endif
