/* The tree scheme: one worm for each group, which routers copy where its members' ways part. */
#include "multicast/schemes/tree.h"

#include "base/context.h"
#include "base/error.h"

#include <stdlib.h>

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_vertex *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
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

static weft_status plan_trees(weft_multicast *plan, const weft_context *context, weft_error *error)
{
    if (plan->options.tokens)
        return plan_token_trees(plan, context, error);
    g_autoptr(rooted_planner) rooted = NULL;
    g_autoptr(shared_planner) shared = NULL;
    size_t count = plan->groups->list.count;
    for (uint32_t group = 0; group < count; group++) {
        if (!context_progress(context, "planning multicast", (double)group / count))
            return weft_interrupted(error);
        if (is_shared(&plan->groups->list.items[group])) {
            if (!shared)
                TRY(shared_planner_create(plan, context, &shared, error));
            TRY(plan_shared_tree(shared, group, error));
        } else {
            if (!rooted)
                TRY(rooted_planner_create(plan, &rooted, error));
            TRY(plan_rooted_tree(rooted, group, error));
        }
    }
    return WEFT_OK;
}

static weft_status prove_trees(weft_multicast *plan, const weft_context *context, weft_error *error)
{
    if (plan->tokens)
        return prove_tokens(plan, error);
    TRY(plan_prove(plan, context, error));
    return plan->cut_through ? WEFT_OK : judge_wormhole_trees(plan, context, error);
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

const struct scheme tree_scheme = {
    .name = "tree",
    .summary = "One packet that routers copy, on any network; needs cut-through or tokens",
    .kind = TREE_WORMS,
    .switching = "cut-through",
    .ejection = 1,
    .assumes = tree_assumptions,
    .plan = plan_trees,
    .prove = prove_trees,
};
