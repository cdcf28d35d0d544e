#include "routing/proof/cycle.h"

#include "base/error.h"

#include <string.h>

enum mark {
    UNSEEN,
    OPEN,
    CLOSED,
};

/* Depth-first search. Returns a resource that lies on a cycle, or WEFT_NONE. */
static uint32_t resource_on_cycle(const struct wait_graph *graph, uint8_t *marks, uint32_t *stack,
                                  uint32_t *positions)
{
    const uint32_t *roots = graph->waiting;
    for (size_t i = 0, count = roots ? graph->waiting_count : graph->count; i < count; i++) {
        uint32_t root = roots ? roots[i] : i;
        size_t depth = 0;
        if (marks[root] == UNSEEN)
            stack[depth++] = root;
        while (depth) {
            uint32_t resource = stack[depth - 1],
                     next = graph->next(graph->data, resource, &positions[resource]);
            marks[resource] = next == WEFT_NONE ? CLOSED : OPEN;
            if (next == WEFT_NONE)
                depth--;
            else if (marks[next] == OPEN)
                return next;
            else if (marks[next] == UNSEEN)
                stack[depth++] = next;
        }
    }
    return WEFT_NONE;
}

/* Breadth-first search from `start` back to it. Returns the resource before `start`. */
static uint32_t close_cycle(const struct wait_graph *graph, uint32_t start, uint32_t *queue,
                            uint32_t *parents)
{
    size_t tail = 0;
    queue[tail++] = start;
    for (size_t head = 0; head < tail; head++) {
        uint32_t position = 0, next;
        while ((next = graph->next(graph->data, queue[head], &position)) != WEFT_NONE) {
            if (next == start)
                return queue[head];
            if (parents[next] == WEFT_NONE) {
                parents[next] = queue[head];
                queue[tail++] = next;
            }
        }
    }
    g_assert_not_reached();
}

weft_status cycle_find(const struct wait_graph *graph, wait_cycle *cycle, weft_error *error)
{
    uint32_t count = graph->count;
    g_auto(pool) scratch = {0};
    uint8_t *marks = pool_new(&scratch, uint8_t, count);
    uint32_t *resources = pool_new(&scratch, uint32_t, count);
    uint32_t *links = pool_new(&scratch, uint32_t, count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    cycle->count = 0;
    uint32_t start = resource_on_cycle(graph, marks, resources, links);
    if (start == WEFT_NONE)
        return WEFT_OK;

    memset(links, 0xff, count * sizeof *links);
    size_t length = 0;
    for (uint32_t resource = close_cycle(graph, start, resources, links); resource != WEFT_NONE;
         resource = links[resource])
        resources[length++] = resource;
    while (length) {
        if (!vector_push(cycle, resources[--length]))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}
