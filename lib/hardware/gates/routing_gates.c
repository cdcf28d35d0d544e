/* Each function here builds the logic that the Verilog of the same form spells out. */
#include "hardware/gates/routing_gates.h"

enum {
    /* Truth tables are kept for up to this many bits of address, and of address and class. */
    TRUTH_ADDRESS_BITS = 10,
    TRUTH_BITS = 13,
};

/* A `way` is a word with the class in its lowest bits, and the output above them. */
struct circuit_copy {
    logic_graph *graph;
    const struct circuit *circuit;
    uint32_t vertex;
    unsigned in_port;
    unsigned class_bits, way_bits;
    word address, in_class;
};

void start_routing_graph(logic_graph *graph, const struct circuit *circuit)
{
    unsigned inputs = circuit->address_bits + index_bits(circuit->spec.classes);
    logic_graph_init(graph, inputs,
                     circuit->address_bits <= TRUTH_ADDRESS_BITS && inputs <= TRUTH_BITS);
}

static struct circuit_copy copy_at(logic_graph *graph, const struct circuit *circuit,
                                   uint32_t vertex, unsigned in_port)
{
    unsigned class_bits = index_bits(circuit->spec.classes);
    return (struct circuit_copy){graph,
                                 circuit,
                                 vertex,
                                 in_port,
                                 class_bits,
                                 class_bits + index_bits(circuit_outputs(circuit->network, vertex)),
                                 word_of_inputs(0, circuit->address_bits),
                                 word_of_inputs(circuit->address_bits, class_bits)};
}

static word make_way(const struct circuit_copy *copy, word output, const word *class)
{
    word way = *class;
    for (unsigned i = copy->class_bits; i < copy->way_bits; i++)
        way.bits[i] = output.bits[i - copy->class_bits];
    return way;
}

static word constant_way(const struct circuit_copy *copy, weft_choice way)
{
    word class = way.vc == WEFT_ANY ? copy->in_class : word_constant(way.vc);
    return make_way(copy, word_constant(way.port), &class);
}

static net equals(logic_graph *graph, const word *a, uint64_t value)
{
    return word_matches(graph, a, value, UINT64_MAX);
}

/* The branches of a case statement, of which at most one is taken. */
struct case_branch {
    net taken;
    word value;
};

typedef VECTOR(struct case_branch) branches;

static void add_branch(logic_graph *graph, branches *list, net taken, word value)
{
    graph->failed |= taken != LOW && !vector_push(list, (struct case_branch){taken, value});
}

/* Empties the list. */
static word merge_branches(logic_graph *graph, branches *list, word otherwise, unsigned bits)
{
    g_autofree net *ones = g_try_new(net, 2 * list->count + 1);
    graph->failed |= !ones;
    for (unsigned bit = 0; ones && bit < bits; bit++) {
        net *zeros = ones + list->count;
        size_t one_count = 0, zero_count = 0;
        for (size_t i = 0; i < list->count; i++) {
            net value = list->items[i].value.bits[bit], taken = list->items[i].taken;
            if (value != otherwise.bits[bit] && value != LOW)
                ones[one_count++] = net_and(graph, taken, value);
            if (value != otherwise.bits[bit] && value != HIGH)
                zeros[zero_count++] = net_and(graph, taken, value ^ 1);
        }
        net kept = net_and(graph, otherwise.bits[bit], net_any(graph, zeros, zero_count) ^ 1);
        net set = otherwise.bits[bit] == HIGH ? LOW : net_any(graph, ones, one_count);
        otherwise.bits[bit] = net_or(graph, kept, set);
    }
    list->count = 0;
    return otherwise;
}

/* The table form. */

static word address_remainder(const struct circuit_copy *copy, uint32_t divisor)
{
    word by = word_constant(divisor);
    unsigned bits = MAX(copy->circuit->address_bits, g_bit_storage(divisor));
    return word_divide(copy->graph, &copy->address, &by, true, bits);
}

static word spread(const struct circuit_copy *copy, struct choices ways)
{
    AUTO_VECTOR branches list = {0};
    word lane = ways.count > 1 ? address_remainder(copy, ways.count) : word_constant(0);
    for (size_t i = 1; i < ways.count; i++)
        add_branch(copy->graph, &list, equals(copy->graph, &lane, i),
                   constant_way(copy, way_for(copy->circuit, copy->vertex, ways, i)));
    word first = constant_way(copy, way_for(copy->circuit, copy->vertex, ways, 0));
    return merge_branches(copy->graph, &list, first, copy->way_bits);
}

static word rule_way(const struct circuit_copy *copy, const struct rule *rule)
{
    struct choices usual = circuit_ways(rule_choices(rule, copy->in_port, WEFT_ANY));
    AUTO_VECTOR branches list = {0};
    for (unsigned vc = 0; vc < copy->circuit->spec.classes; vc++) {
        struct choices ways = circuit_ways(rule_choices(rule, copy->in_port, vc));
        if (ways.cases != usual.cases)
            add_branch(copy->graph, &list, equals(copy->graph, &copy->in_class, vc),
                       spread(copy, ways));
    }
    return merge_branches(copy->graph, &list, spread(copy, usual), copy->way_bits);
}

static net in_progression(const struct circuit_copy *copy, struct progression row)
{
    logic_graph *graph = copy->graph;
    unsigned bits = copy->circuit->address_bits;
    word rest = address_remainder(copy, row.stride);
    word first = word_constant(row.first), last = word_constant(row.last);
    net within = equals(graph, &rest, row.first % row.stride);
    if (row.first >= row.stride)
        within = net_and(graph, within, word_less(graph, &copy->address, &first, bits) ^ 1);
    if ((uint64_t)row.last + row.stride < copy->circuit->network->endpoint_limit)
        within = net_and(graph, within, word_less(graph, &last, &copy->address, bits) ^ 1);
    return within;
}

struct logic_size measure_cover(logic_graph *graph, const struct cover *cover, unsigned in_port)
{
    struct circuit_copy copy = copy_at(graph, cover->circuit, cover->vertex, in_port);
    const struct pattern *patterns = cover->patterns.items;
    AUTO_VECTOR branches list = {0};
    AUTO_VECTOR VECTOR(net) matches = {0};
    for (size_t i = 0; i < cover->patterns.count; i++) {
        uint32_t mask = ~patterns[i].free;
        graph->failed |=
            !vector_push(&matches, word_matches(graph, &copy.address, patterns[i].value, mask));
        if (i + 1 < cover->patterns.count && patterns[i + 1].rule == patterns[i].rule)
            continue;
        net taken = net_any(graph, matches.items, matches.count);
        add_branch(graph, &list, taken, rule_way(&copy, patterns[i].rule));
        matches.count = 0;
    }
    for (size_t i = 0; i < cover->progressions.count; i++) {
        net taken = in_progression(&copy, cover->progressions.items[i]);
        add_branch(graph, &list, taken, rule_way(&copy, cover->progressions.items[i].rule));
    }
    word way = merge_branches(graph, &list, rule_way(&copy, cover->usual), copy.way_bits);
    return logic_measure(graph, way.bits, copy.way_bits);
}

/* The compiled form. */

/* Chooses among the items from `first` on by the lowest `index_width` bits of the index. */
static word look_up(logic_graph *graph, const struct formula *formula, uint32_t t,
                    const word *index, int64_t first, unsigned index_width)
{
    const struct term *term = &formula->program.terms.items[t];
    if (!index_width || first > term_bounds(formula, term->operands[0]).high)
        return word_constant(formula_item(formula, term, first));
    net top = index->bits[--index_width];
    word low = {0}, high = {0};
    if (top != HIGH)
        low = look_up(graph, formula, t, index, first, index_width);
    if (top != LOW)
        high = look_up(graph, formula, t, index, first + (INT64_C(1) << index_width), index_width);
    return word_select(graph, top, &high, &low, term_bits(formula, t));
}

static word bitwise(logic_graph *graph, enum operation operation, word a, const word *b,
                    unsigned bits)
{
    for (unsigned i = 0; i < bits; i++)
        a.bits[i] = (operation == OPERATION_AND  ? net_and
                     : operation == OPERATION_OR ? net_or
                                                 : net_xor)(graph, a.bits[i], b->bits[i]);
    return a;
}

static word compare(logic_graph *graph, enum operation operation, const word *a, const word *b,
                    unsigned bits)
{
    if (operation == OPERATION_EQUAL || operation == OPERATION_UNEQUAL) {
        word differences = bitwise(graph, OPERATION_XOR, *a, b, bits);
        return (word){{net_any(graph, differences.bits, bits) ^ (operation == OPERATION_EQUAL)}};
    }
    if (operation == OPERATION_AT_MOST)
        return (word){{word_less(graph, b, a, bits) ^ 1}};
    net less = word_less(graph, a, b, bits);
    if (operation == OPERATION_LESS)
        return (word){{less}};
    return word_select(graph, less ^ (operation == OPERATION_MAX), a, b, bits + 1);
}

static word build_term(logic_graph *graph, const struct formula *formula, const word *words,
                       uint32_t t)
{
    const struct term *term = &formula->program.terms.items[t];
    enum operation operation = term->operation;
    const word *a = &words[term->operands[0]];
    unsigned bits = term_bits(formula, t), a_bits = term_bits(formula, term->operands[0]);
    if (operation == OPERATION_LOOKUP)
        return look_up(graph, formula, t, a, 0, a_bits);
    const word *b = &words[term->operands[1]];
    switch (operation) {
    case OPERATION_SELECT:
        return word_select(graph, net_any(graph, a->bits, a_bits), b, &words[term->operands[2]],
                           bits);
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
        return word_add(graph, a, b, operation == OPERATION_SUBTRACT, bits);
    case OPERATION_MULTIPLY:
        return word_multiply(graph, a, b, bits);
    case OPERATION_DIVIDE:
    case OPERATION_REMAINDER:
        return word_divide(graph, a, b, operation == OPERATION_REMAINDER,
                           common_bits(formula, term));
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
        return word_shift(graph, *a, b, operation == OPERATION_SHIFT_LEFT,
                          term_bits(formula, term->operands[1]));
    case OPERATION_AND:
    case OPERATION_OR:
    case OPERATION_XOR:
        return bitwise(graph, operation, *a, b, bits);
    case OPERATION_INDEX:
        return *a;
    default:
        return compare(graph, operation, a, b, common_bits(formula, term));
    }
}

static word number_output(const struct circuit_copy *copy, const word *port)
{
    const weft_network *network = copy->circuit->network;
    unsigned bits = copy->way_bits - copy->class_bits;
    uint32_t offset = port_offset(network, copy->vertex);
    word by = word_constant(offset);
    if (offset != WEFT_NONE)
        return word_add(copy->graph, port, &by, true, bits);
    AUTO_VECTOR branches list = {0};
    FOR_EACH_OUTPUT (c, network, copy->vertex) {
        unsigned from = network->channels[c].from_port;
        add_branch(copy->graph, &list, equals(copy->graph, port, from),
                   word_constant(circuit_output_at(network, copy->vertex, from)));
    }
    return merge_branches(copy->graph, &list, word_constant(0), bits);
}

static word formula_way(const struct circuit_copy *copy, const struct formula *formula)
{
    g_autofree word *words = formula ? g_try_new0(word, formula->program.terms.count) : NULL;
    copy->graph->failed |= formula && !words;
    if (!words)
        return copy->in_class;
    struct circuit_query asked = {copy->vertex, .in_port = copy->in_port};
    for (size_t i = 0; i < formula->live.count; i++) {
        uint32_t t = formula->live.items[i];
        const struct term *term = &formula->program.terms.items[t];
        word made = term->operands[0] != WEFT_NONE    ? build_term(copy->graph, formula, words, t)
                    : term->operation == OPERATION_TO ? copy->address
                    : term->operation == OPERATION_VC
                        ? copy->in_class
                        : word_constant(formula_input(term, copy->circuit->network, asked));
        words[t] = word_cut(made, term_bits(formula, t), term_is_signed(formula, t));
    }
    return make_way(copy, number_output(copy, &words[formula->port]), &words[formula->vc]);
}

struct logic_size measure_compiled(logic_graph *graph, const compiled_route *route, uint32_t vertex,
                                   unsigned in_port)
{
    const weft_network *network = route->circuit->network;
    struct circuit_copy copy = copy_at(graph, route->circuit, vertex, in_port);
    word way = formula_way(&copy, formula_at(route, vertex));
    AUTO_VECTOR branches list = {0};
    FOR_EACH_ADJACENT (delivery, &route->deliveries, vertex) {
        bool own = delivery->address == network->vertices[vertex].endpoint;
        add_branch(graph, &list, equals(graph, &copy.address, delivery->address),
                   constant_way(&copy, (weft_choice){delivery->output, own ? 0 : WEFT_ANY}));
    }
    way = merge_branches(graph, &list, way, copy.way_bits);
    unsigned outputs = circuit_outputs(network, vertex);
    const uint16_t *turns = route->turns ? turns_from(route, vertex, in_port) : NULL;
    word turn = word_cut(way, copy.way_bits, false);
    for (unsigned i = 0; i < copy.class_bits; i++)
        turn.bits[i] = copy.in_class.bits[i];
    for (unsigned i = 0; turns && i < route->circuit->spec.classes * outputs; i++) {
        if (turns[i] && turns[i] - 1U != i / outputs)
            add_branch(graph, &list,
                       equals(graph, &turn, i % outputs << copy.class_bits | i / outputs),
                       word_constant(turns[i] - 1));
    }
    way = merge_branches(graph, &list, way, copy.class_bits);
    return logic_measure(graph, way.bits, copy.way_bits);
}
