/* Weft's tables in OpenSM and ibdmchk, and OpenSM's tables in Weft. */
#include "routing/table.h"
#include "tests/infiniband/harness.h"

#include <stdlib.h>
#include <string.h>

#define TORUS "torus(5, 5, hosts = 1)"
#define FAULTS "--fail-links", "4", "--fail", "n[2,2]", "--fail", "12"

/* Every host has a port on each of two distant switches of a ring. */
static const char two_port_hosts[] = "network dual() {\n"
                                     "  switch s[9]\n  host h[9]\n"
                                     "  for i in 0..<9 {\n"
                                     "    s[i] -- s[(i + 1) % 9]\n"
                                     "    h[i] -- s[i]\n    h[i] -- s[(i + 3) % 9]\n  }\n}\n";

static void succeeds(struct outcome outcome)
{
    if (outcome.status)
        g_error("status %d: %s%s", outcome.status, outcome.out, outcome.err);
}

/* From "GUID LID" to the port, by code that shares nothing with Weft's reader. */
static GHashTable *entries_in(const char *text)
{
    GHashTable *entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const char *guid = NULL;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "Unicast"))
            guid = strstr(*line, " guid ") + strlen(" guid ");
        else if (guid && g_str_has_prefix(*line, "0x"))
            g_hash_table_insert(entries, g_strdup_printf("%.18s %.6s", guid, *line),
                                g_strndup(*line + strlen("0x0000 "), 3));
    }
    return entries;
}

static simulated_fabric *start_with_written_lids(void)
{
    scratch_file("guid2lid", file_text(scratch_path("out/guid2lid")));
    return fabric_start(scratch_path("fabric.net"));
}

/* Returns the number of entries. */
static unsigned assert_switches_hold(const simulated_fabric *fabric, const char *lfts)
{
    const char *dump = QUERY(fabric, "dump_fts");
    g_autoptr(GHashTable) written = entries_in(file_text(scratch_path(lfts)));
    g_autoptr(GHashTable) held = entries_in(dump);
    g_assert_cmpuint(g_hash_table_size(held), ==, g_hash_table_size(written));
    GHashTableIter iterator;
    void *key, *port;
    g_hash_table_iter_init(&iterator, written);
    while (g_hash_table_iter_next(&iterator, &key, &port))
        g_assert_cmpstr(g_hash_table_lookup(held, key), ==, port);
    scratch_file("live.txt", dump);
    return g_hash_table_size(held);
}

static void assert_switches_hold_tables(const simulated_fabric *fabric, unsigned count)
{
    g_assert_cmpuint(assert_switches_hold(fabric, "out/lfts"), ==, count);
}

static void test_fat_tree_is_loaded(void)
{
    succeeds(WEFT("export", "fat_tree(4)", "--format", "ibnetdiscover", "-o", "fabric.net"));
    json_t *routed = WEFT_JSON(0, "route", "fat_tree(4)", "--format", "opensm", "-o", "out");
    simulated_fabric *fabric = start_with_written_lids();
    OPENSM(fabric, "-R", "file,no_fallback", "-U", "out/lfts");
    assert_switches_hold_tables(fabric, 20 * (20 + 16));
    const char *const dumps[] = {"live.txt", "opensm.fdbs", "opensm-lfts.dump"};
    for (size_t i = 0; i < G_N_ELEMENTS(dumps); i++) {
        json_t *audit = WEFT_JSON(0, "verify", "fabric.net", dumps[i]);
        g_assert_cmpfloat(number_at(audit, "max_load"), ==, number_at(routed, "max_load"));
    }
}

static void test_damaged_torus_is_loaded(void)
{
    succeeds(WEFT("export", TORUS, FAULTS, "--format", "ibnetdiscover", "-o", "fabric.net"));
    succeeds(WEFT("route", TORUS, FAULTS, "--format", "opensm", "-o", "out"));
    simulated_fabric *fabric = start_with_written_lids();
    OPENSM(fabric, "-R", "file,no_fallback", "-U", "out/lfts");
    assert_switches_hold_tables(fabric, 24 * (24 + 24));
    succeeds(WEFT("verify", TORUS, "live.txt", FAULTS));
    succeeds(WEFT("verify", "fabric.net", "opensm.fdbs"));
}

/* The switches start with the whole fabric's tables, and keep their state from one OpenSM to the
 * next. So an entry that a stage withdraws is gone only if OpenSM clears it. */
static void test_stages_are_loaded(void)
{
#define RING "torus(7, hosts = 1)"
    succeeds(WEFT("route", RING, "--vcs", "1", "--format", "opensm", "-o", "out"));
    succeeds(
        WEFT("export", RING, "--fail-links", "1", "--format", "ibnetdiscover", "-o", "fabric.net"));
    json_t *repair =
        WEFT_JSON(0, "route", "fabric.net", "--previous", "out", "--format", "opensm", "-o", "new");
    g_assert_true(json_is_false(json_at(repair, "transition.safe")));
    simulated_fabric *fabric = start_with_written_lids();
    OPENSM(fabric, "-R", "file,no_fallback", "-U", "out/lfts");
    assert_switches_hold_tables(fabric, 7 * 14);
    json_t *stages = json_at(repair, "transition.stages");
    const char *advice = string_at(repair, "advice");
    unsigned fewest = 7 * 14;
    for (size_t i = 0; i < json_array_size(stages); i++) {
        g_autofree char *lfts =
            g_build_filename(json_string_value(json_array_get(stages, i)), "lfts", NULL);
        g_assert_nonnull(advice = strstr(advice, lfts));
        OPENSM(fabric, "-R", "file,no_fallback", "-U", lfts);
        unsigned entries = assert_switches_hold(fabric, lfts);
        fewest = MIN(fewest, entries);
    }
    g_assert_cmpuint(fewest, <, 7 * 14);
    succeeds(WEFT("verify", "fabric.net", "live.txt"));
    /* What OpenSM leaves in its cache must not pass for an edit of the stage. */
    scratch_file("new/stages/01/guid2lid", file_text(scratch_path("guid2lid")));
    succeeds(WEFT("route", "fabric.net", "--format", "opensm", "-o", "new"));
}

static unsigned level_from_administrator(const simulated_fabric *fabric, unsigned from, unsigned to)
{
    g_autofree char *pair = g_strdup_printf("%u:%u", from, to);
    const char *record = QUERY(fabric, "saquery", "-p", "--src-to-dst", pair);
    const char *level = strstr(record, "\tsl..");
    g_assert_nonnull(level);
    return strtoul(level + strspn(level, "\tsl."), NULL, 16);
}

static unsigned lane_of_route(const weft_table *table, uint32_t from, uint32_t to)
{
    weft_hop hops[32];
    size_t count;
    assert_ok(weft_table_path(table, from, to, hops, G_N_ELEMENTS(hops), &count, &error));
    return hops[1].vc;
}

/* ibsim carries no data, so the check ends at the path records and the switches' maps. */
/* Senders still use level 1 while the stages of a table on one lane are loaded. */
static void test_stages_keep_the_lanes(void)
{
    const char *torus = "torus(4, 4, hosts = 1)";
    json_t *old = WEFT_JSON(0, "route", torus, "--vcs=2", "--format=opensm", "-o", "old");
    json_t *new = WEFT_JSON(0, "route", torus, "--fail-links=1", "--previous=old", "--afresh",
                            "--vcs=1", "--format=opensm", "-o", "new");
    g_assert_cmpfloat(number_at(old, "vcs"), >, number_at(new, "vcs"));
    json_t *stages = json_at(new, "transition.stages");
    for (size_t i = 0; i < json_array_size(stages); i++) {
        g_autofree char *options = g_build_filename(json_string_value(json_array_get(stages, i)),
                                                    "qos-options.conf", NULL);
        assert_contains(file_text(scratch_path(options)), "qos_sl2vl 0,1,0");
        assert_contains(string_at(new, "advice"), options);
    }
}

static void test_policy_gives_the_levels(void)
{
    succeeds(WEFT("export", TORUS, "--format", "ibnetdiscover", "-o", "fabric.net"));
    g_autoptr(weft_network) network = open_network(scratch_path("fabric.net"));
    g_autoptr(weft_table) table = NULL;
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.vcs = 3;
    assert_ok(weft_route(network, &options, &table, &error));
    succeeds(WEFT("route", "fabric.net", "--vcs", "3", "--format", "opensm", "-o", "out"));
    simulated_fabric *fabric = start_with_written_lids();
    OPENSM_SERVE(fabric, "-F", "out/qos-options.conf", "-Q", "-Y", "out/qos-policy.conf", "-R",
                 "file,no_fallback", "-U", "out/lfts");
    assert_switches_hold_tables(fabric, 25 * 50);

    unsigned asked[3] = {0};
    for (uint32_t pair = 0; pair < 25 * 25; pair++) {
        uint32_t from = pair * 7 % 25, to = (pair / 25 + pair * 3) % 25;
        unsigned lane = from == to ? 0 : lane_of_route(table, from, to);
        if (from == to || asked[lane] == 12)
            continue;
        asked[lane]++;
        g_assert_cmpuint(level_from_administrator(fabric, from + 1, to + 1), ==, lane);
    }
    g_assert_true(asked[0] && asked[1] && asked[2]);
    assert_contains(QUERY(fabric, "smpquery", "sl2vl", "30", "1"), "| 0| 1| 2| 0| 0|");
}

static const char *check_folder(const char *scanned)
{
    const char *report = IBDMCHK("-s", "out/subnet.lst", "-f", "out/fdbs", "-m", "out/mcfdbs", "-c",
                                 "out/path.sl", "-d", "out/sl2vl");
    assert_contains(report, scanned);
    return report;
}

static void assert_passes(const char *scanned, const char *lanes)
{
    const char *report = check_folder(scanned);
    assert_contains(report, lanes);
    assert_contains(report, "-I- no credit loops found");
    g_assert_null(strstr(report, "-E-"));
}

static void test_ibdmchk(void)
{
    succeeds(WEFT("route", "fat_tree(4)", "--format", "ibdmchk", "-o", "out"));
    assert_passes("Scanned:240 ", "1 VLs used");
    succeeds(WEFT("route", TORUS, FAULTS, "--format", "ibdmchk", "-o", "out"));
    assert_passes("Scanned:552 ", "1 VLs used");
    succeeds(WEFT("route", TORUS, FAULTS, "--vcs", "3", "--format", "ibdmchk", "-o", "out"));
    assert_passes("Scanned:552 ", "3 VLs used");
    assert_contains(IBDMCHK("-s", "out/subnet.lst", "-f", "out/fdbs", "-m", "out/mcfdbs"),
                    "-E- credit loops in routing");

    struct outcome unsafe = WEFT("route", TORUS, "--engine", "shortest", "--unsafe", "--format",
                                 "ibdmchk", "-o", "out");
    g_assert_cmpint(unsafe.status, ==, 1);
    assert_contains(check_folder("Scanned:600 "), "-E- credit loops in routing");
}

static void test_ibdmchk_on_hosts_with_two_ports(void)
{
    scratch_file("dual.weft", two_port_hosts);
    succeeds(WEFT("route", "dual.weft", "--format", "ibdmchk", "-o", "out"));
    assert_passes("Scanned:306 ", "1 VLs used");
    succeeds(WEFT("route", "dual.weft", "--vcs", "4", "--format", "ibdmchk", "-o", "out"));
    assert_passes("Scanned:306 ", " VLs used");
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "verify", "dual.weft", "out"), "vcs"), >, 1);
}

static void test_minhop_loops_on_a_torus(void)
{
    succeeds(WEFT("export", TORUS, "--format", "ibnetdiscover", "-o", "fabric.net"));
    simulated_fabric *fabric = fabric_start(scratch_path("fabric.net"));
    OPENSM(fabric, "-R", "minhop");
    g_autoptr(weft_network) live =
        open_network(scratch_file("live.net", QUERY(fabric, "ibnetdiscover")));
    g_autoptr(GString) capture = g_string_new(NULL);
    for (uint32_t p = 0; p < live->fabric_port_count; p++) {
        g_autofree char *lid = g_strdup_printf("%u", live->fabric_ports[p].lid);
        if (!live->fabric_ports[p].port)
            g_string_append_printf(capture, "$ ibroute %s\n%s", lid,
                                   p % 2 ? QUERY(fabric, "ibroute", lid)
                                         : QUERY(fabric, "ibroute", "-a", lid));
    }
    const char *const dumps[] = {scratch_file("ibroute.txt", capture->str),
                                 scratch_file("fts.txt", QUERY(fabric, "dump_fts")),
                                 scratch_file("bare.txt", QUERY(fabric, "dump_fts", "-n")),
                                 "opensm-lfts.dump", "opensm.fdbs"};
    for (size_t i = 0; i < G_N_ELEMENTS(dumps); i++) {
        json_t *audit = WEFT_JSON(1, "verify", "live.net", dumps[i]);
        g_assert_true(json_is_false(json_at(audit, "deadlock_free")));
        g_assert_cmpuint(json_array_size(json_at(audit, "cycle")), >=, 4);
        g_assert_cmpfloat(number_at(audit, "unreachable"), ==, 0);
        g_assert_cmpfloat(number_at(audit, "stretch"), ==, 1);
    }
}

static void test_ftree_lacks_routes_among_spines(void)
{
    succeeds(WEFT("export", "fat_tree(4)", "--format", "ibnetdiscover", "-o", "fabric.net"));
    simulated_fabric *fabric = fabric_start(scratch_path("fabric.net"));
    OPENSM(fabric, "-R", "ftree,no_fallback");
    scratch_file("live.txt", QUERY(fabric, "dump_fts"));
    assert_contains(WEFT("verify", "fabric.net", "live.txt").out, "Every route to or from a host");
    json_t *audit = WEFT_JSON(0, "verify", "fabric.net", "live.txt", "--ignore-switch-routes");
    g_assert_cmpfloat(number_at(audit, "switch_unreachable"), >, 0);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/loading/fat-tree", test_fat_tree_is_loaded);
    g_test_add_func("/loading/damaged-torus", test_damaged_torus_is_loaded);
    g_test_add_func("/loading/stages", test_stages_are_loaded);
    g_test_add_func("/loading/stages-keep-the-lanes", test_stages_keep_the_lanes);
    g_test_add_func("/loading/policy-gives-the-levels", test_policy_gives_the_levels);
    g_test_add_func("/loading/ibdmchk", test_ibdmchk);
    g_test_add_func("/loading/ibdmchk-two-ports", test_ibdmchk_on_hosts_with_two_ports);
    g_test_add_func("/loading/minhop-loops", test_minhop_loops_on_a_torus);
    g_test_add_func("/loading/ftree-spines", test_ftree_lacks_routes_among_spines);
    return g_test_run();
}
