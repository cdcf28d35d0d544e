/* Which technology a network has, which of its bandwidths were stated, and that both are kept. */
#include "tests/support/support.h"

#define PAIR(cable) "network t() { node n[2]  n[0] -- n[1] " cable " }\n"

static const char *technology_of(const char *network)
{
    return string_at(WEFT_JSON(0, "analyze", network, "--only", "counts"), "technology");
}

static void test_descriptions(void)
{
    static const struct {
        const char *text;
        weft_technology technology;
    } cases[] = {
        {PAIR(""), WEFT_IDEAL},
        {PAIR("{ bandwidth = 1 Tb/s, latency = 1 us }"), WEFT_IDEAL},
        {"cable spare { length = 30 m }\n" PAIR(""), WEFT_IDEAL},
        {PAIR("{ length = 0 m }"), WEFT_CHIP},
        {PAIR("{ length = 99 mm }"), WEFT_CHIP},
        {PAIR("{ length = 100 mm }"), WEFT_CLUSTER},
        {PAIR("{ length = 10 cm }"), WEFT_CLUSTER},
        {PAIR("{ length = 1 mm }  n[0] -- n[1] { length = 1 m }"), WEFT_CLUSTER},
        {"technology = chip\n" PAIR("{ length = 30 m }"), WEFT_CHIP},
        {PAIR("") "technology = Cluster", WEFT_CLUSTER},
        {"technology = chip\n" PAIR("technology = \"ideal\""), WEFT_IDEAL},
        {"network t(k: string = \"chip\") { technology = k  use ring(3) }", WEFT_CHIP},
        {"network t() { if 1 > 0 { technology = cluster }  use ring(3) }", WEFT_CLUSTER},
        {"network t() { node technology[2]  technology[0] -- technology[1] }", WEFT_IDEAL},
        {PAIR("technology = chip") "network u() { use t() }", WEFT_CHIP},
        {PAIR("technology = chip") "network u() { technology = ideal  use t() }", WEFT_IDEAL},
        {PAIR("technology = chip") "network u() { use d[2] = t() }", WEFT_CHIP},
        {PAIR("technology = chip") "network u() { use d[2] = t()  d[0].n[0] -- d[1].n[0] { length "
                                   "= 2 m } }",
         WEFT_CLUSTER},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(weft_network) network = compile_network(cases[i].text);
        if (weft_network_technology(network) != cases[i].technology)
            g_error("the wrong technology for %s", cases[i].text);
    }
}

static void test_mistakes(void)
{
    static const char *const cases[][2] = {
        {PAIR("technology = chop"), "cluster"},
        {PAIR("technology = 3"), "ideal, chip or cluster"},
        {PAIR("technology = chip  technology = chip"), "given twice"},
        {PAIR("for i in 0..<2 { technology = chip }"), "outside loops"},
        {PAIR("technology = chip") "network c() { technology = cluster  node n }\n"
                                   "network u() { use a = t()  use b = c() }",
         "different technologies"},
        {"network t() { use ring(3) : 4 }", "a cable"},
        {"cable c {}  network t() { use ring(3) : c { cable = c } }", "given twice"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_exits(WEFT("export", scratch_file("t.weft", cases[i][0])), 2, cases[i][1]);
    assert_exits(WEFT("analyze", "ring(3)", "--technology", "rack"), 2, "cluster");
}

static void test_files(void)
{
    assert_exits(WEFT("export", "fat_tree(4)", "--format", "ibnetdiscover", "-o", "f.net"), 0, "");
    g_assert_cmpstr(technology_of("f.net"), ==, "cluster");
    g_assert_cmpstr(technology_of(scratch_file("a.csv", "from,to,length_m\na,b,3\n")), ==,
                    "cluster");
    g_assert_cmpstr(technology_of(scratch_file("b.csv", "from,to,length_m\na,b,0.002\n")), ==,
                    "chip");
    json_t *overruled = WEFT_JSON(0, "analyze", "f.net", "--only=counts", "--technology=ideal");
    g_assert_cmpstr(string_at(overruled, "technology"), ==, "ideal");
}

static void test_results_say_so(void)
{
    static const char *const calls[][6] = {
        {"analyze", "ring(3)"},
        {"build", "ring(3)", "-o", "built"},
        {"gates", "ring(3)"},
        {"rtl", "ring(3)", "-o", "rtl"},
        {"simulate", "ring(3)", "--load=0.1"},
        {"collective", "barrier", "ring(3)"},
        {"multicast", "ring(3)", "--source=0", "--broadcast"},
        {"multicast", "ring(3)", "--source=0", "--broadcast", "--scheme=all"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        const char *words[9] = {g_getenv("WEFT_PROGRAM")};
        size_t count = 1;
        for (const char *const *word = calls[i]; *word; word++)
            words[count++] = *word;
        words[count++] = "--technology=chip";
        assert_contains(run_program(words).out, "Technology       chip");
        words[count] = "--json";
        g_assert_cmpstr(string_at(outcome_json(run_program(words), 0), "technology"), ==, "chip");
    }
}

static void test_sweeps_say_so(void)
{
    scratch_file("a.csv", "network,load,cycles\nring(3),0.1,99\n");
    scratch_file("b.csv", "network,load,cycles,technology\nring(3),0.1,99,chip\n");
    WEFT_JSON(0, "sweep", "a.csv", "-o", "a.out.csv");
    WEFT_JSON(0, "sweep", "b.csv", "-o", "b.out.csv");
    assert_contains(file_text(scratch_path("a.out.csv")), ",technology\n");
    assert_contains(file_text(scratch_path("a.out.csv")), ",ideal\n");
    assert_contains(file_text(scratch_path("b.out.csv")), ",measured_technology\n");
    assert_contains(file_text(scratch_path("b.out.csv")), ",chip\n");
}

static const char mixed[] = "cable plain { price = 1 }\ncable said { bandwidth = 100 Gb/s }\n"
                            "network t(k = 4) { node n[k]  n[0] -- n[1]  n[1] -- n[2] : plain\n"
                            "n[2] -- n[3] : said }";

/* A port carries 256 Gb/s, and so do the four channels whose bandwidth nobody stated. */
static void assert_only_one_link_is_stated(const char *network)
{
    const char *channels =
        WEFT("simulate", network, "--flit-bits=128", "--clock=2GHz", "--load=0.01", "--channels=-")
            .out;
    assert_contains(channels, "n[0],1,n[1],1,256,");
    assert_contains(channels, "n[1],2,n[2],1,256,");
    assert_contains(channels, "n[2],2,n[3],1,100,");
}

static void test_json_keeps_both(void)
{
    assert_only_one_link_is_stated(scratch_file("t.weft", mixed));
    assert_exits(WEFT("export", "t.weft", "--technology", "chip", "-o", "chip.json"), 0, "");
    assert_only_one_link_is_stated("chip.json");
    g_assert_cmpstr(technology_of("chip.json"), ==, "chip");
    g_assert_cmpstr(string_at(WEFT_JSON(0, "gates", "chip.json", "-Dk=4"), "technology"), ==,
                    "chip");
    assert_exits(WEFT("export", "chip.json", "--fail", "n[0]", "-o", "damaged.json"), 0, "");
    g_assert_cmpstr(technology_of("damaged.json"), ==, "chip");
    g_autoptr(weft_network) design = open_network("crossbar(2)"), fabric = NULL;
    assert_ok(weft_network_as_fabric(design, NULL, &fabric, &error));
    g_assert_cmpint(weft_network_technology(fabric), ==, WEFT_IDEAL);
}

/* Release 0.1 wrote neither key. */
static void test_json_without_the_keys(void)
{
    g_autoptr(GRegex) keys =
        g_regex_new(", \"gbps_stated\": \\w+|\"technology\": \"\\w+\",", 0, 0, NULL);
    const char *now = WEFT("export", scratch_file("t.weft", mixed)).out;
    g_autofree char *old = g_regex_replace_literal(keys, now, -1, 0, "", 0, NULL);
    g_assert_null(strstr(old, "stated"));
    assert_only_one_link_is_stated(scratch_file("old.json", old));
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "gates", "old.json", "-Dk=4"), "flit_bits"), ==, 64);
    g_assert_cmpstr(technology_of(source_path("tests/stored/0.1/network.json")), ==, "cluster");
}

static void test_link_gbps(void)
{
    json_t *ring = WEFT_JSON(0, "analyze", "ring(8)", "--link-gbps", "25", "--fail-links", "1");
    g_assert_cmpfloat(number_at(ring, "bisection.upper_gbps"), ==, 25);
    json_t *both = WEFT_JSON(0, "compare", "ring(8)", "mesh(4, 4)", "--link-gbps", "400");
    g_assert_cmpfloat(number_at(both, "networks.0.bisection.upper_gbps"), ==, 2 * 400);
    g_assert_cmpfloat(number_at(both, "networks.1.bisection.upper_gbps"), ==, 4 * 400);
    WEFT_JSON(0, "build", "ring(8)", "--link-gbps", "400", "-o", "out");
    json_t *saved = WEFT_JSON(0, "analyze", "out/network.json", "--only", "bisection");
    g_assert_cmpfloat(number_at(saved, "bisection.upper_gbps"), ==, 2 * 400);
    assert_exits(WEFT("analyze", "ring(8)", "--link-gbps", "0"), 2, "--link-gbps");
}

static void test_cable_of_a_copy(void)
{
    g_autoptr(weft_network) network = compile_network(
        "cable a { bandwidth = 1 Gb/s, length = 1 mm }\ncable b { bandwidth = 2 Gb/s }\n"
        "network row() { node n[4]  n[0] -- n[1]  n[1] -- n[2] : b  n[2] -- n[3] { price = 5 } }\n"
        "network two() { use x = row()  use y = mesh(2) { cable = b } }\n"
        "network t() { use p = two() : a  use mesh(2) : b  p.x.n[0] -- n[0] }");
    static const struct {
        const char *from;
        unsigned port;
        double gbps;
    } links[] = {{"p.x.n[0]", 1, 1}, {"p.x.n[1]", 2, 2}, {"p.x.n[3]", 1, 1},
                 {"p.y.n[0]", 1, 2}, {"n[0]", 1, 2},     {"p.x.n[0]", 2, 100}};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        uint32_t c =
            channel_from_port(network, vertex_named(network, links[i].from), links[i].port);
        g_assert_cmpfloat(channel_gbps(network, c), ==, links[i].gbps);
    }
    g_assert_cmpint(weft_network_technology(network), ==, WEFT_CHIP);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/technology/descriptions", test_descriptions);
    g_test_add_func("/technology/mistakes", test_mistakes);
    g_test_add_func("/technology/files", test_files);
    g_test_add_func("/technology/results-say-so", test_results_say_so);
    g_test_add_func("/technology/sweeps-say-so", test_sweeps_say_so);
    g_test_add_func("/technology/json-keeps-both", test_json_keeps_both);
    g_test_add_func("/technology/json-without-the-keys", test_json_without_the_keys);
    g_test_add_func("/technology/link-gbps", test_link_gbps);
    g_test_add_func("/technology/cable-of-a-copy", test_cable_of_a_copy);
    return g_test_run();
}
