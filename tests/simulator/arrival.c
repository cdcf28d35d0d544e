/* A simulation needs the routes that its packets take to arrive, and no others. */
#include "tests/support/support.h"

#define SHORT "--warmup", "200", "--cycles", "1000"

/* Hosts 0 to 2 are on one switch, and 3 to 5 on another that is not joined to it. */
static const char *islands(void)
{
    return scratch_file("islands.weft", "network islands() {\n"
                                        "    switch s[2]\n"
                                        "    host h[6]\n"
                                        "    for i in 0..<6 { h[i] -- s[i / 3] }\n"
                                        "}\n");
}

static void assert_runs(json_t *result)
{
    g_assert_cmpstr(string_at(result, "points.0.status"), ==, "stable");
    g_assert_cmpfloat(number_at(result, "points.0.packets"), >, 0);
    g_assert_cmpfloat(number_at(result, "routing.unreachable"), ==, 18);
}

static void assert_refused(json_t *result, const char *pair)
{
    assert_contains(string_at(result, "error"), pair);
    g_assert_cmpuint(json_array_size(json_at(result, "points")), ==, 0);
    g_assert_cmpfloat(number_at(result, "routing.unreachable"), ==, 18);
}

#define SIMULATE(status, ...) WEFT_JSON(status, "simulate", islands(), __VA_ARGS__, SHORT)

static void test_patterns(void)
{
    assert_refused(SIMULATE(1, "--load", "0.2"), "h[3] sends to h[0]");
    assert_refused(SIMULATE(1, "--senders", "1"), "h[0] sends to h[3]");
    assert_refused(SIMULATE(1, "--traffic", "neighbour", "--senders", "3"), "h[2] sends to h[3]");
    assert_runs(SIMULATE(0, "--traffic", "neighbour", "--senders", "2"));
    assert_runs(SIMULATE(0, "--traffic", "hotspot:2:1", "--senders", "2"));
}

static void test_wiring_is_told_from_tables(void)
{
    struct outcome wiring[] = {WEFT("simulate", islands()), WEFT("build", islands(), "-o", "out"),
                               WEFT("route", islands())};
    for (size_t i = 0; i < G_N_ELEMENTS(wiring); i++) {
        g_assert_cmpint(wiring[i].status, ==, 1);
        assert_contains(wiring[i].out, "the wiring has no path for those");
        g_assert_null(strstr(wiring[i].out, "Routes that do not arrive"));
    }
    assert_contains(wiring[0].err, "the wiring has no path");

    assert_exits(WEFT("route", "ring(4)", "-o", "old.csv"), 0, "");
    struct outcome tables = WEFT("simulate", "ring(4)", "--tables", "old.csv", "--fail-links", "1");
    assert_exits(tables, 1, "route afresh");
    assert_contains(tables.out, "Routes that do not arrive");
    g_assert_null(strstr(tables.out, "wiring has no path"));
}

static void test_files(void)
{
    scratch_file("matrix.csv", "source,destination,rate\n0,2,1\n1,2,1\n4,5,1\n0,5,0\n");
    json_t *matrix = SIMULATE(0, "--traffic", "matrix.csv");
    assert_runs(matrix);
    g_assert_cmpfloat(number_at(matrix, "bound.load"), ==, 0.5);
    scratch_file("across.csv", "source,destination,rate\n0,2,1\n4,1,1e-9\n");
    assert_refused(SIMULATE(1, "--traffic", "across.csv"), "h[4] sends to h[1]");
    scratch_file("trace.csv", "cycle,source,destination\n0,0,1\n5,3,3\n9,5,0\n");
    assert_refused(SIMULATE(1, "--traffic", "trace.csv"), "h[5] sends to h[0]");
    assert_runs(SIMULATE(0, "--traffic", "trace.csv", "--senders", "4"));
    scratch_file("graph.txt", "0 1\n0 2\n0 0\n0 4\n");
    assert_runs(SIMULATE(0, "--traffic", "graph:graph.txt"));
    assert_refused(SIMULATE(1, "--traffic", "graph:graph.txt", "--senders", "3"),
                   "h[0] sends to h[4]");
}

static void test_multicasts(void)
{
    scratch_file("groups.csv", "group,source,member\ng,0,1\ng,0,2\n");
    const char *schemes[] = {"unicast", "binomial", "tree"};
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++) {
        json_t *alone =
            SIMULATE(0, "--groups", "groups.csv", "--scheme", schemes[i], "--load", "0");
        g_assert_cmpfloat(number_at(alone, "points.0.multicast.latency"), >, 0);
        assert_refused(
            SIMULATE(1, "--groups", "groups.csv", "--scheme", schemes[i], "--load", "0.1"),
            "has no route");
    }
}

static void test_collectives(void)
{
    assert_exits(WEFT("collective", "barrier", islands(), "--members", "0-2"), 0, "");
    g_assert_cmpint(WEFT("collective", "barrier", islands(), "--members", "1-3").status, ==, 1);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/arrival/patterns", test_patterns);
    g_test_add_func("/arrival/files", test_files);
    g_test_add_func("/arrival/multicasts", test_multicasts);
    g_test_add_func("/arrival/collectives", test_collectives);
    g_test_add_func("/arrival/wiring-or-tables", test_wiring_is_told_from_tables);
    return g_test_run();
}
