/* Detours: their classes, loads and guarantee, and how a description and the commands ask for them.
 */
#include "base/random.h"
#include "routing/loads.h"
#include "tests/routing/detour_checker.h"
#include "tests/support/support.h"

#include <math.h>

static uint32_t threes(uint32_t router)
{
    return router / 3;
}

static uint32_t two_rows(uint32_t router)
{
    return router < 3 ? 0 : router >= 6 ? 1 : WEFT_NONE;
}

static const char mesh_by_rows[] = "network m { use mesh(3, 3)\n"
                                   "  for x in [0, 2] { detour via [n[x, y] for y in 0..<3] } }";

static const struct sample {
    const char *network, *route, *faults;
    uint32_t (*group_of)(uint32_t router);
    bool by_escapes;
} samples[] = {
    {"mesh(3, 3)"},
    {"torus(4, 4)", "either_way"},
    {"torus(4, 4)", .faults = "5"},
    {"hyperx(3, 2, hosts = 2)"},
    {"dragonfly(1, 3, 1)"},
    {"dragonfly(1, 3, 1, detour_by_group = true)", .group_of = threes},
    {"kautz(2, 3)"},
    {"de_bruijn(2, 3)"},
    {"leaf_spine(4, 2, 2)", "any_up"},
    {"fat_tree(4)", .faults = "2"},
    {"jellyfish(10, 3, 1, seed = 1)"},
    {"jellyfish(12, 3, 1, seed = 2)", .faults = "2"},
    {"jellyfish(9, 4, 2, seed = 3)"},
    {mesh_by_rows, .group_of = two_rows},
    {mesh_by_rows, "adaptive", .group_of = two_rows, .by_escapes = true},
};

static weft_network *open_sample(const struct sample *sample)
{
    g_autoptr(weft_network) whole = g_str_has_prefix(sample->network, "network")
                                        ? compile_network(sample->network)
                                        : open_network(sample->network);
    weft_network *damaged = NULL;
    if (!sample->faults)
        return g_steal_pointer(&whole);
    assert_ok(weft_network_fail(whole, &(weft_fault_options){.random_links = sample->faults},
                                &damaged, &error));
    return damaged;
}

static void assert_same_loads(const weft_network *network, const double *ours, const double *theirs)
{
    for (uint32_t c = 0; c < network->channel_count; c++)
        g_assert_cmpfloat_with_epsilon(ours[c], theirs[c], 1e-5);
}

static void check_permutation(struct detour_rules rules, const weft_table *table, uint64_t seed)
{
    uint32_t count = rules.network->counts.endpoints;
    g_autofree uint32_t *destinations = g_new(uint32_t, count);
    g_autoptr(GString) csv = g_string_new("source,destination,rate\n");
    for (uint32_t e = 0; e < count; e++)
        destinations[e] = e;
    random_shuffle(&(struct random){seed}, destinations, count, count);
    for (uint32_t e = 0; e < count; e++) {
        if (destinations[e] != e)
            g_string_append_printf(csv, "%u,%u,1\n", e, destinations[e]);
    }
    g_autoptr(weft_traffic) traffic = NULL;
    g_autoptr(weft_loads) loads = NULL;
    assert_ok(weft_traffic_open(rules.network, scratch_file("pairs.csv", csv->str), NULL, &traffic,
                                &error));
    assert_ok(weft_measure_loads(table, &(weft_load_options){.traffic = traffic}, &loads, &error));
    rules.destinations = destinations;
    g_autofree double *expected = check_detours(&rules).loads;
    assert_same_loads(rules.network, loads->load, expected);
    g_assert_cmpfloat(weft_table_detours(table)->guaranteed_gbps, >, 0);
    g_assert_cmpfloat(weft_table_detours(table)->guaranteed_gbps, <=, loads->throughput_gbps);
}

static void test_against_brute_force(void)
{
    for (const struct sample *sample = samples; sample < samples + G_N_ELEMENTS(samples);
         sample++) {
        g_autoptr(weft_network) network = open_sample(sample);
        g_autoptr(weft_table) table = NULL;
        g_autoptr(weft_loads) loads = NULL;
        g_test_message("%s", sample->network);
        assert_ok(weft_route_with_detours(network, &(weft_route_options){.route = sample->route},
                                          "valiant", &table, &error));
        const weft_verdict *verdict = weft_table_verdict(table);
        const weft_detours *detours = weft_table_detours(table);
        struct detour_rules rules = {network, detours->direct, detours->vc_offset,
                                     sample->group_of};
        struct detour_findings found = check_detours(&rules);
        g_autofree double *expected = found.loads;
        g_assert_true(verdict->safe);
        g_assert_true(found.acyclic || sample->by_escapes);
        g_assert_cmpuint(found.vcs, ==, verdict->vcs);
        g_assert_cmpuint(found.max_hops, <=, verdict->max_hops);
        assert_same_loads(network, verdict->loads, expected);
        assert_ok(weft_measure_loads(table, NULL, &loads, &error));
        g_assert_cmpfloat_with_epsilon(loads->detour_share, found.detoured / verdict->pairs, 1e-9);
        check_permutation(rules, table, sample - samples);

        rules.offset--;
        found = check_detours(&rules);
        g_free(found.loads);
        g_assert_false(found.acyclic);
    }
}

/* Valiant's routing halves the 4 / k of uniform traffic on a mesh, whatever the traffic. */
static void test_closed_forms(void)
{
    json_t *mesh = WEFT_JSON(0, "route", "mesh(8, 8)", "--detour=valiant", "--traffic=transpose");
    g_assert_cmpfloat(number_at(mesh, "detour.guaranteed_gbps"), ==, 25);
    g_assert_cmpfloat(number_at(mesh, "throughput_gbps"), >=, 25);
    g_assert_cmpfloat_with_epsilon(number_at(mesh, "detour_share"), 62.0 / 64, 1e-12);
    g_assert_cmpfloat(number_at(mesh, "vcs"), ==, 2);

    /* On a ring of 9, tornado traffic puts 4 flows on each channel one way round. Valiant's routing
     * puts 20 / 9 on every channel, and uniform traffic is better off without it. */
    json_t *ring = WEFT_JSON(0, "route", "ring(9)", "--detour=ugal");
    json_t *direct = WEFT_JSON(0, "route", "ring(9)");
    g_assert_cmpfloat(number_at(ring, "detour_share"), ==, 0);
    g_assert_cmpfloat(number_at(ring, "throughput_gbps"), ==, number_at(direct, "throughput_gbps"));
    ring = WEFT_JSON(0, "route", "ring(9)", "--detour=ugal", "--traffic=tornado");
    g_assert_cmpfloat_with_epsilon(number_at(ring, "throughput_gbps"), 45, 1e-9);
}

static void test_budget(void)
{
    const char *by_group = "dragonfly(2, 4, 2, detour_by_group = true)";
    json_t *fitted = WEFT_JSON(0, "route", by_group, "--detour=ugal", "--vcs=3");
    g_assert_cmpstr(string_at(fitted, "engine"), ==, "described");
    g_assert_cmpfloat(number_at(fitted, "vcs"), ==, 3);
    g_assert_cmpfloat(number_at(fitted, "detour.intermediates"), ==, 9);
    fitted = WEFT_JSON(0, "route", "torus(4, 4)", "--detour=valiant", "--vcs=3");
    g_assert_cmpfloat(number_at(fitted, "vcs"), ==, 2);
    assert_exits(WEFT("route", "mesh(3, 3)", "--detour=ugal", "--vcs=1"), 1, "give --vcs 2");
    assert_exits(WEFT("simulate", "torus(4, 4)", "--detour=ugal", "--vcs=3"), 1, "give --vcs 4");
}

static void test_unsafe_and_divided(void)
{
    json_t *ring = WEFT_JSON(1, "route", "ring(6)", "--engine=shortest", "--detour=valiant");
    g_assert_true(json_is_false(json_at(ring, "deadlock_free")));
    g_assert_cmpuint(json_array_size(json_at(ring, "cycle")), >, 0);

    json_t *halves = WEFT_JSON(1, "route", "mesh(7)", "--fail=n[3]", "--detour=valiant");
    g_assert_true(json_is_true(json_at(halves, "deadlock_free")));
    g_assert_cmpfloat(number_at(halves, "unreachable"), ==, 18);
    g_assert_cmpfloat(number_at(halves, "detour.intermediates"), ==, 6);
    g_assert_cmpfloat(number_at(halves, "detour.guaranteed_gbps"), ==, 0);
    assert_exits(WEFT("route", "crossbar(4)", "--detour=ugal"), 0, "no packet can take a detour");
}

static void test_refusals(void)
{
    g_autoptr(weft_network) network = open_network("mesh(3, 3)");
    g_autoptr(weft_table) table = NULL;
    weft_table *other;
    weft_gates *gates;
    weft_router_spec spec;
    assert_ok(weft_route_with_detours(network, NULL, NULL, &table, &error));
    assert_fails(weft_add_detours(table, NULL, &other, &error), WEFT_INVALID, "already");
    assert_fails(weft_table_fits_format(table, "csv", &error), WEFT_UNSUPPORTED, "detours");
    assert_fails(weft_reroute(table, NULL, &other, &error), WEFT_UNSUPPORTED, "detours");
    assert_fails(weft_estimate_gates(table, NULL, &gates, &error), WEFT_UNSUPPORTED, "detours");
    assert_fails(weft_rtl_get_spec(table, NULL, &spec, &error), WEFT_UNSUPPORTED, "detours");
    assert_exits(WEFT("route", "mesh(3, 3)", "--detour=ugal", "-o", "routes.csv"), 2,
                 "cannot hold detours");
    g_assert_false(g_file_test(scratch_path("routes.csv"), G_FILE_TEST_EXISTS));
    assert_exits(WEFT("route", "mesh(3, 3)", "--detour=valient"), 2, "valiant");
    assert_exits(WEFT("rtl", "mesh(3, 3)", "--detour=ugal"), 2, "which goes with 'route'");
    assert_exits(WEFT("simulate", "mesh(3, 3)", "--detour=ugal", "--multicast-size=3",
                      "--multicast-rate=0.001"),
                 2, "detours");
}

static void test_described_intermediates(void)
{
    static const char *const mistakes[][2] = {
        {"detour via host[0]", "hosts do not forward"},
        {"detour via spine[0]", "has no endpoint"},
        {"detour via leaf[0]; detour via [leaf[1], leaf[0]]", "already part"},
        {"detour via 3", "a list of routers"},
        {"detour via []", "at least one"},
        {"detour leaf[0]", "via"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autofree char *text =
            g_strdup_printf("network x { use leaf_spine(3, 2, 2)\n%s }", mistakes[i][0]);
        assert_exits(WEFT("route", scratch_file("x.weft", text)), 2, mistakes[i][1]);
    }
    scratch_file("rows.weft", mesh_by_rows);
    assert_exits(WEFT("export", "rows.weft", "--fail=n[1,1]", "-o", "network.json"), 0, "");
    json_t *stored = WEFT_JSON(0, "route", "network.json", "--detour=valiant");
    g_assert_cmpfloat(number_at(stored, "detour.intermediates"), ==, 2);
    json_t *own = WEFT_JSON(0, "route", "--detour=valiant",
                            scratch_file("own.weft", "network x { use dragonfly(1, 2, 1, true)\n"
                                                     "detour via n[0, 0] }"));
    g_assert_cmpfloat(number_at(own, "detour.intermediates"), ==, 1);
}

static void test_path(void)
{
    scratch_file("hub.weft", "network hub { use mesh(3, 3); detour via n[2, 2] }");
    json_t *path = WEFT_JSON(0, "path", "hub.weft", "n[0,0]", "n[1,0]", "--detour=valiant");
    g_assert_cmpstr(string_at(path, "via"), ==, "n[2,2]");
    g_assert_cmpfloat(number_at(path, "router_hops"), ==, 7);
    /* No packet can come back to a lone intermediate, so both legs fit one class. */
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "route", "hub.weft", "--detour=ugal"), "vcs"), ==, 1);
}

static void test_worst_case_in_comparisons(void)
{
    json_t *both = WEFT_JSON(0, "compare", "hyperx(4, hosts = 4)", "fat_tree(4)", "--trials=1");
    json_t *clique = json_at(both, "networks.0.routing.worst_case");
    g_assert_cmpstr(string_at(clique, "detour"), ==, "ugal");
    g_assert_cmpfloat(number_at(clique, "direct_gbps"), ==, 25);
    g_assert_cmpfloat(number_at(clique, "throughput_gbps"), >=, 50);
    g_assert_cmpfloat(number_at(clique, "guaranteed_gbps"), ==, 50);
    g_assert_cmpstr(string_at(both, "networks.1.routing.worst_case.detour"), ==, "none");
    json_t *found = WEFT_JSON(0, "explore", "--endpoints=16", "--radix=8", "--families=hyperx");
    g_assert_cmpfloat(number_at(found, "designs.0.routing.worst_case.throughput_gbps"), >, 0);
    assert_contains(WEFT("explore", "--endpoints=16", "--radix=8", "--families=hyperx").out,
                    "best under the worst traffic");
    const char *large = WEFT("explore", "--endpoints=1200", "--radix=2", "--families=ring").out;
    assert_contains(strstr(large, "Not tried"), "ring(1200)");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/detours/brute-force", test_against_brute_force);
    g_test_add_func("/detours/closed-forms", test_closed_forms);
    g_test_add_func("/detours/budget", test_budget);
    g_test_add_func("/detours/unsafe-and-divided", test_unsafe_and_divided);
    g_test_add_func("/detours/refusals", test_refusals);
    g_test_add_func("/detours/described", test_described_intermediates);
    g_test_add_func("/detours/path", test_path);
    g_test_add_func("/detours/worst-case", test_worst_case_in_comparisons);
    return g_test_run();
}
