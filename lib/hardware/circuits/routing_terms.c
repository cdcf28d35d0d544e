/* The values that a formula's terms have in hardware. */
#include "hardware/circuits/routing_formula.h"

int64_t formula_input(const struct term *term, const weft_network *network,
                      struct circuit_query asked)
{
    switch (term->operation) {
    case OPERATION_AT:
        return vertex_index(network, asked.vertex)[term->value];
    case OPERATION_MODEL:
        return network->vertices[asked.vertex].model;
    case OPERATION_TO:
        return asked.address;
    case OPERATION_VC:
        return asked.in_class;
    case OPERATION_FROM:
        return asked.in_port;
    default:
        return term->value;
    }
}

int64_t formula_item(const struct formula *formula, const struct term *lookup, int64_t index)
{
    struct bounds reach = term_bounds(formula, lookup->operands[0]);
    bool within = index >= reach.low && index <= reach.high;
    return formula->program.constants.items[lookup->value + (within ? index : reach.high)];
}

static uint64_t compute(const struct formula *formula, const struct term *term)
{
    const int64_t *values = formula->values;
    int64_t a = values[term->operands[0]];
    if (term->operation == OPERATION_LOOKUP)
        return formula_item(formula, term, a);
    int64_t b = values[term->operands[1]];
    switch (term->operation) {
    case OPERATION_SELECT:
        return a ? b : values[term->operands[2]];
    case OPERATION_ADD:
        return (uint64_t)a + b;
    case OPERATION_SUBTRACT:
        return (uint64_t)a - b;
    case OPERATION_MULTIPLY:
        return (uint64_t)a * b;
    case OPERATION_DIVIDE:
        return b ? a / b : 0;
    case OPERATION_REMAINDER:
        return b ? a % b : 0;
    case OPERATION_SHIFT_LEFT:
        return (uint64_t)a << MIN(b, 63);
    case OPERATION_SHIFT_RIGHT:
        return a >> MIN(b, 63);
    case OPERATION_INDEX:
        return a;
    default:
        return arithmetic_that_cannot_fail(term->operation, a, b);
    }
}

void formula_evaluate(struct formula *formula, const weft_network *network,
                      struct circuit_query asked)
{
    for (size_t i = 0; i < formula->live.count; i++) {
        uint32_t t = formula->live.items[i];
        const struct term *term = &formula->program.terms.items[t];
        uint64_t value = term->operands[0] == WEFT_NONE
                             ? (uint64_t)formula_input(term, network, asked)
                             : compute(formula, term);
        unsigned spare = 64 - term_bits(formula, t);
        formula->values[t] = term_is_signed(formula, t) ? (int64_t)(value << spare) >> spare
                                                        : (int64_t)(value << spare >> spare);
    }
}
