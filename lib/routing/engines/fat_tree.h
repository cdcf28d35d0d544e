/* What the two stages of the fat-tree engine share. */
#ifndef WEFT_ROUTING_ENGINES_FAT_TREE_H
#define WEFT_ROUTING_ENGINES_FAT_TREE_H

#include "network/levels.h"
#include "routing/engines/tree_paths.h"

/** An address, and its turn among those of its kind. */
struct tree_target {
    uint32_t address, turn;
    uint32_t last_slot; /* the only one that it is entered from, or WEFT_NONE */
};

struct tree_routing {
    weft_table *result;
    dense_table *table; /* of the result */
    const weft_context *context;
    struct tree_levels levels;
    struct tree_graph graph;
    /* The targets of group g, from first_target[g], are entered from the same slots. */
    struct tree_target *targets;
    uint32_t *first_target;
    uint32_t group_count;
};

/** Moves single entries of a checked table to other shortest ways while that takes load off the
 * busiest channels, and checks it again. Does nothing on a tree that is already even. */
weft_status relieve_tree(struct tree_routing *tree, weft_error *error);

#endif
