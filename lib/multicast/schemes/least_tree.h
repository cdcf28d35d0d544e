/* Trees with the fewest channels of any that climb the levels of levels.h, by integer programming.
 */
#ifndef WEFT_MULTICAST_SCHEMES_LEAST_TREE_H
#define WEFT_MULTICAST_SCHEMES_LEAST_TREE_H

#include "multicast/schemes/levels.h"
#include "multicast/schemes/tree.h"

/** Has a fixed effort to spend on all the trees that it is given, counted in steps, not time. */
typedef struct tree_solver tree_solver;

/** Allocated from `owner`. */
weft_status tree_solver_create(const weft_network *network, const struct hop_levels *levels,
                               pool *owner, tree_solver **solver, weft_error *error);

/** A legal tree to improve on. */
struct tree_draft {
    uint32_t source;
    const ranked_vertices *members; /* all that it delivers to, by their routes' length */
    worm_hops *hops;
    bool least; /* proven to have the fewest channels */
};

/** Replaces the tree if the problem is small and one with fewer channels is found. If it then has a
 * path longer than every unicast route, looks for the shortest among those with as few. */
weft_status tree_solver_improve(tree_solver *solver, struct tree_draft *draft, weft_error *error);

#endif
