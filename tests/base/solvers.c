/* A failure inside igraph, GLPK or METIS is an error like any other, and the host program's own
 * use of them, of signals and of rand() is left alone. */
#include "solvers/graph_reader.h"
#include "solvers/linear_program.h"
#include "solvers/partition.h"
#include "tests/support/support.h"

/* igraph has a macro of this name too. */
#undef VECTOR
#include "solvers/igraph_call.h"

#include <glpk.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

/* Runs the test again in a process of its own, which must pass and print nothing. */
static bool in_silence(void)
{
    if (g_test_subprocess())
        return true;
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();
    g_test_trap_assert_stdout("");
    g_test_trap_assert_stderr("");
    return false;
}

static igraph_error_t fail_an_assertion(G_GNUC_UNUSED void *data)
{
    igraph_fatal("a broken promise", __FILE__, __LINE__);
}

static igraph_error_t ask_the_impossible(G_GNUC_UNUSED void *data)
{
    igraph_t graph;
    return igraph_empty(&graph, -1, true);
}

static void test_igraph(void)
{
    if (!in_silence())
        return;
    igraph_set_error_handler(igraph_error_handler_printignore);
    assert_fails(call_igraph(fail_an_assertion, NULL, true, &error), WEFT_SYSTEM,
                 "igraph failed: a broken promise");
    uint32_t component_of[3];
    assert_fails(call_igraph(ask_the_impossible, NULL, false, &error), WEFT_SYSTEM,
                 "igraph failed: ");
    parsed_graph graph = {0};
    assert_fails(graph_parse(SYNTAX_GRAPHML, "<graphml><graph></graphml>", NULL, &graph, &error),
                 WEFT_INVALID, "");
    assert_fails(graph_parse(SYNTAX_GML, "graph [ node [", NULL, &graph, &error), WEFT_INVALID,
                 "line 1");
    weft_context stopped = {.progress = weft_progress_until_set, .data = &(bool){true}};
    assert_fails(graph_parse(SYNTAX_GML, "graph [ ]", &stopped, &graph, &error), WEFT_INTERRUPTED,
                 "");
    pool_clear(&graph.memory);

    const struct arc_ends arcs[] = {{0, 1}, {1, 0}, {1, 2}};
    assert_ok(graph_components(3, arcs, 3, true, component_of, &error));
    g_assert_cmpuint(component_of[0], ==, component_of[1]);
    g_assert_cmpuint(component_of[0], !=, component_of[2]);
    g_assert_true(igraph_set_error_handler(NULL) == igraph_error_handler_printignore);
}

static bool always(G_GNUC_UNUSED void *data, G_GNUC_UNUSED uint64_t steps)
{
    return true;
}

static void test_glpk(void)
{
    if (!in_silence())
        return;
    /* Without this, its state would be shared by all threads. */
    g_assert_nonnull(glp_config("TLS"));
    enum {
        COLUMNS = 20000
    };
    g_auto(linear_program) program = {0};
    for (int i = 0; i < COLUMNS; i++)
        linear_add_column(&program, (struct linear_column){2, 5, 1});
    linear_add_term(&program, linear_add_row(&program, 3, INFINITY), 0, 1);
    g_autofree double *values = g_new(double, COLUMNS);
    struct linear_search search = {always, .values = values};
    glp_mem_limit(1);
    assert_fails(linear_minimise(&program, &search, &error), WEFT_SYSTEM,
                 "GLPK failed: glp_alloc: memory allocation limit exceeded");
    assert_ok(linear_minimise(&program, &search, &error));
    g_assert_cmpfloat(values[0], ==, 3);
    g_assert_cmpfloat(values[1], ==, 2);
}

static struct partition_graph ring(uint32_t count, pool *memory)
{
    uint32_t *first = pool_new(memory, uint32_t, count + 1);
    uint32_t *neighbours = pool_new(memory, uint32_t, 2 * (size_t)count);
    uint32_t *vertex_weights = pool_new(memory, uint32_t, count);
    int64_t *edge_weights = pool_new(memory, int64_t, 2 * (size_t)count);
    for (size_t v = 0; v < count; v++) {
        first[v + 1] = 2 * v + 2;
        neighbours[2 * v] = (v + 1) % count;
        neighbours[2 * v + 1] = (v + count - 1) % count;
        edge_weights[2 * v] = edge_weights[2 * v + 1] = vertex_weights[v] = 1;
    }
    return (struct partition_graph){count, first, neighbours, edge_weights, vertex_weights};
}

static void on_signal(G_GNUC_UNUSED int number, G_GNUC_UNUSED siginfo_t *details,
                      G_GNUC_UNUSED void *state)
{
}

static void test_metis_leaves_the_process_alone(void)
{
    if (!in_silence())
        return;
    static const int taken[] = {SIGABRT, SIGTERM};
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(taken); i++)
        sigaction(taken[i], &action, NULL);
    srandom(7);
    long expected = random();
    srandom(7);

    g_auto(pool) memory = {0};
    struct partition_graph graph = ring(100, &memory);
    bool side[100];
    assert_ok(partition_in_two(&graph, 1, side, &error));
    g_assert_cmpint(random(), ==, expected);
    for (size_t i = 0; i < G_N_ELEMENTS(taken); i++) {
        sigaction(taken[i], NULL, &action);
        g_assert_true(action.sa_sigaction == on_signal);
        g_assert_cmphex(action.sa_flags & (SA_SIGINFO | SA_RESTART | SA_RESETHAND), ==,
                        SA_SIGINFO | SA_RESTART);
    }
}

static void test_metis_without_memory(void)
{
    rlim_t used = g_ascii_strtoull(file_text("/proc/self/statm"), NULL, 10) * getpagesize();
    if (used > 1ULL << 40) {
        g_test_skip("a sanitizer has reserved its memory already");
        return;
    }
    if (!in_silence())
        return;
    g_auto(pool) memory = {0};
    struct partition_graph graph = ring(50000, &memory);
    bool *side = pool_new(&memory, bool, graph.vertex_count);
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    weft_error error;
    unsigned refusals = 0;
    for (limit.rlim_cur = used + (4 << 20);; limit.rlim_cur += 1 << 19, refusals++) {
        g_assert_cmpint(setrlimit(RLIMIT_AS, &limit), ==, 0);
        if (partition_in_two(&graph, 1, side, &error) == WEFT_OK)
            break;
        g_assert_cmpint(error.status, ==, WEFT_SYSTEM);
        g_assert_cmpstr(error.message, ==, "out of memory");
    }
    g_assert_cmpuint(refusals, >, 0);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/solvers/igraph", test_igraph);
    g_test_add_func("/solvers/glpk", test_glpk);
    g_test_add_func("/solvers/metis-process", test_metis_leaves_the_process_alone);
    g_test_add_func("/solvers/metis-memory", test_metis_without_memory);
    return g_test_run();
}
