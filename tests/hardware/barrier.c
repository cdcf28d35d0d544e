/* The barrier's Verilog under Icarus and Verilator, and its C header. */
#include "tests/hardware/icarus.h"

#include <stdlib.h>
#include <string.h>

#define RTL(...) WEFT("rtl", __VA_ARGS__, "--barrier", "-o", "rtl")

static void write_barrier(const char *line)
{
    g_autofree char *whole = g_strconcat(line, " --barrier --flit-bits 8 --buffer 2", NULL);
    write_rtl(whole);
}

/* Without the routers, which take Icarus longer to compile than the barrier takes to run. */
static const char *run_barrier(void)
{
    return run_verilog("-DWEFT_BARRIER_ALONE rtl/weft_barrier_*.v rtl/test/weft_barrier_tb.v",
                       NULL);
}

static void assert_clean(void)
{
    run_silently("verilator --lint-only -Wall rtl/weft_barrier_*.v >/dev/null");
}

static void test_whole_network(void)
{
    write_barrier("'mesh(2, 2)' --vcs 1");
    assert_lint_clean(NULL);
    assert_contains(run_verilog("rtl/*.v rtl/test/weft_barrier_tb.v", NULL), "PASS");
    assert_bench_passes(run_bench(NULL));
}

static void test_absent_by_default(void)
{
    write_rtl("'mesh(2, 2)'");
    g_assert_null(strstr(file_text(scratch_path("rtl/weft_network.v")), "barrier"));
    g_assert_false(g_file_test(scratch_path("rtl/weft_barrier.h"), G_FILE_TEST_EXISTS));
}

/* From the centre of a 3 by 3 mesh, the depth is 2, and a barrier takes 2 * 2 + 3 cycles. */
static void test_mesh(void)
{
    write_barrier("'mesh(3, 3)'");
    assert_contains(run_barrier(),
                    "PASS: 32 barriers on two trees; the longest on the first took 7 ");
}

static void test_fat_tree(void)
{
    write_barrier("'fat_tree(4)'");
    assert_contains(run_barrier(), "PASS");
}

static void test_one_way(void)
{
    write_barrier("'mdce(2)'");
    assert_contains(run_barrier(), "PASS");
}

static void test_subset(void)
{
    write_barrier("'mesh(4, 4)' --members 1-2 'n[3,3]' 8 --root 'n[0,0]'");
    assert_contains(file_text(scratch_path("rtl/weft_barrier.h")), "WEFT_BARRIER_MEMBERS 4u");
    assert_contains(run_barrier(), "PASS");
}

/* Hosts with two links, a failed host, a failed link, one-way links, and links with stages. */
static const char irregular[] = "cable slow { latency = 0.32 ns }\n"
                                "network odd() {\n"
                                "    switch s[5]\n"
                                "    host h[6]\n"
                                "    for i in 0..<5 { h[i] -- s[i] }\n"
                                "    s[0] -- s[1] : slow\n"
                                "    s[1] -- s[2]\n"
                                "    s[2] -- s[3] : slow\n"
                                "    s[3] -- s[4]\n"
                                "    s[1] -- s[3]\n"
                                "    s[4] -> s[0] : slow\n"
                                "    h[5] -- s[0] : slow\n"
                                "    h[5] -- s[4]\n"
                                "}\n";

static void test_damaged(void)
{
    scratch_file("odd.weft", irregular);
    write_barrier("odd.weft --fail 'h[2]' --fail 's[1]:4'");
    assert_contains(run_barrier(), "PASS");
    assert_clean();
}

/* Masks of two words. With 8-bit flits 0.32 ns is 4 cycles, so each host's link has 3 stages: the
 * barrier takes 3 cycles at depth 0, and 3 more each way. */
static void test_wide(void)
{
    const char *star = "cable slow { latency = 0.32 ns }\n"
                       "network star() {\n    switch s\n    host h[34]\n"
                       "    for i in 0..<34 { h[i] -- s : slow }\n}\n";
    scratch_file("star.weft", star);
    write_barrier("star.weft --members 0 29-33");
    assert_contains(run_barrier(),
                    "PASS: 27 barriers on two trees; the longest on the first took 9 ");
    assert_clean();
}

static void test_corruption(void)
{
    static const char *const faults[][4] = {
        {"n[1,1]", "INWARD_CHILDREN(5'b11111", "INWARD_CHILDREN(5'b11110", "before the last"},
        {"n[1,1]", "OUTWARD_CHILDREN(5'b11111", "OUTWARD_CHILDREN(5'b11011", "timed out"},
        {"n[1,1]", "INWARD_PARENT(5'b00000", "INWARD_PARENT(5'b00010", "timed out"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        write_barrier("'mesh(3, 3)'");
        edit_rtl_after("weft_barrier_network.v", faults[i][0], faults[i][1], faults[i][2]);
        assert_bench_fails(run_barrier(), faults[i][3]);
    }
}

static void test_stray_release(void)
{
    write_barrier("'mesh(3, 3)' --members 0-3 5-8");
    edit_rtl_after("weft_barrier_network.v", "n[1,1]", "OUTWARD_CHILDREN(5'b11110",
                   "OUTWARD_CHILDREN(5'b11111");
    assert_contains(run_barrier(), "FAIL: endpoint 4 has had the wrong number of releases");
}

static void test_refusals(void)
{
    assert_rtl_refused(RTL("mesh(4, 4)", "--shape", "binomial"), 2, "more than once");
    assert_rtl_refused(RTL("mesh(2, 2)", "--only", "n[0,0]"), 2, "whole network");
    assert_rtl_refused(WEFT("rtl", "mesh(2, 2)", "--members", "0-1", "-o", "rtl"), 2,
                       "need --barrier");
    assert_rtl_refused(RTL("mesh(2, 2)", "3"), 2, "unexpected argument");
    assert_rtl_refused(WEFT("rtl", "crossbar(4)", "--router", "shuffle", "--barrier", "-o", "rtl"),
                       2, "no place for a barrier");
}

/* Yosys makes 367 gates of a unit with 8 ports. */
static void test_cost(void)
{
    json_t *result = WEFT_JSON(0, "gates", "crossbar(8)", "--barrier");
    double gates = number_at(result, "routers.0.parts.barrier");
    g_assert_cmpfloat_with_epsilon(gates, 367, 36);
    g_assert_cmpfloat(number_at(result, "network_gates"), ==,
                      number_at(WEFT_JSON(0, "gates", "crossbar(8)"), "network_gates") + gates);
}

/* The number in "localparam NAME = 3;". */
static unsigned verilog_constant(const char *verilog, const char *name)
{
    g_autofree char *start = g_strdup_printf("localparam %s = ", name);
    assert_contains(verilog, start);
    return strtoul(strstr(verilog, start) + strlen(start), NULL, 10);
}

static const char driver[] =
    "#include \"rtl/weft_barrier.h\"\n#include <assert.h>\n#include <stdio.h>\n"
    "#define W(name) WEFT_BARRIER_##name\n"
    "int main(void) {\n"
    "    uint32_t r[4] = {0, 0, 7, 0}, masks[W(VERTICES) * W(MASKS) * W(MASK_WORDS)] = {0};\n"
    "    assert(weft_barrier_enter(r) == 0 && r[0] && weft_barrier_wait(r, 0) == 0);\n"
    "    r[1] = W(STATUS_WAITING);\n"
    "    assert(!weft_barrier_poll(r) && weft_barrier_wait(r, 5) == -1);\n"
    "    r[1] |= W(STATUS_REFUSED);\n"
    "    assert(weft_barrier_enter(r) == -1 && r[1] == W(STATUS_REFUSED));\n"
    "    weft_barrier_set_member(r, 1);\n"
    "    assert(r[3] == 1 && weft_barrier_generation(r) == 7);\n"
    "    weft_barrier_set_mask(masks, 1, W(OUTWARD_PARENT), 1, 9);\n"
    "    assert(masks[1 << 3 | 2 << 1 | 1] == 9);\n"
    "    printf(\"%u %u %u %u %u %u %u %d %s\", W(ENTER), W(STATUS), W(GENERATION), W(CONTROL),\n"
    "           W(STATUS_WAITING), W(STATUS_REFUSED), W(CONTROL_MEMBER), W(GENERATION_BITS),\n"
    "           W(ROOT));\n"
    "}\n";

static void test_driver(void)
{
    const char *name = "a*/`x\\?\?/%s";
    g_autofree char *edges = g_strdup_printf("%s b\n%s c\n", name, name);
    scratch_file("odd.edges", edges);
    write_barrier("odd.edges");
    scratch_file("driver.c", driver);
    const char *map = file_text(scratch_path("rtl/weft_barrier_registers.v"));
    g_autofree char *expected = g_strdup_printf(
        "%u %u %u %u %u %u %u %u %s", 4 * verilog_constant(map, "ENTER"),
        4 * verilog_constant(map, "STATUS"), 4 * verilog_constant(map, "GENERATION"),
        4 * verilog_constant(map, "CONTROL"), 1u << verilog_constant(map, "STATUS_WAITING"),
        1u << verilog_constant(map, "STATUS_REFUSED"),
        1u << verilog_constant(map, "CONTROL_MEMBER"), verilog_constant(map, "GENERATION_BITS"),
        name);
    run_silently("cc -std=c99 -Wall -Wextra -Werror -o driver driver.c");
    g_assert_cmpstr(RUN(scratch_path("driver")).out, ==, expected);
    assert_contains(run_barrier(), "PASS");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/barrier/whole-network", test_whole_network);
    g_test_add_func("/barrier/absent-by-default", test_absent_by_default);
    g_test_add_func("/barrier/mesh", test_mesh);
    g_test_add_func("/barrier/fat-tree", test_fat_tree);
    g_test_add_func("/barrier/one-way", test_one_way);
    g_test_add_func("/barrier/subset", test_subset);
    g_test_add_func("/barrier/damaged", test_damaged);
    g_test_add_func("/barrier/wide", test_wide);
    g_test_add_func("/barrier/corruption", test_corruption);
    g_test_add_func("/barrier/stray-release", test_stray_release);
    g_test_add_func("/barrier/refusals", test_refusals);
    g_test_add_func("/barrier/driver", test_driver);
    g_test_add_func("/barrier/cost", test_cost);
    return g_test_run();
}
