/* What routing does by default on a network with faults, and what its reports say. */
#include "tests/support/support.h"

#include <string.h>

static const char consume[] = "endpoints always consume";

static void test_budget_is_the_intact_networks(void)
{
    static const char *const calls[] = {"mdce(3)", "torus(6, 6)", "mesh(5, 5)", "fat_tree(4)",
                                        "jellyfish(20, 4, 1)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        double classes = number_at(WEFT_JSON(0, "route", calls[i]), "vcs");
        g_autofree char *budget = g_strdup_printf("%.0f", classes);
        json_t *plain = WEFT_JSON(0, "route", calls[i], "--fail-links", "1");
        json_t *given = WEFT_JSON(0, "route", calls[i], "--fail-links", "1", "--vcs", budget);
        g_assert_cmpfloat(number_at(plain, "vcs"), ==, classes);
        g_assert_cmpfloat(number_at(plain, "max_load"), ==, number_at(given, "max_load"));
    }
}

static void test_budget_in_every_command(void)
{
    const char *torus = "torus(6, 6)";
    g_assert_cmpint(WEFT("export", torus, "--fail-links", "2", "-o", "saved.json").status, ==, 0);
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "route", "saved.json"), "vcs"), ==, 2);
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "route", "saved.json", "--vcs", "1"), "vcs"), ==, 1);
    for (int vcs = 1; vcs <= 3; vcs++) {
        json_t *run = WEFT_JSON(0, "simulate", "saved.json", "--load", "0.05", "--cycles", "200",
                                "--vcs", (char[]){(char)('0' + vcs), 0});
        g_assert_cmpfloat(number_at(run, "routing.vcs"), ==, MIN(vcs, 2));
    }
    /* InfiniBand cannot express the dateline, so the intact fabric has one lane. */
    json_t *fabric = WEFT_JSON(0, "route", "torus(5, 5, hosts = 1)", "--fail-links", "2",
                               "--format", "opensm", "-o", "tables");
    g_assert_cmpfloat(number_at(fabric, "vcs"), ==, 1);
}

/* With equal links, an endpoint sends to the 191 others until the worst channel is full. */
static void test_advice_is_measured(void)
{
    json_t *few = WEFT_JSON(0, "route", "mdce(3)", "--fail-links", "1", "--vcs", "1");
    g_autofree char *budget = g_strdup_printf("%.0f", number_at(few, "more_vcs.vcs"));
    json_t *more = WEFT_JSON(0, "route", "mdce(3)", "--fail-links", "1", "--vcs", budget);
    g_assert_cmpfloat_with_epsilon(number_at(few, "more_vcs.gain"),
                                   number_at(few, "max_load") / number_at(more, "max_load"), 1e-9);
    g_assert_cmpfloat_with_epsilon(number_at(few, "more_vcs.throughput_gbps"),
                                   100 * 191 / number_at(more, "max_load"), 1e-9);
    g_assert_true(json_is_null(json_at(more, "more_vcs")));
    assert_contains(WEFT("route", "mdce(3)", "--fail-links", "1", "--vcs", "1").out,
                    "VC classes would carry");
    /* A line has one routing. */
    g_assert_true(
        json_is_null(json_at(WEFT_JSON(0, "route", "ring(9)", "--fail-links", "1"), "more_vcs")));
}

static void test_failed_leaf(void)
{
    const char *tree = "leaf_spine(4, 2, 3)";
    json_t *rest = WEFT_JSON(0, "route", tree, "--fail", "leaf[1]", "-o", "rest.csv");
    g_assert_cmpfloat(number_at(rest, "pairs"), ==, 9 * 8);
    g_assert_cmpfloat(number_at(rest, "failed_endpoint_count"), ==, 3);
    g_assert_cmpstr(string_at(rest, "failed_endpoints.2"), ==, "host[5]");
    g_assert_cmpint(WEFT("verify", tree, "rest.csv", "--fail", "leaf[1]").status, ==, 0);
    g_assert_cmpint(WEFT("verify", tree, "rest.csv").status, ==, 1);
    g_assert_cmpint(WEFT("route", tree, "-o", "old.csv").status, ==, 0);
    json_t *repaired = WEFT_JSON(0, "route", tree, "--fail", "leaf[1]", "--previous", "old.csv");
    g_assert_cmpfloat(number_at(repaired, "changed"), ==, 0);
    g_assert_cmpint(
        WEFT("route", tree, "--fail", "leaf[1]", "--format", "opensm", "-o", "ib").status, ==, 0);
    g_assert_cmpint(WEFT("verify", tree, "ib", "--fail", "leaf[1]").status, ==, 0);
}

static void test_every_command_names_them(void)
{
    const char *tree = "leaf_spine(4, 2, 3)";
    const char *const calls[][8] = {
        {"analyze", tree},
        {"route", tree},
        {"gates", tree},
        {"rtl", tree, "-o", "rtl"},
        {"simulate", tree, "--load", "0.1", "--cycles", "100"},
        {"collective", "barrier", tree},
        {"multicast", tree, "--source", "0", "--to", "9"},
        {"multicast", tree, "--source", "0", "--to", "9", "--scheme", "all"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        const char *words[13] = {g_getenv("WEFT_PROGRAM")};
        size_t count = 1;
        for (size_t w = 0; w < G_N_ELEMENTS(calls[i]) && calls[i][w]; w++)
            words[count++] = calls[i][w];
        words[count++] = "--fail";
        words[count++] = "leaf[1]";
        const char *text = run_program(words).out;
        assert_contains(text, "Failed endpoints host[3], host[4], host[5]\n");
        if (strstr(text, "proven deadlock") || strstr(text, "Deadlock-free"))
            assert_contains(text, consume);
        words[count] = "--json";
        json_t *result = outcome_json(run_program(words), 0);
        g_assert_cmpstr(string_at(result, "failed_endpoints.0"), ==, "host[3]");
    }
}

static void test_many_names_stay_short(void)
{
    const char *const tree = "leaf_spine(2, 1, 1200)";
    struct outcome text = WEFT("analyze", tree, "--fail", "leaf[0]", "--only", "distance");
    assert_contains(text.out, "host[7] and 1,192 more\n");
    g_assert_cmpuint(strlen(text.err), <, 200);
    json_t *result = WEFT_JSON(0, "analyze", tree, "--fail", "leaf[0]", "--only", "distance");
    g_assert_cmpfloat(number_at(result, "failed_endpoint_count"), ==, 1200);
    g_assert_cmpuint(json_array_size(json_at(result, "failed_endpoints")), ==, 1000);
}

static void test_pieces_are_still_refused(void)
{
    g_assert_cmpfloat(number_at(WEFT_JSON(1, "route", "mesh(5)", "--fail", "n[2]"), "unreachable"),
                      ==, 8);
    assert_exits(WEFT("route", "mesh(3, 3)", "--fail-links", "100%"), 1, "no working endpoint");
}

static void test_proofs_give_their_conditions(void)
{
    g_assert_cmpint(WEFT("route", "mesh(3, 3)", "-o", "routes.csv").status, ==, 0);
    assert_contains(WEFT("verify", "mesh(3, 3)", "routes.csv").out, consume);
    assert_contains(WEFT("route", "mesh(3, 3)", "--route", "adaptive").out,
                    "asking for its escape");
    assert_contains(WEFT("route", "mesh(3, 3)", "--format", "c").out, consume);
    assert_contains(WEFT("compare", "mesh(3, 3)", "ring(9)").out, consume);
    assert_contains(WEFT("build", "mesh(3, 3)", "-o", "out").out, consume);
    assert_contains(file_text(scratch_path("out/report.html")), consume);
    g_assert_null(strstr(WEFT("route", "ring(6)", "--engine", "shortest").out, "Assumes"));
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/faults/budget", test_budget_is_the_intact_networks);
    g_test_add_func("/faults/budget-in-every-command", test_budget_in_every_command);
    g_test_add_func("/faults/advice", test_advice_is_measured);
    g_test_add_func("/faults/failed-leaf", test_failed_leaf);
    g_test_add_func("/faults/named", test_every_command_names_them);
    g_test_add_func("/faults/many-names", test_many_names_stay_short);
    g_test_add_func("/faults/pieces", test_pieces_are_still_refused);
    g_test_add_func("/faults/conditions", test_proofs_give_their_conditions);
    return g_test_run();
}
