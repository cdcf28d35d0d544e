/* Spreading routes evenly: every destination's tree is grown under costs that rise with load, then
 * ripped up and regrown, and at last refined entry by entry. */
#ifndef WEFT_ROUTING_ENGINES_BALANCE_H
#define WEFT_ROUTING_ENGINES_BALANCE_H

#include "routing/engines/search.h"

struct balance_outcome {
    double worst_load;      /* in pairs for each Gb/s, between routers */
    double fair_load;       /* the same, were all those channels used alike */
    bool has_work_to_spare; /* the budget would allow as much again */
};

struct balance_job {
    struct search_rules rules;
    const weft_traffic *traffic; /* NULL for uniform */
    bool shortest;               /* never takes a longer way round a busy channel */
    /** Writes an address's final tree to the table. NULL writes ports alone. */
    weft_status (*store)(dense_table *table, search_graph *graph, uint32_t address,
                         weft_error *error);
    struct balance_outcome *outcome; /* optional */
};

/** Makes a table. A few times O(addresses * E), on one thread. */
weft_status balance_routes(const weft_network *network, const struct balance_job *job,
                           const weft_context *context, weft_table **table, weft_error *error);

#endif
