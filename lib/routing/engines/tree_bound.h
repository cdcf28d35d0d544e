/* How lightly any routing could load a tree. */
#ifndef WEFT_ROUTING_ENGINES_TREE_BOUND_H
#define WEFT_ROUTING_ENGINES_TREE_BOUND_H

#include "network/levels.h"

/** A lower bound on the pairs for each Gb/s of the busiest channel between routers, under any table
 * that delivers every pair and has one port for each destination: what must enter a leaf or a pod
 * shares the channels into it. A perfect tree reaches it. O((V + E) * height). */
weft_status tree_load_bound(const weft_network *network, const struct tree_levels *levels,
                            double *bound, weft_error *error);

#endif
