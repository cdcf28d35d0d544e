#include "analysis/bisection/bisection.h"
#include "base/context.h"
#include "base/error.h"

/* Work is counted in arcs visited by refinement. */
#define SYMMETRY_WORK 4e7

static void label_graph(struct labelled_graph *labelled, const struct cut_graph *graph)
{
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        labelled->labels[v] = graph->endpoints[v];
        for (uint32_t a = graph->first[v]; a < graph->first[v + 1]; a++)
            labelled->arcs[a] = (struct labelled_arc){v, graph->arcs[a].to, graph->arcs[a].out};
    }
}

/* The mates of an orbit's arcs are an orbit too. */
static void number_classes(struct core_symmetry *symmetry, const struct cut_graph *graph)
{
    const uint32_t *lowest = symmetry->orbits.arcs.lowest;
    for (uint32_t a = 0; a < graph->arc_count; a++) {
        uint32_t first = MIN(lowest[a], lowest[graph->eulerian ? graph->arcs[a].mate : a]);
        symmetry->class_of[a] = first == a ? symmetry->class_count++ : symmetry->class_of[first];
        symmetry->class_capacity[symmetry->class_of[a]] +=
            graph->arcs[a].out * (graph->eulerian ? 1 : 2);
    }
}

static weft_status find_symmetry(struct bisector *search, weft_error *error)
{
    const struct cut_graph *graph = &search->model.core;
    struct core_symmetry *symmetry = &search->symmetry;
    pool *memory = search->memory;
    g_auto(pool) scratch = {0};
    struct labelled_graph labelled =
        labelled_graph_new(graph->vertex_count, graph->arc_count, &scratch);
    symmetry->class_of = pool_new(memory, uint32_t, graph->arc_count);
    symmetry->class_capacity = pool_new(memory, int64_t, graph->arc_count);
    if (scratch.failed || memory->failed)
        return weft_out_of_memory(error);
    label_graph(&labelled, graph);
    double budget = effort_limit(&search->effort, bisector_budget(search, SYMMETRY_WORK));
    if (!orbits_find(&symmetry->orbits, &labelled, context_seed(search->context), &search->effort,
                     search->lower < search->upper ? budget : 0, memory))
        return weft_out_of_memory(error);
    number_classes(symmetry, graph);
    search->link_classes =
        pool_new(memory, struct link_class,
                 (size_t)symmetry->class_count + search->model.pendant_kind_count);
    return memory->failed ? weft_out_of_memory(error) : WEFT_OK;
}

const struct bisection_method symmetry_search = {.deadline = 0.2, .run = find_symmetry};
