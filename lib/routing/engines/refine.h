/* Improving a destination's tree one entry at a time. A tree that is regrown prices each channel as
 * if the tree added nothing to it, which leaves the loads uneven by about a tree's flow. Here every
 * move is priced exactly, by the sum of a high power of each channel's load over its bandwidth. */
#ifndef WEFT_ROUTING_ENGINES_REFINE_H
#define WEFT_ROUTING_ENGINES_REFINE_H

#include "routing/engines/search.h"

struct refined_channel {
    double scale; /* strain for each unit of load, where 1 is the busiest channel's */
    double price; /* the slope of its penalty */
};

struct refined_node {
    double price;  /* of its route */
    double saving; /* if the mover's flow leaves its route as far as here */
    uint32_t mark; /* `saving` holds if this is the refiner's */
};

typedef struct refiner {
    search_graph *graph;
    double *loads;     /* by channel */
    double *flows;     /* by node, for the graph's last tree: what passes it or starts there */
    bool *fixed;       /* by node: it keeps its arc */
    double least_flow; /* stands in where nothing passes */

    struct refined_channel *channels;
    struct refined_node *nodes;
    uint32_t mark;
    unsigned squarings;
    double one_over_power;
} refiner;

/** Takes `fixed` and its own arrays from `memory`, which the caller checks. */
void refiner_allocate(refiner *r, pool *memory);

/** Starts a round, given the highest load for each Gb/s among all but a few starved channels, and
 * among all. Later rounds use higher powers. O(channels). */
void refiner_aim(refiner *r, double usual_load, double worst_load, unsigned round);

/** Moves entries of the graph's last tree, which stays legal, and updates the loads and flows.
 * Returns how many it moved. O(E), and a walk of two routes for each move that looks promising. */
size_t refine_tree(refiner *r);

#endif
