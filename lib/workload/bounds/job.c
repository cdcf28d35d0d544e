/* The least time of a job is the greater of two. Along any chain of tasks that wait for each other,
 * each takes its own least time. And all transfers that cannot start before some moment share the
 * bandwidth of a region's border from then on. */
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
    uint32_t *members; /* scratch, by rank */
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

static struct collective_call call_of(const struct job_search *search, struct like_collectives kind,
                                      double bytes)
{
    const struct job *job = search->job;
    struct collective_call call = {kind.operation,           search->members, 0,
                                   job->vertices[kind.root], bytes,           search->kind_count};
    FOR_EACH_ADJACENT (rank, &job->groups, kind.group)
        search->members[call.members++] = job->vertices[*rank];
    return call;
}

static weft_status bound_collectives(struct job_search *search, pool *owner, weft_error *error)
{
    const struct job *job = search->job;
    size_t count = 0;
    for (uint32_t t = 0; t < job->task_count; t++)
        count += job->tasks[t].kind == TASK_COLLECTIVE;
    search->kinds = pool_new(owner, struct like_collectives, count);
    search->members = pool_new(owner, uint32_t, job->ranks);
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
        struct collective_call call = call_of(search, *kind, kind->bytes);
        TRY(cut_search_collective(&search->cuts, &call, &kind->limits, error));
    }
    return WEFT_OK;
}

static void visit_borders(const struct job_search *search, const struct task *task,
                          border_visitor *visit, void *data)
{
    const struct region_map *regions = search->cuts.regions;
    if (task->kind == TASK_COLLECTIVE) {
        struct collective_call call = call_of(search, kind_key(task), task->bytes * task->repeats);
        cut_visit_borders(&search->cuts, &call, visit, data);
    }
    for (uint32_t layer = 0; task->kind == TASK_MESSAGE && layer < regions->layer_count; layer++) {
        uint32_t from = regions->layers[layer].region[search->job->vertices[task->source]];
        uint32_t to = regions->layers[layer].region[search->job->vertices[task->destination]];
        if (from != to) {
            visit(data, layer, from, false, task->bytes);
            visit(data, layer, to, true, task->bytes);
        }
    }
}

struct border_loads {
    const struct region_map *regions;
    double *bytes; /* by layer, region and direction: of earlier tasks; NULL to judge one alone */
    double start_seconds;
    struct forcing_cut best;
};

static void load_border(void *data, uint32_t layer, uint32_t region, bool inward, double bytes)
{
    struct border_loads *loads = data;
    size_t border = ((size_t)layer * loads->regions->network->vertex_count + region) * 2 + inward;
    if (loads->bytes)
        bytes = loads->bytes[border] += bytes;
    cut_offer_border(&loads->regions->layers[layer], region, inward, bytes, loads->start_seconds,
                     &loads->best);
}

/* A computation has a time and no cut. */
static struct collective_limits bound_task(const struct job_search *search, const struct task *task)
{
    if (task->kind != TASK_COLLECTIVE) {
        struct border_loads own = {search->cuts.regions};
        own.best.seconds = task->kind == TASK_COMPUTE ? task->seconds : 0;
        visit_borders(search, task, load_border, &own);
        return (struct collective_limits){own.best, .endpoint_sum_seconds = own.best.seconds};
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

struct earliest_start {
    double seconds;
    uint32_t task;
};

/* Takes the tasks in an order in which each follows those that it waits for. */
static weft_status find_longest_chain(const struct job_search *search, struct chain *longest,
                                      struct earliest_start *starts, weft_error *error)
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
        struct collective_limits own = bound_task(search, &job->tasks[t]);
        struct chain chain = before[t];
        starts[t] = (struct earliest_start){chain.seconds, t};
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

static int compare_latest_first(const void *left, const void *right)
{
    const struct earliest_start *a = left, *b = right;
    ORDER_BY(b->seconds, a->seconds);
    return THREE_WAY(a->task, b->task);
}

/* Adds the tasks to the borders' loads from the latest back, which tries every moment. */
static weft_status find_busiest_border(const struct job_search *search,
                                       struct earliest_start *starts, struct forcing_cut *busiest,
                                       weft_error *error)
{
    const struct region_map *regions = search->cuts.regions;
    size_t borders = (size_t)regions->layer_count * regions->network->vertex_count * 2;
    g_autofree double *bytes = g_try_new0(double, borders);
    if (!bytes)
        return weft_out_of_memory(error);
    struct border_loads loads = {regions, bytes};
    for (size_t k = 0; k < search->kind_count; k++) {
        if (search->kinds[k].limits.forcing.seconds > loads.best.seconds)
            loads.best = search->kinds[k].limits.forcing;
    }
    qsort(starts, search->job->task_count, sizeof *starts, compare_latest_first);
    for (uint32_t i = 0; i < search->job->task_count; i++) {
        loads.start_seconds = starts[i].seconds;
        visit_borders(search, &search->job->tasks[starts[i].task], load_border, &loads);
    }
    *busiest = loads.best;
    return WEFT_OK;
}

weft_status job_bound(const struct region_map *regions, const struct job *job,
                      const weft_context *context, struct time_bound *bound, weft_error *error)
{
    g_auto(pool) scratch = {0};
    struct job_search search = {job};
    struct chain chain = {0};
    struct earliest_start *starts = pool_new(&scratch, struct earliest_start, job->task_count);
    if (!starts ||
        !cut_search_init(&search.cuts, regions, job->vertices, job->ranks, context, &scratch))
        return weft_out_of_memory(error);
    TRY(bound_collectives(&search, &scratch, error));
    TRY(find_longest_chain(&search, &chain, starts, error));
    struct forcing_cut forcing;
    TRY(find_busiest_border(&search, starts, &forcing, error));
    bool waits = forcing.seconds > seconds_to_send(forcing.cut.bytes, forcing.cut.gbps);
    *bound = (struct time_bound){forcing.seconds, waits                 ? BOUND_CHAIN
                                                  : forcing.seconds > 0 ? BOUND_CUT
                                                                        : BOUND_NONE};
    if (chain.seconds > forcing.seconds * (1 + 1e-12)) {
        *bound = (struct time_bound){chain.seconds, BOUND_CHAIN};
        forcing = chain.transfer_seconds > 0
                      ? bound_task(&search, &job->tasks[chain.transfer]).forcing
                      : (struct forcing_cut){0};
    }
    cut_describe(&search.cuts, &forcing);
    bound->cut = forcing.cut;
    bound->tightest = job->task_count == 1 && search.kind_count && search.kinds->limits.tightest;
    bound->endpoint_sum_seconds = fmax(bound->seconds, chain.endpoint_sum_seconds);
    return WEFT_OK;
}
