/* Layouts follow structure, and large networks fold. */
#include "pictures.h"

#include <math.h>

/* Boxes of 0.7 times the size fit inside circles too. */
static void assert_no_overlap(json_t *graph)
{
    json_t *shapes = json_at(graph, "objects");
    for (size_t i = 0; i < json_array_size(shapes); i++) {
        for (size_t j = 0; j < i; j++) {
            json_t *a = json_array_get(shapes, i), *b = json_array_get(shapes, j);
            if (!g_str_equal(attribute(a, "class"), "shape") ||
                !g_str_equal(attribute(b, "class"), "shape"))
                continue;
            double width = 25 * (g_ascii_strtod(attribute(a, "width"), NULL) +
                                 g_ascii_strtod(attribute(b, "width"), NULL));
            double height = 25 * (g_ascii_strtod(attribute(a, "height"), NULL) +
                                  g_ascii_strtod(attribute(b, "height"), NULL));
            g_assert_true(fabs(centre_of(a).x - centre_of(b).x) >= width ||
                          fabs(centre_of(a).y - centre_of(b).y) >= height);
        }
    }
}

static void test_grid(void)
{
    json_t *graph = DRAW("torus(5, 4)", "--fail", "n[2,2]:1");
    struct position origin = centre_of(shape_named(graph, "n[0,0]"));
    struct position next = centre_of(shape_named(graph, "n[1,1]"));
    g_assert_true(next.x > origin.x && next.y > origin.y);
    for (int i = 0; i < 20; i++) {
        int x = i / 4, y = i % 4;
        g_autofree char *name = g_strdup_printf("n[%d,%d]", x, y);
        struct position at = centre_of(shape_named(graph, name));
        g_assert_cmpfloat_with_epsilon(at.x, origin.x + x * (next.x - origin.x), 1);
        g_assert_cmpfloat_with_epsilon(at.y, origin.y + y * (next.y - origin.y), 1);
    }
    assert_lines(graph, "color", "#", 40);
    assert_lines(graph, "color", "#3aa08f", 5 + 4);
    assert_lines(graph, "style", "dashed", 1);
    assert_lines(graph, "dir", "none", 40);
}

static void test_shapes_keep_apart(void)
{
    static const char *const calls[] = {"torus(3, 3, 3)",
                                        "mesh(2, 3, 2, 2, 2)",
                                        "mesh(3, 3, hosts = 4)",
                                        "ring(9)",
                                        "leaf_spine(4, 2, 3, 2)",
                                        "fat_tree(6)",
                                        "crossbar(200)",
                                        "mesh(1)",
                                        "mdce(2)",
                                        "hmdce(2, 2, 1, 0)",
                                        "dragonfly(2, 4, 2)",
                                        "dragonfly_plus(3, 3, 3, 3)",
                                        "jellyfish(50, 7, 4)",
                                        "rail_cluster(2, 4, 2, 2)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        assert_no_overlap(DRAW(calls[i]));
}

/* The tree is declared in an order in which many of its links would cross. */
static void test_tree_has_no_crossings(void)
{
    json_t *graph =
        DRAW(scratch_file("tree.weft", "network shuffled() {\n"
                                       "switch root\n switch middle[3]\n"
                                       "switch leaf[9]\n host h[18]\n"
                                       "for m in 0..<3 { middle[m] -- root }\n"
                                       "for l in 0..<9 { leaf[l] -- middle[l * 2 % 3] }\n"
                                       "for i in 0..<18 { h[i] -- leaf[i * 4 % 9] }\n}"));
    g_assert_cmpfloat(centre_of(shape_named(graph, "root")).y, >,
                      centre_of(shape_named(graph, "middle[1]")).y);
    json_t *lines = json_at(graph, "edges");
    g_assert_cmpuint(json_array_size(lines), ==, 30);
    for (size_t i = 0; i < 30; i++) {
        for (size_t j = 0; j < i; j++) {
            json_t *a = json_array_get(lines, i), *b = json_array_get(lines, j);
            if (end_of(graph, a, "tail").y != end_of(graph, b, "tail").y)
                continue;
            g_assert_cmpfloat((end_of(graph, a, "tail").x - end_of(graph, b, "tail").x) *
                                  (end_of(graph, a, "head").x - end_of(graph, b, "head").x),
                              >=, 0);
        }
    }
}

static void test_bundles_and_arrows(void)
{
    json_t *graph = DRAW(scratch_file("mixed.weft", "network mixed() { node a\n node b\n node c\n"
                                                    "for _ in 0..<3 { a -- b }\n"
                                                    "b -> c\n c -> a\n a -> c\n}"));
    assert_lines(graph, "color", "#", 4);
    assert_lines(graph, "label", "×3", 1);
    assert_lines(graph, "dir", "forward", 3);
    graph = DRAW("leaf_spine(4, 2, 1, 5)");
    assert_lines(graph, "tooltip", "×5", 8);
    assert_contains(block_text(graph, "legend"), "5 parallel links");
}

#define FRAME "#27568f0e"

static double distance(json_t *graph, const char *a, const char *b)
{
    struct position from = centre_of(shape_named(graph, a)), to = centre_of(shape_named(graph, b));
    return hypot(from.x - to.x, from.y - to.y);
}

static void test_rings(void)
{
    json_t *graph = DRAW("mdce(3, 1, 0)");
    assert_objects(graph, "fillcolor", FRAME, 8);
    assert_lines(graph, "color", "#1b3a66", 24);
    assert_lines(graph, "dir", "forward", 48);
    g_assert_cmpfloat_with_epsilon(distance(graph, "v[5,0]", "v[5,1]"),
                                   distance(graph, "v[5,2]", "v[5,0]"), 1);
    assert_objects(DRAW("hmdce(2, 2, 1, 0)"), "label", "cluster[", 8);
}

/* One-way rings in a row, which would otherwise be clusters. */
static void test_hints_come_first(void)
{
    scratch_file(
        "rings.weft",
        "network rings() {\n node v[c in grid([4, 5])] { position = [c[0] + 4 * c[1], 0] }\n"
        " for r in 0..<4, x in 0..<5 { v[r, x] -> v[r, (x + 1) % 5] }\n"
        " for r in 0..<4 { v[r, 0] -> v[(r + 1) % 4, 0] }\n}");
    json_t *report = WEFT_JSON(0, "draw", "rings.weft", "-o", "picture.dot");
    g_assert_cmpstr(string_at(report, "layout"), ==, "hints");
    report = WEFT_JSON(0, "draw", "rings.weft", "--layout", "clusters", "-o", "picture.dot");
    g_assert_cmpstr(string_at(report, "layout"), ==, "clusters");
    report = WEFT_JSON(0, "draw", "hyperx(24, 24)", "-o", "picture.dot");
    g_assert_cmpstr(string_at(report, "layout"), ==, "hints");
    g_assert_cmpint(number_at(report, "omitted"), ==, 0);
    assert_contains(string_at(report, "notes.0"), "into 24 clusters");
}

/* A mesh of 12 by 12, under scrambled numbers, is flat if opposite corners are as far apart as a
 * square's. */
static void test_springs_unfold_a_mesh(void)
{
    g_autoptr(GString) edges = g_string_new(NULL);
    for (int i = 0; i < 144; i++) {
        int v = i * 89 % 144;
        if (v % 12 < 11)
            g_string_append_printf(edges, "v%d v%d\n", v, v + 1);
        if (v < 132)
            g_string_append_printf(edges, "v%d v%d\n", v, v + 12);
    }
    json_t *graph = DRAW(scratch_file("mesh.edges", edges->str), "--layout", "force");
    double side = distance(graph, "v0", "v11");
    g_assert_cmpfloat_with_epsilon(distance(graph, "v0", "v132") / side, 1, 0.05);
    g_assert_cmpfloat_with_epsilon(distance(graph, "v0", "v143") / side, G_SQRT2, 0.05);
    g_assert_cmpfloat_with_epsilon(distance(graph, "v11", "v132") / side, G_SQRT2, 0.05);
    g_assert_cmpfloat_with_epsilon(distance(graph, "v65", "v66") / side, 1 / 11.0, 0.02);
}

/* Graphviz gives each line as one cubic curve, after the tip of its arrow. */
static void assert_lines_avoid_shapes(json_t *graph, size_t count)
{
    json_t *lines = json_at(graph, "edges");
    json_t *objects = json_at(graph, "objects");
    g_assert_cmpuint(json_array_size(lines), ==, count);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        g_auto(GStrv) words = g_strsplit_set(attribute(json_array_get(lines, i), "pos"), ", ", -1);
        g_assert_cmpuint(g_strv_length(words), ==, 11);
        for (int sample = 2; sample <= 18; sample++) {
            double t = sample / 20.0, u = 1 - t, at[2] = {0, 0};
            double weights[] = {u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t};
            for (int k = 0; k < 8; k++)
                at[k % 2] += weights[k / 2] * g_ascii_strtod(words[3 + k], NULL);
            for (size_t s = 0; s < json_array_size(objects); s++) {
                json_t *shape = json_array_get(objects, s);
                if (!g_str_equal(attribute(shape, "class"), "shape"))
                    continue;
                double radius = 36 * g_ascii_strtod(attribute(shape, "width"), NULL);
                struct position centre = centre_of(shape);
                g_assert_cmpfloat(hypot(at[0] - centre.x, at[1] - centre.y), >, radius - 1);
            }
        }
    }
}

static void test_lines_avoid_shapes(void)
{
    assert_lines_avoid_shapes(DRAW("kautz(2, 3)"), 24);
    assert_lines_avoid_shapes(DRAW("kautz(2, 3)", "--layout", "circle"), 24);
    json_t *graph = DRAW("hmdce(2, 2, 1, 0)");
    assert_lines_avoid_shapes(graph, 144);
    assert_objects(graph, "label", "3,1", 8);
}

/* A ring of 11 under scrambled numbers comes out as a regular polygon. */
static void test_circle(void)
{
    g_autoptr(GString) edges = g_string_new(NULL);
    for (int i = 0; i < 11; i++)
        g_string_append_printf(edges, "%d %d\n", i * 3 % 11, (i * 3 + 4) % 11);
    json_t *graph = DRAW(scratch_file("ring.edges", edges->str), "--layout", "circle");
    double side = distance(graph, "0", "4");
    for (int v = 0; v < 11; v++) {
        g_autofree char *name = g_strdup_printf("%d", v);
        for (int steps = 1; steps <= 2; steps++) {
            g_autofree char *other = g_strdup_printf("%d", (v + 4 * steps) % 11);
            g_assert_cmpfloat_with_epsilon(distance(graph, name, other) / side,
                                           sin(steps * G_PI / 11) / sin(G_PI / 11), 0.02);
        }
    }
    assert_no_overlap(DRAW("mesh(3, 3, hosts = 8)", "--layout", "circle"));
    assert_no_overlap(DRAW("crossbar(5)", "--layout", "circle"));
}

static void test_kinds_of_host(void)
{
    scratch_file("chip.weft", "network chip(n = 2) { switch r[2, 2]  host cpu[4, n]  host mem[2]\n"
                              "for i in 0..<2 { r[0, i] -- r[1, i]  r[i, 0] -- r[i, 1] }\n"
                              "for i in 0..<4, j in 0..<n { cpu[i, j] -- r[i / 2, i % 2] }\n"
                              "for i in 0..<2 { mem[i] -- r[0, 0] } }");
    static const char *const layouts[] = {"grid", "force", "circle"};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        json_t *graph = DRAW("chip.weft", "--layout", layouts[i]);
        assert_no_overlap(graph);
        assert_objects(graph, "label", "cpu[", 8);
        assert_objects(graph, "fillcolor", attribute(shape_named(graph, "mem[0]"), "fillcolor"), 2);
        assert_contains(block_text(graph, "legend"), "mem: 2 hosts");
    }
    json_t *graph = DRAW("chip.weft", "-D", "n=30", "--layout", "grid");
    assert_objects(graph, "label", "mem[", 2);
    assert_contains(block_text(graph, "caption"), "30 to a shape");

    graph = DRAW(scratch_file("tree.weft", "network tree { switch s  host gpu[100]  host disk[20]\n"
                                           "for i in 0..<100 { gpu[i] -- s }\n"
                                           "for i in 0..<20 { disk[i] -- s } }"),
                 "--layout", "levels");
    assert_objects(graph, "label", "100 gpu", 1);
    assert_objects(graph, "label", "20 disk", 1);
}

/* Five cliques of four, each two joined once, under numbers that say nothing of it. */
static void test_clusters_from_links(void)
{
    g_autoptr(GString) edges = g_string_new(NULL);
    for (int a = 0; a < 20; a++) {
        for (int b = a + 1; b < 20; b++) {
            int step = b % 5 - a % 5;
            if (!step || (a / 5 == (step + 5) % 5 - 1 && b / 5 == (5 - step) % 5 - 1))
                g_string_append_printf(edges, "%d %d\n", a, b);
        }
    }
    json_t *graph = DRAW(scratch_file("plain.edges", edges->str));
    assert_objects(graph, "fillcolor", FRAME, 5);
    assert_lines(graph, "color", "#3aa08f", 10);
    assert_objects(DRAW("dragonfly_plus(2, 2, 2, 2)"), "fillcolor", FRAME, 5);
}

static void test_pods(void)
{
    json_t *graph = DRAW("fat_tree(6)");
    assert_objects(graph, "fillcolor", FRAME, 6);
    assert_objects(graph, "label", "Pod ", 6);
    assert_objects(graph, "label", "Level ", 3);
    assert_objects(DRAW("rail_cluster(3, 4, 2, 2)"), "fillcolor", FRAME, 3);
    assert_objects(DRAW("leaf_spine(4, 2, 2)"), "fillcolor", FRAME, 0);
}

static void test_folding(void)
{
    static const struct {
        const char *call, *note;
        size_t shapes;
    } cases[] = {
        {"fat_tree(16)", "each level of a pod", 3 * 16 + 8},
        {"torus(80, 80)", "blocks of up to 4 × 8", 20 * 10},
        {"mdce(5)", "5120 routers are folded into 32 clusters", 32},
        {"hmdce(2, 3)", "6144 routers are folded into 32 clusters", 32},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        json_t *report = WEFT_JSON(0, "draw", cases[i].call, "-o", "picture.dot"),
               *graph = laid_out();
        g_assert_cmpfloat(number_at(report, "omitted"), ==, 0);
        assert_contains(block_text(graph, "caption"), cases[i].note);
        assert_objects(graph, "class", "shape", cases[i].shapes);
    }
    json_t *report = WEFT_JSON(0, "draw", "fat_tree(16)", "--unfold", "-o", "picture.dot");
    g_assert_cmpfloat(number_at(report, "folded"), ==, 1024);
    report = WEFT_JSON(0, "draw", "jellyfish(4200, 3, 0)", "-o", "picture.dot");
    g_assert_cmpfloat(number_at(report, "omitted"), ==, 4200 - 1024);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/layouts/grid", test_grid);
    g_test_add_func("/layouts/shapes-keep-apart", test_shapes_keep_apart);
    g_test_add_func("/layouts/tree-has-no-crossings", test_tree_has_no_crossings);
    g_test_add_func("/layouts/bundles-and-arrows", test_bundles_and_arrows);
    g_test_add_func("/layouts/rings", test_rings);
    g_test_add_func("/layouts/hints-come-first", test_hints_come_first);
    g_test_add_func("/layouts/springs", test_springs_unfold_a_mesh);
    g_test_add_func("/layouts/lines-avoid-shapes", test_lines_avoid_shapes);
    g_test_add_func("/layouts/clusters-from-links", test_clusters_from_links);
    g_test_add_func("/layouts/circle", test_circle);
    g_test_add_func("/layouts/kinds-of-host", test_kinds_of_host);
    g_test_add_func("/layouts/pods", test_pods);
    g_test_add_func("/layouts/folding", test_folding);
    return g_test_run();
}
