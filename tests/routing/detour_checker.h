/* A second opinion on detours. It asks a table only for its rows, walks every alternative of every
 * triple of source, intermediate and destination, and sorts the dependencies topologically. Every
 * endpoint must have one port, and every route must arrive. */
#ifndef WEFT_TESTS_ROUTING_DETOUR_CHECKER_H
#define WEFT_TESTS_ROUTING_DETOUR_CHECKER_H

#include <weft/weft.h>

struct detour_rules {
    const weft_network *network;
    const weft_table *direct;
    unsigned offset; /* of the second leg's classes */
    /* The intermediate that a router is part of, or WEFT_NONE. NULL makes each router one. */
    uint32_t (*group_of)(uint32_t router);
    /* By endpoint, where it sends a rate of 1. NULL sends that to every other. */
    const uint32_t *destinations;
};

struct detour_findings {
    bool acyclic; /* with the direct routes, on the classes of either leg */
    unsigned vcs, max_hops;
    double detoured; /* the rate by way of a third intermediate */
    double *loads;   /* by channel; free it with g_free() */
};

struct detour_findings check_detours(const struct detour_rules *rules);

#endif
