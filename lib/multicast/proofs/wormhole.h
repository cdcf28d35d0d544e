/* What wormhole switching asks of copy rules, beyond acyclic dependencies. */
#ifndef WEFT_MULTICAST_PROOFS_WORMHOLE_H
#define WEFT_MULTICAST_PROOFS_WORMHOLE_H

#include "multicast/rules.h"
#include "routing/proof/dependencies.h"

/** A worm of `group` that arrives on `channel`, leaves a copy, and goes on by hop number `next`.
 * The channel is WEFT_NONE at its source. */
struct passing_delivery {
    uint32_t channel, next, group;
};

static inline uint32_t hop_number(const dependencies *graph, weft_hop hop)
{
    return hop.channel * graph->vcs + hop.vc;
}

static inline uint32_t hop_count(const dependencies *graph)
{
    return graph->network->channel_count * graph->vcs;
}

/** Whether a rule leaves a copy at its router, by an ejection channel or by one that counts as
 * such. */
static inline bool rule_absorbs(const struct copy_rules *rules, const weft_network *network,
                                const struct copy_rule *rule, weft_hop next)
{
    return !rule->out_port ||
           (rules->absorbs_for_hosts && next.channel != WEFT_NONE &&
            is_router(network, rule->vertex) && !joins_routers(network, next.channel));
}

struct wormhole_check {
    const char *fault; /* the first condition that a rule breaks, as a sentence; or NULL */
    VECTOR(struct passing_delivery) deliveries; /* the caller's to free */
    bool *ejects;                               /* by hop: some worm leaves a copy at its far end */
    bool absorbed_for_hosts;

    const struct copy_rules *rules;
    unsigned unicast_vcs;
    const dependencies *graph;
    pool *memory;
    /* By hop, and after the hops by vertex. A vertex's input is its injection channel, and its
     * claim is on its ejection channels. */
    struct worm_input *inputs;
    struct token_claim *claims;
    /* The worm whose rules are being checked. `serial` counts the worms from 1. */
    uint32_t serial, group, worm, token;
};

weft_status wormhole_check_init(struct wormhole_check *check, const struct copy_rules *rules,
                                unsigned unicast_vcs, const dependencies *graph, pool *memory,
                                weft_error *error);

/** Checks a rule, and records any delivery that a worm makes on its way. A hop's channel is
 * WEFT_NONE at port 0. Test the pool's `failed` after the last. O(depth of the tokens). */
void wormhole_check_rule(struct wormhole_check *check, const struct copy_rule *rule, weft_hop held,
                         weft_hop next);

#endif
