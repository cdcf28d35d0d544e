/* The audit of cables finds each planted fault, and nothing in a sound network. */
#include "analysis/diagnosis/cabling.h"
#include "tests/support/support.h"

static void assert_sound(const char *name)
{
    g_autoptr(weft_network) network = open_network(name);
    g_auto(cabling) found = {0};
    assert_ok(cabling_audit(network, &found, &error));
    if (found.slow_links.count + found.thin_bundles.count + found.thin_switches.count +
        found.bad_lids.count)
        g_error("the audit finds fault with %s", name);
}

static void test_sound_networks(void)
{
    for (size_t f = 0; weft_family_name(f); f++) {
        g_autoptr(weft_family) family = NULL;
        assert_ok(weft_family_describe(weft_family_name(f), &family, &error));
        assert_sound(family->example);
    }
    static const char *const calls[] = {
        "torus(2, 2, 2, 3)",
        "torus(2, 4, hosts = 2)",
        "mesh(5, hosts = 1)",
        "mesh(2, 3)",
        "mdce(2, parallel = 2)",
        "de_bruijn(2, 2)",
        "butterfly(2)",
        "ccc(2)",
        "leaf_spine(3, 2, 4, links = 3)",
        "pgft([2, 3, 4], [2, 2, 2], [1, 3, 2])",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        assert_sound(calls[i]);
}

/* Four leaves and three spines, with bundles of `links`. That from leaf1 to spine2 has `odd_links`,
 * and the first `slow` of them have `odd_gbps`. */
static json_t *audit_several(int links, int odd_links, int slow, int odd_gbps)
{
    g_autoptr(GString) text = g_string_new("from,to,gbps,from_kind,to_kind\n");
    for (int leaf = 0; leaf < 4; leaf++) {
        for (int i = 0; i < 4; i++)
            g_string_append_printf(text, "h%d_%d,leaf%d,400,host,switch\n", leaf, i, leaf);
        for (int spine = 0; spine < 3; spine++) {
            bool odd = leaf == 1 && spine == 2;
            for (int i = 0; i < (odd ? odd_links : links); i++)
                g_string_append_printf(text, "leaf%d,spine%d,%d,switch,switch\n", leaf, spine,
                                       odd && i < slow ? odd_gbps : 100);
        }
    }
    return json_at(WEFT_JSON(0, "route", scratch_file("cables.csv", text->str)), "cabling");
}

static json_t *audit_planted(int links, int odd_links, int odd_gbps)
{
    return audit_several(links, odd_links, 1, odd_gbps);
}

static void assert_joins(json_t *finding, const char *a, const char *b)
{
    const char *ends[] = {string_at(finding, "from"), string_at(finding, "to"), NULL};
    g_assert_true(g_strv_contains(ends, a) && g_strv_contains(ends, b));
}

static void test_slow_links(void)
{
    for (int links = 1; links <= 3; links++) {
        json_t *audit = audit_planted(links, links, 25);
        g_assert_cmpfloat(number_at(audit, "findings"), ==, 1);
        assert_joins(json_at(audit, "slow_links.0"), "leaf1", "spine2");
        g_assert_cmpfloat(number_at(audit, "slow_links.0.gbps"), ==, 25);
        g_assert_cmpfloat(number_at(audit, "slow_links.0.usual_gbps"), ==, 100);
    }
    /* Tables made for sound cables overload the slow one. */
    audit_planted(1, 1, 100);
    assert_exits(WEFT("route", "cables.csv", "-o", "routes.csv"), 0, "");
    audit_planted(1, 1, 25);
    json_t *busiest =
        json_at(WEFT_JSON(0, "verify", "cables.csv", "routes.csv"), "busiest_channels.0");
    assert_joins(busiest, "leaf1", "spine2");
    g_assert_cmpstr(string_at(busiest, "cause"), ==, "slow-link");
    g_assert_cmpfloat(number_at(audit_planted(3, 3, 200), "findings"), ==, 0);
}

static void test_most_of_a_bundle_is_slow(void)
{
    for (int slow = 2; slow <= 3; slow++) {
        json_t *audit = audit_several(3, 3, slow, 25);
        g_assert_cmpfloat(number_at(audit, "findings"), ==, slow);
        assert_joins(json_at(audit, "slow_links.1"), "leaf1", "spine2");
        g_assert_cmpfloat(number_at(audit, "slow_links.1.usual_gbps"), ==, 100);
    }
    assert_exits(WEFT("build", "cables.csv", "-o", "out"), 0, "");
    assert_contains(file_text(scratch_path("out/report.html")),
                    "among links of 100 Gb/s</span><li><span>");
    /* Outside a tree, a bundle that is slow as a whole may be the design. */
    for (int last = 25; last <= 100; last *= 4) {
        g_autoptr(GString) ring = g_string_new("from,to,gbps\n");
        for (int i = 0; i < 15; i++)
            g_string_append_printf(ring, "n%d,n%d,%d\n", i / 3, (i / 3 + 1) % 5,
                                   i < 2    ? 25
                                   : i == 2 ? last
                                            : 100);
        json_t *routed = WEFT_JSON(0, "route", scratch_file("ring.csv", ring->str));
        g_assert_cmpfloat(number_at(routed, "cabling.findings"), ==, last == 100 ? 2 : 0);
    }
}

/* A quarter of the bandwidth is a link with one lane of four; half is an older adapter. */
static void test_slow_host(void)
{
    g_autoptr(GString) text = g_string_new("from,to,gbps,from_kind,to_kind\n");
    static const int gbps[] = {200, 100, 200, 50, 200};
    for (int i = 0; i < 5; i++)
        g_string_append_printf(text, "h%d,leaf,%d,host,switch\n", i, gbps[i]);
    const char *design = scratch_file("design.csv", text->str);
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "route", design), "cabling.findings"), ==, 0);
    assert_exits(WEFT("export", design, "--format", "ibnetdiscover", "-o", "found.net"), 0, "");
    json_t *routed = WEFT_JSON(0, "route", "found.net");
    g_assert_cmpfloat(number_at(routed, "cabling.findings"), ==, 1);
    assert_joins(json_at(routed, "cabling.slow_links.0"), "h3", "leaf");
    g_assert_cmpstr(string_at(routed, "busiest_channels.0.cause"), ==, "slow-link");
}

static void test_missing_links(void)
{
    json_t *audit = audit_planted(3, 2, 100);
    g_assert_cmpfloat(number_at(audit, "findings"), ==, 1);
    assert_joins(json_at(audit, "thin_bundles.0"), "leaf1", "spine2");
    g_assert_cmpfloat(number_at(audit, "thin_bundles.0.links"), ==, 2);
    g_assert_cmpfloat(number_at(audit, "thin_bundles.0.usual_links"), ==, 3);
    audit = audit_planted(3, 0, 100);
    g_assert_cmpfloat(number_at(audit, "findings"), ==, 1);
    g_assert_cmpstr(string_at(audit, "thin_switches.0.vertex"), ==, "leaf1");
    g_assert_cmpfloat(number_at(audit, "thin_switches.0.links"), ==, 6);
    g_assert_cmpfloat(number_at(audit, "thin_switches.0.usual_links"), ==, 9);
    assert_exits(WEFT("build", "cables.csv", "-o", "out"), 0, "");
    const char *line = "leaf1 has 6 uplinks, where its siblings have 9";
    assert_contains(file_text(scratch_path("out/report.html")), line);
    assert_contains(WEFT("verify", "cables.csv", "out/routes.csv").out, line);
    g_assert_cmpfloat(number_at(audit_planted(3, 4, 100), "findings"), ==, 0);
    /* A ring of double links is no tree. */
    const char *ring =
        scratch_file("ring.csv", "from,to\na,b\na,b\nb,c\nc,d\nc,d\nd,e\nd,e\ne,a\ne,a\n");
    audit = json_at(WEFT_JSON(0, "route", ring), "cabling");
    g_assert_cmpfloat(number_at(audit, "findings"), ==, 1);
    assert_joins(json_at(audit, "thin_bundles.0"), "b", "c");
}

/* Weft gives such ports new LIDs for OpenSM, which must not hide them. */
static void test_lids(void)
{
    g_autoptr(GString) text =
        g_string_new("Switch 8 \"S-0000000000000100\" # \"sw\" base port 0 lid 1 lmc 0\n");
    static const int lids[] = {2, 0, 65535, 7, 7};
    for (int i = 1; i <= 5; i++)
        g_string_append_printf(text,
                               "[%d] \"H-00000000000002%d0\"[1](2%d1) # \"h%d\" lid %d 4xQDR\n", i,
                               i, i, i, lids[i - 1]);
    for (int i = 1; i <= 5; i++)
        g_string_append_printf(text,
                               "\nCa 1 \"H-00000000000002%d0\" # \"h%d\"\n[1](2%d1) "
                               "\"S-0000000000000100\"[%d] # lid %d lmc 0 \"sw\" lid 1 4xQDR\n",
                               i, i, i, i, lids[i - 1]);
    const char *dump = scratch_file("fabric.net", text->str);
    json_t *audit =
        json_at(WEFT_JSON(0, "route", dump, "--format", "opensm", "-o", "t"), "cabling");
    g_assert_cmpfloat(number_at(audit, "findings"), ==, 4);
    for (size_t i = 0; i < 4; i++) {
        json_t *port = json_array_get(json_at(audit, "invalid_lids"), i);
        g_assert_cmpint(string_at(port, "vertex")[1], ==, '2' + (int)i);
        g_assert_cmpfloat(number_at(port, "lid"), ==, i < 2 ? 0 : 7);
    }
}

static void test_plafrim(void)
{
    const char *path = sample_path("infiniband/plafrim.txt");
    if (!path)
        return;
    json_t *audit = json_at(WEFT_JSON(0, "route", path), "cabling");
    g_assert_cmpfloat(number_at(audit, "findings"), ==, 2);
    g_assert_cmpfloat(number_at(audit, "slow_links.0.gbps"), ==, 8);
    g_assert_cmpfloat(number_at(audit, "slow_links.0.usual_gbps"), ==, 32);
    g_assert_cmpfloat(number_at(audit, "thin_bundles.0.links"), ==, 8);
    g_assert_cmpfloat(number_at(audit, "thin_bundles.0.usual_links"), ==, 9);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/cabling/sound-networks", test_sound_networks);
    g_test_add_func("/cabling/slow-links", test_slow_links);
    g_test_add_func("/cabling/most-of-a-bundle", test_most_of_a_bundle_is_slow);
    g_test_add_func("/cabling/slow-host", test_slow_host);
    g_test_add_func("/cabling/missing-links", test_missing_links);
    g_test_add_func("/cabling/lids", test_lids);
    g_test_add_func("/cabling/plafrim", test_plafrim);
    return g_test_run();
}
