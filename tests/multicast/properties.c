/* Every scheme on every family, judged by a replay that shares no code with the planner. Each set
 * is planned on its own, and all of them are then checked together. */
#include "base/random.h"
#include "multicast/plan.h"
#include "tests/multicast/plans.h"
#include "tests/multicast/replay.h"

#include <weft/multicast_audit.h>

struct trial {
    weft_multicast_options options;
    uint64_t seed;
    unsigned sets;
    bool shared;
};

struct findings {
    bool applies, safe, audited_safe;
    struct replay replay;
};

/* The first rooted set is a broadcast. */
static void add_random_set(const struct trial *trial, unsigned index, weft_groups *groups)
{
    const weft_network *network = groups->network;
    struct random random = random_stream(trial->seed, index);
    size_t count;
    g_autofree uint32_t *endpoints = list_endpoints(network, &count);
    size_t size = index || trial->shared ? 2 + random_below(&random, MIN(count - 1, 12)) : count;
    random_shuffle(&random, endpoints, count, size);
    g_autofree char *name = g_strdup_printf("set%u", index);
    assert_ok(weft_groups_add(groups, name, trial->shared ? WEFT_NONE : endpoints[0], endpoints,
                              size, &error));
}

static void append_rows(GString *csv, const weft_multicast *plan)
{
    g_autofree char *text = csv_of(plan);
    g_string_append(csv, csv->len ? strchr(text, '\n') + 1 : text);
}

static bool audit_passes(const weft_multicast *plan, const weft_groups *groups, const char *csv)
{
    weft_multicast_audit_options options = WEFT_MULTICAST_AUDIT_OPTIONS_INIT;
    options.groups = groups;
    g_autoptr(weft_multicast_audit) audit = NULL;
    assert_ok(weft_multicast_audit_file(plan->table, scratch_file("rows.csv", csv), &options,
                                        &audit, &error));
    return audit->safe;
}

static struct findings run_trial(const weft_table *table, const struct trial *trial)
{
    g_autoptr(weft_groups) all = weft_groups_create(table->network);
    g_autoptr(GString) csv = g_string_new(NULL);
    struct findings found = {.applies = true, .safe = true};
    for (unsigned set = 0; set < trial->sets; set++) {
        g_autoptr(weft_groups) one = weft_groups_create(table->network);
        g_autoptr(weft_multicast) plan = NULL;
        add_random_set(trial, set, one);
        add_random_set(trial, set, all);
        weft_status status = weft_multicast_plan(table, one, &trial->options, &plan, NULL);
        if (status == WEFT_UNSUPPORTED || status == WEFT_INFEASIBLE)
            return (struct findings){0};
        g_assert_cmpint(status, ==, WEFT_OK);
        found.safe &= plan->verdict.safe;
        append_rows(csv, plan);
        if (set + 1 < trial->sets)
            continue;
        struct ejection ejection = {plan->ejection.class_of};
        found.replay = replay_ejecting(table->network, table, all, csv->str,
                                       plan->cut_through ? NULL : &ejection);
        found.audited_safe = audit_passes(plan, all, csv->str);
    }
    return found;
}

static void assert_sound(struct findings found)
{
    g_assert_true(found.applies && found.safe);
    g_assert_true(found.replay.exact);
    g_assert_true(found.replay.acyclic);
    g_assert_true(found.audited_safe);
}

static bool suits_any_network(const char *scheme)
{
    return g_strv_contains((const char *[]){"tree", "unicast", "binomial", "path", NULL}, scheme);
}

/* A scheme for meshes may refuse, unless it is `bound` to succeed. */
static void check_schemes(const weft_table *table, uint64_t seed, unsigned sets, bool bound)
{
    struct trial trial = {WEFT_MULTICAST_OPTIONS_INIT, seed, sets};
    for (size_t s = 0; (trial.options.scheme = weft_scheme_info(s).name); s++) {
        g_test_message("%s by %s", table->network->name, trial.options.scheme);
        struct findings found = run_trial(table, &trial);
        if (found.safe || bound || suits_any_network(trial.options.scheme))
            assert_sound(found);
    }
}

/* Shared trees in the engine's own order need no further class, whoever else sends. */
static void check_shared_trees(const weft_table *table, uint64_t seed)
{
    if (!network_is_two_way(table->network) || !table->ranks)
        return;
    struct trial trial = {WEFT_MULTICAST_OPTIONS_INIT, seed, 6, .shared = true};
    trial.options.vcs = table->proof.verdict.vcs;
    g_test_message("%s by shared trees", table->network->name);
    struct findings found = run_trial(table, &trial);
    assert_sound(found);
    g_assert_cmpuint(found.replay.vcs, ==, table->proof.verdict.vcs);
}

static weft_network *damage(const weft_network *whole, const char *links)
{
    weft_fault_options faults = WEFT_FAULT_OPTIONS_INIT;
    faults.random_links = links;
    weft_network *network;
    assert_ok(weft_network_fail(whole, &faults, &network, &error));
    return network;
}

static void test_families(void)
{
    for (size_t f = 0; weft_family_name(f); f++) {
        g_autoptr(weft_family) family = NULL;
        assert_ok(weft_family_describe(weft_family_name(f), &family, &error));
        /* That family's example has a million pairs to walk. */
        const char *call =
            g_str_equal(family->name, "hmdce") ? "hmdce(2, 2, 1, 0)" : family->example;
        g_autoptr(weft_network) network = open_network(call);
        g_autoptr(weft_table) table = route(network, NULL);
        check_schemes(table, f, 5, false);
        check_shared_trees(table, f);
    }
}

static void test_meshes(void)
{
    static const char *const calls[] = {"mesh(2, 2)", "mesh(6, 6)", "mesh(7, 3)", "mesh(4, 9)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(weft_network) network = open_network(calls[i]);
        g_autoptr(weft_table) table = route(network, NULL);
        check_schemes(table, i, 150, true);
    }
}

static void test_damaged_networks(void)
{
    static const char *const calls[] = {
        "mesh(5, 5)",          "torus(5, 4)",        "mdce(3)",
        "kautz(3, 2)",         "fat_tree(6)",        "kary_tree(3, 3)",
        "jellyfish(16, 4, 2)", "dragonfly(1, 3, 2)", "leaf_spine(4, 3, 3, 2)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(weft_network) whole = open_network(calls[i]);
        g_autoptr(weft_network) network = damage(whole, "3");
        g_autoptr(weft_table) table = route(network, NULL);
        check_schemes(table, i, 20, false);
        check_shared_trees(table, i);
    }
}

static void test_fabrics(void)
{
    static const char *const calls[] = {"torus(7, hosts = 2)", "torus(4, 5, hosts = 1)",
                                        "jellyfish(20, 3, 1)", "fat_tree(4)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_assert_cmpint(WEFT("export", calls[i], "--format", "ibnetdiscover", "-o", "f.net").status,
                        ==, 0);
        g_autoptr(weft_network) fabric = open_network(scratch_path("f.net"));
        g_autoptr(weft_table) table = route(fabric, "general");
        g_assert_nonnull(table->ranks);
        check_schemes(table, i, 20, false);
        check_shared_trees(table, i);
    }
}

/* Nodes that have hosts, a host on two routers, and a one-way link. */
static void test_mixed_network(void)
{
    g_autoptr(weft_network) network = open_network(scratch_file(
        "mixed.weft", "network mixed {\n node n[4]\n switch s\n host h[9]\n"
                      " for i in 0..<3 { n[i] -- n[i + 1] }\n n[3] -> s\n s -- n[0]\n"
                      " for i in 0..<6 { h[i] -- n[i / 2] }\n for i in 5..<9 { h[i] -- s }\n}\n"));
    g_autoptr(weft_table) table = route(network, NULL);
    check_schemes(table, 1, 60, false);
}

static void assert_dual_path_rejected(size_t ejection, size_t vcs)
{
    g_autoptr(weft_network) network = open_network("mesh(6, 6)");
    g_autoptr(weft_table) table = route(network, NULL);
    struct trial trial = {WEFT_MULTICAST_OPTIONS_INIT, 1, 100};
    trial.options.scheme = "dual-path";
    trial.options.ejection = ejection;
    trial.options.vcs = vcs;
    struct findings found = run_trial(table, &trial);
    g_assert_true(found.applies && found.replay.exact);
    g_assert_false(found.safe);
    g_assert_false(found.replay.acyclic);
    g_assert_false(found.audited_safe);
}

static void test_unsafe_dual_path(void)
{
    assert_dual_path_rejected(1, 2);
    assert_dual_path_rejected(2, 1);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/properties/families", test_families);
    g_test_add_func("/properties/meshes", test_meshes);
    g_test_add_func("/properties/damaged-networks", test_damaged_networks);
    g_test_add_func("/properties/fabrics", test_fabrics);
    g_test_add_func("/properties/mixed-network", test_mixed_network);
    g_test_add_func("/properties/unsafe-dual-path", test_unsafe_dual_path);
    return g_test_run();
}
