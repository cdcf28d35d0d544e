#include "multicast/plan.h"

#include "base/context.h"
#include "base/error.h"
#include "base/lookup.h"
#include "multicast/proofs/assumptions.h"
#include "router/spec.h"
#include "routing/switching.h"

#include <inttypes.h>
#include <stdarg.h>

static const struct multicast_scheme *const schemes[] = {
    &tree_scheme,      &dual_path_scheme, &multi_path_scheme, &column_path_scheme,
    &two_phase_scheme, &unicast_scheme,   &binomial_scheme,   &tour_scheme,
};

const struct multicast_scheme *multicast_scheme_at(size_t index)
{
    return index < G_N_ELEMENTS(schemes) ? schemes[index] : NULL;
}

weft_info weft_scheme_info(size_t index)
{
    const struct multicast_scheme *scheme = multicast_scheme_at(index);
    return scheme ? (weft_info){scheme->name, scheme->summary} : (weft_info){0};
}

weft_status plan_add_worm(weft_multicast *plan, uint32_t group, uint32_t step, uint32_t source,
                          const worm_hops *hops, weft_error *error)
{
    if (!hops->count)
        return WEFT_OK;
    const weft_worm *last = plan->worms.count ? &plan->worms.items[plan->worms.count - 1] : NULL;
    weft_worm worm = {
        .group = group,
        .number = last && last->group == group ? last->number + 1 : 0,
        .step = step,
        .source = source,
        .hops = pool_copy(&plan->memory, hops->items, hops->count, sizeof *hops->items),
        .hop_count = hops->count,
    };
    return worm.hops && vector_push(&plan->worms, worm) ? WEFT_OK : weft_out_of_memory(error);
}

void plan_refuse(weft_multicast *plan, const char *format, ...)
{
    if (plan->problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    plan->problem = g_new(weft_error, 1);
    error_set(plan->problem, WEFT_INFEASIBLE, "%s", text);
}

void plan_refute(weft_multicast *plan, const weft_resource *cycle, size_t length)
{
    plan->verdict.deadlock_free = WEFT_REFUTED;
    plan->verdict.method = "packets can hold a cycle of resources, each waiting for the next";
    plan->verdict.cycle = cycle;
    plan->verdict.cycle_length = length;
}

void plan_conclude(weft_multicast *plan, const struct multicast_proof *proof)
{
    const weft_resource *first = proof->cycle;
    if (first && first->hop.channel != WEFT_NONE)
        plan_refuse(plan,
                    "multicast and unicast together have a cycle of %zu dependencies, through port "
                    "%u of '%s' on VC %u" REMEDY "try another --engine",
                    proof->cycle_length, plan->network->channels[first->hop.channel].from_port,
                    weft_vertex_name(plan->network, first->vertex), first->hop.vc);
    else if (proof->deadlock_free != WEFT_PROVEN)
        plan_refuse(plan, "%s", proof->method);
    plan->verdict.deadlock_free = proof->deadlock_free;
    plan->verdict.method = proof->method;
    if (proof->deadlock_free == WEFT_REFUTED)
        plan_refute(plan, proof->cycle, proof->cycle_length);
}

weft_status plan_progress(const weft_multicast *plan, uint32_t group, weft_error *error)
{
    double done = (double)group / plan->groups->list.count;
    return context_progress(plan->options.context, "planning multicast", done)
               ? WEFT_OK
               : weft_interrupted(error);
}

void plan_miss(weft_multicast *plan, const weft_group *group, uint32_t member)
{
    const weft_network *network = plan->network;
    const char *name = weft_vertex_name(network, member);
    plan->verdict.unreachable++;
    if (network->vertices[member].failed)
        plan_refuse(plan, "'%s', a member of group '%s', has failed", name, group->name);
    else if (is_shared(group))
        plan_refuse(plan, "no tree of routers joins '%s' to the rest of shared group '%s'", name,
                    group->name);
    else if (network->vertices[group->source].failed)
        plan_refuse(plan, "'%s', the source of group '%s', has failed",
                    weft_vertex_name(network, group->source), group->name);
    else
        plan_refuse(plan, "'%s', a member of group '%s', cannot be reached from '%s'", name,
                    group->name, weft_vertex_name(network, group->source));
}

/* Puts the figures of the routers that the proof is about before the scheme's own conditions, and
 * any further ones of unicast's proof after them. */
static weft_status assume_routers(weft_multicast *plan, weft_error *error)
{
    weft_multicast_verdict *verdict = &plan->verdict;
    g_autofree char *routers = g_strdup_printf(
        "%s switching, buffers of at least %s, %u VC class%s and %u ejection channel%s",
        verdict->switching, plan->cut_through ? "a whole packet" : "one flit", verdict->vcs,
        verdict->vcs == 1 ? "" : "es", verdict->ejection, verdict->ejection == 1 ? "" : "s");
    const char *const first[] = {pool_string(&plan->memory, routers), NULL};
    const char *const *assumes = first;
    if (plan->memory.failed)
        return weft_out_of_memory(error);
    TRY(assumptions_extend(&assumes, verdict->assumes, &plan->memory, error));
    if (plan->table->proof.escape_ranks)
        TRY(assumptions_extend(&assumes, plan->table->proof.verdict.assumes, &plan->memory, error));
    verdict->assumes = assumes;
    return WEFT_OK;
}

/* A vertex starts its worms one after another, once it has the message. */
static weft_status measure(weft_multicast *plan, weft_error *error)
{
    weft_multicast_verdict *verdict = &plan->verdict;
    AUTO_VECTOR VECTOR(uint32_t) depths = {0};
    g_autofree unsigned *chain = g_try_new0(unsigned, plan->network->vertex_count + 1);
    verdict->worms = plan->worms.count;
    for (size_t w = 0; w < plan->worms.count; w++) {
        const weft_worm *worm = &plan->worms.items[w];
        if (!chain || !vector_reserve(&depths, worm->hop_count))
            return weft_out_of_memory(error);
        unsigned startups = chain[worm->source] = worm->number ? chain[worm->source] + 1 : 1;
        verdict->startups = MAX(verdict->startups, startups);
        verdict->steps = MAX(verdict->steps, worm->step);
        verdict->channels += worm->hop_count;
        for (size_t i = 0; i < worm->hop_count; i++) {
            uint32_t after = worm->hops[i].after;
            depths.items[i] = after == WEFT_NONE ? 1 : depths.items[after] + 1;
            verdict->longest = MAX(verdict->longest, depths.items[i]);
            if (worm->hops[i].delivers)
                chain[plan->network->channels[worm->hops[i].hop.channel].to] = startups;
        }
    }
    return WEFT_OK;
}

static weft_status choose_switching(weft_multicast *plan, weft_error *error)
{
    const char *usual = plan->options.tokens ? "wormhole" : plan->scheme->switching;
    size_t index;
    TRY(info_find(weft_switching_info, "switching mode",
                  plan->options.switching ? plan->options.switching : usual, &index, error));
    plan->verdict.switching = weft_switching_info(index).name;
    plan->cut_through = index == CUT_THROUGH;
    if (plan->options.tokens && (plan->scheme->kind != TREE_WORMS || plan->cut_through))
        return weft_fail(error, WEFT_INVALID,
                         "tokens are only for trees under wormhole switching" REMEDY
                         "leave out --tokens, or give --scheme tree and no --switching");
    return WEFT_OK;
}

/* The problems that any scheme can have, the gravest first. */
static void refuse_for_table(weft_multicast *plan)
{
    const weft_verdict *unicast = &plan->table->proof.verdict;
    size_t budget = plan->options.vcs;
    if (unicast->deadlock_free != WEFT_PROVEN)
        plan_refuse(plan, "the unicast routes %s" REMEDY "try another --engine",
                    unicast->deadlock_free == WEFT_REFUTED ? "can deadlock on their own"
                                                           : "are not proven free of deadlock");
    if (budget && unicast_vcs(plan->table) > budget)
        plan_refuse(plan,
                    "unicast alone takes %u VC classes, but the budget is %zu" REMEDY
                    "raise it, or choose a routing that needs fewer, such as --engine general",
                    unicast_vcs(plan->table), budget);
    if (budget && plan->verdict.vcs > budget)
        plan_refuse(plan, "the plan takes %u VC classes, but the budget is %zu" REMEDY "raise it",
                    plan->verdict.vcs, budget);
    plan->safe_in_itself = !plan->problem;
    if (!unicast->safe)
        plan_refuse(plan, "%" PRIu64 " of the unicast routes do not arrive",
                    unicast->unreachable + unicast->other_unreachable);
}

weft_status weft_multicast_plan(const weft_table *table, const weft_groups *groups,
                                const weft_multicast_options *options, weft_multicast **plan,
                                weft_error *error)
{
    TRY(table_require_plain(table, "the proof of multicast cannot", error));
    weft_multicast_options chosen =
        options ? *options : (weft_multicast_options)WEFT_MULTICAST_OPTIONS_INIT;
    size_t scheme = 0;
    if (chosen.scheme)
        TRY(info_find(weft_scheme_info, "scheme", chosen.scheme, &scheme, error));
    if (groups->network != table->network)
        return weft_fail(error, WEFT_INVALID, "the groups and the table are of different networks");

    g_autoptr(weft_multicast) made = g_new(weft_multicast, 1);
    *made = (weft_multicast){table->network, table, groups, schemes[scheme], .options = chosen};
    made->verdict = (weft_multicast_verdict){
        .deadlock_free = table->proof.verdict.deadlock_free,
        .method = table->proof.verdict.method,
        .assumes = made->scheme->assumes,
        .scheme = made->scheme->name,
        .ejection = chosen.ejection ? chosen.ejection : made->scheme->ejection,
        .vcs = unicast_vcs(table),
        .shared_vc = WEFT_NONE,
        .groups = groups->list.count,
    };
    TRY(choose_switching(made, error));
    if (table->proof.verdict.deadlock_free == WEFT_PROVEN) {
        TRY(made->scheme->plan(made, error));
        TRY(measure(made, error));
        if (made->scheme->prove)
            TRY(made->scheme->prove(made, error));
    }
    TRY(assume_routers(made, error));
    refuse_for_table(made);
    made->verdict.problem = made->problem ? made->problem->message : NULL;
    made->verdict.safe = !made->problem;
    *plan = g_steal_pointer(&made);
    return WEFT_OK;
}

void weft_multicast_destroy(weft_multicast *plan)
{
    if (!plan)
        return;
    g_free(plan->worms.items);
    g_free(plan->problem);
    pool_clear(&plan->memory);
    g_free(plan);
}

const weft_multicast_verdict *weft_multicast_get_verdict(const weft_multicast *plan)
{
    return &plan->verdict;
}

const weft_worm *weft_multicast_worm(const weft_multicast *plan, size_t index)
{
    return index < plan->worms.count ? &plan->worms.items[index] : NULL;
}

weft_status router_needs_of(const weft_table *table, const weft_multicast *plan,
                            struct router_needs *needs, weft_error *error)
{
    *needs = (struct router_needs){unicast_vcs(table), table->proof.escape_ranks != NULL};
    if (!plan)
        return WEFT_OK;
    if (plan->table != table)
        return weft_fail(error, WEFT_INVALID, "the multicast plan was made for another table");
    needs->classes = MAX(needs->classes, plan->verdict.vcs);
    needs->switching = plan->verdict.switching;
    if (plan->scheme->kind == UNICAST_WORMS)
        return WEFT_OK;
    needs->replication = plan->scheme->kind == PATH_WORMS ? "forward-and-absorb"
                         : plan->tokens                   ? "token-serialised"
                         : !plan->cut_through             ? "unprotected-wormhole"
                                                          : NULL;
    needs->copying = needs->replication ? COPY_ANY_WORMS : COPY_TREES;
    return WEFT_OK;
}
