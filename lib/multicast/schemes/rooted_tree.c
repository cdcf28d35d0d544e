/* A tree from one source, with few channels, whose every path climbs the levels of levels.h.
 *
 * Members join nearest first, each by a branch from the tree so far. The tail of a member's unicast
 * route is always such a branch, and a search backward from the member looks for a shorter one,
 * or one as short that earlier groups have loaded less. Small trees are then solved exactly.
 *
 * A branch starts at the last vertex that the tree reaches at a low enough level. It therefore
 * repeats none of the tree's hops, and the tree stays a tree even where it crosses itself. */
#include "base/error.h"
#include "multicast/schemes/least_tree.h"

/* The vertices that a search may expand, for each hop of the branch that it is trying to beat. */
enum {
    SEARCH_EFFORT = 64
};

/* The tree's way into a vertex at the lowest level, from which the most turns are legal. */
struct tree_entrance {
    uint32_t level; /* LEVEL_NEVER outside the tree */
    uint32_t hop, depth;
};

/* From `vertex`, what arrives below level `bound` can reach the member in `length` hops: by
 * `channel`, and on from the partial branch `next`. */
struct partial_branch {
    uint32_t vertex, bound, length;
    uint32_t channel, next;
    uint64_t crowding; /* of those hops */
};

struct rooted_planner {
    weft_multicast *plan;
    const weft_network *network;
    struct hop_levels levels;
    struct tree_entrance *arrivals; /* by vertex */
    uint32_t *bounds;        /* by vertex: the highest of its partial branches in this search */
    uint32_t *best_partials; /* by vertex: the partial branch with that bound */
    uint32_t *loads;         /* by channel: the trees so far */
    tree_solver *solver;
    uint32_t source;
    worm_hops hops;
    ranked_vertices members;
    hop_list route;
    VECTOR(uint32_t) branch; /* channels, from the tree to the member */
    VECTOR(struct partial_branch) partials;
    pool memory;
};

weft_status rooted_planner_create(weft_multicast *plan, rooted_planner **planner, weft_error *error)
{
    g_autoptr(rooted_planner) made = g_new(rooted_planner, 1);
    *made = (rooted_planner){.plan = plan, .network = plan->network};
    made->arrivals = pool_new(&made->memory, struct tree_entrance, plan->network->vertex_count);
    made->bounds = pool_new(&made->memory, uint32_t, plan->network->vertex_count);
    made->best_partials = pool_new(&made->memory, uint32_t, plan->network->vertex_count);
    made->loads = pool_new(&made->memory, uint32_t, plan->network->channel_count);
    if (made->memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < plan->network->vertex_count; v++)
        made->arrivals[v].level = LEVEL_NEVER;
    TRY(levels_find(plan->table, &made->memory, &made->levels, error));
    TRY(tree_solver_create(plan->network, &made->levels, &made->memory, &made->solver, error));
    *planner = g_steal_pointer(&made);
    return WEFT_OK;
}

void rooted_planner_destroy(rooted_planner *planner)
{
    if (!planner)
        return;
    g_free(planner->hops.items);
    g_free(planner->members.items);
    g_free(planner->route.items);
    g_free(planner->branch.items);
    g_free(planner->partials.items);
    pool_clear(&planner->memory);
    g_free(planner);
}

/* Makes the branch the shortest tail of the route that can follow the tree. It is left empty for a
 * route that the table's proof does not cover, and that does not climb. */
static weft_status branch_from_route(rooted_planner *planner, weft_error *error)
{
    const weft_hop *route = planner->route.items;
    size_t first = planner->route.count;
    uint32_t bound = LEVEL_NEVER, reached = LEVEL_NEVER;
    planner->branch.count = 0;
    while (reached >= bound) {
        if (!first || bound == LEVEL_SOURCE)
            return WEFT_OK;
        uint32_t channel = route[--first].channel;
        bound = level_below(&planner->levels, channel, bound);
        reached = planner->arrivals[planner->network->channels[channel].from].level;
    }
    for (size_t i = first; i < planner->route.count; i++) {
        if (!vector_push(&planner->branch, route[i].channel))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}

/* Squared, so that one busy channel counts for more than several that are half as busy. */
static uint64_t crowding_of(const rooted_planner *planner, uint32_t channel)
{
    return (uint64_t)planner->loads[channel] * planner->loads[channel];
}

/* A shorter branch is better, then one that starts nearer the source, then a less crowded one. */
static bool is_better_branch(const rooted_planner *planner, const struct partial_branch *partial,
                             const struct partial_branch *other)
{
    const struct tree_entrance *a = &planner->arrivals[partial->vertex];
    const struct tree_entrance *b = &planner->arrivals[other->vertex];
    if (partial->length != other->length)
        return partial->length < other->length;
    if (a->depth != b->depth)
        return a->depth < b->depth;
    return partial->crowding != other->crowding ? partial->crowding < other->crowding
                                                : a->level < b->level;
}

/* Adds the partial branches one hop before number `index`, and keeps in `best` one that the tree
 * can feed. */
static weft_status expand(rooted_planner *planner, uint32_t index, struct partial_branch *best,
                          weft_error *error)
{
    const weft_network *network = planner->network;
    struct partial_branch next = planner->partials.items[index];
    for (uint32_t i = network->in_first[next.vertex]; i < network->in_first[next.vertex + 1]; i++) {
        uint32_t channel = network->in_channels[i], from = network->channels[channel].from;
        uint32_t bound = level_below(&planner->levels, channel, next.bound);
        if (bound < MAX(planner->bounds[from], LEVEL_FROM_HOST) ||
            (bound == LEVEL_FROM_HOST && from != planner->source))
            continue;
        struct partial_branch partial = {
            from,    bound, next.length + 1,
            channel, index, next.crowding + crowding_of(planner, channel)};
        if (bound > planner->bounds[from]) {
            planner->bounds[from] = bound;
            planner->best_partials[from] = planner->partials.count;
            if (!vector_push(&planner->partials, partial))
                return weft_out_of_memory(error);
        }
        struct partial_branch *known = &planner->partials.items[planner->best_partials[from]];
        if (partial.length == known->length && partial.crowding < known->crowding)
            *known = partial;
        if (planner->arrivals[from].level < bound && is_better_branch(planner, &partial, best))
            *best = partial;
    }
    return WEFT_OK;
}

/* The branch so far, as the one to beat. Its `channel` is WEFT_NONE. */
static struct partial_branch branch_to_beat(const rooted_planner *planner)
{
    struct partial_branch partial = {.length = UINT32_MAX, .channel = WEFT_NONE};
    for (size_t i = planner->branch.count; i-- > 0;) {
        partial.vertex = planner->network->channels[planner->branch.items[i]].from;
        partial.length = planner->branch.count;
        partial.crowding += crowding_of(planner, planner->branch.items[i]);
    }
    return partial;
}

/* Breadth-first search for a better branch. With no branch to beat, it is exhaustive. One that
 * meets no other tree gives way only to a shorter one. */
static weft_status improve_branch(rooted_planner *planner, uint32_t member, weft_error *error)
{
    struct partial_branch best = branch_to_beat(planner);
    size_t effort = planner->branch.count ? planner->branch.count * SEARCH_EFFORT : SIZE_MAX;
    uint32_t longest = best.length - !best.crowding;
    planner->partials.count = 0;
    if (!vector_push(&planner->partials,
                     (struct partial_branch){.vertex = member, .bound = LEVEL_NEVER}))
        return weft_out_of_memory(error);
    for (uint32_t head = 0; head < MIN(planner->partials.count, effort) &&
                            planner->partials.items[head].length < MIN(longest, best.length);
         head++)
        TRY(expand(planner, head, &best, error));
    for (size_t i = 0; i < planner->partials.count; i++)
        planner->bounds[planner->partials.items[i].vertex] = LEVEL_SOURCE;
    if (best.channel == WEFT_NONE)
        return WEFT_OK;
    planner->branch.count = 0;
    for (const struct partial_branch *at = &best; at->length;
         at = &planner->partials.items[at->next]) {
        if (!vector_push(&planner->branch, at->channel))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}

/* Takes each channel of the branch at the lowest level it can, which leaves later members the most
 * turns. */
static weft_status graft_branch(rooted_planner *planner, weft_error *error)
{
    const struct channel *channels = planner->network->channels;
    struct tree_entrance at = planner->arrivals[channels[planner->branch.items[0]].from];
    for (size_t i = 0; i < planner->branch.count; i++) {
        weft_hop hop = hop_above(&planner->levels, planner->branch.items[i], at.level);
        if (!vector_push(&planner->hops, (weft_worm_hop){hop, at.hop}))
            return weft_out_of_memory(error);
        at = (struct tree_entrance){hop_level(&planner->levels, hop), planner->hops.count - 1,
                                    at.depth + 1};
        struct tree_entrance *known = &planner->arrivals[channels[hop.channel].to];
        if (at.level < known->level)
            *known = at;
    }
    return WEFT_OK;
}

static weft_status join(rooted_planner *planner, const weft_group *group, uint32_t member,
                        weft_error *error)
{
    const struct tree_entrance *arrival = &planner->arrivals[member];
    if (arrival->level == LEVEL_NEVER) {
        TRY(route_between(planner->plan->table, planner->source, member, &planner->route, error));
        TRY(branch_from_route(planner, error));
        TRY(improve_branch(planner, member, error));
        if (planner->branch.count)
            TRY(graft_branch(planner, error));
    }
    if (arrival->level == LEVEL_NEVER)
        plan_miss(planner->plan, group, member);
    else
        planner->hops.items[arrival->hop].delivers = true;
    return WEFT_OK;
}

weft_status plan_rooted_tree(rooted_planner *planner, uint32_t index, weft_error *error)
{
    const weft_group *group = weft_groups_at(planner->plan->groups, index);
    planner->source = group->source;
    planner->arrivals[group->source] = (struct tree_entrance){LEVEL_SOURCE, WEFT_NONE, 0};
    planner->hops.count = 0;
    TRY(list_reachable_members(planner->plan, group, &planner->route, &planner->members, error));
    size_t joined = 0;
    for (size_t i = 0; i < planner->members.count; i++) {
        struct ranked_vertex member = planner->members.items[i];
        TRY(join(planner, group, member.vertex, error));
        if (planner->arrivals[member.vertex].level != LEVEL_NEVER)
            planner->members.items[joined++] = member;
    }
    planner->members.count = joined;

    planner->arrivals[group->source].level = LEVEL_NEVER;
    for (size_t i = 0; i < planner->hops.count; i++) {
        uint32_t vertex = planner->network->channels[planner->hops.items[i].hop.channel].to;
        planner->arrivals[vertex].level = LEVEL_NEVER;
    }
    struct tree_draft draft = {group->source, &planner->members, &planner->hops};
    TRY(tree_solver_improve(planner->solver, &draft, error));
    planner->plan->verdict.least_trees += joined && draft.least;
    for (size_t i = 0; i < planner->hops.count; i++)
        planner->loads[planner->hops.items[i].hop.channel]++;
    return plan_add_worm(planner->plan, index, 1, group->source, &planner->hops, error);
}
