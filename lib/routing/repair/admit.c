/* Admitting routes, and taking that back. */
#include "base/error.h"
#include "routing/repair/mender.h"

enum {
    /* Bounds the recursion. A longer route is refused. */
    LONGEST_ROUTE = 8192
};

bool mender_has_room(mender *m, bool allocated)
{
    if (!allocated)
        m->status = weft_out_of_memory(m->error);
    return allocated;
}

static bool record(mender *m, struct deed deed)
{
    return mender_has_room(m, vector_push(&m->deeds, deed));
}

static struct choices choices_at(const mender *m, struct arrival at)
{
    return routing_choices(&m->table->function, at.vertex, at.in_port,
                           (struct packet_header){m->address, at.held.vc});
}

size_t first_way(const mender *m, struct arrival at, weft_hop *hop)
{
    struct choices ways = choices_at(m, at);
    *hop = ways.count ? choice_hop(m->network, at.vertex, ways.cases->out, at.held.vc)
                      : (weft_hop){WEFT_NONE};
    return ways.count;
}

static bool is_between_routers(const mender *m, weft_hop held, weft_hop next)
{
    return held.channel != WEFT_NONE && m->graph.edges->rows[held.channel].length &&
           m->graph.edges->rows[next.channel].length;
}

static bool suits_vcs(const mender *m, weft_hop held, weft_hop next)
{
    return next.vc < m->plan->vcs &&
           (held.vc == next.vc || !m->plan->steady_vcs || !is_between_routers(m, held, next));
}

bool may_turn(mender *m, weft_hop held, weft_hop next)
{
    return suits_vcs(m, held, next) && (!m->ordered || !is_between_routers(m, held, next) ||
                                        acyclic_allows(&m->graph, held, next));
}

bool may_change(const mender *m, uint32_t vertex)
{
    uint32_t slot = m->table->slot_of[vertex];
    return slot != WEFT_NONE && !m->pinned[vertex] &&
           !(m->plan->only_adds && m->address < m->network->endpoint_limit &&
             dense_entry(m->table, m->address, slot));
}

void change_entry(mender *m, uint32_t vertex, uint32_t entry)
{
    uint32_t slot = m->table->slot_of[vertex];
    if (record(m, (struct deed){CHANGED_ENTRY, slot, dense_entry(m->table, m->address, slot)}))
        dense_set(m->table, m->address, slot, entry);
}

static bool add_dependency(mender *m, weft_hop held, weft_hop next)
{
    if (!m->ordered || !is_between_routers(m, held, next) ||
        dependencies_allow(m->graph.edges, held, next))
        return true;
    if (!acyclic_add(&m->graph, held, next, !m->tentative))
        return false;
    m->tentative = true;
    return record(m, (struct deed){ADDED_DEPENDENCY, .held = held, .next = next});
}

static bool pass_vertex(mender *m, struct arrival at);

static bool cross(mender *m, weft_hop hop)
{
    if (ends_route(m, hop.channel))
        return true;
    struct arrival next = arrival_by(m, hop);
    if (!is_router(m->network, next.vertex))
        return m->lenient;
    uint32_t number = hop_number(m, hop);
    if (m->marks[number] != HOP_UNSEEN)
        return m->marks[number] == HOP_ADMITTED;
    if (m->trail.count == LONGEST_ROUTE || !record(m, (struct deed){MARKED_HOP, number}) ||
        !mender_has_room(m, vector_push(&m->trail, hop)))
        return false;
    m->marks[number] = HOP_OPEN;
    if (!pass_vertex(m, next))
        return false;
    m->marks[number] = HOP_ADMITTED;
    m->trail.count--;
    return true;
}

static bool take_way(mender *m, weft_hop held, weft_hop hop)
{
    if (hop.channel == WEFT_NONE)
        return m->lenient;
    return suits_vcs(m, held, hop) && cross(m, hop) && add_dependency(m, held, hop);
}

static bool pass_vertex(mender *m, struct arrival at)
{
    if (!m->pinned[at.vertex] && !record(m, (struct deed){PINNED_VERTEX, at.vertex}))
        return false;
    m->pinned[at.vertex] = true;
    struct choices ways = choices_at(m, at);
    for (size_t i = 0; i < ways.count; i++) {
        if (!take_way(m, at.held, choice_hop(m->network, at.vertex, ways.cases[i].out, at.held.vc)))
            return false;
    }
    return ways.count || m->lenient;
}

bool admit(mender *m, struct arrival at)
{
    size_t before = m->deeds.count;
    m->trail.count = 0;
    m->tentative = false;
    if (pass_vertex(m, at))
        return true;
    undo_to(m, before);
    return false;
}

static void undo(mender *m, const struct deed *deed)
{
    switch (deed->kind) {
    case MARKED_HOP:
        m->marks[deed->subject] = HOP_UNSEEN;
        break;
    case PINNED_VERTEX:
        m->pinned[deed->subject] = false;
        break;
    case ADDED_DEPENDENCY:
        dependencies_remove(m->graph.edges, deed->held, deed->next);
        break;
    case CHANGED_ENTRY:
        dense_set(m->table, m->address, deed->subject, deed->old_entry);
        break;
    }
}

void undo_to(mender *m, size_t count)
{
    while (m->deeds.count > count)
        undo(m, &m->deeds.items[--m->deeds.count]);
}

void close_address(mender *m)
{
    while (m->deeds.count) {
        const struct deed *deed = &m->deeds.items[--m->deeds.count];
        if (deed->kind == MARKED_HOP || deed->kind == PINNED_VERTEX)
            undo(m, deed);
    }
}

uint32_t fault_on_trail(const mender *m, struct arrival start)
{
    for (size_t i = m->trail.count; i-- > 0;) {
        uint32_t vertex = m->network->channels[m->trail.items[i].channel].to;
        if (may_change(m, vertex))
            return vertex;
    }
    return may_change(m, start.vertex) ? start.vertex : WEFT_NONE;
}
