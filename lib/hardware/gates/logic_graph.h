/* Combinational logic as two-input ANDs and inversions, to estimate what synthesis makes of it.
 *
 * Constants are folded and equal gates shared. With few inputs every gate also has its truth table,
 * and those that compute the same function are shared too, as a synthesiser's SAT sweep does. */
#ifndef WEFT_HARDWARE_GATES_LOGIC_GRAPH_H
#define WEFT_HARDWARE_GATES_LOGIC_GRAPH_H

#include "base/memory.h"

#include <stdint.h>

/** Twice a gate's number, plus one if inverted. */
typedef uint32_t net;

enum {
    LOW = 0,
    HIGH = 1,
    WORD_BITS = 64,
};

/** A number in two's complement, extended to the full length. */
typedef struct word {
    net bits[WORD_BITS];
} word;

struct logic_gate {
    net a, b;
    uint32_t level;
    bool live;
};

typedef struct logic_graph {
    unsigned inputs;
    VECTOR(struct logic_gate) gates; /* the constant, the inputs, then the ANDs */
    GHashTable *known;
    size_t truth_words; /* 0 without truth tables */
    VECTOR(uint64_t) truth;
    bool failed; /* memory ran out, and the results mean nothing */
} logic_graph;

struct logic_size {
    double ands, levels;
};

void logic_graph_init(logic_graph *graph, unsigned inputs, bool with_truth_tables);
void logic_graph_clear(logic_graph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(logic_graph, logic_graph_clear)

/** The gates that these outputs need. */
struct logic_size logic_measure(logic_graph *graph, const net *outputs, size_t count);

net net_and(logic_graph *graph, net a, net b);
net net_or(logic_graph *graph, net a, net b);
net net_xor(logic_graph *graph, net a, net b);

/** A balanced tree. */
net net_any(logic_graph *graph, const net *nets, size_t count);

word word_constant(int64_t value);
word word_of_inputs(unsigned first, unsigned count);

/** Keeps the lowest bits, and extends them. */
word word_cut(word a, unsigned bits, bool is_signed);

/* These read the lowest `bits` of their operands. */
word word_add(logic_graph *graph, const word *a, const word *b, bool subtract, unsigned bits);
word word_multiply(logic_graph *graph, const word *a, const word *b, unsigned bits);
word word_divide(logic_graph *graph, const word *a, const word *b, bool remainder, unsigned bits);
word word_select(logic_graph *graph, net condition, const word *chosen, const word *otherwise,
                 unsigned bits);
net word_less(logic_graph *graph, const word *a, const word *b, unsigned bits); /* signed */

/** Whether the bits that are set in `mask` equal those of `value`. */
net word_matches(logic_graph *graph, const word *a, uint64_t value, uint64_t mask);

/** `bits` is the width of `amount`. */
word word_shift(logic_graph *graph, word a, const word *amount, bool left, unsigned bits);

#endif
