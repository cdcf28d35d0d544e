/* Fiduccia-Mattheyses passes for one-way cuts. A pass moves the vertex that gains most, even at a
 * loss, never the same one twice, and then goes back to the best split that it has seen. */
#include "analysis/bisection/graph.h"

enum {
    MOST_PASSES = 12,
    /* A pass ends after this many moves in a row that improve nothing. */
    PATIENCE = 400,
};

/* Vertices wait in a heap for the effect that moving them has on the balance. */
enum {
    ENDPOINTS_OUTSIDE,
    ENDPOINTS_INSIDE,
    NO_ENDPOINTS,
    HEAP_COUNT,
};

struct gain_heap {
    uint32_t *items;
    uint32_t count;
};

struct refiner {
    const struct cut_graph *graph;
    bool *side;
    uint32_t endpoints; /* inside */
    int64_t *gain;      /* by how much moving a vertex lowers the cut */
    struct gain_heap heaps[HEAP_COUNT];
    uint32_t *position; /* in its heap; WEFT_NONE once moved */
    uint32_t *moves;
};

static struct gain_heap *heap_of(struct refiner *work, uint32_t vertex)
{
    return &work->heaps[work->graph->endpoints[vertex] ? work->side[vertex] : NO_ENDPOINTS];
}

static void heap_put(struct refiner *work, struct gain_heap *heap, uint32_t position,
                     uint32_t vertex)
{
    heap->items[position] = vertex;
    work->position[vertex] = position;
}

/** Puts `vertex` in order, starting from `position`. Among equals the latest comes first. */
static void heap_settle(struct refiner *work, struct gain_heap *heap, uint32_t position,
                        uint32_t vertex)
{
    const int64_t *gain = work->gain;
    while (position > 0 && gain[heap->items[(position - 1) / 2]] <= gain[vertex]) {
        heap_put(work, heap, position, heap->items[(position - 1) / 2]);
        position = (position - 1) / 2;
    }
    for (uint32_t child; (child = 2 * position + 1) < heap->count; position = child) {
        child += child + 1 < heap->count && gain[heap->items[child + 1]] > gain[heap->items[child]];
        if (gain[heap->items[child]] <= gain[vertex])
            break;
        heap_put(work, heap, position, heap->items[child]);
    }
    heap_put(work, heap, position, vertex);
}

static void start_pass(struct refiner *work)
{
    const struct cut_graph *graph = work->graph;
    work->endpoints = 0;
    for (int h = 0; h < HEAP_COUNT; h++)
        work->heaps[h].count = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        int64_t leaving = 0;
        for (uint32_t a = graph->first[v]; a < graph->first[v + 1]; a++)
            leaving += work->side[graph->arcs[a].to] ? -graph->arcs[a].in : graph->arcs[a].out;
        work->gain[v] = work->side[v] ? leaving : -leaving;
        work->endpoints += work->side[v] ? graph->endpoints[v] : 0;
        struct gain_heap *heap = heap_of(work, v);
        heap_settle(work, heap, heap->count++, v);
    }
}

/** The best move that takes no endpoint from a side that has too few, or WEFT_NONE. */
static uint32_t choose_move(const struct refiner *work)
{
    bool balanced = !cut_imbalance(work->graph, work->endpoints);
    int lighter =
        work->endpoints <= work->graph->endpoint_count / 2 ? ENDPOINTS_INSIDE : ENDPOINTS_OUTSIDE;
    uint32_t best = WEFT_NONE;
    for (int h = 0; h < HEAP_COUNT; h++) {
        const struct gain_heap *heap = &work->heaps[h];
        if (!heap->count || (h == lighter && !balanced))
            continue;
        if (best == WEFT_NONE || work->gain[heap->items[0]] > work->gain[best])
            best = heap->items[0];
    }
    return best;
}

static void move(struct refiner *work, uint32_t vertex)
{
    const struct cut_graph *graph = work->graph;
    struct gain_heap *heap = heap_of(work, vertex);
    if (--heap->count)
        heap_settle(work, heap, 0, heap->items[heap->count]);
    work->position[vertex] = WEFT_NONE;
    work->side[vertex] = !work->side[vertex];
    work->endpoints += work->side[vertex] ? graph->endpoints[vertex] : -graph->endpoints[vertex];
    for (uint32_t a = graph->first[vertex]; a < graph->first[vertex + 1]; a++) {
        const struct cut_arc *arc = &graph->arcs[a];
        if (work->position[arc->to] == WEFT_NONE)
            continue;
        int64_t both_ways = arc->out + arc->in;
        work->gain[arc->to] += work->side[arc->to] == work->side[vertex] ? -both_ways : both_ways;
        heap_settle(work, heap_of(work, arc->to), work->position[arc->to], arc->to);
    }
}

/** Whether it improved the split. */
static bool run_pass(struct refiner *work)
{
    start_pass(work);
    uint32_t best_imbalance = cut_imbalance(work->graph, work->endpoints), made = 0, kept = 0;
    int64_t gained = 0, best_gained = 0;
    for (uint32_t v; (v = choose_move(work)) != WEFT_NONE;) {
        gained += work->gain[v];
        move(work, v);
        work->moves[made++] = v;
        uint32_t imbalance = cut_imbalance(work->graph, work->endpoints);
        if (imbalance < best_imbalance || (imbalance == best_imbalance && gained > best_gained)) {
            best_imbalance = imbalance;
            best_gained = gained;
            kept = made;
        }
        if (!best_imbalance && made - kept > PATIENCE)
            break;
    }
    while (made-- > kept)
        work->side[work->moves[made]] = !work->side[work->moves[made]];
    return kept > 0;
}

struct refiner *refiner_new(uint32_t vertex_count, pool *memory)
{
    struct refiner work = {
        .gain = pool_new(memory, int64_t, vertex_count),
        .position = pool_new(memory, uint32_t, vertex_count),
        .moves = pool_new(memory, uint32_t, vertex_count),
    };
    for (int h = 0; h < HEAP_COUNT; h++)
        work.heaps[h].items = pool_new(memory, uint32_t, vertex_count);
    return pool_copy(memory, &work, 1, sizeof work);
}

void refine_cut(struct refiner *work, const struct cut_graph *graph, bool *side)
{
    work->graph = graph;
    work->side = side;
    for (int pass = 0; pass < MOST_PASSES && run_pass(work); pass++)
        continue;
}
