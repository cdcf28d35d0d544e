#include "network/symmetry/neighbours.h"

#include "base/search.h"

#include <stdlib.h>

/* Each vertex in turn adds itself to its neighbours' lists, which leaves those in order. `latest`
 * is scratch, by vertex. */
static void add_neighbours(neighbour_lists *neighbours, const struct labelled_graph *graph,
                           const adjacency *incidence, uint32_t *latest)
{
    memset(latest, 0xff, graph->vertex_count * sizeof *latest);
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        FOR_EACH_ADJACENT (a, incidence, v) {
            const struct labelled_arc *arc = &graph->arcs[*a];
            uint32_t other = arc->from == v ? arc->to : arc->from;
            if (latest[other] != v)
                adjacency_add(neighbours, other, (struct labelled_neighbour){v, WEFT_NONE});
            latest[other] = v;
            if (!neighbours->items) /* this pass only counts */
                continue;
            struct labelled_neighbour *entry =
                &neighbours->items[adjacency_next_place(neighbours, other) - 1];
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
    uint32_t *latest = pool_new(&scratch, uint32_t, vertices);
    if (scratch.failed)
        return false;
    BUILD_ADJACENCY (neighbours, vertices, memory)
        add_neighbours(neighbours, graph, &incidence, latest);
    return !memory->failed;
}

uint32_t neighbours_find_arc(const neighbour_lists *neighbours, uint32_t from, uint32_t to)
{
    uint32_t first = neighbours->first[from], count = neighbours->first[from + 1] - first;
    const struct labelled_neighbour *found =
        bsearch(&to, neighbours->items + first, count, sizeof *found, compare_uint32);
    return found ? found->arc : WEFT_NONE;
}
