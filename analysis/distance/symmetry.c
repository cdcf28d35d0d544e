/* The sources of an orbit are at the same distances from as many endpoints, so one search counts
 * for them all. To be told apart, a source with one seed is written into that vertex's label, and
 * any other becomes a vertex with an arc to each seed. */
#include "analysis/distance/graph.h"
#include "network/symmetry/orbits.h"

enum vertex_role {
    ROLE_ROUTER,
    ROLE_SINK,
    ROLE_SOURCE,
};

/* A label has the role, the endpoints that are reached there and those that start there. */
enum {
    REACHED_SHIFT = 2,
    STARTING_SHIFT = 33,
};

/** Also stores the vertex that stands for each source. */
static void label_graph(struct labelled_graph *labelled, const struct distance_graph *graph,
                        uint32_t *vertex_of)
{
    struct labelled_arc *arc = labelled->arcs;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        labelled->labels[v] = (uint64_t)graph->endpoints[v] << REACHED_SHIFT |
                              (v < graph->router_count ? ROLE_ROUTER : ROLE_SINK);
        for (uint32_t a = graph->out.first[v]; a < graph->out.first[v + 1]; a++)
            *arc++ = (struct labelled_arc){v, graph->out.items[a]};
    }
    for (uint32_t s = 0, added = graph->vertex_count; s < graph->source_count; s++) {
        const struct source_class *source = &graph->sources[s];
        vertex_of[s] = source->seed_count == 1 ? source->seeds[0] : added++;
        labelled->labels[vertex_of[s]] |= (uint64_t)source->endpoints << STARTING_SHIFT;
        for (uint32_t i = 0; source->seed_count > 1 && i < source->seed_count; i++) {
            labelled->labels[vertex_of[s]] |= ROLE_SOURCE;
            *arc++ = (struct labelled_arc){vertex_of[s], source->seeds[i]};
        }
    }
}

bool distance_graph_fold(struct distance_graph *graph, const weft_context *context, double work)
{
    uint32_t vertices = graph->vertex_count, arcs = graph->out.first[vertices];
    for (uint32_t s = 0; s < graph->source_count; s++) {
        vertices += graph->sources[s].seed_count > 1;
        arcs += graph->sources[s].seed_count > 1 ? graph->sources[s].seed_count : 0;
    }
    g_auto(pool) scratch = {0};
    struct labelled_graph labelled = labelled_graph_new(vertices, arcs, &scratch);
    uint32_t *vertex_of = pool_new(&scratch, uint32_t, graph->source_count);
    if (scratch.failed)
        return false;
    label_graph(&labelled, graph, vertex_of);
    struct effort untimed = {context, "distances"};
    struct orbits orbits;
    if (!orbits_find(&orbits, &labelled, 0, &untimed, work, &scratch))
        return false;
    uint32_t kept = 0;
    for (uint32_t s = 0; s < graph->source_count; s++) {
        struct source_class source = graph->sources[s];
        source.endpoints *= orbits.vertices.size[vertex_of[s]];
        if (source.endpoints)
            graph->sources[kept++] = source;
    }
    graph->source_count = kept;
    return true;
}
