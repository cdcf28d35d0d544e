#include "routing/proof/trace.h"

#include "base/error.h"

weft_status trace_prepare(trace *routes, const weft_table *table, const sources *from,
                          weft_error *error)
{
    const weft_network *network = table->network;
    size_t keys = ((size_t)network->vertex_count + network->channel_count) * table->vc_limit;
    *routes = (trace){.table = table, .sources = from};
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

static inline void add_arc(trace *routes, struct trace_state *state, weft_choice choice,
                           unsigned in_vc)
{
    uint32_t channel = channel_from_port(routes->table->network, state->vertex, choice.port);
    struct trace_arc arc = {
        {channel, choice.vc == WEFT_ANY ? in_vc : choice.vc}, WEFT_NONE, choice.escape};
    if (channel == WEFT_NONE)
        lose(state, state->vertex, WEFT_DEAD_PORT);
    else if (vector_push(&routes->arcs, arc))
        state->arc_count++;
    else
        routes->exhausted = true;
}

static inline void add_arcs(trace *routes, struct trace_state *state, uint32_t entry,
                            const struct rule *rule, unsigned in_port, unsigned in_vc)
{
    const weft_network *network = routes->table->network;
    size_t count = 0;
    const struct rule_case *cases = rule ? rule_match(rule, in_port, in_vc, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        add_arc(routes, state, cases[i].out, in_vc);
    if (count)
        return;
    uint32_t port = rule ? 0 : entry;
    if (!port && !is_router(network, state->vertex) && out_degree(network, state->vertex) == 1)
        port = network->channels[network->out_first[state->vertex]].from_port;
    if (port)
        add_arc(routes, state, (weft_choice){port, WEFT_ANY}, in_vc);
    else
        lose(state, state->vertex, WEFT_NO_ROW);
}

static inline const struct rule *rule_at(const trace *routes, uint32_t vertex, uint32_t *entry)
{
    uint32_t slot = routes->table->slot_of[vertex];
    *entry = slot == WEFT_NONE ? 0 : table_entry(routes->table, routes->address, slot);
    return *entry ? table_rule(routes->table, slot, *entry) : NULL;
}

/* The state of a packet that came in by `channel`, or started here if that is WEFT_NONE. A new
 * state goes on the stack. */
static inline uint32_t enter(trace *routes, uint32_t vertex, uint32_t channel, unsigned vc,
                             uint32_t origin)
{
    const weft_network *network = routes->table->network;
    uint32_t entry;
    const struct rule *rule = rule_at(routes, vertex, &entry);
    bool by_port = rule && rule->reads_port && channel != WEFT_NONE;
    uint32_t key =
        (by_port ? network->vertex_count + channel : vertex) * routes->table->vc_limit + vc;
    if (routes->state_of[key])
        return routes->state_of[key];
    uint32_t number = routes->states.count;
    if (!vector_reserve(&routes->states, 1) || !vector_push(&routes->stack, number)) {
        routes->exhausted = true;
        return ARRIVED;
    }
    struct trace_state *state = &routes->states.items[routes->states.count++];
    *state = (struct trace_state){vertex, routes->arcs.count, .origin = origin,
                                  .lost_at = WEFT_NONE, .key = key};
    add_arcs(routes, state, entry, rule, by_port ? network->channels[channel].to_port : 0, vc);
    return routes->state_of[key] = number;
}

static inline uint32_t follow(trace *routes, weft_hop hop, uint32_t origin)
{
    const weft_network *network = routes->table->network;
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
    const weft_network *network = routes->table->network;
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
    const weft_network *network = routes->table->network;
    uint32_t destination = network->addresses[routes->address].vertex;
    if (!start.weight)
        return;
    const struct sender *sender = &routes->sources->senders[start.first_sender];
    sender += sender->vertex == destination;
    uint32_t channel = sender->in_port ? network->out_first[sender->vertex] : WEFT_NONE;
    if (vertex != destination)
        start.state = enter(routes, vertex, channel, 0, sender->vertex);
    routes->exhausted |= !vector_push(&routes->starts, start);
    explore(routes);
}

static void add_groups(trace *routes, uint32_t first, uint32_t end)
{
    const sources *from = routes->sources;
    uint32_t destination = routes->table->network->addresses[routes->address].vertex;
    for (uint32_t g = first; g < end; g++) {
        const struct source_group *group = &from->groups[g];
        uint32_t entry;
        const struct rule *rule = rule_at(routes, group->vertex, &entry);
        if (!rule || !rule->reads_port) {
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
    const weft_network *network = routes->table->network;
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

weft_status trace_address(trace *routes, uint32_t address, weft_error *error)
{
    for (size_t s = 1; s < routes->states.count; s++)
        routes->state_of[routes->states.items[s].key] = 0;
    routes->states.count = 1;
    routes->arcs.count = routes->starts.count = routes->order.count = 0;
    routes->address = address;

    add_groups(routes, 0, routes->sources->endpoint_groups);
    if (hosts_pick_ports(routes->table->network))
        add_other_ports(routes);
    routes->endpoint_starts = routes->starts.count;
    routes->endpoint_states = routes->states.count;
    add_groups(routes, routes->sources->endpoint_groups, routes->sources->group_count);
    return routes->exhausted ? weft_out_of_memory(error) : WEFT_OK;
}
