/* The order of the stages. Advancing goes on while it changes anything, and then a withdrawal makes
 * room. The last resort withdraws all that is pending, which leaves a part of the table before and
 * is followed by a part of the goal, so it is always safe. */
#include "routing/repair/stages.h"

#include "base/context.h"
#include "base/error.h"
#include "routing/repair/levels.h"

void stage_planner_clear(stage_planner *p)
{
    for (size_t i = 0; i < p->stage_count; i++)
        weft_table_destroy(p->stages[i]);
    weft_table_destroy(p->next);
    trace_clear(&p->goal_routes);
    mixture_clear(&p->mixed);
    acyclic_clear(&p->graph);
    g_free(p->pending.items);
    g_free(p->ways.items);
    g_free(p->undo_log.items);
    pool_clear(&p->memory);
}

size_t push_ways(stage_planner *p, struct packet_position at)
{
    size_t first = p->ways.count;
    struct choices ways = routing_choices(&p->mixed.function, at.vertex, at.in_port,
                                          (struct packet_header){p->address, at.held.vc});
    for (size_t i = 0; i < ways.count; i++)
        p->exhausted |= !vector_push(
            &p->ways, choice_hop(p->network, at.vertex, ways.cases[i].out, at.held.vc));
    return first;
}

weft_status set_next_entry(stage_planner *p, uint32_t vertex, const weft_table *source,
                           weft_error *error)
{
    if (source)
        return table_copy_entry(p->next, p->address, source, p->address, vertex, error);
    dense_table *next = table_dense(p->next);
    uint32_t entry = 0;
    if (p->levelled)
        TRY(intern_levelled(p->next, vertex, p->address, 0, p->previous, &entry, error));
    dense_set(next, p->address, next->slot_of[vertex], entry);
    return WEFT_OK;
}

bool take_turn(stage_planner *p, weft_hop held, weft_hop next, bool remember_refusal)
{
    if (held.channel == WEFT_NONE || dependencies_allow(p->graph.edges, held, next))
        return true;
    if (!acyclic_add(&p->graph, held, next, remember_refusal))
        return false;
    p->exhausted |= !vector_push(&p->undo_log, (struct planner_undo){WEFT_NONE, 0, held, next});
    return true;
}

static void list_pending(stage_planner *p, uint32_t vertex)
{
    if ((p->vertex_flags[vertex] & (IS_PENDING | IS_LISTED)) == IS_PENDING)
        p->exhausted |= !vector_push(&p->pending, vertex);
    p->vertex_flags[vertex] |= IS_LISTED;
}

static weft_status find_pending(stage_planner *p, weft_error *error)
{
    const dense_table *layout = table_dense(p->next);
    const struct slot *end = layout->slots + layout->slot_count;
    bool any = false;
    p->pending.count = 0;
    for (const struct slot *s = layout->slots; s < end; s++) {
        bool differs = !p->network->vertices[s->vertex].failed &&
                       table_entries_differ(p->now, p->goal, p->address, s->vertex);
        p->vertex_flags[s->vertex] = differs ? IS_PENDING : 0;
        any |= differs;
    }
    if (!any)
        return WEFT_OK;
    const trace *routes = &p->goal_routes;
    TRY(trace_address(&p->goal_routes, p->address, error));
    for (size_t i = 0; i < routes->order.count; i++) {
        uint32_t state = routes->order.items[i], vertex = routes->states.items[state].vertex;
        FOR_EACH_ARC (arc, routes, state) {
            if (arc->next != WEFT_NONE && arc->next != ARRIVED &&
                p->vertex_flags[routes->states.items[arc->next].vertex] &
                    (IS_PENDING | LEADS_TO_PENDING))
                p->vertex_flags[vertex] |= LEADS_TO_PENDING;
        }
        list_pending(p, vertex);
    }
    for (const struct slot *s = layout->slots; s < end; s++)
        list_pending(p, s->vertex);
    return WEFT_OK;
}

/* Whether `wider` is `rule` with more alternatives, none of them an escape and each beside one. */
static bool has_same_escapes(const struct rule *rule, const struct rule *wider)
{
    const struct rule_case *own = rule->cases, *end = own + rule->count;
    for (const struct rule_case *c = wider->cases; c < wider->cases + wider->count; c++) {
        if (own < end && rules_equal(&(struct rule){own, 1}, &(struct rule){c, 1})) {
            own++;
            continue;
        }
        bool beside_escape = false;
        for (const struct rule_case *other = rule->cases; other < end; other++)
            beside_escape |= other->out.escape && case_input(other) == case_input(c);
        if (c->out.escape || !beside_escape)
            return false;
    }
    return own == end;
}

/* An entry that is a part of the goal's, with all its escapes, need not go. Nor need one that is so
 * without its dead alternatives. */
static weft_status withdraw_pending(stage_planner *p, weft_error *error)
{
    for (size_t i = 0; i < p->pending.count; i++) {
        uint32_t vertex = p->pending.items[i];
        TRY(table_prune_entry(p->next, p->address, vertex, error));
        if (!has_same_escapes(dense_rule_at(table_dense(p->next), vertex, p->address),
                              dense_rule_at(table_dense(p->goal), vertex, p->address)))
            TRY(set_next_entry(p, vertex, NULL, error));
    }
    return WEFT_OK;
}

static weft_status complete_pending(stage_planner *p, weft_error *error)
{
    for (size_t i = 0; i < p->pending.count; i++)
        TRY(set_next_entry(p, p->pending.items[i], p->goal, error));
    return WEFT_OK;
}

/* The stages have rules wherever either table has. */
static weft_status copy_for_stage(stage_planner *p, weft_error *error)
{
    const bool *has_rules = p->mixed.function.has_rules;
    if (!memcmp(has_rules, p->now->function->has_rules, p->network->vertex_count))
        return table_copy(p->now, p->context, &p->next, error);
    TRY(table_create(p->network, has_rules, p->context, &p->next, error));
    for (uint32_t a = 0; a < p->network->address_count; a++)
        TRY(table_copy_address(p->next, a, p->now, a, error));
    return WEFT_OK;
}

typedef weft_status stage_step(stage_planner *p, weft_error *error);

static weft_status plan_address(stage_planner *p, stage_step *step, weft_error *error)
{
    TRY(find_pending(p, error));
    p->settled[p->address] = !p->pending.count;
    if (!p->pending.count)
        return WEFT_OK;
    p->turn++;
    p->search++;
    p->undo_log.count = 0;
    TRY(step(p, error));
    for (size_t i = 0; i < p->pending.count; i++) {
        p->changes += table_entries_differ(p->now, p->next, p->address, p->pending.items[i]);
        p->left += table_entries_differ(p->goal, p->next, p->address, p->pending.items[i]);
    }
    return p->exhausted || p->mixed.exhausted ? weft_out_of_memory(error) : WEFT_OK;
}

/* A stage that changes nothing, or that is the goal, is not kept. */
static weft_status make_stage(stage_planner *p, stage_step *prepare, stage_step *step,
                              weft_error *error)
{
    uint32_t count = p->network->address_count;
    TRY(copy_for_stage(p, error));
    p->mixed.from = p->now->function;
    p->mixed.to = p->next->function;
    p->changes = p->left = 0;
    acyclic_clear(&p->graph);
    p->graph = (acyclic_graph){0};
    if (prepare)
        TRY(prepare(p, error));
    for (p->address = 0; p->address < count; p->address++) {
        if (!context_progress(p->context, "planning stages", (double)p->address / count))
            return weft_interrupted(error);
        if (!p->settled[p->address])
            TRY(plan_address(p, step, error));
    }
    if (p->changes && p->left) {
        TRY(table_check(p->next, p->context, error));
        p->now = p->stages[p->stage_count++] = g_steal_pointer(&p->next);
    }
    g_clear_pointer(&p->next, weft_table_destroy);
    return WEFT_OK;
}

static weft_status prepare_planner(stage_planner *p, weft_error *error)
{
    const weft_network *network = p->network;
    p->now = p->previous;
    p->covers_rest = p->previous->proof.verdict.all_deadlock_free == WEFT_PROVEN &&
                     p->goal->proof.verdict.all_deadlock_free == WEFT_PROVEN;
    p->starts_safe = p->previous->proof.verdict.deadlock_free == WEFT_PROVEN;
    TRY(mixture_prepare(&p->mixed, p->previous->function, p->goal->function, false, error));
    p->vcs = p->mixed.function.vc_limit;
    TRY(starts_find(&p->mixed.function, &p->memory, &p->starts, error));
    p->settled = pool_new(&p->memory, bool, network->address_count);
    p->vertex_flags = pool_new(&p->memory, uint8_t, network->vertex_count);
    p->start_traits = pool_new(&p->memory, uint8_t, p->starts.count);
    p->notes = pool_new(&p->memory, struct hop_note, (size_t)network->channel_count * p->vcs);
    if (p->memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t a = 0; a < network->address_count; a++)
        p->settled[a] = network->addresses[a].failed;
    return trace_prepare(&p->goal_routes, p->goal->function, error);
}

weft_status plan_one_advance(stage_planner *p, weft_error *error)
{
    TRY(prepare_planner(p, error));
    p->covers_rest = p->previous->proof.verdict.all_deadlock_free == WEFT_PROVEN;
    return make_stage(p, advance_prepare, advance_address, error);
}

weft_status plan_stages(stage_planner *p, bool spare_pairs, weft_error *error)
{
    TRY(prepare_planner(p, error));
    bool stuck = !proof_is_acyclic(&p->previous->proof);
    while (proof_is_acyclic(&p->goal->proof) && p->stage_count + 2 < MOST_STAGES) {
        uint64_t lost = p->now->proof.verdict.unreachable;
        TRY(stuck ? make_stage(p, withdraw_prepare, withdraw_address, error)
                  : make_stage(p, advance_prepare, advance_address, error));
        bool too_slow =
            !stuck && p->changes && p->changes * (MOST_STAGES - p->stage_count) < p->left;
        if (!p->left || (spare_pairs && (too_slow || p->now->proof.verdict.unreachable > lost)))
            return WEFT_OK;
        if (stuck && (!p->changes || !proof_is_acyclic(&p->now->proof)))
            break;
        stuck = !p->changes;
    }
    TRY(make_stage(p, NULL, withdraw_pending, error));
    /* If all that went was dead, the goal's proof covers the previous table too. */
    p->starts_safe |= !p->left && !p->stage_count;
    return make_stage(p, NULL, complete_pending, error);
}
