/* igraph's readers of GraphML and GML. */
#ifndef WEFT_SOLVERS_GRAPH_READER_H
#define WEFT_SOLVERS_GRAPH_READER_H

#include "base/memory.h"
#include "solvers/igraph.h"

struct attribute_key {
    const char *key;
    const char *type; /* as GraphML names it */
};

/** Chosen attributes of the vertices or of the edges, as text; "" where there is none. */
struct attribute_table {
    const struct attribute_key *keys; /* set by the caller, and matched in any letter case */
    size_t key_count;
    size_t count;
    const char **values; /* those of item i start at i * key_count */
    const char **places; /* by item: its first byte in the file, or NULL if the parser cannot say */
};

/** Vertices are numbered in order of first mention, and edges in the order of the file. */
typedef struct parsed_graph {
    struct attribute_table vertices, edges;
    struct arc_ends *ends;
    bool directed;
    pool memory;
} parsed_graph;

/** Makes room for the counts of vertices and edges. */
weft_status parsed_graph_allocate(parsed_graph *graph, weft_error *error);

enum graph_syntax {
    SYNTAX_GRAPHML,
    SYNTAX_GML,
};

/** Bad text is WEFT_INVALID, with igraph's own words. O(length). */
weft_status graph_parse(enum graph_syntax syntax, const char *text, const weft_context *context,
                        parsed_graph *graph, weft_error *error);

#endif
