/* Binary and binomial trees, whose edges ride on paths.
 *
 * The places of the shape are the root and the routers that have members, in depth-first order of
 * the least-depth tree. In both shapes a subtree is a run of places, so most edges are short. */
#include "base/context.h"
#include "base/error.h"
#include "base/random.h"
#include "multicast/collectives/search.h"

#include <string.h>

struct reshaping {
    const struct tree_task *task;
    const unit_tree *old;
    unit_tree *tree;
    uint32_t count;
    uint32_t *old_units, *units, *parents; /* by place */
    uint32_t *ways;                        /* by vertex: the channel by which a search came */
    uint32_t *queue;
};

static void halve(uint32_t *parents, uint32_t parent, uint32_t first, uint32_t end)
{
    if (first == end)
        return;
    uint32_t middle = first + 1 + (end - first) / 2;
    parents[first] = parent;
    halve(parents, first, first + 1, middle);
    halve(parents, first, middle, end);
}

void shape_binary(uint32_t *parents, uint32_t count)
{
    halve(parents, WEFT_NONE, 0, count);
}

void shape_binomial(uint32_t *parents, uint32_t count)
{
    for (uint32_t place = 1; place < count; place++)
        parents[place] = place & (place - 1);
}

static void list_places(struct reshaping *work)
{
    uint32_t *stack = work->queue, height = 1;
    stack[0] = 0;
    while (height) {
        uint32_t index = stack[--height];
        const weft_collective_unit *unit = &work->old->items[index];
        bool is_place = index == 0;
        for (uint32_t i = unit->child_count; i--;) {
            if (work->old->items[unit->children[i]].is_member)
                is_place = true;
            else
                stack[height++] = unit->children[i];
        }
        if (is_place)
            work->old_units[work->count++] = index;
    }
}

/* Breadth first, until `bottom` has its way. Each search takes the ports from another `turn` on, so
 * that the paths spread over equal links. Returns how many vertices it queued. */
static uint32_t search(struct reshaping *work, uint32_t top, uint32_t bottom, uint32_t turn)
{
    const struct tree_task task = *work->task;
    uint32_t *queue = work->queue, *ways = work->ways, count = 1;
    queue[0] = top;
    for (uint32_t at = 0; at < count && ways[bottom] == WEFT_NONE; at++) {
        struct channel_fan fan = fan_below(&task, queue[at]);
        for (uint32_t i = 0; i < fan.count; i++) {
            uint32_t channel = fan_channel(fan, (i + turn) % fan.count);
            uint32_t lower = lower_end(&task, channel);
            if (ways[lower] == WEFT_NONE && lower != top && is_router(task.network, lower))
                ways[queue[count++] = lower] = channel;
        }
    }
    return count;
}

static weft_status lay_edge(struct reshaping *work, uint32_t place, uint32_t *path,
                            weft_error *error)
{
    const struct tree_task *task = work->task;
    uint32_t unit = work->units[work->parents[place]], length = 0;
    uint32_t top = work->tree->items[unit].vertex;
    uint32_t bottom = work->old->items[work->old_units[place]].vertex;
    uint32_t queued = search(work, top, bottom, random_next(&(struct random){place}) >> 48);
    if (work->ways[bottom] == WEFT_NONE)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the shape needs a path between '%s' and '%s', and there is none" REMEDY
                         "leave out --shape",
                         weft_vertex_name(task->network, top),
                         weft_vertex_name(task->network, bottom));
    for (uint32_t at = bottom; at != top; at = upper_end(task, work->ways[at]))
        path[length++] = work->ways[at];
    while (queued--)
        work->ways[work->queue[queued]] = WEFT_NONE;
    while (length-- && unit != WEFT_NONE)
        unit = collective_add_unit(task, work->tree, unit, path[length]);
    work->units[place] = unit;
    return unit == WEFT_NONE ? weft_out_of_memory(error) : WEFT_OK;
}

static weft_status add_members(struct reshaping *work, uint32_t place, weft_error *error)
{
    const weft_collective_unit *old = &work->old->items[work->old_units[place]];
    for (uint32_t i = 0; i < old->child_count; i++) {
        const weft_collective_unit *child = &work->old->items[old->children[i]];
        if (child->is_member && collective_add_unit(work->task, work->tree, work->units[place],
                                                    child->channel) == WEFT_NONE)
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}

weft_status collective_reshape(const struct tree_task *task, shape_function *shape, unit_tree *tree,
                               weft_error *error)
{
    uint32_t vertices = task->network->vertex_count;
    AUTO_VECTOR unit_tree old = *tree;
    *tree = (unit_tree){0};
    g_auto(pool) scratch = {0};
    struct reshaping work = {
        .task = task,
        .old = &old,
        .tree = tree,
        .old_units = pool_new(&scratch, uint32_t, vertices),
        .units = pool_new(&scratch, uint32_t, vertices),
        .parents = pool_new(&scratch, uint32_t, vertices),
        .ways = pool_new(&scratch, uint32_t, vertices),
        .queue = pool_new(&scratch, uint32_t, vertices),
    };
    uint32_t *path = pool_new(&scratch, uint32_t, vertices);
    if (scratch.failed || !vector_push(tree, old.items[0]))
        return weft_out_of_memory(error);
    memset(work.ways, 0xff, vertices * sizeof *work.ways);
    list_places(&work);
    shape(work.parents, work.count);
    for (uint32_t place = 0; place < work.count; place++) {
        if (place % 64 == 0 &&
            !context_progress(task->context, "shaping a tree", (double)place / work.count))
            return weft_interrupted(error);
        if (place)
            TRY(lay_edge(&work, place, path, error));
        TRY(add_members(&work, place, error));
    }
    return WEFT_OK;
}
