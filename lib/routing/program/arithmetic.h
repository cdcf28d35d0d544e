/* Checked 64-bit arithmetic, the same whether a description is being compiled or a route run. */
#ifndef WEFT_ROUTING_PROGRAM_ARITHMETIC_H
#define WEFT_ROUTING_PROGRAM_ARITHMETIC_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum operation {
    /* Leaves of a route's expressions. */
    OPERATION_CONSTANT,
    OPERATION_AT,    /* an index of the vertex that holds the packet */
    OPERATION_TO,    /* an index of the destination */
    OPERATION_MODEL, /* the model of the vertex that holds the packet, which fixes its ports */
    OPERATION_VC,
    OPERATION_FROM,
    OPERATION_FAIL,

    /* Those that arithmetic_apply() carries out. */
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE, /* Euclidean, so that a remainder is never negative */
    OPERATION_REMAINDER,
    OPERATION_POWER,
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
    OPERATION_AND,
    OPERATION_OR,
    OPERATION_XOR,
    OPERATION_MIN,
    OPERATION_MAX,
    OPERATION_EQUAL,
    OPERATION_UNEQUAL,
    OPERATION_LESS,
    OPERATION_AT_MOST,
    OPERATION_INDEX, /* a, which must lie in 0..<b */

    OPERATION_LOOKUP, /* item a of a constant tuple; a is known to lie within it */
    OPERATION_SELECT, /* a ? b : c, of which only the chosen one is evaluated */
};

#define ARITHMETIC_OVERFLOW "the result does not fit in a 64-bit integer"

const char *arithmetic_divide(int64_t a, int64_t b, bool remainder, int64_t *result);
const char *arithmetic_power(int64_t a, int64_t b, int64_t *result);
const char *arithmetic_shift(int64_t a, int64_t b, bool left, int64_t *result);

static inline int64_t arithmetic_that_cannot_fail(enum operation operation, int64_t a, int64_t b)
{
    switch (operation) {
    case OPERATION_AND:
        return a & b;
    case OPERATION_OR:
        return a | b;
    case OPERATION_XOR:
        return a ^ b;
    case OPERATION_MIN:
        return MIN(a, b);
    case OPERATION_MAX:
        return MAX(a, b);
    case OPERATION_EQUAL:
        return a == b;
    case OPERATION_UNEQUAL:
        return a != b;
    case OPERATION_LESS:
        return a < b;
    default:
        return a <= b;
    }
}

/** NULL, or why there is no result. */
static inline const char *arithmetic_apply(enum operation operation, int64_t a, int64_t b,
                                           int64_t *result)
{
    switch (operation) {
    case OPERATION_ADD:
        return __builtin_add_overflow(a, b, result) ? ARITHMETIC_OVERFLOW : NULL;
    case OPERATION_SUBTRACT:
        return __builtin_sub_overflow(a, b, result) ? ARITHMETIC_OVERFLOW : NULL;
    case OPERATION_MULTIPLY:
        return __builtin_mul_overflow(a, b, result) ? ARITHMETIC_OVERFLOW : NULL;
    case OPERATION_DIVIDE:
    case OPERATION_REMAINDER:
        return arithmetic_divide(a, b, operation == OPERATION_REMAINDER, result);
    case OPERATION_POWER:
        return arithmetic_power(a, b, result);
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
        return arithmetic_shift(a, b, operation == OPERATION_SHIFT_LEFT, result);
    case OPERATION_INDEX:
        *result = a;
        return a >= 0 && a < b ? NULL : "the index is out of range";
    default:
        *result = arithmetic_that_cannot_fail(operation, a, b);
        return NULL;
    }
}

#endif
