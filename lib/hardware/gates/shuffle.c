/* The area and delay of rtl/weft_shuffle.v. Its outputs are its lanes. */
#include "hardware/gates/cells.h"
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

static double validate_flip_flops(const struct router_sizes *unit)
{
    return batch_bits(unit) + unit->outputs * unit->inputs;
}

/* The batch, and each lane's mask of it. */
static double validate_gates(const struct router_sizes *unit)
{
    return register_gates(validate_flip_flops(unit)) +
           unit->inputs * (decoder_gates(unit->outputs) + unit->outputs * AND2);
}

static double decode_flip_flops(const struct router_sizes *unit)
{
    return batch_bits(unit) + unit->outputs * (positions(unit) + 1);
}

/* The batch again, and each lane's positions in it. */
static double decode_gates(const struct router_sizes *unit)
{
    return register_gates(decode_flip_flops(unit)) + unit->outputs * positions(unit) * 2 * AND2;
}

static double filter_flip_flops(const struct router_sizes *unit)
{
    return unit->outputs * unit->inputs;
}

/* A lane selects a tuple for each slot, and then the slot whose turn it is. */
static double filter_gates(const struct router_sizes *unit)
{
    double slots = select_gates(2, unit->flit_bits) * positions(unit) / 2 +
                   unit->flit_bits * tree_gates(positions(unit) / 2 - unit->inputs + 1);
    double turns = select_gates(unit->inputs, unit->flit_bits + 1) + register_gates(unit->inputs);
    return unit->outputs * (slots + turns);
}

/* An entry has a tuple and a flag for each input. */
static double lane_flip_flops(const struct router_sizes *unit)
{
    double depth = unit->queue_depth, bits = batch_bits(unit) + unit->inputs;
    return depth ? unit->outputs * (queue_flip_flops((struct queue_size){depth, bits}) +
                                    credit_flip_flops(depth))
                 : 0;
}

static double lane_gates(const struct router_sizes *unit)
{
    double depth = unit->queue_depth, bits = batch_bits(unit) + unit->inputs;
    return depth ? unit->outputs *
                       (queue_gates((struct queue_size){depth, bits}) + credit_gates(depth))
                 : 0;
}

/* A lane reads its queue and finds that an entry is finished; without queues, all the lanes'
 * verdicts then decide whether the batch moves on. */
static double delay_ns(const struct router_sizes *unit)
{
    double choices = unit->queue_depth ? unit->queue_depth : unit->outputs;
    return (FIXED_LEVELS + INPUT_LEVELS * log2(unit->inputs) + log2(choices)) * LEVEL_NS;
}

static const struct router_part parts[] = {
    {"validate", validate_gates, .flip_flops = validate_flip_flops},
    {"decode", decode_gates, .flip_flops = decode_flip_flops},
    {"filter", filter_gates, .logic = DATAPATH_LOGIC, .flip_flops = filter_flip_flops},
    {"buffers", lane_gates, .flip_flops = lane_flip_flops},
};

const struct design_formulas shuffle_formulas = {
    .parts = parts,
    .part_count = G_N_ELEMENTS(parts),
    .buffer_bits = buffer_bits,
    .delay_ns = delay_ns,
    .stands_alone = true,
};
