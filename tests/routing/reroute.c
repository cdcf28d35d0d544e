/* Repairs, held against the independent walker; transitions, against every mixture of entries. */
#include "tests/routing/compare.h"

enum {
    MOST_HOPS = 64
};

static weft_table *reopen(const weft_table *table, const weft_network *network)
{
    weft_table_write_options options = WEFT_TABLE_WRITE_OPTIONS_INIT;
    options.unsafe = true;
    weft_output *output = weft_output_create();
    assert_ok(weft_table_write(table, &options, output, scratch_path("old/routes.csv"), &error));
    assert_ok(weft_output_commit(output, &error));
    weft_output_destroy(output);
    weft_table *opened;
    assert_ok(weft_table_open(network, scratch_path("old/routes.csv"), NULL, &opened, &error));
    return opened;
}

static weft_table *reroute(const weft_table *previous, size_t vcs)
{
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.vcs = vcs;
    weft_table *table;
    assert_ok(weft_reroute(previous, &options, &table, &error));
    return table;
}

static weft_change *measure(const weft_table *previous, const weft_table *table)
{
    weft_change *change;
    assert_ok(weft_measure_change(previous, table, NULL, &change, &error));
    return change;
}

static weft_network *fail_one(const weft_network *network, const char *name)
{
    weft_fault_options options = WEFT_FAULT_OPTIONS_INIT;
    options.names = (const char *[]){name, NULL};
    weft_network *damaged;
    assert_ok(weft_network_fail(network, &options, &damaged, &error));
    return damaged;
}

/* What InfiniBand needs of a route: one VC from its first router on. */
static bool routes_keep_their_vcs(const weft_table *table)
{
    const weft_network *network = table->network;
    for (uint32_t pair = 0; pair < network->endpoint_limit * network->endpoint_limit; pair++) {
        weft_hop hops[MOST_HOPS];
        size_t count;
        if (weft_table_path(table, pair / network->endpoint_limit, pair % network->endpoint_limit,
                            hops, MOST_HOPS, &count, NULL) != WEFT_OK)
            continue;
        for (size_t i = 1; i < MIN(count, MOST_HOPS); i++) {
            if (joins_routers(network, hops[i - 1].channel) && hops[i].vc != hops[i - 1].vc)
                return false;
        }
    }
    return true;
}

/* The general engine finds a route wherever there is a path, so it tells which pairs are cut off.
 */
static void check_repair(const weft_table *original, const weft_network *damaged)
{
    g_autoptr(weft_table) previous = reopen(original, damaged);
    g_autoptr(weft_table) table = reroute(previous, 0);
    g_autoptr(weft_table) fresh = route_with(damaged, "general", 0);
    g_assert_cmpint(table->proof.verdict.deadlock_free, ==, WEFT_PROVEN);
    g_assert_cmpuint(table->proof.verdict.unreachable, ==, fresh->proof.verdict.unreachable);
    g_assert_cmpuint(table->proof.verdict.other_unreachable, ==, 0);
    g_assert_cmpuint(table->proof.verdict.vcs, <=,
                     MAX(original->proof.verdict.vcs, fresh->proof.verdict.vcs));
    if (!table->proof.escape_ranks)
        assert_walker_agrees(table);
    if (network_is_two_way(damaged) && !original->proof.verdict.adaptive &&
        routes_keep_their_vcs(original))
        g_assert_true(routes_keep_their_vcs(table));
    g_autoptr(weft_change) change = measure(previous, table);
    g_assert_cmpuint(change->changed_bound, <=, change->changed);
    weft_transition *transition;
    assert_ok(weft_plan_transition(previous, table, NULL, &transition, &error));
    if (previous->proof.verdict.safe)
        g_assert_cmpuint(transition->interrupted_pairs, ==, 0);
    weft_transition_destroy(transition);
}

static void test_repairs(void)
{
    static const struct {
        const char *network, *engine, *route;
        size_t vcs;
    } cases[] = {
        {"fat_tree(4)"},
        {"fat_tree(6)", "fat-tree"},
        {"fat_tree(4)", .route = "any_up"},
        {"mesh(5, 5)"},
        {"mesh(4, 4)", .route = "west_first"},
        {"torus(5, 5)"},
        {"torus(4, 4)", .route = "adaptive"},
        {"torus(5, 5)", "shortest"},
        {"torus(4, 5, hosts = 1)", "general"},
        {"torus(5, 5, hosts = 1)", "general", .vcs = 3},
        {"jellyfish(24, 4, 1)", "general", .vcs = 2},
        {"de_bruijn(2, 4)"},
        {"kautz(3, 2)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(weft_network) network = open_network(cases[i].network);
        weft_route_options options = {NULL, cases[i].engine, cases[i].route, cases[i].vcs};
        g_autoptr(weft_table) original = NULL;
        assert_ok(weft_route(network, &options, &original, &error));
        g_test_message("%s", cases[i].network);
        check_repair(original, network);
        for (uint64_t seed = 0; seed < 6; seed++) {
            g_autoptr(weft_network) cut = damage(network, seed < 3 ? "1" : "5", seed);
            check_repair(original, cut);
            uint32_t vertex = (seed * 7 + 3) % network->vertex_count;
            g_autoptr(weft_network) without = fail_one(network, weft_vertex_name(network, vertex));
            check_repair(original, without);
        }
    }
}

static void test_good_tables_stay(void)
{
    static const char *const names[] = {"torus(5, 5)", "fat_tree(4)", "jellyfish(24, 4, 1)"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(names); i++) {
        g_autoptr(weft_network) whole = open_network(names[i / 2]);
        g_autoptr(weft_network) damaged = damage(whole, "2", 1);
        const weft_network *network = i % 2 ? damaged : whole;
        g_autoptr(weft_table) original = route_with(network, NULL, 0);
        g_autoptr(weft_table) previous = reopen(original, network);
        g_autoptr(weft_table) table = reroute(previous, 0);
        g_autoptr(weft_change) change = measure(previous, table);
        g_assert_cmpuint(change->changed, ==, 0);
        g_assert_true(change->safe);
    }
}

static void test_smaller_budget(void)
{
    g_autoptr(weft_network) network = open_network("torus(6, 6)");
    g_autoptr(weft_table) previous = route_with(network, NULL, 0);
    g_assert_cmpuint(previous->proof.verdict.vcs, ==, 2);
    g_autoptr(weft_table) table = reroute(previous, 1);
    g_assert_true(table->proof.verdict.safe);
    g_assert_cmpuint(table->proof.verdict.vcs, ==, 1);
    assert_walker_agrees(table);
}

/* One VC cannot serve a one-way ring. */
static void test_more_vcs_only_if_needed(void)
{
    g_autoptr(weft_network) network = compile_network(
        "network loop() {\n node n[4]\n for i in 0..<4 { n[i] -> n[(i + 1) % 4] }\n}\n");
    g_autoptr(weft_table) previous = route_with(network, "shortest", 0);
    g_autoptr(weft_table) table = reroute(previous, 0);
    g_assert_true(table->proof.verdict.safe);
    assert_contains(weft_table_reason(table), "has more");
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.vcs = 1;
    weft_table *refused;
    assert_fails(weft_reroute(previous, &options, &refused, &error), WEFT_INFEASIBLE, "2 VCs");
}

struct oracle {
    bool waits[MOST_HOPS][MOST_HOPS];
    bool loops;
};

/* Bit v of `mixture` says which table vertex v holds. There are two VCs at most. */
static void walk_mixture(struct oracle *o, const weft_table *const *tables, unsigned mixture,
                         uint32_t at, uint32_t address)
{
    const weft_network *network = tables[0]->network;
    uint32_t held = WEFT_NONE;
    weft_choice choice = {0};
    for (unsigned port = 0, steps = 0; at != network->addresses[address].vertex; steps++) {
        o->loops |= steps == MOST_HOPS;
        if (steps == MOST_HOPS ||
            !weft_table_lookup(tables[mixture >> at & 1], at, port, choice.vc, address, &choice, 1))
            return;
        uint32_t channel = channel_from_port(network, at, choice.port);
        if (channel == WEFT_NONE)
            return;
        uint32_t hop = channel * 2 + choice.vc;
        g_assert_cmpuint(hop, <, MOST_HOPS);
        if (held != WEFT_NONE)
            o->waits[held][hop] = true;
        held = hop;
        at = network->channels[channel].to;
        port = network->channels[channel].to_port;
    }
}

static bool has_cycle(struct oracle o)
{
    bool cycle = false;
    for (uint32_t via = 0; via < MOST_HOPS; via++) {
        for (uint32_t from = 0; from < MOST_HOPS; from++) {
            for (uint32_t to = 0; o.waits[from][via] && to < MOST_HOPS; to++)
                o.waits[from][to] |= o.waits[via][to];
            cycle |= o.waits[from][from];
        }
    }
    return cycle;
}

/* Returns 0 if the transition is safe, 1 for a loop and 2 for a cycle. */
static int check_transition(const weft_table *previous, const weft_table *table)
{
    const weft_network *network = table->network;
    uint32_t count = network->vertex_count;
    struct oracle o = {0};
    for (unsigned mixture = 0; mixture < 1U << count; mixture++) {
        for (uint32_t pair = 0; pair < count * count; pair++)
            walk_mixture(&o, (const weft_table *[]){previous, table}, mixture, pair / count,
                         pair % count);
    }
    g_autoptr(weft_change) change = measure(previous, table);
    g_assert_cmpint(change->loop_address != WEFT_NONE, ==, o.loops);
    g_assert_cmpint(change->safe, ==, !o.loops && !has_cycle(o));
    g_assert_cmpint(change->safe, ==, change->hazard_length == 0);
    for (size_t i = 0; i < change->hazard_length; i++) {
        weft_hop held = change->hazard[i], next = change->hazard[(i + 1) % change->hazard_length];
        g_assert_cmpuint(network->channels[held.channel].to, ==,
                         network->channels[next.channel].from);
        g_assert_true(o.loops || o.waits[held.channel * 2 + held.vc][next.channel * 2 + next.vc]);
    }
    return change->safe ? 0 : o.loops ? 1 : 2;
}

static void test_transitions(void)
{
    static const char *const names[] = {"mesh(2, 3)", "ring(6)", "hypercube(3)", "hyperx(2, 3)",
                                        "mesh(2, 4)"};
    unsigned outcomes[3] = {0};
    for (uint64_t seed = 0; seed < 60; seed++) {
        g_autoptr(weft_network) network = open_network(names[seed % G_N_ELEMENTS(names)]);
        g_autoptr(weft_network) damaged = damage(network, seed % 3 ? "1" : "2", seed);
        g_autoptr(weft_table) original = route_with(network, seed % 2 ? "general" : NULL, 0);
        g_autoptr(weft_table) previous = reopen(original, damaged);
        g_autoptr(weft_table) repaired = reroute(previous, 0);
        g_autoptr(weft_table) fresh = route_with(damaged, "general", 1 + seed % 2);
        outcomes[check_transition(previous, repaired)]++;
        outcomes[check_transition(previous, fresh)]++;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++)
        g_assert_cmpuint(outcomes[i], >, 2);
}

/* Endpoints' routes in the fabric must be those of the design, hop for hop. */
static void assert_same_routes(const weft_table *design, const weft_table *fabric)
{
    uint32_t endpoints = design->network->endpoint_limit;
    for (uint32_t pair = 0; pair < endpoints * endpoints; pair++) {
        weft_hop a[MOST_HOPS], b[MOST_HOPS];
        size_t length, other;
        uint32_t from = pair / endpoints, to = pair % endpoints;
        assert_ok(weft_table_path(design, from, to, a, MOST_HOPS, &length, &error));
        assert_ok(weft_table_path(fabric, from, to, b, MOST_HOPS, &other, &error));
        g_assert_cmpmem(a, length * sizeof *a, b, other * sizeof *b);
    }
}

static void test_described_fabrics(void)
{
    static const char *const names[] = {"fat_tree(4)",         "fat_tree(6)",
                                        "kary_tree(2, 4)",     "mesh(4, 4, hosts = 2)",
                                        "leaf_spine(4, 3, 2)", "hyperx(3, 3, hosts = 1)"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(weft_network) network = open_network(names[i]);
        g_autoptr(weft_network) fabric = NULL;
        g_test_message("%s", names[i]);
        assert_ok(weft_network_as_fabric(network, NULL, &fabric, &error));
        g_autoptr(weft_table) design = route_with(network, "described", 0);
        g_autoptr(weft_table) table = route_with(fabric, "described", 0);
        g_assert_true(table->proof.verdict.safe);
        assert_same_routes(design, table);
        assert_walker_agrees(table);
        g_autoptr(weft_network) damaged = damage(fabric, "2", i);
        check_repair(table, damaged);
    }
}

static void test_route_beyond_infiniband(void)
{
    g_autoptr(weft_network) network = open_network("torus(5, 5, hosts = 1)");
    g_autoptr(weft_network) fabric = NULL;
    assert_ok(weft_network_as_fabric(network, NULL, &fabric, &error));
    g_autoptr(weft_table) table = route_with(fabric, NULL, 2);
    g_assert_cmpstr(weft_table_engine(table), ==, "general");
    assert_contains(weft_table_reason(table), "changes VC on the way");
}

static void test_command(void)
{
    g_assert_cmpint(WEFT("route", "mesh(4, 4)", "-o", "old.csv").status, ==, 0);
    json_t *same = WEFT_JSON(0, "route", "mesh(4, 4)", "--previous", "old.csv");
    g_assert_cmpfloat(number_at(same, "changed"), ==, 0);
    g_assert_cmpfloat(number_at(same, "entries"), ==, 256);
    g_assert_true(json_is_true(json_at(same, "transition.safe")));

    g_assert_cmpint(WEFT("route", "ring(6)", "--vcs", "1", "-o", "ring.csv").status, ==, 0);
    json_t *cut = WEFT_JSON(0, "route", "ring(6)", "--previous", "ring.csv", "--fail-links", "1");
    g_assert_cmpstr(string_at(cut, "engine"), ==, "repair");
    g_assert_cmpfloat(number_at(cut, "changed"), >, 0);
    g_assert_true(json_is_false(json_at(cut, "transition.safe")));
    g_assert_cmpuint(json_array_size(json_at(cut, "transition.loop")), ==, 2);
    assert_contains(WEFT("route", "ring(6)", "--previous", "ring.csv", "--fail-links", "1").out,
                    "can form a loop");
    g_assert_cmpint(WEFT("route", "ring(6)", "--previous", "absent.csv").status, ==, 2);
    g_assert_cmpint(WEFT("route", "ring(6)", "--previous", "ring.csv", "--engine", "x").status, ==,
                    2);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/reroute/repairs", test_repairs);
    g_test_add_func("/reroute/good-tables-stay", test_good_tables_stay);
    g_test_add_func("/reroute/smaller-budget", test_smaller_budget);
    g_test_add_func("/reroute/more-vcs", test_more_vcs_only_if_needed);
    g_test_add_func("/reroute/transitions", test_transitions);
    g_test_add_func("/reroute/described-fabrics", test_described_fabrics);
    g_test_add_func("/reroute/beyond-infiniband", test_route_beyond_infiniband);
    g_test_add_func("/reroute/command", test_command);
    return g_test_run();
}
