#include "routing/loads.h"

#include "base/context.h"
#include "base/error.h"
#include "routing/dense/forest.h"
#include "routing/trace.h"

#include <math.h>

/* Split flows are summed in whole parts, as the checker's are. */
typedef struct load_sum {
    trace routes;
    source_list senders;
    uint64_t *parts; /* by channel */
    const weft_context *context;
    pool memory;
} load_sum;

static void load_sum_clear(load_sum *sum)
{
    trace_clear(&sum->routes);
    pool_clear(&sum->memory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(load_sum, load_sum_clear)

static weft_status load_sum_prepare(load_sum *sum, const routing_function *function,
                                    weft_error *error)
{
    TRY(trace_prepare(&sum->routes, function, error));
    sum->parts = pool_new(&sum->memory, uint64_t, function->network->channel_count);
    return sum->parts ? WEFT_OK : weft_out_of_memory(error);
}

static weft_status add_pairs(load_sum *sum, uint32_t sender_limit, uint64_t pair, weft_error *error)
{
    const routing_function *function = sum->routes.function;
    const weft_network *network = function->network;
    forest_map map;
    forest plain;
    TRY(sources_find(network, function->has_rules, sender_limit, &sum->memory, &sum->senders,
                     error));
    TRY(forest_map_create(function, &sum->senders, &map, &sum->memory, error));
    TRY(forest_prepare(&plain, &map, &sum->memory, error));
    sum->routes.sources = &sum->senders;
    sources_load_own_channels(network, &sum->senders, sum->parts);
    for (uint32_t c = 0; c < network->channel_count; c++)
        sum->parts[c] *= pair / PAIR_PARTS;
    for (uint32_t a = 0; a < network->endpoint_limit; a++) {
        if (!context_progress(sum->context, "loading channels",
                              (double)a / network->endpoint_limit))
            return weft_interrupted(error);
        if (network->addresses[a].failed)
            continue;
        if (!forest_follow(&plain, &map, a)) {
            TRY(trace_address(&sum->routes, a, error));
            trace_carry_pairs(&sum->routes, pair, sum->parts);
            continue;
        }
        for (uint32_t k = 0; k < plain.order_count; k++) {
            const struct forest_node *node = &plain.nodes[plain.order[k]];
            sum->parts[node->step.channel] += node->flow * pair;
        }
    }
    return WEFT_OK;
}

static weft_status load_pairs(const weft_table *table, const struct routed_traffic *traffic,
                              const weft_context *context, double *loads, weft_error *error)
{
    const weft_network *network = table->network;
    if (traffic->sender_limit >= network->endpoint_limit) {
        for (uint32_t c = 0; c < network->channel_count; c++)
            loads[c] += table->proof.verdict.loads[c] * traffic->pair_rate;
        return WEFT_OK;
    }
    g_auto(load_sum) sum = {.context = context};
    TRY(load_sum_prepare(&sum, table->function, error));
    /* A pair has as many parts as let all of them fit a word. */
    uint64_t pairs = (uint64_t)traffic->sender_limit * network->endpoint_limit + 1;
    uint64_t pair = MAX(UINT64_MAX / pairs / PAIR_PARTS, 1) * PAIR_PARTS;
    TRY(add_pairs(&sum, traffic->sender_limit, pair, error));
    for (uint32_t c = 0; c < network->channel_count; c++)
        loads[c] += (double)sum.parts[c] / (double)pair * traffic->pair_rate;
    return WEFT_OK;
}

/* The part is the smallest power of two in which all the flows together fit a word. */
static weft_status load_split_flows(const routing_function *function,
                                    const struct routed_traffic *traffic,
                                    const weft_context *context, double *loads, weft_error *error)
{
    const struct flow *flows = traffic->flows;
    size_t count = traffic->flow_count;
    g_auto(load_sum) sum = {.context = context};
    TRY(load_sum_prepare(&sum, function, error));
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += flows[i].rate;
    double part = ldexp(1, ilogb(total) - 61);
    for (size_t i = 0; i < count;) {
        if (!context_progress(context, "loading channels", (double)i / (double)count))
            return weft_interrupted(error);
        trace_restart(&sum.routes, flows[i].header.address);
        for (; i < count && flows[i].header.address == sum.routes.address; i++)
            trace_add_flow(&sum.routes, flows[i].vertex, flows[i].in_port, flows[i].header.vc,
                           llround(flows[i].rate / part));
        if (sum.routes.exhausted)
            return weft_out_of_memory(error);
        trace_carry(&sum.routes, sum.parts);
    }
    for (uint32_t c = 0; c < function->network->channel_count; c++)
        loads[c] += (double)sum.parts[c] * part;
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
    if (traffic->pair_rate > 0)
        TRY(load_pairs(table, traffic, context, loads, error));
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
