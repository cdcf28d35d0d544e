/* The routes that the page finds, against the library's and against `weft path`. */
#include "tests/cli/page.h"

#include <string.h>

struct outcome run_shown_command(const char *line)
{
    g_autofree char *script =
        g_strconcat("weft() { local name=$1; shift; \"$WEFT_PROGRAM\" \"$name\" --json \"$@\"; }; ",
                    line, NULL);
    return RUN("bash", "-c", script);
}

void click_endpoint(int diagram, uint32_t endpoint)
{
    g_autofree char *vertex =
        g_strdup_printf("diagrams[%d].finder.routes.endpoints[%u]", diagram, endpoint);
    browser_click(browser_find("diagrams[%d].picture.shapes[%s.shape]", diagram, vertex));
    if (json_is_false(browser_value("diagrams[%d].picker.dialog.hidden", diagram)))
        browser_click(browser_find("[...diagrams[%d].root.querySelectorAll('.picker button')]"
                                   ".find(button => button.textContent === %s.name)",
                                   diagram, vertex));
}

size_t assert_shows_path(int diagram, const char *from, const char *to)
{
    json_t *shown = browser_value(
        "[...diagrams[%d].root.querySelectorAll('.route tbody tr')]"
        ".map(row => [...row.cells].map(cell => cell.textContent))"
        ".map(c => ({from: c[0], from_port: +c[1], to: c[2], to_port: +c[3], vc: +c[4]}))",
        diagram);
    const char *line =
        browser_text("diagrams[%d].root.querySelector('.route .command').textContent", diagram);
    json_t *hops = json_at(outcome_json(run_shown_command(line), 0), "hops");
    g_assert_true(json_equal(shown, hops));
    g_assert_cmpstr(string_at(hops, "0.from"), ==, from);
    g_assert_cmpstr(string_at(json_array_get(hops, json_array_size(hops) - 1), "to"), ==, to);
    return json_array_size(hops);
}

static void append_route(GString *text, const weft_network *network, const weft_table *table,
                         uint32_t source, uint32_t destination)
{
    weft_hop hops[256];
    size_t count;
    weft_error error;
    weft_status status =
        weft_table_path(table, source, destination, hops, G_N_ELEMENTS(hops), &count, &error);
    g_assert_cmpuint(count, <=, G_N_ELEMENTS(hops));
    for (size_t i = 0; i < count; i++) {
        weft_channel c = weft_network_channel(network, hops[i].channel);
        g_string_append_printf(text, "%u>%s:%u/%u ", c.from_port, weft_vertex_name(network, c.to),
                               c.to_port, hops[i].vc);
    }
    g_string_append_printf(text, "%s\n", status == WEFT_OK ? "arrives" : error.message);
}

/* Compares every pair of the endpoints whose numbers are multiples of `stride`, and returns what
 * became of them. */
static const char *assert_same_routes(const weft_network *network, const weft_table *table,
                                      uint32_t stride)
{
    uint32_t endpoints = 0;
    for (uint32_t v = 0; v < weft_network_counts(network)->vertices; v++)
        endpoints += weft_vertex_endpoint(network, v) != WEFT_NONE;
    g_autoptr(GString) expected = g_string_new(NULL);
    for (uint32_t source = 0; source < endpoints; source += stride) {
        for (uint32_t destination = 0; destination < endpoints; destination += stride)
            append_route(expected, network, table, source, destination);
    }
    const char *found = browser_text(
        "(routes => { const ends = routes.endpoints.filter(end => end.endpoint %% %u === 0);"
        "return ends.flatMap(a => ends.map(b => routes.follow(a, b))).map(route =>"
        "route.hops.map(({channel: c, vc}) => `${c.fromPort}>${c.to.name}:${c.toPort}/${vc} `)"
        ".join('') + (route.problem || 'arrives') + '\\n').join(''); })(diagrams[0].finder.routes)",
        stride);
    g_auto(GStrv) ours = g_strsplit_set(found, "\n", -1);
    g_auto(GStrv) theirs = g_strsplit_set(expected->str, "\n", -1);
    for (size_t i = 0; ours[i] || theirs[i]; i++)
        g_assert_cmpstr(ours[i], ==, theirs[i]);
    return found;
}

static const char *assert_routes_of_files(void)
{
    weft_network *network = open_network(scratch_path("out/network.json"));
    weft_table *table;
    assert_ok(weft_table_open(network, scratch_path("out/routes.csv"), NULL, &table, &error));
    const char *routes = assert_same_routes(network, table, 1);
    weft_table_destroy(table);
    weft_network_destroy(network);
    return routes;
}

static void test_clicks(void)
{
    OPEN_BUILT(0, source_path("examples/two_tier.weft"));
    click_endpoint(0, 1);
    click_endpoint(0, 22);
    g_assert_cmpuint(assert_shows_path(0, "gpu[0,1]", "gpu[5,2]"), ==, 4);
    g_assert_cmpint(browser_number("document.querySelectorAll('.line[data-paint]').length"), ==, 4);
    assert_contains(browser_text("document.querySelector('.shape[data-paint=mark2]').textContent"),
                    "gpu[0,1]");
    browser_click(browser_find("document.querySelector('[name=swap]')"));
    assert_shows_path(0, "gpu[5,2]", "gpu[0,1]");
    click_endpoint(0, 4);
    click_endpoint(0, 5);
    g_assert_cmpuint(assert_shows_path(0, "gpu[1,0]", "gpu[1,1]"), ==, 2);
    assert_routes_of_files();
}

void type_into(const char *name, const char *text)
{
    browser_click(browser_find("document.querySelector('[name=%s]')", name));
    browser_send("Input.insertText", "{ss}", "text", text);
}

static void test_vc_changes_and_typed_names(void)
{
    OPEN_BUILT(0, "torus(5, 6)", "--vcs", "3");
    assert_contains(assert_routes_of_files(), "/1 ");
    type_into("from", "n[4, 5]");
    type_into("to", "7");
    assert_shows_path(0, "n[4,5]", "n[1,1]");
    type_into("to", "77");
    assert_contains(browser_text("document.querySelector('.route').textContent"), "No endpoint");

    browser_click(browser_find("document.querySelector('[name=clear]')"));
    type_into("from", "N[4,5");
    type_into("to", "[2,");
    assert_contains(text_of(".route"), "6 endpoints match");
    browser_key("Enter");
    assert_shows_path(0, "n[4,5]", "n[2,0]");
    /* A link to a section changes the address, which is where the route is kept. */
    browser_click(browser_find("document.querySelector('nav a')"));
    browser_value("new Promise(done => setTimeout(() => done(0), 0))");
    browser_reload();
    assert_shows_path(0, "n[4,5]", "n[2,0]");
    g_assert_cmpint(count_of("[data-view=route][aria-pressed=true]"), ==, 1);
}

static void test_adaptive_and_damaged(void)
{
    OPEN_BUILT(0, "torus(4, 4)", "--route", "adaptive");
    assert_routes_of_files();
    click_endpoint(0, 0);
    click_endpoint(0, 10);
    assert_shows_path(0, "n[0,0]", "n[2,2]");
    assert_contains(browser_text("document.querySelector('.route').textContent"), "is adaptive");

    OPEN_BUILT(0, "torus(5, 5)", "--fail-links", "4", "--fail", "n[2,2]", "--seed", "7");
    assert_contains(assert_routes_of_files(), "n[2,2] has failed");
    click_endpoint(0, 6);
    click_endpoint(0, 18);
    assert_shows_path(0, "n[1,1]", "n[3,3]");

    OPEN_BUILT(0, "mdce(2)");
    assert_routes_of_files();
}

/* Ports 1 and 2 of a host go to s[0] and s[1], whose port 1 joins them. An address is port 1's. */
static void test_exceptions_and_lost_routes(void)
{
    const char *design =
        scratch_file("dual.weft", "network dual() {\n switch s[2]\n host h[5]\n"
                                  " s[0] -- s[1]\n"
                                  " for i in 0..<5, j in 0..<2 { h[i] -- s[j] }\n}");
    g_assert_cmpint(WEFT("export", design, "--format", "ibnetdiscover", "-o", "f.txt").status, ==,
                    0);
    scratch_file("t.csv", "router,in_port,in_vc,first,last,stride,out_port,out_vc,escape\n"
                          "h[0],*,*,1,4,1,1,*,0\nh[1],*,*,0,4,1,2,*,0\nh[2],*,*,0,4,1,2,1,0\n"
                          "h[3],*,*,0,4,1,2,1,0\n"
                          "s[0],*,*,0,0,1,2,*,0\ns[0],*,*,1,1,1,4,*,0\ns[0],*,*,2,2,1,1,*,0\n"
                          "s[0],*,*,4,4,1,6,*,0\ns[0],*,1,4,4,1,6,2,0\n"
                          "s[1],*,*,0,4,1,1,*,0\ns[1],3,*,0,0,1,2,*,0\ns[1],*,1,0,0,1,1,2,0\n"
                          "s[1],4,*,0,0,1,1,3,0\ns[1],5,1,4,4,1,1,0,0\n");
    OPEN_BUILT(1, "f.txt", "--tables", "t.csv", "--unsafe");
    const char *routes = assert_routes_of_files();
    assert_contains(routes, "2>s[1]:3/0 2>h[0]:2/0 the route ends at port 2 of h[0]");
    assert_contains(routes, "2>s[1]:4/1 1>s[0]:1/3 2>h[0]:1/3 arrives");
    assert_contains(routes, "ends at port 1 of h[2]");
    assert_contains(routes, "loops through");
    assert_contains(routes, "s[0] has no route to h[3]");
    type_into("from", "h[1]");
    type_into("to", "h[0]");
    assert_contains(browser_text("document.querySelector('.route').textContent"),
                    "does not arrive: the route ends at port 2");
}

static void assert_clicks_and_sample(const char *name, uint32_t from, uint32_t to, uint32_t stride)
{
    weft_network *network = open_network(name);
    weft_table *table;
    assert_ok(weft_route(network, NULL, &table, &error));
    click_endpoint(0, from);
    click_endpoint(0, to);
    assert_shows_path(0, weft_vertex_name(network, weft_endpoint_vertex(network, from)),
                      weft_vertex_name(network, weft_endpoint_vertex(network, to)));
    assert_same_routes(network, table, stride);
    weft_table_destroy(table);
    weft_network_destroy(network);
}

static void test_folded_hosts(void)
{
    OPEN_BUILT(0, "fat_tree(12)", "--trials", "1", "--failures", "1%");
    g_assert_cmpint(number_at(file_json(scratch_path("out/report.json")), "diagram.folded"), >, 0);
    assert_clicks_and_sample("fat_tree(12)", 3, 430, 5);
}

static void test_fabric(void)
{
    const char *path = sample_path("infiniband/ndr-40-switches.out");
    if (!path)
        return;
    OPEN_BUILT(0, path, "--trials", "1", "--failures", "1%");
    assert_clicks_and_sample(path, 3, 500, 7);
}

static const char *two_level_tree(int leaves, int hosts)
{
    g_autofree char *text = g_strdup_printf(
        "network tree(n: int = %d, k: int = %d) {\n switch top\n switch leaf[n]\n host h[n, k]\n"
        " for l in 0..<n { leaf[l] -- top }\n for l in 0..<n, j in 0..<k { h[l, j] -- leaf[l] }\n}",
        leaves, hosts);
    return scratch_file("tree.weft", text);
}

/* 1,001 routers and 16,000 endpoints are just over the limit. */
static void test_subset_of_a_large_table(void)
{
    const char *tree = two_level_tree(1000, 16);
    OPEN_BUILT(0, "tree.weft", "--trials", "1", "--failures", "1%");
    assert_contains(browser_text("document.querySelector('.diagram > .warning').textContent"),
                    "only 8,000 of the 16,000 endpoints");
    type_into("from", "1");
    type_into("to", "17");
    assert_contains(
        browser_text("document.querySelector('.route').textContent"),
        "not in this page. This command shows it:weft path tree.weft 'h[0,1]' 'h[1,1]'");
    weft_network *network = open_network(tree);
    weft_table *table;
    assert_ok(weft_table_open(network, scratch_path("out/routes.csv"), NULL, &table, &error));
    assert_same_routes(network, table, 802);
    weft_table_destroy(table);
    weft_network_destroy(network);
}

static void test_too_large_for_routes(void)
{
    two_level_tree(50, 3000);
    OPEN_BUILT(0, "tree.weft");
    assert_contains(browser_text("document.querySelector('.diagram').innerText"),
                    "too large for its routes");
    g_assert_cmpstr(browser_text("document.querySelector('.diagram > .command').textContent"), ==,
                    "weft path tree.weft FROM TO");
    g_assert_cmpuint(strlen(file_text(scratch_path("out/report.html"))), <, 3000000);
    browser_click(browser_find("document.querySelector('.busiest button')"));
    assert_contains(text_of(".pins span"), "top:");
}

void add_route_tests(void)
{
    g_test_add_func("/page/routes/clicks", test_clicks);
    g_test_add_func("/page/routes/vcs", test_vc_changes_and_typed_names);
    g_test_add_func("/page/routes/adaptive-and-damaged", test_adaptive_and_damaged);
    g_test_add_func("/page/routes/exceptions", test_exceptions_and_lost_routes);
    g_test_add_func("/page/routes/folded", test_folded_hosts);
    g_test_add_func("/page/routes/fabric", test_fabric);
    g_test_add_func("/page/routes/subset", test_subset_of_a_large_table);
    g_test_add_func("/page/routes/none", test_too_large_for_routes);
}
