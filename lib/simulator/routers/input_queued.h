/* The state of the input-queued routers, which their switch allocators share.
 *
 * A cycle is a few short passes, each over a list that spans the network. What a flit needs is 16
 * bytes for its VC and some masks for its port; what only heads and blocked packets need is kept
 * apart. The passes over flits do not branch on what a flit is: they write each to the next pass's
 * list, and add to that list's length only if it belongs there. So the processor seldom guesses
 * wrong, and in a large network it waits for many cache misses at once. */
#ifndef WEFT_SIMULATOR_ROUTERS_INPUT_QUEUED_H
#define WEFT_SIMULATOR_ROUTERS_INPUT_QUEUED_H

#include "routing/plain_ports.h"
#include "simulator/routers/arbiter.h"
#include "simulator/routers/router.h"

struct input_vc {
    uint32_t flits;
    uint32_t head; /* the front packet, until its head has left; then WEFT_NONE */
    uint32_t left; /* flits of that packet that have yet to leave; 0 if there is none */
    uint32_t held; /* the output VC that it holds, or that the last packet held */
};

/** A head's request for an output VC. */
struct vc_request {
    uint64_t wanted; /* the VCs that it may take; 0 if it chooses an output anew with each bid */
    uint32_t vc, output;
};

/** The rest of an input VC, which a packet that never waits does not touch. */
struct vc_backlog {
    struct vc_request request; /* of a head that sleeps */
    uint32_t sleeper;          /* the next on a list of heads that wait for a VC, plus one */
    uint32_t waiting;          /* packets behind the front one */
    uint32_t first, last;      /* of those */
};

/** An input is on the list `busy` while it has VCs that are ready or that guess. */
struct input_state {
    uint64_t enabled;   /* VCs with an output VC and a credit */
    uint64_t ready;     /* those of them with a flit */
    uint64_t guesses;   /* VCs that bid for the switch before they have an output VC */
    uint32_t last_turn; /* the turn_of() that won the switch last */
};

struct output_vc {
    struct arbiter arbiter;
    uint32_t owner;  /* an input VC plus one, or 0 */
    uint32_t packet; /* the owner's */
};

/** The rank of an input that does not bid. */
#define NO_BID UINT32_MAX

struct bid {
    uint32_t bidder, target; /* an input VC and an output VC, or an input and its turn_of() */
    uint32_t rank;
};

/** The start of a bid that won the switch. */
struct switch_grant {
    uint32_t input, turn;
};

struct request_list {
    struct vc_request *items;
    size_t count;
};

struct routers {
    struct input_vc *vcs;
    uint32_t *turns;             /* by input VC: its turn_of() for the output that it wants */
    struct vc_backlog *backlogs; /* by input VC */
    struct input_state *inputs;
    struct output_vc *output_vcs;
    struct arbiter *switch_arbiters; /* by output */
    /* Heads that found no VC open, plus one: by output, and by vertex for the undecided. */
    uint32_t *sleepers, *undecided_sleepers;
    uint64_t *credit_cycles; /* with a speed-up, by input: when its next credit can go back */

    /* Each region has its own lists. */
    struct request_list heads[3]; /* that bid for an output VC now, in a cycle, and in two */
    uint32_t *busy;               /* inputs that bid for the switch */
    size_t busy_count;
    struct bid *vc_bids, *switch_bids; /* in the order of heads[0], and of `busy` */
    struct switch_grant *winners;
    struct port_query *queries; /* for the heads in `ends` */
    struct matcher *matcher;    /* NULL for the separable allocator */
    struct arrival *ends;       /* the heads that have just come */
    uint32_t *changed;          /* for one pass to list the few items that need another */

    uint16_t vc_bits, routing_cycles;
    uint16_t steps_left;  /* in this cycle, after the present one */
    bool waits_for_links; /* some are timed, and outputs have no queues */
    bool is_plain;        /* no link is timed, and there is no speculation, matcher or speed-up */
    bool follows_table;   /* no packet takes a detour, or has classes of its own kind */
    bool rechooses;       /* some heads may be undecided */
};

/** An input's arbiter goes round the outputs, and then round the VCs that want the same one. A turn
 * has the output above the VC, and between them a bit that takes the borrow of a subtraction. */
static inline uint32_t turn_of(uint32_t output, unsigned vc, unsigned bits)
{
    return output << (bits + 1) | vc;
}

static inline uint32_t output_of(uint32_t turn, unsigned bits)
{
    return turn >> (bits + 1);
}

/** Which of its port's VCs an input VC, an output VC or a turn is for. */
static inline unsigned vc_of(uint32_t number, unsigned bits)
{
    return number & ((1U << bits) - 1);
}

static inline bool takes_bids(const struct run *run, const struct routers *all, uint32_t output)
{
    return !all->waits_for_links || run_link_is_free(run, output);
}

/** Ask it for an input that has a bid. Circuits compete for the last step of a cycle. */
static inline bool may_bid(const struct run *run, const struct routers *all, uint32_t input)
{
    return all->steps_left || run_claim_input(run, input);
}

#endif
