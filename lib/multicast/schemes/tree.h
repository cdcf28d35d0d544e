/* The parts of the tree scheme. A planner is made once and then serves any number of groups, each
 * in time that does not depend on the size of the network. */
#ifndef WEFT_MULTICAST_SCHEMES_TREE_H
#define WEFT_MULTICAST_SCHEMES_TREE_H

#include "multicast/plan.h"
#include "multicast/schemes/route.h"

typedef struct rooted_planner rooted_planner;

weft_status rooted_planner_create(weft_multicast *plan, rooted_planner **planner,
                                  weft_error *error);
void rooted_planner_destroy(rooted_planner *planner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rooted_planner, rooted_planner_destroy)

/** Adds a rooted group's worm to the plan. */
weft_status plan_rooted_tree(rooted_planner *planner, uint32_t index, weft_error *error);

typedef struct shared_planner shared_planner;

/** Allocated from `owner`. */
weft_status shared_planner_create(weft_multicast *plan, pool *owner, shared_planner **planner,
                                  weft_error *error);

/** Adds a shared group's worm to the plan, on VC 0. */
weft_status plan_shared_tree(shared_planner *planner, uint32_t index, weft_error *error);

/** Adds every group's worm and the tokens to the plan. */
weft_status plan_token_trees(weft_multicast *plan, weft_error *error);

/** Whether a tree can have two members, and so fork. */
bool trees_can_branch(const weft_network *network);

/** For a wormhole plan without tokens, whose dependencies are acyclic: refuses it, with a
 * counter-example if there is one at a single router. */
weft_status refuse_wormhole_trees(weft_multicast *plan, weft_error *error);

/** A vertex with a figure to sort it by. */
struct ranked_vertex {
    uint32_t rank, vertex;
};

typedef VECTOR(struct ranked_vertex) ranked_vertices;

/** By rank, then vertex. */
void sort_by_rank(ranked_vertices *list);

/** Lists a rooted group's members nearest first, and records as missed those that unicast does not
 * reach. `route` is scratch space. */
weft_status list_reachable_members(weft_multicast *plan, const weft_group *group, hop_list *route,
                                   ranked_vertices *members, weft_error *error);

#endif
