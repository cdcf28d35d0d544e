/* The compiled form of a routing circuit: the formula of the vertex's array, and what the vertex
 * adds to it. That is delivery to its own endpoints, the numbering of its outputs and, where Weft
 * assigned the VCs, the class after each turn. None of these grows with the network. */
#ifndef WEFT_HARDWARE_CIRCUITS_ROUTING_COMPILED_H
#define WEFT_HARDWARE_CIRCUITS_ROUTING_COMPILED_H

#include "base/adjacency.h"
#include "hardware/circuits/routing_formula.h"

/** An address that the formula does not serve, since the route never sees it. */
struct delivery {
    uint32_t address, output;
};

typedef struct compiled_route {
    const struct circuit *circuit;
    struct formula **formulas;             /* by array; NULL where none is needed */
    ADJACENCY(struct delivery) deliveries; /* by vertex */
    /* One more than the class after a turn, or 0 if no packet takes it. NULL if the route sets the
     * classes itself. */
    uint16_t *turns;
    size_t *first_turn; /* by input */
    pool memory;
} compiled_route;

/** Compiles the route behind the table, and compares the two on the packets bound for some of the
 * addresses, so that about `inputs` are asked. Turns are learnt from the same packets, so only
 * UINT64_MAX gives a circuit fit to write. If there is no compiled form, `*route` is NULL and
 * `*obstacle` is a static phrase that says why. */
weft_status compiled_route_create(const struct circuit *circuit, uint64_t inputs,
                                  compiled_route **route, const char **obstacle, weft_error *error);
void compiled_route_destroy(compiled_route *route);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(compiled_route, compiled_route_destroy)

/** WEFT_INFEASIBLE, with the obstacle and advice. */
weft_status refuse_to_compile(const char *obstacle, weft_error *error);

static inline struct formula *formula_at(const compiled_route *route, uint32_t vertex)
{
    uint32_t array = route->circuit->network->vertices[vertex].array;
    return array == WEFT_NONE ? NULL : route->formulas[array];
}

/** An input's turns, by class and then output. */
uint16_t *turns_from(const compiled_route *route, uint32_t vertex, unsigned in_port);

/** What to take from a port to get its output, or WEFT_NONE if the working ports have gaps. */
uint32_t port_offset(const weft_network *network, uint32_t vertex);

/** A module `weft_compiled_V` for each vertex V, or for `only`, and the formulas that they need. */
void compiled_route_write(FILE *stream, const compiled_route *route, uint32_t only);

#endif
