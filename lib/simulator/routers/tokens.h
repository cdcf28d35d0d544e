/* The tokens that let one worm at a time branch among a group of switches. They go to the worms in
 * order of asking, over a side network that is taken to be ideal. */
#ifndef WEFT_SIMULATOR_ROUTERS_TOKENS_H
#define WEFT_SIMULATOR_ROUTERS_TOKENS_H

#include "multicast/plan.h"

struct token_request {
    uint32_t token, asker;
};

/** To ask for a token, append to `waiting` and set `changed`. */
struct token_arbiter {
    const struct tokens *forest;
    struct token_state {
        uint32_t claims, claims_below;
        uint32_t users; /* routers that its holder is in, or on its way to */
    } * states;         /* by token */
    VECTOR(struct token_request) waiting;
    bool changed;
};

/** Calls `grant` for each request that can be met; its token then has one user. */
void tokens_hand_out(struct token_arbiter *arbiter, void (*grant)(void *data, uint32_t asker),
                     void *data);

/** Gives the token back if this was its last user. */
void token_leave(struct token_arbiter *arbiter, uint32_t token);

#endif
