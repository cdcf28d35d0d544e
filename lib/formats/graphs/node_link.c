/* Node-link JSON, as NetworkX and D3 write it. */
#include "formats/graphs/graph_file.h"
#include "formats/json/json_walk.h"
#include "formats/writing.h"

#include <string.h>

enum section {
    NODES,
    LINKS,
    EDGES,
    DIRECTED,
    MULTIGRAPH,
    CHANNELS, /* network.json's */
    SECTIONS
};

static const char *const section_keys[SECTIONS + 1] = {"nodes",    "links",      "edges",
                                                       "directed", "multigraph", "channels"};

typedef struct node_link_reader {
    graph_file source;
    name_table ids;       /* as Python prints them */
    name_table link_keys; /* of the links that a later one may describe again */
    VECTOR(uint32_t) link_of_key;
    bool multigraph, has_numeric_id;
} node_link_reader;

static void reader_clear(node_link_reader *reader)
{
    graph_file_clear(&reader->source);
    names_clear(&reader->ids);
    names_clear(&reader->link_keys);
    g_free(reader->link_of_key.items);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(node_link_reader, reader_clear)

/* JSON has arrays for Python's tuples. */
static void append_value(GString *text, const json_t *value)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (json_is_string(value)) {
        g_string_append_printf(text, "'%s'", json_string_value(value));
    } else if (json_is_integer(value)) {
        g_string_append_printf(text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        g_string_append(text, figure_text(json_real_value(value), number));
    } else if (json_is_boolean(value)) {
        g_string_append(text, json_is_true(value) ? "True" : "False");
    } else if (json_is_array(value)) {
        g_string_append_c(text, '(');
        for (size_t i = 0; i < json_array_size(value); i++)
            append_value(g_string_append(text, i ? ", " : ""), json_array_get(value, i));
        g_string_append(text, json_array_size(value) == 1 ? ",)" : ")");
    }
}

static char *printed(const json_t *value)
{
    GString *text = g_string_new(NULL);
    append_value(text, value);
    return g_string_free(text, false);
}

static const char *value_text(parsed_graph *graph, const json_t *value)
{
    g_autofree char *text = json_is_string(value) ? NULL : printed(value);
    const char *copy = pool_string(&graph->memory, text ? text : json_string_value(value));
    return copy ? copy : "";
}

static void take_values(parsed_graph *graph, const struct attribute_table *table, size_t index,
                        json_t *object)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        for (size_t k = 0; k < table->key_count; k++) {
            if (g_ascii_strcasecmp(key, table->keys[k].key) == 0)
                table->values[index * table->key_count + k] = value_text(graph, value);
        }
    }
}

static weft_status read_node(void *data, const json_item *item, weft_error *error)
{
    node_link_reader *reader = data;
    parsed_graph *graph = &reader->source.graph;
    size_t vertex = reader->ids.offsets.count;
    json_auto_t *position = json_integer((json_int_t)vertex);
    const json_t *id = item_member(item, "id");
    id = id ? id : item_member(item, "name");
    id = id ? id : position;
    reader->has_numeric_id |= json_is_number(id);
    g_autofree char *key = printed(id);
    bool is_new;
    TRY(names_intern(&reader->ids, key, NULL, &is_new, error));
    if (!is_new)
        return item_fail(item, error, "there is already a node with the id %s", key);
    graph->vertices.places[vertex] = item->at;
    take_values(graph, &graph->vertices, vertex, item->value);
    vertex_values(&reader->source, vertex)[VERTEX_ID] = value_text(graph, id);
    return WEFT_OK;
}

/* D3 and NetworkX 1 give a node's place in the list instead of its id. */
static weft_status find_end(const node_link_reader *reader, const json_item *item, const char *end,
                            uint32_t *vertex, weft_error *error)
{
    const json_t *id = item_member(item, end);
    g_autofree char *key = printed(id);
    *vertex = names_find(&reader->ids, key);
    if (!reader->has_numeric_id && json_is_whole(id, 0, (double)reader->ids.offsets.count - 1))
        *vertex = (uint32_t)json_number_value(id);
    if (*vertex == WEFT_NONE)
        return item_fail(item, error,
                         "no node has the id %s" REMEDY "declare it, or correct the link", key);
    return WEFT_OK;
}

/* Two vertices have one link, or in a multigraph one for each key. */
static weft_status find_link(node_link_reader *reader, const json_item *item, struct arc_ends ends,
                             size_t *link, weft_error *error)
{
    *link = reader->source.graph.edges.count;
    const json_t *key = reader->multigraph ? item_member(item, "key") : NULL;
    if (reader->multigraph && !key)
        return WEFT_OK;
    bool turned = !reader->source.graph.directed && ends.from > ends.to;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%u %u ", turned ? ends.to : ends.from, turned ? ends.from : ends.to);
    append_value(text, key);
    uint32_t number = names_add(&reader->link_keys, text->str);
    if (number == WEFT_NONE ||
        (number == reader->link_of_key.count && !vector_push(&reader->link_of_key, *link)))
        return weft_out_of_memory(error);
    *link = reader->link_of_key.items[number];
    return WEFT_OK;
}

static weft_status read_link(void *data, const json_item *item, weft_error *error)
{
    node_link_reader *reader = data;
    parsed_graph *graph = &reader->source.graph;
    struct arc_ends ends;
    size_t link;
    TRY(item_require(item, (const char *[]){"source", "target", NULL}, error));
    TRY(find_end(reader, item, "source", &ends.from, error));
    TRY(find_end(reader, item, "target", &ends.to, error));
    TRY(find_link(reader, item, ends, &link, error));
    graph->edges.count += link == graph->edges.count;
    graph->ends[link] = ends;
    graph->edges.places[link] = item->at;
    take_values(graph, &graph->edges, link, item->value);
    return WEFT_OK;
}

static weft_status count_item(void *count, const json_item *item, weft_error *error)
{
    (void)item, (void)error;
    ++*(size_t *)count;
    return WEFT_OK;
}

static weft_status make_room(graph_file *source, const char *nodes, const char *links,
                             weft_error *error)
{
    parsed_graph *graph = &source->graph;
    const text_file *file = source->file;
    TRY(json_for_each(file, nodes, source->context, count_item, &graph->vertices.count, error));
    TRY(json_for_each(file, links, source->context, count_item, &graph->edges.count, error));
    struct graph_extent extent = {.vertices = graph->vertices.count, .edges = graph->edges.count};
    TRY(graph_file_check_extent(file, nodes, source->context, extent, error));
    TRY(parsed_graph_allocate(graph, error));
    graph->edges.count = 0;
    return WEFT_OK;
}

static weft_status read_flag(const text_file *file, const char *const *sections, enum section key,
                             bool *flag, weft_error *error)
{
    g_auto(json_item) item = {0};
    TRY(json_parse_member(file, section_keys[key], sections[key], &item, error));
    return item_flag(&item, section_keys[key], flag, error);
}

static weft_status read_node_link(const text_file *file, const weft_open_options *options,
                                  weft_network **network, weft_error *error)
{
    const char *sections[SECTIONS];
    TRY(json_find_members(file, file->text, section_keys, sections, error));
    if (!sections[NODES] || !sections[LINKS] == !sections[EDGES])
        return file_fail(file, file->text, error,
                         "a node-link file has \"nodes\", and either \"links\" or \"edges\"");
    const char *links = sections[LINKS] ? sections[LINKS] : sections[EDGES];
    g_auto(node_link_reader) reader = {graph_file_start(file, options->context),
                                       .multigraph = true};
    TRY(read_flag(file, sections, DIRECTED, &reader.source.graph.directed, error));
    TRY(read_flag(file, sections, MULTIGRAPH, &reader.multigraph, error));
    TRY(make_room(&reader.source, sections[NODES], links, error));
    TRY(json_for_each(file, sections[NODES], options->context, read_node, &reader, error));
    TRY(json_for_each(file, links, options->context, read_link, &reader, error));
    if (reader.source.graph.memory.failed)
        return weft_out_of_memory(error);
    return graph_file_make_network(&reader.source, ORDER_OF_FILE, network, error);
}

static bool recognise(const text_file *file)
{
    const char *sections[SECTIONS];
    return strstr(file->text, "\"nodes\"") &&
           json_find_members(file, file->text, section_keys, sections, NULL) == WEFT_OK &&
           sections[NODES] && !sections[CHANNELS];
}

const struct network_format node_link_format = {
    .name = "node-link",
    .summary = "A graph in NetworkX's node-link JSON",
    .extensions = {".json"},
    .recognise = recognise,
    .read = read_node_link,
};
