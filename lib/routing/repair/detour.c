/* The cheapest way around a fault: Dijkstra's search over hops, from every router on the refused
 * route until it joins an admitted one. Following an entry is nearly free and changing it costs 1.
 * So does each other waiting route that the detour is seen to leave unrepaired. */
#include "routing/repair/levels.h"
#include "routing/repair/repair_state.h"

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
struct detour_label {
    struct packet_position at;
    uint32_t parent;
    int lane;
    bool on_failed_path, weighed;
    bool followed; /* the old entry at its end has been tried, and new ones come next */
};

static void enqueue(repair_state *state, double cost, uint32_t label)
{
    struct detour_search *s = &state->search;
    if (!repair_has_room(state, vector_reserve(&s->queue, 2)))
        return;
    heap_push(&(struct heap){s->queue.items, s->queue.count++}, cost, label);
}

static double channel_cost(const repair_state *state, uint32_t channel)
{
    if (!joins_routers(state->network, channel))
        return 0;
    double load = state->loads[channel] + state->fault_flows[state->search.fault];
    double share = load / (state->full_load_per_gbps * channel_gbps(state->network, channel));
    share = MIN(share, 4);
    return HOP_COST * (1 + share * share * share * share);
}

/* Along pinned entries. They may loop for an input that they have not met, hence the count. */
static double cost_of_rest(const repair_state *state, weft_hop hop)
{
    double cost = 0;
    for (uint32_t i = 0; i < state->table->slot_count && !ends_route(state, hop.channel); i++) {
        struct packet_position at = position_after(state, hop);
        if (!state->pinned[at.vertex] || !first_way(state, at, &hop) || hop.channel == WEFT_NONE)
            break;
        cost += channel_cost(state, hop.channel);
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

static void extend(repair_state *state, uint32_t parent, weft_hop hop, int lane, double cost)
{
    struct detour_search *s = &state->search;
    struct packet_position at = position_after(state, hop);
    weft_hop held = s->labels.items[parent].at.held;
    if (hop.vc >= state->plan->vcs || s->settled[hop_number(state, hop)] == s->number)
        return;
    if (!ends_route(state, hop.channel) &&
        (!is_router(state->network, at.vertex) || passes(s, parent, at.vertex) ||
         at.vertex == state->network->addresses[state->address].vertex))
        return;
    cost += channel_cost(state, hop.channel) + cost_of_rest(state, hop);
    if (held.channel != WEFT_NONE && !dependencies_allow(state->graph.edges, held, hop))
        cost += NEW_DEPENDENCY_COST;
    if (repair_has_room(state, vector_push(&s->labels, (struct detour_label){at, parent, lane})))
        enqueue(state, cost, s->labels.count - 1);
}

/* Where VCs are steady, a new entry's VC is only for the packets that start there. */
static uint32_t lane_vc(const repair_state *state, int lane, uint32_t in_vc)
{
    return lane == VC_KEPT || (state->plan->steady_vcs && in_vc) ? in_vc : (uint32_t)lane;
}

static bool starts_here(const repair_state *state, struct packet_position at)
{
    return is_router(state->network, at.vertex) &&
           (at.held.channel == WEFT_NONE || !joins_routers(state->network, at.held.channel));
}

static bool is_useful_lane(const repair_state *state, struct packet_position at, int lane)
{
    if (lane == VC_KEPT || !state->plan->steady_vcs)
        return true;
    return lane && !state->plan->levels && is_router(state->network, at.vertex) &&
           (starts_here(state, at) || (uint32_t)lane == at.held.vc);
}

static void extend_by_changes(repair_state *state, uint32_t label, double cost)
{
    struct packet_position at = state->search.labels.items[label].at;
    if (state->search.approaches[at.vertex]++ >= state->search.most_approaches)
        return;
    if (state->plan->levels && starts_here(state, at))
        at.held.vc = sender_level(state->plan->levels, at.vertex, at.in_port, state->address);
    for (int lane = VC_KEPT; lane < (int)state->plan->vcs; lane++) {
        if (!is_useful_lane(state, at, lane))
            continue;
        double bias = (lane + 1) * HOP_COST / MAX_VCS;
        FOR_EACH_OUTPUT (c, state->network, at.vertex)
            extend(state, label, (weft_hop){c, lane_vc(state, lane, at.held.vc)}, lane,
                   cost + bias);
    }
}

static void expand(repair_state *state, uint32_t label, double cost)
{
    struct detour_search *s = &state->search;
    struct detour_label from = s->labels.items[label];
    weft_hop old;
    if (!from.on_failed_path && first_way(state, from.at, &old) == 1 && old.channel != WEFT_NONE) {
        extend(state, label, old, ENTRY_KEPT, cost);
        if (passes(s, from.parent, state->network->channels[old.channel].to))
            cost += TRANSITION_LOOP_COST;
    }
    bool faulty = state->faults[from.at.vertex] == state->round && !from.on_failed_path;
    s->labels.items[label].followed = true;
    if (may_change(state, from.at.vertex))
        enqueue(state, cost + (faulty ? FAULTY_ENTRY_COST : 1), label);
}

/* The waiting routes that enter a vertex by another hop than `at` did, and could not go on by
 * `label`'s new entry. With no label, all of them. */
static unsigned count_stranded(repair_state *state, struct packet_position at,
                               const struct detour_label *label)
{
    const weft_network *network = state->network;
    unsigned count = 0;
    for (uint32_t i = network->in_first[at.vertex]; i < network->in_first[at.vertex + 1]; i++) {
        for (weft_hop in = {network->in_channels[i]}; in.vc < state->plan->vcs; in.vc++) {
            if (state->wanted_hops[hop_number(state, in)] != state->round ||
                (in.channel == at.held.channel && in.vc == at.held.vc))
                continue;
            if (!label)
                count++;
            else if (network->channels[in.channel].from != label->at.vertex)
                count += !may_turn(
                    state, in,
                    (weft_hop){label->at.held.channel, lane_vc(state, label->lane, in.vc)});
        }
    }
    return count;
}

/* To leave the refused route early is to leave behind the routes that join it later. */
static void start_from_failed_path(repair_state *state, struct packet_position start)
{
    struct detour_search *s = &state->search;
    if (!repair_has_room(state, vector_reserve(&s->labels, state->failed_path.count + 1)))
        return;
    s->labels.items[s->labels.count++] = (struct detour_label){start, WEFT_NONE, ENTRY_KEPT, true};
    for (uint32_t i = 0; i < state->failed_path.count; i++)
        s->labels.items[s->labels.count++] = (struct detour_label){
            position_after(state, state->failed_path.items[i]), i, ENTRY_KEPT, true};
    double left_behind = 0;
    for (uint32_t i = s->labels.count; i-- > 0;) {
        struct packet_position at = s->labels.items[i].at;
        if (!may_change(state, at.vertex))
            continue;
        double way_here = 0;
        for (uint32_t k = 0; k < i; k++)
            way_here += channel_cost(state, state->failed_path.items[k].channel);
        enqueue(state, left_behind + way_here, i);
        left_behind +=
            count_stranded(state, at, NULL) + (state->waiting_senders[at.vertex] == state->round);
    }
}

static void write_entry(repair_state *state, const struct detour_label *label)
{
    const struct channel *channel = &state->network->channels[label->at.held.channel];
    if (label->lane == VC_KEPT) {
        change_port(state, channel->from, channel->from_port);
        return;
    }
    uint16_t port = channel->from_port, vc = label->lane;
    bool at_start = state->plan->steady_vcs;
    struct rule_case cases[] = {{WEFT_ANY, at_start ? 0 : WEFT_ANY, {port, vc}},
                                {WEFT_ANY, WEFT_ANY, {port, WEFT_ANY}}};
    uint32_t entry;
    if (state->status != WEFT_OK)
        return;
    state->status =
        dense_intern(state->table, channel->from, cases, 1 + at_start, &entry, state->error);
    if (state->status == WEFT_OK)
        change_entry(state, channel->from, entry);
}

/* Dependencies that are harmless one by one may close a cycle together, so this can fail. */
static bool try_path(repair_state *state, const struct detour_label *label)
{
    size_t before = state->undo_log.count;
    for (; !label->on_failed_path; label = &state->search.labels.items[label->parent]) {
        if (label->lane != ENTRY_KEPT)
            write_entry(state, label);
    }
    if (admit(state, label->at))
        return true;
    undo_to(state, before);
    return false;
}

/* Turns are tested only as their labels come up, since a test can take a search of the graph. */
static bool visit(repair_state *state, struct heap_entry next)
{
    struct detour_search *s = &state->search;
    struct detour_label *label = &s->labels.items[next.item];
    if (label->followed) {
        extend_by_changes(state, next.item, next.key);
        return false;
    }
    if (label->on_failed_path) {
        expand(state, next.item, next.key);
        return false;
    }
    struct packet_position before = s->labels.items[label->parent].at;
    weft_hop hop = label->at.held, way;
    if (s->settled[hop_number(state, hop)] == s->number || !may_turn(state, before.held, hop))
        return false;
    unsigned stranded =
        label->weighed || label->lane == ENTRY_KEPT ? 0 : count_stranded(state, before, label);
    label->weighed = true;
    if (stranded) {
        enqueue(state, next.key + stranded, next.item);
        return false;
    }
    if (ends_route(state, hop.channel))
        return try_path(state, label);
    bool pinned = state->pinned[label->at.vertex];
    size_t ways = first_way(state, label->at, &way);
    if (pinned && (way.channel == WEFT_NONE || !may_turn(state, hop, way))) {
        s->settled[hop_number(state, hop)] = s->number;
        return false;
    }
    if ((pinned || ways > 1) && try_path(state, label))
        return true;
    if (!pinned) {
        s->settled[hop_number(state, hop)] = s->number;
        expand(state, next.item, next.key);
    }
    return false;
}

static bool search_from(repair_state *state, struct packet_position start, uint32_t most_approaches)
{
    struct detour_search *s = &state->search;
    if (admit(state, start)) /* which leaves its failed_path */
        return true;
    s->number++;
    s->labels.count = s->queue.count = 0;
    s->most_approaches = most_approaches;
    memset(s->approaches, 0, state->network->vertex_count * sizeof *s->approaches);
    start_from_failed_path(state, start);
    while (s->queue.count && s->labels.count < MOST_LABELS && state->status == WEFT_OK) {
        if (visit(state, heap_pop(&(struct heap){s->queue.items, s->queue.count--})))
            return true;
    }
    return false;
}

bool make_detour(repair_state *state, struct packet_position start)
{
    state->search.fault = fault_on_failed_path(state, start);
    if (state->search.fault == WEFT_NONE)
        return false;
    return search_from(state, start, FEW_APPROACHES * state->plan->vcs) ||
           search_from(state, start, UINT32_MAX);
}
