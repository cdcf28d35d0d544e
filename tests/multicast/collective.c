/* Collective trees, against all-pairs distances and a replay of the exported masks. */
#include "multicast/collectives/collective.h"

#include "base/random.h"
#include "tests/support/support.h"

#include <stdio.h>

enum {
    FAR = 1 << 20
};

static const char *const families[] = {
    "mesh(5, 4)",     "torus(9, 8)",          "mesh(3, 3, hosts = 2)",
    "ring(7)",        "hypercube(5)",         "crossbar(70)",
    "fat_tree(4)",    "kary_tree(3, 2)",      "leaf_spine(4, 2, 3, links = 2)",
    "mdce(2)",        "hmdce(2, 2, ccc = 0)", "pgft([2, 3], [1, 2], [1, 2])",
    "ccc(3)",         "butterfly(3)",         "dragonfly(2, 4, 2)",
    "slim_fly(5, 1)", "jellyfish(40, 3, 2)",
};

/* Router-to-router hops between all pairs, by Floyd and Warshall. */
static uint32_t *all_distances(const weft_network *network)
{
    size_t n = network->vertex_count;
    uint32_t *d = g_new0(uint32_t, n * n);
    for (size_t i = 0; i < n * n; i++)
        d[i] = i / n == i % n ? 0 : FAR;
    for (uint32_t c = 0; c < network->channel_count; c++) {
        uint32_t *entry = &d[network->channels[c].from * n + network->channels[c].to];
        *entry = MIN(*entry, (uint32_t)joins_routers(network, c));
    }
    for (size_t via = 0; via < n; via++) {
        for (size_t i = 0; is_router(network, via) && i < n * n; i++)
            d[i] = MIN(d[i], d[i / n * n + via] + d[via * n + i % n]);
    }
    return d;
}

static uint32_t least_depth(const weft_network *network, const uint32_t *d, const GArray *members)
{
    size_t n = network->vertex_count;
    uint32_t least = FAR;
    for (uint32_t root = 0; root < n; root++) {
        uint32_t depth = is_router(network, root) ? 0 : FAR;
        for (guint m = 0; m < members->len; m++) {
            uint32_t member = g_array_index(members, uint32_t, m);
            depth = MAX(depth, d[root * n + member] < FAR ? d[member * n + root] : FAR);
        }
        least = MIN(least, depth);
    }
    return least;
}

static GArray *choose_members(const weft_network *network, struct random *random, unsigned one_in)
{
    GArray *members = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t v = 0; v < network->vertex_count; v++) {
        if (is_endpoint(network, v) && (!members->len || random_below(random, one_in) == 0))
            g_array_append_val(members, v);
    }
    return members;
}

/* The rows of a CSV export, as "tree router" to the cells after the router. */
static GHashTable *read_masks(const weft_collective *plan)
{
    FILE *stream = fopen(scratch_path("masks.csv"), "w");
    assert_ok(weft_collective_write(plan, NULL, stream, &error));
    fclose(stream);
    GHashTable *rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GRegex) row = g_regex_new("^(\\w+),\"?(.*?)\"?,0,0,\\d+,\\d+,0x(\\w+),0x(\\w+)$",
                                        G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(row, file_text(scratch_path("masks.csv")), 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) cells = g_match_info_fetch_all(match);
        g_assert_true(g_hash_table_insert(rows, g_strjoin(" ", cells[1], cells[2], NULL),
                                          g_strjoin(" ", cells[3], cells[4], NULL)));
    }
    return rows;
}

static bool has_port(const char *hex, unsigned port)
{
    size_t digits = strlen(hex);
    return port / 4 < digits && g_ascii_xdigit_value(hex[digits - 1 - port / 4]) >> port % 4 & 1;
}

struct replay {
    const weft_network *network;
    GHashTable *rows;
    bool inward;
    size_t fan_in;
    unsigned *copies; /* by vertex */
};

/* Follows the child masks from a router, and returns the depth below it. */
static unsigned descend(struct replay *replay, uint32_t router, uint32_t parent_port)
{
    const weft_network *network = replay->network;
    g_autofree char *key = g_strjoin(" ", replay->inward ? "inward" : "outward",
                                     weft_vertex_name(network, router), NULL);
    g_assert_true(g_hash_table_contains(replay->rows, key));
    g_auto(GStrv) masks = g_strsplit(g_hash_table_lookup(replay->rows, key), " ", 2);
    g_hash_table_remove(replay->rows, key);
    unsigned depth = 0, children = 0, routers = 0;
    for (unsigned port = 0; port < 4 * strlen(masks[0]); port++) {
        g_assert_cmpint(has_port(masks[0], port), ==, port == parent_port);
        if (!has_port(masks[1], port))
            continue;
        children++;
        if (!port) {
            replay->copies[router]++;
            continue;
        }
        uint32_t c = replay->inward ? channel_into_port(network, router, port)
                                    : channel_from_port(network, router, port);
        g_assert_cmpuint(c, !=, WEFT_NONE);
        const struct channel *ends = &network->channels[c];
        uint32_t child = replay->inward ? ends->from : ends->to;
        if (!is_router(network, child)) {
            replay->copies[child]++;
            continue;
        }
        unsigned below = descend(replay, child, replay->inward ? ends->from_port : ends->to_port);
        depth = MAX(depth, below + 1);
        routers++;
    }
    g_assert_cmpuint(children, >, 0);
    g_assert_true(!replay->fan_in || routers <= replay->fan_in);
    return depth;
}

static void replay_masks(const weft_collective *plan, const GArray *members, size_t fan_in)
{
    const weft_collective_summary *summary = weft_collective_get_summary(plan);
    g_autoptr(GHashTable) rows = read_masks(plan);
    for (int inward = 0; inward < 2; inward++) {
        g_autofree unsigned *copies = g_new0(unsigned, plan->network->vertex_count);
        struct replay replay = {plan->network, rows, inward, fan_in, copies};
        unsigned depth = descend(&replay, summary->root, WEFT_NONE);
        g_assert_cmpuint(depth, ==, inward ? summary->depth : summary->outward_depth);
        for (guint m = 0; m < members->len; m++)
            copies[g_array_index(members, uint32_t, m)]--;
        for (uint32_t v = 0; v < plan->network->vertex_count; v++)
            g_assert_cmpuint(copies[v], ==, 0);
    }
    g_assert_cmpuint(g_hash_table_size(rows), ==, 0);
    g_assert_cmpint(summary->deadlock_free, ==, WEFT_PROVEN);
}

static void check_network(const weft_network *network, struct random *random)
{
    g_autofree uint32_t *distances = all_distances(network);
    for (unsigned one_in = 1; one_in < 12; one_in += 5) {
        g_autoptr(GArray) members = choose_members(network, random, one_in);
        weft_collective_options options = WEFT_COLLECTIVE_OPTIONS_INIT;
        options.members = &g_array_index(members, uint32_t, 0);
        options.member_count = members->len;
        uint32_t least = least_depth(network, distances, members);
        g_autoptr(weft_collective) plan = NULL;
        g_autoptr(weft_collective) limited = NULL;
        if (least == FAR) {
            assert_fails(weft_collective_plan(network, &options, &plan, &error), WEFT_INFEASIBLE,
                         "cut off");
            continue;
        }
        assert_ok(weft_collective_plan(network, &options, &plan, &error));
        g_assert_cmpuint(plan->summary.depth, ==, least);
        replay_masks(plan, members, 0);
        if (network->counts.failed_channels)
            continue;
        options.fan_in = 2;
        assert_ok(weft_collective_plan(network, &options, &limited, &error));
        g_assert_cmpuint(limited->summary.least_depth, ==, least);
        replay_masks(limited, members, 2);
    }
}

static void test_families(void)
{
    struct random random = {1};
    for (size_t f = 0; f < G_N_ELEMENTS(families); f++) {
        g_test_message("%s", families[f]);
        g_autoptr(weft_network) network = open_network(families[f]);
        g_autoptr(weft_network) damaged = NULL;
        check_network(network, &random);
        weft_fault_options faults = WEFT_FAULT_OPTIONS_INIT;
        faults.random_links = "25%";
        if (!network->counts.router_channels)
            continue;
        assert_ok(weft_network_fail(network, &faults, &damaged, &error));
        check_network(damaged, &random);
    }
}

static weft_collective_summary summarise(const char *call, const char *shape)
{
    g_autoptr(weft_network) network = open_network(call);
    g_autoptr(weft_collective) plan = NULL;
    weft_collective_options options = WEFT_COLLECTIVE_OPTIONS_INIT;
    options.shape = shape;
    assert_ok(weft_collective_plan(network, &options, &plan, &error));
    return plan->summary;
}

static void test_closed_forms(void)
{
    g_assert_cmpuint(summarise("mesh(8, 8)", NULL).depth, ==, 8);
    g_assert_cmpuint(summarise("mesh(31, 21)", NULL).depth, ==, 25);
    g_assert_cmpuint(summarise("torus(16, 15)", NULL).depth, ==, 15);
    g_assert_cmpuint(summarise("hypercube(8)", NULL).depth, ==, 8);
    g_assert_cmpuint(summarise("crossbar(9)", NULL).depth, ==, 0);
    weft_collective_summary tree = summarise("fat_tree(8)", NULL);
    g_assert_cmpuint(tree.depth, ==, 2);
    g_assert_cmpuint(tree.routers, ==, 1 + 8 + 32);
    g_assert_cmpuint(tree.vcs, ==, 1);
    /* Two routers, or log2(64) of them, and the node's own endpoint. */
    g_assert_cmpuint(summarise("mesh(8, 8)", "binary").most_children, ==, 3);
    g_assert_cmpuint(summarise("mesh(8, 8)", "binomial").most_children, ==, 7);
}

/* On a one-way ring both trees use most channels, and one VC for both would close a cycle. */
static void test_one_way_ring(void)
{
    g_autoptr(weft_network) network =
        open_network(scratch_file("loop.dot", "digraph { a -> b -> c -> d -> e -> a }"));
    g_autoptr(weft_collective) plan = NULL;
    assert_ok(weft_collective_plan(network, NULL, &plan, &error));
    g_assert_cmpuint(plan->summary.depth, ==, 4);
    g_assert_cmpuint(plan->summary.vcs, ==, 2);
    g_assert_cmpint(plan->summary.deadlock_free, ==, WEFT_PROVEN);
    for (size_t u = 0; u < plan->trees[WEFT_OUTWARD].count; u++)
        plan->trees[WEFT_OUTWARD].items[u].vc = 0;
    assert_ok(collective_prove(plan, NULL, &error));
    g_assert_cmpint(plan->summary.deadlock_free, ==, WEFT_REFUTED);
}

static void test_command(void)
{
    json_t *result = WEFT_JSON(0, "collective", "barrier", "mesh(4, 4)", "--root", "n[0,0]");
    g_assert_cmpfloat(number_at(result, "hardware.depth"), ==, 6);
    g_assert_cmpfloat(number_at(result, "hardware.cycles"), <,
                      number_at(result, "software.cycles"));
    g_assert_cmpuint(json_array_size(json_at(result, "software.algorithms")), ==, 4);
    result = WEFT_JSON(0, "collective", "allreduce", "fat_tree(4)", "--members", "0-2", "3", "1");
    g_assert_cmpfloat(number_at(result, "members"), ==, 4);
    g_assert_cmpfloat(number_at(result, "hardware.depth"), ==, 1);
    const char *groups = scratch_file("g.csv", "group,source,member\na,0,1\nb,15,0\nb,15,7\n");
    result =
        WEFT_JSON(0, "collective", "broadcast", "fat_tree(4)", "--groups", groups, "--group", "b");
    g_assert_cmpfloat(number_at(result, "members"), ==, 3);
    g_assert_cmpfloat(number_at(result, "hardware.depth"), ==, 4);
    g_assert_cmpstr(string_at(result, "software.algorithm"), ==, "binomial");
    assert_contains(WEFT("collective", "barrier", "fat_tree(4)", "--groups", groups).err,
                    "--group 'a'");
    g_assert_cmpint(WEFT("collective", "scan", "ring(4)").status, ==, 2);
    g_assert_cmpint(WEFT("collective", "barrier", "ring(4)", "--members", "2-4").status, ==, 2);
    g_assert_cmpint(WEFT("collective", "barrier", "ring(4)", "--source", "1").status, ==, 2);
    g_assert_cmpint(WEFT("collective", "barrier", "crossbar(4)", "--root", "0").status, ==, 2);
    g_assert_cmpint(WEFT("collective", "barrier", "mesh(5)", "--fan-in", "1").status, ==, 1);
}

static void test_times(void)
{
    const char *costs[] = {"--call-cost", "--write-cost", "--poll-cost", "--startup", "--receive"};
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++) {
        const char *times[] = {"0", "3000", "1500ns", "1.5us"};
        double cycles[G_N_ELEMENTS(times)];
        for (size_t t = 0; t < G_N_ELEMENTS(times); t++) {
            json_t *result = WEFT_JSON(0, "collective", "barrier", "mesh(2)", "--clock", "2",
                                       "--software", "dissemination", costs[i], times[t]);
            cycles[t] = number_at(result, i < 3 ? "hardware.cycles" : "software.cycles");
            if (t)
                g_assert_cmpfloat(cycles[t], ==, cycles[0] + 3000);
        }
    }
    json_t *result =
        WEFT_JSON(0, "collective", "barrier", "mesh(2)", "--clock", "2", "--skew", "50");
    g_assert_cmpfloat(number_at(result, "skew_ns"), ==, 25);
    assert_contains(WEFT("collective", "barrier", "mesh(2)", "--skew", "soon").err, "200ns");
}

static void test_member_lists(void)
{
    json_t *result = WEFT_JSON(0, "multicast", "mesh(4, 4)", "--source", "0", "--to", "1-5", "9");
    json_t *worm = json_array_get(json_at(result, "worms"), 0);
    g_assert_cmpuint(json_array_size(json_at(worm, "delivers")), ==, 6);
    assert_contains(WEFT("multicast", "mesh(4, 4)", "--source", "0", "--to", "1,2").err, "commas");
    assert_contains(WEFT("collective", "barrier", "ring(4)", "--members", "n[0],n[1]").err,
                    "commas");
}

static void test_formats(void)
{
    assert_contains(WEFT("collective", "barrier", "crossbar(33)", "--format", "memh").out,
                    "00000021"
                    "0000000000000000"
                    "00000003fffffffe //");
    const char *odd = scratch_file("odd.dot", "graph { \"*/ a\" -- \"b?\?/\" -- \"c\\\"\" }");
    g_assert_cmpint(WEFT("collective", "barrier", odd, "-o", "masks.h").status, ==, 0);
    scratch_file("main.c", "#include \"masks.h\"\n#include <stdio.h>\nint main(void) {\n"
                           "const struct weft_collective_entry *root = weft_collective_entries;\n"
                           "printf(\"%s %u\", root->name, root->child_mask[0]); }\n");
    g_assert_cmpint(RUN("cc", "-std=c11", "-Wall", "-Werror", "main.c", "-o", "main").status, ==,
                    0);
    g_assert_cmpstr(RUN(scratch_path("main")).out, ==, "b?\?/ 7");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/collective/families", test_families);
    g_test_add_func("/collective/times", test_times);
    g_test_add_func("/collective/member-lists", test_member_lists);
    g_test_add_func("/collective/closed-forms", test_closed_forms);
    g_test_add_func("/collective/one-way-ring", test_one_way_ring);
    g_test_add_func("/collective/command", test_command);
    g_test_add_func("/collective/formats", test_formats);
    return g_test_run();
}
