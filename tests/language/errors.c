/* Mistakes are located and explained, and no input crashes or hangs the compiler. */
#include "language/language.h"
#include "tests/support/support.h"

static weft_status compile(const char *text, weft_error *error)
{
    g_autoptr(weft_network) network = NULL;
    return language_compile_file("t.weft", text, NULL, NULL, NULL, &network, error);
}

static weft_status compile_body(const char *body, weft_error *error)
{
    g_autofree char *text = g_strdup_printf("network t {\n%s\n}", body);
    return compile(text, error);
}

static weft_status call(const char *text, const char *parameter, weft_error *error)
{
    g_autoptr(weft_network) network = NULL;
    return language_compile_call(text, (const char *[]){parameter, NULL}, NULL, &network, error);
}

static void test_whole_message(void)
{
    weft_error error;
    compile_body("switch leaf[4]; switch spine[7]\n"
                 "for l in 3..<4, s in 0..<8 { leaf[l] -- spine[s] }",
                 &error);
    g_assert_cmpstr(error.message, ==,
                    "t.weft:3:41: there is no spine[7]: 7 is out of range, 0..<7\n"
                    "    for l in 3..<4, s in 0..<8 { leaf[l] -- spine[s] }\n"
                    "                                            ^\n"
                    "while l = 3, s = 7");
}

static void test_mistakes(void)
{
    static const char *const mistakes[][2] = {
        {"node leaf[2]; laef[0] -- leaf[1]", "2:15: unknown name 'laef'; did you mean 'leaf'?"},
        {"swich s[2]", "did you mean 'switch'?"},
        {"node n[2] { port east }; n[0].eats -- n[1]", "did you mean 'east'?"},
        {"node n { prise = 1 }", "did you mean 'price'?"},
        {"use m = mseh(2)", "did you mean 'mesh'?"},
        {"node n[3] { port p }; n[0].p -- n[1]; n[0].p -> n[2]", "2:39: n[0].p (port 1) already"},
        {"node n[2] { radix = 1 }; n[0] -- n[1]; n[0] -- n[1]", "its radix is 1"},
        {"node n[2, 2]; n[0] -- n[1]", "n takes 2 indices, not 1"},
        {"node n[2]; n -- n", "needs a subscript"},
        {"node n[-1]", "cannot be negative"},
        {"node n; node n", "already defined, on line 2"},
        {"for i in 0..<2 { node n }", "outside its loops"},
        {"cable c { bandwidth = 15 ns }", "expected a bandwidth"},
        {"cable c { latency = 15 }", "a unit such as ns"},
        {"cable c { bandwidth = 400 gb/s }", "did you mean 'Gb/s'?"},
        {"cable c { price = 1,100 }", "a number has no commas"},
        {"let x = 1 m + 1 ns", "a length and a time"},
        {"let x = 2 ** 63", "does not fit"},
        {"let x = 9223372036854775808", "does not fit"},
        {"let x = 1 % 0", "division by zero"},
        {"let x = 1 < 2 < 3", "do not chain"},
        {"for i in 0..4 {}", "a..<b"},
        {"node n[2]; n[0] \u2014 n[1]", "em dash"},
        {"// note", "starts with #"},
        {"if true {", "never closed"},
        {"", "no vertices"},
        {"use f = fat_tree(5)", "t.weft:2:9: the radix must be even"},
        {"node nodes[2]; route r(at: node, to: nodes) {}", "did you mean 'nodes'?"},
        {"node n[2] { port p }; route r(at: n, to: n) { send p on vc }", "route's parameters"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        assert_fails(compile_body(mistakes[i][0], &error), WEFT_INVALID, mistakes[i][1]);
    assert_fails(compile("# empty", &error), WEFT_INVALID, "t.weft:1:1: there is no network");
    assert_fails(compile("network t(k: int) {}", &error), WEFT_INVALID, "-D k=VALUE");
}

static void test_arguments(void)
{
    static const char *const mistakes[][3] = {
        {"mesh(8, 0)", NULL, "<call>:1:1: every side must be at least 1"},
        {"mesh(8, 8", NULL, "<call>:1:10: expected ',' or ')'"},
        {"fat_tree()", NULL, "needs a value for 'radix'"},
        {"ring(3, 4)", NULL, "too many arguments"},
        {"ring(3, n = 4)", NULL, "given twice"},
        {"pgft(4, 1, 1)", NULL, "expected a list"},
        {"mesh(2)", "host=1", "did you mean 'hosts'?"},
        {"mesh(2)", "hosts=1.5", "expected an integer for 'hosts'"},
        {"mesh(2)", "hosts=true", "expected an integer for 'hosts'"},
        {"mesh(2)", "hosts=1,2", "takes one value"},
        {"mesh(2)", "hosts", "expected NAME=VALUE"},
        {"mesh(\xff)", NULL, "not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        assert_fails(call(mistakes[i][0], mistakes[i][1], &error), WEFT_INVALID, mistakes[i][2]);
}

static void test_imports(void)
{
    weft_network *network;
    scratch_file("b.weft", "import \"a.weft\"");
    assert_fails(
        weft_network_open(scratch_file("a.weft", "import \"b.weft\""), NULL, &network, &error),
        WEFT_INVALID, "b.weft:1:8: the imports form a cycle");
    scratch_file("x.weft", "let k = 1");
    scratch_file("y.weft", "let k = 2");
    const char *both =
        scratch_file("c.weft", "import \"x.weft\" import \"y.weft\" network t { node n[k] }");
    assert_fails(weft_network_open(both, NULL, &network, &error), WEFT_INVALID,
                 "two imported files");
    assert_fails(
        weft_network_open(scratch_file("d.weft", "import \"z.weft\""), NULL, &network, &error),
        WEFT_INVALID, "d.weft:1:8: cannot import");
}

static void test_limits(void)
{
    static const char *const excesses[] = {
        "for i in 0..<10 ** 12 {}",      "fn f(x) = f(x + 1); let y = f(0)",
        "let t = fill(0, 10 ** 10)",     "use again = t()",
        "node n[fill(1, 65)]",           "node n { port p[70000] }",
        "use m[10 ** 6] = mesh(32, 32)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(excesses); i++)
        assert_fails(compile_body(excesses[i], &error), WEFT_LIMIT, "t.weft:2:");
    assert_fails(call("mesh(100000, 100000)", NULL, &error), WEFT_LIMIT, "vertices");

    /* These have few enough vertices, and are refused before their links are made. */
    static const char *const dense[] = {"hypercube(22)", "leaf_spine(60000, 60000, 1)",
                                        "de_bruijn(2000, 2)", "hyperx(30000)"};
    for (size_t i = 0; i < G_N_ELEMENTS(dense); i++)
        assert_fails(call(dense[i], NULL, &error), WEFT_LIMIT, "ports on all vertices");
    assert_fails(compile_body("for a in 0..<9999, b in 0..<9999 { let t = fill(0, 999) }", &error),
                 WEFT_LIMIT, "steps without a new vertex or link");

    static const char *const nests[][3] = {
        {"let x = ", "(", ""},       {"let x = ", "[", ""},
        {"let x = ", "!", "1"},      {"", "if 1 {", ""},
        {"let x = ", "1 + ", "1"},   {"let x = ", "1 ? 1 : ", "1"},
        {"", "if 0 {} else ", "{}"}, {"for ", "i in [1], ", "j in [1] {}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(nests); i++) {
        g_autoptr(GString) text = g_string_new(nests[i][0]);
        for (int depth = 0; depth < 20000; depth++)
            g_string_append(text, nests[i][1]);
        g_string_append(text, nests[i][2]);
        assert_fails(compile_body(text->str, &error), WEFT_LIMIT, "nested more than");
    }
}

/* Whatever piece is cut out of a real description, it compiles or the message has a place. */
static void test_damaged_descriptions(void)
{
    static const char *const files[][2] = {
        {"topologies/pgft.weft", "pgft([2, 2], [2, 2], [1, 2])"},
        {"topologies/mdce.weft", "mdce(2)"},
        {"topologies/torus.weft", "torus(4, 2, hosts = 1)"},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 1500; trial++) {
        g_autoptr(GString) text = g_string_new(file_text(source_path(files[trial % 3][0])));
        g_string_erase(text, g_rand_int_range(random, 0, (int)text->len - 12),
                       g_rand_int_range(random, 1, 12));
        g_string_append_printf(text, "\nnetwork t { use %s }", files[trial % 3][1]);
        weft_error error;
        if (compile(text->str, &error) != WEFT_OK)
            g_assert_true(g_regex_match_simple("^t.weft:\\d+:\\d+: ", error.message, 0, 0));
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/errors/whole-message", test_whole_message);
    g_test_add_func("/errors/mistakes", test_mistakes);
    g_test_add_func("/errors/arguments", test_arguments);
    g_test_add_func("/errors/imports", test_imports);
    g_test_add_func("/errors/limits", test_limits);
    g_test_add_func("/errors/damaged-descriptions", test_damaged_descriptions);
    return g_test_run();
}
