/* What each link would carry of an offer, found by following the table to each destination. Only
 * the routes that carry something are followed, so it costs no more than checking the table. */
#include "base/context.h"
#include "base/error.h"
#include "routing/proof/forest.h"
#include "routing/proof/trace.h"
#include "simulator/engine/host_ports.h"
#include "simulator/traffic/offer_plan.h"

typedef struct loading {
    const struct offer_plan *plan;
    const weft_network *network;
    const weft_context *context;
    double *loads; /* by output, in flits a cycle at load 1 */

    sources all;
    const struct sender **sender_of; /* by vertex, among `all` */
    sources chosen;                  /* the senders that `routes` starts from */
    double *rates;                   /* by chosen sender: what it sends to the address */
    trace routes;
    VECTOR(double) flows; /* by state of the trace */

    /* Where hosts spread their packets over their ports: the flow into each tail of a route to the
     * current destination, and one route for each tail that has any. */
    host_ports ports;
    double *tail_flows;
    struct port_route *tails;
    size_t tail_count;
    pool memory;
} loading;

static void loading_clear(loading *work)
{
    host_ports_clear(&work->ports);
    sources_clear(&work->all);
    trace_clear(&work->routes);
    g_free(work->flows.items);
    pool_clear(&work->memory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(loading, loading_clear)

static weft_status loading_init(loading *work, weft_error *error)
{
    const weft_simulator *simulator = work->plan->simulator;
    uint32_t vertices = work->network->vertex_count;
    TRY(sources_find(simulator->table, &work->all, error));
    TRY(trace_prepare(&work->routes, simulator->table, &work->chosen, error));
    if (!host_ports_prepare(&work->ports, simulator))
        return weft_out_of_memory(error);
    work->ports.as_listed = work->plan->offer.ports_as_listed;
    work->tail_flows = pool_new(&work->memory, double, work->ports.tail_count);
    work->tails = pool_new(&work->memory, struct port_route, work->ports.tail_count);
    work->loads = pool_new(&work->memory, double, simulator->link_count);
    work->sender_of = pool_new(&work->memory, const struct sender *, vertices);
    work->chosen.groups = pool_new(&work->memory, struct source_group, vertices);
    work->chosen.senders = pool_new(&work->memory, struct sender, vertices);
    work->chosen.group_of = pool_new(&work->memory, uint32_t, vertices);
    work->rates = pool_new(&work->memory, double, vertices);
    if (work->memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t g = 0; g < work->all.endpoint_groups; g++) {
        const struct sender *senders = &work->all.senders[work->all.groups[g].first];
        for (uint32_t i = 0; i < work->all.groups[g].count; i++)
            work->sender_of[senders[i].vertex] = &senders[i];
    }
    return WEFT_OK;
}

static void load_channel(loading *work, uint32_t channel, double rate)
{
    work->loads[work->plan->simulator->channel_outputs[channel]] += rate;
}

/** Sends the chosen senders' rates to one address. */
static weft_status load_by_trace(loading *work, uint32_t address, weft_error *error)
{
    const trace *routes = &work->routes;
    TRY(trace_address(&work->routes, address, error));
    if (!vector_reserve(&work->flows, routes->states.count))
        return weft_out_of_memory(error);
    double *flows = memset(work->flows.items, 0, routes->states.count * sizeof *flows);
    for (size_t i = 0; i < routes->starts.count; i++) {
        const struct trace_start *start = &routes->starts.items[i];
        if (routes->states.items[start->state].lost_at == WEFT_NONE)
            flows[start->state] += start->weight * work->rates[start->first_sender];
    }
    for (size_t i = routes->order.count; i-- > 0;) {
        uint32_t state = routes->order.items[i];
        FOR_EACH_ARC (arc, routes, state) {
            double share = flows[state] / routes->states.items[state].arc_count;
            load_channel(work, arc->hop.channel, share);
            if (arc->next != WEFT_NONE)
                flows[arc->next] += share;
        }
    }
    return WEFT_OK;
}

static void load_tail(loading *work, const struct port_route *route, double rate)
{
    for (weft_hop hop = route->first; host_ports_step(&work->ports, route->address, &hop);)
        load_channel(work, hop.channel, rate);
}

/** Between two endpoints, over all their ports. Tails that are shared wait for load_tails(). */
static void load_pair(loading *work, uint32_t source, uint32_t destination, double rate)
{
    size_t count = host_ports_find(&work->ports, source, destination);
    for (const struct port_route *route = work->ports.routes; count--; route++) {
        load_channel(work, route->first.channel, rate * route->share);
        if (route->tail == WEFT_NONE) {
            load_tail(work, route, rate * route->share);
            continue;
        }
        if (work->tail_flows[route->tail] == 0)
            work->tails[work->tail_count++] = *route;
        work->tail_flows[route->tail] += rate * route->share;
    }
}

/** Ends the pairs of one destination. */
static void load_tails(loading *work)
{
    while (work->tail_count) {
        const struct port_route *route = &work->tails[--work->tail_count];
        load_tail(work, route, work->tail_flows[route->tail]);
        work->tail_flows[route->tail] = 0;
    }
}

static weft_status spread_over_ports(loading *work, double rate, weft_error *error)
{
    const struct offer_plan *plan = work->plan;
    for (uint32_t to = 0; to < plan->working_count; to++) {
        if (!context_progress(work->context, "loading channels", (double)to / plan->working_count))
            return weft_interrupted(error);
        for (uint32_t from = 0; from < plan->senders; from++) {
            if (from != to)
                load_pair(work, plan->working[from], plan->working[to], rate);
        }
        load_tails(work);
    }
    return WEFT_OK;
}

/** Narrows the table's own groups, and a map of them, to the endpoints that may send. */
static void choose_spreaders(loading *work, forest_map *map, double rate)
{
    sources *chosen = &work->chosen;
    memset(chosen->group_of, 0xff, work->network->vertex_count * sizeof *chosen->group_of);
    for (uint32_t g = 0, count = 0; g < work->all.endpoint_groups; g++) {
        const struct source_group *whole = &work->all.groups[g];
        struct source_group part = {whole->vertex, count, 0};
        for (uint32_t i = whole->first; i < whole->first + whole->count; i++) {
            struct sender sender = work->all.senders[i];
            if (plan_may_send(work->plan, sender.vertex)) {
                chosen->group_of[sender.vertex] = chosen->group_count;
                work->rates[count] = rate;
                chosen->senders[count++] = sender;
                part.count++;
            } else if (map->start_of[sender.vertex] != WEFT_NONE) {
                map->supply[map->start_of[sender.vertex]]--;
                map->start_of[sender.vertex] = WEFT_NONE;
            }
        }
        if (part.count)
            chosen->groups[chosen->group_count++] = part;
    }
    chosen->endpoint_groups = chosen->group_count;
}

static weft_status spread_from_some(loading *work, double rate, weft_error *error)
{
    const struct offer_plan *plan = work->plan;
    g_auto(forest_map) map = {0};
    g_auto(forest) plain = {0};
    TRY(forest_map_create(plan->simulator->table, &map, error));
    TRY(forest_prepare(&plain, &map, error));
    choose_spreaders(work, &map, rate);
    for (uint32_t i = 0; i < plan->working_count; i++) {
        if (!context_progress(work->context, "loading channels", (double)i / plan->working_count))
            return weft_interrupted(error);
        if (!forest_follow(&plain, &map, plan->working[i])) {
            TRY(load_by_trace(work, plan->working[i], error));
            continue;
        }
        for (uint32_t k = 0; k < plain.order_count; k++) {
            const struct forest_node *node = &plain.nodes[plain.order[k]];
            load_channel(work, node->step.channel, node->flow * rate);
        }
    }
    return WEFT_OK;
}

/** The links at the two ends of a vertex's traffic that are on no traced route. What it `keeps`
 * for itself is in neither of the other figures. */
static void load_ends(loading *work, uint32_t vertex, double sends, double receives, double keeps)
{
    const weft_simulator *simulator = work->plan->simulator;
    const weft_network *network = work->network;
    if (is_router(network, vertex)) {
        work->loads[simulator->endpoints[vertex].first_output] += sends + keeps;
        work->loads[simulator_output(simulator, vertex, 0)] += receives + keeps;
        return;
    }
    if (work->sender_of[vertex]->in_port && !work->ports.spread)
        load_channel(work, network->out_first[vertex], sends);
    if (keeps > 0) {
        uint32_t channel = loopback_channel(network, vertex);
        load_channel(work, channel, keeps);
        load_channel(work, network->channels[channel].reverse, keeps);
    }
}

static weft_status load_spread(loading *work, weft_error *error)
{
    const struct offer_plan *plan = work->plan;
    const weft_network *network = work->network;
    double rate = plan->spread / (plan->working_count - !plan->self_traffic);
    for (uint32_t i = 0; i < plan->working_count; i++) {
        double own = i < plan->senders ? rate : 0;
        load_ends(work, network->addresses[plan->working[i]].vertex,
                  own * (plan->working_count - 1), rate * plan->senders - own,
                  plan->self_traffic ? own : 0);
    }
    if (work->ports.spread)
        return spread_over_ports(work, rate, error);
    if (plan->senders < plan->working_count)
        return spread_from_some(work, rate, error);
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct sender *sender = work->sender_of[network->channels[c].from];
        if (!sender || !sender->in_port)
            load_channel(work, c, plan->simulator->table->verdict.loads[c] * rate);
    }
    return WEFT_OK;
}

/** Adds a demand's source to the chosen senders, as a group of its own. */
static void choose_sender(loading *work, const struct demand *demand)
{
    sources *chosen = &work->chosen;
    uint32_t place = chosen->group_count++;
    uint32_t start = work->all.groups[work->all.group_of[demand->source]].vertex;
    chosen->endpoint_groups = chosen->group_count;
    chosen->groups[place] = (struct source_group){start, place, 1};
    chosen->senders[place] = *work->sender_of[demand->source];
    work->rates[place] = demand->rate;
}

static weft_status load_demands(loading *work, weft_error *error)
{
    const demand_list *demands = &work->plan->demands;
    uint32_t vertices = work->network->vertex_count;
    /* Chains of the demands for each destination, by their places plus one. */
    size_t *latest = pool_new(&work->memory, size_t, vertices);
    size_t *earlier = pool_new(&work->memory, size_t, demands->count);
    if (work->memory.failed)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < demands->count; i++) {
        struct demand demand = demands->items[i];
        if (demand.source == demand.destination) {
            load_ends(work, demand.source, 0, 0, demand.rate);
            continue;
        }
        load_ends(work, demand.source, demand.rate, 0, 0);
        load_ends(work, demand.destination, 0, demand.rate, 0);
        earlier[i] = latest[demand.destination];
        latest[demand.destination] = i + 1;
    }
    memset(work->chosen.group_of, 0xff, vertices * sizeof *work->chosen.group_of);
    for (uint32_t v = 0; v < vertices; v++) {
        if (!context_progress(work->context, "loading channels", (double)v / vertices))
            return weft_interrupted(error);
        work->chosen.group_count = 0;
        uint32_t destination = work->network->vertices[v].endpoint;
        for (size_t i = latest[v]; i; i = earlier[i - 1]) {
            const struct demand *demand = &demands->items[i - 1];
            if (work->ports.spread)
                load_pair(work, work->network->vertices[demand->source].endpoint, destination,
                          demand->rate);
            else
                choose_sender(work, demand);
        }
        load_tails(work);
        if (work->chosen.group_count)
            TRY(load_by_trace(work, destination, error));
    }
    return WEFT_OK;
}

weft_status offer_capacity(const struct offer *offer, const weft_context *context, double *load,
                           uint32_t *output, weft_error *error)
{
    const struct offer_plan *plan = plan_of(offer);
    const weft_simulator *simulator = plan->simulator;
    g_auto(loading) work = {.plan = plan, .network = simulator->network, .context = context};
    TRY(loading_init(&work, error));
    if (plan->spread > 0)
        TRY(load_spread(&work, error));
    TRY(load_demands(&work, error));
    double busiest = 0;
    *output = 0;
    for (uint32_t o = 0; o < simulator->link_count; o++) {
        double use = work.loads[o] * simulator->outputs[o].timing.period / CYCLE_TICKS;
        /* Rounding must not choose among links that are equally busy. */
        if (use > busiest * (1 + 1e-10)) {
            busiest = use;
            *output = o;
        }
    }
    *load = 1 / busiest;
    return WEFT_OK;
}

weft_status offer_find_bound(struct offer *offer, const weft_context *context, weft_error *error)
{
    const weft_simulator *simulator = plan_of(offer)->simulator;
    TRY(offer_capacity(offer, context, &offer->bound, &offer->bound_output, error));
    /* The sending port makes no difference to the channels into the endpoints. */
    if (!host_ports_spread(simulator->table) ||
        simulator->outputs[offer->bound_output].target >= simulator->router_inputs)
        return WEFT_OK;
    double bound;
    uint32_t output;
    offer->ports_as_listed = true;
    TRY(offer_capacity(offer, context, &bound, &output, error));
    offer->ports_as_listed = bound > offer->bound * (1 + 1e-9);
    if (offer->ports_as_listed) {
        offer->bound = bound;
        offer->bound_output = output;
    }
    return WEFT_OK;
}
