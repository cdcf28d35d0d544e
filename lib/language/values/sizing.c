/* Built-in functions for working back from a size to parameters, as an explore block does. */
#include "language/values/builtins.h"

#include <inttypes.h>

/* After a failure it is `least`, which is safe to go on with. */
static int64_t expect_at_least(compiler *c, const struct node *node, struct value value,
                               int64_t least, const char *what)
{
    int64_t number = expect_integer(c, node, value);
    if (number < least)
        fail_value(c, node, "%s needs %s of at least %" PRId64 ", not %" PRId64, node->left->name,
                   what, least, number);
    return MAX(number, least);
}

/* Whether `longer` sides of `side`, and the rest one shorter, hold `size`. */
static bool holds(int64_t size, int64_t side, int64_t longer, int64_t sides)
{
    int64_t product = 1;
    for (int64_t i = 0; i < sides && product < size; i++) {
        if (__builtin_mul_overflow(product, side - (i >= longer), &product))
            return true;
    }
    return product >= size;
}

static int64_t least_root(int64_t size, int64_t power)
{
    int64_t low = 1, high = size;
    power = MIN(power, 64);
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (holds(size, middle, power, power))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

BUILTIN_FUNCTION(ceil_div)
{
    int64_t dividend = expect_integer(c, node, arguments[0]);
    int64_t divisor = expect_at_least(c, node, arguments[1], 1, "a divisor");
    return integer_value(dividend / divisor + (dividend % divisor > 0));
}

BUILTIN_FUNCTION(ceil_root)
{
    int64_t size = expect_at_least(c, node, arguments[0], 1, "a number");
    return integer_value(least_root(size, expect_at_least(c, node, arguments[1], 1, "a power")));
}

BUILTIN_FUNCTION(even_shape)
{
    int64_t size = expect_at_least(c, node, arguments[0], 1, "a size");
    int64_t sides = expect_at_least(c, node, arguments[1], 1, "a number of sides");
    struct value *items = new_items(c, node, sides);
    int64_t side = least_root(size, sides), longer = 1;
    while (items && !holds(size, side, longer, MIN(sides, 64)))
        longer++;
    for (int64_t i = 0; items && i < sides; i++)
        items[i] = integer_value(MAX(side - (i >= longer), 1));
    return tuple_value(items, sides);
}
