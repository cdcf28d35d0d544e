/* A set of ports that have work to do. They come out in order, so that their state is read from
 * one end of memory to the other; finding them costs a word for every 512 idle ones. */
#ifndef WEFT_SIMULATOR_ROUTERS_AGENDA_H
#define WEFT_SIMULATOR_ROUTERS_AGENDA_H

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

struct agenda {
    uint64_t *ports; /* a bit for each */
    bool *marks;     /* one for each word of `ports`, set if that may not be 0 */
    uint32_t *due;   /* see agenda_take() */
    uint32_t first_word, word_limit;
    bool any;
};

enum {
    MARKS_AT_ONCE = sizeof(uint64_t) / sizeof(bool)
};

/** For the `count` ports from `first` on. */
static inline struct agenda agenda_create(pool *memory, uint32_t first, uint32_t count)
{
    uint32_t limit = (first + count) / 64 + 1;
    return (struct agenda){.ports = pool_new(memory, uint64_t, limit + MARKS_AT_ONCE),
                           .marks = pool_new(memory, bool, limit + MARKS_AT_ONCE),
                           .due = pool_new(memory, uint32_t, count),
                           .first_word = first / 64,
                           .word_limit = limit};
}

/** Adds the port if `wanted`, without a branch. */
static inline void agenda_add_if(struct agenda *agenda, uint32_t port, bool wanted)
{
    agenda->ports[port / 64] |= (uint64_t)wanted << port % 64;
    agenda->marks[port / 64] = true;
    agenda->any |= wanted;
}

static inline void agenda_add(struct agenda *agenda, uint32_t port)
{
    agenda_add_if(agenda, port, true);
}

/** Empties the set into `due`, and returns how many it held. */
static inline uint32_t agenda_take(struct agenda *agenda)
{
    uint32_t *due = agenda->due, limit = agenda->any ? agenda->word_limit : 0;
    for (uint32_t first = agenda->first_word; first < limit; first += MARKS_AT_ONCE) {
        uint64_t marks;
        memcpy(&marks, &agenda->marks[first], sizeof marks);
        if (!marks)
            continue;
        memset(&agenda->marks[first], 0, sizeof marks);
        for (uint32_t word = first; word < first + MARKS_AT_ONCE; word++) {
            for (uint64_t ports = agenda->ports[word]; ports; ports &= ports - 1)
                *due++ = word * 64 + __builtin_ctzll(ports);
            agenda->ports[word] = 0;
        }
    }
    agenda->any = false;
    return due - agenda->due;
}

#endif
