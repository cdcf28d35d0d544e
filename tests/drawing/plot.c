/* Plotted values are read from the script's data blocks, and texts from the SVG, as XML. */
#include "base/files/helper.h"
#include "support/support.h"

#include "report/plot/plot.h"
#include <glib/gstdio.h>
#include <math.h>

#define QUICK "--warmup", "200", "--cycles", "1000"
#define SCRIPT(status, ...) WEFT_JSON(status, __VA_ARGS__, "--plot", "plot.gp")
#define TABLE(text, ...) WEFT("plot", scratch_file("table.csv", text), "-o", "plot.gp", __VA_ARGS__)

struct datum {
    double x, y, lower, upper, flagged;
};

static const char *script(void)
{
    return file_text(scratch_path("plot.gp"));
}

/* Series count from 1, as in the script. */
static struct datum datum(int series, int point)
{
    g_autofree char *start = g_strdup_printf("$series%d << END\n", series);
    const char *block = strstr(script(), start);
    g_assert_nonnull(block);
    g_auto(GStrv) lines = g_strsplit(block, "\n", point + 3);
    g_auto(GStrv) cells = g_strsplit(lines[point + 1], " ", -1);
    g_assert_cmpuint(g_strv_length(cells), >=, 5);
    double values[5];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = g_ascii_strtod(cells[i], NULL);
    return (struct datum){values[0], values[1], values[2], values[3], values[4]};
}

static void assert_point(int series, int point, double x, double y)
{
    g_assert_cmpfloat_with_epsilon(datum(series, point).x, x, 1e-9);
    g_assert_cmpfloat_with_epsilon(datum(series, point).y, y, 1e-9);
}

static void keep_text(GMarkupParseContext *parser, const char *text, gsize length, void *texts,
                      G_GNUC_UNUSED GError **error)
{
    const char *element = g_markup_parse_context_get_element(parser);
    g_assert_cmpstr(element, !=, "script");
    if (g_str_equal(element, "text") || g_str_equal(element, "tspan"))
        g_ptr_array_add(texts, g_strndup(text, length));
}

static guint count_texts(const char *svg, const char *wanted)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    static const GMarkupParser reader = {.text = keep_text};
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&reader, 0, texts, NULL);
    g_assert_true(g_markup_parse_context_parse(parser, svg, -1, NULL));
    g_assert_true(g_markup_parse_context_end_parse(parser, NULL));
    guint count = 0;
    for (guint i = 0; i < texts->len; i++)
        count += g_str_equal(texts->pdata[i], wanted);
    return count;
}

static const char *render(const plot_data *plot, const char *format)
{
    g_autofree char *name = g_strconcat("plot.", format, NULL);
    g_autoptr(FILE) stream = fopen(scratch_path(name), "w");
    assert_ok(plot_render(plot, format, NULL, stream, &error));
    fflush(stream);
    return file_text(scratch_path(name));
}

/* From a vertex of hypercube(4), C(4, d) of the other 15 are at distance d. */
static void test_distances(void)
{
    SCRIPT(0, "compare", "hypercube(4)", "ring(5)", "--only", "distance");
    static const double binomials[] = {4, 6, 4, 1};
    for (int d = 1; d <= 4; d++)
        assert_point(1, d - 1, d, 100 * binomials[d - 1] / 15);
    assert_point(2, 0, 1, 50);
    assert_point(2, 1, 2, 50);
}

/* In a line of four, the outer channels carry 1 * 3 pairs and the inner 2 * 2. */
static void test_loads(void)
{
    SCRIPT(0, "route", "mesh(4)");
    assert_point(1, 2, 2, 0);
    assert_point(1, 3, 3, 4);
    assert_point(1, 4, 4, 2);
}

/* A ring's bisection is two links. One failure leaves one, and two always disconnect it. */
static void test_failures(void)
{
    SCRIPT(0, "analyze", "ring(10)", "--failures", "2,1", "--plot-kind", "failures");
    assert_point(1, 0, 0, 200);
    assert_point(1, 1, 10, 100);
    g_assert_false(datum(1, 1).flagged);
    g_assert_cmpfloat(datum(1, 2).x, ==, 20);
    g_assert_true(datum(1, 2).flagged);
}

/* A crossbar's hosts send at their links' rate; ring(5) spreads 1.5 hops over 2 channels each. */
static void test_cost(void)
{
    json_t *result = SCRIPT(0, "compare", "crossbar(4)", "ring(5)", "--only", "cost,throughput");
    static const double throughputs[] = {100, 200 / 1.5};
    for (int n = 0; n < 2; n++) {
        json_t *network = json_array_get(json_at(result, "networks"), n);
        g_assert_cmpfloat(datum(1, n).x, ==, number_at(network, "price"));
        g_assert_cmpfloat(datum(1, n).lower, <=, throughputs[n] + 1e-6);
        g_assert_cmpfloat(datum(1, n).upper, >=, throughputs[n] - 1e-6);
        g_assert_cmpfloat(datum(1, n).y, ==, datum(1, n).lower);
    }
    assert_contains(script(), "Prices use example figures");
    SCRIPT(0, "compare", "mesh(4, 4)", "torus(4, 4)", "--only", "cost,throughput", "--series-name",
           "Open", "--series-name", "Wrapped");
    assert_contains(script(), "set xrange [0:");
    assert_contains(script(), "\"Wrapped\"");
}

/* The middle channel of a line of 8 is full at a load of 7/16. */
static void test_knee(void)
{
    json_t *points = json_at(SCRIPT(0, "simulate", "mesh(8)", QUICK), "points");
    size_t stable = 0;
    while (g_str_equal(string_at(json_array_get(points, stable), "status"), "stable"))
        stable++;
    double last = datum(1, (int)stable - 1).x, next = datum(1, (int)stable).x;
    g_assert_true(last < next && next < 1.03 * last && last < 7 / 16.0);
    g_assert_cmpfloat(datum(1, (int)stable - 1).y, >, 1.5 * datum(1, 0).y);
    json_t *unplotted = WEFT_JSON(0, "simulate", "mesh(8)", QUICK);
    g_assert_cmpuint(json_array_size(json_at(unplotted, "points")), ==, 5);
}

static void test_series_names(void)
{
    SCRIPT(0, "simulate", "ring(3)", "mesh(3)", "--load", "0.1", QUICK, "--series-name", "Loop",
           "--series-name", "Line");
    const char *first = strstr(script(), "\"Loop\"");
    g_assert_true(first && strstr(first, "\"Line\""));
    assert_exits(WEFT("compare", "ring(3)", "mesh(3)", "--only", "distance", "--plot", "plot.gp",
                      "--series-name", "Loop"),
                 0, "has 2 series");
    assert_contains(script(), "\"ring(3)\"");
    static const char table[] = "x,a,b\n1,2,3\n";
    TABLE(table, "--x", "x", "--y", "a", "--y", "b", "--series-name", "Old", "--series-name",
          "New");
    assert_contains(script(), "\"New\"");
    assert_exits(TABLE(table, "--x", "x", "--y", "a", "--y", "b", "--series-name", "Old"), 2,
                 "has 2 series");
}

static void test_saturated_is_no_latency(void)
{
    json_t *result = SCRIPT(0, "simulate", "mesh(8)", "--load", "1,0.1", QUICK);
    g_assert_cmpstr(string_at(result, "points.0.status"), ==, "saturated");
    assert_point(1, 0, 0.1, number_at(result, "points.1.latency"));
    g_assert_cmpfloat_with_epsilon(datum(1, 0).upper - datum(1, 0).y,
                                   number_at(result, "points.1.latency_margin"), 1e-9);
    g_assert_true(isnan(datum(1, 1).y));
    assert_contains(script(), "set label \"saturated\"");
    assert_contains(script(), "set label at first 1,");

    SCRIPT(0, "simulate", "mesh(8)", "--load", "1,0.1", QUICK, "--plot-kind", "accepted");
    assert_point(1, 1, 1, number_at(result, "points.0.accepted"));
    g_assert_true(datum(1, 1).flagged);
}

/* Each combination is what the command gives for it alone, under the fastest link's clock. */
static void test_routers_and_rates(void)
{
    json_t *all = SCRIPT(0, "simulate", "crossbar(2)", "--router", "input-queued, fully-buffered",
                         "--link-gbps", "16,128,8", "--load", "1", QUICK);
    g_assert_cmpuint(json_array_size(json_at(all, "networks")), ==, 6);
    json_t *alone = WEFT_JSON(0, "simulate", "crossbar(2)", "--router", "fully-buffered",
                              "--link-gbps", "16", "--clock", "2GHz", "--load", "1", QUICK);
    g_assert_null(json_object_get(alone, "link_gbps"));
    json_object_set_new(alone, "link_gbps", json_integer(16));
    json_object_set_new(json_object_get(alone, "setup"), "fastest_gbps", json_integer(128));
    g_assert_true(json_equal(alone, json_at(all, "networks.3")));
    /* Two hosts that send only to each other fill a slow link. */
    for (int series = 1; series <= 2; series++) {
        g_assert_cmpfloat(datum(series, 0).x, ==, 8);
        g_assert_cmpfloat_with_epsilon(datum(series, 0).y, 8, 0.5);
        g_assert_cmpfloat_with_epsilon(datum(series, 1).y, 16, 0.5);
    }
    assert_exits(WEFT("simulate", "ring(4)", "--link-gbps", "16,,4"), 2, "the list 16,64,256");
    assert_exits(WEFT("simulate", "ring(4)", "--router", "input-queued,x"), 2, "choose from");
    assert_exits(WEFT("simulate", "ring(4)", "--link-gbps", "1,2", "--channels", "c"), 2, "one");
}

/* The network does not exist, so each of these is found before it is opened. */
static void test_checked_before_work(void)
{
    assert_exits(WEFT("simulate", "no.weft", "--plot", "a.jpg"), 2, "must end in .svg");
    assert_exits(WEFT("simulate", "no.weft", "--plot-kind", "latency"), 2, "needs --plot");
    assert_exits(WEFT("simulate", "no.weft", "--plot", "a.svg", "--plot-kind", "cost"), 2,
                 "it has bandwidth, latency, accepted");
    assert_exits(WEFT("simulate", "no.weft", "--plot", "a.svg", "--plot-kind", "bandwidth"), 2,
                 "several link rates");
    assert_exits(WEFT("analyze", "no.weft", "--plot", "a.svg", "--only", "cost"), 2, "needs");
    assert_exits(WEFT("route", "no.weft", "--plot", "a.svg", "-o", "./a.svg"), 2, "their own");
    scratch_file("file", "");
    assert_exits(WEFT("route", "no.weft", "--plot", "file/a.svg"), 2, "file");
    const char *weft = g_getenv("WEFT_PROGRAM");
    assert_exits(RUN("env", "PATH=none", weft, "route", "no.weft", "--plot", "a.svg"), 3,
                 "gnuplot-nox");
    g_assert_false(g_file_test(scratch_path("a.svg"), G_FILE_TEST_EXISTS));
    g_assert_cmpint(RUN("env", "PATH=none", weft, "route", "ring(4)", "--plot", "a.gp").status, ==,
                    0);
    assert_exits(WEFT("route", "crossbar(4)", "--plot", "a.svg"), 0, "the plot is empty");
}

static void test_names_stay_text(void)
{
    static const char *const names[] = {
        "`touch ran`",    "'`touch ran`'", "\"`touch ran`", "\"; system \"touch ran\"; #",
        "'@GNUTERM @pi",  "100% %s %n %%", "ends in \\",    "\\n \\101 \\U+221E \"1 '7",
        "a_b^c {/Bold}",  "END",           "$series1 << e", "</text><script>&amp;]]>",
        "id='x' url(#y)", "網 é  two",
    };
    g_autofree char *before = g_get_current_dir();
    g_assert_cmpint(g_chdir(scratch_path(".")), ==, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct plot_settings options = {0};
        options.title = options.x_label = options.y_label = options.note = names[i];
        g_autoptr(plot_data) plot = plot_create(&options);
        plot_add_series(plot, names[i], PLOT_LINES);
        plot_add_point(plot, 1, 1, 2, names[i]);
        plot_flag_point(plot, names[i]);
        plot_add_point(plot, 2, NAN, NAN, NULL);
        plot_flag_point(plot, names[i]);
        plot_name_x(plot, 1, names[i]);
        const char *svg = render(plot, "svg");
        if (count_texts(svg, names[i]) != 9)
            g_error("%s is shown %u times", names[i], count_texts(svg, names[i]));
        g_assert_null(strstr(svg, "]]>"));
    }
    g_autoptr(plot_data) plot = plot_create(NULL);
    plot_add_series(plot, "a\nEND\r!touch ran\x01\xff", PLOT_BARS);
    g_assert_cmpuint(count_texts(render(plot, "svg"), "a END !touch ran �"), ==, 1);
    g_assert_false(g_file_test("ran", G_FILE_TEST_EXISTS));
    g_assert_cmpint(g_chdir(before), ==, 0);
}

static void test_same_bytes(void)
{
    static const char *const names[] = {"a.svg", "a.png", "a.PDF", "a.gp"};
    scratch_file(".gnuplot", "set title 'mine'\nsystem 'touch ran'\n");
    g_autofree char *home = g_strconcat("HOME=", scratch_path("."), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *other = g_strconcat("other/", names[i], NULL);
        WEFT_JSON(0, "route", "ring(6)", "--plot", names[i]);
        RUN("env", home, "TZ=JST-9", "GNUTERM=dumb", g_getenv("WEFT_PROGRAM"), "route", "ring(6)",
            "--plot", other);
        g_assert_cmpint(RUN("cmp", names[i], other).status, ==, 0);
        g_assert_cmpint(RUN("grep", "-c", "CreationDate\\|other/", other).status, ==, 1);
    }
    g_assert_false(g_file_test(scratch_path("ran"), G_FILE_TEST_EXISTS));
    struct outcome by_hand = RUN("gnuplot", "-d", "a.gp");
    g_assert_cmpstr(by_hand.err, ==, "");
    g_assert_cmpuint(count_texts(by_hand.out, "ring(6)"), ==, 1);
}

static void test_ids_differ_between_plots(void)
{
    WEFT_JSON(0, "analyze", "ring(6)", "--plot", "a.svg", "--only", "resilience");
    WEFT_JSON(0, "analyze", "ring(7)", "--plot", "b.svg", "--only", "resilience");
    const char *a = file_text(scratch_path("a.svg")), *b = file_text(scratch_path("b.svg"));
    g_autoptr(GRegex) regex = g_regex_new("(?: id=.|href=.#)([^'\"]+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_assert_true(g_regex_match(regex, a, 0, &match));
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *id = g_match_info_fetch(match, 1);
        g_assert_null(strstr(b, id));
    }
}

/* Labels of one text, on points that coincide, must differ by a line's height or by their side. */
static void test_crowded_labels(void)
{
    g_autoptr(plot_data) plot = plot_create(NULL);
    plot_add_series(plot, NULL, PLOT_POINTS);
    plot_add_point(plot, 10, 10, 10, NULL);
    for (int i = 0; i < 50; i++)
        plot_add_point(plot, 5, 5, 5, "label");
    g_auto(GStrv) labels = g_strsplit(render(plot, "gp"), "set label \"label\" at screen ", -1);
    guint shown = g_strv_length(labels) - 1;
    g_assert_cmpuint(shown, >=, 6);
    g_autofree char *note = g_strdup_printf("Labels left out for lack of room: %u.", 50 - shown);
    assert_contains(script(), note);
    for (guint i = 1; i <= shown; i++) {
        for (guint j = 1; j < i; j++) {
            char *a, *b;
            double across = g_ascii_strtod(labels[i], &a) - g_ascii_strtod(labels[j], &b);
            double up =
                g_ascii_strtod(strchr(a, 'n') + 1, &a) - g_ascii_strtod(strchr(b, 'n') + 1, &b);
            g_assert_true(fabs(up) > 12.0 / 400 || fabs(across) > 30.0 / 720 || a[1] != b[1]);
        }
    }
}

static void test_awkward_values(void)
{
    static const double values[][2] = {
        {0, 0}, {5, 5}, {-3, -1}, {1e-300, 1e300}, {1e-90, 1e90}, {1, 1 + 1e-15}, {NAN, INFINITY}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(values); i++) {
        struct plot_settings options = {0};
        options.log_x = options.log_y = i % 2;
        g_autoptr(plot_data) plot = plot_create(&options);
        for (enum plot_style style = PLOT_LINES; style <= PLOT_BARS; style++) {
            plot_add_series(plot, "series", style);
            plot_add_estimate(plot, values[i / 2][0], values[i / 2][0], 10);
            plot_add_point(plot, values[i / 2][1], values[i / 2][1], INFINITY, "label");
        }
        const char *svg = render(plot, "svg");
        g_assert_cmpuint(count_texts(svg, "series"), ==, 3);
        if (i == 1)
            assert_contains(svg, "which these axes cannot show: 6.");
    }
}

static const char sweep[] =
    "network,vcs,load,traffic,note,offered,accepted,latency,status,error,latency_margin\n"
    "\"mesh(4, 4)\",2,0.1:0.9:0.8,uniform,a,0.9,0.6,900,saturated,,50\n"
    "\"mesh(4, 4)\",2,0.1:0.9:0.8,uniform,b,0.1,0.1,20,stable,,0.5\n"
    "\"mesh(4, 4)\",4,0.1,uniform,c,0.1,0.1,19,stable,,0.25\n"
    "ring(8),4,0.5,uniform,d,0.5,0.01,7,deadlock,,\n"
    "nothing,4,0.5,tornado,e,,,,error,no such network,\n";

static void test_sweep_defaults(void)
{
    struct outcome outcome = TABLE(sweep, "--json");
    assert_contains(outcome.err, "1 row that failed");
    json_t *result = outcome_json(outcome, 0);
    g_assert_cmpuint(json_array_size(json_at(result, "series")), ==, 3);
    g_assert_cmpstr(string_at(result, "series.1"), ==, "mesh(4, 4), vcs 4");
    assert_point(1, 0, 0.1, 20);
    g_assert_cmpfloat(datum(1, 0).lower, ==, 19.5);
    g_assert_true(isnan(datum(1, 1).y) && isnan(datum(3, 0).y));
    assert_contains(script(), "set label \"deadlock\"");

    TABLE(sweep, "--y", "accepted");
    assert_point(1, 1, 0.9, 0.6);
    g_assert_true(datum(1, 1).flagged && isnan(datum(3, 0).y));
    TABLE(sweep, "--x", "vcs", "--where", "offered=0.10");
    assert_point(1, 0, 2, 20);
    assert_point(1, 1, 4, 19);

    result = outcome_json(TABLE("Monday's runs\n\nlatency,status,offered,packets,vcs\n"
                                "20,stable,0.1,500,2\n21,stable,0.2,900,2\n19,stable,0.3,700,4\n",
                                "--json"),
                          0);
    g_assert_cmpuint(json_array_size(json_at(result, "series")), ==, 2);
    assert_point(2, 0, 0.3, 19);

    /* A row that is left out makes no series, however a spreadsheet has spelt its status. */
    result = outcome_json(
        TABLE("vcs,offered,latency,status\n2,0.1,20,Stable\n4,0.1,,Error\n", "--json"), 0);
    g_assert_cmpstr(string_at(result, "series.0"), ==, "");
}

static void test_any_table(void)
{
    TABLE("\xef\xbb\xbfNodes;Hardware;Software\r\n64;2,5;9\r\n16;1,5;\r\n", "--x", "nodes", "--y",
          "hardware", "--y", "software", "--log-x");
    assert_point(1, 0, 16, 1.5);
    assert_point(2, 0, 64, 9);
    assert_contains(script(), "1 point with an empty cell");
    assert_contains(TABLE("name,x,y\na,1,2\nb,2,3\nTotal,3,5\n", "--x", "x", "--y", "y").err,
                    "which has totals");
    assert_point(1, 1, 2, 3);
    g_assert_null(strstr(script(), "\n3 5 "));
    TABLE("name,low,high\nb,1,2\na,3,5\n", "--x", "name", "--y", "low", "--upper", "high");
    assert_point(1, 1, 1, 3);
    g_assert_cmpfloat(datum(1, 1).upper, ==, 5);
    assert_contains(script(), "(\"b\" 0, \"a\" 1)");

    assert_exits(TABLE("a,b\n1,2\n1O,3\n", "--x", "a", "--y", "b"), 2, "table.csv:3:1: ");
    assert_exits(TABLE("a,b\n1,2\n", "--x", "a"), 2, "from the columns a, b");
    assert_exits(TABLE("a,b\n1,\n", "--x", "a", "--y", "b"), 2, "no row");
    assert_exits(TABLE("a,b\n1,2\n1,3\n", "--x", "a", "--y", "b"), 0, "several values at one x");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/plot/distances", test_distances);
    g_test_add_func("/plot/loads", test_loads);
    g_test_add_func("/plot/failures", test_failures);
    g_test_add_func("/plot/cost", test_cost);
    g_test_add_func("/plot/knee", test_knee);
    g_test_add_func("/plot/series-names", test_series_names);
    g_test_add_func("/plot/saturated-is-no-latency", test_saturated_is_no_latency);
    g_test_add_func("/plot/routers-and-rates", test_routers_and_rates);
    g_test_add_func("/plot/checked-before-work", test_checked_before_work);
    g_test_add_func("/plot/names-stay-text", test_names_stay_text);
    g_test_add_func("/plot/same-bytes", test_same_bytes);
    g_test_add_func("/plot/ids-differ-between-plots", test_ids_differ_between_plots);
    g_test_add_func("/plot/crowded-labels", test_crowded_labels);
    g_test_add_func("/plot/awkward-values", test_awkward_values);
    g_test_add_func("/plot/sweep-defaults", test_sweep_defaults);
    g_test_add_func("/plot/any-table", test_any_table);
    return g_test_run();
}
