/* The adapter to igraph. Its calls are serialised, and its failures become errors. */
#ifndef WEFT_SOLVERS_IGRAPH_H
#define WEFT_SOLVERS_IGRAPH_H

#include <glib.h>
#include <weft/base.h>

struct arc_ends {
    uint32_t from, to;
};

/** Numbers the strong, or else the weak, components of a directed graph, in an order that is
 * igraph's own and that no result may depend on. O(V + E). */
weft_status graph_components(uint32_t vertex_count, const struct arc_ends *arcs, size_t arc_count,
                             bool strong, uint32_t *component_of, weft_error *error);

/** A directed graph that is given to igraph once and asked many times. */
typedef struct digraph digraph;

weft_status digraph_create(uint32_t vertex_count, const struct arc_ends *arcs, size_t arc_count,
                           digraph **graph, weft_error *error);
void digraph_destroy(digraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(digraph, digraph_destroy)

/** The most paths between two different vertices that share no arc. One maximum flow. */
weft_status digraph_disjoint_paths(const digraph *graph, uint32_t from, uint32_t to,
                                   uint32_t *paths, weft_error *error);

/** Marks in `side`, by vertex, the side of `from` in a cut of least capacity towards `to`.
 * `capacities` is by arc, and whole numbers keep the arithmetic exact. One maximum flow. */
weft_status digraph_minimum_cut(const digraph *graph, const double *capacities, uint32_t from,
                                uint32_t to, bool *side, weft_error *error);

/** For each vertex, the last other vertex that every path to it from `root` passes; `backward`,
 * with the arcs reversed. WEFT_NONE for the root and for what it does not reach. O(E log V). */
weft_status digraph_dominators(const digraph *graph, uint32_t root, bool backward,
                               uint32_t *dominator, weft_error *error);

#endif
