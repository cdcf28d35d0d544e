/* Results do not depend on who does the work, or on how often it is stopped. */
#include "tests/support/support.h"

#include <signal.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RUNS = 12
};

/* Writes plan.csv, and returns its results on one thread. */
static const char *sweep_on_one_thread(void)
{
    WEFT_JSON(0, "plan", "{mesh,torus}(4, 4)", "--load", "0.1:0.6:0.1", "--warmup", "500",
              "--cycles", "5000", "-o", "plan.csv");
    WEFT_JSON(0, "sweep", "plan.csv", "-o", "one.csv", "--threads", "1");
    return file_text(scratch_path("one.csv"));
}

static void test_two_threads(void)
{
    const char *expected = sweep_on_one_thread();
    WEFT_JSON(0, "sweep", "plan.csv", "-o", "two.csv", "--threads", "2");
    g_assert_cmpstr(file_text(scratch_path("two.csv")), ==, expected);
}

static size_t saved_runs(void)
{
    g_autofree char *text = NULL;
    size_t lines = 0;
    g_file_get_contents(scratch_path("out.csv.journal"), &text, NULL, NULL);
    for (const char *c = text; c && *c; c++)
        lines += *c == '\n';
    return MAX(lines, 1) - 1;
}

static void stop_sweep_after(size_t runs, int signal_number)
{
    const char *words[] = {
        g_getenv("WEFT_PROGRAM"), "sweep", "plan.csv", "-o", "out.csv", "--threads=1", NULL};
    GPid child;
    g_assert_true(g_spawn_async(scratch_path("."), (char **)words, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                                    G_SPAWN_STDERR_TO_DEV_NULL,
                                NULL, NULL, &child, NULL));
    pid_t ended = 0;
    while (saved_runs() < runs && !(ended = waitpid(child, NULL, WNOHANG)))
        g_usleep(500);
    g_assert_cmpuint(saved_runs(), >=, runs);
    if (!ended) {
        kill(child, signal_number);
        g_assert_cmpint(waitpid(child, NULL, 0), ==, child);
    }
}

static void assert_resumes(const char *expected)
{
    size_t saved = saved_runs();
    json_t *summary = WEFT_JSON(0, "sweep", "plan.csv", "-o", "out.csv");
    g_assert_cmpuint(number_at(summary, "reused"), ==, saved);
    g_assert_cmpuint(number_at(summary, "simulated"), ==, RUNS - saved);
    g_assert_cmpuint(saved_runs(), ==, RUNS);
    g_assert_cmpstr(file_text(scratch_path("out.csv")), ==, expected);
}

static void test_killed_and_resumed(void)
{
    const char *expected = sweep_on_one_thread();
    stop_sweep_after(1, SIGKILL);
    stop_sweep_after(MIN(saved_runs() + 1, RUNS - 1), SIGINT);
    assert_resumes(expected);
}

static void test_cut_within_a_record(void)
{
    const char *expected = sweep_on_one_thread();
    const char *journal = file_text(scratch_path("one.csv.journal"));
    const size_t lengths[] = {10, strlen(journal) / 2, strlen(journal) - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_autofree char *start = g_strndup(journal, lengths[i]);
        scratch_file("out.csv.journal", start);
        assert_resumes(expected);
    }
}

/* Closes are watched too, since inotify merges an event with an equal one before it. */
static size_t opens_during_sweep(const char *name, const char *results)
{
    int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    g_assert_cmpint(inotify_add_watch(watcher, scratch_path(name), IN_OPEN | IN_CLOSE), >=, 0);
    WEFT_JSON(0, "sweep", "plan.csv", "-o", results, "--threads", "3");
    size_t opens = 0;
    for (struct inotify_event event; read(watcher, &event, sizeof event) == sizeof event;)
        opens += (event.mask & IN_OPEN) != 0;
    close(watcher);
    return opens;
}

static void test_threads_read_each_file_once(void)
{
    scratch_file("own.edges", "0 1\n1 2\n2 3\n");
    WEFT_JSON(0, "route", "own.edges", "-o", "routes.csv");
    scratch_file("plan.csv", "network,tables,load,cycles\nown.edges,routes.csv,0.1,200\n");
    size_t network = opens_during_sweep("own.edges", "a.csv");
    size_t tables = opens_during_sweep("routes.csv", "b.csv");
    g_assert_cmpuint(MIN(network, tables), >, 0);
    scratch_file("plan.csv", "network,tables,load,cycles,seed,vcs\n"
                             "own.edges,routes.csv,0.1:0.3:0.1,200,1,2\n"
                             "ring(4),,0.1:0.4:0.1,200,1,2\n"
                             "own.edges,routes.csv,0.1:0.3:0.1,200,2,4\n");
    g_assert_cmpuint(opens_during_sweep("own.edges", "c.csv"), ==, network);
    g_assert_cmpuint(opens_during_sweep("routes.csv", "d.csv"), ==, tables);

    /* Each of the six runs still depends on both files. */
    static const char *const files[] = {"own.edges", "routes.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *changed = g_strconcat(file_text(scratch_path(files[i])), "\n", NULL);
        scratch_file(files[i], changed);
        g_assert_cmpint(number_at(WEFT_JSON(0, "sweep", "plan.csv", "-o", "d.csv"), "outdated"), ==,
                        6);
    }
}

/* Stands for one rank, and counts the tasks in which it makes a table. */
struct counting_worker {
    weft_request *request;
    char *reply;
    bool routed;
    unsigned tables;
};

static bool note_stage(void *worker, const char *stage, G_GNUC_UNUSED double fraction)
{
    ((struct counting_worker *)worker)->routed |=
        g_str_equal(stage, "routing") || g_str_equal(stage, "filling the table");
    return true;
}

static void work_at_once(void *data, G_GNUC_UNUSED size_t index, const char *task)
{
    struct counting_worker *worker = data;
    weft_context context = WEFT_CONTEXT_INIT;
    context.progress = note_stage;
    context.data = worker;
    worker->routed = false;
    worker->reply = weft_request_work(worker->request, &context, task);
    worker->tables += worker->routed;
}

static char *take_reply(void *worker, size_t *index)
{
    *index = 0;
    return g_steal_pointer(&((struct counting_worker *)worker)->reply);
}

/* Two loads under each of two seeds and two numbers of VCs, in an order that keeps no two alike
 * together. Each line of the results must be what that run gives in a sweep of its own. */
static unsigned tables_made(const char *cells)
{
    const char *headings = "network,engine,fail-links,warmup,cycles,load,vcs,seed\n";
    g_autoptr(GString) plan = g_string_new(headings);
    g_autoptr(GString) expected = g_string_new(NULL);
    for (unsigned i = 0; i < 8; i++) {
        g_autofree char *row =
            g_strdup_printf("%s,100,200,0.%u,%u,%u\n", cells, 1 + i / 4, 2 + (i & 2), 1 + i % 2);
        g_autofree char *alone = g_strconcat(headings, row, NULL);
        g_string_append(plan, row);
        const char *results = WEFT("sweep", scratch_file("alone.csv", alone)).out;
        g_string_append(expected, i ? strchr(results, '\n') + 1 : results);
    }
    g_autoptr(weft_request) leader = NULL;
    g_autoptr(weft_request) other = NULL;
    assert_ok(weft_request_create("sweep", &leader, &error));
    assert_ok(weft_request_create("sweep", &other, &error));
    weft_request_add_argument(leader, scratch_file("plan.csv", plan->str));
    weft_request_add_argument(other, scratch_path("plan.csv"));
    struct counting_worker worker = {other};
    weft_workers workers = {1, work_at_once, take_reply, .data = &worker};
    weft_request_set_workers(leader, &workers);
    g_autoptr(FILE) stream = fopen(scratch_path("out.csv"), "w");
    weft_request_redirect(leader, stream);
    weft_outcome outcome;
    assert_ok(weft_request_run(leader, NULL, &outcome, &error));
    weft_report_destroy(outcome.report);
    g_assert_cmpint(outcome.answer, ==, WEFT_OK);
    g_assert_cmpstr(file_text(scratch_path("out.csv")), ==, expected->str);
    return worker.tables;
}

static void test_a_worker_routes_once(void)
{
    g_assert_cmpuint(tables_made("mesh(3, 3),,"), ==, 1);
    g_assert_cmpuint(tables_made("torus(3, 3),general,"), ==, 2);
    g_assert_cmpuint(tables_made("torus(3, 3),general,2"), ==, 4);
}

/* Keeps Open MPI on this machine's memory and loopback. Its own leaks are not Weft's. */
static const char *prepare_mpi(void)
{
    static char program[4096];
    g_snprintf(program, sizeof program, "%s-mpi", g_getenv("WEFT_PROGRAM"));
    if (!g_file_test(program, G_FILE_TEST_EXISTS)) {
        g_test_skip("weft-mpi was not built");
        return NULL;
    }
    g_setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", true);
    g_setenv("OMPI_MCA_btl", "self,vader", true);
    g_setenv("OMPI_MCA_pml", "ob1", true);
    g_setenv("OMPI_MCA_oob_tcp_if_include", "lo", true);
    g_setenv("OMPI_MCA_plm", "isolated", true);
    /* For Open MPI 5, whose launcher will not keep to loopback if there is another interface. */
    g_setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", true);
    g_setenv("ASAN_OPTIONS", "detect_leaks=0", true);
    if (geteuid() == 0) {
        g_setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", true);
        g_setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", true);
    }
    return program;
}

static void test_under_mpi(void)
{
    const char *expected = sweep_on_one_thread();
    const char *designs =
        WEFT("explore", "--endpoints=12", "--radix=6", "--families=mesh,torus,leaf_spine", "--json")
            .out;
    assert_contains(designs, "leaf_spine");
    const char *program = prepare_mpi();
    if (!program)
        return;
    json_t *summary = outcome_json(
        RUN("mpirun", "-n", "3", program, "sweep", "plan.csv", "-o", "mpi.csv", "--json"), 0);
    g_assert_cmpint(number_at(summary, "simulated"), ==, RUNS);
    g_assert_cmpstr(file_text(scratch_path("mpi.csv")), ==, expected);
    struct outcome outcome = RUN("mpirun", "-n", "3", program, "explore", "--endpoints=12",
                                 "--radix=6", "--families=mesh,torus,leaf_spine", "--json");
    g_assert_cmpstr(outcome.out, ==, designs);
    outcome = RUN("mpirun", "-n", "2", program, "sweep", "absent.csv", "-o", "mpi.csv");
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, "absent.csv");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/workers/two-threads", test_two_threads);
    g_test_add_func("/workers/killed", test_killed_and_resumed);
    g_test_add_func("/workers/cut-journal", test_cut_within_a_record);
    g_test_add_func("/workers/read-once", test_threads_read_each_file_once);
    g_test_add_func("/workers/route-once", test_a_worker_routes_once);
    g_test_add_func("/workers/mpi", test_under_mpi);
    return g_test_run();
}
