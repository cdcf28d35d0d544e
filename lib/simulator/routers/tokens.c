#include "simulator/routers/tokens.h"

static void claim(struct token_arbiter *arbiter, uint32_t token, int change)
{
    arbiter->states[token].claims += change;
    while ((token = arbiter->forest->parents[token]) != WEFT_NONE)
        arbiter->states[token].claims_below += change;
}

static bool is_unclaimed(const struct token_arbiter *arbiter, uint32_t token)
{
    bool unclaimed = !arbiter->states[token].claims_below;
    for (; unclaimed && token != WEFT_NONE; token = arbiter->forest->parents[token])
        unclaimed = !arbiter->states[token].claims;
    return unclaimed;
}

/* A request that must wait stands in the way of later ones too, so that none starves. */
void tokens_hand_out(struct token_arbiter *arbiter, void (*grant)(void *data, uint32_t asker),
                     void *data)
{
    size_t kept = 0;
    for (size_t i = 0; i < arbiter->waiting.count; i++) {
        struct token_request request = arbiter->waiting.items[i];
        if (is_unclaimed(arbiter, request.token)) {
            arbiter->states[request.token].users = 1;
            grant(data, request.asker);
        } else {
            arbiter->waiting.items[kept++] = request;
        }
        claim(arbiter, request.token, 1);
    }
    arbiter->waiting.count = kept;
    for (size_t i = 0; i < kept; i++)
        claim(arbiter, arbiter->waiting.items[i].token, -1);
    arbiter->changed = false;
}

void token_leave(struct token_arbiter *arbiter, uint32_t token)
{
    if (--arbiter->states[token].users)
        return;
    claim(arbiter, token, -1);
    arbiter->changed = true;
}
