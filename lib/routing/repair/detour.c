/* The cheapest way around a fault: Dijkstra's search over hops, from every router on the refused
 * route until it joins an admitted one. Following an entry is nearly free and changing it costs 1.
 * So does each other waiting route that the detour is seen to leave unmended. */
#include "base/heap.h"
#include "routing/repair/mender.h"

/* An entry that must change anyway, for the sake of another route. */
#define FAULTY_ENTRY_COST 0.25
/* The rest only break ties, in this order of weight. */
#define TRANSITION_LOOP_COST 0.05
#define HOP_COST 1e-4
#define NEW_DEPENDENCY_COST (HOP_COST / 2)

enum {
    MOST_LABELS = 1 << 19,
    /* At first, so many ways into a vertex, for each VC, are tried with a new entry there. */
    FEW_APPROACHES = 2,
    /* A label's `lane` is one of these, or the VC that its new entry names. */
    ENTRY_KEPT = -2,
    VC_KEPT = -1,
};

/* A path, as its last hop and what the router before that was made to do. */
struct label {
    struct arrival at;
    uint32_t parent;
    int lane;
    bool on_trail, weighed;
    bool followed; /* the old entry at its end has been tried, and new ones come next */
};

struct detour_search {
    VECTOR(struct label) labels;
    VECTOR(struct heap_entry) queue;
    uint32_t *settled; /* by hop: the number of the last search to go on from it */
    uint32_t number;
    uint32_t *approaches; /* by vertex */
    uint32_t most_approaches;
    uint32_t fault;
};

void detour_search_destroy(struct detour_search *search)
{
    if (!search)
        return;
    g_free(search->labels.items);
    g_free(search->queue.items);
    g_free(search);
}

static void enqueue(mender *m, double cost, uint32_t label)
{
    struct detour_search *s = m->search;
    if (!mender_has_room(m, vector_reserve(&s->queue, 2)))
        return;
    heap_push(&(struct heap){s->queue.items, s->queue.count++}, cost, label);
}

static double channel_cost(const mender *m, uint32_t channel)
{
    if (!joins_routers(m->network, channel))
        return 0;
    double load = m->loads[channel] + m->fault_flows[m->search->fault];
    double share = load / (m->full_load_per_gbps * channel_gbps(m->network, channel));
    share = MIN(share, 4);
    return HOP_COST * (1 + share * share * share * share);
}

/* Along pinned entries. They may loop for an input that they have not met, hence the count. */
static double cost_of_rest(const mender *m, weft_hop hop)
{
    double cost = 0;
    for (uint32_t i = 0; i < m->table->slot_count && !ends_route(m, hop.channel); i++) {
        struct arrival at = arrival_by(m, hop);
        if (!m->pinned[at.vertex] || !first_way(m, at, &hop) || hop.channel == WEFT_NONE)
            break;
        cost += channel_cost(m, hop.channel);
    }
    return cost;
}

static bool passes(const struct detour_search *s, uint32_t label, uint32_t vertex)
{
    for (; label != WEFT_NONE; label = s->labels.items[label].parent) {
        if (s->labels.items[label].at.vertex == vertex)
            return true;
    }
    return false;
}

static void extend(mender *m, uint32_t parent, weft_hop hop, int lane, double cost)
{
    struct detour_search *s = m->search;
    struct arrival at = arrival_by(m, hop);
    weft_hop held = s->labels.items[parent].at.held;
    if (hop.vc >= m->plan->vcs || s->settled[hop_number(m, hop)] == s->number)
        return;
    if (!ends_route(m, hop.channel) &&
        (!is_router(m->network, at.vertex) || passes(s, parent, at.vertex) ||
         at.vertex == m->network->addresses[m->address].vertex))
        return;
    cost += channel_cost(m, hop.channel) + cost_of_rest(m, hop);
    if (held.channel != WEFT_NONE && !dependencies_allow(m->graph.edges, held, hop))
        cost += NEW_DEPENDENCY_COST;
    if (mender_has_room(m, vector_push(&s->labels, (struct label){at, parent, lane})))
        enqueue(m, cost, s->labels.count - 1);
}

/* Where VCs are steady, a new entry's VC is only for the packets that start there. */
static uint32_t lane_vc(const mender *m, int lane, uint32_t in_vc)
{
    return lane == VC_KEPT || (m->plan->steady_vcs && in_vc) ? in_vc : (uint32_t)lane;
}

static bool is_useful_lane(const mender *m, struct arrival at, int lane)
{
    if (lane == VC_KEPT || !m->plan->steady_vcs)
        return true;
    bool starts = at.held.channel == WEFT_NONE || !joins_routers(m->network, at.held.channel);
    return lane && is_router(m->network, at.vertex) && (starts || (uint32_t)lane == at.held.vc);
}

static void extend_by_changes(mender *m, uint32_t label, double cost)
{
    struct arrival at = m->search->labels.items[label].at;
    if (m->search->approaches[at.vertex]++ >= m->search->most_approaches)
        return;
    for (int lane = VC_KEPT; lane < (int)m->plan->vcs; lane++) {
        if (!is_useful_lane(m, at, lane))
            continue;
        double bias = (lane + 1) * HOP_COST / MAX_VCS;
        FOR_EACH_OUTPUT (c, m->network, at.vertex)
            extend(m, label, (weft_hop){c, lane_vc(m, lane, at.held.vc)}, lane, cost + bias);
    }
}

static void expand(mender *m, uint32_t label, double cost)
{
    struct detour_search *s = m->search;
    struct label from = s->labels.items[label];
    weft_hop old;
    if (!from.on_trail && first_way(m, from.at, &old) == 1 && old.channel != WEFT_NONE) {
        extend(m, label, old, ENTRY_KEPT, cost);
        if (passes(s, from.parent, m->network->channels[old.channel].to))
            cost += TRANSITION_LOOP_COST;
    }
    bool faulty = m->faults[from.at.vertex] == m->round && !from.on_trail;
    s->labels.items[label].followed = true;
    if (may_change(m, from.at.vertex))
        enqueue(m, cost + (faulty ? FAULTY_ENTRY_COST : 1), label);
}

/* The waiting routes that enter a vertex by another hop than `at` did, and could not go on by
 * `label`'s new entry. With no label, all of them. */
static unsigned count_stranded(mender *m, struct arrival at, const struct label *label)
{
    const weft_network *network = m->network;
    unsigned count = 0;
    for (uint32_t i = network->in_first[at.vertex]; i < network->in_first[at.vertex + 1]; i++) {
        for (weft_hop in = {network->in_channels[i]}; in.vc < m->plan->vcs; in.vc++) {
            if (m->wanted_hops[hop_number(m, in)] != m->round ||
                (in.channel == at.held.channel && in.vc == at.held.vc))
                continue;
            if (!label)
                count++;
            else if (network->channels[in.channel].from != label->at.vertex)
                count += !may_turn(
                    m, in, (weft_hop){label->at.held.channel, lane_vc(m, label->lane, in.vc)});
        }
    }
    return count;
}

/* To leave the refused route early is to leave behind the routes that join it later. */
static void start_from_trail(mender *m, struct arrival start)
{
    struct detour_search *s = m->search;
    if (!mender_has_room(m, vector_reserve(&s->labels, m->trail.count + 1)))
        return;
    s->labels.items[s->labels.count++] = (struct label){start, WEFT_NONE, ENTRY_KEPT, true};
    for (uint32_t i = 0; i < m->trail.count; i++)
        s->labels.items[s->labels.count++] =
            (struct label){arrival_by(m, m->trail.items[i]), i, ENTRY_KEPT, true};
    double left_behind = 0;
    for (uint32_t i = s->labels.count; i-- > 0;) {
        struct arrival at = s->labels.items[i].at;
        if (!may_change(m, at.vertex))
            continue;
        double way_here = 0;
        for (uint32_t k = 0; k < i; k++)
            way_here += channel_cost(m, m->trail.items[k].channel);
        enqueue(m, left_behind + way_here, i);
        left_behind += count_stranded(m, at, NULL) + (m->waiting_senders[at.vertex] == m->round);
    }
}

static void write_entry(mender *m, const struct label *label)
{
    const struct channel *channel = &m->network->channels[label->at.held.channel];
    uint16_t port = channel->from_port,
             vc = label->lane == VC_KEPT ? WEFT_ANY : (unsigned)label->lane;
    bool at_start = m->plan->steady_vcs && label->lane != VC_KEPT;
    struct rule_case cases[] = {{WEFT_ANY, at_start ? 0 : WEFT_ANY, {port, vc}},
                                {WEFT_ANY, WEFT_ANY, {port, WEFT_ANY}}};
    uint32_t entry;
    if (m->status != WEFT_OK)
        return;
    m->status = dense_intern(m->table, channel->from, cases, 1 + at_start, &entry, m->error);
    if (m->status == WEFT_OK)
        change_entry(m, channel->from, entry);
}

/* Dependencies that are harmless one by one may close a cycle together, so this can fail. */
static bool try_path(mender *m, const struct label *label)
{
    size_t before = m->deeds.count;
    for (; !label->on_trail; label = &m->search->labels.items[label->parent]) {
        if (label->lane != ENTRY_KEPT)
            write_entry(m, label);
    }
    if (admit(m, label->at))
        return true;
    undo_to(m, before);
    return false;
}

/* Turns are tested only as their labels come up, since a test can take a search of the graph. */
static bool visit(mender *m, struct heap_entry next)
{
    struct detour_search *s = m->search;
    struct label *label = &s->labels.items[next.item];
    if (label->followed) {
        extend_by_changes(m, next.item, next.key);
        return false;
    }
    if (label->on_trail) {
        expand(m, next.item, next.key);
        return false;
    }
    struct arrival before = s->labels.items[label->parent].at;
    weft_hop hop = label->at.held, way;
    if (s->settled[hop_number(m, hop)] == s->number || !may_turn(m, before.held, hop))
        return false;
    unsigned stranded =
        label->weighed || label->lane == ENTRY_KEPT ? 0 : count_stranded(m, before, label);
    label->weighed = true;
    if (stranded) {
        enqueue(m, next.key + stranded, next.item);
        return false;
    }
    if (ends_route(m, hop.channel))
        return try_path(m, label);
    bool pinned = m->pinned[label->at.vertex];
    size_t ways = first_way(m, label->at, &way);
    if (pinned && (way.channel == WEFT_NONE || !may_turn(m, hop, way))) {
        s->settled[hop_number(m, hop)] = s->number;
        return false;
    }
    if ((pinned || ways > 1) && try_path(m, label))
        return true;
    if (!pinned) {
        s->settled[hop_number(m, hop)] = s->number;
        expand(m, next.item, next.key);
    }
    return false;
}

static bool search_from(mender *m, struct arrival start, uint32_t most_approaches)
{
    struct detour_search *s = m->search;
    if (admit(m, start)) /* which leaves its trail */
        return true;
    s->number++;
    s->labels.count = s->queue.count = 0;
    s->most_approaches = most_approaches;
    memset(s->approaches, 0, m->network->vertex_count * sizeof *s->approaches);
    start_from_trail(m, start);
    while (s->queue.count && s->labels.count < MOST_LABELS && m->status == WEFT_OK) {
        if (visit(m, heap_pop(&(struct heap){s->queue.items, s->queue.count--})))
            return true;
    }
    return false;
}

bool make_detour(mender *m, struct arrival start)
{
    if (!m->search) {
        m->search = g_new0(struct detour_search, 1);
        m->search->approaches = pool_new(&m->memory, uint32_t, m->network->vertex_count);
        m->search->settled =
            pool_new(&m->memory, uint32_t, (size_t)m->network->channel_count * m->plan->vcs);
    }
    struct detour_search *s = m->search;
    s->fault = fault_on_trail(m, start);
    if (!mender_has_room(m, !m->memory.failed) || s->fault == WEFT_NONE)
        return false;
    return search_from(m, start, FEW_APPROACHES * m->plan->vcs) ||
           search_from(m, start, UINT32_MAX);
}
