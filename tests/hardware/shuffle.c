/* The shuffle unit's Verilog and its price. */
#include "tests/hardware/icarus.h"

#include <string.h>

#define DESIGN " --router shuffle --flit-bits 16"
#define SMALL "'crossbar(5)' --senders 3 --queue 3" DESIGN

static double tuples_a_cycle(const char *line)
{
    static const char label[] = "on uniform destinations, ";
    write_rtl(line);
    const char *printed = run_bench(NULL);
    assert_bench_passes(printed);
    assert_contains(printed, label);
    return g_ascii_strtod(strstr(printed, label) + strlen(label), NULL);
}

static void test_published_rate(void)
{
    g_assert_cmpfloat_with_epsilon(tuples_a_cycle("'crossbar(16)' --senders 8 --queue 8" DESIGN), 8,
                                   0.1);
    assert_lint_clean(NULL);
}

/* A batch takes as long as its fullest lane. Two tuples share one of 4 lanes with chance 1/4. */
static void test_rate_without_queues(void)
{
    g_assert_cmpfloat_with_epsilon(tuples_a_cycle("'crossbar(4)' --senders 2 --queue 0" DESIGN),
                                   2 / 1.25, 0.1);
    assert_lint_clean(NULL);
}

static void test_odd_sizes(void)
{
    g_assert_cmpfloat(tuples_a_cycle("'crossbar(3)' --senders 1 --queue 2" DESIGN), ==, 1);
    assert_lint_clean(NULL);
    g_assert_cmpfloat(tuples_a_cycle("'crossbar(3)' --queue 1 --router shuffle --flit-bits 37"), >,
                      1);
    assert_lint_clean(NULL);
}

static void test_wide_destinations(void)
{
    write_rtl(SMALL);
    edit_rtl("test/weft_network_tb.v", "DESTINATION_BITS = 3", "DESTINATION_BITS = 11");
    assert_bench_passes(run_bench(NULL));
}

static void test_planted_faults(void)
{
    static const struct {
        const char *file, *old, *replacement, *reason;
    } faults[] = {
        {"weft_shuffle.v", "% MODULUS", "", "wrong tuple"},
        {"weft_shuffle.v", "in_valid[i] &&", "", "tuple"},
        {"weft_shuffle.v", "&lane_ready", "|lane_ready", "lane"},
        {"weft_shuffle_lane.v", "pending && room", "1'b0", "timed out"},
        {"weft_shuffle_lane.v", "FIRST = 1", "FIRST = 2", "wrong tuple"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        write_rtl(SMALL);
        edit_rtl(faults[i].file, faults[i].old, faults[i].replacement);
        assert_bench_fails(run_bench(NULL), faults[i].reason);
    }
}

static void test_price(void)
{
    json_t *gates = WEFT_JSON(0, "gates", "crossbar(16)", "--router", "shuffle", "--senders", "8");
    g_assert_cmpfloat(number_at(gates, "routers.0.inputs"), ==, 8);
    g_assert_cmpfloat(number_at(gates, "buffer_bits"), ==, 16 * 128 * 8 * 64);
    g_assert_cmpfloat(number_at(gates, "parts.buffers"), >, 4 * number_at(gates, "buffer_bits"));
}

#define SHUFFLE(...) WEFT("rtl", "--router", "shuffle", "-o", "rtl", __VA_ARGS__)

static void test_refusals(void)
{
    assert_rtl_refused(SHUFFLE("mesh(2, 2)", "--queue", "4"), 2, "one switch");
    assert_rtl_refused(SHUFFLE("crossbar(4)", "--senders", "5"), 2, "fewer than the 5 senders");
    assert_rtl_refused(SHUFFLE("crossbar(4)", "--vcs", "2"), 2, "no VCs");
    assert_rtl_refused(SHUFFLE("crossbar(4)", "--only", "s"), 2, "leave out --only");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/shuffle/published-rate", test_published_rate);
    g_test_add_func("/shuffle/rate-without-queues", test_rate_without_queues);
    g_test_add_func("/shuffle/odd-sizes", test_odd_sizes);
    g_test_add_func("/shuffle/wide-destinations", test_wide_destinations);
    g_test_add_func("/shuffle/planted-faults", test_planted_faults);
    g_test_add_func("/shuffle/price", test_price);
    g_test_add_func("/shuffle/refusals", test_refusals);
    return g_test_run();
}
