/* A transition: the planner's stages, judged by the checker. It follows every route through each
 * step's mixture, which proves the step and counts the routes that it may interrupt. */
#include "base/context.h"
#include "base/error.h"
#include "routing/repair/levels.h"
#include "routing/repair/stages.h"

enum {
    /* To a bridge, to new levels, and on to the goal. */
    MOST_STEPS = 2 * MOST_STAGES + 1
};

typedef struct table_sequence {
    const weft_context *context;
    bool spare_pairs, levelled, covers_rest;
    const weft_table *tables[MOST_STEPS + 1]; /* the previous one, and then the stages */
    size_t step_count, refresh_after;
    bool starts_safe, given_up;
    GPtrArray *made; /* owns the tables that are not the caller's */
} table_sequence;

typedef struct transition_proof {
    const table_sequence *plan;
    const weft_table *const *tables;
    size_t step_count;
    mixture_check steps[MOST_STEPS];
    trace before;
    uint32_t *arrived; /* by sender: the address plus one, while its route is not interrupted */
    weft_transition *result;
} transition_proof;

static void transition_proof_clear(transition_proof *t)
{
    for (size_t i = 0; i < t->step_count; i++)
        mixture_check_clear(&t->steps[i]);
    trace_clear(&t->before);
    g_free(t->arrived);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(transition_proof, transition_proof_clear)

static weft_status note_arrivals(transition_proof *t, uint32_t address, weft_error *error)
{
    const trace *routes = &t->before;
    TRY(trace_address(&t->before, address, error));
    for (size_t i = 0; i < routes->starts.count; i++) {
        const struct trace_start *start = &routes->starts.items[i];
        bool arrives = routes->states.items[start->state].lost_at == WEFT_NONE;
        for (uint32_t s = 0; arrives && s < start->sender_count; s++)
            t->arrived[routes->sources->senders[start->first_sender + s].vertex] = address + 1;
    }
    t->arrived[routes->network->addresses[address].vertex] = 0;
    return WEFT_OK;
}

static void count_losses(transition_proof *t, const trace *routes)
{
    for (size_t i = 0; i < routes->starts.count; i++) {
        const struct trace_start *start = &routes->starts.items[i];
        bool lost = routes->states.items[start->state].lost_at != WEFT_NONE;
        bool pair =
            i < routes->endpoint_starts && routes->address < routes->network->endpoint_limit;
        for (uint32_t s = 0; lost && s < start->sender_count; s++) {
            uint32_t *mark = &t->arrived[routes->sources->senders[start->first_sender + s].vertex];
            if (*mark != routes->address + 1)
                continue;
            *mark = 0;
            ++*(pair ? &t->result->interrupted_pairs : &t->result->interrupted_others);
        }
    }
}

/* Either table may lack rules at a host where the other has some. */
static bool step_changes(const transition_proof *t, size_t step, uint32_t address)
{
    const weft_table *from = t->tables[step], *to = t->tables[step + 1];
    return table_changes_for(from, to, address) ||
           (table_dense(from)->slot_count > table_dense(to)->slot_count &&
            table_changes_for(to, from, address));
}

static weft_status follow_address(transition_proof *t, uint32_t address, weft_error *error)
{
    bool noted = false;
    for (size_t i = 0; i < t->step_count; i++) {
        if (!step_changes(t, i, address))
            continue;
        if (!noted)
            TRY(note_arrivals(t, address, error));
        noted = true;
        TRY(mixture_check_address(&t->steps[i], address, error));
        count_losses(t, &t->steps[i].routes);
    }
    return WEFT_OK;
}

/* The planner leaves a table with a cycle only by withdrawing entries, and reaches one only by
 * adding them. Such a step offers no way that this table lacks, so it is as safe as the table. */
static bool rests_on_table(const transition_proof *t, size_t step)
{
    return !proof_is_acyclic(&t->tables[step]->proof) ||
           !proof_is_acyclic(&t->tables[step + 1]->proof) || (!step && !t->plan->starts_safe);
}

static weft_status prove(transition_proof *t, weft_error *error)
{
    const table_sequence *p = t->plan;
    const weft_network *network = t->tables[0]->network;
    uint32_t count = network->address_count;
    if (!(t->arrived = g_try_new0(uint32_t, network->vertex_count)))
        return weft_out_of_memory(error);
    TRY(trace_prepare(&t->before, t->tables[0]->function, error));
    for (size_t i = 0; i < t->step_count; i++) {
        mixture_check *step = &t->steps[i];
        step->covers_rest = p->covers_rest;
        TRY(mixture_check_prepare(step, t->tables[i], t->tables[i + 1], p->levelled, error));
        TRY(table_dependencies(t->tables[i + 1], step->mixed.function.vc_limit, p->covers_rest,
                               p->context, &step->graph, error));
    }
    for (uint32_t a = 0; a < count; a++) {
        if (!context_progress(p->context, "checking stages", (double)a / count))
            return weft_interrupted(error);
        TRY(follow_address(t, a, error));
    }
    for (size_t i = 0; i < t->step_count; i++) {
        mixture_check *step = &t->steps[i];
        if (!step->hazard.count)
            TRY(dependencies_find_cycle(step->graph, &step->hazard, error));
        if (step->hazard.count && !rests_on_table(t, i))
            return weft_fail(error, WEFT_INFEASIBLE,
                             "stage %zu of the transition failed its check" REMEDY
                             "route without --previous, and load the tables while nothing is sent",
                             i + 1);
    }
    return WEFT_OK;
}

static const weft_table *keep(table_sequence *s, weft_table **table)
{
    g_ptr_array_add(s->made, *table);
    return g_steal_pointer(table);
}

/* Appends the stages from the last table to one with the same levels, and that table. */
static weft_status change_ports(table_sequence *s, const weft_table *goal, weft_error *error)
{
    g_auto(stage_planner) plan = {goal->network, s->context, s->tables[s->step_count], goal,
                                  s->levelled};
    TRY(plan_stages(&plan, s->spare_pairs, error));
    s->given_up |= plan.left > 0;
    if (!s->step_count)
        s->starts_safe = plan.starts_safe;
    for (size_t i = 0; i < plan.stage_count; i++)
        s->tables[++s->step_count] = keep(s, &plan.stages[i]);
    s->tables[++s->step_count] = goal;
    return WEFT_OK;
}

static bool tables_differ(const weft_table *a, const weft_table *b)
{
    for (uint32_t address = 0; address < a->network->address_count; address++) {
        if (table_changes_for(a, b, address) || table_changes_for(b, a, address))
            return true;
    }
    return false;
}

/* No step changes both ports and levels. The mixture of the bridge's two tables gives every sender
 * either level, so it is proven like any other step. */
static weft_status change_levels(table_sequence *s, const weft_table *goal, weft_error *error)
{
    g_autoptr(weft_table) before = NULL, after = NULL;
    TRY(find_bridge(s->tables[0], goal, s->covers_rest, s->context, &before, &after, error));
    if (tables_differ(s->tables[0], before))
        TRY(change_ports(s, keep(s, &before), error));
    bool goes_on = tables_differ(after, goal);
    s->tables[++s->step_count] = goes_on ? keep(s, &after) : goal;
    s->refresh_after = s->step_count;
    return goes_on && !s->given_up ? change_ports(s, goal, error) : WEFT_OK;
}

static weft_status plan_sequence(table_sequence *s, const weft_table *table, weft_error *error)
{
    g_autoptr(weft_table) from = NULL, to = NULL, kept = NULL;
    TRY(level_both(s->tables[0], table, s->context, &from, &to, error));
    s->levelled = from;
    if (s->levelled) {
        s->tables[0] = keep(s, &from);
        table = keep(s, &to);
    }
    const weft_verdict *old = &s->tables[0]->proof.verdict;
    s->starts_safe = old->deadlock_free == WEFT_PROVEN;
    s->covers_rest = old->all_deadlock_free == WEFT_PROVEN &&
                     table->proof.verdict.all_deadlock_free == WEFT_PROVEN;
    if (!s->levelled)
        return change_ports(s, table, error);
    if (levels_change(s->tables[0], table))
        return change_levels(s, table, error);
    /* The senders for which the goal has no route keep their levels too. */
    TRY(table_with_levels(table, s->tables[0], s->context, &kept, error));
    return change_ports(s, keep(s, &kept), error);
}

static void hand_over(table_sequence *s, const weft_table *table, weft_transition *transition)
{
    for (size_t i = 0; i <= s->step_count; i++) {
        const weft_table *t = s->tables[i];
        transition->vcs =
            MAX(transition->vcs, s->levelled ? t->function->vc_limit : t->proof.verdict.vcs);
    }
    for (size_t i = 1; i < s->step_count; i++) {
        guint place = 0;
        g_ptr_array_find(s->made, s->tables[i], &place);
        weft_table *stage = g_ptr_array_steal_index_fast(s->made, place);
        stage->is_stage = true;
        stage->engine = "repair";
        stage->reason = g_strdup_printf("stage %zu of a transition", i);
        stage->design = table->design;
    }
    s->tables[s->step_count] = table;
    transition->stages = g_memdup2(s->tables + 1, s->step_count * sizeof(weft_table *));
    transition->stage_count = s->step_count;
    transition->starts_safe = s->starts_safe;
    transition->refresh_after = s->refresh_after;
}

weft_status transition_plan(const weft_table *previous, const weft_table *table, bool spare_pairs,
                            const weft_context *context, weft_transition **transition,
                            weft_error *error)
{
    *transition = NULL;
    g_autoptr(GPtrArray) tables =
        g_ptr_array_new_with_free_func((GDestroyNotify)weft_table_destroy);
    table_sequence plan = {context, spare_pairs, .tables = {previous}, .made = tables};
    TRY(plan_sequence(&plan, table, error));
    if (plan.given_up)
        return WEFT_OK;
    g_autoptr(weft_transition) made = g_new0(weft_transition, 1);
    g_auto(transition_proof) proof = {&plan, plan.tables, plan.step_count, .result = made};
    TRY(prove(&proof, error));
    if (spare_pairs && made->interrupted_pairs)
        return WEFT_OK;
    hand_over(&plan, table, made);
    *transition = g_steal_pointer(&made);
    return WEFT_OK;
}

weft_status weft_plan_transition(const weft_table *previous, const weft_table *table,
                                 const weft_context *context, weft_transition **transition,
                                 weft_error *error)
{
    TRY(table_require_plain(table, "a transition cannot", error));
    TRY(table_require_plain(previous, "a transition cannot", error));
    if (previous->network != table->network)
        return weft_fail(error, WEFT_INVALID,
                         "the tables are for different networks" REMEDY "open both on the new one");
    if (table->proof.verdict.deadlock_free != WEFT_PROVEN)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "there is no safe way to a table that is not proven free of deadlock");
    return transition_plan(previous, table, false, context, transition, error);
}

void weft_transition_destroy(weft_transition *transition)
{
    if (!transition)
        return;
    for (size_t i = 0; i + 1 < transition->stage_count; i++)
        weft_table_destroy((weft_table *)transition->stages[i]);
    g_free((void *)transition->stages);
    g_free(transition);
}
