/* The files that give jobs, and their placement. */
#ifndef WEFT_FORMATS_WORKLOADS_FILES_H
#define WEFT_FORMATS_WORKLOADS_FILES_H

#include "formats/csv/csv.h"
#include "workload/jobs/builder.h"
#include "workload/jobs/placement.h"

/* Far beyond any real job, and small enough that no sum of them overflows. */
#define MOST_BYTES 1e18
#define MOST_NS 1e18

/** What a file of flows says of its endpoints. */
struct flow_endpoints {
    bool are_numbers;   /* none is given by name, so they may be taken as ranks */
    weft_error failure; /* about the first that has failed, unless its status is WEFT_OK */
};

/** Reads a CSV file of flows. The job's ranks are the endpoints that it uses, in order. */
weft_status flows_read(const char *path, const weft_network *network, const weft_context *context,
                       struct job *job, struct flow_endpoints *endpoints, weft_error *error);

/** Whether the word is one of a set of Chakra traces, or their prefix. */
bool chakra_is_trace(const char *word);

/** Reads the whole set. The job is not placed. */
weft_status chakra_read(const char *word, const weft_context *context, struct job *job,
                        weft_error *error);

/** Reads distinct working endpoints. If the file has a column of jobs, there must be `jobs` of
 * them, which fill as many `lists`, and `by_job` is set. Otherwise all go in the first list. */
weft_status placement_read(const char *path, const weft_network *network,
                           const weft_context *context, size_t jobs, endpoint_list *lists,
                           bool *by_job, weft_error *error);

/** As csv_endpoint(), with an error in terms of ranks for a number that is too high. */
weft_status csv_rank_endpoint(const csv_reader *reader, size_t column, const weft_network *network,
                              uint32_t *vertex, weft_error *error);

/** "a waits for b, which waits for a", with the middle of a long cycle left out. The caller frees
 * it. */
char *cycle_describe(const wait_cycle *cycle, const char *const *names);

#endif
