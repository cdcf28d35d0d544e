/* How many flows each shift puts on each channel between routers, kept up to date while entries
 * move. A pair belongs to exactly one shift, so a move touches one count for each pair and hop. */
#ifndef WEFT_ROUTING_ENGINES_SHIFT_COUNTS_H
#define WEFT_ROUTING_ENGINES_SHIFT_COUNTS_H

#include "base/adjacency.h"
#include "routing/dense/forest.h"

struct shift_row {
    uint8_t *flows;    /* by shift; NULL unless the channel joins routers */
    uint32_t expected; /* the mean over the shifts at the lowest load in reach, rounded up */
    uint32_t margin;   /* half of that, but at least 1 */
    uint32_t crowded;  /* the shifts whose flows are more than the two together */
};

/** The slots at which senders start, among those whose routes pass one slot. */
struct sender_chain {
    uint32_t first, last;
    uint32_t next; /* after this slot, in whichever chain holds it */
};

typedef struct shift_counts {
    struct shift_row *rows; /* by channel; NULL if nothing is counted */
    uint32_t endpoints;
    uint32_t *place;   /* by address: among the working endpoints */
    adjacency senders; /* by slot: the places of those that start there */
    struct sender_chain *chains;
    /* The shifts of the pairs that are in hand. */
    uint32_t *held;
    uint32_t held_count;
    double work; /* counts that were read or written */
} shift_counts;

/** Starts with no flows. `scales` is by channel: 1 over the lowest load in reach. It takes a byte
 * for each channel and endpoint, and leaves `rows` NULL if that is over 256 MiB or a byte is too
 * small. */
weft_status shift_counts_create(const forest_map *map, const double *scales, pool *owner,
                                shift_counts *counts, weft_error *error);

/** For a new destination, only the slot's own senders pass it. */
static inline void shift_counts_restart(shift_counts *counts, uint32_t slot)
{
    uint32_t own = adjacency_count(&counts->senders, slot) ? slot : WEFT_NONE;
    counts->chains[slot] = (struct sender_chain){own, own, WEFT_NONE};
}

/** Those that pass `slot` go on to `next`. `slot` must not be used again before a restart. */
void shift_counts_pass_on(shift_counts *counts, uint32_t slot, uint32_t next);

/** Takes in hand the pairs whose routes pass the slot on the way to the address. */
void shift_counts_hold(shift_counts *counts, uint32_t slot, uint32_t address);

/** Puts the pairs in hand on a channel, or for a `change` of -1 takes them off. */
void shift_counts_add(shift_counts *counts, uint32_t channel, int change);

/** Whether any of the pairs in hand, which are on the channel, is in a crowded shift there. */
bool shift_counts_are_crowded(shift_counts *counts, uint32_t channel);

/** The harm of putting the pairs in hand on a channel. The unit is one more pair on a channel that
 * has the lowest load. */
double shift_counts_price(shift_counts *counts, uint32_t channel);

#endif
