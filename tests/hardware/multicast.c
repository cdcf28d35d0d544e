/* Multicast in Verilog: worms beside unicast under Icarus, and the conditions of the proofs. */
#include "tests/hardware/icarus.h"

#include <string.h>

#define SMALL " --flit-bits 16 --groups groups.csv"

static const char rooted[] = "group,source,member\n"
                             "up,0,1\nup,0,2\nup,0,3\nup,0,5\n"
                             "down,5,4\ndown,5,3\ndown,5,1\ndown,5,0\n"
                             "both,2,0\nboth,2,1\nboth,2,4\nboth,2,5\n";

static const char with_shared[] = "group,source,member\n"
                                  "rooted,0,2\nrooted,0,3\nrooted,0,5\n"
                                  "shared,,1\nshared,,2\nshared,,4\n";

/* Two leaves under two spines. */
static const char fat_tree[] = "network tree {\n"
                               "    switch leaf[2]\n"
                               "    switch spine[2]\n"
                               "    host h[6]\n"
                               "    for i in 0..<6 { h[i] -- leaf[i / 3] }\n"
                               "    for l in 0..<2, s in 0..<2 { leaf[l] -- spine[s] }\n"
                               "}\n";

static const char one_way_ring[] = "network loop {\n"
                                   "    node n[6]\n"
                                   "    for i in 0..<6 { n[i] -> n[(i + 1) % 6] }\n"
                                   "}\n";

static void assert_delivers(const char *groups, const char *line)
{
    scratch_file("groups.csv", groups);
    write_rtl(line);
    assert_bench_passes(run_bench("+rounds=1"));
}

static void test_trees_on_a_mesh(void)
{
    assert_delivers(with_shared, "'mesh(3, 2)' --vcs 2 --buffer 3 --packet 3" SMALL);
    const char *addresses = file_text(scratch_path("rtl/weft_worms.vh"));
    assert_contains(addresses, "WEFT_WORM_0_0 = 6;  // group \"rooted\", step 1, from endpoint 0");
    assert_contains(addresses, "WEFT_WORM_1_0 = 7;  // group \"shared\", from any member");
}

static void test_trees_on_a_fat_tree(void)
{
    scratch_file("tree.weft", fat_tree);
    assert_delivers(with_shared, "tree.weft --vcs 1 --buffer 4" SMALL);
    assert_lint_clean(NULL);
}

/* The ring needs two classes, so a worm changes class on its way. */
static void test_trees_on_a_one_way_ring(void)
{
    scratch_file("ring.weft", one_way_ring);
    assert_delivers(rooted, "ring.weft --vcs 2 --buffer 2 --packet 2" SMALL);
}

static void test_dual_path(void)
{
    assert_delivers(rooted, "'mesh(3, 2)' --scheme dual-path --vcs 2 --buffer 2" SMALL);
}

static void test_two_phase(void)
{
    assert_delivers(rooted, "'mesh(3, 2)' --scheme two-phase --vcs 3 --buffer 1" SMALL);
    assert_contains(file_text(scratch_path("rtl/weft_worms.vh")), "step 2");
}

static void test_paths_on_any_network(void)
{
    scratch_file("ring.weft", one_way_ring);
    assert_delivers(rooted, "ring.weft --scheme path --vcs 3 --buffer 1" SMALL);
}

#define STAR "star.weft --vcs 1 --buffer 4 --packet 3" SMALL

static void write_star(const char *line)
{
    scratch_file("star.weft", "network star { switch s\n host h[3]\n"
                              "for i in 0..<3 { h[i] -- s } }\n");
    scratch_file("groups.csv", "group,source,member\nall,0,1\nall,0,2\none,1,2\n");
    write_rtl(line);
}

static void test_a_corrupted_row_fails(void)
{
    write_star(STAR);
    edit_rtl("weft_routers.v", "= {3'b110,", "= {3'b100,");
    assert_bench_fails(run_bench("+rounds=1"), "from 0 to 1 is missing");
    write_star(STAR);
    edit_rtl("weft_routers.v", "= {3'b100,", "= {3'b101,");
    assert_bench_fails(run_bench("+rounds=1"), "astray at 0");
}

/* Of nine pairs and twelve copies, only the eight of the worm that lost its row are missed. */
static void test_a_worm_without_a_row_is_dropped(void)
{
    write_star(STAR);
    edit_rtl("weft_routers.v", "= {3'b110,", "= {3'b000,");
    assert_bench_fails(run_bench("+rounds=1"), "13 of 21 packets delivered");
}

static void test_a_lone_router(void)
{
    write_star(STAR " --only s");
    assert_lint_clean(NULL);
    assert_bench_passes(run_bench(NULL));
    edit_rtl("weft_routers.v", "= {3'b110,", "= {3'b010,");
    assert_bench_fails(run_bench(NULL), "is missing");
}

/* Watches the star's links, as a second top module. A head may go only while at most one of the
 * four slots is taken, which leaves room for three flits. */
static const char room_watcher[] =
    "module watcher;\n"
    "  wire [5:0] valid = {`R.in_valid, `R.out_valid}, tail = {`R.in_tail, `R.out_tail};\n"
    "  wire [5:0] credit = {`R.in_credit, `R.out_credit};\n"
    "  reg [5:0] begun = 0;\n"
    "  integer taken[0:5], i;\n"
    "  always @(negedge `R.clock) for (i = 0; i < 6; i = i + 1)\n"
    "    if (`R.reset === 0) begin\n"
    "      if (taken[i] === 32'bx) taken[i] = 0;\n"
    "      if (valid[i] && !begun[i] && taken[i] > 1)\n"
    "        $display(\"no room after a %0s\", i < 3 ? \"router\" : \"source\");\n"
    "      if (valid[i]) begun[i] = !tail[i];\n"
    "      taken[i] = taken[i] + valid[i] - credit[i];\n"
    "    end\n"
    "endmodule\n";

static const char *run_watched(void)
{
    g_autofree char *text =
        g_strconcat("`define R weft_network_tb.bench.network.router0\n", room_watcher, NULL);
    scratch_file("rtl/watcher.v", text);
    return run_bench("+rounds=6");
}

static void test_a_packet_starts_only_with_room(void)
{
    write_star(STAR);
    const char *printed = run_watched();
    assert_bench_passes(printed);
    g_assert_null(strstr(printed, "no room"));
    edit_rtl("weft_routers.v", ".PACKET(3)", ".PACKET(0)");
    edit_rtl("weft_network.v", ".PACKET(3)", ".PACKET(0)");
    printed = run_watched();
    assert_contains(printed, "no room after a router");
    assert_contains(printed, "no room after a source");
}

/* Two worms that cross on a line each hold an ejection channel that the other needs next. */
static void test_ejection_classes_prevent_a_deadlock(void)
{
    scratch_file("groups.csv", "group,source,member\n"
                               "up,0,1\nup,0,2\nup,0,3\ndown,3,2\ndown,3,1\ndown,3,0\n");
    write_rtl("'mesh(4, 1)' --scheme dual-path --vcs 2 --buffer 1" SMALL);
    assert_lint_clean(NULL);
    assert_bench_passes(run_bench("+rounds=2"));
    g_autoptr(GString) text = g_string_new(file_text(scratch_path("rtl/weft_routers.v")));
    g_assert_cmpuint(g_string_replace(text, "2'b10, 2'b10", "2'b01, 2'b01", 0), >, 0);
    scratch_file("rtl/weft_routers.v", text->str);
    assert_bench_fails(run_bench("+rounds=2"), "deadlock");
}

#define RTL(...) WEFT("rtl", "-o", "rtl", "--groups", "groups.csv", __VA_ARGS__)

static void test_refuses_what_it_cannot_honour(void)
{
    scratch_file("groups.csv", rooted);
    assert_rtl_refused(RTL("mesh(3, 2)", "--buffer=3"), 1, "holds a whole packet");
    assert_rtl_refused(RTL("fat_tree(4)", "--tokens"), 2, "no tokens");
    assert_rtl_refused(RTL("mesh(3, 2)", "--scheme=binomial"), 2, "ordinary packets");
    assert_rtl_refused(RTL("mesh(3, 2)", "--router=fully-buffered"), 2, "have no Verilog for that");
    assert_rtl_refused(RTL("fat_tree(4)", "--scheme=path"), 2, "leaves copies only at nodes");
    assert_rtl_refused(RTL("mesh(3, 3)", "--scheme=column-path", "--vcs=1"), 1, "give --vcs 2");
    assert_rtl_refused(RTL("mesh(3, 3)", "--scheme=dual-path", "--ejection=1"), 1, "can deadlock");
    assert_rtl_refused(RTL("mesh(3, 2)", "--flit-bits=3"), 2, "an address of 4 bits");
    assert_rtl_refused(WEFT("rtl", "mesh(3, 2)", "-o", "rtl", "--scheme=tree"), 2, "--groups FILE");

    scratch_file("rails.weft", "network rails { switch s[2]\n host h[3]\n s[0] -- s[1]\n"
                               "h[0] -- s[0]\n h[0] -- s[1]\n h[1] -- s[0]\n h[2] -- s[1] }\n");
    scratch_file("groups.csv", "group,source,member\ng,0,1\ng,0,2\n");
    assert_rtl_refused(RTL("rails.weft"), 2, "several of that host's ports");
}

static void test_designs_without_verilog_are_labelled(void)
{
    json_t *central =
        WEFT_JSON(0, "gates", "mesh(3, 2)", "--multicast-groups=2", "--replication=central-buffer");
    assert_contains(string_at(central, "outside"), "unchecked");
    json_t *input = WEFT_JSON(0, "gates", "mesh(3, 2)", "--multicast-groups=2");
    g_assert_null(strstr(string_at(input, "outside"), "unchecked"));
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/multicast/trees-on-a-mesh", test_trees_on_a_mesh);
    g_test_add_func("/multicast/trees-on-a-fat-tree", test_trees_on_a_fat_tree);
    g_test_add_func("/multicast/trees-on-a-one-way-ring", test_trees_on_a_one_way_ring);
    g_test_add_func("/multicast/dual-path", test_dual_path);
    g_test_add_func("/multicast/two-phase", test_two_phase);
    g_test_add_func("/multicast/paths-on-any-network", test_paths_on_any_network);
    g_test_add_func("/multicast/corrupted-row", test_a_corrupted_row_fails);
    g_test_add_func("/multicast/no-row", test_a_worm_without_a_row_is_dropped);
    g_test_add_func("/multicast/lone-router", test_a_lone_router);
    g_test_add_func("/multicast/room", test_a_packet_starts_only_with_room);
    g_test_add_func("/multicast/ejection-classes", test_ejection_classes_prevent_a_deadlock);
    g_test_add_func("/multicast/refusals", test_refuses_what_it_cannot_honour);
    g_test_add_func("/multicast/unchecked-estimates", test_designs_without_verilog_are_labelled);
    return g_test_run();
}
