/* Duato's condition for wormhole switching. A worm that holds an escape hop may cross any number of
 * adaptive ones before it asks for the next escape, and may hold, as an adaptive choice, a hop that
 * is an escape for others. So the escape hops are ranked such that each outranks every one that a
 * packet can have held on its way there. In a deadlock, the packet that held the highest would then
 * have a free one to go to. Ranks are raised until they agree with all routes; on a cycle they
 * never do. */
#include "base/context.h"
#include "base/error.h"
#include "routing/proof/checker.h"

enum {
    MOST_PASSES = 48
};

struct escape_ranking {
    trace *routes;
    uint32_t *ranks; /* by hop; 0 unless it is an escape between routers */
    uint32_t *held;  /* by state: the highest rank behind a packet there */
    dependencies *into_escapes;
    bool raised;
};

/* Where a state has no choice marked, all of them serve. */
static bool has_marked_escape(const trace *routes, uint32_t state)
{
    FOR_EACH_ARC (arc, routes, state) {
        if (arc->escape)
            return true;
    }
    return false;
}

static void raise_ranks(struct escape_ranking *r)
{
    const trace *routes = r->routes;
    unsigned vcs = routes->function->vc_limit;
    uint32_t *held = memset(r->held, 0, routes->states.count * sizeof *held);
    for (size_t i = routes->order.count; i-- > 0;) {
        uint32_t state = routes->order.items[i];
        bool marked = has_marked_escape(routes, state);
        FOR_EACH_ARC (arc, routes, state) {
            uint32_t *rank = &r->ranks[arc->hop.channel * vcs + arc->hop.vc];
            if ((arc->escape || !marked) && *rank <= held[state] &&
                joins_routers(routes->network, arc->hop.channel)) {
                *rank = held[state] + 1;
                r->raised = true;
            }
            if (arc->next != WEFT_NONE)
                held[arc->next] = MAX(held[arc->next], MAX(held[state], *rank));
        }
    }
}

static void record_dependencies(struct escape_ranking *r)
{
    const trace *routes = r->routes;
    for (size_t a = 0; a < routes->arcs.count; a++) {
        const struct trace_arc *held = &routes->arcs.items[a];
        if (held->next == WEFT_NONE)
            continue;
        bool marked = has_marked_escape(routes, held->next);
        FOR_EACH_ARC (next, routes, held->next) {
            if (next->escape || !marked)
                dependencies_add(r->into_escapes, held->hop, next->hop);
        }
    }
}

/* Alternate passes run through the addresses in opposite directions, so that a chain of ranks is
 * carried along in either. */
static weft_status run_pass(struct escape_ranking *r, unsigned pass, const weft_context *context,
                            weft_error *error)
{
    const weft_network *network = r->routes->network;
    r->raised = false;
    for (uint32_t i = 0; i < network->address_count; i++) {
        uint32_t address = pass % 2 ? network->address_count - 1 - i : i;
        if (!context_progress(context, "ranking escape channels",
                              (double)i / network->address_count))
            return weft_interrupted(error);
        TRY(trace_address(r->routes, address, error));
        raise_ranks(r);
        if (pass == 0)
            record_dependencies(r);
    }
    return WEFT_OK;
}

weft_status prove_by_escape(const struct checker *checker, weft_error *error)
{
    const routing_function *function = checker->function;
    const weft_network *network = function->network;
    size_t hops = (size_t)network->channel_count * function->vc_limit;
    g_auto(trace) routes = {0};
    g_autoptr(dependencies) into_escapes = NULL;
    TRY(trace_prepare(&routes, function, error));
    TRY(dependencies_create(network, function->vc_limit, NULL, checker->context, &into_escapes,
                            error));
    g_autofree uint32_t *held = g_try_new(uint32_t, trace_most_states(function));
    struct escape_ranking r = {&routes, pool_new(&checker->proof->memory, uint32_t, hops), held,
                               into_escapes};
    if (!r.ranks || !held)
        return weft_out_of_memory(error);
    TRY(run_pass(&r, 0, checker->context, error));
    AUTO_VECTOR hop_list cycle = {0};
    TRY(dependencies_find_cycle(r.into_escapes, &cycle, error));
    for (unsigned pass = 1; !cycle.count && r.raised && pass < MOST_PASSES; pass++)
        TRY(run_pass(&r, pass, checker->context, error));
    if (cycle.count || r.raised)
        return WEFT_OK;
    dependencies_destroy(checker->proof->dependencies);
    checker->proof->dependencies = g_steal_pointer(&into_escapes);
    checker->proof->escape_ranks = r.ranks;
    return WEFT_OK;
}
