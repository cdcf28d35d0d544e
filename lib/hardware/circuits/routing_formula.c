#include "hardware/circuits/routing_formula.h"

#include "base/error.h"

#include <string.h>

/* WEFT_NONE stands for a value that does not matter, since the route fails before it has one. */
#define UNSEEN (WEFT_NONE - 1)
#define NO_VALUE INT64_MIN

enum {
    /* A column with up to this many runs of equal values is found by comparing addresses. */
    FEW_RUNS = 6
};

struct way_terms {
    uint32_t port, vc;
};

struct formula_lowering {
    const struct circuit *circuit;
    const route_program *route;
    struct formula *formula;
    term_maker *maker;
    uint32_t address, in_class;
    uint32_t *body_of, *target_of; /* by address: the body, and the vertex that it calls `to` */
    int64_t *column;               /* by address */
    uint32_t body;
    uint32_t *lowered;      /* by term of the route, for `body` */
    struct way_terms *ways; /* by step: the answer from there on */
    bool *reached;          /* by step */
};

static uint32_t constant(struct formula_lowering *l, int64_t value)
{
    return l->maker->failed ? WEFT_NONE : term_constant(l->maker, value);
}

static uint32_t apply(struct formula_lowering *l, enum operation operation, uint32_t a, uint32_t b)
{
    if (l->maker->failed || a == WEFT_NONE || b == WEFT_NONE)
        return WEFT_NONE;
    return term_apply(l->maker, operation, a, b, 0);
}

static uint32_t apply_to(struct formula_lowering *l, enum operation operation, uint32_t a,
                         int64_t b)
{
    return apply(l, operation, a, constant(l, b));
}

static uint32_t choose(struct formula_lowering *l, uint32_t condition, uint32_t chosen,
                       uint32_t otherwise)
{
    if (l->maker->failed || condition == WEFT_NONE)
        return WEFT_NONE;
    struct bounds bounds = term_bounds(l->formula, condition);
    if (bounds.low > 0 || bounds.high < 0)
        return chosen;
    if (bounds.low == bounds.high || chosen == WEFT_NONE)
        return otherwise;
    if (otherwise == WEFT_NONE || chosen == otherwise)
        return chosen;
    return term_select(l->maker, condition, chosen, otherwise);
}

static uint32_t input(struct formula_lowering *l, enum operation which, unsigned index,
                      struct bounds range)
{
    return l->maker->failed ? WEFT_NONE : term_input(l->maker, which, index, range);
}

/* A term that lies in 0..<count whenever it matters. */
static uint32_t clip(struct formula_lowering *l, uint32_t term, int64_t count)
{
    if (term == WEFT_NONE || term_bounds(l->formula, term).high < 0)
        return WEFT_NONE;
    int64_t high = MIN(term_bounds(l->formula, term).high, count - 1);
    return high > 0 ? apply_to(l, OPERATION_INDEX, term, high + 1) : constant(l, 0);
}

static uint32_t look_up(struct formula_lowering *l, const int64_t *items, size_t count,
                        uint32_t index)
{
    index = clip(l, index, (int64_t)count);
    return index == WEFT_NONE ? WEFT_NONE : term_lookup(l->maker, items, count, index);
}

/* Euclidean division, from that of numbers that are not negative. */
static uint32_t divide(struct formula_lowering *l, enum operation operation, uint32_t a, uint32_t b)
{
    uint32_t size = b;
    if (term_is_signed(l->formula, b))
        size = apply(l, OPERATION_MAX, b, apply(l, OPERATION_SUBTRACT, constant(l, 0), b));
    if (size != WEFT_NONE && term_bounds(l->formula, size).low < 1)
        size = apply_to(l, OPERATION_MAX, size, 1);
    if (size == WEFT_NONE)
        return WEFT_NONE;
    struct bounds dividend = term_bounds(l->formula, a), divisor = term_bounds(l->formula, size);
    bool exact = divisor.low == divisor.high, remainder = operation == OPERATION_REMAINDER;
    if (remainder && exact && !(divisor.low & (divisor.low - 1)))
        return apply_to(l, OPERATION_AND, a, divisor.low - 1);
    uint32_t result;
    if (!remainder && exact && !(divisor.low & (divisor.low - 1))) {
        result = apply_to(l, OPERATION_SHIFT_RIGHT, a, g_bit_storage(divisor.low) - 1);
    } else {
        int64_t laps = dividend.low < 0 ? MIN(~dividend.low / divisor.low, INT64_MAX - 1) + 1 : 0;
        uint32_t raised = apply(l, OPERATION_ADD, a, apply_to(l, OPERATION_MULTIPLY, size, laps));
        result = apply(l, operation, clip(l, raised, INT64_MAX), size);
        if (remainder)
            return result;
        result = apply_to(l, OPERATION_SUBTRACT, result, laps);
    }
    return choose(l, apply_to(l, OPERATION_LESS, b, 0),
                  apply(l, OPERATION_SUBTRACT, constant(l, 0), result), result);
}

static uint32_t raise_to(struct formula_lowering *l, uint32_t base, uint32_t exponent)
{
    uint32_t power = constant(l, 1), result = power;
    int64_t highest = term_bounds(l->formula, exponent).high;
    for (int64_t e = 1; e <= MIN(highest, MAX_TERM_BITS + 1); e++) {
        power = apply(l, OPERATION_MULTIPLY, power, base);
        result = choose(l, apply_to(l, OPERATION_EQUAL, exponent, e), power, result);
    }
    return result;
}

static uint32_t lower_operator(struct formula_lowering *l, enum operation operation, uint32_t a,
                               uint32_t b)
{
    if (a == WEFT_NONE || b == WEFT_NONE)
        return WEFT_NONE;
    if (operation == OPERATION_DIVIDE || operation == OPERATION_REMAINDER)
        return divide(l, operation, a, b);
    if (operation == OPERATION_POWER)
        return raise_to(l, a, b);
    if (operation == OPERATION_INDEX)
        return clip(l, a, term_bounds(l->formula, b).high);
    if (operation == OPERATION_SHIFT_LEFT || operation == OPERATION_SHIFT_RIGHT)
        b = clip(l, b, INT64_MAX);
    uint32_t made = apply(l, operation, a, b);
    bool bitwise = operation >= OPERATION_AND && operation <= OPERATION_XOR;
    if (made != WEFT_NONE && bitwise && term_bounds(l->formula, made).low == INT64_MIN) {
        unsigned bits = common_bits(l->formula, &(struct term){.operands = {a, b}});
        int64_t high = (INT64_C(1) << MIN(bits - 1, MAX_TERM_BITS)) - 1;
        l->maker->facts.items[made].assumed = (struct bounds){~high, high};
        made = apply(l, operation, a, b);
    }
    return made;
}

/* From an address to what the route knows of the destination. */

struct digit {
    uint32_t base, stride;
    int64_t low, radix;
};

static bool digit_fits(const struct formula_lowering *l, struct digit digit)
{
    for (uint32_t a = digit.base; a < l->circuit->network->endpoint_limit; a++) {
        if (l->column[a] != NO_VALUE &&
            l->column[a] != digit.low + (a - digit.base) / digit.stride % digit.radix)
            return false;
    }
    return true;
}

static uint32_t lower_digit(struct formula_lowering *l, struct digit digit, uint32_t last)
{
    uint32_t term = apply_to(l, OPERATION_SUBTRACT, l->address, digit.base);
    term = clip(l, term, (int64_t)last - digit.base + 1);
    term = lower_operator(l, OPERATION_DIVIDE, term, constant(l, digit.stride));
    if ((last - digit.base) / digit.stride >= digit.radix)
        term = lower_operator(l, OPERATION_REMAINDER, term, constant(l, digit.radix));
    return apply_to(l, OPERATION_ADD, term, digit.low);
}

/* `column` as a function of the address: a digit of it in mixed radix, as every index of a regular
 * array is; else a few comparisons; else a table with a word for each address. */
static uint32_t lower_column(struct formula_lowering *l)
{
    uint32_t limit = l->circuit->network->endpoint_limit, starts[FEW_RUNS], runs = 0, last = 0;
    struct bounds range = {INT64_MAX, INT64_MIN};
    for (uint32_t a = 0; a < limit; a++) {
        if (l->column[a] == NO_VALUE)
            continue;
        if ((!runs || l->column[a] != l->column[last]) && runs++ < FEW_RUNS)
            starts[runs - 1] = a;
        range = (struct bounds){MIN(range.low, l->column[a]), MAX(range.high, l->column[a])};
        last = a;
    }
    if (runs < 2)
        return runs ? constant(l, range.low) : WEFT_NONE;
    for (uint32_t i = 2; i < 2 * MIN(runs, FEW_RUNS); i++) {
        struct digit digit = {i % 2 ? starts[0] : 0, starts[i / 2] - starts[i / 2 - 1], range.low,
                              range.high - range.low + 1};
        if (digit_fits(l, digit))
            return lower_digit(l, digit, last);
    }
    if (runs <= FEW_RUNS) {
        uint32_t term = constant(l, l->column[last]);
        while (--runs)
            term = choose(l, apply_to(l, OPERATION_LESS, l->address, starts[runs]),
                          constant(l, l->column[starts[runs - 1]]), term);
        return term;
    }
    for (uint32_t a = 0; a < limit; a++)
        l->column[a] = MAX(l->column[a], range.low);
    return look_up(l, l->column, limit, l->address);
}

static uint32_t lower_destination(struct formula_lowering *l, int64_t index)
{
    const weft_network *network = l->circuit->network;
    for (uint32_t a = 0; a < network->endpoint_limit; a++)
        l->column[a] =
            l->body_of[a] == l->body ? vertex_index(network, l->target_of[a])[index] : NO_VALUE;
    return lower_column(l);
}

static uint32_t lower_parameter(struct formula_lowering *l, const struct term *term)
{
    const weft_network *network = l->circuit->network;
    struct bounds range = {term->operation == OPERATION_FROM ? 0 : INT64_MAX, INT64_MIN};
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (network->vertices[v].array != l->formula->array)
            continue;
        int64_t value =
            formula_input(term, network, (struct circuit_query){v, 0, network->vertices[v].ports});
        range = (struct bounds){MIN(range.low, value), MAX(range.high, value)};
    }
    return input(l, term->operation, term->value, range);
}

static uint32_t lower_term(struct formula_lowering *l, uint32_t number)
{
    if (l->lowered[number] != UNSEEN)
        return l->lowered[number];
    const struct term *term = &l->route->terms.items[number];
    uint32_t operands[3] = {WEFT_NONE, WEFT_NONE, WEFT_NONE}, made = WEFT_NONE;
    for (size_t i = 0; i < 3 && term->operands[i] != WEFT_NONE; i++)
        operands[i] = lower_term(l, term->operands[i]);
    if (term->operation == OPERATION_CONSTANT)
        made = constant(l, term->value);
    else if (term->operation == OPERATION_TO)
        made = lower_destination(l, term->value);
    else if (term->operation == OPERATION_VC)
        made = l->in_class;
    else if (term->operation < OPERATION_FAIL)
        made = lower_parameter(l, term);
    else if (term->operation == OPERATION_SELECT)
        made = choose(l, operands[0], operands[1], operands[2]);
    else if (term->operation == OPERATION_LOOKUP)
        made = look_up(l, l->route->constants.items + term->value,
                       l->route->constants.count - term->value, operands[0]);
    else if (term->operation != OPERATION_FAIL)
        made = lower_operator(l, term->operation, operands[0], operands[1]);
    return l->lowered[number] = made;
}

/* Steps and bodies. */

static struct way_terms choose_way(struct formula_lowering *l, uint32_t condition,
                                   struct way_terms a, struct way_terms b)
{
    return (struct way_terms){choose(l, condition, a.port, b.port),
                              choose(l, condition, a.vc, b.vc)};
}

static bool is_answer(const struct formula_lowering *l, const struct route_step *step)
{
    return (step->action == STEP_OFFER || step->action == STEP_SEND) &&
           (step->escape || !l->route->traits.marks_escapes);
}

static bool goes_on(const struct formula_lowering *l, const struct route_step *step)
{
    return step->action == STEP_GROUP || (step->action == STEP_OFFER && !is_answer(l, step));
}

/* The first way that the body names; if the route has escapes, the first of those. */
static struct way_terms lower_body(struct formula_lowering *l, uint32_t body)
{
    const struct route_step *steps = l->route->steps.items;
    uint32_t first = l->route->bodies.items[body].first_step, count = l->route->steps.count;
    l->body = body;
    for (size_t t = 0; t < l->route->terms.count; t++)
        l->lowered[t] = UNSEEN;
    memset(l->reached, 0, count);
    l->reached[first] = true;
    for (uint32_t s = first; s < count; s++) {
        l->reached[s + 1] |= l->reached[s] && goes_on(l, &steps[s]);
        if (l->reached[s] && steps[s].guard != WEFT_NONE)
            l->reached[steps[s].end] = true;
    }
    for (uint32_t s = count; s-- > first;) {
        if (!l->reached[s])
            continue;
        struct way_terms way =
            goes_on(l, &steps[s]) ? l->ways[s + 1] : (struct way_terms){WEFT_NONE, WEFT_NONE};
        if (is_answer(l, &steps[s]))
            way = (struct way_terms){lower_term(l, steps[s].port),
                                     steps[s].vc == WEFT_NONE ? l->in_class
                                                              : lower_term(l, steps[s].vc)};
        if (steps[s].guard != WEFT_NONE)
            way = choose_way(l, lower_term(l, steps[s].guard), way, l->ways[steps[s].end]);
        l->ways[s] = way;
    }
    return l->ways[first];
}

static bool aim_at(struct formula_lowering *l, uint32_t address, uint32_t target)
{
    const struct route_body *bodies = l->route->bodies.items;
    uint32_t body = l->route->first_body[l->formula->array];
    while (body != WEFT_NONE &&
           bodies[body].to_array != l->circuit->network->vertices[target].array)
        body = bodies[body].next;
    l->body_of[address] = body;
    l->target_of[address] = target;
    return body != WEFT_NONE;
}

/* Where the route has no body for a host, it leads to the host's router instead. */
static struct way_terms lower_bodies(struct formula_lowering *l)
{
    const weft_network *network = l->circuit->network;
    for (uint32_t a = 0; a < network->endpoint_limit; a++) {
        uint32_t to = network->addresses[a].vertex;
        bool found = aim_at(l, a, to) || network->vertices[to].kind != WEFT_HOST;
        for (uint32_t i = network->in_first[to]; !found && i < network->in_first[to + 1]; i++)
            found = aim_at(l, a, network->channels[network->in_channels[i]].from);
    }
    struct way_terms way = {WEFT_NONE, WEFT_NONE};
    for (uint32_t body = l->route->first_body[l->formula->array]; body != WEFT_NONE;
         body = l->route->bodies.items[body].next) {
        for (uint32_t a = 0; a < network->endpoint_limit; a++)
            l->column[a] = l->body_of[a] == WEFT_NONE ? NO_VALUE : l->body_of[a] == body;
        uint32_t applies = lower_column(l);
        way = choose_way(l, applies, lower_body(l, body), way);
    }
    return way;
}

static weft_status find_live_terms(struct formula *formula, weft_error *error)
{
    size_t count = formula->program.terms.count;
    int64_t *needed = formula->values = pool_new(&formula->program.memory, int64_t, count);
    if (!needed || !vector_reserve(&formula->live, count))
        return weft_out_of_memory(error);
    needed[formula->port] = needed[formula->vc] = true;
    for (size_t t = count; t-- > 0;) {
        const uint32_t *operands = formula->program.terms.items[t].operands;
        for (size_t i = 0; needed[t] && i < 3 && operands[i] != WEFT_NONE; i++)
            needed[operands[i]] = true;
    }
    for (uint32_t t = 0; t < count; t++) {
        if (needed[t] && term_bits(formula, t) > MAX_TERM_BITS)
            return weft_fail(error, WEFT_LIMIT, "a term needs over %d bits", MAX_TERM_BITS);
        if (needed[t])
            formula->live.items[formula->live.count++] = t;
    }
    return WEFT_OK;
}

static weft_status lower(const struct circuit *circuit, struct formula *formula, weft_error *error)
{
    const route_program *route = circuit->table->program;
    uint32_t limit = circuit->network->endpoint_limit;
    g_auto(pool) scratch = {0};
    struct formula_lowering l = {
        .circuit = circuit,
        .route = route,
        .formula = formula,
        .maker = &formula->maker,
        .body_of = pool_new(&scratch, uint32_t, limit),
        .target_of = pool_new(&scratch, uint32_t, limit),
        .column = pool_new(&scratch, int64_t, limit),
        .lowered = pool_new(&scratch, uint32_t, route->terms.count),
        .ways = pool_new(&scratch, struct way_terms, route->steps.count + 1),
        .reached = pool_new(&scratch, bool, route->steps.count + 1),
    };
    if (scratch.failed)
        return weft_out_of_memory(error);
    l.address = input(&l, OPERATION_TO, 0, (struct bounds){0, MAX(limit, 1) - 1});
    l.in_class = input(&l, OPERATION_VC, 0, (struct bounds){0, circuit->spec.classes - 1});
    struct way_terms way = lower_bodies(&l);
    formula->port = clip(&l, way.port, MAX_PORT + 1);
    formula->vc = clip(&l, way.vc, circuit->spec.classes);
    if (formula->maker.failed)
        return weft_out_of_memory(error);
    bool answers = formula->port != WEFT_NONE && formula->vc != WEFT_NONE;
    return answers ? find_live_terms(formula, error) : WEFT_OK;
}

weft_status formula_create(const struct circuit *circuit, uint32_t array, struct formula **formula,
                           weft_error *error)
{
    struct formula *made = g_new0(struct formula, 1);
    made->maker.program = &made->program;
    made->array = array;
    weft_status status = lower(circuit, made, error);
    if (status != WEFT_OK || !made->live.count)
        g_clear_pointer(&made, formula_destroy);
    *formula = made;
    return status;
}

void formula_destroy(struct formula *formula)
{
    if (!formula)
        return;
    term_maker_clear(&formula->maker);
    g_free(formula->program.terms.items);
    g_free(formula->program.constants.items);
    pool_clear(&formula->program.memory);
    g_free(formula->live.items);
    g_free(formula);
}
