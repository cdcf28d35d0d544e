/* A failing disk, pipe, helper program or memory, and signals. Each is named, sets the exit status,
 * and leaves the files as they were. */
#include "tests/cli/mishap.h"
#include "tests/hardware/cells.h"

#include <omp.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SYSTEM_FAILURE = 3
};

static const struct mishap none;

static const char *keep(char *text)
{
    g_test_queue_free(text);
    return text;
}

static const char *find(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? keep(g_match_info_fetch(match, 1)) : NULL;
}

static void assert_runs(const char *arguments)
{
    assert_ended(run_weft(arguments, none), 0, "");
}

static void assert_harmless(const char *arguments, struct mishap mishap, const char *complaint)
{
    const char *before = work_listing();
    assert_ended(run_weft(arguments, mishap), SYSTEM_FAILURE, complaint);
    g_assert_cmpstr(work_listing(), ==, before);
}

/* Every command's example, in the order of --help, in which some read what earlier ones wrote. */
static void each_example(void (*visit)(const char *example))
{
    assert_runs("export 'fat_tree(8)' --format ibnetdiscover -o fabric.topo");
    g_assert_cmpint(symlink(source_path("examples"), scratch_path("work/examples")), ==, 0);
    g_auto(GStrv) lines = g_strsplit(WEFT("--help").out, "\n", -1);
    unsigned visited = 0;
    for (char **line = lines; *line; line++) {
        const char *command = find("^  ([a-z]+)  +[A-Z]", *line);
        if (command) {
            visit(find("\nExample:\n +weft (.*)", WEFT(command, "--help").out));
            visited++;
        }
    }
    g_assert_cmpuint(visited, >, 20);
}

/* Seconds of synthesis come before it writes anything. */
static bool is_slow(const char *example)
{
    return g_str_has_prefix(example, "calibrate ");
}

static bool prints(const char *example)
{
    return *RUN("sh", "-c", keep(g_strconcat("cd work; \"$WEFT_PROGRAM\" ", example, NULL))).out;
}

static void break_standard_output(const char *example)
{
    static const struct {
        enum standard_output output;
        const char *complaint;
    } cases[] = {
        {OUTPUT_FULL, "cannot write standard output: No space left on device"},
        {OUTPUT_PIPE_CLOSED, "cannot write standard output: Broken pipe"},
    };
    if (is_slow(example) || !prints(example))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_ended(run_weft(example, (struct mishap){cases[i].output}), SYSTEM_FAILURE,
                     cases[i].complaint);
    g_assert_null(strstr(work_listing(), "weft-"));
}

static void test_standard_output(void)
{
    each_example(break_standard_output);
    static const char *const others[] = {
        "--help",
        "--version",
        "route --help",
        "route 'ring(8)' --vcs 1 --engine described --json",
        "export 'torus(32, 32)' --format json",
        "route 'torus(16, 16)' --format csv",
        "draw 'torus(16, 16)' --format dot",
        "plan 'mesh(4, 4)' --load 0.001:1:0.001",
        "sweep examples/plan.csv",
        "catalogue",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        break_standard_output(others[i]);
    assert_harmless("list", (struct mishap){OUTPUT_ABSENT}, "cannot write standard output");
}

static void break_disk_size(const char *line)
{
#ifdef KMP_VERSION_MAJOR
    g_test_message("not tried, since LLVM's OpenMP cannot start with such small files: %s", line);
#else
    assert_harmless(line, (struct mishap){.file_bytes = 16}, "File too large");
#endif
}

static void break_disk(const char *example)
{
    if (lacks_cells_for(example))
        return;
    const char *target = find(" -o (\\S+)$", example);
    const char *start =
        keep(g_strndup(example, strlen(example) - (target ? strlen(target) + 4 : 0)));
    const char *name = target ? target : "report";
    const char *line = keep(g_strdup_printf("%s -o %s", start, name));
    if (!is_slow(example))
        assert_runs(line);
    break_disk_size(line);

    /* A sweep's journal is meant to stay. */
    const char *fresh = keep(g_strdup_printf("%s -o new/folder/%s", start, name));
    if (!g_str_has_prefix(example, "sweep "))
        break_disk_size(fresh);

    RUN("chmod", "-R", "a-w", "work");
    assert_harmless(line, none, "Permission denied");
    assert_harmless(fresh, none, "Permission denied");
    RUN("chmod", "-R", "u+w", "work");
}

static void test_disk(void)
{
    each_example(break_disk);
}

/* All but the last of the files that a command writes are whole, and must be dropped even so. */
static void test_one_of_several_files(void)
{
    static const char *const lines[] = {
        "analyze 'mesh(4, 4)' --certificate cut.json --plot plot.gp -o /dev/full",
        "analyze 'mesh(4, 4)' --certificate /dev/full --plot plot.gp -o report",
        "route 'mesh(4, 4)' --certificate /dev/full --format csv -o routes.csv",
        "route 'mesh(4, 4)' --certificate order.json --format csv -o /dev/full",
        "simulate 'mesh(2, 2)' --load 0.1 --channels use.csv --packets /dev/full -o report",
        "simulate 'mesh(2, 2)' --load 0.1 --channels /dev/full --packets times.csv -o report",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_harmless(lines[i], none, "cannot write /dev/full: No space left on device");

    assert_runs("build 'mesh(2, 2)' -o out");
    g_assert_cmpint(chmod(scratch_path("work/out/report.json"), 0400), ==, 0);
    assert_harmless("build 'mesh(3, 3)' -o out", none, "report.json: Permission denied");
}

static const struct {
    const char *program, *package, *line;
} helpers[] = {
    {"dot", "graphviz", "build 'mesh(2, 2)' -o out"},
    {"dot", "graphviz", "draw 'mesh(2, 2)' -o out/earlier.png"},
    {"dot", "graphviz", "compare 'mesh(2, 2)' 'ring(4)' -o out/report.html"},
    {"gvpr", "graphviz", "export graph.dot -o out/network.json"},
    {"gnuplot", "gnuplot-nox", "plot table.csv --x x --y y -o out/earlier.png"},
    {"gnuplot", "gnuplot-nox", "analyze 'mesh(2, 2)' --plot new/plot.pdf -o out/report.json"},
    {"yosys", "yosys", "gates 'ring(3)' --synthesize -o out/report.json"},
    {"yosys", "yosys", "calibrate --quick -o out/model.json"},
};

static void write_earlier_files(void)
{
    scratch_file("work/graph.dot", "graph { a -- b }\n");
    scratch_file("work/table.csv", "x,y\n1,2\n2,3\n");
    scratch_file("work/out/earlier.png", "earlier");
    assert_runs("build 'ring(3)' -o out");
}

/* Puts a script on the path, ahead of the real program. */
static struct mishap stand_in(const char *program, const char *script)
{
    const char *path = scratch_file(keep(g_build_filename("mock", program, program, NULL)),
                                    keep(g_strconcat("#!/bin/sh\n", script, "\n", NULL)));
    g_assert_cmpint(chmod(path, 0700), ==, 0);
    const char *folder = keep(g_path_get_dirname(path));
    return (struct mishap){.path = keep(g_strjoin(":", folder, g_getenv("PATH"), NULL))};
}

static void test_helpers(void)
{
    write_earlier_files();
    for (size_t i = 0; i < G_N_ELEMENTS(helpers); i++) {
        const char *program = helpers[i].program, *line = helpers[i].line;
        if (lacks_cells_for(line))
            continue;
        assert_harmless(line, (struct mishap){.path = "/nonexistent"},
                        keep(g_strconcat("install the package ", helpers[i].package, NULL)));
        assert_harmless(line, stand_in(program, "echo no fonts >&2; exit 1"), "no fonts");
        assert_harmless(line, stand_in(program, "sleep 20 & kill -KILL $$"), "signal 9");
        assert_harmless(line, stand_in(program, "true"), program);
        assert_harmless(line, stand_in(program, "printf '\\211PNG %%PDF <svg 1:'"), program);
    }
}

static void wait_for(const char *part_of_listing)
{
    for (int tries = 0; !strstr(RUN("find", ".").out, part_of_listing); tries++) {
        g_assert_cmpint(tries, <, 2000);
        g_usleep(10000);
    }
}

static void assert_stops(struct running running, int signal_number)
{
    g_assert_cmpint(kill(running.process, signal_number), ==, 0);
    assert_ended(await_weft(running), -signal_number,
                 signal_number == SIGINT ? "interrupted" : "terminated");
}

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};

static void test_signal_during_helper(void)
{
    write_earlier_files();
    const char *before = work_listing(), *mark = scratch_path("started");
    const char *script =
        keep(g_strdup_printf("sleep 20 & : >%s; exec sleep 20", keep(g_shell_quote(mark))));
    for (size_t i = 0; i < G_N_ELEMENTS(helpers); i++) {
        if (lacks_cells_for(helpers[i].line))
            continue;
        for (size_t s = 0; s < G_N_ELEMENTS(signals); s++) {
            struct running running =
                start_weft(helpers[i].line, stand_in(helpers[i].program, script));
            wait_for("./started");
            assert_stops(running, signals[s]);
            g_assert_cmpstr(work_listing(), ==, before);
            g_assert_cmpint(unlink(mark), ==, 0);
        }
    }
}

static void test_signal_during_writing(void)
{
    const char *before = work_listing();
    for (size_t s = 0; s < G_N_ELEMENTS(signals); s++) {
        struct running running = start_weft(
            "simulate 'mesh(8, 8)' --load 0.2 --cycles 100000000 --packets new/packets.csv", none);
        wait_for("/new/.weft-");
        assert_stops(running, signals[s]);
        g_assert_cmpstr(work_listing(), ==, before);
    }
}

static void test_ctrl_c_keeps_an_earlier_result(void)
{
    assert_runs("analyze 'mesh(2, 2)' --certificate cut.json -o report");
    const char *before = work_listing();
    struct running running =
        start_weft("analyze 'jellyfish(400, 5, 1)' --only bisection --time-limit "
                   "60 --certificate cut.json -o report",
                   none);
    wait_for("/.weft-");
    assert_stops(running, SIGINT);
    g_assert_cmpstr(work_listing(), ==, before);
}

/* The signal breaks a write if the pipe has filled, and so is sent before that and after. */
static void test_ctrl_c_behind_a_pager(void)
{
    for (gulong pause = 0; pause <= 200000; pause += 200000) {
        struct running running =
            start_weft("export 'torus(64, 64)' --format json", (struct mishap){OUTPUT_PIPE_UNREAD});
        g_assert_cmpint(poll(&(struct pollfd){running.output, POLLIN}, 1, -1), ==, 1);
        g_usleep(pause);
        assert_stops(running, SIGINT);
    }
}

/* Raises the limit until the command succeeds, so that each stage in turn is the one to run out. */
static void starve(const char *line, rlim_t least)
{
    const char *before = work_listing();
    struct mishap mishap = {.memory_bytes = least};
    for (struct ended ended; (ended = run_weft(line, mishap)).status;) {
        assert_ended(ended, SYSTEM_FAILURE, "memory");
        g_assert_cmpstr(work_listing(), ==, before);
        mishap.memory_bytes += (256 << 10) + (mishap.memory_bytes - least) / 4;
    }
    g_assert_cmpuint(mishap.memory_bytes, >, least);
}

static void test_memory(void)
{
    if (RUN("sh", "-c", "ulimit -v 1048576; \"$WEFT_PROGRAM\" --version 2>/dev/null || false")
            .status) {
        g_test_skip("a sanitizer reserves more memory than a limit allows");
        return;
    }
    struct mishap least = {.memory_bytes = 8 << 20};
    while (run_weft("--version", least).status)
        least.memory_bytes += 1 << 20;
    least.memory_bytes += 1 << 20;
    assert_runs("export 'torus(48, 48)' -o big.json");
    assert_runs("export 'torus(48, 48)' -o big.graphml");
    static const char *const lines[] = {
        "export big.json -o new/a.json",
        "export big.graphml -o new/b.json",
        "route 'torus(32, 32)' --engine general --format csv -o new/routes.csv --threads 1",
        "simulate 'mesh(40, 40)' --load 0.1 --warmup 50 --cycles 50 -o new/report --threads 1",
        "analyze 'mesh(48, 48)' --only distance -o new/threads --threads 4",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        starve(lines[i], least.memory_bytes);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/failures/standard-output", test_standard_output);
    g_test_add_func("/failures/disk", test_disk);
    g_test_add_func("/failures/one-of-several-files", test_one_of_several_files);
    g_test_add_func("/failures/helpers", test_helpers);
    g_test_add_func("/failures/signal-during-helper", test_signal_during_helper);
    g_test_add_func("/failures/signal-during-writing", test_signal_during_writing);
    g_test_add_func("/failures/ctrl-c-keeps-result", test_ctrl_c_keeps_an_earlier_result);
    g_test_add_func("/failures/ctrl-c-behind-a-pager", test_ctrl_c_behind_a_pager);
    g_test_add_func("/failures/memory", test_memory);
    return g_test_run();
}
