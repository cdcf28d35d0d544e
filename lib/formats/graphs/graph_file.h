/* From what a parser of DOT, GraphML, GML or node-link JSON found to a network. */
#ifndef WEFT_FORMATS_GRAPH_FILE_H
#define WEFT_FORMATS_GRAPH_FILE_H

#include "formats/graphs/attributes.h"

/* The direction of both edges that stand for one two-way link in a directed graph. */
#define HALF_OF_LINK "paired"

typedef struct graph_file {
    const text_file *file;
    const weft_context *context;
    parsed_graph graph;
} graph_file;

static inline graph_file graph_file_start(const text_file *file, const weft_context *context)
{
    return (graph_file){
        file, context, {{vertex_attributes, VERTEX_KEYS}, {link_attributes, LINK_KEYS}}};
}

static inline void graph_file_clear(graph_file *source)
{
    pool_clear(&source->graph.memory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(graph_file, graph_file_clear)

static inline const char **vertex_values(const graph_file *source, size_t vertex)
{
    return source->graph.vertices.values + vertex * VERTEX_KEYS;
}

static inline const char **link_values(const graph_file *source, size_t link)
{
    return source->graph.edges.values + link * LINK_KEYS;
}

/** What a file holds, counted before igraph parses it. igraph stores a value of every key for every
 * node and edge, so a small file can ask for any amount of memory. */
struct graph_extent {
    uint64_t keys, vertices, edges, depth;
};

/** WEFT_LIMIT, located at `at`, if the file up to there is over a limit. */
weft_status graph_file_check_extent(const text_file *file, const char *at,
                                    const weft_context *context, struct graph_extent extent,
                                    weft_error *error);

/** Makes a parser's complaint bad input, at the line that it names as "line 12", else at the start.
 */
weft_status graph_file_complain(const graph_file *source, const char *complaint, weft_error *error);

/** Gives the vertices that have no kind that of their role, function or type, and returns whether
 * any key gave roles. */
bool graph_file_apply_roles(const graph_file *source);

/** A vertex is named by its label, else by its id. A repeated label takes the id as a suffix. */
weft_status graph_file_make_network(const graph_file *source, enum vertex_order order,
                                    weft_network **network, weft_error *error);

#endif
