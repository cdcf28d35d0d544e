/* Collectives in software, as what each rank sends and receives in each step. */
#include "simulator/collectives/collective.h"

static struct word_transfer whole(const struct episodes *episodes, uint32_t peer)
{
    return (struct word_transfer){peer, 0, episodes->flits};
}

static uint32_t dissemination_steps(const struct episodes *episodes)
{
    return bits_for(episodes->members);
}

static struct software_step dissemination_step(const struct episodes *episodes, uint32_t rank,
                                               uint32_t step)
{
    uint32_t members = episodes->members, stride = 1U << step;
    return (struct software_step){whole(episodes, (rank + stride) % members),
                                  whole(episodes, (rank + members - stride) % members)};
}

static uint32_t binomial_steps(const struct episodes *episodes)
{
    return bits_for(episodes->members) * (episodes->plan->operation == BROADCAST ? 1 : 2);
}

/* Strides rise on the way to rank 0, and fall on the way back. */
static struct software_step binomial_step(const struct episodes *episodes, uint32_t rank,
                                          uint32_t step)
{
    uint32_t from_end = binomial_steps(episodes) - 1 - step;
    struct software_step result = {.adds = from_end >= bits_for(episodes->members)};
    uint32_t stride = 1U << (result.adds ? step : from_end), peer = rank ^ stride;
    if (rank % stride == 0 && peer < episodes->members)
        *((rank > peer) == result.adds ? &result.send : &result.receive) = whole(episodes, peer);
    return result;
}

static uint32_t doubling_steps(const struct episodes *episodes)
{
    return g_bit_storage(episodes->members) + 1;
}

/* Ranks past the greatest power of two hand their data in first, and get the result last. */
static struct software_step doubling_step(const struct episodes *episodes, uint32_t rank,
                                          uint32_t step)
{
    uint32_t last = doubling_steps(episodes) - 1, core = 1U << (last - 1);
    struct software_step result = {.adds = step < last};
    if (step > 0 && step < last) {
        if (rank < core)
            result.send = result.receive = whole(episodes, rank ^ 1U << (step - 1));
    } else if ((rank ^ core) < episodes->members) {
        *((rank >= core) == result.adds ? &result.send : &result.receive) =
            whole(episodes, rank ^ core);
    }
    return result;
}

static uint32_t ring_steps(const struct episodes *episodes)
{
    return (episodes->members - 1) * (episodes->plan->operation == BROADCAST ? 1 : 2);
}

/* What a rank passes on in a step: a broadcast whole, and else one of as many pieces as there are
 * members, some of which are empty if the payload is short. */
static struct word_transfer ring_piece(const struct episodes *episodes, uint32_t sender,
                                       uint32_t step, uint32_t peer)
{
    uint64_t members = episodes->members, piece = (sender + 2 * members - step) % members;
    if (episodes->plan->operation == BROADCAST)
        return sender == step ? whole(episodes, peer) : (struct word_transfer){0};
    uint32_t first = piece * episodes->flits / members;
    return (struct word_transfer){peer, first, (piece + 1) * episodes->flits / members - first};
}

/* A piece goes round once to be summed, and again to be shared. */
static struct software_step ring_step(const struct episodes *episodes, uint32_t rank, uint32_t step)
{
    uint32_t members = episodes->members, previous = (rank + members - 1) % members;
    return (struct software_step){ring_piece(episodes, rank, step, (rank + 1) % members),
                                  ring_piece(episodes, previous, step, previous),
                                  episodes->plan->operation != BROADCAST && step < members - 1};
}

const struct software_algorithm software_algorithms[] = {
    {{"dissemination", "Barrier: in round k, signal the member 2^k ahead"},
     1 << BARRIER,
     dissemination_steps,
     dissemination_step},
    {{"binomial", "Up and down a binomial tree"},
     1 << BARRIER | 1 << BROADCAST | 1 << ALLREDUCE,
     binomial_steps,
     binomial_step},
    {{"recursive-doubling", "Barrier, allreduce: in round k, exchange across bit k"},
     1 << BARRIER | 1 << ALLREDUCE,
     doubling_steps,
     doubling_step},
    {{"ring", "From each member to the next, an allreduce in pieces"},
     1 << BARRIER | 1 << BROADCAST | 1 << ALLREDUCE,
     ring_steps,
     ring_step},
};

weft_info weft_collective_algorithm_info(size_t index)
{
    return index < SOFTWARE_ALGORITHMS ? software_algorithms[index].info : (weft_info){0};
}
