/* Every part that uses threads, for ThreadSanitizer to watch: ./dev threads. */
#include "base/error.h"

#include <glib/gstdio.h>
#include <weft/weft.h>

/* A command, its arguments, and then options as NAME=VALUE or NAME=. */
static const char *const calls[][9] = {
    {"analyze", "jellyfish(300, 4, 1)", "only=distance,throughput"},
    {"analyze", "jellyfish(40, 4, 1)", "trials=2"},
    {"route", "fat_tree(8)", "fail-links=3"},
    {"route", "torus(12, 12)"},
    {"route", "kautz(2, 5)"},
    {"route", "jellyfish(96, 4, 1)", "vcs=2"},
    {"route", "mesh(10, 10)", "route=adaptive"},
    {"simulate", "mesh(3, 3)", "load=0.1,0.2,0.3,0.4", "warmup=100", "cycles=300"},
    {"simulate", "mesh(3, 3)", "saturation=", "warmup=100", "cycles=300"},
    /* These are divided into regions. Their loads are above the bound, so that they end soon. */
    {"simulate", "mesh(20, 20)", "load=0.5", "warmup=20", "cycles=20", "detour=ugal"},
    {"simulate", "mesh(20, 20)", "load=0.3,0.5", "warmup=20", "cycles=20", "router=fully-buffered"},
    {"simulate", "mesh(20, 20)", "load=0.5", "warmup=20", "cycles=20", "allocator=islip"},
    {"sweep", "plan.csv", "output=results.csv"},
    {"explore", "endpoints=16", "radix=6", "families=mesh,torus,ring,fat_tree"},
};

static char *run(const char *const *words, const weft_network *network, unsigned threads)
{
    g_autoptr(weft_request) request = NULL;
    weft_error error;
    g_assert_cmpint(weft_request_create(*words, &request, &error), ==, WEFT_OK);
    if (network)
        weft_request_add_network(request, network, NULL);
    while (*++words) {
        g_auto(GStrv) parts = g_strsplit(*words, "=", 2);
        if (!parts[1])
            weft_request_add_argument(request, *words);
        else if (weft_request_set(request, parts[0], *parts[1] ? parts[1] : NULL, &error))
            g_error("%s", error.message);
    }
    weft_context context = WEFT_CONTEXT_INIT;
    context.threads = threads;
    weft_outcome outcome;
    if (weft_request_run(request, &context, &outcome, &error) != WEFT_OK)
        g_error("%s", error.message);
    char *json;
    size_t size;
    FILE *stream = open_memstream(&json, &size);
    g_assert_cmpint(weft_report_write(outcome.report, "json", stream, NULL), ==, WEFT_OK);
    fclose(stream);
    weft_report_destroy(outcome.report);
    g_remove("results.csv");
    g_remove("results.csv.journal");
    return json;
}

static void test_command(const void *words)
{
    g_autofree char *together = run(words, NULL, 4), *alone = run(words, NULL, 1);
    g_assert_cmpstr(together, ==, alone);
}

static void *analyse_and_route(void *network)
{
    g_autofree char *analysis = run((const char *[]){"analyze", "trials=1", NULL}, network, 2);
    g_autofree char *routing = run((const char *[]){"route", "fail-links=1", NULL}, network, 2);
    return g_strconcat(analysis, routing, NULL);
}

static void test_callers_share_a_network(void)
{
    g_autoptr(weft_network) network = NULL;
    g_assert_cmpint(weft_network_open("jellyfish(16, 3, 1)", NULL, &network, NULL), ==, WEFT_OK);
    GThread *first = g_thread_new("first", analyse_and_route, network);
    GThread *second = g_thread_new("second", analyse_and_route, network);
    g_autofree char *one = g_thread_join(first), *other = g_thread_join(second);
    g_assert_cmpstr(one, ==, other);
}

/* Silence means something only if a race between OpenMP's threads is reported. */
static void test_a_race_is_seen(void)
{
    if (g_test_subprocess()) {
        static volatile int shared;
#pragma omp parallel num_threads(2)
        shared++;
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("*ThreadSanitizer: data race*");
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_test_add_func("/races/a-race-is-seen", test_a_race_is_seen);
    if (g_test_subprocess())
        return g_test_run();
    g_autofree char *folder = g_dir_make_tmp("weft-races-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
    g_file_set_contents("plan.csv",
                        "network,load,warmup,cycles\n"
                        "ring(4),0.1:0.4:0.1,100,300\n"
                        "ring(5),0.1:0.4:0.1,100,300\n",
                        -1, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autofree char *name = g_strdup_printf("/races/%zu-%s", i, calls[i][0]);
        g_test_add_data_func(name, calls[i], test_command);
    }
    g_test_add_func("/races/callers-share-a-network", test_callers_share_a_network);
    int status = g_test_run();
    g_remove("plan.csv");
    g_rmdir(folder);
    return status;
}
