/* Reading and writing forwarding tables, on files alone. */
#include "routing/table.h"
#include "tests/support/support.h"

#include <string.h>

#define TORUS "torus(5, 5, hosts = 1)"

/* Hosts x and y on the switches a and b. y has two LIDs. */
static const char pair_dump[] =
    "Switch 4 \"S-00aa000000000001\" # \"a\" base port 0 lid 1 lmc 0\n"
    "[1] \"H-00aa000000000010\"[1](aa000000000011) # \"x\" lid 3 4xQDR\n"
    "[2] \"S-00aa000000000002\"[3] # \"b\" lid 2 4xQDR\n\n"
    "Switch 4 \"S-00aa000000000002\" # \"b\" base port 0 lid 2 lmc 0\n"
    "[1] \"H-00aa000000000020\"[1](aa000000000021) # \"y\" lid 4 4xQDR\n"
    "[3] \"S-00aa000000000001\"[2] # \"a\" lid 1 4xQDR\n\n"
    "Ca 1 \"H-00aa000000000010\" # \"x\"\n"
    "[1](aa000000000011) \"S-00aa000000000001\"[1] # lid 3 lmc 0 \"a\" "
    "lid 1 4xQDR\n\n"
    "Ca 1 \"H-00aa000000000020\" # \"y\"\n"
    "[1](aa000000000021) \"S-00aa000000000002\"[1] # lid 4 lmc 1 \"b\" "
    "lid 2 4xQDR\n";

static const char pair_tables[] =
    "Unicast lids [0x0-0x5] of switch Lid 1 guid 0x00aa000000000001 (a):\n"
    "  Lid  Out   Destination\n       Port     Info \n"
    "0x0001 000 : (Switch portguid 0x00aa000000000001: 'a')\n"
    "0x0002 002 : (Switch portguid 0x00aa000000000002: 'b')\n"
    "0x0003 001 : (Channel Adapter portguid 0x00aa000000000011: 'x')\n"
    "0x0004 002 : (Channel Adapter portguid 0x00aa000000000021: 'y')\n"
    "0x0005 002 : (path #2 out of 2: portguid 0x00aa000000000021)\n"
    "5 valid lids dumped \n"
    "Unicast lids [0x0-0x5] of switch DR path slid 0; dlid 0; 0,2 guid 0x00aa000000000002 (b):\n"
    "  Lid  Out   Destination\n       Port     Info \n"
    "0x0001 003 : (Switch portguid 0x00aa000000000001: 'a')\n"
    "0x0002 000 : (Switch portguid 0x00aa000000000002: 'b')\n"
    "0x0003 003 : (Channel Adapter portguid 0x00aa000000000011: 'x')\n"
    "0x0004 001 : (Channel Adapter portguid 0x00aa000000000021: 'y')\n"
    "0x0005 001 : (path #2 out of 2: portguid 0x00aa000000000021)\n"
    "5 valid lids dumped \n";

static const char pair_fdbs[] = "dump_ucast_routes: Switch 0x00aa000000000001\n"
                                "LID    : Port : Hops : Optimal\n"
                                "0x0001 : 000  : 00   : yes\n0x0002 : 002\n0x0003 : 001\n"
                                "0x0004 : 002\n0x0005 : 002\n0x0006 : UNREACHABLE\n"
                                "dump_ucast_routes: Switch 0x00aa000000000002\n"
                                "0x0001 : 003\n0x0002 : 000\n0x0003 : 003\n"
                                "0x0004 : 001\n0x0005 : 001\n0x0006 : UNREACHABLE\n";

static const char *edited(const char *name, const char *text, const char *from, const char *to)
{
    g_autoptr(GString) copy = g_string_new(text);
    g_assert_cmpuint(g_string_replace(copy, from, to, 0), >, 0);
    return scratch_file(name, copy->str);
}

static json_t *audit_edited(int status, const char *from, const char *to)
{
    return WEFT_JSON(status, "verify", scratch_file("pair.net", pair_dump),
                     edited("tables", pair_tables, from, to));
}

static void assert_ends(struct outcome outcome, int status, const char *message)
{
    assert_contains(outcome.err, message);
    g_assert_cmpint(outcome.status, ==, status);
}

static void test_captures(void)
{
    audit_edited(0, "\n", "\r\n");
    audit_edited(0, " ", "\u00a0");
    audit_edited(0, "\n", "  \n\n   ");
    audit_edited(0, "Unicast", "ibwarn: [7] mad_rpc: timeout\n$ ibroute 1\nUnicast");
    audit_edited(0, "dumped \n",
                 "dumped\nMulticast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0x1 (a):\n"
                 "0xc000      x x\n1 valid mlids dumped\n");
    g_autofree char *all = g_strconcat(pair_tables, pair_fdbs, pair_tables, NULL);
    WEFT_JSON(0, "verify", "pair.net", scratch_file("all", all));
    assert_ends(WEFT("verify", "pair.net", edited("all", all, "0x0004 : 002", "0x0004 : 001")), 2,
                "all:24:1: 'a' has another port");
    assert_ends(WEFT("verify", "pair.net", edited("hex", pair_tables, "0x0003 003", "0x0003 0x3")),
                2, "hex:15:8: expected a decimal port");
}

static void test_black_holes(void)
{
    const char *const ports[] = {"0x0003 255", "0x0003 000", "#", "0x0003 004", "0x0003 099"};
    for (size_t i = 0; i < G_N_ELEMENTS(ports); i++) {
        json_t *audit = audit_edited(1, "0x0003 003", ports[i]);
        g_assert_cmpfloat(number_at(audit, "unreachable"), ==, 1);
        g_assert_cmpstr(string_at(audit, "losses.0.source"), ==, "y");
        g_assert_cmpstr(string_at(audit, "losses.0.cause"), ==, i < 3 ? "no-row" : "dead-port");
    }
    json_t *second_lid = audit_edited(1, "0x0005 001", "0x0005 003");
    g_assert_cmpfloat(number_at(second_lid, "unreachable"), ==, 0);
    g_assert_cmpstr(string_at(second_lid, "losses.0.cause"), ==, "loop");
    WEFT_JSON(1, "verify", "pair.net", "tables", "--ignore-switch-routes");
}

static void test_changed_lids(void)
{
    const char *swapped = file_text(edited("new.net", pair_dump, "lid 3 ", "lid 9 "));
    assert_ends(WEFT("verify", "new.net", scratch_file("tables", pair_tables)), 0, "port GUIDs");
    assert_ends(WEFT("verify", "new.net", scratch_file("bare", pair_fdbs)), 2, "has other LIDs");
    edited("new.net", swapped, "lid 2 ", "lid 3 ");
    assert_ends(WEFT("verify", "new.net", "bare"), 2, "has other LIDs");
    edited("none.net", pair_dump, "lid 3 ", "lid 0 ");
    assert_ends(WEFT("verify", "none.net", "bare"), 2, "does not give every port's LID");
    scratch_file("opensm.fdbs", pair_fdbs);
    scratch_file("guid2lid", "0x00aa000000000011 0x0003 0x0003\n\n");
    WEFT_JSON(0, "verify", "none.net", ".");
    edited("flat.net", pair_dump, "lmc 1", "lmc 0");
    assert_ends(WEFT("verify", "flat.net", "tables"), 2, "LMC of 0");
}

static void test_other_fabric(void)
{
    scratch_file("pair.net", pair_dump);
    assert_ends(WEFT("verify", "pair.net", edited("t", pair_tables, "0x00aa", "0x00bb")), 2,
                "another fabric");
    WEFT_JSON(0, "route", TORUS, "--format", "opensm", "-o", "o");
    WEFT_JSON(0, "route", TORUS, "--format", "ibdmchk", "-o", "c");
    const char *const others[] = {"torus(5, 6, hosts = 1)", "fat_tree(4)", "fat_tree(8)"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        assert_ends(WEFT("verify", others[i], "o"), 2, "another fabric");
    assert_ends(WEFT("verify", "fat_tree(8)", "c"), 2, "another fabric");

    g_autoptr(weft_network) other = open_network("fat_tree(8)");
    g_autoptr(weft_table) table = NULL;
    weft_error refusal;
    const char *path = scratch_file("pair.lfts", pair_tables);
    g_assert_cmpint(weft_table_open(other, path, NULL, &table, &refusal), ==, WEFT_INVALID);
    g_assert_cmpstr(refusal.file, ==, path);
    g_assert_true(g_str_has_prefix(refusal.cause, "these tables are for another fabric"));
}

static void count_warning(void *data, const char *message)
{
    *(unsigned *)data += strstr(message, "cut short") != NULL;
}

/* Wherever the text stops, the result is an error or a warning, never a quiet pass, unless it has
 * every entry in full. */
static void test_cut_short(void)
{
    g_autoptr(weft_network) network = open_network(scratch_file("pair.net", pair_dump));
    size_t first = strchr(pair_tables, '\n') - pair_tables;
    for (size_t length = first; length < sizeof pair_tables - sizeof " \n"; length++) {
        g_autofree char *text = g_strndup(pair_tables, length);
        g_autoptr(weft_table) table = NULL;
        unsigned warnings = 0;
        weft_context context = WEFT_CONTEXT_INIT;
        context.warn = count_warning;
        context.data = &warnings;
        weft_error error;
        if (weft_table_open(network, scratch_file("cut", text), &context, &table, &error) !=
            WEFT_OK)
            assert_contains(error.message, "cut short");
        else if (!g_str_equal(pair_tables + length, "5 valid lids dumped \n"))
            g_assert_true(warnings && !weft_table_verdict(table)->safe);
    }
}

#define FAILURE "ibroute: iberror: failed: dump tables\n"

static void test_error_after_the_entries(void)
{
    audit_edited(0, "5 valid lids dumped \n", FAILURE);
    audit_edited(0, "5 valid lids dumped \n", "");
    const char *failed = file_text(edited("t", pair_tables, "5 valid lids dumped \n", FAILURE));
    WEFT_JSON(0, "verify", "pair.net", edited("t", failed, "-0x5]", "-0x3f]"));
    assert_ends(WEFT("verify", "pair.net", edited("t", failed, "-0x5]", "-0x41]")), 2, "cut short");
    const char *longer = file_text(edited("t", failed, "-0x5]", "-0x6]"));
    assert_ends(WEFT("verify", "pair.net", edited("t", longer, FAILURE, "")), 2, "cut short");
}

/* x has the top LID, and the tables have no entry for it. */
static struct outcome without_top_lid(const char *command, const char *lid, const char *range)
{
    edited("top.net", pair_dump, "lid 3 ", lid);
    const char *tables = file_text(edited("top", pair_tables, "0x0003", "#"));
    tables = file_text(edited("top", tables, "5 valid", "4 valid"));
    edited("top", tables, "-0x5]", range);
    return g_str_equal(command, "verify") ? WEFT("verify", "top.net", "top")
                                          : WEFT(command, "top.net", "y", "x", "--tables", "top");
}

static void test_top_lid(void)
{
    assert_ends(without_top_lid("verify", "lid 128 ", "-0x80]"), 0, "opensm-lfts.dump");
    json_t *audit = WEFT_JSON(0, "verify", "top.net", "top");
    g_assert_cmpfloat(number_at(audit, "unchecked_lid"), ==, 128);
    g_assert_cmpfloat(number_at(audit, "pairs"), ==, 1);
    g_assert_cmpfloat(number_at(audit, "mean_hops"), ==, 1);
    assert_contains(WEFT("verify", "top.net", "top").out, "routing is static");
    struct outcome used = without_top_lid("path", "lid 128 ", "-0x80]");
    assert_contains(used.err, "are missing");
    g_assert_cmpint(used.status, !=, 0);
    g_assert_cmpint(without_top_lid("verify", "lid 127 ", "-0x7f]").status, ==, 1);
    g_assert_cmpint(without_top_lid("verify", "lid 64 ", "-0x80]").status, ==, 1);
    g_assert_cmpint(without_top_lid("verify", "lid 128 ", "-128]").status, ==, 1);
}

static void test_file_for_each_switch(void)
{
    const char *second = g_strrstr(pair_tables, "Unicast");
    g_autofree char *first = g_strndup(pair_tables, second - pair_tables);
    scratch_file("pair.net", pair_dump);
    scratch_file("each/a.txt", first);
    assert_ends(WEFT("verify", "pair.net", "each"), 1, "no table for 1 of the 2");
    scratch_file("each/b.txt", second);
    WEFT_JSON(0, "verify", "pair.net", "each");
    WEFT_JSON(0, "path", "pair.net", "x", "y", "--tables", "each");

    edited("each/whole.txt", pair_tables, "0x0003 003", "0x0003 255");
    json_t *audit = WEFT_JSON(1, "verify", "pair.net", "each");
    g_assert_true(json_is_true(json_at(audit, "tables.0.passed")));
    g_assert_cmpstr(string_at(audit, "tables.1.file"), ==, "each/whole.txt");
    edited("each/lfts", pair_tables, "0x0003 003", "0x0003 255");
    assert_ends(WEFT("path", "pair.net", "x", "y", "--tables", "each"), 2, "different tables");

    scratch_file("cut/b.txt", second);
    *strstr(first, "0x0004") = '\0';
    scratch_file("cut/a.txt", first);
    assert_ends(WEFT("verify", "pair.net", "cut"), 2, "cut/a.txt:7:1: the tables are cut short");
}

static void test_host_sends_from_any_port(void)
{
    scratch_file("dual.weft", "network dual() {\n switch s[3]\n host h\n host g\n s[0] -- s[1]\n"
                              " s[2] -- s[1]\n h -- s[0]\n h -- s[2]\n g -- s[1]\n}\n");
    WEFT_JSON(0, "route", "dual.weft", "--format", "opensm", "-o", "o");
    g_autoptr(GString) text = g_string_new(file_text(scratch_path("o/lfts")));
    g_strrstr(text->str, "0x0003 ")[0] = '#';
    json_t *audit = WEFT_JSON(1, "verify", "dual.weft", scratch_file("holed", text->str));
    g_assert_cmpfloat(number_at(audit, "unreachable"), ==, 1);
    g_assert_cmpstr(string_at(audit, "losses.0.at"), ==, "s[2]");
}

static void test_lanes_are_read_back(void)
{
    const char *const formats[][2] = {{"opensm", "out/lfts"}, {"ibdmchk", "out/fdbs"}};
    for (size_t i = G_N_ELEMENTS(formats); i-- > 0;) {
        json_t *routed =
            WEFT_JSON(0, "route", TORUS, "--vcs", "3", "--format", formats[i][0], "-o", "out");
        json_t *audit = WEFT_JSON(0, "verify", TORUS, "out");
        g_assert_cmpfloat(number_at(audit, "vcs"), ==, 3);
        g_assert_true(
            json_equal(json_at(audit, "load_histogram"), json_at(routed, "load_histogram")));
        assert_contains(string_at(WEFT_JSON(1, "verify", TORUS, formats[i][1]), "reason"),
                        "one virtual lane");
    }
    const char *policy = file_text(scratch_path("out/qos-policy.conf"));
    edited("out/qos-policy.conf", policy, "sl: 2", "sl: 0");
    WEFT_JSON(1, "verify", TORUS, "out");
    edited("out/qos-policy.conf", policy, "source: from0", "qos-class: 7");
    assert_ends(WEFT("verify", TORUS, "out"), 2, "Weft reads only");
    WEFT_JSON(0, "route", TORUS, "--format", "opensm", "-o", "out");
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "verify", TORUS, "out"), "vcs"), ==, 1);
}

static void test_refusals(void)
{
#define WRITE(...) WEFT("route", __VA_ARGS__, "--format", "opensm", "-o", "out")
    assert_ends(WRITE("torus(4, 4)"), 2, "is a node");
    assert_ends(WRITE("crossbar(255)"), 2, "254 ports");
    assert_ends(WRITE(scratch_file("one.weft", "network one() {\n switch s[2]\n host h\n"
                                               " h -- s[0]\n s[0] -> s[1]\n}\n")),
                2, "one-way");
    assert_ends(WRITE(TORUS, "--engine", "described"), 1, "changes from VC 0 to VC 1");
    assert_ends(WRITE("fat_tree(4)", "--route", "any_up"), 1, "adaptive alternatives");
    assert_ends(WRITE("torus(8, 8, hosts = 1)", "--engine", "general", "--vcs", "16"), 1, "--vcs");
    WEFT_JSON(0, "route", TORUS, "-o", "dateline.csv");
    assert_ends(WRITE(TORUS, "--previous", "dateline.csv"), 1, "without --previous");
    assert_ends(WEFT("route", TORUS, "--format", "opensm"), 2, "folder");
    g_assert_false(g_file_test(scratch_path("out"), G_FILE_TEST_EXISTS));

    g_autoptr(weft_network) network = open_network("leaf_spine(2, 2, 2)");
    g_autoptr(weft_table) table = NULL;
    g_autofree char *rows = g_strdup_printf(
        "router,in_port,in_vc,first,last,stride,out_port,out_vc\n"
        "\"%1$s\",1,*,0,3,1,3,*\n\"%1$s\",2,*,0,3,1,4,*\n",
        weft_vertex_name(network,
                         network->channels[network->out_first[network->addresses[0].vertex]].to));
    assert_ok(weft_table_open(network, scratch_file("rows.csv", rows), NULL, &table, &error));
    assert_fails(weft_table_fits_format(table, "ibdmchk", &error), WEFT_INFEASIBLE,
                 "by how they came in");
}

static void test_repair_is_written_for_the_design(void)
{
    static const char *const designs[] = {TORUS, "fat_tree(4)", "pgft([2, 4], [2, 2], [1, 1])"};
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        WEFT_JSON(0, "route", designs[i], "--vcs", "3", "--format", "opensm", "-o", "old");
        json_t *repair = WEFT_JSON(0, "route", designs[i], "--fail-links", "1", "--previous", "old",
                                   "-o", "new.csv");
        json_t *audit = WEFT_JSON(0, "verify", designs[i], "--fail-links", "1", "new.csv");
        g_assert_cmpfloat(number_at(audit, "max_load"), ==, number_at(repair, "max_load"));
    }
}

static void test_budget_is_lowered(void)
{
    json_t *wide = WEFT_JSON(0, "route", "torus(8, 8, hosts = 1)", "--vcs", "16", "--format",
                             "opensm", "-o", "out");
    g_assert_cmpfloat(number_at(wide, "vcs"), <=, 8);
    g_assert_cmpfloat(number_at(wide, "lowered_vcs.to"), ==, 8);

    const char *dump = WEFT("export", TORUS, "--format", "ibnetdiscover").out;
    edited("lmc.net", dump, "lid 1 lmc 0", "lid 64 lmc 3");
    json_t *lmc = WEFT_JSON(0, "route", "lmc.net", "--vcs", "4", "--format", "opensm", "-o", "out");
    assert_contains(string_at(lmc, "lowered_vcs.reason"), "all the LIDs of a port");
    assert_contains(string_at(lmc, "advice"), "--lmc 3");
    WEFT_JSON(0, "verify", "lmc.net", "out");
}

static void test_samples(void)
{
    static const char *const dumps[] = {"chassis-lmc.topo",    "inline-warnings.topo",
                                        "mixed-speeds",        "plafrim.txt",
                                        "ndr-40-switches.out", "selene-compute.txt"};
    const char *excerpt = sample_path("infiniband/ports-listing.out");
    if (!excerpt)
        return;
    g_assert_cmpint(WEFT("route", excerpt).status, ==, 2);
    json_t *partial = WEFT_JSON(1, "route", excerpt, "--partial");
    g_assert_cmpfloat(number_at(partial, "unreachable"), >, 0);
    g_assert_nonnull(string_at(partial, "losses.0.destination"));

    for (size_t i = 0; i < G_N_ELEMENTS(dumps); i++) {
        g_autofree char *name = g_build_filename("infiniband", dumps[i], NULL);
        const char *dump = sample_path(name);
        json_t *routed = WEFT_JSON(0, "route", dump, "--format", "opensm", "-o", "out");
        g_assert_cmpfloat(number_at(routed, "vcs"), ==, 1);
        if (i + 1 < G_N_ELEMENTS(dumps)) /* The last one's tables are 275 MB. */
            WEFT_JSON(0, "verify", dump, "out");
    }
    json_t *audit = WEFT_JSON(0, "verify", sample_path("infiniband/plafrim.txt"),
                              sample_path("infiniband/plafrim.lft"));
    g_assert_cmpfloat(number_at(audit, "pairs"), ==, 125 * 124);
}

static void test_switch_routes_are_proven_too(void)
{
    json_t *verdict = WEFT_JSON(0, "route", "fat_tree(4)", "--format", "opensm", "-o", "out");
    g_assert_true(json_is_true(json_at(verdict, "all_deadlock_free")));
    g_assert_cmpint(number_at(verdict, "max_load"), ==, 16 - 2);
}

static void test_tree_with_a_lane_for_each_host(void)
{
    static const char description[] =
        "network v() {\n"
        "    switch leaf[2, 2] { port up[2] }\n"
        "    switch agg[2, 2] { port down[2], up[2] }\n"
        "    switch core[2, 2] { port down[2] }\n"
        "    host h[2, 2, 2]\n"
        "    for p in 0..<2, l in 0..<2, a in 0..<2 { leaf[p, l].up[a] -- agg[p, a].down[l] }\n"
        "    for p in 0..<2, a in 0..<2, c in 0..<2 { agg[p, a].up[c] -- core[a, c].down[p] }\n"
        "    for p in 0..<2, l in 0..<2, i in 0..<2 { h[p, l, i] -- leaf[p, l] }\n"
        "    route r(at: leaf, to: h) { send up[to[2]] on to[2] }\n"
        "    route r(at: agg, to: h) { send at[0] == to[0] ? down[to[1]] : up[to[1]] on to[2] }\n"
        "    route r(at: core, to: h) { send down[to[0]] on to[2] }\n"
        "}\n";
    const char *path = scratch_file("v.weft", description);
    json_t *verdict =
        WEFT_JSON(0, "route", path, "--route", "r", "--format", "opensm", "-o", "out");
    g_assert_cmpint(number_at(verdict, "vcs"), ==, 2);
    WEFT_JSON(0, "verify", path, "out");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/tables/captures", test_captures);
    g_test_add_func("/tables/black-holes", test_black_holes);
    g_test_add_func("/tables/changed-lids", test_changed_lids);
    g_test_add_func("/tables/other-fabric", test_other_fabric);
    g_test_add_func("/tables/cut-short", test_cut_short);
    g_test_add_func("/tables/any-port", test_host_sends_from_any_port);
    g_test_add_func("/tables/lanes-are-read-back", test_lanes_are_read_back);
    g_test_add_func("/tables/refusals", test_refusals);
    g_test_add_func("/tables/repair-for-design", test_repair_is_written_for_the_design);
    g_test_add_func("/tables/budget-is-lowered", test_budget_is_lowered);
    g_test_add_func("/tables/samples", test_samples);
    g_test_add_func("/tables/switch-routes-are-proven", test_switch_routes_are_proven_too);
    g_test_add_func("/tables/lane-for-each-host", test_tree_with_a_lane_for_each_host);
    g_test_add_func("/tables/error-after-the-entries", test_error_after_the_entries);
    g_test_add_func("/tables/top-lid", test_top_lid);
    g_test_add_func("/tables/file-for-each-switch", test_file_for_each_switch);
    return g_test_run();
}
