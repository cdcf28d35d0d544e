/* A transition: the planner's stages, judged by the checker. It follows every route through each
 * step's mixture, which proves the step and counts the routes that it may interrupt. */
#include "base/context.h"
#include "base/error.h"
#include "routing/repair/stages.h"

typedef struct transition_proof {
    const stage_planner *plan;
    const weft_table *tables[MOST_STAGES + 1]; /* the previous one, and then the stages */
    size_t step_count;
    mixture_check steps[MOST_STAGES];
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
    const stage_planner *p = t->plan;
    uint32_t count = p->network->address_count;
    if (!(t->arrived = g_try_new0(uint32_t, p->network->vertex_count)))
        return weft_out_of_memory(error);
    TRY(trace_prepare(&t->before, p->previous->function, error));
    for (size_t i = 0; i < t->step_count; i++) {
        mixture_check *step = &t->steps[i];
        step->covers_rest = p->covers_rest;
        TRY(mixture_check_prepare(step, t->tables[i], t->tables[i + 1], p->lanes_apart, error));
        TRY(table_dependencies(t->tables[i + 1], p->vcs, p->covers_rest, p->context, &step->graph,
                               error));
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

weft_status transition_plan(const weft_table *previous, const weft_table *table, bool spare_pairs,
                            const weft_context *context, weft_transition **transition,
                            weft_error *error)
{
    *transition = NULL;
    g_auto(stage_planner) plan = {table->network, context, previous, table};
    TRY(plan_stages(&plan, spare_pairs, error));
    if (plan.left)
        return WEFT_OK;
    g_autoptr(weft_transition) made = g_new0(weft_transition, 1);
    g_auto(transition_proof) proof = {&plan, {previous}, plan.stage_count + 1, .result = made};
    for (size_t i = 0; i <= plan.stage_count; i++)
        proof.tables[i + 1] = i < plan.stage_count ? plan.stages[i] : table;
    TRY(prove(&proof, error));
    if (spare_pairs && made->interrupted_pairs)
        return WEFT_OK;
    made->stages = g_memdup2(proof.tables + 1, proof.step_count * sizeof(weft_table *));
    made->stage_count = proof.step_count;
    made->starts_safe = plan.starts_safe;
    made->vcs = previous->proof.verdict.vcs;
    for (size_t i = 0; i < made->stage_count; i++)
        made->vcs = MAX(made->vcs, made->stages[i]->proof.verdict.vcs);
    plan.stage_count = 0;
    *transition = g_steal_pointer(&made);
    return WEFT_OK;
}

weft_status weft_plan_transition(const weft_table *previous, const weft_table *table,
                                 const weft_context *context, weft_transition **transition,
                                 weft_error *error)
{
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
