/* Whatever the schedule, the data that one side of a cut has and the other needs must cross it at
 * least once. Copying a piece inside a side, or adding pieces there, does not lessen that, so these
 * bounds hold for routers that do either. */
#include "workload/bounds/cuts.h"

#include "base/context.h"
#include "base/error.h"
#include "solvers/igraph.h"

#include <math.h>

/* The arcs of all maximum flows of one job. */
#define FLOW_BUDGET 4e6

/* Capacities are whole numbers, so that flows are exact. The fastest channel has this many. */
#define CAPACITY_UNITS 16777216.0

enum {
    SAMPLED_SINKS = 4
};

/* What must go from a side with `count` members, and perhaps the root, to the other side. */
static double bytes_across(const struct collective_call *call, uint32_t count, bool has_root)
{
    uint32_t others = call->members - count;
    double share = call->bytes / call->members;
    if (!count || !others)
        return 0;
    switch (call->operation) {
    case ALLREDUCE:
        return call->bytes;
    case ALLGATHER:
        return count * share;
    case REDUCE_SCATTER:
        return others * share;
    case ALLTOALL:
        return (double)count * others * share;
    case BROADCAST:
        return has_root ? call->bytes : 0;
    case REDUCE:
        return has_root ? 0 : call->bytes;
    case GATHER:
        return has_root ? 0 : count * share;
    case SCATTER:
        return has_root ? others * share : 0;
    default:
        return 0;
    }
}

bool cut_search_init(struct cut_search *search, const struct region_map *regions,
                     const uint32_t *ranks, uint32_t rank_count, const weft_context *context,
                     pool *owner)
{
    uint32_t count = regions->network->vertex_count;
    *search = (struct cut_search){regions,
                                  context,
                                  ranks,
                                  rank_count,
                                  pool_new(owner, bool, count),
                                  pool_new(owner, uint32_t, count)};
    if (owner->failed)
        return false;
    for (uint32_t v = 0; v < count; v++)
        search->relays[v] = is_router(regions->network, v);
    for (uint32_t rank = 0; rank < rank_count; rank++)
        search->relays[ranks[rank]] = true;
    return true;
}

/* A cut must be longer by more than rounding, so that the first and simplest of equals stays. */
static bool is_longer(double seconds, const struct forcing_cut *best)
{
    return seconds > best->seconds * (1 + 1e-12);
}

void cut_offer_border(const struct region_layer *layer, uint32_t region, bool inward, double bytes,
                      double start_seconds, struct forcing_cut *best)
{
    double gbps = (inward ? layer->in_gbps : layer->out_gbps)[region];
    double seconds = start_seconds + seconds_to_send(bytes, gbps);
    if (bytes > 0 && is_longer(seconds, best))
        *best =
            (struct forcing_cut){seconds, layer, region, {inward, .gbps = gbps, .bytes = bytes}};
}

static void name_rank(struct bound_cut *cut, uint32_t vertex)
{
    if (cut->ranks < CUT_NAMES)
        cut->named[cut->ranks] = vertex;
    cut->ranks++;
}

void cut_describe(const struct cut_search *search, struct forcing_cut *forcing)
{
    const weft_network *network = search->regions->network;
    if (!forcing->layer)
        return;
    const uint32_t *region = forcing->layer->region;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        bool leaves = region[network->channels[c].from] == forcing->region;
        bool enters = region[network->channels[c].to] == forcing->region;
        forcing->cut.channels += leaves != enters && enters == forcing->cut.inward;
    }
    for (uint32_t rank = 0; rank < search->rank_count; rank++) {
        if (region[search->ranks[rank]] == forcing->region)
            name_rank(&forcing->cut, search->ranks[rank]);
    }
    forcing->layer = NULL;
}

void cut_visit_borders(const struct cut_search *search, const struct collective_call *call,
                       border_visitor *visit, void *data)
{
    for (uint32_t layer = 0; layer < search->regions->layer_count; layer++) {
        const uint32_t *region_of = search->regions->layers[layer].region;
        uint32_t root = collective_has_root(call->operation) ? region_of[call->root] : WEFT_NONE;
        for (uint32_t m = 0; m < call->members; m++)
            search->counts[region_of[call->vertices[m]]]++;
        for (uint32_t m = 0; m < call->members; m++) {
            uint32_t region = region_of[call->vertices[m]], count = search->counts[region];
            if (!count)
                continue;
            search->counts[region] = 0;
            visit(data, layer, region, true,
                  bytes_across(call, call->members - count, region != root));
            visit(data, layer, region, false, bytes_across(call, count, region == root));
        }
    }
}

struct border_trial {
    const struct region_map *regions;
    struct forcing_cut best;
    double occupied[MOST_LAYERS], in_gbps[MOST_LAYERS]; /* the regions that have members */
};

static void try_border(void *data, uint32_t layer, uint32_t region, bool inward, double bytes)
{
    struct border_trial *trial = data;
    cut_offer_border(&trial->regions->layers[layer], region, inward, bytes, 0, &trial->best);
    if (inward) {
        trial->occupied[layer]++;
        trial->in_gbps[layer] += trial->regions->layers[layer].in_gbps[region];
    }
}

/* If only members add, each word of an allreduce enters the k regions that have members 2(k - 1)
 * times: k - 1 times until the first of them has the whole sum, and once more for each other. */
static double time_to_sum_at_members(const struct border_trial *trial, double bytes)
{
    double seconds = 0;
    for (uint32_t layer = 0; layer < trial->regions->layer_count; layer++)
        seconds = fmax(seconds, seconds_to_send(2 * (trial->occupied[layer] - 1) * bytes,
                                                trial->in_gbps[layer]));
    return seconds;
}

/* The channels between relays, and then an arc from one more vertex to each member. Where data
 * goes from the members' shares to their owners, the channels are reversed. */
struct flow_network {
    const struct cut_search *search;
    const struct collective_call *call;
    const digraph *graph;
    double *capacities, units_for_a_gbps;
    size_t channel_arcs;
    bool reversed;
    bool *side; /* by vertex: with the extra vertex, in the last cut */
};

static bool joins_relays(const struct cut_search *search, const struct channel *channel)
{
    return search->relays[channel->from] && search->relays[channel->to];
}

/* Measures the last cut in the true bandwidths. It is reported from the side with fewer members. */
static bool offer_side(const struct flow_network *flows, struct forcing_cut *best)
{
    const struct cut_search *search = flows->search;
    const struct collective_call *call = flows->call;
    const weft_network *network = search->regions->network;
    bool sender = !flows->reversed;
    uint32_t count = 0;
    for (uint32_t m = 0; m < call->members; m++)
        count += flows->side[call->vertices[m]] == sender;
    bool has_root = collective_has_root(call->operation) && flows->side[call->root] == sender;
    struct bound_cut cut = {2 * count > call->members,
                            .bytes = bytes_across(call, count, has_root)};
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (joins_relays(search, channel) && flows->side[channel->from] == sender &&
            flows->side[channel->to] != sender) {
            cut.channels++;
            cut.gbps += channel_gbps(network, c);
        }
    }
    if (!is_longer(seconds_to_send(cut.bytes, cut.gbps), best))
        return false;
    for (uint32_t rank = 0; rank < search->rank_count; rank++) {
        if ((flows->side[search->ranks[rank]] == sender) != cut.inward)
            name_rank(&cut, search->ranks[rank]);
    }
    *best = (struct forcing_cut){seconds_to_send(cut.bytes, cut.gbps), .cut = cut};
    return true;
}

static bool has_shares(enum collective_operation operation)
{
    return operation != ALLREDUCE && operation != BROADCAST && operation != REDUCE;
}

/* Where members have shares, each is fed at the rate that the best cut allows it. If the sink
 * cannot get them all, the minimum cut is a better one, and the test is repeated (Newton's method).
 * Otherwise the whole buffer must pass from one member to the sink: from the root, or in an
 * allreduce from the member before, since a cut between any two members parts two such. */
static weft_status try_sink(struct flow_network *flows, uint32_t member, struct forcing_cut *best,
                            weft_error *error)
{
    const struct collective_call *call = flows->call;
    uint32_t vertices = flows->search->regions->network->vertex_count;
    uint32_t sink = call->vertices[member];
    uint32_t source = call->operation == ALLREDUCE
                          ? call->vertices[(member + call->members - 1) % call->members]
                          : call->root;
    bool shares = has_shares(call->operation);
    if (!shares && source == sink)
        return WEFT_OK;
    do {
        double plenty = CAPACITY_UNITS * (double)(flows->channel_arcs + 1);
        double rate = call->bytes / call->members * 8e-9 / best->seconds * flows->units_for_a_gbps;
        for (uint32_t m = 0; m < call->members; m++)
            flows->capacities[flows->channel_arcs + m] =
                shares ? round(fmin(rate, plenty)) : plenty * (call->vertices[m] == source);
        TRY(digraph_minimum_cut(flows->graph, flows->capacities, vertices, sink, flows->side,
                                error));
    } while (offer_side(flows, best) && shares);
    return WEFT_OK;
}

static weft_status build_flows(struct flow_network *flows, pool *owner, digraph **graph,
                               weft_error *error)
{
    const weft_network *network = flows->search->regions->network;
    const struct collective_call *call = flows->call;
    size_t most = (size_t)network->channel_count + call->members, count = 0;
    struct arc_ends *arcs = pool_new(owner, struct arc_ends, most);
    flows->capacities = pool_new(owner, double, most);
    flows->side = pool_new(owner, bool, network->vertex_count + 1);
    if (owner->failed)
        return weft_out_of_memory(error);
    double fastest = 0;
    for (uint32_t c = 0; c < network->channel_count; c++)
        fastest = fmax(fastest, channel_gbps(network, c));
    flows->units_for_a_gbps = CAPACITY_UNITS / fastest;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *ends = &network->channels[c];
        if (!joins_relays(flows->search, ends) || ends->from == ends->to)
            continue;
        flows->capacities[count] = round(channel_gbps(network, c) * flows->units_for_a_gbps);
        arcs[count++] = flows->reversed ? (struct arc_ends){ends->to, ends->from}
                                        : (struct arc_ends){ends->from, ends->to};
    }
    flows->channel_arcs = count;
    for (uint32_t m = 0; m < call->members; m++)
        arcs[count++] = (struct arc_ends){network->vertex_count, call->vertices[m]};
    return digraph_create(network->vertex_count + 1, arcs, count, graph, error);
}

/* With a flow to every member that could be the worst served, no cut is tighter. If the budget does
 * not allow that, a few members stand for all. */
static weft_status try_flows(const struct cut_search *search, const struct collective_call *call,
                             struct collective_limits *limits, weft_error *error)
{
    enum collective_operation operation = call->operation;
    bool only_root = operation == GATHER || operation == SCATTER;
    double arcs = (double)search->regions->network->channel_count + call->members;
    double allowed = floor(FLOW_BUDGET / MAX(call->peers, 1) / arcs);
    uint32_t needed = only_root ? 1 : call->members;
    uint32_t sinks =
        needed <= allowed ? needed : (uint32_t)fmin(allowed / SAMPLED_SINKS, SAMPLED_SINKS);
    if (!sinks)
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    g_autoptr(digraph) graph = NULL;
    struct flow_network flows = {search, call,
                                 .reversed = operation == REDUCE_SCATTER || operation == SCATTER ||
                                             operation == REDUCE};
    TRY(build_flows(&flows, &scratch, &graph, error));
    flows.graph = graph;
    for (uint32_t i = 0; i < sinks; i++) {
        uint32_t member = (uint64_t)i * call->members / sinks;
        while (only_root && call->vertices[member] != call->root)
            member++;
        TRY(try_sink(&flows, member, &limits->forcing, error));
        if (!context_progress(search->context, "proving a least time", (double)i / sinks))
            return weft_interrupted(error);
    }
    limits->tightest = sinks == needed;
    return WEFT_OK;
}

weft_status cut_search_collective(const struct cut_search *search,
                                  const struct collective_call *call,
                                  struct collective_limits *limits, weft_error *error)
{
    struct border_trial trial = {search->regions};
    cut_visit_borders(search, call, try_border, &trial);
    *limits = (struct collective_limits){trial.best};
    if (call->operation == ALLREDUCE)
        limits->endpoint_sum_seconds = time_to_sum_at_members(&trial, call->bytes);
    if (limits->forcing.seconds > 0 && call->operation != ALLTOALL)
        TRY(try_flows(search, call, limits, error));
    limits->endpoint_sum_seconds = fmax(limits->endpoint_sum_seconds, limits->forcing.seconds);
    return WEFT_OK;
}

weft_status collective_bound(const struct region_map *regions, const struct collective_call *call,
                             const weft_context *context, struct time_bound *bound,
                             weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct cut_search search;
    struct collective_limits limits;
    if (!cut_search_init(&search, regions, call->vertices, call->members, context, &scratch))
        return weft_out_of_memory(error);
    TRY(cut_search_collective(&search, call, &limits, error));
    cut_describe(&search, &limits.forcing);
    *bound = (struct time_bound){limits.forcing.seconds,
                                 limits.forcing.seconds > 0 ? BOUND_CUT : BOUND_NONE,
                                 limits.forcing.cut, limits.tightest, limits.endpoint_sum_seconds};
    return WEFT_OK;
}
