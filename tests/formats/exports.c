/* Writing networks for other programs, and reading them back. */
#include "files.h"

#include <math.h>
#include <string.h>

static const char mixed[] =
    "cable slow { bandwidth = 0.3 Gb/s, length = 2.5 m, medium = photonic, price = 7 }\n"
    "network mixed() {\n  host h[12]\n  switch s[2] { port spare, up }\n  node n[2]\n  host alone\n"
    "  for i in 0..<12 { h[i] -- s[i % 2] }\n  h[3] -- s[0] : slow\n  s[1].up -- s[0].up\n"
    "  s[0] -- s[1] : slow\n  s[1] -- s[1]\n  n[1] -> s[0]\n  s[0] -> n[0] : slow\n"
    "  n[0] -> n[1]\n}\n";

/* A star whose names are syntax in one format or another. */
static const char awkward[] =
    "from,to,from_kind,to_kind\n=1+2,hub,host,switch\n\"a \"\"b\"\" c\",hub,host,\n"
    "x\\,hub,host,\n\\N\\\\,hub,host,\n%7,hub,host,\n<b>&amp;</b>,hub,host,\n\"#1, "
    "a;b\",hub,host,\n"
    "\u00fc lid 9,hub,host,\n-- graph,hub,host,\n007,hub,host,\n";

static weft_network *through(const weft_network *network, const char *format)
{
    weft_write_options options = WEFT_WRITE_OPTIONS_INIT;
    options.format = format;
    const char *path = scratch_path("written");
    FILE *stream = fopen(path, "w");
    g_assert_nonnull(stream);
    assert_ok(weft_network_write(network, &options, stream, &error));
    fclose(stream);
    return open_network(path);
}

static void assert_same_figure(double a, double b)
{
    g_assert_true(a == b || (isnan(a) && isnan(b)));
}

static void assert_same_channel(const weft_network *a, uint32_t index, const weft_network *b)
{
    const struct channel *own = &a->channels[index];
    uint32_t other =
        channel_from_port(b, vertex_named(b, weft_vertex_name(a, own->from)), own->from_port);
    g_assert_cmpuint(other, !=, WEFT_NONE);
    const struct channel *copy = &b->channels[other];
    g_assert_cmpstr(weft_vertex_name(a, own->to), ==, weft_vertex_name(b, copy->to));
    g_assert_cmpuint(own->to_port, ==, copy->to_port);
    g_assert_cmpuint(own->one_way, ==, copy->one_way);
    assert_same_figure(a->cables[own->cable].gbps, b->cables[copy->cable].gbps);
    if (!b->fabric_nodes) /* a dump gives every link a speed */
        g_assert_cmpint(a->cables[own->cable].gbps_stated, ==, b->cables[copy->cable].gbps_stated);
    assert_same_figure(a->cables[own->cable].length_m, b->cables[copy->cable].length_m);
    assert_same_figure(a->cables[own->cable].price, b->cables[copy->cable].price);
}

static void assert_survives(const weft_network *network, const char *format)
{
    g_test_message("%s as %s", network->name, format);
    g_autoptr(weft_network) copy = through(network, format);
    g_assert_cmpmem(&network->counts, sizeof(weft_counts), &copy->counts, sizeof(weft_counts));
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        uint32_t same = names_find(&copy->names, weft_vertex_name(network, v));
        g_assert_cmpuint(same, !=, WEFT_NONE);
        g_assert_cmpuint(weft_vertex_kind(network, v), ==, weft_vertex_kind(copy, same));
        g_assert_cmpuint(weft_vertex_endpoint(network, v), ==, weft_vertex_endpoint(copy, same));
    }
    for (uint32_t c = 0; c < network->channel_count; c++)
        assert_same_channel(network, c, copy);
}

static void test_round_trips(void)
{
    const char *const names[] = {"fat_tree(4)",
                                 "torus(3, 2, hosts = 1)",
                                 scratch_file("dump", SMALL_DUMP),
                                 scratch_file("awkward.csv", awkward),
                                 scratch_file("mixed.weft", mixed),
                                 "mdce(2)"};
    const size_t fabrics = 4;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(weft_network) network = open_network(names[i]);
        assert_survives(network, "dot");
        assert_survives(network, "graphml");
        assert_survives(network, "cables");
        if (i < fabrics)
            assert_survives(network, "ibnetdiscover");
    }
    g_autoptr(weft_network) fabric = open_network(names[2]);
    g_autoptr(weft_network) again = through(fabric, "ibnetdiscover");
    g_assert_cmpstr(strstr(exported(fabric), "\"cables\""), ==,
                    strstr(exported(again), "\"cables\""));
}

static void test_plain_formats(void)
{
    g_assert_cmpstr(WEFT("export", "mesh(2, 2)", "--format", "edges").out, ==,
                    "n[0,0] n[1,0]\nn[0,0] n[0,1]\nn[0,1] n[1,1]\nn[1,0] n[1,1]\n");
    g_assert_cmpstr(WEFT("export", "mesh(2)", "--format", "booksim").out, ==,
                    "router 0 node 0 router 1\nrouter 1 node 1 router 0\n");
    g_autoptr(weft_network) star = open_network(scratch_file("awkward.csv", awkward));
    g_autoptr(weft_network) copy = through(star, "edges");
    g_assert_cmpuint(copy->vertex_count, ==, star->vertex_count);
    for (uint32_t v = 0; v < star->vertex_count; v++)
        g_assert_cmpstr(weft_vertex_name(copy, v), ==, weft_vertex_name(star, v));
    assert_contains(WEFT("export", "awkward.csv", "--format", "cables").out, "\n\"'=1+2\",1,hub,");
    const char *platform = WEFT("export", "awkward.csv", "--format", "simgrid").out;
    assert_contains(platform, "<host id=\"&lt;b&gt;&amp;amp;&lt;/b&gt;\" speed=");
    assert_contains(platform, "<route src=\"007\" dst=\"%7\" symmetrical=\"NO\"><link_ctn "
                              "id=\"007:1\"/><link_ctn id=\"hub:5\"/></route>");
}

static void test_refusals_and_warnings(void)
{
    scratch_file("dump", SMALL_DUMP);
    scratch_file("odd.csv", "from,to,gbps,from_kind,to_kind\na,s,390,host,switch\n");
    const struct {
        const char *network, *format;
        int status;
        const char *message;
    } cases[] = {
        {"mdce(2)", "edges", 2, "one-way"},
        {"mdce(2)", "booksim", 2, "one-way"},
        {"leaf_spine(2, 2, 2, links = 2)", "booksim", 2, "parallel"},
        {"ring(4)", "ibnetdiscover", 2, "hosts = 1"},
        {"crossbar(255)", "ibnetdiscover", 2, "254 ports"},
        {"leaf_spine(200, 1, 250)", "ibnetdiscover", 2, "LIDs"},
        {"odd.csv", "ibnetdiscover", 0, "390 Gb/s as 4xNDR"},
        {"odd.csv", "edges", 0, "kinds of vertex; bandwidths"},
        {"odd.csv", "booksim", 0, "bandwidths"},
        {"dump", "dot", 0, "GUIDs"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome = WEFT("export", cases[i].network, "--format", cases[i].format);
        assert_contains(outcome.err, cases[i].message);
        g_assert_cmpint(outcome.status, ==, cases[i].status);
        g_assert_cmpint(*outcome.out == '\0', ==, cases[i].status != 0);
    }
    struct outcome damaged = WEFT("export", "ring(4)", "--fail", "1", "-o", "damaged.graphml");
    assert_contains(damaged.err, "lower numbers");
    g_autoptr(weft_network) rest = open_network(scratch_path("damaged.graphml"));
    g_assert_cmpuint(rest->counts.endpoints, ==, 3);
    g_assert_cmpuint(rest->counts.channels, ==, 4);
}

static void test_designed_fabric(void)
{
    g_autoptr(weft_network) network = open_network("fat_tree(4)");
    g_autoptr(weft_network) fabric = NULL;
    assert_ok(weft_network_as_fabric(network, NULL, &fabric, &error));
    g_assert_true(fabric->description.data == network->description.data);
    g_assert_cmpuint(fabric->address_count, ==, 16 + 20);
    for (uint32_t a = 0; a < fabric->address_count; a++) {
        const struct fabric_port *port = &fabric->fabric_ports[fabric->addresses[a].fabric_port];
        g_assert_cmpuint(port->lid, ==, a + 1);
        g_assert_cmpuint(port->guid, ==, fabric->fabric_nodes[port->vertex].guid + port->port);
    }
}

static void test_mended_lids(void)
{
    const char *dump = replaced(replaced(SMALL_DUMP, "lid 5 ", "lid 4 "), "lid 10 ", "lid 0 ");
    g_autoptr(weft_network) network = open_network(scratch_file("dump", dump));
    g_autoptr(weft_network) fabric = NULL;
    assert_ok(weft_network_as_fabric(network, NULL, &fabric, &error));
    g_autoptr(GString) lids = g_string_new(NULL);
    for (uint32_t p = 0; p < fabric->fabric_port_count; p++) {
        g_assert_cmpuint(fabric->fabric_ports[p].guid, ==, network->fabric_ports[p].guid);
        g_string_append_printf(lids, "%u ", fabric->fabric_ports[p].lid);
    }
    g_assert_cmpstr(lids->str, ==, "1 2 3 4 5 8 6 ");
}

static void test_lost_technology(void)
{
    const char *formats[] = {"dot",     "graphml", "cables",       "edges",
                             "booksim", "simgrid", "ibnetdiscover"};
    scratch_file("stated.weft", "network stated() { technology = chip  use crossbar(4) }");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        assert_exits(WEFT("export", "stated.weft", "--format", formats[i]), 0, "the technology");
        g_assert_null(
            strstr(WEFT("export", "crossbar(4)", "--format", formats[i]).err, "technology"));
    }
    const char *dump = scratch_file("dump", SMALL_DUMP);
    assert_exits(WEFT("export", dump, "--format", "dot"), 0, "the technology");
    g_assert_null(strstr(WEFT("export", dump, "--format", "ibnetdiscover").err, "technology"));
}

static void test_edited_bandwidth_is_stated(void)
{
    g_autoptr(weft_network) network = open_network(scratch_file(
        "edited.csv", "from,to,gbps,gbps_stated\na,b,400,false\nb,c,100,false\nc,a,100,\n"));
    unsigned stated = 0;
    for (uint32_t c = 0; c < network->channel_count; c++)
        stated += network->cables[network->channels[c].cable].gbps_stated;
    g_assert_cmpuint(stated, ==, 4);
    scratch_file("bad.csv", "from,to,gbps,gbps_stated\na,b,100,maybe\n");
    assert_exits(WEFT("analyze", "bad.csv"), 2, "true or false");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/exports/round-trips", test_round_trips);
    g_test_add_func("/exports/plain-formats", test_plain_formats);
    g_test_add_func("/exports/refusals-and-warnings", test_refusals_and_warnings);
    g_test_add_func("/exports/designed-fabric", test_designed_fabric);
    g_test_add_func("/exports/mended-lids", test_mended_lids);
    g_test_add_func("/exports/lost-technology", test_lost_technology);
    g_test_add_func("/exports/edited-bandwidth", test_edited_bandwidth_is_stated);
    return g_test_run();
}
