/* Ordering a weighted directed graph so that little weight points backward. */
#ifndef WEFT_ROUTING_ENGINES_FEEDBACK_H
#define WEFT_ROUTING_ENGINES_FEEDBACK_H

#include <weft/base.h>

struct weighted_arc {
    uint32_t from, to;
    double weight; /* above 0 */
};

/** Gives each vertex a distinct rank. If the graph is acyclic, every arc leads to a higher one.
 * A heuristic: the greedy order of Eades, Lin and Smyth, then each vertex moved to its best place.
 * O((V + E) log V). */
weft_status order_by_feedback(uint32_t vertex_count, const struct weighted_arc *arcs,
                              size_t arc_count, uint32_t *ranks, weft_error *error);

#endif
