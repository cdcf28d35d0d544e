/* A collective as the messages that an algorithm sends. The flow model and the flit simulator both
 * run these schedules. */
#ifndef WEFT_WORKLOAD_SCHEDULE_H
#define WEFT_WORKLOAD_SCHEDULE_H

#include "base/memory.h"
#include "multicast/collectives/collective.h"
#include "workload/regions.h"

/** A message between two members, which go by their place in the schedule's `vertices`. */
struct transfer {
    uint32_t from, to;
    double bytes; /* 0 in a barrier */
    /* Where routers combine or copy the data, the channels of that tree, each of which carries
     * `bytes` for each time it is listed, and the time to cross it. Otherwise NULL, and the message
     * follows the routing. */
    const uint32_t *channels;
    uint32_t channel_count;
    bool adds; /* the receiver adds the data to its own; else it replaces that */
    double tree_seconds;
    uint64_t first_piece, piece_count; /* the data, in an itemised step */
};

/** Messages that start together. The next step of the strand starts when all have arrived. Start
 * it as {0}, and g_free `transfers.items`. */
struct schedule_step {
    VECTOR(struct transfer) transfers;
    uint64_t repeats; /* this many steps in a row send the same amounts between the same members */
    bool out_of_memory;
    /* A caller that follows the data sets these two. Each run of pieces is then a transfer of its
     * own, as it is sent in repetition `turn` of the step. */
    bool itemised;
    uint64_t turn;
};

/** Strands run side by side and never wait for each other, as two rings in opposite directions do.
 * Steps are made when asked for, since a large collective has too many messages to list. */
struct schedule {
    const char *algorithm;
    const uint32_t *vertices; /* the members, in the order that the algorithm chose; a root first */
    uint32_t members, strands;
    /* The buffer is cut into this many equal pieces. Where members have shares of it, each has an
     * equal run of them, in order. An all-to-all numbers its pieces sender * members + receiver. */
    uint64_t pieces;
    /** Replaces `step` by the one with this index, counting a repeated step once. Returns false
     * past the strand's last, and if memory ran out. A step may have no transfers. */
    bool (*step)(const struct schedule *schedule, uint32_t strand, uint32_t index,
                 struct schedule_step *step);
};

/** One operation among some endpoints. */
struct collective_call {
    enum collective_operation operation;
    const uint32_t *vertices; /* distinct, in any order */
    uint32_t members;         /* at least 1 */
    uint32_t root;            /* the vertex, where collective_has_root() */
    double bytes;             /* the whole buffer at one member */
    /* How many different calls the job plans, which share one budget of work. 0 counts as 1. */
    uint32_t peers;
};

/** What schedules are fitted to. */
struct schedule_setting {
    const weft_context *context;
    const struct region_map *regions; /* of the network: see workload/regions.h */
    const weft_table *table;          /* if NULL, routes are taken to be shortest */
    const double *channel_seconds; /* by channel: what it adds to a message's delay; may be NULL */
    double overhead_seconds;       /* for each message */
};

enum {
    MOST_CANDIDATES = 16
};

/** As in "reduce_scatter". */
const char *collective_name(enum collective_operation operation);

static inline bool collective_has_root(enum collective_operation operation)
{
    return operation == BROADCAST || operation == REDUCE || operation == GATHER ||
           operation == SCATTER;
}

weft_info schedule_algorithm_info(size_t index);

/** Whether it is only another name for the one before. */
bool schedule_algorithm_is_alias(size_t index);

/** WEFT_INVALID, naming those that do, unless an algorithm of this name performs the operation. */
weft_status schedule_check_algorithm(const char *algorithm, enum collective_operation operation,
                                     weft_error *error);

/** The algorithms among which to look for the fastest, those that are quick to plan and to time
 * first. There is at least one, and none needs routers that combine data. Returns their number. */
size_t schedule_candidates(const struct schedule_setting *setting,
                           const struct collective_call *call, const char *names[MOST_CANDIDATES]);

/** The schedule borrows nothing. WEFT_INFEASIBLE or WEFT_LIMIT if the algorithm does not suit these
 * members; that may be so of any candidate but the first. */
weft_status schedule_plan(const struct schedule_setting *setting,
                          const struct collective_call *call, const char *algorithm,
                          struct schedule **schedule, weft_error *error);

void schedule_destroy(struct schedule *schedule);
typedef struct schedule schedule_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(schedule_handle, schedule_destroy)

#endif
