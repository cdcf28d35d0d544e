/* Areas of cells and of the small circuits made from them, in NAND2 equivalents. */
#ifndef WEFT_HARDWARE_GATES_CELLS_H
#define WEFT_HARDWARE_GATES_CELLS_H

#include <math.h>
#include <stdbool.h>

/* Each cell's area in the OSU 0.18 µm library, over that of its NAND2X1. */
#define INVERTER (16 / 24.0)
#define NAND2 1.0
#define AND2 (32 / 24.0)
#define AOI22 (40 / 24.0)
#define MUX2 (48 / 24.0)
#define XOR2 (56 / 24.0)
#define HALF_ADDER (80 / 24.0)
#define FLIP_FLOP (96 / 24.0)

/* NAND2X1 driving four of its kind, averaged over rise and fall. */
#define LEVEL_NS 0.11

/** Bits that tell `count` things apart; also the depth of a tree of two-input gates. */
static inline double ceil_log2(double count)
{
    int exponent;
    frexp(count - 1, &exponent);
    return count > 1 ? exponent : 0;
}

/** A tree of two-input gates: an AND, an OR, or a comparison with a constant. */
static inline double tree_gates(double inputs)
{
    return fmax(inputs - 1, 0) * NAND2;
}

/** Flip-flops that keep their value until told to load. The library's multiplexer inverts. */
static inline double register_gates(double bits)
{
    return bits * (FLIP_FLOP + MUX2 + INVERTER);
}

/** A multiplexer with a select line for each input. */
static inline double select_gates(double inputs, double bits)
{
    return inputs > 1 ? bits * (inputs / 2 * AOI22 + tree_gates(inputs / 2)) : 0;
}

/** From a binary number to select lines. */
static inline double decoder_gates(double outputs)
{
    return outputs > 1 ? outputs * AND2 + ceil_log2(outputs) * INVERTER : 0;
}

/** A counter of `states` states, with a reset. */
static inline double counter_gates(double states)
{
    return ceil_log2(states) * (FLIP_FLOP + HALF_ADDER + AND2);
}

static inline double up_down_counter_gates(double states)
{
    return counter_gates(states) + ceil_log2(states) * XOR2;
}

/** weft_arbiter: a stored mask, a parallel-prefix OR with and without it, and a choice of two. */
static inline double arbiter_gates(double requests)
{
    if (requests <= 1)
        return 0;
    return (requests - 1) * (register_gates(1) + MUX2 + 2 * log2(requests) * NAND2);
}

/** weft_credits: a count from 0 to `depth`, and a flag that it is not 0. */
static inline double credit_gates(double depth)
{
    return up_down_counter_gates(depth + 1) + register_gates(1) + tree_gates(ceil_log2(depth + 1)) +
           XOR2;
}

static inline double credit_flip_flops(double depth)
{
    return ceil_log2(depth + 1) + 1;
}

/** A weft_fifo. Where there is SRAM, a queue of more bits than this keeps its words there. That is
 * twice the largest buffer that the model was fitted to. */
#define MOST_REGISTER_BITS 4096

struct queue_size {
    double depth, bits;
    bool has_sram;
};

static inline double queue_sram_bits(struct queue_size queue)
{
    double bits = queue.depth * queue.bits;
    return queue.has_sram && bits > MOST_REGISTER_BITS ? bits : 0;
}

/** Words that load and a tree of two-way multiplexers to read one, unless they are in SRAM; two
 * pointers; and a count of the words. */
static inline double queue_gates(struct queue_size queue)
{
    double depth = queue.depth, bits = queue.bits;
    if (queue_sram_bits(queue))
        return 2 * counter_gates(depth) + credit_gates(depth);
    return register_gates(depth * bits) + (depth - 1) * bits * AOI22 + 2 * counter_gates(depth) +
           decoder_gates(depth) + credit_gates(depth);
}

static inline double queue_flip_flops(struct queue_size queue)
{
    return queue.depth * queue.bits - queue_sram_bits(queue) + 2 * ceil_log2(queue.depth) +
           credit_flip_flops(queue.depth);
}

#endif
