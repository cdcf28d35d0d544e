/* Growing a tree in the physical links, with one unit in a router.
 *
 * A round labels every vertex with the least depth at which it could join, and then joins the
 * members, nearest first, along falling labels. Only paths to members are added, so nothing needs
 * pruning. Without a limit on fan-in one round joins them all at their distance from the root. With
 * one, those that find their way full wait for the next round: a heuristic, since the least depth
 * under a degree bound is NP-hard. */
#include "base/context.h"
#include "base/error.h"
#include "base/heap.h"
#include "multicast/collectives/search.h"

#include <string.h>

struct growing_tree {
    const struct tree_task *task;
    unit_tree *tree;
    size_t fan_in, left;
    /* By vertex. */
    uint32_t *units;    /* of a router that is in the tree; else WEFT_NONE */
    uint32_t *children; /* those that are routers */
    uint32_t *labels;   /* WEFT_NONE once it is known to have no way up in this round */
    bool *waits;        /* a member that has yet to join */

    uint32_t *order, ordered; /* the waiting members by label */
    uint32_t *path;           /* channels, from a member up */
    struct heap heap;
};

uint32_t collective_add_unit(const struct tree_task *task, unit_tree *tree, uint32_t parent,
                             uint32_t channel)
{
    weft_collective_unit unit = {tree->items[parent].vertex, .is_member = true, .parent = parent,
                                 .channel = channel, .depth = tree->items[parent].depth};
    if (channel != WEFT_NONE) {
        const struct channel *ends = &task->network->channels[channel];
        bool inward = task->direction == WEFT_INWARD;
        unit.vertex = lower_end(task, channel);
        unit.is_member = !is_router(task->network, unit.vertex);
        unit.port = inward ? ends->from_port : ends->to_port;
        unit.port_at_parent = inward ? ends->to_port : ends->from_port;
        unit.depth += !unit.is_member;
    }
    return tree->count < WEFT_NONE && vector_push(tree, unit) ? tree->count - 1 : WEFT_NONE;
}

static void label(struct growing_tree *growth, uint32_t vertex, uint32_t depth)
{
    growth->labels[vertex] = depth;
    if (growth->waits[vertex])
        growth->order[growth->ordered++] = vertex;
    if (is_router(growth->task->network, vertex))
        heap_push(&growth->heap, depth, vertex);
}

static bool has_room(const struct growing_tree *growth, uint32_t upper, uint32_t lower)
{
    return growth->children[upper] < growth->fan_in || !is_router(growth->task->network, lower);
}

static void label_all(struct growing_tree *growth)
{
    const struct tree_task *task = growth->task;
    memset(growth->labels, 0xff, task->network->vertex_count * sizeof *growth->labels);
    growth->ordered = 0;
    for (size_t u = 0; u < growth->tree->count; u++) {
        const weft_collective_unit *unit = &growth->tree->items[u];
        if (!unit->is_member)
            label(growth, unit->vertex, unit->depth);
    }
    while (growth->heap.count) {
        uint32_t upper = heap_pop(&growth->heap).item;
        struct channel_fan fan = fan_below(task, upper);
        for (uint32_t i = 0; i < fan.count; i++) {
            uint32_t lower = lower_end(task, fan_channel(fan, i));
            if (growth->labels[lower] == WEFT_NONE && has_room(growth, upper, lower))
                label(growth, lower, growth->labels[upper] + is_router(task->network, lower));
        }
    }
}

/* A channel to a router one step nearer the root, for choice one that is in the tree already. */
static uint32_t way_up(const struct growing_tree *growth, uint32_t vertex)
{
    const struct tree_task *task = growth->task;
    uint32_t wanted = growth->labels[vertex] - is_router(task->network, vertex), way = WEFT_NONE;
    struct channel_fan fan = fan_above(task, vertex);
    for (uint32_t i = 0; i < fan.count; i++) {
        uint32_t channel = fan_channel(fan, i), upper = upper_end(task, channel);
        if (!is_router(task->network, upper) || growth->labels[upper] != wanted ||
            !has_room(growth, upper, vertex))
            continue;
        if (growth->units[upper] != WEFT_NONE)
            return channel;
        if (way == WEFT_NONE)
            way = channel;
    }
    return way;
}

/* Leaves the member waiting if all its ways are full. False if memory ran out. */
static bool join(struct growing_tree *growth, uint32_t member)
{
    const struct tree_task *task = growth->task;
    uint32_t length = 0, at = member;
    while (growth->units[at] == WEFT_NONE) {
        uint32_t channel = growth->labels[at] == WEFT_NONE ? WEFT_NONE : way_up(growth, at);
        if (channel != WEFT_NONE) {
            at = upper_end(task, growth->path[length++] = channel);
            continue;
        }
        growth->labels[at] = WEFT_NONE;
        if (!length)
            return true;
        at = lower_end(task, growth->path[--length]);
    }
    while (length--) {
        uint32_t channel = growth->path[length], lower = lower_end(task, channel);
        uint32_t unit = collective_add_unit(task, growth->tree, growth->units[at], channel);
        if (unit == WEFT_NONE)
            return false;
        if (is_router(task->network, lower)) {
            growth->children[at]++;
            growth->units[at = lower] = unit;
        }
    }
    growth->waits[member] = false;
    growth->left--;
    return at != member ||
           collective_add_unit(task, growth->tree, growth->units[at], WEFT_NONE) != WEFT_NONE;
}

static weft_status grow(const struct tree_task *task, size_t fan_in, bool farthest_first,
                        unit_tree *tree, weft_error *error)
{
    uint32_t vertices = task->network->vertex_count;
    g_auto(pool) scratch = {0};
    struct growing_tree growth = {
        .task = task,
        .tree = tree,
        .fan_in = fan_in ? fan_in : SIZE_MAX,
        .left = task->member_count,
        .units = pool_new(&scratch, uint32_t, vertices),
        .children = pool_new(&scratch, uint32_t, vertices),
        .labels = pool_new(&scratch, uint32_t, vertices),
        .waits = pool_new(&scratch, bool, vertices),
        .order = pool_new(&scratch, uint32_t, vertices),
        .path = pool_new(&scratch, uint32_t, vertices),
        .heap = {pool_new(&scratch, struct heap_entry, vertices)},
    };
    if (scratch.failed)
        return weft_out_of_memory(error);
    memset(growth.units, 0xff, vertices * sizeof *growth.units);
    growth.units[tree->items[0].vertex] = 0;
    for (size_t m = 0; m < task->member_count; m++)
        growth.waits[task->members[m]] = true;
    while (growth.left) {
        if (!context_progress(task->context, "growing a tree",
                              1 - (double)growth.left / task->member_count))
            return weft_interrupted(error);
        label_all(&growth);
        if (!growth.ordered)
            return weft_fail(
                error, WEFT_INFEASIBLE,
                "found no tree with a fan-in of %zu: %zu of %zu members were left over. The search "
                "is a heuristic, so one may exist" REMEDY
                "raise --fan-in, move --root, or take --shape binary, whose edges may share links",
                fan_in, growth.left, task->member_count);
        for (uint32_t i = 0; i < growth.ordered; i++) {
            if (!join(&growth, growth.order[farthest_first ? growth.ordered - 1 - i : i]))
                return weft_out_of_memory(error);
        }
    }
    return WEFT_OK;
}

/* Near members can fill the only router that leads to far ones, so the other order is tried too. */
weft_status collective_grow(const struct tree_task *task, size_t fan_in, unit_tree *tree,
                            weft_error *error)
{
    weft_status status = grow(task, fan_in, false, tree, error);
    if (status != WEFT_INFEASIBLE)
        return status;
    tree->count = 1;
    return grow(task, fan_in, true, tree, error);
}
