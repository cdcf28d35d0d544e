/* Uniform traffic looks the same from all the sources of an orbit, so one can stand for them all.
 *
 * Take any routing from that one, and let every automorphism of the group carry an equal part of it
 * to the source's image. That routes the whole orbit's traffic, and each arc gets the mean load of
 * the arcs of its own orbit. Likewise, under weights that are equal within each orbit of arcs, the
 * sources of an orbit all pay the same. Neither bound loses by this, since the mean of an optimum
 * over the group is an optimum. */
#include "analysis/throughput/throughput.h"
#include "base/context.h"

#include <math.h>
#include <string.h>

/* In arcs visited by refinement. */
#define SYMMETRY_WORK 2e8

static void label_graph(struct labelled_graph *labelled, const struct flow_graph *graph)
{
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        labelled->labels[v] = (uint64_t)graph->endpoints[v] << 1 | graph->forwards[v];
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        labelled->arcs[a] = (struct labelled_arc){graph->tail[a], graph->out.items[a].to};
        memcpy(&labelled->arcs[a].label, &graph->capacity[a], sizeof(double));
    }
}

weft_status fold_by_symmetry(struct flow_search *search, weft_error *error)
{
    struct flow_graph *graph = &search->graph;
    if (graph->demand_count)
        return WEFT_OK;
    g_auto(pool) scratch = {0};
    struct labelled_graph labelled =
        labelled_graph_new(graph->vertex_count, graph->arc_count, &scratch);
    if (scratch.failed)
        return weft_out_of_memory(error);
    label_graph(&labelled, graph);
    if (!orbits_find(&graph->orbits, &labelled, context_seed(search->effort.context),
                     &search->effort, fmin(SYMMETRY_WORK, 4 * pass_work(graph)), search->memory))
        return weft_out_of_memory(error);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < graph->source_count; i++) {
        if (graph->orbits.vertices.size[graph->sources[i]])
            graph->sources[kept++] = graph->sources[i];
    }
    graph->source_count = kept;
    return WEFT_OK;
}
