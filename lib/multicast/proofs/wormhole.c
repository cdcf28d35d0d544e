/* A worm that branches holds one output while it waits for another, which no graph of dependencies
 * covers. It may therefore branch only with a token, and tokens are safe if:
 *
 * - a worm has one token, and keeps it from the input at which it takes it;
 * - the hops that it then takes are distinct, and on a class that unicast does not use;
 * - any other worm that takes one of those hops does so with a token that excludes this one;
 * - so does any that holds one of its ejection channels while it waits for something else.
 *
 * A holder then waits only for packets that have arrived and drain, so it finishes, and so every
 * worm that waits for a token gets it. */
#include "multicast/proofs/wormhole.h"

#include "base/error.h"
#include "multicast/proofs/prover.h"

const char *const token_assumptions[] = {
    "wormhole switching, with buffers of any size",
    "multicast has a VC class of its own, with its own buffers on every channel",
    "a worm takes its token at the first router that needs it, before it asks for any output there",
    "a token is granted only while no other worm holds it, one above it or one below it",
    "a worm keeps its token until its last flit has left the last router",
    "endpoints always consume what arrives",
    "arbitration is fair, for tokens too",
    NULL,
};

/* What the rules of worm `serial` do at an input. */
struct worm_input {
    uint32_t serial, token;
    uint32_t next; /* the number of the last hop that they copy to, or WEFT_NONE */
    bool forwards, delivers;
};

/* The deepest token with which a resource is used, or WEFT_NONE if it is used without one. */
struct token_claim {
    bool claimed;
    uint32_t token;
    uint32_t serial; /* of the last worm to take a hop with a token */
};

weft_status wormhole_check_init(struct wormhole_check *check, const struct copy_rules *rules,
                                unsigned unicast_vcs, const dependencies *graph, pool *memory,
                                weft_error *error)
{
    size_t count = (size_t)hop_count(graph) + graph->network->vertex_count;
    *check =
        (struct wormhole_check){.rules = rules, unicast_vcs, graph, memory, .group = WEFT_NONE};
    check->inputs = pool_new(memory, struct worm_input, count);
    check->ejects = pool_new(memory, bool, hop_count(graph));
    check->claims = pool_new(memory, struct token_claim, rules->token_parents ? count : 0);
    return memory->failed ? weft_out_of_memory(error) : WEFT_OK;
}

G_GNUC_NO_INLINE static void blame(struct wormhole_check *check, const struct copy_rule *rule,
                                   const char *deed, const char *reason)
{
    if (check->fault)
        return;
    g_autofree char *text =
        g_strdup_printf("group '%s' %s at '%s', %s", names_at(check->rules->groups, rule->group),
                        deed, weft_vertex_name(check->graph->network, rule->vertex), reason);
    check->fault = pool_string(check->memory, text);
}

static bool is_within(const uint32_t *parents, uint32_t token, uint32_t ancestor)
{
    while (token != WEFT_NONE && token != ancestor)
        token = parents[token];
    return token != WEFT_NONE;
}

/* Tokens exclude one another if they lie on one path to a root, so the deepest stands for all. */
static void claim(struct wormhole_check *check, const struct copy_rule *rule, uint32_t resource)
{
    const uint32_t *parents = check->rules->token_parents;
    struct token_claim *earlier = &check->claims[resource];
    if (!earlier->claimed || rule->token == earlier->token ||
        is_within(parents, rule->token, earlier->token))
        *earlier = (struct token_claim){true, rule->token, earlier->serial};
    else if (!is_within(parents, earlier->token, rule->token))
        blame(check, rule, "uses a channel",
              "which the holder of a token needs, without a token that excludes that one");
}

G_GNUC_NO_INLINE static void check_token(struct wormhole_check *check, const struct copy_rule *rule,
                                         weft_hop held, weft_hop next)
{
    const dependencies *graph = check->graph;
    if (rule->token == WEFT_NONE) {
        if (held.channel != WEFT_NONE)
            claim(check, rule, hop_number(graph, held));
        if (next.channel != WEFT_NONE)
            claim(check, rule, hop_number(graph, next));
        return;
    }
    if (check->token != WEFT_NONE && check->token != rule->token)
        blame(check, rule, "needs a second token", "while it holds its first");
    check->token = rule->token;
    if (!rule->out_port)
        claim(check, rule, hop_count(graph) + rule->vertex);
    if (next.channel == WEFT_NONE)
        return;
    uint32_t hop = hop_number(graph, next);
    if (next.vc < check->unicast_vcs)
        blame(check, rule, "holds a token", "where it takes a VC class that unicast uses");
    if (check->claims[hop].serial == check->serial)
        blame(check, rule, "takes a hop twice", "and so waits for itself");
    check->claims[hop].serial = check->serial;
    claim(check, rule, hop);
}

static void check_ejection_class(struct wormhole_check *check, const struct copy_rule *rule,
                                 weft_hop held)
{
    const struct copy_rules *rules = check->rules;
    if (rules->layout_count && !rules->layouts_are_guesses && rule->out_vc != WEFT_ANY &&
        rule->out_vc != rules->layouts->class_of[held.channel])
        blame(check, rule, "takes a class of ejection channel",
              "that is not the one for the channel on which it arrives");
}

void wormhole_check_rule(struct wormhole_check *check, const struct copy_rule *rule, weft_hop held,
                         weft_hop next)
{
    const dependencies *graph = check->graph;
    if (rule->group != check->group || rule->worm != check->worm) {
        check->serial++;
        check->group = rule->group;
        check->worm = rule->worm;
        check->token = WEFT_NONE;
    }
    bool injected = held.channel == WEFT_NONE, has_token = rule->token != WEFT_NONE;
    bool absorbs = rule_absorbs(check->rules, graph->network, rule, next);
    struct worm_input *input =
        &check->inputs[injected ? hop_count(graph) + rule->vertex : hop_number(graph, held)];
    if (input->serial != check->serial)
        *input = (struct worm_input){check->serial, rule->token, WEFT_NONE};
    if (input->token != rule->token)
        blame(check, rule, "has copies with and without its token", "which it must take first");
    if (input->forwards && !absorbs && !has_token)
        blame(check, rule, "branches", "where a worm holds one output while it waits for another");
    if (check->rules->token_parents)
        check_token(check, rule, held, next);
    if (!rule->out_port && !injected)
        check_ejection_class(check, rule, held);

    input->forwards |= !absorbs;
    input->delivers |= absorbs && (rule->out_port || !injected);
    check->absorbed_for_hosts |= absorbs && rule->out_port;
    if (absorbs && !injected)
        check->ejects[hop_number(graph, held)] = true;
    if (!absorbs && next.channel != WEFT_NONE)
        input->next = hop_number(graph, next);
    if (has_token || !input->delivers || input->next == WEFT_NONE)
        return;
    struct passing_delivery delivery = {held.channel, input->next, rule->group};
    check->memory->failed |= !vector_push(&check->deliveries, delivery);
    if (check->rules->token_parents)
        claim(check, rule, hop_count(graph) + rule->vertex);
}
