/* What a description says of its vertices beyond the wiring. */
#ifndef WEFT_NETWORK_MARKS_H
#define WEFT_NETWORK_MARKS_H

#include "network/network.h"

struct vertex_marks {
    /* By vertex: the intermediate of detours that it belongs to, numbered from 0, or WEFT_NONE.
     * NULL if the description names none. */
    uint32_t *intermediate_of;
    pool memory;
};

/** Gives the network its marks, if it has none yet. */
struct vertex_marks *network_add_marks(weft_network *network);

/** All zero if the network has none. */
static inline struct vertex_marks network_marks(const weft_network *network)
{
    const struct vertex_marks *marks = network->marks.data;
    return marks ? *marks : (struct vertex_marks){0};
}

#endif
