/* The algorithms in which a member sends at most one message in a step, and receives at most one.
 * Each is a formula in the member's place and the step, with any root at place 0. The flit
 * simulator follows them member by member, and schedule_plan() step by step. */
#ifndef WEFT_WORKLOAD_SCHEDULES_PATTERNS_H
#define WEFT_WORKLOAD_SCHEDULES_PATTERNS_H

#include "base/bits.h"
#include "multicast/collectives/collective.h"

struct pattern_size {
    enum collective_operation operation;
    uint32_t members;
};

/** What a member does in a step. It sends `count` pieces from `first` on to `to`, and then waits
 * for what `from` sends. Either is WEFT_NONE if there is no such message. */
struct move {
    uint32_t to, from;
    uint64_t first, count;
    bool adds; /* the same for all members in a step */
};

struct pattern {
    uint32_t (*steps)(struct pattern_size size);
    struct move (*move)(struct pattern_size size, uint32_t place, uint32_t step);
    /* The buffer is one piece for each member. Where this is false, it is one piece in all. */
    bool (*is_split)(struct pattern_size size);
};

extern const struct pattern dissemination_pattern, binomial_pattern, doubling_pattern, ring_pattern,
    pairwise_pattern;

static inline uint32_t pattern_pieces(const struct pattern *pattern, struct pattern_size size)
{
    return pattern->is_split(size) ? size.members : 1;
}

/** Whether the operation has a phase in which data comes together, and one in which it spreads. */
static inline bool has_inward_phase(enum collective_operation operation)
{
    return operation == BARRIER || operation == ALLREDUCE || operation == REDUCE_SCATTER ||
           operation == REDUCE || operation == GATHER;
}

static inline bool has_outward_phase(enum collective_operation operation)
{
    return operation == BARRIER || operation == ALLREDUCE || !has_inward_phase(operation);
}

static inline uint32_t phase_count(enum collective_operation operation)
{
    return has_inward_phase(operation) + has_outward_phase(operation);
}

#endif
