#include "network/traffic/traffic.h"

#include "tests/analysis/networks.h"

#include <string.h>

static weft_traffic *open_traffic(const weft_network *network, const char *name)
{
    weft_traffic *traffic;
    assert_ok(weft_traffic_open(network, name, NULL, &traffic, &error));
    return traffic;
}

static void test_destinations(void)
{
    const struct {
        const char *network, *pattern;
        uint32_t source, destination;
    } cases[] = {
        {"mesh(8, 8)", "transpose", 8 * 2 + 5, 8 * 5 + 2},
        {"mesh(3, 3, hosts = 2)", "transpose", 2 * 1 + 1, 2 * 3 + 1},
        {"crossbar(16)", "transpose", 0x7, 0xd},
        {"mesh(3, 5)", "bit-complement", 1, 13},
        {"crossbar(16)", "bitcomp", 0x3, 0xc},
        {"crossbar(32)", "Bit_Reversal", 0x03, 0x18},
        {"crossbar(16)", "shuffle", 0x9, 0x3},
        {"torus(8, 5)", "tornado", 5 * 6 + 4, 5 * 1 + 1},
        {"crossbar(8)", "tornado", 6, 1},
        {"mesh(4, 4)", "neighbour", 4 * 1 + 3, 4 * 2 + 0},
        {"mesh(4, hosts = 3)", "neighbor", 10, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(weft_network) network = open_network(cases[i].network);
        g_autoptr(weft_traffic) traffic = open_traffic(network, cases[i].pattern);
        struct demand demand = traffic->demands.items[cases[i].source];
        g_assert_cmpuint(weft_vertex_endpoint(network, demand.source), ==, cases[i].source);
        g_assert_cmpuint(weft_vertex_endpoint(network, demand.destination), ==,
                         cases[i].destination);
    }
}

static void test_every_pattern_permutes(void)
{
    g_autoptr(weft_network) network = open_network("torus(4, 4, hosts = 4)");
    for (size_t i = 0; weft_traffic_info(i).name; i++) {
        if (!traffic_pattern_find(weft_traffic_info(i).name)->permute)
            continue;
        g_autoptr(weft_traffic) traffic = open_traffic(network, weft_traffic_info(i).name);
        uint64_t senders = 0, receivers = 0;
        g_assert_cmpuint(traffic->demands.count, ==, 64);
        for (size_t d = 0; d < 64; d++) {
            senders |= 1ULL << weft_vertex_endpoint(network, traffic->demands.items[d].source);
            receivers |=
                1ULL << weft_vertex_endpoint(network, traffic->demands.items[d].destination);
        }
        g_assert_cmphex(senders & receivers, ==, UINT64_MAX);
    }
}

static void test_refusals(void)
{
    const char *cases[][3] = {
        {"mesh(4, 2)", "transpose", "a square grid or a power of four"},
        {"crossbar(6)", "bit-complement", "a grid or a power of two"},
        {"mesh(3, 3)", "shuffle", "a power of two endpoints, and there are 9"},
        {"mesh(2, 2)", "tornado", "no endpoint would send to another"},
        {"mesh(2, 2)", "tornadoe", "tornado"},
        {"mesh(2, 2)", "absent.csv", "absent.csv"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome = WEFT("analyze", cases[i][0], "--traffic", cases[i][1]);
        g_assert_cmpint(outcome.status, ==, 2);
        assert_contains(outcome.err, cases[i][2]);
    }
}

enum {
    NODES = 9
};

/* Against dynamic programming over the sets of receivers taken. */
static void test_longest_matching(void)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct random random = {seed};
        network_builder *builder = builder_create("random", NULL);
        int distance[NODES][NODES], best[1 << NODES] = {0};
        for (uint32_t v = 0; v < NODES; v++) {
            add_vertex(builder, WEFT_NODE);
            for (uint32_t w = 0; w < NODES; w++)
                distance[v][w] = v == w ? 0 : NODES;
        }
        for (uint32_t i = 0; i < NODES + 5; i++) {
            uint32_t from = i < NODES ? i : random_below(&random, NODES);
            uint32_t to = (from + 1 + (i < NODES ? 0 : random_below(&random, NODES - 1))) % NODES;
            add_link(builder, from, to, true);
            distance[from][to] = 1;
        }
        for (int i = 0; i < NODES * NODES * NODES; i++) {
            int via = i / NODES / NODES, s = i / NODES % NODES, t = i % NODES;
            distance[s][t] = MIN(distance[s][t], distance[s][via] + distance[via][t]);
        }
        for (int taken = 1; taken < 1 << NODES; taken++) {
            for (int t = 0, s = __builtin_popcount(taken) - 1; t < NODES; t++) {
                if (taken >> t & 1)
                    best[taken] = MAX(best[taken], best[taken ^ 1 << t] + distance[s][t]);
            }
        }
        g_autoptr(weft_network) network = finish_network(builder);
        g_autoptr(weft_traffic) traffic = open_traffic(network, "longest-matching");
        int total = 0;
        for (size_t i = 0; i < traffic->demands.count; i++)
            total += distance[i][traffic->demands.items[i].destination];
        g_assert_cmpint(total, ==, best[(1 << NODES) - 1]);
    }
}

static void test_matrix_forms(void)
{
    const char *files[] = {
        "source,destination,rate\n0,1,2.5\n0,3,7.5\n2,0,5\n",
        "\xef\xbb\xbfPlan\r\nRate;Source;Destination\r\n2,5;n[0,0];n[0,1]\r\n\r\n7,5;0;3\r\n5;2;0",
        "source,destination,rate\nn[0,0],n[0,1],2.5\n0,3,7\n0,3,0.5\n2,0,5e0\n",
        "0,2.5,0,7.5\n0,0,0,0\n5,0,0,0\n0,0,0,0\n",
        "# rates\nPlan;;;\n0;2,5;0;7,5\n0;0;0;0\n5;0;0;0\n0;0;0;0\n;;;\n",
        ",0,1,2,3\n0,0,2.5,0,7.5\n1,0,0,0,0\n2,5,0,0,0\n3,0,0,0,0\n",
        "source\tn[1,1]\tn[0,1]\tn[0,0]\nn[1,0]\t\t\t5\nn[0,0]\t7.5\t2.5\n",
        "n[0,0],n[0,1],n[1,0],n[1,1]\n0,2.5,0,7.5\n0,0,0,0\n5,0,0,0\n0,0,0,0\n",
    };
    const struct demand expected[] = {{0, 1, 0.25}, {0, 3, 0.75}, {2, 0, 0.5}};
    g_autoptr(weft_network) network = open_network("mesh(2, 2)");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(weft_traffic) traffic = open_traffic(network, scratch_file("m.csv", files[i]));
        g_assert_cmpmem(traffic->demands.items, traffic->demands.count * sizeof *expected, expected,
                        sizeof expected);
        g_assert_cmpfloat(weft_traffic_matrix_peak(traffic), ==, 10);
    }
}

static void test_matrix_mistakes(void)
{
    const char *cases[][2] = {
        {"", ":1:1: there is no traffic"},
        {"source,destination\n0,1\n", "no column 'rate'"},
        {"source,destination,rate\n0,1,-1\n", ":2:5: a rate must be"},
        {"source,destination,rate\n0,1,nan\n", ":2:5: a rate must be"},
        {"source,destination,rate\n0,1,5 Gb/s\n", "with no unit"},
        {"source,destination,rate\n0,1,\"1,500\"\n", "may mark thousands"},
        {"source;destination;rate\n0;1;1.500\n", "may mark thousands"},
        {"source;destination;rate\n0;1;1,5\n1;0;1.25\n", "one decimal mark"},
        {"source,destination,rate\n0,7,1\n", ":2:3: "},
        {"source,destination,rate\n1,1,4\n", "no endpoint sends to another"},
        {"from,to,gbps\n0,1,4\n", "source,destination,rate"},
        {"0,1,4\n", ":1:1: this row has 3 rates for 2 endpoints"},
        {"0,1\n", "1 rows for 2 columns"},
        {"0,1\n0,1\n1,0\n", ":3:1: there are more rows"},
        {"0,1\n1,0,2\n", ":2:5: this row has more than 2"},
        {"0,1\n1\n", ":2:1: a rate must be"},
        {"0,n/a\n1,0\n", ":1:3: a rate must be"},
        {",0,0\n", ":1:4: '0' is named twice"},
    };
    g_autoptr(weft_network) network = open_network("crossbar(2)");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = scratch_file("m.csv", cases[i][0]);
        weft_traffic *traffic;
        assert_fails(weft_traffic_open(network, path, NULL, &traffic, &error), WEFT_INVALID,
                     cases[i][1]);
    }
}

/* Host 2 receives 50 where the busiest sender sends 30, so its link is full at a rate of 60. */
static void test_matrix_rate(void)
{
    const char *path = scratch_file("m.csv", "source,destination,rate\n0,2,30\n1,2,20\n1,1,99\n");
    json_t *result = WEFT_JSON(0, "analyze", "crossbar(3)", "--traffic", path);
    g_assert_cmpfloat_with_epsilon(number_at(result, "throughput.lower_gbps"), 60, 1e-6);
    g_assert_cmpfloat(number_at(result, "throughput.matrix_peak"), ==, 30);
    assert_contains(WEFT("analyze", "crossbar(3)", "--traffic", path).out, "fit 2 times");
    assert_contains(WEFT("analyze", "crossbar(3)", "--traffic", path, "--fail", "0").err,
                    "an endpoint has failed: 1");
}

static void test_counts_are_not_rates(void)
{
    scratch_file("sized.csv", "cycle,source,destination,flits\n0,0,2,4\n");
    scratch_file("plain.csv", "cycle,source,destination\n0,0,2\n");
    scratch_file("edges.txt", "0 1\n0 2\n1 0\n");
    const char *cases[][2] = {{"sized.csv", "in proportion to its flits"},
                              {"plain.csv", "in proportion to its packets"},
                              {"graph:edges.txt", "in proportion to its updates"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(WEFT("analyze", "crossbar(3)", "--traffic", cases[i][0]).out, cases[i][1]);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/traffic/destinations", test_destinations);
    g_test_add_func("/traffic/every-pattern-permutes", test_every_pattern_permutes);
    g_test_add_func("/traffic/refusals", test_refusals);
    g_test_add_func("/traffic/longest-matching", test_longest_matching);
    g_test_add_func("/traffic/matrix-forms", test_matrix_forms);
    g_test_add_func("/traffic/matrix-mistakes", test_matrix_mistakes);
    g_test_add_func("/traffic/matrix-rate", test_matrix_rate);
    g_test_add_func("/traffic/counts", test_counts_are_not_rates);
    return g_test_run();
}
