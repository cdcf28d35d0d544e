/* Fabrics of director switches: their levels, the automatic engine, and Slurm's root. */
#include "base/random.h"
#include "network/builder.h"
#include "network/levels.h"
#include "routing/engines/fat_tree.h"
#include "tests/routing/compare.h"

#include <string.h>

enum {
    FABRICS = 200,
    MOST_SWITCHES = 256,
};

struct maker {
    network_builder *builder;
    struct random random;
    unsigned missing; /* cables in a hundred */
    uint32_t hosts, switch_count;
    uint32_t switches[MOST_SWITCHES];
};

static uint32_t between(struct maker *m, uint32_t low, uint32_t high)
{
    return low + random_below(&m->random, high - low + 1);
}

static uint32_t add_vertex(struct maker *m, const char *role, uint32_t number, weft_kind kind)
{
    g_autofree char *name = g_strdup_printf("%s%u", role, number);
    uint32_t vertex;
    assert_ok(builder_add_vertex(m->builder, &(struct vertex_spec){name, kind}, &vertex, &error));
    return vertex;
}

static uint32_t add_switch(struct maker *m, const char *role)
{
    g_assert_cmpuint(m->switch_count, <, MOST_SWITCHES);
    m->switches[m->switch_count] = add_vertex(m, role, m->switch_count, WEFT_SWITCH);
    return m->switches[m->switch_count++];
}

static void add_cable(struct maker *m, uint32_t a, uint32_t b, bool may_be_missing)
{
    if (!may_be_missing || random_below(&m->random, 100) >= m->missing)
        assert_ok(builder_add_link(m->builder, &(struct link_spec){a, b}, &error));
}

static void add_hosts(struct maker *m, uint32_t router, uint32_t count)
{
    while (count--)
        add_cable(m, add_vertex(m, "n", m->hosts++, WEFT_HOST), router, false);
}

/* The first spine has all its links, so that the chassis is connected. Returns the first card's
 * place among the switches. */
static uint32_t add_director(struct maker *m, uint32_t cards, uint32_t spines, uint32_t links)
{
    uint32_t first = m->switch_count;
    for (uint32_t c = 0; c < cards; c++)
        add_switch(m, "card");
    for (uint32_t s = 0; s < spines; s++) {
        uint32_t spine = add_switch(m, "spine");
        for (uint32_t i = 0; i < cards * links; i++)
            add_cable(m, m->switches[first + i % cards], spine, s > 0);
        add_hosts(m, spine, between(m, 0, 15) == 0);
    }
    return first;
}

/* One or two directors, with edge switches on some of their cards: in turn, in bundles or at
 * random. Some edge switches are empty or nearly so, and some cards have hosts of their own. */
static weft_network *make_fabric(uint64_t seed)
{
    g_autoptr(network_builder) builder = builder_create("directors", NULL);
    struct maker maker = {builder, {seed}}, *m = &maker;
    m->missing = between(m, 0, 3) * 3;
    uint32_t directors = between(m, 1, 2), cards = between(m, 6, 14), first_card[2] = {0};
    uint32_t used = cards - between(m, 0, cards / 3), uplinks = between(m, 1, 4);
    uint32_t edges = between(m, used, 2 * used), hosts = between(m, 2, 8), style = between(m, 0, 2);
    for (uint32_t d = 0; d < directors; d++)
        first_card[d] = add_director(m, cards, between(m, 2, 8), between(m, 1, 2));
    for (uint32_t e = 0; e < edges; e++) {
        uint32_t edge = add_switch(m, "edge");
        add_hosts(m, edge, between(m, 0, 9) || !e ? hosts : between(m, 0, 1));
        for (uint32_t i = 0; i < directors * uplinks; i++) {
            uint32_t k = i / directors;
            uint32_t card[] = {e + k, e * uplinks + k / 2, between(m, 0, used - 1)};
            add_cable(m, edge, m->switches[first_card[i % directors] + card[style] % used], k > 0);
        }
    }
    for (uint32_t count = between(m, 0, 2) ? 0 : between(m, 1, cards / 2); count > 0; count--)
        add_hosts(m, m->switches[first_card[0] + cards - count], hosts);
    weft_network *network;
    assert_ok(builder_freeze(builder, &network, &error));
    return network;
}

/* In a tree, the lines outnumber the switches that are listed as children by the roots. */
static unsigned count_slurm_roots(const weft_network *network)
{
    weft_write_options options = WEFT_WRITE_OPTIONS_INIT;
    options.format = "slurm";
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    assert_ok(weft_network_write(network, &options, stream, &error));
    fclose(stream);
    unsigned roots = 0;
    for (const char *at = text; (at = strstr(at, "SwitchName=")); at++)
        roots++;
    for (char *at = text; (at = strstr(at, "Switches="));) {
        for (bool in_range = false; *at != '\n'; at++) {
            in_range = *at == '[' || (in_range && *at != ']');
            if (*at == '=' || (*at == ',' && !in_range))
                roots--;
            if (in_range && (*at == '[' || *at == ',')) {
                char *end;
                unsigned first = strtoul(at + 1, &end, 10);
                roots -= (*end == '-' ? strtoul(end + 1, NULL, 10) - first : 0) + (*at == ',');
            }
        }
    }
    return roots;
}

static void test_default_is_near_general(void)
{
    unsigned kept = 0;
    for (uint64_t seed = 0; seed < FABRICS; seed++) {
        g_autoptr(weft_network) network = make_fabric(seed);
        g_autoptr(weft_table) table = route_with(network, NULL, 0);
        g_autoptr(weft_table) general = route_with(network, "general", 0);
        g_assert_true(table->proof.verdict.safe);
        g_assert_cmpfloat(table->proof.verdict.max_load, <=, 1.1 * general->proof.verdict.max_load);
        g_assert_cmpuint(count_slurm_roots(network), ==, 1);
        kept += g_str_equal(table->engine, "fat-tree");
    }
    /* With wrong levels, the general engine would have to take over. */
    g_test_message("the fat-tree engine routes %u", kept);
    g_assert_cmpuint(kept, >, FABRICS / 2);
}

/* The links alone cannot always tell an empty edge switch from a spine that has lost most of its
 * own, so a few may be misplaced. */
static void test_levels_follow_roles(void)
{
    unsigned switches = 0, misplaced = 0;
    for (uint64_t seed = 0; seed < FABRICS; seed++) {
        g_autoptr(weft_network) network = make_fabric(seed);
        g_auto(pool) memory = {0};
        struct tree_levels levels;
        assert_ok(tree_levels_find(network, &memory, &levels, &error));
        for (uint32_t v = 0; v < network->vertex_count; v++) {
            const char *roles = "necs";
            uint32_t level = strchr(roles, *weft_vertex_name(network, v)) - roles;
            switches += level > 0;
            misplaced += levels.of[v] != level;
        }
    }
    g_test_message("%u of %u switches are misplaced", misplaced, switches);
    g_assert_cmpuint(100 * misplaced, <, switches);
}

static void assert_choice(weft_network *owned, const char *engine, const char *reason)
{
    g_autoptr(weft_network) network = owned;
    g_autoptr(weft_table) table = route_with(network, NULL, 0);
    g_assert_cmpstr(table->engine, ==, engine);
    assert_contains(table->reason, reason);
    g_assert_cmpint(strstr(table->reason, "tried") != NULL, ==, strstr(reason, "tried") != NULL);
}

/* Five hosts on a leaf do not divide over four spines, which the family's route ignores. */
static void test_choice_is_explained(void)
{
    assert_choice(open_network("leaf_spine(6, 4, 5)"), "fat-tree",
                  "'described' would load the busiest channel 1.43 times as much; "
                  "'general' was tried");
    assert_choice(open_network("leaf_spine(8, 5, 2)"), "described", "follows");
    assert_choice(open_network("pgft([4, 3, 5], [1, 2, 1], [1, 2, 1])"), "described", "follows");
    assert_choice(compile_network("network own() { use leaf_spine(6, 4, 5)\n"
                                  "route one(at: leaf, to: host) { send parent[0] }\n"
                                  "route one(at: spine, to: host) { send child[to[0] / 5] } }"),
                  "described", "follows the route 'one'");
}

static double bound_in_pairs(const weft_network *network)
{
    g_auto(pool) memory = {0};
    struct tree_levels levels;
    double bound;
    assert_ok(tree_levels_find(network, &memory, &levels, &error));
    assert_ok(tree_load_bound(network, &levels, &bound, &error));
    return bound * DEFAULT_GBPS;
}

static void test_bound(void)
{
    static const struct {
        const char *call;
        double pairs;
    } trees[] = {
        {"fat_tree(8)", 128 - 4},
        {"pgft([4, 3, 5], [1, 2, 2], [1, 2, 1])", 12 * 48 / 4.0},
        {"rail_cluster(4, 8, 4, 8)", 8 * 24 / 32.0},
        {"dragonfly_plus(4, 4, 4, 1)", 16 * 64 / 4.0},
        {"leaf_spine(3, 1, 5, links = 2)", 3 * 10},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(trees); i++) {
        g_autoptr(weft_network) network = open_network(trees[i].call);
        g_assert_cmpfloat_with_epsilon(bound_in_pairs(network), trees[i].pairs, 1e-6);
    }
    for (uint64_t seed = 0; seed < 20; seed++) {
        g_autoptr(weft_network) network = make_fabric(seed);
        g_autoptr(weft_table) table = route_with(network, NULL, 0);
        g_assert_cmpfloat(bound_in_pairs(network), <=, table->proof.verdict.max_load + 1e-6);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/directors/default-is-near-general", test_default_is_near_general);
    g_test_add_func("/directors/levels-follow-roles", test_levels_follow_roles);
    g_test_add_func("/directors/choice-is-explained", test_choice_is_explained);
    g_test_add_func("/directors/bound", test_bound);
    return g_test_run();
}
