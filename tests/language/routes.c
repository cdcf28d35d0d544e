/* Lowered routes answer as their text says. */
#include "routing/program/expression.h"
#include "tests/support/support.h"

/* "port/vc!" for each alternative, with ! for an escape; or the message. Free it with g_free(). */
static char *answer(const weft_network *network, const char *at, const char *to, unsigned in_port)
{
    route_evaluator *evaluator;
    assert_ok(route_evaluator_create(route_program_at(network, 0), network, &evaluator, &error));
    GString *text = g_string_new(NULL);
    const weft_choice *choices;
    size_t count;
    weft_error error;
    weft_status status =
        route_evaluate(evaluator, vertex_named(network, at), vertex_named(network, to), in_port, 0,
                       &choices, &count, &error);
    for (size_t i = 0; status == WEFT_OK && i < count; i++) {
        g_string_append_printf(text, "%s%u", i ? " " : "", choices[i].port);
        if (choices[i].vc != WEFT_ANY)
            g_string_append_printf(text, "/%u", choices[i].vc);
        g_string_append(text, choices[i].escape ? "!" : "");
    }
    g_string_append(text, status == WEFT_OK ? "" : error.message);
    route_evaluator_destroy(evaluator);
    return g_string_free(text, false);
}

static void check(const weft_network *network, const char *at, const char *to, unsigned in_port,
                  const char *expected)
{
    g_autofree char *given = answer(network, at, to, in_port);
    if (g_ascii_isdigit(*expected))
        g_assert_cmpstr(given, ==, expected);
    else
        assert_contains(given, expected);
}

static void test_steps(void)
{
    static const struct {
        const char *body;
        unsigned in_port;
        const char *expected;
    } routes[] = {
        {"offer p[0] on 1; offer p[1]; send q on 0 escape; send p[2]", 0, "1/1 2 9/0!"},
        {"offer q; send q escape", 0, "9!"},
        {"if from == p[3] { send q } else { offer p[0] } offer p[1]", 4, "9"},
        {"if from == p[3] { send q } else { offer p[0] } offer p[1]", 0, "1 2"},
        {"for j in at[0]..<to[0] { offer p[j] }", 0, "3 4 5 6"},
        {"fn gcd(a, b) = b ? gcd(b, a % b) : a\n send p[gcd(at[0] + 1, to[0])]", 0, "4"},
        {"let unused = 1 / 0; send at[0] == 2 ? q : 8 / (at[0] - 2)", 0, "9"},
        {"send 8 / (at[0] - 2)", 0, "test.weft:3:8: division by zero"},
        {"send p[at[0] + to[0]]", 0, "while at = n[2], to = n[6]"},
        {"if at[0] == 2 { send [1][5] } send q", 0, "the index 5 is out of range"},
        {"require to[0] < 6, \"too far\"; send q", 0, "too far"},
        {"if at[0] == 0 { send q }", 0, "without sending"},
        {"send 10", 0, "there is no port 10"},
        {"send q on at[0] - 3", 0, "there is no VC -1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        g_autofree char *text = g_strdup_printf(
            "network t { node n[8] { port p[8], q }\nroute r(at: n, to: n, from) {\n%s\n} }",
            routes[i].body);
        g_autoptr(weft_network) network = compile_network(text);
        check(network, "n[2]", "n[6]", routes[i].in_port, routes[i].expected);
    }
}

static void test_ports_that_vary(void)
{
    g_autoptr(weft_network) network =
        compile_network("network part(k) { node n[i in 0..<2] { port a[k + i], b } }\n"
                        "network t { use pod[k in 1..<4] = part(k)\n"
                        "  route r(at: pod.n, to: pod.n) { offer a[len(a) - 1]; send b } }");
    check(network, "pod[1].n[0]", "pod[2].n[0]", 0, "1 2");
    check(network, "pod[3].n[1]", "pod[2].n[0]", 0, "4 5");
}

static size_t count_operators(const route_program *program)
{
    size_t count = 0;
    for (size_t t = 0; t < program->terms.count; t++) {
        enum operation operation = program->terms.items[t].operation;
        count += operation >= OPERATION_ADD && operation != OPERATION_INDEX;
    }
    return count;
}

static void test_own_route_comes_first(void)
{
    g_autoptr(weft_network) network = compile_network(
        "network t { use mesh(3, 3)\n route r(at: n, to: n, vc) { send plus[1] } }");
    check(network, "n[0,0]", "n[2,2]", 0, "2");
    const struct route_traits *traits = route_program_traits(route_program_at(network, 0));
    g_assert_false(traits->reads_vc || traits->reads_port || traits->assigns_vcs);
    g_assert_cmpstr(route_program_traits(route_program_at(network, 1))->name, ==,
                    "dimension_order");
    g_assert_cmpuint(count_operators(route_program_at(network, 1)), ==, 4);
}

static void append_random(GString *text, GRand *random, int depth)
{
    static const char *const leaves[] = {"at[0]", "to[0]", "at[0]", "to[0]", "0", "1", "3", "(-2)"};
    static const char *const forms[] = {
        "(@ + @)",          "(@ - @)",       "(@ * @)",        "(@ / @)",  "(@ % @)",
        "(@ & @)",          "(@ | @)",       "(@ ^ @)",        "(@ < @)",  "(@ >= @)",
        "(@ == @)",         "(@ != @)",      "(@ && @)",       "(@ || @)", "(@ ? @ : @)",
        "(@ >> @ % 3)",     "(@ << @ % 3)",  "(@ ** (@ % 3))", "abs(@)",   "min(@, @)",
        "[4, 0, 7][@ % 3]", "[@, @][@ & 1]", "sum(0..<@ % 4)", "(!@)",
    };
    const char *form = depth ? forms[g_rand_int_range(random, 0, G_N_ELEMENTS(forms))]
                             : leaves[g_rand_int_range(random, 0, G_N_ELEMENTS(leaves))];
    for (; *form; form++) {
        if (*form == '@')
            append_random(text, random, g_rand_int_range(random, depth / 2, depth));
        else
            g_string_append_c(text, *form);
    }
}

/* The same expression is evaluated for each pair outright, as a price, and lowered, as a VC. */
static bool agrees_with_direct_evaluation(const char *expression)
{
    g_autofree char *text =
        g_strdup_printf("fn f(at, to) = %s %% 251\nnetwork t { node n[-2..<4] { port p }\n"
                        "switch s[a in -2..<4, b in -2..<4] { price = f([a], [b]) }\n"
                        "route r(at: n, to: n) { send p on f(at, to) } }",
                        expression);
    g_autoptr(weft_network) network = NULL;
    if (weft_network_open(scratch_file("random.weft", text), NULL, &network, NULL) != WEFT_OK)
        return false;
    route_evaluator *evaluator;
    assert_ok(route_evaluator_create(route_program_at(network, 0), network, &evaluator, &error));
    for (uint32_t i = 0; i < 72; i++) {
        uint32_t at = i < 36 ? i / 6 : i % 6, to = i < 36 ? i % 6 : i / 6 - 6;
        const weft_choice *choice;
        size_t count;
        assert_ok(route_evaluate(evaluator, at, to, 0, 0, &choice, &count, &error));
        if (choice->vc != network->models[network->vertices[6 + at * 6 + to].model].price)
            g_error("%s differs at %u, %u", expression, at, to);
    }
    route_evaluator_destroy(evaluator);
    return true;
}

static void test_random_expressions(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned compared = 0;
    for (int trial = 0; trial < 1000; trial++) {
        g_autoptr(GString) expression = g_string_new(NULL);
        append_random(expression, random, 1 + trial % 4);
        compared += agrees_with_direct_evaluation(expression->str);
    }
    g_assert_cmpuint(compared, >, 600);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/routes/steps", test_steps);
    g_test_add_func("/routes/ports-that-vary", test_ports_that_vary);
    g_test_add_func("/routes/own-route-comes-first", test_own_route_comes_first);
    g_test_add_func("/routes/random-expressions", test_random_expressions);
    return g_test_run();
}
