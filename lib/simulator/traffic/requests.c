#include "simulator/traffic/requests.h"

#include "base/error.h"
#include "base/limits.h"
#include "network/traffic/requests.h"

#include <weft/protocol.h>

enum {
    SPARE_PLACES = 4, /* in a responder's default queue, beyond those in service */
};

#define MOST_SERVICE UINT64_C(1000000000)

/* The default queue covers the service time, as a default buffer covers its credit round trip. */
static weft_status fill_setup(const struct offer *offer, const weft_simulation_options *options,
                              weft_exchange_setup *setup, weft_error *error)
{
    *setup = options->exchanges;
    if (!setup->reply_flits)
        setup->reply_flits = offer->simulator->setup.packet_flits;
    if (setup->reply_flits > MAX_FLITS)
        return weft_fail(error, WEFT_INVALID, "a reply has at most %d flits, not %zu", MAX_FLITS,
                         setup->reply_flits);
    if (setup->service > MOST_SERVICE)
        return weft_fail(error, WEFT_LIMIT, "a service time is at most 10^9 cycles");
    uint64_t interval = MAX(offer->shortest, setup->reply_flits);
    if (!setup->responder_queue)
        setup->responder_queue = SPARE_PLACES + (setup->service + interval - 1) / interval;
    return simulator_check_packet(offer->simulator, setup->reply_flits, error);
}

/* A request to its own sender takes no route of the table. */
static weft_status check_self_traffic(const struct offer *offer, weft_error *error)
{
    bool to_itself = offer->self_traffic && offer->spread > 0;
    for (size_t i = 0; i < offer->demands.count; i++)
        to_itself |= offer->demands.items[i].source == offer->demands.items[i].destination;
    if (!to_itself || offer->simulator->table->protocol->separate)
        return WEFT_OK;
    return weft_fail(error, WEFT_UNSUPPORTED,
                     "the proof covers an endpoint's requests to itself only where replies have "
                     "classes of their own" REMEDY
                     "leave out --self-traffic, or a trace's rows from an endpoint to itself");
}

/* `packets` is a rate of requests, between endpoints by number. */
static bool add_replies(const struct offer *offer, uint32_t requester, uint32_t responder,
                        double packets, double reply_flits, demand_list *demands)
{
    const struct address *addresses = offer->simulator->network->addresses;
    return packets <= 0 || vector_push(demands, (struct demand){addresses[responder].vertex,
                                                                addresses[requester].vertex,
                                                                packets * reply_flits});
}

/* Where lengths differ, only the draws tell how many requests each responder gets. */
static bool add_drawn_replies(const struct offer *offer, double reply_flits, demand_list *demands)
{
    bool ok = true;
    for (uint32_t e = 0; e < offer->simulator->network->endpoint_limit; e++) {
        FOR_EACH_ADJACENT (draw, &offer->draws, e) {
            double each =
                offer->shares[e] / offer->mean_flits[e] / (double)adjacency_count(&offer->draws, e);
            double own = MIN(draw->keep, 1) * each;
            ok &= add_replies(offer, e, draw->own.destination, own, reply_flits, demands) &&
                  add_replies(offer, e, draw->alias.destination, each - own, reply_flits, demands);
        }
    }
    return ok;
}

static bool add_spread_replies(const struct offer *offer, double reply_flits, demand_list *demands)
{
    double each = offer->spread / (offer->working_count - !offer->self_traffic) / offer->longest;
    bool ok = true;
    for (uint32_t from = 0; from < offer->senders; from++) {
        for (uint32_t to = 0; to < offer->working_count; to++)
            ok &= (to == from && !offer->self_traffic) ||
                  add_replies(offer, offer->working[from], offer->working[to], each, reply_flits,
                              demands);
    }
    return ok;
}

/* Lists both kinds in `demands`. What every endpoint spreads is its own reverse, and is not listed.
 */
static weft_status list_both_kinds(const struct offer *offer, double reply_flits,
                                   const weft_context *context, double *spread,
                                   demand_list *demands, weft_error *error)
{
    const struct vertex *vertices = offer->simulator->network->vertices;
    bool drawn = !offer->is_trace && offer->shortest != offer->longest, ok = true;
    for (size_t i = 0; ok && i < offer->demands.count; i++) {
        struct demand request = offer->demands.items[i];
        ok = vector_push(demands, request) &&
             (drawn || add_replies(offer, vertices[request.source].endpoint,
                                   vertices[request.destination].endpoint,
                                   request.rate / offer->longest, reply_flits, demands));
    }
    if (drawn)
        ok = ok && add_drawn_replies(offer, reply_flits, demands);
    *spread = offer->spread;
    if (offer->senders == offer->working_count) {
        *spread *= 1 + reply_flits / offer->longest;
    } else if (offer->spread > 0) {
        TRY(limit_check(context, LIMIT_LISTED_PAIRS,
                        (uint64_t)offer->senders * offer->working_count, error));
        ok = ok && add_spread_replies(offer, reply_flits, demands);
    }
    return ok ? WEFT_OK : weft_out_of_memory(error);
}

static weft_status bound_both_kinds(struct offer *offer, double reply_flits,
                                    const weft_context *context, weft_error *error)
{
    struct offer both = *offer;
    AUTO_VECTOR demand_list demands = {0};
    TRY(list_both_kinds(offer, reply_flits, context, &both.spread, &demands, error));
    both.demands = demands;
    TRY(offer_check_arrival(&both, error));
    if (!offer->is_trace)
        TRY(offer_find_bound(&both, context, error));
    offer->bound = both.bound;
    offer->bound_output = both.bound_output;
    offer->ports_as_listed = both.ports_as_listed;
    return WEFT_OK;
}

weft_status offer_requests(const weft_simulator *simulator, const weft_simulation_options *options,
                           struct offer **made, weft_exchange_setup *setup, weft_error *error)
{
    const weft_traffic uniform = {simulator->network, (char *)"uniform", .spread = 1};
    const weft_traffic *traffic = options->traffic ? options->traffic : &uniform;
    weft_traffic requests = *traffic;
    requests.demands = (demand_list){0};
    weft_status status =
        traffic_list_requests(traffic, options->self_traffic, options->context, &requests, error);
    weft_simulation_options of_requests = *options;
    of_requests.traffic = &requests;
    g_autoptr(traffic_offer) offer = NULL;
    if (status == WEFT_OK)
        status = offer_create(simulator, &of_requests, &offer, error);
    g_free(requests.demands.items);
    TRY(status);
    TRY(check_self_traffic(offer, error));
    TRY(fill_setup(offer, options, setup, error));
    TRY(bound_both_kinds(offer, (double)setup->reply_flits, options->context, error));
    *made = g_steal_pointer(&offer);
    return WEFT_OK;
}
