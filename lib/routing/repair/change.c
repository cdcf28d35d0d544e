/* What going from one table to another takes, and whether packets are safe meanwhile. */
#include "base/context.h"
#include "base/error.h"
#include "routing/dense/entries.h"
#include "routing/proof/checker.h"

typedef struct table_comparison {
    const weft_table *previous, *table;
    weft_table *mixture; /* in which every router may use either entry */
    trace before, after, mixed;
    dependencies *graph;
    uint32_t *taken, *still_lost; /* by vertex: the last address it was marked for, plus one */
    VECTOR(uint32_t) places;      /* by state of `mixed`: where it is in the trace's order */
    hop_list hazard;
    weft_change result;
    pool memory;
} table_comparison;

static void table_comparison_clear(table_comparison *c)
{
    trace_clear(&c->before);
    trace_clear(&c->after);
    trace_clear(&c->mixed);
    weft_table_destroy(c->mixture);
    dependencies_destroy(c->graph);
    g_free(c->places.items);
    g_free(c->hazard.items);
    pool_clear(&c->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table_comparison, table_comparison_clear)

static weft_status mix(table_comparison *c, uint32_t *changes, const weft_context *context,
                       weft_error *error)
{
    const weft_network *network = c->table->network;
    TRY(table_copy(c->table, context, &c->mixture, error));
    const dense_table *layout = table_dense(c->table);
    uint32_t holders = 0;
    for (uint32_t s = 0; s < layout->slot_count; s++)
        holders += !network->vertices[layout->slots[s].vertex].failed;
    for (uint32_t a = 0; a < network->address_count; a++) {
        changes[a] = table_changes_for(c->previous, c->table, a);
        c->result.changed += changes[a];
        c->result.entries += network->addresses[a].failed ? 0 : holders;
        for (uint32_t s = 0; changes[a] && s < layout->slot_count; s++) {
            uint32_t vertex = layout->slots[s].vertex;
            if (table_entries_differ(c->previous, c->table, a, vertex))
                TRY(table_merge_entry(c->mixture, c->previous, a, vertex, error));
        }
    }
    return WEFT_OK;
}

/* The next state of a route that is lost, or WEFT_NONE where it ends. */
static uint32_t next_lost(const trace *routes, uint32_t state)
{
    const struct trace_state *states = routes->states.items;
    if (states[state].lost_at == states[state].vertex && states[state].cause != WEFT_LOOP)
        return WEFT_NONE;
    FOR_EACH_ARC (arc, routes, state) {
        if (arc->next != WEFT_NONE && states[arc->next].lost_at != WEFT_NONE)
            return arc->next;
    }
    return WEFT_NONE;
}

/* Marks a lost route's vertices, unless it meets one that is marked. On a loop the count of steps
 * ends the walk. */
static bool take_route(table_comparison *c, uint32_t first, uint32_t mark)
{
    const trace *routes = &c->before;
    for (int marking = 0; marking < 2; marking++) {
        uint32_t state = first;
        for (size_t steps = 0; state != WEFT_NONE && steps < routes->states.count; steps++) {
            uint32_t *taken = &c->taken[routes->states.items[state].vertex];
            if (!marking && *taken == mark)
                return false;
            *taken = marking ? mark : *taken;
            state = next_lost(routes, state);
        }
    }
    return true;
}

/* A route that was lost and now arrives passes a changed entry, so routes that share no vertex each
 * need their own. */
static weft_status add_to_bound(table_comparison *c, uint32_t address, weft_error *error)
{
    TRY(trace_address(&c->before, address, error));
    TRY(trace_address(&c->after, address, error));
    for (size_t i = 0; i < c->after.starts.count; i++) {
        const struct trace_state *state = &c->after.states.items[c->after.starts.items[i].state];
        if (state->lost_at != WEFT_NONE)
            c->still_lost[state->vertex] = address + 1;
    }
    for (size_t i = 0; i < c->before.starts.count; i++) {
        uint32_t first = c->before.starts.items[i].state;
        const struct trace_state *state = &c->before.states.items[first];
        if (state->lost_at != WEFT_NONE && c->still_lost[state->vertex] != address + 1)
            c->result.changed_bound += take_route(c, first, address + 1);
    }
    return WEFT_OK;
}

/* `closing` leads from `last` back to a state on the depth-first search's path. That path goes on
 * from each state to the child that was finished soonest after `last`. */
static bool record_loop(table_comparison *c, uint32_t last, const struct trace_arc *closing)
{
    const uint32_t *places = c->places.items;
    for (uint32_t state = closing->next; state != last;) {
        const struct trace_arc *on = closing;
        FOR_EACH_ARC (arc, &c->mixed, state) {
            if (arc->next != WEFT_NONE && arc->next != ARRIVED &&
                places[arc->next] >= places[last] && places[arc->next] < places[on->next] &&
                places[arc->next] < places[state])
                on = arc;
        }
        if (!vector_push(&c->hazard, on->hop))
            return false;
        state = on->next;
    }
    return vector_push(&c->hazard, closing->hop);
}

static weft_status find_loop(table_comparison *c, weft_error *error)
{
    const trace *routes = &c->mixed;
    if (!vector_reserve(&c->places, routes->states.count))
        return weft_out_of_memory(error);
    for (uint32_t i = 0; i < routes->order.count; i++)
        c->places.items[routes->order.items[i]] = i;
    for (uint32_t i = 0; i < routes->order.count; i++) {
        FOR_EACH_ARC (arc, routes, routes->order.items[i]) {
            if (arc->next == WEFT_NONE || arc->next == ARRIVED || c->places.items[arc->next] < i)
                continue;
            c->result.loop_address = routes->address;
            return record_loop(c, routes->order.items[i], arc) ? WEFT_OK
                                                               : weft_out_of_memory(error);
        }
    }
    return WEFT_OK;
}

/* An unchanged address's dependencies are among the new table's, unless its proof dropped some. */
static weft_status compare(table_comparison *c, const weft_context *context, weft_error *error)
{
    const weft_network *network = c->table->network;
    uint32_t *changes = pool_new(&c->memory, uint32_t, network->address_count);
    c->taken = pool_new(&c->memory, uint32_t, network->vertex_count);
    c->still_lost = pool_new(&c->memory, uint32_t, network->vertex_count);
    if (c->memory.failed)
        return weft_out_of_memory(error);
    TRY(mix(c, changes, context, error));
    TRY(trace_prepare(&c->before, c->previous->function, error));
    TRY(trace_prepare(&c->after, c->table->function, error));
    TRY(trace_prepare(&c->mixed, c->mixture->function, error));
    TRY(dependencies_create(network, c->mixture->function->vc_limit, c->table->proof.dependencies,
                            context, &c->graph, error));
    bool follow_all = c->table->proof.escape_ranks && c->result.changed;
    for (uint32_t a = 0; a < network->address_count; a++) {
        if (!context_progress(context, "comparing tables", (double)a / network->address_count))
            return weft_interrupted(error);
        if (changes[a])
            TRY(add_to_bound(c, a, error));
        if (c->hazard.count || !(changes[a] || follow_all))
            continue;
        TRY(trace_address(&c->mixed, a, error));
        add_trace_dependencies(&c->mixed, 1, trace_covered_states(&c->mixed), c->graph);
        TRY(find_loop(c, error));
    }
    return c->hazard.count ? WEFT_OK : dependencies_find_cycle(c->graph, &c->hazard, error);
}

weft_status weft_measure_change(const weft_table *previous, const weft_table *table,
                                const weft_context *context, weft_change **change,
                                weft_error *error)
{
    if (previous->network != table->network)
        return weft_fail(error, WEFT_INVALID,
                         "the tables are for different networks" REMEDY "open both on the new one");
    g_auto(table_comparison) c = {previous, table, .result.loop_address = WEFT_NONE};
    TRY(compare(&c, context, error));
    c.result.safe = !c.hazard.count;
    c.result.hazard_length = c.hazard.count;
    c.result.hazard = g_steal_pointer(&c.hazard.items);
    *change = g_memdup2(&c.result, sizeof c.result);
    return WEFT_OK;
}

void weft_change_destroy(weft_change *change)
{
    if (change)
        g_free((void *)change->hazard);
    g_free(change);
}
