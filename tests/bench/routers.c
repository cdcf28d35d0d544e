/* The router designs in the settings of their publications. */
#include "tests/bench/measure.h"

#define TREE "fat_tree(16) --vcs 3 --buffer 128 "
#define BRIEFLY "--warmup 1500 --cycles 1000 "
#define SWITCH "crossbar(16) --buffer 128 "

struct figures {
    double each, total; /* flits accepted in a cycle */
    long peak_mib;
};

/* Simulates at full load. */
static struct figures measure(const char *arguments)
{
    g_autofree char *line = g_strconcat("simulate ", arguments, " --load 1", NULL);
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    struct run run;
    g_autoptr(json_t) result = measure_weft(&run, (const char *const *)words);
    struct figures figures = {number_at(result, "points.0.accepted"),
                              number_at(result, "points.0.total_accepted"), run.peak_mib};
    g_test_message("%.3f each, %9.3f in all, %5.1f s, %4ld MiB: %s", figures.each, figures.total,
                   run.seconds, run.peak_mib, arguments);
    return figures;
}

static void bench_tree(void)
{
    g_assert_cmpfloat(measure(TREE "--router fully-buffered").each, >=, 0.95);
}

/* Each row changes one thing, to show what holds the baseline back. */
static void bench_baseline(void)
{
    static const char *const rows[] = {
        TREE BRIEFLY,
        TREE BRIEFLY "--lookahead --speculative",
        TREE BRIEFLY "--packet 1",
        TREE BRIEFLY "--packet 16",
        TREE BRIEFLY "--route any_up",
        TREE BRIEFLY "--allocator islip",
        TREE BRIEFLY "--allocator wavefront",
        "fat_tree(16) --vcs 1 --buffer 128 " BRIEFLY,
        "fat_tree(16) --vcs 8 --buffer 128 " BRIEFLY,
        "fat_tree(16) --vcs 3 --buffer 8 " BRIEFLY,
        SWITCH "--vcs 3",
        SWITCH "--vcs 3 --lookahead --speculative",
        SWITCH "--vcs 3 --packet 1",
        SWITCH "--vcs 3 --packet 16",
        SWITCH "--vcs 3 --allocator islip",
        SWITCH "--vcs 3 --allocator wavefront",
        SWITCH "--vcs 1",
        SWITCH "--vcs 8",
        SWITCH "--vcs 3 --router fully-buffered",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        measure(rows[i]);
}

static void bench_ideal(void)
{
    g_assert_cmpfloat(measure("crossbar(64) --router output-queued").each, >, 0.98);
    g_assert_cmpfloat(measure("crossbar(64) --router output-queued --vcs 1 --buffer 6").each, >,
                      0.98);
}

static void bench_memory(void)
{
    struct figures figures =
        measure("fat_tree(40) --router fully-buffered --warmup 100 --cycles 100");
    g_assert_cmpint(figures.peak_mib, <, 2048);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/tree", bench_tree);
    g_test_add_func("/baseline", bench_baseline);
    g_test_add_func("/ideal", bench_ideal);
    g_test_add_func("/memory", bench_memory);
    return g_test_run();
}
