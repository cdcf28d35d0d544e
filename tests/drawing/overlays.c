/* Overlays mark what they should, on folded pictures too. */
#include "pictures.h"

#define MARKED "#0072b2"
#define MEMBER "#56b4e9"
#define SOURCE "#e69f00"

static void test_kinds(void)
{
    assert_lines(DRAW("mesh(4, 4)", "--show", "cut"), "color", MARKED, 4);
    assert_lines(DRAW("mesh(4, 4)", "--show", "route"), "color", MARKED, 6);
    assert_lines(DRAW("fat_tree(10)", "--show=route", "--source=3", "--to=200"), "color", MARKED,
                 6);
    assert_lines(DRAW("mesh(4, 4)", "--show", "multicast"), "color", MARKED, 15);
    assert_lines(DRAW("mesh(4, 4)", "--show", "cycle"), "color", MARKED, 0);
    /* The three middle links of a line of 8 carry 15, 16 and 15 pairs. */
    json_t *graph = DRAW("mesh(8)", "--show", "load");
    assert_lines(graph, "color", "#440154", 3);
    assert_contains(block_text(graph, "legend"), "≤ 100");
    /* The slow link carries 3 pairs and the middle one 4, but on ten times the bandwidth. */
    graph = DRAW(scratch_file("slow.weft",
                              "cable thin { bandwidth = 10 Gb/s }\nnetwork slow() { node n[4]\n"
                              "n[0] -- n[1] : thin\n"
                              "n[1] -- n[2]\nn[2] -- n[3] }"),
                 "--show", "load");
    assert_lines(graph, "color", "#440154", 1);
    assert_lines(graph, "color", "#e3d84a", 2);
    assert_lines(graph, "tooltip", "n[0] ↔ n[1]", 1);

    const char *ring =
        scratch_file("ring.weft", "network onward() { node p[3] { port next }\n"
                                  "for i in 0..<3 { p[i].next -> p[(i + 1) % 3].next } }");
    const char *table = scratch_file(
        "routes.csv", "router,in_port,in_vc,first,last,stride,out_port,out_vc,escape\n"
                      "p[0],*,*,1,2,1,1,*,0\np[1],*,*,0,2,2,1,*,0\np[2],*,*,0,1,1,1,*,0\n");
    assert_lines(DRAW(ring, "--show", "cycle", "--tables", table), "color", MARKED, 3);
}

static void test_groups(void)
{
    const char *file =
        scratch_file("groups.csv", "group,source,member\nnear,0,1\nfar,0,5\nfar,0,3\n");
    assert_lines(DRAW("mesh(8)", "--show=multicast", "--groups", file), "color", MARKED, 1);
    json_t *graph = DRAW("mesh(8)", "--show=multicast", "--groups", file, "--group=far");
    assert_lines(graph, "color", MARKED, 5);
    assert_contains(block_text(graph, "legend"), "2 members of the group far");
    assert_lines(DRAW("mesh(8)", "--show=barrier", "--groups", file, "--group=far"), "color",
                 MARKED, 5);
    assert_contains(
        WEFT("draw", "mesh(8)", "--show=barrier", "--groups", file, "--group=mid", "-o", "a.dot")
            .err,
        "no group 'mid'");
}

static void test_barrier(void)
{
    json_t *graph = DRAW("mesh(5, 5)", "--show", "barrier");
    assert_lines(graph, "color", MARKED, 24);
    g_assert_cmpstr(attribute(shape_named(graph, "n[2,2]"), "fillcolor"), ==, SOURCE);
}

static void test_folds_stay_truthful(void)
{
    /* Hosts that are part of their switches still show as members. */
    json_t *graph = DRAW("mesh(4, 4, hosts = 9)", "--show", "multicast");
    assert_objects(graph, "fillcolor", MEMBER, 16);

    /* A route within one block of a grid has no line, and the block is partly marked. */
    graph = DRAW("mesh(80, 80)", "--show=route", "--source=0", "--to=1");
    assert_lines(graph, "color", MARKED, 0);
    assert_objects(graph, "color", MARKED, 1);
    assert_objects(graph, "style", "striped", 1);

    graph = DRAW("mesh(80, 80)", "--fail", "n[1,1]:1");
    assert_objects(graph, "color", "#d55e00", 1);
    assert_contains(block_text(graph, "legend"), "Failed: 1 link; a thick dashed outline");

    /* A route's switches stay out of a tree's folds. */
    assert_lines(DRAW("fat_tree(16)", "--show=route", "--source=0", "--to=900"), "color", MARKED,
                 6);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/overlays/kinds", test_kinds);
    g_test_add_func("/overlays/groups", test_groups);
    g_test_add_func("/overlays/barrier", test_barrier);
    g_test_add_func("/overlays/folds-stay-truthful", test_folds_stay_truthful);
    return g_test_run();
}
