/* Traces and graphs, from the file to the packets that are offered. */
#include "offers.h"
#include "simulator/engine/run.h"

static const char trace_text[] = "cycle,source,destination,flits\n"
                                 "90000000000000,0,1,2\n"
                                 "7,0,3,5\n"
                                 "7,0,2,1\n"
                                 "0,2,2,3\n"
                                 "3,0,1,1\n";

static void assert_next(struct workload *workload, uint32_t source, struct message expected)
{
    struct message message = next_message(workload, source);
    g_assert_cmpuint(message.created, ==, expected.created);
    g_assert_cmpuint(message.destination, ==, expected.destination);
    g_assert_cmpuint(message.flits, ==, expected.flits);
    g_assert_cmpuint(message.tag, ==, expected.tag);
}

static void test_trace(void)
{
    const char *forms[] = {
        trace_text,
        "\xef\xbb\xbfMy trace\r\n\r\nDst;Flits;Src;Time\r\nn[1];2;n[0];90000000000000\r\n"
        "3;5;0;7,0\r\n# a note\r\n2;1;0;7\r\n2;3;2;0\r\n1;1;0;3\r\n;;;\r\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_auto(scene) s = {"mesh(4)", scratch_file("trace.csv", forms[i])};
        assert_ok(scene_open(&s, &error));
        g_assert_cmpstr(s.warnings, ==, "");
        g_assert_true(s.offer->is_trace);
        g_assert_cmpuint(s.offer->longest, ==, 5);
        g_assert_cmpfloat(weft_traffic_matrix_peak(s.traffic), ==, 9);
        g_autofree struct workload *workload = offer_workload(s.offer, 0.1, 1);
        assert_next(workload, 0, (struct message){3, 1, 1, 4});
        assert_next(workload, 0, (struct message){7, 3, 5, 1});
        assert_next(workload, 0, (struct message){7, 2, 1, 2});
        assert_next(workload, 0, (struct message){90000000000000, 1, 2, 0});
        assert_next(workload, 2, (struct message){0, 2, 3, 3});
        for (uint32_t e = 0; e < 4; e++)
            g_assert_cmpuint(next_message(workload, e).created, ==, NEVER);
    }
}

static void test_trace_runs_across_gaps(void)
{
    g_auto(scene) s = {"mesh(4)", scratch_file("trace.csv", trace_text)};
    assert_ok(scene_open(&s, &error));
    g_autofree struct workload *workload = offer_workload(s.offer, 1, 1);
    g_autoptr(simulator_run) run = NULL;
    assert_ok(run_create(s.simulator, workload, s.offer->longest, 1, &run, &error));
    g_assert_cmpint(run_advance(run, NEVER), ==, RUN_FINISHED);
    g_assert_cmpuint(run->flits_delivered, ==, 12);
    g_assert_cmpuint(run->delivered_to[2], ==, 4);
}

static void test_trace_says_what_it_leaves_out(void)
{
    const char *text = "cycle,source,destination,bytes\n1,0,1,8\n2,0,2,8\n3,3,0,8\n";
    g_auto(scene) s = {"crossbar(4)", scratch_file("trace.csv", text), "1", .flits = 6,
                       .settings.senders = 2};
    assert_ok(scene_open(&s, &error));
    assert_contains(s.warnings, "ignoring 'bytes'");
    assert_contains(s.warnings, "an endpoint has failed: 1");
    assert_contains(s.warnings, "only the first 2 endpoints send: 1");
    g_autofree struct workload *workload = offer_workload(s.offer, 1, 1);
    assert_next(workload, 0, (struct message){2, 2, 6, 1});
    g_assert_cmpuint(next_message(workload, 3).created, ==, NEVER);
}

static void test_bad_traces(void)
{
    const char *cases[][2] = {
        {"cycle,source,destination\n", ":1:1: there are no packets"},
        {"cycle,source\n1,2\n", ":1:1: there is no column 'destination'"},
        {"cycle,source,destination,flit\n1,2,3,4\n", "did you mean 'flits'"},
        {"cycle,source,destination\n-1,0,1\n", ":2:1: cycle must be a whole number"},
        {"cycle,source,destination\n0.5,0,1\n", ":2:1: cycle must be a whole number"},
        {"cycle,source,destination\n100000000000001,0,1\n", ":2:1: cycle must be"},
        {"cycle,source,destination\n1,0,4\n", ":2:5: "},
        {"cycle,source,destination,flits\n1,0,1,0\n", ":2:7: flits must be"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(scene) s = {"crossbar(4)", scratch_file("trace.csv", cases[i][0])};
        assert_fails(scene_open(&s, &error), WEFT_INVALID, cases[i][1]);
    }
    g_auto(scene) s = {"mesh(4)", scratch_file("trace.csv", trace_text), .settings.burst = 2};
    assert_fails(scene_open(&s, &error), WEFT_INVALID, "leave out --burst");
}

/** The name lasts until the next call. */
static const char *graph_of(const char *text)
{
    static char name[4096];
    g_snprintf(name, sizeof name, "graph:%s", scratch_file("graph.txt", text));
    return name;
}

/** A sender's first destinations, a digit each. */
static void assert_sends(const scene *s, uint32_t sender, const char *expected)
{
    g_autofree struct workload *workload = offer_workload(s->offer, 1, 1);
    g_autofree char *sent = g_strdup(expected);
    for (char *digit = sent; *digit; digit++)
        *digit = (char)('0' + next_message(workload, sender).destination);
    g_assert_cmpstr(sent, ==, expected);
}

static void test_graph_is_dealt(void)
{
    const char *graph = graph_of("9 3\n9 11\n9 3\n9 4\n5 5\n1 20\n7 10\n");
    g_auto(scene) all = {"crossbar(10)", graph, .settings = {.self_traffic = true, .senders = 2}};
    assert_ok(scene_open(&all, &error));
    assert_sends(&all, 0, "33503350");
    assert_sends(&all, 1, "140140");
    g_assert_cmpfloat(all.offer->shares[1], ==, 0.75);
    g_assert_cmpfloat(all.offer->shares[2], ==, 0);

    g_auto(scene) remote = {"crossbar(10)", graph, .settings.senders = 2};
    assert_ok(scene_open(&remote, &error));
    assert_sends(&remote, 0, "335335");
    assert_sends(&remote, 1, "4040");

    g_auto(scene) damaged = {"crossbar(10)", graph, "0", .settings.senders = 2};
    assert_ok(scene_open(&damaged, &error));
    assert_contains(damaged.warnings, "their owner has failed: 2");
    assert_sends(&damaged, 1, "335335");
    assert_sends(&damaged, 2, "1414");
}

/* Three senders have one update each for endpoint 1, whose link then limits them to a third. */
static void test_graph_limits_the_load(void)
{
    const char *graph = graph_of("0 1\n0 5\n0 9\n0 13\n");
    g_auto(scene) s = {"crossbar(4)", graph};
    assert_ok(scene_open(&s, &error));
    double load;
    assert_ok(offer_capacity(s.offer, NULL, &load, &(uint32_t){0}, &error));
    g_assert_cmpfloat_with_epsilon(load, 1. / 3, 1e-12);
    json_t *result =
        WEFT_JSON(0, "analyze", "crossbar(4)", "--only", "throughput", "--traffic", graph);
    g_assert_cmpfloat_with_epsilon(number_at(result, "throughput.upper_gbps"), 100. / 3, 1e-6);
}

static void test_graph_of_local_updates(void)
{
    const char *graph = graph_of("7 0\n7 1\n");
    g_auto(scene) s = {"crossbar(2)", graph, .settings.self_traffic = true};
    assert_ok(scene_open(&s, &error));
    assert_sends(&s, 1, "11");
    g_auto(scene) local = {"crossbar(2)", graph};
    assert_fails(scene_open(&local, &error), WEFT_INVALID, "try --self-traffic");
    struct outcome outcome =
        WEFT("analyze", "crossbar(2)", "--only", "throughput", "--traffic", graph);
    assert_contains(outcome.err, "no endpoint sends to another");
}

static void test_graph_forms(void)
{
    const char *cases[][3] = {
        {"# Nodes: 4\n# FromNodeId\tToNodeId\n0\t13\n0\t7\n2\t2\n", "372372", ""},
        {"\xef\xbb\xbf"
         "0 13\r\n\r\n0 7 # a note\r\n2 2",
         "372372", ""},
        {"0 13 0.5\n0 7 2\n2 2 1e3\n", "372372", ""},
        {"% asym\n0,13,-1,1289241911.7\n0,7,2,1289241941\n2,2,1,1289243140\n", "372372", ""},
        {"0 13 {}\n0 7 {'weight': 2}\n2 2 {}\n", "372372", ""},
        {"Source,Target,Type,Id,Weight\n0,13,Directed,0,1\n0,7,,1,1\n2,2,x,2,1\n", "372372", ""},
        {",dst,src\n0,13,0\n1,7,0\n,dst,src\n2,2,9\n", "372372", ""},
        {"\"from\";\"to\"\n\"0\";\"13\"\n\"0\";\"7\"\n\"2\";\"2\"\n", "372372", ""},
        {"0.0 1.3e+01\n0 007\n2 2.00\n", "372372", ""},
        {"0 116374117927631468603\n0 18446744073709551617\n2 4294967302\n", "372372", ""},
        {"FromNodeId ToNodeId\n0 13\n0 7\n2 2\n", "372372", ":1:1: reading this line as a title"},
        {"%%MatrixMarket\n13 13 3\n1 13\n1 7\n2 2\n", "372372",
         ":2:1: reading this line as a count"},
        {"5 3\n1 2\n0 7\n2 2\n", "32723272", ""},
        {"from,to\nann,bob\n\"cy, jr\",ann\nbob,dee\n", "103103", ""},
        {"node1 node2\nnode2 node3\n", "1212", ""},
        {"5 9\n9 hub\n", "1212", ":2:3: this is not a number"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(scene) s = {"crossbar(10)", graph_of(cases[i][0]),
                           .settings = {.self_traffic = true, .senders = 1}};
        g_test_message("%s", cases[i][0]);
        assert_ok(scene_open(&s, &error));
        assert_sends(&s, 0, cases[i][1]);
        assert_contains(s.warnings, cases[i][2]);
        g_assert_cmpint(!*s.warnings, ==, !*cases[i][2]);
    }
}

static void test_bad_graphs(void)
{
    const char *cases[][2] = {
        {"# nothing\n", ":1:1: there are no edges"},
        {"0 1\n2\n", ":2:1: expected the two ends"},
        {",1\n2,3\n", ":1:1: expected the two ends"},
        {"0 1\n2 3 4\n", ":2:1: this line has 3 columns"},
        {"0 1 2 3 4\n1 0 2 3 4\n", ":1:1: expected the two ends"},
        {"p sp 2 1\na 1 2 5\n", ":1:1: expected the two ends"},
        {"0 1\n2 -3\n", ":2:3: a vertex is a name, or a whole number"},
        {"0 1\n2 1.000\n", ":2:3: a vertex is a name, or a whole number"},
        {"\"from\" \"to\"\n\"1\" 0 1\n", ":2:7: this line has more columns than the header"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(scene) s = {"crossbar(4)", graph_of(cases[i][0])};
        assert_fails(scene_open(&s, &error), WEFT_INVALID, cases[i][1]);
    }
}

/* Rates count flits, so endpoint 0 sends 1 + 3 of them to 1 for every 4 to 2, and endpoint 1 half
 * as many as that in all. An empty cell is a packet of the usual length. */
static void test_matrix_sizes(void)
{
    const char *path = scratch_file("sized.csv", "source,destination,flits,rate,class\n"
                                                 "0,1,1,1,a\n0,1,5,3,b\n0,2,,4,c\n1,2,9,4,d\n");
    const double expected[2][10] = {{[1] = 0.05, [5] = 0.15, [2] = 0.2}, {[9] = 0.2}};
    for (unsigned burst = 0; burst <= 3; burst += 3) {
        g_auto(scene) s = {"crossbar(3)", path, .flits = 2, .settings.burst = burst};
        assert_ok(scene_open(&s, &error));
        assert_contains(s.warnings, "ignoring 'class'");
        g_assert_cmpuint(s.offer->longest, ==, 9);
        double bound;
        assert_ok(offer_capacity(s.offer, NULL, &bound, &(uint32_t){0}, &error));
        g_assert_cmpfloat_with_epsilon(bound, 1, 1e-12);
        g_autofree struct workload *workload = offer_workload(s.offer, 0.4, 1);
        for (uint32_t source = 0; source < 2; source++) {
            double rates[10] = {0};
            for (struct message message; workload->take(workload, source, 999999, &message);) {
                g_assert_cmpuint(message.destination, ==,
                                 message.flits % 4 == 1 && !source ? 1 : 2);
                rates[message.flits] += message.flits / 1e6;
            }
            for (size_t flits = 0; flits < G_N_ELEMENTS(rates); flits++)
                g_assert_cmpfloat_with_epsilon(rates[flits], expected[source][flits], 0.007);
        }
    }
    g_auto(scene) bad = {"crossbar(3)",
                         scratch_file("bad.csv", "source,destination,rate,flits\n0,1,1,0\n")};
    assert_fails(scene_open(&bad, &error), WEFT_INVALID, "bad.csv:2:7");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/trace/order", test_trace);
    g_test_add_func("/trace/runs-across-gaps", test_trace_runs_across_gaps);
    g_test_add_func("/trace/says-what-it-leaves-out", test_trace_says_what_it_leaves_out);
    g_test_add_func("/trace/refusals", test_bad_traces);
    g_test_add_func("/graph/is-dealt", test_graph_is_dealt);
    g_test_add_func("/graph/limits-the-load", test_graph_limits_the_load);
    g_test_add_func("/graph/local-updates", test_graph_of_local_updates);
    g_test_add_func("/graph/forms", test_graph_forms);
    g_test_add_func("/graph/refusals", test_bad_graphs);
    g_test_add_func("/traffic-files/matrix-sizes", test_matrix_sizes);
    return g_test_run();
}
