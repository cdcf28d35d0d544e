/* A set of ports that have work to do. They come out in order, so that their state is read from
 * one end of memory to the other; finding them costs a word for every 4,096 idle ones. */
#ifndef WEFT_SIMULATOR_ROUTERS_AGENDA_H
#define WEFT_SIMULATOR_ROUTERS_AGENDA_H

#include "base/memory.h"

#include <stdint.h>

struct agenda {
    uint64_t *ports; /* a bit for each */
    uint64_t *words; /* a bit for each word of `ports` that is not 0 */
    uint32_t *due;   /* see agenda_take() */
    uint32_t word_count;
    bool any;
};

/** For at most `most` of the numbers below `ports`. */
static inline struct agenda agenda_create(pool *memory, uint32_t ports, uint32_t most)
{
    uint32_t word_count = ports / 64 / 64 + 1;
    return (struct agenda){.ports = pool_new(memory, uint64_t, ports / 64 + 1),
                           .words = pool_new(memory, uint64_t, word_count),
                           .due = pool_new(memory, uint32_t, most),
                           .word_count = word_count};
}

static inline void agenda_add(struct agenda *agenda, uint32_t port)
{
    agenda->ports[port / 64] |= (uint64_t)1 << port % 64;
    agenda->words[port / 64 / 64] |= (uint64_t)1 << port / 64 % 64;
    agenda->any = true;
}

/** Empties the set into `due`, and returns how many it held. */
static inline uint32_t agenda_take(struct agenda *agenda)
{
    uint32_t count = 0;
    for (uint32_t i = 0; agenda->any && i < agenda->word_count; i++) {
        for (uint64_t words = agenda->words[i]; words; words &= words - 1) {
            uint32_t word = i * 64 + __builtin_ctzll(words);
            for (uint64_t ports = agenda->ports[word]; ports; ports &= ports - 1)
                agenda->due[count++] = word * 64 + __builtin_ctzll(ports);
            agenda->ports[word] = 0;
        }
        agenda->words[i] = 0;
    }
    agenda->any = false;
    return count;
}

#endif
