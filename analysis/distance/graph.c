#include "analysis/distance/graph.h"

#include "base/search.h"
#include "solvers/igraph.h"

/** The sorted neighbours of one endpoint. */
struct attachment_set {
    uint32_t *items;
    uint32_t count;
    uint32_t owner;
    bool alone; /* never equal to another set */
};

struct reduction {
    const weft_network *network;
    struct distance_graph *graph;
    bool *has_own_sink; /* by vertex of the network */
    struct attachment_set *sets;
    uint32_t *scratch;
    struct arc_ends *arcs; /* those from one router to others are consecutive */
    size_t arc_count;
};

static int compare_members(const struct attachment_set *a, const struct attachment_set *b)
{
    if (a->alone || b->alone)
        return a->alone == b->alone ? compare_uint32(&a->owner, &b->owner) : a->alone - b->alone;
    for (uint32_t i = 0; i < MIN(a->count, b->count); i++)
        ORDER_BY(a->items[i], b->items[i]);
    return compare_uint32(&a->count, &b->count);
}

static int compare_sets(const void *left, const void *right)
{
    const struct attachment_set *a = left, *b = right;
    int order = compare_members(a, b);
    return order ? order : compare_uint32(&a->owner, &b->owner);
}

static bool is_counted_host(const weft_network *network, uint32_t vertex)
{
    return is_endpoint(network, vertex) && !is_router(network, vertex);
}

static void add_routers(struct reduction *work)
{
    const weft_network *network = work->network;
    struct distance_graph *graph = work->graph;
    for (uint32_t v = 0; v < network->vertex_count; v++)
        graph->place[v] = is_router(network, v) ? graph->router_count++ : WEFT_NONE;
    graph->vertex_count = graph->router_count;

    uint32_t *joined_from = work->scratch;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (!joins_routers(network, c) || joined_from[channel->to] == channel->from + 1)
            continue;
        joined_from[channel->to] = channel->from + 1;
        work->arcs[work->arc_count++] =
            (struct arc_ends){graph->place[channel->from], graph->place[channel->to]};
    }
}

/* The routers that deliver to a host. It needs a sink of its own, for a source to seed directly, if
 * another host is cabled to it or if it sends into none of these routers. */
static struct attachment_set routers_before(const struct reduction *work, uint32_t host,
                                            uint32_t *items)
{
    const weft_network *network = work->network;
    struct attachment_set set = {.items = items, .owner = host};
    for (uint32_t i = network->in_first[host]; i < network->in_first[host + 1]; i++) {
        uint32_t from = network->channels[network->in_channels[i]].from;
        if (is_router(network, from))
            items[set.count++] = work->graph->place[from];
        set.alone |= is_counted_host(network, from);
    }
    set.count = sort_distinct(items, set.count, sizeof *items, compare_uint32);
    bool reaches_itself = false;
    FOR_EACH_OUTPUT (c, network, host) {
        uint32_t to = network->channels[c].to;
        reaches_itself |=
            is_router(network, to) &&
            bsearch(&work->graph->place[to], items, set.count, sizeof *items, compare_uint32);
    }
    set.alone |= !reaches_itself;
    return set;
}

static uint32_t add_sink(struct reduction *work, const struct attachment_set *routers)
{
    uint32_t sink = work->graph->vertex_count++;
    for (uint32_t i = 0; i < routers->count; i++)
        work->arcs[work->arc_count++] = (struct arc_ends){routers->items[i], sink};
    return sink;
}

static void place_hosts(struct reduction *work)
{
    const weft_network *network = work->network;
    uint32_t count = 0, *place = work->graph->place;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_counted_host(network, v))
            work->sets[count++] = routers_before(work, v, work->scratch + network->in_first[v]);
    }
    qsort(work->sets, count, sizeof *work->sets, compare_sets);
    for (uint32_t i = 0; i < count; i++) {
        const struct attachment_set *set = &work->sets[i];
        work->has_own_sink[set->owner] = set->alone;
        if (i > 0 && compare_members(set, set - 1) == 0)
            place[set->owner] = place[set[-1].owner];
        else if (set->count == 1 && !set->alone)
            place[set->owner] = set->items[0];
        else
            place[set->owner] = add_sink(work, set);
    }
}

static struct attachment_set seeds_of(const struct reduction *work, uint32_t endpoint,
                                      uint32_t *items)
{
    const weft_network *network = work->network;
    struct attachment_set set = {.items = items, .owner = endpoint};
    if (is_router(network, endpoint) || work->has_own_sink[endpoint])
        items[set.count++] = work->graph->place[endpoint];
    if (is_router(network, endpoint))
        return set;
    FOR_EACH_OUTPUT (c, network, endpoint) {
        uint32_t place = work->graph->place[network->channels[c].to];
        if (place != WEFT_NONE)
            items[set.count++] = place;
    }
    set.count = sort_distinct(items, set.count, sizeof *items, compare_uint32);
    return set;
}

static void add_sources(struct reduction *work, uint32_t *seeds)
{
    const weft_network *network = work->network;
    struct distance_graph *graph = work->graph;
    uint32_t count = 0;
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!is_endpoint(network, v))
            continue;
        graph->endpoints[graph->place[v]]++;
        work->sets[count] = seeds_of(work, v, seeds);
        seeds += work->sets[count++].count;
    }
    qsort(work->sets, count, sizeof *work->sets, compare_sets);
    for (uint32_t i = 0; i < count; i++) {
        const struct attachment_set *set = &work->sets[i];
        if (i == 0 || compare_members(set, set - 1) != 0)
            graph->sources[graph->source_count++] = (struct source_class){
                .seeds = set->items, .seed_count = set->count, .vertex = set->owner};
        graph->sources[graph->source_count - 1].endpoints++;
    }
}

bool distance_graph_init(struct distance_graph *graph, const weft_network *network)
{
    size_t vertices = network->vertex_count, channels = network->channel_count;
    g_auto(pool) scratch = {0};
    struct reduction work = {
        .network = network,
        .graph = graph,
        .has_own_sink = pool_new(&scratch, bool, vertices),
        .sets = pool_new(&scratch, struct attachment_set, vertices),
        .scratch = pool_new(&scratch, uint32_t, MAX(vertices, channels)),
        .arcs = pool_new(&scratch, struct arc_ends, channels),
    };
    graph->place = pool_new(&graph->memory, uint32_t, vertices);
    graph->endpoints = pool_new(&graph->memory, uint32_t, vertices);
    graph->sources = pool_new(&graph->memory, struct source_class, vertices);
    uint32_t *seeds =
        pool_new(&graph->memory, uint32_t, vertices + channels - network->counts.router_channels);
    if (scratch.failed || graph->memory.failed)
        return false;
    add_routers(&work);
    place_hosts(&work);
    add_sources(&work, seeds);
    BUILD_ADJACENCY (&graph->out, graph->vertex_count, &graph->memory) {
        for (size_t i = 0; i < work.arc_count; i++)
            adjacency_add(&graph->out, work.arcs[i].from, work.arcs[i].to);
    }
    BUILD_ADJACENCY (&graph->in, graph->vertex_count, &graph->memory) {
        for (size_t i = 0; i < work.arc_count; i++)
            adjacency_add(&graph->in, work.arcs[i].to, work.arcs[i].from);
    }
    return !graph->memory.failed;
}
