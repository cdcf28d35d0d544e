/* Trees that descend the tiers from one router, the turn: the lowest that is above the whole group,
 * and of those the one that earlier groups have loaded least. */
#ifndef WEFT_MULTICAST_SCHEMES_TIER_TREE_H
#define WEFT_MULTICAST_SCHEMES_TIER_TREE_H

#include "multicast/schemes/tiers.h"

typedef struct tier_planner tier_planner;

/** Borrows the tiers. Test `owner->failed` afterwards. */
tier_planner *tier_planner_new(const weft_network *network, const struct tiers *tiers, pool *owner);

/** The hops, on VC 0, of a rooted group's climb to the turn and then of the descent, valid until
 * the next call. A shared group has only the descent. If no router is above all the members it
 * serves as many as it can, and `turn` is WEFT_NONE if that is none. Linear in the links above the
 * members for each turn tried. */
worm_hops *plan_tier_tree(tier_planner *planner, const weft_group *group, uint32_t *turn);

#endif
