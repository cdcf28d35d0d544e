/* What a load's status and the search for saturation claim, against theory and long runs. */
#include "tests/support/support.h"

#define SIMULATE(...) WEFT_JSON(0, "simulate", __VA_ARGS__)

/* Head-of-line blocking holds a switch of two FIFO inputs to exactly 3/4. */
#define FIFO_SWITCH                                                                                \
    "crossbar(2)", "--vcs", "1", "--packet", "1", "--lookahead", "--speculative", "--self-traffic"

/* 4/7 of what four hosts send crosses a cable of an eighth of their rate, which 7/128 fills. */
static const char *slow_dumbbell(void)
{
    return scratch_file("slow.weft", "cable slow { bandwidth = 12.5 Gb/s }\n"
                                     "network dumbbell() {\n"
                                     "    switch s[2]\n"
                                     "    host h[2, 4]\n"
                                     "    for i in 0..<2, j in 0..<4 { h[i, j] -- s[i] }\n"
                                     "    s[0] -- s[1] : slow\n"
                                     "}\n");
}

static void assert_knee(json_t *result, double knee)
{
    double load = number_at(result, "saturation.load");
    double precision = number_at(result, "saturation.precision");
    g_assert_cmpfloat_with_epsilon(load, knee, precision * load);
    g_assert_cmpfloat(precision, <, 0.03);
    g_assert_cmpfloat(number_at(result, "saturation.unstable_load"), <=,
                      load * (1 + precision + 1e-9));
}

static void test_search_is_as_exact_as_it_says(void)
{
    assert_knee(SIMULATE(FIFO_SWITCH, "--saturation", "--cycles", "1500"), 0.75);
}

/* Few packets cross a slow cable in a window, so one window cannot tell an overload from chance. */
static void test_search_on_a_slow_link(void)
{
    json_t *found =
        json_at(SIMULATE(slow_dumbbell(), "--saturation", "--cycles", "8000"), "saturation");
    double load = number_at(found, "load"), precision = number_at(found, "precision");
    g_assert_cmpfloat(load, <, 7.0 / 128);
    g_assert_cmpfloat(precision, <, 0.04);
    g_autofree char *loads =
        g_strdup_printf("%g,%g", load * (1 - precision), load * (1 + 2 * precision));
    json_t *again =
        SIMULATE(slow_dumbbell(), "--load", loads, "--cycles", "2000000", "--seed", "2");
    g_assert_cmpstr(string_at(again, "points.0.status"), ==, "stable");
    g_assert_cmpstr(string_at(again, "points.1.status"), ==, "saturated");
}

static void test_slight_overload_is_not_stable(void)
{
    for (char seed[] = "1"; *seed <= '3'; ++*seed) {
        json_t *result = SIMULATE(FIFO_SWITCH, "--load", "0.72,0.7575", "--seed", seed);
        g_assert_cmpstr(string_at(result, "points.0.status"), ==, "stable");
        g_assert_cmpfloat(number_at(result, "points.0.resolution"), ==, 0);
        g_assert_cmpstr(string_at(result, "points.1.status"), ==, "saturated");
        g_assert_cmpfloat(number_at(result, "points.1.cycles"), ==, 15000);
    }
}

/* At exactly its capacity, a queue is stable only if nothing about its arrivals is random. */
static void test_a_full_channel(void)
{
    const char *cases[][3] = {{"1", "neighbour", "stable"},
                              {"4", "neighbour", "saturated"},
                              {"1", "uniform", "saturated"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        json_t *result = SIMULATE("crossbar(4)", "--router", "output-queued", "--load", "1",
                                  "--packet", cases[i][0], "--traffic", cases[i][1]);
        g_assert_cmpstr(string_at(result, "points.0.status"), ==, cases[i][2]);
    }
    g_assert_cmpstr(string_at(SIMULATE(slow_dumbbell(), "--load", "0.0546875"), "points.0.status"),
                    ==, "saturated");
}

static void test_a_light_load_needs_no_longer_run(void)
{
    json_t *result = SIMULATE("mesh(4, 4)", "--load", "0.01,0.4");
    g_assert_cmpfloat(number_at(result, "points.0.judged_cycles"), ==, 15000);
    g_assert_cmpfloat(number_at(result, "points.1.judged_cycles"), ==, 15000);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/knee/search", test_search_is_as_exact_as_it_says);
    g_test_add_func("/knee/slow-link", test_search_on_a_slow_link);
    g_test_add_func("/knee/slight-overload", test_slight_overload_is_not_stable);
    g_test_add_func("/knee/full-channel", test_a_full_channel);
    g_test_add_func("/knee/light-load", test_a_light_load_needs_no_longer_run);
    return g_test_run();
}
