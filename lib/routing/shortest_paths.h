/* All the shortest paths between two vertices, whatever the routing. Only routers forward. */
#ifndef WEFT_ROUTING_SHORTEST_PATHS_H
#define WEFT_ROUTING_SHORTEST_PATHS_H

#include "base/random.h"
#include "network/network.h"

/** The part of a flow that crosses a channel. */
struct path_share {
    uint32_t channel;
    double weight;
};

typedef VECTOR(struct path_share) share_list;

/** A breadth-first search from one end. */
struct half_search {
    struct reached {
        uint32_t depth; /* counted from 1; 0 if it is not reached */
        double paths;   /* shortest ones from this end, scaled alike within a depth */
        double flow;    /* that has yet to be followed back to this end */
    } * vertices;
    uint32_t *queue, frontier, count; /* the frontier is queue[frontier..<count] */
    uint32_t *arcs, arc_count;        /* channels from each depth to the next, in order of depth */
    double *scales;                   /* by depth: what its path counts were divided by */
    uint64_t frontier_degree;
};

typedef struct path_search {
    const weft_network *network;
    struct half_search halves[2]; /* from the source, and back from the destination */
    uint64_t work;                /* channels looked at so far */
    pool memory;
} path_search;

weft_status path_search_prepare(path_search *search, const weft_network *network,
                                weft_error *error);

/** Appends the shares of a flow that takes all the shortest paths evenly, or with `random` one of
 * them, each as likely. Appends nothing if there is no path. The ends differ. It searches from both
 * ends until the searches meet, which is O(E) at worst. False if memory ran out. */
bool shortest_paths(path_search *search, uint32_t source, uint32_t destination,
                    struct random *random, share_list *shares);

void path_search_clear(path_search *search);

#endif
