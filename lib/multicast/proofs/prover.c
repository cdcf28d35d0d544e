/* Under cut-through switching a blocked packet lies whole in one buffer and its branches advance
 * independently. It then waits only as its rules say, so there is no deadlock if those dependencies
 * and unicast's form no cycle.
 *
 * Under wormhole switching the same holds of worms that never branch, once the graph also has the
 * ejection channels that they hold on their way. A worm that holds a token always finishes, as
 * wormhole.c shows, so its waits are left out. */
#include "multicast/proofs/prover.h"

#include "base/context.h"
#include "base/error.h"
#include "multicast/plan.h"
#include "multicast/proofs/wormhole.h"

typedef struct multicast_prover {
    const weft_table *table;
    const struct copy_rules *rules;
    multicast_proof *proof;
    ejection_graph graph;
    struct wormhole_check worms;
    unsigned lowest_vc; /* that a rule sends on */
    /* Rules of one input come in runs, and finding its channel takes a search. */
    uint32_t last_vertex, last_port, last_channel;
    uint32_t *place_of; /* by hop: its place in the cycle, plus one */
    pool memory;
} multicast_prover;

static void multicast_prover_clear(multicast_prover *p)
{
    ejection_graph_clear(&p->graph);
    pool_clear(&p->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(multicast_prover, multicast_prover_clear)

void multicast_proof_clear(multicast_proof *proof)
{
    g_free(proof->method);
    g_free(proof->cycle.items);
    g_free(proof->cycle_groups);
    *proof = (multicast_proof){0};
}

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
        dependencies_add(p->graph.hops, held, next);
}

/* A cycle of hops alone is looked for first, since no layout would cure it. */
static weft_status find_cycle(multicast_prover *p, weft_error *error)
{
    static const struct ejection_layout single_class = {1};
    const struct copy_rules *rules = p->rules;
    if (p->lowest_vc < unicast_vcs(p->table) || p->graph.deliveries.count)
        dependencies_add_all(p->graph.hops, p->table->proof.dependencies);
    TRY(ejection_graph_search(&p->graph, NULL, error));
    if (p->graph.cycle.count || !p->graph.deliveries.count || p->worms.fault)
        return WEFT_OK;
    size_t tried = 0;
    do {
        p->proof->layout = rules->layout_count ? &rules->layouts[tried] : &single_class;
        TRY(ejection_graph_search(&p->graph, p->proof->layout, error));
    } while (p->graph.cycle.count && ++tried < rules->layout_count);
    return WEFT_OK;
}

static void name_group(void *data, const struct copy_rule *rule)
{
    multicast_prover *p = data;
    weft_hop held = input_hop(p, rule), next = output_hop(p, rule);
    uint32_t place =
        held.channel == WEFT_NONE ? 0 : p->place_of[ejection_graph_number(&p->graph, held)];
    if (!place-- || (rule->out_port && next.channel == WEFT_NONE))
        return;
    uint32_t wanted = ejection_graph_after(&p->graph, place);
    if (!rule->out_port ? wanted >= p->graph.hop_count
                        : wanted == ejection_graph_number(&p->graph, next) &&
                              !dependencies_allow(p->table->proof.dependencies, held, next))
        p->proof->cycle_groups[place] = names_at(p->rules->groups, rule->group);
}

static weft_status name_cycle_groups(multicast_prover *p, weft_error *error)
{
    const ejection_graph *graph = &p->graph;
    const char **groups = p->proof->cycle_groups = g_try_new0(const char *, graph->cycle.count);
    p->place_of = pool_new(&p->memory, uint32_t, graph->hop_count);
    if (!groups || !p->place_of)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < graph->cycle.count; i++) {
        if (graph->cycle.items[i] < graph->hop_count)
            p->place_of[graph->cycle.items[i]] = i + 1;
        else
            groups[i] = names_at(p->rules->groups, ejection_graph_holder(graph, i));
    }
    return p->rules->visit(p->rules->source, name_group, p, error);
}

static void conclude(multicast_proof *proof, weft_proof verdict, const char *method)
{
    proof->deadlock_free = verdict;
    proof->method = g_strdup(method);
}

/* A packet with a choice may be able to leave a cycle. And a proof by escape channels records only
 * some of unicast's waits, so it says nothing of worms among them. */
static void judge(const multicast_prover *p)
{
    multicast_proof *proof = p->proof;
    const struct copy_rules *rules = p->rules;
    bool meets_unicast = p->lowest_vc < unicast_vcs(p->table), has_cycle = proof->cycle.count;
    if (has_cycle && meets_unicast && p->table->proof.verdict.adaptive)
        conclude(proof, WEFT_UNPROVEN,
                 "there is a cycle, which adaptive unicast may be able to leave");
    else if (has_cycle && rules->layouts_are_guesses && p->graph.classes > 1)
        conclude(proof, WEFT_UNPROVEN,
                 "each way tried of sharing out the ejection channels has a cycle");
    else if (has_cycle)
        conclude(proof, WEFT_REFUTED,
                 proof->layout
                     ? "worms that deliver on their way have a cycle through ejection channels"
                     : "the channel dependencies of multicast and unicast have a cycle");
    else if (p->worms.fault)
        conclude(proof, WEFT_UNPROVEN, p->worms.fault);
    else if (rules->wormhole && meets_unicast && p->table->proof.escape_ranks)
        conclude(proof, WEFT_UNPROVEN,
                 "unicast's proof by escape channels does not cover these worms");
    else if (rules->wormhole && rules->token_parents)
        conclude(proof, WEFT_PROVEN,
                 "worms branch only with a token that gives them their channels to themselves, and "
                 "all other dependencies are acyclic");
    else
        conclude(proof, WEFT_PROVEN,
                 "the channel dependencies of multicast and unicast together are acyclic");
}

weft_status multicast_prove(const weft_table *table, const struct copy_rules *rules,
                            bool name_groups, const weft_context *context, multicast_proof *proof,
                            weft_error *error)
{
    multicast_proof_clear(proof);
    if (rules->all_unicast || table->proof.verdict.deadlock_free != WEFT_PROVEN) {
        conclude(proof, table->proof.verdict.deadlock_free, table->proof.verdict.method);
        return WEFT_OK;
    }
    if (!context_progress(context, "proving multicast", 0))
        return weft_interrupted(error);
    g_auto(multicast_prover) p = {table, rules, proof, .lowest_vc = UINT_MAX,
                                  .last_vertex = WEFT_NONE};
    TRY(ejection_graph_init(&p.graph, table->network, rules->vcs, context, error));
    if (rules->wormhole)
        TRY(wormhole_check_init(&p.worms, rules, unicast_vcs(table), &p.graph, &p.memory, error));
    TRY(rules->visit(rules->source, add_waits, &p, error));
    if (p.memory.failed)
        return weft_out_of_memory(error);
    TRY(find_cycle(&p, error));
    for (size_t i = 0; i < p.graph.cycle.count; i++) {
        if (!vector_push(&proof->cycle, ejection_graph_resource(&p.graph, i)))
            return weft_out_of_memory(error);
    }
    if (name_groups && proof->cycle.count)
        TRY(name_cycle_groups(&p, error));
    judge(&p);
    return WEFT_OK;
}
