/* Giving each rank of a job an endpoint. */
#ifndef WEFT_WORKLOAD_JOBS_PLACEMENT_H
#define WEFT_WORKLOAD_JOBS_PLACEMENT_H

#include "workload/job.h"

/** Endpoints, as vertices, in the order in which ranks take them. */
typedef VECTOR(uint32_t) endpoint_list;

/** The working endpoints, by number. Where the network is in pieces, only those that can reach all
 * of the piece that has most, with a warning. About O(V + E). */
weft_status placement_list(const weft_network *network, const weft_context *context,
                           endpoint_list *endpoints, weft_error *error);

/** Moves to the end of the list the endpoints of servers that have fewer on it than the fullest.
 * `whole` is how many stay before them. */
weft_status placement_prefer_whole_servers(const weft_network *network, endpoint_list *endpoints,
                                           size_t *whole, weft_error *error);

/** Warns if a placed job uses servers, and some group of its tensor parallelism is not in one. */
weft_status placement_check_tensor_groups(const weft_network *network, const struct job *job,
                                          const weft_context *context, weft_error *error);

/** A uniformly random order, which the context's seed defines in every release. */
void placement_shuffle(endpoint_list *endpoints, const weft_context *context);

/** Gives the job the first of the endpoints, which must be enough, and takes them off the list. */
weft_status placement_take(endpoint_list *endpoints, struct job *job, weft_error *error);

/** Takes the endpoints away from a job of messages that has them. The ranks become those endpoints'
 * numbers, so that the job can be placed like any other. */
void placement_release(const weft_network *network, struct job *job);

#endif
