#include "multicast/proofs/ejection_graph.h"

#include "base/error.h"

weft_status ejection_graph_init(ejection_graph *graph, const weft_network *network, unsigned vcs,
                                const weft_context *context, weft_error *error)
{
    TRY(dependencies_create(network, vcs, NULL, context, &graph->hops, error));
    graph->hop_count = network->channel_count * vcs;
    return WEFT_OK;
}

void ejection_graph_clear(ejection_graph *graph)
{
    dependencies_destroy(graph->hops);
    g_free(graph->deliveries.items);
    g_free(graph->holders);
    g_free(graph->cycle.items);
    *graph = (ejection_graph){0};
}

static unsigned class_after(const ejection_graph *graph, uint32_t channel)
{
    return graph->classes > 1 ? graph->class_of[channel] : 0;
}

static uint32_t *holder_of(const ejection_graph *graph, uint32_t wanted, unsigned class)
{
    return &graph->holders[(size_t)wanted * graph->classes + class];
}

static uint32_t next_after_ejection(const ejection_graph *graph, uint32_t index, uint32_t *position)
{
    const weft_network *network = graph->hops->network;
    uint32_t vertex = index / graph->classes, vcs = graph->hops->vcs;
    while (*position < out_degree(network, vertex) * vcs) {
        uint32_t hop = network->out_first[vertex] * vcs + (*position)++;
        if (*holder_of(graph, hop, index % graph->classes))
            return hop;
    }
    return WEFT_NONE;
}

/* A hop's ejection channel comes after the last of its row. */
static uint32_t next_resource(const void *data, uint32_t resource, uint32_t *position)
{
    const ejection_graph *graph = data;
    if (resource >= graph->hop_count)
        return next_after_ejection(graph, resource - graph->hop_count, position);
    if (*position == UINT32_MAX)
        return WEFT_NONE;
    uint32_t next = dependencies_next(graph->hops, resource, position);
    if (next != WEFT_NONE)
        return next;
    *position = UINT32_MAX;
    uint32_t channel = resource / graph->hops->vcs;
    uint32_t vertex = graph->hops->network->channels[channel].to;
    return graph->hop_count + vertex * graph->classes + class_after(graph, channel);
}

weft_status ejection_graph_search(ejection_graph *graph, const struct ejection_layout *layout,
                                  weft_error *error)
{
    unsigned classes = graph->classes = layout ? layout->classes : 0;
    graph->class_of = layout ? layout->class_of : NULL;
    struct wait_graph hops_alone = dependencies_as_waits(graph->hops);
    if (!layout)
        return cycle_find(&hops_alone, &graph->cycle, error);
    g_free(graph->holders);
    graph->holders = g_try_new0(uint32_t, (size_t)graph->hop_count * classes + 1);
    if (!graph->holders)
        return weft_out_of_memory(error);
    for (size_t i = 0; i < graph->deliveries.count; i++) {
        struct passing_delivery delivery = graph->deliveries.items[i];
        *holder_of(graph, delivery.next, class_after(graph, delivery.channel)) = delivery.group + 1;
    }
    uint32_t count = graph->hop_count + graph->hops->network->vertex_count * classes;
    return cycle_find(&(struct wait_graph){count, next_resource, graph}, &graph->cycle, error);
}

weft_resource ejection_graph_resource(const ejection_graph *graph, size_t place)
{
    uint32_t number = graph->cycle.items[place], vcs = graph->hops->vcs;
    if (number < graph->hop_count)
        return (weft_resource){{number / vcs, number % vcs},
                               graph->hops->network->channels[number / vcs].from,
                               WEFT_NONE};
    uint32_t index = number - graph->hop_count;
    return (weft_resource){{WEFT_NONE}, index / graph->classes, index % graph->classes};
}

uint32_t ejection_graph_holder(const ejection_graph *graph, size_t place)
{
    unsigned class = ejection_graph_resource(graph, place).ejection;
    return *holder_of(graph, ejection_graph_after(graph, place), class) - 1;
}
