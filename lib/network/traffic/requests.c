#include "network/traffic/requests.h"

#include "base/context.h"
#include "base/error.h"
#include "base/limits.h"

typedef VECTOR(uint32_t) vertex_list;

static bool comes_from_file(const weft_traffic *traffic)
{
    return traffic->matrix_peak > 0 || traffic->trace.count || traffic->updates.count;
}

static weft_status check_pair(const weft_traffic *traffic, struct demand pair, weft_error *error)
{
    const weft_network *network = traffic->network;
    bool may_ask = is_requester(network, pair.source);
    if (may_ask && is_responder(network, pair.destination))
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID,
                     "%s has requests from %s to %s, but the %s" REMEDY
                     "list only the requests, since the protocol adds their replies",
                     traffic->name, weft_vertex_name(network, pair.source),
                     weft_vertex_name(network, pair.destination),
                     may_ask ? "second is no responder" : "first is no requester");
}

static weft_status check_file(const weft_traffic *traffic, weft_error *error)
{
    if (traffic->updates.count)
        return weft_fail(error, WEFT_UNSUPPORTED,
                         "a graph's updates go between all endpoints, whatever their roles" REMEDY
                         "give a pattern or a matrix");
    for (size_t i = 0; i < traffic->demands.count; i++)
        TRY(check_pair(traffic, traffic->demands.items[i], error));
    return WEFT_OK;
}

static weft_status spread_over(const vertex_list *responders, const weft_traffic *traffic,
                               bool self, const weft_context *context, demand_list *demands,
                               weft_error *error)
{
    const weft_network *network = traffic->network;
    uint64_t pairs = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        pairs += is_requester(network, v) ? responders->count : 0;
    TRY(limit_check(context, LIMIT_LISTED_PAIRS, pairs, error));
    if (!vector_reserve(demands, pairs))
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        double choices = (double)responders->count - (!self && is_responder(network, v));
        for (size_t i = 0; is_requester(network, v) && i < responders->count; i++) {
            if (self || responders->items[i] != v)
                demands->items[demands->count++] =
                    (struct demand){v, responders->items[i], traffic->spread / choices};
        }
    }
    return WEFT_OK;
}

static weft_status redirect(const vertex_list *responders, const weft_traffic *traffic,
                            const weft_context *context, demand_list *demands, weft_error *error)
{
    const weft_network *network = traffic->network;
    size_t moved = 0;
    for (size_t i = 0; i < traffic->demands.count; i++) {
        struct demand demand = traffic->demands.items[i];
        if (!is_requester(network, demand.source))
            continue;
        if (!is_responder(network, demand.destination)) {
            size_t place = network->vertices[demand.destination].endpoint % responders->count;
            place += responders->items[place] == demand.source;
            demand.destination = responders->items[place % responders->count];
            moved++;
        }
        if (!vector_push(demands, demand))
            return weft_out_of_memory(error);
    }
    if (moved)
        context_warn(context,
                     "under %s traffic, %zu requester%s would send to an endpoint d that is no "
                     "responder; such requests go to responder number d modulo %zu",
                     traffic->name, moved, moved == 1 ? "" : "s", responders->count);
    return WEFT_OK;
}

/* Sorts the demands and adds up those of one pair. Returns the most that one endpoint sends. */
static double merge_demands(demand_list *demands)
{
    weft_traffic alone = {.demands = *demands};
    double peak = traffic_normalise(&alone);
    *demands = alone.demands;
    for (size_t i = 0; peak > 0 && i < demands->count; i++)
        demands->items[i].rate *= peak;
    return peak;
}

weft_status traffic_list_requests(const weft_traffic *traffic, bool self,
                                  const weft_context *context, weft_traffic *requests,
                                  weft_error *error)
{
    const weft_network *network = traffic->network;
    bool has_roles = network_has_roles(network);
    AUTO_VECTOR vertex_list responders = {0};
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_responder(network, v) && !vector_push(&responders, v))
            return weft_out_of_memory(error);
    }
    if (!responders.count)
        return weft_fail(error, WEFT_UNSUPPORTED, "requests need a responder");
    if (has_roles && comes_from_file(traffic))
        TRY(check_file(traffic, error));
    requests->spread = has_roles ? 0 : traffic->spread;
    TRY(redirect(&responders, traffic, context, &requests->demands, error));
    if (has_roles && traffic->spread > 0) {
        TRY(spread_over(&responders, traffic, self, context, &requests->demands, error));
        merge_demands(&requests->demands);
    }
    return WEFT_OK;
}

weft_status traffic_with_replies(const weft_network *network, const weft_traffic *traffic,
                                 const weft_context *context, weft_traffic **both,
                                 weft_error *error)
{
    const weft_traffic uniform = {.network = network, .name = (char *)"uniform", .spread = 1};
    traffic = traffic ? traffic : &uniform;
    g_autofree char *name = g_strdup_printf("%s request-reply", traffic->name);
    g_autoptr(weft_traffic) made = traffic_create(traffic->network, name);
    demand_list *demands = &made->demands;
    TRY(traffic_list_requests(traffic, false, context, made, error));
    for (size_t i = 0, requests = demands->count; i < requests; i++) {
        struct demand request = demands->items[i];
        if (!vector_push(demands,
                         (struct demand){request.destination, request.source, request.rate}))
            return weft_out_of_memory(error);
    }
    double peak = merge_demands(demands) + 2 * made->spread;
    for (size_t i = 0; peak > 0 && i < demands->count; i++)
        demands->items[i].rate /= peak;
    made->spread = peak > 0 ? 2 * made->spread / peak : 0;
    if (network_has_roles(network) || traffic->has_hotspot || comes_from_file(traffic))
        made->matrix_peak = peak;
    *both = g_steal_pointer(&made);
    return WEFT_OK;
}
