#include "analysis/distance/transit.h"

#include "base/search.h"

struct transit_builder {
    transit_graph *graph;
    const uint32_t *members;
    uint32_t member_count;
    uint32_t *receivers; /* by member; WEFT_NONE if it is left out */
};

static uint32_t member_at(const struct transit_builder *work, uint32_t index)
{
    return work->members ? work->members[index] : index;
}

static uint32_t receiver_of(const struct transit_builder *work, uint32_t vertex)
{
    if (work->members)
        vertex =
            lower_bound(&vertex, work->members, work->member_count, sizeof vertex, compare_uint32);
    return work->receivers[vertex];
}

static uint32_t add_vertex(transit_graph *graph, uint32_t origin)
{
    graph->origin[graph->vertex_count] = origin;
    return graph->vertex_count++;
}

/* A host's sender is the vertex before its receiver. */
static void add_vertices(struct transit_builder *work, bool routers_only)
{
    transit_graph *graph = work->graph;
    for (uint32_t m = 0; m < work->member_count; m++) {
        uint32_t v = member_at(work, m);
        work->receivers[m] = is_router(graph->network, v) ? add_vertex(graph, v) : WEFT_NONE;
    }
    graph->router_count = graph->vertex_count;
    for (uint32_t m = 0; m < work->member_count; m++) {
        uint32_t v = member_at(work, m), sender = work->receivers[m];
        if (routers_only ? sender == WEFT_NONE : !is_endpoint(graph->network, v))
            continue;
        if (sender == WEFT_NONE) {
            sender = add_vertex(graph, v);
            work->receivers[m] = add_vertex(graph, v);
        }
        graph->terminals[graph->terminal_count++] =
            (struct terminal_ends){sender, work->receivers[m]};
    }
}

static uint32_t lower_channel(const weft_network *network, uint32_t c)
{
    return network->channels[c].one_way ? c : MIN(c, network->channels[c].reverse);
}

static bool is_kept(const struct transit_builder *work, const struct channel *channel)
{
    return channel->to != channel->from && receiver_of(work, channel->to) != WEFT_NONE;
}

static void add_links(struct transit_builder *work)
{
    transit_graph *graph = work->graph;
    const weft_network *network = graph->network;
    for (uint32_t m = 0; m < work->member_count; m++) {
        if (work->receivers[m] == WEFT_NONE)
            continue;
        FOR_EACH_OUTPUT (c, network, member_at(work, m)) {
            if (c == lower_channel(network, c) && is_kept(work, &network->channels[c]))
                graph->link_channel[graph->link_count++] = c;
        }
    }
}

static void add_arcs_from(struct transit_builder *work, uint32_t sender)
{
    transit_graph *graph = work->graph;
    FOR_EACH_OUTPUT (c, graph->network, graph->origin[sender]) {
        const struct channel *channel = &graph->network->channels[c];
        if (!is_kept(work, channel))
            continue;
        uint32_t lower = lower_channel(graph->network, c);
        const uint32_t *link =
            bsearch(&lower, graph->link_channel, graph->link_count, sizeof lower, compare_uint32);
        graph->two_way &= !channel->one_way;
        graph->link[graph->arc_count] = link - graph->link_channel;
        graph->arcs[graph->arc_count++] = (struct arc_ends){sender, receiver_of(work, channel->to)};
    }
}

static void add_arcs(struct transit_builder *work)
{
    transit_graph *graph = work->graph;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        if (v < graph->router_count || (v - graph->router_count) % 2 == 0)
            add_arcs_from(work, v);
        graph->first[v + 1] = graph->arc_count;
    }
    BUILD_ADJACENCY (&graph->entering, graph->vertex_count, &graph->memory) {
        for (uint32_t a = 0; a < graph->arc_count; a++)
            adjacency_add(&graph->entering, graph->arcs[a].to, a);
    }
}

bool transit_graph_init(transit_graph *graph, const weft_network *network, const uint32_t *members,
                        uint32_t member_count, bool routers_only)
{
    g_auto(pool) scratch = {0};
    size_t count = members ? member_count : network->vertex_count, channels = 0;
    struct transit_builder work = {graph, members, count, pool_new(&scratch, uint32_t, count)};
    for (uint32_t m = 0; m < count; m++)
        channels += out_degree(network, member_at(&work, m));
    *graph = (transit_graph){.network = network, .two_way = true};
    pool *memory = &graph->memory;
    graph->origin = pool_new(memory, uint32_t, 2 * count);
    graph->first = pool_new(memory, uint32_t, 2 * count + 1);
    graph->arcs = pool_new(memory, struct arc_ends, channels);
    graph->link = pool_new(memory, uint32_t, channels);
    graph->link_channel = pool_new(memory, uint32_t, channels);
    graph->terminals = pool_new(memory, struct terminal_ends, count);
    if (memory->failed || scratch.failed)
        return false;
    add_vertices(&work, routers_only);
    add_links(&work);
    add_arcs(&work);
    return !memory->failed;
}

void transit_graph_clear(transit_graph *graph)
{
    pool_clear(&graph->memory);
}
