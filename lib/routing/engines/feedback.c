#include "routing/engines/feedback.h"

#include "base/adjacency.h"
#include "base/error.h"
#include "base/heap.h"
#include "base/search.h"

#include <math.h>

enum {
    SIFTING_ROUNDS = 12
};

/* The weight is positive on an arc out of the vertex, negative on one into it. */
struct feedback_neighbour {
    uint32_t vertex;
    double weight;
    double position;
};

struct feedback_order {
    uint32_t count;
    ADJACENCY(struct feedback_neighbour) neighbours;
    struct unplaced_arcs {
        uint32_t inputs, outputs;
        double surplus;
        bool placed;
    } * left;
    struct heap heap;
    double *positions;
};

static void link_neighbours(struct feedback_order *o, const struct weighted_arc *arcs,
                            size_t arc_count, pool *memory)
{
    for (size_t i = 0; i < arc_count; i++) {
        o->left[arcs[i].from].outputs++;
        o->left[arcs[i].from].surplus += arcs[i].weight;
        o->left[arcs[i].to].inputs++;
        o->left[arcs[i].to].surplus -= arcs[i].weight;
    }
    BUILD_ADJACENCY (&o->neighbours, o->count, memory) {
        for (size_t i = arc_count; i-- > 0;) {
            adjacency_add(&o->neighbours, arcs[i].to,
                          (struct feedback_neighbour){arcs[i].from, -arcs[i].weight});
            adjacency_add(&o->neighbours, arcs[i].from,
                          (struct feedback_neighbour){arcs[i].to, arcs[i].weight});
        }
    }
}

static double urgency(const struct unplaced_arcs *left)
{
    return left->inputs && left->outputs ? -left->surplus : -INFINITY;
}

/* Sinks go to the back and sources to the front; failing those, the vertex with most weight out
 * over weight in goes to the front. */
static void place_greedily(struct feedback_order *o)
{
    uint32_t front = 0, back = o->count;
    for (uint32_t v = 0; v < o->count; v++)
        heap_push(&o->heap, urgency(&o->left[v]), v);
    while (o->heap.count) {
        struct heap_entry top = heap_pop(&o->heap);
        struct unplaced_arcs *left = &o->left[top.item];
        if (left->placed || top.key != urgency(left))
            continue;
        left->placed = true;
        o->positions[top.item] = left->outputs ? front++ : --back;
        FOR_EACH_ADJACENT (n, &o->neighbours, top.item) {
            struct unplaced_arcs *other = &o->left[n->vertex];
            if (other->placed)
                continue;
            --*(n->weight > 0 ? &other->inputs : &other->outputs);
            other->surplus += n->weight;
            heap_push(&o->heap, urgency(other), n->vertex);
        }
    }
}

static int compare_positions(const void *left, const void *right)
{
    const struct feedback_neighbour *a = left, *b = right;
    ORDER_BY(a->position, b->position);
    return THREE_WAY(a->vertex, b->vertex);
}

/* Moves a vertex to the gap between its neighbours where least weight points backward. */
static bool sift(struct feedback_order *o, uint32_t vertex)
{
    struct feedback_neighbour *around = o->neighbours.items + o->neighbours.first[vertex];
    size_t count = adjacency_count(&o->neighbours, vertex), best_gap = 0;
    for (size_t i = 0; i < count; i++)
        around[i].position = o->positions[around[i].vertex];
    qsort(around, count, sizeof *around, compare_positions);
    double cost = 0, now = 0, best = 0;
    for (size_t i = 0; i < count; i++) {
        cost += around[i].weight;
        if (around[i].position < o->positions[vertex])
            now = cost;
        if (cost < best && (i + 1 == count || around[i].position < around[i + 1].position)) {
            best = cost;
            best_gap = i + 1;
        }
    }
    if (!(best < now))
        return false;
    double low = best_gap ? around[best_gap - 1].position : around[0].position - 1;
    double high = best_gap < count ? around[best_gap].position : low + 1;
    o->positions[vertex] = (low + high) / 2;
    return true;
}

static void renumber(struct feedback_order *o, uint32_t *ranks)
{
    for (uint32_t v = 0; v < o->count; v++)
        heap_push(&o->heap, o->positions[v], v);
    for (uint32_t rank = 0; rank < o->count; rank++) {
        uint32_t v = heap_pop(&o->heap).item;
        o->positions[v] = ranks[v] = rank;
    }
}

weft_status order_by_feedback(uint32_t vertex_count, const struct weighted_arc *arcs,
                              size_t arc_count, uint32_t *ranks, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct feedback_order o = {
        .count = vertex_count,
        .left = pool_new(&scratch, struct unplaced_arcs, vertex_count),
        .heap.entries = pool_new(&scratch, struct heap_entry, vertex_count + arc_count),
        .positions = pool_new(&scratch, double, vertex_count),
    };
    if (!scratch.failed)
        link_neighbours(&o, arcs, arc_count, &scratch);
    if (scratch.failed)
        return weft_out_of_memory(error);
    place_greedily(&o);
    bool moved = true;
    for (int round = 0; moved && round < SIFTING_ROUNDS; round++) {
        moved = false;
        for (uint32_t v = 0; v < vertex_count; v++)
            moved |= sift(&o, v);
        renumber(&o, ranks);
    }
    return WEFT_OK;
}
