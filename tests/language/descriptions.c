/* What descriptions mean. */
#include "language/language.h"
#include "tests/support/support.h"

/* Each is a condition that must hold, and whose opposite must not. */
static const char *const facts[] = {
    "1 + 2 * 3 == 7 && 2 ** 3 ** 2 == 512 && -2 ** 2 == -4",
    "-7 % 3 == 2 && -7 / 3 == -3 && -7 % -3 == 2 && 7 / -3 == -2",
    "6 & 3 == 2 && 6 ^ 3 == 5 && 6 | 3 == 7 && 1 << 4 == 16 && -8 >> 1 == -4",
    "0xff == 255 && 0b101 == 5 && 1_000 == 1000 && 1e3 == 1000",
    "len(0..<2 + 3) == 5 && (2..<5) == [2, 3, 4] && len(5..<2) == 0",
    "[4, 5, 6][1..<3] == [5, 6] && [[1, 2], [3, 4]][1, 0] == 3 && [1] != [1, 2]",
    "[a * b for a in 1..<4, b in [1, 10] if a != 2] == [1, 10, 3, 30]",
    "[[i, i] for i in 0..<2] == [[0, 0], [1, 1]]",
    "grid([2, 2]) == [[0, 0], [0, 1], [1, 0], [1, 1]]",
    "with(fill(0, 3), 1, 9) == [0, 9, 0] && concat([1], 2, 3..<5) == reverse([4, 3, 2, 1])",
    "min([3, 1], 2) == 1 && max(3, 4) == 4 && sum(0..<5) == 10 && product([]) == 1",
    "flatten([1, 2], [3, 4]) == 6 && unflatten(6, [3, 4]) == [1, 2]",
    "first([0, 0, 7]) == 2 && first([0]) == 1 && any([0, 1]) && !all([0, 1])",
    "abs(-3) == 3 && bit(5, 2) == 1 && log2(1023) == 9 && floor(sqrt(17)) + ceil(0.5) == 5",
    "(true || 1 / 0) && !(false && 1 / 0) && (not 1 == 2 ? 1 : 1 / 0)",
    "1 GB/s == 8 Gb/s && 100Mb/s == 0.1 Gbps && 2 us == 2000 ns && 50 cm + 1 m == 1.5 m",
    "5 ns * (30 m / 1 m) == 150 ns && 1 kW / 4 > 249 W",
};

static weft_status compile_requirement(const char *condition, weft_error *error)
{
    g_autofree char *text = g_strdup_printf("network t { node n\n require %s }", condition);
    g_autoptr(weft_network) network = NULL;
    return language_compile_file("t.weft", text, NULL, NULL, NULL, &network, error);
}

static void test_expressions(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
        g_autofree char *opposite = g_strdup_printf("!(%s)", facts[i]);
        assert_ok(compile_requirement(facts[i], &error));
        assert_fails(compile_requirement(opposite, &error), WEFT_INVALID, "is not met");
    }
}

static weft_network *open_with(const char *name, const char *first, const char *second)
{
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.parameters = (const char *[]){first, second, NULL};
    weft_network *network;
    assert_ok(weft_network_open(name, &options, &network, &error));
    return network;
}

static void test_examples(void)
{
    g_autoptr(weft_network) grid =
        open_with(source_path("examples/grid_of.weft"), "shape=3,4", NULL);
    g_assert_cmpuint(grid->counts.channels, ==, 2 * (2 * 4 + 3 * 3));
    g_autoptr(weft_network) banyan = open_network(source_path("examples/banyan.weft"));
    g_assert_cmpuint(banyan->counts.channels, ==, 2 * 3 * 8);
    g_autoptr(weft_network) tapered =
        open_with(source_path("examples/tapered.weft"), "down=[16, 8, 4]", "up=[8, 2]");
    g_assert_cmpuint(tapered->counts.hosts, ==, 512);
    g_assert_cmpuint(tapered->counts.switches, ==, 32 + 4 * 8 + 16);

    g_autoptr(weft_network) cluster = open_network(source_path("examples/cluster.weft"));
    uint32_t leaf = vertex_named(cluster, "leaf[3]");
    const struct channel *up = &cluster->channels[channel_from_port(cluster, leaf, 37)];
    g_assert_cmpstr(weft_vertex_name(cluster, up->to), ==, "spine[1]");
    g_assert_cmpstr(cluster->cables[up->cable].medium, ==, "photonic");
    g_assert_cmpfloat(cluster->cables[up->cable].length_m, ==, 30);
    g_assert_cmpfloat(cluster->models[cluster->vertices[leaf].model].price, ==, 24000);
    g_assert_cmpuint(weft_vertex_endpoint(cluster, vertex_named(cluster, "gpu[1,2]")), ==, 34);
}

static void test_ragged_arrays_and_ports(void)
{
    g_autoptr(weft_network) network = compile_network(
        "cable wire { latency = 1 us }\n"
        "network t {\n"
        "  if true { node n[i in 1..<4, i] { port a[i], b, position = [i, 0.5] } }\n"
        "  n[3, 2].b -> n[2, 0].a[1] : wire { length = 2 m }\n"
        "  n[3, 2] -- n[1, 0].port[9]\n"
        "}");
    g_assert_cmpuint(network->vertex_count, ==, 6);
    g_assert_cmpuint(vertex_named(network, "n[3,2]"), ==, 5);
    const struct channel *named = &network->channels[channel_from_port(network, 5, 4)];
    g_assert_cmpuint(named->to, ==, 1);
    g_assert_cmpuint(named->to_port, ==, 2);
    g_assert_cmpfloat(network->cables[named->cable].latency_ns, ==, 1000);
    g_assert_cmpfloat(network->cables[named->cable].length_m, ==, 2);
    g_assert_cmpuint(network->channels[channel_from_port(network, 5, 5)].to_port, ==, 9);
    g_assert_cmpfloat(network->positions[5].x, ==, 3);
}

/* The stored sources must do without the files, and must win over the built-in families. */
static void test_composition_is_stored(void)
{
    const char *part = scratch_file("part.weft", "fn twice(x) = 2 * x\n"
                                                 "network pod(k: int) { use ring(twice(k)) }");
    const char *top = scratch_file("top.weft", "import \"./part.weft\"\n"
                                               "network top(k = 1, wire: length = 1 m) {\n"
                                               "  use pod[i in 0..<2] = pod(k + i)\n"
                                               "  pod[0].n[0] -- pod[1].n[pod[1].k]\n"
                                               "}");
    g_autoptr(weft_network) network = open_with(top, "k=2", "wire=10 cm");
    g_assert_cmpuint(network->vertex_count, ==, 4 + 6);
    g_assert_cmpuint(out_degree(network, vertex_named(network, "pod[1].n[3]")), ==, 3);
    g_assert_cmpint(remove(part), ==, 0);

    struct description stored = *language_description(network);
    g_assert_cmpstr(stored.arguments, ==, "k = 2, wire = 0.1 m");
    g_assert_cmpuint(stored.source_count, ==, 4);
    struct description_source sources[4];
    memcpy(sources, stored.sources, sizeof sources);
    g_assert_cmpstr(sources[1].name, ==, "part.weft");
    g_assert_cmpstr(sources[2].name, ==, "<ring>");
    sources[2].text = "network ring(k) { node n[k + 1] }";
    stored.sources = sources;
    g_autoptr(weft_network) again = NULL;
    assert_ok(language_compile_stored(&stored, "again", NULL, NULL, &again, &error));
    g_assert_cmpuint(again->vertex_count, ==, 5 + 7);
}

static void test_own_names_come_first(void)
{
    g_autoptr(weft_network) network =
        compile_network("network mesh(k) { host host[k]; switch switch\n"
                        "  for node in 0..<k { host[node] -- switch } }\n"
                        "network t { fn len(x) = 3; let min = min(len([]), 9); use mesh(min) }");
    g_assert_cmpuint(network->counts.hosts, ==, 3);
}

static void test_text_as_people_save_it(void)
{
    g_autoptr(weft_network) network =
        compile_network("\xef\xbb\xbf"
                        "cable c { bandwidth = 25\u00a0Gb/s, };\r\n"
                        "network t(k: int = 2,)\r\n{\r\n"
                        "\trequire k > 0, \u201cpositive\u201d;\r\n"
                        "\tnode\u00a0n[k,];\r\n\tn[0]--n[1]:c; # fin\r\n}");
    g_assert_cmpfloat(channel_gbps(network, 0), ==, 25);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/descriptions/expressions", test_expressions);
    g_test_add_func("/descriptions/examples", test_examples);
    g_test_add_func("/descriptions/ragged-arrays-and-ports", test_ragged_arrays_and_ports);
    g_test_add_func("/descriptions/composition-is-stored", test_composition_is_stored);
    g_test_add_func("/descriptions/own-names-come-first", test_own_names_come_first);
    g_test_add_func("/descriptions/text-as-people-save-it", test_text_as_people_save_it);
    return g_test_run();
}
