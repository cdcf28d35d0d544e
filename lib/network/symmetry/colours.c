#include "network/symmetry/colours.h"

#include "base/search.h"

#include <stdlib.h>

/** A vertex next to the splitter, with a hash of its labels to it. */
struct colour_touch {
    uint32_t cell, vertex;
    uint64_t key;
};

static void touch(struct colouring *colouring, uint32_t vertex, uint64_t key)
{
    struct colour_vertex *state = &colouring->vertices[vertex];
    if (colouring->places[state->cell].size == 1)
        return;
    if (!state->touch) {
        colouring->touches[colouring->touch_count++] = (struct colour_touch){state->cell, vertex};
        state->touch = colouring->touch_count;
    }
    colouring->touches[state->touch - 1].key += key;
}

static int compare_touches(const void *left, const void *right)
{
    const struct colour_touch *a = left, *b = right;
    ORDER_BY(a->cell, b->cell);
    ORDER_BY(a->key, b->key);
    return THREE_WAY(a->vertex, b->vertex);
}

static void move_to(struct colouring *colouring, uint32_t vertex, uint32_t place)
{
    uint32_t other = colouring->places[place].vertex, vacated = colouring->vertices[vertex].place;
    colouring->places[vacated].vertex = other;
    colouring->vertices[other].place = vacated;
    colouring->places[place].vertex = vertex;
    colouring->vertices[vertex].place = place;
}

/* What the largest part would split follows from the others, unless the whole was waiting. */
static void queue_parts(struct colouring *colouring, uint32_t cell, uint32_t end)
{
    struct colour_place *places = colouring->places;
    uint32_t spared = cell;
    for (uint32_t part = cell; part < end && !places[cell].waiting; part += places[part].size)
        spared = places[part].size > places[spared].size ? part : spared;
    for (uint32_t part = cell; part < end; part += places[part].size) {
        if (part != spared) {
            places[part].waiting = true;
            colouring->splitters[colouring->splitter_count++] = part;
        }
    }
}

/** Moves the touched members of one cell to its end, in a part for each key. */
static void split_cell(struct colouring *colouring, const struct colour_touch *touches,
                       uint32_t count)
{
    uint32_t cell = touches->cell, end = cell + colouring->places[cell].size, part = cell;
    colouring->places[cell].size -= count;
    for (uint32_t i = 0, place = end - count; i < count; i++, place++) {
        if (i == 0 || touches[i].key != touches[i - 1].key) {
            part = place;
            colouring->places[part].size = 0;
            colouring->trace = scramble(colouring->trace + part) + touches[i].key;
        }
        move_to(colouring, touches[i].vertex, place);
        colouring->places[part].size++;
        colouring->vertices[touches[i].vertex] = (struct colour_vertex){place, part};
    }
    queue_parts(colouring, cell, end);
}

static void split_touched_cells(struct colouring *colouring)
{
    struct colour_touch *touches = colouring->touches;
    qsort(touches, colouring->touch_count, sizeof *touches, compare_touches);
    for (uint32_t first = 0, end = 0; first < colouring->touch_count; first = end) {
        while (end < colouring->touch_count && touches[end].cell == touches[first].cell)
            end++;
        split_cell(colouring, touches + first, end - first);
    }
    colouring->touch_count = 0;
}

static void refine(struct colouring *colouring)
{
    const uint32_t *first = colouring->neighbours->first;
    const struct labelled_neighbour *items = colouring->neighbours->items;
    split_touched_cells(colouring);
    while (colouring->splitter_count) {
        struct colour_place *cell =
            &colouring->places[colouring->splitters[--colouring->splitter_count]];
        cell->waiting = false;
        for (uint32_t i = 0; i < cell->size; i++) {
            uint32_t v = cell[i].vertex;
            for (uint32_t n = first[v]; n < first[v + 1]; n++)
                touch(colouring, items[n].vertex, items[n].key);
            colouring->work += first[v + 1] - first[v];
        }
        split_touched_cells(colouring);
    }
}

bool colouring_init(struct colouring *colouring, const struct labelled_graph *graph,
                    const neighbour_lists *neighbours, pool *memory)
{
    uint32_t count = graph->vertex_count;
    *colouring = (struct colouring){
        .neighbours = neighbours,
        .places = pool_new(memory, struct colour_place, count),
        .vertices = pool_new(memory, struct colour_vertex, count),
        .touches = pool_new(memory, struct colour_touch, count),
        .splitters = pool_new(memory, uint32_t, count),
        .splitter_count = 1,
    };
    if (memory->failed)
        return false;
    colouring->places[0] = (struct colour_place){.size = count, .waiting = true};
    for (uint32_t v = 0; v < count; v++) {
        colouring->places[v].vertex = colouring->vertices[v].place = v;
        touch(colouring, v, graph->labels[v]);
    }
    refine(colouring);
    return true;
}

void colouring_single_out(struct colouring *colouring, uint32_t vertex)
{
    touch(colouring, vertex, 1);
    refine(colouring);
}
