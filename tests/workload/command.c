/* weft workload, and --job in the other commands, as a user meets them. A crossbar's link carries
 * 12.5 GB/s, and an ideal network with no overhead has no delays. */
#include "tests/support/support.h"

#define assert_near(measured, expected)                                                            \
    g_assert_cmpfloat_with_epsilon((measured) / (expected), 1, 1e-9)
#define NO_OVERHEAD "--overhead", "0"

static void test_collective(void)
{
    json_t *result = WEFT_JSON(0, "workload", "crossbar(8)",
                               "allreduce(1 GB, algorithm = \"ring\")", "--overhead", "1ms");
    json_t *job = json_at(result, "jobs.0");
    double seconds = 14 * (0.01 + 0.001);
    assert_near(number_at(result, "seconds"), seconds);
    assert_near(number_at(job, "alone_seconds"), seconds);
    assert_near(number_at(job, "algorithm_gbps"), 8 / seconds);
    assert_near(number_at(job, "bus_gbps"), 14 / seconds);
    assert_near(number_at(job, "bound_seconds"), 0.08);
    assert_near(number_at(job, "endpoint_sum_bound_seconds"), 0.14);
    assert_near(number_at(job, "cut.bytes") * 8e-9 / number_at(job, "cut.gbps"), 0.08);
    assert_near(number_at(result, "busiest_channels.0.bytes"), 1.75e9);
    assert_near(number_at(result, "busiest_channels.0.use"), 0.14 / seconds);
    g_assert_cmpstr(string_at(job, "algorithms.0.algorithm"), ==, "in-network");
    const char *text = WEFT("workload", "crossbar(8)", "allgather(1 GB)", NO_OVERHEAD).out;
    assert_contains(text, "at least 70 ms");
    assert_contains(text, "875 MB must reach");
    assert_contains(text, "congestion control");
}

/* A ring sends nearly 2 GB over the slow link, which takes 1.56 s. As a leaf of every tree, its
 * host sends 1 GB, in 0.8 s. */
static void test_slow_host(void)
{
    g_autoptr(GString) cables = g_string_new("from,to,gbps,from_kind,to_kind\n");
    for (int host = 0; host < 40; host++)
        g_string_append_printf(cables, "h%d,s,%d,host,switch\n", host, host ? 100 : 10);
    scratch_file("slow.csv", cables->str);
    json_t *result = WEFT_JSON(0, "workload", "slow.csv", "allreduce(1 GB)", "--effort", "0");
    assert_near(number_at(result, "jobs.0.bound_seconds"), 0.8);
    g_assert_cmpfloat(number_at(result, "seconds"), <, 1.1 * 0.8);
}

static const char *limit_of(json_t *result)
{
    return string_at(result, "jobs.0.limit");
}

static void test_limits(void)
{
    const char *tree = "leaf_spine(2, 2, 4)";
    /* The tables send both of these over spine 0, since the destinations are even. */
    scratch_file("clash.csv", "id,source,destination,bytes\na,0,4,1e9\nb,1,6,1e9\n");
    json_t *clash = WEFT_JSON(0, "workload", tree, "clash.csv", NO_OVERHEAD);
    g_assert_cmpstr(limit_of(clash), ==, "routing");
    assert_near(number_at(clash, "jobs.0.factors.routing"), 2);
    g_assert_cmpstr(limit_of(WEFT_JSON(0, "workload", tree, "clash.csv", "--multipath", "spray")),
                    ==, "network");
    const char *slow = "allreduce(1 GB, algorithm = \"tree\")";
    g_assert_cmpstr(limit_of(WEFT_JSON(0, "workload", "crossbar(8)", slow)), ==, "algorithm");
    json_t *hasty = WEFT_JSON(0, "workload", "crossbar(8)", slow, "--effort", "0");
    g_assert_cmpstr(limit_of(hasty), ==, "unknown");
    g_assert_cmpuint(json_array_size(json_at(hasty, "jobs.0.algorithms")), ==, 0);
}

static void test_sharing_and_flows(void)
{
    scratch_file("a.csv", "id,source,destination,bytes,after\n=x,0,2,1e9,\ny,2,0,1e9,=x\n");
    scratch_file("b.csv", "id,source,destination,bytes\nz,1,3,1e9\n");
    const char *tree = "leaf_spine(2, 1, 2)";
    json_t *both =
        WEFT_JSON(0, "workload", tree, "a.csv", "b.csv", NO_OVERHEAD, "--flows", "times.csv");
    assert_near(number_at(both, "jobs.0.slowdown"), 1.5);
    assert_near(number_at(both, "jobs.1.slowdown"), 2);
    g_assert_cmpstr(limit_of(both), ==, "sharing");
    g_assert_cmpstr(file_text(scratch_path("times.csv")), ==,
                    "id,start_ns,end_ns,job\n\"'=x\",0,160000000,0\ny,160000000,240000000,0\n"
                    "z,0,160000000,1\n");
    g_assert_cmpstr(WEFT("workload", tree, "b.csv", NO_OVERHEAD, "--flows", "-").out, ==,
                    "id,start_ns,end_ns\nz,0,80000000\n");
}

static void test_training(void)
{
    json_t *job =
        json_at(WEFT_JSON(0, "workload", "gpu_cluster(4, 2, 4)",
                          "training(tensor = 2, pipeline = 2, layers = 4, compute = 1 s)"),
                "jobs.0");
    double sum = number_at(job, "compute_seconds");
    for (const char *const *kind = (const char *[]){"tensor", "pipeline", "data", NULL}; *kind;
         kind++) {
        g_assert_cmpfloat(number_at(json_at(job, "exposed_seconds"), *kind), >, 0);
        sum += number_at(json_at(job, "exposed_seconds"), *kind);
    }
    assert_near(sum, number_at(job, "seconds"));
    g_assert_cmpfloat(number_at(job, "bound_seconds"), <=, sum);
}

static void test_ecmp(void)
{
    const char *job = "alltoall(1 GB, algorithm = \"direct\")";
    json_t *first =
        WEFT_JSON(0, "workload", "fat_tree(4)", job, "--multipath", "ecmp", "--seed", "5");
    json_t *third =
        WEFT_JSON(0, "workload", "fat_tree(4)", job, "--multipath", "ecmp", "--seed", "7");
    assert_near(number_at(first, "spread.seconds.0"), number_at(first, "seconds"));
    assert_near(number_at(first, "spread.seconds.2"), number_at(third, "seconds"));
    g_assert_cmpfloat(number_at(first, "spread.least_seconds"), <,
                      number_at(first, "spread.most_seconds"));
    g_assert_true(json_is_true(json_at(first, "deadlock_free")));
    json_t *ring = WEFT_JSON(0, "workload", "ring(7)", job, "--multipath", "spray");
    g_assert_true(json_is_false(json_at(ring, "deadlock_free")));
    g_assert_cmpuint(json_array_size(json_at(ring, "cycle")), ==, 7);
}

static void test_refusals(void)
{
    const char *job = "alltoall(1 MB)";
    assert_exits(WEFT("workload", "ring(7)", job, "--engine", "shortest"), 1, "can deadlock");
    assert_exits(WEFT("workload", "ring(7)", job, "--engine", "shortest", "--unsafe"), 0, "");
    assert_exits(WEFT("workload", "ring(7)", job, "--seeds", "3"), 2, "needs --multipath ecmp");
    assert_exits(WEFT("workload", "ring(7)", job, "--multipath", "ecmp", "--vcs", "2"), 2,
                 "follows no tables");
    assert_exits(WEFT("workload", "ring(7)", "alltoall(1 MB, ranks = 8)"), 2, "needs 8 ranks");
    assert_exits(WEFT("compare", "ring(7)", "ring(8)", "--overhead", "0"), 2, "needs --job");
    assert_exits(WEFT("compare", "ring(7)", "ring(8)", "--job", "alltoall()"), 2, "needs a size");
}

/* Whichever way a GPU is lost, the other servers run the step as they would have without it. */
static void test_lost_gpu(void)
{
    const char *cluster = "gpu_cluster(4, 2, 8)", *step = "training(tensor = 2, layers = 1)";
    json_t *sound = WEFT_JSON(0, "workload", cluster, "training(tensor = 2, layers = 1, data = 3)");
    const char *const faults[] = {"gpu[0,1]", "gpu[1,0]:outside"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        json_t *damaged = WEFT_JSON(0, "workload", cluster, step, "--fail", faults[i]);
        assert_near(number_at(damaged, "jobs.0.ranks"), 6);
        assert_near(number_at(damaged, "seconds"), number_at(sound, "seconds"));
    }
    assert_exits(WEFT("workload", cluster, "training(data = 7, layers = 1)", "--fail", faults[0]),
                 0, "whole servers first");
    assert_exits(WEFT("workload", cluster, "allreduce(1, ranks = 3)", step), 0,
                 "2 of its 2 tensor groups span several servers");
    g_assert_cmpstr(WEFT("workload", cluster, "allreduce(1, ranks = 4)", step).err, ==, "");
    g_assert_cmpstr(WEFT("workload", "crossbar(4)", step).err, ==, "");
    assert_exits(WEFT("workload", cluster, "allreduce(1)", "--fail", faults[1]), 1, "at most 7");
    assert_exits(WEFT("workload", cluster, "allreduce(1, ranks = 7)", "--fail", faults[1]), 0,
                 "7 of the 8");
    scratch_file("lost.csv", "id,source,destination,bytes\na,0,2,1\n");
    assert_exits(WEFT("workload", cluster, "lost.csv", "--fail", faults[1]), 1,
                 "gpu[0,0] cannot send to gpu[1,0]");
}

static void test_ranking(void)
{
    json_t *result =
        WEFT_JSON(0, "compare", "leaf_spine(2, 1, 4)", "crossbar(4)", "crossbar(8)", "--only",
                  "distance", "--job", "alltoall(1 GB, ranks = 8)", NO_OVERHEAD);
    assert_near(number_at(result, "networks.0.workload.seconds"), 0.16);
    assert_near(number_at(result, "networks.2.workload.seconds"), 0.07);
    g_assert_cmpfloat(number_at(result, "networks.0.workload.rank"), ==, 2);
    g_assert_cmpstr(string_at(result, "ranking.0.network"), ==, "crossbar(8)");
    g_assert_true(json_is_null(json_at(result, "networks.1.workload")));
    assert_contains(string_at(result, "networks.1.workload_error"), "has 4 endpoints");

    assert_contains(WEFT("compare", "ring(4)", "torus(4, hosts = 1)", "--only", "cost", "--job",
                         "allreduce(1)", "--fail-links", "1")
                        .out,
                    "Unequal faults");

    json_t *designs = json_at(WEFT_JSON(0, "explore", "--endpoints", "7", "--radix", "5",
                                        "--families", "leaf_spine", "--job", "alltoall(1 GB)"),
                              "designs");
    double before = 0;
    for (size_t i = 0; i < json_array_size(designs); i++) {
        json_t *workload = json_at(json_array_get(designs, i), "workload");
        g_assert_cmpfloat(number_at(workload, "jobs.0.ranks"), ==, 7);
        g_assert_cmpfloat(number_at(workload, "seconds"), >=, before);
        before = number_at(workload, "seconds");
    }
    g_assert_cmpfloat(number_at(designs, "0.workload.seconds"), <, before);
}

static void test_pictures(void)
{
    const char *job = "allgather(1 MB, algorithm = \"ring\")";
    json_t *swept = WEFT_JSON(0, "workload", "crossbar(4)", job, NO_OVERHEAD, "--plot", "sizes.gp");
    assert_near(number_at(swept, "jobs.0.sizes.6.seconds"), 0.06);
    assert_contains(file_text(scratch_path("sizes.gp")), "\n1000000000 60000 ");

    scratch_file("two.csv", "id,source,destination,bytes,after\nx,0,1,1e9,\ny,1,0,1e9,x\n");
    WEFT_JSON(0, "workload", "crossbar(4)", "two.csv", NO_OVERHEAD, "--plot", "timeline.gp");
    assert_contains(file_text(scratch_path("timeline.gp")), "\n80 0.8 0.8 0.8 0 160\n");
    WEFT_JSON(0, "workload", "crossbar(4)", "two.csv", NO_OVERHEAD, "--plot", "links.gp",
              "--plot-kind", "links");
    assert_contains(file_text(scratch_path("links.gp")), "\n0 50 ");
    json_t *drawn = WEFT_JSON(0, "draw", "crossbar(4)", "--show", "workload", "--job", "two.csv",
                              NO_OVERHEAD, "-o", "busy.dot");
    assert_contains(string_at(drawn, "legend"), "160 ms");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/workload-command/collective", test_collective);
    g_test_add_func("/workload-command/slow-host", test_slow_host);
    g_test_add_func("/workload-command/limits", test_limits);
    g_test_add_func("/workload-command/sharing-and-flows", test_sharing_and_flows);
    g_test_add_func("/workload-command/training", test_training);
    g_test_add_func("/workload-command/ecmp", test_ecmp);
    g_test_add_func("/workload-command/refusals", test_refusals);
    g_test_add_func("/workload-command/lost-gpu", test_lost_gpu);
    g_test_add_func("/workload-command/ranking", test_ranking);
    g_test_add_func("/workload-command/pictures", test_pictures);
    return g_test_run();
}
