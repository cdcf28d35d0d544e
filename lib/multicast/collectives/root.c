/* The root of least depth, exactly.
 *
 * A search from a member bounds every router's depth from below. So take the router with the least
 * bound, measure it, and search from its farthest member, until no bound is below the best depth.
 * Where all routers are alike that removes few at a time, so after some rounds the bounds are made
 * exact by searching from all members, 64 at once. */
#include "base/context.h"
#include "base/error.h"
#include "multicast/collectives/search.h"

#include <string.h>

enum {
    SINGLE_ROUNDS = 24,
    BATCH = 64,
};

/* All by vertex. */
struct root_search {
    uint32_t *bounds; /* WEFT_NONE for what cannot be the root */
    uint32_t *levels, *queue, *next_queue;
    uint64_t *seen, *fresh, *next_fresh; /* a bit for each member in the batch */
};

/* The depth of a root, which is WEFT_NONE if `farthest` is out of reach. */
static uint32_t measure(const struct tree_task *task, struct root_search *search, uint32_t root,
                        uint32_t *farthest)
{
    uint32_t *levels = search->levels, count = 1;
    memset(levels, 0xff, task->network->vertex_count * sizeof *levels);
    levels[search->queue[0] = root] = 0;
    for (uint32_t at = 0; at < count; at++) {
        struct channel_fan fan = fan_below(task, search->queue[at]);
        for (uint32_t i = 0; i < fan.count; i++) {
            uint32_t lower = lower_end(task, fan_channel(fan, i));
            if (levels[lower] != WEFT_NONE)
                continue;
            bool forwards = is_router(task->network, lower);
            levels[lower] = levels[search->queue[at]] + forwards;
            if (forwards)
                search->queue[count++] = lower;
        }
    }
    *farthest = task->member_count ? task->members[0] : root;
    for (size_t m = 1; m < task->member_count; m++) {
        if (levels[task->members[m]] > levels[*farthest])
            *farthest = task->members[m];
    }
    return levels[*farthest];
}

static void reach(struct root_search *search, uint32_t router, uint64_t members, uint32_t *count)
{
    members &= ~search->seen[router];
    if (!members)
        return;
    if (!search->next_fresh[router])
        search->next_queue[(*count)++] = router;
    search->next_fresh[router] |= members;
    search->seen[router] |= members;
}

static void reach_above(const struct tree_task *task, struct root_search *search, uint32_t vertex,
                        uint64_t members, uint32_t *count)
{
    struct channel_fan fan = fan_above(task, vertex);
    for (uint32_t i = 0; i < fan.count; i++) {
        uint32_t upper = upper_end(task, fan_channel(fan, i));
        if (is_router(task->network, upper))
            reach(search, upper, members, count);
    }
}

/* Rules out the routers that some member of the batch is not joined to and, if `bounding`, raises
 * the others' bounds to their distance from it. */
static void probe(const struct tree_task *task, struct root_search *search, const uint32_t *batch,
                  unsigned size, bool bounding)
{
    uint32_t vertices = task->network->vertex_count, count = 0;
    memset(search->seen, 0, vertices * sizeof *search->seen);
    for (unsigned i = 0; i < size; i++) {
        if (is_router(task->network, batch[i]))
            reach(search, batch[i], UINT64_C(1) << i, &count);
        else
            reach_above(task, search, batch[i], UINT64_C(1) << i, &count);
    }
    for (uint32_t level = 0; count; level++) {
        uint32_t reached = count;
        for (uint32_t i = 0; i < reached; i++) {
            uint32_t router = search->queue[i] = search->next_queue[i];
            search->fresh[router] = search->next_fresh[router];
            search->next_fresh[router] = 0;
            if (bounding)
                search->bounds[router] = MAX(search->bounds[router], level);
        }
        count = 0;
        for (uint32_t i = 0; i < reached; i++)
            reach_above(task, search, search->queue[i], search->fresh[search->queue[i]], &count);
    }
    for (uint32_t v = 0; v < vertices; v++) {
        if (search->seen[v] != UINT64_MAX >> (BATCH - size))
            search->bounds[v] = WEFT_NONE;
    }
}

/* A host with one link is as far from everything as its router, which so stands for many. */
static uint32_t representative(const struct tree_task *task, uint32_t member)
{
    struct channel_fan fan = fan_above(task, member);
    if (is_router(task->network, member) || fan.count != 1)
        return member;
    uint32_t upper = upper_end(task, fan_channel(fan, 0));
    return is_router(task->network, upper) ? upper : member;
}

static weft_status probe_all(const struct tree_task *task, struct root_search *search,
                             weft_error *error)
{
    uint32_t batch[BATCH], *taken = search->levels;
    unsigned size = 0;
    memset(taken, 0, task->network->vertex_count * sizeof *taken);
    for (size_t m = 0; m < task->member_count; m++) {
        uint32_t vertex = representative(task, task->members[m]);
        if (!taken[vertex]++)
            batch[size++] = vertex;
        if (!size || (size < BATCH && m + 1 < task->member_count))
            continue;
        probe(task, search, batch, size, true);
        size = 0;
        if (!context_progress(task->context, "choosing a root", (double)m / task->member_count))
            return weft_interrupted(error);
    }
    return WEFT_OK;
}

static uint32_t least_bounded(const struct root_search *search, uint32_t vertices)
{
    uint32_t least = 0;
    for (uint32_t v = 1; v < vertices; v++) {
        if (search->bounds[v] < search->bounds[least])
            least = v;
    }
    return least;
}

weft_status collective_find_root(const struct tree_task *task, const struct tree_task *back,
                                 const bool *candidates, uint32_t *root, uint32_t *depth,
                                 weft_error *error)
{
    const weft_network *network = task->network;
    uint32_t vertices = network->vertex_count;
    g_auto(pool) scratch = {0};
    struct root_search search = {
        .bounds = pool_new(&scratch, uint32_t, vertices),
        .levels = pool_new(&scratch, uint32_t, vertices),
        .queue = pool_new(&scratch, uint32_t, vertices),
        .next_queue = pool_new(&scratch, uint32_t, vertices),
        .seen = pool_new(&scratch, uint64_t, vertices),
        .fresh = pool_new(&scratch, uint64_t, vertices),
        .next_fresh = pool_new(&scratch, uint64_t, vertices),
    };
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < vertices; v++)
        search.bounds[v] = is_router(network, v) && (!candidates || candidates[v]) ? 0 : WEFT_NONE;
    /* The last router to be measured, and its farthest member. */
    uint32_t tried = WEFT_NONE, farthest = task->members[0];
    *root = *depth = WEFT_NONE;
    for (unsigned round = 0;; round++) {
        if (round == SINGLE_ROUNDS)
            TRY(probe_all(task, &search, error));
        uint32_t router = least_bounded(&search, vertices);
        if (search.bounds[router] >= *depth)
            break;
        tried = router;
        if (measure(back, &search, router, &farthest) == WEFT_NONE) {
            probe(back, &search, &farthest, 1, false);
            continue;
        }
        uint32_t measured = measure(task, &search, router, &farthest);
        *root = measured < *depth ? router : *root;
        *depth = MIN(*depth, measured);
        probe(task, &search, &farthest, 1, true);
    }
    if (*root != WEFT_NONE)
        return WEFT_OK;
    if (tried == WEFT_NONE)
        return weft_fail(error, WEFT_INFEASIBLE, "the members have no router to combine in");
    return weft_fail(error, WEFT_INFEASIBLE,
                     "%s joins all the members: '%s' is cut off from '%s', for one" REMEDY
                     "--members or --fail leaves an endpoint out",
                     candidates ? "no tree at this root or source" : "no router",
                     weft_vertex_name(network, farthest), weft_vertex_name(network, tried));
}
