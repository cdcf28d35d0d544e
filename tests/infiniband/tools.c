/* The real tools on a simulated fabric. */
#include "tests/infiniband/harness.h"

/* Five switches in a ring, with a host on each. */
static const char *ring_file(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 5; i++)
        g_string_append_printf(
            text,
            "Switch 3 \"s%d\"\n[1] \"h%d\"[1]\n[2] \"s%d\"[3]\n[3] \"s%d\"[2]\n\n"
            "Hca 1 \"h%d\"\n[1] \"s%d\"[1]\n\n",
            i, i, (i + 1) % 5, (i + 4) % 5, i, i);
    return scratch_file("ring.net", text->str);
}

static const char *check_credit_loops(void)
{
    const char *report =
        IBDMCHK("-s", "opensm-subnet.lst", "-f", "opensm.fdbs", "-m", "opensm.mcfdbs");
    assert_contains(report, "Scanned:20 ");
    return report;
}

static void test_minhop_loops_on_a_ring(void)
{
    simulated_fabric *fabric = fabric_start(ring_file());
    assert_contains(OPENSM(fabric, "-R", "minhop"), "minhop tables configured");
    assert_contains(QUERY(fabric, "dump_fts"), "10 valid lids dumped");
    assert_contains(check_credit_loops(), "-E- credit loops in routing");
}

static void test_subnet_administrator(void)
{
    simulated_fabric *fabric = fabric_start(ring_file());
    OPENSM_SERVE(fabric, "-R", "minhop");
    assert_contains(QUERY(fabric, "saquery", "-p", "--src-to-dst", "2:7"),
                    "dlid....................7");
}

static void assert_same_network(const weft_network *design, const char *dump)
{
    g_autoptr(weft_network) found = open_network(scratch_file("found.topo", dump));
    g_assert_cmpuint(found->vertex_count, ==, design->vertex_count);
    g_assert_cmpuint(found->channel_count, ==, design->channel_count);
    for (const struct channel *c = design->channels; c < design->channels + design->channel_count;
         c++) {
        uint32_t from = vertex_named(found, weft_vertex_name(design, c->from));
        uint32_t channel = channel_from_port(found, from, c->from_port);
        g_assert_cmpuint(channel, !=, WEFT_NONE);
        weft_channel seen = weft_network_channel(found, channel);
        g_assert_cmpint(weft_vertex_kind(found, from), ==, weft_vertex_kind(design, c->from));
        g_assert_cmpstr(weft_vertex_name(found, seen.to), ==, weft_vertex_name(design, c->to));
        g_assert_cmpuint(seen.to_port, ==, c->to_port);
        g_assert_cmpfloat(seen.gbps, ==, design->cables[c->cable].gbps);
    }
}

static simulated_fabric *start_design(const char *call)
{
    g_assert_cmpint(WEFT("export", call, "--format", "ibnetdiscover", "-o", "design.topo").status,
                    ==, 0);
    return fabric_start(scratch_path("design.topo"));
}

static void test_discovery_finds_the_design(const void *call)
{
    g_autoptr(weft_network) design = open_network(call);
    simulated_fabric *fabric = start_design(call);
    OPENSM(fabric, "-R", "minhop");
    assert_same_network(design, QUERY(fabric, "ibnetdiscover"));
    WEFT_JSON(0, "diff", call, "found.topo");
    assert_same_network(design, QUERY(fabric, "ibnetdiscover", "-p"));
    WEFT_JSON(0, "diff", call, "found.topo");
    assert_same_network(design, QUERY(fabric, "iblinkinfo"));
    assert_same_network(design, QUERY(fabric, "iblinkinfo", "--line", "--additional"));
    assert_same_network(design, file_text(scratch_path("opensm-subnet.lst")));
}

/* Before a subnet manager has run, every LID is 0. */
static void test_links_without_lids(void)
{
    simulated_fabric *fabric = fabric_start(ring_file());
    scratch_file("records", QUERY(fabric, "ibnetdiscover"));
    g_autoptr(weft_network) expected = open_network(scratch_path("records"));
    assert_same_network(expected, QUERY(fabric, "iblinkinfo"));
    assert_same_network(expected, QUERY(fabric, "iblinkinfo", "--line"));
}

static void test_node_name_map(void)
{
    simulated_fabric *fabric = start_design("crossbar(2)");
    scratch_file("map", "0x1000000000 \"alpha\"\n0x2000000000 \"hub\"\n");
    g_autoptr(weft_network) found = open_network(
        scratch_file("found", QUERY(fabric, "ibnetdiscover", "--node-name-map", "map")));
    g_assert_cmpstr(weft_vertex_name(found, 0), ==, "hub");
    g_assert_cmpstr(weft_vertex_name(found, weft_endpoint_vertex(found, 0)), ==, "alpha");
}

/* 60 hosts and 4 switches. */
static void test_top_lid(void)
{
    simulated_fabric *fabric = start_design("leaf_spine(3, 1, 20)");
    OPENSM(fabric, "-R", "minhop");
    scratch_file("found", QUERY(fabric, "ibnetdiscover"));
    scratch_file("tables", QUERY(fabric, "dump_fts"));
    assert_contains(file_text(scratch_path("tables")), "[0x0-0x40]");
    g_assert_cmpint(number_at(WEFT_JSON(0, "verify", "found", "tables"), "unchecked_lid"), ==, 64);
    g_assert_true(json_is_null(
        json_object_get(WEFT_JSON(0, "verify", "found", "opensm-lfts.dump"), "unchecked_lid")));
}

/* Only the tables of all five switches together have the loop. */
static void test_file_for_each_switch(void)
{
    simulated_fabric *fabric = fabric_start(ring_file());
    OPENSM(fabric, "-R", "minhop");
    g_autoptr(weft_network) found =
        open_network(scratch_file("found", QUERY(fabric, "ibnetdiscover")));
    for (uint32_t p = 0; p < 5; p++) {
        g_autofree char *lid = g_strdup_printf("%u", found->fabric_ports[p].lid);
        g_autofree char *name = g_strconcat("each/", lid, NULL);
        g_autofree char *masks = g_strconcat(name, ".multicast", NULL);
        scratch_file(name, QUERY(fabric, "ibroute", lid));
        scratch_file(masks, QUERY(fabric, "ibroute", "-M", lid));
    }
    json_t *result = WEFT_JSON(1, "verify", "found", "each");
    g_assert_cmpuint(json_array_size(json_object_get(result, "tables")), ==, 1);
    g_assert_cmpint(number_at(result, "unreachable"), ==, 0);
    g_assert_true(json_is_false(json_object_get(result, "deadlock_free")));
    g_assert_true(json_is_object(json_object_get(result, "multicast")));
}

/* The simulator attaches OpenSM to the first of two planes. */
static void test_separate_subnets(void)
{
    scratch_file("planes.weft", "network p() { switch s[2]  host h[3]\n"
                                "  for i in 0..<3 { h[i] -- s[0]  h[i] -- s[1] } }");
    simulated_fabric *fabric = start_design("planes.weft");
    struct outcome outcome = WEFT("route", "design.topo", "--format", "opensm", "-o", ".");
    assert_exits(outcome, 0, "2 separate subnets");
    assert_contains(OPENSM(fabric, "-R", "file,no_fallback", "-U", "lfts"),
                    "file tables configured");
    scratch_file("found", QUERY(fabric, "ibnetdiscover"));
    scratch_file("tables", QUERY(fabric, "dump_fts"));
    g_assert_cmpint(number_at(WEFT_JSON(0, "verify", "found", "tables"), "pairs"), ==, 6);
    assert_exits(WEFT("verify", "design.topo", "tables"), 1, "2 separate subnets");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/tools/minhop-loops-on-a-ring", test_minhop_loops_on_a_ring);
    g_test_add_func("/tools/subnet-administrator", test_subnet_administrator);
    g_test_add_data_func("/tools/discovery/tree", "leaf_spine(4, 2, 3, links = 2)",
                         test_discovery_finds_the_design);
    g_test_add_data_func("/tools/discovery/torus", "torus(3, 4, hosts = 2)",
                         test_discovery_finds_the_design);
    g_test_add_func("/tools/links-without-lids", test_links_without_lids);
    g_test_add_func("/tools/node-name-map", test_node_name_map);
    g_test_add_func("/tools/top-lid", test_top_lid);
    g_test_add_func("/tools/file-for-each-switch", test_file_for_each_switch);
    g_test_add_func("/tools/separate-subnets", test_separate_subnets);
    return g_test_run();
}
