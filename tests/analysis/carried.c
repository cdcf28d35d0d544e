/* What tables carry, against a walk of the exported files and against closed forms. */
#include "tests/support/support.h"
#include "tests/support/walker.h"

#include <math.h>
#include <string.h>

#define assert_near(a, b) g_assert_cmpfloat_with_epsilon(a, b, 1e-8 * (b))

static double uniform(G_GNUC_UNUSED long from, G_GNUC_UNUSED long to)
{
    return 1;
}

/* Uneven, with gaps, among the first 12 endpoints. */
static double lopsided(long from, long to)
{
    return from < 12 && to < 12 ? (double)((from * 7 + to * to * 3) % 5) : 0;
}

static const char *lopsided_file(void)
{
    g_autoptr(GString) text = g_string_new("source,destination,rate\n");
    for (long pair = 0; pair < 12L * 12; pair++)
        g_string_append_printf(text, "%ld,%ld,%.0f\n", pair / 12, pair % 12,
                               lopsided(pair / 12, pair % 12));
    return scratch_file("matrix.csv", text->str);
}

/* Leaves of `hosts` hosts, each with a link of `gbps[leaf]` to each of two spines. */
static const char *two_levels(const char *name, int leaves, int hosts, const int *gbps)
{
    g_autoptr(GString) text = g_string_new("from,to,gbps,from_kind,to_kind\n");
    for (int leaf = 0; leaf < leaves; leaf++) {
        for (int i = 0; i < hosts; i++)
            g_string_append_printf(text, "h%d_%d,leaf%d,100,host,switch\n", leaf, i, leaf);
        for (int spine = 0; spine < 2; spine++)
            g_string_append_printf(text, "leaf%d,spine%d,%d,switch,switch\n", leaf, spine,
                                   gbps[leaf]);
    }
    return scratch_file(name, text->str);
}

static void check_against_walk(const char *network, const char *option, const char *value)
{
    const char *saved = scratch_path("network.json"), *routes = scratch_path("routes.csv");
    bool is_fault = g_str_has_prefix(option, "--fail");
    assert_exits(WEFT("export", network, "-o", saved, is_fault ? option : NULL, value), 0, "");
    json_t *routed = WEFT_JSON(0, "route", network, option, value, "-o", routes);
    assert_near(number_at(routed, "throughput_gbps"), carry_files(saved, routes, uniform));
    json_t *verified = WEFT_JSON(0, "verify", saved, routes, "--traffic", lopsided_file());
    assert_near(number_at(verified, "throughput_gbps"), carry_files(saved, routes, lopsided));
    g_assert_cmpfloat(number_at(verified, "busiest_channels.0.use"), ==, 1);
}

static void test_recomputed(void)
{
    check_against_walk("torus(4, 5)", "--fail-links", "3");
    check_against_walk("fat_tree(4)", "--fail", "s[0,3,0]");
    check_against_walk("dragonfly(2, 4, 2)", "--fail-links", "1");
    check_against_walk("jellyfish(12, 3, 2)", "--vcs", "2");
    check_against_walk("kautz(2, 3)", "--seed", "3");
    check_against_walk("mesh(4, 3)", "--route", "west_first");
    check_against_walk(two_levels("mixed.csv", 4, 4, (int[]){400, 56, 100, 25}), "--seed", "1");
    const char *dual = "pgft([4, 4], [2, 2], [1, 1])", *dump = scratch_path("dual.net");
    check_against_walk(dual, "--seed", "1");
    assert_exits(WEFT("export", dual, "--format", "ibnetdiscover", "-o", dump), 0, "");
    check_against_walk(dump, "--seed", "1");
    /* Each host's address is on one of its two ports. */
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "route", dump), "throughput_gbps"), <=, 100);
}

/* The middle link of a line of 8 carries 16 pairs, each at a seventh of the rate. */
static void test_closed_forms(void)
{
    json_t *line = WEFT_JSON(0, "route", "mesh(8)");
    assert_near(number_at(line, "throughput_gbps"), 100.0 * 7 / 16);
    g_assert_cmpstr(string_at(line, "busiest_channels.0.from"), ==, "n[3]");
    g_assert_cmpfloat(number_at(line, "busiest_channels.0.pairs"), ==, 16);
    assert_near(number_at(line, "busiest_channels.2.use"), 15.0 / 16);
    g_assert_true(json_is_null(json_at(line, "limited_by")));
    json_t *tornado =
        WEFT_JSON(0, "route", "ring(8)", "--traffic", "tornado", "--engine", "described");
    assert_near(number_at(tornado, "throughput_gbps"), 100.0 / 3);
    g_assert_cmpfloat(number_at(tornado, "busiest_channels.0.pairs"), ==, 3);
    /* With one switch, only the hosts' links limit any traffic, whatever the routing. */
    json_t *hot = WEFT_JSON(0, "build", "crossbar(6)", "--traffic", "hotspot:2:0.5", "-o", "out");
    g_assert_cmpfloat(number_at(hot, "routing.throughput_gbps"), <, 50);
    assert_near(number_at(hot, "routing.share_of_optimal"), 1.0);
}

static void test_lost_traffic(void)
{
    const char *joined = scratch_file("joined.csv", "source,destination,rate\n0,1,2\n4,3,1\n");
    const char *parted = scratch_file("parted.csv", "source,destination,rate\n0,4,1\n4,0,1\n");
    const char *traffics[] = {"uniform", parted, joined};
    for (size_t i = 0; i < G_N_ELEMENTS(traffics); i++) {
        json_t *split =
            WEFT_JSON(1, "route", "mesh(5)", "--fail", "n[2]", "--traffic", traffics[i]);
        g_assert_cmpfloat(number_at(split, "throughput_gbps"), ==, traffics[i] == joined ? 100 : 0);
    }
    g_assert_true(json_is_null(json_at(WEFT_JSON(0, "route", "ring(1)"), "throughput_gbps")));
    assert_exits(WEFT("route", "ring(4)", "--traffic", "tornadoo"), 2, "tornado");
}

static const char *first_cause(json_t *result)
{
    return string_at(result, "busiest_channels.0.cause");
}

static void test_causes(void)
{
    g_assert_cmpstr(first_cause(WEFT_JSON(0, "route", "crossbar(4)")), ==, "host-link");
    g_assert_cmpstr(first_cause(WEFT_JSON(0, "route", "leaf_spine(4, 2, 8)")), ==, "cut");
    g_assert_cmpstr(first_cause(WEFT_JSON(0, "route", "ring(12)", "--vcs", "1")), ==,
                    "uneven-tables");
    const char *dump = scratch_path("thin.net");
    g_assert_cmpstr(first_cause(WEFT_JSON(0, "route", "leaf_spine(4, 4, 4)", "--fail-links", "1")),
                    ==, "failed-neighbour");
    WEFT("export", "leaf_spine(4, 4, 4)", "--fail-links", "1", "--format", "ibnetdiscover", "-o",
         dump);
    g_assert_cmpstr(first_cause(WEFT_JSON(0, "route", dump)), ==, "thin-bundle");
    WEFT("export", "pgft([4], [2], [1])", "--format", "ibnetdiscover", "-o", dump);
    g_assert_cmpstr(first_cause(WEFT_JSON(0, "route", dump)), ==, "host-port");
}

/* Six leaves of four hosts have two links to each of two spines. `odd` is leaf0's uplinks. */
static void assert_uplinks_blamed_on(const char *cause, const char *odd)
{
    g_autoptr(GString) text = g_string_new("from,to,gbps,from_kind,to_kind\n");
    for (int i = 0; i < 24; i++) {
        g_string_append_printf(text, "h%d,leaf%d,100,host,switch\n", i, i / 4);
        if (i >= 4)
            g_string_append_printf(text, "leaf%d,spine%d,100,switch,switch\n", i / 4, i % 2);
    }
    g_auto(GStrv) uplinks = g_strsplit(odd, " ", -1);
    for (char **uplink = uplinks; *uplink; uplink++)
        g_string_append_printf(text, "leaf0,spine%s,switch,switch\n", *uplink);
    json_t *routed = WEFT_JSON(0, "route", scratch_file("odd.csv", text->str));
    for (size_t i = 0; i < 3; i++) {
        json_t *busy = json_array_get(json_at(routed, "busiest_channels"), i);
        g_assert_cmpstr(string_at(busy, "cause"), ==, cause);
    }
}

static void test_sick_uplinks(void)
{
    assert_uplinks_blamed_on("slow-link", "0,1 1,1");
    assert_uplinks_blamed_on("slow-link", "0,1 0,1 1,100 1,100");
    assert_uplinks_blamed_on("thin-bundle", "0,100 1,100 1,100");
}

/* Each of 22 leaves has 2 hosts. Two have thin uplinks, and 2 * 42 pairs cross those of each. */
static void test_few_endpoints(void)
{
    int gbps[22];
    for (int leaf = 0; leaf < 22; leaf++)
        gbps[leaf] = leaf == 5 ? 10 : leaf == 9 ? 20 : 400;
    const char *network = two_levels("two.csv", 22, 2, gbps);
    json_t *best = WEFT_JSON(0, "analyze", network, "--only", "throughput");
    assert_near(number_at(best, "throughput.lower_gbps"), 20.0 * 43 / 84);
    json_t *limits[] = {json_at(best, "throughput.limited_by"),
                        json_at(WEFT_JSON(0, "route", network), "limited_by")};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autofree char *names = json_dumps(json_at(limits[i], "endpoints"), JSON_COMPACT);
        g_assert_cmpstr(names, ==, "[\"h5_0\",\"h5_1\",\"h9_0\",\"h9_1\"]");
        assert_near(number_at(limits[i], "others_gbps"), 100.0);
    }
    const char *words = "4 endpoints, without which the others reach 100 Gb/s";
    assert_contains(WEFT("route", network).out, words);
    const char *built = WEFT("build", network, "-o", "out").out;
    g_assert_true(strstr(built, words) && strstr(built, words) < strstr(built, "\nRouting"));
    /* A third of the endpoints are not a few. */
    network = two_levels("third.csv", 3, 2, (int[]){10, 400, 400});
    best = WEFT_JSON(0, "analyze", network, "--only", "throughput");
    g_assert_true(json_is_null(json_at(best, "throughput.limited_by")));
    g_assert_true(json_is_null(json_at(WEFT_JSON(0, "route", network), "limited_by")));
}

/* Two hosts behind a thin link must not keep the rest of a network from being evened out. */
static void check_starved(const char *call, const char *router, const char *link,
                          const char *engine)
{
    g_autofree char *text =
        g_strdup_printf("cable thin { bandwidth = 10 Gb/s }\n"
                        "network starved() { use %s  switch extra  host far[2]\n"
                        " for i in 0..<2 { far[i] -- extra }\n extra -- %s : thin }",
                        call, router);
    json_t *alone = WEFT_JSON(0, "route", call, "--fail", link, "--engine", engine);
    json_t *with = WEFT_JSON(0, "route", scratch_file("starved.weft", text), "--fail", link,
                             "--engine", engine);
    g_assert_cmpuint(json_array_size(json_at(with, "limited_by.endpoints")), ==, 2);
    g_assert_cmpfloat(number_at(with, "limited_by.others_gbps"), >=,
                      0.9 * number_at(alone, "throughput_gbps"));
}

static void test_starved_leaf(void)
{
    check_starved("leaf_spine(20, 8, 8)", "spine[0]", "leaf[3]:10", "fat-tree");
    check_starved("jellyfish(64, 6, 4)", "n[0]", "n[3]:6", "general");
}

/* The link from hub to middle has a way round it, so it is in no cut. But these tables send only
 * the far host's traffic over it. */
static void test_link_that_feeds_a_cut(void)
{
    static const char format[] =
        "cable feed { bandwidth = %d Gb/s }\ncable thin { bandwidth = 10 Gb/s }\n"
        "network fed() { switch hub  switch middle  switch detour  host near[12]  host far\n"
        " for i in 0..<12 { near[i] -- hub }\n"
        " hub -- middle : feed\n hub -- detour\n detour -- middle\n far -- middle : thin }";
    g_autofree char *sound = g_strdup_printf(format, 100), *slow = g_strdup_printf(format, 8);
    assert_exits(WEFT("route", scratch_file("fed.weft", sound), "--engine", "shortest", "--unsafe",
                      "-o", "fed.csv"),
                 0, "");
    json_t *verified = WEFT_JSON(0, "verify", scratch_file("fed.weft", slow), "fed.csv");
    assert_near(number_at(verified, "throughput_gbps"), 8.0);
    g_assert_cmpstr(string_at(verified, "limited_by.endpoints.0"), ==, "far");
    assert_near(number_at(verified, "limited_by.others_gbps"), 100.0);
}

static void check_share(json_t *network)
{
    assert_near(number_at(network, "routing.share_of_optimal"),
                number_at(network, "routing.throughput_gbps") /
                    number_at(network, "throughput.lower_gbps"));
    g_assert_cmpfloat(number_at(network, "routing.busiest_channels.0.use"), ==, 1);
}

/* In a ring of 4, the tables send a pair of opposite nodes one way, and the optimum both ways. */
static void test_beside_the_optimum(void)
{
    const char *matrix = scratch_file("across.csv", "source,destination,rate\n0,2,1\n");
    assert_contains(WEFT("build", "ring(4)", "--traffic", matrix, "-o", "out").out,
                    "\n  on the tables  100 Gb/s, which is 50% of that optimum\n");
    check_share(file_json(scratch_path("out/report.json")));
    assert_contains(file_text(scratch_path("out/report.html")), "50% of that optimum");
    json_t *both = WEFT_JSON(0, "compare", "ring(4)", "mesh(4)", "--traffic", matrix);
    assert_near(number_at(both, "networks.0.routing.share_of_optimal"), 0.5);
    assert_near(number_at(both, "networks.1.routing.share_of_optimal"), 1.0);
    assert_contains(WEFT("compare", "ring(4)", "mesh(4)").out, "\nThroughput on the tables ");
    json_t *found =
        WEFT_JSON(0, "explore", "--endpoints", "8", "--radix", "4", "--families", "torus");
    check_share(json_at(found, "designs.0"));
}

static void test_samples(void)
{
    const char *selene = sample_path("infiniband/selene-compute.txt");
    if (!selene)
        return;
    json_t *best = WEFT_JSON(0, "analyze", selene, "--only", "throughput");
    g_assert_cmpuint(json_array_size(json_at(best, "throughput.limited_by.endpoints")), ==, 9);
    g_assert_cmpfloat(round(number_at(best, "throughput.limited_by.others_gbps")), ==, 188);
    json_t *plafrim = WEFT_JSON(0, "route", sample_path("infiniband/plafrim.txt"));
    g_assert_cmpfloat(number_at(plafrim, "busiest_channels.0.gbps"), ==, 16);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/carried/recomputed", test_recomputed);
    g_test_add_func("/carried/closed-forms", test_closed_forms);
    g_test_add_func("/carried/lost-traffic", test_lost_traffic);
    g_test_add_func("/carried/causes", test_causes);
    g_test_add_func("/carried/sick-uplinks", test_sick_uplinks);
    g_test_add_func("/carried/few-endpoints", test_few_endpoints);
    g_test_add_func("/carried/starved-leaf", test_starved_leaf);
    g_test_add_func("/carried/feeding-link", test_link_that_feeds_a_cut);
    g_test_add_func("/carried/beside-the-optimum", test_beside_the_optimum);
    g_test_add_func("/carried/samples", test_samples);
    return g_test_run();
}
