#include "solvers/graph_reader.h"

#include "base/context.h"
#include "base/error.h"

/* igraph has a macro of this name too. */
#undef VECTOR
#include "solvers/igraph_call.h"

#include <math.h>
#include <string.h>

weft_status parsed_graph_allocate(parsed_graph *graph, weft_error *error)
{
    struct attribute_table *tables[] = {&graph->vertices, &graph->edges};
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
        size_t count = tables[t]->count * tables[t]->key_count;
        tables[t]->values = pool_new(&graph->memory, const char *, count);
        tables[t]->places = pool_new(&graph->memory, const char *, tables[t]->count);
        for (size_t i = 0; tables[t]->values && i < count; i++)
            tables[t]->values[i] = "";
    }
    graph->ends = pool_new(&graph->memory, struct arc_ends, graph->edges.count);
    return graph->memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* Asking for a value by another type than its own crashes. */
static const char *value_text(const igraph_t *source, bool of_edge, const char *key,
                              igraph_integer_t type, igraph_integer_t item, pool *memory)
{
    if (type == IGRAPH_ATTRIBUTE_STRING) {
        const char *text = of_edge ? EAS(source, key, item) : VAS(source, key, item);
        return *text ? pool_string(memory, text) : "";
    }
    if (type != IGRAPH_ATTRIBUTE_NUMERIC)
        return "";
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    double figure = of_edge ? EAN(source, key, item) : VAN(source, key, item);
    return isnan(figure) ? "" : pool_string(memory, g_ascii_dtostr(text, sizeof text, figure));
}

static void copy_values(const igraph_t *source, bool of_edges, const igraph_strvector_t *keys,
                        const igraph_vector_int_t *types, parsed_graph *graph)
{
    struct attribute_table *table = of_edges ? &graph->edges : &graph->vertices;
    for (igraph_integer_t a = 0; a < igraph_strvector_size(keys); a++) {
        const char *key = igraph_strvector_get(keys, a);
        for (size_t k = 0; k < table->key_count; k++) {
            bool wanted = g_ascii_strcasecmp(key, table->keys[k].key) == 0;
            for (size_t i = 0; wanted && i < table->count; i++) {
                const char *text = value_text(source, of_edges, key, VECTOR(*types)[a],
                                              (igraph_integer_t)i, &graph->memory);
                if (text && *text)
                    table->values[i * table->key_count + k] = text;
            }
        }
    }
}

static igraph_error_t copy_table(const igraph_t *source, bool of_edges, parsed_graph *graph)
{
    igraph_strvector_t keys;
    igraph_vector_int_t types;
    igraph_error_t code = igraph_strvector_init(&keys, 0);
    if (code != IGRAPH_SUCCESS)
        return code;
    code = igraph_vector_int_init(&types, 0);
    if (code == IGRAPH_SUCCESS) {
        code = of_edges ? igraph_cattribute_list(source, NULL, NULL, NULL, NULL, &keys, &types)
                        : igraph_cattribute_list(source, NULL, NULL, &keys, &types, NULL, NULL);
        if (code == IGRAPH_SUCCESS)
            copy_values(source, of_edges, &keys, &types, graph);
        igraph_vector_int_destroy(&types);
    }
    igraph_strvector_destroy(&keys);
    return graph->memory.failed ? IGRAPH_ENOMEM : code;
}

static igraph_error_t copy_graph(const igraph_t *source, parsed_graph *graph)
{
    graph->directed = igraph_is_directed(source);
    graph->vertices.count = igraph_vcount(source);
    graph->edges.count = igraph_ecount(source);
    if (parsed_graph_allocate(graph, NULL) != WEFT_OK)
        return IGRAPH_ENOMEM;
    for (igraph_integer_t e = 0; e < igraph_ecount(source); e++)
        graph->ends[e] = (struct arc_ends){IGRAPH_FROM(source, e), IGRAPH_TO(source, e)};
    igraph_error_t code = copy_table(source, false, graph);
    return code == IGRAPH_SUCCESS ? copy_table(source, true, graph) : code;
}

struct parse_job {
    enum graph_syntax syntax;
    FILE *stream;
    parsed_graph *graph;
    const weft_context *context;
    const char *text;
    size_t length, fed;
    bool interrupted;
};

/* igraph's parsers cannot be asked to stop, but their input can come to an early end. */
static ssize_t feed_parser(void *data, char *buffer, size_t size)
{
    struct parse_job *job = data;
    double share = job->fed ? (double)job->fed / (double)job->length : 0;
    job->interrupted = job->interrupted || !context_progress(job->context, "reading", share);
    size = job->interrupted ? 0 : MIN(size, job->length - job->fed);
    memcpy(buffer, job->text + job->fed, size);
    job->fed += size;
    return (ssize_t)size;
}

static igraph_error_t read_stream(void *data)
{
    const struct parse_job *job = data;
    igraph_t source;
    igraph_error_t code = job->syntax == SYNTAX_GML
                              ? igraph_read_graph_gml(&source, job->stream)
                              : igraph_read_graph_graphml(&source, job->stream, 0);
    if (code == IGRAPH_SUCCESS) {
        code = copy_graph(&source, job->graph);
        igraph_destroy(&source);
    }
    return code;
}

weft_status graph_parse(enum graph_syntax syntax, const char *text, const weft_context *context,
                        parsed_graph *graph, weft_error *error)
{
    struct parse_job job = {syntax, NULL, graph, context, text, strlen(text)};
    job.stream = fopencookie(&job, "r", (cookie_io_functions_t){.read = feed_parser});
    if (!job.stream)
        return weft_out_of_memory(error);
    weft_status status = call_igraph(read_stream, &job, true, error);
    fclose(job.stream);
    return job.interrupted ? weft_interrupted(error) : status;
}
