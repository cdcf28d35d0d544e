/* The built-in functions. Those made of operate() and choose() become logic within a route; one
 * that asks for a plain integer has the route split into cases instead. */
#include "language/values/builtins.h"
#include "language/routes/lowering.h"

#include <inttypes.h>

#define BUILTIN(name) static BUILTIN_FUNCTION(name)

/* Folds the arguments, with tuples spliced in. */
static struct value fold(compiler *c, const struct node *node, enum operation operation,
                         struct value items, struct value if_empty)
{
    if (!items.count && if_empty.kind == VALUE_NOTHING)
        return fail_value(c, node, "%s needs at least one item", node->left->name);
    struct value result = items.count ? items.items[0] : if_empty;
    if (!is_integer(result) && result.kind != VALUE_REAL)
        return fail_type(c, node, "a number", result);
    for (uint32_t i = 1; i < items.count; i++)
        result = operate(c, node, operation, result, items.items[i]);
    return result.kind == VALUE_BOOLEAN ? integer_value(result.integer) : result;
}

BUILTIN(min)
{
    return fold(c, node, OPERATION_MIN, splice_values(c, node, arguments, count), NOTHING);
}

BUILTIN(max)
{
    return fold(c, node, OPERATION_MAX, splice_values(c, node, arguments, count), NOTHING);
}

BUILTIN(sum)
{
    return fold(c, node, OPERATION_ADD, splice_values(c, node, arguments, count), integer_value(0));
}

BUILTIN(product)
{
    return fold(c, node, OPERATION_MULTIPLY, splice_values(c, node, arguments, count),
                integer_value(1));
}

BUILTIN(abs)
{
    return operate(c, node, OPERATION_MAX, arguments[0], negate(c, node, arguments[0]));
}

BUILTIN(bit)
{
    struct value shifted = operate(c, node, OPERATION_SHIFT_RIGHT, arguments[0], arguments[1]);
    return operate(c, node, OPERATION_AND, shifted, integer_value(1));
}

BUILTIN(log2)
{
    int64_t number = expect_integer(c, node, arguments[0]);
    if (number < 1)
        return fail_value(c, node, "log2 needs a positive integer, not %" PRId64, number);
    return integer_value(63 - __builtin_clzll(number));
}

BUILTIN(sqrt)
{
    double number = expect_quantity(c, node, arguments[0], DIMENSION_NONE);
    if (number < 0)
        return fail_value(c, node, "sqrt needs a number that is not negative");
    return real_value(sqrt(number), DIMENSION_NONE);
}

static struct value to_integer(compiler *c, const struct node *node, struct value number,
                               double (*rounding)(double))
{
    if (is_integer(number))
        return number;
    double whole = rounding(expect_quantity(c, node, number, DIMENSION_NONE));
    return fabs(whole) < 0x1p63 ? integer_value((int64_t)whole)
                                : fail_value(c, node, ARITHMETIC_OVERFLOW);
}

BUILTIN(floor)
{
    return to_integer(c, node, arguments[0], floor);
}

BUILTIN(ceil)
{
    return to_integer(c, node, arguments[0], ceil);
}

BUILTIN(len)
{
    struct value value = arguments[0];
    if (value.kind == VALUE_PORT_NUMBERS)
        return value.items[1];
    if (value.kind == VALUE_PORT_GROUP && value.group)
        return integer_value(value.group->count);
    if (value.kind == VALUE_ARRAY)
        return integer_value(value.array->size);
    if (!is_sequence(value))
        return fail_type(c, node, "a tuple", value);
    uint64_t length = sequence_length(value);
    return length <= INT64_MAX ? integer_value((int64_t)length)
                               : fail_value(c, node, ARITHMETIC_OVERFLOW);
}

BUILTIN(fill)
{
    int64_t length = expect_integer(c, node, arguments[1]);
    if (length < 0)
        return fail_value(c, node, "fill cannot make %" PRId64 " items", length);
    struct value *items = new_items(c, node, length);
    for (int64_t i = 0; items && i < length; i++)
        items[i] = arguments[0];
    return tuple_value(items, length);
}

BUILTIN(with)
{
    struct value tuple = expect_tuple(c, node, arguments[0]);
    struct value index =
        checked_index(c, node, arguments[1], integer_value(tuple.count), "the tuple");
    struct value *items = new_items(c, node, tuple.count);
    for (uint32_t i = 0; items && i < tuple.count; i++)
        items[i] = choose(c, node, operate(c, node, OPERATION_EQUAL, index, integer_value(i)),
                          arguments[2], tuple.items[i]);
    return tuple_value(items, tuple.count);
}

BUILTIN(concat)
{
    return splice_values(c, node, arguments, count);
}

BUILTIN(reverse)
{
    struct value tuple = expect_tuple(c, node, arguments[0]);
    struct value *items = new_items(c, node, tuple.count);
    for (uint32_t i = 0; items && i < tuple.count; i++)
        items[i] = tuple.items[tuple.count - 1 - i];
    return tuple_value(items, tuple.count);
}

BUILTIN(grid)
{
    struct value shape = splice_values(c, node, arguments, count);
    for (uint32_t i = 0; i < shape.count; i++) {
        if (expect_integer(c, node, shape.items[i]) < 0)
            fail_value(c, node, "a side of a grid cannot be %" PRId64, shape.items[i].integer);
    }
    shape.kind = VALUE_GRID;
    return shape;
}

BUILTIN(flatten)
{
    struct value index = expect_tuple(c, node, arguments[0]);
    struct value shape = expect_tuple(c, node, arguments[1]), number = integer_value(0);
    if (index.count != shape.count)
        return fail(c, node, "the index has %u items, but the shape has %u", index.count,
                    shape.count);
    for (uint32_t i = 0; i < index.count; i++) {
        number = operate(c, node, OPERATION_MULTIPLY, number, shape.items[i]);
        number = operate(c, node, OPERATION_ADD, number,
                         checked_index(c, node, index.items[i], shape.items[i], "that side"));
    }
    return number;
}

BUILTIN(unflatten)
{
    struct value shape = expect_tuple(c, node, arguments[1]);
    struct value size = fold(c, node, OPERATION_MULTIPLY, shape, integer_value(1));
    struct value number = checked_index(c, node, arguments[0], size, "the grid");
    struct value *items = new_items(c, node, shape.count);
    for (uint32_t i = shape.count; items && i-- > 0;) {
        items[i] = operate(c, node, OPERATION_REMAINDER, number, shape.items[i]);
        number = operate(c, node, OPERATION_DIVIDE, number, shape.items[i]);
    }
    return tuple_value(items, shape.count);
}

/* The index of the first item whose truth is `sought`, or the length. */
static struct value find_truth(compiler *c, const struct node *node, struct value tuple,
                               bool sought)
{
    struct value found = integer_value(tuple.count);
    for (uint32_t i = tuple.count; i-- > 0 && spend(c, node, 1);) {
        struct value here = integer_value(i);
        found = choose(c, node, truth_of(c, node, tuple.items[i]), sought ? here : found,
                       sought ? found : here);
    }
    return found;
}

BUILTIN(first)
{
    return find_truth(c, node, expect_tuple(c, node, arguments[0]), true);
}

BUILTIN(any)
{
    struct value tuple = expect_tuple(c, node, arguments[0]);
    return operate(c, node, OPERATION_LESS, find_truth(c, node, tuple, true),
                   integer_value(tuple.count));
}

BUILTIN(all)
{
    struct value tuple = expect_tuple(c, node, arguments[0]);
    return operate(c, node, OPERATION_EQUAL, find_truth(c, node, tuple, false),
                   integer_value(tuple.count));
}

static const struct builtin builtins[] = {
    {"abs", "number", 1, 1, builtin_abs},
    {"all", "tuple", 1, 1, builtin_all},
    {"any", "tuple", 1, 1, builtin_any},
    {"bit", "integer, position", 2, 2, builtin_bit},
    {"ceil", "number", 1, 1, builtin_ceil},
    {"ceil_div", "dividend, divisor", 2, 2, builtin_ceil_div},
    {"ceil_root", "number, power", 2, 2, builtin_ceil_root},
    {"concat", "value...", 0, UINT_MAX, builtin_concat},
    {"even_shape", "size, sides", 2, 2, builtin_even_shape},
    {"field_add", "order, a, b", 3, 3, builtin_field_add},
    {"field_divide", "order, a, b", 3, 3, builtin_field_divide},
    {"field_exp", "order, exponent", 2, 2, builtin_field_exp},
    {"field_log", "order, element", 2, 2, builtin_field_log},
    {"field_multiply", "order, a, b", 3, 3, builtin_field_multiply},
    {"field_subtract", "order, a, b", 3, 3, builtin_field_subtract},
    {"fill", "value, count", 2, 2, builtin_fill},
    {"first", "tuple", 1, 1, builtin_first},
    {"flatten", "index, shape", 2, 2, builtin_flatten},
    {"floor", "number", 1, 1, builtin_floor},
    {"grid", "shape...", 1, UINT_MAX, builtin_grid},
    {"is_prime_power", "integer", 1, 1, builtin_is_prime_power},
    {"len", "tuple", 1, 1, builtin_len},
    {"log2", "integer", 1, 1, builtin_log2},
    {"max", "number...", 1, UINT_MAX, builtin_max},
    {"min", "number...", 1, UINT_MAX, builtin_min},
    {"product", "number...", 1, UINT_MAX, builtin_product},
    {"random_lift", "graph, copies, seed", 3, 3, builtin_random_lift},
    {"random_regular", "vertices, degree, seed", 3, 3, builtin_random_regular},
    {"reverse", "tuple", 1, 1, builtin_reverse},
    {"sqrt", "number", 1, 1, builtin_sqrt},
    {"sum", "number...", 1, UINT_MAX, builtin_sum},
    {"unflatten", "integer, shape", 2, 2, builtin_unflatten},
    {"with", "tuple, index, value", 3, 3, builtin_with},
};

const struct builtin *builtin_at(size_t index)
{
    return index < G_N_ELEMENTS(builtins) ? &builtins[index] : NULL;
}
