/* Percentiles, confidence intervals and the test for a growing backlog, on samples whose truth is
 * known. */
#include "simulator/measurement/statistics.h"
#include "simulator/measurement/backlog.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>

static int compare_samples(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void check_percentiles(GRand *random, size_t count, double octaves)
{
    g_auto(pool) memory = {0};
    struct histogram histogram = histogram_create(&memory);
    uint64_t *samples = pool_new(&memory, uint64_t, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        samples[i] = (uint64_t)exp2(g_rand_double(random) * octaves) - 1;
        histogram_add(&histogram, i % BATCHES, samples[i]);
        sum += (double)samples[i];
    }
    qsort(samples, count, sizeof *samples, compare_samples);
    for (unsigned percent = 1; percent <= 100; percent += 7) {
        size_t rank = 1;
        while (rank * 100 < count * percent)
            rank++;
        double truth = (double)samples[rank - 1], found = histogram_percentile(&histogram, percent);
        g_assert_cmpfloat(found, <=, truth);
        g_assert_cmpfloat(found, >=, truth < 4096 ? truth : truth * 0.9995);
    }
    weft_latency summary = histogram_summarise(&histogram);
    g_assert_cmpuint(summary.packets, ==, count);
    g_assert_cmpfloat(summary.most, ==, (double)samples[count - 1]);
    g_assert_cmpfloat(fabs(summary.mean - sum / (double)count), <=, 1e-9 * summary.mean);
}

static void test_percentiles_match_a_sorted_list(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t count = 1; count < 5000; count = count * 3 + 1) {
        check_percentiles(random, count, 4);
        check_percentiles(random, count, 14);
        check_percentiles(random, count, 48);
    }
}

static void test_extremes(void)
{
    g_auto(pool) memory = {0};
    struct histogram histogram = histogram_create(&memory);
    weft_latency empty = histogram_summarise(&histogram);
    g_assert_true(isnan(empty.mean) && isnan(empty.median) && isnan(empty.margin));
    histogram_add(&histogram, 0, UINT64_MAX);
    g_assert_cmpfloat(histogram_summarise(&histogram).p99, >, 0.9995 * 0x1p64);
    g_assert_true(isnan(histogram_summarise(&histogram).margin));
}

/* For 1 to 10, one to a batch, the textbook interval is 2.262 * 3.0277 / sqrt(10). */
static void test_interval_is_students(void)
{
    g_auto(pool) memory = {0};
    struct histogram histogram = histogram_create(&memory);
    for (unsigned b = 0; b < BATCHES; b++)
        histogram_add(&histogram, b, b + 1);
    g_assert_cmpfloat_with_epsilon(histogram_summarise(&histogram).margin, 2.1659, 1e-3);
}

/* A queue that gains a customer with chance 0.3 and loses one with chance 0.7 has a mean length of
 * 0.75. Its lengths are so correlated that an interval which ignored that would cover about half.
 */
static void test_interval_covers_a_correlated_mean(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    unsigned covered = 0, trials = 400;
    for (unsigned trial = 0; trial < trials; trial++) {
        g_auto(pool) memory = {0};
        struct histogram histogram = histogram_create(&memory);
        uint64_t length = 0;
        for (unsigned b = 0; b < BATCHES; b++) {
            for (int left = g_rand_int_range(random, 800, 1600); left; left--) {
                length = g_rand_double(random) < 0.3 ? length + 1 : length - (length > 0);
                histogram_add(&histogram, b, length);
            }
        }
        weft_latency summary = histogram_summarise(&histogram);
        covered += fabs(summary.mean - 0.75) <= summary.margin;
    }
    g_assert_cmpuint(covered, >=, trials * 91 / 100);
    g_assert_cmpuint(covered, <=, trials * 98 / 100);
}

/* It warms up for half as long as it is then watched. */
static struct sender_backlog run_queue(GRand *random, double arrival, double service, unsigned half)
{
    struct sender_backlog backlog = {0};
    uint64_t *created = &backlog.created[AT_END], *cleared = &backlog.cleared[AT_END];
    for (unsigned step = 0; step <= SPAN_STEPS; step++) {
        for (unsigned cycle = 0; cycle < (step ? 2 * half / SPAN_STEPS : half); cycle++) {
            *created += g_rand_double(random) < arrival;
            *cleared += *cleared < *created && g_rand_double(random) < service;
        }
        backlog_record(&backlog, step);
    }
    return backlog;
}

static enum trend trend_of(const struct sender_backlog *backlogs, size_t count)
{
    return backlog_trend((struct backlog_span){backlogs, count, .clump = 1, .crossings = 1e9},
                         &(double){0});
}

/* Served exactly as fast as it fills, a queue hardly ever grows by more than chance explains. */
static void test_only_a_stable_queue_settles(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    unsigned stable = 0, critical = 0;
    for (unsigned trial = 0; trial < 100; trial++) {
        struct sender_backlog easy = run_queue(random, 0.35, 0.5, 8000);
        struct sender_backlog full = run_queue(random, 0.5, 0.5, 8000);
        stable += trend_of(&easy, 1) == TREND_STEADY;
        critical += trend_of(&full, 1) == TREND_STEADY;
    }
    g_assert_cmpuint(stable, >=, 99);
    g_assert_cmpuint(critical, <=, 2);
}

static void test_one_overloaded_queue_is_found_among_many(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    struct sender_backlog backlogs[512];
    for (size_t i = 0; i < G_N_ELEMENTS(backlogs); i++)
        backlogs[i] = run_queue(random, 0.45, 0.5, 1500);
    g_assert_cmpint(trend_of(backlogs, G_N_ELEMENTS(backlogs)), <=, TREND_WANDERING);
    backlogs[300] = run_queue(random, 0.45, 0.35, 1500);
    g_assert_cmpint(trend_of(backlogs, G_N_ELEMENTS(backlogs)), ==, TREND_GROWING);
}

static void test_kinds_of_growth(void)
{
    struct sender_backlog slight[100], settled = {{0, 5000, 10000}, {0, 4000, 9000}};
    for (size_t i = 0; i < G_N_ELEMENTS(slight); i++)
        slight[i] = (struct sender_backlog){{0, 500, 1000}, {0, 485, 970}};
    g_assert_cmpint(trend_of(slight, 1), ==, TREND_DOUBTFUL);
    g_assert_cmpint(trend_of(slight, G_N_ELEMENTS(slight)), ==, TREND_GROWING);
    g_assert_cmpint(trend_of(&settled, 1), ==, TREND_STEADY);
    struct sender_backlog slowed = {{0, 5000, 10000}, {0, 4200, 9000}};
    g_assert_cmpint(trend_of(&slowed, 1), ==, TREND_DOUBTFUL);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/statistics/percentiles", test_percentiles_match_a_sorted_list);
    g_test_add_func("/statistics/extremes", test_extremes);
    g_test_add_func("/statistics/students-interval", test_interval_is_students);
    g_test_add_func("/statistics/coverage", test_interval_covers_a_correlated_mean);
    g_test_add_func("/statistics/one-overloaded", test_one_overloaded_queue_is_found_among_many);
    g_test_add_func("/statistics/settling", test_only_a_stable_queue_settles);
    g_test_add_func("/statistics/kinds-of-growth", test_kinds_of_growth);
    return g_test_run();
}
