/* One tree of two-way links on which every member of a group can send.
 *
 * Each member climbs the up/down order until it meets the tree. Every vertex then has one link up,
 * so the way between any two members goes up and then down. Hosts never forward, so the tree lies
 * in one island of routers, with the hosts as leaves.
 *
 * A tree of switches is ordered by its tiers instead, which has many tops to spread groups over. */
#include "base/error.h"
#include "base/limits.h"
#include "multicast/schemes/tier_tree.h"
#include "multicast/schemes/up_down.h"

/* What the group being planned has at a vertex; all zero outside its tree. */
struct shared_vertex {
    bool in_tree, member, reached;
    uint32_t up; /* the channel to its parent; WEFT_NONE at the root */
    uint32_t depth;
    uint32_t below; /* members here and further down */
    uint32_t ports; /* that the tree uses, port 0 included */
    uint32_t hop;   /* by which the worm has reached it */
};

/* The members that have a link into an island, or are in it. */
struct island_members {
    uint32_t count, last_member;
};

struct shared_planner {
    weft_multicast *plan;
    const weft_network *network;
    struct up_down order;
    struct tiers tiers;
    tier_planner *tier_trees;       /* NULL unless the network is a tree of switches */
    uint32_t *loads;                /* by channel: the trees so far */
    struct shared_vertex *vertices; /* by vertex */
    struct island_members *islands; /* by an island's root */
    uint32_t *tree;                 /* its vertices, each after its parent */
    size_t tree_size;
    uint32_t *climb;
    uint64_t rows; /* of all the groups so far */
    ranked_vertices members;
    worm_hops hops;
};

weft_status shared_planner_create(weft_multicast *plan, pool *owner, shared_planner **planner,
                                  weft_error *error)
{
    uint32_t count = plan->network->vertex_count;
    shared_planner start = {
        .plan = plan,
        .network = plan->network,
        .vertices = pool_new(owner, struct shared_vertex, count),
        .islands = pool_new(owner, struct island_members, count),
        .tree = pool_new(owner, uint32_t, count),
        .climb = pool_new(owner, uint32_t, count),
        .loads = pool_new(owner, uint32_t, plan->network->channel_count),
        .members.items = pool_new(owner, struct ranked_vertex, count),
        .hops.items = pool_new(owner, weft_worm_hop, count),
    };
    shared_planner *made = *planner = pool_copy(owner, &start, 1, sizeof start);
    if (owner->failed)
        return weft_out_of_memory(error);
    TRY(up_down_find(plan->network, owner, &made->order, error));
    /* The engine's own order gives longer trees, but they always fit on its first class. */
    if (plan->table->ranks && plan->options.vcs && plan->options.vcs <= unicast_vcs(plan->table))
        up_down_adopt(plan->network, plan->table->ranks, &made->order);
    else
        TRY(tiers_find(plan->network, owner, &made->tiers, error));
    if (made->tiers.of)
        made->tier_trees = tier_planner_new(plan->network, &made->tiers, owner);
    return owner->failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* The island that a member can use by one of its channels, or WEFT_NONE. */
static uint32_t island_by(const shared_planner *planner, uint32_t channel)
{
    const struct channel *c = &planner->network->channels[channel];
    return planner->order.root[is_router(planner->network, c->from) ? c->from : c->to];
}

/* The island that the most members can use, or WEFT_NONE. */
static uint32_t choose_island(shared_planner *planner, const weft_group *group)
{
    uint32_t best = WEFT_NONE;
    for (size_t i = 0; i < group->member_count; i++) {
        FOR_EACH_OUTPUT (channel, planner->network, group->members[i]) {
            uint32_t island = island_by(planner, channel);
            if (island == WEFT_NONE || planner->islands[island].last_member == i + 1)
                continue;
            struct island_members *usable = &planner->islands[island];
            *usable = (struct island_members){usable->count + 1, i + 1};
            if (best == WEFT_NONE || usable->count > planner->islands[best].count)
                best = island;
        }
    }
    for (size_t i = 0; i < group->member_count; i++) {
        FOR_EACH_OUTPUT (channel, planner->network, group->members[i]) {
            if (island_by(planner, channel) != WEFT_NONE)
                planner->islands[island_by(planner, channel)] = (struct island_members){0};
        }
    }
    return best;
}

/* The channel up to a router of the island: one in the tree if possible, and then the earliest.
 * Parallel links take turns. */
static uint32_t way_up(const shared_planner *planner, uint32_t vertex, uint32_t island)
{
    const uint32_t *rank = planner->order.rank;
    uint32_t best = WEFT_NONE;
    uint64_t least = UINT64_MAX;
    FOR_EACH_OUTPUT (channel, planner->network, vertex) {
        uint32_t to = planner->network->channels[channel].to;
        if (rank[to] >= rank[vertex] || planner->order.root[to] != island)
            continue;
        uint64_t cost = (uint64_t)!planner->vertices[to].in_tree << 32 | rank[to];
        if (cost < least || (cost == least && planner->loads[channel] < planner->loads[best])) {
            least = cost;
            best = channel;
        }
    }
    return best;
}

static uint32_t parent_of(const shared_planner *planner, uint32_t vertex)
{
    uint32_t up = planner->vertices[vertex].up;
    return up == WEFT_NONE ? WEFT_NONE : planner->network->channels[up].to;
}

static void join(shared_planner *planner, uint32_t member, uint32_t island)
{
    struct shared_vertex *vertices = planner->vertices;
    size_t length = 0;
    uint32_t at = member;
    for (; at != WEFT_NONE && !vertices[at].in_tree; at = parent_of(planner, at)) {
        vertices[at].up = way_up(planner, at, island);
        planner->climb[length++] = at;
    }
    uint32_t depth = at == WEFT_NONE ? 0 : vertices[at].depth;
    while (length) {
        at = planner->climb[--length];
        vertices[at].in_tree = true;
        vertices[at].depth = ++depth;
        planner->tree[planner->tree_size++] = at;
    }
    vertices[member].member = true;
    vertices[member].below = vertices[member].ports = 1;
}

/* Lists the members that can use the island, earliest first, and records the others as missed. */
static void list_members(shared_planner *planner, const weft_group *group, uint32_t island)
{
    planner->members.count = 0;
    for (size_t i = 0; i < group->member_count; i++) {
        uint32_t member = group->members[i];
        if (island != WEFT_NONE &&
            (member == island || way_up(planner, member, island) != WEFT_NONE))
            planner->members.items[planner->members.count++] =
                (struct ranked_vertex){planner->order.rank[member], member};
        else
            plan_miss(planner->plan, group, member);
    }
    sort_by_rank(&planner->members);
}

static void join_by_order(shared_planner *planner, const weft_group *group)
{
    uint32_t island = choose_island(planner, group);
    list_members(planner, group, island);
    for (size_t i = 0; i < planner->members.count; i++)
        join(planner, planner->members.items[i].vertex, island);
}

static void join_by_tiers(shared_planner *planner, const weft_group *group)
{
    struct shared_vertex *vertices = planner->vertices;
    uint32_t turn;
    const worm_hops *descent = plan_tier_tree(planner->tier_trees, group, &turn);
    if (turn != WEFT_NONE) {
        vertices[turn] = (struct shared_vertex){.in_tree = true, .up = WEFT_NONE};
        planner->tree[planner->tree_size++] = turn;
    }
    for (size_t i = 0; i < descent->count; i++) {
        const struct channel *down = &planner->network->channels[descent->items[i].hop.channel];
        vertices[down->to] = (struct shared_vertex){
            .in_tree = true, .up = down->reverse, .depth = vertices[down->from].depth + 1};
        planner->tree[planner->tree_size++] = down->to;
    }
    planner->members.count = 0;
    for (size_t i = 0; i < group->member_count; i++) {
        struct shared_vertex *state = &vertices[group->members[i]];
        if (!state->in_tree) {
            plan_miss(planner->plan, group, group->members[i]);
            continue;
        }
        state->member = true;
        state->below = state->ports = 1;
        planner->members.items[planner->members.count++] =
            (struct ranked_vertex){0, group->members[i]};
    }
}

/* The deepest member. As in any tree, it is one end of the longest way between two. */
static uint32_t deepest_member(const shared_planner *planner)
{
    uint32_t deepest = planner->members.items[0].vertex;
    for (size_t i = 0; i < planner->members.count; i++) {
        uint32_t member = planner->members.items[i].vertex;
        if (planner->vertices[member].depth > planner->vertices[deepest].depth)
            deepest = member;
    }
    return deepest;
}

static void add_hop(shared_planner *planner, uint32_t channel)
{
    struct shared_vertex *from = &planner->vertices[planner->network->channels[channel].from];
    struct shared_vertex *to = &planner->vertices[planner->network->channels[channel].to];
    planner->loads[channel]++;
    planner->loads[planner->network->channels[channel].reverse]++;
    to->reached = true;
    to->hop = planner->hops.count;
    planner->hops.items[planner->hops.count++] =
        (weft_worm_hop){{channel, 0}, from->hop, to->member};
    /* A new port has a row to and a row from each earlier one. */
    planner->rows += 2 * (uint64_t)from->ports++ + 2 * (uint64_t)to->ports++;
}

/* The hops of what `source` sends. A link with every member below it leads to none, and is left
 * out. */
static void trace_worm(shared_planner *planner, uint32_t source)
{
    struct shared_vertex *vertices = planner->vertices;
    size_t all = planner->members.count;
    for (size_t i = planner->tree_size - 1; i > 0; i--)
        vertices[parent_of(planner, planner->tree[i])].below += vertices[planner->tree[i]].below;
    vertices[source].reached = true;
    vertices[source].hop = WEFT_NONE;
    for (uint32_t at = source; vertices[at].below < all; at = parent_of(planner, at))
        add_hop(planner, vertices[at].up);
    for (size_t i = 0; i < planner->tree_size; i++) {
        const struct shared_vertex *state = &vertices[planner->tree[i]];
        if (!state->reached && state->below < all)
            add_hop(planner, planner->network->channels[state->up].reverse);
    }
}

/* Two members with a link between them need no router, which two hosts may not have. */
static bool join_pair(shared_planner *planner, const weft_group *group)
{
    FOR_EACH_OUTPUT (channel, planner->network, group->members[0]) {
        if (planner->network->channels[channel].to != group->members[1])
            continue;
        planner->hops.items[planner->hops.count++] = (weft_worm_hop){{channel, 0}, WEFT_NONE, true};
        return true;
    }
    return false;
}

weft_status plan_shared_tree(shared_planner *planner, uint32_t index, weft_error *error)
{
    const weft_group *group = weft_groups_at(planner->plan->groups, index);
    planner->hops.count = 0;
    if (group->member_count < 2 || (group->member_count == 2 && join_pair(planner, group)))
        return plan_add_worm(planner->plan, index, 1, group->members[0], &planner->hops, error);

    if (planner->tier_trees)
        join_by_tiers(planner, group);
    else
        join_by_order(planner, group);
    if (!planner->members.count)
        return WEFT_OK;
    uint32_t source = deepest_member(planner);
    trace_worm(planner, source);
    while (planner->tree_size)
        planner->vertices[planner->tree[--planner->tree_size]] = (struct shared_vertex){0};
    TRY(limit_check(planner->plan->options.context, LIMIT_TABLE_BYTES,
                    planner->rows * sizeof(weft_multicast_row), error));
    return plan_add_worm(planner->plan, index, 1, source, &planner->hops, error);
}
