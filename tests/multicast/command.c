#include "multicast/groups.h"
#include "routing/table.h"
#include "tests/multicast/replay.h"

#define WORKED_EXAMPLE                                                                             \
    "multicast", "mesh(6, 6)", "--source", "n[3,2]", "--to", "n[0,0]", "n[0,2]", "n[0,5]",         \
        "n[1,3]", "n[4,5]", "--to", "n[5,0]", "--to", "n[5,1]", "n[5,3]", "n[5,4]"

static const char *far_end(const weft_network *network, json_t *hop)
{
    uint32_t from = vertex_named(network, string_at(hop, "from"));
    uint32_t channel = channel_from_port(network, from, (unsigned)number_at(hop, "port"));
    return weft_vertex_name(network, weft_network_channel(network, channel).to);
}

/* The union of the nine routes in dimension order has 18 channels, and the longest has 6. */
static void test_worked_example(void)
{
    g_autoptr(weft_network) network = open_network("mesh(6, 6)");
    json_t *result = WEFT_JSON(0, WORKED_EXAMPLE);
    g_assert_cmpstr(string_at(result, "scheme"), ==, "tree");
    g_assert_cmpstr(string_at(result, "engine"), ==, "described");
    g_assert_cmpstr(string_at(result, "switching"), ==, "cut-through");
    g_assert_true(json_is_true(json_at(result, "deadlock_free")));
    g_assert_cmpint(number_at(result, "steps"), ==, 1);
    g_assert_cmpint(number_at(result, "startups"), ==, 1);
    g_assert_cmpint(number_at(result, "vcs"), ==, 1);
    g_assert_cmpint(number_at(result, "channels"), <=, 18);
    g_assert_cmpint(number_at(result, "longest"), ==, 6);
    g_assert_cmpuint(json_array_size(json_at(result, "worms")), ==, 1);
    g_assert_cmpuint(json_array_size(json_at(result, "worms.0.delivers")), ==, 9);

    json_t *hops = json_at(result, "worms.0.hops");
    g_assert_cmpuint(json_array_size(hops), ==, number_at(result, "channels"));
    for (size_t i = 0; i < json_array_size(hops); i++) {
        json_t *hop = json_array_get(hops, i), *after = json_at(hop, "after");
        g_assert_cmpstr(string_at(hop, "from"), ==,
                        json_is_null(after)
                            ? "n[3,2]"
                            : far_end(network, json_array_get(hops, json_integer_value(after))));
    }
}

static void test_groups_file(void)
{
    const char *path =
        scratch_file("g.csv", "group,source,member\na,0,7\na,0,13\nb,,1\nb,,10\nb,,15\n");
    json_t *result = WEFT_JSON(0, "multicast", "torus(4, 4)", "--groups", path, "-o", "m.csv");
    g_assert_true(json_is_true(json_at(result, "worms.1.shared")));
    g_autoptr(weft_network) network = open_network("torus(4, 4)");
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_groups) groups = NULL;
    assert_ok(weft_route(network, NULL, &table, &error));
    assert_ok(weft_groups_open(network, path, NULL, &groups, &error));
    const char *csv = file_text(scratch_path("m.csv"));
    struct replay found = replay(network, table, groups, csv);
    g_assert_true(found.exact && found.acyclic);
    g_assert_cmpuint(found.channels, ==, number_at(result, "channels"));
    g_assert_cmpstr(WEFT("multicast", "torus(4, 4)", "--groups", path, "--format", "csv").out, ==,
                    csv);
}

static void test_twin_names(void)
{
    const char *path = scratch_file("g.csv", "group,source,member\njob,0,1\nJob,0,2\n");
    assert_contains(WEFT("multicast", "ring(4)", "--groups", path).err, "a new group, 'Job'");
    scratch_file("g.csv", "group,source,member\njob,0,1\njob,0,2\nTotal,0,3\n");
    assert_contains(WEFT("multicast", "ring(4)", "--groups", path).err, "a row of totals");
    scratch_file("g.csv", "group,source,member\n\u00e9,0,1\ne\u0301,0E+00,2\n");
    g_assert_cmpfloat(number_at(WEFT_JSON(0, "multicast", "ring(4)", "--groups", path), "groups"),
                      ==, 1);
}

static const char *const awkward_groups =
    "group,source,member\n\"*/ \"\"?\?/\n\\\",0,5\n\"*/ \"\"?\?/\n\\\",0,3\n";

static void test_c_header(void)
{
    const char *path = scratch_file("g.csv", awkward_groups);
    g_assert_cmpint(WEFT("multicast", "ring(8)", "--groups", path, "-o", "m.h").status, ==, 0);
    scratch_file("print.c",
                 "#include \"m.h\"\n#include <stdio.h>\nint main(void) {\n"
                 "  puts(weft_multicast_group_names[0]);\n"
                 "  for (int i = 0; i < WEFT_MULTICAST_ENTRIES; i++) {\n"
                 "    struct weft_multicast_entry e = weft_multicast_entries[i];\n"
                 "    if (!e.out_port) puts(weft_multicast_router_names[e.router]);\n  }\n}\n");
    struct outcome compiled = RUN("cc", "-std=c11", "-Wall", "-pedantic", "print.c", "-o", "print");
    g_assert_cmpstr(compiled.err, ==, "");
    g_assert_cmpstr(RUN(scratch_path("print")).out, ==, "*/ \"?\?/\n\\\nn[3]\nn[5]\n");
}

static void test_memh(void)
{
    const char *path = scratch_file("g.csv", awkward_groups);
    struct outcome outcome = WEFT("multicast", "crossbar(6)", "--groups", path, "--format", "memh");
    g_auto(GStrv) lines = g_strsplit(outcome.out, "\n", -1);
    size_t words = 0;
    for (char **line = lines; **line; line++) {
        g_assert_true(g_regex_match_simple("^([0-9a-f]{48} )?// ", *line, 0, 0));
        words += **line != '/';
    }
    g_assert_cmpuint(words, ==, 3);
    /* Host 0 is on the switch's port 1, and host 5 on its port 6. */
    assert_contains(outcome.out, "0001000000060000 //");
}

static void test_answer_is_no(void)
{
    scratch_file("m.csv", "earlier");
    json_t *result = WEFT_JSON(1, "multicast", "mesh(3, 3)", "--fail", "n[1,1]", "--source", "0",
                               "--to", "4", "8", "-o", "m.csv");
    g_assert_cmpint(number_at(result, "unreachable"), ==, 1);
    assert_contains(string_at(result, "error"), "'n[1,1]', a member of group '0', has failed");
    g_assert_cmpstr(file_text(scratch_path("m.csv")), ==, "earlier");

    result = WEFT_JSON(1, "multicast", "mesh(5)", "--fail", "n[2]", "--source", "0", "--to", "4");
    assert_contains(string_at(result, "error"), "cannot be reached from 'n[0]'");
}

static void test_unsafe_unicast(void)
{
    const char *path =
        scratch_file("loop.weft", "network loop() {\n node n[4] { port next }\n"
                                  " for i in 0..<4 { n[i].next -> n[(i + 1) % 4].next }\n"
                                  " route around(at: n, to: n) { send next on 0 }\n}\n");
    json_t *result =
        WEFT_JSON(1, "multicast", path, "--engine", "described", "--source", "0", "--to", "1");
    g_assert_true(json_is_false(json_at(result, "deadlock_free")));
    assert_contains(string_at(result, "error"), "unicast routes can deadlock");
}

static void assert_refused(struct outcome outcome, const char *message)
{
    g_assert_cmpint(outcome.status, ==, 2);
    g_assert_cmpstr(outcome.out, ==, "");
    assert_contains(outcome.err, message);
}

static void test_usage(void)
{
    assert_refused(WEFT("multicast", "ring(4)", "--source", "0"), "--to or --broadcast");
    assert_refused(WEFT("multicast", "ring(4)", "--to", "1"), "needs --source");
    assert_refused(WEFT("multicast", "ring(4)", "--source", "0", "1"), "unexpected argument '1'");
    assert_refused(WEFT("multicast", "ring(4)", "--groups", "g", "--to", "1"), "leave out");
    assert_refused(WEFT("multicast", "ring(4)", "--source", "0", "--to", "9"), "no vertex '9'");
    assert_refused(WEFT(WORKED_EXAMPLE, "--scheme", "shrub"), "tree");
    assert_refused(WEFT(WORKED_EXAMPLE, "--format", "xml"), "memh");
    assert_refused(WEFT(WORKED_EXAMPLE, "--format", "csv", "--json"), "-o");
    assert_refused(WEFT(WORKED_EXAMPLE, "--ejection", "0"), "--ejection");
}

static void test_class_budget(void)
{
    json_t *result =
        WEFT_JSON(1, "multicast", "ring(5)", "--source", "0", "--to", "2", "--vcs", "1");
    assert_contains(string_at(result, "error"), "--engine general");
    result = WEFT_JSON(0, "multicast", "ring(5)", "--source", "0", "--to", "2", "--vcs", "1",
                       "--engine", "general");
    g_assert_cmpfloat(number_at(result, "vcs"), ==, 1);
    WEFT_JSON(1, "multicast", "fat_tree(4)", "--source", "0", "--broadcast", "--tokens", "--vcs",
              "1");
}

static void test_small_buffers(void)
{
    assert_refused(WEFT(WORKED_EXAMPLE, "--buffer", "2"), "--buffer 4");
    assert_refused(WEFT(WORKED_EXAMPLE, "--packet", "9", "--format", "csv"), "--buffer 9");
    assert_refused(WEFT(WORKED_EXAMPLE, "--startup", "soon", "--format", "csv"), "200ns");
    json_t *result = WEFT_JSON(0, WORKED_EXAMPLE, "--buffer", "2", "--scheme", "all");
    g_assert_cmpstr(string_at(result, "skipped.0.scheme"), ==, "tree");
}

static void test_fabric(void)
{
    const char *path = sample_path("infiniband/ndr-40-switches.out");
    if (!path)
        return;
    g_autoptr(weft_network) network = open_network(path);
    json_t *result = WEFT_JSON(0, "multicast", path, "--source", "0", "--broadcast");
    g_assert_cmpuint(json_array_size(json_at(result, "worms.0.delivers")), ==,
                     weft_network_counts(network)->endpoints - 1);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/multicast/worked-example", test_worked_example);
    g_test_add_func("/multicast/groups-file", test_groups_file);
    g_test_add_func("/multicast/twin-names", test_twin_names);
    g_test_add_func("/multicast/c-header", test_c_header);
    g_test_add_func("/multicast/memh", test_memh);
    g_test_add_func("/multicast/answer-is-no", test_answer_is_no);
    g_test_add_func("/multicast/unsafe-unicast", test_unsafe_unicast);
    g_test_add_func("/multicast/usage", test_usage);
    g_test_add_func("/multicast/class-budget", test_class_budget);
    g_test_add_func("/multicast/small-buffers", test_small_buffers);
    g_test_add_func("/multicast/fabric", test_fabric);
    return g_test_run();
}
