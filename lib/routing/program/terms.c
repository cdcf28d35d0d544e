#include "routing/program/terms.h"

#include <inttypes.h>

static const struct bounds any_integer = {INT64_MIN, INT64_MAX};

void term_maker_clear(term_maker *maker)
{
    g_free(maker->facts.items);
    g_free(maker->tuple_starts.items);
    names_clear(&maker->keys);
    names_clear(&maker->tuple_keys);
}

static struct term term_of(enum operation operation, uint32_t a, uint32_t b, uint32_t c)
{
    return (struct term){.operation = operation, .operands = {a, b, c}};
}

static struct term leaf(enum operation operation, int64_t value)
{
    struct term term = term_of(operation, WEFT_NONE, WEFT_NONE, WEFT_NONE);
    term.value = value;
    return term;
}

static uint32_t intern(term_maker *maker, struct term term)
{
    char key[80];
    g_snprintf(key, sizeof key, "%d %x %x %x %" PRIx64, term.operation, term.operands[0],
               term.operands[1], term.operands[2], (uint64_t)term.value);
    uint32_t number = names_add(&maker->keys, key);
    if (number == maker->facts.count &&
        !(vector_push(&maker->program->terms, term) &&
          vector_push(&maker->facts, (struct term_facts){.assumed = any_integer})))
        number = WEFT_NONE;
    maker->failed |= number == WEFT_NONE;
    return number;
}

uint32_t term_constant(term_maker *maker, int64_t value)
{
    uint32_t number = intern(maker, leaf(OPERATION_CONSTANT, value));
    if (number != WEFT_NONE)
        maker->facts.items[number] = (struct term_facts){{value, value}, any_integer, WEFT_NONE};
    return number;
}

static uint32_t narrower(const term_maker *maker, uint32_t a, uint32_t b)
{
    if (a == WEFT_NONE || b == WEFT_NONE)
        return MIN(a, b);
    const struct term_facts *facts = maker->facts.items;
    return bounds_span(facts[b].bounds) < bounds_span(facts[a].bounds) ? b : a;
}

/* The term with its facts renewed, or the constant that it must equal. */
static uint32_t make(term_maker *maker, struct term term, struct bounds bounds, bool may_fail)
{
    struct term_facts facts = {.narrowest_input = WEFT_NONE, .may_fail = may_fail};
    for (size_t i = 0; i < 3 && term.operands[i] != WEFT_NONE; i++) {
        const struct term_facts *operand = &maker->facts.items[term.operands[i]];
        term.reads |= maker->program->terms.items[term.operands[i]].reads;
        facts.narrowest_input = narrower(maker, facts.narrowest_input, operand->narrowest_input);
        facts.depth = MAX(facts.depth, operand->depth + 1);
        facts.may_fail |= operand->may_fail;
    }
    uint32_t number = intern(maker, term);
    if (number == WEFT_NONE)
        return WEFT_NONE;
    if (term.reads && term.operands[0] == WEFT_NONE)
        facts.narrowest_input = number;
    facts.assumed = maker->facts.items[number].assumed;
    facts.bounds.low = CLAMP(bounds.low, facts.assumed.low, facts.assumed.high);
    facts.bounds.high = CLAMP(bounds.high, facts.assumed.low, facts.assumed.high);
    maker->facts.items[number] = facts;
    bool certain = facts.bounds.low == facts.bounds.high && !facts.may_fail;
    return certain ? term_constant(maker, facts.bounds.low) : number;
}

uint32_t term_input(term_maker *maker, enum operation input, unsigned index, struct bounds bounds)
{
    static const unsigned reads[] = {[OPERATION_AT] = READS_AT,
                                     [OPERATION_MODEL] = READS_AT,
                                     [OPERATION_TO] = READS_TO,
                                     [OPERATION_VC] = READS_VC,
                                     [OPERATION_FROM] = READS_FROM};
    struct term term = leaf(input, index);
    term.reads = reads[input];
    return make(maker, term, bounds, false);
}

uint32_t term_failure(term_maker *maker, uint32_t place)
{
    struct term term = leaf(OPERATION_FAIL, place);
    term.place = place;
    return make(maker, term, (struct bounds){0, 0}, true);
}

static struct bounds widen(struct bounds bounds, int64_t value)
{
    return (struct bounds){MIN(bounds.low, value), MAX(bounds.high, value)};
}

/* For an operation that is monotone in each operand. False if it may fail. */
static bool bound_by_corners(enum operation operation, struct bounds a, struct bounds b,
                             struct bounds *result)
{
    struct bounds found = {INT64_MAX, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        int64_t value = 0;
        if (arithmetic_apply(operation, corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low,
                             &value))
            return false;
        found = widen(found, value);
    }
    *result = found;
    return true;
}

static struct bounds bound_bits(enum operation operation, struct bounds a, struct bounds b)
{
    if (operation == OPERATION_AND && (a.low >= 0 || b.low >= 0))
        return (struct bounds){0,
                               MIN(a.low < 0 ? INT64_MAX : a.high, b.low < 0 ? INT64_MAX : b.high)};
    if (a.low < 0 || b.low < 0)
        return any_integer;
    return (struct bounds){0, (int64_t)(UINT64_MAX >> __builtin_clzll(a.high | b.high | 1))};
}

/* Narrows `result` to the values that the operation can give. False if it may fail instead. */
static bool bound(enum operation operation, struct bounds a, struct bounds b, struct bounds *result)
{
    bool apart = a.high < b.low || b.high < a.low;
    switch (operation) {
    case OPERATION_DIVIDE:
        return (b.low > 0 || b.high < 0) && bound_by_corners(operation, a, b, result);
    case OPERATION_POWER:
        return a.low > 0 && bound_by_corners(operation, a, b, result);
    case OPERATION_REMAINDER:
        *result = (struct bounds){0, b.low >= 0 ? MAX(b.high, 1) - 1 : INT64_MAX};
        return b.low > 0 || b.high < 0;
    case OPERATION_INDEX:
        *result = (struct bounds){0, MAX(b.high, 1) - 1};
        return false;
    case OPERATION_AND:
    case OPERATION_OR:
    case OPERATION_XOR:
        *result = bound_bits(operation, a, b);
        return true;
    case OPERATION_EQUAL:
        *result = (struct bounds){0, !apart};
        return true;
    case OPERATION_UNEQUAL:
        *result = (struct bounds){apart, 1};
        return true;
    default:
        return bound_by_corners(operation, a, b, result);
    }
}

static bool is_exactly(const struct term_facts *facts, int64_t value)
{
    return facts->bounds.low == value && facts->bounds.high == value && !facts->may_fail;
}

/* Whether `a operation b` is just a. */
static bool leaves_alone(enum operation operation, const struct term_facts *a,
                         const struct term_facts *b)
{
    switch (operation) {
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
    case OPERATION_OR:
    case OPERATION_XOR:
        return is_exactly(b, 0);
    case OPERATION_MULTIPLY:
    case OPERATION_DIVIDE:
    case OPERATION_POWER:
        return is_exactly(b, 1);
    case OPERATION_REMAINDER:
    case OPERATION_INDEX:
        return a->bounds.low >= 0 && a->bounds.high < b->bounds.low && !b->may_fail;
    case OPERATION_UNEQUAL:
        return a->bounds.low >= 0 && a->bounds.high <= 1 && is_exactly(b, 0);
    default:
        return false;
    }
}

uint32_t term_apply(term_maker *maker, enum operation operation, uint32_t a, uint32_t b,
                    uint32_t place)
{
    const struct term_facts *left = &maker->facts.items[a], *right = &maker->facts.items[b];
    if (leaves_alone(operation, left, right))
        return a;
    bool commutes = operation == OPERATION_ADD || operation == OPERATION_MULTIPLY ||
                    operation == OPERATION_OR || operation == OPERATION_XOR;
    if (commutes && leaves_alone(operation, right, left))
        return b;
    struct bounds bounds = any_integer;
    bool safe = bound(operation, left->bounds, right->bounds, &bounds);
    struct term term = term_of(operation, a, b, WEFT_NONE);
    term.place = place;
    return make(maker, term, bounds, !safe);
}

uint32_t term_select(term_maker *maker, uint32_t condition, uint32_t chosen, uint32_t otherwise)
{
    const struct term_facts *facts = maker->facts.items;
    if (chosen == otherwise && !facts[condition].may_fail)
        return chosen;
    if (is_exactly(&facts[chosen], 1) && is_exactly(&facts[otherwise], 0) &&
        facts[condition].bounds.low >= 0 && facts[condition].bounds.high <= 1)
        return condition;
    struct bounds other = facts[otherwise].bounds;
    return make(maker, term_of(OPERATION_SELECT, condition, chosen, otherwise),
                widen(widen(facts[chosen].bounds, other.low), other.high), false);
}

/* Where the tuple starts among the program's constants. */
static size_t intern_tuple(term_maker *maker, const int64_t *items, size_t count)
{
    route_program *program = maker->program;
    g_autofree char *key = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)items,
                                                       count * sizeof *items);
    uint32_t number = names_add(&maker->tuple_keys, key);
    if (number < maker->tuple_starts.count)
        return maker->tuple_starts.items[number];
    size_t start = program->constants.count;
    maker->failed |= number == WEFT_NONE || !vector_push(&maker->tuple_starts, start);
    for (size_t i = 0; i < count && !maker->failed; i++)
        maker->failed = !vector_push(&program->constants, items[i]);
    return start;
}

uint32_t term_lookup(term_maker *maker, const int64_t *items, size_t count, uint32_t index)
{
    struct bounds reach = maker->facts.items[index].bounds, bounds = {INT64_MAX, INT64_MIN};
    for (int64_t i = reach.low; i <= reach.high; i++)
        bounds = widen(bounds, items[i]);
    struct term term = term_of(OPERATION_LOOKUP, index, WEFT_NONE, WEFT_NONE);
    term.value = intern_tuple(maker, items, count);
    return maker->failed ? WEFT_NONE : make(maker, term, bounds, false);
}
