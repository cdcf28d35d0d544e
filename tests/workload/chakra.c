/* Chakra traces, which these tests encode themselves from the schema's field numbers. */
#include "tests/workload/jobs.h"

#include <string.h>
#include <zlib.h>

#define NETWORK "torus(4, 4)"

static void put_varint(GString *out, uint64_t value)
{
    for (; value > 127; value /= 128)
        g_string_append_c(out, (char)(128 + value % 128));
    g_string_append_c(out, (char)value);
}

static void put_number(GString *out, uint64_t field, uint64_t value)
{
    put_varint(out, field * 8);
    put_varint(out, value);
}

/* Field 0 is a message of the file itself. */
static void put_bytes(GString *out, uint64_t field, const char *bytes, size_t length)
{
    if (field)
        put_varint(out, field * 8 + 2);
    put_varint(out, length);
    g_string_append_len(out, bytes, (gssize)length);
}

/* An attribute is an int64, unless its name calls for another type. */
static void put_attribute(GString *node, const char *name, const char *text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    int64_t value = g_ascii_strtoll(text, NULL, 10);
    put_bytes(out, 1, name, strlen(name));
    if (g_str_equal(name, "pg_name") || g_ascii_isalpha(*text))
        put_bytes(out, 29, text, strlen(text));
    else if (g_str_equal(name, "involved_dim"))
        put_bytes(out, 28, (char[]){10, 2, 1, (char)value}, 4);
    else if (g_str_equal(name, "comm_tag"))
        put_number(out, 17, 2 * value);
    else
        put_number(out,
                   g_str_equal(name, "is_cpu_op")  ? 27
                   : g_str_equal(name, "comm_dst") ? 7
                                                   : 9,
                   value);
    put_bytes(node, 10, out->str, out->len);
}

/* "ID TYPE KEY=VALUE...". Data dependencies are packed, and control dependencies are not. */
static void put_node(GString *file, const char *text)
{
    g_autoptr(GString) node = g_string_new(NULL);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    put_number(node, 1, g_ascii_strtoull(words[0], NULL, 10));
    put_bytes(node, 2, "name", 4);
    put_number(node, 3, g_ascii_strtoull(words[1], NULL, 10));
    for (char **word = words + 2; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        g_autoptr(GString) inner = g_string_new(NULL);
        uint64_t value = g_ascii_strtoull(pair[1], NULL, 10);
        if (g_str_equal(*pair, "us") || g_str_equal(*pair, "control")) {
            put_number(node, **pair == 'u' ? 7 : 4, value);
        } else if (g_str_equal(*pair, "after")) {
            put_varint(inner, value);
            put_bytes(node, 5, inner->str, inner->len);
        } else if (g_str_equal(*pair, "inputs")) {
            put_bytes(inner, 1, pair[1], strlen(pair[1]));
            put_bytes(node, 8, inner->str, inner->len);
        } else {
            put_attribute(node, pair[0], pair[1]);
        }
    }
    put_bytes(file, 0, node->str, node->len);
}

/** Ranks are separated by bars and nodes by semicolons. Odd ranks are compressed. Returns the path
 * of rank 0. */
static const char *write_traces(const char *text)
{
    static unsigned sets;
    g_auto(GStrv) ranks = g_strsplit(text, "|", -1);
    const char *first = NULL;
    sets++;
    for (unsigned r = 0; ranks[r]; r++) {
        g_autoptr(GString) file = g_string_new("\7\n\0051.0.0");
        g_auto(GStrv) nodes = g_strsplit(ranks[r], ";", -1);
        for (char **node = nodes; *node; node++)
            put_node(file, *node);
        g_autofree char *name = g_strdup_printf("set%u.%u.et%s", sets, r, r % 4 == 1 ? ".gz" : "");
        gzFile out = gzopen(scratch_path(name), r % 2 ? "wb" : "wbT");
        g_assert_cmpint(gzwrite(out, file->str, file->len), ==, (int)file->len);
        gzclose(out);
        first = r ? first : scratch_path(name);
    }
    return first;
}

static const struct task *task_named(const struct job *job, const char *id)
{
    for (uint32_t t = 0; t < job->task_count; t++) {
        if (g_str_equal(job->ids[t], id))
            return &job->tasks[t];
    }
    g_error("no task is %s", id);
}

/* A byte takes a microsecond. */
static double microseconds(const struct task *task)
{
    return task->seconds * 1e6 + task->bytes;
}

static void assert_takes(const char *text, double expected)
{
    g_auto(opened) result = open_jobs(NETWORK, NULL, WORDS(write_traces(text)));
    assert_near(longest_path(result.jobs, microseconds), expected);
}

#define SEND " 5 comm_size=100 comm_dst="
#define RECEIVE " 6 comm_size=100 comm_src="
#define SUM " 7 comm_type=0 comm_size=100"

static void test_dependencies(void)
{
    assert_takes("300 4 us=5 after=9999999999999;9999999999999 4 us=7 control=0;0 4 us=1", 13);
    assert_takes("1 4 us=7;2" SEND "1 after=1|1" RECEIVE "0;2 4 us=3 after=1", 110);
    /* Both send before they receive. */
    assert_takes("1" SEND "1;2" RECEIVE "1 after=1|1" SEND "0;2" RECEIVE "0 after=1", 100);
    /* A collective starts with its last member, and all wait for its end. */
    assert_takes("1 4 us=9;2" SUM " after=1|5" SUM ";6 4 us=2 after=5", 111);
    /* PyTorch's control dependencies are callers, and the host's call sends nothing. */
    assert_takes("1 4 us=2 rf_id=0 control=2;2 7 is_cpu_op=1 us=3 after=1 control=77", 5);
}

/* In turn, node 2 takes 0 to 30 µs and node 5 goes before node 1, which was ready later. The host's
 * node and the other rank's hold up nothing. */
static void test_serial_compute(void)
{
    const char *path = write_traces("5 4 us=7;2 4 us=30;1 4 us=100 after=9;9 4 us=4 is_cpu_op=1;"
                                    "6 4 us=1000 after=5 is_cpu_op=1|1 4 us=50");
    assert_exits(WEFT("workload", NETWORK, path), 0, "overlap another of their rank: 2;");
    assert_near(number_at(WEFT_JSON(0, "workload", NETWORK, path), "seconds"), 1007e-6);
    json_t *serial = WEFT_JSON(0, "workload", NETWORK, path, "--serial-compute");
    assert_near(number_at(serial, "seconds"), 1037e-6);
    assert_near(number_at(serial, "jobs.0.compute_seconds"), 1037e-6);
    const char *chain = write_traces("1 4 us=7;2 4 us=3 after=1");
    g_assert_cmpstr(WEFT("workload", NETWORK, chain).err, ==, "");
}

static void test_matching(void)
{
    /* By tag, whatever the order; then by order, which dependencies override. */
    assert_takes("1 5 comm_dst=1 comm_size=10 comm_tag=1;2" SEND "1 comm_tag=2|"
                 "1 6 comm_src=0 comm_tag=2;2 6 comm_src=0 comm_tag=1;3 4 us=200 after=2",
                 210);
    assert_takes("1 5 comm_dst=1 comm_size=10 after=2;2" SEND "1|"
                 "1 6 comm_src=0;2 6 comm_src=0;3 4 us=200 after=1",
                 300);
    assert_takes("1" SUM " after=9;2 7 comm_type=9;9 4 us=1|2 7 comm_type=9;1" SUM, 101);
}

static void test_sizes(void)
{
    const struct {
        enum collective_operation operation;
        double bytes;
    } by_type[] = {{ALLREDUCE, 8},      {REDUCE, 8},    {ALLGATHER, 24}, {GATHER, 24},
                   {SCATTER, 8},        {BROADCAST, 8}, {ALLTOALL, 8},   {REDUCE_SCATTER, 8},
                   {REDUCE_SCATTER, 8}, {BARRIER, 0}};
    for (size_t type = 0; type < G_N_ELEMENTS(by_type); type++) {
        g_autofree char *node = g_strdup_printf("1 7 comm_size=8 comm_type=%zu", type);
        g_autofree char *text = g_strjoin("|", node, node, node, NULL);
        const char *path = write_traces(text);
        g_autofree char *prefix = g_strndup(path, strlen(path) - strlen(".0.et"));
        g_auto(opened) result = open_jobs(NETWORK, NULL, WORDS(type % 2 ? prefix : path));
        g_assert_cmpuint(result.jobs->ranks, ==, 3);
        g_assert_cmpuint(result.jobs->task_count, ==, 1);
        g_assert_cmpuint(result.jobs->tasks->operation, ==, by_type[type].operation);
        g_assert_cmpfloat(result.jobs->tasks->bytes, ==, by_type[type].bytes);
    }
    g_auto(opened) uneven =
        open_jobs(NETWORK, NULL,
                  WORDS(write_traces("1 7 comm_type=6 comm_size=8|1 7 comm_type=6 comm_size=9")));
    g_assert_cmpfloat(uneven.jobs->tasks->bytes, ==, 9);
    assert_contains(uneven.warning, "differ in size");
}

static void test_groups(void)
{
    const char *path = write_traces("1" SUM " pg_name=even;2" SUM "|"
                                    "1 7 comm_type=5 comm_size=4 comm_src=3 pg_name=odd;2" SUM "|"
                                    "1" SUM " pg_name=even;2" SUM ";3" SUM " pg_name=own|"
                                    "1" SUM ";2 7 comm_type=5 comm_size=4 pg_name=odd");
    g_auto(opened) result = open_jobs(NETWORK, NULL, WORDS(path));
    const struct job *job = result.jobs;
    const struct task *odd = task_named(job, "1:1");
    g_assert_cmpuint(job->task_count, ==, 4);
    g_assert_cmpuint(odd->source, ==, 3);
    const uint32_t expected[] = {1, 3};
    g_assert_cmpmem(job->groups.items + job->groups.first[odd->group],
                    adjacency_count(&job->groups, odd->group) * sizeof *expected, expected,
                    sizeof expected);
    g_assert_cmpuint(adjacency_count(&job->groups, task_named(job, "0:2")->group), ==, 4);
    g_assert_cmpuint(task_named(job, "2:3")->kind, ==, TASK_COMPUTE);
    assert_contains(result.warning, "collectives that have one rank");
}

#define GROUP(ranks) "0 1 inputs=['[{\"pg_name\":\"a\",\"ranks\":[" ranks "]}]'];"

static void test_bad_nodes(void)
{
    const char *const cases[][2] = {
        {"1 4|7" RECEIVE "0", ".1.et.gz: node 7: unmatched receive: rank 0 has no send"},
        {"1" SEND "1;2" SEND "1|7" RECEIVE "0", ".0.et: node 2: unmatched send"},
        {"1" SEND "1 comm_tag=3|7" RECEIVE "0", "unmatched receive"},
        {"1" SEND "1|7 6 comm_src=0 comm_size=5", "node 7: it receives 5 bytes"},
        {"1" SEND "2|1 4", "node 1: comm_dst is the unknown rank 2"},
        {"1" SEND "-1|1 4", "unknown rank -1"},
        {"1" SEND "one|1 4", "comm_dst is not an integer"},
        {"1" SEND "1 comm_src=1|1 4", "this is the file of rank 0"},
        {"1 5 comm_size=1", "comm_dst is missing"},
        {"1 7 comm_type=0", "comm_size is missing"},
        {"1 7 comm_type=0 comm_size=-1", "comm_size must be"},
        {"1 7 comm_size=1", "comm_type is missing"},
        {"1 7 comm_type=10", "unknown comm_type 10"},
        {"1 8", "unknown type 8"},
        {"1" SUM "|2 7 comm_type=2 comm_size=100", "node 2: mismatched collective: this is allg"},
        {"1" SUM "|2 7 comm_type=0 comm_size=99", "node 2: mismatched collective"},
        {"1" SUM "|1 4", "node 1: unmatched collective: rank 1 has"},
        {"1 4|1" SUM, "node 1: unmatched collective: rank 0 has"},
        {"1" SUM "|1" SUM ";2" SUM, "node 2: unmatched collective: rank 0 has"},
        {"1" SUM " involved_dim=0", "involved_dim leaves out"},
        {GROUP("0,4") "1 4|1 4", "process group 'a' has the unknown rank 4"},
        {GROUP("") "1" SUM " pg_name=a|1 4", "'a' has 2 ranks, and 1 use it"},
        {"1 4;1 4", "node 1: two nodes have this id"},
        {"1 4 control=2", "node 1: it depends on node 2, which is not"},
        {"1 4 after=2;2 4 control=1", "node 1: there is a cycle"},
        {"1" RECEIVE "1;2" SEND "1 after=1|1" RECEIVE "0;2" SEND "0 after=1",
         "'0:2' waits for '0:1', which waits for '1:2', which waits for '1:1', which waits for"},
        {"|", "the traces have no nodes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(NETWORK, NULL, WORDS(write_traces(cases[i][0])), cases[i][1]);
}

static void test_bad_files(void)
{
    const char *whole = "\1\n\2\10\1";
    assert_refused(NETWORK, NULL, WORDS(scratch_file("text.0.et", "{\"nodes\": []}")), "metadata");
    assert_refused(NETWORK, NULL, WORDS(scratch_file("empty.0.et", "")), "metadata");
    assert_refused(NETWORK, NULL, WORDS(scratch_file("cut.0.et", "\3\n\1x\2\10")), "cut short");
    assert_refused(NETWORK, NULL, WORDS(scratch_file("bare.et", whole)), "has no rank");
    assert_refused(NETWORK, NULL, WORDS(scratch_file("gap.2.et", whole)), "give only");
    assert_refused(NETWORK, NULL, WORDS(scratch_file("gap.0.et", whole)), "gap.1.et: there is no");
    assert_refused(NETWORK, NULL, WORDS(scratch_path("none.0.et")), "none.0.et: there is no");
    assert_refused("ring(2)", NULL, WORDS(write_traces("1 4|1 4|1 4")), "needs 3 ranks");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/chakra/dependencies", test_dependencies);
    g_test_add_func("/chakra/serial-compute", test_serial_compute);
    g_test_add_func("/chakra/matching", test_matching);
    g_test_add_func("/chakra/sizes", test_sizes);
    g_test_add_func("/chakra/groups", test_groups);
    g_test_add_func("/chakra/bad-nodes", test_bad_nodes);
    g_test_add_func("/chakra/bad-files", test_bad_files);
    return g_test_run();
}
