/* The software schemes, tokens, the wormhole refusal, least trees and the spreading of groups. */
#include "base/random.h"
#include "multicast/plan.h"
#include "multicast/schemes/levels.h"
#include "tests/multicast/plans.h"
#include "tests/multicast/replay.h"

static weft_multicast *plan_with(const weft_table *table, const weft_groups *groups,
                                 weft_multicast_options options)
{
    weft_multicast *plan;
    assert_ok(weft_multicast_plan(table, groups, &options, &plan, &error));
    return plan;
}

/* Groups of `size` endpoints, the source included; of any size from 2 if that is 0. */
static weft_groups *random_groups(const weft_network *network, uint64_t seed, int count,
                                  size_t size, bool shared)
{
    struct random random = {seed};
    size_t all;
    g_autofree uint32_t *endpoints = list_endpoints(network, &all);
    weft_groups *groups = weft_groups_create(network);
    for (int g = 0; g < count; g++) {
        g_autofree char *name = g_strdup_printf("g%d", g);
        size_t taken = size ? size : 2 + random_below(&random, all - 1);
        random_shuffle(&random, endpoints, all, taken);
        assert_ok(weft_groups_add(groups, name, shared ? WEFT_NONE : endpoints[0], endpoints, taken,
                                  &error));
    }
    return groups;
}

static void assert_replays(const weft_multicast *plan)
{
    g_assert_cmpstr(plan->verdict.problem, ==, NULL);
    g_autofree char *csv = csv_of(plan);
    struct replay found = replay(plan->network, plan->table, plan->groups, csv);
    g_assert_true(found.exact && found.acyclic);
}

static void check_binomial(const weft_table *table, uint64_t seed, bool contention_free)
{
    const weft_network *network = table->network;
    g_autoptr(weft_groups) groups = random_groups(network, seed, 1, 0, false);
    g_autoptr(weft_multicast) plan =
        plan_with(table, groups, (weft_multicast_options){.scheme = "binomial"});
    const weft_group *group = weft_groups_at(groups, 0);
    g_assert_true(plan->verdict.safe);
    g_assert_cmpuint(plan->verdict.steps, ==, g_bit_storage(group->member_count));
    g_assert_cmpuint(plan->verdict.worms, ==, group->member_count);
    g_autofree uint32_t *used_in = g_new0(uint32_t, network->channel_count);
    g_autofree uint32_t *ready_for = g_new0(uint32_t, network->vertex_count);
    ready_for[group->source] = 1;
    const weft_worm *worm;
    for (size_t w = 0; (worm = weft_multicast_worm(plan, w)); w++) {
        uint32_t to = network->channels[worm->hops[worm->hop_count - 1].hop.channel].to;
        g_assert_cmpuint(ready_for[worm->source], ==, worm->step);
        g_assert_cmpuint(ready_for[to], ==, 0);
        ready_for[to] = ++ready_for[worm->source];
        for (size_t i = 0; contention_free && i < worm->hop_count; i++) {
            g_assert_cmpuint(used_in[worm->hops[i].hop.channel], <, worm->step);
            used_in[worm->hops[i].hop.channel] = worm->step;
        }
    }
    for (size_t i = 0; i < group->member_count; i++)
        g_assert_cmpuint(ready_for[group->members[i]], >, 0);
}

static void test_binomial(void)
{
    static const char *const calls[] = {
        "torus(4, 5)",
        "mdce(2)",
        "mesh(6, 5)",
        "mesh(3, 4, 3)",
        "mesh(3, 3, hosts = 2)",
        "fat_tree(6)",
        "kary_tree(3, 3)",
        "hypercube(5)",
        "leaf_spine(4, 3, 3, 2)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_test_message("%s", calls[i]);
        g_autoptr(weft_network) network = open_network(calls[i]);
        g_autoptr(weft_table) table = route(network, NULL);
        for (uint64_t seed = 0; seed < 60; seed++)
            check_binomial(table, seed, i >= 2);
    }
}

static void test_worked_example(void)
{
    static const struct {
        const char *scheme;
        unsigned worms, channels, least;
    } rows[] = {{"unicast", 9, 35, 0}, {"tree", 1, 18, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        json_t *result = WEFT_JSON(0, "multicast", "mesh(6, 6)", "--scheme", rows[i].scheme,
                                   "--source", "n[3,2]", "--to", "n[0,0]", "n[0,2]", "n[0,5]",
                                   "n[1,3]", "n[4,5]", "n[5,0]", "n[5,1]", "n[5,3]", "n[5,4]");
        g_assert_cmpuint(json_array_size(json_at(result, "worms")), ==, rows[i].worms);
        g_assert_cmpfloat(number_at(result, "channels"), ==, rows[i].channels);
        g_assert_cmpfloat(number_at(result, "longest"), ==, 6);
        g_assert_cmpfloat(number_at(result, "least_trees"), ==, rows[i].least);
    }
}

static void test_wormhole_is_refuted(void)
{
    static const char *const calls[] = {"mesh(4, 4)", "fat_tree(4)", "mdce(2)", "crossbar(3)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(weft_network) network = open_network(calls[i]);
        g_autoptr(weft_table) table = route(network, NULL);
        g_autoptr(weft_groups) groups = random_groups(network, i, 1, 2, false);
        g_autoptr(weft_multicast) plan =
            plan_with(table, groups, (weft_multicast_options){.switching = "wormhole"});
        g_assert_cmpint(plan->verdict.deadlock_free, ==, WEFT_REFUTED);
        g_assert_cmpuint(plan->verdict.cycle_length, ==, i == 3 ? 3 : 2);
        g_assert_cmpuint(plan->verdict.worms, ==, 1);
        assert_contains(plan->problem->message,
                        weft_vertex_name(network, plan->verdict.cycle[1].vertex));
    }
    WEFT_JSON(0, "multicast", "mesh(2)", "--source", "0", "--to", "1", "--switching", "wormhole");
}

static bool is_within(const struct tokens *tokens, uint32_t inner, uint32_t outer)
{
    while (inner != WEFT_NONE && inner != outer)
        inner = tokens->parents[inner];
    return inner == outer;
}

/* After its token a worm uses no channel that another uses before its own, or under an unrelated
 * one. */
static void assert_holders_keep_apart(const weft_multicast *plan)
{
    const struct tokens *tokens = plan->tokens;
    for (size_t a = 0; a < plan->worms.count; a++) {
        g_autofree bool *held = g_new0(bool, plan->network->channel_count);
        for (size_t n = 0; n <= plan->worms.count; n++) {
            size_t b = n ? n - 1 : a;
            const weft_worm *worm = &plan->worms.items[b];
            bool related = is_within(tokens, tokens->of_worm[a], tokens->of_worm[b]) ||
                           is_within(tokens, tokens->of_worm[b], tokens->of_worm[a]);
            bool holding = false;
            for (size_t i = 0; i < worm->hop_count; i++) {
                uint32_t channel = worm->hops[i].hop.channel;
                holding |= plan->network->channels[channel].from == tokens->taken_at[b];
                held[channel] |= !n && holding;
                g_assert_true(!held[channel] || (holding && related));
            }
        }
    }
}

static void test_tokens_on_damaged_trees(void)
{
    g_autoptr(weft_network) whole = open_network("fat_tree(6)");
    unsigned checked = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        g_autoptr(weft_network) network = NULL;
        g_autofree char *links = g_strdup_printf("%u", 3 * (unsigned)seed);
        weft_fault_options faults = WEFT_FAULT_OPTIONS_INIT;
        faults.random_links = links;
        assert_ok(weft_network_fail(whole, &faults, &network, &error));
        g_autoptr(weft_table) table = route(network, NULL);
        for (size_t size = 2; table->proof.verdict.safe && size <= 54; size *= 3, checked++) {
            g_autoptr(weft_groups) groups = random_groups(network, seed, 30, size, false);
            g_autoptr(weft_multicast) plan =
                plan_with(table, groups, (weft_multicast_options){.tokens = true});
            assert_replays(plan);
            assert_holders_keep_apart(plan);
            g_autoptr(weft_groups) shared = random_groups(network, seed, 4, size, true);
            g_autoptr(weft_multicast) trees = plan_with(table, shared, (weft_multicast_options){0});
            assert_replays(trees);
        }
    }
    g_assert_cmpuint(checked, >=, 20);
}

static void test_refusals(void)
{
    const char *shared = scratch_file("shared.csv", "group,source,member\na,,0\na,,1\na,,2\n");
    assert_contains(WEFT("multicast", "fat_tree(4)", "--groups", shared, "--tokens").err,
                    "is shared");
    assert_contains(WEFT("multicast", "fat_tree(4)", "--groups", shared, "--scheme", "unicast").err,
                    "is shared");
    assert_contains(WEFT("multicast", "mesh(4, 4)", "--source", "0", "--to", "1", "--tokens").err,
                    "tokens need a tree");
}

/* Tries every way to add `left` more hops, in rising order of level, until all members are reached.
 * `reached` is the lowest level at which each vertex is. */
static bool can_reach(const weft_network *network, const struct hop_levels *levels,
                      const weft_group *group, uint32_t *reached, uint64_t after, size_t left)
{
    size_t missing = 0;
    for (size_t i = 0; i < group->member_count; i++)
        missing += reached[group->members[i]] == LEVEL_NEVER;
    bool found = !missing;
    for (uint32_t h = 0; !found && missing <= left && h < network->channel_count * levels->vcs;
         h++) {
        const struct channel *c = &network->channels[h / levels->vcs];
        uint64_t place = (uint64_t)levels->of[h] << 32 | h;
        if (place <= after || reached[c->from] >= levels->of[h] || reached[c->to] != LEVEL_NEVER)
            continue;
        reached[c->to] = levels->of[h];
        found = can_reach(network, levels, group, reached, place, left - 1);
        reached[c->to] = LEVEL_NEVER;
    }
    return found;
}

static void test_least_against_brute_force(void)
{
    static const char *const calls[] = {"torus(4, 4)", "hypercube(4)", "mdce(2)", "mesh(4, 4)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_auto(pool) memory = {0};
        g_autoptr(weft_network) network = open_network(calls[i]);
        g_autoptr(weft_table) table = route(network, NULL);
        struct hop_levels levels;
        assert_ok(levels_find(table, &memory, &levels, &error));
        uint32_t *reached = pool_new(&memory, uint32_t, network->vertex_count);
        for (uint64_t seed = 0; seed < 25; seed++) {
            g_autoptr(weft_groups) groups = random_groups(network, seed, 1, 5, false);
            g_autoptr(weft_multicast) plan = plan_with(table, groups, (weft_multicast_options){0});
            const weft_group *group = weft_groups_at(groups, 0);
            assert_replays(plan);
            g_assert_cmpuint(plan->verdict.least_trees, ==, 1);
            for (uint32_t v = 0; v < network->vertex_count; v++)
                reached[v] = v == group->source ? LEVEL_SOURCE : LEVEL_NEVER;
            size_t channels = plan->verdict.channels;
            g_assert_true(can_reach(network, &levels, group, reached, 0, channels));
            g_assert_false(can_reach(network, &levels, group, reached, 0, channels - 1));
        }
    }
}

/* One core would carry nearly all 400 groups. Each of the 16 should carry about 25. */
static void test_groups_spread(void)
{
    g_autoptr(weft_network) network = open_network("fat_tree(8)");
    g_autoptr(weft_table) table = route(network, NULL);
    for (int kind = 0; kind < 3; kind++) {
        g_autoptr(weft_groups) groups = random_groups(network, 1, 400, 16, kind == 1);
        g_autoptr(weft_multicast) plan =
            plan_with(table, groups, (weft_multicast_options){.tokens = kind == 2});
        g_autofree uint32_t *loads = g_new0(uint32_t, network->channel_count);
        const weft_worm *worm;
        for (size_t w = 0; (worm = weft_multicast_worm(plan, w)); w++) {
            for (size_t i = 0; i < worm->hop_count; i++)
                loads[worm->hops[i].hop.channel]++;
        }
        g_assert_true(plan->verdict.safe);
        for (uint32_t c = 0; c < network->channel_count; c++)
            g_assert_cmpuint(joins_routers(network, c) ? loads[c] : 0, <=, 60);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/planners/binomial", test_binomial);
    g_test_add_func("/planners/worked-example", test_worked_example);
    g_test_add_func("/planners/wormhole-is-refuted", test_wormhole_is_refuted);
    g_test_add_func("/planners/tokens-on-damaged-trees", test_tokens_on_damaged_trees);
    g_test_add_func("/planners/refusals", test_refusals);
    g_test_add_func("/planners/least-against-brute-force", test_least_against_brute_force);
    g_test_add_func("/planners/groups-spread", test_groups_spread);
    return g_test_run();
}
