#include "language/compiler.h"

#include <inttypes.h>

struct value *new_items(compiler *c, const struct node *node, uint64_t count)
{
    uint64_t most = count > MAX_PORT ? limit_value(c->context, LIMIT_VERTICES) : MAX_PORT;
    if (count > most)
        fail_limit(c, node,
                   "over the limit of %" PRIu64 " items in a tuple" REMEDY
                   "--limit-scale N raises it N times",
                   most);
    struct value *items =
        !failed(c) && spend(c, node, count) ? NEW_ARRAY(c, struct value, count) : NULL;
    return failed(c) ? NULL : items;
}

int64_t expect_integer(compiler *c, const struct node *node, struct value value)
{
    if (is_known_integer(value))
        return value.integer;
    fail_type(c, node, "an integer", value);
    return 0;
}

double expect_quantity(compiler *c, const struct node *node, struct value value,
                       enum dimension dimension)
{
    if (value.kind == VALUE_REAL && value.dimension == dimension)
        return value.real;
    if (value.kind == VALUE_INTEGER && dimension == DIMENSION_NONE)
        return (double)value.integer;
    g_autofree char *wanted = g_strdup_printf(
        "%s with a unit such as %s", dimension_name(dimension), dimension_symbol(dimension));
    fail_type(c, node, dimension == DIMENSION_NONE ? "a plain number" : wanted, value);
    return 0;
}

uint64_t sequence_length(struct value sequence)
{
    if (sequence.kind == VALUE_TUPLE)
        return sequence.count;
    if (sequence.kind == VALUE_RANGE) {
        int64_t first = sequence.items[0].integer, end = sequence.items[1].integer;
        return end > first ? (uint64_t)end - (uint64_t)first : 0;
    }
    uint64_t length = 1;
    for (uint32_t i = 0; i < sequence.count; i++) {
        if (__builtin_mul_overflow(length, sequence.items[i].integer, &length))
            length = UINT64_MAX;
    }
    return length;
}

struct value sequence_item(compiler *c, const struct node *node, struct value sequence,
                           uint64_t index)
{
    if (sequence.kind == VALUE_TUPLE)
        return sequence.items[index];
    if (sequence.kind == VALUE_RANGE)
        return integer_value((int64_t)((uint64_t)sequence.items[0].integer + index));
    struct value *items = new_items(c, node, sequence.count);
    if (!items)
        return NOTHING;
    for (uint32_t i = sequence.count; i-- > 0;) {
        uint64_t side = sequence.items[i].integer;
        items[i] = integer_value((int64_t)(index % side));
        index /= side;
    }
    return tuple_value(items, sequence.count);
}

struct value expect_tuple(compiler *c, const struct node *node, struct value value)
{
    if (value.kind == VALUE_TUPLE)
        return value;
    if (!is_sequence(value))
        fail_type(c, node, "a tuple", value);
    uint64_t length = failed(c) ? 0 : sequence_length(value);
    struct value *items = new_items(c, node, length);
    for (uint64_t i = 0; items && i < length && !failed(c); i++)
        items[i] = sequence_item(c, node, value, i);
    return tuple_value(items, failed(c) ? 0 : length);
}

struct value splice_values(compiler *c, const struct node *node, const struct value *values,
                           size_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += is_sequence(values[i]) ? MIN(sequence_length(values[i]), UINT32_MAX) : 1;
    struct value *items = new_items(c, node, total), *next = items;
    for (size_t i = 0; items && i < count; i++) {
        struct value part =
            is_sequence(values[i]) ? expect_tuple(c, node, values[i]) : tuple_value(&values[i], 1);
        for (uint32_t j = 0; j < part.count; j++)
            *next++ = part.items[j];
    }
    return tuple_value(items, failed(c) ? 0 : total);
}

const char *kind_name(struct value value)
{
    static const char *const names[] = {
        [VALUE_NOTHING] = "nothing",
        [VALUE_INTEGER] = "an integer",
        [VALUE_BOOLEAN] = "a truth value",
        [VALUE_TERM] = "an integer",
        [VALUE_STRING] = "a string",
        [VALUE_FAULT] = "an error",
        [VALUE_PORT] = "a port",
        [VALUE_TUPLE] = "a tuple",
        [VALUE_RANGE] = "a range",
        [VALUE_GRID] = "a grid",
        [VALUE_FUNCTION] = "a function",
        [VALUE_NETWORK] = "a network, which 'use' places",
        [VALUE_CABLE] = "a cable",
        [VALUE_ARRAY] = "a whole array, which needs a subscript",
        [VALUE_VERTEX] = "a vertex",
        [VALUE_COPY] = "a copy of a network, whose vertices are reached with a dot",
        [VALUE_FILE] = "a network file, whose vertices are reached as in old[\"leaf1\"]",
        [VALUE_PORT_GROUP] = "a group of ports, which needs a subscript",
        [VALUE_PORT_NUMBERS] = "a group of ports, which needs a subscript",
        [VALUE_AMBIGUOUS] = "ambiguous",
    };
    return value.kind == VALUE_REAL ? dimension_name(value.dimension) : names[value.kind];
}

/* With as few digits as give the same number back. */
static void append_real(GString *text, struct value value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", value.real);
    if (g_ascii_strtod(digits, NULL) != value.real)
        g_ascii_dtostr(digits, sizeof digits, value.real);
    g_string_append(text, digits);
    if (value.dimension != DIMENSION_NONE)
        g_string_append_printf(text, " %s", dimension_symbol(value.dimension));
    else if (!strpbrk(digits, ".e"))
        g_string_append(text, ".0");
}

static void append_string(GString *text, const char *string, size_t most)
{
    g_string_append_c(text, '"');
    for (const char *at = string; *at && text->len <= most; at = g_utf8_next_char(at)) {
        if (*at == '"' || *at == '\\' || *at == '\n')
            g_string_append_c(text, '\\');
        g_string_append_unichar(text, *at == '\n' ? 'n' : g_utf8_get_char(at));
    }
    g_string_append(text, text->len > most ? "...\"" : "\"");
}

static void append_tuple(GString *text, struct value tuple, size_t most)
{
    uint32_t shown = 0;
    g_string_append_c(text, '[');
    for (; shown < tuple.count && text->len <= most; shown++) {
        g_string_append(text, shown ? ", " : "");
        append_value(text, tuple.items[shown], most);
    }
    g_string_append(text, shown < tuple.count ? " ...]" : "]");
}

void append_value(GString *text, struct value value, size_t most)
{
    if (value.kind == VALUE_INTEGER && value.integer == INT64_MIN)
        g_string_append_printf(text, "%" PRId64 " - 1", value.integer + 1);
    else if (value.kind == VALUE_INTEGER)
        g_string_append_printf(text, "%" PRId64, value.integer);
    else if (value.kind == VALUE_BOOLEAN)
        g_string_append(text, value.integer ? "true" : "false");
    else if (value.kind == VALUE_REAL)
        append_real(text, value);
    else if (value.kind == VALUE_STRING)
        append_string(text, value.text, most);
    else if (value.kind == VALUE_TUPLE)
        append_tuple(text, value, most);
    else if (value.kind == VALUE_CABLE)
        g_string_append(text, value.cable->name);
    else
        g_string_append_printf(text, "(%s)", kind_name(value));
}
