/* The loads under either policy. UGAL decides by queues, which loads know nothing of. It is taken
 * to draw an intermediate for the same share of every flow: the least that carries the most. */
#include "base/error.h"
#include "routing/detours/detours.h"

enum {
    BISECTIONS = 52
};

/* Whether the busiest channel gains from more detours. Its load is convex in the share. */
static bool more_is_better(const weft_network *network, const double *direct, const double *spread,
                           double share)
{
    double falling = 0, others = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        double use = (direct[c] + share * (spread[c] - direct[c])) / channel_gbps(network, c);
        if (spread[c] < direct[c] * (1 - 1e-9))
            falling = MAX(falling, use);
        else
            others = MAX(others, use);
    }
    return falling > others * (1 + 1e-14);
}

static double best_share(const weft_network *network, const double *direct, const double *spread)
{
    double low = 0, high = more_is_better(network, direct, spread, 0);
    for (int i = 0; high > 0 && i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(more_is_better(network, direct, spread, middle) ? &low : &high) = middle;
    }
    return high;
}

/* The same traffic with its flows in order of address, each to be split among its alternatives. */
static struct routed_traffic sort_flows(const weft_network *network, struct routed_traffic traffic,
                                        pool *owner)
{
    ADJACENCY(struct flow) sorted = {0};
    BUILD_ADJACENCY (&sorted, network->address_count, owner) {
        for (size_t i = 0; i < traffic.flow_count; i++)
            adjacency_add(&sorted, traffic.flows[i].header.address, traffic.flows[i]);
    }
    traffic.flows = sorted.items;
    traffic.random = NULL;
    traffic.detoured = NULL;
    return traffic;
}

/* The loads of all the pairs are known from when the table was made. */
static weft_status spread_traffic(const struct detours *detours, struct routed_traffic traffic,
                                  const weft_context *context, double *loads, double *detoured,
                                  weft_error *error)
{
    const weft_network *network = detours->network;
    if (traffic.sender_limit >= network->endpoint_limit) {
        for (uint32_t c = 0; c < network->channel_count; c++)
            loads[c] = detours->pair_loads[c] * traffic.pair_rate;
        *detoured = detours->pairs_detoured * traffic.pair_rate;
        traffic.pair_rate = 0;
    }
    if (traffic.pair_rate > 0 || traffic.flow_count || traffic.any_admissible)
        return valiant_loads(detours, &traffic, context, loads, detoured, error);
    return WEFT_OK;
}

weft_status detour_loads(const struct detours *detours, const struct routed_traffic *traffic,
                         const weft_context *context, double *loads, weft_error *error)
{
    const weft_network *network = detours->network;
    g_auto(pool) scratch = {0};
    struct routed_traffic sorted = sort_flows(network, *traffic, &scratch);
    double *direct = pool_new(&scratch, double, network->channel_count);
    double *spread = pool_new(&scratch, double, network->channel_count);
    double detoured = 0, share = 1;
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(spread_traffic(detours, sorted, context, spread, &detoured, error));
    if (detours->policy == DETOUR_UGAL && !traffic->any_admissible) {
        TRY(routing_loads(detours->summary.direct, &sorted, context, direct, error));
        share = best_share(network, direct, spread);
    }
    for (uint32_t c = 0; c < network->channel_count; c++)
        loads[c] += (1 - share) * direct[c] + share * spread[c];
    if (traffic->detoured)
        *traffic->detoured += share * detoured;
    return WEFT_OK;
}
