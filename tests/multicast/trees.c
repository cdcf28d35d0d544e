#include "base/random.h"
#include "multicast/plan.h"
#include "network/builder.h"
#include "tests/multicast/plans.h"
#include "tests/multicast/replay.h"

#include <stdlib.h>

static weft_multicast *plan_for(const weft_table *table, const weft_groups *groups)
{
    weft_multicast *plan;
    assert_ok(weft_multicast_plan(table, groups, NULL, &plan, &error));
    return plan;
}

/* Plans the groups and has the replay confirm the verdict. */
static struct replay check(const weft_table *table, const weft_groups *groups)
{
    g_autoptr(weft_multicast) plan = plan_for(table, groups);
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    g_assert_cmpstr(verdict->problem, ==, NULL);
    g_assert_cmpint(verdict->deadlock_free, ==, WEFT_PROVEN);
    g_autofree char *csv = csv_of(plan);
    struct replay found = replay(table->network, table, groups, csv);
    g_assert_true(found.exact);
    g_assert_true(found.acyclic);
    g_assert_cmpuint(found.channels, ==, verdict->channels);
    g_assert_cmpuint(found.longest, ==, verdict->longest);
    g_assert_cmpuint(found.vcs, <=, verdict->vcs);
    return found;
}

static weft_groups *random_groups(const weft_network *network, uint64_t seed, bool shared)
{
    struct random random = {seed};
    size_t count;
    g_autofree uint32_t *endpoints = list_endpoints(network, &count);
    weft_groups *groups = weft_groups_create(network);
    for (int g = 0; g < 12; g++) {
        g_autofree char *name = g_strdup_printf("g%d", g);
        size_t size = g < 2 ? count : 1 + random_below(&random, MIN(count, 12));
        random_shuffle(&random, endpoints, count, size);
        uint32_t source = shared && g % 2 ? WEFT_NONE : endpoints[0];
        assert_ok(weft_groups_add(groups, name, source, endpoints, size, &error));
    }
    return groups;
}

/* Rooted groups never need a further class, and shared ones at most one. */
static void check_random_groups(const weft_table *table, uint64_t seed, bool shared)
{
    g_autoptr(weft_groups) groups = random_groups(table->network, seed, shared);
    g_assert_cmpuint(check(table, groups).vcs, <=, MAX(table->proof.verdict.vcs, 1) + shared);
}

static void test_families(void)
{
    static const char *const calls[] = {
        "mesh(5, 4)",        "mesh(3, 3, 3)",   "mesh(3, 3, hosts = 2)",
        "torus(5, 6)",       "torus(2, 3, 4)",  "ring(9)",
        "hypercube(4)",      "crossbar(7)",     "fat_tree(4)",
        "fat_tree(6, 2)",    "kary_tree(3, 3)", "leaf_spine(4, 3, 3, 2)",
        "mdce(2)",           "mdce(3, 1, 0)",   "pgft([3, 2, 3], [1, 2, 2], [1, 2, 1])",
        "hmdce(2, 2, 1, 0)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_test_message("%s", calls[i]);
        g_autoptr(weft_network) network = open_network(calls[i]);
        for (int general = 0; general < 2; general++) {
            g_autoptr(weft_table) table = route(network, general ? "general" : NULL);
            check_random_groups(table, i, false);
            if (network_is_two_way(network))
                check_random_groups(table, i, true);
        }
    }
}

static void add_vertex(network_builder *builder, weft_kind kind)
{
    g_autofree char *name = g_strdup_printf("v%u", builder_vertex_count(builder));
    assert_ok(builder_add_vertex(builder, &(struct vertex_spec){.name = name, .kind = kind}, NULL,
                                 &error));
}

static void add_link(network_builder *builder, uint32_t from, uint32_t to, bool one_way)
{
    struct link_spec link = {.from = from, .to = to, .one_way = one_way};
    if (from != to)
        assert_ok(builder_add_link(builder, &link, &error));
}

/* A ring of switches and nodes with chords, some parallel, and hosts with one or two ports. */
static weft_network *random_network(uint64_t seed, bool one_way)
{
    struct random random = {seed};
    g_autoptr(network_builder) builder = builder_create("random", NULL);
    uint32_t routers = 2 + random_below(&random, 18), hosts = random_below(&random, 12);
    for (uint32_t v = 0; v < routers; v++)
        add_vertex(builder, v && random_below(&random, 2) ? WEFT_SWITCH : WEFT_NODE);
    for (uint32_t v = 0; v < routers; v++)
        add_link(builder, v, (v + 1) % routers, one_way);
    for (uint64_t chords = random_below(&random, 2 * routers); chords; chords--) {
        uint32_t from = random_below(&random, routers);
        add_link(builder, from, random_below(&random, routers), one_way);
    }
    for (uint32_t host = routers; host < routers + hosts; host++) {
        add_vertex(builder, WEFT_HOST);
        for (uint64_t ports = 1 + random_below(&random, 2); ports; ports--)
            add_link(builder, host, random_below(&random, routers), false);
    }
    weft_network *network;
    assert_ok(builder_freeze(builder, &network, &error));
    return network;
}

static void test_random_networks(void)
{
    for (uint64_t seed = 0; seed < 120; seed++) {
        bool one_way = seed % 2;
        g_autoptr(weft_network) network = random_network(seed, one_way);
        g_autoptr(weft_table) table = route(network, NULL);
        check_random_groups(table, seed, seed % 4 == 0);
    }
}

static void test_faults(void)
{
    g_autoptr(weft_network) whole = open_network("torus(6, 6)");
    g_autoptr(weft_network) network = NULL;
    weft_fault_options faults = WEFT_FAULT_OPTIONS_INIT;
    faults.names = (const char *[]){"n[0,0]", "n[3,2]", NULL};
    faults.random_links = "5";
    assert_ok(weft_network_fail(whole, &faults, &network, &error));
    g_autoptr(weft_table) table = route(network, NULL);
    check_random_groups(table, 1, true);
}

static struct replay broadcast(const weft_table *table, uint32_t source)
{
    g_autoptr(weft_groups) groups = weft_groups_create(table->network);
    assert_ok(weft_groups_add_broadcast(groups, "all", source, &error));
    return check(table, groups);
}

/* Each other node needs a channel into it, and the farthest is no nearer than its distance. */
static void test_broadcast_spans_grids(void)
{
    static const char *const calls[] = {"mesh(5, 4)", "torus(4, 5)", "hypercube(4)", "ring(7)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(weft_network) network = open_network(calls[i]);
        g_autoptr(weft_table) table = route(network, NULL);
        for (uint32_t source = 0; source < network->vertex_count; source++) {
            struct replay found = broadcast(table, source);
            g_assert_cmpuint(found.channels, ==, network->vertex_count - 1);
            g_assert_cmpuint(found.longest, <=, table->proof.verdict.max_hops);
        }
    }
}

/* The least tree has every host and leaf, one switch above each pod's leaves, and one core. */
static void test_broadcast_on_fat_tree(void)
{
    g_autoptr(weft_network) network = open_network("fat_tree(6)");
    g_autoptr(weft_table) table = route(network, NULL);
    uint32_t sources[] = {weft_endpoint_vertex(network, 0), weft_endpoint_vertex(network, 31),
                          WEFT_NONE};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        struct replay found = broadcast(table, sources[i]);
        g_assert_cmpuint(found.channels, ==, 54 + 18 + 6 + 1 - 1);
        g_assert_cmpuint(found.longest, ==, 6);
        g_assert_cmpuint(found.vcs, ==, 1);
    }
}

/* Trees that are planned apart may be used together. */
static void test_separate_plans_combine(void)
{
    g_autoptr(weft_network) network = random_network(7, true);
    g_autoptr(weft_table) table = route(network, NULL);
    g_autoptr(weft_groups) all = random_groups(network, 3, false);
    g_autoptr(GString) rows = g_string_new(NULL);
    const weft_group *group;
    for (size_t g = 0; (group = weft_groups_at(all, g)); g++) {
        g_autoptr(weft_groups) one = weft_groups_create(network);
        assert_ok(weft_groups_add(one, group->name, group->source, group->members,
                                  group->member_count, &error));
        g_autoptr(weft_multicast) plan = plan_for(table, one);
        g_autofree char *csv = csv_of(plan);
        g_string_append(rows, g ? strchr(csv, '\n') + 1 : csv);
    }
    struct replay found = replay(network, table, all, rows->str);
    g_assert_true(found.exact && found.acyclic);
}

/* Shared trees turn from y to x, and for this group that closes a cycle with the routes in
 * dimension order. */
static void test_shared_tree_takes_further_class(void)
{
    g_autoptr(weft_network) network = open_network("mesh(3, 3, 3)");
    g_autoptr(weft_table) table = route(network, NULL);
    uint32_t members[16];
    for (uint32_t i = 0; i < G_N_ELEMENTS(members); i++)
        members[i] = i;
    g_autoptr(weft_groups) groups = weft_groups_create(network);
    assert_ok(weft_groups_add(groups, "some", WEFT_NONE, members, G_N_ELEMENTS(members), &error));
    g_assert_cmpuint(check(table, groups).vcs, ==, 2);
}

/* The two turns from y to x that close a cycle with dimension order, as worms of the test's own. */
static void test_proof_finds_cycle(void)
{
    g_autoptr(weft_network) network = open_network("mesh(2, 2)");
    g_autoptr(weft_table) table = route(network, NULL);
    g_autoptr(weft_groups) groups = weft_groups_create(network);
    const char *paths[2][3] = {{"n[0,0]", "n[0,1]", "n[1,1]"}, {"n[1,1]", "n[1,0]", "n[0,0]"}};
    for (size_t p = 0; p < 2; p++) {
        uint32_t member = vertex_named(network, paths[p][2]);
        assert_ok(weft_groups_add(groups, p ? "b" : "a", vertex_named(network, paths[p][0]),
                                  &member, 1, &error));
    }
    g_autoptr(weft_multicast) plan = plan_for(table, groups);
    for (size_t hop = 0; hop < 4; hop++) {
        const char **path = &paths[hop / 2][hop % 2];
        FOR_EACH_OUTPUT (channel, network, vertex_named(network, path[0])) {
            if (network->channels[channel].to == vertex_named(network, path[1]))
                ((weft_worm_hop *)plan->worms.items[hop / 2].hops)[hop % 2].hop.channel = channel;
        }
    }
    g_autofree char *csv = csv_of(plan);
    struct replay found = replay(network, table, groups, csv);
    g_assert_true(found.exact);
    g_assert_false(found.acyclic);
    assert_ok(plan->scheme->prove(plan, &error));
    g_assert_cmpint(plan->verdict.deadlock_free, ==, WEFT_REFUTED);
    assert_contains(plan->problem->message, "a cycle of 4 dependencies");
}

static void test_replay_finds_wrong_copies(void)
{
    g_autoptr(weft_network) network = open_network("mesh(3, 3)");
    g_autoptr(weft_table) table = route(network, NULL);
    g_autoptr(weft_groups) groups = weft_groups_create(network);
    assert_ok(weft_groups_add_broadcast(groups, "all", 0, &error));
    g_autoptr(weft_multicast) plan = plan_for(table, groups);
    g_autofree char *csv = csv_of(plan);
    char *last = g_strrstr(csv, "all,");
    g_autofree char *doubled = g_strconcat(csv, last, NULL);
    g_assert_false(replay(network, table, groups, doubled).exact);
    *last = '\0';
    g_assert_false(replay(network, table, groups, csv).exact);
}

/* Each pair of three hosts shares a switch, and no switch is joined to another. */
static void test_islands(void)
{
    g_autoptr(weft_network) network =
        compile_network("network islands() {\n host h[3]\n switch s[3]\n"
                        " for i in 0..<3 {\n h[i] -- s[i]\n h[(i + 1) % 3] -- s[i]\n }\n}\n");
    g_autoptr(weft_table) table = route(network, NULL);
    g_assert_cmpuint(broadcast(table, vertex_named(network, "h[0]")).channels, ==, 4);

    g_autoptr(weft_groups) groups = weft_groups_create(network);
    uint32_t pair[] = {vertex_named(network, "h[1]"), vertex_named(network, "h[2]")};
    assert_ok(weft_groups_add(groups, "pair", WEFT_NONE, pair, 2, &error));
    g_assert_cmpuint(check(table, groups).channels, ==, 2);

    assert_ok(weft_groups_add_broadcast(groups, "all", WEFT_NONE, &error));
    g_autoptr(weft_multicast) plan = plan_for(table, groups);
    g_assert_cmpuint(weft_multicast_get_verdict(plan)->unreachable, ==, 1);
    assert_fails(weft_multicast_write(plan, NULL, stdout, &error), WEFT_INFEASIBLE,
                 "no tree of routers joins");
}

static void test_hosts_back_to_back(void)
{
    g_autoptr(weft_network) network =
        compile_network("network pair() {\n host h[2]\n h[0] -- h[1]\n}\n");
    g_autoptr(weft_table) table = route(network, NULL);
    g_assert_cmpuint(broadcast(table, 1).channels, ==, 1);
    g_assert_cmpuint(broadcast(table, WEFT_NONE).channels, ==, 1);
}

static void test_one_endpoint(void)
{
    g_autoptr(weft_network) network = open_network("mesh(1)");
    g_autoptr(weft_table) table = route(network, NULL);
    g_assert_cmpuint(broadcast(table, 0).channels, ==, 0);
    g_assert_cmpuint(broadcast(table, WEFT_NONE).channels, ==, 0);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/trees/random-networks", test_random_networks);
    g_test_add_func("/trees/families", test_families);
    g_test_add_func("/trees/faults", test_faults);
    g_test_add_func("/trees/broadcast-spans-grids", test_broadcast_spans_grids);
    g_test_add_func("/trees/broadcast-on-fat-tree", test_broadcast_on_fat_tree);
    g_test_add_func("/trees/separate-plans-combine", test_separate_plans_combine);
    g_test_add_func("/trees/shared-tree-takes-further-class", test_shared_tree_takes_further_class);
    g_test_add_func("/trees/proof-finds-cycle", test_proof_finds_cycle);
    g_test_add_func("/trees/replay-finds-wrong-copies", test_replay_finds_wrong_copies);
    g_test_add_func("/trees/islands", test_islands);
    g_test_add_func("/trees/hosts-back-to-back", test_hosts_back_to_back);
    g_test_add_func("/trees/one-endpoint", test_one_endpoint);
    return g_test_run();
}
