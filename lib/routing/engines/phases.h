/* Phases for routes on one-way networks, as search.h takes them.
 *
 * Each phase is acyclic, and a VC carries two that share no channel. In each strong component, one
 * phase leads in to a root and a later one leads out from it, so together they join every pair. */
#ifndef WEFT_ROUTING_ENGINES_PHASES_H
#define WEFT_ROUTING_ENGINES_PHASES_H

#include "network/network.h"

enum {
    PHASES_IN_A_VC = 2
};

/** Fills `phases`, by channel, which start as 0. `vcs` is the budget, or 0 for the fewest, and
 * becomes the number used. Two always suffice. The search for phases on one is a heuristic, which
 * may give WEFT_INFEASIBLE even if there are some. */
weft_status plan_phases(const weft_network *network, uint64_t seed, unsigned *vcs, uint16_t *phases,
                        weft_error *error);

#endif
