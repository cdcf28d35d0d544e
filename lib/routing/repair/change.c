/* What going from one table to another takes, and whether packets are safe meanwhile. */
#include "base/context.h"
#include "base/error.h"
#include "routing/dense/entries.h"
#include "routing/repair/levels.h"
#include "routing/repair/mixture.h"

typedef struct table_comparison {
    const weft_table *previous, *table;
    bool levelled;
    trace before, after;
    mixture_check step;
    uint32_t *taken, *still_lost; /* by vertex: the last address it was marked for, plus one */
    weft_change result;
    pool memory;
} table_comparison;

static void table_comparison_clear(table_comparison *c)
{
    trace_clear(&c->before);
    trace_clear(&c->after);
    mixture_check_clear(&c->step);
    pool_clear(&c->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table_comparison, table_comparison_clear)

static void count_changes(table_comparison *c, uint32_t *changes)
{
    const weft_network *network = c->table->network;
    const dense_table *layout = table_dense(c->table);
    uint32_t holders = 0;
    for (uint32_t s = 0; s < layout->slot_count; s++)
        holders += !network->vertices[layout->slots[s].vertex].failed;
    for (uint32_t a = 0; a < network->address_count; a++) {
        changes[a] = table_changes_for(c->previous, c->table, a);
        c->result.changed += changes[a];
        c->result.entries += network->addresses[a].failed ? 0 : holders;
    }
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

/* An unchanged address's dependencies are among the new table's, unless its proof dropped some. */
static weft_status compare(table_comparison *c, const weft_context *context, weft_error *error)
{
    const weft_network *network = c->table->network;
    uint32_t *changes = pool_new(&c->memory, uint32_t, network->address_count);
    c->taken = pool_new(&c->memory, uint32_t, network->vertex_count);
    c->still_lost = pool_new(&c->memory, uint32_t, network->vertex_count);
    if (c->memory.failed)
        return weft_out_of_memory(error);
    count_changes(c, changes);
    TRY(trace_prepare(&c->before, c->previous->function, error));
    TRY(trace_prepare(&c->after, c->table->function, error));
    mixture_check *step = &c->step;
    TRY(mixture_check_prepare(step, c->previous, c->table, c->levelled, error));
    TRY(dependencies_create(network, step->mixed.function.vc_limit, c->table->proof.dependencies,
                            context, &step->graph, error));
    bool follow_all = c->table->proof.escape_ranks && c->result.changed;
    for (uint32_t a = 0; a < network->address_count; a++) {
        if (!context_progress(context, "comparing tables", (double)a / network->address_count))
            return weft_interrupted(error);
        if (changes[a])
            TRY(add_to_bound(c, a, error));
        if (!step->hazard.count && (changes[a] || follow_all))
            TRY(mixture_check_address(step, a, error));
    }
    return step->hazard.count ? WEFT_OK
                              : dependencies_find_cycle(step->graph, &step->hazard, error);
}

weft_status weft_measure_change(const weft_table *previous, const weft_table *table,
                                const weft_context *context, weft_change **change,
                                weft_error *error)
{
    TRY(table_require_plain(table, "a transition cannot", error));
    TRY(table_require_plain(previous, "a transition cannot", error));
    if (previous->network != table->network)
        return weft_fail(error, WEFT_INVALID,
                         "the tables are for different networks" REMEDY "open both on the new one");
    g_autoptr(weft_table) from = NULL, to = NULL;
    TRY(level_both(previous, table, context, &from, &to, error));
    g_auto(table_comparison) c = {from ? from : previous, to ? to : table, from};
    TRY(compare(&c, context, error));
    c.result.loop_address = c.step.loop_address;
    c.result.safe = !c.step.hazard.count;
    c.result.hazard_length = c.step.hazard.count;
    c.result.hazard = g_steal_pointer(&c.step.hazard.items);
    *change = g_memdup2(&c.result, sizeof c.result);
    return WEFT_OK;
}

void weft_change_destroy(weft_change *change)
{
    if (change)
        g_free((void *)change->hazard);
    g_free(change);
}
