/* The order of a repair: first every route that still works is admitted, so that no detour can shut
 * it out; then each address's other routes are mended, nearest to their faults first. */
#include "base/context.h"
#include "base/error.h"
#include "routing/dense/entries.h"
#include "routing/loads.h"
#include "routing/repair/mender.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_TRIES = 8,  /* for one address */
    MOST_STUCK = 32, /* addresses, before the repair gives up */
};

/* Senders whose routes are alike. */
struct start {
    struct arrival at;
    uint32_t only_sender; /* WEFT_NONE if there are several */
    uint32_t pairs;
    bool for_endpoint;
};

struct waiting {
    uint32_t start;
    uint32_t hops_to_fault, distance, fault;
};

typedef struct repair {
    mender m;
    weft_table *table;
    VECTOR(struct start) starts;
    VECTOR(struct waiting) waiting;
    uint32_t *distances, *queue; /* by vertex; WEFT_NONE if it has no path to the address */
    uint32_t measured;           /* the address that `distances` is for */
    uint32_t *tended;            /* by vertex: the last round to search for a way around it */
    bool *done;                  /* by address */
} repair;

static void repair_clear(repair *r)
{
    acyclic_clear(&r->m.graph);
    detour_search_destroy(r->m.search);
    g_free(r->m.deeds.items);
    g_free(r->m.trail.items);
    g_free(r->starts.items);
    g_free(r->waiting.items);
    pool_clear(&r->m.memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(repair, repair_clear)

static void add_start(repair *r, struct start start)
{
    start.at.held.channel = WEFT_NONE;
    mender_has_room(&r->m, vector_push(&r->starts, start));
}

/* An InfiniBand host may send from any of its ports. */
static void add_group(repair *r, const source_list *from, uint32_t index)
{
    const weft_network *network = r->m.network;
    const struct source_group *group = &from->groups[index];
    bool endpoints = index < from->endpoint_groups;
    uint32_t alike = r->m.table->function.reads_port[group->vertex] ? 1 : group->count;
    for (uint32_t s = group->first; s < group->first + group->count; s += alike)
        add_start(r, (struct start){{group->vertex, from->senders[s].in_port},
                                    alike == 1 ? from->senders[s].vertex : WEFT_NONE,
                                    endpoints ? alike : 0,
                                    endpoints});
    if (!hosts_pick_ports(network) || !endpoints || is_router(network, group->vertex))
        return;
    FOR_EACH_OUTPUT (c, network, group->vertex) {
        if (is_router(network, network->channels[c].to))
            add_start(r, (struct start){arrival_by(&r->m, (weft_hop){c}), group->vertex, 0, true});
    }
}

static weft_status prepare(repair *r, weft_error *error)
{
    mender *m = &r->m;
    const struct repair_plan *plan = m->plan;
    const weft_network *network = m->network;
    TRY(acyclic_prepare(&m->graph, network, plan->vcs, plan->guide, plan->keeps_guide,
                        plan->context, error));
    size_t hops = (size_t)network->channel_count * plan->vcs, vertices = network->vertex_count;
    m->loads = pool_copy(&m->memory, plan->before->loads, network->channel_count, sizeof(double));
    m->marks = pool_new(&m->memory, uint8_t, hops);
    m->pinned = pool_new(&m->memory, bool, vertices);
    m->wanted_hops = pool_new(&m->memory, uint32_t, hops);
    m->waiting_senders = pool_new(&m->memory, uint32_t, vertices);
    m->faults = pool_new(&m->memory, uint32_t, vertices);
    m->fault_flows = pool_new(&m->memory, uint32_t, vertices);
    r->distances = pool_new(&m->memory, uint32_t, vertices);
    r->queue = pool_new(&m->memory, uint32_t, vertices);
    r->tended = pool_new(&m->memory, uint32_t, vertices);
    r->done = pool_new(&m->memory, bool, network->address_count);
    if (m->memory.failed)
        return weft_out_of_memory(error);
    m->full_load_per_gbps =
        fmax(1.0 / DEFAULT_GBPS, highest_load(network, m->loads, joins_routers));
    const source_list *from = &m->table->function.sources;
    for (uint32_t g = 0; g < from->group_count; g++)
        add_group(r, from, g);
    return m->status;
}

/* Breadth-first, backward, through routers only. */
static void measure_distances(repair *r)
{
    const weft_network *network = r->m.network;
    uint32_t destination = network->addresses[r->m.address].vertex, count = 0;
    r->measured = r->m.address;
    memset(r->distances, 0xff, network->vertex_count * sizeof *r->distances);
    r->distances[destination] = 0;
    r->queue[count++] = destination;
    for (uint32_t head = 0; head < count; head++) {
        uint32_t vertex = r->queue[head];
        for (uint32_t i = network->in_first[vertex]; i < network->in_first[vertex + 1]; i++) {
            uint32_t c = network->in_channels[i], from = network->channels[c].from;
            if (r->distances[from] != WEFT_NONE || (!head && !ends_route(&r->m, c)))
                continue;
            r->distances[from] = r->distances[vertex] + 1;
            if (is_router(network, from))
                r->queue[count++] = from;
        }
    }
}

static uint32_t distance_from(repair *r, uint32_t vertex)
{
    if (r->measured != r->m.address)
        measure_distances(r);
    return r->distances[vertex];
}

static bool is_covered(const repair *r, const struct start *start)
{
    const weft_network *network = r->m.network;
    return start->for_endpoint || is_endpoint(network, network->addresses[r->m.address].vertex);
}

static bool sends(const repair *r, const struct start *start)
{
    uint32_t destination = r->m.network->addresses[r->m.address].vertex;
    return start->at.vertex != destination && start->only_sender != destination;
}

static bool admit_start(repair *r, const struct start *start)
{
    r->m.ordered = r->m.plan->covers_rest || is_covered(r, start);
    return admit(&r->m, start->at);
}

static void add_load(mender *m, const struct start *start)
{
    weft_hop hop;
    if (!start->pairs || m->address >= m->network->endpoint_limit)
        return;
    for (struct arrival at = start->at; first_way(m, at, &hop); at = arrival_by(m, hop)) {
        m->loads[hop.channel] += start->pairs;
        if (ends_route(m, hop.channel))
            break;
    }
}

/* Packets that cannot arrive still wait for hops on their way to the dead end. Where that would
 * close a cycle, they are dropped at once instead. */
static bool admit_hopeless(repair *r, bool may_drop)
{
    mender *m = &r->m;
    bool admitted = true;
    m->lenient = true;
    for (const struct start *s = r->starts.items; s < r->starts.items + r->starts.count; s++) {
        if (!sends(r, s) || distance_from(r, s->at.vertex) != WEFT_NONE || admit_start(r, s))
            continue;
        if (may_drop && m->table->slot_of[s->at.vertex] != WEFT_NONE)
            change_entry(m, s->at.vertex, 0);
        else
            admitted = false;
    }
    m->lenient = false;
    return admitted;
}

static bool admit_survivors(repair *r)
{
    bool all = true;
    for (const struct start *s = r->starts.items; s < r->starts.items + r->starts.count; s++)
        all &= !sends(r, s) || admit_start(r, s);
    return all;
}

static void note_waiting(repair *r, struct waiting *w)
{
    mender *m = &r->m;
    const struct start *start = &r->starts.items[w->start];
    w->hops_to_fault = m->trail.count;
    w->fault = fault_on_trail(m, start->at);
    m->waiting_senders[start->at.vertex] = m->round;
    for (size_t i = 0; i < m->trail.count; i++)
        m->wanted_hops[hop_number(m, m->trail.items[i])] = m->round;
    if (w->fault == WEFT_NONE)
        return;
    if (m->faults[w->fault] != m->round)
        m->fault_flows[w->fault] = 0;
    m->faults[w->fault] = m->round;
    m->fault_flows[w->fault] += m->address < m->network->endpoint_limit ? start->pairs : 0;
}

static int compare_waiting(const void *left, const void *right)
{
    const struct waiting *a = left, *b = right;
    if (a->hops_to_fault != b->hops_to_fault)
        return a->hops_to_fault < b->hops_to_fault ? -1 : 1;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

/* Admits the waiting routes that have come to work, and notes where the others fail. */
static void begin_round(repair *r)
{
    size_t kept = 0;
    r->m.round++;
    for (size_t i = 0; i < r->waiting.count; i++) {
        struct waiting w = r->waiting.items[i];
        if (admit_start(r, &r->starts.items[w.start])) {
            add_load(&r->m, &r->starts.items[w.start]);
            continue;
        }
        note_waiting(r, &w);
        r->waiting.items[kept++] = w;
    }
    r->waiting.count = kept;
    if (kept)
        qsort(r->waiting.items, kept, sizeof *r->waiting.items, compare_waiting);
}

/* Each round makes one detour for each fault. Returns a start that is stuck, or WEFT_NONE. */
static uint32_t mend_waiting(repair *r)
{
    mender *m = &r->m;
    for (begin_round(r); r->waiting.count; begin_round(r)) {
        for (const struct waiting *w = r->waiting.items; w < r->waiting.items + r->waiting.count;
             w++) {
            const struct start *start = &r->starts.items[w->start];
            if (w->fault == WEFT_NONE)
                return w->start;
            if (r->tended[w->fault] == m->round)
                continue;
            r->tended[w->fault] = m->round;
            if (!admit_start(r, start) && !make_detour(m, start->at))
                return w->start;
        }
    }
    return WEFT_NONE;
}

static uint32_t mend_starts(repair *r, bool covered)
{
    r->waiting.count = 0;
    for (uint32_t i = 0; i < r->starts.count; i++) {
        const struct start *start = &r->starts.items[i];
        if (!sends(r, start) || is_covered(r, start) != covered || admit_start(r, start))
            continue;
        struct waiting w = {i, .distance = distance_from(r, start->at.vertex)};
        if (w.distance != WEFT_NONE && !mender_has_room(&r->m, vector_push(&r->waiting, w)))
            return i;
    }
    return mend_waiting(r);
}

static bool mend_alone(repair *r, const struct start *start)
{
    r->m.round++;
    while (!admit_start(r, start)) {
        if (!make_detour(&r->m, start->at))
            return false;
    }
    return true;
}

/* A route that is stuck goes first in the next try, when no entry is pinned against it. */
static bool mend_address(repair *r)
{
    uint32_t stuck[MOST_TRIES];
    for (unsigned tries = 0; tries < MOST_TRIES && r->m.status == WEFT_OK; tries++) {
        bool possible = true;
        for (unsigned i = tries; possible && i-- > 0;)
            possible = mend_alone(r, &r->starts.items[stuck[i]]);
        if (!possible)
            break;
        stuck[tries] = mend_starts(r, true);
        if (stuck[tries] == WEFT_NONE)
            stuck[tries] = mend_starts(r, false);
        if (stuck[tries] == WEFT_NONE)
            return admit_hopeless(r, true);
        undo_to(&r->m, 0);
    }
    undo_to(&r->m, 0);
    return false;
}

static weft_status settle_address(repair *r, uint32_t address, address_queue *stuck)
{
    mender *m = &r->m;
    m->address = address;
    r->done[address] = true;
    bool mended = mend_address(r);
    close_address(m);
    if (mended || m->status != WEFT_OK)
        return m->status;
    if (m->plan->reserve)
        return table_copy_address(r->table, address, m->plan->reserve, address, m->error);
    return vector_push(stuck, address) ? WEFT_OK : weft_out_of_memory(m->error);
}

static weft_status keep_survivors(repair *r)
{
    mender *m = &r->m;
    uint32_t count = m->network->address_count;
    for (m->address = 0; m->address < count && m->status == WEFT_OK; m->address++) {
        if (!context_progress(m->plan->context, "keeping routes", (double)m->address / count))
            return weft_interrupted(m->error);
        if (!r->done[m->address])
            r->done[m->address] = m->network->addresses[m->address].failed || admit_survivors(r);
        close_address(m);
    }
    return m->status;
}

weft_status repair_table(weft_table *table, const struct repair_plan *plan, address_queue *urgent,
                         bool *mended, weft_error *error)
{
    g_auto(repair) r = {
        {table_dense(table), table->network, plan, .error = error}, table, .measured = WEFT_NONE};
    TRY(prepare(&r, error));
    size_t known = urgent->count;
    for (size_t i = known; i-- > 0;) {
        if (!r.done[urgent->items[i]])
            TRY(settle_address(&r, urgent->items[i], urgent));
    }
    TRY(keep_survivors(&r));
    uint32_t count = table->network->address_count;
    for (uint32_t a = 0; a < count && urgent->count < known + MOST_STUCK; a++) {
        if (!context_progress(plan->context, "repairing routes", (double)a / count))
            return weft_interrupted(error);
        if (!r.done[a])
            TRY(settle_address(&r, a, urgent));
    }
    *mended = urgent->count == known;
    return WEFT_OK;
}
