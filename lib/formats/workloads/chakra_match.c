/* Joining the ranks' traces. The k-th send from one rank to another with some tag meets the k-th
 * such receive, and the k-th collectives of a group's members are one. */
#include "base/context.h"
#include "base/heap.h"
#include "base/search.h"
#include "formats/workloads/chakra.h"
#include "workload/schedule.h"

/* By comm_type. */
static const enum collective_operation operations[] = {
    ALLREDUCE, REDUCE,   ALLGATHER,      GATHER,         SCATTER,
    BROADCAST, ALLTOALL, REDUCE_SCATTER, REDUCE_SCATTER, BARRIER,
};

/** A node that communicates. Those with the same key are matched with each other. */
struct event {
    int64_t key[3]; /* source, destination and tag; or -1 and the group */
    uint32_t side;  /* whether it receives; or a collective's rank */
    uint32_t turn;  /* in its rank's order */
    const struct trace_node *node;
};

struct matcher {
    const chakra_trace *trace;
    job_builder *builder;
    uint32_t *task_of;
    uint32_t *members; /* of the group in hand */
    size_t lonely, uneven;
};

/* Nodes go by id, except that each comes after those that it depends on. Filling the order from its
 * end moves only those dependencies, so ranks with the same ids agree. A cycle's nodes stay first.
 */
static weft_status order_nodes(const chakra_trace *trace, uint32_t *turns, weft_error *error)
{
    g_auto(pool) scratch = {0};
    uint32_t count = trace->nodes.count, *waiters = pool_new(&scratch, uint32_t, count);
    struct heap ready = {pool_new(&scratch, struct heap_entry, count + 1)};
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (const struct trace_node *node = trace->nodes.items; node < trace->nodes.items + count;
         node++) {
        for (uint32_t d = 0; d < node->dependency_count; d++)
            waiters[trace->dependencies.items[node->first_dependency + d].id]++;
    }
    for (uint32_t n = 0; n < count; n++) {
        if (!waiters[n])
            heap_push(&ready, -(double)n, n);
    }
    while (ready.count) {
        uint32_t n = heap_pop(&ready).item;
        const struct trace_node *node = &trace->nodes.items[n];
        turns[n] = count--;
        for (uint32_t d = 0; d < node->dependency_count; d++) {
            uint32_t awaited = trace->dependencies.items[node->first_dependency + d].id;
            if (!--waiters[awaited])
                heap_push(&ready, -(double)awaited, awaited);
        }
    }
    return WEFT_OK;
}

static weft_status check_rank(const chakra_trace *trace, const struct trace_node *node,
                              enum node_value which, weft_error *error)
{
    const char *name = which == COMM_SRC ? "comm_src" : "comm_dst";
    if (!node_has(node, which))
        return node_fail(trace, node, error, "%s is missing", name);
    if (node->values[which] < 0 || node->values[which] >= trace->ranks)
        return node_fail(trace, node, error,
                         "%s is the unknown rank %" PRId64 "; there are files for ranks 0 to %u",
                         name, node->values[which], trace->ranks - 1);
    return WEFT_OK;
}

static weft_status make_event(const chakra_trace *trace, const struct trace_node *node,
                              struct event *event, weft_error *error)
{
    const int64_t *values = node->values;
    bool is_sized = node->type == NODE_SEND;
    if (node->type == NODE_COLLECTIVE) {
        if (!node_has(node, COMM_TYPE))
            return node_fail(trace, node, error, "comm_type is missing");
        if ((uint64_t)values[COMM_TYPE] >= G_N_ELEMENTS(operations))
            return node_fail(trace, node, error, "unknown comm_type %" PRId64, values[COMM_TYPE]);
        is_sized = operations[values[COMM_TYPE]] != BARRIER;
        *event = (struct event){{-1, node->group}, node->rank, .node = node};
    } else {
        bool receives = node->type == NODE_RECEIVE;
        enum node_value own = receives ? COMM_DST : COMM_SRC,
                        other = receives ? COMM_SRC : COMM_DST;
        TRY(check_rank(trace, node, other, error));
        if (node_has(node, own) && values[own] != node->rank)
            return node_fail(trace, node, error,
                             "%s is %" PRId64 ", but this is the file of rank %u",
                             receives ? "comm_dst" : "comm_src", values[own], node->rank);
        *event = (struct event){{receives ? values[other] : node->rank,
                                 receives ? node->rank : values[other], values[COMM_TAG]},
                                receives,
                                .node = node};
    }
    if (is_sized && !node_has(node, COMM_SIZE))
        return node_fail(trace, node, error, "comm_size is missing");
    if (values[COMM_SIZE] < 0 || (double)values[COMM_SIZE] > MOST_BYTES)
        return node_fail(trace, node, error, "comm_size must be from 0 to 1e18, not %" PRId64,
                         values[COMM_SIZE]);
    return WEFT_OK;
}

static int compare_keys(const struct event *a, const struct event *b)
{
    ORDER_BY(a->key[0], b->key[0]);
    ORDER_BY(a->key[1], b->key[1]);
    return THREE_WAY(a->key[2], b->key[2]);
}

static int compare_events(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    if (compare_keys(a, b))
        return compare_keys(a, b);
    ORDER_BY(a->side, b->side);
    ORDER_BY(a->turn, b->turn);
    return THREE_WAY(a->node, b->node);
}

static uint32_t *task_place(const struct matcher *matcher, const struct trace_node *node)
{
    return &matcher->task_of[node - matcher->trace->nodes.items];
}

/** How many events from the first on have its side. */
static size_t count_side(const struct event *events, const struct event *end)
{
    const struct event *event = events;
    while (event < end && event->side == events->side)
        event++;
    return event - events;
}

/* A send does not wait for its receive: traces of rings have every rank send first. */
static weft_status match_messages(const struct matcher *matcher, const struct event *events,
                                  size_t count, weft_error *error)
{
    const chakra_trace *trace = matcher->trace;
    size_t sends = events->side ? 0 : count_side(events, events + count), receives = count - sends;
    if (sends > receives)
        return node_fail(trace, events[receives].node, error,
                         "unmatched send: rank %" PRId64
                         " has no receive for it, with tag %" PRId64,
                         events->key[1], events->key[2]);
    if (sends < receives)
        return node_fail(trace, events[2 * sends].node, error,
                         "unmatched receive: rank %" PRId64
                         " has no send for it, with tag %" PRId64,
                         events->key[0], events->key[2]);
    for (size_t i = 0; i < sends; i++) {
        const struct trace_node *send = events[i].node, *receive = events[sends + i].node;
        int64_t bytes = send->values[COMM_SIZE];
        if (node_has(receive, COMM_SIZE) && receive->values[COMM_SIZE] != bytes)
            return node_fail(trace, receive, error,
                             "it receives %" PRId64 " bytes, but node %" PRIu64
                             " of rank %u sends %" PRId64,
                             receive->values[COMM_SIZE], send->id, send->rank, bytes);
        *task_place(matcher, send) = job_add_task(
            matcher->builder, (struct task){TASK_MESSAGE, .source = send->rank,
                                            .destination = receive->rank, .bytes = (double)bytes});
        *task_place(matcher, receive) =
            job_add_task(matcher->builder, (struct task){TASK_COMPUTE, .source = receive->rank});
        job_add_wait(matcher->builder, *task_place(matcher, receive), *task_place(matcher, send));
    }
    return WEFT_OK;
}

static weft_status read_root(const struct matcher *matcher, const struct trace_node *node,
                             uint32_t members, struct task *task, bool *is_stated,
                             weft_error *error)
{
    enum node_value which =
        task->operation == BROADCAST || task->operation == SCATTER ? COMM_SRC : COMM_DST;
    if (!collective_has_root(task->operation) || !node_has(node, which))
        return WEFT_OK;
    TRY(check_rank(matcher->trace, node, which, error));
    uint32_t root = node->values[which];
    if (*is_stated && root != task->source)
        return node_fail(matcher->trace, node, error,
                         "mismatched collective: its root is rank %u, and another rank's is %u",
                         root, task->source);
    if (!bsearch(&root, matcher->members, members, sizeof root, compare_uint32))
        return node_fail(matcher->trace, node, error, "its root, rank %u, is not in its group",
                         root);
    task->source = root;
    *is_stated = true;
    return WEFT_OK;
}

/** The members' events are `stride` apart. */
static weft_status match_collective(struct matcher *matcher, const struct event *events,
                                    size_t stride, uint32_t members, uint32_t group,
                                    weft_error *error)
{
    const struct trace_node *first = events->node;
    struct task task = {TASK_COLLECTIVE, operations[first->values[COMM_TYPE]],
                        .source = first->rank, .group = group};
    bool has_root = false, is_uneven = false;
    for (uint32_t m = 0; m < members; m++) {
        const struct trace_node *node = events[m * stride].node;
        enum collective_operation operation = operations[node->values[COMM_TYPE]];
        bool differs = operation != BARRIER && node->values[COMM_SIZE] != first->values[COMM_SIZE];
        if (operation != task.operation || (differs && operation != ALLTOALL))
            return node_fail(matcher->trace, node, error,
                             "mismatched collective: this is %s of %" PRId64
                             " bytes, but node %" PRIu64 " of rank %u is %s of %" PRId64,
                             collective_name(operation), node->values[COMM_SIZE], first->id,
                             first->rank, collective_name(task.operation),
                             first->values[COMM_SIZE]);
        is_uneven |= differs;
        TRY(read_root(matcher, node, members, &task, &has_root, error));
        task.bytes = MAX(task.bytes, (double)node->values[COMM_SIZE]);
        *task_place(matcher, node) = matcher->builder->tasks.count;
    }
    /* comm_size is a rank's input, which in a gather is only its share. */
    if (task.operation == ALLGATHER || task.operation == GATHER)
        task.bytes *= members;
    if (task.operation == BARRIER)
        task.bytes = 0;
    matcher->uneven += is_uneven;
    matcher->lonely += members == 1;
    job_add_task(matcher->builder,
                 members > 1 ? task : (struct task){TASK_COMPUTE, .source = first->rank});
    return WEFT_OK;
}

static weft_status refuse_missing(const struct matcher *matcher, const struct trace_node *node,
                                  uint32_t rank, weft_error *error)
{
    return node_fail(matcher->trace, node, error,
                     "unmatched collective: rank %u has no counterpart to this %s", rank,
                     collective_name(operations[node->values[COMM_TYPE]]));
}

/* A named group has the ranks that use its name, and the one with no name has all. */
static weft_status match_group(struct matcher *matcher, const struct event *events, size_t count,
                               weft_error *error)
{
    const chakra_trace *trace = matcher->trace;
    size_t each = count_side(events, events + count);
    uint32_t members = 0, name = events->node->group;
    for (const struct event *own = events; own < events + count; own += each) {
        size_t own_count = count_side(own, events + count);
        if (name == WEFT_NONE && own->side != members)
            return refuse_missing(matcher, own->node, members, error);
        if (own_count != each)
            return own_count > each
                       ? refuse_missing(matcher, own[each].node, events->side, error)
                       : refuse_missing(matcher, events[own_count].node, own->side, error);
        matcher->members[members++] = own->side;
    }
    if (name == WEFT_NONE && members < trace->ranks)
        return refuse_missing(matcher, events->node, members, error);
    if (name != WEFT_NONE && trace->group_sizes.items[name] &&
        trace->group_sizes.items[name] != members)
        return node_fail(trace, events->node, error,
                         "unmatched collective: process group '%s' has %u ranks, and %u use it",
                         names_at(&trace->groups, name), trace->group_sizes.items[name], members);
    uint32_t group = members > 1 ? job_add_group(matcher->builder, matcher->members, members) : 0;
    for (size_t i = 0; i < each; i++)
        TRY(match_collective(matcher, events + i, each, members, group, error));
    return WEFT_OK;
}

static weft_status match_events(struct matcher *matcher, struct event *events, size_t count,
                                weft_error *error)
{
    qsort(events, count, sizeof *events, compare_events);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !compare_keys(&events[first], &events[end]))
            end++;
        TRY(events[first].key[0] < 0 ? match_group(matcher, events + first, end - first, error)
                                     : match_messages(matcher, events + first, end - first, error));
    }
    const chakra_trace *trace = matcher->trace;
    const char *path = trace->paths->pdata[0];
    if (matcher->lonely)
        context_warn(trace->context, "%s: collectives that have one rank, and so take no time: %zu",
                     path, matcher->lonely);
    if (matcher->uneven)
        context_warn(trace->context,
                     "%s: all-to-alls whose ranks differ in size, each timed at its largest: %zu",
                     path, matcher->uneven);
    return WEFT_OK;
}

weft_status trace_make_tasks(const chakra_trace *trace, job_builder *builder, uint32_t *task_of,
                             weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct matcher matcher = {trace, builder, task_of, pool_new(&scratch, uint32_t, trace->ranks)};
    uint32_t *turns = pool_new(&scratch, uint32_t, trace->nodes.count);
    struct event *events = pool_new(&scratch, struct event, trace->nodes.count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    TRY(order_nodes(trace, turns, error));
    size_t count = 0;
    for (size_t n = 0; n < trace->nodes.count; n++) {
        const struct trace_node *node = &trace->nodes.items[n];
        if (node->type == NODE_COMPUTE) {
            task_of[n] =
                job_add_task(builder, (struct task){TASK_COMPUTE, .source = node->rank,
                                                    .on_host = node_has(node, IS_CPU_OP),
                                                    .seconds = (double)node->microseconds / 1e6});
            continue;
        }
        TRY(make_event(trace, node, &events[count], error));
        events[count++].turn = turns[n];
    }
    return match_events(&matcher, events, count, error);
}
