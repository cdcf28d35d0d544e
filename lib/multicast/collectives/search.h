/* What the planners of collective trees share. One piece of code serves both trees, since it speaks
 * of a channel's upper end, nearer the root, and its lower end, whichever way the flits go. */
#ifndef WEFT_MULTICAST_COLLECTIVES_SEARCH_H
#define WEFT_MULTICAST_COLLECTIVES_SEARCH_H

#include "multicast/collectives/collective.h"

/** What one tree must join to its root. */
struct tree_task {
    const weft_network *network;
    const weft_context *context;
    weft_collective_direction direction;
    const uint32_t *members;
    size_t member_count;
};

/** The channels that enter a vertex, or those that leave it, in order of port. */
struct channel_fan {
    const uint32_t *list; /* NULL where the channels are consecutive */
    uint32_t first, count;
};

static inline struct channel_fan fan_of(const weft_network *network, uint32_t vertex, bool entering)
{
    if (entering)
        return (struct channel_fan){network->in_channels, network->in_first[vertex],
                                    in_degree(network, vertex)};
    return (struct channel_fan){NULL, network->out_first[vertex], out_degree(network, vertex)};
}

static inline uint32_t fan_channel(struct channel_fan fan, uint32_t index)
{
    return fan.list ? fan.list[fan.first + index] : fan.first + index;
}

static inline struct channel_fan fan_below(const struct tree_task *task, uint32_t vertex)
{
    return fan_of(task->network, vertex, task->direction == WEFT_INWARD);
}

static inline struct channel_fan fan_above(const struct tree_task *task, uint32_t vertex)
{
    return fan_of(task->network, vertex, task->direction == WEFT_OUTWARD);
}

static inline uint32_t upper_end(const struct tree_task *task, uint32_t channel)
{
    const struct channel *ends = &task->network->channels[channel];
    return task->direction == WEFT_INWARD ? ends->to : ends->from;
}

static inline uint32_t lower_end(const struct tree_task *task, uint32_t channel)
{
    const struct channel *ends = &task->network->channels[channel];
    return task->direction == WEFT_INWARD ? ends->from : ends->to;
}

/** Appends a unit below `parent`, at the lower end of `channel` or, without one, as the member at
 * the parent's own vertex. Returns its index, or WEFT_NONE if memory ran out. */
uint32_t collective_add_unit(const struct tree_task *task, unit_tree *tree, uint32_t parent,
                             uint32_t channel);

/** Of the `candidates` that serve the members of `back` as well, finds a router from which the
 * farthest member of `task` is nearest. `candidates` is by vertex, or NULL for every router. */
weft_status collective_find_root(const struct tree_task *task, const struct tree_task *back,
                                 const bool *candidates, uint32_t *root, uint32_t *depth,
                                 weft_error *error);

/** Joins the members to a tree that holds only its root, by shortest paths as far as `fan_in`
 * allows. O(E log V) without a limit. */
weft_status collective_grow(const struct tree_task *task, size_t fan_in, unit_tree *tree,
                            weft_error *error);

/** Gives each of `count` places but the first a parent among the earlier ones. */
typedef void shape_function(uint32_t *parents, uint32_t count);
shape_function shape_binary, shape_binomial;

/** Replaces a tree, whose children are listed, by one of this shape over its root and the routers
 * that have members. Each edge of the shape becomes a shortest path of units with one child. */
weft_status collective_reshape(const struct tree_task *task, shape_function *shape, unit_tree *tree,
                               weft_error *error);

#endif
