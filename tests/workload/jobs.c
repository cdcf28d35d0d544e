/* Calls, files of flows, and placement. */
#include "tests/workload/jobs.h"

#include <string.h>

#define SIXTEEN "torus(4, 4)"
#define HEADER "id,source,destination,bytes,start_ns,after\n"

static void assert_endpoints(const opened *result, size_t index, const char *expected)
{
    const struct job *job = &result->jobs[index];
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t r = 0; r < job->ranks; r++)
        g_string_append_printf(text, "%s%u", r ? " " : "",
                               result->network->vertices[job->vertices[r]].endpoint);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_calls(void)
{
    const struct {
        const char *call;
        enum collective_operation operation;
        uint32_t ranks;
        double bytes;
    } cases[] = {
        {"allreduce(1 GB)", ALLREDUCE, 16, 1e9},
        {" allgather ( 1.5GiB , ranks=4, ) ", ALLGATHER, 4, 1610612736},
        {"reduce_scatter(ranks = 3, size = 1e9)", REDUCE_SCATTER, 3, 1e9},
        {"alltoall(2 kB, algorithm = fastest)", ALLTOALL, 16, 2000},
        {"Broadcast(3\u00a0KiB)", BROADCAST, 16, 3072},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(opened) result = open_jobs(SIXTEEN, NULL, WORDS(cases[i].call));
        const struct job *job = result.jobs;
        g_assert_cmpuint(job->task_count, ==, 1);
        g_assert_cmpuint(job->tasks->operation, ==, cases[i].operation);
        g_assert_cmpfloat(job->tasks->bytes, ==, cases[i].bytes);
        g_assert_cmpuint(job->ranks, ==, cases[i].ranks);
        g_assert_cmpuint(adjacency_count(&job->groups, 0), ==, cases[i].ranks);
        g_assert_null(job->algorithm);
    }
    g_auto(opened) result = open_jobs(
        SIXTEEN, NULL,
        WORDS("allreduce(1 MB, algorithm = \"ring\")", "allreduce(1, algorithm=double_ring)",
              "broadcast(1 MB, root = 3, algorithm = \u201ctree\u201d)"));
    g_assert_cmpstr(result.jobs[0].algorithm, ==, "ring");
    g_assert_cmpstr(result.jobs[1].algorithm, ==, "double-ring");
    g_assert_cmpstr(result.jobs[2].algorithm, ==, "tree");
    g_assert_cmpuint(result.jobs[2].tasks->source, ==, 3);
}

static void test_bad_calls(void)
{
    const char *const cases[][2] = {
        {"alreduce(1 GB)", "<job>:1:1: unknown job 'alreduce'; did you mean 'allreduce'?"},
        {"allreduce(1 GB, rank = 4)",
         "1:17: allreduce has no parameter 'rank'; did you mean 'ranks'"},
        {"allreduce(1 GB, algorithm = \"rign\")", "1:29: unknown algorithm 'rign'; did you mean"},
        {"allreduce(1 Gb)", "1:11: size must be"},
        {"allreduce(1 gb)", "not '1 gb'"},
        {"allreduce(-1 GB)", "not '-1 GB'"},
        {"allreduce(1e300)", "not '1e300'"},
        {"allreduce(1,024)", "1:13: this value has no name"},
        {"alltoall(1 GB, algorithm = \"tree\")", "pairwise"},
        {"allreduce 1GB", "1:11: expected ("},
        {"allreduce", "allreduce needs a size"},
        {"allreduce(1 GB", "1:15: the call has no closing )"},
        {"allreduce(1 GB ranks = 4)", "a comma is missing"},
        {"allreduce(1 GB) alltoall(1 GB)", "1:17: there is more text"},
        {"allreduce(1 GB, size = 2)", "size is given twice"},
        {"allreduce(1 GB, ranks = 2.5)", "ranks must be a whole number"},
        {"allreduce(1 GB, ranks = 1)", "at least 2 ranks"},
        {"allreduce(1 GB, ranks = 17)", "needs 17 ranks, but torus(4, 4) has 16 endpoints"},
        {"broadcast(1 GB, root = 16)", "not among the ranks 0 to 15"},
        {"training(compute = 0.5)", "a time with its unit"},
        {"training(model = \"lama3-8b\")", "did you mean 'llama3-8b'?"},
        {"training(data = 6, expert = 4)", "expert = 4 does not divide data = 6"},
        {"training(model = \"gpt3-175b\", expert = 4)", "give experts = 4"},
        {"training(pipeline = 8, layers = 4)", "more than the model's 4 layers"},
        {"training(tensor = 3, ranks = 16)", "make 15 ranks, not 16"},
        {"training(tensor = 8, pipeline = 4)", "needs 32 ranks"},
        {"training(tensor = 1e8, pipeline = 1e8, data = 1e8)", "no network has room"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(SIXTEEN, NULL, WORDS(cases[i][0]), cases[i][1]);
    g_auto(opened) result = {0};
    assert_fails(try_jobs(open_network(SIXTEEN), NULL, WORDS("training(microbatches = 1e8)"),
                          &result, &error),
                 WEFT_LIMIT, "collectives in a job");
}

static void test_manual_lists_calls(void)
{
    const char *page = file_text(source_path("docs/reference/jobs.md"));
    for (size_t call = 0; job_call_info(call).name; call++) {
        weft_info info = job_call_info(call);
        for (size_t p = 0; info.name; info = job_parameter_info(call, p++)) {
            g_autofree char *row = g_strdup_printf("| `%s` | %s |", info.name, info.summary);
            assert_contains(page, row);
        }
    }
}

static double nanosecond_a_byte(const struct task *task)
{
    return task->bytes;
}

static void test_flows(void)
{
    const char *path = scratch_file("flows.csv", HEADER "last,9,2,400,,total 7.0\n"
                                                        "total,\"n[0,2]\",5,1 kB,1500,\n"
                                                        "7,5,5,0,2 us,total\n"
                                                        "Total,,,1400\n");
    g_auto(opened) result = open_jobs(SIXTEEN, NULL, WORDS(path));
    const struct job *job = result.jobs;
    assert_endpoints(&result, 0, "2 5 9");
    g_assert_cmpuint(job->task_count, ==, 3);
    g_assert_cmpstr(job->ids[1], ==, "total");
    g_assert_cmpuint(job->tasks[0].source, ==, 2);
    g_assert_cmpuint(job->tasks[0].destination, ==, 0);
    assert_near(job->tasks[1].start_seconds, 1.5e-6);
    assert_near(job->tasks[2].start_seconds, 2e-6);
    g_assert_cmpuint(job->waiters.first[3], ==, 3);
    g_assert_cmpfloat(longest_path(job, nanosecond_a_byte), ==, 1400);

    path = scratch_file("summed.csv",
                        HEADER "1.0,0,1,5\n2.0,1,2,6\nTotal,1,3,11\n3.0,0,1,7,,1\u00a02\n");
    g_auto(opened) summed = open_jobs(SIXTEEN, NULL, WORDS(path));
    g_assert_cmpuint(summed.jobs->task_count, ==, 3);
    g_assert_cmpfloat(longest_path(summed.jobs, nanosecond_a_byte), ==, 13);
    assert_contains(summed.warning, "line 4 as a row of totals");

    path = scratch_file("units.csv", "Size (MiB);Start (us);ID;From;To\n1,5;3;a;0;1\n");
    g_auto(opened) units = open_jobs(SIXTEEN, NULL, WORDS(path));
    g_assert_cmpfloat(units.jobs->tasks->bytes, ==, 1572864);
    assert_near(units.jobs->tasks->start_seconds, 3e-6);
}

static void test_bad_flows(void)
{
    const char *const cases[][2] = {
        {HEADER "x,0,1,5,,\na,0,1,5,,c\nb,0,1,5,,a x\nc,0,1,5,,b\n",
         ":3:1: there is a cycle of dependencies: 'a' waits for 'c', which waits for 'b', which "
         "waits for 'a'"},
        {HEADER "a,0,1,5,,a\n", "'a' waits for 'a'"},
        {HEADER "first,0,1,5,,\nb,0,1,5,,frist\n", ":3:10: no flow has the id 'frist'; did you"},
        {HEADER "a,0,1,5,,\na,0,1,5,,\n", ":3:1: the id 'a' is already that of line 2"},
        {HEADER "a,0,16,5,,\n", ":2:5: unknown rank 16"},
        {HEADER ",0,1,5,,\n", ":2:1: this flow has no id"},
        {HEADER "a,0,1,,,\n", ":2:7: bytes must be"},
        {HEADER "a,0,1,5 Mb,,\n", ":2:7: bytes must be"},
        {HEADER "a,0,1,5,-1,\n", ":2:9: start_ns must be"},
        {HEADER, "there are no flows"},
        {"id,source,destination,bytes,start\na,0,1,5,0.5\n", ":2:9: this time has no unit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(SIXTEEN, NULL, WORDS(scratch_file("bad.csv", cases[i][0])), cases[i][1]);
}

static void test_sharing(void)
{
    g_auto(opened) result = open_jobs(
        SIXTEEN, "consecutive", WORDS("allreduce(1)", "alltoall(1, ranks = 3)", "allgather(1)"));
    assert_endpoints(&result, 0, "0 1 2 3 4 5");
    assert_endpoints(&result, 1, "6 7 8");
    assert_endpoints(&result, 2, "9 10 11 12 13 14 15");
    assert_refused(SIXTEEN, NULL, WORDS("allreduce(1)", "alltoall(1, ranks = 15)"),
                   "allreduce(1) needs 2 ranks, but torus(4, 4) has 1 endpoint left for it");
    assert_refused(SIXTEEN, "randm", WORDS("allreduce(1)"), "unknown placement 'randm'");
}

static void test_random(void)
{
    g_auto(opened) result = open_jobs(SIXTEEN, "random", WORDS("allreduce(1)", "allreduce(1)"));
    /* A seed's placement is the same in every release. */
    assert_endpoints(&result, 0, "8 15 0 5 11 9 14 6");
    assert_endpoints(&result, 1, "12 2 1 10 7 13 3 4");
}

static void test_flows_among_jobs(void)
{
    const char *numbered = scratch_file("numbered.csv", HEADER "a,3,1,5\n");
    const char *named = scratch_file("named.csv", HEADER "a,n[0,1],n[0,2],5\n");
    g_auto(opened) result =
        open_jobs(SIXTEEN, NULL, WORDS("allreduce(1, ranks = 3)", numbered, numbered));
    assert_endpoints(&result, 0, "0 2 4");
    assert_endpoints(&result, 1, "1 3");
    assert_endpoints(&result, 2, "5 6 7 8");
    g_assert_cmpuint(result.jobs[2].tasks->source, ==, 3);
    g_assert_cmpuint(result.jobs[2].tasks->destination, ==, 1);
    assert_contains(result.warning, "its numbers count as ranks");

    g_auto(opened) moved =
        open_jobs(SIXTEEN, scratch_file("list", "9\n1\n8\n7\n6\n"), WORDS(numbered, named));
    assert_endpoints(&moved, 0, "9 8 7 6");
    assert_endpoints(&moved, 1, "1 2");
    assert_contains(moved.warning, "the placement does not move it");
    assert_refused(SIXTEEN, NULL, WORDS(numbered, named), "'n[0,1]' is also an endpoint of");
}

static void test_placement_files(void)
{
    const char *const *jobs = WORDS("allreduce(1, ranks = 2)", "allreduce(1)");
    const char *const good[] = {
        "n[3,3]\n4\n# the second job\nn[0,0]\n7\n2\n",
        "n[3,3],4\nn[0,0],7,2\n",
        "15 4\n0 7 2\n",
        "Host\n15\n4\n0\n7\n2\n",
        "rank,endpoint\n4,2\n0,15\n1,4\n3,7\n2,0\n",
        "job,endpoint\n2,0\n1,15\n2,7\n1,4\n2,2\n",
        "job,rank,endpoint\n1,2,2\n0,0,15\n0,1,4\n1,1,7\n1,0,0\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        g_auto(opened) result = open_jobs(SIXTEEN, scratch_file("good", good[i]), jobs);
        assert_endpoints(&result, 0, "15 4");
        assert_endpoints(&result, 1, "0 7 2");
        g_assert_cmpstr(result.warning, ==, "");
    }
    const char *const bad[][2] = {
        {"1\n2\nn[0,1]\n", ":3:1: 'n[0,1]' is listed twice"},
        {"1\n2\n16\n", ":3:1: unknown rank 16"},
        {"1\n2\n3\n", "has 1 endpoint left for it"},
        {"", "there are no endpoints"},
        {"rank,endpoint\n0,1\n2,2\n", ":3:1: rank 1 is missing"},
        {"rank,endpoint\n0,1\n0,2\n", ":3:1: rank 0 is listed twice"},
        {"job,endpoint\n0,1\n0,2\n", "places 1 of the 2 jobs"},
        {"job,endpoint\n0,1\n1,2\n2,3\n", ":4:1: this file places more jobs"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_refused(SIXTEEN, scratch_file("bad", bad[i][0]), jobs, bad[i][1]);
}

/* A path of seven without its third node. */
static weft_status try_damaged(const char *placement, const char *word, opened *result,
                               weft_error *error)
{
    g_autoptr(weft_network) whole = open_network("mesh(7)");
    weft_fault_options options = WEFT_FAULT_OPTIONS_INIT;
    options.names = WORDS("n[2]");
    weft_network *network;
    g_assert_cmpint(weft_network_fail(whole, &options, &network, NULL), ==, WEFT_OK);
    return try_jobs(network, placement, WORDS(word), result, error);
}

static void test_faults(void)
{
    g_auto(opened) result = {0};
    g_auto(opened) all = {0};
    assert_fails(try_damaged(NULL, "allreduce(1)", &all, &error), WEFT_INFEASIBLE, "no route");
    assert_ok(try_damaged(NULL, "allreduce(1, ranks = 4)", &result, &error));
    assert_endpoints(&result, 0, "3 4 5 6");
    assert_contains(result.warning, "4 of the 6 working endpoints");
    const char *flows = scratch_file("flows.csv", HEADER "a,0,2,5\n");
    g_auto(opened) stays = {0}, moves = {0}, listed = {0};
    assert_fails(try_damaged(NULL, flows, &stays, &error), WEFT_INVALID, ":2:5: 'n[2]' has failed");
    assert_ok(try_damaged("random", flows, &moves, &error));
    assert_fails(try_damaged(scratch_file("list", "3\n2\n"), "allreduce(1)", &listed, &error),
                 WEFT_INVALID, ":2:1: 'n[2]' has failed");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/jobs/calls", test_calls);
    g_test_add_func("/jobs/bad-calls", test_bad_calls);
    g_test_add_func("/jobs/manual-lists-calls", test_manual_lists_calls);
    g_test_add_func("/jobs/flows", test_flows);
    g_test_add_func("/jobs/bad-flows", test_bad_flows);
    g_test_add_func("/jobs/sharing", test_sharing);
    g_test_add_func("/jobs/flows-among-jobs", test_flows_among_jobs);
    g_test_add_func("/jobs/placement-files", test_placement_files);
    g_test_add_func("/jobs/faults", test_faults);
    g_test_add_func("/jobs/random", test_random);
    return g_test_run();
}
