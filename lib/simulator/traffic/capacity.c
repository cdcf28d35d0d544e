/* What each link would carry of an offer: the loads of its routes, and of the links between nodes
 * and their own endpoints. */
#include "base/context.h"
#include "base/error.h"
#include "routing/loads.h"
#include "simulator/engine/host_ports.h"
#include "simulator/traffic/offer.h"

typedef VECTOR(struct flow) flow_list;

/* All loads are in flits a cycle at load 1. */
struct offer_loads {
    const struct offer *offer;
    const weft_network *network;
    const weft_context *context;
    double *of_channels;
    double *of_outputs; /* those that are no channel's */
    flow_list *flows;
    /* Where hosts spread their packets over their ports, `flows` are those to one destination,
     * after their first hops. Routes with the same tail share one. */
    host_ports ports;
    struct tail_flow {
        uint32_t destination_plus_one, flow;
    } * tails;
};

/** The links of a vertex's traffic that are on no route. What it `keeps` for itself is in neither
 * of the other figures. */
static void load_ends(struct offer_loads *work, uint32_t vertex, double sends, double receives,
                      double keeps)
{
    const weft_simulator *simulator = work->offer->simulator;
    if (is_router(work->network, vertex)) {
        work->of_outputs[simulator->endpoints[vertex].first_output] += sends + keeps;
        work->of_outputs[simulator_output(simulator, vertex, 0)] += receives + keeps;
    } else if (keeps > 0) {
        uint32_t channel = loopback_channel(work->network, vertex);
        work->of_channels[channel] += keeps;
        work->of_channels[work->network->channels[channel].reverse] += keeps;
    }
}

static void load_all_ends(struct offer_loads *work, double pair_rate)
{
    const struct offer *offer = work->offer;
    for (uint32_t i = 0; i < offer->working_count; i++) {
        double own = i < offer->senders ? pair_rate : 0;
        load_ends(work, work->network->addresses[offer->working[i]].vertex,
                  own * (offer->working_count - 1), pair_rate * offer->senders - own,
                  offer->self_traffic ? own : 0);
    }
    for (size_t i = 0; i < offer->demands.count; i++) {
        struct demand demand = offer->demands.items[i];
        if (demand.source == demand.destination) {
            load_ends(work, demand.source, 0, 0, demand.rate);
            continue;
        }
        load_ends(work, demand.source, demand.rate, 0, 0);
        load_ends(work, demand.destination, 0, demand.rate, 0);
    }
}

/** Between two endpoints, over all their ports. False if memory ran out. */
static bool add_port_flows(struct offer_loads *work, uint32_t source, uint32_t destination,
                           double rate)
{
    size_t count = host_ports_find(&work->ports, source, destination);
    for (const struct port_route *route = work->ports.routes; count--; route++) {
        const struct channel *first = &work->network->channels[route->first.channel];
        struct tail_flow alone = {0},
                         *tail = route->tail == WEFT_NONE ? &alone : &work->tails[route->tail];
        work->of_channels[route->first.channel] += rate * route->share;
        if (first->to == work->network->addresses[route->address].vertex)
            continue;
        if (tail->destination_plus_one != destination + 1) {
            *tail = (struct tail_flow){destination + 1, work->flows->count};
            if (!vector_push(
                    work->flows,
                    (struct flow){first->to, first->to_port, {route->address, route->first.vc}}))
                return false;
        }
        work->flows->items[tail->flow].rate += rate * route->share;
    }
    return true;
}

typedef ADJACENCY(struct flow) flows_by_address;

static weft_status load_over_ports(struct offer_loads *work, double pair_rate,
                                   const flows_by_address *listed, weft_error *error)
{
    const struct offer *offer = work->offer;
    for (uint32_t i = 0; i < offer->working_count; i++) {
        if (!context_progress(work->context, "loading channels", (double)i / offer->working_count))
            return weft_interrupted(error);
        uint32_t to = offer->working[i];
        bool ok = true;
        for (uint32_t from = 0; pair_rate > 0 && from < offer->senders; from++)
            ok &= from == i || add_port_flows(work, offer->working[from], to, pair_rate);
        FOR_EACH_ADJACENT (flow, listed, to)
            ok &= add_port_flows(work, work->network->vertices[flow->vertex].endpoint, to,
                                 flow->rate);
        if (!ok)
            return weft_out_of_memory(error);
        /* Detours take a walk of the whole table for each list of flows, so they get just one. */
        if (offer->simulator->detours && i + 1 < offer->working_count)
            continue;
        /* These routes arrive and have no alternatives, so whole flows are quickest. */
        struct routed_traffic tails = {.flows = work->flows->items,
                                       .flow_count = work->flows->count,
                                       .random = &(struct random){0}};
        TRY(routing_loads(offer->simulator->table, &tails, NULL, work->of_channels, error));
        work->flows->count = 0;
    }
    return WEFT_OK;
}

static weft_status find_loads(struct offer_loads *work, pool *scratch, weft_error *error)
{
    const struct offer *offer = work->offer;
    const weft_network *network = work->network;
    if (!host_ports_prepare(&work->ports, offer->simulator, scratch))
        return weft_out_of_memory(error);
    work->ports.as_listed = offer->ports_as_listed;
    work->tails = pool_new(scratch, struct tail_flow, work->ports.tail_count);
    work->of_channels = pool_new(scratch, double, network->channel_count);
    work->of_outputs = pool_new(scratch, double, offer->simulator->link_count);
    flows_by_address listed;
    BUILD_ADJACENCY (&listed, network->endpoint_limit, scratch) {
        for (size_t i = 0; i < offer->demands.count; i++) {
            struct demand demand = offer->demands.items[i];
            uint32_t address = network->vertices[demand.destination].endpoint;
            if (demand.source != demand.destination)
                adjacency_add(&listed, address,
                              (struct flow){demand.source, 0, {address}, demand.rate});
        }
    }
    if (scratch->failed)
        return weft_out_of_memory(error);
    double pair_rate = offer->spread / (offer->working_count - !offer->self_traffic);
    load_all_ends(work, pair_rate);
    if (work->ports.spread)
        return load_over_ports(work, pair_rate, &listed, error);
    struct routed_traffic traffic = {
        pair_rate,
        offer->senders < offer->working_count ? offer->working[offer->senders] : WEFT_NONE,
        listed.items, listed.first[network->endpoint_limit]};
    return routing_loads(offer->simulator->table, &traffic, work->context, work->of_channels,
                         error);
}

weft_status offer_capacity(const struct offer *offer, const weft_context *context, double *load,
                           uint32_t *output, weft_error *error)
{
    const weft_simulator *simulator = offer->simulator;
    g_auto(pool) scratch = {0};
    AUTO_VECTOR flow_list flows = {0};
    struct offer_loads work = {offer, simulator->network, context, .flows = &flows};
    TRY(find_loads(&work, &scratch, error));
    double busiest = 0;
    *output = 0;
    for (uint32_t o = 0; o < simulator->link_count; o++) {
        uint32_t channel = simulator->outputs[o].channel;
        double carried = channel == WEFT_NONE ? work.of_outputs[o] : work.of_channels[channel];
        double use = carried * simulator->outputs[o].timing.period / CYCLE_TICKS;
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
    const weft_simulator *simulator = offer->simulator;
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
