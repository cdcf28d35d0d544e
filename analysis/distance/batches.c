/* A batch is a ball of sources. Searches that start close together arrive close together, so each
 * vertex is worked on for a few levels and not for the whole diameter. */
#include "analysis/distance/graph.h"

#include <string.h>

struct batcher {
    const struct distance_graph *graph;
    /* The sources not yet taken, listed under their first seed. */
    uint32_t *head, *next;
    uint32_t *queue, *visited_by;
    struct source_class *ordered;
};

static void take_sources_at(struct batcher *work, uint32_t vertex, uint32_t depth,
                            struct source_batch *batch)
{
    while (work->head[vertex] != WEFT_NONE && batch->count < BATCH_SOURCES) {
        uint32_t source = work->head[vertex];
        work->head[vertex] = work->next[source];
        work->ordered[batch->first + batch->count++] = work->graph->sources[source];
        batch->radius = MAX(batch->radius, depth);
    }
}

static void grow_ball(struct batcher *work, uint32_t centre, struct source_batch *batch)
{
    const adjacency *out = &work->graph->out;
    uint32_t mark = batch->first + 1, queued = 1, level_end = 1, depth = 0;
    work->queue[0] = centre;
    work->visited_by[centre] = mark;
    for (uint32_t i = 0; i < queued && batch->count < BATCH_SOURCES; i++) {
        if (i == level_end) {
            level_end = queued;
            depth++;
        }
        uint32_t v = work->queue[i];
        take_sources_at(work, v, depth, batch);
        for (uint32_t a = out->first[v]; a < out->first[v + 1]; a++) {
            work->queue[queued] = out->items[a];
            queued += work->visited_by[out->items[a]] != mark;
            work->visited_by[out->items[a]] = mark;
        }
    }
}

bool distance_graph_batch(struct distance_graph *graph)
{
    g_auto(pool) scratch = {0};
    struct batcher work = {
        .graph = graph,
        .head = pool_new(&scratch, uint32_t, graph->vertex_count),
        .next = pool_new(&scratch, uint32_t, graph->source_count),
        .queue = pool_new(&scratch, uint32_t, graph->vertex_count + 1),
        .visited_by = pool_new(&scratch, uint32_t, graph->vertex_count),
        .ordered = pool_new(&scratch, struct source_class, graph->source_count),
    };
    graph->batch_count = (graph->source_count + BATCH_SOURCES - 1) / BATCH_SOURCES;
    graph->batches = pool_new(&graph->memory, struct source_batch, graph->batch_count);
    if (scratch.failed || graph->memory.failed)
        return false;

    memset(work.head, 0xff, graph->vertex_count * sizeof *work.head);
    for (uint32_t s = graph->source_count; s-- > 0;) {
        work.next[s] = work.head[graph->sources[s].seeds[0]];
        work.head[graph->sources[s].seeds[0]] = s;
    }
    uint32_t centre = 0;
    for (uint32_t b = 0; b < graph->batch_count; b++) {
        struct source_batch *batch = &graph->batches[b];
        batch->first = b * BATCH_SOURCES;
        while (batch->count < MIN(BATCH_SOURCES, graph->source_count - batch->first)) {
            while (work.head[centre] == WEFT_NONE)
                centre++;
            grow_ball(&work, centre, batch);
        }
    }
    memcpy(graph->sources, work.ordered, graph->source_count * sizeof *work.ordered);
    return true;
}
