#include "routing/trace.h"

#include "base/context.h"
#include "base/error.h"

weft_status trace_prepare(trace *routes, const routing_function *function, weft_error *error)
{
    const weft_network *network = function->network;
    size_t keys = ((size_t)network->vertex_count + network->channel_count) * function->vc_limit;
    *routes = (trace){function, network, &function->sources};
    routes->state_of = keys < WEFT_NONE ? g_try_new0(uint32_t, keys) : NULL;
    if (!routes->state_of || !vector_reserve(&routes->arcs, 1) ||
        !vector_push(&routes->states, (struct trace_state){.lost_at = WEFT_NONE, .followed = 1}))
        return weft_out_of_memory(error);
    return WEFT_OK;
}

void trace_clear(trace *routes)
{
    g_free(routes->states.items);
    g_free(routes->arcs.items);
    g_free(routes->starts.items);
    g_free(routes->order.items);
    g_free(routes->stack.items);
    g_free(routes->state_of);
}

static inline void lose(struct trace_state *state, uint32_t at, weft_loss_cause cause)
{
    if (state->lost_at == WEFT_NONE) {
        state->lost_at = at;
        state->cause = cause;
    }
}

static inline void add_arcs(trace *routes, struct trace_state *state, struct choices ways,
                            unsigned vc)
{
    if (!ways.count)
        lose(state, state->vertex, WEFT_NO_ROW);
    for (const struct rule_case *way = ways.cases; way < ways.cases + ways.count; way++) {
        weft_hop hop = choice_hop(routes->network, state->vertex, way->out, vc);
        if (hop.channel == WEFT_NONE) {
            lose(state, state->vertex, WEFT_DEAD_PORT);
            continue;
        }
        routes->arcs.items[routes->arcs.count++] =
            (struct trace_arc){hop, WEFT_NONE, way->out.escape};
        routes->last_vc = MAX(routes->last_vc, hop.vc);
    }
    state->arc_count = routes->arcs.count - state->first_arc;
    routes->adaptive |= state->arc_count > 1;
}

/* The state of a packet that came in by `channel`, or started here if that is WEFT_NONE. A new
 * state goes on the stack. The function is asked only for a new one. */
static inline uint32_t enter(trace *routes, uint32_t vertex, uint32_t channel, unsigned vc,
                             uint32_t origin)
{
    const routing_function *function = routes->function;
    const weft_network *network = routes->network;
    uint32_t key = vertex * function->vc_limit + vc, port_key = key, in_port = 0;
    uint32_t number = routes->state_of[key];
    if (function->reads_port[vertex] && channel != WEFT_NONE) {
        in_port = network->channels[channel].to_port;
        port_key = (network->vertex_count + channel) * function->vc_limit + vc;
        if (!number || routes->states.items[number].reads_port)
            number = routes->state_of[port_key];
    }
    if (number)
        return number;
    number = routes->states.count;
    struct choices ways =
        routing_choices(function, vertex, in_port, (struct packet_header){routes->address, vc});
    if (!vector_reserve(&routes->states, 1) || !vector_reserve(&routes->arcs, ways.count) ||
        !vector_push(&routes->stack, number)) {
        routes->exhausted = true;
        return ARRIVED;
    }
    struct trace_state *state = &routes->states.items[routes->states.count++];
    *state = (struct trace_state){vertex,
                                  routes->arcs.count,
                                  .origin = origin,
                                  .lost_at = WEFT_NONE,
                                  .key = ways.reads_port ? port_key : key,
                                  .reads_port = ways.reads_port};
    add_arcs(routes, state, ways, vc);
    return routes->state_of[state->key] = number;
}

static inline uint32_t follow(trace *routes, weft_hop hop, uint32_t origin)
{
    const weft_network *network = routes->network;
    const struct channel *channel = &network->channels[hop.channel];
    if (delivers(channel, &network->addresses[routes->address]))
        return ARRIVED;
    if (!is_router(network, channel->to))
        return WEFT_NONE;
    return enter(routes, channel->to, hop.channel, hop.vc, origin);
}

/* A state that an arc leads to, and that is not yet finished, lies before this one on the route. */
static inline void finish(trace *routes, uint32_t number)
{
    const weft_network *network = routes->network;
    struct trace_state *state = &routes->states.items[number];
    FOR_EACH_ARC (arc, routes, number) {
        if (arc->next == WEFT_NONE) {
            lose(state, state->vertex, WEFT_WRONG_HOST);
            continue;
        }
        const struct trace_state *next = &routes->states.items[arc->next];
        if (next->followed <= next->arc_count)
            lose(state, next->vertex, WEFT_LOOP);
        else if (next->lost_at != WEFT_NONE)
            lose(state, next->lost_at, next->cause);
        state->longest =
            MAX(state->longest, next->longest + joins_routers(network, arc->hop.channel));
    }
    state->followed++;
    routes->exhausted |= !vector_push(&routes->order, number);
}

/* Depth-first, from whatever is on the stack. */
static void explore(trace *routes)
{
    while (routes->stack.count) {
        uint32_t number = routes->stack.items[routes->stack.count - 1];
        struct trace_state *state = &routes->states.items[number];
        if (state->followed == state->arc_count) {
            finish(routes, number);
            routes->stack.count--;
            continue;
        }
        uint32_t arc = state->first_arc + state->followed++;
        uint32_t next = follow(routes, routes->arcs.items[arc].hop, state->origin);
        routes->arcs.items[arc].next = next;
    }
}

static void add_start(trace *routes, uint32_t vertex, struct trace_start start)
{
    const weft_network *network = routes->network;
    uint32_t destination = network->addresses[routes->address].vertex;
    if (!start.weight)
        return;
    const struct route_source *sender = &routes->sources->senders[start.first_sender];
    sender += sender->vertex == destination;
    uint32_t channel = sender->in_port ? network->out_first[sender->vertex] : WEFT_NONE;
    if (vertex != destination)
        start.state = enter(routes, vertex, channel, 0, sender->vertex);
    routes->exhausted |= !vector_push(&routes->starts, start);
    explore(routes);
}

static void add_groups(trace *routes, uint32_t first, uint32_t end)
{
    const source_list *from = routes->sources;
    uint32_t destination = routes->network->addresses[routes->address].vertex;
    for (uint32_t g = first; g < end; g++) {
        const struct source_group *group = &from->groups[g];
        if (!routing_reads_port(routes->function, group->vertex, routes->address)) {
            uint32_t weight = group->count - (from->group_of[destination] == g);
            add_start(routes, group->vertex,
                      (struct trace_start){ARRIVED, group->first, group->count, weight});
            continue;
        }
        for (uint32_t s = group->first; s < group->first + group->count; s++) {
            uint32_t weight = from->senders[s].vertex != destination;
            add_start(routes, group->vertex, (struct trace_start){ARRIVED, s, 1, weight});
        }
    }
}

/* A host with an address on each port sends from whichever it likes, whatever its rows say. Its
 * other ports' routes count as no pair, but their dependencies must be proven. */
static void add_other_ports(trace *routes)
{
    const weft_network *network = routes->network;
    uint32_t destination = network->addresses[routes->address].vertex;
    for (uint32_t g = 0; g < routes->sources->endpoint_groups; g++) {
        uint32_t host = routes->sources->groups[g].vertex;
        if (is_router(network, host) || host == destination)
            continue;
        FOR_EACH_OUTPUT (channel, network, host) {
            follow(routes, (weft_hop){channel, 0}, host);
            explore(routes);
        }
    }
}

void trace_restart(trace *routes, uint32_t address)
{
    for (size_t s = 1; s < routes->states.count; s++)
        routes->state_of[routes->states.items[s].key] = 0;
    routes->states.count = routes->endpoint_states = 1;
    routes->arcs.count = routes->starts.count = routes->order.count = routes->endpoint_starts = 0;
    routes->address = address;
}

weft_status trace_address(trace *routes, uint32_t address, weft_error *error)
{
    trace_restart(routes, address);
    if (routes->network->addresses[address].failed)
        return WEFT_OK;
    add_groups(routes, 0, routes->sources->endpoint_groups);
    if (hosts_pick_ports(routes->network))
        add_other_ports(routes);
    routes->endpoint_starts = routes->starts.count;
    routes->endpoint_states = routes->states.count;
    add_groups(routes, routes->sources->endpoint_groups, routes->sources->group_count);
    return routes->exhausted ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status trace_with_progress(trace *routes, uint32_t address, const char *stage,
                                const weft_context *context, weft_error *error)
{
    if (!context_progress(context, stage, (double)address / routes->network->address_count))
        return weft_interrupted(error);
    return trace_address(routes, address, error);
}

uint32_t trace_from(trace *routes, uint32_t vertex, unsigned in_port, unsigned vc)
{
    if (vertex == routes->network->addresses[routes->address].vertex)
        return ARRIVED;
    uint32_t channel = in_port && routes->function->reads_port[vertex]
                           ? channel_into_port(routes->network, vertex, in_port)
                           : WEFT_NONE;
    uint32_t state = enter(routes, vertex, channel, vc, vertex);
    explore(routes);
    return state;
}

void trace_add_flow(trace *routes, uint32_t vertex, unsigned in_port, unsigned vc, uint64_t flow)
{
    uint32_t state = trace_from(routes, vertex, in_port, vc);
    if (routes->states.items[state].lost_at == WEFT_NONE)
        routes->states.items[state].flow += flow;
}

void trace_carry(trace *routes, uint64_t *loads)
{
    struct trace_state *states = routes->states.items;
    for (size_t i = routes->order.count; i-- > 0;) {
        const struct trace_state *state = &states[routes->order.items[i]];
        const struct trace_arc *arc = &routes->arcs.items[state->first_arc];
        for (uint64_t flow = state->flow, ways = state->arc_count; flow; ways--, arc++) {
            uint64_t share = ways == 1 ? flow : flow / ways;
            loads[arc->hop.channel] += share;
            states[arc->next].flow += share;
            flow -= share;
        }
    }
}

uint32_t trace_carry_pairs(trace *routes, uint64_t pair, uint64_t *loads)
{
    uint32_t longest = 0;
    for (size_t i = 0; i < routes->endpoint_starts; i++) {
        const struct trace_start *start = &routes->starts.items[i];
        struct trace_state *state = &routes->states.items[start->state];
        if (state->lost_at != WEFT_NONE)
            continue;
        state->flow += start->weight * pair;
        longest = MAX(longest, state->longest);
    }
    trace_carry(routes, loads);
    return longest;
}

size_t trace_covered_states(const trace *routes)
{
    bool to_endpoint =
        is_endpoint(routes->network, routes->network->addresses[routes->address].vertex);
    return to_endpoint ? routes->states.count : routes->endpoint_states;
}
