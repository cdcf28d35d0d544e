/* The proof that worms with tokens cannot deadlock under wormhole switching.
 *
 * On a class of their own they never wait for unicast, except for an ejection channel, whose holder
 * has arrived and drains. A worm that has its token asks only for channels down within that token's
 * routers. No other holder has any of those, and a worm without a token holds only channels up. So
 * holders finish. The others wait for a token or for a higher channel, and so finish in turn. */
#include "base/error.h"
#include "multicast/schemes/tiers.h"

/* Whether a router is among those of a token. */
static bool covers(const struct tokens *tokens, uint32_t token, const struct tiers *tiers,
                   uint32_t router)
{
    uint32_t at = tiers->token_of[router];
    while (at != WEFT_NONE && at != token)
        at = tokens->parents[at];
    return at != WEFT_NONE;
}

/* The condition that a worm breaks, or NULL. */
static const char *find_fault(const weft_multicast *plan, const struct tiers *tiers, size_t index)
{
    const weft_network *network = plan->network;
    const weft_worm *worm = &plan->worms.items[index];
    uint32_t token = plan->tokens->of_worm[index], turn = plan->tokens->taken_at[index];
    uint32_t at = worm->source, climb = 0;
    for (; climb < worm->hop_count && at != turn; climb++) {
        const weft_worm_hop *hop = &worm->hops[climb];
        uint32_t to = network->channels[hop->hop.channel].to;
        if (hop->after != (climb ? climb - 1 : WEFT_NONE) || (hop->delivers && to != turn))
            return "branches before it has its token";
        if (tiers->of[to] <= tiers->of[at])
            return "does not climb to its token";
        at = to;
    }
    for (uint32_t i = 0; i < worm->hop_count; i++) {
        const weft_worm_hop *hop = &worm->hops[i];
        const struct channel *c = &network->channels[hop->hop.channel];
        if (hop->hop.vc < unicast_vcs(plan->table))
            return "shares a VC class with unicast";
        if (i < climb)
            continue;
        if (climb && (hop->after == WEFT_NONE || hop->after < climb - 1))
            return "branches before it has its token";
        if (tiers->of[c->to] >= tiers->of[c->from])
            return "climbs while it has its token";
        if (!covers(plan->tokens, token, tiers, c->from) ||
            (is_router(network, c->to) && !covers(plan->tokens, token, tiers, c->to)))
            return "leaves the routers of its token";
    }
    return at == turn && covers(plan->tokens, token, tiers, turn) ? NULL : "never takes its token";
}

static const char *const token_assumptions[] = {
    "wormhole switching, with buffers of any size",
    "multicast has a VC class of its own, with its own buffers on every channel",
    "a worm takes its token at the router where it turns down, before it asks for any output there",
    "a token is granted only while no other worm holds it, one above it or one below it",
    "a worm keeps its token until its last flit has left the last router",
    "endpoints always consume what arrives",
    "arbitration is fair, for tokens too",
    NULL,
};

weft_status prove_tokens(weft_multicast *plan, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct tiers tiers;
    TRY(tiers_find(plan->network, &scratch, &tiers, error));
    plan->verdict.assumes = token_assumptions;
    plan->verdict.method = "worms that wait hold only channels up, and those with tokens use "
                           "disjoint channels down, on a class apart from unicast";
    for (size_t w = 0; w < plan->worms.count; w++) {
        const char *fault = find_fault(plan, &tiers, w);
        if (!fault)
            continue;
        plan->verdict.deadlock_free = WEFT_UNPROVEN;
        plan_refuse(plan, "the worm of group '%s' %s",
                    worm_group(plan, &plan->worms.items[w])->name, fault);
    }
    return WEFT_OK;
}
