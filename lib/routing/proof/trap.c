/* A deadlock among adaptive packets. All hops between routers start as suspects. One stays a
 * suspect while some packet can hold it and have only suspects to go on to. */
#include "base/error.h"
#include "routing/proof/checker.h"

enum {
    MOST_PASSES = 48
};

typedef struct trap_search {
    trace *routes;
    size_t hops;
    bool *suspects;
    weft_wait *occupants; /* by hop: a packet that is stuck there, if `source` is a vertex */
} trap_search;

static size_t number_of(const trap_search *t, weft_hop hop)
{
    return (size_t)hop.channel * t->routes->function->vc_limit + hop.vc;
}

static bool is_stuck(const trap_search *t, uint32_t state)
{
    if (state == WEFT_NONE || !t->routes->states.items[state].arc_count)
        return false;
    FOR_EACH_ARC (arc, t->routes, state) {
        if (!t->suspects[number_of(t, arc->hop)])
            return false;
    }
    return true;
}

static void fill_hops(trap_search *t, dependencies *waits)
{
    const trace *routes = t->routes;
    uint32_t destination = routes->network->addresses[routes->address].vertex;
    for (size_t s = 1; s < trace_covered_states(routes); s++) {
        FOR_EACH_ARC (held, routes, s) {
            size_t hop = number_of(t, held->hop);
            if (!t->suspects[hop] || t->occupants[hop].source != WEFT_NONE ||
                !is_stuck(t, held->next))
                continue;
            t->occupants[hop] = (weft_wait){held->hop, routes->states.items[s].origin, destination};
            FOR_EACH_ARC (next, routes, held->next)
                dependencies_add(waits, held->hop, next->hop);
        }
    }
}

/* `waits` gets those of the packets that are stuck. `cleared` tells whether any suspect was left
 * without a packet. */
static weft_status run_pass(trap_search *t, const weft_context *context, dependencies **waits,
                            bool *cleared, weft_error *error)
{
    const weft_network *network = t->routes->network;
    g_clear_pointer(waits, dependencies_destroy);
    TRY(dependencies_create(network, t->routes->function->vc_limit, NULL, context, waits, error));
    for (size_t hop = 0; hop < t->hops; hop++)
        t->occupants[hop].source = WEFT_NONE;
    for (uint32_t a = 0; a < network->address_count; a++) {
        TRY(trace_with_progress(t->routes, a, "looking for a deadlock", context, error));
        fill_hops(t, *waits);
    }
    *cleared = false;
    for (size_t hop = 0; hop < t->hops; hop++) {
        *cleared |= t->suspects[hop] && t->occupants[hop].source == WEFT_NONE;
        t->suspects[hop] = t->occupants[hop].source != WEFT_NONE;
    }
    return WEFT_OK;
}

weft_status find_trap(const struct checker *checker, weft_error *error)
{
    const routing_function *function = checker->function;
    g_auto(pool) scratch = {0};
    g_auto(trace) routes = {0};
    g_autoptr(dependencies) waits = NULL;
    trap_search t = {&routes, (size_t)function->network->channel_count * function->vc_limit};
    t.suspects = pool_new(&scratch, bool, t.hops);
    t.occupants = pool_new(&scratch, weft_wait, t.hops);
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(trace_prepare(&routes, function, error));
    for (size_t hop = 0; hop < t.hops; hop++)
        t.suspects[hop] = joins_routers(function->network, hop / function->vc_limit);
    bool cleared = true;
    for (unsigned pass = 0; cleared && pass < MOST_PASSES; pass++)
        TRY(run_pass(&t, checker->context, &waits, &cleared, error));

    AUTO_VECTOR hop_list hops = {0};
    if (!cleared)
        TRY(dependencies_find_cycle(waits, &hops, error));
    if (!hops.count)
        return WEFT_OK;
    weft_wait *cycle = pool_new(&checker->proof->memory, weft_wait, hops.count);
    if (!cycle)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < hops.count; i++)
        cycle[i] = t.occupants[number_of(&t, hops.items[i])];
    checker->proof->verdict.cycle = cycle;
    checker->proof->verdict.cycle_length = hops.count;
    return WEFT_OK;
}
