/* Components, flows and dominators. */
#include "base/error.h"
#include "solvers/igraph_call.h"

#include <glib.h>
#include <string.h>

struct digraph {
    igraph_t graph;
};

struct digraph_job {
    igraph_t *graph;
    uint32_t vertex_count;
    const struct arc_ends *arcs;
    size_t arc_count;
};

static igraph_error_t create(void *data)
{
    const struct digraph_job *job = data;
    igraph_vector_int_t ends;
    igraph_error_t code = igraph_vector_int_init(&ends, 2 * (igraph_integer_t)job->arc_count);
    if (code != IGRAPH_SUCCESS)
        return code;
    for (size_t i = 0; i < job->arc_count; i++) {
        VECTOR(ends)[2 * i] = job->arcs[i].from;
        VECTOR(ends)[2 * i + 1] = job->arcs[i].to;
    }
    code = igraph_create(job->graph, &ends, job->vertex_count, IGRAPH_DIRECTED);
    igraph_vector_int_destroy(&ends);
    return code;
}

weft_status digraph_create(uint32_t vertex_count, const struct arc_ends *arcs, size_t arc_count,
                           digraph **graph, weft_error *error)
{
    g_autofree digraph *made = g_new(digraph, 1);
    struct digraph_job job = {&made->graph, vertex_count, arcs, arc_count};
    weft_status status = call_igraph(create, &job, false, error);
    *graph = status == WEFT_OK ? g_steal_pointer(&made) : NULL;
    return status;
}

static igraph_error_t destroy(void *graph)
{
    igraph_destroy(graph);
    return IGRAPH_SUCCESS;
}

void digraph_destroy(digraph *graph)
{
    if (graph)
        call_igraph(destroy, &graph->graph, false, NULL);
    g_free(graph);
}

struct flow_query {
    const igraph_t *graph;
    uint32_t from, to;
    igraph_real_t flow;
};

static igraph_error_t find_flow(void *data)
{
    struct flow_query *search = data;
    return igraph_maxflow_value(search->graph, &search->flow, search->from, search->to, NULL, NULL);
}

weft_status digraph_disjoint_paths(const digraph *graph, uint32_t from, uint32_t to,
                                   uint32_t *paths, weft_error *error)
{
    struct flow_query search = {&graph->graph, from, to};
    weft_status status = call_igraph(find_flow, &search, false, error);
    *paths = (uint32_t)search.flow;
    return status;
}

struct cut_query {
    const igraph_t *graph;
    const double *capacities;
    uint32_t from, to;
    bool *side;
};

static igraph_error_t find_cut(void *data)
{
    const struct cut_query *query = data;
    igraph_vector_int_t side;
    igraph_vector_t capacities;
    igraph_error_t code = igraph_vector_int_init(&side, 0);
    if (code != IGRAPH_SUCCESS)
        return code;
    code = igraph_vector_init_array(&capacities, query->capacities, igraph_ecount(query->graph));
    if (code == IGRAPH_SUCCESS) {
        igraph_real_t flow;
        code = igraph_maxflow(query->graph, &flow, NULL, NULL, &side, NULL, query->from, query->to,
                              &capacities, NULL);
        igraph_vector_destroy(&capacities);
    }
    memset(query->side, 0, igraph_vcount(query->graph) * sizeof *query->side);
    for (igraph_integer_t i = 0; code == IGRAPH_SUCCESS && i < igraph_vector_int_size(&side); i++)
        query->side[VECTOR(side)[i]] = true;
    igraph_vector_int_destroy(&side);
    return code;
}

weft_status digraph_minimum_cut(const digraph *graph, const double *capacities, uint32_t from,
                                uint32_t to, bool *side, weft_error *error)
{
    struct cut_query query = {&graph->graph, capacities, from, to};
    query.side = side;
    return call_igraph(find_cut, &query, false, error);
}

/* A number for each vertex: its dominator from `root` or, if that is WEFT_NONE, its component. */
struct vertex_query {
    const igraph_t *graph;
    uint32_t root;
    int mode; /* of igraph's call */
    uint32_t *answers;
};

static igraph_error_t answer(void *data)
{
    const struct vertex_query *query = data;
    igraph_vector_int_t found;
    igraph_error_t code = igraph_vector_int_init(&found, 0);
    if (code != IGRAPH_SUCCESS)
        return code;
    if (query->root == WEFT_NONE)
        code = igraph_connected_components(query->graph, &found, NULL, NULL, query->mode);
    else
        code = igraph_dominator_tree(query->graph, query->root, &found, NULL, NULL, query->mode);
    for (igraph_integer_t v = 0; code == IGRAPH_SUCCESS && v < igraph_vcount(query->graph); v++)
        query->answers[v] = VECTOR(found)[v] < 0 ? WEFT_NONE : (uint32_t)VECTOR(found)[v];
    igraph_vector_int_destroy(&found);
    return code;
}

weft_status digraph_dominators(const digraph *graph, uint32_t root, bool backward,
                               uint32_t *dominator, weft_error *error)
{
    struct vertex_query query = {&graph->graph, root, backward ? IGRAPH_IN : IGRAPH_OUT, dominator};
    return call_igraph(answer, &query, false, error);
}

weft_status graph_components(uint32_t vertex_count, const struct arc_ends *arcs, size_t arc_count,
                             bool strong, uint32_t *component_of, weft_error *error)
{
    g_autoptr(digraph) graph = NULL;
    TRY(digraph_create(vertex_count, arcs, arc_count, &graph, error));
    struct vertex_query query = {&graph->graph, WEFT_NONE, strong ? IGRAPH_STRONG : IGRAPH_WEAK,
                                 component_of};
    return call_igraph(answer, &query, false, error);
}
