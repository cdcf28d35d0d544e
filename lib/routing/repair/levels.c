#include "routing/repair/levels.h"

#include "base/context.h"
#include "base/error.h"
#include "routing/dense/dense.h"
#include "routing/engines/engine.h"
#include "routing/repair/repair.h"
#include "routing/trace.h"

unsigned sender_level(const weft_table *table, uint32_t vertex, unsigned in_port, uint32_t address)
{
    const weft_network *network = table->network;
    struct packet_header header = {address};
    if (vertex == network->addresses[address].vertex)
        return 0;
    uint32_t to_host = channel_from_port(network, vertex, in_port);
    if (to_host != WEFT_NONE && table->function->has_rules[network->channels[to_host].to]) {
        const struct channel *link = &network->channels[to_host];
        weft_hop sent = routing_next_hop(table->function, link->to, 0, header);
        header.vc = sent.channel == link->reverse ? sent.vc : 0;
    }
    struct choices ways = routing_choices(table->function, vertex, in_port, header);
    if (!ways.count)
        return 0;
    weft_hop hop = choice_hop(network, vertex, ways.cases->out, header.vc);
    /* The VC of a hop to a host matters to no proof, so it counts only as a sender's own. */
    bool to_a_host = hop.channel != WEFT_NONE && !joins_routers(network, hop.channel);
    return to_a_host && !ways.reads_port ? 0 : hop.vc;
}

static unsigned port_at(const weft_table *table, uint32_t vertex, uint32_t address)
{
    struct choices ways = rule_choices(dense_rule_at(table_dense(table), vertex, address), 0, 0);
    return ways.count ? ways.cases->out.port : 0;
}

static bool suits_switch(const weft_table *table, const trace *routes, const struct trace_arc *arc)
{
    const weft_network *network = table->network;
    const struct channel *way = &network->channels[arc->hop.channel];
    if (is_router(network, way->from) &&
        way->from_port != port_at(table, way->from, routes->address))
        return false;
    if (arc->next == WEFT_NONE || !joins_routers(network, arc->hop.channel))
        return true;
    FOR_EACH_ARC (next, routes, arc->next) {
        if (next->hop.vc != arc->hop.vc && joins_routers(network, next->hop.channel))
            return false;
    }
    return true;
}

weft_status suits_switches(const weft_table *table, bool *suits, weft_error *error)
{
    const weft_network *network = table->network;
    *suits = network->fabric_nodes && !table->proof.verdict.adaptive;
    g_auto(trace) routes = {0};
    TRY(trace_prepare(&routes, table->function, error));
    for (uint32_t a = 0; *suits && a < network->address_count; a++) {
        TRY(trace_address(&routes, a, error));
        for (size_t i = 0; *suits && i < routes.arcs.count; i++)
            *suits = suits_switch(table, &routes, &routes.arcs.items[i]);
    }
    return WEFT_OK;
}

/* Steps through the ports on which packets start at a switch: its hosts', and then 0. `place`
 * starts at 0. */
static bool next_sender(const weft_network *network, uint32_t vertex, uint32_t *place,
                        unsigned *in_port)
{
    uint32_t first = network->in_first[vertex], count = network->in_first[vertex + 1] - first;
    while (*place < count) {
        const struct channel *input = &network->channels[network->in_channels[first + (*place)++]];
        *in_port = input->to_port;
        if (!is_router(network, input->from))
            return true;
    }
    *in_port = 0;
    return (*place)++ == count;
}

weft_status intern_levelled(weft_table *table, uint32_t vertex, uint32_t address, unsigned port,
                            const weft_table *levels, uint32_t *entry, weft_error *error)
{
    const weft_network *network = table->network;
    AUTO_VECTOR case_list cases = {0};
    bool enough_memory = true,
         has_senders = is_router(network, vertex) && (port || !network->addresses[address].failed);
    unsigned in_port;
    for (uint32_t place = 0; has_senders && next_sender(network, vertex, &place, &in_port);) {
        unsigned level = sender_level(levels, vertex, in_port, address);
        if (level)
            enough_memory &=
                vector_push(&cases, (struct rule_case){in_port, WEFT_ANY, {port, level}});
    }
    if (port || cases.count)
        enough_memory &=
            vector_push(&cases, (struct rule_case){WEFT_ANY, WEFT_ANY, {port, WEFT_ANY}});
    return enough_memory
               ? dense_intern(table_dense(table), vertex, cases.items, cases.count, entry, error)
               : weft_out_of_memory(error);
}

weft_status table_with_levels(const weft_table *ports, const weft_table *levels,
                              const weft_context *context, weft_table **table, weft_error *error)
{
    const weft_network *network = ports->network;
    g_autoptr(weft_table) made = NULL;
    TRY(table_create(network, ports->function->has_rules, context, &made, error));
    dense_table *dense = table_dense(made);
    for (uint32_t a = 0; a < network->address_count; a++) {
        if (!context_progress(context, "adding lanes", (double)a / network->address_count))
            return weft_interrupted(error);
        for (uint32_t s = 0, entry = 0; s < dense->slot_count; s++) {
            uint32_t vertex = dense->slots[s].vertex;
            TRY(intern_levelled(made, vertex, a, port_at(ports, vertex, a), levels, &entry, error));
            dense_set(dense, a, s, entry);
        }
    }
    TRY(table_check(made, context, error));
    made->design = ports->design;
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}

weft_status level_both(const weft_table *from, const weft_table *to, const weft_context *context,
                       weft_table **levelled_from, weft_table **levelled_to, weft_error *error)
{
    bool suits = from->function->vc_limit > 1 || to->function->vc_limit > 1;
    if (suits)
        TRY(suits_switches(from, &suits, error));
    if (suits)
        TRY(suits_switches(to, &suits, error));
    if (!suits)
        return WEFT_OK;
    TRY(table_with_levels(from, from, context, levelled_from, error));
    return table_with_levels(to, to, context, levelled_to, error);
}

bool levels_change(const weft_table *from, const weft_table *to)
{
    const weft_network *network = to->network;
    for (uint32_t a = 0; a < network->address_count; a++) {
        for (uint32_t v = 0; !network->addresses[a].failed && v < network->vertex_count; v++) {
            bool routed =
                is_router(network, v) && !network->vertices[v].failed && port_at(to, v, a);
            unsigned in_port;
            for (uint32_t place = 0; routed && next_sender(network, v, &place, &in_port);) {
                if (sender_level(from, v, in_port, a) != sender_level(to, v, in_port, a))
                    return true;
            }
        }
    }
    return false;
}

/* Leaves `before` and `after` NULL if the two levels together can form a cycle on these ports. */
static weft_status try_bridge(const weft_table *ports, const weft_table *const ends[2],
                              bool covers_rest, const weft_context *context, weft_table **before,
                              weft_table **after, weft_error *error)
{
    g_autoptr(weft_table) first = NULL, second = NULL;
    g_autoptr(dependencies) both = NULL, later = NULL;
    unsigned vcs = MAX(ends[0]->function->vc_limit, ends[1]->function->vc_limit);
    TRY(table_with_levels(ports, ends[0], context, &first, error));
    TRY(table_with_levels(ports, ends[1], context, &second, error));
    if (!proof_is_acyclic(&first->proof) || !proof_is_acyclic(&second->proof))
        return WEFT_OK;
    TRY(table_dependencies(first, vcs, covers_rest, context, &both, error));
    TRY(table_dependencies(second, vcs, covers_rest, context, &later, error));
    dependencies_add_all(both, later);
    AUTO_VECTOR hop_list cycle = {0};
    TRY(dependencies_find_cycle(both, &cycle, error));
    if (!cycle.count) {
        *before = g_steal_pointer(&first);
        *after = g_steal_pointer(&second);
    }
    return WEFT_OK;
}

static bool loses_routes(const weft_table *table)
{
    return table->proof.verdict.unreachable || table->proof.verdict.other_unreachable;
}

/* A sender that has no path gets no new record, and keeps its level. */
static weft_status refuse_dead_ends(const weft_table *table, weft_error *error)
{
    g_auto(trace) routes = {0};
    TRY(trace_prepare(&routes, table->function, error));
    for (uint32_t a = 0; loses_routes(table) && a < table->network->address_count; a++) {
        TRY(trace_address(&routes, a, error));
        for (size_t s = 1; s < routes.states.count; s++) {
            const struct trace_state *state = &routes.states.items[s];
            if (state->lost_at != WEFT_NONE && state->lost_at != state->vertex &&
                is_router(table->network, state->vertex))
                return weft_fail(error, WEFT_INFEASIBLE,
                                 "the new tables change service levels and forward packets that "
                                 "cannot arrive, whose senders would keep their old levels" REMEDY
                                 "add --afresh, or leave out --vcs");
        }
    }
    return WEFT_OK;
}

/* The subnet manager gives a path record only for a route that arrives, so a bridge has them all.
 * Routes that are acyclic on one lane stay so however they are divided among lanes. */
weft_status find_bridge(const weft_table *from, const weft_table *to, bool covers_rest,
                        const weft_context *context, weft_table **before, weft_table **after,
                        weft_error *error)
{
    const weft_table *const ends[] = {from, to};
    TRY(try_bridge(to, ends, covers_rest, context, before, after, error));
    if (!*before && !loses_routes(from))
        TRY(try_bridge(from, ends, covers_rest, context, before, after, error));
    if (*before)
        return WEFT_OK;
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.context = context;
    options.engine = general_engine.name;
    options.vcs = 1;
    g_autoptr(weft_table) one_lane = NULL;
    TRY(weft_route(to->network, &options, &one_lane, error));
    if (loses_routes(one_lane))
        TRY(refuse_dead_ends(to, error));
    TRY(try_bridge(one_lane, ends, covers_rest, context, before, after, error));
    return *before ? WEFT_OK
                   : weft_fail(error, WEFT_INFEASIBLE,
                               "no routes were found on which the service levels can change" REMEDY
                               "leave out --afresh and --vcs, which keeps the levels");
}
