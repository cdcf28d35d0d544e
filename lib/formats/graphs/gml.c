/* GML, as the Topology Zoo, NetworkX and igraph write it. igraph parses it. */
#include "formats/graphs/graph_file.h"

#include <stdlib.h>
#include <string.h>

/* GML is ASCII, with &#252; for other letters. igraph decodes only the named entities. */
static char *decode_references(const char *text)
{
    GString *decoded = g_string_new(NULL);
    while (*text) {
        char *end = NULL;
        unsigned long code = 0;
        if (g_str_has_prefix(text, "&#"))
            code = text[2] == 'x' ? strtoul(text + 3, &end, 16) : strtoul(text + 2, &end, 10);
        if (code && code <= G_MAXUINT32 && *end == ';' && g_unichar_validate(code)) {
            g_string_append_unichar(decoded, code);
            text = end + 1;
        } else {
            g_string_append_c(decoded, *text++);
        }
    }
    return g_string_free(decoded, false);
}

static weft_status decode_labels(graph_file *source, weft_error *error)
{
    for (size_t v = 0; v < source->graph.vertices.count; v++) {
        const char **label = &vertex_values(source, v)[VERTEX_LABEL];
        if (!strchr(*label, '&'))
            continue;
        g_autofree char *decoded = decode_references(*label);
        *label = pool_string(&source->graph.memory, decoded);
    }
    return source->graph.memory.failed ? weft_out_of_memory(error) : WEFT_OK;
}

/* The end of the string, comment, word or other character at `at`. */
static const char *after_token(const char *at)
{
    if (*at == '"' || *at == '#') {
        at = strchrnul(at + 1, *at == '"' ? '"' : '\n');
        return at + (*at != '\0');
    }
    return at + MAX(strcspn(at, " \t\n[]\"#"), 1);
}

/* Nodes and edges stand in the graph's brackets, and their keys one level further in. */
static weft_status check_extent(const text_file *file, const weft_context *context,
                                weft_error *error)
{
    g_auto(name_table) keys = {0};
    struct graph_extent extent = {0};
    for (const char *at = file->text, *end; *at; at = end + strspn(end, " \t\n")) {
        end = after_token(at);
        extent.depth += (*at == '[') - (*at == ']' && extent.depth);
        if (extent.depth == 1) {
            extent.vertices += end - at == 4 && memcmp(at, "node", 4) == 0;
            extent.edges += end - at == 4 && memcmp(at, "edge", 4) == 0;
        } else if (extent.depth == 2 && (g_ascii_isalpha(*at) || *at == '_')) {
            g_autofree char *key = g_strndup(at, MIN(end - at, 255));
            TRY(names_intern(&keys, key, NULL, NULL, error));
            extent.keys = keys.offsets.count;
        }
        TRY(graph_file_check_extent(file, at, context, extent, error));
    }
    return WEFT_OK;
}

static void append_token(GString *text, const char *at, const char *end)
{
    const char *point = strchr("+-.0123456789", *at) ? memchr(at, '.', end - at) : NULL;
    if (point) {
        g_string_append_len(text, at, point - at);
        g_string_append(text, point > at && g_ascii_isdigit(point[-1]) ? "." : "0.");
        g_string_append(text, g_ascii_isdigit(point[1]) ? "" : "0");
        at = point + 1;
    }
    g_string_append_len(text, at, end - at);
}

/* igraph takes a comment only in a line's first column, and a point only between digits. It forgets
 * which end of an undirected edge was the source, so it is told that the graph is directed. Lines
 * keep their numbers. */
static char *in_igraphs_dialect(const char *at, bool *directed)
{
    GString *text = g_string_new(NULL);
    size_t depth = 0;
    for (const char *end; *at; at = end) {
        end = after_token(at);
        depth += (*at == '[') - (*at == ']' && depth);
        if (*at == '#') {
            g_string_append_c(text, '\n');
        } else if (depth == 1 && *at == '[') {
            g_string_append(text, "[ directed 1 ");
        } else if (depth == 1 && end - at == 8 && memcmp(at, "directed", 8) == 0) {
            *directed = strtol(end + strspn(end, " \t\n\""), NULL, 10) != 0;
            g_string_append(text, "direction");
        } else {
            append_token(text, at, end);
        }
    }
    return g_string_free(text, false);
}

static weft_status read_gml(const text_file *file, const weft_open_options *options,
                            weft_network **network, weft_error *error)
{
    TRY(check_extent(file, options->context, error));
    g_auto(graph_file) source = graph_file_start(file, options->context);
    weft_error complaint;
    bool directed = false;
    g_autofree char *text = in_igraphs_dialect(file->text, &directed);
    weft_status status = graph_parse(SYNTAX_GML, text, options->context, &source.graph, &complaint);
    if (status == WEFT_INVALID)
        return graph_file_complain(&source, complaint.message, error);
    if (status != WEFT_OK)
        return error_pass_on(error, &complaint);
    TRY(decode_labels(&source, error));
    source.graph.directed = directed;
    return graph_file_make_network(&source, ORDER_OF_FILE, network, error);
}

static bool recognise(const text_file *file)
{
    return file_matches(file, "^[ \\t]*graph\\s*\\[") &&
           file_matches(file, "\\bnode\\s*\\[[^]=]*\\bid\\s");
}

const struct network_format gml_format = {
    .name = "gml",
    .summary = "A graph in GML",
    .extensions = {".gml"},
    .recognise = recognise,
    .read = read_gml,
};
