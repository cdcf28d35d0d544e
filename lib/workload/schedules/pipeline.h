/* Schedules that send the data along trees, in chunks that follow each other.
 *
 * The buffer is shared evenly among some trees, and each tree's part is cut into k chunks. An edge
 * of a tree has a level, and carries chunk c in step level + c. So D levels take k + D - 1 steps,
 * of which the first and last D - 1 fill and drain the pipeline, and the others are all alike. */
#ifndef WEFT_WORKLOAD_SCHEDULES_PIPELINE_H
#define WEFT_WORKLOAD_SCHEDULES_PIPELINE_H

#include "workload/schedules/plan.h"

/** An ordered pair of members that may exchange messages, and its route. */
struct member_link {
    uint32_t from, to;         /* places */
    uint32_t first, hop_count; /* in the set's `hops` */
};

/** Start it with `setting` and `vertices`. Channels are renumbered to leave out those not used. */
typedef struct link_set {
    const struct schedule_setting *setting;
    const uint32_t *vertices; /* by place */
    VECTOR(struct member_link) links;
    index_vector hops;
    index_vector channels; /* the network's number for each */
    uint32_t *numbers;     /* by the network's channel: 1 + its number here, or 0 */
} link_set;

void link_set_clear(link_set *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(link_set, link_set_clear)

/** WEFT_INFEASIBLE, with nothing added, if there is no route. */
weft_status link_set_add(link_set *set, uint32_t from, uint32_t to, weft_error *error);

/** `depth` is that of its lower end, and 1 next to the root. */
struct tree_edge {
    uint32_t link, depth;
};

/** Trees that span the members, for each phase that the operation has. In the inward phase sums go
 * up to tree t's root, and in the outward one the result comes down from the same member. */
struct spanning_trees {
    uint32_t count;
    struct tree_edge *edges[2]; /* by weft_collective_direction, tree and edge; or NULL */
};

/** Makes room for the trees. False if memory ran out. */
bool trees_create(const struct plan *plan, uint32_t count, pool *owner,
                  struct spanning_trees *trees);

/** The number of chunks that is estimated to be fastest on an idle network, and that time. */
struct pipeline_choice {
    uint32_t chunks;
    double seconds;
};

weft_status pipeline_choose(const struct plan *plan, const link_set *set,
                            const struct spanning_trees *trees, struct pipeline_choice *choice,
                            weft_error *error);

/** Makes the plan follow the trees. It copies what it needs. */
weft_status pipeline_install(struct plan *plan, const link_set *set,
                             const struct spanning_trees *trees, uint32_t chunks,
                             weft_error *error);

/** The parent of any place but 0, which is the root of every tree. */
typedef uint32_t parent_rule(const void *data, uint32_t tree, uint32_t place);

/** Plans a pipeline on trees that a rule gives. */
weft_status pipeline_by_rule(const struct schedule_setting *setting, struct plan *plan,
                             uint32_t tree_count, parent_rule *rule, const void *data,
                             weft_error *error);

/** Tree 0 or 1 of two binary trees over places 1 and on, whose tops are the children of place 0.
 * No place has children in both, so none sends more than one whole buffer. */
uint32_t double_tree_parent(uint32_t count, uint32_t tree, uint32_t place);

#endif
