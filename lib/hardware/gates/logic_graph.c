#include "hardware/gates/logic_graph.h"

static uint64_t truth_of(const logic_graph *graph, net a, size_t at)
{
    return graph->truth.items[a / 2 * graph->truth_words + at] ^ -(uint64_t)(a & 1);
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

/* Enters the last gate, or drops it for an earlier one with the same key. Two keys that clash by
 * chance would only take a gate off an estimate. */
static net share_last_gate(logic_graph *graph)
{
    const struct logic_gate *gate = &graph->gates.items[graph->gates.count - 1];
    net made = 2 * (graph->gates.count - 1);
    net inverted = graph->truth_words ? truth_of(graph, made, 0) & 1 : 0;
    uint64_t key = graph->truth_words ? 1 : mix(mix(1, gate->a), (uint64_t)gate->b << 32);
    for (size_t i = 0; i < graph->truth_words; i++)
        key = mix(mix(key, truth_of(graph, made ^ inverted, i)), i);
    gpointer found;
    if (g_hash_table_lookup_extended(graph->known, GSIZE_TO_POINTER(key), NULL, &found)) {
        graph->gates.count--;
        graph->truth.count -= graph->truth_words;
        return GPOINTER_TO_UINT(found) ^ inverted;
    }
    g_hash_table_insert(graph->known, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(made ^ inverted));
    return made;
}

static bool add_gate(logic_graph *graph, struct logic_gate gate)
{
    graph->failed |=
        !vector_reserve(&graph->truth, graph->truth_words) || !vector_push(&graph->gates, gate);
    return !graph->failed;
}

void logic_graph_init(logic_graph *graph, unsigned inputs, bool with_truth_tables)
{
    *graph = (logic_graph){.inputs = inputs, .known = g_hash_table_new(NULL, NULL)};
    graph->truth_words = with_truth_tables ? (size_t)1 << (MAX(inputs, 6) - 6) : 0;
    for (unsigned g = 0; g <= inputs && add_gate(graph, (struct logic_gate){g}); g++) {
        for (size_t i = 0; i < graph->truth_words; i++) {
            uint64_t column = !g      ? 0
                              : g > 6 ? -(uint64_t)(i >> (g - 7) & 1)
                                      : ~(UINT64_MAX / ((UINT64_C(1) << (1U << (g - 1))) + 1));
            graph->truth.items[graph->truth.count++] = column;
        }
        share_last_gate(graph);
    }
}

void logic_graph_clear(logic_graph *graph)
{
    g_clear_pointer(&graph->known, g_hash_table_unref);
    g_free(graph->gates.items);
    g_free(graph->truth.items);
}

struct logic_size logic_measure(logic_graph *graph, const net *outputs, size_t count)
{
    struct logic_gate *gates = graph->gates.items;
    struct logic_size size = {0};
    if (graph->failed)
        return size;
    for (size_t i = 0; i < count; i++) {
        gates[outputs[i] / 2].live = true;
        uint32_t level = gates[outputs[i] / 2].level;
        size.levels = MAX(size.levels, level);
    }
    for (size_t g = graph->gates.count - 1; g > graph->inputs; g--) {
        size.ands += gates[g].live;
        gates[gates[g].a / 2].live |= gates[g].live;
        gates[gates[g].b / 2].live |= gates[g].live;
        gates[g].live = false;
    }
    return size;
}

net net_and(logic_graph *graph, net a, net b)
{
    net low = MIN(a, b), high = MAX(a, b);
    if (low == LOW || (low ^ 1) == high || graph->failed)
        return LOW;
    if (low == HIGH || low == high)
        return high;
    uint32_t level = MAX(graph->gates.items[a / 2].level, graph->gates.items[b / 2].level) + 1;
    if (!add_gate(graph, (struct logic_gate){low, high, level}))
        return LOW;
    for (size_t i = 0; i < graph->truth_words; i++)
        graph->truth.items[graph->truth.count + i] = truth_of(graph, a, i) & truth_of(graph, b, i);
    graph->truth.count += graph->truth_words;
    return share_last_gate(graph);
}

net net_or(logic_graph *graph, net a, net b)
{
    return net_and(graph, a ^ 1, b ^ 1) ^ 1;
}

static net net_select(logic_graph *graph, net condition, net chosen, net otherwise)
{
    if (chosen == otherwise)
        return chosen;
    if (chosen == HIGH || otherwise == HIGH)
        return chosen == HIGH ? net_or(graph, condition, otherwise)
                              : net_or(graph, condition ^ 1, chosen);
    net first = net_and(graph, condition, chosen);
    return net_or(graph, first, net_and(graph, condition ^ 1, otherwise));
}

net net_xor(logic_graph *graph, net a, net b)
{
    return net_select(graph, a, b ^ 1, b);
}

net net_any(logic_graph *graph, const net *nets, size_t count)
{
    if (count < 2)
        return count ? nets[0] : LOW;
    net first = net_any(graph, nets, count / 2);
    return net_or(graph, first, net_any(graph, nets + count / 2, count - count / 2));
}

word word_constant(int64_t value)
{
    word made;
    for (unsigned i = 0; i < WORD_BITS; i++)
        made.bits[i] = (uint64_t)value >> i & 1;
    return made;
}

word word_of_inputs(unsigned first, unsigned count)
{
    word made = {0};
    for (unsigned i = 0; i < count; i++)
        made.bits[i] = 2 * (1 + first + i);
    return made;
}

word word_cut(word a, unsigned bits, bool is_signed)
{
    for (unsigned i = bits; i < WORD_BITS; i++)
        a.bits[i] = is_signed ? a.bits[bits - 1] : LOW;
    return a;
}

word word_add(logic_graph *graph, const word *a, const word *b, bool subtract, unsigned bits)
{
    word sum = {0};
    net carry = subtract;
    for (unsigned i = 0; i < bits; i++) {
        net other = b->bits[i] ^ subtract, differ = net_xor(graph, a->bits[i], other);
        sum.bits[i] = net_xor(graph, differ, carry);
        net both = net_and(graph, a->bits[i], other);
        carry = net_or(graph, both, net_and(graph, net_or(graph, a->bits[i], other), carry));
    }
    return sum;
}

word word_multiply(logic_graph *graph, const word *a, const word *b, unsigned bits)
{
    word product = {0};
    for (unsigned i = 0; i < bits; i++) {
        word row = {0};
        for (unsigned j = i; j < bits; j++)
            row.bits[j] = net_and(graph, a->bits[j - i], b->bits[i]);
        product = word_add(graph, &product, &row, false, bits);
    }
    return product;
}

/* Long division. What is left never has more bits than the divisor. */
word word_divide(logic_graph *graph, const word *a, const word *b, bool remainder, unsigned bits)
{
    word quotient = {0}, rest = {0};
    unsigned width = bits;
    while (width && b->bits[width - 1] == LOW)
        width--;
    for (unsigned i = bits; i-- > 0;) {
        for (unsigned j = width; j > 0; j--)
            rest.bits[j] = rest.bits[j - 1];
        rest.bits[0] = a->bits[i];
        word less = word_add(graph, &rest, b, true, width + 2);
        quotient.bits[i] = less.bits[width + 1] ^ 1;
        rest = word_select(graph, quotient.bits[i], &less, &rest, width);
    }
    return remainder ? rest : quotient;
}

word word_select(logic_graph *graph, net condition, const word *chosen, const word *otherwise,
                 unsigned bits)
{
    word made = {0};
    for (unsigned i = 0; i < bits; i++)
        made.bits[i] = net_select(graph, condition, chosen->bits[i], otherwise->bits[i]);
    return made;
}

net word_less(logic_graph *graph, const word *a, const word *b, unsigned bits)
{
    return word_add(graph, a, b, true, bits + 1).bits[bits];
}

static net matches_within(logic_graph *graph, const word *a, uint64_t value, uint64_t mask,
                          unsigned first, unsigned count)
{
    if (!(mask >> first & UINT64_MAX >> (WORD_BITS - count)))
        return HIGH;
    if (count == 1)
        return a->bits[first] ^ !(value >> first & 1);
    net low = matches_within(graph, a, value, mask, first, count / 2);
    return net_and(graph, low, matches_within(graph, a, value, mask, first + count / 2, count / 2));
}

net word_matches(logic_graph *graph, const word *a, uint64_t value, uint64_t mask)
{
    return matches_within(graph, a, value, mask, 0, WORD_BITS);
}

word word_shift(logic_graph *graph, word a, const word *amount, bool left, unsigned bits)
{
    for (unsigned i = 0; i < bits; i++) {
        unsigned step = 1U << MIN(i, 6);
        word moved;
        for (unsigned j = 0; j < WORD_BITS; j++)
            moved.bits[j] =
                left ? (j >= step ? a.bits[j - step] : LOW) : a.bits[MIN(j + step, WORD_BITS - 1)];
        a = word_select(graph, amount->bits[i], &moved, &a, WORD_BITS);
    }
    return a;
}
