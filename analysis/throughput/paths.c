#include "analysis/throughput/paths.h"

#include <math.h>

void paths_init(struct paths *paths, const struct flow_graph *graph, pool *memory)
{
    *paths = (struct paths){
        .graph = graph,
        .distance = pool_new(memory, double, graph->vertex_count),
        .order = pool_new(memory, uint32_t, graph->vertex_count),
        .steps = pool_new(memory, struct path_step, graph->arc_count),
        .feed = pool_new(memory, double, graph->vertex_count),
        .wanted = pool_new(memory, double, graph->vertex_count),
        .parent_arc = pool_new(memory, uint32_t, graph->vertex_count),
        .heap.entries = pool_new(memory, struct heap_entry, graph->arc_count + 2),
    };
}

static void start_at(struct paths *paths, uint32_t root)
{
    for (uint32_t v = 0; v < paths->graph->vertex_count; v++)
        paths->distance[v] = INFINITY;
    paths->distance[root] = 0;
    paths->order[0] = root;
    paths->reached = 1;
    paths->step_count = paths->arcs_visited = 0;
}

void paths_by_hops(struct paths *paths, const flow_adjacency *hops, uint32_t root)
{
    const struct flow_graph *graph = paths->graph;
    start_at(paths, root);
    for (uint32_t i = 0; i < paths->reached; i++) {
        uint32_t from = paths->order[i];
        if (i && !graph->forwards[from])
            continue;
        double further = paths->distance[from] + 1;
        /* No path goes on from the last level, which on an expander holds most of the arcs. */
        if (paths->reached == graph->vertex_count &&
            further > paths->distance[paths->order[paths->reached - 1]])
            return;
        paths->arcs_visited += hops->first[from + 1] - hops->first[from];
        for (uint32_t h = hops->first[from], end = hops->first[from + 1]; h < end; h++) {
            struct flow_hop hop = hops->items[h];
            if (paths->distance[hop.to] < further)
                continue;
            if (paths->distance[hop.to] > further) {
                paths->distance[hop.to] = further;
                paths->feed[hop.to] = 0;
                paths->order[paths->reached++] = hop.to;
            }
            paths->feed[hop.to] += graph->capacity[hop.arc];
            paths->steps[paths->step_count++] = (struct path_step){from, hop.to, hop.arc};
        }
    }
}

static void settle(struct paths *paths, uint32_t vertex)
{
    uint32_t arc = paths->parent_arc[vertex];
    paths->order[paths->reached++] = vertex;
    paths->feed[vertex] = paths->graph->capacity[arc];
    paths->steps[paths->step_count++] = (struct path_step){paths->graph->tail[arc], vertex, arc};
}

static inline void relax_from(struct paths *paths, uint32_t from, const double *weights)
{
    const flow_adjacency *out = &paths->graph->out;
    double *distance = paths->distance, here = distance[from];
    for (uint32_t a = out->first[from], end = out->first[from + 1]; a < end; a++) {
        uint32_t to = out->items[a].to;
        if (here + weights[a] >= distance[to])
            continue;
        distance[to] = here + weights[a];
        paths->parent_arc[to] = a;
        if (paths->graph->forwards[to])
            heap_push(&paths->heap, distance[to], to);
    }
}

void paths_by_weight(struct paths *paths, uint32_t root, const double *weights)
{
    start_at(paths, root);
    relax_from(paths, root, weights);
    while (paths->heap.count) {
        struct heap_entry nearest = heap_pop(&paths->heap);
        if (nearest.key > paths->distance[nearest.item])
            continue;
        settle(paths, nearest.item);
        relax_from(paths, nearest.item, weights);
    }
    /* Nothing depends on a host, so hosts stay out of the heap. */
    for (uint32_t v = 0; v < paths->graph->vertex_count; v++) {
        if (!paths->graph->forwards[v] && v != root && !isinf(paths->distance[v]))
            settle(paths, v);
    }
}

uint32_t paths_stranded(const struct paths *paths)
{
    uint32_t count = paths->graph->vertex_count;
    for (uint32_t v = 0; paths->reached < count && v < count; v++) {
        if (paths->wanted[v] > 0 && isinf(paths->distance[v]))
            return v;
    }
    return WEFT_NONE;
}

double paths_cost(const struct paths *paths)
{
    double cost = 0;
    for (uint32_t v = 0; v < paths->graph->vertex_count; v++)
        cost += paths->wanted[v] > 0 ? paths->wanted[v] * paths->distance[v] : 0;
    return cost;
}

void paths_carry(struct paths *paths, double *load)
{
    for (uint32_t i = paths->step_count; i-- > 0;) {
        struct path_step step = paths->steps[i];
        double share = paths->graph->capacity[step.arc] / paths->feed[step.to];
        double flow = paths->wanted[step.to] * share;
        load[step.arc] += flow;
        paths->wanted[step.from] += flow;
    }
}
