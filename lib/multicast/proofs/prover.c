/* Under cut-through switching a blocked packet lies whole in one buffer and its branches advance
 * independently. It then waits only as its rules say, so there is no deadlock if those dependencies
 * and unicast's form no cycle.
 *
 * Under wormhole switching the same holds of worms that never branch, once the graph also has the
 * ejection channels that they hold on their way. A worm that holds a token always finishes, as
 * wormhole.c shows, so its waits are left out.
 *
 * Where worms leave copies with hosts, the channels to a router's hosts and its ejection channels
 * count as one. They are taken in order, so a chain of waits among them ends at a packet that
 * drains, or at a worm that waits for its next hop. */
#include "multicast/proofs/prover.h"

#include "base/context.h"
#include "base/error.h"
#include "multicast/plan.h"
#include "multicast/proofs/wormhole.h"

typedef struct multicast_prover {
    const weft_table *table;
    const struct copy_rules *rules;
    struct multicast_proof *proof;
    pool *owner; /* of the proof */
    dependencies *graph;
    struct wormhole_check worms;
    unsigned lowest_vc; /* that a rule sends on */
    /* Rules of one input come in runs, and finding its channel takes a search. */
    uint32_t last_vertex, last_port, last_channel;
    /* Of the last search. The hops keep their numbers, and the ejection channels follow, by vertex
     * and class. `holders` is by hop and class: a group, plus one, that holds that class and wants
     * the hop. */
    uint32_t hops, classes, *holders;
    wait_cycle cycle;
    uint32_t *place_of; /* by hop: its place in the cycle, plus one */
    pool memory;
} multicast_prover;

static void multicast_prover_clear(multicast_prover *p)
{
    dependencies_destroy(p->graph);
    g_free(p->worms.deliveries.items);
    g_free(p->cycle.items);
    pool_clear(&p->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(multicast_prover, multicast_prover_clear)

static inline weft_hop input_hop(multicast_prover *p, const struct copy_rule *rule)
{
    if (rule->vertex != p->last_vertex || rule->in_port != p->last_port) {
        p->last_vertex = rule->vertex;
        p->last_port = rule->in_port;
        p->last_channel = channel_into_port(p->table->network, rule->vertex, rule->in_port);
    }
    return (weft_hop){p->last_channel, rule->in_vc};
}

static inline weft_hop output_hop(const multicast_prover *p, const struct copy_rule *rule)
{
    return (weft_hop){channel_from_port(p->table->network, rule->vertex, rule->out_port),
                      rule->out_vc};
}

static void add_waits(void *data, const struct copy_rule *rule)
{
    multicast_prover *p = data;
    weft_hop held = input_hop(p, rule), next = output_hop(p, rule);
    if (next.channel != WEFT_NONE)
        p->lowest_vc = MIN(p->lowest_vc, next.vc);
    if (p->rules->wormhole) {
        wormhole_check_rule(&p->worms, rule, held, next);
        if (rule->token != WEFT_NONE)
            return;
    }
    if (held.channel != WEFT_NONE && next.channel != WEFT_NONE)
        dependencies_add(p->graph, held, next);
}

static unsigned class_after(const multicast_prover *p, uint32_t channel)
{
    return p->classes > 1 ? p->proof->layout->class_of[channel] : 0;
}

static uint32_t *holder_of(const multicast_prover *p, uint32_t wanted, unsigned class)
{
    return &p->holders[(size_t)wanted * p->classes + class];
}

static weft_resource resource_of(const multicast_prover *p, uint32_t number)
{
    uint32_t vcs = p->graph->vcs, index = number - p->hops;
    if (number >= p->hops)
        return (weft_resource){{WEFT_NONE}, index / p->classes, index % p->classes};
    weft_hop hop = {number / vcs, number % vcs};
    return (weft_resource){hop, p->graph->network->channels[hop.channel].from, WEFT_NONE};
}

/* A hop waits for the hops that can follow it, and last for the ejection channel of its class at
 * its far end, if a packet can leave there. That in turn waits for the hops by which a worm goes on
 * after delivering. */
static uint32_t next_resource(const void *data, uint32_t resource, uint32_t *position)
{
    const multicast_prover *p = data;
    const weft_network *network = p->graph->network;
    uint32_t vcs = p->graph->vcs;
    if (resource >= p->hops) {
        weft_resource held = resource_of(p, resource);
        while (*position < out_degree(network, held.vertex) * vcs) {
            uint32_t hop = network->out_first[held.vertex] * vcs + (*position)++;
            if (*holder_of(p, hop, held.ejection))
                return hop;
        }
        return WEFT_NONE;
    }
    if (*position == UINT32_MAX)
        return WEFT_NONE;
    uint32_t next = dependencies_next(p->graph, resource, position), channel = resource / vcs;
    if (next != WEFT_NONE)
        return next;
    *position = UINT32_MAX;
    if (resource % vcs >= unicast_vcs(p->table) && !p->worms.ejects[resource])
        return WEFT_NONE;
    return p->hops + network->channels[channel].to * p->classes + class_after(p, channel);
}

static weft_status search_layout(multicast_prover *p, weft_error *error)
{
    p->classes = p->proof->layout->classes;
    p->holders = pool_new(&p->memory, uint32_t, (size_t)p->hops * p->classes);
    if (!p->holders)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < p->worms.deliveries.count; i++) {
        struct passing_delivery delivery = p->worms.deliveries.items[i];
        *holder_of(p, delivery.next, class_after(p, delivery.channel)) = delivery.group + 1;
    }
    uint32_t count = p->hops + p->graph->network->vertex_count * p->classes;
    return cycle_find(&(struct wait_graph){count, next_resource, p}, &p->cycle, error);
}

/* A cycle of hops alone is looked for first, since no layout would cure it. */
static weft_status find_cycle(multicast_prover *p, weft_error *error)
{
    static const struct ejection_layout single_class = {1};
    const struct copy_rules *rules = p->rules;
    if (p->lowest_vc < unicast_vcs(p->table) || p->worms.deliveries.count)
        dependencies_add_all(p->graph, p->table->proof.dependencies);
    struct wait_graph hops_alone = dependencies_as_waits(p->graph);
    TRY(cycle_find(&hops_alone, &p->cycle, error));
    if (p->cycle.count || !p->worms.deliveries.count || p->worms.fault)
        return WEFT_OK;
    size_t tried = 0;
    do {
        p->proof->layout = rules->layout_count ? &rules->layouts[tried] : &single_class;
        TRY(search_layout(p, error));
    } while (p->cycle.count && ++tried < rules->layout_count);
    return WEFT_OK;
}

static void name_group(void *data, const struct copy_rule *rule)
{
    multicast_prover *p = data;
    weft_hop held = input_hop(p, rule), next = output_hop(p, rule);
    uint32_t place = held.channel == WEFT_NONE ? 0 : p->place_of[hop_number(p->graph, held)];
    if (!place-- || (rule->out_port && next.channel == WEFT_NONE))
        return;
    uint32_t wanted = p->cycle.items[(place + 1) % p->cycle.count];
    if (rule_absorbs(p->rules, p->table->network, rule, next)
            ? wanted >= p->hops
            : wanted == hop_number(p->graph, next) &&
                  !dependencies_allow(p->table->proof.dependencies, held, next))
        p->proof->cycle_groups[place] = names_at(p->rules->groups, rule->group);
}

static weft_status name_cycle_groups(multicast_prover *p, weft_error *error)
{
    const char **groups = p->proof->cycle_groups = pool_new(p->owner, const char *, p->cycle.count);
    p->place_of = pool_new(&p->memory, uint32_t, p->hops);
    if (!groups || !p->place_of)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < p->cycle.count; i++) {
        if (p->cycle.items[i] < p->hops)
            p->place_of[p->cycle.items[i]] = i + 1;
        else
            groups[i] =
                names_at(p->rules->groups, *holder_of(p, p->cycle.items[(i + 1) % p->cycle.count],
                                                      resource_of(p, p->cycle.items[i]).ejection) -
                                               1);
    }
    return p->rules->visit(p->rules->source, name_group, p, error);
}

static void conclude(struct multicast_proof *proof, weft_proof verdict, const char *method)
{
    proof->deadlock_free = verdict;
    proof->method = method;
}

/* A packet with a choice may be able to leave a cycle. And a proof by escape channels records only
 * some of unicast's waits, so it says nothing of worms among them. */
static void judge(const multicast_prover *p)
{
    struct multicast_proof *proof = p->proof;
    const struct copy_rules *rules = p->rules;
    bool meets_unicast = p->lowest_vc < unicast_vcs(p->table), has_cycle = proof->cycle;
    if (has_cycle && meets_unicast && p->table->proof.verdict.adaptive)
        conclude(proof, WEFT_UNPROVEN,
                 "there is a cycle, which adaptive unicast may be able to leave");
    else if (has_cycle && rules->layouts_are_guesses && p->classes > 1)
        conclude(proof, WEFT_UNPROVEN,
                 "each way tried of sharing out the ejection channels has a cycle");
    else if (has_cycle && proof->layout && p->worms.absorbed_for_hosts)
        conclude(proof, WEFT_UNPROVEN,
                 "there is a cycle if the channels to each router's hosts count as one");
    else if (has_cycle)
        conclude(proof, WEFT_REFUTED,
                 proof->layout
                     ? "worms that deliver on their way have a cycle through ejection channels"
                     : "the channel dependencies of multicast and unicast have a cycle");
    else if (p->worms.fault)
        conclude(proof, WEFT_UNPROVEN, pool_string(p->owner, p->worms.fault));
    else if (!rules->wormhole && rules->token_parents)
        conclude(proof, WEFT_UNPROVEN,
                 "packets wait for tokens, which are proven safe only under wormhole switching");
    else if (rules->wormhole && meets_unicast && p->table->proof.escape_ranks)
        conclude(proof, WEFT_UNPROVEN,
                 "unicast's proof by escape channels does not cover these worms");
    else if (rules->token_parents)
        conclude(proof, WEFT_PROVEN,
                 "worms branch only with a token that gives them their channels to themselves, and "
                 "all other dependencies are acyclic");
    else
        conclude(proof, WEFT_PROVEN,
                 "the channel dependencies of multicast and unicast together are acyclic");
}

weft_status multicast_prove(const weft_table *table, const struct copy_rules *rules,
                            bool name_groups, const weft_context *context, pool *owner,
                            struct multicast_proof *proof, weft_error *error)
{
    *proof = (struct multicast_proof){0};
    if (rules->all_unicast || table->proof.verdict.deadlock_free != WEFT_PROVEN) {
        conclude(proof, table->proof.verdict.deadlock_free,
                 pool_string(owner, table->proof.verdict.method));
        return owner->failed ? weft_out_of_memory(error) : WEFT_OK;
    }
    if (!context_progress(context, "proving multicast", 0))
        return weft_interrupted(error);
    g_auto(multicast_prover) p = {
        table, rules, proof, owner, .lowest_vc = UINT_MAX, .last_vertex = WEFT_NONE};
    TRY(dependencies_create(table->network, rules->vcs, NULL, context, &p.graph, error));
    p.hops = hop_count(p.graph);
    if (rules->wormhole)
        TRY(wormhole_check_init(&p.worms, rules, unicast_vcs(table), p.graph, &p.memory, error));
    TRY(rules->visit(rules->source, add_waits, &p, error));
    if (p.memory.failed)
        return weft_out_of_memory(error);
    TRY(find_cycle(&p, error));
    proof->cycle_length = p.cycle.count;
    if (p.cycle.count && !(proof->cycle = pool_new(owner, weft_resource, p.cycle.count)))
        return weft_out_of_memory(error);
    for (size_t i = 0; i < p.cycle.count; i++)
        proof->cycle[i] = resource_of(&p, p.cycle.items[i]);
    if (name_groups && proof->cycle)
        TRY(name_cycle_groups(&p, error));
    judge(&p);
    return owner->failed ? weft_out_of_memory(error) : WEFT_OK;
}
