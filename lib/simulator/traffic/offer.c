/* Fitting traffic to a simulation: who sends, how much, and the lists that they send from. */
#include "base/context.h"
#include "base/error.h"
#include "simulator/engine/host_ports.h"
#include "simulator/traffic/arrival.h"
#include "simulator/traffic/offer_plan.h"

#define MOST_BURST 1e9

G_STATIC_ASSERT((int)MAX_TRACE_FLITS <= (int)MAX_FLITS);

void offer_destroy(struct offer *offer)
{
    struct offer_plan *plan = (struct offer_plan *)offer;
    if (!plan)
        return;
    g_free(plan->demands.items);
    pool_clear(&plan->memory);
    g_free(plan);
}

static uint32_t endpoint_at(const struct offer_plan *plan, uint32_t vertex)
{
    return plan->simulator->network->vertices[vertex].endpoint;
}

static weft_status check_settings(const weft_table *table, const weft_traffic *traffic,
                                  const struct offer_settings *settings, weft_error *error)
{
    const weft_network *network = table->network;
    if (traffic->network != network && traffic->network != table->design)
        return weft_fail(error, WEFT_INVALID, "the traffic was opened for another network");
    if (network->counts.endpoints < 2)
        return weft_fail(error, WEFT_UNSUPPORTED, "traffic needs at least two endpoints");
    if (settings->senders > network->counts.endpoints)
        return weft_fail(error, WEFT_INVALID,
                         "there cannot be %zu senders among %zu working endpoints",
                         settings->senders, (size_t)network->counts.endpoints);
    if (settings->burst != 0 && !(settings->burst >= 1 && settings->burst <= MOST_BURST))
        return weft_fail(error, WEFT_INVALID, "a burst has from 1 to %.0f packets, not %g",
                         MOST_BURST, settings->burst);
    if (settings->burst != 0 && traffic->trace.count)
        return weft_fail(error, WEFT_INVALID,
                         "%s is a trace, with its own times" REMEDY "leave out --burst",
                         traffic->name);
    return WEFT_OK;
}

static void list_working_endpoints(struct offer_plan *plan, size_t senders)
{
    const weft_network *network = plan->simulator->network;
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        if (network->addresses[e].failed)
            continue;
        plan->rank_of[e] = plan->working_count;
        plan->working[plan->working_count++] = e;
    }
    plan->senders = senders ? senders : plan->working_count;
}

/** False if memory ran out. */
static bool copy_demands(struct offer_plan *plan, const weft_traffic *traffic)
{
    if (traffic->updates.count)
        return traffic_deal_updates(traffic, plan->senders, &plan->demands);
    for (size_t i = 0; i < traffic->demands.count; i++) {
        struct demand demand = traffic->demands.items[i];
        if (plan_may_send(plan, demand.source) && !vector_push(&plan->demands, demand))
            return false;
    }
    return true;
}

/** Returns how many there were. */
static size_t drop_self_demands(demand_list *demands)
{
    size_t count = demands->count;
    demands->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (demands->items[i].source != demands->items[i].destination)
            demands->items[demands->count++] = demands->items[i];
    }
    return count - demands->count;
}

static weft_status choose_demands(struct offer_plan *plan, const weft_traffic *traffic,
                                  const weft_context *context, weft_error *error)
{
    plan->spread = traffic->spread;
    if (!copy_demands(plan, traffic))
        return weft_out_of_memory(error);
    bool is_listed = traffic->trace.count || (traffic->matrix_peak && !traffic->updates.count);
    if (is_listed && plan->demands.count < traffic->demands.count)
        context_warn(context, "%s: pairs left out because only the first %u endpoints send: %zu",
                     traffic->name, plan->senders, traffic->demands.count - plan->demands.count);
    size_t dropped = plan->self_traffic ? 0 : drop_self_demands(&plan->demands);
    if (is_listed && dropped)
        context_warn(
            context,
            "%s: rates from an endpoint to itself left out: %zu; --self-traffic sends them",
            traffic->name, dropped);
    if (plan->spread == 0 && !plan->demands.count)
        return weft_fail(
            error, WEFT_INVALID,
            "under %s traffic, none of the %u senders has anything to send" REMEDY "try %s",
            traffic->name, plan->senders, dropped ? "--self-traffic" : "more --senders");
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

static weft_status check_loopbacks(const struct offer_plan *plan, weft_error *error)
{
    const weft_network *network = plan->simulator->network;
    for (uint32_t i = 0; plan->self_traffic && plan->spread > 0 && i < plan->senders; i++)
        TRY(check_loopback(network, network->addresses[plan->working[i]].vertex, error));
    for (size_t i = 0; i < plan->demands.count; i++) {
        if (plan->demands.items[i].source == plan->demands.items[i].destination)
            TRY(check_loopback(network, plan->demands.items[i].source, error));
    }
    return WEFT_OK;
}

/** Scales the rates so that the busiest sender's share is 1. */
static void share_out(struct offer_plan *plan, double *shares)
{
    struct demand *demands = plan->demands.items;
    for (size_t i = 0; i < plan->demands.count; i++)
        shares[endpoint_at(plan, demands[i].source)] += demands[i].rate;
    double peak = 0;
    for (uint32_t i = 0; i < plan->senders; i++) {
        shares[plan->working[i]] += plan->spread;
        peak = MAX(peak, shares[plan->working[i]]);
    }
    for (uint32_t i = 0; i < plan->senders; i++)
        shares[plan->working[i]] /= peak;
    for (size_t i = 0; i < plan->demands.count; i++)
        demands[i].rate /= peak;
    plan->spread /= peak;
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
static void add_draw(struct offer_plan *plan, uint32_t source, double rate, struct packet_kind kind)
{
    adjacency_add(&plan->draws, endpoint_at(plan, source), (struct draw){rate, kind, kind});
}

/** A sender that has no demands gets no draws, and only spreads. */
static void list_draws(struct offer_plan *plan)
{
    uint32_t endpoints = plan->simulator->network->endpoint_limit, flits = plan->offer.longest;
    const struct demand *demands = plan->demands.items;
    BUILD_ADJACENCY (&plan->draws, endpoints, &plan->memory) {
        for (size_t i = 0; i < plan->demands.count; i++) {
            uint32_t source = demands[i].source;
            add_draw(plan, source, demands[i].rate,
                     (struct packet_kind){endpoint_at(plan, demands[i].destination), flits});
            if (plan->spread > 0 &&
                (i + 1 == plan->demands.count || demands[i + 1].source != source))
                add_draw(plan, source, plan->spread, (struct packet_kind){SPREAD, flits});
        }
    }
    for (uint32_t e = 0; !plan->memory.failed && e < endpoints; e++) {
        size_t count = adjacency_count(&plan->draws, e);
        FOR_EACH_ADJACENT (draw, &plan->draws, e)
            draw->keep = draw->keep / plan->offer.shares[e] * (double)count;
        pair_aliases(plan->draws.items + plan->draws.first[e], count);
    }
}

/** A rate counts flits, so a row's chance of the next packet is its rate over its length. */
static void weigh_sized_draws(struct offer_plan *plan, uint32_t endpoint)
{
    struct draw *draws = plan->draws.items + plan->draws.first[endpoint];
    size_t count = adjacency_count(&plan->draws, endpoint);
    double flits = 0, packets = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        flits += draws[i].keep;
        squares += draws[i].keep * draws[i].own.flits;
        packets += draws[i].keep /= draws[i].own.flits;
        plan->offer.shortest = MIN(plan->offer.shortest, draws[i].own.flits);
        plan->offer.longest = MAX(plan->offer.longest, draws[i].own.flits);
    }
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        draws[i].keep *= (double)count / packets;
    pair_aliases(draws, count);
    plan->mean_flits[endpoint] = flits / packets;
    plan->offer.clump = MAX(plan->offer.clump, squares / flits);
}

static void list_sized_draws(struct offer_plan *plan, const weft_traffic *traffic)
{
    uint32_t endpoints = plan->simulator->network->endpoint_limit;
    BUILD_ADJACENCY (&plan->draws, endpoints, &plan->memory) {
        for (size_t i = 0; i < traffic->sized.count; i++) {
            struct demand demand = traffic->sized.items[i].demand;
            uint32_t flits = traffic->sized.items[i].flits;
            struct packet_kind kind = {endpoint_at(plan, demand.destination),
                                       flits ? flits : plan->simulator->setup.packet_flits};
            if (plan_may_send(plan, demand.source) &&
                (demand.source != demand.destination || plan->self_traffic))
                add_draw(plan, demand.source, demand.rate, kind);
        }
    }
    plan->offer.shortest = MAX_FLITS;
    plan->offer.clump = plan->offer.longest = 0;
    for (uint32_t e = 0; !plan->memory.failed && e < endpoints; e++)
        weigh_sized_draws(plan, e);
}

static void list_updates(struct offer_plan *plan, const weft_traffic *traffic)
{
    BUILD_ADJACENCY (&plan->updates, plan->simulator->network->endpoint_limit, &plan->memory) {
        for (size_t i = 0; i < traffic->updates.count; i++) {
            uint32_t from = plan->working[i % plan->senders],
                     to = endpoint_at(plan, traffic->updates.items[i]);
            if (plan->self_traffic || to != from)
                adjacency_add(&plan->updates, from, to);
        }
    }
}

static void list_trace(struct offer_plan *plan, const weft_traffic *traffic)
{
    uint32_t shortest = MAX_FLITS, longest = 0;
    BUILD_ADJACENCY (&plan->trace, plan->simulator->network->endpoint_limit, &plan->memory) {
        for (size_t i = 0; i < traffic->trace.count; i++) {
            const struct timed_packet *packet = &traffic->trace.items[i];
            if (!plan_may_send(plan, packet->source))
                break;
            adjacency_add(&plan->trace, endpoint_at(plan, packet->source), *packet);
            shortest = MIN(shortest, packet->flits);
            longest = MAX(longest, packet->flits);
        }
    }
    if (longest) {
        plan->offer.shortest = shortest;
        plan->offer.longest = longest;
    }
}

static double find_full_load(const struct offer_plan *plan)
{
    const weft_simulator *simulator = plan->simulator;
    double most = 1;
    for (uint32_t e = 0; e < simulator->network->endpoint_limit; e++) {
        const struct port_range *ports =
            &simulator->endpoints[simulator->network->addresses[e].vertex];
        double rate = 0;
        for (uint32_t i = 0; plan->offer.shares[e] > 1 - 1e-9 && i < ports->outputs; i++)
            rate += output_rate(simulator, ports->first_output + i);
        most = MAX(most, rate);
    }
    return most;
}

static weft_status fill_plan(struct offer_plan *plan, const weft_traffic *traffic, size_t senders,
                             const weft_context *context, weft_error *error)
{
    uint32_t endpoints = plan->simulator->network->endpoint_limit;
    double *shares = pool_new(&plan->memory, double, endpoints);
    plan->offer.shares = shares;
    plan->working = pool_new(&plan->memory, uint32_t, endpoints);
    plan->rank_of = pool_new(&plan->memory, uint32_t, endpoints);
    plan->mean_flits = pool_new(&plan->memory, double, endpoints);
    if (plan->memory.failed)
        return weft_out_of_memory(error);
    for (uint32_t e = 0; e < endpoints; e++)
        plan->mean_flits[e] = plan->offer.longest;
    list_working_endpoints(plan, senders);
    TRY(choose_demands(plan, traffic, context, error));
    TRY(check_loopbacks(plan, error));
    share_out(plan, shares);
    plan->offer.full_load = find_full_load(plan);
    if (traffic->trace.count)
        list_trace(plan, traffic);
    else if (traffic->updates.count)
        list_updates(plan, traffic);
    else if (traffic->sized.count)
        list_sized_draws(plan, traffic);
    else
        list_draws(plan);
    return plan->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status offer_check_arrival(const struct offer *offer, weft_error *error)
{
    const struct offer_plan *plan = plan_of(offer);
    const weft_simulator *simulator = plan->simulator;
    if (!simulator->table->proof.verdict.unreachable)
        return WEFT_OK;
    AUTO_VECTOR pair_list pairs = {0};
    AUTO_VECTOR VECTOR(uint32_t) vertices = {0};
    if (!vector_reserve(&pairs, plan->demands.count) ||
        !vector_reserve(&vertices, plan->working_count))
        return weft_out_of_memory(error);
    for (; pairs.count < plan->demands.count; pairs.count++) {
        const struct demand *demand = &plan->demands.items[pairs.count];
        pairs.items[pairs.count] = (struct endpoint_pair){demand->source, demand->destination};
    }
    for (uint32_t i = 0; plan->spread > 0 && i < plan->working_count; i++)
        vertices.items[vertices.count++] = simulator->network->addresses[plan->working[i]].vertex;
    TRY(require_all_arrive(simulator, vertices.items, vertices.count, plan->senders, error));
    return require_pairs_arrive(simulator, &pairs, error);
}

weft_status offer_create(const weft_simulator *simulator, const struct offer_settings *settings,
                         const weft_context *context, struct offer **offer, weft_error *error)
{
    const weft_traffic uniform = {.network = simulator->network, .spread = 1};
    const weft_traffic *traffic = settings->traffic ? settings->traffic : &uniform;
    *offer = NULL;
    TRY(check_settings(simulator->table, traffic, settings, error));
    struct offer_plan *plan = g_new(struct offer_plan, 1);
    uint32_t flits = simulator->setup.packet_flits;
    *plan = (struct offer_plan){
        .offer = {.shortest = flits,
                  .longest = flits,
                  .clump = flits,
                  .is_trace = traffic->trace.count},
        .simulator = simulator,
        .self_traffic = settings->self_traffic || traffic->trace.count,
        .burst = settings->burst != 0 ? settings->burst : traffic->burst,
    };
    weft_status status = fill_plan(plan, traffic, settings->senders, context, error);
    if (status == WEFT_OK)
        *offer = &plan->offer;
    else
        offer_destroy(&plan->offer);
    return status;
}
