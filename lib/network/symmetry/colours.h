/* Colour refinement. The vertices are kept in a row of cells, which are split until all members of
 * a cell have the same labels to each cell. The cells' order never depends on the numbering of
 * the vertices, so two rows of single vertices that arose alike suggest an automorphism. */
#ifndef WEFT_NETWORK_SYMMETRY_COLOURS_H
#define WEFT_NETWORK_SYMMETRY_COLOURS_H

#include "network/symmetry/neighbours.h"

struct colouring {
    const neighbour_lists *neighbours;
    struct colour_place *places;    /* along the row */
    struct colour_vertex *vertices; /* by vertex */
    uint64_t trace;                 /* a hash of the splits so far */
    double work;                    /* arcs visited */

    struct colour_touch *touches;
    uint32_t *splitters, touch_count, splitter_count;
};

/** A cell is named by its first place, which alone has a `size` and may be `waiting`. */
struct colour_place {
    uint32_t vertex, size;
    bool waiting;
};

struct colour_vertex {
    uint32_t place, cell;
    uint32_t touch; /* from 1; 0 if the current splitter has not reached it */
};

/** Colours by label, and refines. False if memory ran out. O(E log^2 V), as is any sequence of
 * calls to colouring_single_out. */
bool colouring_init(struct colouring *colouring, const struct labelled_graph *graph,
                    const neighbour_lists *neighbours, pool *memory);

/** Gives a vertex a cell of its own, and refines. */
void colouring_single_out(struct colouring *colouring, uint32_t vertex);

#endif
