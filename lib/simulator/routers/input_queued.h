/* The state of the input-queued routers, which their switch allocators share.
 *
 * A cycle is a few short passes, each over a list that spans the network. What a flit needs is 16
 * bytes for its VC and some masks for its port; what only heads and blocked packets need is kept
 * apart. The passes over flits do not branch on what a flit is: they write each to the next pass's
 * list, and add to that list's length only if it belongs there. So the processor seldom guesses
 * wrong, and in a large network it waits for many cache misses at once. */
#ifndef WEFT_SIMULATOR_ROUTERS_INPUT_QUEUED_H
#define WEFT_SIMULATOR_ROUTERS_INPUT_QUEUED_H

#include "simulator/routers/arbiter.h"
#include "simulator/routers/router.h"

struct input_vc {
    uint32_t flits;
    uint32_t left;    /* flits of the front packet that have yet to leave; 0 if there is none */
    uint32_t head;    /* that packet, until its head has left; then WEFT_NONE */
    uint32_t next_vc; /* one past the output VC that it holds, or that the last packet held */
};

/** A head's request for an output VC. */
struct vc_request {
    uint64_t wanted; /* the VCs that it may take; 0 if it chooses an output anew with each bid */
    uint32_t vc, output;
};

/** The rest of an input VC, which a packet that never waits does not touch. */
struct vc_backlog {
    struct vc_request request; /* of a head that sleeps or guesses */
    uint32_t sleeper;          /* the next on a list of heads that wait for a VC, plus one */
    uint32_t waiting;          /* packets behind the front one */
    uint32_t first, last;      /* of those */
};

/** An input is on the list `busy` while it has VCs that are ready or that guess. */
struct input_state {
    uint64_t enabled; /* VCs with an output VC and a credit */
    uint64_t ready;   /* those of them with a flit */
    uint64_t guesses; /* VCs that bid for the switch before they have an output VC */
    uint32_t next_output, next_vc;
};

struct output_vc {
    struct arbiter arbiter;
    uint32_t owner;  /* an input VC plus one, or 0 */
    uint32_t packet; /* the owner's */
};

struct output_state {
    struct arbiter arbiter;
    uint32_t sleepers; /* the first head that found no VC open, plus one */
};

struct bid {
    uint32_t vc;     /* the input VC */
    uint32_t target; /* an output VC, or an output */
    uint32_t rank;
};

struct request_list {
    struct vc_request *items;
    size_t count;
};

struct routers {
    struct input_vc *vcs;
    struct vc_backlog *backlogs; /* by input VC */
    struct input_state *inputs;
    struct output_vc *output_vcs;
    struct output_state *outputs;
    uint32_t *undecided_sleepers; /* by vertex */

    /* Each region has its own lists. */
    struct request_list heads[3]; /* that bid for an output VC now, in a cycle, and in two */
    uint32_t *busy;               /* inputs that bid for the switch */
    size_t busy_count;
    struct bid *vc_bids, *switch_bids;
    struct arrival *ends; /* the heads that have just come, or the tails that have just left */

    uint16_t vc_bits, vc_mask, routing_cycles;
    bool has_slow_links;
    bool rechooses; /* some heads may be undecided */
};

/** The output for which an input VC bids. */
static inline uint32_t output_wanted(const struct routers *all, uint32_t vc, bool guesses)
{
    return guesses ? all->backlogs[vc].request.output : (all->vcs[vc].next_vc - 1) >> all->vc_bits;
}

#endif
