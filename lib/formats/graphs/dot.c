/* Graphviz's language. Graphviz parses it: nop checks the syntax, and gvpr lists the graph. Neither
 * lays anything out. */
#include "base/files/helper.h"
#include "formats/graphs/graph_file.h"
#include "formats/writing.h"

#include <stdlib.h>
#include <string.h>

/* For each graph: whether it is directed and its counts, then each vertex's values, then each
 * edge's ends and values. A colon ends a number. A value is its length and then its text, so it may
 * hold anything. The last word shows that the listing is whole. */
#define LAST_WORD "end"

static char *listing_program(void)
{
    GString *program = g_string_new(
        "BEGIN { int number[node_t]; int count; node_t v; string value[string];\n"
        "  void put(string s) { printf(\"%d:%s\", length(s), s); }\n"
        "  void load(graph_t g, obj_t o, string kind) { string a; unset(value);\n"
        "    for (a = fstAttr(g, kind); a != \"\"; a = nxtAttr(g, kind, a))\n"
        "      if (aget(o, a) != \"\") value[tolower(a)] = aget(o, a); }\n"
        "  void get(string key) { if (key in value) put(value[key]); "
        "else printf(\"0:\"); } }\n"
        "BEG_G { printf(\"%d:%d:%d:\", isDirect($G), nNodes($G), nEdges($G));\n"
        "  for (v = fstnode($G); v; v = nxtnode(v)) { number[v] = count++; load($G, v, \"N\");");
    for (size_t k = 0; k < VERTEX_ID; k++)
        g_string_append_printf(program, " get(\"%s\");", vertex_attributes[k].key);
    g_string_append(program, " put(v.name); put(\"\"); } }\n"
                             "E { printf(\"%d:\", number[$.tail]); printf(\"%d:\", "
                             "number[$.head]); load($G, $, \"E\");");
    for (size_t k = 0; k < LINK_KEYS; k++)
        g_string_append_printf(program, " get(\"%s\");", link_attributes[k].key);
    g_string_append(program, " }\nEND { printf(\"" LAST_WORD "\"); }\n");
    return g_string_free(program, false);
}

struct gvpr_output {
    char *at, *end;
    bool broken;
};

/* Moves the text over its own prefix, to make room for a NUL. Takes off the escapes that
 * write_quoted() puts on and Graphviz's parser leaves. */
static const char *next_item(struct gvpr_output *items)
{
    char *colon, *item = items->at, *out = item;
    size_t length = strtoul(item, &colon, 10);
    if (colon == item || *colon != ':' || length >= (size_t)(items->end - colon)) {
        items->broken = true;
        return "";
    }
    items->at = colon + 1 + length;
    for (const char *in = colon + 1; in < items->at; in++) {
        in += *in == '\\' && in + 1 < items->at && (in[1] == '\\' || in[1] == '%');
        *out++ = *in;
    }
    *out = '\0';
    return item;
}

static uint32_t next_number(struct gvpr_output *items, size_t limit)
{
    char *colon;
    size_t number = strtoul(items->at, &colon, 10);
    items->broken |= *colon != ':' || number >= limit;
    items->at = colon + (*colon == ':');
    return items->broken ? 0 : number;
}

/* DOT has node:port, node:port:compass and node:compass, where a compass point says only on which
 * side to draw the edge. */
static const char *without_compass(char *port)
{
    const char *const points[] = {"n", "ne", "e", "se", "s", "sw", "w", "nw", "c", "_", NULL};
    char *colon = strrchr(port, ':');
    if (g_strv_contains(points, colon ? colon + 1 : port))
        *(colon ? colon : port) = '\0';
    return port;
}

static void take_edge(graph_file *source, size_t index, struct gvpr_output *items)
{
    struct arc_ends *ends = &source->graph.ends[index];
    ends->from = next_number(items, source->graph.vertices.count);
    ends->to = next_number(items, source->graph.vertices.count);
    const char **values = link_values(source, index);
    for (size_t k = 0; k < LINK_KEYS; k++)
        values[k] = next_item(items);
    for (size_t end = 0; end < 2; end++) {
        if (!*values[LINK_FROM_PORT + end] && *values[LINK_TAIL_PORT + end])
            values[LINK_FROM_PORT + end] = without_compass((char *)values[LINK_TAIL_PORT + end]);
    }
    const char *arrows = source->graph.directed ? values[LINK_ARROWS] : "";
    if (g_str_equal(arrows, "both") || g_str_equal(arrows, "none"))
        values[LINK_DIRECTION] = "two-way";
    if (g_str_equal(arrows, "back")) {
        const char *tail_port = values[LINK_FROM_PORT];
        values[LINK_FROM_PORT] = values[LINK_TO_PORT];
        values[LINK_TO_PORT] = tail_port;
        *ends = (struct arc_ends){ends->to, ends->from};
    }
}

/* In a drawing, a port is a field of a shape, at which any number of edges may end. */
static weft_status drop_drawn_ports(graph_file *source, weft_error *error)
{
    g_auto(name_table) used = {0};
    bool is_drawing = false;
    for (size_t i = 0; i < 2 * source->graph.edges.count && !is_drawing; i++) {
        const char **values = link_values(source, i / 2);
        uint32_t vertex = i % 2 ? source->graph.ends[i / 2].to : source->graph.ends[i / 2].from;
        if (!*values[LINK_FROM_PORT + i % 2] || !*vertex_values(source, vertex)[VERTEX_SHAPE])
            continue;
        g_autofree char *key = g_strdup_printf("%u %s", vertex, values[LINK_FROM_PORT + i % 2]);
        bool is_new;
        TRY(names_intern(&used, key, NULL, &is_new, error));
        is_drawing = !is_new;
        if (is_drawing)
            file_warn(source->file, NULL, source->context,
                      "several edges end at '%s:%s', which is part of a shape; ignoring all ports",
                      vertex_values(source, vertex)[VERTEX_ID], values[LINK_FROM_PORT + i % 2]);
    }
    for (size_t i = 0; is_drawing && i < source->graph.edges.count; i++)
        link_values(source, i)[LINK_FROM_PORT] = link_values(source, i)[LINK_TO_PORT] = "";
    return WEFT_OK;
}

static weft_status cannot_understand(const text_file *file, weft_error *error)
{
    return weft_fail(error, WEFT_SYSTEM, "cannot make sense of what gvpr says of %s", file->path);
}

static weft_status take_listing(graph_file *source, GBytes *printed, weft_error *error)
{
    const text_file *file = source->file;
    parsed_graph *graph = &source->graph;
    size_t length;
    const char *bytes = g_bytes_get_data(printed, &length);
    if (length < strlen(LAST_WORD) ||
        memcmp(bytes + length - strlen(LAST_WORD), LAST_WORD, strlen(LAST_WORD)) != 0)
        return cannot_understand(file, error);
    length -= strlen(LAST_WORD);
    if (!length)
        return file_fail(file, file->text, error, "the file holds no graph");
    char *text = pool_new(&graph->memory, char, length + 1);
    if (!text)
        return weft_out_of_memory(error);
    memcpy(text, bytes, length);
    struct gvpr_output items = {text, text + length};
    graph->directed = next_number(&items, length);
    graph->vertices.count = next_number(&items, length);
    graph->edges.count = next_number(&items, length);
    TRY(parsed_graph_allocate(graph, error));
    for (size_t i = 0; i < graph->vertices.count * VERTEX_KEYS; i++)
        graph->vertices.values[i] = next_item(&items);
    for (size_t i = 0; i < graph->edges.count; i++)
        take_edge(source, i, &items);
    if (items.broken)
        return cannot_understand(file, error);
    if (items.at < items.end)
        return file_fail(file, NULL, error, "the file holds more than one graph" REMEDY "keep one");
    return WEFT_OK;
}

static weft_status check_syntax(const graph_file *source, FILE *input, weft_error *error)
{
    const char *const words[] = {"nop", "-p", NULL};
    g_autoptr(GBytes) printed = NULL;
    weft_error failure;
    weft_status status = helper_run("graphviz", words, input, source->context, &printed, &failure);
    if (status == WEFT_OK)
        return WEFT_OK;
    const char *complaint = strstr(failure.detail, "syntax error");
    return complaint ? graph_file_complain(source, complaint, error)
                     : error_pass_on(error, &failure);
}

static bool has_only_numbers(const graph_file *source)
{
    for (size_t v = 0; v < source->graph.vertices.count; v++) {
        const char *id = vertex_values(source, v)[VERTEX_ID];
        if (id[strspn(id, "0123456789")])
            return false;
    }
    return true;
}

static weft_status read_dot(const text_file *file, const weft_open_options *options,
                            weft_network **network, weft_error *error)
{
    g_auto(graph_file) source = graph_file_start(file, options->context);
    g_autoptr(FILE) input = NULL;
    TRY(helper_scratch_file(&input, error));
    fwrite(file->text, 1, file->length, input);
    TRY(check_syntax(&source, input, error));
    g_autofree char *program = listing_program();
    const char *const words[] = {"gvpr", "-q", program, NULL};
    g_autoptr(GBytes) printed = NULL;
    TRY(helper_run("graphviz", words, input, options->context, &printed, error));
    TRY(take_listing(&source, printed, error));
    TRY(drop_drawn_ports(&source, error));
    return graph_file_make_network(
        &source, has_only_numbers(&source) ? ORDER_OF_NAMES : ORDER_OF_FILE, network, error);
}

/* Graphviz renames whatever starts with %, and in a label it expands entities. */
static void write_quoted(FILE *stream, const char *text, bool as_label)
{
    fputc('"', stream);
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\' || (*c == '%' && c == text))
            fputc('\\', stream);
        fputc(g_ascii_iscntrl(*c) ? ' ' : *c, stream);
        if (*c == '&' && as_label)
            fputs("amp;", stream);
    }
    fputc('"', stream);
}

static void write_values(FILE *stream, const struct attribute_key *attributes,
                         const char *const *values, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (!*values[k])
            continue;
        fprintf(stream, "%s%s=", k ? ", " : " [", attributes[k].key);
        if (values[k][strspn(values[k], "0123456789")])
            write_quoted(stream, values[k], false);
        else
            fputs(values[k], stream);
    }
}

static void write_vertex(FILE *stream, const weft_network *network, uint32_t vertex)
{
    struct attribute_values values;
    attributes_of_vertex(network, vertex, &values);
    const char *name = weft_vertex_name(network, vertex);
    fputs("  ", stream);
    write_quoted(stream, name, false);
    write_values(stream, vertex_attributes, values.text, VERTEX_ATTRIBUTES);
    if (strpbrk(name, "&\\")) {
        fputs(", label=", stream);
        write_quoted(stream, name, true);
    }
    fputs("];\n", stream);
}

static void write_edge(FILE *stream, const weft_network *network, const struct channel *channel,
                       bool directed)
{
    struct attribute_values values;
    attributes_of_link(network, channel, &values);
    values.text[LINK_DIRECTION] = "";
    fputs("  ", stream);
    write_quoted(stream, weft_vertex_name(network, channel->from), false);
    fputs(directed ? " -> " : " -- ", stream);
    write_quoted(stream, weft_vertex_name(network, channel->to), false);
    write_values(stream, link_attributes, values.text, LINK_ATTRIBUTES);
    fputs(directed && !channel->one_way ? ", dir=both];\n" : "];\n", stream);
}

static weft_status write_dot(const weft_network *network, const weft_write_options *options,
                             FILE *stream, weft_error *error)
{
    (void)error;
    warn_of_losses(network, options, LOSES_GUIDS | LOSES_TECHNOLOGY);
    bool directed = has_one_way_cable(network);
    fputs(directed ? "digraph " : "graph ", stream);
    write_quoted(stream, network->name, false);
    fputs(" {\n", stream);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (!network->vertices[v].failed)
            write_vertex(stream, network, v);
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        if (stands_for_cable(&network->channels[c]))
            write_edge(stream, network, &network->channels[c], directed);
    }
    fputs("}\n", stream);
    return WEFT_OK;
}

static bool recognise(const text_file *file)
{
    return file_matches(
        file,
        "(?i)^[ \\t]*(strict\\s+)?(di)?graph\\b\\s*(\"(\\\\.|[^\"\\\\\\n])*\"|[^\\s{[]+)?\\s*{");
}

const struct network_format dot_format = {
    .name = "dot",
    .summary = "A graph in Graphviz's language",
    .extensions = {".dot", ".gv"},
    .recognise = recognise,
    .read = read_dot,
    .write = write_dot,
};
