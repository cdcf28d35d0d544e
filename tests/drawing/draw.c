/* Formats, names, hints, the gallery, and what goes wrong. */
#include "base/files/helper.h"
#include "network/builder.h"
#include "pictures.h"

#include <glib/gstdio.h>
#include <math.h>

/* Three nodes in a triangle, of which the first `hinted` have positions. */
static weft_network *triangle(const char *name, uint32_t hinted)
{
    static const struct position positions[] = {{10, 0}, {10.3, 0}, {10, 0.6}};
    g_autoptr(network_builder) builder = builder_create(name, NULL);
    const char *names[] = {name, "east", "north"};
    for (uint32_t v = 0; v < 3; v++) {
        struct vertex_spec spec = {names[v], WEFT_NODE,
                                   .position = v < hinted ? &positions[v] : NULL};
        assert_ok(builder_add_vertex(builder, &spec, NULL, &error));
    }
    for (uint32_t v = 0; v < 3; v++)
        assert_ok(builder_add_link(builder, &(struct link_spec){v, (v + 1) % 3}, &error));
    weft_network *network = NULL;
    assert_ok(builder_freeze(builder, &network, &error));
    return network;
}

static const char *draw_file(weft_network *owned, const char *format)
{
    g_autoptr(weft_network) network = owned;
    g_autofree char *name = g_strconcat("picture.", format, NULL);
    g_autoptr(FILE) stream = fopen(scratch_path(name), "w");
    weft_draw_options options = WEFT_DRAW_OPTIONS_INIT;
    options.format = format;
    assert_ok(weft_draw(network, &options, stream, NULL, &error));
    return scratch_path(name);
}

static void test_hints(void)
{
    for (uint32_t hinted = 2; hinted <= 3; hinted++) {
        draw_file(triangle("origin", hinted), "dot");
        json_t *graph = laid_out();
        struct position origin = centre_of(shape_named(graph, "origin"));
        struct position east = centre_of(shape_named(graph, "east"));
        g_assert_cmpfloat_with_epsilon(east.y, origin.y, 1);
        g_assert_cmpfloat(east.x, >, origin.x + 40);
        if (hinted == 3)
            g_assert_cmpfloat_with_epsilon(centre_of(shape_named(graph, "north")).y - origin.y,
                                           2 * (east.x - origin.x), 1);
    }
}

static void collect_text(GMarkupParseContext *parser, const char *text, size_t length, void *data,
                         GError **error)
{
    (void)parser, (void)error;
    g_ptr_array_add(data, g_strndup(text, length));
}

static void collect_tooltip(GMarkupParseContext *parser, const char *element, const char **names,
                            const char **values, void *data, GError **error)
{
    (void)parser, (void)error;
    g_assert_cmpstr(element, !=, "script");
    for (size_t i = 0; names[i]; i++) {
        if (g_str_equal(names[i], "xlink:title"))
            g_ptr_array_add(data, g_strdup(values[i]));
    }
}

static unsigned count_texts(const char *svg, const char *text)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    GMarkupParser handlers = {.start_element = collect_tooltip, .text = collect_text};
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&handlers, 0, texts, NULL);
    g_assert_true(g_markup_parse_context_parse(parser, svg, -1, NULL));
    unsigned found = 0;
    for (guint t = 0; t < texts->len; t++)
        found += g_str_equal(texts->pdata[t], text);
    return found;
}

/* Three triangles in a ring, the first with `name` before a dot in its nodes' names. */
static weft_network *three_clusters(const char *name)
{
    g_autoptr(network_builder) builder = builder_create("clusters", NULL);
    const char *clusters[] = {name, "second", "third"};
    for (uint32_t v = 0; v < 9; v++) {
        g_autofree char *own = g_strdup_printf("%s.n%u", clusters[v / 3], v);
        assert_ok(builder_add_vertex(builder, &(struct vertex_spec){own, WEFT_NODE}, NULL, &error));
    }
    for (uint32_t v = 0; v < 9; v++) {
        assert_ok(builder_add_link(builder, &(struct link_spec){v, (v + 1) % 9}, &error));
        if (v % 3 == 0)
            assert_ok(builder_add_link(builder, &(struct link_spec){v, v + 2}, &error));
    }
    weft_network *network = NULL;
    assert_ok(builder_freeze(builder, &network, &error));
    return network;
}

/* Each name must come back three times: as label, tooltip and title. And once as a frame's. */
static void test_names_stay_text(void)
{
    static const char *const names[] = {"<script>", "a\"];b[\"", "\\N\\G\\n\\", "&lt;&x;&#65;",
                                        "--> ]]>",  "ü 交換機",  "%s%n'"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *svg = file_text(draw_file(triangle(names[i], 0), "svg"));
        g_assert_cmpuint(count_texts(svg, names[i]), ==, 3);
        svg = file_text(draw_file(three_clusters(names[i]), "svg"));
        g_assert_cmpuint(count_texts(svg, names[i]), ==, 1);
    }
    g_autofree char *long_name = g_strnfill(50000, '&');
    assert_contains(file_text(draw_file(triangle(long_name, 0), "svg")), "&amp;…");
}

/* Every channel's line must join the shapes of its ends. */
static void check_numbering(const char *call)
{
    g_autoptr(weft_network) network = open_network(call);
    g_autoptr(FILE) stream = fopen(scratch_path("picture.dot"), "w");
    weft_draw_options options = WEFT_DRAW_OPTIONS_INIT;
    options.format = "dot";
    weft_drawing *drawing = NULL;
    assert_ok(weft_draw(network, &options, stream, &drawing, &error));
    fflush(stream);
    json_t *graph = laid_out(), *line;
    g_assert_cmpuint(count_with(graph, "objects", "class", "shape"), ==, drawing->shapes);
    g_assert_cmpuint(count_with(graph, "objects", "class", "caption"), ==, 1);
    assert_lines(graph, "class", "line", drawing->lines);
    g_autofree uint64_t *ends = g_new0(uint64_t, drawing->lines);
    size_t index;
    json_array_foreach (json_at(graph, "edges"), index, line) {
        for (int head = 0; head < 2; head++) {
            json_t *end = json_array_get(json_at(graph, "objects"),
                                         (size_t)number_at(line, head ? "head" : "tail"));
            uint64_t shape = g_ascii_strtoull(attribute(end, "id") + 1, NULL, 10);
            ends[g_ascii_strtoull(attribute(line, "id") + 1, NULL, 10)] +=
                shape << 32 | shape * shape;
        }
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint64_t a = drawing->vertex_shapes[network->channels[c].from];
        uint64_t b = drawing->vertex_shapes[network->channels[c].to];
        if (a == b)
            g_assert_cmpuint(drawing->channel_lines[c], ==, WEFT_NONE);
        else
            g_assert_cmpuint(ends[drawing->channel_lines[c]], ==, (a + b) << 32 | (a * a + b * b));
    }
    weft_drawing_destroy(drawing);
}

static void test_numbering(void)
{
    check_numbering("mdce(2)");
    check_numbering("fat_tree(16)");
    check_numbering("slim_fly(5, 4)");
}

/* The page shows every file, under the command that writes it, and shows nothing else. */
static void test_gallery(void)
{
    const char *page = file_text(source_path("docs/guides/gallery.md"));
    g_autoptr(GDir) folder = g_dir_open(source_path("docs/gallery"), 0, NULL);
    size_t files = 0, bytes = 0;
    for (const char *name; (name = g_dir_read_name(folder)); files++) {
        g_autofree char *path = g_strconcat("docs/gallery/", name, NULL);
        g_autofree char *command_end = g_strconcat(" -o ", path, "\n", NULL);
        g_autofree char *image = g_strconcat("](../gallery/", name, ")", NULL);
        assert_contains(page, command_end);
        assert_contains(page, image);
        bytes += strlen(file_text(source_path(path)));
    }
    g_auto(GStrv) commands = g_strsplit(page, "\nweft draw ", -1);
    g_auto(GStrv) images = g_strsplit(page, "](../gallery/", -1);
    g_assert_cmpuint(g_strv_length(commands) - 1, ==, files);
    g_assert_cmpuint(g_strv_length(images) - 1, ==, files);
    g_assert_cmpuint(bytes, <=, 1500000);
}

static GBytes *drawn_bytes(const char *name)
{
    g_assert_cmpint(WEFT("draw", "mdce(2)", "-o", name).status, ==, 0);
    char *bytes;
    size_t size;
    g_assert_true(g_file_get_contents(scratch_path(name), &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

static void test_formats_repeat(void)
{
    static const char *const files[][2] = {
        {"a.svg", "<?xml"}, {"a.PNG", "\x89PNG"}, {"a.pdf", "%PDF"}, {"a.dot", "digraph"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GBytes) first = drawn_bytes(files[i][0]);
        g_autoptr(GBytes) second = drawn_bytes(files[i][0]);
        g_assert_true(g_bytes_equal(first, second));
        size_t size;
        const char *bytes = g_bytes_get_data(first, &size);
        g_assert_true(g_str_has_prefix(bytes, files[i][1]));
        g_assert_null(memmem(bytes, size, "CreationDate (D:20", 18));
    }
}

static void test_range_of_members(void)
{
    static const char *const overlays[] = {"multicast", "barrier"};
    for (size_t i = 0; i < G_N_ELEMENTS(overlays); i++) {
        WEFT_JSON(0, "draw", "mesh(3, 3)", "-o", "range.dot", "--show", overlays[i], "--to", "4-5");
        WEFT_JSON(0, "draw", "mesh(3, 3)", "-o", "listed.dot", "--show", overlays[i], "--to", "4",
                  "--to", "5");
        g_assert_cmpstr(file_text(scratch_path("range.dot")), ==,
                        file_text(scratch_path("listed.dot")));
    }
}

static void test_bad_usage(void)
{
    g_assert_cmpint(WEFT("draw", "ring(4)").status, ==, 2);
    assert_contains(WEFT("draw", "ring(4)", "-o", "a.jpg").err, "svg, png, pdf, dot");
    assert_contains(WEFT("draw", "ring(4)", "-o", "a.svg", "--show", "heat").err, "cut, load");
    assert_contains(WEFT("draw", "ring(4)", "-o", "a.svg", "--to", "1").err, "needs --show");
    assert_contains(WEFT("draw", "mdce(2)", "-o", "a.svg", "--layout", "levels").err, "not suit");
    g_assert_false(g_file_test(scratch_path("a.svg"), G_FILE_TEST_EXISTS));
}

static void test_graphviz_missing_or_failing(void)
{
    const char *program = g_getenv("WEFT_PROGRAM"), *earlier = scratch_file("a.svg", "earlier");
    g_autofree char *path = g_strconcat("PATH=", scratch_path(""), NULL);
    struct outcome missing = RUN("env", path, program, "draw", "ring(4)", "-o", earlier);
    g_assert_cmpint(missing.status, ==, 3);
    assert_contains(missing.err, "install the package graphviz");
    g_assert_cmpint(RUN("env", path, program, "draw", "ring(4)", "-o", "a.dot").status, ==, 0);

    g_chmod(scratch_file("dot", "#!/bin/sh\necho half\necho no fonts >&2\nexit 7\n"), 0755);
    struct outcome failing = RUN("env", path, program, "draw", "ring(4)", "-o", earlier);
    g_assert_cmpint(failing.status, ==, 3);
    assert_contains(failing.err, "graphviz, ended with status 7, and said:\nno fonts");
    g_assert_cmpstr(file_text(earlier), ==, "earlier");
}

static bool stop(void *data, const char *stage, double fraction)
{
    (void)data, (void)stage, (void)fraction;
    return false;
}

static void test_helper_is_interrupted(void)
{
    weft_context context = WEFT_CONTEXT_INIT;
    context.progress = stop;
    g_autoptr(FILE) input = tmpfile();
    const char *const words[] = {"sleep", "1000", NULL};
    GBytes *output;
    assert_fails(helper_run("coreutils", words, input, &context, &output, &error), WEFT_INTERRUPTED,
                 "interrupted");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/draw/hints", test_hints);
    g_test_add_func("/draw/names-stay-text", test_names_stay_text);
    g_test_add_func("/draw/numbering", test_numbering);
    g_test_add_func("/draw/gallery", test_gallery);
    g_test_add_func("/draw/formats-repeat", test_formats_repeat);
    g_test_add_func("/draw/range-of-members", test_range_of_members);
    g_test_add_func("/draw/bad-usage", test_bad_usage);
    g_test_add_func("/draw/graphviz-missing-or-failing", test_graphviz_missing_or_failing);
    g_test_add_func("/draw/helper-is-interrupted", test_helper_is_interrupted);
    return g_test_run();
}
