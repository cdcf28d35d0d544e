/* Admitting routes, and taking that back. */
#include "base/error.h"
#include "routing/repair/levels.h"
#include "routing/repair/repair_state.h"

enum {
    /* Bounds the recursion. A longer route is refused. */
    LONGEST_ROUTE = 8192
};

bool repair_has_room(repair_state *state, bool allocated)
{
    if (!allocated)
        state->status = weft_out_of_memory(state->error);
    return allocated;
}

static bool record(repair_state *state, struct undo_step step)
{
    return repair_has_room(state, vector_push(&state->undo_log, step));
}

static struct choices choices_at(const repair_state *state, struct packet_position at)
{
    return routing_choices(&state->table->function, at.vertex, at.in_port,
                           (struct packet_header){state->address, at.held.vc});
}

size_t first_way(const repair_state *state, struct packet_position at, weft_hop *hop)
{
    struct choices ways = choices_at(state, at);
    *hop = ways.count ? choice_hop(state->network, at.vertex, ways.cases->out, at.held.vc)
                      : (weft_hop){WEFT_NONE};
    return ways.count;
}

static bool is_between_routers(const repair_state *state, weft_hop held, weft_hop next)
{
    return held.channel != WEFT_NONE && state->graph.edges->rows[held.channel].length &&
           state->graph.edges->rows[next.channel].length;
}

static bool suits_vcs(const repair_state *state, weft_hop held, weft_hop next)
{
    return next.vc < state->plan->vcs && (held.vc == next.vc || !state->plan->steady_vcs ||
                                          !is_between_routers(state, held, next));
}

bool may_turn(repair_state *state, weft_hop held, weft_hop next)
{
    return suits_vcs(state, held, next) &&
           (!state->ordered || !is_between_routers(state, held, next) ||
            acyclic_allows(&state->graph, held, next));
}

bool may_change(const repair_state *state, uint32_t vertex)
{
    uint32_t slot = state->table->slot_of[vertex];
    return slot != WEFT_NONE && !state->pinned[vertex] &&
           !(state->plan->only_adds && state->address < state->network->endpoint_limit &&
             dense_entry(state->table, state->address, slot));
}

void change_entry(repair_state *state, uint32_t vertex, uint32_t entry)
{
    uint32_t slot = state->table->slot_of[vertex];
    if (record(state, (struct undo_step){CHANGED_ENTRY, slot,
                                         dense_entry(state->table, state->address, slot)}))
        dense_set(state->table, state->address, slot, entry);
}

void change_port(repair_state *state, uint32_t vertex, unsigned port)
{
    uint32_t entry = port;
    if (state->plan->levels && state->status == WEFT_OK)
        state->status = intern_levelled(state->handle, vertex, state->address, port,
                                        state->plan->levels, &entry, state->error);
    if (state->status == WEFT_OK)
        change_entry(state, vertex, entry);
}

static bool add_dependency(repair_state *state, weft_hop held, weft_hop next)
{
    if (state->yielding && state->plan->yields[state->network->channels[next.channel].from] &&
        is_between_routers(state, held, next))
        return false;
    if (!state->ordered || !is_between_routers(state, held, next) ||
        dependencies_allow(state->graph.edges, held, next))
        return true;
    if (!acyclic_add(&state->graph, held, next, !state->tentative))
        return false;
    state->tentative = true;
    return record(state, (struct undo_step){ADDED_DEPENDENCY, .held = held, .next = next});
}

static bool pass_vertex(repair_state *state, struct packet_position at);

static bool cross(repair_state *state, weft_hop hop)
{
    if (ends_route(state, hop.channel))
        return true;
    struct packet_position next = position_after(state, hop);
    if (!is_router(state->network, next.vertex))
        return state->lenient;
    uint32_t number = hop_number(state, hop);
    if (state->marks[number] != HOP_UNSEEN)
        return state->marks[number] == HOP_ADMITTED;
    if (state->failed_path.count == LONGEST_ROUTE ||
        !record(state, (struct undo_step){MARKED_HOP, number}) ||
        !repair_has_room(state, vector_push(&state->failed_path, hop)))
        return false;
    state->marks[number] = HOP_OPEN;
    if (!pass_vertex(state, next))
        return false;
    state->marks[number] = HOP_ADMITTED;
    state->failed_path.count--;
    return true;
}

static bool take_way(repair_state *state, weft_hop held, weft_hop hop)
{
    if (hop.channel == WEFT_NONE)
        return state->lenient;
    return suits_vcs(state, held, hop) && cross(state, hop) && add_dependency(state, held, hop);
}

static bool pass_vertex(repair_state *state, struct packet_position at)
{
    if (!state->pinned[at.vertex] && !record(state, (struct undo_step){PINNED_VERTEX, at.vertex}))
        return false;
    state->pinned[at.vertex] = true;
    struct choices ways = choices_at(state, at);
    for (size_t i = 0; i < ways.count; i++) {
        if (!take_way(state, at.held,
                      choice_hop(state->network, at.vertex, ways.cases[i].out, at.held.vc)))
            return false;
    }
    return ways.count || state->lenient;
}

bool admit(repair_state *state, struct packet_position at)
{
    size_t before = state->undo_log.count;
    state->failed_path.count = 0;
    state->tentative = false;
    if (pass_vertex(state, at))
        return true;
    undo_to(state, before);
    return false;
}

static void undo(repair_state *state, const struct undo_step *step)
{
    switch (step->kind) {
    case MARKED_HOP:
        state->marks[step->subject] = HOP_UNSEEN;
        break;
    case PINNED_VERTEX:
        state->pinned[step->subject] = false;
        break;
    case ADDED_DEPENDENCY:
        dependencies_remove(state->graph.edges, step->held, step->next);
        break;
    case CHANGED_ENTRY:
        dense_set(state->table, state->address, step->subject, step->old_entry);
        break;
    }
}

void undo_to(repair_state *state, size_t count)
{
    while (state->undo_log.count > count)
        undo(state, &state->undo_log.items[--state->undo_log.count]);
}

void close_address(repair_state *state)
{
    while (state->undo_log.count) {
        const struct undo_step *step = &state->undo_log.items[--state->undo_log.count];
        if (step->kind == MARKED_HOP || step->kind == PINNED_VERTEX)
            undo(state, step);
    }
}

uint32_t fault_on_failed_path(const repair_state *state, struct packet_position start)
{
    for (size_t i = state->failed_path.count; i-- > 0;) {
        uint32_t vertex = state->network->channels[state->failed_path.items[i].channel].to;
        if (may_change(state, vertex))
            return vertex;
    }
    return may_change(state, start.vertex) ? start.vertex : WEFT_NONE;
}
