/* The routes to one address where a packet's vertex and VC alone decide its one way on. They then
 * form a forest, which is several times quicker to follow than a trace.
 *
 * Each VC has a layer of nodes: one for each of the table's slots, then one for any host. A slot's
 * node on VC 0 therefore has the slot's own number. */
#ifndef WEFT_ROUTING_DENSE_FOREST_H
#define WEFT_ROUTING_DENSE_FOREST_H

#include "routing/dense/dense.h"

/** Where an entry leads. */
struct port_step {
    uint32_t channel; /* WEFT_NONE if nowhere */
    uint32_t next;    /* a node; WEFT_NONE if there are alternatives, or the input port matters */
};

enum sender_kind {
    SENDS_FOR_ENDPOINT = 1, /* from a host's further port, which counts as no pair */
    SENDS_OTHER = 2,        /* a switch or service host */
};

/** What all of a table's forests share. */
typedef struct forest_map {
    const dense_table *table; /* NULL if the function has none, and so no forests */
    unsigned layers;
    uint32_t *first_step;    /* by slot; a step for each entry, from 0 */
    struct port_step *steps; /* layer after layer */
    struct node_kind {
        uint8_t vc;
        bool is_router, is_exit;
    } * kinds;          /* by node */
    uint32_t *supply;   /* by slot: endpoints whose routes start there */
    uint8_t *senders;   /* by slot: which other kinds do */
    uint32_t *start_of; /* by vertex: the slot where an endpoint's routes start */
    bool complete;      /* every sender starts at some slot, and every VC has a layer */
} forest_map;

weft_status forest_map_create(const routing_function *function, const source_list *from,
                              forest_map *map, pool *owner, weft_error *error);

static inline struct port_step forest_step(const forest_map *map, uint32_t slot, unsigned port)
{
    return map->steps[map->first_step[slot] + port];
}

struct forest_node {
    struct port_step step;
    uint32_t depth;  /* channels to the destination */
    uint32_t flow;   /* endpoints whose routes pass */
    uint32_t others; /* the sender_kinds whose routes pass */
};

typedef struct forest {
    struct forest_node *nodes;
    /* The nodes on routes that start on VC 0 and arrive, but for the destination's, each after the
     * one it leads to. */
    uint32_t *order;
    uint32_t order_count;
    uint32_t *chain;
} forest;

weft_status forest_prepare(forest *routes, const forest_map *map, pool *owner, weft_error *error);

/** Follows an address's entries. False if they form no forest, or if some sender's route does not
 * arrive. O(slots * VCs). */
bool forest_follow(forest *routes, const forest_map *map, uint32_t address);

#endif
