/* A table's throughput: the rate at which some traffic fills the first channel. */
#include "base/adjacency.h"
#include "base/error.h"
#include "network/traffic/traffic.h"
#include "routing/loads.h"
#include "routing/trace.h"

#include <math.h>

/* Uses are rounded to this many parts, so that the order of a sum cannot rank equal channels. */
#define USE_PARTS 1e12

/* The traffic's listed demands, in order of address. NULL if memory ran out. */
static struct flow *list_flows(const weft_network *network, const weft_traffic *traffic,
                               pool *owner, size_t *count)
{
    ADJACENCY(struct flow) flows;
    BUILD_ADJACENCY (&flows, network->endpoint_limit, owner) {
        for (size_t i = 0; i < traffic->demands.count; i++) {
            struct demand demand = traffic->demands.items[i];
            uint32_t address = network->vertices[demand.destination].endpoint;
            if (demand.source != demand.destination)
                adjacency_add(&flows, address,
                              (struct flow){demand.source, 0, {address}, demand.rate});
        }
    }
    if (owner->failed)
        return NULL;
    *count = flows.first[network->endpoint_limit];
    return flows.items;
}

static weft_status check_arrival(const weft_table *table, const struct routed_traffic *traffic,
                                 bool *arrives, weft_error *error)
{
    *arrives = !table->proof.verdict.unreachable;
    if (*arrives || traffic->pair_rate > 0)
        return WEFT_OK;
    g_auto(trace) routes = {0};
    TRY(trace_prepare(&routes, table->function, error));
    const struct flow *flow = traffic->flows, *end = flow + traffic->flow_count;
    while (flow < end) {
        trace_restart(&routes, flow->header.address);
        for (; flow < end && flow->header.address == routes.address; flow++)
            trace_add_flow(&routes, flow->vertex, 0, 0, 1);
        if (routes.exhausted)
            return weft_out_of_memory(error);
        for (size_t s = ARRIVED + 1; s < routes.states.count; s++) {
            if (routes.states.items[s].lost_at != WEFT_NONE)
                return WEFT_OK;
        }
    }
    *arrives = true;
    return WEFT_OK;
}

/* Traffic that is spread has all the pairs, the listed ones among them. */
static weft_status count_pairs(const weft_table *table, struct routed_traffic traffic,
                               const double *load, const weft_context *context, double *pairs,
                               weft_error *error)
{
    bool load_is_pairs = traffic.pair_rate <= 0; /* as under a permutation */
    for (size_t i = 0; i < traffic.flow_count; i++)
        load_is_pairs &= traffic.flows[i].rate == 1;
    if (load_is_pairs) {
        memcpy(pairs, load, table->network->channel_count * sizeof *pairs);
        return WEFT_OK;
    }
    if (traffic.pair_rate > 0)
        traffic = (struct routed_traffic){1, WEFT_NONE};
    for (size_t i = 0; i < traffic.flow_count; i++)
        traffic.flows[i].rate = 1;
    return routing_loads(table, &traffic, context, pairs, error);
}

static double total_rate(const weft_network *network, const struct routed_traffic *traffic)
{
    double total = traffic->pair_rate * network->counts.endpoints * (network->counts.endpoints - 1);
    for (size_t i = 0; i < traffic->flow_count; i++)
        total += traffic->flows[i].rate;
    return total;
}

static weft_status fill_loads(const weft_table *table, const struct routed_traffic *traffic,
                              const weft_context *context, weft_loads *found, weft_error *error)
{
    const weft_network *network = table->network;
    double *load = (double *)(found + 1), *use = load + network->channel_count,
           *pairs = use + network->channel_count;
    *found = (weft_loads){.load = load, .use = use, .pairs = pairs};
    TRY(check_arrival(table, traffic, &found->arrives, error));
    struct routed_traffic counted = *traffic;
    counted.detoured = &found->detour_share;
    TRY(routing_loads(table, &counted, context, load, error));
    found->detour_share /= total_rate(network, traffic);
    TRY(count_pairs(table, *traffic, load, context, pairs, error));
    double highest = highest_load(network, load, NULL);
    for (uint32_t c = 0; highest > 0 && c < network->channel_count; c++)
        use[c] = round(load[c] / channel_gbps(network, c) / highest * USE_PARTS) / USE_PARTS;
    found->throughput_gbps = found->arrives ? rate_that_fills(highest) : 0;
    return WEFT_OK;
}

weft_status weft_measure_loads(const weft_table *table, const weft_load_options *options,
                               weft_loads **loads, weft_error *error)
{
    const weft_network *network = table->network;
    weft_load_options settings = options ? *options : (weft_load_options)WEFT_LOAD_OPTIONS_INIT;
    const weft_traffic uniform = {.network = network, .spread = 1};
    const weft_traffic *traffic = settings.traffic ? settings.traffic : &uniform;
    *loads = NULL;
    if (traffic->network != network && traffic->network != table->design)
        return weft_fail(error, WEFT_INVALID, "the traffic was opened for another network");
    if (network->counts.endpoints < 2)
        return weft_fail(error, WEFT_UNSUPPORTED, "throughput needs at least two endpoints");
    g_auto(pool) scratch = {0};
    struct routed_traffic routed = {traffic->spread / (network->counts.endpoints - 1), WEFT_NONE};
    routed.flows = list_flows(network, traffic, &scratch, &routed.flow_count);
    g_autoptr(weft_loads) found =
        g_try_malloc0(sizeof *found + 3 * sizeof(double) * network->channel_count);
    if (scratch.failed || !found)
        return weft_out_of_memory(error);
    if (!routed.flow_count && routed.pair_rate <= 0)
        return weft_fail(error, WEFT_UNSUPPORTED, "under %s traffic, no endpoint sends to another",
                         traffic->name);
    TRY(fill_loads(table, &routed, settings.context, found, error));
    *loads = g_steal_pointer(&found);
    return WEFT_OK;
}

void weft_loads_destroy(weft_loads *loads)
{
    g_free(loads);
}
