/* A stage that withdraws entries. The graph starts with the goal's dependencies, and takes those
 * of the table before, the most used first. A route with a dependency that is refused is cut at the
 * last entry that kept it off the goal's way. */
#include "routing/repair/stages.h"

#include "base/error.h"
#include "base/search.h"

struct used_turn {
    weft_hop held, next;
    uint64_t pairs;
};

typedef VECTOR(struct used_turn) turn_list;

/* `places` gives a dependency's place in the list, plus one. */
static bool count_turns(const stage_planner *p, const trace *routes, uint32_t *places,
                        turn_list *turns)
{
    for (size_t s = 1; s < routes->states.count; s++) {
        uint64_t pairs = routes->states.items[s].flow;
        FOR_EACH_ARC (held, routes, s) {
            if (!pairs || held->next == WEFT_NONE)
                continue;
            FOR_EACH_ARC (next, routes, held->next) {
                if (dependencies_allow(p->graph.edges, held->hop, next->hop))
                    continue;
                uint32_t *place = &places[dependency_bit(p->graph.edges, held->hop, next->hop)];
                if (!vector_reserve(turns, 1) || !turns->items)
                    return false;
                if (!*place) {
                    turns->items[turns->count++] = (struct used_turn){held->hop, next->hop};
                    *place = turns->count;
                }
                turns->items[*place - 1].pairs += pairs;
            }
        }
    }
    return true;
}

static gint compare_turns(gconstpointer left, gconstpointer right, gpointer data G_GNUC_UNUSED)
{
    const struct used_turn *a = left, *b = right;
    return THREE_WAY(b->pairs, a->pairs);
}

weft_status withdraw_prepare(stage_planner *p, weft_error *error)
{
    const weft_network *network = p->network;
    g_autoptr(dependencies) wanted = NULL;
    TRY(table_dependencies(p->goal, p->vcs, p->covers_rest, p->context, &wanted, error));
    TRY(acyclic_prepare(&p->graph, network, p->vcs, wanted, true, p->context, error));
    size_t bits = 0;
    for (uint32_t c = 0; c < network->channel_count; c++)
        bits += (size_t)wanted->rows[c].length * p->vcs;
    g_auto(pool) scratch = {0};
    uint32_t *places = pool_new(&scratch, uint32_t, bits);
    uint64_t *loads = pool_new(&scratch, uint64_t, network->channel_count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    g_auto(trace) routes = {0};
    AUTO_VECTOR turn_list turns = {0};
    TRY(trace_prepare(&routes, p->now->function, error));
    for (uint32_t a = 0; a < network->endpoint_limit; a++) {
        if (p->settled[a])
            continue;
        TRY(trace_with_progress(&routes, a, "planning stages", p->context, error));
        trace_carry_pairs(&routes, PAIR_PARTS, loads);
        if (!count_turns(p, &routes, places, &turns))
            return weft_out_of_memory(error);
    }
    g_qsort_with_data(turns.items, (gint)turns.count, sizeof *turns.items, compare_turns, NULL);
    for (size_t i = 0; i < turns.count; i++)
        acyclic_add(&p->graph, turns.items[i].held, turns.items[i].next, true);
    return WEFT_OK;
}

static bool is_goals_way(const stage_planner *p, struct packet_position at, weft_hop hop)
{
    struct choices ways = routing_choices(p->goal->function, at.vertex, at.in_port,
                                          (struct packet_header){p->address, at.held.vc});
    for (size_t i = 0; i < ways.count; i++) {
        weft_hop way = choice_hop(p->network, at.vertex, ways.cases[i].out, at.held.vc);
        if (way.channel == hop.channel && way.vc == hop.vc)
            return true;
    }
    return false;
}

static bool must_be_cut(stage_planner *p, struct packet_position at, bool covered);

static bool hop_must_be_cut(stage_planner *p, weft_hop hop, bool covered)
{
    struct hop_note *note = note_of(p, hop);
    if (note->search != p->search) {
        note->search = p->search;
        note->fate = MAY_LOOP;
        if (++p->depth < DEEPEST_WALK && !must_be_cut(p, position_beyond(p->network, hop), covered))
            note->fate = ARRIVES;
        p->depth--;
    }
    return note->fate == MAY_LOOP;
}

/* Whether a route must be kept from getting there, since the goal's own entries would lead it into
 * a loop or a refused dependency. Any other entry that would is blamed. */
static bool must_be_cut(stage_planner *p, struct packet_position at, bool covered)
{
    bool cut = false;
    size_t first = push_ways(p, at);
    for (size_t i = first; i < p->ways.count; i++) {
        weft_hop hop = p->ways.items[i];
        if (hop.channel == WEFT_NONE)
            continue;
        if ((!covered || take_turn(p, at.held, hop, true)) &&
            !(leads_on(p, hop) && hop_must_be_cut(p, hop, covered)))
            continue;
        if (is_goals_way(p, at, hop))
            cut = true;
        else
            p->vertex_flags[at.vertex] |= IS_BLAMED;
    }
    p->ways.count = first;
    return cut;
}

/* The covered routes come first, so what is noted of a hop holds for the later ones too. */
weft_status withdraw_address(stage_planner *p, weft_error *error)
{
    for (size_t i = 0; i < p->pending.count; i++) {
        if (!(p->vertex_flags[p->pending.items[i]] & LEADS_TO_PENDING))
            TRY(set_next_entry(p, p->pending.items[i], p->goal, error));
    }
    for (const struct route_start *s = p->starts.items; s < p->starts.items + p->starts.count;
         s++) {
        if (start_sends_to(s, &p->network->addresses[p->address]))
            must_be_cut(p, s->at, p->covers_rest || start_is_covered(p->network, s, p->address));
    }
    for (size_t i = 0; i < p->pending.count; i++) {
        uint32_t vertex = p->pending.items[i];
        TRY(set_next_entry(p, vertex, p->vertex_flags[vertex] & IS_BLAMED ? NULL : p->now, error));
    }
    return WEFT_OK;
}
