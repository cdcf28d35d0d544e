/* Making a table with detours. */
#include "routing/detours/detours.h"

#include "base/context.h"
#include "base/error.h"
#include "base/lookup.h"

weft_info weft_detour_info(size_t index)
{
    static const weft_info policies[] = {
        [DETOUR_VALIANT] = {"valiant", "Every packet goes by way of a random intermediate"},
        [DETOUR_UGAL] = {"ugal", "A packet does so only if the direct route's queue is longer"},
    };
    return index < G_N_ELEMENTS(policies) ? policies[index] : (weft_info){0};
}

const weft_detours *weft_table_detours(const weft_table *table)
{
    return table->detours ? &table->detours->summary : NULL;
}

void detours_destroy(struct detours *detours)
{
    pool_clear(&detours->memory);
    g_free(detours);
}

/* Detours lose no pair that arrives directly, and the verdict keeps the others as they are. */
static weft_status add_up_pairs(weft_table *table, const weft_context *context, weft_error *error)
{
    struct detours *detours = table->detours;
    const weft_network *network = table->network;
    weft_verdict *verdict = &table->proof.verdict;
    const struct routed_traffic pairs = {1, WEFT_NONE};
    double *loads = pool_new(&detours->memory, double, network->channel_count);
    detours->pair_loads = pool_new(&detours->memory, double, network->channel_count);
    if (detours->memory.failed)
        return weft_out_of_memory(error);
    TRY(valiant_loads(detours, &pairs, context, detours->pair_loads, &detours->pairs_detoured,
                      error));
    TRY(routing_loads(table, &pairs, context, loads, error));
    verdict_set_loads(verdict, network, loads);
    verdict->adaptive |= detours->policy == DETOUR_UGAL && detours->summary.intermediates;
    return WEFT_OK;
}

static weft_status find_guarantee(weft_table *table, const weft_context *context, weft_error *error)
{
    if (table->proof.verdict.unreachable || !table->proof.verdict.pairs)
        return WEFT_OK;
    g_autofree double *loads = g_try_new0(double, table->network->channel_count + 1);
    if (!loads)
        return weft_out_of_memory(error);
    TRY(routing_loads(table, &(struct routed_traffic){.any_admissible = true}, context, loads,
                      error));
    table->detours->summary.guaranteed_gbps =
        rate_that_fills(highest_load(table->network, loads, NULL));
    return WEFT_OK;
}

static weft_status find_policy(const char *name, size_t *policy, weft_error *error)
{
    *policy = DETOUR_VALIANT;
    return name ? info_find(weft_detour_info, "detour", name, policy, error) : WEFT_OK;
}

weft_status weft_add_detours(const weft_table *direct, const weft_detour_options *options,
                             weft_table **table, weft_error *error)
{
    weft_detour_options given = options ? *options : (weft_detour_options)WEFT_DETOUR_OPTIONS_INIT;
    size_t policy;
    TRY(find_policy(given.policy, &policy, error));
    if (direct->protocol)
        return weft_fail(error, WEFT_INVALID, "detours must be added before a protocol");
    if (direct->detours)
        return weft_fail(error, WEFT_INVALID, "the routing has detours already");
    g_autoptr(weft_table) made = g_new(weft_table, 1);
    struct detours *detours = g_new(struct detours, 1);
    *detours = (struct detours){
        {weft_detour_info(policy).name, direct}, policy, direct->network, direct->function};
    *made = (weft_table){
        direct->function,         .network = direct->network,         .design = direct->design,
        .engine = direct->engine, .reason = g_strdup(direct->reason), .base = direct,
        .detours = detours};
    TRY(detours_find_stations(detours, error));
    TRY(detours_prove(detours, given.context, &made->proof, error));
    unsigned vcs = made->proof.verdict.vcs;
    if (given.vcs && vcs > given.vcs)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the two legs of a detour need %u VC classes, and the budget is %zu" REMEDY
                         "give --vcs %u, or leave out --detour",
                         vcs, given.vcs, vcs);
    TRY(add_up_pairs(made, given.context, error));
    TRY(find_guarantee(made, given.context, error));
    if (detours->pairs_detoured < 1e-9)
        context_warn(
            given.context,
            "no packet can take a detour in %s: an intermediate must be a third router that "
            "endpoints both send into and receive from",
            direct->network->name);
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}

static weft_status route_both_legs(const weft_network *network, const weft_route_options *options,
                                   const weft_detour_options *detouring, weft_table **table,
                                   weft_error *error)
{
    g_autoptr(weft_table) direct = NULL;
    TRY(weft_route(network, options, &direct, error));
    TRY(weft_add_detours(direct, detouring, table, error));
    (*table)->own_base = g_steal_pointer(&direct);
    return WEFT_OK;
}

/* Half of a budget always leaves room for the second leg, but more may, where the legs can share
 * classes. With no budget at all, the refusal says how many would do. */
weft_status weft_route_with_detours(const weft_network *network, const weft_route_options *options,
                                    const char *policy, weft_table **table, weft_error *error)
{
    weft_route_options one_leg = options ? *options : (weft_route_options)WEFT_ROUTE_OPTIONS_INIT;
    const weft_detour_options detouring = {one_leg.context, policy, one_leg.vcs};
    const size_t budgets[] = {(one_leg.vcs + 1) / 2, one_leg.vcs / 2, 0};
    size_t index;
    TRY(find_policy(policy, &index, error));
    one_leg.advise = false;
    one_leg.traffic = NULL; /* detours make any traffic uniform */
    one_leg.physical_vcs =
        one_leg.physical_vcs > 1 ? one_leg.physical_vcs / 2 : one_leg.physical_vcs;
    weft_status status = WEFT_INFEASIBLE;
    for (size_t i = 0; i < G_N_ELEMENTS(budgets) && status == WEFT_INFEASIBLE; i++) {
        one_leg.vcs = budgets[i];
        if (!i || budgets[i] != budgets[i - 1])
            status = route_both_legs(network, &one_leg, &detouring, table, error);
    }
    return status;
}
