/* Files as Weft 0.1 saved them keep their meaning. Never edit or regenerate those in 0.1/: a
 * release that changes a format adds a folder and a test of its own.
 *
 * They describe four switches in a ring of 200 Gb/s fibres, each with a host at 100 Gb/s, routed
 * one way round. */
#include "tests/formats/files.h"

static void copy_files(void)
{
    g_assert_cmpint(RUN("cp", "-R", source_path("tests/stored/0.1/."), ".").status, ==, 0);
}

#define assert_number(value, path, expected) g_assert_cmpfloat(number_at(value, path), ==, expected)

static void assert_is_loop(json_t *analysis)
{
    assert_number(analysis, "endpoints", 4);
    assert_number(analysis, "routers", 4);
    assert_number(analysis, "channels", 16);
    assert_number(analysis, "diameter", 2);
    assert_number(analysis, "bisection.lower_gbps", 2 * 100);
}

/* Every fibre carries 1 + 2 + 3 pairs forwards. */
static void assert_goes_one_way(json_t *routing)
{
    g_assert_true(json_is_true(json_at(routing, "deadlock_free")));
    assert_number(routing, "unreachable", 0);
    assert_number(routing, "vcs", 2);
    assert_number(routing, "max_hops", 3);
    assert_number(routing, "max_load", 6);
}

static void test_networks_and_catalogue(void)
{
    copy_files();
    static const struct {
        const char *name;
        double switch_price;
    } files[] = {{"loop.weft", 1000},
                 {"network.json", 1000},
                 {"loop.graphml", 1000},
                 {"cables.csv", 700 + 3 * 10}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        json_t *analysis = WEFT_JSON(0, "analyze", files[i].name, "--catalogue", "catalogue.csv");
        assert_is_loop(analysis);
        assert_number(analysis, "price", 4 * (files[i].switch_price + 30 + 400));
        assert_number(analysis, "watts", 4 * (50 + 3 * 3 + 1 + 5));
    }
}

static void test_descriptions(void)
{
    copy_files();
    const char *const files[] = {"loop.weft", "network.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        assert_goes_one_way(WEFT_JSON(0, "route", files[i]));
        assert_number(WEFT_JSON(0, "route", files[i], "-D", "n=7"), "max_hops", 6);
    }
}

static void test_tables(void)
{
    copy_files();
    json_t *verdict = WEFT_JSON(0, "verify", "network.json", "routes.csv", "--multicast",
                                "multicast.csv", "--groups", "groups.csv");
    assert_goes_one_way(verdict);
    g_assert_true(json_is_true(json_at(verdict, "multicast.safe")));
    assert_number(verdict, "multicast.groups", 1);
    assert_number(verdict, "multicast.unreachable", 0);

    json_t *plan = WEFT_JSON(0, "multicast", "network.json", "--groups", "groups.csv");
    g_assert_cmpstr(string_at(plan, "worms.0.source"), ==, "h[0]");
    g_assert_cmpuint(json_array_size(json_at(plan, "worms.0.delivers")), ==, 3);

    verdict = WEFT_JSON(0, "verify", "network.json", "opensm");
    assert_number(verdict, "vcs", 1);
    assert_number(verdict, "max_hops", 2);
}

static void assert_keys_kept(const char *key, json_t *stored, json_t *now)
{
    if (!now || !(json_is_null(stored) || json_typeof(stored) == json_typeof(now) ||
                  (json_is_number(stored) && json_is_number(now)) ||
                  (json_is_boolean(stored) && json_is_boolean(now))))
        g_error("\"%s\" is gone, or has another type", key);
    const char *inner;
    json_t *value;
    json_object_foreach (stored, inner, value)
        assert_keys_kept(inner, value, json_object_get(now, inner));
    if (json_array_size(stored))
        assert_keys_kept(key, json_array_get(stored, 0), json_array_get(now, 0));
}

/* Only users' programs read these two. Without a "version" key they are version 1, to which keys
 * can only be added. */
static void test_reports(void)
{
    copy_files();
    WEFT_JSON(0, "build", "loop.weft", "-o", "now");
    json_t *reports[] = {file_json(scratch_path("report.json")),
                         file_json(scratch_path("now/report.json"))};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        assert_is_loop(reports[i]);
        assert_goes_one_way(json_at(reports[i], "routing"));
    }
    assert_keys_kept("report.json", reports[0], reports[1]);
    assert_keys_kept("gates.json", file_json(scratch_path("gates.json")),
                     file_json(scratch_path("now/gates.json")));
}

static void test_gate_model(void)
{
    const char *path = source_path("tests/stored/0.1/gate-model.json");
    g_autoptr(weft_gate_model) model = NULL;
    assert_ok(weft_gate_model_read(path, NULL, &model, &error));
    FILE *stream = fopen(scratch_path("again.json"), "w");
    assert_ok(weft_gate_model_write(model, stream, &error));
    g_assert_cmpint(fclose(stream), ==, 0);
    json_t *stored = file_json(path), *again = file_json(scratch_path("again.json")), *value;
    const char *key;
    json_object_foreach (stored, key, value) {
        if (json_is_number(value) && !g_str_equal(key, "version"))
            assert_number(again, key, json_number_value(value));
    }
}

static struct outcome check_bisection(void)
{
    g_autofree char *checker =
        g_build_filename(g_getenv("WEFT_BUILD"), "examples", "check_bisection", NULL);
    return RUN(checker, "network.json", "bisection.json");
}

static struct outcome check_order(void)
{
    return RUN(source_path("examples/check_order.py"), "network.json", "routes.csv", "order.json");
}

static void test_certificates(void)
{
    copy_files();
    g_assert_cmpint(check_bisection().status, ==, 0);
    g_assert_cmpint(check_order().status, ==, 0);
}

/* Another release runs the rows again, but must still know them for this plan's. */
static void test_sweep(void)
{
    copy_files();
    WEFT_JSON(0, "plot", "results.csv", "--x", "offered", "--y", "latency", "-o", "points.gp");
    assert_contains(file_text(scratch_path("points.gp")), "18.29");
    json_t *summary = WEFT_JSON(0, "sweep", "plan.csv", "-o", "results.csv");
    assert_number(summary, "rows", 2);
    assert_number(summary, g_str_equal(weft_version(), "0.1.0") ? "reused" : "outdated", 2);
    assert_contains(file_text(scratch_path("results.csv")), "\nring(4),200,2000,2,0.2,0.2,");
}

static void mark(const char *name, const char *line)
{
    copy_files();
    g_autofree char *text = g_strconcat(line, file_text(scratch_path(name)), NULL);
    scratch_file(name, text);
}

static void make_newer(const char *name)
{
    if (!strstr(name, ".j")) {
        mark(name, "# weft-version 2\n");
        return;
    }
    copy_files();
    g_autoptr(GRegex) version = g_regex_new("\"version\": ?\\K1", 0, 0, NULL);
    g_autofree char *text =
        g_regex_replace_literal(version, file_text(scratch_path(name)), -1, 0, "2", 0, NULL);
    scratch_file(name, text);
}

static void assert_too_new(struct outcome outcome, const char *name, const char *part)
{
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, name);
    assert_contains(outcome.err, part);
}

#define assert_needs_newer_weft(name, ...)                                                         \
    (make_newer(name), assert_too_new(WEFT(__VA_ARGS__), name, "newer Weft"))

static void test_newer_versions(void)
{
    assert_needs_newer_weft("loop.weft", "export", "loop.weft");
    assert_needs_newer_weft("parts.weft", "export", "loop.weft");
    assert_needs_newer_weft("network.json", "export", "network.json");
    assert_needs_newer_weft("network.json", "verify", "loop.weft", "routes.csv");
    assert_needs_newer_weft("cables.csv", "export", "cables.csv");
    assert_needs_newer_weft("routes.csv", "verify", "loop.weft", "routes.csv");
    assert_needs_newer_weft("multicast.csv", "verify", "loop.weft", ".");
    assert_needs_newer_weft("groups.csv", "multicast", "loop.weft", "--groups", "groups.csv");
    assert_needs_newer_weft("catalogue.csv", "analyze", "ring(4)", "--catalogue", "catalogue.csv");
    assert_needs_newer_weft("gate-model.json", "gates", "ring(4)", "--model", "gate-model.json");
    assert_needs_newer_weft("plan.csv", "sweep", "plan.csv", "-o", "results.csv");
    assert_needs_newer_weft("results.csv", "plot", "results.csv", "-o", "points.gp");
    make_newer("results.csv.journal");
    assert_too_new(WEFT("sweep", "plan.csv", "-o", "results.csv"), "journal", "later Weft");
    make_newer("bisection.json");
    assert_too_new(check_bisection(), "bisection.json", "not version 1");
    make_newer("order.json");
    assert_too_new(check_order(), "order.json", "not version 1");
}

static void test_marks_in_spreadsheets(void)
{
    mark("routes.csv", "\"# weft-version 1\",,,\r\n");
    assert_goes_one_way(WEFT_JSON(0, "verify", "loop.weft", "routes.csv"));
    mark("routes.csv", "\xef\xbb\xbf\"# weft-version 10\",,,\r\n");
    assert_too_new(WEFT("verify", "loop.weft", "routes.csv"), "routes.csv:1:1", "version 10 ");
}

static void test_folder_is_rebuilt(void)
{
    copy_files();
    g_assert_cmpint(RUN("cp", "-R", source_path("tests/stored/0.1"), "edited").status, ==, 0);
    const char *groups = file_text(scratch_path("groups.csv"));
    const char *fewer = replaced(groups, "broadcast,\"h[0]\",\"h[2]\"\n", "");
    scratch_file("edited/groups.csv", fewer);
    assert_exits(WEFT("build", "ring(5)", "-o", "edited"), 2, "left alone");
    g_assert_cmpstr(file_text(scratch_path("edited/groups.csv")), ==, fewer);

    g_assert_cmpint(RUN("cp", "-R", source_path("tests/stored/0.1"), "same").status, ==, 0);
    WEFT_JSON(0, "build", "same/network.json", "--tables", "same", "-o", "same");
    g_assert_cmpstr(file_text(scratch_path("same/network.json")), ==,
                    file_text(scratch_path("network.json")));
    assert_goes_one_way(WEFT_JSON(0, "verify", "loop.weft", "same"));

    WEFT_JSON(0, "build", "ring(5)", "-o", ".");
    WEFT_JSON(0, "verify", "ring(5)", ".");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/stored/networks-and-catalogue", test_networks_and_catalogue);
    g_test_add_func("/stored/descriptions", test_descriptions);
    g_test_add_func("/stored/tables", test_tables);
    g_test_add_func("/stored/reports", test_reports);
    g_test_add_func("/stored/gate-model", test_gate_model);
    g_test_add_func("/stored/certificates", test_certificates);
    g_test_add_func("/stored/sweep", test_sweep);
    g_test_add_func("/stored/newer-versions", test_newer_versions);
    g_test_add_func("/stored/marks-in-spreadsheets", test_marks_in_spreadsheets);
    g_test_add_func("/stored/0.1/rebuild", test_folder_is_rebuilt);
    return g_test_run();
}
