/* The interface of a design's model. One model serves every router of a run at once, so that it can
 * keep lists of what is busy across the whole network. The last of a design's cycles is the switch
 * traversal, which follows run_send_flit(). If an input of its switch takes only one flit a cycle,
 * a design calls run_claim_input() before a packet uses it. */
#ifndef WEFT_SIMULATOR_ROUTERS_ROUTER_H
#define WEFT_SIMULATOR_ROUTERS_ROUTER_H

#include "simulator/engine/circuits.h"

/** Why the flits that hold an input VC's slots cannot move. */
struct blockage {
    uint32_t packet; /* one that is in that buffer, or that holds the VC */
    /* The input VC whose flits must move first: one further on, or one of this router whose packet
     * holds what this one needs. */
    uint32_t vc;
};

struct router_model {
    /** Fails if the network is too large for this design. May be NULL. */
    weft_status (*check_size)(const weft_simulator *simulator, weft_error *error);
    /** Sets run->routers, with memory from the run's pool where it can. False if memory ran out. */
    bool (*create)(struct run *run);
    /** Sets a region's `routers` from those of the whole run: it shares what goes by port or by
     * vertex, and has its own lists. False if memory ran out. NULL if the routers of a run must be
     * simulated together. */
    bool (*divide)(struct run *region);
    /** Frees any other memory, once run->routers is set. May be NULL. */
    void (*destroy)(struct run *run);
    /** Takes this cycle's flits, and its credits, which it adds to run->credits; then moves what
     * can move. Returns false if nothing more can until something arrives, and is then not called
     * until something does. */
    bool (*step)(struct run *run, const arrivals *flits, const arrivals *credits);

    /** Flits of an input VC whose credits have not been sent back. */
    uint32_t (*unpaid)(const struct run *run, uint32_t input_vc);
    /** All the flits in the routers of a run or a region. */
    uint64_t (*buffered)(const struct run *run);
    /** In a deadlock, for an input VC with unpaid flits or one that another blockage names. */
    struct blockage (*blockage)(const struct run *run, uint32_t input_vc);
    /** Of one router, without its input buffers. */
    weft_storage (*storage)(const weft_router_spec *setup, uint32_t inputs, uint32_t outputs);
};

extern const struct router_model input_queued_router, fully_buffered_router, output_queued_router,
    shuffle_router;

/** The input-queued router where there are worms to copy, with or without a central buffer. */
extern const struct router_model replicating_router;

#endif
