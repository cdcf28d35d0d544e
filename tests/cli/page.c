/* The pages of `weft build` and `weft compare`, as a browser shows them. */
#include "tests/cli/page.h"

#include <string.h>
#include <unistd.h>

static const char *card_text(const char *title)
{
    return browser_text("[...document.querySelectorAll('.card')]"
                        ".find(card => card.querySelector('h3').textContent === '%s').textContent",
                        title);
}

int count_of(const char *selector)
{
    return (int)browser_number("document.querySelectorAll('%s').length", selector);
}

void choose_view(const char *name)
{
    browser_click(browser_find("document.querySelector('[data-view=%s]')", name));
}

const char *text_of(const char *selector)
{
    return browser_text("document.querySelector('%s').textContent", selector);
}

static const char *fact_text(const char *label)
{
    return browser_text("[...document.querySelectorAll('.facts th')]"
                        ".find(cell => cell.textContent === '%s').nextSibling.textContent",
                        label);
}

static void assert_cards_have_evidence(void)
{
    static const char *const evidence[][2] = {
        {"Bisection", "Upper bound: a cut"},
        {"Throughput", "Traffic: uniform"},
        {"Throughput", "Upper bound: "},
        {"Throughput", "Lower bound: "},
        {"Mean distance", "2.667"},
        {"Arrival", "provenall 240 pairs"},
        {"Mean hops", "2.667"},
        {"Multicast · Deadlock-free", "1 group"},
        {"Multicast · Deadlock-free", "every buffer holds a whole packet"},
        {"Price", "estimate30,720"},
        {"Power", "992 W"},
        {"Gates", "Extra cost: "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(evidence); i++)
        assert_contains(card_text(evidence[i][0]), evidence[i][1]);
    g_assert_cmpint(browser_number("[...document.querySelectorAll('.card li')].filter(e => "
                                   "e.textContent === 'every buffer holds a whole packet').length"),
                    ==, 1);
    assert_contains(fact_text("Shortest paths"), "1 to 20");
    assert_contains(fact_text("Disjoint paths"), "2 to 4");
    assert_contains(fact_text("Max load"), "16 pairs");
    assert_contains(fact_text("Router"), "input-queued");
    json_t *gates = file_json(scratch_path("out/gates.json"));
    double total = number_at(gates, "network_gates");
    g_autofree char *value = g_strdup_printf("estimate%.3g million", total / 1e6);
    assert_contains(card_text("Gates"), value);
    g_autofree char *share =
        g_strdup_printf("(%.1f%%)", 100 * number_at(gates, "parts.buffers") / total);
    assert_contains(card_text("Gates"), share);
    g_assert_cmpfloat_with_epsilon(
        browser_number("[...document.querySelectorAll('.card i')].reduce((sum, bar) => "
                       "sum + bar.offsetWidth / bar.parentNode.offsetWidth, 0)"),
        1, 0.02);
}

static void test_reads_without_scripts(void)
{
    OPEN_BUILT(0, "mesh(4, 4)");
    browser_send("Emulation.setScriptExecutionDisabled", "{sb}", "value", true);
    browser_open(scratch_path("out/report.html"));
    g_assert_cmpint(count_of(".loaded"), ==, 0);
    assert_contains(card_text("Bisection"), "exact400 Gb/s");
    assert_contains(card_text("Bisection"), "a cut of 4 channels");
    assert_contains(card_text("Bisection"), "Lower bound: ");
    assert_contains(card_text("Throughput"), "Gb/s an endpoint");
    assert_contains(card_text("Diameter"), "Diameterexact6");
    assert_contains(card_text("Deadlock-free"), "provenyes");
    assert_contains(card_text("Deadlock-free"), "Assumes: endpoints always consume");
    assert_contains(card_text("Price"), "example figures");
    assert_cards_have_evidence();
    g_assert_cmpint(count_of(".picture .shape"), ==, 16);
    g_assert_cmpint(browser_number("[...document.images].filter(i => i.naturalWidth).length"), ==,
                    3);
    browser_send("Emulation.setScriptExecutionDisabled", "{sb}", "value", false);
}

static void test_commands_reproduce_it(void)
{
    OPEN_BUILT(0, "torus(4, 4)", "--fail-links", "2", "--seed", "5", "--threads", "1");
    const char *first = file_text(scratch_path("out/report.html"));
    WEFT_JSON(0, "build", "torus(4, 4)", "--seed=5", "--fail-links=2", "--threads=3", "-o", "b");
    g_assert_cmpstr(file_text(scratch_path("b/report.html")), ==, first);
    g_assert_null(strstr(first, scratch_path("")));

    g_assert_cmpint(RUN("rm", "-r", "out").status, ==, 0);
    json_t *lines =
        browser_value("[...document.querySelectorAll('#reproduce pre')].map(e => e.textContent)");
    g_assert_cmpuint(json_array_size(lines), ==, 3);
    for (size_t i = 0; i < json_array_size(lines); i++)
        outcome_json(run_shown_command(json_string_value(json_array_get(lines, i))), 0);
    g_assert_cmpstr(file_text(scratch_path("out/report.html")), ==, first);
}

static void test_overlays(void)
{
    OPEN_BUILT(0, "mesh(4, 4)");
    g_assert_cmpint(count_of("[data-paint], [data-view=cycle], [data-view=failed]"), ==, 0);
    choose_view("cut");
    g_assert_cmpint(count_of(".line[data-paint]"), ==, 4);
    g_assert_cmpint(count_of(".shape[data-paint]"), ==, 8);
    assert_contains(text_of(".key"), "400 Gb/s");
    g_assert_cmpstr(
        browser_text("getComputedStyle(document.querySelector('.line[data-paint] path')).stroke"),
        ==, "rgb(0, 114, 178)");
    choose_view("load");
    g_assert_cmpint(count_of(".line[data-paint]"), ==, 24);
    g_assert_cmpint(count_of(".line[data-paint=grade5]"), ==, 8);
    assert_contains(text_of(".key"), "up to 100");
    choose_view("multicast");
    g_assert_cmpint(count_of(".line[data-paint]"), ==, 15);
    choose_view("plain");
    g_assert_cmpint(count_of("[data-paint]"), ==, 0);

    OPEN_BUILT(1, "ring(8)", "--engine", "shortest", "--unsafe");
    assert_contains(card_text("Deadlock-free"), "refutedNO");
    choose_view("cycle");
    g_assert_cmpint(count_of(".line[data-paint]"), ==, 8);

    OPEN_BUILT(0, "torus(4, 4)", "--fail-links", "3");
    choose_view("failed");
    g_assert_cmpint(count_of(".line[data-paint]"), ==, 3);
    assert_contains(text_of(".key"), "6 channels");
}

double view(const char *field)
{
    return browser_number("document.querySelector('.picture svg').viewBox.baseVal.%s", field);
}

static void touch(const char *type, struct point centre, double spread)
{
    browser_send("Input.dispatchTouchEvent", "{ss s[{sf sf si} {sf sf si}]}", "type", type,
                 "touchPoints", "x", centre.x - spread, "y", centre.y, "id", 0, "x",
                 centre.x + spread, "y", centre.y, "id", 1);
}

static void test_zoom_and_pan(void)
{
    static const char shape[] = "diagrams[0].picture.shapes[5]";
    OPEN_BUILT(0, "mesh(4, 4)");
    double whole = view("width");
    browser_click(browser_find("document.querySelector('[data-zoom=in]')"));
    g_assert_cmpfloat_with_epsilon(view("width"), whole / 1.5, 0.01);

    struct point from = browser_find("%s", shape), to = {from.x + 40, from.y};
    browser_mouse("mousePressed", from);
    browser_mouse("mouseMoved", to);
    browser_mouse("mouseReleased", to);
    g_assert_cmpfloat_with_epsilon(browser_find("%s", shape).x, to.x, 1);
    g_assert_cmpstr(browser_text("document.querySelector('[name=from]').value"), ==, "");

    to = browser_find("%s", shape);
    browser_send("Input.dispatchMouseEvent", "{ss sf sf si si}", "type", "mouseWheel", "x", to.x,
                 "y", to.y, "deltaX", 0, "deltaY", -120);
    static const char frame[] = "new Promise(done => requestAnimationFrame(done))";
    browser_value("%s", frame);
    double zoomed = view("width");
    g_assert_cmpfloat(zoomed, <, whole / 2);
    g_assert_cmpfloat_with_epsilon(browser_find("%s", shape).x, to.x, 1.5);

    touch("touchStart", to, 30);
    touch("touchMove", to, 60);
    browser_send("Input.dispatchTouchEvent", "{ss s[]}", "type", "touchEnd", "touchPoints");
    browser_value("%s", frame);
    g_assert_cmpfloat_with_epsilon(view("width"), zoomed / 2, 1);
    browser_click(browser_find("document.querySelector('[data-zoom=fit]')"));
    g_assert_cmpfloat_with_epsilon(view("width"), whole, 0.01);
}

static void assert_fits_a_phone(void)
{
    browser_send("Emulation.setDeviceMetricsOverride", "{si si si sb}", "width", 360, "height", 700,
                 "deviceScaleFactor", 1, "mobile", false);
    g_assert_cmpint(browser_number("document.documentElement.scrollWidth"), <=, 360);
    browser_send("Emulation.clearDeviceMetricsOverride", "{}");
}

static void assert_names_stay_in_view(void)
{
    browser_value(
        "document.querySelector('#comparison tbody tr:nth-child(9)').scrollIntoView(), 0");
    g_assert_cmpstr(browser_text("(({x, width}) => document.elementFromPoint(x + width / 2, 10))"
                                 "(document.querySelector('#comparison td:nth-child(3)')"
                                 ".getBoundingClientRect()).textContent"),
                    ==, "torus(4, 4)");
}

static void test_comparison(void)
{
    struct outcome printed = WEFT("compare", "mesh(4, 4)", "torus(4, 4)", "--format", "html");
    g_assert_cmpint(WEFT("compare", "mesh(4, 4)", "torus(4, 4)", "-o", "c.html").status, ==, 0);
    g_assert_cmpstr(file_text(scratch_path("c.html")), ==, printed.out);
    browser_open(scratch_path("c.html"));
    g_assert_cmpstr(browser_text("[...document.querySelectorAll('#comparison tbody tr')]"
                                 ".find(row => /^diameter/i.test(row.textContent))"
                                 ".querySelector('.best').textContent"),
                    ==, "4");
    g_assert_cmpint(count_of(".card:has(i)"), ==, 2);
    assert_contains(text_of("#network-2 .structure"), "shape = [4, 4]");
    g_assert_cmpint(browser_number("[...document.images].filter(i => i.naturalWidth).length"), ==,
                    4);
    for (int diagram = 0; diagram < 2; diagram++) {
        click_endpoint(diagram, 0);
        click_endpoint(diagram, 15);
    }
    g_assert_cmpuint(assert_shows_path(0, "n[0,0]", "n[3,3]"), ==, 6);
    g_assert_cmpuint(assert_shows_path(1, "n[0,0]", "n[3,3]"), ==, 2);
    browser_reload();
    g_assert_cmpuint(assert_shows_path(1, "n[0,0]", "n[3,3]"), ==, 2);
    assert_names_stay_in_view();
    assert_fits_a_phone();

    g_assert_cmpint(WEFT("compare", "ring(4)", "mesh(1)", "--only", "cost", "-o", "d.html").status,
                    ==, 0);
    browser_open(scratch_path("d.html"));
    assert_contains(browser_text("document.body.innerText"), "no routes to show");
    type_into("search", "N[3");
    g_assert_cmpstr(text_of(".search button"), ==, "n[3]");

    /* Cuts of 4 and of 16 links, of 100 Gb/s each. */
    const char *text = WEFT("compare", "mesh(4, 4)", "hypercube(5)", "--only", "bisection").out;
    assert_contains(text, "400 Gb/s");
    assert_contains(text, "1,600 Gb/s");
}

static void assert_nothing_ran(int scripts)
{
    g_assert_true(json_is_true(browser_value("typeof ran === 'undefined'")));
    g_assert_cmpint(count_of("[onerror], [onload], blink"), ==, 0);
    g_assert_cmpint(count_of("script"), ==, scripts);
    g_assert_false(g_file_test(scratch_path("ran"), G_FILE_TEST_EXISTS));
}

static void test_names_stay_text(void)
{
    static const char *const names[] = {"</script><script>ran=1</script>",
                                        "<!--<blink>",
                                        "__proto__",
                                        "a'b\"c $(touch ran) `touch ran`",
                                        "-x",
                                        "line\u2028break &lt;",
                                        "\"><img src=x onerror=ran=1>",
                                        "</svg><svg onload=ran=1>"};
    static const char file[] = "<blink> it's $(touch ran).dot";
    g_autoptr(GString) graph = g_string_new("graph {");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GString) name = g_string_new(names[i]);
        g_string_replace(name, "\"", "\\\"", 0);
        g_string_append_printf(graph, "%s\"%s\"", i ? " -- " : "", name->str);
    }
    scratch_file(file, g_string_append(graph, "}\n")->str);
    OPEN_BUILT(0, file);
    assert_contains(browser_text("document.querySelector('h1').textContent"), file);
    for (uint32_t i = 0; i < G_N_ELEMENTS(names); i += 2) {
        click_endpoint(0, i);
        click_endpoint(0, i + 1);
        assert_shows_path(0, names[i], names[i + 1]);
    }
    choose_view("multicast");
    assert_contains(text_of(".key"), names[0]);
    outcome_json(
        run_shown_command(browser_text("document.querySelector('#reproduce pre').textContent")), 0);
    type_into("search", "ONERROR");
    browser_key("Enter");
    g_assert_cmpstr(text_of(".opened h3"), ==, names[6]);
    g_assert_cmpstr(text_of(".pins span"), ==, names[6]);
    assert_contains(text_of(".closeup"), names[7]);
    assert_contains(text_of(".busiest"), names[1]);
    assert_nothing_ran(4);
    browser_reload();
    assert_shows_path(0, names[6], names[7]);
    assert_nothing_ran(4);
    assert_fits_a_phone();

    g_assert_cmpint(WEFT("compare", file, "ring(4)", "-o", "c.html").status, ==, 0);
    browser_open(scratch_path("c.html"));
    assert_contains(browser_text("document.querySelector('#comparison').textContent"), file);
    assert_nothing_ran(7);
}

/* Every word and number of the text, whatever its case and the punctuation round it. */
static void assert_shows_all_of(const char *text)
{
    g_autofree char *shown = g_utf8_strdown(browser_text("document.body.innerText"), -1);
    g_autofree char *lower = g_utf8_strdown(text, -1);
    g_auto(GStrv) words = g_regex_split_simple("[\\s():;]+|[,.]\\s", lower, 0, 0);
    g_assert_cmpuint(g_strv_length(words), >, 20);
    for (char **word = words; *word; word++)
        assert_contains(shown, *word);
}

#define ASSERT_PAGE_SHOWS_THE_TEXT(...)                                                            \
    (browser_open(scratch_file("r.html", WEFT(__VA_ARGS__, "--report", "html").out)),              \
     assert_shows_all_of(WEFT(__VA_ARGS__).out), assert_fits_a_phone())

static void test_any_report_is_a_page(void)
{
    ASSERT_PAGE_SHOWS_THE_TEXT("analyze", "fat_tree(4)", "--fail-links", "1");
    ASSERT_PAGE_SHOWS_THE_TEXT("route", "ring(8)", "--engine", "shortest");
    assert_contains(card_text("Deadlock-free"), "refutedNO");
    ASSERT_PAGE_SHOWS_THE_TEXT("gates", "mesh(3, 3)");
    ASSERT_PAGE_SHOWS_THE_TEXT("simulate", "ring(4)", "ring(5)", "--load", "0.1");
    g_assert_cmpint(count_of("script"), ==, 0);

    OPEN_BUILT(0, "mesh(4, 4)");
    assert_shows_all_of(WEFT("analyze", "mesh(4, 4)").out);
}

static const char *styles_outside(void)
{
    return browser_text("[...document.querySelectorAll('body, #host, #host *')].map(element => {"
                        "const style = getComputedStyle(element);"
                        "return [...style].filter(name => !/height|size|origin/.test(name))"
                        ".map(name => style.getPropertyValue(name)); }).join()");
}

static void test_fragment_in_another_page(void)
{
    static const char host[] =
        "<!DOCTYPE html><meta charset=utf-8><body style='width: 600px; background: #111; color: "
        "#eee'>"
        "<div id=host><div class=cards><div class=card><h3>a</h3><p class='value "
        "note'>b</div></div>"
        "<h4>c</h4><pre>d</pre><table class=columns><tr><th>e<td class=best>f</table></div>";
    browser_open(scratch_file("alone.html", host));
    const char *alone = styles_outside();
    static const char file[] = "<img src=x onerror=ran=1><blink>.dot";
    scratch_file(file, "graph { a -- b -- \"<script>ran=1</script>\" -- c }");
    struct outcome fragment = WEFT("analyze", file, "--report", "html-fragment");
    g_autofree char *both = g_strconcat(host, fragment.out, NULL);
    browser_open(scratch_file("both.html", both));
    g_assert_cmpstr(styles_outside(), ==, alone);
    g_assert_cmpint(count_of(".weft-report [id]"), ==, 0);
    assert_nothing_ran(0);
    assert_contains(fact_text("Network"), file);
    g_assert_cmpstr(browser_text("getComputedStyle(document.querySelector('.card strong')).color"),
                    ==, "rgb(238, 238, 238)");
}

static void test_without_gnuplot(void)
{
    g_autofree char *dot = g_find_program_in_path("dot");
    scratch_file("bin/empty", "");
    g_assert_cmpint(symlink(dot, scratch_path("bin/dot")), ==, 0);
    g_autofree char *path = g_strconcat("PATH=", scratch_path("bin"), NULL);
    struct outcome outcome =
        RUN("env", path, g_getenv("WEFT_PROGRAM"), "build", "ring(4)", "-o", "out");
    g_assert_cmpint(outcome.status, ==, 0);
    assert_contains(outcome.err, "warning: the page lacks plots");
    assert_contains(outcome.err, "gnuplot");
    assert_contains(file_text(scratch_path("out/report.html")), "Plots are missing");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    add_route_tests();
    add_finding_tests();
    g_test_add_func("/page/overlays", test_overlays);
    g_test_add_func("/page/zoom-and-pan", test_zoom_and_pan);
    g_test_add_func("/page/names", test_names_stay_text);
    g_test_add_func("/page/reproduce", test_commands_reproduce_it);
    g_test_add_func("/page/without-scripts", test_reads_without_scripts);
    g_test_add_func("/page/comparison", test_comparison);
    g_test_add_func("/page/any-report", test_any_report_is_a_page);
    g_test_add_func("/page/fragment", test_fragment_in_another_page);
    g_test_add_func("/page/without-gnuplot", test_without_gnuplot);
    int status = g_test_run();
    browser_quit();
    return status;
}
