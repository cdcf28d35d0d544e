/* The tree scheme: one worm for each group, which routers copy where its members' ways part. */
#include "multicast/schemes/tree.h"

#include "base/error.h"
#include "base/search.h"
#include "multicast/proofs/assumptions.h"

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_vertex *a = left, *b = right;
    ORDER_BY(a->rank, b->rank);
    return THREE_WAY(a->vertex, b->vertex);
}

void sort_by_rank(ranked_vertices *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_ranks);
}

weft_status list_reachable_members(weft_multicast *plan, const weft_group *group, hop_list *route,
                                   ranked_vertices *members, weft_error *error)
{
    members->count = 0;
    for (size_t i = 0; i < group->member_count; i++) {
        uint32_t member = group->members[i];
        TRY(route_between(plan->table, group->source, member, route, error));
        if (!route->count)
            plan_miss(plan, group, member);
        else if (!vector_push(members, (struct ranked_vertex){route->count, member}))
            return weft_out_of_memory(error);
    }
    sort_by_rank(members);
    return WEFT_OK;
}

static weft_status plan_trees(weft_multicast *plan, weft_error *error)
{
    if (plan->options.tokens)
        return plan_token_trees(plan, error);
    g_autoptr(rooted_planner) rooted = NULL;
    g_auto(pool) scratch = {0};
    shared_planner *shared = NULL;
    for (uint32_t group = 0; group < plan->groups->list.count; group++) {
        TRY(plan_progress(plan, group, error));
        if (is_shared(&plan->groups->list.items[group])) {
            if (!shared)
                TRY(shared_planner_create(plan, &scratch, &shared, error));
            TRY(plan_shared_tree(shared, group, error));
        } else {
            if (!rooted)
                TRY(rooted_planner_create(plan, &rooted, error));
            TRY(plan_rooted_tree(rooted, group, error));
        }
    }
    return WEFT_OK;
}

/* Returns whether there is any shared tree. */
static bool move_shared_trees(weft_multicast *plan, unsigned vc)
{
    for (size_t w = 0; w < plan->worms.count; w++) {
        const weft_worm *worm = &plan->worms.items[w];
        if (!is_shared(worm_group(plan, worm)))
            continue;
        weft_worm_hop *hops = (weft_worm_hop *)worm->hops;
        for (size_t i = 0; i < worm->hop_count; i++)
            hops[i].hop.vc = vc;
        plan->verdict.shared_vc = vc;
        plan->verdict.vcs = MAX(plan->verdict.vcs, vc + 1);
    }
    return plan->verdict.shared_vc != WEFT_NONE;
}

static const char *const wormhole_assumptions[] = {
    "wormhole switching: a worm keeps the outputs that it has won while it waits for others",
    "endpoints always consume what arrives",
    "each VC class has buffers of its own on every channel",
    "arbitration is fair",
    NULL,
};

/* Shared trees take the first class on which they are proven. On a class of their own, any are
 * safe. On one of unicast's, only these are known to be.
 *
 * Without tokens, wormhole switching is refused wherever some group could branch, even if these do
 * not. The prover then only looks for a cycle that no switching would cure. */
static weft_status prove_trees(weft_multicast *plan, weft_error *error)
{
    bool unprotected = !plan->cut_through && !plan->tokens && trees_can_branch(plan->network);
    struct multicast_proof proof = {0};
    for (unsigned vc = 0; vc <= plan_last_vc(plan); vc++) {
        bool shared = move_shared_trees(plan, vc);
        struct copy_rules rules = plan_rules(plan);
        rules.wormhole &= !unprotected;
        TRY(multicast_prove(plan->table, &rules, false, plan->options.context, &plan->memory,
                            &proof, error));
        if (proof.deadlock_free == WEFT_PROVEN || !shared)
            break;
    }
    plan_conclude(plan, &proof);
    if (!plan->cut_through)
        plan->verdict.assumes = plan->tokens ? token_assumptions : wormhole_assumptions;
    else if (plan->verdict.shared_vc < unicast_vcs(plan->table))
        TRY(assumptions_add(
            &plan->verdict.assumes,
            "no other groups are in use, since shared trees share a VC class with unicast",
            &plan->memory, error));
    if (unprotected && proof.deadlock_free == WEFT_PROVEN)
        TRY(refuse_wormhole_trees(plan, error));
    return WEFT_OK;
}

static const char *const tree_assumptions[] = {
    "cut-through switching: an output is granted only when the next buffer has room for the packet",
    "every buffer holds a whole packet",
    "a packet never holds one output while it waits for another",
    "endpoints always consume what arrives",
    "each VC class has buffers of its own on every channel",
    "arbitration is fair",
    NULL,
};

const struct multicast_scheme tree_scheme = {
    .name = "tree",
    .summary = "One packet that routers copy, on any network; needs cut-through or tokens",
    .kind = TREE_WORMS,
    .switching = "cut-through",
    .ejection = 1,
    .assumes = tree_assumptions,
    .plan = plan_trees,
    .prove = prove_trees,
};
