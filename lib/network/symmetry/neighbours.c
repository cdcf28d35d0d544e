#include "network/symmetry/neighbours.h"

#include "base/search.h"

#include <stdlib.h>

static uint32_t other_end(const struct labelled_arc *arc, uint32_t vertex)
{
    return arc->from == vertex ? arc->to : arc->from;
}

/** `counted_by` is zeroed scratch, by vertex. */
static void count_neighbours(neighbour_lists *neighbours, const struct labelled_graph *graph,
                             const adjacency *incidence, uint32_t *counted_by)
{
    for (uint32_t v = 0, total = 0; v < graph->vertex_count; v++) {
        FOR_EACH_ADJACENT (a, incidence, v) {
            uint32_t other = other_end(&graph->arcs[*a], v);
            total += counted_by[other] != v + 1;
            counted_by[other] = v + 1;
        }
        neighbours->first[v + 1] = total;
    }
}

/* Each vertex in turn adds itself to its neighbours' lists, which leaves those in order. */
static void fill_neighbours(neighbour_lists *neighbours, const struct labelled_graph *graph,
                            const adjacency *incidence, uint32_t *filled)
{
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        FOR_EACH_ADJACENT (a, incidence, v) {
            const struct labelled_arc *arc = &graph->arcs[*a];
            uint32_t other = other_end(arc, v);
            struct labelled_neighbour *list = neighbours->items + neighbours->first[other];
            if (!filled[other] || list[filled[other] - 1].vertex != v)
                list[filled[other]++] = (struct labelled_neighbour){v, WEFT_NONE};
            struct labelled_neighbour *entry = &list[filled[other] - 1];
            entry->key += scramble(scramble(arc->label) + (arc->to == v));
            if (arc->to == v)
                entry->arc = *a;
        }
    }
}

bool neighbours_init(neighbour_lists *neighbours, const struct labelled_graph *graph, pool *memory)
{
    size_t vertices = graph->vertex_count;
    g_auto(pool) scratch = {0};
    adjacency incidence; /* the arcs that start or end at each vertex */
    BUILD_ADJACENCY (&incidence, vertices, &scratch) {
        for (uint32_t a = 0; a < graph->arc_count; a++) {
            adjacency_add(&incidence, graph->arcs[a].from, a);
            adjacency_add(&incidence, graph->arcs[a].to, a);
        }
    }
    uint32_t *counted_by = pool_new(&scratch, uint32_t, vertices);
    uint32_t *filled = pool_new(&scratch, uint32_t, vertices);
    neighbours->first = pool_new(memory, uint32_t, vertices + 1);
    if (scratch.failed || memory->failed)
        return false;
    count_neighbours(neighbours, graph, &incidence, counted_by);
    neighbours->items = pool_new(memory, struct labelled_neighbour, neighbours->first[vertices]);
    if (memory->failed)
        return false;
    fill_neighbours(neighbours, graph, &incidence, filled);
    return true;
}

static int compare_vertex(const void *key, const void *item)
{
    uint32_t a = *(const uint32_t *)key, b = ((const struct labelled_neighbour *)item)->vertex;
    return THREE_WAY(a, b);
}

uint32_t neighbours_find_arc(const neighbour_lists *neighbours, uint32_t from, uint32_t to)
{
    uint32_t first = neighbours->first[from], count = neighbours->first[from + 1] - first;
    const struct labelled_neighbour *found =
        bsearch(&to, neighbours->items + first, count, sizeof *found, compare_vertex);
    return found ? found->arc : WEFT_NONE;
}
