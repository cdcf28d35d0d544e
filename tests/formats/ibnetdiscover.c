#include "files.h"

#include <string.h>

static const char port_list[] =
    "DR path slid 0; dlid 0; 0,1 -> new Switch {00aa000000000a00} portnum 0 lid 0-0 \"\"\n"
    "CA 10 2 0x00aa000000000032 4x EDR - SW 1 1 0x00aa000000000a00 ( 'store' - 'it's # 1' )\n"
    "CA  8 1 0x00aa000000000031 4x EDR - SW 1 2 0x00aa000000000a00 ( 'store' - 'it's # 1' )\n"
    "CA 12 2 0x00aa000000000048 4x FDR - SW 1 3 0x00aa000000000a00 ( 'hca' - 'it's # 1' )\n"
    "CA 11 1 0x00aa000000000040 4x FDR - SW 1 4 0x00aa000000000a00 ( 'hca' - 'it's # 1' )\n"
    "SW  1 6 0x00aa000000000a00 4x ???                                'it's # 1'\n"
    "SW  1 5 0x00aa000000000a00 1x SDR - CA  4 1 0x00aa000000000011 ( 'it's # 1' - 'hca' )\n"
    "SW  1 4 0x00aa000000000a00 4x FDR - CA 11 1 0x00aa000000000040 ( 'it's # 1' - 'hca' )\n"
    "SW  1 3 0x00aa000000000a00 4x FDR - CA 12 2 0x00aa000000000048 ( 'it's # 1' - 'hca' )\n"
    "SW  1 2 0x00aa000000000a00 4x EDR - CA  8 1 0x00aa000000000031 ( 'it's # 1' - 'store' )\n"
    "SW  1 1 0x00aa000000000a00 4x EDR - CA 10 2 0x00aa000000000032 ( 'it's # 1' - 'store' )\n"
    "CA  4 1 0x00aa000000000011 1x SDR - SW 1 5 0x00aa000000000a00 ( 'hca' - 'it's # 1' )\n";

static weft_network *open_dump(const char *text, bool partial, GString *warnings)
{
    weft_context context = listening(warnings);
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.context = warnings ? &context : NULL;
    options.partial = partial;
    weft_network *network;
    assert_ok(weft_network_open(scratch_file("dump", text), &options, &network, &error));
    return network;
}

static const struct cable *cable_at(const weft_network *network, const char *name, unsigned port)
{
    uint32_t channel = channel_from_port(network, vertex_named(network, name), port);
    g_assert_cmpuint(channel, !=, WEFT_NONE);
    return &network->cables[network->channels[channel].cable];
}

static void test_records(void)
{
    g_autoptr(GString) warnings = g_string_new(NULL);
    g_autoptr(weft_network) network = open_dump(SMALL_DUMP, false, warnings);
    g_assert_cmpstr(warnings->str, ==, "");
    g_assert_cmpuint(network->counts.endpoints, ==, 3);
    g_assert_cmpuint(network->counts.service_hosts, ==, 1);
    g_assert_cmpuint(network->counts.channels, ==, 14);

    g_autoptr(GString) addresses = g_string_new(NULL);
    for (uint32_t a = 0; a < network->address_count; a++) {
        const struct address *address = &network->addresses[a];
        g_string_append_printf(addresses, "%s:%u=%d, ", weft_vertex_name(network, address->vertex),
                               address->port,
                               network->fabric_ports[address->fabric_port].lid + address->offset);
    }
    g_assert_cmpstr(addresses->str, ==,
                    "twin 0x00aa000000000010:1=4, twin 0x00aa000000000020:1=5, store:1=8, "
                    "An Aggregation Node:1=3, store:2=10, store:1=9, store:2=11, east:0=1, "
                    "west:0=2, ");

    uint32_t west = vertex_named(network, "west");
    g_assert_cmphex(network->fabric_nodes[west].system_guid, ==, 0xaa000000000f00);
    g_assert_cmphex(network->fabric_nodes[west].vendor_id, ==, 0xaa);
    g_assert_cmpuint(network->vertices[west].ports, ==, 8);
    g_assert_cmpuint(network->channels[channel_from_port(network, west, 8)].to_port, ==, 6);
    g_assert_cmpuint(vertex_named(network, "0xaa000000000032"), ==, vertex_named(network, "store"));
    g_assert_cmpstr(cable_at(network, "west", 7)->name, ==, "4xHDR");
    g_assert_cmpfloat(cable_at(network, "west", 7)->gbps, ==, 200);
    g_assert_cmpfloat(cable_at(network, "west", 2)->gbps, ==, 100);
    g_assert_cmpfloat(cable_at(network, "east", 2)->gbps, ==, 32);
}

static void test_captures(void)
{
    g_autoptr(weft_network) clean = open_dump(SMALL_DUMP, false, NULL);
    const char *const forms[] = {
        replaced(SMALL_DUMP, "\n", "\r\n"),
        replaced(SMALL_DUMP, "\t", ""),
        replaced(SMALL_DUMP, "\t", "\xc2\xa0 "),
        replaced(SMALL_DUMP, "\n\n", "\n"),
        replaced(SMALL_DUMP, "\n", " \n\n  "),
        replaced(SMALL_DUMP, "\n[7]", "\nibwarn: [812] mad_rpc: \"timeout\"\n[7][ext 3]"),
        replaced(SMALL_DUMP, "\n\n", "\n\nChassis 1 (guid 0xf00)\nHostname: rack\n\n"),
        replaced(SMALL_DUMP, "4xHDR\n", "4xHDR s=4 w=2 v=4\n"),
        replaced(SMALL_DUMP, "# \"east\" enhanced", "# east enhanced"),
        "Switch 1 of 2\n[root@head ~]# ibnetdiscover\n" SMALL_DUMP "[1]+ Done\n[root@head ~]# ",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(weft_network) network = open_dump(forms[i], false, NULL);
        g_assert_cmpstr(exported(network), ==, exported(clean));
    }
}

static void test_odd_values(void)
{
    const char *text = replaced(SMALL_DUMP, "\"store\"", "\"\"");
    text = replaced(text, "\"west\"", "\" 19\" rack # lid 7 \"");
    text = replaced(text, "lid 4 ", "lid 65535 ");
    text = replaced(text, "lid 1 4xQDR", "lid 1 1xQDR");
    g_autoptr(GString) warnings = g_string_new(NULL);
    g_autoptr(weft_network) network = open_dump(text, false, warnings);
    g_assert_cmpstr(weft_vertex_name(network, 1), ==, "19\" rack # lid 7");
    g_assert_cmpuint(network->fabric_ports[1].lid, ==, 2);
    g_assert_cmpstr(weft_vertex_name(network, network->addresses[2].vertex), ==,
                    "0x00aa000000000030");
    g_assert_cmpuint(network->fabric_ports[network->addresses[0].fabric_port].lid, ==, 0);
    g_assert_cmpfloat(cable_at(network, "east", 2)->gbps, ==, 8);
    assert_contains(warnings->str, "taking the slower, 1xQDR");
}

static void test_port_list(void)
{
    g_autoptr(weft_network) network = open_dump(port_list, false, NULL);
    g_assert_cmpuint(network->counts.hosts, ==, 3);
    g_assert_cmpuint(network->counts.channels, ==, 10);
    g_assert_cmpuint(network->vertices[vertex_named(network, "it's # 1")].ports, ==, 6);
    g_assert_cmpuint(out_degree(network, vertex_named(network, "store")), ==, 2);
    g_assert_cmpuint(out_degree(network, vertex_named(network, "hca 0x00aa000000000040")), ==, 2);
    g_assert_cmpuint(weft_endpoint_vertex(network, 1), ==, vertex_named(network, "store"));
    g_assert_cmpfloat_with_epsilon(cable_at(network, "it's # 1", 3)->gbps, 54.5454, 1e-4);
}

static void test_simulator_input(void)
{
    g_autoptr(GString) warnings = g_string_new(NULL);
    g_autoptr(weft_network) network =
        open_dump("Hca 2 \"zeta\"\n[2] \"hub\" [1]\n\n"
                  "Switch 70 \"hub\"\n[1] \"zeta\"[2]\n[70] \"alpha\"[1]\n"
                  "[3] \"hub\"[4]\n[4] \"hub\"[3]\n\nHca 1 \"alpha\"\n[1] \"hub\"[70]",
                  false, warnings);
    g_assert_cmpuint(network->counts.channels, ==, 6);
    g_assert_cmpstr(weft_vertex_name(network, weft_endpoint_vertex(network, 0)), ==, "zeta");
    g_assert_cmphex(network->fabric_nodes[vertex_named(network, "alpha")].guid, ==, 0x100003);
    assert_contains(warnings->str, "for 3 of the 3 links; taking 100 Gb/s");
}

static void assert_every_cut_refused(const char *text)
{
    for (size_t length = 1; length + 1 < strlen(text); length++) {
        g_autofree char *start = g_strndup(text, length);
        weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
        options.format = "ibnetdiscover";
        weft_network *network;
        assert_fails(weft_network_open(scratch_file("cut", start), &options, &network, &error),
                     WEFT_INVALID, "cut short");
    }
}

static void test_cut_short(void)
{
    assert_every_cut_refused(SMALL_DUMP);
    assert_every_cut_refused(port_list);

    const char *whole = SMALL_DUMP;
    g_autofree char *start = g_strndup(whole, strstr(whole, "caguid=0xaa000000000010") - whole);
    assert_refused("cut", start, "the lines of 'twin' (H-00aa000000000010) are missing");
    g_autoptr(GString) warnings = g_string_new(NULL);
    g_autoptr(weft_network) network = open_dump(start, true, warnings);
    g_assert_cmpuint(network->counts.channels, ==, 14);
    g_assert_cmpuint(network->fabric_ports[network->addresses[0].fabric_port].lid, ==, 4);
    assert_contains(warnings->str, "1 link is listed at one end only");
}

static void test_contradictions(void)
{
    const char *const cases[][3] = {
        {"a00\"[6]", "a00\"[7]", "dump:14:1: this line cables port 8 of 'west'"},
        {"Switch\t9", "Switch\t8", "has no port 9; its header gives it 8"},
        {"[8]\t\"S", "[7]\t\"S", "dump:"},
        {"[8]\t\"S", "[0]\t\"S", "dump:14:1: a cabled port's number is from 1"},
        {"a00\"[6]", "a00\"[x]", "dump:14:26: cannot read this line"},
        {"lmc 1", "lmc 8", "an LMC is at most 7"},
        {"H-00aa000000000020", "H-00AA000000000030", "has the GUID 0x00aa000000000030"},
        {"\nvendid=0xaa\ndevid=0x7\nsys", "\ninclude \"more\"\nsys", "are not followed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused("dump", replaced(SMALL_DUMP, cases[i][0], cases[i][1]), cases[i][2]);
    assert_refused("dump", SMALL_DUMP SMALL_DUMP, "holds two dumps");
}

static void test_system_guids(void)
{
    g_autoptr(weft_network) clean = open_dump(SMALL_DUMP, false, NULL);
    const char *text = replaced(SMALL_DUMP, "switchguid=0xaa000000000b00(", "switchguid=0xf00(");
    text = replaced(text, "switchguid=0xaa000000000a00(", "switchguid=0xf00(");
    g_autoptr(weft_network) network = open_dump(text, false, NULL);
    g_assert_cmpstr(exported(network), ==, exported(clean));
}

static void test_mapped_names(void)
{
    const char *text = replaced(SMALL_DUMP, "\"store\" lid", "\"nas\" lid");
    text = replaced(text, "\"An Aggregation Node\" lid", "\"sharp\" lid");
    g_autoptr(weft_network) network = open_dump(text, false, NULL);
    g_assert_cmpuint(out_degree(network, vertex_named(network, "nas")), ==, 2);
    g_assert_true(network->vertices[vertex_named(network, "sharp")].service);

    scratch_file("equals", replaced(SMALL_DUMP, "store", "id=7"));
    WEFT_JSON(0, "export", "equals", "--format", "ibnetdiscover", "-o", "again");
    WEFT_JSON(0, "path", "again", "id=7", "0xaa000000000010");
}

static void test_router_in_a_switch(void)
{
    const char *text = replaced(SMALL_DUMP, "An Aggregation Node", "MF0;east:Q3400_RA/U1/RT");
    text = replaced(replaced(text, "Ca\t1 \"H-00aa000000000008", "Rt\t1 \"H-00aa000000000008"),
                    "H-00aa000000000008", "R-00aa000000000008");
    g_autoptr(weft_network) inside = open_dump(text, false, NULL);
    g_assert_cmpuint(inside->counts.endpoints, ==, 3);
    g_autoptr(weft_network) apart = open_dump(replaced(text, "/U1/RT", " gateway"), false, NULL);
    g_assert_cmpuint(apart->counts.endpoints, ==, 4);
}

static void test_planarized_ports(void)
{
    const char *text = replaced(SMALL_DUMP, "aa000000000032", "aa000000000031");
    scratch_file("planes", replaced(text, "lid 10 ", "lid 8 "));
    WEFT_JSON(0, "route", "planes");
    assert_exits(WEFT("route", "planes", "--format", "opensm", "-o", "out"), 2, "planarized");
    scratch_file("tables", "dump_ucast_routes: Switch 0xaa000000000a00\n0x0001 : 000\n");
    assert_exits(WEFT("verify", "planes", "tables"), 2, "planarized");
    struct outcome again = WEFT("export", "planes", "--format", "ibnetdiscover");
    assert_contains(again.out, "# lid 8 lmc 1 \"east\"");
    assert_contains(again.out, "# lid 8 lmc 1 \"west\"");

    g_autoptr(weft_network) listed =
        open_dump(replaced(port_list, "aa000000000032", "aa000000000031"), false, NULL);
    g_assert_cmpuint(out_degree(listed, vertex_named(listed, "store")), ==, 2);
}

static void test_samples(void)
{
    const struct {
        const char *name;
        uint32_t switches, adapters, service_hosts, links;
    } samples[] = {
        {"infiniband/ndr-40-switches.out", 40, 582, 40, 1114},
        {"infiniband/selene-compute.txt", 666, 4341, 666, 12852},
        {"infiniband/mixed-speeds", 2, 13, 1, 16},
        {"infiniband/chassis-lmc.topo", 2, 4, 0, 7},
        {"infiniband/inline-warnings.topo", 2, 6, 0, 10},
        {"infiniband/plafrim.txt", 9, 125, 0, 201},
    };
    const char *excerpt = sample_path("infiniband/ports-listing.out");
    if (!excerpt)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(weft_network) network = open_network(sample_path(samples[i].name));
        const weft_counts *counts = weft_network_counts(network);
        g_assert_cmpuint(counts->switches, ==, samples[i].switches);
        g_assert_cmpuint(counts->hosts + counts->service_hosts, ==, samples[i].adapters);
        g_assert_cmpuint(counts->service_hosts, ==, samples[i].service_hosts);
        g_assert_cmpuint(counts->channels, ==, 2 * samples[i].links);
    }
    assert_refused("dump", file_text(excerpt), "1 link is listed at one end only");
    g_autoptr(weft_network) part = open_dump(file_text(excerpt), true, NULL);
    g_assert_cmpuint(part->counts.channels, ==, 8);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/ibnetdiscover/records", test_records);
    g_test_add_func("/ibnetdiscover/captures", test_captures);
    g_test_add_func("/ibnetdiscover/odd-values", test_odd_values);
    g_test_add_func("/ibnetdiscover/port-list", test_port_list);
    g_test_add_func("/ibnetdiscover/simulator-input", test_simulator_input);
    g_test_add_func("/ibnetdiscover/cut-short", test_cut_short);
    g_test_add_func("/ibnetdiscover/contradictions", test_contradictions);
    g_test_add_func("/ibnetdiscover/system-guids", test_system_guids);
    g_test_add_func("/ibnetdiscover/mapped-names", test_mapped_names);
    g_test_add_func("/ibnetdiscover/router-in-a-switch", test_router_in_a_switch);
    g_test_add_func("/ibnetdiscover/planarized-ports", test_planarized_ports);
    g_test_add_func("/ibnetdiscover/samples", test_samples);
    return g_test_run();
}
