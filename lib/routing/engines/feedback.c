#include "routing/engines/feedback.h"

#include "base/error.h"
#include "base/heap.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIFTING_ROUNDS = 12
};

/* The weight is positive on an arc out of the vertex, negative on one into it. */
struct neighbour {
    uint32_t vertex;
    double weight;
    double position;
};

struct orderer {
    uint32_t count;
    size_t *first;
    struct neighbour *neighbours;
    struct remainder {
        uint32_t inputs, outputs;
        double surplus;
        bool placed;
    } * left;
    struct heap heap;
    double *positions;
};

static void link_neighbours(struct orderer *o, const struct weighted_arc *arcs, size_t arc_count)
{
    for (size_t i = 0; i < arc_count; i++) {
        o->left[arcs[i].from].outputs++;
        o->left[arcs[i].from].surplus += arcs[i].weight;
        o->left[arcs[i].to].inputs++;
        o->left[arcs[i].to].surplus -= arcs[i].weight;
    }
    size_t end = 0;
    for (uint32_t v = 0; v < o->count; v++)
        o->first[v] = end += o->left[v].inputs + o->left[v].outputs;
    o->first[o->count] = end;
    for (size_t i = 0; i < arc_count; i++) {
        o->neighbours[--o->first[arcs[i].from]] = (struct neighbour){arcs[i].to, arcs[i].weight};
        o->neighbours[--o->first[arcs[i].to]] = (struct neighbour){arcs[i].from, -arcs[i].weight};
    }
}

static double urgency(const struct remainder *left)
{
    return left->inputs && left->outputs ? -left->surplus : -INFINITY;
}

/* Sinks go to the back and sources to the front; failing those, the vertex with most weight out
 * over weight in goes to the front. */
static void place_greedily(struct orderer *o)
{
    uint32_t front = 0, back = o->count;
    for (uint32_t v = 0; v < o->count; v++)
        heap_push(&o->heap, urgency(&o->left[v]), v);
    while (o->heap.count) {
        struct heap_entry top = heap_pop(&o->heap);
        struct remainder *left = &o->left[top.item];
        if (left->placed || top.key != urgency(left))
            continue;
        left->placed = true;
        o->positions[top.item] = left->outputs ? front++ : --back;
        for (size_t i = o->first[top.item]; i < o->first[top.item + 1]; i++) {
            const struct neighbour *n = &o->neighbours[i];
            struct remainder *other = &o->left[n->vertex];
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
    const struct neighbour *a = left, *b = right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* Moves a vertex to the gap between its neighbours where least weight points backward. */
static bool sift(struct orderer *o, uint32_t vertex)
{
    struct neighbour *around = o->neighbours + o->first[vertex];
    size_t count = o->first[vertex + 1] - o->first[vertex], best_gap = 0;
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

static void renumber(struct orderer *o, uint32_t *ranks)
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
    struct orderer o = {
        .count = vertex_count,
        .first = pool_new(&scratch, size_t, vertex_count + 1),
        .neighbours = pool_new(&scratch, struct neighbour, 2 * arc_count),
        .left = pool_new(&scratch, struct remainder, vertex_count),
        .heap.entries = pool_new(&scratch, struct heap_entry, vertex_count + arc_count),
        .positions = pool_new(&scratch, double, vertex_count),
    };
    if (scratch.failed)
        return weft_out_of_memory(error);
    link_neighbours(&o, arcs, arc_count);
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
