/* Reading edge lists, GraphML, GML, DOT, cable lists and BookSim's files. */
#include "graph_text.h"

static void test_edges_as_saved(void)
{
    const char *const texts[] = {
        "10 2\n2 9\n",
        "\xef\xbb\xbf# links\r\n\r\n  10\t2  \r\n% more\r\n2   9 # last",
        "Source;Target\n10;2\n;\n2;9\n",
        "from,to\n10, 2\n\"2\",\"9\"\n",
        "10 2 {}\n02 9 {}\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_read("links.txt", texts[i], "2 9 10 | 2-10 2-9", NULL);
    assert_read("a.csv", "10,2\n2,9\n", "2 9 10 | 2-10 2-9", NULL);
    assert_read("a.edges", "0,10 0,2\n0,2 1,0\n", "0,2 0,10 1,0 | 0,2-0,10 0,2-1,0", NULL);
    assert_read("a.edges", "Le Mans,Nice\nNice,Pau\n", "Le Mans Nice Pau | Le Mans-Nice Nice-Pau",
                NULL);
    assert_read("a.edges", "hub core\nhub 1\n1 2\n", "1 2 core hub | 1-hub 1-2 core-hub",
                "2:1: reading this line as a link");
}

static void test_edges_by_rule(void)
{
    const char *path = "0 1 2 | 0-1 1-2";
    assert_read("a.edges", "0 1 2.5\n1 2 7\n", path, "a.edges:1:5: ignoring the third column");
    assert_read("a.edges", "3\n0 1\n1 2\n", path, "1:1: reading this line as a count");
    assert_read("a.edges", "3 2\n0 1\n1 2\n", path, "1:1: reading this line as a count");
    assert_read("a.edges", "%%Matrix\n3 3 2\n0 1\n1 2\n", path,
                "2:1: reading this line as a count");
    assert_read("a.edges", "3 2\n0 1\n1 4\n", "0 1 2 3 4 | 0-1 1-4 2-3", NULL);
    assert_read("a.edges", "My graph\n0 1\n1 2\n", path, "1:1: reading this line as a title");
    assert_read("a.edges", "0 1\n1 0\n1 2\n2 1\n", path, "2:1: every link is listed in both");
    assert_read("a.edges", "0 1\n1 2\n1 0\n", "0 1 2 | 0-1 0-1 1-2", "3:1: these two vertices");
    assert_read("a.edges", "0 1\n1 1\n", "0 1 | 0-1 1-1", "2:1: '1' is joined to itself");
    assert_refused("a.edges", "0 1\n2\n", "a.edges:2:1: expected the two ends");
    assert_refused("a.edges", "0 1 2\n1 2\n", "a.edges:2:1: this line has 2 columns");
    assert_refused("a.edges", "0 1 2 3\n", "a.edges:1:7: expected the two ends");
    assert_refused("a.edges", "# none\n", "lists no vertex");
}

static void test_links_like_headers(void)
{
    const char *path = "node1 node2 node3 | node1-node2 node2-node3";
    const char *const names[] = {"a.csv", "a.txt", "a.edges"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_read(names[i], "node1,node2\nnode2,node3\n", path, NULL);
        assert_read(names[i], "from,to\nnode1,node2\nnode2,node3\n", path, NULL);
        assert_read(names[i], "node1,node2\na,b\nb,c\n", "a b c | a-b b-c", NULL);
        assert_read(names[i], "host1,switch1\nhost2,switch1\nhost3,switch1\n",
                    "host1 host2 host3 switch1 | host1-switch1 host2-switch1 host3-switch1", NULL);
    }
    assert_read("a.csv", "from,to\nsrc,dst\nFrom,To\n", "dst src | dst-src", NULL);
    assert_read("a.csv", "a,b\nb,c\n", "a b c | a-b b-c", NULL);
    assert_read("a.edges", "(0, 0) (0, 1) {}\n", "(0, 0) (0, 1) | (0, 0)-(0, 1)", NULL);
    assert_refused("a.edges", "0 -> 1\n1 -> 2\n", "a.edges:1:6: expected the two ends");
}

static void test_edges_with_awkward_names(void)
{
    const char *expected = "01 1 1,2 a;b a|b x | 01-1 1-1,2 1,2-x a;b-x a;b-a|b";
    const char *text = "\"01\" 1\n1 \"1,2\"\nx \"1,2\"\nx \"a;b\"\n\"a;b\" \"a|b\"\n";
    assert_read("a.edges", text, expected, NULL);
    assert_read("b.edges", WEFT("export", "a.edges", "--format", "edges").out, expected, NULL);
}

#define GRAPHML(direction, body)                                                                   \
    "<graphml xmlns='http://graphml.graphdrawing.org/xmlns'>\n"                                    \
    "<key id='l' for='node' attr.name='label' attr.type='string'/>"                                \
    "<key id='g' for='edge' attr.name='gbps' attr.type='int'/>\n"                                  \
    "<graph edgedefault='" direction "'>\n" body "</graph></graphml>\n"

static void test_graphml(void)
{
    assert_read("a.xml",
                GRAPHML("undirected", "<node id='a&amp;b'/><node id='1'><data key='l'>x</data>"
                                      "</node><node id='2'><data key='l'>x</data></node>"
                                      "<edge source='1' target='a&amp;b'><data key='g'>25</data>"
                                      "</edge><edge source='1' target='a&amp;b'/>"
                                      "<edge source='2' target='1' directed='true'/>"),
                "a&b x 1 x 2 | a&b-x 1@25 a&b-x 1 x 2>x 1", NULL);
    assert_read("a.graphml",
                GRAPHML("directed", "<node id='a'/><node id='b'/><edge source='b' target='a'/>"
                                    "<edge source='b' target='b'/>"),
                "a b | b>a b>b", "joined to itself");
    assert_refused("a.graphml",
                   GRAPHML("directed", "<node id='a'/>\n <edge source='a' target='b'/>"),
                   "a.graphml:5:2: no node has the id 'b'");
    assert_refused("a.graphml", GRAPHML("directed", "<node id='a'/><node id='a'/>"),
                   "a.graphml:4:15: there is already");
    assert_refused("a.graphml", GRAPHML("directed", "<node id='a'><graph/></node>"), "nested");
    assert_refused("a.graphml", GRAPHML("directed", "<hyperedge/>"), "4:1: a link has two ends");
    assert_refused("a.graphml", GRAPHML("directed", "<node id='a'>\n"), "a.graphml:5:1: ");
}

#define DRAWN(element)                                                                             \
    "<data key='y' xmlns:y='http://www.yworks.com/xml/graphml'>" element "</data>"

static void test_yed(void)
{
    assert_read(
        "a.graphml",
        "<graphml><key id='y' for='node' yfiles.type='nodegraphics'/><graph edgedefault='directed'>"
        "<node id='n0'>" DRAWN(
            "<y:NodeLabel>core<y:LabelModel/> </y:NodeLabel>") "</node>"
                                                               "<node id='n1'>" DRAWN(
                                                                   "<y:NodeLabel/>") "</node>"
                                                                                     "<edge "
                                                                                     "source='n0' "
                                                                                     "target='n1'"
                                                                                     ">" DRAWN(
                                                                                         "<y:"
                                                                                         "Arrows "
                                                                                         "source='"
                                                                                         "none' "
                                                                                         "target='"
                                                                                         "none'/>") "</edge>"
                                                                                                    "<edge source='n1' target='n0'>" DRAWN(
                                                                                                        "<y:Arrows source='none' target='standard'/>") "</edge>"
                                                                                                                                                       "</graph></graphml>",
        "core n1 | core-n1 n1>core", NULL);
}

static void test_gml(void)
{
    assert_read("a.txt",
                "\xef\xbb\xbfgraph [\n node [ id 7 label \"Z&#252;rich &amp; Zug\" ]\n"
                " node [ id 3 ]\n edge [ source 3 target 7 ]\n edge [ source 3 target 7 ]\n]\n",
                "Z\u00fcrich & Zug 3 | Z\u00fcrich & Zug-3 Z\u00fcrich & Zug-3", NULL);
    assert_read("a.gml",
                "graph [ directed 1 node [ id 0 label 5 ] node [ id 1 label 5 ]\n"
                "edge [ source 1 target 0 ] ]",
                "5 0 5 1 | 5 1>5 0", NULL);
    assert_refused("a.gml", "graph [\n node [ id 0 ]\n edge [ source 0 target 4 ]\n]\n",
                   "a.gml:3:2: ");
    assert_refused("a.gml", "graph [\n node [ id 0 ] ]\n]\n", "a.gml:3:1: ");
}

static void test_dot(void)
{
    assert_read("a.txt", "\xef\xbb\xbf// ring\r\nGraph { 10 -- 2 -- {9 3} }",
                "2 3 9 10 | 2-10 2-9 2-3", NULL);
    assert_read("a.gv",
                "digraph { s [kind=switch]; edge [gbps=25]; s -> a; b -> s [dir=both]; "
                "a -> b [dir=back] }",
                "*s a b | s>a@25 s-b@25 b>a@25", NULL);
    assert_read("a.dot", "graph { a [Kind=switch]; a -- b [Gbps=10]; a -- c [gbps=25] }",
                "*a b c | a-b@10 a-c@25", NULL);
    assert_read("a.dot",
                "graph { a -- b [bandwidth=\"10 Gb/s\"]; a -- c [speed=HDR]; "
                "a -- d [capacity=\"25G\"]; a -- e [speed=\"1G\", gbps=2] }",
                "a b c d e | a-b@10 a-c@200 a-d@25 a-e@2", NULL);
    assert_read("a.dot", "graph { a -- b [speed=fast] }", "a b | a-b",
                "ignoring the attribute 'speed'");
    assert_read("a.dot", "graph { a -- b [bandwidth=10] }", "a b | a-b",
                "ignoring the attribute 'bandwidth'");
    assert_refused("a.dot", "graph {\n a -- b\n c -> d }\n", "a.dot:3:2: syntax error");
    assert_refused("a.dot", "graph { a } graph { b }", "more than one graph");
    assert_refused("a.dot", "// nothing", "no graph");
    assert_refused("a.dot", "graph { a -- b [gbps=fast] }", "from 'a' to 'b': the speed must be");
}

static void test_cables(void)
{
    assert_read("a.txt",
                "Rack 4\n\nSource Device;Source Port;Destination;Dest Port;Speed;Source Type;"
                "Dest Type;Length (m);Colour\n"
                "h10;1;s;3;25G;Server;Switch;2,5;red\nh9;1;s;7;HDR;host;;3 m;\n"
                "h9;2;s;1;2.5 GB/s;;;10ft;\n",
                "+h9 +h10 *s | h9:1-s:7@200 h9:2-s:1@20 h10:1-s:3@25",
                "3:1: ignoring the columns 'Colour'");
    assert_read("a.csv", "from,from_port,to,to_port\na,1,b,2\nb,2,a,1\n", "a b | a:1-b:2",
                "3:1: this cable is listed already");
    assert_read("a.csv", "from,from_port,to,to_port\na,eth10,b,4\na,eth9,b,\n",
                "a b | a:1-b:5 a:2-b:4", "not a number");
    assert_read("a.csv",
                "Source,Target,Type,Id,Label,Weight\n0,1,Directed,0,,1\n1,2,Undirected,1,x,1\n",
                "0 1 2 | 0>1 1-2", "ignoring the columns 'Id', 'Weight'");
    assert_read("a.csv", "from,to,type\na,b,DAC\n", "a b | a-b", "2:1: ignoring the column 'type'");
    assert_read("a.csv", "from,to\na,S\nb,s\n", "S a b s | S-a b-s",
                "3:1: 'S' and 's' differ only");
    assert_read("a.csv", "from,to\na,s\nb,s\u00a0\n", "a b s | a-s b-s", NULL);
    assert_read("a.csv", "from,to\na:1,b:1\n", "a:1 b:1 | a:1:1-b:1:1", "as whole names");
    assert_read("a.csv", "from,to,speed\na,b,40\n", "a b | a-b@40", "no unit");
    assert_refused("a.csv", "from,from_port,to,to_port\na,1,b,1\na,1,c,1\n",
                   "a.csv:3:1: port 1 of a already has");
    assert_refused("a.csv", "from,to,gbps\na,b,fast\n", "a.csv:2:5: gbps must be");
    assert_refused("a.csv", "from;to;gbps\na;b;1.600\n", "a.csv:2:5: the point");
    assert_refused("a.csv", "from;to;gbps\na;b;1,600\n", "a.csv:2:5: the comma");
    assert_refused("a.csv", "from,to,to_kind\na,b,host\nc,b,switch\n", "3:5: 'b' has another kind");
    assert_refused("a.csv", "from,to\na,b\nc,\n", "to is empty");
    assert_refused("a.csv", "left,right\na,b\n", "there is no column 'from'");
}

static void test_booksim(void)
{
    assert_read("a.txt", "router 1 router 0 node 0\n\nRouter 0\trouter 1\nnode 1 router 0 # last\n",
                "+node[0] +node[1] *router[0] *router[1] | node[0]:1-router[1]:1 "
                "node[1]:1-router[0]:1 router[0]:2-router[1]:2",
                NULL);
    g_autoptr(weft_network) network =
        open_network(scratch_file("a.anynet", "router 0 node 0 router 1 15\nrouter 1 node 1\n"));
    g_assert_true(network_is_two_way(network));
    g_assert_cmpstr(WEFT("export", "a.anynet", "--format", "booksim").out, ==,
                    "router 0 node 0 router 1 15\nrouter 1 node 1 router 0\n");
    assert_refused("a.anynet", "router 0 node 0\nrouter 1 node 0\n", "2:10: node 0 is joined");
    assert_refused("a.anynet", "node 0 node 1\n", "1:8: a node can be joined only");
    assert_refused("a.anynet", "router 0 rooter 1\n", "1:10: expected");
}

static void test_samples(void)
{
    const struct {
        const char *name;
        double routers, links, diameter, mean;
    } samples[] = {
        {"graphs/Abilene.gml", 11, 14, 5, 133.0 / 55},
        {"graphs/Cogentco.graphml", 197, 245, 28, 202914.0 / 19306},
        {"graphs/n72d4.edges", 72, 144, 4, 7632.0 / 2556},
        {"graphs/n256d10.edges", 256, 1280, 4, 86454.0 / 32640},
        {"graphs/w4h4d3r2.edges", 16, 24, 3, 264.0 / 120},
        {"graphs/Petersen.dot", 10, 15, 2, 75.0 / 45},
        {"graphs/galaxyfly_33.anynet", 32, 256, 2, 736.0 / 496},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        const char *path = sample_path(samples[i].name);
        if (!path)
            return;
        json_t *result = WEFT_JSON(0, "analyze", path, "--only", "distance");
        g_assert_cmpfloat(number_at(result, "routers"), ==, samples[i].routers);
        g_assert_cmpfloat(number_at(result, "router_channels"), ==, 2 * samples[i].links);
        g_assert_cmpfloat(number_at(result, "diameter"), ==, samples[i].diameter);
        g_assert_cmpfloat_with_epsilon(number_at(result, "mean_distance"), samples[i].mean, 1e-9);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/graphs/edges-as-saved", test_edges_as_saved);
    g_test_add_func("/graphs/edges-by-rule", test_edges_by_rule);
    g_test_add_func("/graphs/links-like-headers", test_links_like_headers);
    g_test_add_func("/graphs/edges-with-awkward-names", test_edges_with_awkward_names);
    g_test_add_func("/graphs/graphml", test_graphml);
    g_test_add_func("/graphs/yed", test_yed);
    g_test_add_func("/graphs/gml", test_gml);
    g_test_add_func("/graphs/dot", test_dot);
    g_test_add_func("/graphs/cables", test_cables);
    g_test_add_func("/graphs/booksim", test_booksim);
    g_test_add_func("/graphs/samples", test_samples);
    return g_test_run();
}
