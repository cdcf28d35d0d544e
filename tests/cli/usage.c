/* Help and usage errors. */
#include "tests/hardware/cells.h"
#include "tests/support/support.h"

/* Runs shell lines in the scratch folder, with `weft` on the path and the examples at hand. */
static struct outcome run_lines(const char *lines)
{
    static const char script[] = "PATH=$(dirname \"$WEFT_PROGRAM\"):$PATH\n"
                                 "[ -e examples ] || ln -s \"$WEFT_SOURCE/examples\" examples\n"
                                 "set -e; eval \"$1\"";
    struct outcome outcome = RUN("sh", "-c", script, "sh", lines);
    if (outcome.status != 0)
        g_error("exit status %d from:\n%s\n%s", outcome.status, lines, outcome.err);
    return outcome;
}

static void each_match(const char *pattern, const char *text, void (*visit)(const char *found))
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *found = g_match_info_fetch(match, 1);
        visit(found);
    }
}

static void run_example(const char *command)
{
    const char *example = strstr(WEFT(command, "--help").out, "\nExample:\n");
    g_assert_nonnull(example);
    if (!lacks_cells_for(example))
        run_lines(example + strlen("\nExample:\n"));
}

static void test_every_help_example_runs(void)
{
    run_lines("weft export 'fat_tree(8)' --format ibnetdiscover -o fabric.topo");
    each_match("^  ([a-z]+)  +[A-Z]", WEFT("--help").out, run_example);
    g_assert_true(g_file_test(scratch_path("out/report.json"), G_FILE_TEST_EXISTS));
}

static void assert_refused(struct outcome outcome, const char *cause)
{
    g_assert_cmpint(outcome.status, ==, 2);
    g_assert_cmpstr(outcome.out, ==, "");
    assert_contains(outcome.err, cause);
}

static void test_usage_errors(void)
{
    assert_refused(WEFT("frobnicate"), "unknown command");
    assert_refused(WEFT("route"), "needs NET");
    assert_refused(WEFT("route", "mesh(8,", "8)"), "quotes");
    assert_refused(WEFT("route", "ring(4)", "--colour"), "--colour");
    assert_refused(WEFT("route", "ring(4)", "--vcs", "0"), "from 1 to");
    assert_refused(WEFT("route", "ring(4)", "--vcs", "2x"), "whole number");
    assert_refused(WEFT("route", "ring(4)", "--vcs", "2", "--vcs", "3"), "more than once");
    assert_refused(WEFT("route", "ring(4)", "--engine", "magic"), "choose from");
    assert_refused(WEFT("route", "ring(4)", "--format", "xml"), "choose from");
    assert_refused(WEFT("build", "ring(4)"), "-o DIR");
    assert_refused(WEFT("path", "ring(4)", "0", "7"), "no vertex '7'");
}

static void test_numbers_are_decimal(void)
{
    g_assert_cmpint(number_at(WEFT_JSON(0, "gates", "ring(4)", "--vcs", "010"), "vcs"), ==, 10);
    const char *cluster = source_path("examples/cluster.weft");
    g_assert_cmpint(number_at(WEFT_JSON(0, "analyze", cluster, "-Dleaves=2"), "endpoints"), ==, 64);
}

static void test_no_engine_fits(void)
{
    json_t *refusal = WEFT_JSON(1, "route", "ring(8)", "--engine", "described", "--vcs", "1");
    g_assert_true(json_is_null(json_at(refusal, "deadlock_free")));
    g_assert_true(json_is_null(json_at(refusal, "vcs")));
    assert_contains(string_at(refusal, "error"), "needs 2 VCs");
}

static void test_lost_path_has_no_length(void)
{
    struct outcome outcome = WEFT("path", "mesh(3)", "0", "2", "--fail", "1");
    g_assert_cmpint(outcome.status, ==, 1);
    g_assert_cmpstr(outcome.out, ==, "");
}

static void test_standard_output_by_name(void)
{
    const char *tables = WEFT("route", "ring(4)", "--format", "csv").out;
    g_assert_cmpstr(WEFT("route", "ring(4)", "-o", "/dev/stdout").out, ==, tables);
    const char *masks = WEFT("collective", "barrier", "ring(4)", "--format", "csv").out;
    g_assert_cmpstr(WEFT("collective", "barrier", "ring(4)", "-o", "/dev/stdout").out, ==, masks);
    assert_refused(WEFT("route", "ring(4)", "--format", "csv", "-o", "/dev/stdout", "--json"),
                   "would both print");
}

static void test_utf16(void)
{
    g_assert_true(g_file_set_contents(scratch_path("a.weft"), "\xff\xfe#\0", 4, NULL));
    assert_refused(WEFT("analyze", "a.weft"), "a.weft:1:1: byte 0xff is not UTF-8 text; save");
}

static void test_json_needs_standard_output(void)
{
    scratch_file("plan.csv", "network,load\nring(4),0.1\n");
    assert_contains(WEFT("export", "ring(4)", "--format", "dot", "--json").err, "both print");
    assert_contains(WEFT("plan", "ring(4)", "--load", "0.1", "--json").err, "both print");
    assert_contains(WEFT("sweep", "plan.csv", "--json").err, "both print");
    assert_contains(WEFT("simulate", "ring(4)", "--load", "0.1", "--packets", "-", "--json").err,
                    "both print");
    WEFT_JSON(0, "export", "ring(4)");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/usage/help-examples", test_every_help_example_runs);
    g_test_add_func("/usage/errors", test_usage_errors);
    g_test_add_func("/usage/numbers", test_numbers_are_decimal);
    g_test_add_func("/usage/no-engine-fits", test_no_engine_fits);
    g_test_add_func("/usage/lost-path", test_lost_path_has_no_length);
    g_test_add_func("/usage/standard-output", test_standard_output_by_name);
    g_test_add_func("/usage/utf-16", test_utf16);
    g_test_add_func("/usage/json-needs-standard-output", test_json_needs_standard_output);
    return g_test_run();
}
