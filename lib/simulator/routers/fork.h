/* A packet in a router that can copy it: one stored copy, and a branch to each of its outputs. A
 * unicast packet is a fork with one branch. */
#ifndef WEFT_SIMULATOR_ROUTERS_FORK_H
#define WEFT_SIMULATOR_ROUTERS_FORK_H

#include "simulator/engine/queue.h"
#include "simulator/routers/agenda.h"
#include "simulator/routers/arbiter.h"
#include "simulator/routers/router.h"
#include "simulator/routers/tokens.h"

struct branch {
    uint64_t wanted; /* the VCs of `output` that it may take */
    uint32_t output;
    uint32_t vc;   /* the output VC that it bids for or holds */
    uint32_t sent; /* flits */
    /* The ranks of this cycle's bids, or 0. */
    uint32_t vc_rank, switch_rank;
    bool holds;
    bool undecided; /* it chooses among alternatives anew with each bid */
    bool guesses;   /* it bids for the switch before it has a VC */
};

struct fork {
    struct fork *next; /* in the same router, oldest first */
    uint64_t ready_at; /* when it may bid for VCs; NEVER while it waits for a token */
    uint32_t packet, input_vc, flits;
    uint32_t taken; /* flits that have left the input buffer */
    uint32_t freed; /* flits that every branch has sent */
    uint32_t token; /* that it holds or waits for, or WEFT_NONE */
    bool central;   /* it is stored in the central buffer */
    uint32_t branch_count;
    struct branch branches[];
};

struct fork_buffer {
    struct queue queue;
    struct fork *fork; /* of the front packet */
    uint32_t next_vc;  /* one past the output VC that it was granted last */
};

struct fork_input {
    uint32_t next_output, next_vc;
    /* This cycle's choice: a flit of a fork, which all the branches that are due to send it bid
     * for. */
    const struct fork *chosen;
    uint32_t flit;
    uint64_t turn;
};

struct forks {
    struct fork **first;         /* by vertex */
    uint32_t *central_flits;     /* by vertex: those that are reserved */
    struct fork_buffer *buffers; /* by input VC */
    struct fork_input *inputs;
    struct arbiter *vc_arbiters, *switch_arbiters; /* by output VC, and by output */
    struct fork **owners;                          /* by output VC */
    struct agenda routers;
    struct token_arbiter tokens;
};

/** Routes the packet that has come to the front of an input VC, from cycle `start` on. */
void fork_begin(struct run *run, uint32_t input_vc, uint64_t start);

/** Whether the flit that a branch must send next is there to be read. */
bool branch_has_flit(const struct run *run, const struct fork *fork, const struct branch *branch);

/** Sends that flit, and frees the VC after a tail. */
void branch_send(struct run *run, struct fork *fork, struct branch *branch);

/** Frees the flits that every branch has sent, or moves one to the central buffer, and ends the
 * forks that are done. Returns whether anything moved. */
bool forks_settle(struct run *run, uint32_t vertex);

/** Gives out the tokens that have come free. */
void forks_grant_tokens(struct run *run);

/* These are members of a struct router_model. */
bool forks_create(struct run *run);
void forks_destroy(struct run *run);
uint32_t forks_unpaid(const struct run *run, uint32_t input_vc);
uint64_t forks_buffered(const struct run *run);
struct blockage forks_blockage(const struct run *run, uint32_t input_vc);

#endif
