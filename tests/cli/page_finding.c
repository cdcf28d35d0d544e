/* Finding links and vertices in a folded diagram, by clicking and typing as an operator would. */
#include "tests/cli/page.h"

#include <string.h>

static void click_on(const char *selector)
{
    browser_click(browser_find("document.querySelector('%s')", selector));
}

/* The texts of the elements that a selector matches, separated by spaces. */
static const char *texts_of(const char *selector)
{
    return browser_text("[...document.querySelectorAll('%s')].map(e => e.textContent).join(' ')",
                        selector);
}

/* The view has come close to the one part that has a halo, and that part has this tag. */
static void assert_points_at(const char *tag, double whole)
{
    g_assert_cmpfloat(view("width"), <, whole);
    g_assert_cmpint(count_of(".halo"), ==, 1);
    g_assert_cmpfloat(
        browser_number("((a, b) => Math.hypot(a.x + a.right - b.x - b.right, a.y + a.bottom - b.y "
                       "- b.bottom) / 2)(...['.halo + *', '.picture svg'].map(selector => "
                       "document.querySelector(selector).getBoundingClientRect()))"),
        <, 10);
    assert_contains(text_of(".pins span:not([hidden])"), tag);
}

/* The first in the page's list is the report's. */
static void assert_finds_busiest(json_t *report)
{
    json_t *busiest = json_at(report, "routing.busiest_channels.0");
    g_autofree char *from =
        g_strdup_printf("%s:%g", string_at(busiest, "from"), number_at(busiest, "from_port"));
    g_autofree char *to =
        g_strdup_printf("%s:%g", string_at(busiest, "to"), number_at(busiest, "to_port"));
    g_autofree char *name = g_strconcat(from, " → ", to, NULL);
    g_assert_cmpstr(text_of(".busiest button span"), ==, name);
    double whole = view("width");
    click_on(".busiest button");
    assert_points_at(from, whole);
    g_assert_cmpint(count_of(".halo + .line[data-paint=grade5]"), ==, 1);
    assert_contains(text_of(".opened h3"), from);
    assert_contains(text_of(".opened h3"), to);
    assert_contains(text_of(".opened tr.chosen"), "100%");
    click_on("[data-zoom=fit]");
}

static void assert_finds_vertex(const char *typed, int matches, const char *first)
{
    double whole = view("width");
    browser_value("document.querySelector('[name=search]').value = ''");
    type_into("search", typed);
    g_assert_cmpint(count_of(".search button"), ==, matches);
    browser_key("Enter");
    assert_points_at(first, whole);
    g_assert_cmpstr(text_of(".opened h3"), ==, first);
    g_assert_true(json_is_true(
        browser_value("diagrams[0].picture.shapes[diagrams[0].network.vertices.find(vertex => "
                      "vertex.name === '%s').shape].matches('.halo + *')",
                      first)));
    click_on("[data-zoom=fit]");
}

static void open_pod(const char *name)
{
    browser_click(browser_find(
        "[...document.querySelectorAll('.frame')].find(e => e.textContent.trim() === '%s')", name));
    g_assert_cmpstr(text_of(".opened h3"), ==, name);
}

static void assert_lines_have_tooltips(void)
{
    g_assert_cmpint(count_of(".line"), >, 0);
    g_assert_cmpint(browser_number("[...document.querySelectorAll('.line a')].filter(a => "
                                   "/ ↔ [^]*Gb.s/.test(a.getAttribute('xlink:title'))).length"),
                    ==, count_of(".line"));
}

static void assert_picker_works(void)
{
    static const char box[] = "diagrams[0].picture.shapes[diagrams[0].network.vertices"
                              ".find(vertex => vertex.name === 'Gpu[3,0,0]').shape]";
    browser_click(browser_find("%s", box));
    g_assert_cmpint(count_of(".picker input:focus"), ==, 1);
    browser_send("Input.insertText", "{ss}", "text", "gpu[3,1");
    g_assert_cmpstr(texts_of(".picker div button:nth-child(-n+5)"), ==,
                    "Gpu[3,1,0] Gpu[3,1,1] Gpu[3,10,0] Gpu[3,10,1] Gpu[3,11,0]");
    browser_key("Escape");
    g_assert_cmpint(count_of(".picture:focus .picker[hidden]"), ==, 1);
    browser_click(browser_find("%s", box));
    g_assert_cmpstr(texts_of(".picker div button:nth-child(-n+5):nth-child(odd)"), ==,
                    "Gpu[3,0,0] Gpu[3,1,0] Gpu[3,2,0]");
    browser_key("Enter");
    g_assert_cmpstr(browser_text("document.querySelector('[name=from]').value"), ==, "Gpu[3,0,0]");
}

/* In pixels, of the first line that a selector matches. */
static double line_width(const char *selector)
{
    return browser_number("(path => parseFloat(getComputedStyle(path).strokeWidth) * "
                          "(getComputedStyle(path).vectorEffect === 'none' ? "
                          "path.getScreenCTM().a : 1))(document.querySelector('%s path'))",
                          selector);
}

static void assert_route_stands_out(void)
{
    type_into("to", "gpu[9,2,1]");
    assert_shows_path(0, "Gpu[3,0,0]", "Gpu[9,2,1]");
    for (int step = 0; step < 3; step++) {
        g_assert_cmpfloat(line_width(".line[data-paint]"), >=, 4);
        g_assert_cmpfloat(line_width(".line:not([data-paint], .failed, .hovered)"), <, 3);
        browser_value("diagrams[0].viewport.zoom(8), 0");
    }
    click_on("[data-zoom=fit]");
}

/* Pods of 12 leaves and 2 spines. One leaf has links of a hundredth of the others' bandwidth. */
static const char pods[] =
    "cable slow { bandwidth = 1 Gb/s }\ncable fast { bandwidth = 100 Gb/s }\n"
    "## Pods under two cores.\n## A leaf has <b>two</b> hosts.\n"
    "network pods(\n ## How many pods.\n n: int = 40,\n) {\n"
    " switch core[2]\n switch spine[n, 2]\n switch leaf[n, 12]\n host Gpu[n, 12, 2]\n"
    " for p in 0..<n, s in 0..<2 { spine[p, s] -- core[s] }\n"
    " for p in 0..<n, l in 0..<12, s in 0..<2 {\n"
    "  leaf[p, l] -- spine[p, s] : (p == 7 && l == 5 ? slow : fast)\n"
    "  Gpu[p, l, s] -- leaf[p, l]\n }\n}";

static void test_folded_network(void)
{
    scratch_file("pods.weft", pods);
    OPEN_BUILT(0, "pods.weft", "--fail", "spine[20,1]", "--trials", "1", "--failures", "1%");
    assert_contains(text_of(".structure"), "Pods under two cores. A leaf has <b>two</b> hosts.");
    assert_contains(text_of(".structure"), "How many pods.");
    assert_lines_have_tooltips();
    static const char legend[] = "document.querySelector('svg .legend').getClientRects().length";
    g_assert_cmpint(browser_number("%s", legend), ==, 1);

    assert_finds_busiest(file_json(scratch_path("out/report.json")));
    assert_contains(text_of(".opened h3"), "leaf[7,5]");
    assert_contains(text_of(".busiest small"), "100% of 1 Gb/s");
    assert_contains(text_of(".busiest small"), "Likely cause: ");
    g_assert_cmpint(count_of(".closeup path"), ==, 24);
    g_assert_cmpint(browser_number("%s", legend), ==, 0);
    assert_contains(text_of(".key"), "Load over bandwidth");
    assert_contains(text_of(".key"), "24 parallel links");

    g_assert_cmpint(count_of(".failures button"), ==, 1 + 13);
    double whole = view("width");
    click_on(".failures li:last-child button");
    assert_points_at("spine[20,1]", whole);
    g_assert_cmpint(count_of(".halo + .line.failed"), ==, 1);
    assert_contains(text_of(".opened tr.chosen"), "failed");
    click_on("[data-zoom=fit]");

    assert_finds_vertex("gPU[30,4", 2, "Gpu[30,4,0]");
    assert_contains(text_of(".opened tbody"), "leaf[30,4]");
    assert_finds_vertex("SPINE[12", 2, "spine[12,0]");
    g_assert_cmpint(count_of(".opened tbody tr"), ==, 13);

    open_pod("leaf[3,*]");
    assert_contains(text_of(".opened .head"), "14 switches, 24 hosts; 50 links");
    g_assert_cmpint(count_of(".closeup g"), ==, 38);
    g_assert_cmpint(count_of(".closeup path"), ==, 48);
    browser_click(browser_find("diagrams[0].picture.lines[diagrams[0].network.vertices.find("
                               "vertex => vertex.name === 'leaf[9,0]').links[0].line]"
                               ".querySelector('path')"));
    assert_contains(text_of(".opened .head"), "A bundle24 links");
    assert_contains(text_of(".closeup"), "leaf[9,11]");
    click_on(".opened .head > :last-child");

    assert_picker_works();
    assert_route_stands_out();
}

static void test_any_group(void)
{
    scratch_file("g.csv", "group,source,member\nnear,0,1\n<far>,0,5\n<far>,0,3\nback,7,5\n");
    OPEN_BUILT(0, "mesh(8)", "--groups", "g.csv");
    choose_view("multicast");
    g_assert_cmpint(count_of(".line[data-paint]"), ==, 1);
    browser_value("document.querySelector('[name=group]').focus(), 0");
    browser_send("Input.dispatchKeyEvent", "{ss ss}", "type", "char", "text", "<");
    g_assert_cmpint(count_of(".line[data-paint]"), ==, 5);
    g_assert_cmpstr(texts_of(".shape[data-paint=mark1] text"), ==, "n[3] n[5]");
    assert_contains(text_of(".key"), "2 members of the group <far>From n[0]Multicast: 5 channels");
}

static void test_selene(void)
{
    const char *path = sample_path("infiniband/selene-compute.txt");
    if (!path)
        return;
    OPEN_BUILT(0, path, "--trials", "1", "--failures", "1%");
    g_assert_cmpuint(strlen(file_text(scratch_path("out/report.html"))), <, 2000000);
    assert_lines_have_tooltips();
    assert_finds_busiest(file_json(scratch_path("out/report.json")));
    assert_finds_vertex("LUNA-0100", 8, "luna-0100 mlx5_0");
    assert_contains(text_of(".opened tbody"), "MF0;LG04-01:MQM8700/U1");
}

void add_finding_tests(void)
{
    g_test_add_func("/page/finding/folded", test_folded_network);
    g_test_add_func("/page/finding/groups", test_any_group);
    g_test_add_func("/page/finding/selene", test_selene);
}
