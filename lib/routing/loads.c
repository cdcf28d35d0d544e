#include "routing/loads.h"

#include "base/context.h"
#include "base/error.h"
#include "routing/dense/forest.h"
#include "routing/detours/detours.h"
#include "routing/protocol/protocol.h"
#include "routing/trace.h"

#include <math.h>

/* Split flows are summed in whole parts, as the checker's are. A pair has as many parts as let all
 * of them fit a word. */
static weft_status load_some_pairs(const routing_function *function,
                                   const struct routed_traffic *traffic,
                                   const weft_context *context, double *loads, weft_error *error)
{
    const weft_network *network = function->network;
    uint64_t pairs = (uint64_t)traffic->sender_limit * network->endpoint_limit + 1;
    uint64_t pair = MAX(UINT64_MAX / pairs / PAIR_PARTS, 1) * PAIR_PARTS;
    g_auto(pool) scratch = {0};
    g_auto(trace) routes = {0};
    source_list senders;
    forest_map map;
    forest plain;
    uint64_t *parts = pool_new(&scratch, uint64_t, network->channel_count);
    TRY(sources_find(network, function->has_rules, traffic->sender_limit, &scratch, &senders,
                     error));
    TRY(forest_map_create(function, &senders, &map, &scratch, error));
    TRY(forest_prepare(&plain, &map, &scratch, error));
    TRY(trace_prepare(&routes, function, error));
    routes.sources = &senders;
    sources_load_own_channels(network, &senders, pair, parts);
    for (uint32_t a = 0; a < network->endpoint_limit; a++) {
        if (!context_progress(context, "loading channels", (double)a / network->endpoint_limit))
            return weft_interrupted(error);
        if (network->addresses[a].failed || !forest_follow(&plain, &map, a)) {
            TRY(trace_address(&routes, a, error));
            trace_carry_pairs(&routes, pair, parts);
            continue;
        }
        for (uint32_t k = 0; k < plain.order_count; k++) {
            const struct forest_node *node = &plain.nodes[plain.order[k]];
            parts[node->step.channel] += node->flow * pair;
        }
    }
    for (uint32_t c = 0; c < network->channel_count; c++)
        loads[c] += (double)parts[c] / (double)pair * traffic->pair_rate;
    return WEFT_OK;
}

/* The part is the smallest power of two in which all the flows together fit a word. */
static weft_status load_split_flows(const routing_function *function,
                                    const struct routed_traffic *traffic,
                                    const weft_context *context, double *loads, weft_error *error)
{
    const struct flow *flows = traffic->flows;
    size_t count = traffic->flow_count;
    g_auto(trace) routes = {0};
    g_autofree uint64_t *parts = g_try_new0(uint64_t, function->network->channel_count + 1);
    if (!parts)
        return weft_out_of_memory(error);
    TRY(trace_prepare(&routes, function, error));
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += flows[i].rate;
    double part = total > 0 ? ldexp(1, ilogb(total) - 61) : 1;
    for (size_t i = 0; i < count;) {
        if (!context_progress(context, "loading channels", (double)i / (double)count))
            return weft_interrupted(error);
        trace_restart(&routes, flows[i].header.address);
        for (; i < count && flows[i].header.address == routes.address; i++)
            trace_add_flow(&routes, flows[i].vertex, flows[i].in_port, flows[i].header.vc,
                           llround(flows[i].rate / part));
        if (routes.exhausted)
            return weft_out_of_memory(error);
        trace_carry(&routes, parts);
    }
    for (uint32_t c = 0; c < function->network->channel_count; c++)
        loads[c] += (double)parts[c] * part;
    return WEFT_OK;
}

/* Every flow takes one hop, so that their look-ups wait for memory side by side. Returns how many
 * have yet to arrive. */
static size_t advance_whole_flows(const routing_function *function, struct flow *flows,
                                  size_t count, struct random *random, double *loads)
{
    const weft_network *network = function->network;
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        struct flow flow = flows[i];
        struct choices ways = routing_choices(function, flow.vertex, flow.in_port, flow.header);
        weft_choice way = ways.cases[ways.count > 1 ? random_below(random, ways.count) : 0].out;
        weft_hop hop = choice_hop(network, flow.vertex, way, flow.header.vc);
        const struct channel *channel = &network->channels[hop.channel];
        loads[hop.channel] += flow.rate;
        flows[left] =
            (struct flow){channel->to, channel->to_port, {flow.header.address, hop.vc}, flow.rate};
        left += channel->to != network->addresses[flow.header.address].vertex;
    }
    return left;
}

weft_status routing_loads(const weft_table *table, const struct routed_traffic *traffic,
                          const weft_context *context, double *loads, weft_error *error)
{
    table = table_without_protocol(table);
    if (table->detours)
        return detour_loads(table->detours, traffic, context, loads, error);
    if (traffic->pair_rate > 0 && traffic->sender_limit < table->network->endpoint_limit) {
        TRY(load_some_pairs(table->function, traffic, context, loads, error));
    } else if (traffic->pair_rate > 0) {
        for (uint32_t c = 0; c < table->network->channel_count; c++)
            loads[c] += table->proof.verdict.loads[c] * traffic->pair_rate;
    }
    if (traffic->flow_count && !traffic->random)
        return load_split_flows(table->function, traffic, context, loads, error);
    for (size_t left = traffic->flow_count; left;)
        left = advance_whole_flows(table->function, traffic->flows, left, traffic->random, loads);
    return WEFT_OK;
}

double highest_load(const weft_network *network, const double *loads, channel_filter *filter)
{
    double highest = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (!filter || filter(network, c))
            highest = MAX(highest, loads[c] / channel_gbps(network, c));
    }
    return highest;
}

double rate_that_fills(double load_per_gbps)
{
    if (load_per_gbps <= 0)
        return INFINITY;
    double scale = pow(10, 11 + ceil(log10(load_per_gbps)));
    return round(scale / load_per_gbps) / scale;
}
