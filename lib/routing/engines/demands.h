/* The traffic that an engine balances for, by destination. The unit is the pair of uniform traffic,
 * so the busiest of N senders sends N - 1. */
#ifndef WEFT_ROUTING_ENGINES_DEMANDS_H
#define WEFT_ROUTING_ENGINES_DEMANDS_H

#include "base/adjacency.h"
#include "routing/dense/dense.h"

struct listed_demand {
    uint32_t slot; /* where the sender's routes start */
    double pairs;
};

struct demands {
    double each_pair;                       /* what each endpoint sends to each other one */
    ADJACENCY(struct listed_demand) listed; /* on top of that, by the destination's vertex */
    double mean_pair;                       /* of both together, over all pairs */
    double heaviest;                        /* of the listed ones; 0 if there are none */
};

/** The pairs that a matrix leaves out are balanced last, for uniform traffic,
 * by moving only entries that none of the matrix passes. */
static inline bool demands_leave_pairs_out(const struct demands *demands)
{
    return demands->each_pair == 0;
}

/** `traffic` is NULL for uniform. Takes the arrays from `owner`. O(V + demands). */
weft_status demands_find(const dense_table *table, const weft_traffic *traffic, pool *owner,
                         struct demands *demands, weft_error *error);

#endif
