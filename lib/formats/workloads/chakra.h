/* Chakra execution traces, as the schema et_def.proto of MLCommons defines them. */
#ifndef WEFT_FORMATS_WORKLOADS_CHAKRA_H
#define WEFT_FORMATS_WORKLOADS_CHAKRA_H

#include "base/names.h"
#include "formats/workloads/files.h"

#include <inttypes.h>

enum node_type {
    NODE_METADATA = 1,
    NODE_COMPUTE = 4,
    NODE_SEND,
    NODE_RECEIVE,
    NODE_COLLECTIVE,
};

/** The attributes that are whole numbers. */
enum node_value {
    COMM_TYPE,
    COMM_SIZE,
    COMM_SRC,
    COMM_DST,
    COMM_TAG,
    IS_CPU_OP,
    NUM_OPS,
    RF_ID,
    NODE_VALUES,
};

struct trace_node {
    uint64_t id, microseconds;
    int64_t values[COMM_TAG + 1];
    uint32_t first_dependency, dependency_count;
    uint32_t rank;
    uint32_t group; /* the number of its pg_name, or WEFT_NONE */
    uint8_t type;   /* NODE_COMPUTE or later */
    uint8_t given;  /* a bit for each node_value */
};

struct trace_dependency {
    uint64_t id; /* as the file has it; after trace_read_rank(), a place in the trace's nodes */
    bool is_control;
};

/** Start it as {0}, with `context`, `paths` and `ranks`. */
typedef struct chakra_trace {
    const weft_context *context;
    GPtrArray *paths; /* by rank */
    uint32_t ranks;
    VECTOR(struct trace_node) nodes; /* by rank, and then id */
    VECTOR(struct trace_dependency) dependencies;
    name_table groups;
    VECTOR(uint32_t) group_sizes; /* as metadata states them; 0 where it does not */
    size_t untimed;               /* computations that have a count of operations and no duration */
} chakra_trace;

/** Appends the nodes of one rank's file. */
weft_status trace_read_rank(chakra_trace *trace, uint32_t rank, weft_error *error);

/** Gives each node its task, which for a collective is that of all its members, and makes each
 * receive wait for its message. */
weft_status trace_make_tasks(const chakra_trace *trace, job_builder *builder, uint32_t *task_of,
                             weft_error *error);

static inline bool node_has(const struct trace_node *node, enum node_value value)
{
    return node->given >> value & 1;
}

/** Bad input in a node. A binary file has no lines, so the node's id is the place. */
#define node_fail(trace, node, error, ...)                                                         \
    (error_set(error, WEFT_INVALID, __VA_ARGS__),                                                  \
     error_prefix(error, "node %" PRIu64 ": ", (node)->id),                                        \
     error_locate(error, (trace)->paths->pdata[(node)->rank], 0, 0), WEFT_INVALID)

#endif
