/* The families against known figures, with their routes walked pair by pair. */
#include "routing/program/program.h"
#include "tests/support/support.h"

#include <igraph.h>

enum {
    MOST_VCS = 4
};

struct walks {
    uint64_t hops; /* between routers, over all pairs */
    unsigned longest, vcs;
    uint32_t *loads;
    bool *depends; /* [channel][VC][next port][next VC] */
    unsigned ports;
};

static uint32_t channel_to(const weft_network *network, uint32_t at, uint32_t to)
{
    FOR_EACH_OUTPUT (channel, network, at) {
        if (network->channels[channel].to == to)
            return channel;
    }
    return WEFT_NONE;
}

static void walk(const weft_network *network, route_evaluator *evaluator, uint32_t at, uint32_t to,
                 struct walks *walks)
{
    unsigned hops = 0, port = 0, vc = 0;
    for (uint32_t last = WEFT_NONE; at != to; at = network->channels[last].to) {
        uint32_t channel = is_router(network, to) ? WEFT_NONE : channel_to(network, at, to);
        unsigned next_vc = vc;
        if (!is_router(network, at) && out_degree(network, at) == 1)
            channel = network->out_first[at];
        if (channel == WEFT_NONE) {
            const weft_choice *choice;
            size_t count;
            assert_ok(route_evaluate(evaluator, at, to, port, vc, &choice, &count, &error));
            channel = channel_from_port(network, at, choice->port);
            next_vc = choice->vc == WEFT_ANY ? vc : choice->vc;
            g_assert_true(count == 1 && channel != WEFT_NONE && next_vc < MOST_VCS && hops < 99);
        }
        size_t held = (size_t)last * MOST_VCS + vc;
        unsigned out = network->channels[channel].from_port;
        if (last != WEFT_NONE)
            walks->depends[(held * walks->ports + out) * MOST_VCS + next_vc] = true;
        hops += joins_routers(network, channel);
        walks->loads[channel]++;
        walks->vcs = MAX(walks->vcs, next_vc + 1);
        last = channel;
        port = network->channels[channel].to_port;
        vc = next_vc;
    }
    walks->hops += hops;
    walks->longest = MAX(walks->longest, hops);
}

static struct walks walk_all(const weft_network *network, pool *memory)
{
    struct walks walks = {0};
    for (uint32_t v = 0; v < network->vertex_count; v++)
        walks.ports = MAX(walks.ports, network->vertices[v].ports + 1U);
    walks.loads = pool_new(memory, uint32_t, network->channel_count);
    walks.depends = pool_new(memory, bool, network->channel_count *walks.ports *MOST_VCS *MOST_VCS);
    route_evaluator *evaluator;
    assert_ok(route_evaluator_create(route_program_at(network, 0), network, &evaluator, &error));
    for (uint32_t to = 0; to < network->counts.endpoints; to++) {
        for (uint32_t from = 0; from < network->counts.endpoints; from++)
            walk(network, evaluator, weft_endpoint_vertex(network, from),
                 weft_endpoint_vertex(network, to), &walks);
    }
    route_evaluator_destroy(evaluator);
    return walks;
}

static bool is_acyclic(const weft_network *network, const struct walks *walks)
{
    igraph_vector_int_t edges;
    igraph_vector_int_init(&edges, 0);
    uint32_t row = walks->ports * MOST_VCS;
    for (uint32_t i = 0; i < network->channel_count * MOST_VCS * row; i++) {
        if (!walks->depends[i])
            continue;
        uint32_t held = i / row, at = network->channels[held / MOST_VCS].to;
        uint32_t wanted = channel_from_port(network, at, i % row / MOST_VCS);
        igraph_vector_int_push_back(&edges, held);
        igraph_vector_int_push_back(&edges, wanted * MOST_VCS + i % MOST_VCS);
    }
    igraph_t graph;
    igraph_bool_t acyclic;
    igraph_create(&graph, &edges, 0, IGRAPH_DIRECTED);
    igraph_is_dag(&graph, &acyclic);
    igraph_destroy(&graph);
    igraph_vector_int_destroy(&edges);
    return acyclic;
}

/* Diameters and means are those of shortest paths, so the routes are shown to be shortest too. */
static void test_known_figures(void)
{
    static const struct {
        const char *call;
        unsigned endpoints, routers, channels, diameter;
        double mean;
        unsigned vcs;
    } known[] = {
        {"mesh(8, 8)", 64, 64, 224, 14, 16 / 3.0, 1},
        {"mesh(4, 4, 4)", 64, 64, 288, 9, 3.809524, 1},
        {"mesh(2, 2, hosts = 2)", 8, 4, 24, 2, 8 / 7.0, 1},
        {"torus(8, 8)", 64, 64, 256, 8, 4.063492, 2},
        {"torus(2, 1, 3)", 6, 6, 18, 2, 7 / 5.0, 1},
        {"torus(6, hosts = 2)", 12, 6, 36, 3, 18 / 11.0, 2},
        {"ring(9)", 9, 9, 18, 4, 2.5, 2},
        {"hypercube(5)", 32, 32, 160, 5, 80 / 31.0, 1},
        {"crossbar(5)", 5, 1, 10, 0, 0, 1},
        {"fat_tree(4)", 16, 20, 96, 4, 3.466667, 1},
        {"kary_tree(4, 3)", 64, 48, 384, 4, 3.428571, 1},
        {"leaf_spine(3, 2, 4, links = 2)", 12, 5, 48, 2, 16 / 11.0, 1},
        {"pgft([4, 3], [2, 2], [1, 2])", 12, 10, 96, 2, 16 / 11.0, 1},
        {"mdce(2)", 32, 32, 96, 5, 2.967742, 3},
        {"mdce(3)", 192, 192, 576, 8, 4.869110, 3},
        {"mdce(4)", 1024, 1024, 3072, 11, 6.842620, 3},
        {"mdce(4, banyan = 1, ccc = 0)", 64, 64, 128, 7, 4.634921, 3},
        {"mdce(4, banyan = 0, ccc = 1)", 64, 64, 128, 10, 5.714286, 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        g_test_message("%s", known[i].call);
        g_autoptr(weft_network) network = open_network(known[i].call);
        g_auto(pool) memory = {0};
        struct walks walks = walk_all(network, &memory);
        double pairs = known[i].endpoints * (known[i].endpoints - 1.0);
        g_assert_cmpuint(network->counts.endpoints, ==, known[i].endpoints);
        g_assert_cmpuint(network->counts.routers, ==, known[i].routers);
        g_assert_cmpuint(network->counts.channels, ==, known[i].channels);
        g_assert_cmpuint(walks.longest, ==, known[i].diameter);
        g_assert_cmpfloat_with_epsilon(walks.hops / pairs, known[i].mean, 1e-6);
        g_assert_cmpuint(walks.vcs, ==, known[i].vcs);
        g_assert_true(is_acyclic(network, &walks));
    }
}

static void test_hmdce_arrives(void)
{
    g_autoptr(weft_network) network = open_network("hmdce(2, 2, ccc = 0, lanes = 2)");
    g_auto(pool) memory = {0};
    g_assert_cmpuint(network->counts.channels, ==, 64 * 2 + 8 * 2 * 2);
    struct walks walks = walk_all(network, &memory);
    FOR_EACH_OUTPUT (channel, network, vertex_named(network, "cluster[3,1].v[2,1]"))
        g_assert_cmpuint(walks.loads[channel], >, 0);
}

/* In a tree, channels between the same two levels carry equal loads; in these tori, all do. */
static void test_balance(void)
{
    static const char *const calls[] = {"fat_tree(6)", "pgft([8, 2, 3], [1, 2, 2], [1, 2, 2])",
                                        "leaf_spine(3, 2, 8, links = 2)", "torus(8, 8)",
                                        "ring(12)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(weft_network) network = open_network(calls[i]);
        g_auto(pool) memory = {0};
        struct walks walks = walk_all(network, &memory);
        uint32_t by_level[3] = {0};
        for (uint32_t c = 0; c < network->channel_count; c++) {
            if (!joins_routers(network, c))
                continue;
            uint32_t upper = MAX(network->channels[c].from, network->channels[c].to);
            bool has_levels = network->arrays[network->vertices[upper].array].rank == 3;
            uint32_t *load = &by_level[has_levels ? vertex_index(network, upper)[0] : 0];
            *load = *load ? *load : walks.loads[c];
            g_assert_true(walks.loads[c] > 0 && walks.loads[c] == *load);
        }
    }
}

static void test_list(void)
{
    json_t *families = json_at(WEFT_JSON(0, "list"), "families"), *family, *parameter;
    size_t i, j;
    g_assert_cmpuint(json_array_size(families), >=, 11);
    json_array_foreach (families, i, family) {
        g_autoptr(weft_network) network = open_network(string_at(family, "example"));
        if (!strstr(string_at(family, "summary"), "random"))
            g_assert_nonnull(route_program_at(network, 0));
        g_assert_true(g_str_has_suffix(string_at(family, "summary"), "."));
        json_array_foreach (json_at(family, "parameters"), j, parameter)
            g_assert_cmpstr(string_at(parameter, "help"), !=, "");
    }
    assert_contains(WEFT("list", "fat_tree").out, "fat_tree(radix, levels = 3)");
    g_assert_cmpstr(WEFT("list", "ring", "--source").out, ==,
                    file_text(source_path("topologies/ring.weft")));
    g_assert_cmpint(WEFT("list", "moebius").status, ==, 2);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/families/known-figures", test_known_figures);
    g_test_add_func("/families/hmdce-arrives", test_hmdce_arrives);
    g_test_add_func("/families/balance", test_balance);
    g_test_add_func("/families/list", test_list);
    return g_test_run();
}
