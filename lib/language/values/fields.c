/* Arithmetic in the finite field of order q = p^m. The numbering of its elements defines networks,
 * so it must never change.
 *
 * An element is a polynomial in x over the integers mod p, numbered by reading its coefficients as
 * digits in base p. x^m is the lowest-numbered element that makes the powers of x cover all but 0.
 * Everything is made of operate() and look_up(), so it also works on a packet's values. */
#include "language/routes/lowering.h"
#include "language/values/builtins.h"

#include <inttypes.h>

enum {
    MAX_FIELD_ORDER = 1 << 16
};

struct finite_field {
    int64_t order, prime;
    int64_t *powers;     /* x^i, for i in 0..<order - 1 */
    int64_t *logarithms; /* the inverse of that, with 0 for 0 */
    const struct finite_field *next;
};

/* The prime of which `number` is a power, or 0. O(sqrt(number)). */
static int64_t base_prime(compiler *c, const struct node *node, int64_t number)
{
    if (number < 2)
        return 0;
    for (int64_t factor = 2; factor <= number / factor && spend(c, node, 1); factor++) {
        if (number % factor == 0) {
            while (number % factor == 0)
                number /= factor;
            return number == 1 ? factor : 0;
        }
    }
    return number;
}

/* x * element, where x^m is `overflow`. */
static int64_t times_x(const struct finite_field *field, int64_t element, int64_t overflow)
{
    int64_t prime = field->prime, shifted = element * prime, result = 0;
    int64_t carry = shifted / field->order;
    for (int64_t place = 1; place < field->order; place *= prime)
        result += (shifted / place + carry * (overflow / place)) % prime * place;
    return result;
}

/* Fills in the tables on the guess that x^m is `overflow`. True if x then has order q - 1. */
static bool try_polynomial(compiler *c, const struct node *node, struct finite_field *field,
                           int64_t overflow)
{
    int64_t power = 1, exponent = 0;
    do {
        field->powers[exponent] = power;
        field->logarithms[power] = exponent++;
        power = times_x(field, power, overflow);
    } while (power != 1 && exponent < field->order - 1);
    return spend(c, node, exponent) && power == 1 && exponent == field->order - 1;
}

static const struct finite_field *make_field(compiler *c, const struct node *node, int64_t order)
{
    if (order > MAX_FIELD_ORDER) {
        fail_limit(c, node, "a field can have at most %d elements, not %" PRId64, MAX_FIELD_ORDER,
                   order);
        return NULL;
    }
    int64_t prime = base_prime(c, node, order);
    if (!prime) {
        fail_value(c, node,
                   "there is no field of order %" PRId64 "; it must be a prime or a power of one",
                   order);
        return NULL;
    }
    struct finite_field *field = allocate(c, &c->lasting, sizeof *field);
    int64_t *tables = allocate(c, &c->lasting, 2 * order * sizeof *tables);
    if (failed(c))
        return NULL;
    *field = (struct finite_field){order, prime, tables, tables + order, c->fields};
    for (int64_t overflow = 1; !failed(c); overflow++) {
        if (overflow % prime != 0 && try_polynomial(c, node, field, overflow))
            return c->fields = field;
    }
    return NULL;
}

/* NULL on failure. */
static const struct finite_field *field_of(compiler *c, const struct node *node, struct value order)
{
    int64_t wanted = expect_integer(c, node, order);
    for (const struct finite_field *field = c->fields; field && spend(c, node, 1);
         field = field->next) {
        if (field->order == wanted)
            return field;
    }
    return failed(c) ? NULL : make_field(c, node, wanted);
}

/* The field of a call whose arguments are its order and then elements, which this checks. */
static const struct finite_field *read_operands(compiler *c, const struct node *node,
                                                const struct value *arguments, size_t count,
                                                struct value *elements)
{
    const struct finite_field *field = field_of(c, node, arguments[0]);
    for (size_t i = 0; field && i < count; i++) {
        struct value element = arguments[1 + i];
        if (is_known_integer(element) && (element.integer < 0 || element.integer >= field->order))
            fail_value(c, node, "%" PRId64 " is not in the field, whose elements are 0..<%" PRId64,
                       element.integer, field->order);
        elements[i] = checked_index(c, node, element, integer_value(field->order), "the field");
    }
    return failed(c) ? NULL : field;
}

static struct value with_integer(compiler *c, const struct node *node, enum operation operation,
                                 struct value a, int64_t b)
{
    return operate(c, node, operation, a, integer_value(b));
}

static struct value table_entry(compiler *c, const struct node *node, const int64_t *table,
                                int64_t count, struct value index)
{
    if (failed(c))
        return NOTHING;
    return is_known_integer(index) ? integer_value(table[index.integer])
                                   : look_up(c, node, table, count, index);
}

static struct value power_of_x(compiler *c, const struct node *node,
                               const struct finite_field *field, struct value exponent)
{
    return table_entry(c, node, field->powers, field->order - 1,
                       with_integer(c, node, OPERATION_REMAINDER, exponent, field->order - 1));
}

static struct value logarithm(compiler *c, const struct node *node,
                              const struct finite_field *field, struct value element)
{
    return table_entry(c, node, field->logarithms, field->order, element);
}

/* Adds or subtracts two elements, digit by digit. */
static struct value combine_digits(compiler *c, const struct node *node,
                                   const struct value *arguments, enum operation operation)
{
    struct value pair[2], result = integer_value(0);
    const struct finite_field *field = read_operands(c, node, arguments, 2, pair);
    if (!field)
        return NOTHING;
    if (field->prime == 2)
        return operate(c, node, OPERATION_XOR, pair[0], pair[1]);
    for (int64_t place = 1; place < field->order && spend(c, node, 1); place *= field->prime) {
        struct value digit =
            operate(c, node, operation, with_integer(c, node, OPERATION_DIVIDE, pair[0], place),
                    with_integer(c, node, OPERATION_DIVIDE, pair[1], place));
        digit = with_integer(c, node, OPERATION_REMAINDER, digit, field->prime);
        result = operate(c, node, OPERATION_ADD, result,
                         with_integer(c, node, OPERATION_MULTIPLY, digit, place));
    }
    return result;
}

/* Multiplies or divides two elements by adding or subtracting their logarithms. Applying `scaling`
 * to each one's truth makes a product with 0 zero, and a division by 0 an error. */
static struct value combine_logarithms(compiler *c, const struct node *node,
                                       const struct value *arguments, enum operation on_logarithms,
                                       enum operation scaling)
{
    struct value pair[2];
    const struct finite_field *field = read_operands(c, node, arguments, 2, pair);
    if (!field)
        return NOTHING;
    struct value left = logarithm(c, node, field, pair[0]);
    struct value right = logarithm(c, node, field, pair[1]);
    struct value result = power_of_x(c, node, field, operate(c, node, on_logarithms, left, right));
    result = operate(c, node, OPERATION_MULTIPLY, result, truth_of(c, node, pair[0]));
    return operate(c, node, scaling, result, truth_of(c, node, pair[1]));
}

BUILTIN_FUNCTION(is_prime_power)
{
    return boolean_value(base_prime(c, node, expect_integer(c, node, arguments[0])) != 0);
}

BUILTIN_FUNCTION(field_add)
{
    return combine_digits(c, node, arguments, OPERATION_ADD);
}

BUILTIN_FUNCTION(field_subtract)
{
    return combine_digits(c, node, arguments, OPERATION_SUBTRACT);
}

BUILTIN_FUNCTION(field_multiply)
{
    return combine_logarithms(c, node, arguments, OPERATION_ADD, OPERATION_MULTIPLY);
}

BUILTIN_FUNCTION(field_divide)
{
    return combine_logarithms(c, node, arguments, OPERATION_SUBTRACT, OPERATION_DIVIDE);
}

BUILTIN_FUNCTION(field_exp)
{
    const struct finite_field *field = field_of(c, node, arguments[0]);
    if (!is_integer(arguments[1]))
        return fail_type(c, node, "an integer", arguments[1]);
    return field ? power_of_x(c, node, field, arguments[1]) : NOTHING;
}

BUILTIN_FUNCTION(field_log)
{
    struct value element;
    const struct finite_field *field = read_operands(c, node, arguments, 1, &element);
    if (!field)
        return NOTHING;
    if (is_known_integer(element) && element.integer == 0)
        return fail_value(c, node, "0 has no logarithm");
    struct value result = logarithm(c, node, field, element);
    return operate(c, node, OPERATION_DIVIDE, result, truth_of(c, node, element));
}
