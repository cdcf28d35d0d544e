#include "analysis/throughput/graph.h"

#include <math.h>
#include <string.h>

/** The router at the far end of all a host's channels, if they run both ways; else WEFT_NONE. */
static uint32_t sole_router(const weft_network *network, uint32_t host)
{
    if (network->vertices[host].kind != WEFT_HOST || !out_degree(network, host) ||
        !in_degree(network, host))
        return WEFT_NONE;
    uint32_t router = network->channels[network->out_first[host]].to;
    bool sole = is_router(network, router);
    for (uint32_t i = 0; i < incident_count(network, host); i++)
        sole &= channel_other_end(network, incident_channel(network, host, i), host) == router;
    return sole ? router : WEFT_NONE;
}

static bool is_kept(const struct flow_graph *graph, uint32_t vertex)
{
    return graph->home[vertex] != WEFT_NONE && graph->original[graph->home[vertex]] == vertex;
}

static void place_vertices(struct flow_graph *graph)
{
    const weft_network *network = graph->network;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        graph->home[v] = WEFT_NONE;
        if (is_router(network, v) ||
            (is_endpoint(network, v) && sole_router(network, v) == WEFT_NONE)) {
            graph->forwards[graph->vertex_count] = is_router(network, v);
            graph->original[graph->vertex_count] = v;
            graph->home[v] = graph->vertex_count++;
        }
    }
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_endpoint(network, v))
            continue;
        if (graph->home[v] == WEFT_NONE)
            graph->home[v] = graph->home[sole_router(network, v)];
        graph->endpoints[graph->home[v]]++;
    }
}

/** `latest` is zeroed scratch: by vertex, one more than the last arc made to it. */
static void merge_channels(struct flow_graph *graph, uint32_t *latest)
{
    const weft_network *network = graph->network;
    memset(graph->arc_of, 0xff, network->channel_count * sizeof *graph->arc_of);
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        FOR_EACH_OUTPUT (c, network, graph->original[v]) {
            uint32_t to = graph->home[network->channels[c].to];
            if (!is_kept(graph, network->channels[c].to) || to == v)
                continue;
            if (latest[to] <= graph->out.first[v]) {
                graph->out.items[graph->arc_count] = (struct flow_hop){to, graph->arc_count};
                graph->tail[graph->arc_count] = v;
                latest[to] = ++graph->arc_count;
            }
            graph->arc_of[c] = latest[to] - 1;
            graph->capacity[latest[to] - 1] += channel_gbps(network, c);
        }
        graph->out.first[v + 1] = graph->arc_count;
    }
}

static void fold_spread_traffic(struct flow_graph *graph)
{
    uint32_t all = graph->network->counts.endpoints;
    graph->pair_rate = graph->traffic->spread / (all - 1);
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        double here = graph->endpoints[v];
        graph->sent[v] = graph->received[v] = here * (all - here) * graph->pair_rate;
    }
}

static void fold_listed_traffic(struct flow_graph *graph, pool *memory)
{
    const struct demand *listed = graph->traffic->demands.items;
    size_t count = graph->traffic->demands.count;
    BUILD_ADJACENCY (&graph->demands, graph->vertex_count, memory) {
        for (size_t i = count; i-- > 0;) {
            uint32_t from = graph->home[listed[i].source], to = graph->home[listed[i].destination];
            if (from != to)
                adjacency_add(&graph->demands, from, (struct demand){from, to, listed[i].rate});
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t from = graph->home[listed[i].source], to = graph->home[listed[i].destination];
        if (from == to)
            continue;
        graph->demand_count++;
        graph->sent[from] += listed[i].rate;
        graph->received[to] += listed[i].rate;
    }
}

/** What a pendant has of bandwidth and of traffic, in one direction. */
struct pendant_use {
    double gbps, traffic;
};

static void limit_pendants(struct flow_graph *graph, struct pendant_use *out,
                           struct pendant_use *in)
{
    const weft_network *network = graph->network;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        out[v].traffic = in[v].traffic = graph->traffic->spread;
    for (size_t i = 0; i < graph->traffic->demands.count; i++) {
        const struct demand *demand = &graph->traffic->demands.items[i];
        double rate = demand->source == demand->destination ? 0 : demand->rate;
        out[demand->source].traffic += rate;
        in[demand->destination].traffic += rate;
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        out[network->channels[c].from].gbps += channel_gbps(network, c);
        in[network->channels[c].to].gbps += channel_gbps(network, c);
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t from = network->channels[c].from, to = network->channels[c].to;
        struct pendant_use usage = {0};
        if (is_endpoint(network, from) && !is_kept(graph, from))
            usage = out[from];
        else if (is_endpoint(network, to) && !is_kept(graph, to))
            usage = in[to];
        graph->pendant_gbps[c] = usage.traffic > 0 ? usage.gbps / usage.traffic : INFINITY;
    }
}

bool flow_graph_init(struct flow_graph *graph, const weft_network *network,
                     const weft_traffic *traffic, pool *memory)
{
    size_t vertices = network->vertex_count + 1, channels = network->channel_count;
    *graph = (struct flow_graph){
        .network = network,
        .traffic = traffic,
        .original = pool_new(memory, uint32_t, vertices),
        .forwards = pool_new(memory, bool, vertices),
        .out = {pool_new(memory, uint32_t, vertices), pool_new(memory, struct flow_hop, channels)},
        .tail = pool_new(memory, uint32_t, channels),
        .capacity = pool_new(memory, double, channels),
        .home = pool_new(memory, uint32_t, vertices),
        .arc_of = pool_new(memory, uint32_t, channels),
        .pendant_gbps = pool_new(memory, double, channels),
        .endpoints = pool_new(memory, uint32_t, vertices),
        .sent = pool_new(memory, double, vertices),
        .received = pool_new(memory, double, vertices),
        .sources = pool_new(memory, uint32_t, vertices),
    };
    g_auto(pool) scratch = {0};
    uint32_t *latest = pool_new(&scratch, uint32_t, vertices);
    struct pendant_use *usage = pool_new(&scratch, struct pendant_use, 2 * vertices);
    if (memory->failed || scratch.failed)
        return false;
    place_vertices(graph);
    merge_channels(graph, latest);
    BUILD_ADJACENCY (&graph->in, graph->vertex_count, memory) {
        for (uint32_t a = 0; a < graph->arc_count; a++)
            adjacency_add(&graph->in, graph->out.items[a].to, (struct flow_hop){graph->tail[a], a});
    }
    fold_spread_traffic(graph);
    fold_listed_traffic(graph, memory);
    limit_pendants(graph, usage, usage + vertices);
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        if (graph->sent[v] > 0)
            graph->sources[graph->source_count++] = v;
    }
    return !memory->failed;
}

void flow_graph_demands(const struct flow_graph *graph, uint32_t source, double *wanted)
{
    double each = graph->pair_rate * graph->endpoints[source];
    if (graph->orbits.generator_count)
        each *= graph->orbits.vertices.size[source];
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        wanted[v] = each * graph->endpoints[v];
    wanted[source] = 0;
    FOR_EACH_ADJACENT (demand, &graph->demands, source)
        wanted[demand->destination] += demand->rate;
}

void flow_graph_average(const struct flow_graph *graph, double *values)
{
    if (!graph->orbits.generator_count)
        return;
    const uint32_t *lowest = graph->orbits.arcs.lowest, *size = graph->orbits.arcs.size;
    for (uint32_t a = 0; a < graph->arc_count; a++)
        values[lowest[a]] += size[a] ? 0 : values[a];
    for (uint32_t a = 0; a < graph->arc_count; a++)
        values[a] = size[a] ? values[a] / size[a] : values[lowest[a]];
}

uint32_t flow_graph_endpoint(const struct flow_graph *graph, uint32_t vertex)
{
    uint32_t v = 0;
    while (graph->home[v] != vertex || !is_endpoint(graph->network, v))
        v++;
    return v;
}
