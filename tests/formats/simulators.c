/* Files for BookSim and SimGrid, tried in those programs where they are present. */
#include "routing/table.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

#define PYTHON "/usr/bin/python3"

static const char *export_to(const char *name, struct outcome outcome)
{
    assert_exits(outcome, 0, "");
    return scratch_file(name, outcome.out);
}
#define EXPORT(name, format, ...) export_to(name, WEFT("export", __VA_ARGS__, "--format", format))

/* Four hosts on each of two switches, with a cycle of 1 ns. */
static const char *pair_of_switches(unsigned host_ns)
{
    g_autofree char *text =
        g_strdup_printf("cable wire { bandwidth = 64 Gb/s, latency = %u ns }\n"
                        "network pair() { switch s[2]  host h[2, 4]\n"
                        "  for i in 0..<2, j in 0..<4 { h[i, j] -- s[i] : wire }\n"
                        "  s[0] -- s[1] : wire { latency = 9 ns } }\n",
                        host_ns);
    return scratch_file("pair.weft", text);
}

static void test_booksim_text(void)
{
    scratch_file("three.weft", "cable wire { bandwidth = 64 Gb/s, latency = 20 ns }\n"
                               "network three() { switch s  host h[3]  h[0] -- s : wire\n"
                               "  h[1] -- s : wire  h[2] -- s : wire { latency = 3 ns } }\n");
    struct outcome three = WEFT("export", "three.weft", "--format", "booksim");
    g_assert_cmpstr(three.out, ==,
                    "router 0 node 0 router 1 15 node 2\nnode 0 router 0 20\n"
                    "router 1 node 1 router 0 15\n");
    assert_contains(three.err, "a router of their own, numbered from 1");
    assert_contains(three.err, "up to 3 cycles take 1");

    /* 150 ns in cycles of 2,048 bits at 400 Gb/s. */
    const char *text =
        file_text(EXPORT("a.anynet", "booksim", source_path("examples/two_tier.weft")));
    assert_contains(text, "\nrouter 6 router 0 30 router 1 30 ");

    scratch_file("far.csv", "from,to,latency_ns\na,b,1000000000\n");
    assert_exits(WEFT("export", "far.csv", "--format", "booksim"), 2, "could overflow");
    scratch_file("apart.edges", "a b\nc d\n");
    assert_exits(WEFT("export", "apart.edges", "--format", "booksim"), 2, "none from a to c");
    assert_exits(WEFT("export", "rail_cluster(1, 2, 2, 0)", "--format", "booksim"), 2, "one link");
}

/* Each file, and the one that says the same plainly. */
static const char *const anynet_files[][2] = {
    {"router 0 node 0 router 1 15\nrouter 1 node 1\nnode 1 router 1 7\n",
     "router 0 node 0 router 1 15\nrouter 1 node 1 router 0\nnode 1 router 1 7\n"},
    {"router 0 router 1 node 0 node 1 5\nrouter 1 node 2\n",
     "router 0 node 0 node 1 router 1 5\nrouter 1 node 2 router 0\n"},
    {"router 0 node 0 node 1 5 router 1 15\nrouter 1 node 2 router 0 4\nrouter 1 router 0\n",
     "router 0 node 0 node 1 router 1 15\nrouter 1 node 2 router 0\n"},
    {"router 0 node 0 node 1 5\nrouter 1 node 2 router 0\nnode 0 router 0 3\nrouter 0 node 0\n",
     "router 0 node 0 node 1 router 1 5\nrouter 1 node 2 router 0\n"},
};

static void test_booksim_reading(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(anynet_files); i++) {
        scratch_file("a.anynet", anynet_files[i][0]);
        struct outcome again = WEFT("export", "a.anynet", "--format", "booksim");
        g_assert_cmpstr(again.out, ==, anynet_files[i][1]);
        g_assert_cmpint(strstr(again.err, "not giving this latency") != NULL, ==, i > 0);
        g_assert_cmpstr(WEFT("export", "a.anynet", "--format=booksim", "--technology=cluster").out,
                        ==, anynet_files[i][1]);
    }
    scratch_file("a.anynet", "router 0 node 0 router 1 0\n");
    assert_exits(WEFT("analyze", "a.anynet"), 2, "1:26: a latency must be from 1");
}

static bool lacks_booksim(void)
{
    const char *program = g_getenv("WEFT_BOOKSIM");
    if (program && *program)
        return false;
    g_test_skip("WEFT_BOOKSIM does not name a BookSim 2 program");
    return true;
}

/* Of one-flit packets, in cycles. */
struct latencies {
    double least, mean, most;
};

static struct latencies run_booksim(const char *file, const char *traffic)
{
    g_autofree char *settings = g_strdup_printf(
        "topology = anynet; routing_function = min; network_file = %s; traffic = %s;\n"
        "injection_rate = 0.001; sample_period = 5000; seed = 1;\n",
        file, traffic);
    const char *out = RUN(g_getenv("WEFT_BOOKSIM"), scratch_file("settings", settings)).out;
    const char *overall = strstr(out, "Overall Traffic Statistics");
    g_assert_nonnull(overall);
    const char *labels[] = {"minimum = ", "Packet latency average = ", "maximum = "};
    double figures[3];
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        assert_contains(overall, labels[i]);
        figures[i] = g_ascii_strtod(strstr(overall, labels[i]) + strlen(labels[i]), NULL);
    }
    return (struct latencies){figures[0], figures[1], figures[2]};
}

/* With no other traffic: a cycle to inject, the links, and four cycles in each router. */
static double booksim_cycles(double on_links, double routers)
{
    return 1 + on_links + 4 * routers;
}

static void test_booksim_latency(void)
{
    if (lacks_booksim())
        return;
    const unsigned host_ns[] = {1, 6, 40};
    for (size_t i = 0; i < G_N_ELEMENTS(host_ns); i++) {
        EXPORT("pair.anynet", "booksim", pair_of_switches(host_ns[i]));
        g_assert_cmpfloat(run_booksim("pair.anynet", "bitcomp").least, ==,
                          booksim_cycles(2 * host_ns[i] + 9, 2));
    }
    /* Every cable takes 30 cycles. Of a host's 24 destinations, one is the host itself, whose
     * packets turn round in its adapter, and three more are on its leaf. */
    EXPORT("example.anynet", "booksim", source_path("examples/two_tier.weft"));
    struct latencies example = run_booksim("example.anynet", "uniform");
    double self = booksim_cycles(2, 1), near = booksim_cycles(2 * 30, 1),
           far = booksim_cycles(4 * 30, 3);
    g_assert_cmpfloat(example.least, ==, self);
    g_assert_cmpfloat_with_epsilon(example.most, far, 5);
    g_assert_cmpfloat_with_epsilon(example.mean, (self + 3 * near + 20 * far) / 24, 5);
}

static void test_booksim_reads_alike(void)
{
    if (lacks_booksim())
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(anynet_files); i++) {
        scratch_file("given.anynet", anynet_files[i][0]);
        EXPORT("again.anynet", "booksim", "given.anynet");
        g_assert_cmpfloat(run_booksim("given.anynet", "uniform").mean, ==,
                          run_booksim("again.anynet", "uniform").mean);
    }
}

static void test_simgrid_text(void)
{
    const char *text = file_text(EXPORT("a.xml", "simgrid", "ring(4)", "--fail", "n[1]"));
    assert_contains(text, "<route src=\"n[0]\" dst=\"n[2]\" symmetrical=\"NO\">"
                          "<link_ctn id=\"n[0]:2\"/><link_ctn id=\"n[3]:2\"/></route>");
    g_assert_null(strstr(text, "n[1]"));
    scratch_file("apart.edges", "a b\nc d\n");
    assert_exits(WEFT("export", "apart.edges", "--format", "simgrid"), 0, "8 ordered pairs");

    assert_exits(WEFT("route", "fat_tree(4)", "--engine=general", "-o", "routes.csv"), 0, "");
    text = file_text(EXPORT("a.xml", "simgrid", "fat_tree(4)", "--engine=general"));
    g_assert_cmpstr(text, !=, file_text(EXPORT("a.xml", "simgrid", "fat_tree(4)")));
    g_assert_cmpstr(text, ==,
                    file_text(EXPORT("a.xml", "simgrid", "fat_tree(4)", "--tables=routes.csv")));
    assert_exits(WEFT("export", "ring(4)", "--engine=general"), 2, "json carries no routes");
}

static void test_simgrid_refusals(void)
{
    assert_exits(WEFT("export", "crossbar(2049)", "--format", "simgrid"), 2, "4194304 routes");
    assert_exits(WEFT("export", "ring(600)", "--format", "simgrid"), 2,
                 "would list 54000000 links");

    g_autoptr(weft_network) one = open_network("ring(4)"), other = open_network("ring(5)");
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(other, NULL, &table, &error));
    weft_write_options options = WEFT_WRITE_OPTIONS_INIT;
    options.format = "simgrid";
    options.table = table;
    assert_fails(weft_network_write(one, &options, stdout, &error), WEFT_INVALID,
                 "another network");
}

static bool lacks_simgrid(void)
{
    if (RUN("sh", "-c", PYTHON " -c 'import simgrid'").status == 0)
        return false;
    g_test_skip("needs the package python3-simgrid");
    return true;
}

static json_t *run_simgrid(const char *platform, const char *option)
{
    return outcome_json(
        RUN(PYTHON, source_path("tests/formats/simgrid_routes.py"), platform, option), 0);
}

/* An adaptive table's loads are even shares, which whole routes can only come near. */
static void assert_same_loads(const char *call, const char *route, double tolerance)
{
    g_autoptr(weft_network) network = open_network(call);
    weft_route_options options = WEFT_ROUTE_OPTIONS_INIT;
    options.route = route;
    g_autoptr(weft_table) table = NULL;
    assert_ok(weft_route(network, &options, &table, &error));
    const char *platform = route ? EXPORT("a.xml", "simgrid", call, "--route", route)
                                 : EXPORT("a.xml", "simgrid", call);
    json_t *loads = json_at(run_simgrid(platform, NULL), "loads");
    for (uint32_t c = 0; c < network->channel_count; c++) {
        const struct channel *channel = &network->channels[c];
        g_autofree char *link =
            g_strdup_printf("%s:%u", weft_vertex_name(network, channel->from), channel->from_port);
        double expected = weft_table_verdict(table)->loads[c];
        g_assert_cmpfloat(fabs(json_number_value(json_object_get(loads, link)) - expected), <=,
                          tolerance * expected);
    }
}

static void test_simgrid_loads(void)
{
    if (lacks_simgrid())
        return;
    assert_same_loads("fat_tree(8)", NULL, 0);
    assert_same_loads("leaf_spine(3, 2, 4, links = 2)", NULL, 0);
    assert_same_loads("rail_cluster(2, 2, 2, 2)", NULL, 0);
    assert_same_loads("kautz(2, 3)", NULL, 0);
    assert_same_loads("kary_tree(4, 3)", "any_up", 0.1);
}

/* No link of a full fat-tree carries more than a host's own, which has 15 Gb at 100 Gb/s. */
static void test_simgrid_exchange(void)
{
    if (lacks_simgrid())
        return;
    json_t *result = run_simgrid(EXPORT("a.xml", "simgrid", "fat_tree(4)"), "--exchange");
    g_assert_cmpfloat_with_epsilon(number_at(result, "seconds"), 0.15, 1e-6);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/booksim/text", test_booksim_text);
    g_test_add_func("/booksim/reading", test_booksim_reading);
    g_test_add_func("/booksim/latency", test_booksim_latency);
    g_test_add_func("/booksim/reads-alike", test_booksim_reads_alike);
    g_test_add_func("/simgrid/text", test_simgrid_text);
    g_test_add_func("/simgrid/refusals", test_simgrid_refusals);
    g_test_add_func("/simgrid/loads", test_simgrid_loads);
    g_test_add_func("/simgrid/exchange", test_simgrid_exchange);
    return g_test_run();
}
