#include "multicast/groups.h"

#include "tests/support/support.h"

static const char *const clean = "group,source,member\n"
                                 "a,\"n[0,0]\",\"n[0,1]\"\n"
                                 "a,\"n[0,0]\",\"n[2,1]\"\n"
                                 "b,,\"n[1,0]\"\n"
                                 "b,,\"n[1,1]\"\n";

static char *text_of(const weft_groups *groups)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    assert_ok(weft_groups_write(groups, stream, &error));
    fclose(stream);
    return text;
}

static void assert_reads_as(const char *contents, const char *expected)
{
    g_autoptr(weft_network) network = open_network("mesh(3, 2)");
    g_autoptr(weft_groups) groups = NULL;
    assert_ok(weft_groups_open(network, scratch_file("g.csv", contents), NULL, &groups, &error));
    g_autofree char *text = text_of(groups);
    g_assert_cmpstr(text, ==, expected);
}

static void test_forms(void)
{
    assert_reads_as(clean, clean);
    /* By endpoint number, out of order, with a repeat and the source among the members. */
    assert_reads_as("group,source,member\na,0,5\nb,,3\na,0,1\nb,,2\na,0,0\na,\"n[0, 0]\",5\n",
                    clean);
    /* As a data frame saves it. */
    assert_reads_as(",group,source,member\n0,a,0.0,1\n1,a,0.0,5\n2,b,,2\n3,b,,3\n", clean);
    /* As a spreadsheet saves it. */
    assert_reads_as("\xef\xbb\xbfJobs;;;\r\n\r\nMember;Group;Source;Note\r\n"
                    "n[0,1];a;n[0,0];x\r\nn[2,1];a;n[0,0];\r\n;;;\r\nn[1,0];b;;\r\n n[1,1] ;b;;",
                    clean);
    assert_reads_as("group,source,member\n", "group,source,member\n");
}

static void test_source_alone(void)
{
    const char *alone = "group,source,member\na,\"n[0,0]\",\"n[0,0]\"\n";
    assert_reads_as(alone, alone);
}

static void test_names_stay_text(void)
{
    g_autoptr(weft_network) network = open_network("ring(3)");
    g_autoptr(weft_groups) groups = weft_groups_create(network);
    const char *names[] = {"=1+1", "a,\"b\"", "#1", " x ", "two\nlines", "007", "7"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_ok(weft_groups_add_broadcast(groups, names[i], 0, &error));
    g_autofree char *text = text_of(groups);
    g_assert_null(strstr(text, "\n="));
    g_autoptr(weft_groups) read = NULL;
    assert_ok(weft_groups_open(network, scratch_file("g.csv", text), NULL, &read, &error));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_assert_cmpstr(weft_groups_at(read, i)->name, ==, names[i]);
}

static void test_located_faults(void)
{
    static const struct {
        const char *network, *rows, *message;
        weft_status status;
    } cases[] = {
        {"ring(4)", "a,0,1\na,2,3\n",
         "g.csv:3:3: group 'a' has the source 'n[2]' here but the "
         "source 'n[0]' on line 2",
         WEFT_INVALID},
        {"ring(4)", "a,0,1\na,,3\n", "g.csv:3:3: group 'a' has no source here", WEFT_INVALID},
        {"ring(4)", "a,0,1\n,0,3\n", "g.csv:3:1: this row has no group", WEFT_INVALID},
        {"ring(4)", "a,0,\n", "g.csv:2:5: this row has no member", WEFT_INVALID},
        {"ring(4)", "a,0,4\n", "g.csv:2:5: ring(4) has no vertex '4'", WEFT_INVALID},
        {"mesh(2, hosts = 1)", "a,0,n[1]\n", "g.csv:2:5: 'n[1]' is a switch", WEFT_INVALID},
        {"mesh(2, hosts = 1)", "a,n[1],0\n", "g.csv:2:3: 'n[1]' is a switch", WEFT_INVALID},
        {"mdce(2)", "a,,1\n", "g.csv:2:3: group 'a' has no source", WEFT_UNSUPPORTED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(weft_network) network = open_network(cases[i].network);
        g_autofree char *text = g_strconcat("group,source,member\n", cases[i].rows, NULL);
        weft_groups *groups;
        assert_fails(weft_groups_open(network, scratch_file("g.csv", text), NULL, &groups, &error),
                     cases[i].status, cases[i].message);
    }
}

static void test_bad_groups(void)
{
    g_autoptr(weft_network) network = open_network("ring(3)");
    g_autoptr(weft_groups) groups = weft_groups_create(network);
    assert_ok(weft_groups_add(groups, "a", 0, NULL, 0, &error));
    assert_fails(weft_groups_add(groups, "a", 1, NULL, 0, &error), WEFT_INVALID, "already");
    assert_fails(weft_groups_add(groups, "", 1, NULL, 0, &error), WEFT_INVALID, "needs a name");
    assert_fails(weft_groups_add(groups, "b", 3, NULL, 0, &error), WEFT_INVALID, "no vertex 3");
    assert_fails(weft_groups_add(groups, "b", WEFT_NONE, NULL, 0, &error), WEFT_INVALID,
                 "a source or a member");
    g_assert_null(weft_groups_at(groups, 1));
}

/* Each of five sizes is expected 200 times, with a standard deviation of 12.6. */
static void test_mixed_sizes(void)
{
    g_autoptr(weft_network) network = open_network("ring(8)");
    g_autoptr(weft_groups) groups = weft_groups_create(network);
    assert_fails(weft_groups_add_mixed(groups, 1, 3, 2, 1, &error), WEFT_INVALID, "below");
    assert_fails(weft_groups_add_mixed(groups, 1, 3, 8, 1, &error), WEFT_INVALID, "not 8");
    assert_fails(weft_groups_add_mixed(groups, 1, 0, 7, 1, &error), WEFT_INVALID, "not 0");
    assert_ok(weft_groups_add_mixed(groups, 1000, 3, 7, 1, &error));
    unsigned counts[9] = {0};
    for (size_t g = 0; g < 1000; g++)
        counts[weft_groups_at(groups, g)->member_count]++;
    for (size_t size = 0; size < G_N_ELEMENTS(counts); size++) {
        if (size < 3 || size > 7)
            g_assert_cmpuint(counts[size], ==, 0);
        else
            g_assert_cmpfloat_with_epsilon(counts[size], 200, 50);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/groups/forms", test_forms);
    g_test_add_func("/groups/source-alone", test_source_alone);
    g_test_add_func("/groups/names-stay-text", test_names_stay_text);
    g_test_add_func("/groups/located-faults", test_located_faults);
    g_test_add_func("/groups/bad-groups", test_bad_groups);
    g_test_add_func("/groups/mixed-sizes", test_mixed_sizes);
    return g_test_run();
}
