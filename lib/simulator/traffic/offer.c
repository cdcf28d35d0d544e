/* Fitting traffic to a simulation: who sends, how much, and the lists that they send from. */
#include "simulator/traffic/offer.h"
#include "base/context.h"
#include "base/error.h"
#include "simulator/engine/host_ports.h"
#include "simulator/traffic/arrival.h"

#define MOST_BURST 1e9

G_STATIC_ASSERT((int)MAX_TRACE_FLITS <= (int)MAX_FLITS);

void offer_destroy(struct offer *offer)
{
    if (!offer)
        return;
    g_free(offer->demands.items);
    pool_clear(&offer->memory);
    g_free(offer);
}

static uint32_t endpoint_at(const struct offer *offer, uint32_t vertex)
{
    return offer->simulator->network->vertices[vertex].endpoint;
}

static bool may_send(const struct offer *offer, uint32_t vertex)
{
    return offer->rank_of[endpoint_at(offer, vertex)] < offer->senders;
}

static weft_status check_options(const weft_table *table, const weft_traffic *traffic,
                                 const weft_simulation_options *options, weft_error *error)
{
    const weft_network *network = table->network;
    if (traffic->network != network && traffic->network != table->design)
        return weft_fail(error, WEFT_INVALID, "the traffic was opened for another network");
    if (network->counts.endpoints < 2)
        return weft_fail(error, WEFT_UNSUPPORTED, "traffic needs at least two endpoints");
    if (options->senders > network->counts.endpoints)
        return weft_fail(error, WEFT_INVALID,
                         "there cannot be %zu senders among %zu working endpoints",
                         options->senders, (size_t)network->counts.endpoints);
    if (options->burst != 0 && !(options->burst >= 1 && options->burst <= MOST_BURST))
        return weft_fail(error, WEFT_INVALID, "a burst has from 1 to %.0f packets, not %g",
                         MOST_BURST, options->burst);
    if (options->burst != 0 && traffic->trace.count)
        return weft_fail(error, WEFT_INVALID,
                         "%s is a trace, with its own times" REMEDY "leave out --burst",
                         traffic->name);
    return WEFT_OK;
}

static void list_working_endpoints(struct offer *offer, size_t senders)
{
    const weft_network *network = offer->simulator->network;
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        if (network->addresses[e].failed)
            continue;
        offer->rank_of[e] = offer->working_count;
        offer->working[offer->working_count++] = e;
    }
    offer->senders = senders ? senders : offer->working_count;
}

static weft_status choose_demands(struct offer *offer, const weft_traffic *traffic,
                                  const weft_context *context, weft_error *error)
{
    offer->spread = traffic->spread;
    demand_list *demands = &offer->demands;
    if (traffic->updates.count && !traffic_deal_updates(traffic, offer->senders, demands))
        return weft_out_of_memory(error);
    for (size_t i = 0; !traffic->updates.count && i < traffic->demands.count; i++) {
        struct demand demand = traffic->demands.items[i];
        if (may_send(offer, demand.source) && !vector_push(demands, demand))
            return weft_out_of_memory(error);
    }
    bool is_listed = traffic->trace.count || (traffic->matrix_peak && !traffic->updates.count);
    if (is_listed && demands->count < traffic->demands.count)
        context_warn(context, "%s: pairs left out because only the first %u endpoints send: %zu",
                     traffic->name, offer->senders, traffic->demands.count - demands->count);
    size_t dropped = 0;
    for (size_t i = 0; !offer->self_traffic && i < demands->count; i++) {
        demands->items[i - dropped] = demands->items[i];
        dropped += demands->items[i].source == demands->items[i].destination;
    }
    demands->count -= dropped;
    if (is_listed && dropped)
        context_warn(
            context,
            "%s: rates from an endpoint to itself left out: %zu; --self-traffic sends them",
            traffic->name, dropped);
    if (offer->spread == 0 && !offer->demands.count)
        return weft_fail(
            error, WEFT_INVALID,
            "under %s traffic, none of the %u senders has anything to send" REMEDY "try %s",
            traffic->name, offer->senders, dropped ? "--self-traffic" : "more --senders");
    return WEFT_OK;
}

static weft_status check_loopback(const weft_network *network, uint32_t vertex, weft_error *error)
{
    if (is_router(network, vertex) || loopback_channel(network, vertex) != WEFT_NONE)
        return WEFT_OK;
    return weft_fail(error, WEFT_UNSUPPORTED,
                     "%s cannot send to itself, since it has no two-way link to a router" REMEDY
                     "leave out --self-traffic, or a trace's rows from it to itself",
                     weft_vertex_name(network, vertex));
}

static weft_status check_loopbacks(const struct offer *offer, weft_error *error)
{
    const weft_network *network = offer->simulator->network;
    for (uint32_t i = 0; offer->self_traffic && offer->spread > 0 && i < offer->senders; i++)
        TRY(check_loopback(network, network->addresses[offer->working[i]].vertex, error));
    for (size_t i = 0; i < offer->demands.count; i++) {
        if (offer->demands.items[i].source == offer->demands.items[i].destination)
            TRY(check_loopback(network, offer->demands.items[i].source, error));
    }
    return WEFT_OK;
}

/** Scales the rates so that the busiest sender's share is 1. */
static void share_out(struct offer *offer)
{
    double *shares = offer->shares;
    struct demand *demands = offer->demands.items;
    for (size_t i = 0; i < offer->demands.count; i++)
        shares[endpoint_at(offer, demands[i].source)] += demands[i].rate;
    double peak = 0;
    for (uint32_t i = 0; i < offer->senders; i++) {
        shares[offer->working[i]] += offer->spread;
        peak = MAX(peak, shares[offer->working[i]]);
    }
    for (uint32_t i = 0; i < offer->senders; i++)
        shares[offer->working[i]] /= peak;
    for (size_t i = 0; i < offer->demands.count; i++)
        demands[i].rate /= peak;
    offer->spread /= peak;
}

/** `keep` starts as a draw's weight, with a mean of 1. Each light draw is topped up from a heavy
 * one, which may become light by it. O(count). */
static void pair_aliases(struct draw *draws, size_t count)
{
    size_t heavy = 0;
    for (size_t next = 0; next < count; next++) {
        for (size_t light = next; light <= next && draws[light].keep < 1; light = heavy) {
            while (heavy < count && draws[heavy].keep < 1)
                heavy++;
            if (heavy == count)
                return;
            draws[light].alias = draws[heavy].own;
            draws[heavy].keep -= 1 - draws[light].keep;
        }
    }
}

/** `keep` starts as the rate. */
static void add_draw(struct offer *offer, uint32_t source, double rate, struct packet_kind kind)
{
    adjacency_add(&offer->draws, endpoint_at(offer, source), (struct draw){rate, kind, kind});
}

/** A sender that has no demands gets no draws, and only spreads. */
static void list_draws(struct offer *offer)
{
    uint32_t endpoints = offer->simulator->network->endpoint_limit, flits = offer->longest;
    const struct demand *demands = offer->demands.items;
    BUILD_ADJACENCY (&offer->draws, endpoints, &offer->memory) {
        for (size_t i = 0; i < offer->demands.count; i++) {
            uint32_t source = demands[i].source;
            add_draw(offer, source, demands[i].rate,
                     (struct packet_kind){endpoint_at(offer, demands[i].destination), flits});
            if (offer->spread > 0 &&
                (i + 1 == offer->demands.count || demands[i + 1].source != source))
                add_draw(offer, source, offer->spread, (struct packet_kind){SPREAD, flits});
        }
    }
    for (uint32_t e = 0; !offer->memory.failed && e < endpoints; e++) {
        size_t count = adjacency_count(&offer->draws, e);
        FOR_EACH_ADJACENT (draw, &offer->draws, e)
            draw->keep = draw->keep / offer->shares[e] * (double)count;
        pair_aliases(offer->draws.items + offer->draws.first[e], count);
    }
}

/** A rate counts flits, so a row's chance of the next packet is its rate over its length. */
static void weigh_sized_draws(struct offer *offer, uint32_t endpoint)
{
    struct draw *draws = offer->draws.items + offer->draws.first[endpoint];
    size_t count = adjacency_count(&offer->draws, endpoint);
    double flits = 0, packets = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        flits += draws[i].keep;
        squares += draws[i].keep * draws[i].own.flits;
        packets += draws[i].keep /= draws[i].own.flits;
        offer->shortest = MIN(offer->shortest, draws[i].own.flits);
        offer->longest = MAX(offer->longest, draws[i].own.flits);
    }
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        draws[i].keep *= (double)count / packets;
    pair_aliases(draws, count);
    offer->mean_flits[endpoint] = flits / packets;
    offer->clump = MAX(offer->clump, squares / flits);
}

static void list_sized_draws(struct offer *offer, const weft_traffic *traffic)
{
    uint32_t endpoints = offer->simulator->network->endpoint_limit;
    BUILD_ADJACENCY (&offer->draws, endpoints, &offer->memory) {
        for (size_t i = 0; i < traffic->sized.count; i++) {
            struct demand demand = traffic->sized.items[i].demand;
            uint32_t flits = traffic->sized.items[i].flits;
            struct packet_kind kind = {endpoint_at(offer, demand.destination),
                                       flits ? flits : offer->simulator->setup.packet_flits};
            if (may_send(offer, demand.source) &&
                (demand.source != demand.destination || offer->self_traffic))
                add_draw(offer, demand.source, demand.rate, kind);
        }
    }
    offer->shortest = MAX_FLITS;
    offer->clump = offer->longest = 0;
    for (uint32_t e = 0; !offer->memory.failed && e < endpoints; e++)
        weigh_sized_draws(offer, e);
}

static void list_updates(struct offer *offer, const weft_traffic *traffic)
{
    BUILD_ADJACENCY (&offer->updates, offer->simulator->network->endpoint_limit, &offer->memory) {
        for (size_t i = 0; i < traffic->updates.count; i++) {
            uint32_t from = offer->working[i % offer->senders],
                     to = endpoint_at(offer, traffic->updates.items[i]);
            if (offer->self_traffic || to != from)
                adjacency_add(&offer->updates, from, to);
        }
    }
}

static void list_trace(struct offer *offer, const weft_traffic *traffic)
{
    uint32_t shortest = MAX_FLITS, longest = 0;
    BUILD_ADJACENCY (&offer->trace, offer->simulator->network->endpoint_limit, &offer->memory) {
        for (size_t i = 0; i < traffic->trace.count; i++) {
            const struct timed_packet *packet = &traffic->trace.items[i];
            if (!may_send(offer, packet->source))
                break;
            adjacency_add(&offer->trace, endpoint_at(offer, packet->source), *packet);
            shortest = MIN(shortest, packet->flits);
            longest = MAX(longest, packet->flits);
        }
    }
    if (longest) {
        offer->shortest = shortest;
        offer->longest = longest;
    }
}

static double find_full_load(const struct offer *offer)
{
    const weft_simulator *simulator = offer->simulator;
    double most = 1;
    for (uint32_t e = 0; e < simulator->network->endpoint_limit; e++) {
        const struct port_range *ports =
            &simulator->endpoints[simulator->network->addresses[e].vertex];
        double rate = 0;
        for (uint32_t i = 0; offer->shares[e] > 1 - 1e-9 && i < ports->outputs; i++)
            rate += output_rate(simulator, ports->first_output + i);
        most = MAX(most, rate);
    }
    return most;
}

static weft_status fill_offer(struct offer *offer, const weft_traffic *traffic, size_t senders,
                              const weft_context *context, weft_error *error)
{
    uint32_t endpoints = offer->simulator->network->endpoint_limit;
    offer->shares = pool_new(&offer->memory, double, endpoints);
    offer->working = pool_new(&offer->memory, uint32_t, endpoints);
    offer->rank_of = pool_new(&offer->memory, uint32_t, endpoints);
    offer->mean_flits = pool_new(&offer->memory, double, endpoints);
    if (offer->memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t e = 0; e < endpoints; e++)
        offer->mean_flits[e] = offer->longest;
    list_working_endpoints(offer, senders);
    TRY(choose_demands(offer, traffic, context, error));
    TRY(check_loopbacks(offer, error));
    share_out(offer);
    offer->full_load = find_full_load(offer);
    if (traffic->trace.count)
        list_trace(offer, traffic);
    else if (traffic->updates.count)
        list_updates(offer, traffic);
    else if (traffic->sized.count)
        list_sized_draws(offer, traffic);
    else
        list_draws(offer);
    return offer->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status offer_check_arrival(const struct offer *offer, weft_error *error)
{
    const weft_simulator *simulator = offer->simulator;
    AUTO_VECTOR VECTOR(uint32_t) vertices = {0};
    for (uint32_t i = 0; offer->spread > 0 && i < offer->working_count; i++) {
        if (!vector_push(&vertices, simulator->network->addresses[offer->working[i]].vertex))
            return weft_out_of_memory(error);
    }
    TRY(require_all_arrive(simulator, vertices.items, vertices.count, offer->senders, error));
    return require_demands_arrive(simulator, &offer->demands, error);
}

weft_status offer_create(const weft_simulator *simulator, const weft_simulation_options *options,
                         struct offer **made, weft_error *error)
{
    const weft_traffic uniform = {.network = simulator->network, .spread = 1};
    const weft_traffic *traffic = options->traffic ? options->traffic : &uniform;
    TRY(check_options(simulator->table, traffic, options, error));
    g_autoptr(traffic_offer) offer = g_new0(struct offer, 1);
    offer->simulator = simulator;
    offer->clump = offer->shortest = offer->longest = simulator->setup.packet_flits;
    offer->is_trace = traffic->trace.count;
    offer->self_traffic = options->self_traffic || offer->is_trace;
    offer->burst = options->burst != 0 ? options->burst : traffic->burst;
    TRY(fill_offer(offer, traffic, options->senders, options->context, error));
    *made = g_steal_pointer(&offer);
    return WEFT_OK;
}
