/* The symmetry of the core.
 *
 * The average of a routing over a group of automorphisms is a routing too. It treats all vertices
 * of an orbit alike and loads all arcs of an orbit alike, so one vertex of each orbit is enough to
 * route from. */
#ifndef WEFT_ANALYSIS_BISECTION_SYMMETRY_H
#define WEFT_ANALYSIS_BISECTION_SYMMETRY_H

#include "analysis/bisection/graph.h"
#include "network/symmetry/orbits.h"

struct symmetry {
    struct orbits orbits;

    /* Arcs fall into classes: their orbits, joined with their mates' if the graph is Eulerian. */
    uint32_t class_count;
    uint32_t *class_of;
    /* Twice what it costs to cut every link of a class. */
    int64_t *class_capacity;
};

struct bisector;

/** Searches the core at random, for a bounded amount of work, and checks each automorphism against
 * every arc. False if memory ran out. */
bool symmetry_find(struct symmetry *symmetry, struct bisector *search, pool *memory);

#endif
