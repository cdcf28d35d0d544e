/* Tables that are known to be bad are caught, through the commands that users run. */
#include "tests/routing/compare.h"
#include "tests/support/walker.h"

#define HEADER "router,in_port,in_vc,first,last,stride,out_port,out_vc,escape\n"

/* h[0] - s[0] - s[1] - s[2] - h[2], with h[1] on s[1]. Port 1 is the host's, 2 right and 3 left. */
static const char line[] = "network line() {\n"
                           "    switch s[3] { port own, right, left }\n"
                           "    host h[3]\n"
                           "    for i in 0..<3 { h[i] -- s[i].own }\n"
                           "    for i in 0..<2 { s[i].right -- s[i + 1].left }\n"
                           "}\n";

/* Everything but the middle switch's row for address 2. */
static const char line_rows[] = HEADER "s[0],*,*,0,0,1,1,*,0\ns[0],*,*,1,2,1,2,*,0\n"
                                       "s[1],*,*,0,0,1,3,*,0\ns[1],*,*,1,1,1,1,*,0\n"
                                       "s[2],*,*,0,1,1,3,*,0\ns[2],*,*,2,2,1,1,*,0\n";

static json_t *verify_line(const char *more_rows, int status)
{
    g_autofree char *rows = g_strconcat(line_rows, more_rows, NULL);
    return WEFT_JSON(status, "verify", scratch_file("line.weft", line),
                     scratch_file("t.csv", rows));
}

static void assert_lost(const char *more_rows, int pairs, const char *cause)
{
    json_t *verdict = verify_line(more_rows, 1);
    g_assert_cmpint(number_at(verdict, "unreachable"), ==, pairs);
    g_assert_cmpstr(string_at(verdict, "losses.0.cause"), ==, cause);
    g_assert_cmpstr(string_at(verdict, "losses.0.destination"), ==, "h[2]");
}

static void test_each_way_of_losing_a_packet(void)
{
    g_assert_cmpint(number_at(verify_line("s[1],*,*,2,2,1,2,*,0\n", 0), "max_load"), ==, 2);
    assert_lost("", 2, "no-row");
    assert_lost("s[1],*,*,2,2,1,3,*,0\n", 2, "loop");
    assert_lost("s[1],*,*,2,2,1,1,*,0\n", 2, "wrong-host");
    assert_lost("s[1],*,*,2,2,1,9,*,0\n", 2, "dead-port");
    assert_lost("s[1],1,*,2,2,1,2,*,0\n", 1, "no-row");
    assert_lost("s[1],*,1,2,2,1,2,*,0\n", 2, "no-row");
    /* One bad alternative is enough, and a more specific row overrides a good one. */
    assert_lost("s[1],*,*,2,2,1,2,*,0\ns[1],*,*,2,2,1,1,*,0\n", 2, "wrong-host");
    assert_lost("s[1],*,0,2,2,1,2,*,0\ns[1],3,*,2,2,1,1,*,0\n", 1, "wrong-host");
}

static bool same_hop(json_t *a, json_t *b)
{
    return json_equal(json_at(a, "from"), json_at(b, "from")) &&
           json_equal(json_at(a, "from_port"), json_at(b, "from_port"));
}

static void assert_route_makes_turn(json_t *step, json_t *next)
{
    json_t *hops = json_at(WEFT_JSON(0, "path", "ring(8)", string_at(step, "source"),
                                     string_at(step, "destination"), "--engine", "shortest"),
                           "hops");
    bool found = false;
    for (size_t i = 0; i + 1 < json_array_size(hops); i++)
        found |=
            same_hop(json_array_get(hops, i), step) && same_hop(json_array_get(hops, i + 1), next);
    g_assert_true(found);
}

static void test_shortest_paths_round_a_ring_deadlock(void)
{
    json_t *verdict = WEFT_JSON(1, "route", "ring(8)", "--engine", "shortest");
    json_t *cycle = json_at(verdict, "cycle");
    g_assert_true(json_is_false(json_at(verdict, "deadlock_free")));
    g_assert_cmpint(number_at(verdict, "unreachable"), ==, 0);
    g_assert_cmpuint(json_array_size(cycle), ==, 8);
    for (size_t i = 0; i < 8; i++)
        assert_route_makes_turn(json_array_get(cycle, i), json_array_get(cycle, (i + 1) % 8));
    assert_contains(WEFT("route", "ring(8)", "--engine", "shortest").out, "waits for the next");
}

static void test_unsafe_tables_are_written_only_on_request(void)
{
    const char *path = scratch_file("routes.csv", "earlier");
    struct outcome refused = WEFT("route", "ring(8)", "--engine", "shortest", "-o", path);
    g_assert_cmpint(refused.status, ==, 1);
    assert_contains(refused.err, "--unsafe");
    g_assert_cmpstr(file_text(path), ==, "earlier");

    g_assert_cmpint(WEFT("route", "ring(8)", "--engine", "shortest", "-o", path, "--unsafe").status,
                    ==, 1);
    g_assert_true(json_is_false(json_at(WEFT_JSON(1, "verify", "ring(8)", path), "deadlock_free")));
    g_assert_cmpint(WEFT("export", "ring(8)", "--format", "json", "-o", "ring.json").status, ==, 0);
    g_assert_false(walk_files(scratch_path("ring.json"), path).acyclic);
}

static void test_old_tables_fail_on_a_damaged_network(void)
{
    g_assert_cmpint(WEFT("route", "mesh(2, 2)", "-o", "routes.csv").status, ==, 0);
    json_t *verdict = WEFT_JSON(1, "verify", "mesh(2, 2)", "routes.csv", "--fail", "n[0,0]:1");
    /* Dimension order puts two pairs on each channel of a square. */
    g_assert_cmpint(number_at(verdict, "unreachable"), ==, 4);
    g_assert_cmpstr(string_at(verdict, "losses.0.cause"), ==, "dead-port");
}

static void test_threads_do_not_change_the_bytes(void)
{
    static const char *const calls[] = {"torus(5, 6)", "hmdce(2, 2, ccc = 0)", "fat_tree(6)"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(calls); i++) {
        const char *faults = i % 2 ? "3" : "0", *call = calls[i / 2];
        struct outcome one = WEFT("route", call, "--fail-links", faults, "--format", "csv",
                                  "--unsafe", "--threads", "1");
        struct outcome many = WEFT("route", call, "--fail-links", faults, "--format", "csv",
                                   "--unsafe", "--threads", "5");
        g_assert_true(g_str_has_prefix(one.out, "router,in_port,"));
        g_assert_cmpstr(one.out, ==, many.out);
        g_assert_cmpstr(one.err, ==, many.err);
    }
}

static void test_real_fabric(void)
{
    const char *path = sample_path("infiniband/ndr-40-switches.out");
    if (!path)
        return;
    g_autoptr(weft_network) network = open_network(path);
    g_autoptr(weft_table) table = route_with(network, NULL, 0);
    g_assert_true(weft_table_verdict(table)->safe);
    assert_walker_agrees(table);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/checker/losses", test_each_way_of_losing_a_packet);
    g_test_add_func("/checker/ring", test_shortest_paths_round_a_ring_deadlock);
    g_test_add_func("/checker/unsafe", test_unsafe_tables_are_written_only_on_request);
    g_test_add_func("/checker/old-tables", test_old_tables_fail_on_a_damaged_network);
    g_test_add_func("/checker/threads", test_threads_do_not_change_the_bytes);
    g_test_add_func("/checker/real-fabric", test_real_fabric);
    return g_test_run();
}
