#include "tests/support/support.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void test_analyze(void)
{
    json_t *result = WEFT_JSON(0, "analyze", "mesh(4, 2)");
    g_assert_cmpfloat(number_at(result, "endpoints"), ==, 8);
    g_assert_cmpfloat(number_at(result, "channels"), ==, 20);
    g_assert_cmpfloat(number_at(result, "radix"), ==, 3);
    g_assert_cmpfloat(number_at(result, "diameter"), ==, 4);
    g_assert_cmpfloat(number_at(result, "distance_histogram.1"), ==, 20);
    g_assert_cmpfloat(number_at(result, "bisection.lower_gbps"), ==, 200);
    g_assert_true(json_is_true(json_at(result, "bisection.exact")));
    g_autofree char *side = json_dumps(json_at(result, "bisection.side"), JSON_COMPACT);
    g_assert_cmpstr(side, ==, "[\"n[0,0]\",\"n[0,1]\",\"n[1,0]\",\"n[1,1]\"]");
    assert_contains(WEFT("analyze", "mesh(4, 2)").out, "200 Gb/s, exact");
}

static void test_only(void)
{
    json_t *result = WEFT_JSON(0, "analyze", "ring(6)", "--only", "Distance, counts");
    g_assert_cmpfloat(number_at(result, "diameter"), ==, 3);
    g_assert_null(json_object_get(result, "bisection"));
    struct outcome mistake = WEFT("analyze", "ring(6)", "--only", "distanse");
    g_assert_cmpint(mistake.status, ==, 2);
    assert_contains(mistake.err, "choose from counts, distance, ");
}

/* A line of five without its middle is two pairs. */
static void test_disconnected(void)
{
    struct outcome outcome = WEFT("analyze", "mesh(5)", "--fail", "n[2]", "--json");
    assert_contains(outcome.err, "8 of 12 pairs have no path");
    json_t *result = outcome_json(outcome, 0);
    g_assert_true(json_is_null(json_at(result, "diameter")));
    g_assert_true(json_is_null(json_at(result, "mean_distance")));
    g_assert_cmpfloat(number_at(result, "reachable.diameter"), ==, 1);
    g_assert_cmpfloat(number_at(result, "bisection.upper_gbps"), ==, 0);
    g_assert_cmpuint(json_array_size(json_at(result, "bisection.side")), ==, 2);
    assert_contains(outcome.err, "has 2 components");
    g_assert_cmpstr(string_at(result, "components.1.first_vertex"), ==, "n[3]");
    g_assert_cmpfloat(number_at(result, "components.1.diameter"), ==, 1);
    g_assert_cmpfloat(number_at(result, "components.1.bisection.lower_gbps"), ==, 100);
    json_t *dust = WEFT_JSON(0, "analyze", "torus(30, hosts = 1)", "--fail-links", "100%");
    g_assert_cmpuint(json_array_size(json_at(dust, "components")), ==, 30);
    json_t *none = WEFT_JSON(0, "analyze", "ring(30)", "--fail-links", "100%");
    g_assert_cmpfloat(number_at(none, "failed_endpoint_count"), ==, 30);
}

static void test_one_endpoint(void)
{
    struct outcome outcome =
        WEFT("analyze", scratch_file("one.weft", "network one() { node n }"), "--json");
    assert_contains(outcome.err, "fewer than two endpoints");
    json_t *result = outcome_json(outcome, 0);
    g_assert_true(json_is_null(json_at(result, "diameter")));
    g_assert_true(json_is_null(json_at(result, "bisection.upper_gbps")));
}

static void test_compare(void)
{
    json_t *result = WEFT_JSON(0, "compare", "mesh(4, 4)", "torus(6, 6)");
    g_assert_cmpfloat(number_at(result, "networks.0.bisection.upper_gbps"), ==, 400);
    g_assert_cmpfloat(number_at(result, "networks.1.bisection.upper_gbps"), ==, 1200);
    g_assert_cmpfloat(number_at(result, "networks.1.routing.max_load"), ==,
                      number_at(WEFT_JSON(0, "route", "torus(6, 6)"), "max_load"));
    g_assert_cmpfloat(number_at(result, "networks.0.gates.network_gates"), <,
                      number_at(result, "networks.1.gates.network_gates"));
    const char *text = WEFT("compare", "mesh(4, 4)", "torus(6, 6)").out;
    g_assert_true(g_regex_match_simple("\nBisection +400 Gb/s +1,200 Gb/s \\*\n", text, 0, 0));
}

/* A one-way ring needs two VC classes, so it has no router with one VC. */
static void test_compare_goes_on(void)
{
    const char *ring = scratch_file("loop.weft", "network loop() {\n node n[4]\n"
                                                 " for i in 0..<4 { n[i] -> n[(i + 1) % 4] }\n}");
    json_t *result = WEFT_JSON(0, "compare", ring, "mesh(4)", "--vcs", "1");
    g_assert_true(json_is_null(json_at(result, "networks.0.gates")));
    assert_contains(string_at(result, "networks.0.error"), "VC");
    g_assert_cmpfloat(number_at(result, "networks.0.diameter"), ==, 3);
    g_assert_cmpfloat(number_at(result, "networks.1.gates.network_gates"), >, 0);
}

/* Every route that arrives in two separate pairs has one hop. */
static void test_compare_unsafe_routing(void)
{
    const char *pairs = scratch_file("pairs.edges", "0 1\n2 3\n");
    assert_contains(WEFT("compare", pairs, "mesh(4)", "ring(4)", "--format", "csv").out,
                    "\nMax hops,,3,2,ring(4),");
}

/* A link of 4xFDR and one of 4xSDR meet the cut, which their rates have no decimal unit for. */
static void test_fdr_is_exact(void)
{
    const char *pair = scratch_file(
        "pair.json",
        "{\"vertices\": [{\"name\": \"a\", \"kind\": \"node\"}, {\"name\": \"b\", \"kind\": "
        "\"node\"}], \"channels\": ["
        "{\"from\": \"a\", \"from_port\": 1, \"to\": \"b\", \"to_port\": 1, \"gbps\": "
        "54.54545454545455},"
        "{\"from\": \"a\", \"from_port\": 2, \"to\": \"b\", \"to_port\": 2, \"gbps\": 8},"
        "{\"from\": \"b\", \"from_port\": 3, \"to\": \"a\", \"to_port\": 3, \"gbps\": 100}]}");
    json_t *result = WEFT_JSON(0, "analyze", pair, "--only", "bisection");
    g_assert_true(json_is_true(json_at(result, "bisection.exact")));
    g_assert_cmpfloat_with_epsilon(number_at(result, "bisection.lower_gbps"), 8 + 600 / 11.0, 1e-9);
}

static void test_compare_formats(void)
{
    const char *odd =
        scratch_file("=a|<b>*.weft", "network pair() {\n node n[2]\n n[0] -- n[1]\n}");
    const char *csv = WEFT("compare", odd, "crossbar(4)", "--format", "csv").out;
    assert_contains(csv, "figure,'=a|<b>*.weft,crossbar(4),best,maybe_best\n");
    assert_contains(csv, "\nBisection lower bound (Gb/s),100,200,crossbar(4),\n");
    assert_contains(csv, "\nRadix,1,4,'=a|<b>*.weft,\n");
    assert_contains(csv, "A node's own port is unlimited");
    g_assert_cmpint(WEFT("compare", odd, "crossbar(4)", "-o", "table.MD").status, ==, 0);
    const char *markdown = file_text(scratch_path("table.MD"));
    assert_contains(markdown, "| =a\\|\\<b\\>\\*\\.weft |");
    assert_contains(markdown, "| Bisection | 100 Gb/s | **200 Gb/s** |");
    assert_contains(markdown, "| Price (example figures) |");
    g_assert_cmpstr(WEFT("compare", odd, "ring(4)", "--format", "json").out, ==,
                    WEFT("compare", odd, "ring(4)", "--json").out);
    assert_contains(WEFT("compare", "torus(8, 8)", odd, "--only", "throughput").out,
                    " 98.4375 Gb/s");
    g_assert_null(strstr(WEFT("compare", odd, "ring(4)").out, "unlimited"));
    g_assert_cmpint(WEFT("compare", odd, odd, "--format", "xml").status, ==, 2);
}

/* Without a price for cables each total is only a lower bound, so neither is proven the least. */
static void test_compare_overlap(void)
{
    const char *prices = scratch_file("prices.csv", "kind,price\nswitch,10\n");
    const char *text =
        WEFT("compare", "ring(4)", "ring(5)", "--only", "cost", "--catalogue", prices).out;
    g_assert_true(g_regex_match_simple("\nPrice +at least 40 \\? +at least 50 \\?\n", text, 0, 0));
    g_assert_true(g_regex_match_simple("\nRadix +2 +2\n", text, 0, 0));
}

/* Both keep nearly all their pairs joined, and ten trials cannot tell which keeps more. */
static void test_compare_samples(void)
{
    for (char seed[] = "1"; *seed <= '5'; *seed += 2) {
        json_t *result = WEFT_JSON(0, "compare", "fat_tree(4)", "mesh(4, 4)", "--seed", seed);
        unsigned uncertain = 0;
        for (size_t r = 0; r < json_array_size(json_at(result, "rows")); r++) {
            json_t *row = json_array_get(json_at(result, "rows"), r);
            const char *label = string_at(row, "label");
            if (!g_regex_match_simple("failed|estimate|example", label, 0, 0))
                continue;
            uncertain++;
            g_assert_cmpuint(json_array_size(json_at(row, "best")), ==, 0);
            g_assert_cmpuint(json_array_size(json_at(row, "maybe_best")), >=,
                             g_str_has_prefix(label, "Share") ? 2 : 1);
        }
        g_assert_cmpuint(uncertain, >=, 4);
    }
    /* A ring that loses a fifth of its links falls apart, which no sampling error explains. */
    const char *text = WEFT("compare", "ring(32)", "hypercube(5)", "--only", "resilience").out;
    g_assert_true(
        g_regex_match_simple("\nShare of pairs.* \\d\\d\\.\\d+% +100% \\?\n", text, 0, 0));
}

/* The warning about the first network shows that the work has begun; the trials would take hours.
 */
static void test_ctrl_c(void)
{
    const char *words[] = {g_getenv("WEFT_PROGRAM"),
                           "compare",
                           "mesh(9)",
                           "ring(9)",
                           "--fail",
                           "n[4]",
                           "--trials",
                           "1000000",
                           "--json",
                           NULL};
    GPid child;
    int out, err, status;
    char first;
    g_assert_true(g_spawn_async_with_pipes(NULL, (char **)words, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                           NULL, NULL, &child, NULL, &out, &err, NULL));
    g_assert_cmpint(read(err, &first, 1), ==, 1);
    kill(child, SIGINT);
    g_autoptr(json_t) result = json_loadfd(out, 0, NULL);
    waitpid(child, &status, 0);
    close(out);
    close(err);
    g_assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    g_assert_true(json_is_true(json_at(result, "interrupted")));
    g_assert_cmpfloat(number_at(result, "networks.0.unreachable"), ==, 32);
    g_assert_cmpfloat(number_at(result, "networks.1.endpoints"), ==, 8);
    g_assert_cmpstr(string_at(result, "networks.1.unfinished.0"), ==, "distance");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/analyze/figures", test_analyze);
    g_test_add_func("/analyze/only", test_only);
    g_test_add_func("/analyze/disconnected", test_disconnected);
    g_test_add_func("/analyze/one-endpoint", test_one_endpoint);
    g_test_add_func("/analyze/fdr", test_fdr_is_exact);
    g_test_add_func("/compare/figures", test_compare);
    g_test_add_func("/compare/goes-on", test_compare_goes_on);
    g_test_add_func("/analyze/compare-unsafe-routing", test_compare_unsafe_routing);
    g_test_add_func("/compare/formats", test_compare_formats);
    g_test_add_func("/compare/overlap", test_compare_overlap);
    g_test_add_func("/compare/samples", test_compare_samples);
    g_test_add_func("/compare/ctrl-c", test_ctrl_c);
    return g_test_run();
}
