/* Trees for wormhole switches with tokens. A worm climbs without branching to the lowest router
 * that is above all its members, takes that router's token, and from there only descends. */
#include "base/error.h"
#include "multicast/schemes/tier_tree.h"

struct token_planner {
    weft_multicast *plan;
    struct tiers tiers;
    tier_planner *trees;
    uint32_t *of_worm, *taken_at;
    uint32_t *served; /* by vertex: the last group that delivered there, plus one */
};

static weft_status plan_group(struct token_planner *planner, uint32_t index, weft_error *error)
{
    weft_multicast *plan = planner->plan;
    const weft_group *group = weft_groups_at(plan->groups, index);
    if (is_shared(group))
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a worm with a token has one sender, and group '%s' is shared" REMEDY
                         "give the group a source, or leave out --tokens",
                         group->name);
    uint32_t turn;
    worm_hops *hops = plan_tier_tree(planner->trees, group, &turn);
    for (size_t i = 0; i < hops->count; i++) {
        hops->items[i].hop.vc = unicast_vcs(plan->table);
        if (hops->items[i].delivers)
            planner->served[plan->network->channels[hops->items[i].hop.channel].to] = index + 1;
    }
    for (size_t i = 0; i < group->member_count; i++) {
        if (planner->served[group->members[i]] != index + 1)
            plan_miss(plan, group, group->members[i]);
    }
    if (hops->count) {
        planner->of_worm[plan->worms.count] = planner->tiers.token_of[turn];
        planner->taken_at[plan->worms.count] = turn;
    }
    return plan_add_worm(plan, index, 1, group->source, hops, error);
}

weft_status plan_token_trees(weft_multicast *plan, weft_error *error)
{
    const weft_network *network = plan->network;
    size_t count = plan->groups->list.count;
    g_auto(pool) scratch = {0};
    struct token_planner planner = {
        .plan = plan,
        .of_worm = pool_new(&plan->memory, uint32_t, count),
        .taken_at = pool_new(&plan->memory, uint32_t, count),
        .served = pool_new(&scratch, uint32_t, network->vertex_count),
    };
    TRY(tiers_find(network, &scratch, &planner.tiers, error));
    if (!planner.tiers.of)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "tokens need a tree or fat-tree of switches with two-way links, and %s is "
                         "not one" REMEDY
                         "try a tree under cut-through switching, without --tokens",
                         network->name);
    planner.trees = tier_planner_new(network, &planner.tiers, &scratch);
    uint32_t token_count = planner.tiers.token_count;
    const uint32_t *parents =
        pool_copy(&plan->memory, planner.tiers.parents, token_count, sizeof *parents);
    struct tokens tokens = {token_count, parents, planner.of_worm, planner.taken_at};
    plan->tokens = pool_copy(&plan->memory, &tokens, 1, sizeof tokens);
    if (scratch.failed || plan->memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t group = 0; group < count; group++) {
        TRY(plan_progress(plan, group, error));
        TRY(plan_group(&planner, group, error));
    }
    plan->verdict.vcs = unicast_vcs(plan->table) + 1;
    return WEFT_OK;
}
