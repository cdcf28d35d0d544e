/* Matrices, adjacency lists, METIS, ns-3 and node-link files; ports and roles; and the files that
 * are no edge lists. */
#include "graph_text.h"

static void assert_refused_as(const char *format, const char *text, const char *part)
{
    weft_open_options options = WEFT_OPEN_OPTIONS_INIT;
    options.format = format;
    weft_network *network;
    assert_fails(weft_network_open(scratch_file("a", text), &options, &network, &error),
                 WEFT_INVALID, part);
}

#define NODE_LINK(flags, nodes, key, links)                                                        \
    replaced("{" flags "'nodes': [" nodes "],\n'" key "': [" links "]}", "'", "\"")
#define A_AND_B "{'id': 'a'}, {'id': 'b'}"
#define BOTH_WAYS "{'source': 'a', 'target': 'b'}, {'source': 'b', 'target': 'a'}"

static void test_node_link(void)
{
    assert_read("a.json", NODE_LINK("", A_AND_B, "links", BOTH_WAYS), "a b | a-b a-b", NULL);
    assert_read("a", NODE_LINK("'multigraph': false, ", A_AND_B, "edges", BOTH_WAYS), "a b | a-b",
                NULL);
    assert_read("a",
                NODE_LINK("'directed': true, 'multigraph': false, ", A_AND_B, "edges", BOTH_WAYS),
                "a b | a>b b>a", NULL);
    assert_read("a.json",
                NODE_LINK("", "{'id': [0, 1], 'role': 'leaf'}, {'id': 7, 'role': 'host'}", "edges",
                          "{'source': 7, 'target': [0, 1], 'gbps': 2.5, 'to_port': 4}"),
                "*(0, 1) +7 | (0, 1):4-7:1@2.5", NULL);
    assert_read(
        "a.json",
        NODE_LINK("", "{'name': 'a'}, {'name': 'b'}", "links", "{'source': 1, 'target': 0}"),
        "a b | a-b", NULL);
    assert_refused("a.json",
                   NODE_LINK("", "{'id': 5}, {'id': 6}", "links", "{'source': 0, 'target': 1}"),
                   "a.json:2:11: no node has the id 0");
    assert_refused("a.json", NODE_LINK("", "{'id': 5}, {'id': 5}", "links", ""), "already a node");
    assert_refused("a.json", NODE_LINK("", A_AND_B, "adjacency", ""), "either \"links\" or");
}

#define MARKET "%%MatrixMarket matrix "

static void test_matrix_market(void)
{
    assert_read("a.mtx", MARKET "coordinate pattern general\n% c\n4 4 3\n1 2\n2 1\n3 2\n",
                "1 2 3 4 | 1-2 3>2", "6:1: '3' leads to '2', but not");
    assert_read("a", MARKET "coordinate real symmetric\n3 3 4\n2 1 2.5e+00\n1 2 1\n3 1 0\n3 2 -1\n",
                "1 2 3 | 1-2 2-3", "3:5: reading each entry");
    assert_read("a", MARKET "array integer general\n2 2\n0\n1\n0\n0\n", "1 2 | 2>1", "one-way");
    assert_read("a", MARKET "array real symmetric\n3 3\n0\n0\n1\n0\n1\n0\n", "1 2 3 | 1-3 2-3",
                NULL);
    assert_read("a", MARKET "array real skew-symmetric\n3 3\n1\n0\n1\n", "1 2 3 | 1-2 2-3", NULL);
    assert_refused("a", MARKET "coordinate pattern general\n2 3 1\n1 3\n", "2 rows and 3 columns");
    assert_refused("a", MARKET "coordinate pattern general\n2 2 2\n1 2\n", "cut short");
    assert_refused("a", MARKET "coordinate pattern general\n2 2 1\n1 2\n2 1\n",
                   "4:1: this line comes");
    assert_refused("a", MARKET "coordinate pattern general\n2 2 1\n0 1\n", "3:1: expected a row");
    assert_refused("a.edges", MARKET "coordinate pattern general\n2 2 1\n1 2\n",
                   "--from matrix-market");
}

static void test_matrix(void)
{
    const char *const named[] = {
        ",c,b,a\nc,0,1,0\nb,1,0,1\na,0,1,0\n",
        "id;c;b;a\nc;0;1;0\nb;1;0;1\na;0;1,0;0\n",
        "\tc\tb\ta\nc\t0\t1\t0\nb\t1\t0\t1\na\t0\t1\t0\n",
        "\"c\" \"b\" \"a\"\n\"c\" 0 1 0\n\"b\" 1 0 1\n\"a\" 0 1 0\n",
        "c,b,a\n0,1,0\n1,0,1\n0,1,0\n",
        "# rows\nc 0 1 0\nb 1 0 1\n\na 0 1.0 0",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        assert_read("a.csv", named[i], "c b a | c-b b-a", NULL);
        assert_read("a.txt", named[i], "c b a | c-b b-a", NULL);
    }
    assert_read("a.csv", ",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", "0 1 2 | 0-1 1-2", NULL);
    assert_read("a", "0 1 0\n0 0 1\n1 0 0\n", "0 1 2 | 0>1 1>2 2>0", "one-way");
    assert_read_as("matrix", "a", "0 5\n5 0\n", "0 1 | 0-1", "1:3: reading each entry");
    assert_read("a", "0 1 2\n1 2 3\n2 0 1\n", "0 1 2 | 0-1 0-2 1-2", "third column");
    assert_refused("a", "0 1 2 3\n1 0 2 3\n2 0 1 3\n3 0 1 2\n", "--from adjacency, matrix");
    assert_refused_as("matrix", "0 1 0 1\n1 0 1 0\n0 1 0 1\n", "not square");
    assert_refused_as("matrix", "0 1 0\n1 0 1\n0 1\n", "3:1: this row has 2 cells");
    assert_read_as("matrix", "a", ",a,b\nb,1,0\na,0,0\n", "a b | b>a", "one-way");
    assert_refused_as("matrix", ",a,b\nb,0,1\nb,1,0\n", "3:1: 'b' has a row already");
    assert_refused("a.csv", "0,1,0,1\n1,0,?,0\n0,1,0,1\n1,0,1,0\n", "2:5: expected a number");
    assert_refused("a.csv", "1,1,0\n1,1,1\n0,1,1\n", "--from matrix");
}

static void test_adjacency(void)
{
    const char *star = "1 2 3 4 | 1-2 1-3 1-4";
    assert_read("a.adjlist", "1 2 3\n2\n4 1\n3\n", star, NULL);
    assert_read("a", "#w.py\n# GMT Mon\n# \n1 2 3 4\n2\n3\n4\n", star, NULL);
    assert_read("a", "\n1: 2 3 4\n2: 1\n3 : 1;\n4:1\n", star, NULL);
    assert_read("a.adjlist", "1,2,3,4\n2, 1\n3,1\n4,1\n", star, NULL);
    assert_read("a", "4 3\n1 2 3\n0\n0\n0\n", "0 1 2 3 | 0-1 0-2 0-3", NULL);
    assert_read("a.adjlist", "a b c\nb a\n", "a b c | a-b a>c", "1:5: 'a' leads to 'c'");
    assert_read("a.adjlist", "(0, 0) (0, 1)\n(0, 1)\n", "(0, 0) (0, 1) | (0, 0)-(0, 1)", NULL);
    assert_refused("a", "1: 2\n2: 1\n\n1: 2\n2: 1\n", "4:1: '1' has a line already");
    assert_refused("a.adjlist", "a 1\nb {}\n", "2:3: expected a vertex");
    assert_refused("a.adjlist", "4 3\n1 2 3\n0\n0\n1\n", "does not list");
}

static void test_metis(void)
{
    const char *path = "1 2 3 | 1-2 2-3", *ring = "4 4\n2 4\n1 3\n2 4\n1 3\n";
    assert_read("a.graph", "% c\n4 2\n2\n% d\n1 4\n\n2\n\n", "1 2 3 4 | 1-2 2-4", NULL);
    assert_read("a", "3 2 1\n2 9\n1 9 3 8\n2 8\n", path, "ignoring the weights");
    assert_read("a", "3 2 010 2\n3 3 2\n3 3 1 3\n1 1 2\n", path, "ignoring the weights");
    assert_read("a", "3 2 111\n1 3 2 9\n1 3 1 9 3 8\n1 3 2 8\n", path, "ignoring the weights");
    assert_read("a.graph", ring, "1 2 3 4 | 1-2 1-4 2-3 3-4", NULL);
    assert_refused("a.txt", ring, "give --from metis or --from edges");
    assert_read("a", "3 3\n2 3\n1 3\n1 2\n", "1 2 3 | 1-2 1-3 2-3", NULL);
    assert_read("a.graph", "1 2\n2 3\n", path, NULL);
    assert_refused("a.metis", "3 2\n2\n1 3\n1\n", "3:3: vertex 3 does not list 2");
    assert_refused("a.metis", "3 3\n2\n1 3\n2\n", "but the file has 4");
    assert_refused("a.metis", "3 2\n2\n1 4\n2\n", "3:3: expected a neighbour");
    assert_refused("a.metis", "3 2\n2\n1 3\n", "cut short");
}

static void test_ns3(void)
{
    const char *text = "3 1 2\n0\n0 1 25Gbps 0.001ms 0\n0 2 400000Mb/s 500ns 0\n";
    assert_read("a.txt", text, "*0 +1 +2 | 0-1@25 0-2@400", NULL);
    g_autoptr(weft_network) network = open_network(scratch_file("a.txt", text));
    g_assert_cmpfloat_with_epsilon(network->cables[network->channels[0].cable].latency_ns, 1000,
                                   1e-9);
    g_assert_cmpfloat(network->cables[network->channels[1].cable].latency_ns, ==, 500);
    assert_read("a", "4 2 1 1 2 H100\n2\n3\n0 2 2880Gbps 25ns 0\n1 3 400Gbps 1us 0.1\n",
                "+0 +1 *2 *3 | 0-2@2880 1-3@400", "ignoring error rates");
    assert_read("a", replaced(text, "3 1 2", "3 1 1"), "*0 +1 +2 | 0-1@25",
                "4:1: ignoring the lines");
    assert_read_as("ns3", "a", "2 0 1\n\n0 1 1000000000 0.001 0\n", "+0 +1 | 0-1@1", NULL);
    assert_refused("a", replaced(text, "3 1 2", "3 1 3"), "it has 2 of its 3 links");
    assert_refused("a", replaced(text, "3 1 2", "3 2 2"), "2 switches, and no more");
    assert_refused("a", replaced(text, "0 2 4", "0 3 4"), "4:3: expected the number of a node");
}

static void test_dot_ports(void)
{
    assert_read("a.dot", "graph { a:7 -- b:3:n; b:sw -- c:e }", "a b c | a:7-b:3 b:4-c:1", NULL);
    assert_read("a.dot", "graph { a:swp10 -- b:1; b:2 -- a:\"swp9\"; b:1 -- a:swp10 }",
                "a b | a:1-b:2 a:2-b:1", "listed already");
    assert_read("a.dot", "digraph { a:2 -> b:5 [dir=back] }", "a b | b:5>a:2", NULL);
    assert_read("a.dot", "graph { a [shape=record]; a:f -- b; a:f -- c }", "a b c | a-b a-c",
                "ignoring all ports");
    assert_refused("a.dot", "graph { a:swp1 -- b; a:swp1 -- c }", "a.swp1 (port 1) already has");
}

static void test_diff_by_label(void)
{
    const char *plan = "graph { a:swp1 -- b:eth0; a:swp2 -- c:eth0; a:swp3 -- d:eth0 }";
    const struct {
        const char *found;
        size_t missing, miscabled;
    } cases[] = {
        {"graph { d:eth0 -- a:swp3; a:swp2 -- c:eth0; b:eth0 -- a:swp1 }", 0, 0},
        {"graph { a:swp2 -- b:eth0; a:swp1 -- c:eth0; a:swp3 -- d:eth0 }", 0, 2},
        {"graph { b; a:swp2 -- c:eth0; a:swp3 -- d:eth0 }", 1, 0},
        {"graph { a:swp1 -- b:eth1; a:swp2 -- c:eth0; a:swp9 -- d:eth0 }", 0, 2},
        {"graph { a:1 -- b:1; a:2 -- c:1; a:3 -- d:1 }", 0, 0},
    };
    scratch_file("plan.dot", plan);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        scratch_file("found.dot", cases[i].found);
        json_t *result =
            WEFT_JSON(cases[i].missing || cases[i].miscabled, "diff", "plan.dot", "found.dot");
        g_assert_cmpuint(json_array_size(json_object_get(result, "missing")), ==, cases[i].missing);
        g_assert_cmpuint(json_array_size(json_object_get(result, "miscabled")), ==,
                         cases[i].miscabled);
    }
}

static void test_roles(void)
{
    assert_read("a.dot", "graph { s [function=\"oob-switch\"]; a [function=Host]; a -- s -- b }",
                "*s +a b | s-b s-a", NULL);
    assert_read("a.dot",
                "graph { s [role=core, type=host]; a [role=server]; b [role=tor, kind=Host] }",
                "*s +a +b |", NULL);
    assert_read("a.gml", "graph [ node [ id 0 type \"router\" ] node [ id 1 type \"host\" ] ]",
                "*0 +1 |", NULL);
    assert_read("a.dot", "graph { a [type=leaf]; b [type=spine] }", "*a *b |", NULL);
    assert_read("a.dot", "graph { s [role=leaf]; a -- s -- b -- c }", "*s +a b c | s-b s-a b-c",
                NULL);
    assert_read("a.dot", "graph { s [type=switch]; a [type=host]; b [type=pdu]; c [type=pdu] }",
                "*s +a b c |", "'pdu' is not");
    assert_read("a.dot", "graph { a [type=Router]; b [type=Router] }", "a b |", NULL);
    assert_read(
        "a.gml",
        "graph [ node [ id 0 Internal 1 type \"Core\" ] node [ id 1 Internal 1 type \"Edge\" ] ]",
        "0 1 |", NULL);
    assert_read("a.csv", "from,from_type,to,to_type\na,Compute node,s,ToR\n", "+a *s | a-s", NULL);
    assert_read("a.csv", "from,to,to_function\na,s,leaf\n", "+a *s | a-s", NULL);
    assert_read("a.csv", "from,from_type,to,to_type\na,router,b,Router\n", "a b | a-b", NULL);
    assert_read("a.csv", "from,to,to_kind\na,s,leaf\n", "a *s | a-s", NULL);
    assert_read("a.dot", "graph { a [type=Server]; b [type=\"Core PoP\"]; c [type=City] }",
                "a b c |", NULL);
}

static void test_spellings(void)
{
    assert_read("a.csv", "from,to\n1,3\n3E+00,2\n\uff13,4\n", "1 2 3 4 | 1-3 2-3 3-4", NULL);
    assert_read("a.edges", "a e\u0301\nb \u00e9\n", "a b e\u0301 | a-e\u0301 b-e\u0301", NULL);
    assert_refused("a.csv", "from,to\n1,2\nNaN,2\n", "3:1: from is empty");
    assert_refused("a.csv", ",a,b,c\na,0,2,x\nb,2,0,2\nc,2,2,0\n", "a.csv:2:7:");
    assert_read("a.csv", "from,to\n3e5,300000\n", "3e5 300000 | 3e5-300000", NULL);
    assert_read("a.csv", "from,to\ns.,s\n", "s s. | s-s.", "'s.' and 's' differ only");
    assert_read("a.csv", "from,to\n3,3.0\n", "3 3.0 | 3-3.0", "'3' and '3.0' differ only");
}

static void test_dialects(void)
{
    assert_read("a.gml",
                "graph [ directed 0 node [ id 0 ] node [ id 1 ] edge [ source 1 target 0 from_port "
                "7 to_port 2 ] ]",
                "0 1 | 0:2-1:7", NULL);
    assert_read("a.gml",
                "graph [\n  # one\n node [ id 0 label \"#1.\" ] # two\n node [ id 1 x -.5 ]\n"
                " edge [ source 0 target 1 delay 1.E-06 gbps 25. ] ]",
                "#1. 1 | #1.-1@25", NULL);
    assert_read("a.graphml",
                "<graphml><key id='g' for='edge' attr.name='gbps' attr.type='integer'/>"
                "<graph edgedefault='undirected'><node id='a'/><node id='b'/>"
                "<edge source='a' target='b'><data key='g'>25</data></edge></graph></graphml>",
                "a b | a-b@25", NULL);
    assert_read("a", "a,X b,Y 2.5\nb,Y c,Z 2\n", "a,X b,Y c,Z | a,X-b,Y b,Y-c,Z", "third column");
    assert_refused("a.edges", "Le Mans,Nice,fast\n", "expected the two ends");
    assert_read("a", "a,X b\nb c\n", "a,X b c | a,X-b b-c", NULL);
}

static void test_not_edge_lists(void)
{
    const char *settings = "Nodes 16\nTiers 2\nPodsize 16\n\nTier 0\n";
    assert_refused("a.topo", settings, "looks like a file of settings");
    assert_refused("a", "topology mesh\nrouting dor\n", "looks like a file of settings");
    assert_refused("a", "width: 4\nheight: 4\n", "settings");
    assert_refused("a", "k = 4;\nn = 2;\n", "settings");
    assert_refused("a", "|V|=3\nToRs=set(0,1)\n\n0 2\n1 2\n",
                   "2:1: this line looks like a list of roles");
    assert_refused("a.edges", "switches 2\n0 2\n1 2\n", "list of roles");
    assert_refused("a", "s switch\nt switch\ns t\n", "lines that give roles");
    assert_refused("a", "l leaf\ns spine\nl s\n", "lines that give roles");
    assert_refused("a", "switch 2\n0 2\n1 2\n", "lines that give roles");
    assert_refused("a", "k 4\nn 4\n", "settings");
    assert_read("a", "a switch\nb switch\n", "a b switch | a-switch b-switch", NULL);
    assert_refused("a", "h host\ns switch\nh s\n", "lines that give roles");
    assert_read("a", "host switch\nswitch router\n",
                "host router switch | host-switch router-switch", NULL);
    assert_read("a", "a 1\nb 1\nb 2\n", "1 2 a b | 1-a 1-b 2-b", NULL);
    assert_read("a", "a s\nb s\nc t\nd t\n", "a b c d s t | a-s b-s c-t d-t", NULL);
    assert_read_as("edges", "a", "a 1\nb 2\n", "1 2 a b | 1-a 2-b", "no other line");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/graph-readers/node-link", test_node_link);
    g_test_add_func("/graph-readers/matrix-market", test_matrix_market);
    g_test_add_func("/graph-readers/matrix", test_matrix);
    g_test_add_func("/graph-readers/adjacency", test_adjacency);
    g_test_add_func("/graph-readers/metis", test_metis);
    g_test_add_func("/graph-readers/ns3", test_ns3);
    g_test_add_func("/graph-readers/dot-ports", test_dot_ports);
    g_test_add_func("/graph-readers/diff-by-label", test_diff_by_label);
    g_test_add_func("/graph-readers/roles", test_roles);
    g_test_add_func("/graph-readers/spellings", test_spellings);
    g_test_add_func("/graph-readers/dialects", test_dialects);
    g_test_add_func("/graph-readers/not-edge-lists", test_not_edge_lists);
    return g_test_run();
}
