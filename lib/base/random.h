/* Weft's random generator, SplitMix64. Seeds define networks and fault sets, so the numbers that
 * these functions give must never change. */
#ifndef WEFT_BASE_RANDOM_H
#define WEFT_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/** {seed} is a generator. */
struct random {
    uint64_t state;
};

static inline uint64_t random_next(struct random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/** Uniform in [0, 1). The signed conversion is the faster one. */
static inline double random_fraction(struct random *random)
{
    return (double)(int64_t)(random_next(random) >> 11) * 0x1p-53;
}

/** A generator of its own for one chunk or trial of the work. */
struct random random_stream(uint64_t seed, uint64_t stream);

/** Uniform in 0..<bound: the remainder of the first draw that is at least 2^64 mod bound. */
uint64_t random_below(struct random *random, uint64_t bound);

/** Makes the first `chosen` items a uniform sample in random order: for each i below `chosen`,
 * swaps item i with item i + random_below(count - i). */
void random_shuffle(struct random *random, uint32_t *items, size_t count, size_t chosen);

#endif
