/* The order of a repair: first every route that still works is admitted, so that no detour can shut
 * it out; then each address's other routes are repaired, nearest to their faults first. */
#include "base/context.h"
#include "base/error.h"
#include "base/search.h"
#include "routing/dense/entries.h"
#include "routing/loads.h"
#include "routing/path.h"
#include "routing/repair/repair_state.h"

#include <math.h>

enum {
    MOST_TRIES = 8,  /* for one address */
    MOST_STUCK = 32, /* addresses, before the repair gives up */
};

struct broken_route {
    uint32_t start;
    uint32_t hops_to_fault, distance, fault;
};

typedef struct repair {
    repair_state state;
    start_list starts;
    VECTOR(struct broken_route) waiting;
    uint32_t *distances, *queue; /* by vertex; WEFT_NONE if it has no path to the address */
    uint32_t measured;           /* the address that `distances` is for */
    uint32_t *searched;          /* by vertex: the last round to search for a way around it */
    bool *yields;                /* the plan's, if it may be added to */
    uint32_t first_stuck;        /* the start for which the last address first found no detour */
    bool *done;                  /* by address */
} repair;

static void repair_clear(repair *r)
{
    acyclic_clear(&r->state.graph);
    g_free(r->state.search.labels.items);
    g_free(r->state.search.queue.items);
    g_free(r->state.undo_log.items);
    g_free(r->state.failed_path.items);
    g_free(r->waiting.items);
    pool_clear(&r->state.memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(repair, repair_clear)

static weft_status prepare(repair *r, weft_error *error)
{
    repair_state *state = &r->state;
    const struct repair_plan *plan = state->plan;
    const weft_network *network = state->network;
    TRY(acyclic_prepare(&state->graph, network, plan->vcs, plan->guide, plan->keeps_guide,
                        plan->context, error));
    size_t hops = (size_t)network->channel_count * plan->vcs, vertices = network->vertex_count;
    state->loads =
        pool_copy(&state->memory, plan->before->loads, network->channel_count, sizeof(double));
    state->marks = pool_new(&state->memory, uint8_t, hops);
    state->pinned = pool_new(&state->memory, bool, vertices);
    state->wanted_hops = pool_new(&state->memory, uint32_t, hops);
    state->waiting_senders = pool_new(&state->memory, uint32_t, vertices);
    state->faults = pool_new(&state->memory, uint32_t, vertices);
    state->fault_flows = pool_new(&state->memory, uint32_t, vertices);
    state->search.settled = pool_new(&state->memory, uint32_t, hops);
    state->search.approaches = pool_new(&state->memory, uint32_t, vertices);
    r->distances = pool_new(&state->memory, uint32_t, vertices);
    r->queue = pool_new(&state->memory, uint32_t, vertices);
    r->searched = pool_new(&state->memory, uint32_t, vertices);
    r->done = pool_new(&state->memory, bool, network->address_count);
    if (state->memory.failed)
        return weft_out_of_memory(error);
    state->full_load_per_gbps =
        fmax(1.0 / DEFAULT_GBPS, highest_load(network, state->loads, joins_routers));
    return starts_find(&state->table->function, &state->memory, &r->starts, error);
}

static uint32_t distance_from(repair *r, uint32_t vertex)
{
    if (r->measured != r->state.address)
        distances_to_address(r->state.network, &r->state.network->addresses[r->state.address],
                             r->distances, r->queue);
    r->measured = r->state.address;
    return r->distances[vertex];
}

static bool is_covered(const repair *r, const struct route_start *start)
{
    return start_is_covered(r->state.network, start, r->state.address);
}

static bool sends(const repair *r, const struct route_start *start)
{
    return start_sends_to(start, &r->state.network->addresses[r->state.address]);
}

static bool admit_start(repair *r, const struct route_start *start)
{
    r->state.ordered = r->state.plan->covers_rest || is_covered(r, start);
    return admit(&r->state, start->at);
}

static void add_load(repair_state *state, const struct route_start *start)
{
    weft_hop hop;
    if (!start->pairs || state->address >= state->network->endpoint_limit)
        return;
    for (struct packet_position at = start->at; first_way(state, at, &hop);
         at = position_after(state, hop)) {
        state->loads[hop.channel] += start->pairs;
        if (ends_route(state, hop.channel))
            break;
    }
}

/* Packets that cannot arrive still wait for hops on their way to the dead end. Where that would
 * close a cycle, they are dropped at once instead. */
static bool admit_unreachable(repair *r, bool may_drop)
{
    repair_state *state = &r->state;
    bool admitted = true;
    state->lenient = true;
    for (const struct route_start *s = r->starts.items; s < r->starts.items + r->starts.count;
         s++) {
        if (!sends(r, s) || distance_from(r, s->at.vertex) != WEFT_NONE || admit_start(r, s))
            continue;
        if (may_drop && state->table->slot_of[s->at.vertex] != WEFT_NONE)
            change_port(state, s->at.vertex, 0);
        else
            admitted = false;
    }
    state->lenient = false;
    return admitted;
}

static bool admit_working_routes(repair *r)
{
    bool all = true;
    for (const struct route_start *s = r->starts.items; s < r->starts.items + r->starts.count; s++)
        all &= !sends(r, s) || admit_start(r, s);
    return all;
}

static void note_waiting(repair *r, struct broken_route *w)
{
    repair_state *state = &r->state;
    const struct route_start *start = &r->starts.items[w->start];
    w->hops_to_fault = state->failed_path.count;
    w->fault = fault_on_failed_path(state, start->at);
    state->waiting_senders[start->at.vertex] = state->round;
    for (size_t i = 0; i < state->failed_path.count; i++)
        state->wanted_hops[hop_number(state, state->failed_path.items[i])] = state->round;
    if (w->fault == WEFT_NONE)
        return;
    if (state->faults[w->fault] != state->round)
        state->fault_flows[w->fault] = 0;
    state->faults[w->fault] = state->round;
    state->fault_flows[w->fault] +=
        state->address < state->network->endpoint_limit ? start->pairs : 0;
}

static int compare_waiting(const void *left, const void *right)
{
    const struct broken_route *a = left, *b = right;
    ORDER_BY(a->hops_to_fault, b->hops_to_fault);
    ORDER_BY(a->distance, b->distance);
    return THREE_WAY(a->start, b->start);
}

/* Admits the waiting routes that have come to work, and notes where the others fail. */
static void begin_round(repair *r)
{
    size_t kept = 0;
    r->state.round++;
    for (size_t i = 0; i < r->waiting.count; i++) {
        struct broken_route w = r->waiting.items[i];
        if (admit_start(r, &r->starts.items[w.start])) {
            add_load(&r->state, &r->starts.items[w.start]);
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
static uint32_t repair_waiting(repair *r)
{
    repair_state *state = &r->state;
    for (begin_round(r); r->waiting.count; begin_round(r)) {
        for (const struct broken_route *w = r->waiting.items;
             w < r->waiting.items + r->waiting.count; w++) {
            const struct route_start *start = &r->starts.items[w->start];
            if (w->fault == WEFT_NONE)
                return w->start;
            if (r->searched[w->fault] == state->round)
                continue;
            r->searched[w->fault] = state->round;
            if (!admit_start(r, start) && !make_detour(state, start->at))
                return w->start;
        }
    }
    return WEFT_NONE;
}

static uint32_t repair_starts(repair *r, bool covered)
{
    r->waiting.count = 0;
    for (uint32_t i = 0; i < r->starts.count; i++) {
        const struct route_start *start = &r->starts.items[i];
        if (!sends(r, start) || is_covered(r, start) != covered || admit_start(r, start))
            continue;
        struct broken_route w = {i, .distance = distance_from(r, start->at.vertex)};
        if (w.distance != WEFT_NONE && !repair_has_room(&r->state, vector_push(&r->waiting, w)))
            return i;
    }
    return repair_waiting(r);
}

static bool repair_alone(repair *r, const struct route_start *start)
{
    r->state.round++;
    while (!admit_start(r, start)) {
        if (!make_detour(&r->state, start->at))
            return false;
    }
    return true;
}

/* A route that is stuck goes first in the next try, when no entry is pinned against it. */
static bool repair_address(repair *r)
{
    uint32_t stuck[MOST_TRIES];
    for (unsigned tries = 0; tries < MOST_TRIES && r->state.status == WEFT_OK; tries++) {
        bool possible = true;
        for (unsigned i = tries; possible && i-- > 0;)
            possible = repair_alone(r, &r->starts.items[stuck[i]]);
        if (!possible)
            break;
        stuck[tries] = repair_starts(r, true);
        if (stuck[tries] == WEFT_NONE)
            stuck[tries] = repair_starts(r, false);
        if (stuck[tries] == WEFT_NONE)
            return admit_unreachable(r, true);
        r->first_stuck = stuck[0];
        undo_to(&r->state, 0);
    }
    undo_to(&r->state, 0);
    return false;
}

static weft_status settle_address(repair *r, uint32_t address, address_queue *stuck)
{
    repair_state *state = &r->state;
    state->address = address;
    r->done[address] = true;
    bool repaired = repair_address(r);
    close_address(state);
    if (repaired || state->status != WEFT_OK)
        return state->status;
    if (state->plan->reserve)
        return table_copy_address(state->handle, address, state->plan->reserve, address,
                                  state->error);
    /* A router that no route passes through is on no cycle, so its senders can go any way. */
    if (r->yields)
        r->yields[r->starts.items[r->first_stuck].at.vertex] = true;
    return vector_push(stuck, address) ? WEFT_OK : weft_out_of_memory(state->error);
}

static weft_status keep_working_routes(repair *r)
{
    repair_state *state = &r->state;
    uint32_t count = state->network->address_count;
    for (state->address = 0; state->address < count && state->status == WEFT_OK; state->address++) {
        if (!context_progress(state->plan->context, "keeping routes",
                              (double)state->address / count))
            return weft_interrupted(state->error);
        if (!r->done[state->address])
            r->done[state->address] =
                state->network->addresses[state->address].failed || admit_working_routes(r);
        close_address(state);
    }
    return state->status;
}

weft_status repair_table(const weft_table *given, const struct repair_plan *plan,
                         address_queue *urgent, weft_table **repaired, weft_error *error)
{
    g_autoptr(weft_table) table = NULL;
    TRY(table_copy(given, plan->context, &table, error));
    g_auto(repair) r = {{table, table_dense(table), table->network, plan, .error = error},
                        .measured = WEFT_NONE};
    TRY(prepare(&r, error));
    size_t known = urgent->count;
    r.yields = known ? plan->yields : NULL;
    r.state.yielding = r.yields;
    if (r.state.yielding)
        TRY(keep_working_routes(&r));
    r.state.yielding = false;
    for (size_t i = known; i-- > 0;) {
        if (!r.done[urgent->items[i]])
            TRY(settle_address(&r, urgent->items[i], urgent));
    }
    TRY(keep_working_routes(&r));
    uint32_t count = table->network->address_count;
    for (uint32_t a = 0; a < count && urgent->count < known + MOST_STUCK; a++) {
        if (!context_progress(plan->context, "repairing routes", (double)a / count))
            return weft_interrupted(error);
        if (!r.done[a])
            TRY(settle_address(&r, a, urgent));
    }
    *repaired = urgent->count == known ? g_steal_pointer(&table) : NULL;
    return WEFT_OK;
}
