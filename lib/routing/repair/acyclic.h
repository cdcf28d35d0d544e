/* A dependency graph that refuses whatever would close a cycle. It keeps the hops in a topological
 * order, so that most questions are answered by comparing two places. */
#ifndef WEFT_ROUTING_REPAIR_ACYCLIC_H
#define WEFT_ROUTING_REPAIR_ACYCLIC_H

#include "routing/proof/dependencies.h"

typedef struct acyclic_graph {
    dependencies *edges;   /* the caller may remove any */
    dependencies *refused; /* known to close a cycle */
    uint32_t *place_of, *hop_at;
    uint32_t *reached; /* the hops that the last search found */
    uint32_t reached_count;
    bool *is_reached;
    uint32_t *parent_of; /* by hop: where the last search came from */
    uint32_t *added_in;  /* by hop: the last `trial` in which it gained a dependency */
    uint32_t trial;
    uint64_t *seen; /* a bit for each hop that it met, within its range or not */
    pool memory;
} acyclic_graph;

/** Starts with no edges, or with those of `base` if `keep` is set. Either way the order starts as
 * one that suits `base`, which is NULL or acyclic and has at most `vcs` classes. */
weft_status acyclic_prepare(acyclic_graph *graph, const weft_network *network, unsigned vcs,
                            const dependencies *base, bool keep, const weft_context *context,
                            weft_error *error);

/** Whether the dependency could be added. A refusal is remembered for good. Constant time if it
 * agrees with the order, else linear in the part of the graph between its ends. */
bool acyclic_allows(acyclic_graph *graph, weft_hop held, weft_hop next);

/** Adds a dependency that is not there yet, unless it closes a cycle. `all_stay` says that none of
 * those added so far will be removed. A refusal is remembered if its cycle has only such ones. */
bool acyclic_add(acyclic_graph *graph, weft_hop held, weft_hop next, bool all_stay);

void acyclic_clear(acyclic_graph *graph);

#endif
