/* The shortest legal ways through a fat-tree to one destination. Every slot may take any of its
 * ways, whichever the others take, and the route is still legal. */
#ifndef WEFT_ROUTING_ENGINES_TREE_PATHS_H
#define WEFT_ROUTING_ENGINES_TREE_PATHS_H

#include "routing/dense/dense.h"

struct tree_link {
    uint32_t to; /* a slot */
    uint16_t port;
    bool down;
    /* A host's link that is far faster than its slowest, as a GPU's is inside its server. Where one
     * is a shortest way, the host's slow links take no turn. */
    bool is_express;
};

/** The links between slots. A slot's are in the order in which destinations take turns on them: the
 * first link to each neighbour by rank, then the second to each, and so on. */
struct tree_graph {
    const dense_table *table;
    uint32_t *first_link;
    struct tree_link *links;
};

weft_status tree_graph_create(const dense_table *table, const uint32_t *ranks, pool *owner,
                              struct tree_graph *graph, weft_error *error);

struct tree_node {
    uint32_t distance;
    uint32_t first_way;
    uint16_t way_count; /* 0 where the route ends or leaves for the host */
    bool can_descend;   /* has a shortest way that only goes down */
    bool must_descend;  /* may be entered going down */
};

typedef struct tree_paths {
    struct tree_node *nodes; /* by slot */
    uint16_t *ways;          /* ports */
    uint32_t *order;         /* the slots that have a way, each after all that it may lead to */
    uint32_t order_count;
    pool memory; /* for the caller to clear */
} tree_paths;

weft_status tree_paths_prepare(tree_paths *paths, const struct tree_graph *graph,
                               weft_error *error);

/** Finds up to `most` ways for each slot. They also serve any other address that is entered from
 * the same slots, so a host gets ways even to itself. O(links). */
void tree_paths_find(tree_paths *paths, const struct tree_graph *graph,
                     const struct address *address, unsigned most);

#endif
