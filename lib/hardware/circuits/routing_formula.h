/* A description's route, for the vertices of one array, as arithmetic on an endpoint's number.
 *
 * A formula is made of a route's terms, but OPERATION_TO is the address itself, the steps have
 * become selections, and nothing fails: every term is computed, in just the bits that its bounds
 * need, and one that the route would not have evaluated holds rubbish that is never selected. There
 * are no powers, no negative dividends or shifts, and OPERATION_INDEX only drops bits. */
#ifndef WEFT_HARDWARE_CIRCUITS_ROUTING_FORMULA_H
#define WEFT_HARDWARE_CIRCUITS_ROUTING_FORMULA_H

#include "hardware/circuits/circuit.h"
#include "routing/program/terms.h"

#include <stdio.h>

enum {
    MAX_TERM_BITS = 60
};

struct formula {
    route_program program;
    term_maker maker;
    uint32_t array;
    uint32_t port, vc;     /* the results */
    VECTOR(uint32_t) live; /* the terms that they need, operands first */
    int64_t *values;       /* by term, from formula_evaluate() */
};

/** What a routing circuit is asked. */
struct circuit_query {
    uint32_t vertex, address;
    unsigned in_port, in_class;
};

/** Lowers the route behind the circuit's table. `*formula` is NULL if no packet needs it at this
 * array. WEFT_LIMIT if a term needs over MAX_TERM_BITS. O(vertices + terms * bodies). */
weft_status formula_create(const struct circuit *circuit, uint32_t array, struct formula **formula,
                           weft_error *error);
void formula_destroy(struct formula *formula);

/** Fills in `values` as the hardware would, rubbish included. */
void formula_evaluate(struct formula *formula, const weft_network *network,
                      struct circuit_query asked);

/** The value of a term that has no operands. */
int64_t formula_input(const struct term *term, const weft_network *network,
                      struct circuit_query asked);

/** A lookup's item. An index past its bounds gives the last. */
int64_t formula_item(const struct formula *formula, const struct term *lookup, int64_t index);

/** The module `weft_route_A` for array A. */
void formula_write(FILE *stream, const struct formula *formula, const struct circuit *circuit);

/** Its instance at a vertex, which drives the wires `port` and `vc`. */
void formula_instantiate(FILE *stream, const struct formula *formula, const weft_network *network,
                         uint32_t vertex);

static inline struct bounds term_bounds(const struct formula *formula, uint32_t term)
{
    return formula->maker.facts.items[term].bounds;
}

static inline bool term_is_signed(const struct formula *formula, uint32_t term)
{
    return term_bounds(formula, term).low < 0;
}

/** The bits of a term, in two's complement if it can be negative. */
static inline unsigned term_bits(const struct formula *formula, uint32_t term)
{
    struct bounds bounds = term_bounds(formula, term);
    if (bounds.low >= 0)
        return g_bit_storage(bounds.high);
    int64_t magnitude = MAX(~bounds.low, bounds.high);
    return magnitude ? g_bit_storage(magnitude) + 1 : 1;
}

/** The width at which both operands of a term keep their values. */
static inline unsigned common_bits(const struct formula *formula, const struct term *term)
{
    uint32_t a = term->operands[0], b = term->operands[1];
    bool a_signed = term_is_signed(formula, a), b_signed = term_is_signed(formula, b);
    return MAX(term_bits(formula, a) + (b_signed && !a_signed),
               term_bits(formula, b) + (a_signed && !b_signed));
}

#endif
