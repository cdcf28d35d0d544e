/* A stage that advances entries. Each is tried in turn beside those already advanced: the routes
 * that reach it are followed by its old and its new way, and their dependencies join a graph that
 * starts with all those of the table before. */
#include "routing/repair/stages.h"

#include "base/error.h"

/* Of the routes that pass somewhere. */
enum route_trait {
    PASSES = 1,
    MUST_BE_ACYCLIC = 2,
    MUST_ARRIVE = 4,
};

weft_status advance_prepare(stage_planner *p, weft_error *error)
{
    g_autoptr(dependencies) present = NULL;
    TRY(table_dependencies(p->now, p->vcs, p->covers_rest, p->context, &present, error));
    return acyclic_prepare(&p->graph, p->network, p->vcs, present, true, p->context, error);
}

static enum route_fate fate_from(stage_planner *p, struct packet_position at);

/* A hop that is met again before it is finished is on a loop. */
static enum route_fate fate_of_hop(stage_planner *p, weft_hop hop)
{
    if (!leads_on(p, hop))
        return hop.channel != WEFT_NONE && delivers(&p->network->channels[hop.channel],
                                                    &p->network->addresses[p->address])
                   ? ARRIVES
                   : MAY_BE_LOST;
    struct hop_note *note = note_of(p, hop);
    if (note->search == p->search)
        return note->fate;
    note->search = p->search;
    note->fate = MAY_LOOP;
    if (++p->depth < DEEPEST_WALK)
        note->fate = fate_from(p, position_beyond(p->network, hop));
    p->depth--;
    return note->fate;
}

static enum route_fate fate_from(stage_planner *p, struct packet_position at)
{
    enum route_fate worst = ARRIVES;
    size_t first = push_ways(p, at);
    for (size_t i = first; i < p->ways.count; i++) {
        enum route_fate fate = fate_of_hop(p, p->ways.items[i]);
        worst = MAX(worst, fate);
    }
    p->ways.count = first;
    return worst;
}

static unsigned traits_of(const stage_planner *p, weft_hop hop)
{
    const struct hop_note *note = note_of(p, hop);
    return note->turn == p->turn ? note->traits : 0;
}

/* Gives the traits to every hop on from there. False if a dependency would close a cycle. */
static bool spread(stage_planner *p, struct packet_position at, unsigned traits)
{
    bool acyclic = true;
    size_t first = push_ways(p, at);
    for (size_t i = first; acyclic && i < p->ways.count; i++) {
        weft_hop hop = p->ways.items[i];
        if (hop.channel != WEFT_NONE && traits & MUST_BE_ACYCLIC)
            acyclic = take_turn(p, at.held, hop, !p->undo_log.count);
        unsigned had = leads_on(p, hop) ? traits_of(p, hop) : traits;
        if (!acyclic || !(traits & ~had))
            continue;
        struct hop_note *note = note_of(p, hop);
        p->exhausted |= !vector_push(&p->undo_log, (struct planner_undo){note - p->notes, had});
        p->vertex_flags[p->network->channels[hop.channel].to] |= IS_ENTERED;
        note->turn = p->turn;
        note->traits = had | traits;
        acyclic = spread(p, position_beyond(p->network, hop), traits);
    }
    p->ways.count = first;
    return acyclic;
}

static void undo(stage_planner *p)
{
    while (p->undo_log.count) {
        const struct planner_undo *step = &p->undo_log.items[--p->undo_log.count];
        if (step->hop == WEFT_NONE)
            dependencies_remove(p->graph.edges, step->held, step->next);
        else
            p->notes[step->hop].traits = step->traits;
    }
}

typedef bool input_test(stage_planner *p, struct packet_position at, unsigned traits);

/* Whether the test holds for each way in which routes start at the vertex or enter it. */
static bool all_inputs(stage_planner *p, uint32_t vertex, input_test *test)
{
    const weft_network *network = p->network;
    for (uint32_t s = p->starts.first_at[vertex]; s != WEFT_NONE;
         s = p->starts.items[s].next_here) {
        if (p->start_traits[s] && !test(p, p->starts.items[s].at, p->start_traits[s]))
            return false;
    }
    if (!(p->vertex_flags[vertex] & IS_ENTERED))
        return true;
    for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
        for (weft_hop hop = {network->in_channels[i]}; hop.vc < p->vcs; hop.vc++) {
            unsigned traits = traits_of(p, hop);
            if (traits && !test(p, position_beyond(network, hop), traits))
                return false;
        }
    }
    return true;
}

static bool has_bearable_fate(stage_planner *p, struct packet_position at, unsigned traits)
{
    return fate_from(p, at) <= (traits & MUST_ARRIVE ? ARRIVES : MAY_BE_LOST);
}

static bool is_lost_anyway(stage_planner *p G_GNUC_UNUSED, struct packet_position at G_GNUC_UNUSED,
                           unsigned traits)
{
    return !(traits & MUST_ARRIVE);
}

/* The table before has no loop on a route that must be acyclic, but may have one on another. */
static void mark_routes(stage_planner *p)
{
    for (uint32_t s = 0; s < p->starts.count; s++) {
        const struct route_start *start = &p->starts.items[s];
        p->start_traits[s] = 0;
        if (!start_sends_to(start, &p->network->addresses[p->address]))
            continue;
        enum route_fate fate = fate_from(p, start->at);
        bool covered = p->covers_rest || start_is_covered(p->network, start, p->address);
        p->starts_safe &= fate != MAY_LOOP || p->stage_count;
        p->start_traits[s] =
            PASSES | (covered ? MUST_BE_ACYCLIC : 0) | (fate == ARRIVES ? MUST_ARRIVE : 0);
        spread(p, start->at, p->start_traits[s]);
    }
}

weft_status advance_address(stage_planner *p, weft_error *error)
{
    mark_routes(p);
    size_t refused = 0;
    for (size_t i = 0; i < p->pending.count; i++) {
        uint32_t vertex = p->pending.items[i];
        p->search++;
        p->undo_log.count = 0;
        TRY(set_next_entry(p, vertex, p->goal, error));
        if (all_inputs(p, vertex, has_bearable_fate) && all_inputs(p, vertex, spread))
            continue;
        undo(p);
        TRY(set_next_entry(p, vertex, p->now, error));
        p->pending.items[i] = p->pending.items[refused];
        p->pending.items[refused++] = vertex;
    }
    for (size_t i = 0; i < refused; i++) {
        if (all_inputs(p, p->pending.items[i], is_lost_anyway))
            TRY(set_next_entry(p, p->pending.items[i], NULL, error));
    }
    return WEFT_OK;
}
