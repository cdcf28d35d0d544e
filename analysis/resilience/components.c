/* The pieces of a network that no link joins, and copies of them. */
#include "network/components.h"
#include "analysis/resilience/resilience.h"
#include "base/adjacency.h"
#include "base/error.h"
#include "base/search.h"
#include "network/builder.h"

struct component_size {
    uint32_t label, endpoints, lowest_vertex;
};

static int compare_pieces(const void *left, const void *right)
{
    const struct component_size *a = left, *b = right;
    ORDER_BY(b->endpoints, a->endpoints);
    return THREE_WAY(a->lowest_vertex, b->lowest_vertex);
}

weft_status weft_find_components(const weft_network *network, weft_components **components,
                                 weft_error *error)
{
    *components = NULL;
    g_autoptr(weft_components) made = result_new(weft_components);
    pool *memory = result_pool(made);
    g_auto(pool) scratch = {0};
    uint32_t vertices = network->vertex_count, count = 0;
    uint32_t *component_of = pool_new(memory, uint32_t, vertices);
    uint32_t *endpoints = pool_new(memory, uint32_t, vertices);
    uint32_t *rank = pool_new(&scratch, uint32_t, vertices);
    struct component_size *pieces = pool_new(&scratch, struct component_size, vertices);
    if (scratch.failed || memory->failed)
        return weft_out_of_memory(error);
    TRY(network_components(network, component_of, error));
    for (uint32_t v = vertices; v-- > 0;) {
        struct component_size *piece = &pieces[component_of[v]];
        *piece =
            (struct component_size){component_of[v], piece->endpoints + is_endpoint(network, v), v};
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
    BUILD_ADJACENCY (&members, count, memory) {
        for (uint32_t v = 0; v < vertices; v++) {
            if (component_of[v] != WEFT_NONE)
                adjacency_add(&members, component_of[v], v);
        }
    }
    if (memory->failed)
        return weft_out_of_memory(error);
    *made = (weft_components){count, component_of, members.first, members.items, endpoints};
    *components = g_steal_pointer(&made);
    return WEFT_OK;
}

void weft_components_destroy(weft_components *components)
{
    result_destroy(components);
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
