/* What the operators do to each kind of value. */
#include "base/search.h"
#include "language/routes/lowering.h"

#include <inttypes.h>

static bool is_comparison(enum operation operation)
{
    return operation >= OPERATION_EQUAL && operation <= OPERATION_AT_MOST;
}

static struct value operate_on_integers(compiler *c, const struct node *node,
                                        enum operation operation, int64_t a, int64_t b)
{
    int64_t result = 0;
    const char *fault = arithmetic_apply(operation, a, b, &result);
    if (fault && node->kind == NODE_ARITHMETIC)
        return fail_value(c, node, "%s, in %" PRId64 " %s %" PRId64, fault, a, node->text, b);
    if (fault)
        return fail_value(c, node, "%s", fault);
    return is_comparison(operation) ? boolean_value(result) : integer_value(result);
}

static struct value operate_on_terms(compiler *c, const struct node *node, enum operation operation,
                                     struct value a, struct value b)
{
    uint32_t left = term_for(c, node, a), right = term_for(c, node, b), place = place_of(c, node);
    if (failed(c))
        return NOTHING;
    return value_for(c, node, term_apply(&c->lowering->terms, operation, left, right, place));
}

static struct value fail_operands(compiler *c, const struct node *node, struct value a,
                                  struct value b)
{
    const char *name = node->kind == NODE_CALL ? node->left->name : node->text;
    bool joining = node->kind == NODE_ARITHMETIC && node->operation == OPERATION_ADD &&
                   (is_sequence(a) || is_sequence(b));
    return fail(c, node, "'%s' does not apply to %s and %s%s", name ? name : "-", kind_name(a),
                kind_name(b), joining ? "; concat(a, b) joins tuples" : "");
}

/* Only dimensions that have units can result. False if the operands do not go together. */
static bool result_dimension(enum operation operation, enum dimension a, enum dimension b,
                             enum dimension *result)
{
    *result = a;
    switch (operation) {
    case OPERATION_MULTIPLY:
        *result = MAX(a, b);
        return a == DIMENSION_NONE || b == DIMENSION_NONE;
    case OPERATION_DIVIDE:
        *result = a == b ? DIMENSION_NONE : a;
        return a == b || b == DIMENSION_NONE;
    case OPERATION_POWER:
        return a == DIMENSION_NONE && b == DIMENSION_NONE;
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
    case OPERATION_MIN:
    case OPERATION_MAX:
        return a == b;
    default:
        return a == b && is_comparison(operation);
    }
}

static double real_arithmetic(enum operation operation, double a, double b)
{
    switch (operation) {
    case OPERATION_ADD:
        return a + b;
    case OPERATION_SUBTRACT:
        return a - b;
    case OPERATION_MULTIPLY:
        return a * b;
    case OPERATION_DIVIDE:
        return a / b;
    case OPERATION_POWER:
        return pow(a, b);
    case OPERATION_MIN:
        return MIN(a, b);
    case OPERATION_MAX:
        return MAX(a, b);
    default:
        return (double)arithmetic_that_cannot_fail(operation, THREE_WAY(a, b), 0);
    }
}

static struct value as_real(compiler *c, const struct node *node, struct value value)
{
    return value.kind == VALUE_REAL
               ? value
               : real_value((double)expect_integer(c, node, value), DIMENSION_NONE);
}

static struct value operate_on_reals(compiler *c, const struct node *node, enum operation operation,
                                     struct value a, struct value b)
{
    struct value left = as_real(c, node, a), right = as_real(c, node, b);
    enum dimension dimension;
    if (!result_dimension(operation, left.dimension, right.dimension, &dimension))
        return fail_operands(c, node, a, b);
    double result = real_arithmetic(operation, left.real, right.real);
    if (!isfinite(result))
        return fail_value(c, node, "%s",
                          right.real == 0 ? "division by zero"
                                          : "the result is not a finite number");
    return is_comparison(operation) ? boolean_value(result != 0) : real_value(result, dimension);
}

static struct value tuples_are_equal(compiler *c, const struct node *node, struct value a,
                                     struct value b)
{
    struct value equal = boolean_value(a.count == b.count);
    for (uint32_t i = 0; a.count == b.count && i < a.count && enter(c, node); i++) {
        struct value same = operate(c, node, OPERATION_EQUAL, a.items[i], b.items[i]);
        equal = i ? choose(c, node, equal, same, boolean_value(false)) : same;
        leave(c);
    }
    return equal;
}

static struct value are_equal(compiler *c, const struct node *node, struct value a, struct value b)
{
    if (is_sequence(a) && is_sequence(b))
        return tuples_are_equal(c, node, expect_tuple(c, node, a), expect_tuple(c, node, b));
    if (a.kind == VALUE_STRING && b.kind == VALUE_STRING && spend(c, node, strlen(a.text) / 16))
        return boolean_value(g_str_equal(a.text, b.text));
    if (a.kind == VALUE_VERTEX && b.kind == VALUE_VERTEX)
        return boolean_value(a.vertex == b.vertex);
    return fail_operands(c, node, a, b);
}

struct value operate(compiler *c, const struct node *node, enum operation operation, struct value a,
                     struct value b)
{
    if (failed(c))
        return NOTHING;
    if (is_known_integer(a) && is_known_integer(b))
        return operate_on_integers(c, node, operation, a.integer, b.integer);
    if (is_integer(a) && is_integer(b))
        return operate_on_terms(c, node, operation, a, b);
    if ((is_integer(a) || a.kind == VALUE_REAL) && (is_integer(b) || b.kind == VALUE_REAL))
        return operate_on_reals(c, node, operation, a, b);
    if (operation != OPERATION_EQUAL && operation != OPERATION_UNEQUAL)
        return fail_operands(c, node, a, b);
    return operate(c, node, operation, are_equal(c, node, a, b), boolean_value(true));
}

struct value negate(compiler *c, const struct node *node, struct value value)
{
    if (value.kind == VALUE_REAL)
        return real_value(0 - value.real, value.dimension);
    if (!is_integer(value))
        return fail_type(c, node, "a number", value);
    return operate(c, node, OPERATION_SUBTRACT, integer_value(0), value);
}

struct value truth_of(compiler *c, const struct node *node, struct value value)
{
    if (!is_integer(value))
        return fail_type(c, node, "a condition", value);
    return operate(c, node, OPERATION_UNEQUAL, value, integer_value(0));
}

static struct value item_or_fault(struct value value, uint32_t index)
{
    return value.kind == VALUE_TUPLE ? value.items[index] : value;
}

static struct value choose_items(compiler *c, const struct node *node, struct value condition,
                                 struct value a, struct value b)
{
    uint32_t count = a.kind == VALUE_TUPLE ? a.count : b.count;
    struct value *items = new_items(c, node, count);
    for (uint32_t i = 0; items && i < count && enter(c, node); i++) {
        items[i] = choose(c, node, condition, item_or_fault(a, i), item_or_fault(b, i));
        leave(c);
    }
    return failed(c) ? NOTHING : tuple_value(items, count);
}

struct value choose(compiler *c, const struct node *node, struct value condition, struct value a,
                    struct value b)
{
    if (failed(c))
        return NOTHING;
    if (condition.kind != VALUE_TERM)
        return condition.integer ? a : b;
    bool a_fails = a.kind == VALUE_FAULT, b_fails = b.kind == VALUE_FAULT;
    if ((a.kind == VALUE_TUPLE && (b_fails || (b.kind == VALUE_TUPLE && a.count == b.count))) ||
        (b.kind == VALUE_TUPLE && a_fails))
        return choose_items(c, node, condition, a, b);
    if (!(is_integer(a) || a_fails) || !(is_integer(b) || b_fails))
        return fail_type(c, node, "a condition", condition);
    uint32_t chosen = term_for(c, node, a), otherwise = term_for(c, node, b);
    if (failed(c))
        return NOTHING;
    return value_for(c, node, term_select(&c->lowering->terms, condition.term, chosen, otherwise));
}
