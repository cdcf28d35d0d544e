#include "multicast/schemes/tier_tree.h"

/* What the group being planned has at a vertex; all zero between groups. */
struct tier_vertex {
    bool member, listed; /* listed: a member, or above one */
    bool climbed;        /* the source, or above it */
    bool under, needed;  /* below the turn or at it; and on the way down to a member */
    uint32_t climb;      /* the best channel into it on the way up */
    uint32_t descent;    /* the channel into it on the way down */
    uint32_t hop;
    uint64_t climb_cost, descent_cost;
    uint64_t beneath; /* bit i % 64 for each member i that is here or below */
};

struct tier_planner {
    const weft_network *network;
    const struct tiers *tiers;
    struct tier_vertex *vertices;
    uint32_t *loads;        /* by channel: the worms so far */
    ranked_vertices above;  /* the members and the routers above them, lowest first */
    ranked_vertices climbs; /* the source and the routers above it, in the order to try them */
    worm_hops hops;
};

tier_planner *tier_planner_new(const weft_network *network, const struct tiers *tiers, pool *owner)
{
    tier_planner planner = {
        .network = network,
        .tiers = tiers,
        .vertices = pool_new(owner, struct tier_vertex, network->vertex_count),
        .loads = pool_new(owner, uint32_t, network->channel_count),
        .above.items = pool_new(owner, struct ranked_vertex, network->vertex_count),
        .climbs.items = pool_new(owner, struct ranked_vertex, network->vertex_count),
        .hops.items = pool_new(owner, weft_worm_hop, 2 * (size_t)network->vertex_count),
    };
    return pool_copy(owner, &planner, 1, sizeof planner);
}

/* Paths compare by their length, and then by the load that they meet. */
static uint64_t cost_of(const tier_planner *planner, uint32_t channel)
{
    return (UINT64_C(1) << 40) + planner->loads[channel];
}

static void list_vertex(const tier_planner *planner, ranked_vertices *list, uint32_t vertex)
{
    list->items[list->count++] = (struct ranked_vertex){planner->tiers->of[vertex], vertex};
}

static void list_above_members(tier_planner *planner, const weft_group *group)
{
    for (size_t i = 0; i < group->member_count; i++) {
        planner->vertices[group->members[i]] =
            (struct tier_vertex){.member = true, .listed = true, .beneath = UINT64_C(1) << i % 64};
        list_vertex(planner, &planner->above, group->members[i]);
    }
    for (size_t i = 0; i < planner->above.count; i++) {
        FOR_EACH_ADJACENT (way, &planner->tiers->ways_up, planner->above.items[i].vertex) {
            uint32_t to = planner->network->channels[*way].to;
            if (!planner->vertices[to].listed)
                list_vertex(planner, &planner->above, to);
            planner->vertices[to].listed = true;
        }
    }
    sort_by_rank(&planner->above);
    for (size_t i = 0; i < planner->above.count; i++) {
        uint32_t vertex = planner->above.items[i].vertex;
        uint64_t beneath = planner->vertices[vertex].beneath;
        FOR_EACH_ADJACENT (way, &planner->tiers->ways_up, vertex)
            planner->vertices[planner->network->channels[*way].to].beneath |= beneath;
    }
}

static gint compare_turns(gconstpointer left, gconstpointer right, gpointer data)
{
    const struct ranked_vertex *a = left, *b = right;
    const struct tier_vertex *vertices = data;
    ORDER_BY(a->rank, b->rank);
    return THREE_WAY(vertices[a->vertex].climb_cost, vertices[b->vertex].climb_cost);
}

static void list_climbs(tier_planner *planner, uint32_t source)
{
    struct tier_vertex *vertices = planner->vertices;
    vertices[source].climbed = true;
    list_vertex(planner, &planner->climbs, source);
    for (size_t i = 0; i < planner->climbs.count; i++) {
        uint32_t from = planner->climbs.items[i].vertex;
        FOR_EACH_ADJACENT (way, &planner->tiers->ways_up, from) {
            uint32_t to = planner->network->channels[*way].to;
            uint64_t cost = vertices[from].climb_cost + cost_of(planner, *way);
            if (!vertices[to].climbed)
                list_vertex(planner, &planner->climbs, to);
            else if (cost >= vertices[to].climb_cost)
                continue;
            vertices[to].climbed = true;
            vertices[to].climb = *way;
            vertices[to].climb_cost = cost;
        }
    }
    g_qsort_with_data(planner->climbs.items, (gint)planner->climbs.count,
                      sizeof *planner->climbs.items, compare_turns, vertices);
}

/* Chooses the way down into a vertex: from a router that is needed anyway, and else the cheapest.
 */
static void choose_descent(tier_planner *planner, uint32_t vertex)
{
    struct tier_vertex *state = &planner->vertices[vertex];
    uint64_t least = UINT64_MAX;
    FOR_EACH_ADJACENT (way, &planner->tiers->ways_up, vertex) {
        const struct channel *up = &planner->network->channels[*way];
        const struct tier_vertex *parent = &planner->vertices[up->to];
        uint64_t cost = parent->descent_cost + cost_of(planner, up->reverse);
        uint64_t rank = (uint64_t)!parent->needed << 63 | cost;
        if (!parent->under || rank >= least)
            continue;
        least = rank;
        state->descent = up->reverse;
        state->descent_cost = cost;
    }
    state->under = least != UINT64_MAX;
}

/* Marks what lies under a router, and returns how many members do. */
static size_t look_down_from(tier_planner *planner, uint32_t turn)
{
    size_t members = 0;
    for (size_t i = planner->above.count; i-- > 0;) {
        uint32_t vertex = planner->above.items[i].vertex;
        struct tier_vertex *state = &planner->vertices[vertex];
        state->under = vertex == turn;
        state->descent_cost = 0;
        if (planner->tiers->of[vertex] < planner->tiers->of[turn])
            choose_descent(planner, vertex);
        members += state->member && state->under;
    }
    return members;
}

/* The first router that is above the most members, or WEFT_NONE if none is above any. Usually one
 * is above all, and then it has every bit in `beneath`, so those that do are tried first. */
static uint32_t choose_turn(tier_planner *planner, const weft_group *group)
{
    uint64_t all = UINT64_MAX >> (64 - MIN(group->member_count, 64));
    for (size_t i = 0; i < planner->climbs.count; i++) {
        uint32_t turn = planner->climbs.items[i].vertex;
        if (planner->vertices[turn].beneath == all && is_router(planner->network, turn) &&
            look_down_from(planner, turn) == group->member_count)
            return turn;
    }
    uint32_t best = WEFT_NONE;
    size_t most = 0;
    for (size_t i = 0; i < planner->climbs.count; i++) {
        uint32_t turn = planner->climbs.items[i].vertex;
        bool useful = planner->vertices[turn].listed && is_router(planner->network, turn);
        size_t members = useful ? look_down_from(planner, turn) : 0;
        best = members > most ? turn : best;
        most = MAX(most, members);
    }
    if (best != WEFT_NONE)
        look_down_from(planner, best);
    return best;
}

/* The climb is known from its top, so its hops are counted first, and then stored last to first. */
static void trace_climb(tier_planner *planner, uint32_t source, uint32_t turn)
{
    const struct channel *channels = planner->network->channels;
    struct tier_vertex *vertices = planner->vertices;
    for (uint32_t at = turn; at != source; at = channels[vertices[at].climb].from)
        planner->hops.count++;
    uint32_t hop = vertices[turn].hop = planner->hops.count ? planner->hops.count - 1 : WEFT_NONE;
    for (uint32_t at = turn; at != source; at = channels[vertices[at].climb].from, hop--)
        planner->hops.items[hop] = (weft_worm_hop){
            {vertices[at].climb, 0}, hop ? hop - 1 : WEFT_NONE, at == turn && vertices[at].member};
}

static void trace_descent(tier_planner *planner, uint32_t turn)
{
    const struct channel *channels = planner->network->channels;
    struct tier_vertex *vertices = planner->vertices;
    for (size_t i = 0; i < planner->above.count; i++) {
        uint32_t vertex = planner->above.items[i].vertex;
        vertices[vertex].needed |= vertices[vertex].member && vertices[vertex].under;
        if (!vertices[vertex].needed || vertex == turn)
            continue;
        choose_descent(planner, vertex);
        vertices[channels[vertices[vertex].descent].from].needed = true;
    }
    for (size_t i = planner->above.count; i-- > 0;) {
        uint32_t vertex = planner->above.items[i].vertex;
        struct tier_vertex *state = &vertices[vertex];
        if (!state->needed || vertex == turn)
            continue;
        state->hop = planner->hops.count;
        planner->hops.items[planner->hops.count++] = (weft_worm_hop){
            {state->descent, 0}, vertices[channels[state->descent].from].hop, state->member};
    }
}

static void forget(tier_planner *planner, ranked_vertices *list)
{
    while (list->count)
        planner->vertices[list->items[--list->count].vertex] = (struct tier_vertex){0};
}

/* A shared tree's turn is sought above its first member that has a link. */
static uint32_t start_of(const tier_planner *planner, const weft_group *group)
{
    uint32_t best = is_shared(group) ? group->members[0] : group->source;
    for (size_t i = 1; is_shared(group) && i < group->member_count; i++) {
        if (!out_degree(planner->network, best))
            best = group->members[i];
    }
    return best;
}

worm_hops *plan_tier_tree(tier_planner *planner, const weft_group *group, uint32_t *turn)
{
    planner->hops.count = 0;
    list_above_members(planner, group);
    list_climbs(planner, start_of(planner, group));
    *turn = group->member_count ? choose_turn(planner, group) : WEFT_NONE;
    if (*turn != WEFT_NONE) {
        trace_climb(planner, is_shared(group) ? *turn : group->source, *turn);
        trace_descent(planner, *turn);
    }
    for (size_t i = 0; i < planner->hops.count; i++) {
        uint32_t channel = planner->hops.items[i].hop.channel;
        planner->loads[channel]++;
        planner->loads[planner->network->channels[channel].reverse] += is_shared(group);
    }
    forget(planner, &planner->above);
    forget(planner, &planner->climbs);
    return &planner->hops;
}
