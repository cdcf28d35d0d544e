/* The pieces of a network that no link joins, and copies of them. */
#include "analysis/resilience/resilience.h"
#include "base/adjacency.h"
#include "base/error.h"
#include "network/builder.h"

#include <stdlib.h>

struct listing {
    weft_components components; /* first, so that the caller's pointer is the listing's */
    pool memory;
};

struct piece {
    uint32_t label, endpoints, lowest_vertex;
};

static int compare_pieces(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    if (a->endpoints != b->endpoints)
        return a->endpoints > b->endpoints ? -1 : 1;
    return (a->lowest_vertex > b->lowest_vertex) - (a->lowest_vertex < b->lowest_vertex);
}

static weft_status label_pieces(const weft_network *network, uint32_t *labels, weft_error *error)
{
    g_autofree struct arc_ends *arcs = g_try_new(struct arc_ends, network->channel_count + 1);
    if (!arcs)
        return weft_out_of_memory(error);
    size_t count = 0;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        if (channel->one_way || c < channel->reverse)
            arcs[count++] = (struct arc_ends){channel->from, channel->to};
    }
    return graph_components(network->vertex_count, arcs, count, false, labels, error);
}

static weft_status list_components(const weft_network *network, struct listing *made,
                                   weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t vertices = network->vertex_count, count = 0;
    uint32_t *component_of = pool_new(&made->memory, uint32_t, vertices);
    uint32_t *endpoints = pool_new(&made->memory, uint32_t, vertices);
    uint32_t *rank = pool_new(&scratch, uint32_t, vertices);
    struct piece *pieces = pool_new(&scratch, struct piece, vertices);
    if (scratch.failed || made->memory.failed)
        return weft_out_of_memory(error);
    TRY(label_pieces(network, component_of, error));
    for (uint32_t v = vertices; v-- > 0;) {
        struct piece *piece = &pieces[component_of[v]];
        *piece = (struct piece){component_of[v], piece->endpoints + is_endpoint(network, v), v};
        rank[v] = WEFT_NONE;
    }
    qsort(pieces, vertices, sizeof *pieces, compare_pieces);
    for (; count < vertices && pieces[count].endpoints; count++) {
        rank[pieces[count].label] = count;
        endpoints[count] = pieces[count].endpoints;
    }
    for (uint32_t v = 0; v < vertices; v++)
        component_of[v] = rank[component_of[v]];
    adjacency members;
    BUILD_ADJACENCY (&members, count, &made->memory) {
        for (uint32_t v = 0; v < vertices; v++) {
            if (component_of[v] != WEFT_NONE)
                adjacency_add(&members, component_of[v], v);
        }
    }
    made->components =
        (weft_components){count, component_of, members.first, members.items, endpoints};
    return made->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

weft_status weft_find_components(const weft_network *network, weft_components **components,
                                 weft_error *error)
{
    g_autoptr(weft_components) made = (weft_components *)g_new0(struct listing, 1);
    *components = NULL;
    TRY(list_components(network, (struct listing *)made, error));
    *components = g_steal_pointer(&made);
    return WEFT_OK;
}

void weft_components_destroy(weft_components *components)
{
    if (components)
        pool_clear(&((struct listing *)components)->memory);
    g_free(components);
}

weft_status weft_component_network(const weft_network *network, const weft_components *components,
                                   uint32_t index, const weft_context *context,
                                   weft_network **component, weft_error *error)
{
    *component = NULL;
    if (index >= components->count)
        return weft_fail(error, WEFT_INVALID, "there is no component %u: the network has %u", index,
                         components->count);
    g_autofree char *name = g_strdup_printf("component %u of %s", index + 1, network->name);
    g_autoptr(network_builder) builder = builder_create(name, context);
    uint32_t first = components->first[index];
    TRY(builder_add_part(builder, network, components->members + first,
                         components->first[index + 1] - first, error));
    return builder_freeze(builder, component, error);
}
