/* The stages of the fat-tree engine, and the bound that its tables are judged by. */
#ifndef WEFT_ROUTING_ENGINES_FAT_TREE_H
#define WEFT_ROUTING_ENGINES_FAT_TREE_H

#include "network/levels.h"
#include "routing/engines/tree_paths.h"

/** An address, and its turn among those of its kind. */
struct tree_target {
    uint32_t address, turn;
    uint32_t last_slot; /* the only one that it is entered from, or WEFT_NONE */
    uint32_t anchor;    /* the router that it hangs from, else its own vertex */
};

struct tree_routing {
    weft_table *result;
    dense_table *table; /* of the result */
    const weft_context *context;
    const weft_traffic *traffic; /* NULL for uniform */
    struct tree_levels levels;
    /* By vertex: a router whose island serves few of the hosts, such as a switch inside a server.
     */
    bool *is_local;
    struct tree_graph graph;
    /* The targets of group g, from first_target[g], are entered from the same slots. */
    struct tree_target *targets;
    uint32_t *first_target;
    uint32_t group_count;
    /* By slot, the place value of the digit that chooses its way. Toward a whole host, the lowest
     * digit chooses the sender's port. Traffic to one port of a host may come from all of a
     * sender's ports, so there the leaves start again from the lowest digit. */
    uint32_t *divisors, *port_divisors;
};

/** Ranks the routers, by vertex; hosts get WEFT_NONE, which is later than any. Each router but the
 * first of its component has an earlier neighbour. O(E log V). */
weft_status order_tree(const weft_network *network, const struct tree_levels *levels,
                       uint32_t *ranks, weft_error *error);

/** Moves single entries of a checked table to other shortest ways while that takes load off the
 * busiest channels, and checks it again. Does nothing on a tree that is already even. */
weft_status relieve_tree(struct tree_routing *tree, weft_error *error);

/** A lower bound on the pairs for each Gb/s of the busiest channel between routers, under any table
 * that delivers every pair and has one port for each destination: what must enter a leaf or a pod
 * shares the channels into it. A perfect tree reaches it. O((V + E) * height). */
weft_status tree_load_bound(const weft_network *network, const struct tree_levels *levels,
                            double *bound, weft_error *error);

#endif
