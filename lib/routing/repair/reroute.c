/* Rerouting: the repairs that are tried, from the most sparing to the one that cannot fail. */
#include "base/error.h"
#include "routing/dense/entries.h"
#include "routing/engines/engine.h"
#include "routing/proof/checker.h"
#include "routing/repair/levels.h"
#include "routing/repair/repair.h"

enum {
    MOST_RESTARTS = 8
};

typedef struct reroute_job {
    const weft_table *previous;
    weft_route_options options;
    struct repair_plan plan;
    weft_table *levelled; /* `previous`, if its senders keep their levels */
    weft_table *pruned;   /* the previous table less its dead alternatives */
    weft_table *best;
    uint64_t fewest_changes;
} reroute_job;

static void reroute_job_clear(reroute_job *r)
{
    weft_table_destroy(r->levelled);
    weft_table_destroy(r->pruned);
    weft_table_destroy(r->best);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reroute_job, reroute_job_clear)

static weft_status drop_dead_alternatives(reroute_job *r, weft_error *error)
{
    const weft_network *network = r->previous->network;
    const weft_context *context = r->options.context;
    TRY(table_copy(r->previous, context, &r->pruned, error));
    if (!r->previous->proof.verdict.adaptive)
        return WEFT_OK;
    g_auto(trace) routes = {0};
    TRY(trace_prepare(&routes, r->previous->function, error));
    for (uint32_t a = 0; a < network->address_count; a++) {
        TRY(trace_with_progress(&routes, a, "dropping dead ports", context, error));
        for (size_t s = 1; s < routes.states.count; s++) {
            const struct trace_state *state = &routes.states.items[s];
            if (state->arc_count && state->lost_at == state->vertex)
                TRY(table_prune_entry(r->pruned, a, state->vertex, error));
        }
    }
    return WEFT_OK;
}

/* Takes the table if it passes the check and changes less than the best so far. */
static weft_status offer(reroute_job *r, weft_table **table, const char *reason, weft_error *error)
{
    uint64_t changes = 0;
    for (uint32_t a = 0; a < r->previous->network->address_count; a++)
        changes += table_changes_for(r->previous, *table, a);
    if (r->best && changes >= r->fewest_changes)
        return WEFT_OK;
    TRY(table_check(*table, r->options.context, error));
    if ((*table)->proof.verdict.deadlock_free != WEFT_PROVEN)
        return WEFT_OK;
    weft_table_destroy(r->best);
    r->best = g_steal_pointer(table);
    r->best->reason = g_strdup(changes ? reason : "keeps the previous table as it is");
    r->fewest_changes = changes;
    return WEFT_OK;
}

static weft_status try_as_it_is(reroute_job *r, weft_error *error)
{
    const weft_verdict *verdict = &r->previous->proof.verdict;
    if (verdict->vcs > r->plan.vcs || !(verdict->safe || verdict->adaptive))
        return WEFT_OK;
    g_autoptr(weft_table) made = NULL;
    TRY(table_copy(r->pruned, r->options.context, &made, error));
    TRY(offer(r, &made, "drops the previous table's dead alternatives", error));
    if (r->best && !r->best->proof.verdict.safe)
        g_clear_pointer(&r->best, weft_table_destroy);
    return WEFT_OK;
}

static weft_status try_plan(reroute_job *r, const struct repair_plan *plan, unsigned restarts,
                            const char *reason, weft_error *error)
{
    AUTO_VECTOR address_queue urgent = {0};
    for (unsigned attempt = 0; attempt <= restarts; attempt++) {
        g_autoptr(weft_table) made = NULL;
        TRY(repair_table(r->pruned, plan, &urgent, &made, error));
        if (made)
            return offer(r, &made, reason, error);
    }
    return WEFT_OK;
}

/* Detours that are acyclic together with all the old routes make for a safe transition, so they are
 * tried first. */
static weft_status try_detours(reroute_job *r, weft_error *error)
{
    static const char reason[] = "repairs the previous table with detours";
    struct repair_plan plan = r->plan;
    if (proof_is_acyclic(&r->previous->proof) && r->previous->function->vc_limit <= plan.vcs) {
        plan.guide = r->previous->proof.dependencies;
        plan.keeps_guide = true;
        TRY(try_plan(r, &plan, 0, reason, error));
    }
    plan.keeps_guide = false;
    /* Then the working routes give way only where they must, and at last wherever they would. */
    g_autofree bool *yields = g_new0(bool, r->previous->network->vertex_count);
    plan.yields = yields;
    if (!r->best)
        TRY(try_plan(r, &plan, MOST_RESTARTS, reason, error));
    plan.yields = NULL;
    return r->best ? WEFT_OK : try_plan(r, &plan, MOST_RESTARTS, reason, error);
}

weft_status table_dependencies(const weft_table *table, unsigned vcs, bool covers_rest,
                               const weft_context *context, dependencies **graph, weft_error *error)
{
    const weft_network *network = table->network;
    covers_rest &= network->address_count > network->endpoint_limit;
    TRY(dependencies_create(network, vcs, table->proof.dependencies, context, graph, error));
    if (!covers_rest && !table->proof.escape_ranks)
        return WEFT_OK;
    g_autoptr(dependencies) left_out = NULL;
    TRY(dependencies_create(network, vcs, NULL, context, &left_out, error));
    g_auto(routing_proof) totals = {0};
    const struct checker checker = {table->function, WEFT_NONE, context, &totals};
    return follow_all_routes(&checker, *graph, covers_rest ? *graph : left_out, error);
}

/* The description's route may be beyond switches that could hold the previous table. */
static weft_status route_afresh(const reroute_job *r, size_t vcs, weft_table **fresh,
                                weft_error *error)
{
    weft_route_options options = r->options;
    options.vcs = vcs;
    options.advise = false;
    TRY(weft_route(r->previous->network, &options, fresh, error));
    if (options.engine || options.route || !g_str_equal((*fresh)->engine, described_engine.name))
        return WEFT_OK;
    if (proof_is_acyclic(&(*fresh)->proof) &&
        (r->previous->proof.verdict.adaptive || !(*fresh)->proof.verdict.adaptive) &&
        (!r->plan.steady_vcs || proof_has_steady_vcs(&(*fresh)->proof)))
        return WEFT_OK;
    g_clear_pointer(fresh, weft_table_destroy);
    options.engine = general_engine.name;
    return weft_route(r->previous->network, &options, fresh, error);
}

/* Gives fresh routes the levels that the senders must keep, if they are as safe with those. */
static weft_status impose_levels(const reroute_job *r, weft_table **fresh, bool *imposed,
                                 weft_error *error)
{
    *imposed = r->levelled;
    if (*imposed)
        TRY(suits_switches(*fresh, imposed, error));
    if (!*imposed)
        return WEFT_OK;
    g_autoptr(weft_table) made = NULL;
    TRY(table_with_levels(*fresh, r->levelled, r->options.context, &made, error));
    *imposed = proof_is_acyclic(&made->proof) &&
               (!r->plan.covers_rest || made->proof.verdict.all_deadlock_free == WEFT_PROVEN);
    if (!*imposed)
        return WEFT_OK;
    made->engine = (*fresh)->engine;
    made->reason = g_steal_pointer(&(*fresh)->reason);
    weft_table_destroy(*fresh);
    *fresh = g_steal_pointer(&made);
    return WEFT_OK;
}

/* With a fresh table's dependencies in the graph, any address can fall back on its entries. */
static weft_status try_with_reserve(reroute_job *r, weft_table *fresh, const char *reason,
                                    weft_error *error)
{
    struct repair_plan plan = r->plan;
    plan.vcs = MAX(plan.vcs, fresh->function->vc_limit);
    plan.steady_vcs &= proof_has_steady_vcs(&fresh->proof);
    plan.covers_rest &= fresh->proof.verdict.all_deadlock_free == WEFT_PROVEN;
    g_autoptr(dependencies) all = NULL;
    TRY(table_dependencies(fresh, plan.vcs, plan.covers_rest, plan.context, &all, error));
    plan.guide = all;
    plan.keeps_guide = true;
    plan.reserve = fresh;
    return try_plan(r, &plan, 0, reason, error);
}

/* Routes that are acyclic on one lane are so with any levels. */
static weft_status fall_back(reroute_job *r, weft_error *error)
{
    g_autoptr(weft_table) fresh = NULL;
    weft_status status = route_afresh(r, r->levelled ? 1 : r->plan.vcs, &fresh, error);
    if (status == WEFT_INFEASIBLE && (!r->options.vcs || r->levelled))
        status = route_afresh(r, r->options.vcs, &fresh, error);
    if (status == WEFT_INFEASIBLE)
        error_prefix(error, "no detours were found, and ");
    TRY(status);
    bool keeps_levels;
    TRY(impose_levels(r, &fresh, &keeps_levels, error));
    r->plan.levels = keeps_levels ? r->plan.levels : NULL;
    g_autofree char *cause = g_strdup_printf(
        fresh->function->vc_limit > r->plan.vcs
            ? "neither detours nor an engine found a table on %u VC%s, so this one has more"
            : "no detours were found on %u VC%s",
        r->plan.vcs, r->plan.vcs == 1 ? "" : "s");
    g_autofree char *reason = g_strdup_printf(
        "%s; keeps the previous entries that are safe beside the '%s' engine's routes", cause,
        fresh->engine);
    if (proof_is_acyclic(&fresh->proof))
        TRY(try_with_reserve(r, fresh, reason, error));
    if (r->best)
        return WEFT_OK;
    g_autofree char *method = fresh->reason;
    fresh->reason = g_strdup_printf("%s; routes afresh; %s", cause, method);
    r->best = g_steal_pointer(&fresh);
    return WEFT_OK;
}

static weft_status widen(reroute_job *r, weft_error *error)
{
    weft_table *wider = NULL;
    if (!r->best->engine && r->best->proof.verdict.adaptive)
        TRY(use_idle_links(r->best, r->options.context, &wider, error));
    if (!wider)
        return WEFT_OK;
    wider->reason = r->fewest_changes
                        ? g_strconcat(r->best->reason, ", and uses idle links", NULL)
                        : g_strdup("adds idle links to the previous table's alternatives");
    r->fewest_changes++;
    weft_table_destroy(r->best);
    r->best = wider;
    return WEFT_OK;
}

/* Fresh routes are a yardstick only if they need nothing of the routers that the repair does not.
 */
static weft_status rebalance(reroute_job *r, rerouting *result, weft_error *error)
{
    const weft_table *repair = result->table;
    if (repair->engine || repair->proof.verdict.deadlock_free != WEFT_PROVEN)
        return WEFT_OK;
    g_autoptr(weft_table) fresh = NULL;
    result->fresh_vcs =
        MAX(MAX(r->plan.vcs, repair->proof.verdict.vcs), MIN(r->options.vcs, MAX_VCS));
    weft_status status = route_afresh(r, result->fresh_vcs, &fresh, error);
    if (status == WEFT_INFEASIBLE)
        return WEFT_OK;
    TRY(status);
    const weft_verdict *own = &repair->proof.verdict, *other = &fresh->proof.verdict;
    if (other->deadlock_free != WEFT_PROVEN || other->adaptive != own->adaptive ||
        other->unreachable > own->unreachable ||
        other->other_unreachable > own->other_unreachable ||
        (own->all_deadlock_free == WEFT_PROVEN && other->all_deadlock_free != WEFT_PROVEN) ||
        (proof_has_steady_vcs(&repair->proof) && !proof_has_steady_vcs(&fresh->proof)))
        return WEFT_OK;
    bool keeps_levels;
    TRY(impose_levels(r, &fresh, &keeps_levels, error));
    fresh->design = repair->design;
    result->fresh = g_steal_pointer(&fresh);
    return choose_balanced(r->previous, !r->fewest_changes, keeps_levels || !r->plan.levels,
                           &r->options, result, error);
}

/* A fabric's senders keep their levels, unless the budget has no room for those. */
static weft_status keep_levels(reroute_job *r, weft_error *error)
{
    size_t budget = r->options.vcs;
    bool keeps = r->previous->function->vc_limit > 1 || budget > 1;
    if (keeps)
        TRY(suits_switches(r->previous, &keeps, error));
    if (!keeps)
        return WEFT_OK;
    TRY(table_with_levels(r->previous, r->previous, r->options.context, &r->levelled, error));
    if (budget && budget < r->levelled->function->vc_limit)
        g_clear_pointer(&r->levelled, weft_table_destroy);
    return WEFT_OK;
}

weft_status plan_rerouting(const weft_table *previous, const weft_route_options *options,
                           rerouting *result, weft_error *error)
{
    TRY(table_require_plain(previous, "a repair cannot", error));
    g_auto(reroute_job) r = {previous, WEFT_ROUTE_OPTIONS_INIT};
    if (options)
        r.options = *options;
    TRY(engine_check_options(previous->network, &r.options, error));
    TRY(engine_check_endpoints(previous->network, error));
    TRY(keep_levels(&r, error));
    r.previous = r.levelled ? r.levelled : previous;
    const weft_verdict *verdict = &r.previous->proof.verdict;
    r.plan = (struct repair_plan){
        .vcs = r.options.vcs && !r.levelled ? MIN(r.options.vcs, MAX_VCS)
                                            : r.previous->function->vc_limit,
        .steady_vcs = proof_has_steady_vcs(&r.previous->proof),
        .covers_rest = verdict->all_deadlock_free == WEFT_PROVEN,
        .levels = r.levelled,
        .before = verdict,
        .context = r.options.context,
    };
    TRY(drop_dead_alternatives(&r, error));
    TRY(try_as_it_is(&r, error));
    if (!r.best)
        TRY(try_detours(&r, error));
    if (!r.best)
        TRY(fall_back(&r, error));
    g_clear_pointer(&r.pruned, weft_table_destroy);
    TRY(widen(&r, error));
    result->table = g_steal_pointer(&r.best);
    result->table->design = previous->design;
    TRY(rebalance(&r, result, error));
    if (!result->table->engine)
        result->table->engine = "repair";
    return advise_on_vcs(result->table, &r.options, true, error);
}

void rerouting_clear(rerouting *result)
{
    weft_transition_destroy(result->transition);
    weft_table_destroy(result->table);
    weft_table_destroy(result->fresh);
}

weft_status weft_reroute(const weft_table *previous, const weft_route_options *options,
                         weft_table **table, weft_error *error)
{
    g_auto(rerouting) result = {0};
    TRY(plan_rerouting(previous, options, &result, error));
    *table = g_steal_pointer(&result.table);
    return WEFT_OK;
}
