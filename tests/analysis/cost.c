#include "tests/support/support.h"

static json_t *cost_of(const char *network, const char *catalogue)
{
    if (!catalogue)
        return WEFT_JSON(0, "analyze", network, "--only", "cost");
    return WEFT_JSON(0, "analyze", network, "--only", "cost", "--catalogue",
                     scratch_file("prices.csv", catalogue));
}

static void test_description_prices(void)
{
    const char *cluster = source_path("examples/cluster.weft");
    json_t *result = cost_of(cluster, NULL);
    g_assert_cmpfloat(number_at(result, "price"), ==, 24 * 24000 + 512 * 150 + 512 * 1100);
    g_assert_cmpfloat(number_at(result, "cost.price_from_examples"), ==, 0);
    g_assert_cmpfloat(number_at(result, "cost.watts_from_examples"), ==,
                      number_at(result, "watts"));
    g_assert_cmpfloat(number_at(result, "cost.switches"), ==, 24);
    g_assert_cmpfloat(number_at(result, "cost.cables"), ==, 1024);
    assert_contains(WEFT("analyze", cluster, "--only", "cost").out, "W, all of it from example");
    json_t *damaged = WEFT_JSON(0, "analyze", cluster, "--only", "cost", "--fail", "spine[0]");
    g_assert_cmpfloat(number_at(damaged, "price"), ==, number_at(result, "price"));
}

static void test_first_row_that_fits(void)
{
    const char *network = scratch_file(
        "mixed.weft", "cable far { length = 10 m }\ncable glass { medium = photonic }\n"
                      "network mixed() {\n switch big { radix = 64 }\n switch small\n node n\n"
                      " host h { price = 7 }\n host g\n host inner { service = true }\n inner -- "
                      "big\n h -- big\n g -- small : far\n"
                      " big -> small : glass\n small -> n\n n -> big\n}");
    json_t *result =
        cost_of(network, "kind,max_ports,medium,max_length_m,price,port_price,watts,example\n"
                         "switch,8,,,1000,100,,no\nswitch,,,,50000,,300,yes\n"
                         "cable,,copper,3,10,,1,\ncable,,,,40,,2,\n");
    g_assert_cmpfloat(number_at(result, "price"), ==, 50000 + 1300 + 1200 + 7 + 3 * 10 + 2 * 40);
    g_assert_cmpfloat(number_at(result, "cost.price_from_examples"), ==, 50000);
    g_assert_cmpfloat(number_at(result, "watts"), ==, 300 + 3 + 4);
    g_assert_cmpfloat(number_at(result, "cost.parts_without_watts"), ==, 2);
    g_assert_cmpfloat(number_at(result, "cost.parts_without_price"), ==, 0);
}

static void test_printed_catalogue_reads_back(void)
{
    json_t *built_in = cost_of("fat_tree(4)", NULL);
    g_assert_true(json_equal(built_in, cost_of("fat_tree(4)", WEFT("catalogue").out)));
    g_assert_cmpfloat(number_at(built_in, "price"), >, 0);
    g_assert_cmpfloat(number_at(built_in, "price"), ==,
                      number_at(built_in, "cost.price_from_examples"));
}

static void test_as_saved(void)
{
    json_t *result =
        cost_of("crossbar(4)", "\xef\xbb\xbfOur prices\r\nKind;Price;Watts;Max Gbps\r\n"
                               "Switch;900,50;0,2 kW;0.1 Tb/s\r\n;;;\r\nCABLE;1,000E+01;;\r\n");
    g_assert_cmpfloat(number_at(result, "price"), ==, 940.5);
    g_assert_cmpfloat(number_at(result, "watts"), ==, 200);
    result = cost_of("crossbar(4)", "Kind,Price ($),Power (kW),Max speed (GB/s)\n"
                                    "switch,1,1,12\nswitch,\"24,000\",0.2,12.5\n"
                                    "cable,\"$1,200.50\",n/a,n/a\nTotal,25201.5,,\n");
    g_assert_cmpfloat(number_at(result, "price"), ==, 24000 + 4 * 1200.5);
    g_assert_cmpfloat(number_at(result, "watts"), ==, 200);
}

static void test_missing_rows_are_said(void)
{
    struct outcome outcome = WEFT("analyze", "crossbar(4)", "--only", "cost", "--catalogue",
                                  scratch_file("prices.csv", "kind,price\nswitch,900\n"));
    assert_contains(outcome.err, "the total leaves out 4");
    assert_contains(outcome.out, "at least 900");
}

static void test_mistakes(void)
{
    const char *cases[][2] = {
        {"kind,price\nswitch,\"24,000\"\n", ":2:8: the comma in '24,000' may mark thousands"},
        {"kind;price\nswitch;24.000\n", "may mark thousands"},
        {"kind,price\nswitch,24.000\n", "may mark thousands"},
        {"kind,price\nswitch,$5\ncable,5 EUR\n", ":3:7: '5 EUR' is in EUR"},
        {"kind,price (k$)\nswitch,5\n", "'(k$)' is not a unit"},
        {"kind,price\nswitch,-5\n", "price must be"},
        {"kind,price\nswitch,nan\n", "price must be"},
        {"kind,price,watts\nswitch,5,3 m\n", "watts must be a power"},
        {"kind,price\nrouter,5\n", ":2:1: kind should be"},
        {"kind,price,port_price\ncable,5,1\n", "a cable has no port_price"},
        {"kind,price,example\ncable,5,maybe\n", "yes or no"},
        {"kind,cost\ncable,5\n", "price"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome =
            WEFT("analyze", "ring(4)", "--catalogue", scratch_file("prices.csv", cases[i][0]));
        g_assert_cmpint(outcome.status, ==, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/cost/description-prices", test_description_prices);
    g_test_add_func("/cost/first-row-that-fits", test_first_row_that_fits);
    g_test_add_func("/cost/printed-catalogue", test_printed_catalogue_reads_back);
    g_test_add_func("/cost/as-saved", test_as_saved);
    g_test_add_func("/cost/missing-rows", test_missing_rows_are_said);
    g_test_add_func("/cost/mistakes", test_mistakes);
    return g_test_run();
}
