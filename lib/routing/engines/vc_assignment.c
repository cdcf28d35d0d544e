/* Each class has an order of the channels, and a packet that turns against its class's order steps
 * up a class. The orders are chosen one after another, each from the turns that packets in that
 * class make, so that few step up and those few are near the end of their way.
 *
 * A cycle lies within one strong component of the graph of all turns, so a packet that leaves a
 * component starts again in class 0. That is how dimension order on a torus gets by with two. */
#include "base/error.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "routing/dense/column.h"
#include "routing/engines/engine.h"
#include "routing/engines/feedback.h"
#include "routing/trace.h"
#include "solvers/igraph.h"

struct vc_assignment {
    const routing_function *paths;
    const weft_context *context;
    size_t *first_turn; /* by channel: where its turns onto the far end's outputs start */
    uint64_t *weights;  /* by turn, in the class being ordered */
    uint32_t *component_of;
    uint32_t *ranks[MAX_VCS];
    unsigned ordered;    /* classes that have their order */
    dense_table *result; /* NULL until all have */
    pool *memory;
};

/* A packet on an arc of the trace, in a class. */
struct class_step {
    uint32_t arc;
    uint32_t vc;
};

struct vc_worker {
    trace routes;
    column draft;
    VECTOR(struct class_step) steps;
    bool *seen; /* by channel and class */
    VECTOR(weft_choice) choices;
};

static unsigned class_after(const struct vc_assignment *a, uint32_t held, unsigned vc,
                            uint32_t next)
{
    if (!joins_routers(a->paths->network, next))
        return vc;
    if (a->component_of[held] != a->component_of[next])
        return 0;
    return vc + (vc < a->ordered && a->ranks[vc][next] <= a->ranks[vc][held]);
}

static size_t seen_index(const struct vc_assignment *a, const struct vc_worker *worker,
                         struct class_step step)
{
    return (size_t)worker->routes.arcs.items[step.arc].hop.channel * (a->ordered + 1) + step.vc;
}

static bool take_step(const struct vc_assignment *a, struct vc_worker *worker,
                      struct class_step step)
{
    uint32_t next = worker->routes.arcs.items[step.arc].next;
    bool *seen = &worker->seen[seen_index(a, worker, step)];
    if (next == WEFT_NONE || next == ARRIVED || *seen)
        return true;
    *seen = true;
    return vector_push(&worker->steps, step);
}

/* Weighs the turns from a hop by how far their packets have yet to go. */
static void weigh_turns(const struct vc_assignment *a, const trace *routes, weft_hop held,
                        uint32_t state)
{
    const weft_network *network = a->paths->network;
    const struct trace_state *at = &routes->states.items[state];
    if (held.channel == WEFT_NONE || held.vc != a->ordered || !joins_routers(network, held.channel))
        return;
    uint64_t *weights = a->weights + a->first_turn[held.channel] - network->out_first[at->vertex];
    FOR_EACH_ARC (arc, routes, state) {
        if (joins_routers(network, arc->hop.channel))
            __atomic_fetch_add(&weights[arc->hop.channel], (uint64_t)at->longest * at->longest,
                               __ATOMIC_RELAXED);
    }
}

/* Takes every way on from a state, for a packet that holds `held` or, with no channel, starts
 * there. Packets on a loop would climb for ever; they are left for the checker to report. */
static bool leave(const struct vc_assignment *a, struct vc_worker *worker, weft_hop held,
                  unsigned port, uint32_t state)
{
    const trace *routes = &worker->routes;
    const struct trace_state *at = &routes->states.items[state];
    bool fresh = held.channel == WEFT_NONE || (at->lost_at != WEFT_NONE && at->cause == WEFT_LOOP);
    bool ok = true;
    worker->choices.count = 0;
    FOR_EACH_ARC (arc, routes, state) {
        unsigned vc = fresh ? 0 : class_after(a, held.channel, held.vc, arc->hop.channel);
        unsigned out_port = a->paths->network->channels[arc->hop.channel].from_port;
        ok = ok && vector_push(&worker->choices, (weft_choice){out_port, vc, arc->escape}) &&
             take_step(a, worker, (struct class_step){arc - routes->arcs.items, vc});
    }
    if (!a->result && !fresh)
        weigh_turns(a, routes, held, state);
    else if (a->result && a->paths->has_rules[at->vertex])
        column_add(&worker->draft, at->vertex, port, held.vc, worker->choices.items,
                   worker->choices.count);
    return ok;
}

/* A host with an address on each port also sends from those that its row does not name. The
 * checker takes their routers to send to every address, the host's own included. */
static bool leave_other_ports(const struct vc_assignment *a, struct vc_worker *worker,
                              uint32_t host)
{
    const weft_network *network = a->paths->network;
    bool ok = true;
    FOR_EACH_OUTPUT (c, network, host) {
        const struct channel *channel = &network->channels[c];
        if (!is_router(network, channel->to) || worker->seen[(size_t)c * (a->ordered + 1)])
            continue;
        uint32_t state = trace_from(&worker->routes, channel->to, channel->to_port, 0);
        if (state != ARRIVED)
            ok = ok && !worker->routes.exhausted &&
                 leave(a, worker, (weft_hop){WEFT_NONE}, channel->to_port, state);
    }
    return ok && !worker->routes.exhausted;
}

static weft_status walk_address(void *data, void *own, size_t address, weft_error *error)
{
    const struct vc_assignment *a = data;
    struct vc_worker *worker = own;
    const trace *routes = &worker->routes;
    const weft_network *network = a->paths->network;
    TRY(trace_address(&worker->routes, address, error));
    bool ok = true;
    for (size_t i = 0; ok && i < routes->starts.count; i++) {
        const struct trace_start *start = &routes->starts.items[i];
        uint32_t senders = start->state == ARRIVED ? 0 : a->result ? start->sender_count : 1;
        for (uint32_t s = start->first_sender; ok && s < start->first_sender + senders; s++)
            ok = leave(a, worker, (weft_hop){WEFT_NONE}, routes->sources->senders[s].in_port,
                       start->state);
    }
    bool any_port = hosts_pick_ports(network) && !network->addresses[address].failed;
    for (uint32_t g = 0; ok && any_port && g < routes->sources->endpoint_groups; g++) {
        uint32_t vertex = routes->sources->groups[g].vertex;
        if (!is_router(network, vertex))
            ok = leave_other_ports(a, worker, vertex);
    }
    for (size_t i = 0; ok && i < worker->steps.count; i++) {
        const struct trace_arc *arc = &routes->arcs.items[worker->steps.items[i].arc];
        weft_hop held = {arc->hop.channel, worker->steps.items[i].vc};
        ok = leave(a, worker, held, network->channels[held.channel].to_port, arc->next);
    }
    while (worker->steps.count)
        worker->seen[seen_index(a, worker, worker->steps.items[--worker->steps.count])] = 0;
    if (!ok)
        return weft_out_of_memory(error);
    return a->result ? column_store(&worker->draft, a->result, address, error) : WEFT_OK;
}

static weft_status start_worker(void *data, void *own, weft_error *error)
{
    const struct vc_assignment *a = data;
    struct vc_worker *worker = own;
    TRY(trace_prepare(&worker->routes, a->paths, error));
    TRY(column_prepare(&worker->draft, a->paths->network, error));
    worker->seen =
        g_try_new0(bool, ((size_t)a->paths->network->channel_count + 1) * (a->ordered + 1));
    return worker->seen ? WEFT_OK : weft_out_of_memory(error);
}

static void finish_worker(void *data G_GNUC_UNUSED, void *own)
{
    struct vc_worker *worker = own;
    trace_clear(&worker->routes);
    column_clear(&worker->draft);
    g_free(worker->steps.items);
    g_free(worker->seen);
    g_free(worker->choices.items);
}

static weft_status walk_all(struct vc_assignment *a, weft_error *error)
{
    uint32_t addresses = a->paths->network->address_count;
    struct parallel_job job = {
        "assigning VCs", addresses,    a, sizeof(struct vc_worker), start_worker,
        walk_address,    finish_worker};
    return parallel_run(&job, a->context, error);
}

typedef VECTOR(struct weighted_arc) turn_list;

/* Lists the turns that were weighed, and clears their weights. */
static weft_status collect_turns(struct vc_assignment *a, turn_list *turns, weft_error *error)
{
    const weft_network *network = a->paths->network;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        for (size_t t = a->first_turn[c]; t < a->first_turn[c + 1]; t++) {
            uint32_t next = network->out_first[network->channels[c].to] + (t - a->first_turn[c]);
            if (a->weights[t] && !vector_push(turns, (struct weighted_arc){c, next, a->weights[t]}))
                return weft_out_of_memory(error);
            a->weights[t] = 0;
        }
    }
    return WEFT_OK;
}

static weft_status find_components(struct vc_assignment *a, const turn_list *turns,
                                   weft_error *error)
{
    g_autofree struct arc_ends *ends = g_try_new(struct arc_ends, turns->count + 1);
    if (!ends)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < turns->count; i++)
        ends[i] = (struct arc_ends){turns->items[i].from, turns->items[i].to};
    return graph_components(a->paths->network->channel_count, ends, turns->count, true,
                            a->component_of, error);
}

/* Orders the next class. `climbs` tells whether any packet has to leave it. */
static weft_status order_class(struct vc_assignment *a, bool *climbs, weft_error *error)
{
    uint32_t channels = a->paths->network->channel_count;
    AUTO_VECTOR turn_list turns = {0};
    TRY(walk_all(a, error));
    TRY(collect_turns(a, &turns, error));
    if (a->ordered == 0)
        TRY(find_components(a, &turns, error));
    size_t kept = 0;
    for (size_t i = 0; i < turns.count; i++) {
        if (a->component_of[turns.items[i].from] == a->component_of[turns.items[i].to])
            turns.items[kept++] = turns.items[i];
    }
    uint32_t *ranks = a->ranks[a->ordered++] = pool_new(a->memory, uint32_t, channels);
    if (!ranks)
        return weft_out_of_memory(error);
    TRY(order_by_feedback(channels, turns.items, kept, ranks, error));
    *climbs = false;
    for (size_t i = 0; i < kept; i++)
        *climbs |= ranks[turns.items[i].to] <= ranks[turns.items[i].from];
    return WEFT_OK;
}

static weft_status prepare(struct vc_assignment *a, weft_error *error)
{
    const weft_network *network = a->paths->network;
    a->first_turn = pool_new(a->memory, size_t, network->channel_count + 1);
    a->component_of = pool_new(a->memory, uint32_t, network->channel_count);
    if (a->memory->failed)
        return weft_out_of_memory(error);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        size_t turns = joins_routers(network, c) ? out_degree(network, network->channels[c].to) : 0;
        a->first_turn[c + 1] = a->first_turn[c] + turns;
    }
    size_t turns = a->first_turn[network->channel_count];
    TRY(limit_check(a->context, LIMIT_TABLE_BYTES, turns * sizeof *a->weights, error));
    a->weights = pool_new(a->memory, uint64_t, turns);
    return a->weights ? WEFT_OK : weft_out_of_memory(error);
}

weft_status assign_vcs(weft_table **table, unsigned most, const weft_context *context,
                       weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct vc_assignment a = {(*table)->function, context, .memory = &scratch};
    TRY(prepare(&a, error));
    for (bool climbs = true; climbs;) {
        if (a.ordered == MIN(most, MAX_VCS))
            return weft_fail(error, WEFT_INFEASIBLE, "its paths need more than %u VC%s", a.ordered,
                             a.ordered == 1 ? "" : "s");
        TRY(order_class(&a, &climbs, error));
    }
    if (a.ordered == 1)
        return WEFT_OK;
    g_autoptr(weft_table) made = NULL;
    TRY(table_create(a.paths->network, a.paths->has_rules, context, &made, error));
    a.result = table_dense(made);
    TRY(walk_all(&a, error));
    weft_table_destroy(*table);
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}
