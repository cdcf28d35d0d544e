/* Making a program's terms. Equal terms are shared, and each is simplified by the bounds on its
 * operands, so that a comparison whose answer is certain becomes a constant.
 *
 * Bounds hold for one case of a route. Making a term again renews them, so a new case must make
 * anew every term that it uses, starting with the inputs. */
#ifndef WEFT_ROUTING_PROGRAM_TERMS_H
#define WEFT_ROUTING_PROGRAM_TERMS_H

#include "routing/program/expression.h"

/** Both ends are included. */
struct bounds {
    int64_t low, high;
};

struct term_facts {
    struct bounds bounds;
    struct bounds assumed;    /* the caller may narrow these, for the length of a case */
    uint32_t narrowest_input; /* of those it depends on, the one with fewest values */
    uint32_t depth;
    bool may_fail;
};

/** Start it as {.program = ...}. Once `failed` is set, memory has run out, and the functions below
 * return WEFT_NONE and must not be called again. */
typedef struct term_maker {
    route_program *program;
    VECTOR(struct term_facts) facts;
    name_table keys, tuple_keys;
    VECTOR(size_t) tuple_starts;
    bool failed;
} term_maker;

void term_maker_clear(term_maker *maker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(term_maker, term_maker_clear)

uint32_t term_constant(term_maker *maker, int64_t value);
uint32_t term_input(term_maker *maker, enum operation input, unsigned index, struct bounds bounds);
uint32_t term_failure(term_maker *maker, uint32_t place);
uint32_t term_apply(term_maker *maker, enum operation operation, uint32_t a, uint32_t b,
                    uint32_t place);
uint32_t term_select(term_maker *maker, uint32_t condition, uint32_t chosen, uint32_t otherwise);

/** `index` must have been through OPERATION_INDEX with `count`. O(count). */
uint32_t term_lookup(term_maker *maker, const int64_t *items, size_t count, uint32_t index);

/** One less than the number of values. */
static inline uint64_t bounds_span(struct bounds bounds)
{
    return (uint64_t)bounds.high - (uint64_t)bounds.low;
}

#endif
