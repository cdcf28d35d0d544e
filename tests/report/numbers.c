#include "report/numbers.h"
#include "tests/support/support.h"

#include <math.h>

#define WORDS(lower, upper, standing, ...)                                                         \
    amount_of(lower, upper, &(struct figure){__VA_ARGS__}, WEFT_STANDING_##standing).text

static void test_grouping(void)
{
    g_assert_cmpstr(AMOUNT(0, NULL), ==, "0");
    g_assert_cmpstr(AMOUNT(999, NULL), ==, "999");
    g_assert_cmpstr(AMOUNT(1000, NULL), ==, "1,000");
    g_assert_cmpstr(AMOUNT(-123456, NULL), ==, "-123,456");
    g_assert_cmpstr(AMOUNT(4294967295, NULL), ==, "4,294,967,295");
    g_assert_cmpstr(AMOUNT(32.0 / 15, NULL), ==, "2.133");
    g_assert_cmpstr(amount_fixed(1234.5, 2).value, ==, "1,234.50");
}

static void test_units(void)
{
    g_assert_cmpstr(AMOUNT(1, "switch(es)"), ==, "1 switch");
    g_assert_cmpstr(AMOUNT(2, "switch(es)"), ==, "2 switches");
    g_assert_cmpstr(AMOUNT(800, "Gb/s"), ==, "800 Gb/s");
    g_assert_cmpstr(AMOUNT(25600, "Gb/s an endpoint"), ==, "25.6 Tb/s an endpoint");
    g_assert_cmpstr(AMOUNT(0.0448, "W"), ==, "44.8 mW");
    g_assert_cmpstr(AMOUNT(2.5e6, "ns"), ==, "2.5 ms");
    g_assert_cmpstr(AMOUNT(0.975, "%"), ==, "97.5%");
    g_assert_cmpstr(WORDS(429228480, 429228480, ESTIMATE, .unit = "NAND2 equivalents"), ==,
                    "429 million NAND2 equivalents");
    g_assert_cmpstr(unit_symbol("Gb/s an endpoint"), ==, "Gb/s");
    g_assert_null(unit_symbol("hop(s)"));
}

static void test_bounds(void)
{
    g_assert_cmpstr(WORDS(51.0399, 51.2001, BOUNDS, .unit = "Gb/s"), ==, "51.03 to 51.21 Gb/s");
    g_assert_cmpstr(WORDS(800, 1600, BOUNDS, .unit = "Gb/s"), ==, "0.8 to 1.6 Tb/s");
    g_assert_cmpstr(WORDS(0.1 + 0.2, 0.7 - 0.1, BOUNDS, 0), ==, "0.3 to 0.6");
    g_assert_cmpstr(WORDS(0.999999, 0.999999, AT_LEAST, .unit = "%"), ==, "99.99%");
    g_assert_cmpstr(WORDS(2.00001, 2.00001, AT_MOST, 0), ==, "2.001");
    g_assert_cmpstr(WORDS(187.4999999, 187.5000001, EXACT, 0), ==, "187.5");
}

/* Reads the words as a person would, into the figure's own unit. */
static void read_back(const char *text, double *lower, double *upper)
{
    static const struct {
        const char *word;
        double factor;
    } scales[] = {{" million", 1e6}, {" billion", 1e9}, {" trillion", 1e12},
                  {" Tb/s", 1e3},    {" Pb/s", 1e6},    {" mW", 1e-3},
                  {" kW", 1e3},      {" MW", 1e6},      {"%", 0.01}};
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, ",", "", 0);
    char *rest;
    *lower = *upper = g_ascii_strtod(plain->str, &rest);
    if (g_str_has_prefix(rest, " to "))
        *upper = g_ascii_strtod(rest + 4, &rest);
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        if (g_str_equal(rest, scales[i].word)) {
            *lower *= scales[i].factor;
            *upper *= scales[i].factor;
        }
    }
}

/* What people read still holds the truth, but for the last bits of a double, and is within one in
 * its last digit. */
static void test_never_inward(void)
{
    static const char *const units[] = {NULL, "Gb/s", "W", "%"};
    g_autoptr(GRand) random = g_rand_new_with_seed(16);
    for (int i = 0; i < 20000; i++) {
        const struct figure figure = {.unit = units[i % 4],
                                      .digits = g_rand_int_range(random, 0, 7)};
        double lower = pow(10, g_rand_double_range(random, -12, 24));
        double upper = lower * (1 + pow(10, g_rand_double_range(random, -8, 2)));
        double step = pow(10, 1 - (figure.digits ? figure.digits : 4)), low, high, same;
        read_back(amount_of(lower, upper, &figure, WEFT_STANDING_BOUNDS).text, &low, &high);
        for (int alone = 0; alone < 2; alone++) {
            g_assert_cmpfloat(low, <=, lower * (1 + 1e-12));
            g_assert_cmpfloat(high, >=, upper * (1 - 1e-12));
            g_assert_cmpfloat(low, >=, lower * (1 - step));
            g_assert_cmpfloat(high, <=, upper * (1 + step));
            read_back(amount_of(lower, lower, &figure, WEFT_STANDING_AT_LEAST).text, &low, &same);
            read_back(amount_of(upper, upper, &figure, WEFT_STANDING_AT_MOST).text, &same, &high);
        }
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/numbers/grouping", test_grouping);
    g_test_add_func("/numbers/units", test_units);
    g_test_add_func("/numbers/bounds", test_bounds);
    g_test_add_func("/numbers/never-inward", test_never_inward);
    return g_test_run();
}
