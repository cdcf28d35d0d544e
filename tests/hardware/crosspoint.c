/* The fully buffered router's Verilog and its price. */
#include "tests/hardware/icarus.h"

#include <string.h>

#define DESIGN " --router fully-buffered --flit-bits 16"

static void test_network(const void *line)
{
    write_rtl(line);
    assert_bench_passes(run_bench("+rounds=2"));
}

static void test_lint(void)
{
    write_rtl("'ring(6)' --only 0 --vcs 3 --buffer 3 --queue 1" DESIGN);
    assert_lint_clean(NULL);
    write_rtl("'crossbar(3)' --vcs 1 --buffer 1 --queue 4" DESIGN);
    assert_lint_clean(NULL);
}

/* The proof holds only if each packet leaves in the class that its route names. */
static void test_classes(void)
{
    write_rtl("'ring(6)' --only 0 --vcs 3 --buffer 2 --queue 2" DESIGN);
    assert_bench_passes(run_bench(NULL));
    edit_rtl("weft_crosspoint_column.v", "front_class[b] == CLASS", "front_class[b] != CLASS");
    assert_bench_fails(run_bench(NULL), "astray");
}

static void test_overflow_is_caught(void)
{
    write_rtl("'crossbar(3)' --vcs 1 --buffer 4 --queue 1" DESIGN);
    edit_rtl("weft_crosspoint_row.v", "|(wanted & room)", "|wanted");
    assert_bench_fails(run_bench(NULL), "");
}

/* Packets that meet no others show the five stages, and the crosspoint's credit loop. */
static void test_timing(void)
{
    struct agreement deep =
        compare_with_simulator("'mesh(2, 2)' --vcs 1 --queue 4" DESIGN, 4, 8, 0.005);
    struct agreement shallow =
        compare_with_simulator("'crossbar(3)' --vcs 1 --queue 2" DESIGN, 3, 8, 0.005);
    g_assert_cmpuint(deep.differing + shallow.differing, ==, 0);
}

/* Three sources fill the crosspoints of one output. Message m is the (m / 3)th of source m % 3. */
static void test_order(void)
{
    enum {
        SOURCES = 3,
        MESSAGES = 30
    };
    g_autoptr(GString) trace = g_string_new("cycle,source,destination,flits\n");
    for (int m = 0; m < MESSAGES; m++)
        g_string_append_printf(trace, "%d,%d,3,%d\n", m / SOURCES, m % SOURCES, 1 + m % 4);
    scratch_file("trace.csv", trace->str);
    write_rtl("'crossbar(4)' --vcs 1 --buffer 2 --queue 5" DESIGN);
    const char *printed = run_bench("+trace=trace.csv");
    assert_bench_passes(printed);
    guint64 delivered[MESSAGES] = {0};
    g_auto(GStrv) lines = g_strsplit(printed, "\n", -1);
    for (char **line = lines; *line; line++) {
        guint64 message = g_ascii_strtoull(*line, NULL, 10);
        if (g_ascii_isdigit(**line) && strchr(*line, ',') && message < MESSAGES)
            delivered[message] = g_ascii_strtoull(strrchr(*line, ',') + 1, NULL, 10);
    }
    /* Each source keeps its order, and they take turns: none gets two packets ahead. */
    for (int m = SOURCES; m < MESSAGES; m++) {
        g_assert_cmpuint(delivered[m], >, delivered[m - SOURCES]);
        for (int other = 0; m >= 2 * SOURCES && other < SOURCES; other++)
            g_assert_cmpuint(delivered[m], >, delivered[(m / SOURCES - 2) * SOURCES + other]);
    }
}

static json_t *price(const char *queue)
{
    return WEFT_JSON(0, "gates", "crossbar(3)", "--router", "fully-buffered", "--queue", queue,
                     "--vcs", "2", "--buffer", "4", "--flit-bits", "16");
}

static void test_price(void)
{
    json_t *shallow = price("2"), *deep = price("6");
    g_assert_cmpfloat(number_at(shallow, "buffer_bits"), ==, (3 * 2 * 4 + 3 * 3 * 2 * 2) * 17);
    double added = number_at(deep, "network_gates") - number_at(shallow, "network_gates");
    g_assert_cmpfloat(
        added, ==, number_at(deep, "parts.crosspoints") - number_at(shallow, "parts.crosspoints"));
    g_assert_cmpfloat(added, >, 3 * 3 * 2 * 4 * 17 * 4); /* a flip-flop is 4 gates */
}

static void test_refusals(void)
{
    assert_exits(WEFT("rtl", "ring(4)", "--router", "output-queued", "-o", "rtl"), 2,
                 "fully-buffered");
    assert_exits(WEFT("rtl", "ring(4)", "--queue", "4", "-o", "rtl"), 2,
                 "no queue to size; leave out --queue");
    assert_exits(WEFT("gates", "ring(4)", "--router", "fully-buffered", "--queue", "0"), 2,
                 "depth of a queue must be from 1");
    assert_exits(WEFT("gates", "ring(4)", "--router", "fully-buffered", "--replication",
                      "forward-and-absorb"),
                 2, "is a design for input-queued routers");
    scratch_file("groups.csv", "group,source,member\ng,0,1\ng,0,3\n");
    assert_exits(WEFT("rtl", "mesh(2, 2)", "--router", "fully-buffered", "--groups", "groups.csv",
                      "-o", "rtl"),
                 2, "have no Verilog for that");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_data_func("/crosspoint/mesh", "'mesh(2, 2)' --vcs 1 --buffer 2 --queue 4" DESIGN,
                         test_network);
    g_test_add_data_func("/crosspoint/torus", "'torus(3, 2)' --vcs 2 --buffer 2 --queue 2" DESIGN,
                         test_network);
    g_test_add_data_func("/crosspoint/fat-tree",
                         "'fat_tree(4, 2)' --vcs 1 --buffer 3 --queue 1" DESIGN, test_network);
    g_test_add_func("/crosspoint/lint", test_lint);
    g_test_add_func("/crosspoint/classes", test_classes);
    g_test_add_func("/crosspoint/overflow", test_overflow_is_caught);
    g_test_add_func("/crosspoint/timing", test_timing);
    g_test_add_func("/crosspoint/order", test_order);
    g_test_add_func("/crosspoint/price", test_price);
    g_test_add_func("/crosspoint/refusals", test_refusals);
    return g_test_run();
}
