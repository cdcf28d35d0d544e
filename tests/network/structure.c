/* Grids and tree levels, recognised from the links. */
#include "network/grid.h"
#include "network/levels.h"
#include "support/support.h"

/* The sides as text, a wrapped one followed by "o": "4o 3". Empty if it is no grid. */
static void assert_grid(weft_network *owned, const char *expected, bool two_way)
{
    g_autoptr(weft_network) network = owned;
    g_auto(pool) memory = {0};
    struct grid grid;
    assert_ok(grid_recognise(network, &memory, &grid, &error));
    g_autoptr(GString) sides = g_string_new(NULL);
    for (uint32_t d = 0; d < grid.rank; d++)
        g_string_append_printf(sides, "%s%u%s", d ? " " : "", grid.sides[d].length,
                               grid.sides[d].wraps ? "o" : "");
    g_assert_cmpstr(sides->str, ==, expected);
    g_assert_cmpint(grid.two_way, ==, two_way);
}

static weft_network *damaged(const char *call, const char *vertex, const char *links)
{
    g_autoptr(weft_network) whole = open_network(call);
    weft_fault_options options = WEFT_FAULT_OPTIONS_INIT;
    options.names = (const char *[]){vertex, NULL};
    options.random_links = links;
    weft_network *network = NULL;
    assert_ok(weft_network_fail(whole, &options, &network, &error));
    return network;
}

/* A 4 by 3 mesh, less the links that fail `condition`, and with `extra`. */
static weft_network *altered_mesh(const char *condition, const char *extra)
{
    g_autofree char *text =
        g_strdup_printf("network m() { node p[4, 3]\n"
                        "for x in 0..<3, y in 0..<3 if %s { p[x, y] -- p[x + 1, y] }\n"
                        "for x in 0..<4, y in 0..<2 { p[x, y] -- p[x, y + 1] }\n%s\n}\n",
                        condition, extra);
    return compile_network(text);
}

static void test_grids(void)
{
    assert_grid(open_network("mesh(5, 3)"), "5 3", true);
    assert_grid(open_network("torus(4, 2, 3, 1)"), "4o 2 3o 1", true);
    assert_grid(open_network("torus(3, 4, hosts = 2)"), "3o 4o", true);
    assert_grid(open_network("ring(7)"), "7o", true);
    assert_grid(damaged("torus(4, 5)", "n[0,0]", "30%"), "4o 5o", true);
    assert_grid(altered_mesh("x >= 0", "for y in 0..<3 { p[3, y] -- p[0, y] }"), "4o 3", true);
    assert_grid(compile_network("network r() { node p[5]\n"
                                "for i in 0..<5 { p[i] -> p[(i + 1) % 5] } }"),
                "5o", false);
}

static void test_not_grids(void)
{
    assert_grid(altered_mesh("x + y > 0", ""), "", false);
    assert_grid(altered_mesh("x >= 0", "p[0, 0] -- p[1, 1]"), "", false);
    assert_grid(altered_mesh("x >= 0", "p[0, 0] -- p[2, 0]"), "", false);
    assert_grid(altered_mesh("x >= 0", "p[0, 0] -- p[3, 0]"), "", false);
    assert_grid(open_network("fat_tree(4)"), "", false);
    assert_grid(open_network("mdce(3)"), "", false);
}

/* How many vertices each level has, from the terminals up. Empty if it is no tree. */
static void assert_levels(weft_network *owned, const char *expected)
{
    g_autoptr(weft_network) network = owned;
    g_auto(pool) memory = {0};
    struct tree_levels levels;
    assert_ok(tree_levels_find(network, &memory, &levels, &error));
    g_autoptr(GString) counts = g_string_new(NULL);
    for (uint32_t level = 0; levels.height && level <= levels.height; level++) {
        uint32_t count = 0;
        for (uint32_t v = 0; v < network->vertex_count; v++)
            count += levels.of[v] == level && !network->vertices[v].service;
        g_string_append_printf(counts, "%s%u", level ? " " : "", count);
    }
    g_assert_cmpstr(counts->str, ==, expected);
}

static void test_levels(void)
{
    assert_levels(open_network("fat_tree(6)"), "54 18 18 9");
    assert_levels(open_network("kary_tree(2, 4)"), "16 8 8 8 8");
    assert_levels(open_network("leaf_spine(5, 3, 4, 2)"), "20 5 3");
    assert_levels(open_network("crossbar(9)"), "9 1");
    assert_levels(damaged("fat_tree(4)", "0", "50%"), "16 8 8 4");
    assert_levels(compile_network("network binary() { node p[15]\n"
                                  "for i in 1..<15 { p[i] -- p[(i - 1) / 2] } }"),
                  "8 4 2 1");
    assert_levels(open_network("mesh(4, 4)"), "");
    assert_levels(open_network("mesh(4, 4, hosts = 3)"), "");
    assert_levels(open_network("mdce(2)"), "");
}

/* One leaf is empty, one pod is nearly so, and a spine and a core each have a host. */
static void test_levels_of_an_untidy_tree(void)
{
    assert_levels(
        compile_network("network untidy() {\n"
                        "switch core[2]\n switch spine[3, 2]\n switch leaf[3, 3]\n"
                        "host full[5, 12]\n host few[3]\n host manager[2]\n"
                        "for p in 0..<3, s in 0..<2 { spine[p, s] -- core[s] }\n"
                        "for p in 0..<3, s in 0..<2, l in 0..<3 {\n"
                        "leaf[p, l] -- spine[p, s] }\n"
                        "for l in 0..<5, h in 0..<12 { full[l, h] -- leaf[l / 3, l % 3] }\n"
                        "for l in 0..<3 { few[l] -- leaf[2, l] }\n"
                        "manager[0] -- core[0]\n manager[1] -- spine[0, 0]\n}"),
        "65 9 6 2");
}

/* Twelve line cards and six spines, of which `used` cards have the edge switches. */
static weft_network *director(int edges, int uplinks, int used, const char *extra)
{
    g_autofree char *text = g_strdup_printf(
        "network director() { switch card[12]\n switch spine[6]\n switch edge[%d]\n host h[%d, 8]\n"
        "for c in 0..<12, s in 0..<6 { card[c] -- spine[s] }\n"
        "for e in 0..<%d, i in 0..<8 { h[e, i] -- edge[e] }\n"
        "for e in 0..<%d, i in 0..<%d { edge[e] -- card[(e + i) %% %d] }\n%s\n}",
        edges, edges, edges, edges, uplinks, used, extra);
    return compile_network(text);
}

static void test_levels_of_directors(void)
{
    assert_levels(director(20, 2, 12, ""), "160 20 12 6");
    assert_levels(director(20, 2, 7, ""), "160 20 12 6");
    assert_levels(director(20, 4, 4, ""), "160 20 12 6");
    assert_levels(director(20, 2, 10, "switch empty\n empty -- card[0]\n empty -- card[5]"),
                  "160 21 12 6");
    assert_levels(director(20, 2, 10, "host m[2]\n for s in 0..<2 { m[s] -- spine[s] }"),
                  "162 20 12 6");
    /* Hosts on the line cards themselves: a few of them, and most. */
    assert_levels(
        director(20, 2, 9, "host d[3, 8]\n for c in 0..<3, i in 0..<8 { d[c, i] -- card[9 + c] }"),
        "184 20 12 6");
    assert_levels(
        director(3, 2, 4, "host d[8, 8]\n for c in 0..<8, i in 0..<8 { d[c, i] -- card[4 + c] }"),
        "88 3 12 6");
    /* A switch inside each server. */
    assert_levels(director(4, 2, 4,
                           "switch inner[8]\n"
                           "for e in 0..<4, i in 0..<8 { h[e, i] -- inner[i] }"),
                  "32 12 12 6");
}

static void test_pods(void)
{
    g_autoptr(weft_network) network = open_network("fat_tree(6)");
    g_auto(pool) memory = {0};
    struct tree_levels levels;
    assert_ok(tree_levels_find(network, &memory, &levels, &error));
    g_autofree uint32_t *pod = g_new(uint32_t, network->vertex_count);
    static const uint32_t expected[] = {18, 6, 1};
    for (uint32_t top = 1; top <= 3; top++) {
        tree_levels_pods(network, &levels, top, pod);
        uint32_t pods = 0;
        for (uint32_t v = 0; v < network->vertex_count; v++)
            pods += pod[v] == v && levels.of[v] >= 1 && levels.of[v] <= top;
        g_assert_cmpuint(pods, ==, expected[top - 1]);
    }
}

/* Its switches' names say 31 leaves and 9 spines. */
static void test_levels_of_a_fabric(void)
{
    const char *path = sample_path("infiniband/ndr-40-switches.out");
    if (!path)
        return;
    g_autoptr(weft_network) network = open_network(path);
    g_autofree char *expected = g_strdup_printf("%u 31 9", network->counts.hosts);
    assert_levels(g_steal_pointer(&network), expected);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/grid/grids", test_grids);
    g_test_add_func("/grid/not-grids", test_not_grids);
    g_test_add_func("/levels/trees", test_levels);
    g_test_add_func("/levels/untidy-tree", test_levels_of_an_untidy_tree);
    g_test_add_func("/levels/directors", test_levels_of_directors);
    g_test_add_func("/levels/pods", test_pods);
    g_test_add_func("/levels/fabric", test_levels_of_a_fabric);
    return g_test_run();
}
