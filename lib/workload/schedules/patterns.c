#include "workload/schedules/patterns.h"

#include "workload/schedule.h"

static const struct move no_move = {WEFT_NONE, WEFT_NONE, 0, 1};

static bool never_split(struct pattern_size size)
{
    (void)size;
    return false;
}

static bool split_unless_rooted(struct pattern_size size)
{
    return !collective_has_root(size.operation);
}

static uint32_t dissemination_steps(struct pattern_size size)
{
    return bits_for(size.members);
}

static struct move dissemination_move(struct pattern_size size, uint32_t place, uint32_t step)
{
    uint32_t members = size.members, stride = 1U << step;
    return (struct move){(place + stride) % members, (place + members - stride) % members, 0, 1};
}

const struct pattern dissemination_pattern = {dissemination_steps, dissemination_move, never_split};

static bool binomial_is_split(struct pattern_size size)
{
    return size.operation == GATHER || size.operation == SCATTER || size.operation == ALLGATHER ||
           size.operation == REDUCE_SCATTER;
}

/* An allgather is a gather and a broadcast, and a reduce-scatter is a reduce and a scatter. */
static uint32_t binomial_steps(struct pattern_size size)
{
    return bits_for(size.members) * (collective_has_root(size.operation) ? 1 : 2);
}

/* Strides rise on the way to place 0, and fall on the way back. */
static struct move binomial_move(struct pattern_size size, uint32_t place, uint32_t step)
{
    bool inward =
        step < bits_for(size.members) && size.operation != BROADCAST && size.operation != SCATTER;
    uint32_t stride = 1U << (inward ? step : binomial_steps(size) - 1 - step);
    uint32_t peer = place ^ stride, child = place | stride;
    bool gathers = size.operation == GATHER || size.operation == ALLGATHER;
    struct move move = no_move;
    move.adds = inward && !gathers;
    if (place % stride || peer >= size.members)
        return move;
    *((place > peer) == inward ? &move.to : &move.from) = peer;
    if (binomial_is_split(size)) {
        bool is_subtree = inward == gathers;
        move.first = is_subtree ? child : 0;
        move.count = is_subtree ? MIN(stride, size.members - child) : size.members;
    }
    return move;
}

const struct pattern binomial_pattern = {binomial_steps, binomial_move, binomial_is_split};

static uint32_t doubling_steps(struct pattern_size size)
{
    return g_bit_storage(size.members) + 1;
}

/* Members past the greatest power of two hand their data in first, and get the result last. */
static struct move doubling_move(struct pattern_size size, uint32_t place, uint32_t step)
{
    uint32_t last = doubling_steps(size) - 1, core = 1U << (last - 1);
    struct move move = no_move;
    move.adds = step < last;
    if (step > 0 && step < last) {
        if (place < core)
            move.to = move.from = place ^ 1U << (step - 1);
    } else if ((place ^ core) < size.members) {
        *((place >= core) == move.adds ? &move.to : &move.from) = place ^ core;
    }
    return move;
}

const struct pattern doubling_pattern = {doubling_steps, doubling_move, never_split};

static uint32_t one_step_for_each_other(struct pattern_size size)
{
    return (size.members - 1) * phase_count(size.operation);
}

/* A piece goes round once to be summed, and again to be shared. A broadcast or a reduce passes the
 * whole buffer on, from the root or towards it. */
static struct move ring_move(struct pattern_size size, uint32_t place, uint32_t step)
{
    uint32_t members = size.members;
    struct move move = {(place + 1) % members, (place + members - 1) % members, 0, 1,
                        has_inward_phase(size.operation) && step < members - 1};
    if (collective_has_root(size.operation)) {
        uint32_t sender = step + (size.operation == REDUCE);
        move.to = place == sender ? move.to : WEFT_NONE;
        move.from = move.from == sender ? move.from : WEFT_NONE;
    } else {
        move.first = (place + 2 * members - step - (size.operation == REDUCE_SCATTER)) % members;
    }
    return move;
}

const struct pattern ring_pattern = {one_step_for_each_other, ring_move, split_unless_rooted};

/* In step k each member sends to the one k + 1 places ahead. */
static struct move pairwise_move(struct pattern_size size, uint32_t place, uint32_t step)
{
    uint32_t members = size.members, shift = step % (members - 1) + 1;
    struct move move = {(place + shift) % members, (place + members - shift) % members, place, 1,
                        has_inward_phase(size.operation) && step < members - 1};
    if (size.operation == ALLTOALL)
        move.first = (uint64_t)place * members + move.to;
    else if (move.adds)
        move.first = move.to;
    return move;
}

const struct pattern pairwise_pattern = {one_step_for_each_other, pairwise_move,
                                         split_unless_rooted};
