/* GraphML. igraph reads the keys, their defaults and the data. It gives no places, invents a vertex
 * for a misspelt id, garbles ids that hold an ampersand, forgets which end of an undirected edge is
 * the source, and passes over nested graphs, hyperedges and an edge's own direction. So the
 * outline of the file is taken first, with GLib's parser. That also finds the labels and arrowheads
 * that yEd keeps among its graphics. */
#include "base/context.h"
#include "formats/graphs/graph_file.h"
#include "formats/writing.h"

#include <string.h>

struct outlined_vertex {
    const char *place, *drawn_label; /* the label may be NULL */
    bool declared;
};

struct outlined_edge {
    const char *place;
    struct arc_ends ends;
    const char *direction;
};

typedef struct outline {
    const text_file *file;
    const char *tag; /* the one being parsed */
    name_table ids;  /* in order of first mention, which is igraph's */
    VECTOR(struct outlined_vertex) vertices;
    VECTOR(struct outlined_edge) edges;
    uint32_t open_vertex;
    pool memory; /* its `failed` stands for the vectors too */
    size_t graphs, keys, depth;
} outline;

static void outline_clear(outline *found)
{
    names_clear(&found->ids);
    g_free(found->vertices.items);
    g_free(found->edges.items);
    pool_clear(&found->memory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outline, outline_clear)

#define object(failure, ...)                                                                       \
    g_set_error(failure, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, __VA_ARGS__)

static const char *value_of(const char *key, const char **keys, const char **values)
{
    for (; *keys; keys++, values++) {
        if (g_str_equal(*keys, key))
            return *values;
    }
    return NULL;
}

static bool mention(outline *found, const char *id, uint32_t *vertex)
{
    *vertex = names_add(&found->ids, id);
    found->memory.failed |= *vertex == WEFT_NONE ||
                            (*vertex == found->vertices.count &&
                             !vector_push(&found->vertices, (struct outlined_vertex){found->tag}));
    return !found->memory.failed;
}

static void outline_node(outline *found, const char *id, GError **failure)
{
    uint32_t vertex;
    if (!id) {
        object(failure, "a node needs an id");
    } else if (mention(found, id, &vertex)) {
        if (found->vertices.items[vertex].declared)
            object(failure, "there is already a node with the id '%s'", id);
        found->vertices.items[vertex].declared = true;
        found->open_vertex = vertex;
        found->vertices.items[vertex].place = found->tag;
    }
}

static void outline_edge(outline *found, const char **keys, const char **values, GError **failure)
{
    const char *source = value_of("source", keys, values);
    const char *target = value_of("target", keys, values);
    const char *directed = value_of("directed", keys, values);
    struct outlined_edge edge = {found->tag};
    if (directed)
        edge.direction = *directed == 't' || *directed == '1' ? "one-way" : "two-way";
    if (!source || !target)
        object(failure, "an edge needs a source and a target");
    else if (mention(found, source, &edge.ends.from) && mention(found, target, &edge.ends.to))
        found->memory.failed = !vector_push(&found->edges, edge);
}

static bool is_inside(GMarkupParseContext *parser, const char *name)
{
    GSList *stack = (GSList *)g_markup_parse_context_get_element_stack(parser);
    return g_slist_find_custom(stack, name, (GCompareFunc)strcmp);
}

/* yEd saves every graph as directed. A line with no arrowhead, or with two, is a two-way link. */
static void outline_arrows(outline *found, const char **keys, const char **values)
{
    bool at_source = g_strcmp0(value_of("source", keys, values), "none") != 0;
    bool at_target = g_strcmp0(value_of("target", keys, values), "none") != 0;
    if (found->edges.count && at_source == at_target)
        found->edges.items[found->edges.count - 1].direction = "two-way";
}

static void outline_text(GMarkupParseContext *parser, const char *text, gsize length, void *data,
                         GError **failure)
{
    (void)failure;
    outline *found = data;
    if (g_strcmp0(g_markup_parse_context_get_element(parser), "y:NodeLabel") != 0 ||
        !found->vertices.count || found->vertices.items[found->open_vertex].drawn_label)
        return;
    g_autofree char *label = g_strstrip(g_strndup(text, length));
    if (*label)
        found->vertices.items[found->open_vertex].drawn_label = pool_string(&found->memory, label);
}

static void outline_element(GMarkupParseContext *parser, const char *name, const char **keys,
                            const char **values, void *data, GError **failure)
{
    outline *found = data;
    const GSList *outer = g_markup_parse_context_get_element_stack(parser)->next;
    const char *parent = outer ? outer->data : "";
    found->depth++;
    found->keys += g_str_equal(name, "key");
    if (g_str_equal(name, "graph") && !g_str_equal(parent, "data") && found->graphs++)
        object(failure, "this is a second or a nested graph; save one graph, without groups");
    if (g_str_equal(name, "y:Arrows") && is_inside(parser, "edge"))
        outline_arrows(found, keys, values);
    if (!g_str_equal(parent, "graph"))
        return;
    if (g_str_equal(name, "node"))
        outline_node(found, value_of("id", keys, values), failure);
    else if (g_str_equal(name, "edge"))
        outline_edge(found, keys, values, failure);
    else if (g_str_equal(name, "hyperedge"))
        object(failure, "a link has two ends; replace the hyperedge with a node and edges");
}

static void close_element(GMarkupParseContext *parser, const char *name, void *data,
                          GError **failure)
{
    (void)parser, (void)name, (void)failure;
    ((outline *)data)->depth--;
}

/* GLib's messages start with a place of their own. */
static weft_status refuse_markup(const outline *found, const GError *failure, weft_error *error)
{
    const char *colon = strstr(failure->message, ": ");
    bool own = failure->code == G_MARKUP_ERROR_INVALID_CONTENT;
    return file_fail(found->file, found->tag, error, "%s",
                     own || !colon ? failure->message : colon + 2);
}

/* The parser is fed a tag at a time, so that each has a place. */
static weft_status take_outline(outline *found, const weft_context *context, weft_error *error)
{
    static const GMarkupParser callbacks = {outline_element, close_element, outline_text};
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&callbacks, 0, found, NULL);
    g_autoptr(GError) failure = NULL;
    for (const char *next = found->file->text; *next;) {
        found->tag = next;
        next = strchrnul(next + 1, '<');
        /* Once in every 64 KiB. */
        size_t from = (size_t)(found->tag - found->file->text),
               to = (size_t)(next - found->file->text);
        if (from >> 16 != to >> 16 &&
            !context_progress(context, "checking the markup", (double)to / found->file->length))
            return weft_interrupted(error);
        if (!g_markup_parse_context_parse(parser, found->tag, next - found->tag, &failure))
            return refuse_markup(found, failure, error);
        if (found->memory.failed)
            return weft_out_of_memory(error);
        struct graph_extent extent = {found->keys, found->vertices.count, found->edges.count,
                                      found->depth};
        TRY(graph_file_check_extent(found->file, found->tag, context, extent, error));
    }
    if (!g_markup_parse_context_end_parse(parser, &failure))
        return refuse_markup(found, failure, error);
    for (uint32_t v = 0; v < found->vertices.count; v++) {
        if (!found->vertices.items[v].declared)
            return file_fail(found->file, found->vertices.items[v].place, error,
                             "no node has the id '%s'" REMEDY "declare it, or correct the edge",
                             names_at(&found->ids, v));
    }
    if (!found->vertices.count)
        return file_fail(found->file, found->file->text, error, "the file has no GraphML nodes");
    return WEFT_OK;
}

static weft_status apply_outline(graph_file *source, const outline *found, weft_error *error)
{
    parsed_graph *graph = &source->graph;
    if (graph->vertices.count != found->vertices.count || graph->edges.count != found->edges.count)
        return file_fail(
            source->file, source->file->text, error,
            "not every node and edge is in GraphML's namespace" REMEDY
            "start the file with <graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">");
    for (uint32_t v = 0; v < graph->vertices.count; v++) {
        const char **values = vertex_values(source, v);
        graph->vertices.places[v] = found->vertices.items[v].place;
        values[VERTEX_ID] = names_at(&found->ids, v);
        if (!*values[VERTEX_LABEL] && found->vertices.items[v].drawn_label)
            values[VERTEX_LABEL] = found->vertices.items[v].drawn_label;
    }
    for (size_t i = 0; i < graph->edges.count; i++) {
        graph->edges.places[i] = found->edges.items[i].place;
        graph->ends[i] = found->edges.items[i].ends;
        if (found->edges.items[i].direction)
            link_values(source, i)[LINK_DIRECTION] = found->edges.items[i].direction;
    }
    return WEFT_OK;
}

/* igraph refuses a key of any type but GraphML's own six, such as Gephi's "integer". */
static char *with_known_types(const char *text)
{
    g_autoptr(GRegex) other_type =
        g_regex_new("(<key\\s[^<>]*?attr\\.type\\s*=\\s*([\"']))"
                    "(?!(?:boolean|int|long|float|double|string)\\2)[^<>\"']*",
                    G_REGEX_RAW, 0, NULL);
    char *replaced = g_regex_replace(other_type, text, -1, 0, "\\1string", 0, NULL);
    return replaced ? replaced : g_strdup(text);
}

static weft_status read_graphml(const text_file *file, const weft_open_options *options,
                                weft_network **network, weft_error *error)
{
    g_auto(outline) found = {file};
    TRY(take_outline(&found, options->context, error));
    g_auto(graph_file) source = graph_file_start(file, options->context);
    g_autofree char *text = with_known_types(file->text + strspn(file->text, " \t\n"));
    TRY(file_blame(file, NULL,
                   graph_parse(SYNTAX_GRAPHML, text, options->context, &source.graph, error),
                   error));
    TRY(apply_outline(&source, &found, error));
    return graph_file_make_network(&source, ORDER_OF_FILE, network, error);
}

static void write_keys(FILE *stream, const char *owner, const struct attribute_key *attributes,
                       size_t count)
{
    for (size_t k = 0; k < count; k++)
        fprintf(stream, "  <key id=\"%c_%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n",
                *owner, attributes[k].key, owner, attributes[k].key, attributes[k].type);
}

static void write_data(FILE *stream, const char *owner, const struct attribute_key *attributes,
                       const char *const *values, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (!*values[k])
            continue;
        g_autofree char *escaped = g_markup_escape_text(values[k], -1);
        fprintf(stream, "<data key=\"%c_%s\">%s</data>", *owner, attributes[k].key, escaped);
    }
}

static void write_vertex(FILE *stream, const weft_network *network, uint32_t vertex)
{
    struct attribute_values values;
    attributes_of_vertex(network, vertex, &values);
    const char *name = weft_vertex_name(network, vertex);
    fprintf(stream, "    <node id=\"n%u\">", vertex);
    write_data(stream, "node", &vertex_attributes[VERTEX_LABEL], &name, 1);
    write_data(stream, "node", vertex_attributes, values.text, VERTEX_ATTRIBUTES);
    fputs("</node>\n", stream);
}

static void write_edge(FILE *stream, const weft_network *network, const struct channel *channel,
                       bool directed)
{
    struct attribute_values values;
    attributes_of_link(network, channel, &values);
    values.text[LINK_DIRECTION] = directed && !channel->one_way ? HALF_OF_LINK : "";
    fprintf(stream, "    <edge source=\"n%u\" target=\"n%u\">", channel->from, channel->to);
    write_data(stream, "edge", link_attributes, values.text, LINK_ATTRIBUTES);
    fputs("</edge>\n", stream);
}

/* Few programs read mixed graphs, so a directed one has an edge for every channel. */
static weft_status write_graphml(const weft_network *network, const weft_write_options *options,
                                 FILE *stream, weft_error *error)
{
    (void)error;
    warn_of_losses(network, options, LOSES_GUIDS | LOSES_TECHNOLOGY);
    bool directed = has_one_way_cable(network);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
          stream);
    write_keys(stream, "node", &vertex_attributes[VERTEX_LABEL], 1);
    write_keys(stream, "node", vertex_attributes, VERTEX_ATTRIBUTES);
    write_keys(stream, "edge", link_attributes, LINK_ATTRIBUTES);
    fprintf(stream, "  <graph edgedefault=\"%s\">\n", directed ? "directed" : "undirected");
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!network->vertices[v].failed)
            write_vertex(stream, network, v);
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (directed || stands_for_cable(&network->channels[c]))
            write_edge(stream, network, &network->channels[c], directed);
    }
    fputs("  </graph>\n</graphml>\n", stream);
    return WEFT_OK;
}

static bool recognise(const text_file *file)
{
    return file_matches(file, "\\A\\s*<") && file_matches(file, "<graphml[\\s>]");
}

const struct network_format graphml_format = {
    .name = "graphml",
    .summary = "A graph in GraphML",
    .extensions = {".graphml"},
    .recognise = recognise,
    .read = read_graphml,
    .write = write_graphml,
};
