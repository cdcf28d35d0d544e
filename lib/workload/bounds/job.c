/* The least time of a job is the greater of two. All that its tasks send across a region's border
 * shares that border's bandwidth. And along any chain of tasks that wait for each other, each takes
 * its own least time. */
#include "base/error.h"
#include "base/search.h"
#include "workload/bounds/cuts.h"

#include <math.h>

/* The collectives with one group, operation and root. A bound is linear in the bytes, so they are
 * bounded once, as one. */
struct like_collectives {
    uint32_t group, operation, root;
    double bytes;
    struct collective_limits limits;
};

struct job_search {
    const struct job *job;
    struct cut_search cuts;
    struct like_collectives *kinds;
    size_t kind_count;
};

static int compare_kinds(const void *left, const void *right)
{
    const struct like_collectives *a = left, *b = right;
    ORDER_BY(a->group, b->group);
    ORDER_BY(a->operation, b->operation);
    return THREE_WAY(a->root, b->root);
}

static struct like_collectives kind_key(const struct task *task)
{
    return (struct like_collectives){task->group, task->operation,
                                     collective_has_root(task->operation) ? task->source : 0};
}

static struct like_collectives *kind_of(const struct job_search *search, const struct task *task)
{
    struct like_collectives key = kind_key(task);
    return search->kinds +
           lower_bound(&key, search->kinds, search->kind_count, sizeof key, compare_kinds);
}

static weft_status bound_collectives(struct job_search *search, pool *owner, weft_error *error)
{
    const struct job *job = search->job;
    size_t count = 0;
    for (uint32_t t = 0; t < job->task_count; t++)
        count += job->tasks[t].kind == TASK_COLLECTIVE;
    search->kinds = pool_new(owner, struct like_collectives, count);
    uint32_t *vertices = pool_new(owner, uint32_t, job->ranks);
    if (owner->failed)
        return weft_out_of_memory(error);
    for (uint32_t t = 0, k = 0; t < job->task_count; t++) {
        if (job->tasks[t].kind == TASK_COLLECTIVE)
            search->kinds[k++] = kind_key(&job->tasks[t]);
    }
    search->kind_count = sort_distinct(search->kinds, count, sizeof *search->kinds, compare_kinds);
    for (const struct task *task = job->tasks; task < job->tasks + job->task_count; task++) {
        if (task->kind == TASK_COLLECTIVE)
            kind_of(search, task)->bytes += task->bytes * task->repeats;
    }
    for (size_t k = 0; k < search->kind_count; k++) {
        struct like_collectives *kind = &search->kinds[k];
        struct collective_call call = {kind->operation,           vertices,    0,
                                       job->vertices[kind->root], kind->bytes, search->kind_count};
        FOR_EACH_ADJACENT (rank, &job->groups, kind->group)
            vertices[call.members++] = job->vertices[*rank];
        TRY(cut_search_collective(&search->cuts, &call, &kind->limits, error));
    }
    return WEFT_OK;
}

/* The borders between a message's ends limit it. If `counted`, it joins their sums. */
static struct forcing_cut bound_message(struct job_search *search, const struct task *task,
                                        bool counted)
{
    const struct regions *regions = search->cuts.regions;
    struct forcing_cut best = {0};
    for (uint32_t l = 0; l < regions->layer_count; l++) {
        const struct region_layer *layer = &regions->layers[l];
        uint32_t ends[2] = {layer->region[search->job->vertices[task->source]],
                            layer->region[search->job->vertices[task->destination]]};
        for (int inward = 0; inward < 2 && ends[0] != ends[1]; inward++) {
            cut_offer_border(layer, ends[inward], inward, task->bytes, &best);
            search->cuts.bytes[l][inward][ends[inward]] += counted ? task->bytes : 0;
        }
    }
    return best;
}

/* A computation has a time and no cut. */
static struct collective_limits bound_task(struct job_search *search, const struct task *task,
                                           bool counted)
{
    if (task->kind != TASK_COLLECTIVE) {
        struct forcing_cut own = task->kind == TASK_MESSAGE ? bound_message(search, task, counted)
                                                            : (struct forcing_cut){task->seconds};
        return (struct collective_limits){own, .endpoint_sum_seconds = own.seconds};
    }
    const struct like_collectives *kind = kind_of(search, task);
    if (!(task->bytes > 0))
        return (struct collective_limits){0};
    struct collective_limits limits = kind->limits;
    double part = task->bytes * task->repeats / kind->bytes;
    limits.forcing.seconds *= part;
    limits.forcing.cut.bytes *= part;
    limits.endpoint_sum_seconds *= part;
    return limits;
}

/* The longest chain up to some moment. */
struct chain {
    double seconds, endpoint_sum_seconds;
    double transfer_seconds; /* of its longest transfer, which is this task: */
    uint32_t transfer;
};

static void keep_longer(struct chain *kept, struct chain other)
{
    other.endpoint_sum_seconds = kept->endpoint_sum_seconds =
        fmax(kept->endpoint_sum_seconds, other.endpoint_sum_seconds);
    if (other.seconds > kept->seconds)
        *kept = other;
}

/* Takes the tasks in an order in which each follows those that it waits for. */
static weft_status find_longest_chain(struct job_search *search, struct chain *longest,
                                      weft_error *error)
{
    const struct job *job = search->job;
    g_auto(pool) scratch = {0};
    struct chain *before = pool_new(&scratch, struct chain, job->task_count);
    uint32_t *waits = pool_new(&scratch, uint32_t, job->task_count);
    uint32_t *queue = pool_new(&scratch, uint32_t, job->task_count), count = 0;
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t t = 0; t < job->task_count; t++) {
        before[t].seconds = before[t].endpoint_sum_seconds = job->tasks[t].start_seconds;
        FOR_EACH_ADJACENT (waiter, &job->waiters, t)
            waits[*waiter]++;
    }
    for (uint32_t t = 0; t < job->task_count; t++) {
        if (!waits[t])
            queue[count++] = t;
    }
    for (uint32_t head = 0; head < count; head++) {
        uint32_t t = queue[head];
        struct collective_limits own = bound_task(search, &job->tasks[t], true);
        struct chain chain = before[t];
        chain.seconds += own.forcing.seconds;
        chain.endpoint_sum_seconds += own.endpoint_sum_seconds;
        if (job->tasks[t].kind != TASK_COMPUTE && own.forcing.seconds > chain.transfer_seconds) {
            chain.transfer_seconds = own.forcing.seconds;
            chain.transfer = t;
        }
        keep_longer(longest, chain);
        FOR_EACH_ADJACENT (waiter, &job->waiters, t) {
            keep_longer(&before[*waiter], chain);
            if (!--waits[*waiter])
                queue[count++] = *waiter;
        }
    }
    return WEFT_OK;
}

static struct forcing_cut busiest_border(const struct job_search *search)
{
    const struct regions *regions = search->cuts.regions;
    struct forcing_cut best = {0};
    for (size_t k = 0; k < search->kind_count; k++) {
        if (search->kinds[k].limits.forcing.seconds > best.seconds)
            best = search->kinds[k].limits.forcing;
    }
    for (uint32_t i = 0; i < 2 * regions->layer_count; i++) {
        for (uint32_t region = 0; region < regions->network->vertex_count; region++)
            cut_offer_border(&regions->layers[i / 2], region, i % 2,
                             search->cuts.bytes[i / 2][i % 2][region], &best);
    }
    return best;
}

weft_status job_bound(const struct regions *regions, const struct job *job,
                      const weft_context *context, struct time_bound *bound, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct job_search search = {job};
    struct chain chain = {0};
    if (!cut_search_init(&search.cuts, regions, job->vertices, job->ranks, context, &scratch))
        return weft_out_of_memory(error);
    TRY(bound_collectives(&search, &scratch, error));
    TRY(find_longest_chain(&search, &chain, error));
    struct forcing_cut forcing = busiest_border(&search);
    *bound = (struct time_bound){forcing.seconds, forcing.seconds > 0 ? BOUND_CUT : BOUND_NONE};
    if (chain.seconds > forcing.seconds * (1 + 1e-12)) {
        *bound = (struct time_bound){chain.seconds, BOUND_CHAIN};
        forcing = chain.transfer_seconds > 0
                      ? bound_task(&search, &job->tasks[chain.transfer], false).forcing
                      : (struct forcing_cut){0};
    }
    cut_describe(&search.cuts, &forcing);
    bound->cut = forcing.cut;
    bound->tightest = job->task_count == 1 && search.kind_count && search.kinds->limits.tightest;
    bound->endpoint_sum_seconds = fmax(bound->seconds, chain.endpoint_sum_seconds);
    return WEFT_OK;
}
