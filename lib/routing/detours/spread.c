/* The loads of Valiant's routing. First legs depend only on what each station sends in all, and
 * second legs only on what each address gets, so one trace for an address carries both.
 *
 * For any admissible traffic, a station sends at most a unit for each of its endpoints, and an
 * address gets at most one. A first leg's end within a zone depends on the source. So each channel
 * that some second leg from a zone takes is charged with all that is drawn to the zone. */
#include "base/context.h"
#include "base/error.h"
#include "routing/detours/detours.h"
#include "routing/trace.h"

typedef struct spreader {
    const struct detours *detours;
    const struct routed_traffic *traffic;
    size_t next_flow;
    double *loads;
    double detoured;
    source_list senders;

    trace routes;
    bool tracing;       /* not in the first pass, which only finds `sent` */
    uint32_t *start_of; /* by station: its state */
    double *flows;      /* by state */
    uint32_t *stack;    /* of states */
    uint64_t *covered;  /* by state: the last `stamp` that reached it */
    uint64_t stamp;

    /* By station: what draws an intermediate there in all, and for the address in hand. */
    double *sent, *rates;
    /* By column, where the first legs end if the stations send `counted`. Addresses differ in few
     * of their rates, so it is only corrected from one to the next. */
    double *landed, *counted;
    pool memory;
} spreader;

static void spreader_clear(spreader *s)
{
    trace_clear(&s->routes);
    pool_clear(&s->memory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(spreader, spreader_clear)

/* Charges each hop that can follow a state, once for the present stamp. */
static void cover(spreader *s, uint32_t start, double rate)
{
    size_t depth = 0;
    if (s->covered[start] != s->stamp)
        s->covered[s->stack[depth++] = start] = s->stamp;
    while (depth) {
        uint32_t state = s->stack[--depth];
        FOR_EACH_ARC (arc, &s->routes, state) {
            s->loads[arc->hop.channel] += rate;
            if (s->covered[arc->next] != s->stamp)
                s->covered[s->stack[depth++] = arc->next] = s->stamp;
        }
    }
}

/* Carries the states' flows to the address, or until they are in `zone`, and leaves none. */
static void carry(spreader *s, uint32_t zone)
{
    const trace *routes = &s->routes;
    for (size_t i = routes->order.count; i-- > 0;) {
        uint32_t number = routes->order.items[i];
        const struct trace_state *state = &routes->states.items[number];
        double flow = s->flows[number];
        s->flows[number] = 0;
        if (flow <= 0 || (zone != WEFT_NONE && zone_at(s->detours, state->vertex) == zone))
            continue;
        flow = state->arc_count > 1 ? flow / state->arc_count : flow;
        FOR_EACH_ARC (arc, routes, number) {
            s->loads[arc->hop.channel] += flow;
            s->flows[arc->next] += flow;
        }
    }
}

static void offer_at_router(spreader *s, struct flow flow)
{
    if (detours_apply(s->detours, flow.vertex, flow.header.address)) {
        (s->tracing ? s->rates : s->sent)[s->detours->station_of[flow.vertex]] += flow.rate;
        return;
    }
    if (!s->tracing)
        return;
    uint32_t state = trace_from(&s->routes, flow.vertex, flow.in_port, flow.header.vc);
    if (s->routes.exhausted || s->routes.states.items[state].lost_at != WEFT_NONE)
        return;
    if (s->traffic->any_admissible)
        cover(s, state, 1);
    else
        s->flows[state] += flow.rate;
}

static void offer(spreader *s, struct flow flow)
{
    const weft_network *network = s->detours->network;
    if (is_router(network, flow.vertex)) {
        offer_at_router(s, flow);
        return;
    }
    struct choices ways = routing_choices(s->detours->function, flow.vertex, 0, flow.header);
    for (uint32_t i = 0; i < ways.count; i++) {
        weft_hop hop = choice_hop(network, flow.vertex, ways.cases[i].out, 0);
        if (hop.channel == WEFT_NONE)
            continue;
        const struct channel *c = &network->channels[hop.channel];
        struct flow part = {
            c->to, c->to_port, {flow.header.address, hop.vc}, flow.rate / ways.count};
        s->loads[hop.channel] += s->tracing ? part.rate : 0;
        if (is_router(network, c->to))
            offer_at_router(s, part);
    }
}

static void offer_pairs(spreader *s, uint32_t address, double rate)
{
    const source_list *from = &s->senders;
    uint32_t destination = s->detours->network->addresses[address].vertex;
    for (uint32_t g = 0; g < from->endpoint_groups; g++) {
        const struct source_group *group = &from->groups[g];
        uint32_t count = group->count - (from->group_of[destination] == g);
        if (count && !routing_reads_port(s->detours->function, group->vertex, address)) {
            offer(s, (struct flow){group->vertex, 0, {address}, count * rate});
            continue;
        }
        for (uint32_t i = group->first; i < group->first + group->count; i++) {
            if (from->senders[i].vertex != destination)
                offer(s, (struct flow){group->vertex, from->senders[i].in_port, {address}, rate});
        }
    }
}

static void offer_address(spreader *s, uint32_t address)
{
    const struct routed_traffic *traffic = s->traffic;
    double pair_rate = traffic->any_admissible ? 1 : traffic->pair_rate;
    if (pair_rate > 0 && address < s->detours->network->endpoint_limit)
        offer_pairs(s, address, pair_rate);
    for (; s->next_flow < traffic->flow_count &&
           traffic->flows[s->next_flow].header.address == address;
         s->next_flow++)
        offer(s, traffic->flows[s->next_flow]);
}

static void correct_landings(spreader *s, uint32_t station, double vias)
{
    const struct detours *detours = s->detours;
    double change = (s->rates[station] - s->counted[station]) / vias / PAIR_PARTS;
    const uint64_t *row = detours->landings + (size_t)station * detours->column_count;
    for (uint32_t column = 0; change != 0 && column < detours->column_count; column++)
        s->landed[column] += change * (double)row[column];
    s->counted[station] = s->rates[station];
}

static void start_second_legs(spreader *s, uint32_t island)
{
    const struct detours *detours = s->detours;
    const struct station *stations = detours->stations;
    uint32_t first = detours->first_station[island], end = detours->first_station[island + 1];
    uint32_t goal = zone_of_address(detours, s->routes.address, island);
    double total = 0, to_goal = goal == WEFT_NONE ? 0 : stations[goal].chance;
    for (uint32_t i = first; i < end; i++) {
        total += s->rates[i];
        s->detoured +=
            s->rates[i] * (1 - stations[i].chance - (stations[i].zone == goal ? 0 : to_goal));
    }
    for (uint32_t i = first; total > 0 && i < end; i++)
        correct_landings(s, i, adjacency_count(&detours->vias, island));
    for (uint32_t i = first; total > 0 && i < end; i++) {
        double rate = stations[i].column == WEFT_NONE ? total * stations[i].chance
                                                      : s->landed[stations[i].column];
        /* The corrections leave a residue of rounding where nothing lands. */
        s->flows[s->start_of[i]] += rate > 1e-13 * total ? rate : 0;
        s->rates[i] = 0;
    }
}

static void bound_second_legs(spreader *s, uint32_t island)
{
    const struct detours *detours = s->detours;
    for (uint32_t i = detours->first_station[island]; i < detours->first_station[island + 1]; i++) {
        const struct station *station = &detours->stations[i];
        s->stamp++;
        if (station->column == WEFT_NONE) {
            s->flows[s->start_of[i]] += station->chance;
            continue;
        }
        FOR_EACH_ADJACENT (member, &detours->zones, i)
            cover(s, s->start_of[*member], station->chance);
    }
}

static void carry_first_legs(spreader *s, uint32_t island)
{
    const struct detours *detours = s->detours;
    double each = 1.0 / adjacency_count(&detours->vias, island);
    for (uint32_t i = detours->first_station[island]; i < detours->first_station[island + 1]; i++)
        s->flows[s->start_of[i]] += s->sent[i] * each;
    carry(s, zone_of_address(detours, s->routes.address, island));
}

static weft_status load_address(spreader *s, uint32_t address, weft_error *error)
{
    const struct detours *detours = s->detours;
    trace_restart(&s->routes, address);
    s->stamp++;
    offer_address(s, address);
    for (uint32_t i = 0; i < detours->station_count; i++) {
        const struct station *station = &detours->stations[i];
        if (*address_use(detours, address, station->island))
            s->start_of[i] = trace_from(&s->routes, station->vertex, station->entry, 0);
    }
    if (s->routes.exhausted)
        return weft_out_of_memory(error);
    for (uint32_t island = 0; island < detours->island_count; island++) {
        if (!*address_use(detours, address, island))
            continue;
        if (!s->traffic->any_admissible)
            start_second_legs(s, island);
        else if (address < detours->network->endpoint_limit)
            bound_second_legs(s, island);
    }
    carry(s, WEFT_NONE);
    for (uint32_t island = 0; island < detours->island_count; island++) {
        if (*address_use(detours, address, island) & ADDRESS_DRAWN)
            carry_first_legs(s, island);
    }
    return WEFT_OK;
}

/* A host with several ports may send all of its unit from any one. */
static void send_the_most(spreader *s)
{
    const weft_network *network = s->detours->network;
    for (uint32_t i = 0; i < s->detours->station_count; i++) {
        uint32_t vertex = s->detours->stations[i].vertex;
        s->sent[i] = is_endpoint(network, vertex);
        for (uint32_t k = network->in_first[vertex]; k < network->in_first[vertex + 1]; k++) {
            uint32_t from = network->channels[network->in_channels[k]].from;
            s->sent[i] += is_endpoint(network, from) && !is_router(network, from);
        }
    }
}

static void load_hosts_links(spreader *s)
{
    const weft_network *network = s->detours->network;
    if (!s->traffic->any_admissible) {
        for (uint32_t i = 0; i < network->vertex_count; i++) {
            const struct route_source *sender = &s->senders.senders[i];
            if (sender->in_port && is_endpoint(network, sender->vertex))
                s->loads[network->out_first[sender->vertex]] +=
                    (network->counts.endpoints - 1) * s->traffic->pair_rate;
        }
        return;
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (!joins_routers(network, c))
            s->loads[c] = is_endpoint(network, is_router(network, channel->from) ? channel->to
                                                                                 : channel->from);
    }
}

static weft_status spreader_prepare(spreader *s, weft_error *error)
{
    const struct detours *detours = s->detours;
    size_t states = trace_most_states(detours->function);
    s->start_of = pool_new(&s->memory, uint32_t, detours->station_count);
    s->flows = pool_new(&s->memory, double, states);
    s->stack = pool_new(&s->memory, uint32_t, states);
    s->covered = pool_new(&s->memory, uint64_t, states);
    s->sent = pool_new(&s->memory, double, detours->station_count);
    s->rates = pool_new(&s->memory, double, detours->station_count);
    s->counted = pool_new(&s->memory, double, detours->station_count);
    s->landed = pool_new(&s->memory, double, detours->column_count);
    TRY(sources_find(detours->network, detours->function->has_rules,
                     s->traffic->any_admissible ? WEFT_NONE : s->traffic->sender_limit, &s->memory,
                     &s->senders, error));
    return trace_prepare(&s->routes, detours->function, error);
}

weft_status valiant_loads(const struct detours *detours, const struct routed_traffic *traffic,
                          const weft_context *context, double *loads, double *detoured,
                          weft_error *error)
{
    const weft_network *network = detours->network;
    g_auto(spreader) s = {detours, traffic, 0, loads};
    TRY(spreader_prepare(&s, error));
    if (traffic->any_admissible)
        send_the_most(&s);
    for (uint32_t a = 0; !traffic->any_admissible && a < network->address_count; a++) {
        if (is_destination(network, a))
            offer_address(&s, a);
    }
    s.tracing = true;
    s.next_flow = 0;
    for (uint32_t a = 0; a < network->address_count; a++) {
        if (!context_progress(context, "loading channels", (double)a / network->address_count))
            return weft_interrupted(error);
        if (is_destination(network, a))
            TRY(load_address(&s, a, error));
    }
    load_hosts_links(&s);
    *detoured += s.detoured;
    return WEFT_OK;
}
