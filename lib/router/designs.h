/* The designs of router. The simulator has a model of each, and the hardware a circuit for some. */
#ifndef WEFT_ROUTER_DESIGNS_H
#define WEFT_ROUTER_DESIGNS_H

#include <weft/router.h>

/** In the order of weft_router_info(). */
enum design {
    INPUT_QUEUED,
    FULLY_BUFFERED,
    OUTPUT_QUEUED,
    SHUFFLE,
    CENTRAL_BUFFER,
    DESIGN_COUNT,
};

/** In the order of weft_selection_info(). */
enum selection {
    SELECT_RANDOM,
    SELECT_CREDITS,
};

/** In the order of weft_allocator_info(). */
enum allocator {
    SEPARABLE,
    ISLIP,
    WAVEFRONT,
};

enum {
    SPEEDUP_PARTS = 100 /* a speed-up is a whole number of hundredths */
};

struct router_design {
    weft_info info;
    /* Cycles that a head spends in an empty router, before any shortening. */
    unsigned cycles;
    unsigned packet_flits; /* the default, unless 0: then the technology decides */
    /* NULL if the design has no queues of its own. */
    const char *queue_unit;
    unsigned default_queue, least_queue;
    /* Whether it takes `lookahead` and `speculative`, and tables that are proven by escapes. */
    bool shortens_pipeline, keeps_escapes;
    /* It has a switch allocator, which may be chosen and sped up unless it copies packets. */
    bool allocates_switch;
    /* How it copies trees under cut-through, from weft_replication_info(); NULL if it cannot. */
    const char *replication;
    /* It also copies path worms, and trees under wormhole switching. */
    bool copies_any_worm;
};

extern const struct router_design router_designs[DESIGN_COUNT];

static inline const struct router_design *design_of(const weft_router_spec *spec)
{
    return &router_designs[spec->design];
}

#endif
