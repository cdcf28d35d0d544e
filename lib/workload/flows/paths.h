/* The channels that a message crosses, and the delays on its way. */
#ifndef WEFT_WORKLOAD_FLOWS_PATHS_H
#define WEFT_WORKLOAD_FLOWS_PATHS_H

#include "routing/shortest_paths.h"
#include "routing/trace.h"
#include "workload/run.h"

typedef struct flow_paths {
    const weft_network *network;
    const weft_table *table; /* NULL unless the paths are its routes */
    enum multipath multipath;
    uint64_t seed;
    double overhead_seconds;
    double *channel_seconds; /* by channel: its cable's delay, and that of a router at its end */
    uint64_t work;           /* in the units of sharing.h */

    VECTOR(weft_hop) hops;
    trace routes; /* of an adaptive table */
    uint64_t *parts;
    path_search search;
    /* The shortest paths that were costly to find, by pair. */
    GHashTable *known;
    share_list known_shares;
    pool memory;
} flow_paths;

weft_status flow_paths_prepare(flow_paths *paths, const weft_network *network,
                               const weft_table *table, const struct workload_options *options,
                               weft_error *error);

/** Appends the shares of a flow between two endpoints' vertices; none if they are the same. ECMP
 * hashes them with `label`, which is 0 for the lasting connection between the two. */
weft_status flow_path(flow_paths *paths, uint32_t source, uint32_t destination, uint32_t label,
                      share_list *shares, weft_error *error);

/** The label of a job's message. Those between the stages of a pipeline use a connection. */
static inline uint32_t message_label(const struct job *job, uint32_t task)
{
    return job->tasks[task].parallelism == PARALLEL_NONE ? task + 1 : 0;
}

void flow_paths_clear(flow_paths *paths);

#endif
