#include "tests/support/support.h"

#include "base/values/quantity.h"
#include <math.h>

#define REFUSED NAN

static void assert_value(const char *text, enum dimension dimension, char separator, double wanted)
{
    double value = NAN;
    weft_status status =
        quantity_read("it", text, dimension, &(struct notation){separator}, &value, NULL);
    if (isnan(wanted) ? status != WEFT_INVALID : !(fabs(value - wanted) <= 1e-12 * fabs(wanted)))
        g_error("'%s' between '%c' is %g, not %g", text, separator, value, wanted);
}

static void test_marks(void)
{
    const struct {
        const char *text;
        double between_commas, between_semicolons;
    } cases[] = {
        {"1500", 1500, 1500},
        {"1,500", REFUSED, REFUSED},
        {"1.500", 1.5, REFUSED},
        {"0,500", 0.5, 0.5},
        {"1234,500", 1234.5, 1234.5},
        {"2,5", 2.5, 2.5},
        {"1,5000", 1.5, 1.5},
        {"1,500E+03", 1500, 1500},
        {"1.E-06", 1e-6, 1e-6},
        {" '.5 ", 0.5, 0.5},
        {"1,200.50", 1200.5, 1200.5},
        {"1.200,50", 1200.5, 1200.5},
        {"1,200,000", 1.2e6, 1.2e6},
        {"1.200.000", 1.2e6, 1.2e6},
        {"1\u202f200,5", 1200.5, 1200.5},
        {"1'200", 1200, 1200},
        {"$1,200.50", 1200.5, 1200.5},
        {"$1,200", 1200, REFUSED},
        {"1.200 \u20ac", REFUSED, 1200},
        {"EUR 12,50", 12.5, 12.5},
        {"1,200,5", REFUSED, REFUSED},
        {"12,34.5", REFUSED, REFUSED},
        {"1 200", REFUSED, REFUSED},
        {"$5 EUR", REFUSED, REFUSED},
        {"0x10", REFUSED, REFUSED},
        {"nan", REFUSED, REFUSED},
        {"1e999", REFUSED, REFUSED},
        {"-5", REFUSED, REFUSED},
        {".", REFUSED, REFUSED},
        {"$5k", REFUSED, REFUSED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_value(cases[i].text, DIMENSION_PRICE, ',', cases[i].between_commas);
        assert_value(cases[i].text, DIMENSION_PRICE, ';', cases[i].between_semicolons);
    }
}

static void test_bandwidths(void)
{
    const struct {
        const char *text;
        double gbps;
    } cases[] = {
        {"400G", 400},
        {"1.6T", 1600},
        {"25GbE", 25},
        {"10GE", 10},
        {"100GBASE-SR4", 100},
        {"1000BASE-T", 1},
        {"2.5gbase-t", 2.5},
        {"40000 Mbps", 40},
        {"50GB/s", 400},
        {"50 GBps", 400},
        {"50 GBPS", 50},
        {"50 gb/s", 50},
        {"1 GiB/s", 8.589934592},
        {"1e9 b/s", 1},
        {"100 Gbit/s", 100},
        {"50 GB", REFUSED},
        {"50 GB/S", REFUSED},
        {"4x25G", REFUSED},
        {"5 ns", REFUSED},
        {"$5", REFUSED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_value(cases[i].text, DIMENSION_BANDWIDTH, ',', cases[i].gbps);
}

static void test_other_units(void)
{
    assert_value("10 FT", DIMENSION_LENGTH, ',', 3.048);
    assert_value("2 KW", DIMENSION_POWER, ',', 2000);
    assert_value("2 mW", DIMENSION_POWER, ',', 0.002);
    assert_value("2 MW", DIMENSION_POWER, ',', 2e6);
    assert_value("2 mw", DIMENSION_POWER, ',', REFUSED);
    assert_value("1.5GB", DIMENSION_SIZE, ',', 1.5e9);
    assert_value("2 MiB", DIMENSION_SIZE, ',', 2097152);
    assert_value("7 bytes", DIMENSION_SIZE, ',', 7);
    assert_value("1 Gb", DIMENSION_SIZE, ',', REFUSED);
    assert_value("1 G", DIMENSION_SIZE, ',', REFUSED);
    assert_value("1 GB/s", DIMENSION_SIZE, ',', REFUSED);
    assert_value("800mhz", DIMENSION_FREQUENCY, ',', 0.8);
    assert_value("-5 %", DIMENSION_SHARE, ',', -0.05);
    assert_value("5%", DIMENSION_NONE, ',', REFUSED);
    g_assert_true(isnan(quantity_value("2,5", DIMENSION_NONE)));
}

static void test_one_currency(void)
{
    struct notation notation = {0};
    weft_error error;
    double price;
    g_assert_cmpint(quantity_read("", "$5", DIMENSION_PRICE, &notation, &price, NULL), ==, WEFT_OK);
    g_assert_cmpint(quantity_read("", "5 \u20ac", DIMENSION_PRICE, &notation, &price, &error), ==,
                    WEFT_INVALID);
    assert_contains(error.message, "use one currency");
}

static void test_whole_numbers(void)
{
    uint64_t value;
    g_assert_true(number_read_whole("18446744073709551615", &value) && value == UINT64_MAX);
    g_assert_true(number_read_whole("3,00", &value) && value == 3);
    g_assert_true(number_read_whole("1E+00", &value) && value == 1);
    g_assert_true(number_read_whole("1,20E+01", &value) && value == 12);
    g_assert_true(number_read_whole("1e+05", &value) && value == 100000);
    const char *refused[] = {"18446744073709551616",
                             "1.23E+03",
                             "1E+11",
                             "1.25E+01",
                             "1+",
                             "3.000",
                             "3,000",
                             "3.5",
                             "1e3",
                             "-1",
                             ""};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        g_assert_false(number_read_whole(refused[i], &value));
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/quantity/marks", test_marks);
    g_test_add_func("/quantity/bandwidths", test_bandwidths);
    g_test_add_func("/quantity/other-units", test_other_units);
    g_test_add_func("/quantity/one-currency", test_one_currency);
    g_test_add_func("/quantity/whole-numbers", test_whole_numbers);
    return g_test_run();
}
