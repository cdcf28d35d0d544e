/* Descriptions that add to a network file, and the short names that reach its vertices. */
#include "tests/support/support.h"

/* Two leaves of six ports under a spine. LIDs 3 and 4 are a gap, and the last host's GUID is the
 * first that Weft would invent. */
static const char dump[] =
    "Switch 6 \"S-00aa000000000100\" # \"MF0;Leaf1:MQM8700/U1\" base port 0 lid 1 lmc 0\n"
    "[1] \"H-00aa000000000010\"[1](aa000000000011) # \"node01 mlx5_0\" lid 6 4xHDR\n"
    "[3] \"S-00aa000000000300\"[1] # \"MF0;Spine1:MQM8700/U1\" lid 5 4xHDR\n\n"
    "Switch 6 \"S-00aa000000000200\" # \"MF0;Leaf2:MQM8700/U1\" base port 0 lid 2 lmc 0\n"
    "[1] \"H-00aa000000000020\"[1](aa000000000021) # \"node01 mlx5_1\" lid 8 4xHDR\n"
    "[2] \"H-0000001000000000\"[1](1000000001) # \"node02.example.org HCA-1\" lid 10 4xHDR\n"
    "[3] \"S-00aa000000000300\"[3] # \"MF0;Spine1:MQM8700/U1\" lid 5 4xHDR\n\n"
    "Switch 4 \"S-00aa000000000300\" # \"MF0;Spine1:MQM8700/U1\" base port 0 lid 5 lmc 0\n"
    "[1] \"S-00aa000000000100\"[3] # \"MF0;Leaf1:MQM8700/U1\" lid 1 4xHDR\n"
    "[3] \"S-00aa000000000200\"[3] # \"MF0;Leaf2:MQM8700/U1\" lid 2 4xHDR\n\n"
    "Ca 2 \"H-00aa000000000010\" # \"node01 mlx5_0\"\n"
    "[1](aa000000000011) \"S-00aa000000000100\"[1] # lid 6 lmc 1 \"Leaf1\" lid 1 4xHDR\n\n"
    "Ca 1 \"H-00aa000000000020\" # \"node01 mlx5_1\"\n"
    "[1](aa000000000021) \"S-00aa000000000200\"[1] # lid 8 lmc 1 \"Leaf2\" lid 2 4xHDR\n\n"
    "Ca 1 \"H-0000001000000000\" # \"node02.example.org HCA-1\"\n"
    "[1](1000000001) \"S-00aa000000000200\"[2] # lid 10 lmc 1 \"Leaf2\" lid 2 4xHDR\n";

static const char *write_rack(void)
{
    scratch_file("site/fabric.txt", dump);
    return scratch_file("site/grown.weft", "cable ndr { bandwidth = 400 Gb/s }\n"
                                           "network grown(hosts = 3) {\n"
                                           "  use old = \"fabric.txt\"\n"
                                           "  switch leaf { radix = 8 }\n"
                                           "  host gpu[hosts]\n"
                                           "  cable edr { bandwidth = 100 Gb/s, length = 2 m }\n"
                                           "  for i in 0..<hosts { gpu[i] -- leaf : edr }\n"
                                           "  leaf -- old[\"spine\", 1] : ndr\n"
                                           "  leaf -- old[\"node01 mlx5_0\"].port[2] : ndr\n"
                                           "}");
}

static void assert_base_is_kept(const weft_network *old, const weft_network *grown)
{
    for (uint32_t v = 0; v < old->vertex_count; v++) {
        uint32_t same = vertex_named(grown, weft_vertex_name(old, v));
        g_assert_cmpuint(grown->vertices[same].endpoint, ==, old->vertices[v].endpoint);
        g_assert_cmpuint(grown->fabric_nodes[same].guid, ==, old->fabric_nodes[v].guid);
        FOR_EACH_OUTPUT (c, old, v) {
            uint32_t kept = channel_from_port(grown, same, old->channels[c].from_port);
            g_assert_cmpstr(weft_vertex_name(grown, grown->channels[kept].to), ==,
                            weft_vertex_name(old, old->channels[c].to));
            g_assert_cmpuint(grown->channels[kept].to_port, ==, old->channels[c].to_port);
            g_assert_cmpfloat(channel_gbps(grown, kept), ==, 200);
        }
    }
    for (uint32_t p = 0; p < grown->fabric_port_count; p++) {
        const struct fabric_port *port = &grown->fabric_ports[p];
        unsigned old_lid = 0;
        for (uint32_t q = 0; q < old->fabric_port_count; q++)
            old_lid += old->fabric_ports[q].guid == port->guid ? old->fabric_ports[q].lid : 0;
        g_assert_true(old_lid ? port->lid == old_lid : port->lid >= 12);
        g_assert_cmpuint(port->lmc, ==, port->port ? 1 : 0);
        g_assert_cmpuint(port->lid % (1U << port->lmc), ==, 0);
        for (const struct fabric_port *other = grown->fabric_ports; other < port; other++) {
            g_assert_cmpuint(other->guid, !=, port->guid);
            g_assert_true(other->lid + (1 << other->lmc) <= port->lid ||
                          port->lid + (1 << port->lmc) <= other->lid);
        }
    }
}

static void test_rack(void)
{
    g_autoptr(weft_network) grown = open_network(write_rack());
    g_autoptr(weft_network) old = open_network(scratch_path("site/fabric.txt"));
    g_assert_cmpuint(grown->fabric_port_count, ==, 6 + 1 + 3 + 1);
    assert_base_is_kept(old, grown);
    uint32_t uplink = channel_from_port(grown, vertex_named(grown, "MF0;Spine1:MQM8700/U1"), 2);
    g_assert_cmpuint(grown->channels[uplink].to, ==, vertex_named(grown, "leaf"));
    g_assert_cmpfloat(channel_gbps(grown, uplink), ==, 400);
    g_assert_cmpfloat(
        channel_gbps(grown, channel_from_port(grown, vertex_named(grown, "gpu[0]"), 1)), ==, 100);

    assert_exits(WEFT("export", "site/grown.weft", "-o", "site/fabric.txt", "--format", "json"), 2,
                 "an input of this run");
    assert_exits(WEFT("export", "site/grown.weft:grown()", "-D", "hosts=2", "-o", "all.json"), 0,
                 "");
    g_assert_cmpint(remove(scratch_path("site/fabric.txt")), ==, 0);
    g_autoptr(weft_network) saved = open_network(scratch_path("all.json"));
    g_assert_cmpuint(saved->counts.hosts, ==, 5);
    assert_base_is_kept(old, saved);
}

static void test_old_tables(void)
{
    write_rack();
    assert_exits(WEFT("route", "site/fabric.txt", "--format", "opensm", "-o", "lfts"), 0, "");
    assert_exits(WEFT("route", "site/fabric.txt", "-o", "site/routes.csv"), 0, "");
    assert_exits(WEFT("export", "site/fabric.txt", "-o", "site/network.json"), 0, "");
    assert_exits(WEFT("route", "site/fabric.txt", "-o", "alone.csv"), 0, "");
    assert_exits(WEFT("verify", "site/grown.weft", "alone.csv"), 2, "another network");
    static const char *const tables[] = {"lfts", "site/routes.csv", "alone.csv"};
    double changed[G_N_ELEMENTS(tables)];
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        json_t *result = WEFT_JSON(0, "route", "site/grown.weft", "--previous", tables[i]);
        g_assert_cmpfloat(number_at(result, "unreachable"), ==, 0);
        g_assert_true(json_is_true(json_at(result, "deadlock_free")));
        changed[i] = number_at(result, "changed");
    }
    g_assert_cmpfloat(changed[2], ==, changed[1]);
}

/* The file's arrays, models and cables must not be taken for those that are declared. */
static void test_saved_design(void)
{
    assert_exits(WEFT("export", "mesh(2, 2)", "--fail", "n[0,0]", "-o", "mesh.json"), 0, "");
    g_autoptr(weft_network) grown = open_network(scratch_file(
        "t.weft", "network t { use old = \"mesh.json\"  use more = ring(3)\n"
                  "node x { port a, price = 7 }  x.a -- old[\"n[1,1]\"]  x -- more.n[0] }"));
    g_assert_cmpuint(grown->counts.nodes, ==, 3 + 3 + 1);
    const struct vertex *x = &grown->vertices[vertex_named(grown, "x")];
    g_assert_cmpfloat(grown->models[x->model].price, ==, 7);
    g_assert_cmpstr(grown->arrays[x->array].name, ==, "x");
    g_assert_null(grown->routes.data);
    assert_exits(WEFT("route", "t.weft"), 0, "");
    scratch_file("t.weft", "network t { use old = \"mesh.json\"  node x  x -- old[\"n[0,0]\"] }");
    assert_exits(WEFT("route", "t.weft"), 2, "has failed");
}

static void test_mistakes(void)
{
    static const char *const cases[][2] = {
        {"host h  use old = \"fabric.txt\"", "they come first"},
        {"use \"fabric.txt\"", "under a name"},
        {"use old = \"absent.txt\"", "absent.txt"},
        {"use old = \"t.weft\"", "this is a description"},
        {"use old = \"fabric.txt\"  use again = \"fabric.txt\"", "only one file"},
        {"use old = \"fabric.txt\"  node n", "must be a switch or a host"},
        {"use old = \"fabric.txt\"  host h  h -> old[\"leaf1\"]", "only two-way"},
        {"use old = \"fabric.txt\"  host h  h -- old[\"leaf1\"].port[3]", "already has"},
        {"use old = \"fabric.txt\"  host h  h -- old[\"node02\"]", "needs port 2, but has only 1"},
        {"use old = \"fabric.txt\"  host h  h -- old[\"spin1\"]", "did you mean 'Spine1'?"},
        {"use old = \"fabric.txt\"  host h  h -- old[true]", "name in quotes"},
        {"use old = \"fabric.txt\"  host h  route r(at: h, to: h) { send 1 }", "a route cannot"},
    };
    scratch_file("fabric.txt", dump);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("network t { %s }", cases[i][0]);
        weft_network *network;
        assert_fails(weft_network_open(scratch_file("t.weft", text), NULL, &network, &error),
                     WEFT_INVALID, cases[i][1]);
    }
}

static weft_status fail_name(const weft_network *network, const char *name, weft_network **damaged,
                             weft_error *error)
{
    weft_fault_options options = {.names = (const char *[]){name, NULL}};
    return weft_network_fail(network, &options, damaged, error);
}

static void test_short_names(void)
{
    g_autoptr(weft_network) network = open_network(scratch_file("fabric.txt", dump));
    g_autoptr(weft_network) host = NULL, spine = NULL, link = NULL;
    assert_ok(fail_name(network, "node02", &host, &error));
    g_assert_true(host->vertices[vertex_named(host, "node02.example.org HCA-1")].failed);
    assert_ok(fail_name(network, "SPINE1", &spine, &error));
    g_assert_true(spine->vertices[vertex_named(spine, "MF0;Spine1:MQM8700/U1")].failed);
    assert_ok(fail_name(network, "leaf2:3", &link, &error));
    g_assert_cmpuint(link->counts.failed_channels, ==, 2);
    g_assert_cmpuint(channel_from_port(link, vertex_named(link, "MF0;Leaf2:MQM8700/U1"), 3), ==,
                     WEFT_NONE);
    static const char *const refused[][2] = {
        {"node01:1", "'node01 mlx5_0' or 'node01 mlx5_1'"},
        {"MF0;Spine1", "did you mean 'Spine1'?"},
        {"node01:1", "stands for 2 vertices"},
        {"leaf3", "did you mean 'Leaf1' or 'Leaf2'?"},
        {"sp", "did you mean 'Spine1'?"},
        {"MF0;Spine1:MQM8700/U2", "did you mean 'MF0;Spine1:MQM8700/U1'?"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        weft_network *damaged;
        assert_fails(fail_name(network, refused[i][0], &damaged, &error), WEFT_INVALID,
                     refused[i][1]);
    }
}

static void test_whole_server(void)
{
    g_autoptr(weft_network) network = open_network(scratch_file("fabric.txt", dump));
    g_autoptr(weft_network) damaged = NULL;
    assert_ok(fail_name(network, "NODE01", &damaged, &error));
    g_assert_cmpuint(damaged->counts.failed_vertices, ==, 2);
    g_assert_false(damaged->vertices[vertex_named(damaged, "node02.example.org HCA-1")].failed);
    /* These are two servers, and not two adapters of one. */
    static const char *const namesakes[] = {"node01 mlx5_0", "node01.lab mlx5_1"};
    for (size_t i = 0; i < G_N_ELEMENTS(namesakes); i++) {
        g_autoptr(GString) text = g_string_new(dump);
        g_string_replace(text, "node01 mlx5_1", namesakes[i], 0);
        assert_exits(WEFT("route", scratch_file("twins.txt", text->str), "--fail", "node01"), 2,
                     "stands for 2 vertices");
    }
}

static void test_short_names_elsewhere(void)
{
    scratch_file("fabric.txt", dump);
    json_t *sent = WEFT_JSON(0, "multicast", "fabric.txt", "--source", "node02", "--to", "0");
    g_assert_true(json_equal(sent, WEFT_JSON(0, "multicast", "fabric.txt", "--source",
                                             "node02.example.org HCA-1", "--to", "0")));
    assert_exits(WEFT("draw", "fabric.txt", "--show", "route", "--source", "node02", "--to", "0",
                      "-o", "route.svg"),
                 0, "");
    scratch_file("plain.csv", "from,to\nVoltaire 4036 at 8500,Voltaire 4036 at 9724\n");
    assert_exits(WEFT("route", "plain.csv", "--fail", "at 9724"), 2,
                 "did you mean 'Voltaire 4036 at 9724'?");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/files/rack", test_rack);
    g_test_add_func("/files/old-tables", test_old_tables);
    g_test_add_func("/files/saved-design", test_saved_design);
    g_test_add_func("/files/mistakes", test_mistakes);
    g_test_add_func("/files/short-names", test_short_names);
    g_test_add_func("/files/whole-server", test_whole_server);
    g_test_add_func("/files/short-names-elsewhere", test_short_names_elsewhere);
    return g_test_run();
}
