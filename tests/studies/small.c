/* The small form of each study, against closed forms and facts of the field. */
#include "tests/hardware/cells.h"
#include "tests/studies/results.h"

/* The tables keep four significant digits. */
#define EXACT 1e-3

#define assert_near(measured, expected, tolerance)                                                 \
    g_assert_cmpfloat_with_epsilon((measured) / (expected), 1, tolerance)

#define assert_less(table, column, where, other)                                                   \
    g_assert_cmpfloat(study_number(table, where, column), <, study_number(table, other, column))

/* A k by k mesh, with k = 8, has diameter 2(k - 1), mean distance 2k/3 and k links in its
 * bisection, and a hierarchy gives up bisection for fewer channels between its clusters. */
static void check_structure(void)
{
    g_assert_cmpfloat(study_number("structure", "network=mesh", "diameter"), ==, 14);
    assert_near(study_number("structure", "network=mesh", "mean_distance"), 16.0 / 3, EXACT);
    g_assert_cmpfloat(study_number("structure", "network=mesh", "bisection_upper_gbps"), ==, 800);
    g_assert_cmpfloat(study_number("structure", "network=hMDCE", "bisection_upper_gbps"), <,
                      study_number("structure", "network=MDCE", "bisection_lower_gbps"));
}

static void check_budgets(void)
{
    const char *equal_links = "budget=links;network=hMDCE";
    const char *equal_bisection = "budget=bisection;network=hMDCE";
    double scale = 800 / study_number("structure", "network=hMDCE", "bisection_upper_gbps");
    assert_near(study_number("budgets", equal_bisection, "link_gbps"), 100 * scale, EXACT);
    assert_near(study_number("budgets", equal_bisection, "bound_gbps"),
                study_number("budgets", equal_links, "bound_gbps") * scale, EXACT);
    assert_less("budgets", "stable_gbps", equal_links, "budget=links;network=MDCE");
    assert_less("budgets", "stable_gbps", equal_links, equal_bisection);

    /* Half of the mesh sends 32/63 of its traffic over the bisection. */
    const char *mesh = "budget=links;network=mesh";
    double bound = 800 / (32 * 32.0 / 63);
    assert_near(study_number("budgets", mesh, "bound_gbps"), bound, EXACT);
    g_assert_cmpfloat(study_number("budgets", mesh, "stable_gbps"), >, bound / 2);
    g_assert_cmpfloat(study_number("budgets", mesh, "stable_gbps"), <, bound);

    /* Rivals share the clock of the fastest link among them. */
    assert_near(study_number("budgets", "budget=bisection;network=mesh", "clock_ghz"),
                100 * scale / 64, EXACT);
}

static void test_hmdce(void)
{
    if (lacks_default_cells())
        return;
    run_small_study("hmdce");
    check_structure();
    check_budgets();

    /* Wide links shorten a long message. With equal ones it takes 5 cycles a router and 1 a flit.
     */
    assert_less("widths", "latency_ns", "budget=bisection;network=hMDCE;message_bits=4096",
                "budget=bisection;network=MDCE;message_bits=4096");
    assert_near(study_number("widths", "budget=links;network=mesh;message_bits=4096", "latency_ns"),
                (5 * (16.0 / 3 + 1) + 1 + 64) / 1.5625, 0.05);

    /* Comparing six address bits at each of five inputs takes tens of gates. */
    const char *circuit = "network=mesh;form=compiled";
    g_assert_cmpfloat(study_number("circuits", circuit, "mean_gates"), >, 10);
    g_assert_cmpfloat(study_number("circuits", circuit, "most_gates"), <, 200);
    g_assert_cmpfloat(study_number("circuits", circuit, "longest_delay_ns"), >, 0.1);
}

static double broadcast(const char *design, const char *column)
{
    g_autofree char *where = g_strconcat("startup_cycles=782;members=15;design=", design, NULL);
    return study_number("alone", where, column);
}

static void test_multicast(void)
{
    run_small_study("multicast");
    const char *tree = "tree, input replication";
    g_assert_cmpfloat(broadcast("unicast", "startups"), ==, 15);
    g_assert_cmpfloat(broadcast("binomial", "steps"), ==, 4);
    g_assert_cmpfloat(broadcast("dual-path", "startups"), ==, 2);
    g_assert_cmpfloat(broadcast("two-phase", "steps"), ==, 2);
    g_assert_cmpfloat(broadcast(tree, "startups"), ==, 1);
    /* A spanning tree, and 15 paths of the mean distance 2k/3. */
    g_assert_cmpfloat(broadcast(tree, "channels"), ==, 15);
    g_assert_cmpfloat(broadcast("unicast", "channels"), ==, 40);
    /* Long start-ups are nearly all of the time. Binomial has three relays, which also receive. */
    assert_near(broadcast("unicast", "latency"), 15 * 782, 0.02);
    assert_near(broadcast("binomial", "latency"), 7 * 782, 0.02);
    assert_near(broadcast(tree, "latency"), 782, 0.06);
    assert_less("concurrent", "latency", "design=tree, input replication", "design=dual-path");

    const char *software = "network=mesh(4, 4);design=unicast";
    const char *replicated = "network=mesh(4, 4);design=tree, input replication";
    const char *central = "network=mesh(4, 4);design=tree, central buffer";
    g_assert_cmpfloat(study_number("loaded", software, "unicast_latency"), >,
                      study_number("loaded", software, "undisturbed_latency"));
    assert_less("loaded", "multicast_latency", replicated, software);
    g_assert_cmpfloat(study_number("loaded", software, "multicast_gates"), ==, 0);
    assert_less("loaded", "network_gates", software, replicated);
    assert_less("loaded", "network_gates", replicated, central);
}

static double growth(const char *column)
{
    return study_number("growth", "network=fat-tree;endpoints=64", column) -
           study_number("growth", "network=fat-tree;endpoints=16", column);
}

static void test_barrier(void)
{
    run_small_study("barrier");
    /* Four times the endpoints add two rounds of 1,000 ns, or a cable of 15 ns and a router of 3
     * on the way up and on the way down. */
    assert_near(growth("software"), 2000, 0.15);
    assert_near(growth("hardware"), 36, 0.05);
    g_assert_cmpfloat(growth("depth"), ==, 1);
    g_assert_cmpfloat(study_number("growth", "network=mesh;endpoints=64", "depth"), ==, 8);

    /* Whichever side pays nothing for its software wins. */
    g_assert_cmpfloat(study_number("costs", "access=free;message_ns=1000", "speedup"), >, 10);
    g_assert_cmpfloat(study_number("costs", "access=kernel;message_ns=0", "speedup"), <, 1);

    /* A pipelined payload costs a cycle a flit, once. */
    assert_near(study_number("payloads", "operation=broadcast;flits=64", "hardware") -
                    study_number("payloads", "operation=broadcast;flits=1", "hardware"),
                63 / 1.5625, 0.01);
}

static double tuples(const char *graph, const char *numbering, const char *design)
{
    g_autofree char *where =
        g_strdup_printf("graph=%s;numbering=%s;switch=%s", graph, numbering, design);
    return study_number("rates", where, "tuples");
}

static void test_shuffle(void)
{
    run_small_study("shuffle");
    assert_near(tuples("uniform", "generated", "queues of 128"), 8, 0.01);
    /* 8 over the expected fullest of 16 lanes, when 8 tuples fall at random. */
    assert_near(tuples("uniform", "generated", "no queues"), 3.88, 0.03);
    /* Each bit of an R-MAT destination is 0 with the chance 0.76, and lane 0 needs four of them. */
    double hottest = 0.76 * 0.76 * 0.76 * 0.76;
    assert_near(tuples("strong", "generated", "ceiling"), 1 / hottest, 0.04);
    assert_near(tuples("strong", "generated", "queues of 128"), 1 / hottest, 0.05);
    g_assert_cmpfloat(tuples("strong", "random", "queues of 128"), >, 1.5 / hottest);
}

static double accepted(int metres, int buffer, int link_gbps)
{
    g_autofree char *where = g_strdup_printf(
        "router=fully-buffered;metres=%d;buffer=%d;link_gbps=%d", metres, buffer, link_gbps);
    return study_number("bandwidth", where, "accepted_gbps");
}

static void test_fat_tree(void)
{
    run_small_study("fat_tree");
    const char *baseline = "router=input-queued", *buffered = "router=fully-buffered";
    assert_less("routers", "accepted", baseline, buffered);
    g_assert_cmpfloat(study_number("routers", buffered, "accepted"), >, 0.9);
    assert_less("baselines", "accepted", "allocator=wavefront;vcs=3", "allocator=wavefront;vcs=4");
    assert_less("baselines", "accepted", "speedup=1.1", "speedup=1.2");
    /* 20 switches of 4 ports, with 8 flits of 64 bits for each of 3 VCs at each crosspoint. */
    g_assert_cmpfloat(study_number("routers", buffered, "buffer_bits") -
                          study_number("routers", baseline, "buffer_bits"),
                      ==, 20 * 4 * 4 * 3 * 8 * 64);
    assert_less("loads", "latency", "router=input-queued;offered=0.1",
                "router=fully-buffered;offered=0.1");

    /* The limit is the link, then the port, or on a long fibre 3 buffers in each round trip. */
    g_assert_cmpfloat(accepted(2, 128, 64), >, 0.9 * 64);
    g_assert_cmpfloat(accepted(2, 128, 64), <=, 64);
    g_assert_cmpfloat(accepted(2, 128, 1024), ==, accepted(2, 128, 512));
    assert_near(accepted(30, 128, 512), 512 * 3 * 128 / 644.0, 0.05);
    g_assert_cmpfloat(accepted(30, 512, 512), >, 0.9 * 512);
}

static double job_ms(const char *job, const char *scenario, const char *network)
{
    g_autofree char *where =
        g_strdup_printf("job=%s;scenario=%s;network=%s", job, scenario, network);
    return study_number("times", where, "ms");
}

static void test_gpu_networks(void)
{
    run_small_study("gpu_networks");
    /* Each of 32 GPUs sends 30/32 GB out of its server, at 50 GB/s. A leaf with half the uplinks
     * has 4 GPUs, and 24/32 of their data must leave their 4 servers. */
    const char *full = "job=all-to-all;scenario=alone;network=full";
    assert_near(study_number("times", full, "least_ms"), 1000 * (30.0 / 32) / 50, EXACT);
    g_assert_cmpfloat(job_ms("all-to-all", "alone", "tapered"), >=, 1000 * (24.0 / 32) / 25);
    /* An allreduce along the rails never needs to change rails in the network. */
    assert_near(job_ms("allreduce", "alone", "rail-only"), job_ms("allreduce", "alone", "full"),
                0.02);
    g_assert_cmpfloat(job_ms("all-to-all", "ECMP", "full"), >,
                      job_ms("all-to-all", "alone", "full"));
    assert_less("networks", "switches", "network=tapered", "network=full");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/studies/hmdce", test_hmdce);
    g_test_add_func("/studies/multicast", test_multicast);
    g_test_add_func("/studies/barrier", test_barrier);
    g_test_add_func("/studies/shuffle", test_shuffle);
    g_test_add_func("/studies/fat-tree", test_fat_tree);
    g_test_add_func("/studies/gpu-networks", test_gpu_networks);
    return g_test_run();
}
