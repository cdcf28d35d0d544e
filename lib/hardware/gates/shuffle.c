/* The area and delay of rtl/weft_shuffle.v. Its outputs are its lanes. */
#include "hardware/gates/router.h"

/* Levels of logic, tuned to Yosys: on any path, and for each doubling of the inputs. */
#define FIXED_LEVELS 6
#define INPUT_LEVELS 3

static double batch_bits(const struct router_sizes *unit)
{
    return unit->inputs * unit->flit_bits;
}

static double buffer_bits(const struct router_sizes *unit)
{
    return unit->outputs * unit->queue_depth * batch_bits(unit);
}

/* Slot k of a queue's entry can be filled from input k or a later one. */
static double positions(const struct router_sizes *unit)
{
    return unit->inputs * (unit->inputs + 1) / 2;
}

/* The batch, and each lane's mask of it. */
static struct area validate_area(const struct router_sizes *unit)
{
    double kept = batch_bits(unit) + unit->outputs * unit->inputs;
    double logic = unit->inputs * (decoder_gates(unit->outputs) + unit->outputs * AND2);
    return (struct area){register_gates(kept) + logic, kept};
}

/* The batch again, and each lane's positions in it. */
static struct area decode_area(const struct router_sizes *unit)
{
    double kept = batch_bits(unit) + unit->outputs * (positions(unit) + 1);
    return (struct area){register_gates(kept) + unit->outputs * positions(unit) * 2 * AND2, kept};
}

/* A lane selects a tuple for each slot, and then the slot whose turn it is. */
static struct area filter_area(const struct router_sizes *unit)
{
    double slots = select_gates(2, unit->flit_bits) * positions(unit) / 2 +
                   unit->flit_bits * tree_gates(positions(unit) / 2 - unit->inputs + 1);
    double turns = select_gates(unit->inputs, unit->flit_bits + 1) + register_gates(unit->inputs);
    return (struct area){unit->outputs * (slots + turns), unit->outputs * unit->inputs};
}

/* An entry has a tuple and a flag for each input. */
static struct area lane_area(const struct router_sizes *unit)
{
    struct queue_size queue = {unit->queue_depth, batch_bits(unit) + unit->inputs};
    if (!queue.depth)
        return (struct area){0};
    return (struct area){unit->outputs * (queue_gates(queue) + credit_gates(queue.depth)),
                         unit->outputs *
                             (queue_flip_flops(queue) + credit_flip_flops(queue.depth))};
}

/* A lane reads its queue and finds that an entry is finished; without queues, all the lanes'
 * verdicts then decide whether the batch moves on. */
static double delay_ns(const struct router_sizes *unit)
{
    double choices = unit->queue_depth ? unit->queue_depth : unit->outputs;
    return (FIXED_LEVELS + INPUT_LEVELS * log2(unit->inputs) + log2(choices)) * LEVEL_NS;
}

static const struct router_part parts[] = {
    {"validate", validate_area},
    {"decode", decode_area},
    {"filter", filter_area, .logic = DATAPATH_LOGIC},
    {"buffers", lane_area},
};

const struct design_formulas shuffle_formulas = {
    .parts = parts,
    .part_count = G_N_ELEMENTS(parts),
    .buffer_bits = buffer_bits,
    .delay_ns = delay_ns,
    .stands_alone = true,
};
