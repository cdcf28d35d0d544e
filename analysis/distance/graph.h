/* A network reduced to what distances depend on: its routers, without parallel channels.
 *
 * A search starts from a source, a set of seeds that stands for every endpoint that sends into just
 * those routers. An endpoint is reached at its own router if it has one. Any other is reached at a
 * sink: a vertex after the routers, with no way out, whose incoming arcs add nothing to a distance.
 * Every endpoint reaches itself at distance 0. */
#ifndef WEFT_ANALYSIS_DISTANCE_GRAPH_H
#define WEFT_ANALYSIS_DISTANCE_GRAPH_H

#include "base/adjacency.h"
#include "network/network.h"

enum {
    BATCH_SOURCES = 512,
};

struct source_class {
    const uint32_t *seeds;
    uint32_t seed_count;
    uint32_t endpoints; /* how many it stands for */
    uint32_t vertex;    /* of the network: one of those endpoints */
};

/** Sources that are searched together. They lie within `radius` of the first. */
struct source_batch {
    uint32_t first, count, radius;
};

struct distance_graph {
    uint32_t vertex_count, router_count;
    adjacency out, in;
    uint32_t *endpoints; /* how many are reached at each vertex */
    uint32_t *place;     /* by vertex of the network: where a router is or an endpoint is reached */

    uint32_t source_count, batch_count;
    struct source_class *sources;
    struct source_batch *batches;

    pool memory;
};

/** False if memory ran out. O(E log E). */
bool distance_graph_init(struct distance_graph *graph, const weft_network *network);

/** Keeps one source of each orbit, which then stands for all its endpoints. Looks for automorphisms
 * until it has visited `work` arcs. False if memory ran out. */
bool distance_graph_fold(struct distance_graph *graph, const weft_context *context, double work);

/** Reorders the sources into batches. False if memory ran out. O(E) for each batch. */
bool distance_graph_batch(struct distance_graph *graph);

#endif
