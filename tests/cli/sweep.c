/* Plans, and the results of sweeping them. */
#include "tests/support/support.h"

#include "formats/csv/csv_table.h"

static weft_csv *open_results(const char *name)
{
    weft_csv *csv;
    assert_ok(weft_csv_open(scratch_path(name), NULL, NULL, &csv, &error));
    return csv;
}

static const char *cell(const weft_csv *csv, size_t row, const char *heading)
{
    size_t column;
    assert_ok(weft_csv_find(csv, heading, &column, &error));
    return weft_csv_cell(csv, row, column);
}

static void assert_row_is_point(const weft_csv *csv, size_t row, json_t *point)
{
    static const char *const keys[] = {"offered", "accepted", "latency"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        g_assert_cmpfloat_with_epsilon(g_ascii_strtod(cell(csv, row, keys[i]), NULL),
                                       number_at(point, keys[i]), 1e-12);
    g_assert_cmpstr(cell(csv, row, "status"), ==, string_at(point, "status"));
}

static void test_rows_are_what_simulate_gives(void)
{
    scratch_file("plan.csv", "network,load,traffic,vcs,lookahead,cycles,seed,note\n"
                             "\"torus(4, 4)\",0.2,transpose,2,yes,2000,7,=1+1\n"
                             "ring(5),\"0.1,0.3\",,,,1000,,\n");
    g_assert_cmpint(number_at(WEFT_JSON(0, "sweep", "plan.csv", "-o", "out.csv"), "rows"), ==, 2);
    g_autoptr(weft_csv) csv = open_results("out.csv");
    g_assert_cmpuint(weft_csv_rows(csv), ==, 3);
    json_t *torus = WEFT_JSON(0, "simulate", "torus(4, 4)", "--load=0.2", "--traffic=transpose",
                              "--vcs=2", "--lookahead", "--cycles=2000", "--seed=7");
    json_t *ring = WEFT_JSON(0, "simulate", "ring(5)", "--load=0.1,0.3", "--cycles=1000");
    assert_row_is_point(csv, 0, json_at(torus, "points.0"));
    assert_row_is_point(csv, 1, json_at(ring, "points.0"));
    assert_row_is_point(csv, 2, json_at(ring, "points.1"));
    assert_contains(file_text(scratch_path("out.csv")), "'=1+1");
}

static void test_a_failing_row_stops_no_other(void)
{
    scratch_file("plan.csv", "network,load,vcs\n"
                             "mseh(4),0.1,\n"
                             "ring(8),0.1,1\n"
                             "ring(4),0.1,many\n"
                             "ring(4),0.1,\n");
    struct outcome outcome = WEFT("sweep", "plan.csv", "-o", "out.csv");
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, "plan.csv:2:1: ");
    assert_contains(outcome.err, "plan.csv:4:13: ");
    g_autoptr(weft_csv) csv = open_results("out.csv");
    g_assert_cmpuint(weft_csv_rows(csv), ==, 4);
    assert_contains(cell(csv, 0, "error"), "mesh");
    assert_contains(cell(csv, 1, "error"), "VC");
    assert_contains(cell(csv, 2, "error"), "many");
    g_assert_cmpstr(cell(csv, 0, "status"), ==, "error");
    g_assert_cmpstr(cell(csv, 3, "status"), ==, "stable");
}

static void keep_notice(void *notices, const weft_error *notice)
{
    if (notice->status != WEFT_OK)
        g_array_append_val(notices, *notice);
}

static void test_a_failing_row_has_fields(void)
{
    g_autoptr(GArray) notices = g_array_new(false, false, sizeof(weft_error));
    weft_context context = WEFT_CONTEXT_INIT;
    context.notice = keep_notice;
    context.data = notices;
    g_autoptr(weft_request) request = NULL;
    assert_ok(weft_request_create("sweep", &request, &error));
    weft_request_add_argument(request,
                              scratch_file("plan.csv", "network,clock\nring(4),-\nring(4),800\n"));
    assert_ok(weft_request_set(request, "output", scratch_path("out.csv"), &error));
    weft_outcome outcome;
    assert_ok(weft_request_run(request, &context, &outcome, &error));
    weft_report_destroy(outcome.report);
    g_assert_cmpuint(notices->len, ==, 2);
    const weft_error *cell = (void *)notices->data, *run = cell + 1;
    g_assert_cmpuint(cell->line, ==, 2);
    g_assert_cmpuint(cell->column, ==, 9);
    g_assert_cmpstr(cell->cause, ==, "'-' is not a value");
    g_assert_cmpuint(run->line, ==, 3);
    g_assert_cmpstr(run->remedy, ==, "give the unit, as in 800MHz or 800GHz");
}

static void test_every_figure_of_a_point_is_a_column(void)
{
    scratch_file("plan.csv", "network,load,cycles\nring(4),0.1,500\n");
    WEFT_JSON(0, "sweep", "plan.csv", "-o", "out.csv");
    g_autoptr(weft_csv) csv = open_results("out.csv");
    json_t *point =
        json_at(WEFT_JSON(0, "simulate", "ring(4)", "--load=0.1", "--cycles=500"), "points.0");
    const char *key;
    json_t *value;
    json_object_foreach (point, key, value) {
        if (!json_is_array(value))
            g_assert_cmpfloat(g_ascii_strtod(cell(csv, 0, key), NULL), ==,
                              json_is_string(value) ? 0 : json_number_value(value));
    }
}

static void test_plans_from_spreadsheets(void)
{
    static const char *const plans[] = {
        "network,load,vcs,self-traffic\n\"mesh(3, 3)\",0.25,2,true\n",
        ("\xef\xbb\xbfNetwork,Load,VCs,Self Traffic,,\r\n"
         "\"mesh(3, 3)\",0.25,2.0,TRUE,,\r\n,,,,,\r\n"),
        "network;load;vcs;self_traffic\r\nmesh(3, 3);0,25;2;1\r\n",
        "sep=;\nnetwork;load;vcs;selftraffic\nmesh(3, 3);25%;2,0;yes",
        "network\tload\tvcs\tself-traffic\nmesh(3, 3)\t2.5E-01\t2\tTrue\n",
        "network, load, vcs, self-traffic\nmesh(3, 3), 0.25, 2, true\n",
    };
    json_t *expected =
        WEFT_JSON(0, "simulate", "mesh(3, 3)", "--load=0.25", "--vcs=2", "--self-traffic");
    for (size_t i = 0; i < G_N_ELEMENTS(plans); i++) {
        scratch_file("plan.csv", plans[i]);
        g_autofree char *name = g_strdup_printf("out%zu.csv", i);
        WEFT_JSON(0, "sweep", "plan.csv", "-o", name);
        g_autoptr(weft_csv) csv = open_results(name);
        g_assert_cmpuint(weft_csv_rows(csv), ==, 1);
        assert_row_is_point(csv, 0, json_at(expected, "points.0"));
    }
}

static void test_refusals_lose_nothing(void)
{
    const char *plan = "network,load\nring(4),0.1\n";
    scratch_file("plan.csv", plan);
    scratch_file("thesis.csv", "years,of,work\n");
    assert_exits(WEFT("sweep", "plan.csv", "-o", "./plan.csv"), 2, "an input of this run");
    assert_exits(WEFT("sweep", "plan.csv", "-o", "thesis.csv"), 2, "left alone");
    assert_exits(RUN("flock", "out.csv.journal", g_getenv("WEFT_PROGRAM"), "sweep", "plan.csv",
                     "-o", "out.csv"),
                 2, "another sweep");
    g_assert_cmpstr(file_text(scratch_path("plan.csv")), ==, plan);
    g_assert_cmpstr(file_text(scratch_path("thesis.csv")), ==, "years,of,work\n");
    scratch_file("plan.csv", "network,lod\nring(4),0.1\n");
    assert_exits(WEFT("sweep", "plan.csv", "-o", "out.csv"), 2, "plan.csv:1:9: ");
    scratch_file("plan.csv", "network,vcs,VCs\nring(4),2,4\n");
    assert_exits(WEFT("sweep", "plan.csv", "-o", "out.csv"), 2, "twice");
}

static void test_commas_with_two_readings(void)
{
    scratch_file("plan.csv", "network,load,clock,fail-links,vcs\n"
                             "ring(4),0.1,\"1,500MHz\"\n"
                             "ring(4),0.1,,\"5,10%\"\n"
                             "ring(4),\"0,1\",\"1,5GHz\"\n"
                             "ring(4),0.1,,,0\n");
    assert_exits(WEFT("sweep", "plan.csv", "-o", "out.csv"), 2, "plan.csv:2:13: ");
    g_autoptr(weft_csv) csv = open_results("out.csv");
    assert_contains(cell(csv, 0, "error"), "thousands");
    assert_contains(cell(csv, 1, "error"), "one number");
    json_t *expected = WEFT_JSON(0, "simulate", "ring(4)", "--load=0.1", "--clock=1.5GHz");
    assert_row_is_point(csv, 2, json_at(expected, "points.0"));
    g_assert_true(g_str_has_prefix(cell(csv, 3, "error"), "vcs takes"));
}

static void test_a_list_is_not_taken_for_a_number(void)
{
    scratch_file("plan.csv", "network,link-gbps\nring(4),\"50,100.5\"\nring(4),\"16,64Gb/s\"\n");
    g_assert_cmpint(number_at(WEFT_JSON(2, "sweep", "plan.csv", "-o", "out.csv"), "failed"), ==, 2);
    g_autoptr(weft_csv) csv = open_results("out.csv");
    for (size_t row = 0; row < 2; row++)
        assert_contains(cell(csv, row, "error"), "only load may be a list");
}

static void test_rows_that_look_like_comments(void)
{
    scratch_file("plan.csv", "id,network,load\n"
                             "# small ones, first\n"
                             "#1,ring(4),0.1\n"
                             "#old,ring(9),0.1\n"
                             "#REF!,ring(5),0.1\n");
    WEFT_JSON(0, "sweep", "plan.csv", "-o", "out.csv");
    g_autoptr(weft_csv) csv = open_results("out.csv");
    g_assert_cmpuint(weft_csv_rows(csv), ==, 2);
    g_assert_cmpstr(cell(csv, 0, "id"), ==, "#1");
    g_assert_cmpstr(cell(csv, 1, "network"), ==, "ring(5)");
}

static void test_no_room_for_the_journal(void)
{
    WEFT_JSON(0, "plan", "ring(4)", "--load=0.1:0.9:0.1", "--cycles=500", "-o", "plan.csv");
    struct outcome outcome = RUN("sh", "-c", "ulimit -f 6; exec \"$0\" sweep plan.csv -o out.csv",
                                 g_getenv("WEFT_PROGRAM"));
    g_assert_cmpint(outcome.status, ==, 3);
    assert_contains(outcome.err, "goes on from there");
    g_assert_cmpint(number_at(WEFT_JSON(0, "sweep", "plan.csv", "-o", "out.csv"), "reused"), >, 0);
    WEFT_JSON(0, "sweep", "plan.csv", "-o", "whole.csv");
    g_assert_cmpstr(file_text(scratch_path("out.csv")), ==, file_text(scratch_path("whole.csv")));
}

static void assert_runs(int simulated, int reused, const char *seed)
{
    json_t *summary = WEFT_JSON(0, "sweep", "plan.csv", "-o", "out.csv", "--seed", seed);
    g_assert_cmpint(number_at(summary, "simulated"), ==, simulated);
    g_assert_cmpint(number_at(summary, "reused"), ==, reused);
}

static void test_only_what_changed_runs_again(void)
{
    scratch_file("own.edges", "0 1\n1 2\n2 0\n");
    scratch_file("plan.csv", "network,load\nring(4),0.1\nown.edges,0.1\n");
    assert_runs(2, 0, "1");
    assert_runs(0, 2, "1");
    scratch_file("plan.csv", "network,load\nring(5),0.1\nring(4),0.1\nown.edges,0.1\n");
    assert_runs(1, 2, "1");
    scratch_file("own.edges", "0 1\n1 2\n2 3\n");
    assert_runs(1, 2, "1");
    assert_runs(3, 0, "2");
}

static void test_plan_is_the_cross_product(void)
{
    struct outcome outcome = WEFT("plan", "{mesh,torus}({k})", "--for", "k=4:8:x2", "--both",
                                  "lookahead", "--load", "0.1:0.3:0.1", "--cycles", "500");
    scratch_file("plan.csv", outcome.out);
    g_autoptr(weft_csv) csv = open_results("plan.csv");
    g_assert_cmpuint(weft_csv_rows(csv), ==, 24);
    for (size_t row = 0; row < 24; row++) {
        g_autofree char *network =
            g_strdup_printf("%s(%d)", row < 12 ? "mesh" : "torus", row % 12 < 6 ? 4 : 8);
        g_autofree char *load = g_strdup_printf("0.%zu", row % 3 + 1);
        g_assert_cmpstr(cell(csv, row, "network"), ==, network);
        g_assert_cmpstr(cell(csv, row, "lookahead"), ==, row % 6 < 3 ? "false" : "true");
        g_assert_cmpstr(cell(csv, row, "load"), ==, load);
    }
    json_t *summary = WEFT_JSON(0, "sweep", "plan.csv", "-o", "out.csv", "--plot", "out.svg");
    g_assert_cmpuint(json_array_size(json_at(summary, "series")), ==, 8);
    assert_contains(file_text(scratch_path("out.svg")), "torus(8)");
    /* A range means the same in every option. */
    assert_contains(WEFT("plan", "ring(4)", "--fail-links", "0.1:30%:0.1").out, ",30%");
    g_assert_cmpstr(WEFT("plan", "ring(4)", "--load", "{0.1:30%:0.1}").out, ==,
                    WEFT("plan", "ring(4)", "--load", "{10%:30%:10%}").out);
    g_assert_cmpstr(WEFT("plan", "ring(4)", "--load", "10%:0.4:x2").out, ==,
                    WEFT("plan", "ring(4)", "--load", "0.1,0.2,0.4").out);
    assert_exits(WEFT("plan", "ring({3:1000000000})"), 2, "limit");
    assert_exits(WEFT("plan", "ring({n})"), 2, "--for");
    assert_exits(WEFT("plan", "ring(n)", "--for", "n=4,8"), 2, "{n}");
    assert_exits(WEFT("plan", "ring(4)", "--vcs", "0,2"), 2, "--vcs");
}

static void test_plan_of_faults(void)
{
    g_assert_cmpstr(WEFT("plan", "own.edges", "--fail", "3:4,5:6,7:{1:2}").out, ==,
                    "network,fail\nown.edges,3:4\nown.edges,5:6\nown.edges,7:1\nown.edges,7:2\n");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/sweep/rows", test_rows_are_what_simulate_gives);
    g_test_add_func("/sweep/failing-row", test_a_failing_row_stops_no_other);
    g_test_add_func("/sweep/error-fields", test_a_failing_row_has_fields);
    g_test_add_func("/sweep/columns", test_every_figure_of_a_point_is_a_column);
    g_test_add_func("/sweep/spreadsheets", test_plans_from_spreadsheets);
    g_test_add_func("/sweep/refusals", test_refusals_lose_nothing);
    g_test_add_func("/sweep/changes", test_only_what_changed_runs_again);
    g_test_add_func("/sweep/plan", test_plan_is_the_cross_product);
    g_test_add_func("/sweep/plan-of-faults", test_plan_of_faults);
    g_test_add_func("/sweep/commas", test_commas_with_two_readings);
    g_test_add_func("/sweep/lists", test_a_list_is_not_taken_for_a_number);
    g_test_add_func("/sweep/comments", test_rows_that_look_like_comments);
    g_test_add_func("/sweep/no-room", test_no_room_for_the_journal);
    return g_test_run();
}
