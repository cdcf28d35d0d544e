/* The public builder, against the same networks from files and descriptions. */
#include "base/limits.h"
#include "base/random.h"
#include "network/grid.h"
#include "tests/support/support.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(weft_builder, weft_builder_destroy)

static weft_builder *start(const char *name, const char *technology)
{
    weft_builder *builder;
    assert_ok(
        weft_builder_create(&(weft_builder_options){NULL, name, technology}, &builder, &error));
    return builder;
}

static weft_network *finish(weft_builder *builder)
{
    weft_network *network;
    assert_ok(weft_builder_finish(builder, &network, &error));
    return network;
}

static char *written(const weft_network *network, const char *format)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(weft_network_write(network, &(weft_write_options){.format = format}, stream, &error));
    fclose(stream);
    return text;
}

static void assert_same(const weft_network *a, const weft_network *b)
{
    g_autofree char *first = written(a, "json"), *second = written(b, "json");
    g_assert_cmpstr(first, ==, second);
}

static void assert_survives_json(const weft_network *network)
{
    g_autofree char *text = written(network, "json");
    g_autoptr(weft_network) again = open_network(scratch_file("again.json", text));
    assert_same(network, again);
}

static void test_same_as_edge_list(void)
{
    struct random random = {7};
    g_autoptr(weft_builder) builder = start("g.edges", NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    for (uint32_t v = 0; v < 30; v++) {
        g_autofree char *name = g_strdup_printf("n%u", v);
        assert_ok(weft_builder_add_vertex(builder, &(weft_vertex){name, WEFT_NODE}, NULL, &error));
        g_assert_cmpuint(weft_builder_find(builder, name), ==, v);
    }
    for (uint32_t i = 0; i < 80; i++) {
        weft_link link = {i % 30, (i + 1 + random_next(&random) % 29) % 30};
        g_string_append_printf(list, "n%u n%u\n", link.from, link.to);
        assert_ok(weft_builder_add_link(builder, &link, &error));
    }
    g_autoptr(weft_network) built = finish(builder);
    g_autoptr(weft_network) read = open_network(scratch_file("g.edges", list->str));
    assert_same(built, read);
    g_assert_cmpint(weft_compare_names("n2", "n10"), <, 0);
    g_assert_cmpint(weft_compare_names("-1", "10"), >, 0);
}

static void test_same_as_cable_list(void)
{
    g_autoptr(weft_builder) builder = start("g.csv", NULL);
    for (const char *const *name = (const char *[]){"a", "b", "c", NULL}; *name; name++)
        assert_ok(weft_builder_add_vertex(builder, &(weft_vertex){*name, WEFT_NODE}, NULL, &error));
    weft_cable cable = WEFT_CABLE_INIT;
    cable.gbps = 25;
    cable.length_m = 3;
    const weft_link links[] = {{0, 1, .cable = &cable}, {0, 2, 1, 4, .cable = &cable}, {1, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        assert_ok(weft_builder_add_link(builder, &links[i], &error));
    g_autoptr(weft_network) built = finish(builder);
    g_autoptr(weft_network) read = open_network(scratch_file(
        "g.csv", "from,from_port,to,to_port,gbps,length_m\na,,b,,25,3\na,1,c,4,25,3\nb,,c,,,\n"));
    assert_same(built, read);
    g_assert_cmpint(weft_network_technology(built), ==, WEFT_CLUSTER);
}

static weft_network *rebuild(const weft_network *network)
{
    g_autoptr(weft_builder) builder = start(
        weft_network_name(network), weft_technology_info(weft_network_technology(network)).name);
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        weft_vertex vertex = weft_network_vertex(network, v);
        assert_ok(weft_builder_add_vertex(builder, &vertex, NULL, &error));
    }
    for (uint32_t c = 0; c < network->channel_count; c++) {
        weft_channel ends = weft_network_channel(network, c);
        weft_cable cable = weft_channel_cable(network, c);
        weft_link link = {
            ends.from, ends.to, ends.from_port, ends.to_port, weft_channel_is_one_way(network, c),
            &cable};
        if (link.one_way || c < weft_channel_reverse(network, c))
            assert_ok(weft_builder_add_link(builder, &link, &error));
    }
    return finish(builder);
}

static void test_grid_is_recognised(void)
{
    g_autoptr(weft_network) torus = open_network("torus(4, 5)");
    g_autoptr(weft_network) built = rebuild(torus);
    g_auto(pool) memory = {0};
    struct grid grid;
    assert_ok(grid_recognise(built, &memory, &grid, &error));
    g_assert_cmpuint(grid.rank, ==, 2);
    g_assert_cmpuint(grid.sides[0].length * grid.sides[1].length, ==, 20);
    g_assert_true(grid.two_way && grid.sides[0].wraps && grid.sides[1].wraps);
    assert_survives_json(built);
}

static void test_everything_is_kept(void)
{
    g_autoptr(weft_builder) builder = start("\"all\"", "chip");
    const weft_vertex vertices[] = {
        {"s\xc3\xa9", WEFT_SWITCH, .array = "s", 2, (int32_t[]){-1, 7}, true, 0.1, -2},
        {"h", WEFT_HOST, .array = "alone"},
        {"manager", WEFT_HOST, .service = true},
        {"dead", WEFT_NODE, .failed = true},
    };
    const weft_cable cable = {"fibre", "optical", 400, 30, 0, 99.5, 7, 20, 1.25, 8};
    const weft_link links[] = {{0, 1, 5, 2, .cable = &cable}, {0, 2, .one_way = true}, {0, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(vertices); i++)
        assert_ok(weft_builder_add_vertex(builder, &vertices[i], NULL, &error));
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        assert_ok(weft_builder_add_link(builder, &links[i], &error));
    g_autoptr(weft_network) built = finish(builder);
    assert_survives_json(built);
    g_assert_cmpint(weft_network_technology(built), ==, WEFT_CHIP);
    g_assert_cmpuint(built->counts.channels, ==, 3);

    weft_vertex first = weft_network_vertex(built, 0);
    g_assert_cmpstr(first.array, ==, "s");
    g_assert_cmpmem(first.indices, first.rank * sizeof(int32_t), vertices[0].indices, 8);
    g_assert_true(first.has_position && first.x == 0.1 && first.y == -2 && !first.failed);
    g_assert_false(weft_network_vertex(built, 1).has_position);
    g_assert_true(weft_network_vertex(built, 2).service);
    g_assert_null(weft_network_vertex(built, 2).array);
    g_assert_true(weft_network_vertex(built, 3).failed);

    weft_cable kept = weft_channel_cable(built, 0);
    g_assert_cmpstr(kept.name, ==, "fibre");
    g_assert_cmpstr(kept.medium, ==, "optical");
    g_assert_true(kept.gbps == 400 && kept.length_m == 30 && kept.latency_ns == 0 &&
                  kept.price == 99.5 && kept.watts == 7 && kept.conversion_ns == 20 &&
                  kept.pj_per_bit == 1.25 && kept.lanes == 8);
    g_assert_true(weft_channel_cable(built, 1).gbps == WEFT_NOT_GIVEN);
    g_assert_cmpuint(weft_channel_reverse(built, 0), ==, 2);
    g_assert_cmpuint(weft_channel_reverse(built, 1), ==, WEFT_NONE);
}

static weft_builder *start_pair(void)
{
    weft_builder *builder = start(NULL, NULL);
    weft_vertex a = {"a", WEFT_NODE, .array = "n", 1, (int32_t[]){0}};
    assert_ok(weft_builder_add_vertex(builder, &a, NULL, &error));
    assert_ok(weft_builder_add_vertex(builder, &(weft_vertex){"b", WEFT_NODE}, NULL, &error));
    assert_ok(weft_builder_add_link(builder, &(weft_link){0, 1, 1, 1}, &error));
    return builder;
}

static void test_bad_input_changes_nothing(void)
{
    g_autoptr(weft_builder) builder = start_pair(), untouched = start_pair();
    const struct {
        weft_vertex vertex;
        const char *cause;
    } vertices[] = {
        {{NULL}, "needs a name"},
        {{"a", .array = "other"}, "already a vertex named 'a'"},
        {{"\xff"}, "not UTF-8"},
        {{"x\ny"}, "control character"},
        {{"x", 3}, "a switch, a host or a node"},
        {{"x", .service = true, .array = "other"}, "not a host"},
        {{"x", .has_position = true, .x = NAN}, "must be finite"},
        {{"x", .rank = 1, (int32_t[]){1}}, "array of 'x' needs a name"},
        {{"x", .array = "n", 1}, "as many indices"},
        {{"x", .array = "n", 1, (int32_t[]){0}}, "same indices"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(vertices); i++)
        assert_fails(weft_builder_add_vertex(builder, &vertices[i].vertex, NULL, &error),
                     WEFT_INVALID, vertices[i].cause);
    const struct {
        weft_link link;
        const char *cause;
    } links[] = {
        {{0, 2, 9}, "vertex 2"},
        {{0, 1, 9, 65535}, "at most 65534"},
        {{0, 1, .cable = &(weft_cable){.gbps = 0}}, "bandwidth must be between"},
        {{0, 1, .cable = &(weft_cable){.gbps = NAN}}, "gbps must be finite"},
        {{0, 1, .cable = &(weft_cable){.gbps = 1, .length_m = -1}}, "length_m must be"},
        {{0, 1, .cable = &(weft_cable){.gbps = 1, .price = INFINITY}}, "price must be"},
        {{0, 1, .cable = &(weft_cable){.gbps = WEFT_NOT_GIVEN, .lanes = 4}}, "needs a bandwidth"},
        {{0, 1, .cable = &(weft_cable){.medium = "\xc3", .gbps = 1}}, "not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        assert_fails(weft_builder_add_link(builder, &links[i].link, &error), WEFT_INVALID,
                     links[i].cause);
    assert_ok(weft_builder_add_link(builder, &(weft_link){0, 1}, &error));
    assert_ok(weft_builder_add_link(untouched, &(weft_link){0, 1}, &error));
    g_autoptr(weft_network) built = finish(builder), expected = finish(untouched);
    assert_same(built, expected);
    assert_fails(weft_builder_add_link(builder, &(weft_link){0, 1}, &error), WEFT_INVALID,
                 "has finished");
}

static void test_bad_networks(void)
{
    weft_builder *none;
    weft_network *network;
    assert_fails(weft_builder_create(&(weft_builder_options){.technology = "chop"}, &none, &error),
                 WEFT_INVALID, "chip");
    g_autoptr(weft_builder) empty = start(NULL, NULL), clash = start_pair(), wide = start_pair();
    assert_fails(weft_builder_finish(empty, &network, &error), WEFT_INVALID, "no vertices");
    assert_ok(weft_builder_add_link(clash, &(weft_link){0, 1, 1, 2}, &error));
    assert_fails(weft_builder_finish(clash, &network, &error), WEFT_INVALID, "port 1 of a already");
    for (uint32_t i = 0, v; i <= limit_value(NULL, LIMIT_PORTS) / MAX_PORT; i++) {
        g_autofree char *name = g_strdup_printf("s%u", i);
        assert_ok(weft_builder_add_vertex(wide, &(weft_vertex){name}, &v, &error));
        assert_ok(weft_builder_add_link(wide, &(weft_link){v, 0, MAX_PORT}, &error));
    }
    assert_fails(weft_builder_finish(wide, &network, &error), WEFT_LIMIT, "ports on all vertices");
    g_assert_null(network);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/builder/same-as-edge-list", test_same_as_edge_list);
    g_test_add_func("/builder/same-as-cable-list", test_same_as_cable_list);
    g_test_add_func("/builder/grid-is-recognised", test_grid_is_recognised);
    g_test_add_func("/builder/everything-is-kept", test_everything_is_kept);
    g_test_add_func("/builder/bad-input-changes-nothing", test_bad_input_changes_nothing);
    g_test_add_func("/builder/bad-networks", test_bad_networks);
    return g_test_run();
}
